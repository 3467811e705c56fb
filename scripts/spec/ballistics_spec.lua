-- Wind, standard drag, thrust and aiming, against reference trajectories and closed forms.
local Chaos = require "support.chaos"
local carom = require "carom"
local range = require "support.range"

local apart, ORIGIN, NO_GRAVITY = range.apart, { 0, 0, 0 }, { gravity = { 0, 0, 0 } }

-- Worked out apart from Carom, with Runge-Kutta steps of 0.2 ms. Each row is x, time, speed, y and z.
local TRAJECTORIES = {
  g7 = {
    coefficient = 0.232, speed = 853.44, raised = 0.00106465, y = -0.0381, wind = { 0, 0, 0 },
    { 91.44, 0.11118, 792.605, 0.0001, 0 }, { 274.32, 0.36064, 678.285, -0.3376, 0 },
    { 457.20, 0.65374, 574.073, -1.3957, 0 }, { 731.52, 1.20368, 433.119, -5.0044, 0 },
    { 914.40, 1.67367, 350.244, -9.5086, 0 },
  },
  g1 = {
    coefficient = 0.372, speed = 829.06, raised = 0.00139045, y = -0.0635, wind = { 0, 0, 4.4704 },
    { 91.44, 0.11557, 755.134, 0.0001, 0.0236 }, { 274.32, 0.38315, 618.807, -0.3366, 0.2337 },
    { 457.20, 0.71263, 498.679, -1.5450, 0.7204 }, { 731.52, 1.36391, 361.939, -6.0904, 2.1528 },
    { 914.40, 1.91294, 311.046, -12.0750, 3.6210 },
  },
}

-- Small steps of the classical method, as an independent answer. Returns the position after so many seconds.
local function integrate(acceleration, velocity, seconds)
  local steps, position = 4000, carom.vec3()
  local h = seconds / steps
  for _ = 1, steps do
    local a = acceleration(velocity)
    local b = acceleration(velocity + a * (h / 2))
    local c = acceleration(velocity + b * (h / 2))
    position = position + velocity * h + (a + b + c) * (h * h / 6)
    velocity = velocity + (a + (b + c) * 2 + acceleration(velocity + c * h)) * (h / 6)
  end
  return position
end

describe("a ballistic coefficient", function()
  for model, flight in pairs(TRAJECTORIES) do
    it("flies the reference trajectory of " .. model .. " at any tick rate", function()
      for number, row in ipairs(flight) do
        local world = carom.world { gravity = { 0, -9.80665, 0 }, wind = flight.wind, tick_rate = 7 ^ (number % 3 + 1) }
        range.wall(world, row[1], row[1] + 1)
        local rules = { gravity_scale = 1, speed = flight.speed, drag_model = model }
        rules.ballistic_coefficient = flight.coefficient
        local direction = { math.cos(flight.raised), math.sin(flight.raised), 0 }
        local _, log = range.fire(world, rules, { position = { 0, flight.y, 0 }, direction = direction })
        range.run(world, 2)
        assert.near(0, apart({ row[1], row[4], row[5] }, log.hits[1].point), 0.0004)
        assert.near(row[2], log.hits[1].time, 0.00005)
        assert.near(row[3], log.hits[1].velocity:length(), 0.03)
      end
    end)
  end

  it("falls at the speed of a sheer step in its table", function()
    local rules = { lifetime = 10, ballistic_coefficient = 0.1, drag_model = { { 0.15, 0.1 }, { 0.15 + 1e-11, 2 } } }
    local fall = carom.world { sound_speed = 300 }:predict(rules, { position = ORIGIN, velocity = ORIGIN })
    assert.near(-45, fall.velocity.y, 0.03)
  end)

  it("takes a table of its own, and the world's air", function()
    local world = carom.world { gravity = ORIGIN, air_density = 1, sound_speed = 100 }
    local rules = { speed = 400, ballistic_coefficient = 0.1, drag_model = { { 0, 9 }, { mach = 0.5, cd = 0.4 } } }
    local bullet, k = range.fire(world, rules), math.pi * 0.4 / (8 * 703.0696 * 0.1)
    world:step(60)
    assert.near(math.log(1 + 400 * k) / k, bullet.position.x, 1e-4)
    assert.are.same({ { 0, 9 }, { 0.5, 0.4 } }, world:rules(rules).drag_model)
  end)

  it("and the other new rules are refused by name when wrong", function()
    for message, rules in pairs {
      ["'drag_model', row 2: the Mach number must rise"] = { drag_model = { { 1, 0.3 }, { 1, 0.2 } } },
      ["'drag_model', row 1: the drag coefficient must be from 0"] = { drag_model = { { 1, -0.3 } } },
      ["'drag_model' must have from 1"] = { drag_model = {} },
      ["unknown drag_model 'g2'"] = { drag_model = "g2" },
      ["'ballistic_coefficient' must be at least"] = { ballistic_coefficient = -0.2 },
      ["'falloff', row 2: the distance must rise"] = { falloff = { { 50, 1 }, { 10, 0.5 } } },
      ["'falloff', row 1: it must be two numbers"] = { falloff = { 10, 0.5 } },
      ["'falloff' must be a list"] = { falloff = { near = 1 } },
      ["'speed_kept' must be at most 1"] = { speed_kept = 2 },
    } do
      assert.matches(message, select(2, pcall(carom.world().define, carom.world(), "bad", rules)), 1, true)
    end
  end)
end)

