local range = require "support.range_scenario"
local shell = require "support.shell"

local PROJECT = {
  ["s.lua"] = [[
    local carom = require "carom"
    require "module"
    dofile "done.lua"
    io.open "table.csv":close()
    return {
      map = "level.map.lua",
      tick = function(world)
        if world.tick == 1 then carom.mesh.load "late.obj" end
        if world.tick == 2 then for _ in io.lines "late.txt" do end end
      end,
    }]],
  ["module.lua"] = "return 1", ["done.lua"] = "return 2", ["table.csv"] = "3", ["late.txt"] = "4",
  ["first.lua"] = "require 'second'", ["second.lua"] = "return 5",
  ["level.map.lua"] = 'return { meshes = { { file = "wall.obj" }, { file = "hills.pgm" } } }',
  ["wall.obj"] = "mtllib wall.mtl\n" .. range.MAP, ["wall.mtl"] = "newmtl steel\nKd 1 0 0\n", ["late.obj"] = range.MAP,
  ["hills.pgm"] = "P5 2 2 255\n\0\1\2\3",
  ["s.tweaks.lua"] = "return { version = 1, values = {} }",
  ["play"] = "carom-recording 1\nend 4\n",
}

-- Tells the shell that it is running, and prints a line at each tick.
local ENDLESS = [[
  return { tick = function(world)
    if world.tick == 100 then io.open("running", "w"):close() end
    if world.tick == 100 and arg[1] == "loop" then while true do end end
    if world.tick == 100 and arg[1] == "exit" then os.exit(7) end
    if world.tick >= 100 and arg[1] == "print" then print(world.tick) end
  end }]]
local RUN = shell.program .. " s.lua --headless --ticks 100000000 --record r --stats s.csv"

local function assert_whole_outputs(folder)
  local ticks = tonumber(folder:read "r":match "\nend (%d+)\n$")
  local last = tonumber(folder:read "s.csv":match "\n(%d+),[%d.]+,%d+,%d+,%d+,%d+,%d+,[%d.]+\n$")
  assert.is_true(last >= 100 and (ticks == last or ticks == last + 1))
  assert.are.equal("r\nrunning\ns.csv\ns.lua\n", folder:shell("ls -A").out)
end

describe("the outputs of a run", function()
  it("replace nothing that it read, whenever and however it did", function()
    local folder <close> = shell.folder(PROJECT)
    local flags, turn = { "--screenshot", "--stats", "--record" }, 0
    for name, content in pairs(PROJECT) do
      turn = turn + 1
      folder:shell(("ln %s %s link"):format(turn % 2 == 0 and "-sf" or "-f", name))
      for step, output in ipairs { name, "link" } do
        local result = folder:carom("s.lua", "--require", "first.lua", "--headless", "--size", "16x16",
          "--replay", "play", flags[(turn + step) % 3 + 1], output)
        assert(result.err:find "would overwrite", name)
        assert.are.same({ 2, content }, { result.status, folder:read(name) })
      end
    end
  end)

  it("do not replace each other", function()
    local folder <close> = shell.folder(range.files())
    local result = folder:carom("range.lua", "--headless", "--record", "a", "--stats", "./a")
    assert.matches("is also the output of --record", result.err, 1, true)
  end)

  it("leave the earlier files whole when the disk is full", function()
    local folder <close> = shell.folder(range.files())
    local outputs = { ["--screenshot"] = "a.png", ["--stats"] = "a.csv", ["--record"] = "a.rec" }
    for flag, name in pairs(outputs) do
      folder:write(name, "old")
      local form = "trap '' XFSZ; ulimit -f 1; %s range.lua --headless --size 320x200 %s %s"
      local result = folder:shell(form:format(shell.program, flag, name))
      assert.are.same({ 2, "old" }, { result.status, folder:read(name) })
    end
    assert.are.equal("", folder:shell("ls -A | grep tmp").out)
  end)

  it("go through a pipe as they come", function()
    local folder <close> = shell.folder(range.files())
    local form = "mkfifo pipe; cat pipe >got & %s range.lua --headless --ticks 2 --stats pipe; wait"
    folder:shell(form:format(shell.program))
    assert.matches("^tick,.*\n2,[^\n]*\n$", folder:read "got")
  end)

  for signal, status in pairs { INT = 130, TERM = 143, HUP = 129 } do
    it("are whole after SIG" .. signal, function()
      local folder <close> = shell.folder { ["s.lua"] = ENDLESS }
      local form = [[sh -c '(until [ -e running ]; do sleep 0.01; done; kill -%s $$ $$) &
        exec env --default-signal %s' & wait $!]]
      assert.are.equal(status, folder:shell(form:format(signal, RUN)).status)
      assert_whole_outputs(folder)
    end)
  end

  it("are whole after an interruption of an endless loop", function()
    local folder <close> = shell.folder { ["s.lua"] = ENDLESS }
    local form = "%s -- loop & until [ -e running ]; do sleep 0.01; done; kill $!; wait $!"
    assert.matches("s.lua:3: .*endless loop", folder:shell(form:format(RUN)).err)
    assert_whole_outputs(folder)
  end)

  it("are whole after a closed pipe, and after os.exit", function()
    for _, ending in ipairs { " -- print | head -n 1", " -- exit" } do
      local folder <close> = shell.folder { ["s.lua"] = ENDLESS }
      folder:shell("env --default-signal " .. RUN .. ending)
      assert_whole_outputs(folder)
    end
  end)
end)
