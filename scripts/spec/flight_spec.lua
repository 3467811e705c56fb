local carom = require "carom"
local range = require "support.range"
local vec3, apart = carom.vec3, range.apart

local EARTH = { gravity = { 0, -10, 0 } }

describe("a flight", function()
  range.on_every_index(it, "stops a 900 m/s ball at a 1 cm wall", function(new_world)
    local world = new_world()
    range.wall(world, 10, 10.01)
    local bullet, log = range.fire(world, { speed = 900, radius = 0.02 })
    world:step()
    assert.are.equal(1, #log.hits)
    assert.near(9.98 / 900, log.hits[1].time, 1e-9)
    assert.near(9.98, bullet.position.x, 1e-6)
    assert.near(10, log.hits[1].point.x, 1e-6)
    assert.are.equal(vec3(-1, 0, 0), log.hits[1].normal)
    assert.are.equal("hit", log.reason)
  end)

  it("follows the parabola, and measures its length", function()
    local world = carom.world(EARTH)
    local bullet = range.fire(world, { gravity_scale = 1 }, { velocity = { 10, 10, 0 } })
    world:step(120)
    assert.near(0, apart({ 20, 0, 0 }, bullet.position), 1e-12)
    assert.near(0, apart({ 10, -10, 0 }, bullet.velocity), 1e-12)
    assert.near(10 * (math.sqrt(2) + math.log(1 + math.sqrt(2))), bullet.distance, 1e-10)
    assert.near(2, bullet.age, 1e-12)
  end)

  it("meets a ceiling that only the curve reaches, between two ticks", function()
    local world = carom.world { gravity = { 0, -10, 0 }, tick_rate = 2 }
    range.box(world, { -9, 0.3, -9 }, { 9, 1, 9 })
    local _, log = range.fire(world, { gravity_scale = 1 }, { velocity = { 1, 2.5, 0 } })
    world:step()
    assert.near(0.2, log.hits[1].time, 1e-6)
  end)

  it("goes straight to its decay distance, and falls from there", function()
    local world = carom.world(EARTH)
    local decays = {}
    local bullet = range.fire(world, {
      speed = 100,
      gravity_scale = 1,
      decay_distance = 25.5,
      on_decay = function(b)
        decays[#decays + 1] = b.position
      end,
    })
    world:step(60)
    assert.are.equal(1, #decays)
    assert.near(0, apart({ 25.5, 0, 0 }, decays[1]), 1e-9)
    assert.near(0, apart({ 100, -5 * 0.745 ^ 2, 0 }, bullet.position), 1e-9)
  end)

  it("ends on the very tick of its lifetime, whenever it was fired", function()
    local world = carom.world()
    for _ = 1, 50 do
      local bullet, log = range.fire(world, { lifetime = 0.1 })
      world:step(5)
      assert.is_true(bullet.alive)
      world:step()
      assert.are.equal("lifetime", log.reason)
      assert.near(10, bullet.position.x, 1e-9)
      world:step()
    end
  end)

  it("ends at its max_distance along the curve", function()
    local world = carom.world(EARTH)
    local bullet, log = range.fire(world, { gravity_scale = 1, max_distance = 8 }, { velocity = { 0, 10, 0 } })
    range.run(world, 3)
    assert.are.equal("distance", log.reason)
    assert.near(2, bullet.position.y, 1e-9)
  end)

  it("slows under drag as the closed form says", function()
    for _, case in ipairs { { 900, 0.0005 }, { 100, 0.01 }, { 900, 2 } } do
      local speed, drag = case[1], case[2]
      local world = carom.world()
      local bullet = range.fire(world, { speed = speed, drag = drag })
      for _ = 1, 120 do
        world:step()
        local growth = 1 + drag * speed * world.time
        assert.near(math.log(growth) / drag, bullet.position.x, 1e-3)
        assert.near(speed / growth, bullet.velocity.x, 1e-6 * speed)
      end
    end
  end)

  it("is not slowed by a drag too small to matter", function()
    local world = carom.world(EARTH)
    local bullet = range.fire(world, { gravity_scale = 1, drag = 1e-320 })
    world:step(60)
    assert.near(0, apart({ 100, -5, 0 }, bullet.position), 1e-9)
  end)

  it("falls to its terminal speed as the closed form says", function()
    local world = carom.world(EARTH)
    local bullet = range.fire(world, { gravity_scale = 1, drag = 0.1 }, { velocity = { 0, 0, 0 } })
    world:step(180)
    local cosh = (math.exp(3) + math.exp(-3)) / 2
    assert.near(-10 * math.log(cosh), bullet.position.y, 1e-5)
    assert.near(-10 * (math.exp(3) - math.exp(-3)) / 2 / cosh, bullet.velocity.y, 1e-5)
  end)

  it("is the same at 30 and 240 Hz, bounces on rough ground included", function()
    local terrain = carom.mesh.terrain { cells = 20, size = 200, height = 10, seed = 3 }
    local logs = {}
    for _, rate in ipairs { 30, 240 } do
      local world = carom.world { tick_rate = rate }
      world:add(terrain)
      local rules = { gravity_scale = 1, radius = 0.2, bounciness = 0.8, max_bounces = 5, lifetime = 30 }
      logs[rate] = select(2, range.fire(world, rules, { position = { 0, 9, 0 }, velocity = { 3, 2, 1 } }))
      range.run(world, 30)
    end
    assert.are.equal(6, #logs[30].hits)
    for number, hit in ipairs(logs[30].hits) do
      assert.near(hit.time, logs[240].hits[number].time, 1e-9)
      assert.near(0, apart(hit.point, logs[240].hits[number].point), 1e-9)
    end
  end)

  it("leaves a surface that it is fired from, and hits it when fired into its front", function()
    for _, radius in ipairs { 0, 0.5 } do
      local world = carom.world()
      world:add(carom.mesh.terrain { cells = 10, size = 20, height = 0 })
      local hits = {}
      for name, direction in pairs { up = { 1, 1, 0 }, along = { 1, 0, 0.3 }, down = { 1, -1, 0 } } do
        local _, log = range.fire(
          world,
          { radius = radius },
          { position = { 0.3, radius, 0.1 }, direction = direction }
        )
        world:step(30)
        hits[name] = #log.hits
      end
      assert.are.same({ up = 0, along = 0, down = 1 }, hits)
    end
  end)

  it("homes on a point at constant speed, on the circle that its steering allows", function()
    local world = carom.world { tick_rate = 240 }
    local bullet = range.fire(world, { speed = 10, homing = 20 }, { target = { 0, 0, 1e6 } })
    world:step(120)
    assert.near(10, bullet.velocity:length(), 1e-9)
    assert.near(5, apart({ 0, 0, 5 }, bullet.position), 1e-3)
  end)

  it("homes from rest by speeding up towards the target", function()
    local world = carom.world()
    local bullet = range.fire(world, { homing = 10 }, { velocity = { 0, 0, 0 }, target = { 100, 0, 0 } })
    world:step(60)
    assert.near(0, apart({ 5, 0, 0 }, bullet.position), 1e-9)
  end)

  it("homes on a moving actor until it hits", function()
    local world = carom.world()
    local target = world:actor { position = { 30, 0, 20 }, kinematic = true }
    target:move { 0, 0, -5 }
    local _, log = range.fire(world, { speed = 30, homing = 100 }, { direction = { 0, 1, 0 }, target = target })
    range.run(world, 5)
    assert.are.equal(target, log.hits[1].actor)
  end)
end)

describe("a shot", function()
  it("fills its cone evenly, from the world's seed", function()
    local function pellets(seed)
      local world = carom.world { seed = seed }
      local first = world:fire({ pellets = 4000, spread_deg = 60 }, { position = { 0, 0, 0 }, direction = { 0, 0, 5 } })
      assert.are.equal(first, world:bullets()[1])
      return world:bullets(), world:hash()
    end
    local bullets, hash = pellets(7)
    local inner, sum = 0, vec3()
    for _, bullet in ipairs(bullets) do
      assert.near(100, bullet.velocity:length(), 1e-9)
      assert.is_true(bullet.velocity.z >= 50 - 1e-9)
      inner, sum = inner + (bullet.velocity.z > 75 and 1 or 0), sum + bullet.velocity
    end
    assert.near(2000, inner, 120) -- Half of the solid angle.
    assert.near(0, apart({ 0, 0, 75 }, sum / 4000), 2.5)
    assert.are.equal(hash, select(2, pellets(7)))
    assert.is_true(hash ~= select(2, pellets(8)))
  end)

  range.on_every_index(it, "hits what is between the eye and the muzzle at age 0", function(new_world)
    local world = new_world()
    range.wall(world, 0.5, 0.55)
    local owner = world:actor { position = { 0, -1, 0 }, kinematic = true }
    local bullet, log = range.fire(world, {}, { position = { 0.8, 0, 0 }, eye = { 0, 0, 0 }, owner = owner })
    world:step()
    assert.near(0.5, log.hits[1].point.x, 1e-6)
    assert.are.equal(0, bullet.age)
  end)

  it("gives each pellet its own copy of the rules' data and the shot's", function()
    local world = carom.world()
    local rules = { pellets = 2, data = { damage = 5, team = "none" } }
    world:fire(rules, { position = { 0, 0, 0 }, direction = { 1, 0, 0 }, data = { team = "red" } }).data.damage = 1
    assert.are.same({ damage = 5, team = "red" }, world:bullets()[2].data)
    assert.are.equal(5, rules.data.damage)
  end)

  it("is fired by batch from each `from` towards its `to`", function()
    local world, batch = carom.world(), carom.batch(3)
    world:define("dart", { speed = 10, data = { damage = 2 } })
    batch:set(1, { 0, 0, 0 }, { 5, 0, 0 })
    batch:set(2, { 1, 2, 3 }, { 1, 2, 2 })
    world:fire_batch("dart", batch, { count = 2 })
    local second = world:bullets()[2]
    assert.are.same(
      { vec3(1, 2, 3), vec3(0, 0, -10), "dart", 2 },
      { second.position, second.velocity, second.kind, second.data.damage }
    )
    assert.matches("entry 3 .* no direction", select(2, pcall(world.fire_batch, world, "dart", batch)))
    assert.are.equal(2, world:stats().bullets)
  end)

  it("is refused with the name of what is wrong", function()
    local world = carom.world()
    world:define("grenade", {})
    local function refusal(rules, shot)
      return select(
        2,
        pcall(world.fire, world, rules, range.with({ position = { 0, 0, 0 }, direction = { 1, 0, 0 } }, shot))
      )
    end
    assert.matches("world:fire: unknown projectile 'grenad' %(did you mean 'grenade'%?%)", refusal("grenad"))
    assert.matches("did you mean 'bounciness'", refusal { bouncyness = 1 })
    assert.matches("'speed' must be finite", refusal { speed = 0 / 0 })
    assert.matches("'radius' must be at least 0", refusal { radius = -1 })
    assert.matches("'direction' must not be zero", refusal({}, { direction = { 0, 0, 0 } }))
    assert.matches("'owner' belongs to another world", refusal({}, { owner = carom.world():actor {} }))
    assert.are.equal(0, world:stats().bullets)
  end)
end)

describe("aim", function()
  local function elevation_deg(direction)
    return math.deg(math.asin(direction.y))
  end

  range.on_every_index(it, "gives the two lobs that just clear a wall", function(new_world)
    local world = new_world(EARTH)
    world:add(
      carom.mesh.new {
        vertices = { { 10, 0, -5 }, { 10, 4, -5 }, { 10, 4, 5 }, { 10, 0, 5 } },
        faces = { { 1, 2, 3, 4 } },
      }
    )
    world:define("grenade", { speed = 15 })
    local low, high = world:aim("grenade", { 0, 1.5, 0 }, { 10, 4, 0 })
    local root = math.sqrt(15 ^ 4 - 10 * (10 * 100 + 2 * 2.5 * 225))
    assert.near(math.deg(math.atan(225 - root, 100)), elevation_deg(low), 1e-7)
    assert.near(math.deg(math.atan(225 + root, 100)), elevation_deg(high), 1e-7)
    for pitch, hits in pairs { [28.1] = 1, [28.3] = 0, [75.7] = 0, [75.9] = 1 } do
      assert.are.equal(
        hits,
        #world:predict("grenade", { position = { 0, 1.5, 0 }, direction = carom.direction(-90, pitch) }).hits
      )
    end
  end)

  it("allows for drag, decay and a tilted gravity", function()
    local world = carom.world { gravity = { 1, -9, 2 } }
    local target = vec3(30, 5, -20)
    world:add(carom.mesh.box { min = target - { 1e-3, 1e-3, 1e-3 }, max = target + { 1e-3, 1e-3, 1e-3 } })
    local rules = { speed = 45, drag = 0.01, decay_distance = 6, lifetime = 30 }
    local low, high = world:aim(rules, { 1, 2, 3 }, target)
    assert.is_true(low:distance(high) > 0.3)
    for _, direction in ipairs { low, high } do
      assert.are.equal("hit", world:predict(rules, { position = { 1, 2, 3 }, direction = direction }).reason)
    end
  end)

  it("hits what it is given, near and far, above and below", function()
    local world = carom.world()
    local solved = 0
    for number = 1, 200 do
      local rules = { speed = world:random(5, 400), drag = number % 2 * world:random(0, 0.02), lifetime = 1000 }
      rules.decay_distance = number % 3 == 0 and world:random(0, 30) or 0
      local target = carom.direction(world:random(0, 360), world:random(-89, 89)) * 10 ^ world:random(-1, 2.5)
      local mark = range.box(world, target - { 1e-4, 1e-4, 1e-4 }, target + { 1e-4, 1e-4, 1e-4 })
      local low, high = world:aim(rules, { 0, 0, 0 }, target)
      for _, direction in ipairs { low, high } do
        assert.are.equal("hit", world:predict(rules, { position = { 0, 0, 0 }, direction = direction }).reason)
        solved = solved + 1
      end
      mark:remove()
    end
    assert.is_true(solved > 300)
  end)

  it("points straight where nothing bends the flight", function()
    local world = carom.world()
    local low, high = world:aim({ gravity_scale = 0, drag = 0.001 }, { 0, 0, 0 }, { 30, 40, 0 })
    assert.near(0, apart({ 0.6, 0.8, 0 }, low) + apart(low, high), 1e-12)
    assert.near(0, apart({ 0.6, 0.8, 0 }, (world:aim({ decay_distance = 60 }, { 0, 0, 0 }, { 30, 40, 0 }))), 1e-12)
    assert.are.equal(vec3(0, 1, 0), (world:aim({}, { 0, 0, 0 }, { 0, 9, 0 })))
    assert.are.equal(vec3(0, -1, 0), (world:aim({}, { 0, 0, 0 }, { 0, -9, 0 })))
  end)

  it("is nil for a target that is out of reach", function()
    local world = carom.world(EARTH)
    assert.is_not_nil(world:aim({ speed = 10 }, { 0, 0, 0 }, { 9.999, 0, 0 }))
    assert.is_nil((world:aim({ speed = 10 }, { 0, 0, 0 }, { 10.001, 0, 0 })))
    assert.is_nil((world:aim({ speed = 10 }, { 0, 0, 0 }, { 0, 5.1, 0 })))
    assert.is_nil((world:aim({ max_distance = 20 }, { 0, 0, 0 }, { 30, 0, 0 })))
    assert.is_nil((world:aim({ lifetime = 0.29 }, { 0, 0, 0 }, { 30, 0, 0 })))
  end)

  it("gives the high arc whenever there is a low one, even if the bullet would end on it", function()
    local _, high = carom.world(EARTH):aim({}, { 0, 0, 0 }, { 30, 0, 0 })
    assert.near(90 - math.deg(math.asin(0.03)) / 2, elevation_deg(high), 1e-7)
  end)
end)

describe("predict", function()
  it("tells to the bit what fire then does, and changes nothing", function()
    local world = carom.world()
    world:add(carom.mesh.terrain { cells = 16, size = 100, height = 6, seed = 2 })
    world:step(7)
    local hook_calls = 0
    local rules = { gravity_scale = 1, radius = 0.1, drag = 0.02, bounciness = 0.5, friction = 0.4, lifetime = 6 }
    local shot = { position = { 0, 6, 0 }, velocity = { 6, 3, 2 } }
    local hash, stats = world:hash(), world:stats()
    local prediction = world:predict(
      range.with(rules, {
        spread_deg = 5,
        on_hit = function()
          hook_calls = hook_calls + 1
        end,
      }),
      shot
    )
    assert.are.same({ hash, stats, 0 }, { world:hash(), world:stats(), hook_calls })

    local bullet, log = range.fire(world, rules, shot)
    world:step()
    assert.are.equal(prediction.points[2], bullet.position)
    range.run(world, 7)
    assert.is_true(#log.hits >= 3)
    assert.are.equal(#log.hits, #prediction.hits)
    for number, hit in ipairs(log.hits) do
      assert.are.same({ hit.time, hit.point }, { prediction.hits[number].time, prediction.hits[number].point })
    end
    assert.are.same(
      { bullet.position, bullet.age, log.reason },
      { prediction.position, prediction.time, prediction.reason }
    )
    assert.are.equal(1 + 360 + #log.hits, #prediction.points)
  end)

  it("holds a moving actor where it stands", function()
    local world = carom.world()
    local actor = world:actor { position = { 50, -1, -1 }, kinematic = true }
    actor:move { 0, 0, 60 }
    world:step()
    assert.are.equal(
      actor,
      world:predict({ gravity_scale = 0 }, { position = { 0, 0, 0 }, direction = { 1, 0, 0 } }).hits[1].actor
    )
  end)
end)
