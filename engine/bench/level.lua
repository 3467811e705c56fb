-- A level to measure on, and seeded places over its floors.
local carom = require "carom"
local failure = require "carom.failure"
local files = require "carom.files"
local workloads = require "carom.bench.workloads"

---@class bench.Level
---@field name string
---@field path string
---@field mesh carom.Mesh all that is on its "shot" layer
---@field floors integer[] the triangles of that mesh that face up, within 45°
---@field dice carom.World
local Level = {}
Level.__index = Level

---@param path string
---@return bench.Level
function Level.open(path)
  local mesh, floors = workloads.map(path), {}
  for triangle = 1, mesh:triangle_count() do
    local a, b, c = mesh:triangle(triangle)
    local cross = (b - a):cross(c - a)
    if cross.y > 0.7 * cross:length() then floors[#floors + 1] = triangle end
  end
  failure.unless(floors[1], path .. ": the map has no floor")
  local level = { name = files.name_of(path), path = path, mesh = mesh, floors = floors, dice = carom.world() }
  return setmetatable(level, Level)
end

---Every floor triangle is as likely as any other, so the places gather where the level has detail.
---@return carom.Vec3
function Level:floor_point()
  local dice = self.dice
  local a, b, c = self.mesh:triangle(self.floors[1 + math.floor(dice:random(0, #self.floors))])
  return a:lerp(b:lerp(c, dice:random(0, 1)), math.sqrt(dice:random(0, 1)))
end

---Segments that start 0.2 to 2 m over a floor, within 30° of level.
---@param count integer
---@param length? number without one they go straight down, to below the level
---@param shift? carom.Vector added to both ends
---@return carom.Batch
function Level:segments(count, length, shift)
  self.dice = carom.world()
  local dice, batch, bottom = self.dice, carom.batch(count), self.mesh:bounds().y - 1
  for i = 1, count do
    local from = self:floor_point() + { 0, dice:random(0.2, 2), 0 }
    local direction = carom.direction(dice:random(0, 360), dice:random(-30, 30))
    local to = length and from + direction * length or carom.vec3(from.x, bottom, from.z)
    batch:set(i, from + (shift or { 0, 0, 0 }), to + (shift or { 0, 0, 0 }))
  end
  return batch
end

---A shot from 2.2 m over a floor, at any yaw and from 10° down to 25° up.
---@return carom.Vec3 from
---@return carom.Vec3 to
function Level:shot()
  local from = self:floor_point() + { 0, 2.2, 0 }
  return from, from + carom.direction(self.dice:random(0, 360), self.dice:random(-10, 25))
end

---@param count integer
---@return carom.Batch
function Level:shots(count)
  local batch = carom.batch(count)
  for i = 1, count do
    batch:set(i, self:shot())
  end
  return batch
end

return Level
