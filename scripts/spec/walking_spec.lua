local carom = require "carom"
local course = require "support.course"
local vec3, box, run, everywhere = carom.vec3, course.box, course.run, course.everywhere

local UP = vec3(0, 1, 0)

local function walker(world, position, velocity, options)
  options = options or {}
  options.position = position
  local actor = world:actor(options)
  actor:move(velocity)
  return actor
end

local function stays_grounded(actor)
  return function()
    assert.is_true(actor.grounded)
  end
end

local function assert_still(world, actor, seconds)
  local position = actor.position
  run(world, actor, seconds, function()
    assert.are.equal(position, actor.position)
  end)
end

describe("on a floor, an actor", function()
  local function crosses_seams(world, velocity)
    local actor = walker(world, { -5, 0, 0 }, velocity)
    run(world, actor, 2, function()
      assert.are.equal(0, actor.position.y)
      assert.are.equal(UP, actor.ground.normal)
      assert.is_nil(actor.blocked_by)
    end)
    assert.near(vec3(-5, 0, 0) + velocity * 2, actor.position, 1e-9)
    assert.near(velocity, actor.velocity, 1e-9)
  end

  it("walks along and across inner edges", everywhere(function(world)
    world:add(carom.mesh.terrain { cells = 16, size = 16, height = 0 })
    crosses_seams(world, vec3(5, 0, 0))
    crosses_seams(world, vec3(4, 0, 3))
  end))

  it("walks over tiles that are separate solids", everywhere(function(world)
    for x = -6, 5 do
      box(world, { x, -1, -1 }, { x + 1, 0, 0 })
      box(world, { x, -1, 0 }, { x + 1, 0, 1 })
    end
    crosses_seams(world, vec3(5, 0, 0))
  end))

  it("slides along a wall at the speed that is left", everywhere(function(world)
    course.floor(world)
    local wall = box(world, { 0.4, 0, -20 }, { 1, 3, 20 })
    local actor = walker(world, { 0, 0, 0 }, { 3, 0, 4 })
    run(world, actor, 1)
    assert.near(vec3(0, 0, 4), actor.position, 1e-9)
    assert.are.same({ wall, "wall", vec3(-1, 0, 0) },
      { actor.blocked_by.body, actor.blocked_by.reason, actor.blocked_by.normal })
  end))

  it("comes to rest in a corner, and leaves at once", everywhere(function(world, tick_rate)
    course.floor(world)
    for z, angle in pairs { [-20] = 30, [20] = 120 } do
      local arm = carom.direction(90 - angle / 2) * 8
      local apex, left, right = vec3(0, 0, z), vec3(arm.x, 0, z + arm.z), vec3(arm.x, 0, z - arm.z)
      local vertices = { left, apex, right, left + UP * 3, apex + UP * 3, right + UP * 3 }
      world:add(carom.mesh.new { vertices = vertices, faces = { { 1, 2, 5, 4 }, { 2, 3, 6, 5 } } })
    end
    for _, corner in ipairs { { z = -20, distance = 1.5455 }, { z = 20, distance = 0.4619 } } do
      local actor = walker(world, { -3, 0, corner.z + 0.2 }, { 5, 0, 0.3 })
      run(world, actor, 1.5)
      assert_still(world, actor, 0.5)
      assert.near(vec3(-corner.distance, 0, corner.z), actor.position, 1e-4)
      actor:move { -5, 0, 0 }
      world:step()
      assert.near(-corner.distance - 5 / tick_rate, actor.position.x, 1e-4)
    end
  end))

  it("is stopped by a thin wall at any speed", everywhere(function(world)
    course.floor(world)
    box(world, { 10, 0, -5 }, { 10.001, 3, 5 })
    local actor = walker(world, { 0, 0, 0 }, { 5000, 0, 0 })
    world:step(2)
    assert.near(vec3(9.6, 0, 0), actor.position, 1e-9)
  end))

  it("fits a passage of exactly its size", everywhere(function(world)
    course.floor(world)
    box(world, { 1, 0, 0.4 }, { 3, 3, 2 })
    box(world, { 1, 0, -2 }, { 3, 3, -0.4 })
    box(world, { 1, 1.8, -2 }, { 3, 3, 2 })
    local actor = walker(world, { 0, 0, 0 }, { 4, 0, 0 })
    run(world, actor, 1)
    assert.near(vec3(4, 0, 0), actor.position, 1e-9)
  end))
end)

