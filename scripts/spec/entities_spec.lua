-- Doors, lifts and the rest at work. Travel and times follow from each game's defaults, at 32 units to the metre.
local carom = require "carom"
local export = require "support.export"
local maps = require "support.maps"
local quake = require "support.quake"
local range = require "support.range"
local shell = require "support.shell"

local box, entity = quake.box, quake.entity
local SAMPLES = os.getenv "CAROM_SAMPLES"

-- A floor with these entities on it, and the game's player at the origin.
local function play(game, ...)
  local text = ("// Game: %s\n"):format(game) .. quake.worldspawn(box({ -40, -1, -40 }, { 40, 0, 40 }))
  local world, map = maps.load("a.map", text .. table.concat { ... }, { entities = true })
  return world, map, world:spawn({ position = { 0, 0, 0 } }, map.player)
end

local function run(world, seconds)
  world:step(math.floor(seconds * world.tick_rate + 0.5))
end

local function assert_at(expected, found, tolerance)
  assert.near(0, found:distance(expected), tolerance or 1e-9, ("%s is not %s"):format(found, carom.vec3(expected)))
end

-- 3 m tall, across the way along X. It rises by 96 units less its lip.
local function gate(keys, x)
  x = x or 8
  return entity(range.with({ classname = "func_door", angle = -1 }, keys), box({ x, 0, -2 }, { x + 0.5, 3, 2 }))
end

local function trigger(keys, x)
  return entity(range.with({ classname = "trigger_multiple" }, keys), box({ x - 1, 0, -1 }, { x + 1, 1, 1 }, "trigger"))
end

