local carom = require "carom"
local Driver = require "support.driver"
local arithmetic = require "carom.scenario.arithmetic"
local canvas = require "carom.ui.canvas"
local range = require "support.range_scenario"
local range_card = require "carom.viewer.range_card"
local shell = require "support.shell"
local table_text = require "carom.scenario.table_text"

local TWO_WEAPONS = [[
return {
  camera = { position = { 0, 2, 10 }, target = { 0, 2, 0 } },
  tweaks = { automatic = { "", choices = { "", "ball", "dart", "both" } } },
  projectiles = { ball = { speed = 10 }, dart = { speed = 50 } },
  tick = function(world, input)
    for _, kind in ipairs { "ball", "dart" } do
      local automatic = world.tweaks.automatic == kind or world.tweaks.automatic == "both"
      if input:pressed(kind:sub(1, 1)) or automatic and world.tick % 10 == #kind % 2 then
        world:fire(kind, { position = { 0, 0, 0 }, direction = { 0, 0, -1 } })
      end
    end
  end,
}
]]

-- Two storeys under a roof, and a wall from x = 2 to 3 on the lower.
local HOUSE = [[
return {
  meshes = {
    { box = { min = { -8, -1, -8 }, max = { 8, 0, 8 } } },
    { box = { min = { 2, 0, -8 }, max = { 3, 3, 8 } } },
    { box = { min = { -8, 3, -8 }, max = { 8, 3.5, 8 } } },
    { box = { min = { -8, 7, -8 }, max = { 8, 7.5, 8 } } },
  },
  markers = { spawn = { position = { 0, 0, 0 } }, flag = { position = { -4, 3.5, 5 }, yaw_deg = 90 } },
}
]]

local WALL_AND_BLAST = [[
local carom = require "carom"
return {
  projectiles = {
    round = {
      gravity_scale = 0, penetration = 1, damage = 40, damage_kept = 0.5 ^ 5, speed_kept = 0.9 ^ 5,
      blast_radius = 5, blast_damage = 100,
    },
  },
  setup = function(world)
    world:material("wood", { hardness = 2 })
    world:add(carom.mesh.box { min = { -9, 0, -2.1 }, max = { 9, 3, -2 } }, { material = "wood" })
    world:add(carom.mesh.box { min = { -9, 0, -11 }, max = { 9, 3, -10 } })
    world:add(carom.mesh.box { min = { -1.2, 0, -10 }, max = { -1, 3, -5 } })
    world:actor { name = "near", position = { 2.4 * 0.6, 0, -10 + 2.4 * 0.8 }, kinematic = true }
    world:actor { name = "hidden", position = { -2.4 * 0.8, 0, -10 + 2.4 * 0.6 }, kinematic = true }
    world:fire("round", { position = { 0, 0.9, 0 }, direction = { 0, 0, -1 } })
  end,
}
]]

describe("a typed sum", function()
  it("follows the usual precedence", function()
    for typed, value in pairs {
      ["180*0.0254"] = 4.572, ["1+2*3"] = 7, ["(1+2)*3"] = 9, ["8/4/2"] = 1, ["1-2-3"] = -4, ["2^3^2"] = 512,
      ["-2^2"] = -4, ["2^-1"] = 0.5, ["2*-3"] = -6, [" 1,5 + .5 "] = 2, ["1e3/4"] = 250, ["2e-1-1"] = -0.8,
    } do
      assert.are.equal(value, arithmetic(typed), typed)
    end
  end)

  it("is refused if it is anything else", function()
    for _, typed in ipairs { "", "1+", "(1", "1)", "1 2", "1..2", "os.exit()", "#'a'", "1/0", "0/0", ("("):rep(1e5) } do
      assert.is_nil(arithmetic(typed), typed:sub(1, 20))
    end
  end)
end)

