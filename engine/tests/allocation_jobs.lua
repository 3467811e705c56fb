-- What allocation_test.c runs. Each job returns text that sums up its answers.
local carom = require "carom"
local native = require "carom.native"

local MAPS = { "engine/fuzz/obj/floor.obj", "engine/fuzz/map/room.map", "engine/fuzz/mqo/wall.mqo",
  "engine/fuzz/x/text.x", "engine/fuzz/x/compressed.x", "engine/fuzz/gltf/features.gltf",
  "engine/fuzz/pk3/level.pk3", "engine/fuzz/ase/ramp.ase", "engine/fuzz/md3/two.md3" }

local function yard()
  local world = carom.world()
  world:add(carom.mesh.box { min = { -3, -1, -3 }, max = { 3, 0, 3 } }, { name = "floor", material = "stone" })
  world:add(carom.mesh.box { min = { 1, 0, -1 }, max = { 1.1, 2, 1 } }, { layers = { "shot", "wall", "glass" } })
  return world
end

local jobs = {}

function jobs.loading()
  local world, counts = carom.world(), {}
  for number, path in ipairs(MAPS) do
    local map = world:load(path)
    counts[number] = #map.bodies .. "/" .. map.bodies[1].mesh:triangle_count()
  end
  return table.concat(counts, " ")
end

function jobs.indexing()
  local mesh = carom.mesh.terrain { cells = 6, size = 6, height = 1 }:transformed { position = { 0, -1, 0 } }
  local answers, batch = {}, carom.batch(2)
  batch:set(1, { 0.1, 5, 0.2 }, { 0.3, -5, 0.1 })
  for _, name in ipairs { "brute", "quadrants", "grid", "octree", "bvh" } do
    local index = carom.index[name](mesh)
    answers[#answers + 1] = table.concat({
      #index:raycast_all({ 0, 5, 0 }, { 1, -5, 1 }), #index:overlap_sphere({ 0, 0, 0 }, 2), #index:cells(),
      #index:trace({ 0, 5, 0 }, { 1, -5, 1 }).triangles, index:ground_batch(batch, { count = 1 }),
    }, "/")
  end
  return table.concat(answers, " ")
end

---Merged at once, and then again a slice at a time.
function jobs.merging()
  local world, bodies, batch = carom.world(), {}, carom.batch(100)
  for number = 1, 2 do
    bodies[number] = world:add(carom.mesh.terrain { cells = 17, size = 6, height = 1, seed = number })
  end
  local before = world:raycast({ 0, 5, 0 }, { 1, -5, 1 }).triangle
  for _, body in ipairs(bodies) do
    body:place { 0, -3, 0 }
  end
  world:step(12)
  return ("%d %d %d"):format(before, world:raycast({ 0, 5, 0 }, { 1, -9, 1 }).triangle, world:ground_batch(batch))
end

function jobs.firing()
  local world, ended = yard(), 0
  world:material("stone", { bounciness = 0.3 })
  world:define("round", { speed = 20, penetration = 1, pellets = 3, spread_deg = 5, homing = 1, lifetime = 0.5,
    on_hit = function(bullet) bullet.velocity = bullet.velocity * 0.9 end, on_end = function() ended = ended + 1 end })
  local shot = { position = { 0, 1, 0 }, direction = { 1, -0.5, 0 }, target = { 3, 0, 0 } }
  world:fire("round", shot)
  world:fire({ bounciness = 0.1, friction = 0.5, radius = 0.1 }, { position = { 0, 0.2, 0 }, velocity = { 1, 0, 0 } })
  world:step(40)
  return ("%s %d %d"):format(world:hash(), ended, #world:predict("round", shot).points)
end

function jobs.saving()
  local world, damage = yard(), 0
  world:volume({ min = { -1, 0, -1 }, max = { 0.5, 2, 1 } }, { drag = 0.1, on_exit = function() end })
  world:actor { position = { 2, 0, 0 }, parts = { head = { center = { 0, 1, 0 }, radius = 0.3 } },
    on_hit = function(_, _, hit) damage = damage + hit.damage end }
  world:define("shell", { speed = 30, ballistic_coefficient = 0.1, penetration = 0.2, damage = 5, lifetime = 0.2,
    falloff = { { 1, 1 }, { 9, 0 } }, blast_radius = 3, blast_damage = 9 })
  world:fire("shell", { position = { 0, 1, 0 }, direction = { 1, 0, 0 }, rules = { speed = 31 } })
  world:step(2)
  local saved <close> = world:snapshot()
  world:step(6)
  world:restore(saved)
  world:step(12)
  return ("%s %g"):format(world:hash(), damage)
end

function jobs.walking()
  local world = yard()
  world:actor { position = { 0, -0.1, 0 }, name = "guard" }:move { 4, 0, 1 }
  world:step(12)
  return world:hash()
end

function jobs.checking()
  local world = carom.world()
  local corners = { { 0, 0, 0 }, { 0, 0, 1 }, { 1, 0, 0 } }
  world:add(carom.mesh.new { vertices = corners, faces = { { 1, 2, 3 }, { 1, 2, 3 } } })
  local zone = { min = { 0, 0, 0 }, max = { 1, 1e-5, 1 } }
  local _, tried = world:find_shot({ lifetime = 0.1 }, { position = { 5, 0, 0 } }, zone, { shots = 3 })
  local places = { { position = { 0.3, 0, 0.3 }, role = "spawn" }, { position = { 0.3, 0, 0.3 }, is_roofless = true } }
  local request = { places = places, openings = {}, doors = {}, declared = {}, on_progress = type }
  return tried .. " " .. #native.audit.inspect(world, request)
end

return jobs