describe("a door", function()
  for game, facts in pairs {
    Quake = { rise = 88, speed = 100, wait = 3 },
    ["Quake 2"] = { rise = 88, speed = 100, wait = 3 },
    ["Quake 3"] = { rise = 88, speed = 400, wait = 2 },
    ["Half-Life"] = { rise = 96, speed = 100, wait = 3 },
  } do
    it(("opens for a player of %s, stays while they do, and closes after them"):format(game), function()
      local world, map, player = play(game, gate {})
      local door = map.bodies.func_door
      run(world, 1)
      assert_at({ 0, 0, 0 }, door.position)
      player:place { 7.4, 0, 0 }
      world:step(7)
      assert_at({ 0, facts.speed / 32 * 0.1, 0 }, door.position)
      run(world, 6)
      assert_at({ 0, facts.rise / 32, 0 }, door.position)
      player:place { 20, 0, 0 }
      run(world, facts.wait - 0.1)
      assert_at({ 0, facts.rise / 32, 0 }, door.position)
      run(world, 1.2)
      assert_at({ 0, 0, 0 }, door.position)
    end)
  end

  it("is a wall without `entities`", function()
    local world, map = maps.load("a.map", quake.worldspawn(box({ -9, -1, -9 }, { 19, 0, 9 })) .. gate {})
    local player = world:spawn({ position = { 0, 0, 0 } }, map.player)
    player:move { 10, 0, 0 }
    run(world, 3)
    assert.near(7.5, player.position.x, 0.02)
  end)

  it("waits for its button, which works through a relay", function()
    local keys = { classname = "func_button", angle = 180, target = "relay" }
    local button = entity(keys, box({ -3, 1, 0 }, { -2.5, 2, 1 }))
    local relay = entity { classname = "trigger_relay", targetname = "relay", target = "gate", delay = 1 }
    local world, map, player = play("Quake", gate { targetname = "gate", wait = -1 }, button, relay)
    player:move { 10, 0, 0 }
    run(world, 3)
    assert.near(7.5, player.position.x, 0.02)
    player:move { 0, 0, 0 }
    player:place { -1.95, 0, 0.5 }
    run(world, 12 / 40 + 1)
    assert_at({ -12 / 32, 0, 0 }, map.bodies.func_button.position)
    assert_at({ 0, 0, 0 }, map.bodies.gate.position)
    player:move { 10, 0, 0 }
    run(world, 3)
    assert.is_true(player.position.x > 20)
  end)

  it("moves with a leaf that it touches in Quake, and with its team in Quake 3", function()
    for game, far_opens in pairs { Quake = false, ["Quake 3"] = true } do
      local world, map = play(game, gate { targetname = "a", team = far_opens and "t" or nil }, gate({}, 8.5),
        gate({ team = "t" }, 20), trigger({ target = "a" }, 0))
      run(world, 1)
      assert.are.same({ true, not far_opens, far_opens },
        { map.bodies[2].position.y > 2, map.bodies[3].position.y > 2, map.bodies[4].position.y > 2 })
    end
  end)

  it("may start open, toggle, or need a shot", function()
    local world, map, player = play("Quake", gate { targetname = "a", spawnflags = 33 }, trigger({ target = "a" }, 0),
      gate({ health = 1 }, -2))
    assert_at({ 0, 2.75, 0 }, map.bodies.a.position)
    run(world, 5)
    assert_at({ 0, 0, 0 }, map.bodies.a.position)
    assert_at({ 0, 0, 0 }, map.bodies.func_door.position)
    player:place { 4, 0, 0 }
    world:step()
    player:place { 0, 0, 0 }
    world:fire({ speed = 300 }, { position = { -9, 1, 0 }, direction = { 1, 0, 0 } })
    run(world, 1)
    assert_at({ 0, 2.75, 0 }, map.bodies.a.position)
    assert_at({ 0, 2.75, 0 }, map.bodies.func_door.position)
  end)

  it("counts its triggers, but yields to a touch if only a monster would open it", function()
    local counter = entity { classname = "trigger_counter", targetname = "count", target = "a" }
    local world, map, player = play("Quake", gate { targetname = "a" }, gate({ targetname = "b" }, -2), counter,
      trigger({ classname = "trigger_once", target = "count" }, 0),
      trigger({ classname = "trigger_once", target = "count" }, 20), entity { classname = "monster_dog", target = "b" })
    run(world, 1)
    assert.are.same({ false, true }, { map.bodies.a.position.y > 0, map.bodies.b.position.y > 0 })
    player:place { 20, 0, 0 }
    run(world, 1)
    assert_at({ 0, 2.75, 0 }, map.bodies.a.position)
  end)

  it("opens again rather than crush an actor", function()
    local keys = { classname = "func_door", angle = -1, targetname = "a", wait = 1 }
    local slab = entity(keys, box({ 5, 0, -3 }, { 11, 3, 3 }))
    local world, map, player = play("Quake", slab, trigger({ target = "a" }, 0))
    run(world, 1)
    player:place { 8, 0, 0 }
    for _ = 1, 300 do
      world:step()
      assert.is_true(map.bodies.a.position.y > 1.5)
    end
  end)

  it("swings away from the player in Half-Life", function()
    for _, side in ipairs { -1, 1 } do
      local hinge = box({ 7.9, 0, -2.1 }, { 8.1, 3, -1.9 }, "origin")
      local leaf = entity({ classname = "func_door_rotating" }, box({ 7.9, 0, -2 }, { 8.1, 3, 2 }), hinge)
      local world, _, player = play("Half-Life", leaf)
      player:place { 8 - 0.8 * side, 0, 1 }
      run(world, 1)
      assert.near(-1.9, world:raycast({ 8 + 3 * side, 1, 0 }, { 8 + 3 * side, 1, -5 }).point.z, 1e-6)
    end
  end)

  it("backs into the wall and slides aside, if it is secret", function()
    local world, map = play("Quake", gate { classname = "func_door_secret", angle = 90, wait = -1 })
    world:fire({ speed = 300 }, { position = { 2, 1, 0 }, direction = { 1, 0, 0 } })
    run(world, 0.3)
    assert_at({ 0.3 * 50 / 32, 0, 0 }, map.bodies[2].position, 0.06)
    run(world, 3)
    assert_at({ 0.5, 0, -4 }, map.bodies[2].position)
  end)
end)

