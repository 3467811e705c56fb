local carom = require "carom"
local course = require "support.course"
local vec3, box, run, everywhere = carom.vec3, course.box, course.run, course.everywhere

describe("an actor", function()
  it("tells what it was made with", function()
    local function on_hit() end
    local world = carom.world()
    local actor = world:actor { name = "guard", on_hit = on_hit, step_height = 0.5, layers = { "wall" } }
    assert.are.same({ "guard", on_hit, 0.4, 1.8, 0.5, 45, false, { "wall" }, {}, true, false }, {
      actor.name, actor.on_hit, actor.radius, actor.height, actor.step_height, actor.max_slope_deg,
      actor.kinematic, actor.layers, actor.data, actor.alive, actor.grounded,
    })
  end)

  it("passes through the map without gravity if it is kinematic", function()
    local world = carom.world()
    course.floor(world)
    local actor = world:actor { position = { 0, 1, 0 }, kinematic = true }
    actor:move { 1, -3, 0 }
    actor:jump(5)
    world:step(60)
    assert.near(vec3(1, -2, 0), actor.position, 1e-9)
    assert.are.equal(vec3(1, -3, 0), actor.velocity)
  end)

  it("ignores calls once it is removed", function()
    local world = carom.world()
    local actor = world:actor { position = { 1, 2, 3 } }
    actor:remove()
    for _, method in ipairs { "move", "push", "place" } do
      actor[method](actor, { 5, 5, 5 })
    end
    actor:jump(5)
    world:step()
    assert.are.same({ vec3(1, 2, 3), vec3(), false }, { actor.position, actor.velocity, actor.alive })
  end)

  it("falls when its ground is removed, and forgets its speed when placed", function()
    local world = carom.world()
    local floor, actor = course.floor(world), world:actor {}
    world:step()
    floor:remove()
    assert.is_nil(actor.ground)
    world:step(60)
    assert.near(-4.9, actor.position.y, 0.2)
    actor:place { 0, 0, 0 }
    world:step(60)
    assert.near(-9.81 / 2, actor.position.y, 1e-9)
  end)

  it("shows in the hash even what has not moved it yet", function()
    local world = carom.world()
    local actor, seen = world:actor {}, { [world:hash()] = true }
    for _, change in ipairs { { "move", { 1, 0, 0 } }, { "push", { 1, 0, 0 } }, { "jump", 2 } } do
      actor[change[1]](actor, change[2])
      assert.is_nil(seen[world:hash()])
      seen[world:hash()] = true
    end
  end)
end)

describe("among actors, one", function()
  it("is blocked only by those that are wall", everywhere(function(world)
    course.floor(world)
    world:actor { position = { 2, 0, 0 } }
    local guard = world:actor { position = { 4, 0, 0 }, layers = { "shot", "wall" }, name = "guard" }
    local actor = world:actor {}
    actor:move { 5, 0, 0 }
    run(world, actor, 1)
    assert.near(vec3(3.2, 0, 0), actor.position, 1e-9)
    assert.are.same({ guard, "actor 'guard'" }, { actor.blocked_by.actor, actor.blocked_by.reason })
    assert.are.equal(vec3(4, 0, 0), guard.position)
  end))

  it("makes room when several are put in one place", everywhere(function(world)
    course.floor(world)
    for _ = 1, 20 do
      world:actor { layers = { "wall" } }
    end
    world:step(30)
    for i, a in ipairs(world:actors()) do
      assert.is_true(a.position:length() < 4)
      for k, b in ipairs(world:actors()) do
        assert.is_true(i == k or a.position:distance(b.position) > 0.8 - 1e-5)
      end
    end
  end))
end)

describe("an actor that is put inside geometry", function()
  local function recovers(title, build, from, to)
    it(title, everywhere(function(world)
      build(world)
      local actor = world:actor { position = from }
      world:step()
      assert.near(to, actor.position, 1e-6)
      assert.is_true(actor.grounded)
      assert.near(vec3(), actor.velocity, 1e-6)
    end))
  end

  local function sheet(world)
    world:add(carom.mesh.terrain { cells = 8, size = 4, height = 0 })
  end

  local function solid(min, max)
    return function(world)
      course.floor(world)
      box(world, min, max)
    end
  end

  recovers("rises out of a floor", sheet, { 0.1, -0.6, 0.2 }, vec3(0.1, 0, 0.2))
  recovers("rises even if most of it is below", sheet, { 0.1, -1.5, 0.2 }, vec3(0.1, 0, 0.2))
  recovers("steps out of a wall", solid({ 0, 0, -5 }, { 1, 5, 5 }), { -0.1, 0, 0 }, vec3(-0.4, 0, 0))
  recovers("leaves a thin wall by the nearer side", solid({ 0, 0, -5 }, { 0.2, 5, 5 }), { 0.15, 0, 0 }, vec3(0.6, 0, 0))
  recovers("leaves a thick wall outwards", solid({ 0, 0, -5 }, { 3, 5, 5 }), { 0.2, 0, 0 }, vec3(-0.4, 0, 0))
  recovers("leaves a block that it does not touch", solid({ -1, 0, -2 }, { 2, 4, 2 }), { 0, 0, 0 }, vec3(-1.4, 0, 0))
  recovers("climbs out of a low platform", solid({ -3, 0, -3 }, { 3, 1, 3 }), { 0, 0, 0 }, vec3(0, 1, 0))
  recovers("stays in a room that is one box", function(world)
    box(world, { -2, 0, -2 }, { 2, 3, 2 })
  end, { 1.8, -0.1, 0 }, vec3(1.6, 0, 0))

  it("gets out of a body that is put on it", everywhere(function(world)
    course.floor(world)
    local actor = world:actor {}
    world:step()
    box(world, { -0.1, 0, -1 }, { 1, 3, 1 })
    world:step()
    assert.near(vec3(-0.5, 0, 0), actor.position, 1e-6)
  end))
end)
