local carom = require "carom"

-- Recorded from a run, not derived: it shows that builds and machines agree, and that a change to the simulation, which
-- parts every saved recording from its hashes, is meant. CI also runs this file on other compilers and settings.
local GOLDEN_HASH = "3f4dd272f31d7910"

local PROJECTILES = {
  { speed = 300, penetration = 0.5, bounciness = 0.6, ricochet_deg = 20, decay_distance = 20, lifetime = 1 },
  { speed = 18, radius = 0.1, drag = 0.01, bounciness = 0.4, friction = 0.3, lifetime = 3 },
  { speed = 60, pellets = 6, spread_deg = 8, sticky = true, lifetime = 1 },
  { speed = 25, homing = 40, gravity_scale = 0.2, lifetime = 2 },
  { speed = 25, homing = 40, thrust = 40, max_speed = 35, drag = 0.002, lifetime = 2 },
}

local function busy_world(index)
  local world = carom.world { index = index, seed = 7 }
  world:add(carom.mesh.terrain { cells = 80, size = 80, height = 6, seed = 2 })
  local door = carom.mesh.box { min = { -3, -5, -0.1 }, max = { 3, 9, 0.1 } }
  world:add(door, { rotation_deg = { 5, 33, 0 } }):move { 0.5, 0, 1 }
  local function anywhere(y) return carom.vec3(world:random(-20, 20), y, world:random(-20, 20)) end
  for _ = 1, 12 do
    world:actor { position = anywhere(7), on_hit = function(actor, bullet) actor:push(bullet.velocity * 0.01) end }
  end
  world:every(0.1, function()
    local actors = world:actors()
    for number, actor in ipairs(actors) do
      actor:move(carom.direction(world:random(0, 360), 0) * 4)
      local direction = carom.direction(world:random(0, 360), world:random(-30, 30))
      local shot = { position = actor.position + { 0, 1.5, 0 }, direction = direction }
      shot.owner, shot.target = actor, actors[1]
      world:fire(PROJECTILES[number % #PROJECTILES + 1], shot)
    end
  end)

  -- A batch large enough for threads, whose answers go into the simulation.
  local batch = carom.batch(20000)
  for i = 1, 20000 do
    batch:set(i, anywhere(9), anywhere(-9))
  end
  world:raycast_batch(batch)
  for i = 1, 20000, 100 do
    local hit = batch:hit(i)
    world:fire(PROJECTILES[2], { position = hit.point + hit.normal, direction = hit.normal })
  end
  return world
end

describe("a busy world #threads", function()
  for _, index in ipairs { "bvh", "grid", "octree" } do
    it("reaches the golden hash on the " .. index, function()
      local world = busy_world(index)
      world:step(240)
      assert.is_true(world:stats().hits > 1000)
      assert.are.equal(GOLDEN_HASH, world:hash(), "if the simulation was meant to change, record the new hash")
    end)
  end
end)
