-- Reach and routes against closed forms. The default actor runs at 5 m/s and jumps at 5 m/s.
local carom = require "carom"
local course = require "support.course"
local routes = require "support.routes"
local vec3, box = carom.vec3, course.box

local SPEED, JUMP, GRAVITY, RADIUS = 5, 5, 9.81, 0.4
local APEX = JUMP ^ 2 / (2 * GRAVITY)

-- A capsule stands with its middle past an edge, and its feet under it, until the contact is at 45 degrees.
local OVERHANG, SAG = RADIUS * math.sqrt(0.5), RADIUS * (1 - math.sqrt(0.5))

-- A course that is turned and shifted at random, so that it lines up with no lattice.
local function turned_course(seed, options)
  local world = carom.world { seed = seed, tick_rate = options and options.tick_rate }
  local yaw, shift = world:random(0, 360), vec3(world:random(-1, 1), 0, world:random(-1, 1))
  local function block(min, max)
    return box(world, min, max, { position = shift, rotation_deg = { 0, yaw, 0 } })
  end
  local function at(x, y, z)
    return shift + carom.direction(yaw - 90) * x + vec3(0, y, 0) + carom.direction(yaw + 180) * z
  end
  return world, block, at
end

local function route_from(world, start, goal, options)
  options = options or {}
  options.position = start
  local actor = world:actor(options)
  local route = world:reach(actor):route(goal)
  if route then routes.follow(world, actor, route) end
  actor:remove()
  return route
end

describe("a search that is told the floor's area", function()
  local function spots_of(side, floor_area)
    local world = carom.world()
    box(world, { -side / 2, -1, -side / 2 }, { side / 2, 0, side / 2 })
    local search = require("carom.reach").begin(world, {}, { floor_area = floor_area })
    while true do
      local is_done, count, spacing = search:advance(1)
      if is_done then return count, spacing, search:result() end
    end
  end

  it("keeps its spacing on a small level, and widens it on a large one", function()
    assert.are.equal(0.5, (select(2, spots_of(10, 100))))
    local count, spacing, reach = spots_of(100, 1e6)
    assert.is_true(spacing > 2 and count < 2 * (100 / spacing) ^ 2)
    assert.near(math.sqrt(2) * 45 / SPEED, reach:route({ 45, 0, 45 }).time, 0.1)
  end)
end)