describe("a lift", function()
  local function lift(keys)
    return entity(range.with({ classname = "func_plat" }, keys), box({ 4, 0, -2 }, { 8, 4, 2 }))
      .. entity({ classname = "func_wall" }, box({ 8, 0, -2 }, { 30, 4, 2 }))
  end

  for _, game in ipairs { "Quake", "Half-Life", "Quake 2", "Quake 3" } do
    it("carries a player of " .. game .. " to the top, and goes back for the next", function()
      local world, map, player = play(game, lift {})
      assert_at({ 0, -3.75, 0 }, map.bodies.func_plat.position)
      player:move { 5, 0, 0 }
      run(world, 4)
      assert.near(4, player.position.y, 0.01)
      assert.is_true(player.position.x > 10)
      player:move { 0, 0, 0 }
      run(world, 4)
      assert_at({ 0, -3.75, 0 }, map.bodies.func_plat.position)
    end)
  end

  it("with a name waits at the top until it is called", function()
    local world, map, player = play("Quake", lift { targetname = "a" }, trigger({ target = "a" }, -5))
    run(world, 5)
    assert_at({ 0, 0, 0 }, map.bodies.a.position)
    player:place { -5, 0, 0 }
    run(world, 2)
    assert_at({ 0, -3.75, 0 }, map.bodies.a.position)
  end)
end)

describe("a rotating brush", function()
  it("is slowed, with a warning, if no body can turn that fast", function()
    for _, classname in ipairs { "func_rotating", "func_door_rotating" } do
      local fan = quake.entity({ classname = classname, speed = 1e9, distance = 9000, spawnflags = 1 }, quake.cube(0))
      local world, map = maps.load("a.map", quake.worldspawn(quake.cube(4)) .. fan, { entities = true })
      world:step()
      assert.near(30000, map.bodies[classname].spin_rate:length(), 1e-6)
      assert.matches(classname .. " on line %d+ is slowed from 1000000000 to 30000 deg/s$", map.warnings[1])
    end
  end)

  it("spins about its origin brush, on the axis and in the sense of its flags", function()
    for _, case in ipairs {
      { "Quake 3", 0, { 0, 100, 0 } }, { "Quake 3", 4, { 100, 0, 0 } }, { "Quake 2", 1 + 2 + 8, { 0, 0, 100 } },
      { "Half-Life", 0, { 0, 0, 0 } },
    } do
      local fan = entity({ classname = "func_rotating", spawnflags = case[2] }, box({ 5, 5, 0 }, { 9, 6, 1 }),
        box({ 5, 5, 0 }, { 6, 6, 1 }, "origin"))
      local _, map = play(case[1], fan)
      assert_at(case[3], map.bodies.func_rotating.spin_rate)
      assert_at({ 5.5, 5.5, 0.5 }, map.bodies.func_rotating.pivot)
    end
  end)
end)

describe("a teleporter", function()
  for game, origin in pairs { Quake = "640 0 0", ["Half-Life"] = "640 0 0", ["Quake 3"] = "640 0 8" } do
    it("sets a player of " .. game .. " on the floor at its target, facing its way", function()
      local exit = entity { classname = "info_teleport_destination", targetname = "b", origin = origin, angle = 180 }
      local world, _, player = play(game, trigger({ classname = "trigger_teleport", target = "b" }, 0), exit)
      world:step()
      assert_at({ 20, 0, 0 }, player.position, 0.1)
      assert.are.equal(90, player.yaw_deg)
    end)
  end

  it("is a pad in Quake 2, and warns if it leads nowhere", function()
    local world, map, player = play("Quake 2",
      entity { classname = "misc_teleporter", origin = "0 0 24", target = "b" },
      entity { classname = "misc_teleporter_dest", targetname = "b", origin = "640 0 24" },
      trigger({ classname = "trigger_teleport", target = "gone" }, 9))
    run(world, 0.5)
    assert_at({ 20, 0, 0 }, player.position, 0.01)
    assert.matches("a.map: the trigger_teleport on line %d+ leads nowhere", map.warnings[1])
  end)
end)