describe("on a slope, an actor", function()
  it("stands without drifting, and keeps to it going down and up", everywhere(function(world)
    course.floor(world)
    course.ramp(world, 30)
    local actor = walker(world, { 9, 9 * math.tan(math.rad(30)), 0 }, { 0, 0, 0 })
    world:step()
    assert_still(world, actor, 10)
    assert.are.equal(9, actor.position.x)
    assert.near(0.4 / math.cos(math.rad(30)) - 0.4, actor.ground.distance, 1e-9)
    for _, speed in ipairs { -6, 6 } do
      actor:move { speed, 0, 0 }
      run(world, actor, 2, stays_grounded(actor))
      assert.near(speed < 0 and -3 or 9, actor.position.x, 1e-9)
    end
  end))

  it("runs over a ridge of exactly max_slope_deg without leaving it", everywhere(function(world)
    course.profile(world, { { -5, 0 }, { 0, 0 }, { 5, 5 }, { 10, 0 }, { 20, 0 } })
    local actor = walker(world, { -2, 0, 0 }, { 15, 0, 0 })
    run(world, actor, 1, stays_grounded(actor))
    assert.near(vec3(13, 0, 0), actor.position, 1e-9)
  end))

  it("cannot walk or jump up one that is too steep", everywhere(function(world)
    course.floor(world)
    course.ramp(world, 50)
    local actor = walker(world, { -1, 0, 0 }, { 5, 0, 1 })
    run(world, actor, 1, stays_grounded(actor))
    assert.are.equal(0, actor.position.y)
    assert.are.equal("slope 50.0 deg is over max_slope_deg 45.0", actor.blocked_by.reason)
    run(world, actor, 4, function()
      if actor.grounded then
        assert.near(0, actor.position.y, 1e-9)
        actor:jump(4)
      end
      assert.is_true(actor.position.y < 0.82)
    end)
  end))

  it("slides into a steep ditch, stands there, and walks along it", everywhere(function(world)
    course.profile(world, { { -3, 5 }, { 0, 0 }, { 2, 5 } })
    local actor = walker(world, { -1, 3, 0 }, { 0, 0, 0 })
    run(world, actor, 1.5)
    assert.is_true(actor.grounded)
    assert_still(world, actor, 0.5)
    local rest = actor.position
    actor:move { 2, 0, 3 }
    run(world, actor, 1, stays_grounded(actor))
    assert.near(rest + { 0, 0, 3 }, actor.position, 1e-6)
  end))

  it("stands still against a steep bump rather than shaking on it", everywhere(function(world)
    world:add(carom.mesh.terrain { cells = 12, size = 16, height = 7, seed = 3 })
    course.room(world, 7)
    local actors, paths, starts = {}, {}, {}
    for i = 1, 12 do
      actors[i] = walker(world, carom.direction(i * 75) * 3 + { 0, 4, 0 }, carom.direction(i * 30) * 4)
    end
    run(world, actors[1], 3)
    for i, actor in ipairs(actors) do
      paths[i], starts[i] = 0, actor.position
    end
    run(world, actors[1], 0.5, function()
      for i, actor in ipairs(actors) do
        paths[i] = paths[i] + actor.velocity:length() / world.tick_rate
      end
    end)
    for i, actor in ipairs(actors) do
      assert.is_true(paths[i] <= 3 * actor.position:distance(starts[i]) + 1e-6)
    end
  end))

  it("walks through a gentle ditch", everywhere(function(world)
    course.profile(world, { { -5, 2 }, { -3, 2 }, { 0, 0 }, { 3, 2 }, { 9, 2 } })
    local actor = walker(world, { -4, 2, 0 }, { 5, 0, 1 })
    run(world, actor, 2, stays_grounded(actor))
    assert.near(vec3(6, 2, 2), actor.position, 1e-9)
  end))
end)

