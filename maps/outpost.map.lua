-- A desert outpost in four files, so that each query meets only the triangles that matter to it. The tower's steps
-- are a ramp to walk on, the huts are boxes to walk into, and the wire fence stops actors but not shots.
return {
  meshes = {
    { file = "outpost/render.x", layers = { "render" } },
    { file = "outpost/ground.x", layers = { "ground" } },
    { file = "outpost/wall.x", layers = { "wall" } },
    { file = "outpost/shot.x", layers = { "shot" } },
  },
  materials = {
    canvas = { hardness = 0.2 },
    wood = { hardness = 0.5 },
    sandbag = { hardness = 3 },
    sand = { hardness = 3 },
    concrete = { hardness = 10 },
    steel = { hardness = 20 },
    rust = { hardness = 20 },
    paint = { hardness = 20 },
  },
  markers = {
    spawn_gate = { position = { 0, 0, 22 }, yaw_deg = 0 },
    spawn_tower = { position = { 12, 4, -14 }, yaw_deg = 140 },
    spawn_bunker = { position = { -11, 0, -14 }, yaw_deg = -90 },
  },
  regions = {
    bunker = { min = { -14.5, 0, -16.5 }, max = { -7.5, 2.6, -11.5 } },
    helipad = { min = { -4, 0, -5 }, max = { 4, 2, 3 } },
  },
  openings = { { min = { -32, 3.6, -32 }, max = { 32, 12, 32 } } },
}