describe("the console's text of a table", function()
  it("reads back as the whole table, in lines that fit", function()
    local whole = { list = {}, ["a b"] = true, deep = { { { { { "x" } } } } }, [2.5] = "y" }
    for number = 1, 100 do
      whole.list[number], whole["key" .. number] = number / 8, number
    end
    local written = table_text(whole)
    assert.are.same(whole, load("return " .. written)())
    assert.is_nil(written:find(("[^\n]"):rep(63)))
  end)

  it("says what it leaves out", function()
    local ring, long = {}, {}
    ring.next = ring
    for number = 1, 6000 do
      long[number] = 0
    end
    assert.are.equal("{ next = <cycle> }", table_text(ring))
    assert.matches("... 1000 more", table_text(long), 1, true)
  end)
end)

describe("a range card", function()
  local function card_of(rules, distance, options, heading)
    local world = carom.world(options)
    world:define("round", rules)
    return range_card.measure(range_card.trial(world, "round", heading), distance)
  end

  it("has the drop of a parabola, and a gap where the round has ended", function()
    local fails = function() error "a hook ran" end
    local card = card_of({ speed = 50, lifetime = 1.5, spread_deg = 9, pellets = 5, on_tick = fails }, 100)
    for number, distance in ipairs(card.distance) do
      if distance < 75 then
        assert.near(9.81 / 2 * (distance / 50) ^ 2, card.drop[number], 1e-6)
        assert.near(distance / 50, card.time[number], 1e-6)
      else
        assert.is_false(card.drop[number])
      end
    end
  end)

  it("has the speed of quadratic drag", function()
    local card = card_of({ speed = 800, drag = 0.001, gravity_scale = 0 }, 500)
    for number, distance in ipairs(card.distance) do
      assert.near(800 * math.exp(-0.001 * distance), card.speed[number], 0.05)
    end
  end)
end)

describe("a range card in a wind", function()
  it("drifts by the crosswind times the lag, whichever way it heads, and has the falloff's damage", function()
    local world = carom.world { wind = { 0, 0, 4 }, gravity = { 0, 0, 0 } }
    world:define("round", { speed = 800, drag = 0.001, damage = 50, falloff = { { 100, 1 }, { 300, 0.5 } } })
    local card = range_card.measure(range_card.trial(world, "round", carom.vec3(1, 0, 0)), 500)
    for number, distance in ipairs(card.distance) do
      assert.near(4 * (card.time[number] - distance / 800), card.drift[number], 1e-3)
      assert.near(50 - 25 * math.max(0, math.min(1, (distance - 100) / 200)), card.damage[number], 1e-3)
    end
  end)
end)

describe("a setting", function()
  local PLANK = [[
    local carom = require "carom"
    return {
      projectiles = { round = { penetration = 1, gravity_scale = 0 } },
      setup = function(world)
        world:add(carom.mesh.box { min = { -1, -1, -2.1 }, max = { 1, 1, -2 } }, { material = "oak.001" })
        world:add(carom.mesh.box { min = { -1, -1, -3.1 }, max = { 1, 1, -3 } }, { material = "plain" })
        world:material("oak.001", { hardness = 3, friction = 0.5 })
        world.data.hits = world:predict("round", { position = { 0, 0, 0 }, direction = { 0, 0, -1 } }).hits
      end,
      tick = function(world) world.wind = { 1, 0, 2 } end,
    }]]

  it("of a material or of the wind holds over what the script says later", function()
    local folder <close> = shell.folder { ["plank.lua"] = PLANK }
    local set = { "material.oak.001.hardness=2", "material.plain.hardness=2*2", "wind.x=-5" }
    local world = carom.scenario(folder:path "plank.lua", { set = set })
    assert.near(0.2, world.data.hits[1].cost, 1e-6)
    assert.near(0.4, world.data.hits[2].cost, 1e-6)
    assert.are.equal(0.5, world:materials()["oak.001"].friction)
    world:step(2)
    assert.are.equal(carom.vec3(-5, 0, 2), world.wind)
    local refusal = folder:carom("plank.lua", "--headless", "--set", "material.plane.hardness=2").err
    assert.matches("did you mean 'material.plain.hardness'", refusal, 1, true)
  end)
end)