describe("at a step, an actor", function()
  local function climbs(world, actor, seconds, height)
    run(world, actor, seconds, function(move)
      assert.is_true(actor.grounded)
      assert.is_true(move.y > -1e-9)
    end)
    assert.near(height, actor.position.y, 1e-9)
    assert.are.equal(0, course.depth(world, actor))
  end

  it("climbs stairs slowly from rest, and runs down them", everywhere(function(world)
    course.floor(world)
    course.stairs(world, 4, 0.25, 0.35)
    local actor = walker(world, { -math.sqrt(0.4 ^ 2 - 0.15 ^ 2), 0, 0 }, { 0.5, 0, 0 })
    climbs(world, actor, 3, 1)
    actor:move { -6, 0, 0 }
    run(world, actor, 0.5, stays_grounded(actor))
    assert.are.equal(0, actor.position.y)
  end))

  it("may stop anywhere on stairs", everywhere(function(world)
    course.floor(world)
    course.stairs(world, 4, 0.25, 0.35)
    local actor = walker(world, { -0.5, 0, 0 }, { 0, 0, 0 })
    for _ = 1, 16 do
      actor:move { 1, 0, 0 }
      run(world, actor, 0.1)
      actor:move { 0, 0, 0 }
      assert_still(world, actor, 0.1)
    end
    assert.near(vec3(1.1, 1, 0), actor.position, 1e-9)
  end))

  it("climbs stairs while pressing against the wall beside them", everywhere(function(world)
    course.floor(world)
    course.stairs(world, 4, 0.25, 0.35)
    box(world, { -5, 0, 0.4 }, { 30, 5, 1 })
    local actor = walker(world, { -1, 0, 0 }, { 2, 0, 3 })
    climbs(world, actor, 2, 1)
    assert.near(vec3(3, 1, 0), actor.position, 1e-6)
  end))

  it("climbs step_height, and says why it climbs no more", everywhere(function(world)
    course.floor(world)
    local reasons = {
      { 0.3, {} },
      { 0.35, {}, "step 0.35 m is over step_height 0.30 m" },
      { 0.304, {}, "step 0.304 m is over step_height 0.300 m" },
      { 0.9, {}, "step 0.90 m is over step_height 0.30 m" },
      { 0.1, { step_height = 0.05 }, "step 0.10 m is over step_height 0.05 m" },
      { 0.55, { step_height = 0.6, radius = 0.2 } },
    }
    for _, case in ipairs(reasons) do
      local height, options, reason = table.unpack(case)
      local step = box(world, { 0, 0, -5 }, { 9, height, 5 })
      local actor = walker(world, { -1, 0, 0 }, { 3, 0, 0 }, options)
      climbs(world, actor, 0.7, reason and 0 or height)
      assert.are.equal(reason, actor.blocked_by and actor.blocked_by.reason)
      step:remove()
      actor:remove()
    end
  end))

  it("climbs a bevelled kerb, open treads and a rail", everywhere(function(world)
    course.profile(world, { { -5, 0 }, { 0, 0 }, { 0.02, 0.15 }, { 0.12, 0.28 }, { 20, 0.28 } })
    box(world, { 2, 0.5, -5 }, { 2.25, 0.55, 5 })
    box(world, { 2.3, 0.75, -5 }, { 20, 0.8, 5 })
    local slim = walker(world, { -1, 0, 2 }, { 1, 0, 0 }, { radius = 0.15 })
    local actor = walker(world, { -1, 0, 0 }, { 1, 0, 0 })
    climbs(world, actor, 4, 0.8)
    assert.near(vec3(3, 0.8, 2), slim.position, 1e-6)
    course.profile(world, { { 4, 0.8 }, { 4, 1.05 } })
    run(world, actor, 2)
    assert.near(vec3(5, 0.8, 0), actor.position, 1e-6)
  end))

  it("measures a step from the slope at its foot", everywhere(function(world)
    course.profile(world, { { -3, -1.5 }, { 0, 0 }, { 0, 0.29 }, { 2, 0.29 }, { 4, -0.7 }, { 4, -0.35 }, { 9, -0.35 } })
    local actor = walker(world, { -2, -0.9, 0 }, { 3, 0, 0 })
    run(world, actor, 3)
    assert.are.equal("step 0.35 m is over step_height 0.30 m", actor.blocked_by.reason)
    assert.near(3.7, actor.position.x, 0.1)
  end))

  it("needs room for its head", everywhere(function(world)
    course.floor(world)
    course.stairs(world, 1, 0.25, 1)
    local ceiling = box(world, { 0, 1.9, -10 }, { 30, 3, 10 })
    local actor = walker(world, { -1, 0, 0 }, { 2, 0, 0 })
    climbs(world, actor, 1, 0)
    assert.are.equal("headroom 1.65 m over the step is under height 1.80 m", actor.blocked_by.reason)
    ceiling:place { 0, 0.16, 0 }
    climbs(world, actor, 1, 0.25)
  end))

  it("stands on the edge of a drop, and falls from beyond it", everywhere(function(world)
    course.floor(world)
    local ledge = box(world, { -5, 0, -5 }, { 0, 2, 5 })
    local actor = walker(world, { -1, 2, 0 }, { 1.2, 0, 0 })
    run(world, actor, 1)
    actor:move { 0, 0, 0 }
    assert_still(world, actor, 0.5)
    assert.are.equal(ledge, actor.ground.body)
    actor:move { 1, 0, 0 }
    run(world, actor, 0.1)
    actor:move { 0, 0, 0 }
    assert.is_false(actor.grounded)
    assert.is_nil(actor.ground)
    run(world, actor, 1.5)
    assert.are.equal(0, actor.position.y)
  end))
end)

