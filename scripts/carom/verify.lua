-- carom.index.verify.
local args = require "carom.args"
local vec3 = require("carom.native").new_vec3

---Brute force is asked about so many segments, as far as so many triangle tests pay for them.
local RANDOM_SEGMENTS, LEAST_SEGMENTS, TEST_BUDGET = 1000, 30, 5e6
local AIMING_SECONDS = 3

---A prime above any triangle count: steps of it visit every triangle once, scattered over the mesh.
local STRIDE = 1000000007

---@param dice carom.World
---@param min carom.Vec3
---@param max carom.Vec3
---@return carom.Vec3
local function point_between(dice, min, max)
  return min + (max - min) * { dice:random(), dice:random(), dice:random() }
end

---Anywhere in the bounds, or on a vertex, an edge or a face.
---@param dice carom.World
---@param mesh carom.Mesh
---@return carom.Vec3
local function some_point(dice, mesh)
  local a, b, c = mesh:triangle(1 + math.floor(dice:random(0, mesh:triangle_count())))
  local points = { point_between(dice, mesh:bounds()), a, a:lerp(b, 0.5), (a + b + c) / 3 }
  return points[1 + math.floor(dice:random(0, #points))]
end

---Long and short ones, along an axis or not, that end on a point of interest or pass through it.
---@param dice carom.World
---@param mesh carom.Mesh
---@param number integer
---@return carom.Vec3 from
---@return carom.Vec3 to
local function some_segment(dice, mesh, number)
  local min, max = mesh:bounds()
  local size = (max - min):length() * (number % 2 == 0 and 0.7 or 0.01)
  local reach = point_between(dice, vec3(-size, -size, -size), vec3(size, size, size))
  if number % 5 == 0 then
    local axis = { 0, 0, 0 }
    axis[number // 5 % 3 + 1] = 1
    reach = reach * axis
  end
  local point = some_point(dice, mesh)
  return point + reach, number % 7 == 0 and point or point - reach
end

---A short segment through the middle of the triangle.
---@param mesh carom.Mesh
---@param triangle integer
---@return carom.Vec3 from
---@return carom.Vec3 to
local function segment_through(mesh, triangle)
  local a, b, c = mesh:triangle(triangle)
  local middle, reach = (a + b + c) / 3, (b - a):cross(c - a):normalized() * (a:distance(b) / 100)
  return middle + reach, middle - reach
end

---@param first carom.Index
---@param second carom.Index
---@param from carom.Vec3
---@param to carom.Vec3
---@return boolean
local function differ(first, second, from, to)
  local a, b = first:raycast(from, to), second:raycast(from, to)
  return (a and a.triangle) ~= (b and b.triangle) or (a and a.distance) ~= (b and b.distance)
end

---@param index carom.Index
---@return boolean agrees
---@return carom.Vec3? from
---@return carom.Vec3? to
return function(index)
  local carom = require "carom"
  local mesh = args.typed("carom.index.verify", "index", index, "index").mesh
  local count, brute, dice = mesh:triangle_count(), carom.index.brute(mesh), carom.world()
  if count == 0 then return true end
  for number = 1, math.max(math.min(RANDOM_SEGMENTS, TEST_BUDGET // count), LEAST_SEGMENTS) do
    local from, to = some_segment(dice, mesh, number)
    if differ(index, brute, from, to) then return false, from, to end
  end

  -- Brute force for every triangle would take the square of their number, so it only confirms what a BVH suspects.
  local screen, deadline = carom.index.bvh(mesh), os.clock() + AIMING_SECONDS
  for number = -1, count - 2 do -- The last and the first triangle come early: loops most often miss those.
    local from, to = segment_through(mesh, number < 0 and count or number * STRIDE % (count - 1) + 1)
    if differ(index, screen, from, to) and differ(index, brute, from, to) then return false, from, to end
    if number % 64 == 0 and os.clock() > deadline then break end
  end
  return true
end