describe("a jump pad", function()
  local function top_of_flight(world, actor)
    local top = actor.position
    for _ = 1, 200 do
      world:step()
      if actor.position.y > top.y then top = actor.position end
    end
    return top
  end
  local function pad(keys)
    return entity(range.with({ classname = "trigger_push" }, keys), box({ -1, -0.02, -1 }, { 1, 0.02, 1 }, "trigger"))
  end

  it("has its target at the top of the arc, whatever the actor's gravity", function()
    local apex = entity { classname = "target_position", targetname = "top", origin = "256 0 192" }
    local world, _, player = play("Quake 3", pad { target = "top" }, apex)
    assert_at({ 8, 6, 0 }, top_of_flight(world, player), 0.15)
    assert_at({ 16, 0, 0 }, player.position, 0.3)
    assert_at({ 8, 6, 0 }, top_of_flight(world, world:actor()), 0.15)
  end)

  it("throws at ten times its speed in Quake", function()
    local world, _, player = play("Quake", pad { angle = -1, speed = 60 })
    assert.near(600 ^ 2 / 1600 / 32, top_of_flight(world, player).y, 0.03)
  end)
end)

describe("a liquid", function()
  it("lets an actor swim up", function()
    local pool = entity({ classname = "func_group" }, box({ -5, 0, -5 }, { 5, 8, 5 }, "*water"))
    local world, _, player = play("Quake", pool)
    player:move { 0, 5, 0 }
    run(world, 4)
    assert.is_true(player.position.y > 5)
  end)
end)

