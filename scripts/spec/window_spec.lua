local Screen = require "support.screen"
local range = require "support.range_scenario"
local shell = require "support.shell"

local SPEED = "world:bullets()[1].velocity:length()"

local function fire(screen, count)
  screen:click(500, 300)
  screen:await("#world:bullets() == " .. count)
end

local function pause(screen)
  screen:key "F6"
  screen:await "viewer.paused"
end

describe("the window #window", function()
  it("applies a dragged slider and a typed value to the next bullets", function()
    local folder <close> = shell.folder(range.files())
    local screen <close> = Screen.open(folder, "range.lua")
    screen:drag("ball.speed", 0.2, 0.4)
    local speed = screen:ask "world:rules('ball').speed"
    assert.is_true(speed > 30)
    assert.is_true(screen:ask "#viewer.preview.after.points > 1 and viewer.preview.after ~= viewer.preview.before")
    fire(screen, 1)
    assert.near(speed, screen:ask "require('carom.viewer.trails').shot(world, 1, 0).velocity:length()", 1e-9)

    screen:click(screen:place "ball.lifetime:text")
    screen:await "viewer.ui.typing ~= nil"
    screen:enter "0.01"
    screen:await "world:rules('ball').lifetime == 0.01 and #world:bullets() == 0"
  end)

  it("drags finely, steps by keys and takes a sum, and the range card follows", function()
    local folder <close> = shell.folder(range.files())
    local screen <close> = Screen.open(folder, "range.lua")
    screen:click(screen:place "range")
    local x, y = screen:place "ball.speed"
    screen:xdotool("keydown", "shift", "mousemove", x, y, "mousedown", "1")
    screen:await "viewer.ui.held == 'ball.speed'"
    screen:xdotool("mousemove_relative", "5", "0", "mouseup", "1", "keyup", "shift")
    screen:await "world:rules('ball').speed == 10.05 and not viewer.ui.held"
    screen:key "Right"
    screen:await "world:rules('ball').speed == 10.15"
    screen:key "shift+Left"
    screen:await "world:rules('ball').speed == 10.14"
    assert.matches("^ball.speed", screen:ask "viewer.ui.tooltip.title")

    screen:click(screen:place "ball.speed:text")
    screen:await "viewer.ui.typing ~= nil"
    screen:enter "(100+80)*0.0254"
    screen:await "viewer.panel_state.Range.curves.ball.card.speed[1] == 4.572"
    assert.is_true(screen:ask "#viewer.panel_state.Range.ghosts > 0")
  end)

  it("adds a row to a weapon's falloff, and drags it", function()
    local folder <close> = shell.folder(range.files())
    folder:write("range.lua", range.edited("lifetime = 60", "falloff = { { 10, 1 } }"))
    local screen <close> = Screen.open(folder, "range.lua")
    screen:click(screen:place "ball.falloff:add")
    screen:await "viewer.ui.places['ball.falloff:2:share'] ~= nil"
    screen:drag("ball.falloff:2:share", 0.5, 0)
    screen:await "session.run.controls.changed['ball.falloff'] == '10 1; 20 0'"
  end)

  it("shows a plan, measures and plays a route in it, and moves its cut by key", function()
    local map = [[return { meshes = { { box = { min = { -10, -1, -10 }, max = { 10, 0, 10 } } },
      { box = { min = { -10, 3, -10 }, max = { 10, 4, 10 } } } }, markers = { spawn = { position = { 0, 0, 0 } } } }]]
    local folder <close> = shell.folder { ["hall.map.lua"] = map }
    local screen <close> = Screen.open(folder, "hall.map.lua")
    screen:key "m"
    screen:await "viewer.plan ~= nil and not viewer.captured"
    screen:click(screen:place "ruler")
    screen:click(500, 300)
    screen:await "viewer.ruler ~= nil and viewer.ruler.from ~= nil"
    screen:click(620, 390)
    screen:await "viewer.ruler.fixed"
    assert.near(150 / 720 * screen:ask "viewer.plan.span", screen:ask "(viewer.ruler:lengths())", 1e-6)
    assert.near(0, screen:ask "viewer.pointed.y", 1e-9)
    screen:key "Escape"
    screen:click(screen:place "heat:reach")
    screen:await "viewer.heat_map ~= nil and viewer.heat_map.picture ~= nil"
    screen:click(700, 360)
    screen:await "viewer.heat_map.playback ~= nil"
    local times = "viewer.heat_map.playback.times"
    assert.near(60 / 720 * screen:ask "viewer.plan.span" / 5, screen:ask(times .. "[#" .. times .. "]"), 0.1)
    screen:xdotool("keydown", "Prior")
    screen:await "viewer.pointed.y == 4"
    screen:xdotool("keyup", "Prior")
  end)

  it("shows the same shot under a saved rule, and outlives a broken save and half a map", function()
    local folder <close> = shell.folder(range.files())
    local screen <close> = Screen.open(folder, "range.lua")
    fire(screen, 1)
    pause(screen)
    local tick = screen:ask "world.tick"

    folder:write("weapon.lua", range.weapon(2))
    screen:await("math.abs(" .. SPEED .. " - 2) < 1e-9")
    assert.are.equal(tick, screen:ask "world.tick")
    assert.are.equal(1, screen:ask "#session.ghosts")

    folder:write("weapon.lua", "return {\n speed = = }")
    screen:await "viewer:problem() ~= nil"
    assert.matches("weapon.lua:2:", screen:ask "viewer:problem()", 1, true)
    assert.near(2, screen:ask(SPEED), 1e-9)
    folder:write("weapon.lua", range.weapon(3))
    screen:await("not viewer:problem() and math.abs(" .. SPEED .. " - 3) < 1e-9")

    folder:write("range.obj", range.MAP:sub(1, #range.MAP // 2 + 3))
    screen:await "viewer:problem() ~= nil"
    assert.matches("range.obj", screen:ask "viewer:problem()", 1, true)
    assert.near(30, screen:ask "world:raycast({ 0, 0, 10 }, { 0, 0, -90 }).distance", 1e-6)
    folder:write("range.obj", (range.MAP:gsub("%-20", "-30")))
    screen:await "not viewer:problem() and world:raycast({ 0, 0, 10 }, { 0, 0, -90 }).distance > 39"
  end)

  it("stops an endless loop at its line, and recovers on the next save", function()
    local folder <close> = shell.folder(range.files())
    local screen <close> = Screen.open(folder, "range.lua")
    folder:write("range.lua", range.edited("--TICK", "while true do pcall(math.abs, 1) end"))
    screen:await "viewer:problem() ~= nil"
    assert.matches("range.lua:16: .* endless loop", screen:ask "viewer:problem()")
    folder:write("range.lua", range.SCENARIO)
    screen:await "not viewer:problem()"
  end)

  it("rewinds to an earlier hash, by key and by the timeline", function()
    local folder <close> = shell.folder(range.files())
    local screen <close> = Screen.open(folder, "range.lua", "--set", "rate=20")
    screen:key "space"
    screen:await "world.tick > 20"
    pause(screen)
    local tick, hash = screen:ask "world.tick", screen:ask "world:hash()"
    screen:xdotool("key", "F8", "F8")
    screen:await("world.tick == " .. tick + 2)
    local later = screen:ask "world:hash()"
    assert.are_not.equal(hash, later)
    screen:xdotool("key", "F7", "F7")
    screen:await("world.tick == " .. tick)
    assert.are.equal(hash, screen:ask "world:hash()")

    screen:drag("timeline", 0.9, 0.001)
    screen:await "world.tick == 0"
    screen:drag("timeline", 0.1, 0.999)
    screen:await("world.tick == " .. tick + 2)
    assert.are.equal(later, screen:ask "world:hash()")
  end)

  it("replays its own recording to the same hash, without a window and with one", function()
    local folder <close> = shell.folder(range.files())
    local recorded
    do
      local screen <close> = Screen.open(folder, "range.lua", "--record", "run.rec", "--seed", "5")
      fire(screen, 1)
      screen:xdotool("mousedown", "3", "mousemove_relative", "40", "10", "key", "w", "mouseup", "3")
      screen:drag("ball.speed", 0.2, 0.3)
      fire(screen, 2)
      screen:click(screen:place "index:grid")
      screen:drag("rate", 0.1, 0.5)
      screen:key "F3"
      screen:await "viewer.ui.typing ~= nil"
      screen:enter "world.data.typed = world:fire('ball', {position={0,0,0}, direction={1,0,0}})"
      screen:await "world.data.typed ~= nil and world.data.typed.age > 0.1"
      recorded = screen:quit()
    end
    assert.are.equal(0, recorded.status, recorded.err)
    local hash = recorded.out:match "hash: %x+"
    local replayed = folder:carom("range.lua", "--headless", "--replay", "run.rec", "--replay-console")
    assert.are.equal(hash, replayed.out:match "hash: %x+", replayed.err)

    local files = range.files()
    files["run.rec"] = folder:read "run.rec"
    local other <close> = shell.folder(files)
    local screen <close> = Screen.open(other, "range.lua", "--replay", "run.rec", "--replay-console")
    screen:await "viewer.paused"
    assert.are.equal(hash, screen:quit().out:match "hash: %x+")
  end)

  it("walks, turns and shoots in a map, and leaves the player in place when the map is saved", function()
    local map = [[return { meshes = { { box = { min = { -40, -1, -40 }, max = { 40, 0, %d } } } },
      markers = { spawn = { position = { 0, 0, 0 } } } }]]
    local folder <close> = shell.folder { ["floor.map.lua"] = map:format(40) }
    local screen <close> = Screen.open(folder, "floor.map.lua")
    screen:await "viewer.captured"
    screen:xdotool("keydown", "w")
    screen:await "world:actors()[1].position.z < -1"
    screen:xdotool("keyup", "w", "mousemove_relative", "100", "0", "mousemove_relative", "100", "0", "click", "1")
    screen:await "#world:bullets() == 1 and world:actors()[1].velocity:length() == 0"
    assert.is_true(screen:ask "world:bullets()[1].velocity.x > 1")
    local z, target = screen:ask "world:actors()[1].position.z", screen:ask "world.camera.target.x"

    folder:write("floor.map.lua", map:format(60))
    screen:await "world:ground { 0, 1, 50 } ~= nil"
    assert.near(z, screen:ask "world:actors()[1].position.z", 1e-3)
    assert.near(target, screen:ask "world.camera.target.x", 1e-3)
  end)
end)
