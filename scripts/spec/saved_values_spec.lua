local Driver = require "support.driver"
local Session = require "carom.viewer.session"
local Viewer = require "carom.viewer.viewer"
local range = require "support.range_scenario"
local saved = require "carom.scenario.saved"
local scenarios = require "carom.scenario"
local shell = require "support.shell"

describe("saved values", function()
  local folder
  before_each(function()
    folder = shell.folder(range.files())
    assert(saved.update(folder:path "range.lua", { ["ball.speed"] = 20, loud = true }))
  end)
  after_each(function() folder:__close() end)

  local function open(replay)
    local session, launch = Session.new(function() end), { set = {}, replay = replay }
    session:begin(session:load(folder:path "range.lua", scenarios.journal(launch)), launch)
    return setmetatable({ session = session, viewer = Viewer.new(session, 64, 64), said = {} }, Driver)
  end

  local function values(name)
    return dofile(folder:path(name or "range.tweaks.lua")).values
  end

  it("gain what the user changes, and lose what the user resets", function()
    local driver = open()
    driver.session:edit { "set", "rate", 3 }
    driver.session:edit { "unset", "loud" }
    driver.viewer:command "save"
    assert.are.same({ ["ball.speed"] = 20, rate = 3 }, values())
  end)

  it("take nothing from a recording, and lose nothing to it", function()
    local driver = open(folder:write("r", 'carom-recording 1\nsetting "ball.speed" 7\ntick 0\nset "rate" 9\nend 9\n'))
    driver.viewer:command "save"
    driver.viewer:command "reset"
    driver.viewer:command "save"
    assert.are.same({ ["ball.speed"] = 20, loud = true }, values())
    driver.session:edit { "set", "mode", "b" }
    driver.viewer:command "save"
    assert.are.same({ ["ball.speed"] = 20, loud = true, mode = "b" }, values())
  end)

  it("outlast a tweak that is commented out, before the run or during it", function()
    local without = range.edited("loud = { false },", "--[[ loud = { false }, ]]")
    local during = open()
    folder:write("range.lua", without)
    during:reload()
    for rate, driver in ipairs { during, open() } do
      driver.session:edit { "set", "rate", rate }
      driver.viewer:command "save"
      assert.are.same({ ["ball.speed"] = 20, loud = true, rate = rate }, values())
    end
    folder:write("range.lua", range.SCENARIO)
    during:reload()
    assert.is_true(during:world().tweaks.loud)
  end)

  it("keep an entry that is commented out, and a backup of a file that was edited by hand", function()
    local edited = folder:read "range.tweaks.lua":gsub('%["loud"%]', "-- %0"):gsub("= 20,", "%0 -- felt best")
    folder:write("range.tweaks.lua", edited)
    assert(saved.update(folder:path "range.lua", { rate = 1 }))
    assert.matches('-- ["loud"] = true,', folder:read "range.tweaks.lua", 1, true)
    assert.are.equal(edited, folder:read "range.tweaks.lua.bak")
  end)

  it("are not written over when they cannot be read", function()
    local driver = open()
    folder:write("range.tweaks.lua", "return {")
    driver.session:edit { "set", "rate", 3 }
    driver.viewer:command "save"
    assert.are.equal("return {", folder:read "range.tweaks.lua")
  end)

  it("go to a backup on a reset, which no later one replaces", function()
    local driver = open()
    for _, command in ipairs { "reset", "save", "reset" } do
      driver.viewer:command(command)
    end
    assert.are.equal(10, driver:world():rules("ball").speed)
    assert.is_nil(folder:read "range.tweaks.lua")
    driver.session:edit { "set", "rate", 3 }
    driver.viewer:command "save"
    driver.viewer:command "reset"
    assert.are.same({ ["ball.speed"] = 20, loud = true }, values "range.tweaks.lua.bak")
    assert.are.same({ rate = 3 }, values "range.tweaks.lua.2.bak")
  end)
end)
