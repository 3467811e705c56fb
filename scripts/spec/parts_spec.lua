-- Hit boxes, facing and crouching.
local carom = require "carom"
local range = require "support.range"

local apart = range.apart

local GUARD = {
  head = { center = { 0, 1.65, 0 }, radius = 0.12, damage_scale = 4 },
  chest = { from = { 0, 0.9, 0 }, to = { 0, 1.3, 0 }, radius = 0.2 },
  shield = { min = { -0.3, 0.6, -0.5 }, max = { 0.3, 1.4, -0.45 }, material = "steel" },
}

local function guard_in(world, options)
  return world:actor(range.with({ position = { 10, 0, 0 }, parts = GUARD, material = "flesh", kinematic = true },
    options))
end

local function shoot(world, height, rules, shot)
  local _, log = range.fire(world, range.with({ damage = 10 }, rules),
    range.with({ position = { 0, height, 0 } }, shot))
  range.run(world, 0.3)
  return log.hits
end

describe("an actor's parts", function()
  it("are all that bullets and queries meet", function()
    local world = carom.world()
    local guard = guard_in(world)
    for height, expected in pairs { [1.65] = { "head", 9.88, 40 }, [1] = { "chest", 9.8, 10 }, [0.3] = {} } do
      local hit, batch = shoot(world, height)[1] or {}, carom.batch(1)
      local from, to = { 0, height, 0 }, { 20, height, 0 }
      batch:set(1, from, to)
      world:raycast_batch(batch)
      assert.are.equal(expected[3], hit.damage)
      local ray, swept = world:raycast(from, to) or {}, world:sweep(from, to, 0.01) or {}
      for _, found in ipairs { hit, ray, batch:hit(1) or {}, swept } do
        assert.are.equal(expected[1], found.part)
        if found.part then
          assert.are.same({ guard, "flesh" }, { found.actor, found.material })
          assert.near(expected[2], found.point.x, 1e-6)
        end
      end
    end
    assert.are.same({}, world:overlap_sphere({ 10, 0.3, 0 }, 0.2))
    assert.are.same({ { actor = guard, part = "shield" } }, world:overlap_box({ 9, 1, -0.6 }, { 11, 1.1, -0.4 }))
  end)

  it("turn with it, and give the point in its own frame", function()
    local world = carom.world()
    local guard = guard_in(world)
    guard:turn(90)
    local hit = shoot(world, 1, {}, { position = { 0, 1, -0.1 } })[1]
    assert.are.same({ "shield", "steel", 90 }, { hit.part, hit.material, guard.yaw_deg })
    assert.near(0, apart({ 0.1, 1, -0.5 }, hit.local_point), 1e-9)
    assert.near(0, apart({ -1, 0, 0 }, hit.normal), 1e-9)
    assert.near(9.5, world:raycast({ 0, 1, 0 }, { 20, 1, 0 }).point.x, 1e-9)
    assert.are.equal(4, #world:raycast_all({ 0, 1, 0 }, { 20, 1, 0 }))
  end)

  it("are hit where they are at that instant, at any tick rate", function()
    for _, rate in ipairs { 10, 60, 240 } do
      local world, time = carom.world { tick_rate = rate }, 0.25
      local guard = guard_in(world, { position = { 10, 5, 0 } })
      guard:move { 0, -12, 0 }
      local hit = shoot(world, 5 - 12 * time + 1.3, { speed = 9.8 / time })[1]
      assert.are.equal("chest", hit.part)
      assert.near(1.3, hit.local_point.y, 1e-6)
    end
  end)

  it("are hit where a falling actor is, at any tick rate", function()
    for _, rate in ipairs { 10, 30, 60, 240 } do
      local world, time = carom.world { tick_rate = rate }, 0.25
      guard_in(world, { position = { 10, 5, 0 }, kinematic = false })
      local hit = shoot(world, 5 - 9.81 * time ^ 2 / 2 + 1.3, { speed = 9.8 / time })[1]
      assert.are.equal("chest", hit.part)
      assert.near(1.3, hit.local_point.y, 1e-3)
    end
  end)

  it("meet a round that pierces once, and charge it for the part", function()
    local world = carom.world()
    world:material("steel", { hardness = 20 })
    guard_in(world, { yaw_deg = 90 })
    local hits = shoot(world, 1, { penetration = 1.1 })
    assert.are.same({ 1, "pierce" }, { #hits, hits[1].response })
    assert.near(1, hits[1].cost, 1e-5)
    assert.are.equal("stop", shoot(world, 1, { penetration = 0.9 })[1].response)
  end)

  it("spare their owner's shot on its way out, but not on its way back", function()
    local world = carom.world()
    local guard = guard_in(world, { position = { 0, 0, 0 }, yaw_deg = -90 })
    range.wall(world, 5, 6)
    local hits = shoot(world, 1, { bounciness = 1, max_bounces = 1 }, { owner = guard })
    assert.are.same({ 2, nil, "shield" }, { #hits, hits[1].actor, hits[2].part })
  end)

  it("are replaced by a pose, which reaches a bullet that is on its way", function()
    local world = carom.world()
    local guard = guard_in(world)
    local _, log = range.fire(world, { speed = 20 }, { position = { 0, 3, 0 } })
    world:step(5)
    guard:pose { hand = { center = { 0, 3, 0 }, radius = 0.1 } }
    assert.are.same({ hand = { center = carom.vec3(0, 3, 0), radius = 0.1, damage_scale = 1 } }, guard.parts)
    world:step(60)
    assert.are.equal("hand", log.hits[1].part)
    guard:pose {}
    assert.near(9.6, shoot(world, 1)[1].point.x, 1e-6)
  end)

  it("are refused by name when wrong", function()
    for message, part in pairs {
      ["part 'arm': it needs"] = { center = { 0, 0, 0 } },
      ["part 'arm': 'to' is missing"] = { from = { 0, 0, 0 }, radius = 1 },
      ["part 'arm': 'radius' must be at least"] = { center = { 0, 0, 0 }, radius = -1 },
      ["part 'arm': 'min' must not exceed"] = { min = { 1, 0, 0 }, max = { 0, 1, 1 } },
      ["part 'arm': unknown option 'centre'"] = { centre = { 0, 0, 0 }, radius = 1 },
    } do
      assert.matches(message, select(2, pcall(guard_in, carom.world(), { parts = { arm = part } })), 1, true)
    end
  end)
end)

describe("resize", function()
  it("crouches under a beam, and cannot stand up there", function()
    local world = carom.world()
    range.floor(world)
    range.box(world, { 2, 1.2, -5 }, { 4, 2, 5 })
    local actor = world:actor()
    assert.is_true(actor:resize(1.1))
    actor:move { 3, 0, 0 }
    world:step(60)
    assert.near(3, actor.position.x, 0.01)
    assert.are.same({ false, 1.1 }, { actor:resize(1.8), actor.height })
    assert.is_true(actor:resize(1.2))
    assert.near(1.2, world:raycast({ 3, 5, 0 }, { 3, 0, 0 },
      { ignore = require("carom.native").world_bodies(world) }).point.y, 1e-3)
    world:step(60)
    assert.are.same({ true, 1.8 }, { actor:resize(1.8), actor.height })
  end)
end)

describe("a thing", function()
  it("prints as what it is", function()
    local world = carom.world()
    world:define("rifle", {})
    local things = { range.floor(world, { name = "floor" }), world:actor(), world:actor { name = "guard" },
      world:volume { min = { 0, 0, 0 }, max = { 1, 1, 1 } },
      world:fire("rifle", { position = { 0, 9, 0 }, direction = { 1, 0, 0 } }) }
    assert.are.equal("body 1 'floor', actor 2, actor 3 'guard', volume 4, bullet 1 'rifle'",
      ("%s, %s, %s, %s, %s"):format(table.unpack(things)))
  end)
end)