describe("a route", function()
  it("is straight across open ground, at any angle", function()
    for seed = 1, 4 do
      local world, block, at = turned_course(seed)
      block({ -1, -1, -3 }, { 13, 0, 3 })
      local route = route_from(world, at(0, 0, 0), at(12, 0, 0))
      assert.near(12 / SPEED, route.time, 0.04)
      assert.are.same({ false, 0, route.time }, { route.one_way, route.times[1], route.times[#route.points] })
      assert.near(at(0, 0, 0), route.points[1], 1e-9)
      assert.near(at(12, 0, 0), route.points[#route.points], 0.01)
    end
  end)

  it("round the end of a wall is within 5% of the shortest", function()
    for seed = 1, 6 do
      local world, block, at = turned_course(seed)
      block({ -6, -1, -1 }, { 6, 0, 8 })
      block({ -0.001, 0, -9 }, { 0.001, 4, 5 })
      local to_corner = math.sqrt(5 ^ 2 + 5 ^ 2)
      local turn = math.pi / 2 + 2 * math.asin(RADIUS / to_corner)
      local shortest = (2 * math.sqrt(to_corner ^ 2 - RADIUS ^ 2) + RADIUS * turn) / SPEED
      local route = route_from(world, at(-5, 0, 0), at(5, 0, 0))
      assert.near(shortest * 1.025, route.time, shortest * 0.025)
    end
  end)

  it("goes through a door that is 5 cm wider than the actor, and not one 5 cm narrower", function()
    for seed = 1, 24 do
      local radius, depth = ({ 0.4, 0.4, 0.25, 0.55 })[seed % 4 + 1], ({ 0.05, 0.4, 3 })[seed % 3 + 1]
      for _, spare in ipairs { 0.05, -0.05 } do
        local world, block, at = turned_course(seed)
        block({ -2, -1, -1.5 }, { depth + 2, 0, 1.5 })
        block({ 0, 0, radius + spare / 2 }, { depth, 4, 9 })
        block({ 0, 0, -9 }, { depth, 4, -radius - spare / 2 })
        local route = route_from(world, at(-1.5, 0, 1), at(depth + 1.5, 0, -1), { radius = radius })
        assert.are.equal(spare > 0, route ~= nil, "seed " .. seed)
      end
    end
  end)

  it("crosses a gap that is just within a jump, and not one just beyond", function()
    for seed = 1, 12 do
      local rise = ({ 0, 0.8, -2 })[seed % 3 + 1]
      local widest = SPEED * (JUMP + math.sqrt(JUMP ^ 2 - 2 * GRAVITY * rise)) / GRAVITY + 2 * OVERHANG
      for _, gap in ipairs { widest - 0.1, widest + 0.15 } do
        local world, block, at = turned_course(seed)
        block({ -2, -1, -1 }, { 0, 0, 1 })
        block({ gap, rise - 1, -1 }, { gap + 2, rise, 1 })
        local route = route_from(world, at(-1, 0, 0), at(gap + 1, rise, 0))
        assert.are.equal(gap < widest, route ~= nil, "seed " .. seed)
        if route and rise ~= 0 then assert.are.equal(rise < 0, route.one_way) end
      end
    end
  end)

  it("climbs a ledge that is just within a jump, and not one just beyond", function()
    for seed = 1, 8 do
      for _, height in ipairs { APEX + SAG - 0.03, APEX + SAG + 0.03 } do
        local world, block, at = turned_course(seed)
        block({ -3, -1, -1.5 }, { 0, 0, 1.5 })
        block({ 0, -1, -1.5 }, { 2, height, 1.5 })
        local route = route_from(world, at(-2, 0, 0), at(0.2, height, 0))
        assert.are.equal(height < APEX + SAG, route ~= nil, "seed " .. seed)
      end
    end
  end)

  it("hops from one thin pillar to the next", function()
    for seed = 1, 4 do
      local world, block, at = turned_course(seed)
      local x, z = 0, 0
      for step = 0, 5 do
        local way = carom.direction(world:random(-140, -40)) * (step > 0 and 4.6 or 0)
        x, z = x + way.x, z + way.z
        block({ x - 0.1, -5, z - 0.1 }, { x + 0.1, step * 0.1, z + 0.1 })
      end
      assert.is_false(route_from(world, at(0, 0, 0), at(x, 0.5, z)).one_way)
    end
  end)

  it("takes stairs, or the actor's own jump, at its own speed", function()
    local world = carom.world()
    box(world, { -4, -1, -10 }, { 0, 0, 10 })
    box(world, { 0, -1, -3 }, { 3, 3, 3 })
    assert.is_nil(route_from(world, { -3, 0, 0 }, { 2, 3, 0 }))
    assert.is_not_nil(route_from(world, { -3, 0, 0 }, { 2, 3, 0 }, { jump_speed = 8 }))
    assert.is_not_nil(route_from(world, { -3, 0, 0 }, { 2, 3, 0 }, { gravity_scale = 0.4 }))
    for step = 1, 11 do
      box(world, { step * 0.25 - 3, 0, -1 }, { 0, step * 0.25, 1 })
    end
    assert.near(5.5 / 2, route_from(world, { -3.5, 0, 0 }, { 2, 3, 0 }, { jump_speed = 0, speed = 2 }).time, 0.05)
  end)

  it("arrives at any tick rate", function()
    for _, tick_rate in ipairs { 10, 30, 240 } do
      local world, block, at = turned_course(tick_rate, { tick_rate = tick_rate })
      block({ -3, -1, -1 }, { 0, 0, 1 })
      block({ 4, -1, -1 }, { 8, 0, 1 })
      block({ 6, 0, -1 }, { 8, 1.1, 1 })
      assert.is_not_nil(route_from(world, at(-2, 2, 0), at(7, 1.1, 0)))
    end
  end)

  it("ends at a marker, in a region, or within reach of a pickup", function()
    local world = carom.world()
    box(world, { -1, -1, -2 }, { 12, 0, 2 })
    box(world, { 11, 0, -2 }, { 12, 5, 2 })
    assert.near(2, route_from(world, vec3(), { position = { 10, 1, 0 } }).time, 0.04)
    assert.near(1.05, route_from(world, vec3(), { min = { 5, 0, -2 }, max = { 9, 1, 2 } }).time, 0.07)
    assert.near(1, route_from(world, vec3(), { min = { 5.1, 0, 0.1 }, max = { 5.15, 0.1, 0.15 } }).time, 0.07)
    assert.near(10.6 / SPEED, route_from(world, vec3(), { 10.9, 0, 0 }).time, 0.04)
    assert.is_nil(route_from(world, vec3(), { 5, 3.3, 0 }))
    assert.is_not_nil(route_from(world, vec3(), { position = { 5, 3.3, 0 }, kind = "pickup" }))
    assert.is_nil(route_from(world, vec3(), { position = { 5, 3.9, 0 }, kind = "pickup" }))
    assert.is_nil(route_from(world, vec3(), { position = { 11.2, 1, 0 }, kind = "pickup" }))
  end)

  it("goes round an actor that stands in the way", function()
    local world = carom.world()
    box(world, { -1, -1, -2 }, { 7, 0, 2 })
    world:actor { position = { 3, 0, 0 }, layers = "wall", radius = 1, height = 4 }
    assert.is_true(route_from(world, vec3(), { 6, 0, 0 }).time > 6.5 / SPEED)
  end)
end)

describe("a reach", function()
  local function yard_with_pit(depth)
    local world = carom.world()
    course.room(world, 6)
    box(world, { -6, -9, -6 }, { 2, 0, 6 })
    box(world, { 2, -9, -6 }, { 6, -depth, 6 })
    return world, world:actor {}
  end

  it("has a spot for each square of its spacing, with the time of a straight run", function()
    for _, spacing in ipairs { 0.5, 1, 3 } do
      local world = carom.world()
      box(world, { -12, -1, -12 }, { 12, 0, 12 })
      course.room(world, 12)
      local spots = world:reach(world:actor {}, { spacing = spacing }):spots()
      assert.near((24 / spacing) ^ 2, #spots, (24 / spacing) ^ 2 * 0.3)
      for number, spot in ipairs(spots) do
        local straight = spot.position:length() / SPEED
        assert.near(straight * 1.02, spot.time, straight * 0.021 + spacing * 0.05)
        assert.is_true(number == 1 or spot.parent < number and spots[number - 1].time <= spot.time)
      end
    end
  end)

  it("marks a pit as one-way just if it is too deep to jump out of", function()
    for _, depth in ipairs { APEX + SAG - 0.03, APEX + SAG + 0.03 } do
      local world, actor = yard_with_pit(depth)
      local reach, is_deep, in_pit = world:reach(actor), depth > APEX + SAG, 0
      for _, spot in ipairs(reach:spots()) do
        local is_down = spot.position.y < -1
        in_pit = in_pit + (is_down and 1 or 0)
        assert.are.same({ is_down and is_deep, is_down or not is_deep }, { spot.one_way, spot.trapped })
      end
      assert.is_true(in_pit > 150)
      assert.are.equal(is_deep, reach:route({ 4, -depth, 0 }).one_way)
      assert.are.equal(is_deep, reach:from({ 4, -depth, 0 }):time(vec3()) == nil)
      assert.are.same({}, reach:falls())
    end
  end)

  it("finds the one post by which a pit is left", function()
    local world, actor = yard_with_pit(2.4)
    box(world, { 4.3, -3, 1.3 }, { 4.4, -1.2, 1.4 })
    assert.is_false(world:reach(actor):route({ 5, -2.4, -4 }).one_way)
  end)

  it("lists where the actor falls out of the level", function()
    local world = carom.world()
    course.room(world, 4)
    box(world, { -4, -1, -4 }, { 2, 0, 4 })
    local falls = world:reach(world:actor {}):falls()
    assert.is_true(#falls >= 14)
    for _, fall in ipairs(falls) do
      assert.near(2 + OVERHANG, fall.position.x, 0.3)
    end
  end)

  it("changes nothing, and is the same however it is sliced #threads", function()
    local world, actor = yard_with_pit(1)
    local hash, stats = world:hash(), world:stats()
    local whole = world:reach(actor)
    local route = whole:route { 4, -1, 3 }
    assert.are.same({ hash, stats }, { world:hash(), world:stats() })
    local search, slices = require("carom.reach").begin(world, actor), 1
    actor:remove()
    while not search:advance(0) do
      slices = slices + 1
    end
    assert.is_true(slices > 10)
    assert.are.same(whole:spots(), search:result():spots())
    assert.are.same(route, search:result():route { 4, -1, 3 })
  end)

  it("is empty for an actor that never lands", function()
    local world = carom.world()
    local reach = world:reach(world:actor {})
    assert.are.same({}, reach:spots())
    assert.is_nil(reach:route { 0, 0, 0 })
  end)

  it("refuses an actor that cannot walk", function()
    local world = carom.world()
    assert.error_matches(function() world:reach(world:actor { kinematic = true }) end, "kinematic")
    assert.error_matches(function() world:reach(world:actor { gravity_scale = 0 }) end, "no gravity")
    assert.error_matches(function() world:reach(course.floor(world)) end, "'actor' must be an actor")
    assert.error_matches(function() world:reach(carom.world():actor {}) end, "world")
  end)
end)

describe("an actor that follows a route", function()
  local world, actor, route
  before_each(function()
    world = carom.world()
    box(world, { -1, -1, -1 }, { 11, 0, 1 })
    actor = world:actor {}
    route = world:reach(actor):route { 10, 0, 0 }
    actor:follow(route)
    world:step(60)
  end)

  it("stands still once it has arrived", function()
    assert.is_false(actor.arrived)
    world:step(120)
    assert.is_true(actor.arrived)
    assert.near(vec3(10, 0, 0), actor.position, 0.002)
  end)

  it("gives it up when it is moved or placed", function()
    local saved = world:snapshot()
    for _, method in ipairs { "move", "place" } do
      actor[method](actor, vec3())
      local position = actor.position
      world:step(120)
      assert.are.same({ position, false }, { actor.position, actor.arrived })
      world:restore(saved)
    end
    world:step(120)
    assert.is_true(actor.arrived)
  end)

  it("can be given bare points", function()
    actor:follow { points = { { 2, 0, 0.5 }, { 1, 0, -0.5 } } }
    world:step(90)
    assert.near(vec3(1, 0, -0.5), actor.position, 0.002)
    assert.error_matches(function() actor:follow(nil) end, "'route' must be a route")
  end)
end)
