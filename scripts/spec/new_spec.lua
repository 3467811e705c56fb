local shell = require "support.shell"

describe("carom new", function()
  it("starts a project whose scenario, spec and map all work", function()
    local folder <close> = shell.folder()
    assert.are.equal(0, folder:carom("new", "my/first game").status)
    local run = folder:carom("my/first game/scenario.lua", "--headless", "--ticks", "200")
    assert.are.equal(0, run.status, run.err)
    assert.matches("\n2 passed, 0 failed\n$", folder:carom("test").out)
    assert.matches(": 0 errors, 0 warnings\n$", folder:carom("check", "my/first game/yard.map.lua").out)
    assert.matches(shell.root .. "/scripts/types", folder:read "my/first game/.luarc.json", 1, true)
  end)

  it("writes nothing where one of its files exists", function()
    local folder <close> = shell.folder { ["yard_spec.lua"] = "mine" }
    assert.are.equal(2, folder:carom("new", ".").status)
    assert.are.same({ "mine" }, { folder:read "yard_spec.lua", folder:read "scenario.lua" })
  end)
end)