describe("in the air, an actor", function()
  it("jumps along the exact parabola and lands", everywhere(function(world)
    course.floor(world)
    local actor = walker(world, { 0, 0, 0 }, { 2, 0, 0 })
    actor:jump(5)
    run(world, actor, 1, function()
      local t = world.time
      assert.near(vec3(2 * t, 5 * t - 9.81 * t * t / 2, 0), actor.position, 1e-9)
      assert.near(vec3(2, 5 - 9.81 * t, 0), actor.velocity, 1e-9)
    end)
    run(world, actor, 0.1)
    assert.is_true(actor.grounded)
  end))

  it("bumps its head and drops", everywhere(function(world)
    course.floor(world)
    box(world, { -5, 2, -5 }, { 5, 3, 5 })
    local actor, reason = walker(world, { 0, 0, 0 }, { 0, 0, 0 }), nil
    actor:jump(8)
    run(world, actor, 0.3, function()
      reason = reason or actor.blocked_by and actor.blocked_by.reason
    end)
    assert.are.same({ "ceiling", true }, { reason, actor.grounded })
  end))

  it("keeps a push, which then fades on the ground", everywhere(function(world)
    course.floor(world)
    local flier, slider = walker(world, { 0, 0, 0 }, { 0, 0, 1 }), walker(world, { 0, 0, 5 }, { 0, 0, 0 })
    flier:push { 6, 5, 0 }
    slider:push { 6, 0, 0 }
    run(world, flier, 1)
    assert.near(vec3(6, 0.095, 1), flier.position, 1e-9)
    assert.near(vec3(6 ^ 2 / (2 * 15), 0, 5), slider.position, 1e-9)
    assert_still(world, slider, 1)
    assert.near(vec3(0, 0, 1), flier.velocity, 1e-9)
  end))
end)

