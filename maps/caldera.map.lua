-- A volcano's crater, 256 m across, from a 16-bit heightmap. A gorge breaches its rim to the south.
return {
  meshes = { { file = "caldera.png", cell = 2, height = 40, position = { -128, 0, -128 }, material = "grass" } },
  materials = { grass = { hardness = 2, color = "#8a9a5b" } },
  markers = { spawn = { position = { 4, 3.11, 32 }, yaw_deg = 15 } },
}
