-- A walled courtyard, 48 m square and open to the sky. The ground is at y = 0, and north is -Z.
-- Along the east wall stand a wooden fence, a steel plate and a window, for trying penetration on.

local HALF, WALL_HEIGHT, TERRACE_HEIGHT = 24, 6, 2.5

local meshes = {}

---A box that stands on `base`, the middle of its underside, and turns about that.
---@param name string
---@param material string
---@param base number[]
---@param size number[]
---@param yaw_deg? number
---@return table entry
local function block(name, material, base, size, yaw_deg)
  meshes[#meshes + 1] = {
    name = name,
    material = material,
    box = { min = { -size[1] / 2, 0, -size[3] / 2 }, max = { size[1] / 2, size[2], size[3] / 2 } },
    position = base,
    rotation_deg = yaw_deg and { 0, yaw_deg, 0 },
  }
  return meshes[#meshes]
end

local function ground()
  block("ground", "paving", { 0, -1, 0 }, { 2 * HALF + 4, 1, 2 * HALF + 4 })
  for _, lawn in ipairs { { -9, 9 }, { 9, 9 }, { -9, -5 }, { 9, -5 } } do
    block("lawn", "grass", { lawn[1], -0.1, lawn[2] }, { 9, 0.14, 8 })
  end
end

local function walls()
  for _, side in ipairs { { "north", 0, -1 }, { "south", 0, 1 }, { "west", -1, 0 }, { "east", 1, 0 } } do
    local x, z, yaw_deg = side[2], side[3], side[2] ~= 0 and 90 or nil
    local out = HALF + 0.5
    block(side[1] .. "_wall", "stone", { x * out, -0.5, z * out }, { 2 * HALF, WALL_HEIGHT + 0.5, 1 }, yaw_deg)
    for along = -19.5, 19.5, 3 do
      block("merlon", "stone", { x * out + z * along, WALL_HEIGHT, z * out + x * along }, { 1.5, 0.9, 1 }, yaw_deg)
    end
  end
  for _, corner in ipairs { { -1, -1 }, { 1, -1 }, { -1, 1 }, { 1, 1 } } do
    local x, z = corner[1] * (HALF - 0.4), corner[2] * (HALF - 0.4)
    block("tower", "brick", { x, -0.5, z }, { 4.4, 9, 4.4 })
    for tier = 0, 3 do
      block("tower_roof", "tile", { x, 8.5 + 0.45 * tier, z }, { 5.2 - 1.3 * tier, 0.45, 5.2 - 1.3 * tier })
    end
  end
  block("gate", "wood", { 0, 0, HALF - 0.1 }, { 4, 4, 0.2 })
  block("lintel", "brick", { 0, 4, HALF - 0.25 }, { 5.6, 0.7, 0.5 })
  for _, x in ipairs { -2.4, 2.4 } do
    block("gatepost", "brick", { x, 0, HALF - 0.25 }, { 0.8, 4, 0.5 })
  end
end

local function terrace()
  local edge, steps, tread = -17, 10, 0.4
  block("terrace", "brick", { 0, 0, (edge - HALF) / 2 }, { 2 * HALF, TERRACE_HEIGHT, edge + HALF })
  for step = 1, steps - 1 do
    block("stairs", "stone", { 0, 0, edge + (steps - step - 0.5) * tread }, { 6, step * TERRACE_HEIGHT / steps, tread })
  end
  for _, span in ipairs { { -21, -3 }, { 3, 17 } } do
    local middle = (span[1] + span[2]) / 2
    block("parapet", "stone", { middle, TERRACE_HEIGHT, edge - 0.2 }, { span[2] - span[1], 0.9, 0.4 })
  end
  local slope_deg = 15
  meshes[#meshes + 1] = {
    name = "ramp",
    material = "stone",
    box = { min = { -2, -TERRACE_HEIGHT, 0 }, max = { 2, 0, TERRACE_HEIGHT / math.sin(math.rad(slope_deg)) + 0.5 } },
    position = { 19, TERRACE_HEIGHT, edge },
    rotation_deg = { slope_deg, 0, 0 },
  }
end

local function colonnade()
  for z = -12, 18, 5 do
    block("plinth", "stone", { -19, 0, z }, { 1.1, 0.4, 1.1 })
    block("column", "marble", { -19, 0.4, z }, { 0.6, 3.3, 0.6 }, 45)
    block("capital", "stone", { -19, 3.7, z }, { 1.1, 0.3, 1.1 })
  end
  block("beam", "wood", { -19, 4, 3 }, { 0.4, 0.35, 32 })
  for z = -12, 18, 1.5 do
    block("rafter", "wood", { -21.1, 4.35, z }, { 5.8, 0.2, 0.2 })
  end
end

local function fountain()
  local radius = 2.6
  for side = 0, 7 do
    local angle = math.rad(45 * side)
    local height = 0.7 + 0.1 * (side % 2)
    block(
      "basin",
      "marble",
      { radius * math.sin(angle), 0, 2 + radius * math.cos(angle) },
      { 2.3, height, 0.4 },
      45 * side
    )
  end
  for quarter = 0, 3 do
    block("water", "water", { 0, 0.3, 2 }, { 5, 0.2 + 0.002 * quarter, 2.07 }, 45 * quarter).layers = { "render" }
  end
  block("pedestal", "marble", { 0, 0, 2 }, { 1.4, 1.2, 1.4 })
  block("obelisk", "marble", { 0, 1.2, 2 }, { 0.7, 3, 0.7 }, 45)
end

local function trees()
  for number, at in ipairs { { -11, 11 }, { 11, 11 }, { -11, -7 }, { 11, -7 } } do
    block("trunk", "wood", { at[1], 0, at[2] }, { 0.45, 2.8, 0.45 }, 20 * number)
    for tier = 0, 2 do
      local width = 3.2 - 0.95 * tier
      block("foliage", "leaves", { at[1], 2.6 + 0.9 * tier, at[2] }, { width, 0.9, width }, 20 * number + 30 * tier)
    end
  end
end

local function cover()
  for _, crate in ipairs {
    { -6, 0, 16, 10 },
    { -7.5, 0, 16.3, -8 },
    { -6.7, 1.2, 16.1, 25 },
    { 16, 0, 17, 30 },
    { 17.7, 0, 18, 5 },
    { -15, 0, -13, 40 },
    { 8, TERRACE_HEIGHT, -21, 15 },
  } do
    block("crate", "wood", { crate[1], crate[2], crate[3] }, { 1.2, 1.2, 1.2 }, crate[4])
  end
  block("low_wall", "stone", { 6, 0, 15.5 }, { 4, 1.1, 0.5 })
  block("low_wall", "stone", { -7, 0, -12 }, { 4, 1.1, 0.5 })
end

---A row of thin things to shoot at, along the east side, each facing west.
local function range()
  block("fence", "wood", { 19, 0, 10 }, { 0.05, 2, 4 })
  block("steel_plate", "steel", { 19, 0, 5 }, { 0.03, 2.4, 4 })
  block("window", "glass", { 19, 0, 0 }, { 0.01, 2, 4 })
  for z = -2.5, 12.5, 5 do
    block("post", "steel", { 19, 0, z }, { 0.25, 2.6, 0.25 })
  end
  block("deflector", "steel", { 7, 0, -12 }, { 4, 2.4, 0.05 }, -30)
end

for _, build in ipairs { ground, walls, terrace, colonnade, fountain, trees, cover, range } do
  build()
end

return {
  meshes = meshes,
  materials = {
    paving = { hardness = 8, color = "#c9bfa8" },
    stone = { hardness = 8, color = "#b3a78f" },
    marble = { hardness = 8, color = "#e6e2d8" },
    brick = { hardness = 5, color = "#b0705a" },
    tile = { hardness = 3, color = "#56707f" },
    grass = { hardness = 2, color = "#7c9c55" },
    leaves = { hardness = 0.01, color = "#4f7f4a" },
    water = { color = "#5b9bc4" },
    wood = { hardness = 0.5, color = "#a0784a" },
    glass = { hardness = 0.2, color = "#a9d6e0" },
    steel = { hardness = 20, color = "#76828e" },
  },
  markers = {
    spawn_a = { position = { 0, 0, 18 }, yaw_deg = 0 },
    spawn_b = { position = { 0, TERRACE_HEIGHT, -21 }, yaw_deg = 180 },
    target_1 = { position = { -21.5, 0, 5.5 }, yaw_deg = -90 },
    target_2 = { position = { 21.5, 0, 10 }, yaw_deg = 90 },
    target_3 = { position = { 21.5, 0, 5 }, yaw_deg = 90 },
    target_4 = { position = { -7, 0, -13.5 }, yaw_deg = 180 },
    target_5 = { position = { 12, TERRACE_HEIGHT, -20 }, yaw_deg = 180 },
  },
  regions = {
    gate = { min = { -3, 0, 17 }, max = { 3, 2, 23 } },
    terrace = { min = { -20, TERRACE_HEIGHT, -23 }, max = { 20, TERRACE_HEIGHT + 2, -18 } },
  },
  openings = { { min = { -HALF - 3, WALL_HEIGHT, -HALF - 3 }, max = { HALF + 3, 11, HALF + 3 } } },
}
