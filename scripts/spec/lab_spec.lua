-- world:measure, carom sweep and carom fit, against the closed forms of a throw in a vacuum.
local carom = require "carom"
local measures = require "carom.measures"
local shell = require "support.shell"

local GRAVITY = 9.81

-- Throws a ball from the height of the floor, and measures where and when it lands.
local THROW = [[
  local carom = require "carom"
  return {
    world = { gravity = { 0, -9.81, 0 } },
    tweaks = { pitch = { 45, min = 0, max = 90 } },
    projectiles = { ball = { speed = 10, lifetime = 60, on_end = function(ball)
      ball.world:measure("range", ball.position.x)
      ball.world:measure("time", ball.age)
    end } },
    setup = function(world)
      print "noise"
      world:add(carom.mesh.box { min = { 0.001, -1, -1 }, max = { 500, 0, 1 } })
      world:fire("ball", { position = { 0, 0, 0 }, direction = carom.direction(-90, world.tweaks.pitch) })
    end,
  }]]

-- A scenario with the tweaks a and b, whose setup is the given code.
local function formula(code)
  return ([[return { tweaks = { a = 1, b = 1 }, projectiles = { ball = {} }, setup = function(world)
    local a, b = world.tweaks.a, world.tweaks.b
    %s
  end }]]):format(code)
end