describe("the panels", function()
  local folder
  before_each(function() folder = shell.folder(range.files()) end)
  after_each(function() folder:__close() end)

  local function open(name, source)
    if source then folder:write(name, source) end
    return Driver.open(folder:path(name))
  end

  it("drag finely with Shift, step by the arrows, and take a sum", function()
    local driver = open "range.lua"
    local function speed() return driver:world():rules("ball").speed end
    local x, y = driver:place "ball.speed"
    driver:send("down", "left shift")
    driver:drag(x, y, x + 7, y)
    assert.are.equal(10.07, speed())
    driver:key "left"
    assert.are.equal(10.06, speed())
    driver:send("up", "left shift")
    local eye = driver.viewer:camera().position
    driver:key "right"
    assert.are.same({ 10.16, eye }, { speed(), driver.viewer:camera().position })
    driver:type_value("ball.speed", "180*0.0254")
    assert.are.equal(4.572, speed())
  end)

  it("turn to the weapon that is fired, but not back and forth, and keep it over a reload", function()
    local driver = open("two.lua", TWO_WEAPONS)
    local function shown()
      driver:frames()
      return driver.viewer.ui.places["dart.speed"] and "dart" or "ball"
    end
    driver.session:edit { "set", "automatic", "dart" }
    driver:ticks(12)
    assert.are.equal("dart", shown())
    driver.session:edit { "set", "automatic", "both" }
    for _ = 1, 4 do
      driver:ticks(4)
      assert.are.equal("dart", shown())
    end
    driver.session:edit { "set", "automatic", "" }
    driver:key "b"
    assert.are.equal("ball", shown())
    driver:click(driver:place "kind:dart")
    driver:reload()
    assert.are.equal("dart", shown())
  end)

  it("redraw the range card during a drag, which leaves one ghost, and compare weapons", function()
    local driver = open("two.lua", TWO_WEAPONS)
    driver:click(driver:place "range")
    driver:click(driver:place "compare:dart")
    local state, x, y = driver.viewer.panel_state.Range, driver:place "ball.speed"
    driver:move(x, y)
    driver:send("down", "mouse_left")
    for step = 1, 2 do
      driver:move(x + 5 * step, y)
      driver:ticks(60)
      driver:frames(2)
      assert.near(driver:world():rules("ball").speed, state.curves.ball.card.speed[1], 1e-9)
    end
    assert.are.same({ 1, 10, 50 }, { #state.ghosts, state.ghosts[1].card.speed[1], state.curves.dart.card.speed[1] })
  end)

  it("change the wind and a material, and reset them", function()
    local driver = open "range.lua"
    driver:click(driver:place "Tweaks")
    driver:click(driver:place "Wind and materials")
    driver:frames()
    driver:type_value("wind.z", "3")
    driver:type_value("material.steel.bounciness", "none")
    assert.are.same({ 3, false }, { driver:world().wind.z, driver:world():materials().steel.bounciness })
    driver:key "f11"
    assert.are.same({ 0, {} }, { driver:world().wind.z, driver:world():materials() })
  end)

  it("tell what a shot pierced and did, and whom its blast reached", function()
    local driver = open("blast.lua", WALL_AND_BLAST)
    driver:ticks(30)
    driver.viewer:explain(1)
    local written = driver:text()
    for _, expected in ipairs {
      "0.1 m thick, cost 0.2, 0.8 left", "100.0 to 90.0 m/s", "damage 40", "damage 20", "would cost 1, had 0.8",
      "near, at 2.00 m: share 0.60, damage 60", "hidden, at 2.00 m: covered",
    } do
      assert.matches(expected, written, 1, true)
    end
  end)

  it("list measures that are named alike under one chart", function()
    local noting = "world:measure('time.a', world.tick); world:measure('time.b', 12345)"
    local driver = open("range.lua", range.edited("--TICK", noting))
    driver:ticks(3)
    driver:key "f6"
    assert.matches("\ncount\nmean\nlast\na\n5\n2\n4\nb\n5\n12345\n12345\ntime\n", driver:text())
  end)

  it("plot measures once there are any", function()
    local noting = "if world.tick > 5 then world:measure('t', world.time) end"
    local driver = open("range.lua", range.edited("--TICK", noting))
    local panel = driver.viewer.layout.named.Measures
    assert.is_false(panel.open)
    driver:ticks(20)
    driver:frames(2)
    local place, blue = panel.place, 0
    for y = place.y // 1, place.y + place.height - 1 do
      local pixel = canvas.pixel(driver.viewer.draw, place.x + place.width // 3, y)
      if pixel & 0xff > 0xc0 and pixel >> 16 < 0x60 then blue = blue + 1 end
    end
    assert.is_true(blue > 0)
  end)

  it("cut a plan at any height, read coordinates in it, and measure between two clicks", function()
    local driver = open("house.map.lua", HOUSE)
    local viewer = driver.viewer
    assert.is_true(viewer.layout.named.Counters.folded and viewer.layout.named["Index and detection"].folded)
    driver:key "m"
    driver:frames()
    local function brightness(point)
      local x, y = canvas.project(viewer.draw, point)
      return canvas.pixel(viewer.draw, x // 1, y // 1) & 0xff
    end
    assert.is_true(brightness { 2, 0, 4.4 } < 60 and brightness { 1.5, 0, 4.4 } > 100)
    for cut, floor in pairs { ["2"] = 0, ["5"] = 3.5, ["8"] = 7.5 } do
      driver:type_value("cut", cut)
      driver:move(canvas.project(viewer.draw, { -1, 0, -3 }))
      driver:frames()
      assert.near(carom.vec3(-1, floor, -3), viewer.pointed, 0.08)
    end
    driver:click(driver:place "ruler")
    driver:click(canvas.project(viewer.draw, { -1, 0, -3 }))
    driver:click(canvas.project(viewer.draw, { 2, 0, 1 }))
    assert.near(5, viewer.ruler:lengths(), 0.08)
    assert.are.equal(0, #driver:world():bullets())
  end)

  it("take the player to a marker, and change the player's size", function()
    local driver = open("house.map.lua", HOUSE)
    driver:key "escape"
    driver:type_value("player_height", "0.9")
    driver:click(driver:place "Markers")
    driver:frames()
    driver:click(driver:place "marker:flag")
    local actors, camera = driver:world():actors(), driver.viewer:camera()
    assert.are.same({ 1, 0.9 }, { #actors, actors[1].height })
    assert.near(carom.vec3(-4, 4.3, 5), camera.position, 0.01)
    assert.near(carom.direction(90, 0), camera.target - camera.position, 1e-6)
  end)
end)

describe("a heat map", function()
  -- A floor with a wall across it at x = 2, and a ledge 1 m high at its far end.
  local YARD = [[return { markers = { spawn = { position = { 0, 0, 0 } } }, meshes = {
    { box = { min = { -4, -1, -4 }, max = { 4, 0, 4 } } },
    { box = { min = { 2, 0, -20 }, max = { 2.2, 3, %s } } },
    { box = { min = { -4, 0, -4 }, max = { -2, 1, 4 } } } } }]]

  local function settle(driver)
    repeat
      driver:ticks(1)
    until not driver.viewer.heat_map.work
    return driver.viewer.heat_map
  end

  local function value_at(heat, point)
    local number = heat:spot_at(carom.vec3(point))
    return number and heat.picture.values[number]
  end

  local function open(folder, mode)
    local driver = Driver.open(folder:path "yard.map.lua")
    driver:key "m"
    driver:frames()
    driver:click(driver:place("heat:" .. mode))
    return driver, settle(driver)
  end

  it("of reach follows a slider and a reload, and plays the route to a clicked spot", function()
    local folder <close> = shell.folder { ["yard.map.lua"] = YARD:format(20) }
    local driver, heat = open(folder, "reach")
    assert.near(3 / 5, value_at(heat, { 0, 0, 3 }), 0.06)
    assert.is_not_nil(value_at(heat, { -3.5, 1, 0 }))
    driver:type_value("jump_speed", "2")
    assert.is_nil(value_at(settle(driver), { -3.5, 1, 0 }))

    driver:click(canvas.project(driver.viewer.draw, { 0, 0, 3 }))
    driver:ticks(16)
    assert.near(carom.vec3(0, 0, 5 * heat.playback.clock), heat.playback:position(), 0.2)
    assert.is_true(heat.playback.clock > 0.1)
    assert.are.equal(1, #driver:world():actors())

    assert.is_nil(value_at(heat, { 3.5, 0, 0 }))
    folder:write("yard.map.lua", YARD:format(1))
    driver:reload()
    assert.is_not_nil(value_at(settle(driver), { 3.5, 0, 0 }))
  end)

  it("of threat follows a rule, and plays the shot to a clicked spot", function()
    local folder <close> = shell.folder { ["yard.map.lua"] = YARD:format(2.5) }
    local driver, heat = open(folder, "threat")
    assert.are.same({ 30, false }, { value_at(heat, { 0, 0, 3 }), value_at(heat, { 3, 0, -3 }) })
    driver.session:edit { "set", "rifle.penetration", 1 }
    assert.are.equal(30, value_at(settle(driver), { 3, 0, -3 }))
    driver:click(canvas.project(driver.viewer.draw, { 3, 0, -3 }))
    local points = heat.playback.points
    assert.near(carom.vec3(3, 0, -3), points[#points] * carom.vec3(1, 0, 1), 0.8)
    assert.are.same({ #points, 0 }, { #heat.playback.times, #driver:world():bullets() })
  end)

  it("of exposure is lower behind a wall, and starts where Shift and a click say", function()
    local folder <close> = shell.folder { ["yard.map.lua"] = YARD:format(2.5) }
    local driver, heat = open(folder, "exposure")
    assert.is_true(value_at(heat, { 3, 0, -3 }) < 0.3 and value_at(heat, { 0, 0, -3 }) > 0.6)
    driver:send("down", "left shift")
    driver:click(canvas.project(driver.viewer.draw, { 3, 0, -3 }))
    assert.near(carom.vec3(3, 0, -3), settle(driver).picture.spots[1].position, 0.5)
  end)
end)

describe("the player of a map", function()
  it("has the game's size, and so climbs steps of 16 units", function()
    local function brush(x, height)
      local form = "{\n( X 0 0 ) ( X 1 0 ) ( X 0 1 ) a 0 0 0 1 1\n( 900 0 0 ) ( 900 0 1 ) ( 900 1 0 ) a 0 0 0 1 1\n"
        .. "( 0 -99 0 ) ( 0 -99 1 ) ( 1 -99 0 ) a 0 0 0 1 1\n( 0 99 0 ) ( 1 99 0 ) ( 0 99 1 ) a 0 0 0 1 1\n"
        .. "( 0 0 -9 ) ( 1 0 -9 ) ( 0 1 -9 ) a 0 0 0 1 1\n( 0 0 H ) ( 0 1 H ) ( 1 0 H ) a 0 0 0 1 1\n}\n"
      return (form:gsub("[XH]", { X = x, H = height }))
    end
    local stairs = '{\n"classname" "worldspawn"\n' .. brush(-99, 0) .. brush(64, 16) .. brush(96, 32) .. "}\n"
      .. '{\n"classname" "info_player_start"\n"origin" "0 0 24"\n}\n'
    local folder <close> = shell.folder { ["stairs.map"] = stairs }
    local driver = Driver.open(folder:path "stairs.map")
    driver:send("down", "w")
    driver:ticks(60)
    assert.near(1, driver:world():actors()[1].position.y, 0.01)
  end)

  it("looks where a teleporter turns them, and keeps their weapon over a reload", function()
    local folder <close> = shell.folder { ["gate.map.lua"] = [[return {
      meshes = { { box = { min = { -30, -1, -30 }, max = { 30, 0, 30 } } } },
      regions = { gate = { min = { -1, 0, -3 }, max = { 1, 2, -2 },
        properties = { classname = "trigger_teleport", target = "exit" } } },
      markers = { spawn = { position = { 0, 0, 0 } }, exit = { position = { 20, 0, 9 }, yaw_deg = 90 } } }]] }
    local driver = Driver.open(folder:path "gate.map.lua")
    driver:key "2"
    driver:send("down", "w")
    driver:ticks(60)
    local camera = driver.viewer:camera()
    assert.near(carom.direction(90, 0), camera.target - camera.position, 1e-6)
    assert.is_true(camera.position.x < 19 and camera.position.z > 8.5)
    driver:reload()
    driver:frames(2)
    assert.are.same({ "grenade", "grenade" }, { driver:world().tweaks.weapon, driver.viewer.weapon.kind })
  end)
end)

describe("the scene", function()
  it("shows an actor's parts where it faces, and a pool's surface", function()
    local Scene = require "carom.viewer.scene"
    local world, draw, scene = carom.world(), canvas.new(200, 200), Scene.new()
    world:actor { yaw_deg = 90, parts = {
      shield = { min = { -0.3, 0.5, -1.2 }, max = { 0.3, 1.5, -1 } },
      arm = { from = { 0.5, 1, 0 }, to = { 1.5, 1, 0 }, radius = 0.15 },
    } }
    world:volume({ min = { 1, -1, 1 }, max = { 2, 0, 2 } }, { drag = 0.5 })
    scene:draw_solids(draw, world, { position = carom.vec3(0, 5, 0), target = carom.vec3(), ortho = true })
    local sky = canvas.pixel(draw, 0, 0)
    scene:draw_overlays(draw, world, nil, {})
    for point, is_drawn in pairs {
      [{ -1.1, 1, 0.2 }] = true, [{ 1.1, 1, 0.2 }] = false, [{ 0, 1, -1.4 }] = true, [{ 0, 1, 1.4 }] = false,
      [{ 1.3, 0, 1.6 }] = true, [{ 0.2, 1, 0.2 }] = false,
    } do
      local x, y = canvas.project(draw, point)
      assert.are.equal(is_drawn, canvas.pixel(draw, x // 1, y // 1) ~= sky, table.concat(point, " "))
    end
  end)
end)

describe("labels", function()
  it("at one point stand above each other, and the fifth is left out, as is one under a panel", function()
    local drawing = require "carom.viewer.draw"
    local function rows_covered(count, panel)
      local draw, rows = canvas.new(100, 300), 0
      canvas.begin_frame(draw, { position = { 0, 0, 5 }, target = { 0, 0, 0 } }, false, false)
      for _ = 1, count do
        draw:label({ 0, 0, 0 }, "    ")
      end
      if panel then drawing.take_room(draw, panel) end
      drawing.finish(draw)
      for y = 0, 149 do
        if canvas.pixel(draw, 54, y) ~= canvas.pixel(draw, 0, y) then rows = rows + 1 end
      end
      return rows
    end
    assert.are.same({ 20, 40, 80 }, { rows_covered(1), rows_covered(2), rows_covered(5) })
    assert.are.equal(0, rows_covered(1, { x = 0, y = 0, width = 45, height = 300 }))
  end)
end)
