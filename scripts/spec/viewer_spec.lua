local carom = require "carom"
local Driver = require "support.driver"
local Watcher = require "carom.viewer.watcher"
local canvas = require "carom.ui.canvas"
local range = require "support.range_scenario"
local shell = require "support.shell"
local trails = require "carom.viewer.trails"
local viewing = require "carom.viewer"

local function open(folder, source)
  if source then folder:write("range.lua", source) end
  return Driver.open(folder:path "range.lua")
end

local function seek(driver, tick)
  driver.session:seek(tick)
  driver.session:work(10)
end

describe("the viewer", function()
  local folder
  before_each(function() folder = shell.folder(range.files()) end)
  after_each(function() folder:__close() end)

  it("changes bullets in flight, and refuses a wrong value", function()
    local driver = Driver.open(folder:path "range.lua", 960, 600)
    driver:key "space"
    driver:type_value("ball.gravity_scale", "0,5")
    driver:ticks(10)
    assert.is_true(driver:world():bullets()[1].velocity.y < -0.5)
    driver:type_value("ball.speed", "-1")
    assert.matches("'ball.speed' must be a number from 0", driver.viewer.notices[1].message)
    assert.are.equal(10, driver:world():rules("ball").speed)
  end)

  it("lets a drag turn a fly camera, but not a fixed one", function()
    for mode, turns in pairs { fly = true, fixed = false } do
      for _, button in ipairs { "mouse_right", "mouse_middle" } do
        local driver = open(folder, range.edited("camera = {", ("camera = { mode = %q,"):format(mode)))
        driver:move(300, 200)
        driver:send("down", button)
        driver:move(350, 200)
        driver:frames()
        local camera = driver.viewer:camera()
        assert.are.equal(turns, math.abs(camera.target.x - camera.position.x) > 0.1)
      end
    end
  end)

  it("passes the right and middle buttons to the script", function()
    local watching = 'world.data = { input:down "mouse_right", input:down "mouse_middle" }'
    local driver = open(folder, range.edited("--TICK", watching))
    driver:move(300, 200)
    driver:send("down", "mouse_right")
    driver:ticks(2)
    assert.are.same({ true, false }, driver:world().data)
    driver:send("up", "mouse_right")
    driver:send("down", "mouse_middle")
    driver:ticks(2)
    assert.are.same({ false, true }, driver:world().data)
  end)

  it("has a control for every rule", function()
    local driver = Driver.open(folder:path "range.lua", 900, 900)
    driver:click(driver:place "all")
    for _, rule in ipairs { "bounciness", "max_bounces", "max_distance", "color" } do
      assert.is_not_nil(driver.viewer.ui.places["ball." .. rule .. ":text"], rule)
    end
    assert.matches("\nLaunch\nspeed\n.*\nFlight\n.*\nContact\n.*\nDamage\n", driver:text())
    driver:move(driver:place "ball.speed")
    assert.matches("ball.speed %(m/s%)\n%u", driver:text())
    for rule in pairs(driver:world():rules "ball") do
      assert.is_not_nil(driver.viewer.ui.places["ball." .. rule .. ":text"], rule)
    end
  end)

  it("reloads to the same hash, whatever was drawn, typed and steered meanwhile", function()
    local driver = open(folder, range.edited("--DRAW", "world.camera.position = { 9, 9, 9 }"))
    driver:type_value("rate", "20")
    driver:send("wheel", "", 0, 0, 0, 1)
    driver:click(300, 200)
    driver:key "f3"
    driver:enter "world:bullets()[1]:destroy()"
    driver:ticks(20)
    local old = driver:world()
    driver:reload()
    assert.are_not.equal(old, driver:world())
    assert.are.equal(old:hash(), driver:world():hash())
  end)

  it("keeps tweaks and the camera over a reload, except what the save changed", function()
    local driver = open(folder)
    driver:type_value("ball.speed", "20")
    driver:type_value("rate", "3")
    driver.viewer.camera_control:place(carom.vec3(1, 2, 3), carom.vec3())
    folder:write("weapon.lua", range.weapon(30))
    driver:reload()
    assert.are.same({ 30, 3 }, { driver:world():rules("ball").speed, driver:world().tweaks.rate })
    assert.are.equal(carom.vec3(1, 2, 3), driver.viewer:camera().position)
    folder:write("range.lua", range.edited("{ 0, 2, 10 }", "{ 0, 5, 10 }"))
    driver:reload()
    assert.are.equal(carom.vec3(0, 5, 10), driver.viewer:camera().position)
  end)

  it("reads a map again only when it has changed, and shares no table of it between runs", function()
    local setup = "setup = function(world, map) world.data = { map.bodies[1].mesh, map.warnings.seen } "
      .. "map.warnings.seen = true end, tick ="
    local driver, reads = open(folder, range.edited("tick =", setup)), 0
    local add = driver.session.watcher.add
    function driver.session.watcher.add(watcher, path)
      if path:find "obj$" then reads = reads + 1 end
      add(watcher, path)
    end
    driver:reload()
    assert.are.equal(0, reads)
    assert.is_nil(driver:world().data[2])
    folder:write("range.obj", range.MAP .. "f 1 2 3\n")
    driver:reload()
    assert.are.equal(3, driver:world().data[1]:triangle_count())
  end)

  it("fires the same shots again under new values, with the old trails as ghosts", function()
    local driver = open(folder)
    driver:key "space"
    driver:ticks(30)
    driver:key "f6"
    local flown = driver:world():bullets()[1].distance
    driver:type_value("ball.speed", "20")
    driver:key "f5"
    assert.near(2 * flown, driver:world():bullets()[1].distance, 1e-9)
    assert.near(flown, driver.session.ghosts[1][1]:distance(driver.session.ghosts[1][2]), 1e-9)
  end)

  it("plays the recorded future after a rewind, until the user takes over", function()
    local driver = open(folder)
    driver:ticks(10)
    driver:key "space"
    driver:ticks(10)
    local tick, hash = driver:world().tick, driver:world():hash()
    seek(driver, 5)
    driver:ticks(tick - 5)
    assert.are.equal(hash, driver:world():hash())
    seek(driver, 5)
    driver:key "space"
    driver:ticks(tick)
    assert.are.equal(1, #driver:world():bullets())
    assert.near(5 / 60, trails.shot(driver:world(), 1, 0).time, 1e-12)
  end)

  it("keeps the last good run through an error in any callback, and recovers", function()
    local driver = open(folder)
    local good = driver:world()
    for _, place in ipairs { "--TICK", "local weapon" } do
      folder:write("range.lua", range.edited(place, "error 'oops' --"))
      assert.matches("range.lua:%d+: oops", driver:reload())
      assert.are.equal(good, driver:world())
    end
    folder:write("range.lua", range.edited("--DRAW", "error 'oops'"))
    driver:reload()
    driver:frames()
    assert.matches("range.lua:20: oops", driver.viewer:problem())
    folder:write("range.lua", range.SCENARIO)
    driver:reload()
    driver:frames()
    assert.is_nil(driver.viewer:problem())
  end)

  it("stops an endless loop in a hook, a coroutine or the console", function()
    for _, loop in ipairs {
      "world:fire({ on_tick = function() while true do end end }, { position = { 0, 0, 0 }, velocity = { 0, 0, 0 } })",
      "world:start(function(wait) wait(0) repeat until false end)",
    } do
      local driver = open(folder, range.edited("--TICK", "if world.tick == 3 then " .. loop .. " end"))
      driver.session.patience = 0.02
      driver:ticks(5)
      assert.matches("range.lua:16: .*endless loop", driver.viewer:problem())
      assert.matches("endless loop", driver.session:edit { "console", "while true do end" })
    end
  end)

  it("explains the shot under the cursor", function()
    local driver = open(folder)
    driver:key "space"
    driver:ticks(200)
    driver:key "f6"
    driver:click(canvas.project(driver.viewer.draw, { 1, 1, 0 }))
    local explanation = driver.viewer.explanation
    local contact = explanation.shot.contacts[1]
    assert.are.same({ "steel", "bounce", "bounciness" }, { contact.material, contact.response, contact.decided_by })
    assert.near(carom.vec3(0, 0, -10), contact.arrival, 1e-9)
    assert.near(carom.vec3(0, 0, 5), contact.departure, 1e-9)
    assert.near(3, contact.time - explanation.shot.time, 1e-6)
    assert.is_true(explanation.triangle_count > 0)
  end)

  it("drags and folds a panel, and keeps clicks on it from the script", function()
    local driver = open(folder)
    local panel = driver.viewer.layout.named.Counters
    local x, y = driver:place "Counters"
    local left = panel.place.x
    driver:move(x, y)
    driver:send("down", "mouse_left")
    driver:frames()
    driver:move(x - 300, y + 100)
    driver:send("up", "mouse_left")
    driver:frames(2)
    assert.are.same({ left - 300, false }, { panel.place.x, panel.folded })
    driver:click(driver:place "Counters")
    assert.is_true(panel.folded)
    assert.are.equal(0, #driver:world():bullets())
  end)

  it("recalls console lines", function()
    local driver = open(folder)
    driver:key "f3"
    driver:enter "count = (count or 0) + world.tick_rate"
    driver:key "up"
    driver:key "return"
    assert.are.equal("120.0", driver.session:edit { "console", "count" })
  end)

  it("holds memory flat over 500 reloads #memory", function()
    local driver = open(folder, range.edited("local weapon", "HILLS = carom.mesh.terrain { cells = 20 } local weapon"))
    driver:type_value("rate", "60")
    local function resident_after(reloads)
      for _ = 1, reloads do
        driver.session:reload()
        driver.session:update()
      end
      local statm <close> = assert(io.open "/proc/self/statm")
      return select(2, statm:read("n", "n")) * 4096
    end
    local before = resident_after(50)
    assert.is_true(resident_after(500) - before < 1 << 20)
  end)

  it("waits for a save to be over, however it is made", function()
    local watcher, path = Watcher.new(), folder:path "range.obj"
    watcher:add(path)
    os.rename(path, path .. "~")
    assert.are.same({ false, false }, { watcher:poll(0), watcher:poll(0.2) })
    folder:write("range.obj", "v")
    assert.is_false(watcher:poll(0.3))
    folder:write("range.obj", "v 1")
    assert.are.same({ false, true, false }, { watcher:poll(0.32), watcher:poll(0.4), watcher:poll(0.5) })
  end)

  it("fires where the user clicks on a map, and walks from there", function()
    folder:write("floor.obj", "v -9 0 -9\nv -9 0 9\nv 9 0 9\nv 9 0 -9\nf 1 2 3 4\n")
    local driver = Driver.open(folder:path "floor.obj")
    driver:click(canvas.project(driver.viewer.draw, { 2, 0, 3 }))
    driver:ticks(30)
    assert.near(carom.vec3(2, 0, 3), trails.shot(driver:world(), 1, 1).contacts[1].point, 0.1)
    driver:key "tab"
    assert.near(carom.vec3(2, 0, 3), driver:world():actors()[1].position, 0.1)
  end)

  it("flies to each place of a tour", function()
    local world, places = carom.world(), { { caption = "a", position = carom.vec3(1, 0, 0) } }
    places[2] = { caption = "b", from = carom.vec3(0, 9, 0), to = carom.vec3(0, 9, 5) }
    local viewer = viewing.viewer_of(world, { places = places })
    viewer.tour:advance(viewer, 1)
    for _ = 1, 20 do
      viewer:update(0.1)
    end
    viewer:paint()
    assert.are.equal(places[2].from, viewer:camera().target)
  end)
end)

describe("a trail", function()
  it("lies on the flight, under drag and through bounces", function()
    local world = carom.world()
    trails.record(world)
    world:add(carom.mesh.box { min = { -99, -1, -99 }, max = { 99, 0, 99 } })
    world:define("ball", { speed = 20, drag = 0.02, bounciness = 0.6 })
    local bullet = world:fire("ball", { position = { 0, 2, 0 }, direction = { 2, 1, 0 } })
    local flown = {}
    for tick = 1, 240 do
      world:step()
      flown[tick] = bullet.position
    end
    local path = trails.path(world, bullet.id)
    for _, position in ipairs(flown) do
      local nearest = math.huge
      for number = 2, #path do
        local point = carom.geom.closest_point(position, path[number - 1], path[number], path[number])
        nearest = math.min(nearest, position:distance(point))
      end
      assert.is_true(nearest < 0.005)
    end
    assert.are.equal(bullet.bounces, trails.shot(world, bullet.id, 0).contact_count)
  end)

  it("is forgotten once it is old and its bullet gone", function()
    local world, shot = carom.world(), { position = { 0, 0, 0 }, direction = { 1, 0, 0 } }
    trails.record(world)
    local first = world:fire({}, shot)
    world:fire({ pellets = 3000, lifetime = 0.01 }, shot)
    world:step()
    assert.is_not_nil(trails.shot(world, first.id, 0))
    first:destroy()
    world:fire({}, shot)
    assert.is_nil(trails.shot(world, first.id, 0))
    assert.are.equal(2048, #trails.recent(world, 5000))
  end)
end)
