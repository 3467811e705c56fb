-- The rules that are tables, as settings and in the viewer.
local carom = require "carom"
local Driver = require "support.driver"
local curve = require "carom.scenario.curve"
local recording = require "carom.scenario.recording"
local shell = require "support.shell"

local SCENARIO = [[
local carom = require "carom"
return {
  projectiles = {
    round = { gravity_scale = 0, damage = 100, falloff = { { 20, 1 }, { 100, 0.5 } }, drag_model = "g7" },
  },
  setup = function(world)
    world:add(carom.mesh.box { min = { -9, -9, -61 }, max = { 9, 9, -60 } })
  end,
}
]]

local function damage_at_60_m(world)
  return world:predict("round", { position = { 0, 0, 0 }, direction = { 0, 0, -1 } }).hits[1].damage
end

describe("a table as text", function()
  it("is read as it is written, or as a script has it", function()
    for _, written in ipairs { "20 1; 100 0.5", " 20  1;10*10 0,5; ", "{ { 20, 1 }, { 100, 1/2 } }" } do
      assert.are.same({ { 20, 1 }, { 100, 0.5 } }, curve.read(written), written)
    end
    local exact = { { 0.1 + 0.2, 1 / 3 } }
    assert.are.same(exact, curve.read(curve.write(exact)))
  end)

  it("is refused unless each row is two numbers", function()
    for _, written in ipairs { "", ";", "{}", "20", "20 1 100 0.5", "20 1; 100", "a b", "{ 1, 2, 3 }" } do
      assert.is_nil(curve.read(written), written)
    end
  end)
end)

describe("a rule that is a table", function()
  local folder, path
  before_each(function()
    folder = shell.folder { ["wall.lua"] = SCENARIO }
    path = folder:path "wall.lua"
  end)
  after_each(function() folder:__close() end)

  it("can be set from outside, and a wrong one says why", function()
    for given, damage in pairs { ["0 1; 120 0"] = 50, none = 100, [{ { 50, 0.4 }, { 70, 0.2 } }] = 30 } do
      assert.near(damage, damage_at_60_m(carom.scenario(path, { set = { round = { falloff = given } } })), 1e-6)
    end
    for given, problem in pairs {
      ["round.falloff=50 1; 20 0"] = "the distance must rise", ["round.falloff=50"] = "rows of distance and share",
      ["round.drag_model=g2"] = "g1, g7, or rows of mach and cd",
    } do
      assert.matches(problem, folder:carom("wall.lua", "--headless", "--set", given).err, 1, true)
    end
  end)

  it("is edited row by row, and kept in saved values and in a recording", function()
    local driver = Driver.open(path, 1280, 900)
    driver:type_value("round.falloff:2:distance", "140/2")
    driver:type_value("round.falloff:1:share", "0.5")
    assert.near(50, damage_at_60_m(driver:world()), 1e-6)
    driver:click(driver:place "round.falloff:add")
    driver:type_value("round.falloff:3:share", "0")
    driver:click(driver:place "round.falloff:2:remove")
    driver:type_value("round.falloff:2:distance", "5")
    assert.matches("must rise", driver.viewer.notices[1].message)
    driver:click(driver:place "round.drag_model:add")
    driver:key "f10"
    assert(require("carom.files").rewrite(folder:path "run.rec", recording.encode(driver.session.run.journal)))
    local replayed = carom.scenario(path, { replay = folder:path "run.rec" })
    replayed:step(driver:world().tick + 1)
    for _, world in ipairs { driver:world(), carom.scenario(path), replayed } do
      local rules = world:rules "round"
      assert.are.same({ { { 20, 0.5 }, { 120, 0 } }, { { 0, 0.3 } } }, { rules.falloff, rules.drag_model })
    end
    driver:click(driver:place "round.falloff:reset")
    assert.near(75, damage_at_60_m(driver:world()), 1e-6)
  end)
end)
