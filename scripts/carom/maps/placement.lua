-- Moving a map's contents: by `scale` and `up`, which convert a file's units and axes, or to a `position`.
local native = require "carom.native"

---A transform whose fields have been checked.
---@class carom.Placement: carom.Transform
---@field scale? carom.Vec3
---@field rotation_deg? carom.Vec3
---@field position? carom.Vec3

local ZERO, Z_UP_TO_Y_UP = native.new_vec3(0, 0, 0), native.new_vec3(-90, 0, 0)

local placement = {}

---@param entry carom.MapEntry
---@return carom.Placement?
function placement.conversion_of(entry)
  if not entry.scale and entry.up ~= "z" then return nil end
  return { scale = entry.scale, rotation_deg = entry.up == "z" and Z_UP_TO_Y_UP or nil }
end

---@param entry carom.MapEntry|carom.MapPart
---@return carom.Placement?
function placement.pose_of(entry)
  if not entry.position and not entry.rotation_deg then return nil end
  return { rotation_deg = entry.rotation_deg, position = entry.position }
end

---@param how carom.Placement
---@param vector carom.Vec3
---@return carom.Vec3
local function turned(how, vector)
  local scale = how.scale
  if scale then vector = vector * scale end
  return how.rotation_deg and native.import.rotate(vector, how.rotation_deg) or vector
end

---@param how carom.Placement?
---@param point carom.Vec3
---@return carom.Vec3
function placement.point(how, point)
  return how and turned(how, point) + (how.position or ZERO) or point
end

---@param moves carom.Placement[]
---@param point carom.Vec3
---@return carom.Vec3
function placement.through(moves, point)
  for _, how in ipairs(moves) do
    point = placement.point(how, point)
  end
  return point
end

---As `through`, for a direction or an offset.
---@param moves carom.Placement[]
---@param vector carom.Vec3
---@return carom.Vec3
function placement.turn_through(moves, vector)
  for _, how in ipairs(moves) do
    vector = turned(how, vector)
  end
  return vector
end

---How much taller the moves make what stood upright.
---@param moves carom.Placement[]
---@return number
function placement.scale_of(moves)
  return placement.turn_through(moves, native.new_vec3(0, 1, 0)):length()
end

---The inverse of `through`.
---@param moves carom.Placement[]
---@param point carom.Vec3
---@return carom.Vec3
function placement.back_through(moves, point)
  for at = #moves, 1, -1 do
    local how = moves[at]
    point = point - (how.position or ZERO)
    for _, axis in ipairs(how.rotation_deg and { { 0, 0, -1 }, { 0, -1, 0 }, { -1, 0, 0 } } or {}) do
      point = native.import.rotate(point, how.rotation_deg * axis)
    end
    point = point / (how.scale or 1)
  end
  return point
end

---A moved copy.
---@param how carom.Placement?
---@param mesh carom.Mesh
---@param path string the file to blame if that lies out of range
---@return carom.Mesh
function placement.mesh(how, mesh, path)
  local copied, result = pcall(mesh.transformed, mesh, how)
  if copied then return result end
  error(("%s: at that scale %s"):format(path, (tostring(result):gsub("^.*transformed: ", ""))), 0)
end

---@param how carom.Placement?
---@param marker carom.MapMarker
function placement.move_marker(how, marker)
  if not how then return end
  marker.position = placement.point(how, marker.position)
  marker.center = marker.center and placement.point(how, marker.center)
  if how.rotation_deg or how.scale then
    local scale = how.scale or ZERO
    local mirrors = scale.x * scale.y * scale.z < 0
    marker.right = turned(how, mirrors and -marker.right or marker.right)
    marker.yaw_deg = native.import.yaw_from_right(marker.right)
  end
end

---@param how carom.Placement
---@param box { min: carom.Vec3, max: carom.Vec3, mesh: carom.Mesh? } gets the bounds of the moved shape
local function move_box(how, box)
  local mesh = (box.mesh or native.new_box { min = box.min, max = box.max }):transformed(how)
  box.mesh = box.mesh and mesh
  box.min, box.max = mesh:bounds()
end

---@param how carom.Placement
---@param part carom.MapPart
local function move_part(how, part)
  local pose = placement.pose_of(part)
  part.mesh = (pose and part.mesh:transformed(pose) or part.mesh):transformed(how)
  part.pivot = placement.point(how, placement.point(pose, part.pivot or ZERO))
  part.position, part.rotation_deg = nil, nil
end

---@param how carom.Placement?
---@param map carom.MapDescription
function placement.move_map(how, map)
  if not how then return end
  for _, part in ipairs(map.parts) do
    move_part(how, part)
  end
  for _, marker in ipairs(map.markers) do
    placement.move_marker(how, marker)
  end
  for _, boxes in ipairs { map.regions, map.openings } do
    for _, box in ipairs(boxes) do
      move_box(how, box)
    end
  end
  for _, places in ipairs { map.degenerate.places, map.accepted } do
    for _, place in ipairs(places) do
      place.position = place.position and placement.point(how, place.position)
    end
  end
  for _, source in ipairs(map.sources) do
    table.insert(source.moves, how)
  end
end

return placement