describe("wind", function()
  it("carries a bullet as the closed form says, in the air's frame", function()
    local world = carom.world { gravity = ORIGIN, wind = { -20, 0, 0 } }
    local bullet = range.fire(world, { speed = 30, drag = 0.05 })
    world:step(120)
    assert.near(math.log(1 + 0.05 * 50 * 2) / 0.05 - 40, bullet.position.x, 1e-4)
  end)

  it("changes from the next tick, and leaves a bullet without drag alone", function()
    local world = carom.world(NO_GRAVITY)
    local leaf = range.fire(world, { drag = 0.1 }, { velocity = ORIGIN })
    local stone = range.fire(world, { speed = 1 })
    world:step(30)
    world.wind = { 0, 0, 10 }
    local predicted = world:predict({ drag = 0.1, lifetime = 1 }, { position = ORIGIN, velocity = ORIGIN })
    world:step(60)
    assert.near(10 - math.log(2) / 0.1, leaf.position.z, 1e-4)
    assert.near(0, apart(leaf.position, predicted.position), 1e-9)
    assert.are.equal(carom.vec3(1.5, 0, 0), stone.position)
  end)
end)

describe("a flight with drag, wind and thrust", function()
  it("stays within 0.1 mm of the true path", function()
    local dice = carom.world { seed = 5 }
    for _ = 1, 12 do
      local wind, gravity = carom.direction(dice:random(0, 360), 0) * dice:random(0, 20), carom.vec3(0, -9.81, 0)
      local rules = { drag = 10 ^ dice:random(-3.5, -1), thrust = math.max(dice:random(-40, 40), 0), lifetime = 3 }
      local velocity = carom.direction(dice:random(0, 360), dice:random(-80, 80)) * 10 ^ dice:random(0.7, 3)
      local expected = integrate(function(v)
        return gravity - (v - wind) * (rules.drag * (v - wind):length()) + v:normalized() * rules.thrust
      end, velocity, 3)
      local flown = carom.world { wind = wind }:predict(rules, { position = ORIGIN, velocity = velocity })
      assert.near(0, apart(expected, flown.position), 1e-4)
    end
  end)

  it("is what predict says, for every rule", function()
    local contacts = 0
    for seed = 1, 120 do
      local chaos = Chaos.new(seed, { hooks = false })
      local world, hits, ending = chaos.world, {}, {}
      for _, actor in ipairs(world:actors()) do
        if not actor.kinematic then actor:remove() end
      end
      world.wind = chaos:vector(10)
      local rules, shot = chaos:rules(), chaos:shot(chaos:vector(8))
      rules.spread_deg = 0
      local predicted = world:predict(rules, shot)
      function rules.on_hit(_, hit) hits[#hits + 1] = hit end
      function rules.on_end(bullet, reason) ending = { bullet.position, bullet.age, reason } end
      world:fire(rules, shot)
      range.run(world, 4.1)
      assert.are.same({ predicted.position, predicted.time, predicted.reason }, ending, "seed " .. seed)
      assert.are.same(predicted.hits, hits, "seed " .. seed)
      contacts = contacts + #hits
    end
    assert.is_true(contacts > 100)
  end)
end)

describe("thrust", function()
  it("takes a rocket to its max_speed and no further, at any tick rate", function()
    for _, rate in ipairs { 30, 240 } do
      local world, rules = carom.world { tick_rate = rate }, { speed = 20, thrust = 60, max_speed = 80 }
      local rocket = range.fire(world, rules)
      world:step(rate)
      assert.near(50, rocket.position.x, 1e-5)
      world:step(rate)
      assert.near(130, rocket.position.x, 1e-5)
      local shot = { position = ORIGIN, direction = { 1, 0, 0 }, rules = { gravity_scale = 0, lifetime = 2 } }
      assert.near(130, world:predict(rules, shot).position.x, 1e-5)
    end
  end)

  it("ends at burn_time, and starts a rocket from rest", function()
    local world = carom.world()
    local rocket = range.fire(world, { speed = 0, thrust = 10, burn_time = 1.01 })
    world:step(180)
    assert.near(5 * 1.01 ^ 2 + 10.1 * 1.99, rocket.position.x, 1e-6)
  end)

  it("holds max_speed against drag, and takes over again from a faster start", function()
    local world = carom.world()
    local rocket = range.fire(world, { speed = 100, drag = 0.01, thrust = 40, max_speed = 50 })
    world:step(180)
    assert.near(math.log(2) / 0.01 + 2 * 50, rocket.position.x, 1e-3)
    assert.near(50, rocket.velocity.x, 1e-4)
  end)
end)

describe("a shot", function()
  it("starts with a share of its owner's velocity", function()
    local world = carom.world()
    local owner = world:actor { kinematic = true }
    owner:move { 0, 0, 8 }
    assert.are.equal(carom.vec3(10, 0, 4),
      range.fire(world, { speed = 10, inherit_velocity = 0.5 }, { owner = owner }).velocity)
  end)

  it("keeps rules of its own while the projectile's others change", function()
    local world, ages = carom.world(NO_GRAVITY), {}
    local rules = { speed = 10, lifetime = 3, on_end = function(bullet) ages[bullet.id] = bullet.age end }
    world:define("grenade", rules)
    local cooked = world:fire("grenade", { position = ORIGIN, direction = { 1, 0, 0 }, rules = { lifetime = 1.2 } })
    world:fire("grenade", { position = ORIGIN, direction = { 1, 0, 0 } })
    world:define("grenade", range.with(rules, { drag = 0.1, lifetime = 2 }))
    world:step(150)
    assert.are.same({ 1.2, 2, "grenade" }, { ages[1], ages[2], cooked.kind })
    assert.near(math.log(1 + 1.2) / 0.1, cooked.position.x, 1e-4)
    assert.are.equal(2, world:projectiles().grenade.lifetime)
  end)

  it("passes through what it ignores", function()
    local world = carom.world()
    local near, far = range.wall(world, 5, 6), range.wall(world, 9, 10)
    local _, log = range.fire(world, {}, { ignore = { near } })
    world:step(30)
    assert.are.same({ 1, far }, { #log.hits, log.hits[1].body })
  end)

  it("rests after the bounce that leaves it under stop_speed, as Quake 3's grenade does", function()
    for _, rate in ipairs { 20, 125 } do
      local world = carom.world { gravity = { 0, -800, 0 }, tick_rate = rate }
      range.box(world, { -9, -9, -9 }, { 2000, 0, 9 })
      local rules = { gravity_scale = 1, bounciness = 0.65, friction = 0.35, stop_speed = 40, lifetime = 3 }
      local shot = { position = { 14, 50, 0 }, velocity = { 686, 137, 0 } }
      local predicted, grenade, log = world:predict(rules, shot), range.fire(world, rules, shot)
      range.run(world, 2.5)
      for number, x in ipairs { 400.969, 628.689, 724.900 } do
        assert.near(x, log.bounces[number].point.x, 1e-3)
      end
      assert.near(793.046, grenade.position.x, 1e-3)
      assert.are.same({ 1, log.bounces[#log.bounces].time }, { #log.rests, predicted.rest_time })
    end
  end)

  it("stays on a slope where stop_speed has stopped it", function()
    local world = carom.world()
    range.box(world, { -9, -1, -9 }, { 9, 0, 9 }, { rotation_deg = { 0, 0, 40 } })
    local ball, log = range.fire(world, { gravity_scale = 1, bounciness = 0.3, stop_speed = 9 },
      { position = { 0, 1, 0 }, velocity = ORIGIN })
    world:step(120)
    assert.near(0, apart(ORIGIN, ball.position), 1e-6)
    assert.are.equal(1, #log.rests)
  end)
end)

describe("homing", function()
  it("leaves drag as exact as it is without", function()
    local world = carom.world()
    local missile = range.fire(world, { speed = 300, drag = 0.004, homing = 50 }, { target = { 1e4, 0, 0 } })
    world:step(120)
    assert.near(math.log(1 + 300 * 0.004 * 2) / 0.004, missile.position.x, 1e-5)
  end)

  it("keeps a rocket at its max_speed through a turn", function()
    for _, drag in ipairs { 0, 0.003 } do
      local world = carom.world()
      local rules = { speed = 55, homing = 40, thrust = 60, max_speed = 60, drag = drag }
      local missile = range.fire(world, rules, { target = { -1e4, 0, 100 } })
      world:step(10)
      for _ = 1, 200 do
        world:step()
        assert.near(60, missile.velocity:length(), 1e-4)
      end
      assert.is_true(missile.velocity.x < 0)
    end
  end)

  it("flies on until it can turn onto a target inside its circle, and hits", function()
    for _, rate in ipairs { 20, 60, 240 } do
      for _, place in ipairs { { 0, 6 }, { 3, 9 }, { -2, 3 }, { 5, -7 }, { 0, 15 } } do
        local world = carom.world { tick_rate = rate }
        local target = world:actor { position = { place[1], -0.9, place[2] }, kinematic = true }
        local _, log = range.fire(world, { speed = 20, homing = 50 }, { target = target })
        range.run(world, 6)
        assert.are.equal(target, log.hits[1].actor)
      end
    end
  end)

  it("takes a new target, or none, in flight", function()
    local world = carom.world()
    local target = world:actor { position = { 30, -0.9, 20 }, kinematic = true }
    local bullet, log = range.fire(world, { speed = 20, homing = 50 })
    assert.is_nil(bullet.target)
    bullet.target = { 1, 2, 3 }
    assert.are.equal(carom.vec3(1, 2, 3), bullet.target)
    bullet.target = nil
    world:step(30)
    assert.near(0, apart({ 10, 0, 0 }, bullet.position), 1e-9)
    bullet.target = target
    assert.are.equal(target, bullet.target)
    world:step(180)
    assert.are.equal(target, log.hits[1].actor)
  end)
end)

describe("aim", function()
  local function hits(world, rules, target, direction, time)
    local _, log = range.fire(world, rules, { direction = direction })
    range.run(world, time + 0.1)
    return log.hits[1] and log.hits[1].actor == target and math.abs(log.hits[1].time - time) < 0.05
  end

  local function crossing(world, distance, speed)
    local target = world:actor { position = { distance, -0.9, 0 }, kinematic = true }
    target:move { 0, 0, speed }
    return target
  end

  it("leads a target as the closed form says", function()
    local world, rules = carom.world(), { speed = 50, gravity_scale = 0 }
    local target = crossing(world, 40, 30)
    local low, high, low_time, high_time = world:aim(rules, ORIGIN, target)
    assert.near(0, apart({ 0.8, 0, 0.6 }, low), 1e-9)
    assert.near(1, low_time, 1e-9)
    assert.are.same({ low, low_time }, { high, high_time })
    assert.are.equal(low, (world:aim(rules, ORIGIN, { position = { 40, 0, 0 }, velocity = { 0, 0, 30 } })))
    assert.is_true(hits(world, rules, target, low, 1))
    assert.is_nil(world:aim(rules, ORIGIN, { position = { 40, 0, 0 }, velocity = { 51, 0, 0 } }))
  end)

  it("gives both times of flight of a parabola", function()
    local _, _, low_time, high_time = carom.world { gravity = { 0, -10, 0 } }:aim({ speed = 20 }, ORIGIN, { 20, 0, 0 })
    assert.near(4 * math.sin(math.rad(15)), low_time, 1e-9)
    assert.near(4 * math.sin(math.rad(75)), high_time, 1e-9)
  end)

  for name, case in pairs {
    ["a sniper's round at 1,000 m"] = { 1000, { speed = 853, drag_model = "g7", ballistic_coefficient = 0.232 } },
    ["a grenade"] = { 25, { speed = 22, drag = 0.004, radius = 0.08 }, both = true },
    ["a rocket under thrust"] = { 150, { speed = 20, thrust = 60, max_speed = 80, drag = 0.001 } },
    ["a rocket that burns out"] = { 300, { speed = 10, thrust = 80, burn_time = 1, lifetime = 30 } },
  } do
    it("hits a moving actor in a crosswind with " .. name, function()
      for arc = 1, case.both and 2 or 1 do
        local world, rules = carom.world { wind = { 1, 0, -7 } }, range.with({ gravity_scale = 1 }, case[2])
        local target = crossing(world, case[1], 4)
        local answers = { world:aim(rules, ORIGIN, target) }
        if name == "a grenade" then assert.is_true(answers[4] > answers[3] + 1) end
        assert.is_true(hits(world, rules, target, answers[arc], answers[arc + 2]))
      end
    end)
  end

  it("finds the way to wherever a bullet really goes", function()
    for seed = 1, 150 do
      local dice = carom.world { seed = seed }
      local world = carom.world { wind = carom.direction(dice:random(0, 360), 0) * dice:random(0, 12) }
      local rules = { speed = 10 ^ dice:random(1, 2.9), drag = 10 ^ dice:random(-4, -2),
        lifetime = dice:random(0.2, 4) }
      rules.thrust, rules.max_speed = seed % 2 * dice:random(0, 60), seed % 4 == 1 and rules.speed * 2
      local direction = carom.direction(dice:random(0, 360), dice:random(-85, 85))
      local velocity = carom.direction(dice:random(0, 360), 0) * dice:random(0, 6)
      local there = world:predict(rules, { position = ORIGIN, direction = direction }).position
      local target = { position = there - velocity * rules.lifetime, velocity = velocity }
      local low, _, time = world:aim(range.with(rules, { lifetime = 10 }), ORIGIN, target)
      assert.is_true(low and time <= rules.lifetime + 1e-3, "seed " .. seed)
      local flown = world:predict(rules, { position = ORIGIN, direction = low, rules = { lifetime = time } })
      assert.near(0, apart(target.position + velocity * time, flown.position), 1e-3, "seed " .. seed)
    end
  end)
end)
