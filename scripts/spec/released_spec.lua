local shell = require "support.shell"

local files = require "carom.files"
local system = require "carom.system"

-- A project as that release stored it. Its spec is kept as text, so that it is run here and nowhere else.
local function project(release)
  local source, contents = shell.root .. "/scripts/spec/released/" .. release, {}
  for _, name in ipairs(system.list(source)) do
    contents[name:gsub("%.txt$", "")] = files.read(files.join(source, name))
  end
  return shell.folder(contents)
end

describe("what release 0.1.0 stored", function()
  it("plays its recording whole, and says once that the hashes are not compared", function()
    local folder <close> = project "0.1.0"
    local result = folder:carom("scenario.lua", "--headless", "--replay", "play.recording", "--record", "new")
    assert.are.equal(0, result.status, result.err)
    assert.matches("^ticks: 1001\n", result.out)
    assert.matches("^carom: [^\n]*revision 1 [^\n]*hashes are not compared\n$", result.err)
    local again = folder:carom("scenario.lua", "--headless", "--replay", "new")
    assert.are.same({ status = 0, out = result.out, err = "" }, again)
  end)

  it("uses its saved values", function()
    local folder <close> = project "0.1.0"
    local rules = require("carom.scenario.saved").read(folder:path "scenario.lua")
    assert.are.same({ ["grenade.drag"] = 0.01, ["grenade.speed"] = 11.1 }, rules)
    local saved = folder:carom("scenario.lua", "--headless").out
    os.remove(folder:path "scenario.tweaks.lua")
    assert.are.equal(saved,
      folder:carom("scenario.lua", "--headless", "--set", "grenade.drag=0.01", "--set", "grenade.speed=11.1").out)
  end)

  it("passes its generated spec", function()
    local folder <close> = project "0.1.0"
    local result = folder:carom("test", "scenario_shot_1_spec.lua")
    assert.are.equal(0, result.status, result.out)
    assert.matches("1 passed", result.out)
  end)
end)
