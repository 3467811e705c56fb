-- What a world costs when it holds many things: walking actors, and separate bodies.
local carom = require "carom"
local measure = require "carom.bench.measure"
local workloads = require "carom.bench.workloads"

local crowds = {}

local REPEATS = 7

---@param world carom.World
---@param min carom.Vec3
---@param max carom.Vec3
---@return carom.Vec3
local function random_point(world, min, max)
  return carom.vec3(world:random(min.x, max.x), world:random(min.y, max.y), world:random(min.z, max.z))
end

---@class carom.WalkersRow
---@field actors integer
---@field ms_per_tick number
---@field grounded integer how many ended on the ground

---Actors that set out from random places on the ground, at 5 m/s in random directions.
---@param mesh carom.Mesh
---@param count integer
---@return carom.WalkersRow
function crowds.walkers(mesh, count)
  local world, ticks = carom.world(), 20
  world:add(mesh)
  local min, max = mesh:bounds()
  local margin = (max - min) * { 0.1, 0, 0.1 }
  for _ = 1, 100 * count do
    local ground = world:ground(random_point(world, min + margin, max - margin) + { 0, 1, 0 })
    if ground then
      world:actor({ position = ground.point }):move(carom.direction(world:random(0, 360)) * 5)
      count = count - 1
      if count == 0 then break end
    end
  end
  world:step(5)
  local seconds = measure.race(REPEATS, { function() world:step(ticks) end })
  local actors, grounded = world:actors(), 0
  for _, actor in ipairs(actors) do
    grounded = grounded + (actor.grounded and 1 or 0)
  end
  return { actors = #actors, ms_per_tick = 1e3 * seconds / ticks, grounded = grounded }
end

local YARD_MIN, YARD_MAX = carom.vec3(-100, 0, -100), carom.vec3(100, 20, 100)

---Turned crates of 1 to 4 m, as a body each and as one mesh.
---@param count integer
---@return carom.World separate
---@return carom.World merged
local function crate_yards(count)
  local separate, merged, crates = carom.world(), carom.world(), {}
  for _ = 1, count do
    local size = random_point(separate, carom.vec3(1, 1, 1), carom.vec3(4, 4, 4))
    local crate = carom.mesh.box({ min = { 0, 0, 0 }, max = size }):transformed {
      rotation_deg = { 0, separate:random(0, 360), 0 },
      position = random_point(separate, YARD_MIN, YARD_MAX),
    }
    separate:add(crate)
    crates[#crates + 1] = crate
  end
  merged:add(workloads.merged(crates))
  return separate, merged
end

---@param world carom.World
---@param ends carom.Vec3[] in pairs
---@return integer
local function count_hits(world, ends)
  local hits = 0
  for i = 1, #ends, 2 do
    hits = hits + (world:raycast(ends[i], ends[i + 1]) and 1 or 0)
  end
  return hits
end

---@class carom.BodiesRow
---@field bodies integer
---@field segments "short"|"long"
---@field separate_ns number
---@field merged_ns number
---@field ratio number

---Raycasts from Lua, 2 m long and across the yard, on separate bodies and on the same triangles in one mesh.
---@param count integer
---@return carom.BodiesRow[]
function crowds.bodies(count)
  local separate, merged = crate_yards(count)
  local rows = {}
  for _, segments in ipairs { "short", "long" } do
    local ends = {}
    for i = 1, 10000, 2 do
      ends[i] = random_point(merged, YARD_MIN, YARD_MAX)
      local far = random_point(merged, YARD_MIN, YARD_MAX)
      ends[i + 1] = segments == "long" and far or ends[i] + (far - ends[i]):normalized() * 2
    end
    assert(count_hits(separate, ends) == count_hits(merged, ends), "separate bodies and one mesh disagree")
    local separate_seconds, merged_seconds = measure.race(REPEATS, {
      function() count_hits(separate, ends) end,
      function() count_hits(merged, ends) end,
    })
    local separate_ns, merged_ns = 2e9 * separate_seconds / #ends, 2e9 * merged_seconds / #ends
    rows[#rows + 1] = {
      bodies = count,
      segments = segments,
      separate_ns = separate_ns,
      merged_ns = merged_ns,
      ratio = separate_ns / merged_ns,
    }
  end
  return rows
end

return crowds
