local carom = require "carom"
local range = require "support.range_scenario"
local shell = require "support.shell"
local trails = require "carom.viewer.trails"

describe("the spec of a shot", function()
  local folder
  before_each(function() folder = shell.folder(range.files()) end)
  after_each(function() folder:__close() end)

  -- Of the latest shot, or the one with that id.
  local function write(driver, id)
    id = id or trails.recent(driver:world(), 1)[1]
    driver.viewer.explanation = { id = id, shot = trails.shot(driver:world(), id, 0) }
    driver.viewer:command "spec"
    driver.viewer.explanation = nil
    return folder:read(assert(driver.said[#driver.said]:match "^wrote (.*)", driver.said[#driver.said]))
  end

  local function passes_with(name, content)
    local before = folder:read(name)
    folder:write(name, content)
    local status = folder:carom("test", ".").status
    if before then folder:write(name, before) else os.remove(folder:path(name)) end
    return status == 0
  end

  it("fails when a rule, the script, the saved values or what was hit changes, and only then", function()
    local driver = range.open(folder)
    driver:key "space"
    driver:ticks(200)
    assert.matches('assert.are.equal("wall", shot.hits[1].object)', write(driver), 1, true)
    assert.is_true(passes_with("range.lua", range.edited("lifetime = 60", "lifetime = 60, color = 'blue'")))
    assert.is_false(passes_with("weapon.lua", range.weapon(10.1)))
    for _, rule in ipairs { "drag = 0.001", "radius = 0.1", "spread_deg = 1", "bounciness = 0.6", "lifetime = 3.1",
      "thrust = 0.01", "damage = 1" } do
      assert.is_false(passes_with("range.lua", range.edited("lifetime = 60", "lifetime = 60, " .. rule)), rule)
    end
    assert.is_false(passes_with("range.lua", range.edited("{ 1, -1, 0 }", "{ 1, -2, 0 }")))
    assert.is_false(passes_with("range.tweaks.lua", 'return { version = 1, values = { ["ball.speed"] = 11 } }'))
    assert.is_false(passes_with("range.lua", range.edited("--TICK", "world:material('steel', { bounciness = 0.1 })")))
    assert.is_false(passes_with("range.obj", (range.MAP:gsub("steel", "wood"))))
  end)

  it("holds the values that the shot flew under, not those of now", function()
    local driver = range.open(folder, range.edited("math.random(), 1", "0, 1"))
    driver.session:edit { "set", "rate", 1 }
    driver.session:edit { "set", "ball.drag", 0.01 }
    driver:ticks(70)
    local id = trails.recent(driver:world(), 1)[1]
    driver.session:edit { "set", "ball.speed", 150 }
    driver.viewer:command "save"
    local spec = write(driver, id)
    assert.matches('saved = false,%s+set = { %["ball.drag"%] = 0.01, %["rate"%] = 1 }', spec)
    assert.is_nil(folder:read "range_shot_1.recording")
    assert.is_true(passes_with("weapon.lua", range.weapon(10)))
    assert.is_false(passes_with("weapon.lua", range.weapon(150)))
  end)

  it("leaves saved values to their file", function()
    local driver = range.open(folder)
    driver.session:edit { "set", "ball.speed", 5000 }
    driver.session:edit { "set", "ball.bounciness", "none" }
    driver.viewer:command "save"
    driver:key "space"
    driver:ticks(2)
    assert.matches('"hit", shot.reason', write(driver))
    assert.is_true(passes_with("weapon.lua", range.weapon(1)))
    assert.is_false(passes_with("range.tweaks.lua", (folder:read "range.tweaks.lua":gsub("5000", "5001"))))
  end)

  it("follows a pellet, a shot of setup or of the console, and one whose rules changed in flight", function()
    local setup = "setup = function(world) world:fire({ pellets = 3, spread_deg = 9 }, "
      .. "{ position = { 0, 0, 0 }, direction = { 0, 0, -1 } }) end, tick ="
    local driver = range.open(folder, range.edited("tick =", setup))
    assert.matches("tick = 0, number = 3", write(driver))
    driver.session:edit { "console", "world:fire('ball', { position = { 0, 0, 0 }, velocity = { 0, 0, -3 } })" }
    driver:ticks(5)
    assert.matches("replay_console = true", write(driver))
    driver:key "space"
    driver:ticks(5)
    driver.session:edit { "set", "ball.gravity_scale", 1 }
    driver:ticks(5)
    assert.is_nil(write(driver):find "console")
    assert.matches("3 passed, 0 failed", folder:carom("test", ".").out)
  end)
end)

describe("a traced shot", function()
  it("has its flight, or the error says that there is none", function()
    local folder <close> = shell.folder { ["s.lua"] = [[
      return { projectiles = { round = { speed = 20, gravity_scale = 0 } }, setup = function(world)
        world:add(require("carom").mesh.box { min = { 10, -9, -9 }, max = { 11, 9, 9 } }, { name = "wall" })
        world:after(1, function() world:fire("round", { position = { 0, 0, 0 }, direction = { 1, 0, 0 } }) end)
      end }]] }
    local _, shot = carom.scenario(folder:path "s.lua", { trace = { kind = "round", tick = 60 } })
    assert.are.same({ "hit", "wall", "stop" }, { shot.reason, shot.hits[1].body.name, shot.hits[1].response })
    assert.near(0.5, shot.age, 1e-6)
    local _, problem = pcall(carom.scenario, folder:path "s.lua", { trace = { kind = "round", tick = 60, number = 2 } })
    assert.matches("no shot 2 of round", problem)
  end)
end)
