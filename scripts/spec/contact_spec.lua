local carom = require "carom"
local range = require "support.range"
local vec3, apart = carom.vec3, range.apart

local EARTH = { gravity = { 0, -10, 0 } }
local DROPPED = { position = { 0, 5, 0 }, velocity = { 0, 0, 0 } }

describe("a bounce", function()
  range.on_every_index(it, "dies away into rest, once each on a tick's edge", function(new_world)
    for _, rate in ipairs { 30, 60, 144 } do
      local world = new_world { gravity = { 0, -10, 0 }, tick_rate = rate }
      local floor = range.floor(world)
      local bullet, log = range.fire(world, { gravity_scale = 1, bounciness = 0.5 }, DROPPED)
      range.run(world, 4)
      assert.are.same({ 4, 4, 1 }, { #log.bounces, bullet.bounces, #log.rests })
      for number, time in ipairs { 1, 2, 2.5, 2.75 } do
        assert.near(time, log.bounces[number].time, 1e-6)
      end
      assert.near(2.875, log.rests[1].time, 1e-6)
      assert.are.equal(vec3(), bullet.velocity)
      floor:remove()
      range.run(world, 1)
      assert.near(-5, bullet.position.y, 1e-5)
    end
  end)

  it("keeps its share into the surface, loses friction along it, and spends the rest of the tick", function()
    local world = carom.world()
    range.wall(world, 1, 2)
    local bullet = range.fire(world, { bounciness = 0.5, friction = 0.25 }, { velocity = { 120, 40, 0 } })
    world:step()
    assert.near(0, apart({ -60, 30, 0 }, bullet.velocity), 1e-9)
    assert.near(0, apart({ 0.5, 70 / 120, 0 }, bullet.position), 1e-6)
  end)

  it("happens only so often, and only at a shallow angle", function()
    local world = carom.world()
    range.wall(world, 1, 2)
    range.wall(world, -2, -1)
    local _, limited = range.fire(world, { bounciness = 1, max_bounces = 3 })
    local rules = { bounciness = 1, ricochet_deg = 20, max_distance = 5 }
    local _, shallow = range.fire(world, rules, { direction = carom.direction(-20, 0) })
    local _, steep = range.fire(world, rules, { direction = carom.direction(-20.1, 0) })
    range.run(world, 1)
    assert.are.same({ 3, 4, "hit" }, { #limited.bounces, #limited.hits, limited.reason })
    assert.are.same({ 1, 0 }, { #shallow.bounces, #steep.bounces })
  end)

  it("takes the material's rules over the projectile's", function()
    local world = carom.world()
    world:material("rubber", { bounciness = 0.9 })
    world:material("mud", { bounciness = false })
    range.wall(world, 1, 2, { material = "rubber" })
    range.wall(world, -2, -1, { material = "mud" })
    local bullet, log = range.fire(world, { bounciness = 0.1 })
    range.run(world, 1)
    assert.are.same({ "rubber", "mud", "hit" }, { log.hits[1].material, log.hits[2].material, log.reason })
    assert.near(-90, bullet.velocity.x, 1e-9)
  end)

  it("off a ball's edge follows the line from that edge", function()
    local world = carom.world()
    range.box(world, { 5, -9, -9 }, { 9, -0.3, 9 })
    local _, log = range.fire(world, { radius = 0.5, bounciness = 1 })
    world:step(5)
    assert.near(0, apart({ 4.6, 0, 0 }, log.hits[1].center), 1e-6)
    assert.near(0, apart({ -0.8, 0.6, 0 }, log.hits[1].normal), 1e-6)
  end)

  it("off a moving wall gains twice its speed", function()
    local world = carom.world()
    range.wall(world, 10, 11):move { -5, 0, 0 }
    local bullet, log = range.fire(world, { speed = 15, bounciness = 1 })
    range.run(world, 1)
    assert.near(0.5, log.hits[1].time, 1e-6)
    assert.near(7.5, log.hits[1].point.x, 1e-6)
    assert.near(-25, bullet.velocity.x, 1e-9)
  end)
end)

describe("a slide", function()
  local SLIDER = { gravity_scale = 1, bounciness = 0, radius = 0.1 }

  it("crosses seams, and ends where Coulomb friction brings it to the rest speed", function()
    local world = carom.world(EARTH)
    world:add(carom.mesh.terrain { cells = 40, size = 40, height = 0 })
    local bullet, log =
      range.fire(world, range.with(SLIDER, { friction = 0.5 }), { position = { 0, 0.1, 0.3 }, velocity = { 10, 0, 0 } })
    range.run(world, 3)
    assert.are.same({ 1, 0, 1 }, { #log.hits, #log.bounces, #log.rests })
    assert.near(9.5 / 5, log.rests[1].time, 1e-6)
    assert.near(0, apart({ (100 - 0.25) / 10, 0.1, 0.3 }, bullet.position), 1e-6)
  end)

  it("down a slope goes on unless friction holds", function()
    for friction, pull in pairs { [0.5] = 5 - 0.5 * 5 * math.sqrt(3), [0.6] = 0 } do
      local world = carom.world(EARTH)
      range.floor(world, { rotation_deg = { 0, 0, 30 } })
      local start = vec3(-0.5, math.sqrt(0.75), 0) * 0.1
      local bullet =
        range.fire(world, range.with(SLIDER, { friction = friction }), { position = start, velocity = { 0, 0, 0 } })
      range.run(world, 2)
      assert.near(pull * 2, apart(start, bullet.position), 1e-5)
    end
  end)

  it("comes to rest in the bottom of a ditch without friction", function()
    local world = carom.world(EARTH)
    range.floor(world, { rotation_deg = { 0, 0, 40 } })
    range.floor(world, { rotation_deg = { 0, 0, -40 } })
    local bullet, log = range.fire(world, SLIDER, { position = { 2, 3, 0 }, velocity = { 0, 0, 0 } })
    range.run(world, 5)
    assert.are.equal(1, #log.rests)
    assert.near(0, apart({ 0, 0.1 / math.cos(math.rad(40)), 0 }, bullet.position), 1e-5)
  end)

  it("is pushed along the floor by a door, with one contact", function()
    local world = carom.world(EARTH)
    range.floor(world)
    local bullet, log =
      range.fire(world, range.with(SLIDER, { friction = 0.5 }), { position = { 0, 0.1, 0 }, velocity = { 0, 0, 0 } })
    range.box(world, { -3, 0, -2 }, { -2, 2, 2 }):move { 2, 0, 0 }
    range.run(world, 2)
    assert.near(0, apart({ 2.1, 0.1, 0 }, bullet.position), 1e-5)
    assert.are.equal(2, #log.hits)
  end)

  it("falls off a ledge", function()
    local world = carom.world(EARTH)
    range.box(world, { -1, -1, -1 }, { 1, 0, 1 })
    local bullet =
      range.fire(world, range.with(SLIDER, { radius = 0 }), { position = { 0, 1e-4, 0 }, velocity = { 2, 0, 0 } })
    range.run(world, 1.5)
    assert.near(-5, bullet.position.y, 10 / 60)
  end)

  it("at rest is carried by a platform, and costs no queries on a still one", function()
    local world = carom.world(EARTH)
    local platform = range.box(world, { -1, -1, -1 }, { 1, 0, 1 })
    local bullet, log = range.fire(world, SLIDER, { position = { 0, 0.2, 0 }, velocity = { 0, 0, 0 } })
    range.run(world, 1)
    platform:move { 2, 1, 0 }
    range.run(world, 2)
    platform:move { 0, 0, 0 }
    world:step(2)
    local queries = bullet.queries
    range.run(world, 1)
    assert.near(0, apart({ 4, 2.1, 0 }, bullet.position), 1e-6)
    assert.are.same({ 1, 1, queries }, { #log.hits, #log.rests, bullet.queries })
  end)
end)

describe("a sticky bullet", function()
  it("rests where it hits, goes with that body, and falls when it is removed", function()
    local world = carom.world(EARTH)
    local door = range.wall(world, 3, 4)
    local bullet, log = range.fire(world, { sticky = true, bounciness = 1, gravity_scale = 1, decay_distance = 1 })
    world:step(5)
    local stuck = bullet.position
    assert.near(3, stuck.x, 1e-6)
    door:place({ 0, 1, 0 }, { 0, 90, 0 })
    door:move { 1, 0, 0 }
    range.run(world, 1)
    assert.near(0, apart({ 1, 1 + stuck.y, -3 }, bullet.position), 1e-6)
    door:remove()
    range.run(world, 1)
    assert.near(0, apart({ 2, stuck.y - 4, -3 }, bullet.position), 1e-6)
    assert.are.same({ 1, 1 }, { #log.hits, #log.rests })
  end)
end)

describe("penetration", function()
  -- Where a bullet with that budget stops, or nil if it gets through everything.
  local function stop_x(world, budget, rules, shot)
    local bullet, log = range.fire(world, range.with({ penetration = budget, max_distance = 40 }, rules), shot)
    range.run(world, 1)
    return log.reason == "hit" and math.floor(bullet.position.x * 1e4 + 0.5) / 1e4 or nil, log, bullet
  end

  range.on_every_index(it, "is spent at thickness times hardness, and keeps the speed", function(new_world)
    local world = new_world()
    world:material("steel", { hardness = 20 })
    range.wall(world, 10, 10.2)
    range.wall(world, 20, 20.01, { material = "steel" })
    assert.are.equal(10, (stop_x(world, 0.199)))
    assert.are.equal(20, (stop_x(world, 0.399)))
    local stopped, log, bullet = stop_x(world, 0.4)
    assert.are.same({ nil, 2, 2, vec3(100, 0, 0) }, { stopped, #log.hits, #log.pierces, bullet.velocity })
    assert.near(0.4, bullet.age, 1e-9)
  end)

  it("measures along the flight, for a ball too", function()
    local world = carom.world()
    range.wall(world, 10, 10.1)
    local slanted = { direction = carom.direction(-30, 0) }
    assert.are.equal(9.7, (stop_x(world, 0.199, { radius = 0.3 }, slanted)))
    local stopped, log = stop_x(world, 0.201, { radius = 0.3 }, slanted)
    assert.are.same({ nil, 1 }, { stopped, #log.hits })
  end)

  it("costs the harder of overlapping solids", function()
    local world = carom.world()
    world:material("steel", { hardness = 3 })
    range.wall(world, 10, 12)
    range.wall(world, 11, 13, { material = "steel" })
    range.wall(world, 12.5, 14)
    assert.are.equal(11, (stop_x(world, 6.99)))
    assert.are.equal(12.5, (stop_x(world, 7.99)))
    assert.is_nil((stop_x(world, 8)))
  end)

  it("pays for each of two walls that are one mesh, and for both where they abut", function()
    local vertices, faces = {}, {}
    for _, span in ipairs { { 10, 11 }, { 11, 12 }, { 20, 21 } } do
      local box = carom.mesh.box { min = { span[1], -1, -1 }, max = { span[2], 1, 1 } }
      for number = 1, 12 do
        table.move({ box:triangle(number) }, 1, 3, #vertices + 1, vertices)
        faces[#faces + 1] = { #vertices - 2, #vertices - 1, #vertices }
      end
    end
    local world = carom.world()
    world:add(carom.mesh.new { vertices = vertices, faces = faces })
    assert.are.same({ 10, 20 }, { (stop_x(world, 1.99)), (stop_x(world, 2.99)) })
    assert.is_nil((stop_x(world, 3)))
  end)

  it("takes an open sheet as 1 cm from either side, even where it folds back", function()
    local world = carom.world()
    world:add(carom.mesh.new {
      vertices = { { 10, -1, -5 }, { 10, -1, 5 }, { 15, 1, 5 }, { 15, 1, -5 }, { 20, -1, 5 }, { 20, -1, -5 } },
      faces = { { 1, 2, 3, 4 }, { 4, 3, 5, 6 } },
    })
    assert.are.same({ 12.5, 17.5 }, { (stop_x(world, 0.0099)), (stop_x(world, 0.0199)) })
    assert.is_nil((stop_x(world, 0.02)))
  end)

  it("does not depend on the tick rate where a ball turns back before it is through", function()
    local times = {}
    for _, rate in ipairs { 30, 240 } do
      local world = carom.world { gravity = { 0, -10, 0 }, tick_rate = rate }
      world:add(carom.mesh.terrain { cells = 1, size = 10, height = 0 }, { position = { 0, 1, 0 } })
      local rules = { gravity_scale = 1, radius = 0.1, penetration = 0.015 }
      local _, log = range.fire(world, rules, { velocity = { 0, 4.53, 0 } })
      range.run(world, 1)
      times[rate] = log.hits[2].time
    end
    assert.near(0.453, times[30], 1 / 120)
    assert.near(times[30], times[240], 1e-9)
  end)

  it("takes an actor as its radius", function()
    local world = carom.world()
    world:actor { position = { 10, -1, 0 }, kinematic = true }
    assert.are.equal(9.6, (stop_x(world, 0.39)))
    assert.is_nil((stop_x(world, 0.4)))
  end)
end)

describe("an actor as a target", function()
  range.on_every_index(it, "is hit where it is at that instant of the tick", function(new_world)
    local world = new_world()
    world:actor({ position = { 0, 0, -0.5 }, radius = 0.3, kinematic = true }):move { 0, 0, 60 }
    local _, log = range.fire(world, { speed = 600 }, { position = { -5, 1, 0 } })
    world:step()
    assert.near((5 - 0.3 / math.sqrt(1.01)) / 600, log.hits[1].time, 1e-8)
  end)

  range.on_every_index(it, "is pierced once, though its hook knocks it on ahead", function(new_world)
    local world = new_world()
    local times = {}
    world:actor {
      position = { 5, 0, 0 },
      kinematic = true,
      on_hit = function(actor, _, hit)
        times[#times + 1] = hit.time
        actor:place(actor.position + { 2, 0, 0 })
      end,
    }
    range.fire(world, { speed = 20, penetration = 10 }, { position = { 0, 1, 0 } })
    range.run(world, 1)
    assert.are.equal(1, #times)
    assert.near(0.23, times[1], 1e-6)
  end)

  range.on_every_index(it, "is spared by its own bullet until that has left it", function(new_world)
    local world = new_world()
    range.wall(world, 3, 4)
    local owner = world:actor { kinematic = true }
    local _, log = range.fire(world, { speed = 20, bounciness = 1 }, { position = { 0, 1, 0 }, owner = owner })
    world:step(18)
    assert.near(0.15, log.hits[1].time, 1e-6)
    assert.near(0.28, log.hits[2].time, 1e-6)
    assert.are.equal(owner, log.hits[2].actor)
  end)

  it("is hit at once by another's bullet that starts inside it", function()
    local world = carom.world()
    local actor = world:actor { kinematic = true }
    local _, log = range.fire(world, { bounciness = 1 }, { position = { 0.1, 1, 0 } })
    world:step(5)
    assert.are.same({ 1, actor, 0 }, { #log.hits, log.hits[1].actor, log.hits[1].time })
  end)

  it("is hit only on its layers", function()
    local world = carom.world()
    world:actor { position = { 5, -1, 0 }, kinematic = true, layers = { "enemy" } }
    local _, friendly = range.fire(world, {})
    local _, hostile = range.fire(world, { layer = { "shot", "enemy" } })
    world:step(10)
    assert.are.same({ 0, 1 }, { #friendly.hits, #hostile.hits })
  end)
end)