describe("an actor's layers", function()
  it("let it through what is only shot at or drawn", everywhere(function(world)
    course.floor(world)
    box(world, { 1, 0, -5 }, { 2, 3, 5 }, { layers = { "shot", "render" } })
    local actor = walker(world, { 0, 0, 0 }, { 4, 0, 0 })
    run(world, actor, 1)
    assert.near(4, actor.position.x, 1e-9)
  end))

  it("make a wall something that it neither climbs nor stands on", everywhere(function(world)
    course.floor(world)
    box(world, { 1, 0, -5 }, { 3, 0.2, 5 }, { layers = { "wall" } })
    local actor, above = walker(world, { 0, 0, 0 }, { 4, 0, 0 }), walker(world, { 2, 1, 0 }, { 0, 0, 0 })
    run(world, actor, 1)
    assert.are.same({ 0, "not on the ground layer" }, { actor.position.y, actor.blocked_by.reason })
    assert.near(0.2, above.position.y, 1e-9)
    assert.is_false(above.grounded)
  end))

  it("join risers that are wall to treads and slopes that are ground", everywhere(function(world)
    course.profile(world, { { -5, 0 }, { 0, 0 }, { 0, 0.25 }, { 1, 0.25 }, { 3, 1 }, { 9, 1 } }, { layers = "wall" })
    course.profile(world, { { -5, 0 }, { 0, 0 } }, { layers = { "ground" } })
    local upper = course.profile(world, { { 0, 0.25 }, { 1, 0.25 }, { 3, 1 }, { 9, 1 } }, { layers = { "ground" } })
    local actor = walker(world, { -1, 0, 0 }, { 3, 0, 0 })
    run(world, actor, 2, stays_grounded(actor))
    assert.near(vec3(5, 1, 0), actor.position, 1e-6)
    assert.are.equal(upper, actor.ground.body)
  end))
end)

describe("under a ceiling that leaves it a centimetre, an actor keeps its speed", function()
  for title, profile in pairs {
    ["over a step"] = { { -9, 0 }, { 0, 0 }, { 0, 0.2 }, { 20, 0.2 } },
    ["over a low step"] = { { -9, 0 }, { 0, 0 }, { 0, 0.1 }, { 20, 0.1 } },
    ["over the top of a ramp"] = { { -9, 0 }, { 0, 0 }, { 0.6, 0.5 }, { 20, 0.5 } },
  } do
    it(title, everywhere(function(world)
      local top = profile[#profile][2]
      course.profile(world, profile)
      box(world, { -9, top + 1.81, -9 }, { 20, 5, 9 })
      for _, speed in ipairs { 2, 9, 15 } do
        local actor = walker(world, { -0.73, 0, 0 }, { speed, 0, 0 })
        run(world, actor, 1, function()
          assert.is_nil(actor.blocked_by)
        end)
        assert.near(vec3(speed - 0.73, top, 0), actor.position, 1e-6)
        actor:remove()
      end
    end))
  end
end)

describe("a knock ends in one place at every tick rate", function()
  local function ends_at(expected, knock, build)
    return function()
      for _, tick_rate in ipairs { 10, 17, 30, 60, 240 } do
        local world = carom.world { tick_rate = tick_rate }
        build(world)
        local actor = world:actor {}
        world:step()
        actor:push(knock)
        run(world, actor, 3)
        assert.near(expected, actor.position, 0.002)
      end
    end
  end

  local SLIDE = 10 ^ 2 / (2 * 15)
  it("on level ground", ends_at(vec3(10 * 8 / 9.81 + SLIDE, 0, 0), { 10, 4, 0 }, course.floor))
  it("if its hop is shorter than a tick", ends_at(vec3(10 * 0.6 / 9.81 + SLIDE, 0, 0), { 10, 0.3, 0 }, course.floor))

  local flight = (4 + math.sqrt(4 ^ 2 + 2 * 9.81 * 2)) / 9.81
  it("off a ledge", ends_at(vec3(10 * flight + SLIDE, -2, 0), { 10, 4, 0 }, function(world)
    course.profile(world, { { -1, 0 }, { 1, 0 }, { 1, -2 }, { 50, -2 } })
  end))

  local to_ceiling, from_ceiling = (4 - math.sqrt(4 ^ 2 - 2 * 9.81 * 0.5)) / 9.81, math.sqrt(2 * 0.5 / 9.81)
  it("under a ceiling", ends_at(vec3(10 * (to_ceiling + from_ceiling) + SLIDE, 0, 0), { 10, 4, 0 }, function(world)
    course.floor(world)
    box(world, { -50, 2.3, -50 }, { 50, 3, 50 })
  end))
end)
