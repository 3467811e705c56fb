-- Routes through doors, lifts, teleporters, jump pads and water. Quake's player runs at 10 m/s and jumps 1.42 m.
local carom = require "carom"
local maps = require "support.maps"
local quake = require "support.quake"
local routes = require "support.routes"

local box, entity = quake.box, quake.entity
local SAMPLES = os.getenv "CAROM_SAMPLES"

-- A corridor 4 m wide along X, from -6 to 20, with these brushes and entities in it. The player is at the origin.
local function corridor(brushes, ...)
  local walls = box({ -7, -9, -3 }, { 21, 12, -2 }) .. box({ -7, -9, 2 }, { 21, 12, 3 })
    .. box({ -7, -9, -2 }, { -6, 12, 2 }) .. box({ 20, -9, -2 }, { 21, 12, 2 })
  local text = "// Game: Quake\n" .. quake.worldspawn(walls .. brushes) .. table.concat { ... }
  local world, map = maps.load("a.map", text, { entities = true })
  return world, world:spawn({ position = { 0, 0, 0 } }, map.player)
end

local function slab(from, to, top, texture)
  return box({ from, -9, -2 }, { to, top, 2 }, texture)
end

local FLOOR = slab(-6, 20, 0)

local function door(keys, x)
  keys.classname, keys.angle = "func_door", -1
  return entity(keys, box({ x, 0, -2 }, { x + 0.5, 4, 2 }))
end

local function button(target, x)
  return entity({ classname = "func_button", angle = -2, target = target }, box({ x, 0, 1 }, { x + 0.5, 0.25, 1.5 }))
end

local function followed(world, player, goal)
  local route = world:reach(player):route(goal)
  if route then routes.follow(world, player, route) end
  return route
end

