local carom = require "carom"
local range = require "support.range_scenario"
local shell = require "support.shell"

local function open(source, options)
  local folder <close> = shell.folder { ["s.lua"] = "local carom = require 'carom'\n" .. source }
  return carom.scenario(folder:path "s.lua", options)
end

local function error_of(action, ...)
  local finished, message = pcall(action, ...)
  assert.is_false(finished)
  return message
end

describe("carom.scenario", function()
  it("loads the map, sets up, and runs tick before each step", function()
    local folder <close> = shell.folder {
      ["levels/floor.map.lua"] = [[return {
        meshes = { { box = { min = { -1, -1, -1 }, max = { 1, 0, 1 } }, name = "floor" } },
      }]],
      ["play/s.lua"] = [[return {
        map = "../levels/floor.map.lua",
        world = { tick_rate = 30 },
        setup = function(world, map) world.data.floor, world.data.ticks = map.bodies.floor.name, {} end,
        tick = function(world) table.insert(world.data.ticks, world.tick) end,
      }]],
    }
    local world = carom.scenario(folder:path "play/s.lua")
    world:step(3)
    assert.are.same({ floor = "floor", ticks = { 0, 1, 2 } }, world.data)
    assert.near(0.1, world.time, 1e-12)
  end)

  it("takes settings flat, nested or as text", function()
    local folder <close> = shell.folder(range.files())
    for _, set in ipairs {
      { rate = 5, ["ball.speed"] = 20, ["ball.bounciness"] = "none" },
      { rate = 5, ball = { speed = 20, bounciness = false } },
      { "rate=5", "ball.speed=20", "ball.bounciness=none" },
    } do
      local world = carom.scenario(folder:path "range.lua", { set = set })
      assert.are.same({ rate = 5, loud = false, mode = "a" }, world.tweaks)
      assert.are.equal(20, world:rules("ball").speed)
      assert.is_nil(world:rules("ball").bounciness)
    end
  end)

  it("applies a setting to a projectile that setup defines and fires", function()
    local world = open([[return { setup = function(world)
      world:define("dart", { speed = 1, data = { damage = 2, sharp = true } })
      world:fire("dart", { position = { 0, 0, 0 }, direction = { 1, 0, 0 } })
    end }]], { set = { ["dart.speed"] = 7, ["dart.data.damage"] = "9" } })
    assert.are.same({ damage = 9, sharp = true }, world:rules("dart").data)
    assert.near(7, world:bullets()[1].velocity.x, 1e-12)
  end)

  it("refuses a wrong setting, key, tweak or camera by name", function()
    local source = "return { tweaks = { rate = { 5, min = 1, max = 9 } }, projectiles = { ball = {} } }"
    assert.matches("did you mean 'ball.speed'", error_of(open, source, { set = { ["bal.speed"] = 1 } }), 1, true)
    assert.matches("'rate' must be a number from 1 up to 9", error_of(open, source, { set = { rate = 10 } }), 1, true)
    assert.matches("did you mean 'setup'", error_of(open, "return { setpu = print }"), 1, true)
    assert.matches("tweak 'rate'.*did you mean 'max'", error_of(open, "return { tweaks = { rate = { 1, mx = 2 } } }"))
    assert.matches("did you mean 'look'", error_of(open, "return { camera = { mode = 'lok' } }"), 1, true)
    assert.matches("returns no scenario", error_of(open, ""), 1, true)
  end)

  it("gives each run its own globals, modules and random numbers", function()
    local folder <close> = shell.folder {
      ["count.lua"] = "return { value = 0 }",
      ["s.lua"] = [[local count = require "count"
        return { tick = function(world)
          count.value, LEAKED = count.value + 1, (LEAKED or 0) + 1
          world.data = { count.value, LEAKED, math.random(1 << 40) }
        end }]],
    }
    local first, second = carom.scenario(folder:path "s.lua"), carom.scenario(folder:path "s.lua")
    local other = carom.scenario(folder:path "s.lua", { seed = 2 })
    for _ = 1, 3 do
      first:step()
      math.random()
      second:step()
      other:step()
    end
    assert.are.same({ 3, 3, first.data[3] }, second.data)
    assert.are_not.equal(first.data[3], other.data[3])
    assert.is_nil(rawget(_G, "LEAKED"))
  end)

  it("keeps pairs in one order, also while entries are removed", function()
    local world = open [[return { setup = function(world)
      local subject = { 10, 20, pear = 1, apple = 1, fig = 1, [0.5] = 1, [false] = 1 }
      for key in pairs(subject) do
        table.insert(world.data, key)
        subject.fig = nil
      end
    end }]]
    assert.are.same({ 0.5, 1, 2, "apple", "pear", false }, world.data)
  end)

  it("aims through the centre without a window, and a look camera keeps its heading when moved", function()
    local world = open [[return {
      camera = { position = { 0, 0, 0 }, target = { 3, 0, 4 }, mode = "look" },
      tick = function(world, input)
        world.data = { eye = input.eye, aim = input.aim, down = input:down "w" }
        world.camera.position = { world.tick + 1, 2, 0 }
      end,
    }]]
    world:step(3)
    assert.near(carom.vec3(2, 2, 0), world.data.eye, 1e-12)
    assert.near(carom.vec3(0.6, 0, 0.8), world.data.aim, 1e-12)
    assert.is_false(world.data.down)
  end)

  it("follows a recording: a press lasts one tick, and the aim goes through the cursor", function()
    local folder <close> = shell.folder {
      ["s.lua"] = [[return {
        camera = { position = { 0, 0, 0 }, target = { 0, 0, -1 }, fov_deg = 90 },
        tick = function(world, input)
          world.data[world.tick + 1], world.data.aim = { input:pressed "w", input:down "w" }, input.aim
        end,
      }]],
      ["r"] = 'carom-recording 1\ntick 1\ndown "w"\nsize 200 100\nmouse 150 50\ntick 3\nup "w"\nend 4\n',
    }
    local world = carom.scenario(folder:path "s.lua", { replay = folder:path "r" })
    world:step(4)
    local pressed_and_down = { { false, false }, { true, true }, { false, true }, { false, false } }
    assert.are.same(pressed_and_down, { table.unpack(world.data) })
    assert.near(carom.vec3(1, 0, -1):normalized(), world.data.aim, 1e-12)
  end)

  it("names a key that does not exist", function()
    local world = open "return { tick = function(_, input) input:down 'spcae' end }"
    assert.matches("s.lua:2: input:down: unknown key 'spcae' .did you mean 'space'", error_of(world.step, world))
  end)
end)