describe("entities", function()
  it("come from a modeller's properties, in metres, and take their children along", function()
    local function object(name, min, max, node)
      return range.with(export.box(name, "stone", min, max), { node = node })
    end
    local keys = { classname = "func_door", angle = 90, speed = 2, lip = 0, wait = -1 }
    local world, map = maps.load("a.glb", export.glb({
      object("floor", { -9, -1, -9 }, { 9, 0, 9 }),
      object("Door", { 4, 0, -1 }, { 4.2, 3, 1 }, { extras = keys, children = { 2 } }),
      object("Handle", { 3.9, 1, 0 }, { 4, 1.1, 0.1 }),
      object("trigger_hall", { -1, 0, -1 }, { 1, 2, 1 }, { extras = { classname = "trigger_once", target = "Door" } }),
    }, { [3] = true }), { entities = true, rotation_deg = { 0, 90, 0 } })
    world:actor()
    world:step(31)
    assert_at({ -1, 0, 0 }, map.bodies.Handle.position)
    run(world, 1)
    assert_at({ -2, 0, 0 }, map.bodies.Door.position)
  end)

  it("take a script's own classes, and leave the world as it was if one fails", function()
    local text = gate { classname = "func_Hatch" } .. gate({}, -1) .. trigger({ classname = "trigger_end" }, 0)
    local seen = {}
    local world, map = maps.load("a.map", text, { entities = {
      func_hatch = function(it) return { travel = { 0, 0, it:length("way", 64) }, speed = 9, at_start = true } end,
      trigger_end = function() return { touch = true, on_use = function(actor) seen[#seen + 1] = actor end } end,
      func_door = false,
    } })
    local actor = world:actor { kinematic = true }
    run(world, 1)
    assert.are.same({ actor }, seen)
    assert_at({ 0, 0, 2 }, map.bodies.func_Hatch.position)
    assert_at({ 0, 0, 0 }, map.bodies.func_door.position)
    local folder <close>, other = shell.folder { ["a.map"] = text }, carom.world()
    local before = other:hash()
    local inside_out = { touch = { min = { 1, 1, 1 }, max = { 0, 0, 0 } } }
    for cause, does in pairs { ["func_door.*travel"] = { travle = 1 }, ["func_door on line"] = inside_out } do
      local own = { func_door = function() return does end, func_hatch = function() return { shot = true } end }
      assert.error_matches(function() other:load(folder:path "a.map", { entities = own }) end, cause)
    end
    assert.are.same({ {}, {}, before }, { other:volumes(), other.data, other:hash() })
  end)

  it("leave a single-player level without the walls that are only for deathmatch", function()
    local start, wall = entity { classname = "info_player_start" }, gate { classname = "func_wall", spawnflags = 1792 }
    local arena = entity { classname = "info_player_deathmatch" }
    assert.is_false(select(2, play("Quake", start, wall)).bodies.func_wall.alive)
    assert.is_true(select(2, play("Quake", start, arena, wall)).bodies.func_wall.alive)
  end)

  it("end a ring of relays, and remove what a killtarget names", function()
    local function relay(name, target)
      return entity { classname = "trigger_relay", targetname = name, target = target, killtarget = "wall" }
    end
    local world, map = play("Quake", relay("a", "b"), relay("b", "a"), trigger({ target = "a" }, 0),
      gate { classname = "func_wall", targetname = "wall" })
    world:step(2)
    assert.is_false(map.bodies.wall.alive)
  end)

  it("go on from a snapshot as they did the first time", function()
    local world, map, player = play("Quake", gate { targetname = "a", wait = 0.5 },
      trigger({ classname = "trigger_once", target = "a", delay = 0.5 }, 3))
    player:move { 3, 0, 0 }
    local runs = {}
    for _, seconds in ipairs { 0.1, 0.6, 0.7, 1 } do
      run(world, seconds)
      local saved = world:snapshot()
      for attempt = 1, 2 do
        run(world, 1)
        runs[attempt] = { world:hash(), map.bodies.a.position }
        run(world, 3)
        world:restore(saved)
      end
      assert.are.same(runs[1], runs[2])
    end
  end)
end)

describe("a player of a real level", function()
  if not SAMPLES then return pending "needs CAROM_SAMPLES" end

  local function enter(path, feet)
    local world = carom.world()
    local map = world:load(SAMPLES .. "/" .. path, { entities = true })
    return world, map, world:spawn({ position = feet }, map.player)
  end

  -- Heads for a place until they are over it, or the time is up.
  local function walk(world, player, x, z, seconds)
    for _ = 1, seconds * world.tick_rate do
      local way = carom.vec3(x - player.position.x, 0, z - player.position.z)
      player:move(way:normalized() * math.min(player.speed, way:length() * world.tick_rate))
      world:step()
      if way:length() < 0.01 then break end
    end
    player:move { 0, 0, 0 }
  end

  local BASE = "quake-levels/librequake-e0m1/lq_e0m1.map"

  it("gets through a double door, and through the exit once its button is pressed", function()
    local world, _, player = enter(BASE, { 20, -1, -25.5 })
    walk(world, player, 20, -31, 3)
    assert_at({ 20, -1, -31 }, player.position, 0.02)
    player:place { -8, 5.5, -22 }
    walk(world, player, -11.5, -22, 2)
    assert.is_true(player.position.x > -9.75)
    walk(world, player, -8, -26.5, 2)
    walk(world, player, -9, -26.5, 1)
    walk(world, player, -8, -22, 2)
    walk(world, player, -11.5, -22, 5)
    assert.near(-11.5, player.position.x, 0.02)
  end)

  it("calls the lift, and rides it to the floor above", function()
    local world, _, player = enter(BASE, { 11.5, -8.5, -4 })
    run(world, 2)
    walk(world, player, 8, -4, 2)
    run(world, 2.5)
    walk(world, player, 4, -4, 2)
    assert_at({ 4, 0, -4 }, player.position, 0.02)
  end)

  it("walks through a teleporter", function()
    local world, _, player = enter("levels/librequake-dm2/lqdm2.map", { 28, -0.5, 18.5 })
    player:move { 0, 0, 10 }
    for _ = 1, 60 do
      if player.position.x > 27 then world:step() end
    end
    assert_at({ 18.5, 5, 2.5 }, player.position, 0.1)
  end)

  it("is thrown by a jump pad onto its ledge", function()
    local world, _, player = enter("quake-levels/openarena-ctf1/oacmpctf1.map", { -218.6, -10.5, 1.1 })
    run(world, 3)
    assert.is_true(player.grounded)
    assert.near(-1.25, player.position.y, 0.01)
  end)

  it("steers off an upright jump pad of a compiled level, onto the floor above", function()
    local world, _, player = enter("quake-levels/openarena-dm8/oacmpdm8.bsp", { -28.375, 0.4, 48.25 })
    run(world, 0.3)
    walk(world, player, -28.375, 42, 2)
    run(world, 0.5)
    assert.is_true(player.grounded and player.position.y > 8)
  end)
end)
