local carom = require "carom"
local course = require "support.course"
local vec3, box, run, everywhere = carom.vec3, course.box, course.run, course.everywhere

describe("in a liquid, an actor", function()
  -- A pool 6 m deep, with its surface at 0 and a bank from x = 5 on.
  local function pool(world, bank)
    box(world, { -9, -7, -9 }, { 9, -6, 9 })
    box(world, { 5, -6, -9 }, { 19, bank, 9 })
    world:volume({ min = { -9, -6, -9 }, max = { 5, 0, 9 } }, { liquid = true })
  end

  it("loses the speed of its fall, and then neither sinks nor rises", function()
    local world = carom.world { tick_rate = 240 }
    pool(world, 0)
    local actor = world:actor { position = { 0, 4.1, 0 } }
    run(world, actor, 2)
    assert.is_true(actor.swimming and not actor.grounded)
    assert.near(vec3(0, -0.9 - 9.81 * 5 / 30, 0), actor.position, 0.06)
    assert.are.equal(vec3(), actor.velocity)
  end)

  it("swims where it is told, and stays still at the surface", everywhere(function(world)
    pool(world, 0)
    local actor = world:actor { position = { 0, -3, 0 } }
    actor:move { 1, -2, 0 }
    run(world, actor, 1)
    assert.near(vec3(1, -5, 0), actor.position, 1e-9)
    run(world, actor, 1)
    assert.is_true(actor.grounded)
    actor:move { 0, 4, 0 }
    run(world, actor, 1.5)
    run(world, actor, 0.5, function(move)
      assert.are.same({ vec3(), true }, { move, actor.swimming })
    end)
    assert.near(vec3(2, -0.9, 0), actor.position, 0.02)
  end))

  it("climbs a bank that is no higher than its head", everywhere(function(world, tick_rate)
    local bank = ({ [30] = 0.3, [60] = 0.85, [240] = 1 })[tick_rate]
    pool(world, bank)
    local actor = world:actor { position = { 3, -2, 0 } }
    actor:move { 3, 3, 0 }
    run(world, actor, 3)
    assert.near(bank < 0.9 and bank or -0.9, actor.position.y, 0.02)
  end))
end)

describe("in a volume, an actor", function()
  it("falls by its gravity_scale", function()
    local world = carom.world()
    world:volume({ min = { -1, -9, -1 }, max = { 1, 9, 1 } }, { gravity_scale = 0.25 })
    local actor = world:actor { gravity_scale = 2 }
    world:step(60)
    assert.near(-9.81 / 4, actor.position.y, 1e-9)
  end)
end)
