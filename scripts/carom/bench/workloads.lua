-- The meshes and the seeded segments that benchmarks run on.
local carom = require "carom"
local failure = require "carom.failure"

local workloads = {}

---Rolling hills with 20 m of relief, in cells of 2 m.
---@param cells integer along each side
---@return carom.Mesh
function workloads.terrain(cells)
  return carom.mesh.terrain { cells = cells, size = 2 * cells, height = 20, seed = 1 }
end

---@param meshes carom.Mesh[]
---@return carom.Mesh
function workloads.merged(meshes)
  local vertices, faces = {}, {}
  for _, mesh in ipairs(meshes) do
    for triangle = 1, mesh:triangle_count() do
      local last = #vertices
      vertices[last + 1], vertices[last + 2], vertices[last + 3] = mesh:triangle(triangle)
      faces[#faces + 1] = { last + 1, last + 2, last + 3 }
    end
  end
  return carom.mesh.new { vertices = vertices, faces = faces }
end

---@param layers string[]
---@param wanted string
---@return boolean
local function has_layer(layers, wanted)
  for _, layer in ipairs(layers) do
    if layer == wanted then return true end
  end
  return false
end

---All that is on one layer of the map, as one mesh.
---@param path string
---@param layer? string "shot" unless given
---@return carom.Mesh
function workloads.map(path, layer)
  layer = layer or "shot"
  local meshes = {}
  for _, body in ipairs(carom.world({ index = "brute" }):load(path).bodies) do
    if has_layer(body.layers, layer) then
      meshes[#meshes + 1] = body.mesh:transformed { rotation_deg = body.rotation_deg, position = body.position }
    end
  end
  failure.unless(meshes[1], ('%s: the map has nothing on the "%s" layer'):format(path, layer))
  return #meshes == 1 and meshes[1] or workloads.merged(meshes)
end

---@class carom.Sampler
---@field index carom.Index
---@field dice carom.World
---@field min carom.Vec3
---@field max carom.Vec3
---@field short number the length of a short segment: 1% of the map's width, and at most 2 m
local Sampler = {}
Sampler.__index = Sampler

---@param index carom.Index
---@return carom.Sampler
function workloads.sampler(index)
  local min, max = index.mesh:bounds()
  local short = math.min(2, math.max((max - min):unpack()) / 100)
  return setmetatable({ index = index, dice = carom.world(), min = min, max = max, short = short }, Sampler)
end

---@return carom.Vec3
function Sampler:point()
  local dice, min, max = self.dice, self.min, self.max
  return carom.vec3(dice:random(min.x, max.x), dice:random(min.y, max.y), dice:random(min.z, max.z))
end

---@return carom.Vec3
function Sampler:direction()
  return carom.direction(self.dice:random(0, 360), math.deg(math.asin(self.dice:random(-1, 1))))
end

---A point of the highest surface, or of the bounds where the map has none.
---@return carom.Vec3
function Sampler:surface_point()
  local point = self:point()
  local ground = self.index:ground { point.x, self.max.y, point.z }
  return ground and ground.point or point
end

---Each makes the two ends of a segment.
---@type table<string, fun(sampler: carom.Sampler): carom.Vec3, carom.Vec3>
workloads.SEGMENTS = {
  short = function(sampler)
    local from = sampler:point()
    return from, from + sampler:direction() * sampler.short
  end,
  near = function(sampler)
    local from = sampler:surface_point() + { 0, sampler.dice:random(0, sampler.short / 2), 0 }
    return from, from + sampler:direction() * sampler.short
  end,
  long = function(sampler) return sampler:point(), sampler:point() end,
  ground = function(sampler)
    local x, _, z = sampler:point():unpack()
    return carom.vec3(x, sampler.max.y + 1, z), carom.vec3(x, sampler.min.y - 1, z)
  end,
}

---@param sampler carom.Sampler
---@param make fun(sampler: carom.Sampler): carom.Vec3, carom.Vec3
---@param count integer
---@return carom.Batch
function workloads.batch(sampler, make, count)
  local batch = carom.batch(count)
  for i = 1, count do
    batch:set(i, make(sampler))
  end
  return batch
end

---At this speed a shot of `workloads.shots` flies for some 95 ticks over hills 200 m wide.
---@param sampler carom.Sampler
---@return number
function workloads.bullet_speed(sampler)
  return math.max(1, 25 * sampler.short)
end

---Shots from above the surface that come down on it somewhere else, if nothing is in the way.
---@param speed number
---@param gravity number
---@return fun(sampler: carom.Sampler): carom.Vec3, carom.Vec3
function workloads.shots(speed, gravity)
  return function(sampler)
    local from = sampler:surface_point() + { 0, sampler.dice:random(1, 10) * sampler.short, 0 }
    local target = sampler:surface_point()
    return from, target + { 0, gravity * (from:distance(target) / speed) ^ 2 / 2, 0 }
  end
end

return workloads
