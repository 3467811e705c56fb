local range = require "support.range_scenario"
local shell = require "support.shell"

local function hash_of(result)
  assert.are.equal(0, result.status, result.err)
  return assert(result.out:match "\nhash: (%x+)\n$")
end

local function run(folder, ...)
  return folder:carom("range.lua", "--headless", "--set", "rate=30", ...)
end

describe("carom run", function()
  it("runs a plain script with its arguments and the modules beside it, and prints nothing more", function()
    local folder <close> = shell.folder {
      ["a/main.lua"] = "print(require 'word', arg[1], load 'return ...' (...))",
      ["a/word.lua"] = "return 'hello'",
    }
    assert.are.same({ status = 0, out = "hello\t--x\t--x\n", err = "" }, folder:carom("a/main.lua", "--", "--x"))
  end)

  it("runs 600 ticks headless, to one hash on every index and another for another seed", function()
    local folder <close> = shell.folder(range.files())
    local result = run(folder)
    assert.matches("^ticks: 600\nbullets: 300\n", result.out)
    assert.are.equal(hash_of(result), hash_of(run(folder, "--index", "octree")))
    assert.are_not.equal(hash_of(result), hash_of(run(folder, "--seed", "2")))
  end)

  it("gives --index to the worlds of a plain script", function()
    local folder <close> = shell.folder {
      ["main.lua"] = [[
        local carom = require "carom"
        print(#carom.world():add(carom.mesh.terrain { cells = 20 }).index:cells())]],
    }
    assert.are.same({ status = 0, out = "4\n", err = "" }, folder:carom("main.lua", "--index", "quadrants"))
  end)

  it("writes a header and a row of counters for each tick", function()
    local folder <close> = shell.folder(range.files())
    run(folder, "--ticks", "3", "--stats", "s.csv")
    assert.matches("^tick,time,bullets,queries,cells_visited,triangle_tests,hits,tick_ms\n"
      .. "1,0.016667,1,[^\n]*\n2,0.033333,1,[^\n]*\n3,0.050000,2,[^\n]*\n$", folder:read "s.csv")
  end)

  it("writes the same screenshot on every run, of the size asked for, without changing the hash", function()
    local folder <close> = shell.folder(range.files())
    local plain = hash_of(run(folder, "--ticks", "30"))
    for _, name in ipairs { "a.png", "b.png" } do
      assert.are.equal(plain, hash_of(run(folder, "--ticks", "30", "--size", "321x200", "--screenshot", name)))
    end
    assert.are.same({ 321, 200, 25 }, { string.unpack(">I4I4", folder:read "a.png", 17) })
    assert.is_true(folder:read "a.png" == folder:read "b.png")
  end)

  it("runs headless where there is no display, and says where the picture is", function()
    local folder <close> = shell.folder(range.files())
    local result = folder:carom("range.obj", "--size", "64x48", "--ticks", "1")
    local path = result.err:match "writing a picture to (%S+)"
    assert.are.equal(0, result.status)
    assert.matches("^\x89PNG", folder:read(path))
    os.remove(path)
  end)

  it("replays a recording to its hash, and names the first tick that differs", function()
    local folder <close> = shell.folder(range.files())
    local recorded = hash_of(run(folder, "--ticks", "50", "--seed", "4", "--record", "r"))
    assert.are.equal(recorded, hash_of(folder:carom("range.lua", "--headless", "--replay", "r")))
    folder:write("range.lua", range.edited("--TICK", "if world.tick == 20 then world:bullets()[1]:destroy() end"))
    local result = folder:carom("range.lua", "--headless", "--replay", "r")
    assert.are.equal(1, result.status)
    assert.matches("differs from the recording at tick 21\n", result.err)
    folder:write("later", (folder:read "r":gsub("\nrevision %d+", "\nrevision 999")))
    result = folder:carom("range.lua", "--headless", "--replay", "later")
    assert.are.same({ 0, "50" }, { result.status, result.out:match "^ticks: (%d+)" })
    assert.are.equal(1, select(2, result.err:gsub("hashes are not compared", "")))
  end)

  it("runs a recording's console lines only when asked", function()
    local folder <close> = shell.folder(range.files())
    folder:write("r", 'carom-recording 1\ntick 1\nconsole "io.open([[ran]], [[w]]):close()"\nend 2\n')
    assert.matches("--replay-console", run(folder, "--replay", "r").err, 1, true)
    assert.is_nil(folder:read "ran")
    run(folder, "--replay", "r", "--replay-console")
    assert.is_not_nil(folder:read "ran")
  end)

  it("picks up saved values and says so, drops stale ones, and lets --set win", function()
    local folder <close> = shell.folder(range.files())
    local faster, usual = hash_of(run(folder, "--set", "ball.speed=20")), hash_of(run(folder))
    folder:write("range.tweaks.lua", 'return { version = 1, values = { ["ball.speed"] = 20, gone = 1 } }')
    local result = run(folder)
    assert.are.equal(faster, hash_of(result))
    assert.matches("using the values saved in range.tweaks.lua.*ignoring a saved value.*'gone'", result.err)
    assert.are.equal(usual, hash_of(run(folder, "--set", "ball.speed=10")))
    folder:write("range.tweaks.lua", "return { version = 2, values = {} }")
    assert.matches("range.tweaks.lua: it is of version 2", run(folder).err, 1, true)
  end)

  it("scales and turns a map", function()
    local folder <close> = shell.folder(range.files())
    folder:write("s.lua", "return { map = 'range.obj', setup = function(w) print(w:ground { 0, 0, 0 }.point.y) end }")
    assert.matches("^%-10%.0\n", folder:carom("s.lua", "--headless", "--scale", "0.5", "--up", "z").out)
  end)

  it("gives one message and the right status for each kind of mistake", function()
    local folder <close> = shell.folder(range.files())
    folder:write("tick.lua", "return { tick = function()\n error({}) end }")
    folder:write("draw.lua", "return { draw = function(_, draw)\n draw:line({ 0, 0, 0 }, 1) end }")
    folder:write("level.blend", "BLENDER-v300\0\1")
    folder:write("rules.lua", "return { projectiles = { ball = { sped = 1 } } }")
    folder:write("dice.lua", "print(math.random(2, 1))")
    folder:shell "mkfifo pipe"
    folder:write("nomap.lua", "return { map = 'absent.obj' }")
    for _, case in ipairs {
      { 2, "absent.lua", "absent.lua" },
      { 2, "absent.obj", "nomap.lua" },
      { 2, "level.blend", "level.blend" },
      { 1, "rules.lua: projectiles.ball: unknown option 'sped'", "rules.lua" },
      { 1, "tick.lua:2:", "tick.lua" },
      { 1, "draw.lua:2: draw:line: 'b' must be a vector", "draw.lua", "--screenshot", "a.png", "--size", "32x32" },
      { 2, "did you mean 'rate'", "range.lua", "--set", "rat=1" },
      { 2, "'ball.speed' must be a number", "range.lua", "--set", "ball.speed=fast" },
      { 2, "did you mean 'octree'", "range.lua", "--index", "octre" },
      { 2, "--size must be", "range.lua", "--size", "99999x10" },
      { 2, "pipe: it is not an ordinary file", "range.lua", "--record", "pipe" },
      { 1, "carom: dice.lua:1: bad argument", "dice.lua" },
      { 2, "no such folder", "range.lua", "--record", "absent/r" },
      { 2, "would overwrite range.lua", "range.lua", "--stats", "./range.lua" },
      { 2, "range.obj:1: not a Carom recording", "range.lua", "--replay", "range.obj" },
    } do
      local result = folder:carom("run", "--headless", table.unpack(case, 3))
      assert.matches(case[2], result.err, 1, true)
      assert.matches("^carom: [^\n]*\n$", result.err)
      assert.are.equal(case[1], result.status, result.err)
    end
  end)
end)