describe("a route", function()
  it("waits for a door that opens as it comes", function()
    local world, player = corridor(FLOOR, door({}, 8))
    local route = followed(world, player, { 18, 0, 0 })
    -- From 2.375 m before it, the door rises at 3.125 m/s, and the player is 1.75 m tall.
    assert.near((8 - 2.375) / 10 + 1.75 / 3.125 + 10 / 10, route.time, 0.12)
    assert.is_false(route.one_way)
  end)

  it("does not wait for a door that is open already", function()
    local world, player = corridor(FLOOR, door({}, 1))
    world:step(120)
    assert.near(0.6, followed(world, player, { 6, 0, 0 }).time, 0.04)
  end)

  it("goes back to a button first, and cannot return once the door has shut", function()
    local world, player = corridor(FLOOR, door({ targetname = "a" }, 8), button("a", -5))
    local route = followed(world, player, { 18, 0, 0 })
    assert.near((4 + 22) / 10, route.time, 0.15)
    assert.is_true(route.one_way)
  end)

  it("presses two buttons for two doors that stay open", function()
    local world, player = corridor(FLOOR, door({ targetname = "a", wait = -1 }, 8), button("a", 4),
      door({ targetname = "b", wait = -1 }, 12), button("b", -5))
    assert.is_false(followed(world, player, { 18, 0, 0 }).one_way)
  end)

  it("does not exist through a door whose button is behind it, or shuts too soon", function()
    local world, player = corridor(FLOOR, door({ targetname = "a" }, 8), button("a", 12))
    assert.is_nil(followed(world, player, { 18, 0, 0 }))
    world, player = corridor(FLOOR, door({ targetname = "a", speed = 1000, wait = 0.5 }, 16), button("a", -5))
    assert.is_nil(followed(world, player, { 18, 0, 0 }))
  end)

  it("goes through a door that swings, from either side", function()
    local keys = { classname = "func_door_rotating", origin = "264 64 0" }
    local world, player = corridor(FLOOR, entity(keys, box({ 8, 0, -2 }, { 8.25, 4, 2 })))
    assert.is_not_nil(followed(world, player, { 18, 0, 0 }))
    world:step(600)
    assert.is_not_nil(followed(world, player, { 0, 0, 0 }))
  end)

  it("knows that a door which someone else has swung open will shut again, or will not", function()
    local function time_after(ticks, wait, side)
      local keys = { classname = "func_door_rotating", origin = "264 64 0", wait = wait, speed = 60 }
      local world, player = corridor(FLOOR, entity(keys, box({ 8, 0, -2 }, { 8.25, 4, 2 })))
      player:place { -5, 0, 1 }
      local other = world:actor { position = { 8.1 + side, 0, 1 } }
      world:step(math.min(ticks, 90))
      other:remove()
      world:step(math.max(ticks - 90, 0))
      return followed(world, player, { 18, 0, 1 }).time
    end
    local shut = time_after(0, 0.1, 1)
    for side = -1, 1, 2 do
      assert.near(2.3, time_after(120, -1, side), 0.05)
      assert.near(shut, time_after(130, 0.1, side), 0.1)
      assert.is_true(time_after(40, 0.1, side) < shut)
    end
    assert.is_true(shut > 2.5)
  end)

  it("waits for a swinging door that starts open, and that it shuts on its way", function()
    local keys = { classname = "func_door_rotating", origin = "264 64 0", spawnflags = 1, targetname = "a" }
    keys.speed, keys.wait = 300, 1
    local leaf = entity(keys, box({ 8, 0, -2 }, { 8.25, 4, 2 }))
    local trigger = entity({ classname = "trigger_multiple", target = "a" }, box({ 1, 0, -2 }, { 2, 3, 2 }))
    local world, player = corridor(FLOOR, leaf, trigger)
    world:step(120)
    assert.is_true(followed(world, player, { 18, 0, 0 }).time > 2.3)
  end)

  it("rides a lift", function()
    local lift = entity({ classname = "func_plat", height = 192 }, box({ 6, 5.5, -2 }, { 10, 6, 2 }))
    local world, player = corridor(slab(-6, 6, 0) .. slab(6, 10, -0.5) .. slab(10, 20, 6), lift)
    local route = followed(world, player, { 18, 6, 0 })
    assert.is_true(route.time > (6 - 1.6) / (150 / 32) + 1.4 and route.time < 6 / (150 / 32) + 1.9)
    assert.is_false(route.one_way)
    player:place { 8, 6.01, 0 }
    world:step(30)
    assert.near(1, followed(world, player, { 18, 6, 0 }).time, 0.04)
  end)

  it("lets down a lift that is held at the top, and rides it", function()
    local lift = entity({ classname = "func_plat", height = 192, targetname = "a" }, box({ 6, 5.5, -2 }, { 10, 6, 2 }))
    local floors = slab(-6, 6, 0) .. slab(6, 10, -0.5) .. slab(10, 20, 6)
    local world, player = corridor(floors, lift, button("a", -5))
    assert.is_false(followed(world, player, { 18, 6, 0 }).one_way)
    world, player = corridor(floors, lift, button("a", -30))
    assert.is_nil(followed(world, player, { 18, 6, 0 }))
  end)

  it("waits for a bridge", function()
    local keys = { classname = "func_door", angle = 0, targetname = "a", wait = -1, lip = 0, speed = 200 }
    local bridge = entity(keys, box({ -6, -0.5, -2 }, { 6, -0.125, 2 }))
    local world, player = corridor(slab(-6, 6, 0) .. slab(18, 20, 0), bridge, button("a", 3))
    assert.is_not_nil(followed(world, player, { 19, 0, 0 }))
  end)

  it("takes a teleporter, and keeps out of one that is in its way", function()
    local keys = { classname = "trigger_teleport", target = "exit" }
    local portal = entity(keys, box({ -4, 0, -0.5 }, { -3.9, 2, 0.5 }, "trigger"))
    local exit = entity { classname = "info_teleport_destination", targetname = "exit", origin = "512 0 0" }
    local world, player = corridor(FLOOR .. slab(8, 9, 12), portal, exit)
    local route = followed(world, player, { 18, 0, 0 })
    assert.is_true(route.one_way and route.time < 0.8)
    player:place { 0, 0, 0 }
    assert.is_true(followed(world, player, { -5, 0, 0 }).time > 0.55)
  end)

  it("steers off a jump pad onto a ledge #threads", function()
    local keys = { classname = "trigger_push", angle = -1, speed = 60 }
    local pad = entity(keys, box({ 7, 0, -1 }, { 9, 0.25, 1 }, "trigger"))
    local world, player = corridor(slab(-6, 10, 0) .. slab(10, 20, 6), pad)
    assert.is_false(followed(world, player, { 18, 6, 0 }).one_way)
  end)

  it("jumps into a teleporter that hangs in the air", function()
    local keys = { classname = "trigger_teleport", target = "exit" }
    local portal = entity(keys, box({ 3, 2.75, 1 }, { 3.25, 3, 1.25 }, "trigger"))
    local exit = entity { classname = "info_teleport_destination", targetname = "exit", origin = "512 0 0" }
    local world, player = corridor(FLOOR .. slab(8, 9, 12), portal, exit)
    assert.is_not_nil(followed(world, player, { 18, 0, 0 }))
  end)

  it("dives under a wall and climbs out, but not through lava", function()
    for liquid, is_safe in pairs { ["*water1"] = true, ["*lava1"] = false } do
      local pool = slab(-6, 4, 0) .. slab(4, 14, -6) .. slab(14, 20, 0) .. box({ 4, -6, -2 }, { 14, -0.5, 2 }, liquid)
      local world, player = corridor(pool .. box({ 8, -3.5, -2 }, { 9, 12, 2 }))
      assert.are.equal(is_safe, followed(world, player, { 18, 0, 0 }) ~= nil)
    end
  end)
end)

describe("on a Quake level", function()
  (SAMPLES and it or pending)("a spawn reaches every pickup, and routes to them arrive", function()
    local world = carom.world()
    local map = world:load(SAMPLES .. "/levels/librequake-dm2/lqdm2.map", { entities = true })
    local player = world:spawn(map.markers.info_player_start, map.player)
    local reach, start, pickups = world:reach(player), world:snapshot(), 0
    for _, marker in ipairs(map.markers) do
      if marker.kind == "pickup" then
        pickups = pickups + 1
        routes.follow(world, player, assert(reach:route(marker), marker.name))
        world:restore(start)
      end
    end
    assert.are.equal(30, pickups)
  end)
end)
