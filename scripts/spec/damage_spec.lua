-- Damage, what a pierce costs and takes, fuses and blasts.
local carom = require "carom"
local range = require "support.range"

local apart = range.apart

-- An actor whose centre is at y = 0, and the list of the hits that it hears of.
local function target_at(world, x, z, options)
  local hits = {}
  local usual = { position = { x, -0.9, z }, gravity_scale = 0, on_hit = function(_, _, hit) hits[#hits + 1] = hit end }
  return world:actor(range.with(usual, options)), hits
end

-- One body of slabs across the X axis, each { near, far, material }.
local function layered_wall(world, slabs)
  local folder <close> = require("support.shell").folder()
  local lines = {}
  for _, slab in ipairs(slabs) do
    local box = carom.mesh.box { min = { slab[1], -5, -5 }, max = { slab[2], 5, 5 } }
    lines[#lines + 1] = "usemtl " .. slab[3]
    for number = 1, 12 do
      for _, corner in ipairs { box:triangle(number) } do
        lines[#lines + 1] = ("v %.17g %.17g %.17g"):format(corner:unpack())
      end
      lines[#lines + 1] = "f -3 -2 -1"
    end
  end
  folder:write("wall.obj", table.concat(lines, "\n"))
  return world:add((carom.mesh.load(folder:path "wall.obj")))
end

describe("damage", function()
  it("falls off linearly with the distance flown, and is held beyond the ends", function()
    for distance, damage in pairs { [5] = 40, [10] = 40, [30] = 30, [60] = 15, [200] = 10 } do
      local world = carom.world()
      local _, hits = target_at(world, distance + 0.4, 0)
      range.fire(world, { damage = 40, falloff = { { 10, 1 }, { 50, 0.5 }, { distance = 70, share = 0.25 } } })
      world:step(180)
      assert.near(damage, hits[1].damage, 1e-6)
      assert.are.same({ "stop", carom.vec3(100, 0, 0) }, { hits[1].response, hits[1].velocity })
    end
  end)
end)

describe("a pierce", function()
  local ROUND = { speed = 800, damage = 40, penetration = 2, speed_kept = 0.5, damage_kept = 0.25 }

  local function wall_bang(rules)
    local world = carom.world()
    world:material("wood", { hardness = 1 })
    world:material("brick", { hardness = 2 })
    layered_wall(world, { { 10, 10.1, "wood" }, { 10.1, 10.3, "brick" } })
    range.wall(world, 20, 30)
    return world, range.fire(world, range.with(ROUND, rules))
  end

  it("tells what it went through, and takes speed and damage from the exit on", function()
    local exits, before = {}, {}
    local world, bullet, log = wall_bang {
      on_hit = function(_, hit) before[#before + 1] = { hit.response, hit.cost } end,
      on_exit = function(round, hit)
        exits[#exits + 1] = { hit = hit, position = round.position, speed = round.velocity.x }
      end,
    }
    world:step(10)
    local hit = log.hits[1]
    assert.are.same({ nil, hit.cost }, before[1])
    assert.are.same({ "pierce", "wood", "brick", 2 },
      { hit.response, hit.pierced[1].material, hit.pierced[2].material, #hit.pierced })
    for expected, actual in pairs { [0.3] = hit.thickness, [0.5] = hit.cost, [0.1] = hit.pierced[1].thickness,
      [0.2] = hit.pierced[2].thickness, [40] = hit.damage, [20] = log.hits[2].damage, [1.5] = bullet.penetration } do
      assert.near(expected, actual, 1e-6)
    end
    assert.are.equal(1, #exits)
    for _, point in ipairs { hit.exit, exits[1].hit.point, exits[1].position } do
      assert.near(0, apart({ 10.3, 0, 0 }, point), 1e-6)
    end
    assert.are.same({ carom.vec3(1, 0, 0), "brick" }, { exits[1].hit.normal, exits[1].hit.material })
    assert.near(565.685, exits[1].speed, 1e-3)
    assert.near(10.3 / 800 + 9.7 / 565.685, log.hits[2].time, 1e-7)
    assert.are.equal("stop", log.hits[2].response)
    assert.near(10, log.hits[2].cost, 1e-6)
  end)

  it("goes by a material's own shares, which can change while it flies", function()
    local world, _, log = wall_bang()
    world:material("brick", { hardness = 2, speed_kept = 1, damage_kept = 0.5, data = { sound = "thud" } })
    world:step(10)
    assert.near(800 * 0.5 ^ 0.1, log.hits[2].velocity.x, 1e-4)
    assert.near(40 * 0.25 ^ 0.1 * 0.5 ^ 0.4, log.hits[2].damage, 1e-5)
    assert.are.same({ hardness = 2, speed_kept = 1, damage_kept = 0.5, data = { sound = "thud" } },
      world:materials().brick)
  end)

  it("follows a budget that a hook writes", function()
    for left, response in pairs { [0.49] = "stop", [0.5] = "pierce" } do
      local world, _, log = wall_bang { penetration = 0, on_hit = function(bullet) bullet.penetration = left end }
      world:step(1)
      assert.are.equal(response, log.hits[1].response)
    end
  end)

  it("of an actor costs its radius times its hardness, and ends on its far side", function()
    local world, exit = carom.world(), nil
    world:material("flesh", { hardness = 2 })
    target_at(world, 5, 0, { material = "flesh" })
    local _, hits = target_at(world, 9, 0)
    range.fire(world, range.with(ROUND, { on_exit = function(bullet) exit = exit or bullet.position end }))
    world:step(5)
    assert.near(0, apart({ 5.4, 0, 0 }, exit), 1e-6)
    assert.near(40 * 0.25 ^ 0.8, hits[1].damage, 1e-9)
    assert.near(800 * 0.5 ^ 0.8, hits[1].velocity.x, 1e-9)
  end)
end)

describe("a fuse", function()
  it("ends a bullet at the instant that it comes near, at every phase of the tick", function()
    for phase = 0, 19 do
      local world = carom.world()
      local target = target_at(world, 30 + phase * 0.75, 1.8 - phase % 2 * 0.5, { kinematic = true })
      target:move { 0, 0, phase % 2 * 0.5 / ((30 + phase * 0.75 - 0.608276) / 900) }
      local bullet, log = range.fire(world, { speed = 900, proximity = 1.5, drag = phase % 3 * 1e-9 })
      world:step(10)
      assert.are.same({ "proximity", 0 }, { log.reason, #log.hits })
      assert.near(30 + phase * 0.75 - 0.608276, bullet.position.x, 1e-3)
    end
  end)

  it("spares its owner, and whoever it passes wide of", function()
    local world = carom.world()
    local owner = target_at(world, 0, 0)
    target_at(world, 20, 1.91)
    local _, log = range.fire(world, { proximity = 1.5, lifetime = 1 }, { owner = owner })
    world:step(61)
    assert.are.equal("lifetime", log.reason)
  end)
end)

describe("a blast", function()
  local BOMB = { speed = 0, lifetime = 0.1, blast_radius = 5, blast_damage = 100, blast_push = 10 }

  it("hurts and pushes those that it can reach, before on_end", function()
    local world, heard = carom.world(), nil
    local open, open_hits = target_at(world, 2.4, 0)
    local covered, covered_hits = target_at(world, -2.4, 0)
    local _, far_hits = target_at(world, 0, 5.41)
    range.wall(world, -1.2, -1)
    world:fire(range.with(BOMB, { gravity_scale = 0, on_end = function() heard = #open_hits end }),
      { position = { 0, 0, 0 }, direction = { 1, 0, 0 }, owner = open })
    world:step(8)
    assert.are.same({ 1, 1, 0, 0, true }, { heard, #open_hits, #covered_hits, #far_hits, open_hits[1].blast })
    assert.near(60, open_hits[1].damage, 1e-9)
    assert.near(0, apart({ 6, 0, 0 }, open.velocity), 1e-9)
    assert.are.equal(carom.vec3(), covered.velocity)
  end)

  it("reaches a head over cover, and can be asked about", function()
    local world = carom.world()
    local far, near = target_at(world, 3.4, 0), target_at(world, 0, 1.4)
    local wall = range.box(world, { 2.5, -5, -5 }, { 2.6, 0.6, 5 })
    local hash, hits = world:hash(), world:blast({ 0, 0, 0 }, 4)
    assert.are.same({ near, far, 2 }, { hits[1].actor, hits[2].actor, #hits })
    assert.near(3, hits[2].distance, 1e-12)
    assert.near(0.25, hits[2].share, 1e-12)
    assert.are.equal(hash, world:hash())
    wall:place { 0, 0.2, 0 }
    assert.are.same({ 1, 2 }, { #world:blast({ 0, 0, 0 }, 4), #world:blast({ 0, 0, 0 }, 4, { ignore = wall }) })
  end)

  it("pushes one that was hit directly, but does not hurt it twice", function()
    local world = carom.world()
    local target, hits = target_at(world, 3, 0)
    range.fire(world, range.with(BOMB, { speed = 100, damage = 70 }))
    world:step(3)
    assert.are.same({ 1, 70 }, { #hits, hits[1].damage })
    assert.near(10, target.velocity.x, 1e-5)
  end)

  it("finds an actor where it is at that instant, and stays on its side of a moving wall", function()
    local world = carom.world()
    local runner, hits = target_at(world, 0, 2.4, { kinematic = true })
    local _, behind = target_at(world, 3, 0)
    runner:move { 0, 0, 60 }
    range.wall(world, 1, 1.01):move { -60, 0, 0 }
    range.fire(world, BOMB, { position = { 0.5, 0, 0 } })
    world:step(1)
    assert.near(math.sqrt(0.5 ^ 2 + 2.9 ^ 2) - 0.4, hits[1].distance, 1e-6)
    assert.are.equal(0, #behind)
  end)

  it("does not go off in a bullet that is destroyed", function()
    local world = carom.world()
    local _, hits = target_at(world, 1, 0)
    range.fire(world, BOMB):destroy()
    world:step(10)
    assert.are.equal(0, #hits)
  end)

  it("survives hooks that destroy its bullet and remove its victims", function()
    local world, heard = carom.world(), 0
    for number = 1, 4 do
      target_at(world, number, 0, { on_hit = function(_, bullet)
        heard = heard + 1
        bullet:destroy()
        for _, actor in ipairs(world:actors()) do actor:remove() end
        collectgarbage()
      end })
    end
    local _, log = range.fire(world, BOMB)
    world:step(10)
    assert.are.same({ 1, "lifetime" }, { heard, log.reason })
  end)
end)
