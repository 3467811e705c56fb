local shell = require "support.shell"

local function test(contents, ...)
  local folder <close> = shell.folder(type(contents) == "string" and { ["a_spec.lua"] = contents } or contents)
  local result = folder:carom("test", ...)
  result.totals = result.out:match "([^\n]*)\n$"
  return result
end

local function names_run(...)
  local names = {}
  for name in test(...).out:gmatch "\n  ok   ([^\n]*)" do
    names[#names + 1] = name
  end
  return names
end

describe("carom test", function()
  it("finds spec files in folders, in order, and passes over the rest", function()
    local contents = { ["z_spec.lua"] = "it('z', print)", ["d/e/a_spec.lua"] = "it('a', print)" }
    contents["d/helper.lua"], contents[".git/b_spec.lua"] = "error()", "error()"
    assert.are.same({ "a", "z" }, names_run(contents))
    assert.are.same({ "a" }, names_run(contents, "d", "d/e/a_spec.lua"))
  end)

  it("closes on its totals, and fails if a spec does", function()
    local result = test "it('a', print) it('b', error) pending('c') it('d', function() pending('later') end) it('e')"
    assert.are.same({ 1, "1 passed, 1 failed, 3 skipped" }, { result.status, result.totals })
    result = test "it('a', print)"
    assert.are.same({ 0, "1 passed, 0 failed" }, { result.status, result.totals })
  end)

  it("fails when it finds no specs", function()
    assert.are.equal(1, test({}).status)
    assert.are.equal(1, test("").status)
    assert.matches("no specs found", test("it('a', print)", "--filter", "b").err)
    assert.are.equal(2, test({}, "missing").status)
  end)

  it("runs hooks from the outside in, and from the inside out even after a failure", function()
    local result = test [[
      local function say(word) return function() io.write(word) end end
      setup(say "0") before_each(say "1") after_each(say "6")
      describe("d", function()
        it("a", function() finally(say "4") io.write "3" error "no" end)
        before_each(say "2") after_each(say "5")
      end)]]
    assert.matches("| 0123456\n", result.out)
  end)

  it("selects by name and by whole tag", function()
    local source = "describe('gun #fast', function() it('a-b', print) it('c #net', print) end) it('d #faster', print)"
    assert.are.same({ "gun #fast a-b" }, names_run(source, "--filter", "a-b"))
    assert.are.same({ "d #faster" }, names_run(source, "--filter", "^d"))
    assert.are.same({ "gun #fast a-b", "gun #fast c #net" }, names_run(source, "--tags", "fast"))
    assert.are.same({ "gun #fast c #net", "d #faster" }, names_run(source, "--tags", "net,faster"))
    assert.are.same({ "d #faster" }, names_run(source, "--exclude-tags", "fast"))
  end)

  it("gives each spec to exactly one shard, and lets a shard be empty", function()
    local contents = { ["a_spec.lua"] = "it('a', print) it('b', print)", ["b_spec.lua"] = "it('c', print)" }
    assert.are.same({ "a", "c" }, names_run(contents, "--shard", "1/2"))
    assert.are.same({ "b" }, names_run(contents, "--shard", "2/2"))
    assert.are.equal(0, test(contents, "--shard", "4/4").status)
  end)

  it("keeps files apart", function()
    local source = "it('x', function() assert.is_nil(string.x) string.x = 1 end)"
    assert.are.equal("2 passed, 0 failed", test({ ["a_spec.lua"] = source, ["b_spec.lua"] = source }).totals)
  end)

  it("goes on after a spec that hangs, exits or is killed", function()
    local result = test([[
      it("hangs", function() while true do pcall(function() while true do end end) end end)
      it("exits", function() os.exit(0) end)
      it("dies", function() os.execute("kill -9 " .. require("carom.system").process_id()) end)
      it("passes", print)]], "--timeout", "1")
    assert.are.equal("1 passed, 3 failed", result.totals)
    assert.matches("a_spec.lua:1: timed out after 1 s.*:2: [^\n]* status 0.*:3: [^\n]* signal 9", result.out)
  end)

  it("reports a stack overflow, and an error that is no string", function()
    local result = test "local function f() f() end it('a', f) it('b', function() error {} end) it('c', print)"
    assert.are.equal("1 passed, 2 failed", result.totals)
    assert.matches("a_spec.lua:1: stack overflow", result.out)
  end)

  it("keeps what --require prints within the report", function()
    local contents = { ["a_spec.lua"] = "it('a', X)", ["x.lua"] = "print 'hello' X = os.time" }
    local result = test(contents, "--require", "x.lua", "--output", "tap")
    assert.are.equal("TAP version 13\n# hello\nok 1 - a\n1..1\n", result.out)
  end)

  it("counts a broken file or block as a failure", function()
    local result = test { ["a_spec.lua"] = "it(", ["b_spec.lua"] = "describe('d', error) it('b', print)" }
    assert.are.equal("1 passed, 2 failed", result.totals)
  end)

  it("explains a failure, with a command that runs it alone", function()
    local folder <close> = shell.folder { ["a b_spec.lua"] = [[
      it("it's (50%)\n$x", function()
        assert.are.same({ a = { 1, 2 } }, { a = { 1, 3 } })
      end)
      it("it's (50%)\n$x too", print)]] }
    local out = folder:carom("test", "--seed", "7").out
    assert.matches("a b_spec.lua:2: .*expected: { a = { 1, 2 } }.*actual:   { a = { 1, 3 } }", out)
    assert.matches("where .a[2] is 3, not 2\n  seed:     7\n", out, 1, true)
    assert.matches("\n0 passed, 1 failed\n$", folder:shell(out:match "again: +([^\n]*)").out)
  end)

  it("seeds math.random alike for each spec", function()
    local source = "for i = 1, 2 do it('r', function() print(math.random(1 << 40)) end) end"
    local first, second = test(source).out:match "| (%d+).*| (%d+)"
    assert.are.equal(first, second)
    assert.is_nil(test(source, "--seed", "2").out:find(first))
  end)

  it("runs a spec on every index, registered ones too, unless its world names one", function()
    local contents = {
      ["mine.lua"] = "local index = require('carom').index index.register('mine', index.brute)",
      ["a_spec.lua"] = [[it("a", function()
        local carom, worlds = require "carom", require "carom.world"
        local function index_of(options) return worlds.state(carom.world(options)).index_name end
        print(index_of() .. "/" .. index_of { index = "grid" })
      end)]],
    }
    local result, seen = test(contents, "--every-index", "--require", "mine.lua"), {}
    for label, default in result.out:gmatch "a %[(%l+)%]\n +| (%l+)/grid" do
      seen[#seen + 1] = label == default and label
    end
    assert.are.same({ "bvh", "brute", "quadrants", "grid", "octree", "mine" }, seen)
    assert.matches("did you mean 'octree'", test(contents, "--index", "octtree").out)
  end)

  it("draws the world of a failed spec, and gives its seed", function()
    local folder <close> = shell.folder { ["a_spec.lua"] = [[
      it("makes one", function()
        local world = require("carom").world { seed = 42 }
        world:fire({}, { position = { 0, 0, 0 }, direction = { 1, 1, 0 } })
        world:step(30)
        error "no"
      end)
      it("makes none", error)]] }
    local out = folder:carom("test").out
    assert.matches("^\x89PNG", folder:read(out:match "seed:     42\n  picture:  ([^\n]*)"))
    assert.are.equal(1, select(2, out:gsub("picture:", "")))
  end)

  it("draws predicted paths and the expected point", function()
    local folder <close> = shell.folder { ["a_spec.lua"] = [[
      local world
      before_each(function()
        world = require("carom").world()
        world:fire({ speed = 5 }, { position = { 0, 0, 0 }, direction = { 1, 1, 0 } })
        world:step(30)
      end)
      it("plain", function() error "no" end)
      it("plain again", function() assert.near(1, 2, 0) end)
      it("point", function() assert.near({ 0, 0, 0 }, { 0.1, 0, 0 }, 0) end)
      it("path", function() world:predict({}, { position = { 0, 0, 0 }, direction = { 1, 0, 0 } }) error "no" end)]] }
    local pictures = {}
    for path in folder:carom("test").out:gmatch "picture:  ([^\n]*)" do
      pictures[#pictures + 1] = folder:read(path)
    end
    assert.are.equal(4, #pictures)
    for number, is_plain in ipairs { true, true, false, false } do
      assert.are.equal(is_plain, pictures[number] == pictures[1], number)
    end
  end)

  it("frames the action of a failure, and neither the whole floor nor a stray shot", function()
    local carom, canvas = require "carom", require "carom.ui.canvas"
    local world, from, expected = carom.world(), carom.vec3(100, 1, 50), carom.vec3(110, 0, 50)
    world:add(carom.mesh.box { min = { -500, -1, -500 }, max = { 500, 0, 500 } })
    local lob = world:predict({ speed = 8 }, { position = from, direction = { 1, 1, 0 } })
    local stray = world:predict({ speed = 900 }, { position = from, direction = { 1, 1, 0 } })
    local evidence = { world = world, predictions = { stray, lob }, expected = expected, actual = lob.position }
    local view, draw = require("carom.testing.picture").view(evidence), canvas.new(160, 90)
    assert.is_true(view.position:distance(expected) < 40)
    canvas.begin_frame(draw, view, false, true)
    for _, point in ipairs { expected, table.unpack(lob.points) } do
      local x, y = canvas.project(draw, point)
      assert.is_true(x > 0 and x < 160 and y > 0 and y < 90)
    end
  end)

  it("shows an object as it describes itself", function()
    local out = test [[it("a", function()
      assert.is_nil { setmetatable({}, { __tostring = function() return "the guard" end }) }
    end)]].out
    assert.matches("actual:   { the guard }", out)
  end)

  local AWKWARD = [[it('a\nok 9 # SKIP <&">\27\255', function() print "not ok" error "]\93><" end) pending "p"]]

  it("writes TAP in which names and output stay text", function()
    local out = test(AWKWARD, "--output", "tap").out
    assert.matches('TAP version 13\n# not ok\nnot ok 1 - a\\\\nok 9 \\# SKIP <&">\\\\x1B\\\\xFF\n  ---\n', out, 1, true)
    assert.matches("\n  %.%.%.\nok 2 %- p # SKIP pending\n1%.%.2\n$", out)
  end)

  it("writes JUnit in which names and output stay text", function()
    local out = test(AWKWARD, "--output", "junit").out
    assert.matches('<testsuites tests="2" failures="1" errors="0" skipped="1"', out, 1, true)
    assert.matches('<testcase name="a\\nok 9 # SKIP &lt;&amp;&quot;&gt;\\x1B\\xFF"', out, 1, true)
    assert.matches('<failure message="a_spec.lua:1: ]]&gt;&lt;">', out, 1, true)
  end)
end)
