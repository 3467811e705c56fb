-- Rooms with gaps cut to measure, and a way to audit them without going through files.
local audit = require "carom.audit"
local carom = require "carom"
local description = require "carom.maps.description"

local rooms = {}

function rooms.between(low, high)
  return low + (high - low) * math.random()
end

function rooms.box(min, max)
  return carom.mesh.box { min = min, max = max }
end

-- A side of a room is { axis =, sign = }. Its own coordinates are u and v, along the next two axes, and depth.
local function point_on(room, side, u, v, depth)
  local point = {}
  point[side.axis] = side.sign * (room.half[side.axis] + depth)
  point[side.axis % 3 + 1], point[(side.axis + 1) % 3 + 1] = u, v
  return carom.vec3(point)
end

local function piece(room, side, u0, v0, u1, v1)
  if room.style == "sheets" then
    local corners = { { u0, v0 }, { u1, v0 }, { u1, v1 }, { u0, v1 } }
    for i, corner in ipairs(corners) do
      corners[i] = point_on(room, side, corner[1], corner[2], 0)
    end
    return carom.mesh.new { vertices = corners, faces = { side.sign > 0 and { 4, 3, 2, 1 } or { 1, 2, 3, 4 } } }
  end
  local thickness = room.thickness * (room.style == "overlapping" and rooms.between(0.5, 1) or 1)
  local a, b = point_on(room, side, u0, v0, 0), point_on(room, side, u1, v1, thickness)
  return rooms.box({ math.min(a.x, b.x), math.min(a.y, b.y), math.min(a.z, b.z) },
    { math.max(a.x, b.x), math.max(a.y, b.y), math.max(a.z, b.z) })
end

local function add_side(room, side, cut, meshes)
  local function extent(axis)
    local reaches_over = room.style == "overlapping" or room.style == "abutting" and axis > side.axis
    return room.half[axis] + (reaches_over and room.thickness or 0)
  end
  local u, v = extent(side.axis % 3 + 1), extent((side.axis + 1) % 3 + 1)
  local rectangles = { { -u, -v, u, v } }
  if cut then
    local left, right = table.unpack(room.style == "overlapping" and { -u, u } or { cut[1], cut[3] })
    rectangles = {
      { -u, -v, cut[1], v }, { cut[3], -v, u, v }, { left, -v, right, cut[2] }, { left, cut[4], right, v },
    }
  end
  for _, r in ipairs(rectangles) do
    if r[3] > r[1] and r[4] > r[2] then meshes[#meshes + 1] = piece(room, side, table.unpack(r)) end
  end
end

-- A room about the origin: { half = { x, y, z }, style = "sheets"|"abutting"|"overlapping", thickness =, roofless = }.
-- Each cut is { axis =, sign =, u0, v0, u1, v1 }, at most one to a side.
function rooms.meshes(room, cuts)
  local meshes = {}
  for axis = 1, 3 do
    for sign = -1, 1, 2 do
      local cut
      for _, candidate in ipairs(cuts or {}) do
        if candidate.axis == axis and candidate.sign == sign then cut = candidate end
      end
      local is_open = room.roofless and axis == 2 and sign == 1
      if not is_open then add_side(room, { axis = axis, sign = sign }, cut, meshes) end
    end
  end
  return meshes
end

function rooms.random_room(style)
  local half = { rooms.between(1.5, 4), rooms.between(1.2, 2), rooms.between(1.5, 4) }
  return { half = half, style = style, thickness = rooms.between(0.1, 0.6) }
end

-- A crack 1 to 3 mm wide and 1 mm to 2 m long. A quarter of them run along the edge of their side.
function rooms.random_crack(room, axis, sign)
  local cut, long = { axis = axis, sign = sign }, math.random(2)
  for i, half in ipairs { room.half[axis % 3 + 1], room.half[(axis + 1) % 3 + 1] } do
    local size = i == long and 0.001 * 2000 ^ math.random() or rooms.between(0.001, 0.003)
    cut[i] = i ~= long and math.random(4) == 1 and -half or rooms.between(-half, half - size - 0.3)
    cut[i + 2] = cut[i] + size
  end
  return cut
end

function rooms.center_of(room, cut)
  return point_on(room, cut, (cut[1] + cut[3]) / 2, (cut[2] + cut[4]) / 2, 0)
end

-- Where a point ends up in a scene that is turned.
function rooms.turned(point, rotation_deg)
  local corners = { point, point + { 1, 0, 0 }, point + { 0, 1, 0 } }
  local mesh = carom.mesh.new { vertices = corners, faces = { { 1, 2, 3 } } }
  return (mesh:transformed { rotation_deg = rotation_deg }:triangle(1))
end

-- The scene is a list of meshes or parts, with `spawn`, `openings` and `rotation_deg`. Returns findings and the world.
function rooms.audit(scene)
  local map, source = description.new("scene"), { file = "scene", moves = {} }
  for number, item in ipairs(scene) do
    local part = type(item) == "table" and item or { mesh = item }
    map.parts[number] = { mesh = part.mesh, name = part.name, layers = part.layers, file = "scene", source = source }
    map.parts[number].rotation_deg = scene.rotation_deg
  end
  if scene.spawn then
    map.markers[1] = { name = "spawn", kind = "spawn", position = carom.vec3(scene.spawn), properties = {} }
    map.markers[1].source = source
  end
  map.openings = scene.openings or {}
  local world = carom.world()
  local result = audit.run(world, map)
  return result.findings, world, result
end

return rooms