local function words_of(line)
  local words = {}
  for word in line:gmatch "%S+" do
    words[#words + 1] = word
  end
  return table.unpack(words)
end

local function run(command, source, flags)
  local folder <close> = shell.folder { ["s.lua"] = source }
  local result = folder:carom(command, "s.lua", words_of(flags))
  result.csv, result.svg = folder:read "out.csv", folder:read "out.svg"
  return result
end

-- The rows of a plain CSV, each by the names in its heading.
local function rows_of(csv)
  local rows, names = {}, nil
  for line in csv:gmatch "[^\n]+" do
    local row, column = {}, 0
    for cell in line:gmatch "[^,]*" do
      column = column + 1
      row[names and names[column] or column] = tonumber(cell) or cell
    end
    rows[#rows + 1], names = names and row, names or row
  end
  return rows
end

describe("world:measure", function()
  it("keeps the count, the mean, the least and the most", function()
    local world = carom.world()
    for value = 1, 100 do
      world:measure("rising", value)
      world:measure("level", 0.1)
    end
    local rising, level = table.unpack(measures.of(world))
    assert.are.same({ 100, 50.5, 1, 100 }, { rising.count, measures.mean(rising), rising.min, rising.max })
    assert.are.equal(0.1, measures.mean(level))
  end)

  it("keeps an even trace of bounded size, which ends at the latest value", function()
    local world = carom.world()
    for value = 0, 9999 do
      world:measure("n", value)
    end
    local values = measures.of(world).n.values
    assert.is_true(#values > 256 and #values <= 513)
    for at, value in ipairs(values) do
      assert.are.equal(at == #values and 9999 or (at - 1) * 32, value)
    end
  end)

  it("refuses what is not a name and a finite number", function()
    local world = carom.world()
    for _, value in ipairs { 0 / 0, math.huge, "1", true } do
      assert.error_matches(function() world:measure("n", value) end, "world:measure: 'value'")
    end
    assert.error_matches(function() world:measure(1, 1) end, "world:measure: 'name'")
    assert.are.same({}, measures.of(world))
  end)
end)

describe("carom sweep", function()
  it("runs every combination, and matches the range of a throw", function()
    local result = run("sweep", THROW, "--vary ball.speed=10:20:5 --vary pitch=30,60 --csv out.csv --plot out.svg")
    assert.are.equal(0, result.status, result.err)
    assert.matches("^ball.speed,pitch,range.mean,range.min,range.max,range.count,time.mean,", result.csv)
    local rows = rows_of(result.csv)
    assert.are.equal(6, #rows)
    for number, row in ipairs(rows) do
      local speed, pitch = 10 + (number - 1) // 2 * 5, math.rad(number % 2 == 1 and 30 or 60)
      assert.are.same({ speed, 1 }, { row["ball.speed"], row["range.count"] })
      assert.near(speed ^ 2 * math.sin(2 * pitch) / GRAVITY, row["range.mean"], 1e-3)
      assert.near(2 * speed * math.sin(pitch) / GRAVITY, row["time.max"], 1e-4)
    end
    assert.matches("^ball.speed +pitch +range.mean[^\n]*\n +10 +30 +8.82", result.out)
    assert.matches(">range, mean<.*>35.3<.*>time, mean<", result.svg)
  end)

  it("steps in exact decimals, up or down, and includes the end", function()
    local source = formula "world:measure('a', a)"
    for range, expected in pairs { ["-0.3:0.3:0.1"] = "-0.3 -0.2 -0.1 0 0.1 0.2 0.3", ["5:0:2"] = "5 3 1" } do
      local values = {}
      for number, row in ipairs(rows_of(run("sweep", source, "--ticks 0 --csv out.csv --vary a=" .. range).csv)) do
        values[number] = row.a == row["a.mean"] and row.a
      end
      assert.are.equal(expected, table.concat(values, " "))
    end
  end)

  it("gives one table for any number of workers, of which the shards are the rows", function()
    local source = formula "for _ = 1, a do world:measure('r', math.random() + world:random()) end"
    local flags = "--vary a=1:5:1 --seeds 7 --ticks 1 --csv out.csv "
    local whole = run("sweep", source, flags .. "--jobs 1 --plot out.svg")
    assert.are.equal(whole.csv, run("sweep", source, flags .. "--jobs 3").csv)
    assert.matches("<polygon", whole.svg)
    local rows = rows_of(whole.csv)
    assert.is_true(rows[1]["r.min"] < rows[1]["r.max"] and rows[5]["r.count"] == 35)
    assert.are.same({ rows[2], rows[5] }, rows_of(run("sweep", source, flags .. "--shard 2/3").csv))
    assert.are.equal(0, run("sweep", source, flags .. "--shard 6/6").status)
  end)

  it("measures what a headless run does", function()
    local source = formula "world:every(0.1, function() world:measure('r', a * math.random()) end)"
    local row = rows_of(run("sweep", source, "--set a=3 --seed 4 --csv out.csv").csv)[1]
    local line = ("measure r: count %d, mean %.9g, min %.9g, max %.9g\n"):format(
      row["r.count"], row["r.mean"], row["r.min"], row["r.max"])
    assert.matches(line, run("run", source, "--set a=3 --seed 4 --headless").out, 1, true)
  end)

  it("ends a run whose scenario keeps restoring its world", function()
    local source = [[local start, steps = nil, 0
      return { setup = function(world) start = world:snapshot() end, tick = function(world)
        if world.tick == 3 then world:restore(start) end
        steps = steps + 1
        world:measure("steps", steps)
      end }]]
    assert.are.equal(10, rows_of(run("sweep", source, "--ticks 10 --csv out.csv").csv)[1]["steps.max"])
  end)

  it("reports a run that fails, exits or hangs with its values, and loses no other", function()
    local source = formula [[world:measure("a", a)
      if a == 2 then error "boom" elseif a == 3 then os.exit(0) end
      if a == 5 then os.execute "sleep 3" end]]
    local result = run("sweep", source, "--vary a=1:7:1 --ticks 1 --timeout 1 --jobs 2 --csv out.csv")
    assert.are.equal(1, result.status)
    assert.matches("a=2 failed: s.lua:4: boom.*%-%-set a=2", result.err)
    assert.matches("a=3 failed: [^\n]*status 0.*a=5 failed: timed out", result.err)
    for number, mean in ipairs { 1, "", "", 4, "", 6, 7 } do
      assert.are.equal(mean, rows_of(result.csv)[number]["a.mean"])
    end
  end)

  it("reads and indexes a map once in a worker", function()
    local folder <close> = shell.folder {
      ["floor.obj"] = "v 0 0 0\nv 1 0 0\nv 0 0 1\nf 1 2 3\n",
      ["s.lua"] = [[return { map = "floor.obj", setup = function(world, map)
        string.first = string.first or map.bodies[1].index -- The string library outlives a run.
        world:measure("same", string.first == map.bodies[1].index and 1 or 0)
      end }]],
    }
    assert.matches("\n +1 +1 +1 +4\n$", folder:carom("sweep", "s.lua", "--seeds", "4", "--jobs", "1").out)
  end)

  it("plots the example's times to kill, which up close are those of a steady hand", function()
    local folder <close> = shell.folder()
    local flags = "--vary distance=4,50 --seeds 2 --ticks 300 --csv out.csv --plot out.svg"
    local result = folder:carom("sweep", shell.root .. "/scripts/examples/time_to_kill.lua", words_of(flags))
    assert.are.equal(0, result.status, result.err)
    local near, far = table.unpack(rows_of(folder:read "out.csv"))
    -- Four rounds of 28 at 0.1 s apart, and two of 85 at 1.2 s, each of which flies 3.77 m to the chest.
    assert.near(0.3 + 3.77 / 880, near["time_to_kill.rifle.mean"], 1e-4)
    assert.near(1.2 + 3.77 / 853, near["time_to_kill.sniper.mean"], 1e-4)
    assert.is_true(far["time_to_kill.shotgun.min"] > near["time_to_kill.shotgun.max"])
    assert.matches(">time_to_kill<.*>rifle<.*>shotgun<.*>sniper<", folder:read "out.svg")
  end)

  it("prints a table for each measure on a terminal", function()
    local grid = require("carom.lab.grid").new { vary = { { name = "a", values = { "1" } } } }
    local row = { far = { count = 2, sum = 30, min = 10, max = 20 }, near = { count = 1, sum = 1, min = 1, max = 1 } }
    local printed = require("carom.lab.results").table(grid, { row }, true)
    assert.are.equal("far\na  mean  min  max  count\n1    15   10   20      2\n", printed:match "^(.-)\nnear\n")
  end)

  it("keeps names as text", function()
    local source = [[return { tweaks = { ["@w"] = "" }, setup = function(world) world:measure('=1,"<b>\27', -1) end }]]
    local result = run("sweep", source, "--vary @w=+x,-2 --ticks 0 --csv out.csv --plot out.svg")
    assert.matches([['@w,"'=1,""<b>\x1B.mean",]], result.csv, 1, true)
    assert.matches("\n'+x,-1,-1,-1,1\n-2,-1,", result.csv, 1, true)
    assert.matches(">=1,&quot;&lt;b&gt;\\x1B<", result.svg, 1, true)
    assert.is_nil(result.out:find "\27")
  end)

  it("refuses a wrong call, and writes nothing", function()
    for flags, words in pairs {
      ["--vary a=1:5"] = "FROM:TO:STEP", ["--vary a=1:5:0"] = "STEP leads", ["--vary a=1,,2"] = "A,B,C",
      ["--vary a=0:1:1e-9"] = "at most", ["--vary a=1 --vary a=2"] = "twice", ["--plot out.svg"] = "one or two",
      ["--vary ball.sped=1,2"] = "did you mean 'ball.speed'", ["--plot no/out.svg --vary a=1"] = "no/out.svg",
      ["--plot out.png --vary a=1"] = "writes SVG",
    } do
      local result = run("sweep", formula "", "--csv out.csv " .. flags)
      assert.are.same({ 2 }, { result.status, result.csv }, flags)
      assert.matches(words, result.err, 1, true)
    end
  end)

  it("replaces no file that a worker read", function()
    local folder <close> = shell.folder { ["m.lua"] = "return 1", ["s.lua"] = formula "if a == 3 then require 'm' end" }
    for _, name in ipairs { "m.lua", "s.lua" } do
      local before = folder:read(name)
      assert.are.equal(2, folder:carom("sweep", "s.lua", "--vary", "a=1:3:1", "--csv", name).status)
      assert.are.equal(before, folder:read(name))
    end
  end)
end)

describe("carom fit", function()
  local function values_of(result)
    local values = {}
    assert.are.equal("", (result.out:gsub("([^\n=]+)=([^\n]+)\n", function(name, value)
      values[name] = tonumber(value)
      return ""
    end)))
    return values
  end

  it("finds the speed and the pitch that land at 25 m after 2 s", function()
    local flags = "--vary ball.speed=1:40 --vary pitch=5:85 --want range=25 --want time=2"
    local result = run("fit", THROW, flags)
    assert.are.equal(0, result.status, result.err)
    assert.near(math.sqrt(12.5 ^ 2 + GRAVITY ^ 2), values_of(result)["ball.speed"], 1e-3)
    assert.near(math.deg(math.atan(GRAVITY, 12.5)), values_of(result).pitch, 1e-2)
    assert.matches("range is 2[45][.%d]*, which is %S+ from the 25 wanted", result.err)
  end)

  it("fails with the nearest, where the wish is out of reach", function()
    local result = run("fit", THROW, "--vary pitch=5:80 --want range=11 --ticks 130 --tries 100")
    assert.are.equal(1, result.status)
    assert.near(45, values_of(result).pitch, 0.2)
    assert.matches(("range is %.3f"):format(100 / GRAVITY - 0.0005), result.err, 1, true)
    assert.are.equal(1, run("fit", formula "world:measure('m', a)", "--vary a=990:996 --want m=1000 --ticks 0").status)
  end)

  for name, case in pairs {
    ["steps"] = { "world:measure('m', a // 0.01)", "--vary a=0:100 --want m=1234", 12.345, 0.0051 },
    ["a false minimum"] = { "world:measure('m', math.min(2 + (a - 5) ^ 2, 1 + 9 * (a - 91) ^ 2))",
      "--vary a=0:100 --want m=1 --tolerance 0.001", 91, 0.02 },
    ["runs that fail or measure nothing"] = { "assert(a < 40) if a > 36 then world:measure('m', a * a) end",
      "--vary a=0:100 --want m=1444", 38, 1e-3 },
    ["a range of six powers of ten"] = { "world:measure('m', 1 / a)", "--vary a=0.001:1000 --want m=50", 0.02, 1e-6 },
    ["a curved valley"] = { "world:measure('m', 10 * (b - a * a)) world:measure('n', a)",
      "--vary a=-2:2.2 --vary b=-2:3 --want m=0 --want n=1", 1, 1e-3 },
    ["the most over seeds"] = { "world:measure('m', a) world:measure('m', 3 * a)",
      "--vary a=0:10 --want m.max=6 --seeds 2", 2, 1e-5 },
  } do
    it("copes with " .. name, function()
      local result = run("fit", formula(case[1]), "--ticks 0 " .. case[2])
      assert.are.equal(0, result.status, result.err)
      assert.near(case[3], values_of(result).a, case[4])
    end)
  end

  it("gives a whole number to a rule that takes no other", function()
    local source = formula "world:measure('m', world:rules('ball').pellets ^ 2)"
    assert.are.equal("ball.pellets=7\n", run("fit", source, "--vary ball.pellets=1:50 --want m=49 --ticks 0").out)
  end)

  it("saves what it found beside the values saved before, and never a miss", function()
    local folder <close> = shell.folder { ["s.lua"] = formula "world:measure('a', a) world:measure('ab', a * b)" }
    local function fit(flags) return folder:carom("fit", "s.lua", "--ticks", "0", "--save", words_of(flags)).status end
    assert.are.same({ 0, 0, 1 },
      { fit "--vary a=0:9 --want a=4", fit "--vary b=0:9 --want ab=10", fit "--vary b=0:9 --want ab=99" })
    assert.are.same({ version = 1, values = { a = 4, b = 2.5 } }, dofile(folder:path "s.tweaks.lua"))
  end)

  it("refuses a wrong call", function()
    for flags, words in pairs {
      ["--want range=1"] = "--vary", ["--vary pitch=1:2"] = "--want", ["--vary pich=1:2 --want range=1"] = "'pitch'",
      ["--vary pitch=1:200 --want range=1"] = "up to 90", ["--vary ball.sticky=0:1 --want range=1"] = "no range",
      ["--vary pitch=1:2 --want rnage=1 --tries 20"] = "did you mean 'range'",
    } do
      local result = run("fit", THROW, flags)
      assert.are.same({ 2, "" }, { result.status, result.out }, flags)
      assert.matches(words, result.err, 1, true)
    end
  end)
end)
