-- Holds `carom test` against busted itself. Each file of the corpus prints what happens in it, and both runners must
-- print the same and agree on whether it failed.
local shell = require "support.shell"

local PRELUDE = [[
local function say(...) print(">> " .. table.concat({ ... }, " ")) end
local function says(word) return function() say(word) end end
local function fails(word) return function() say(word) error(word) end end
]]

local CORPUS = {}

CORPUS["a setup that fills a list for an inner block"] = [[
  describe("maps", function()
    local names = {}
    setup(function() names = { "a", "b" } end)
    describe("each", function()
      for _, name in ipairs(names) do it(name, fails(name)) end
    end)
  end)]]

CORPUS["the order of hooks"] = [[
  describe("outer", function()
    say "outer body"
    it("a", function() finally(says "replaced") finally(says "finally") say "a" end)
    teardown(says "teardown 1") strict_teardown(says "teardown 2") lazy_teardown(says "lazy teardown")
    lazy_setup(says "lazy setup") setup(says "setup 1") strict_setup(says "setup 2")
    before_each(says "before") after_each("named", says "after")
    context("inner", function()
      say "inner body"
      before_each(says "inner before") after_each(says "inner after 1") after_each(says "inner after 2")
      spec("b", says "b") test "c" (says "c") spec(says "nameless")
      pending("d", says "never") it("e", function() finally(says "after pending") pending "later" say "never" end)
    end)
    describe "empty" (function()
      setup(says "empty setup") teardown(says "empty teardown") lazy_setup(says "never") lazy_teardown(says "never")
      pending "f"
    end)
  end)]]

CORPUS["hooks that fail"] = [[
  describe("setup", function()
    setup(fails "setup 1") setup(says "setup 2") teardown(says "teardown")
    it("a", says "never") describe("inner", says "never")
  end)
  describe("lazy", function()
    lazy_setup(fails "lazy") lazy_teardown(says "lazy teardown") before_each(says "never")
    it("a", says "never") describe("inner", function() lazy_setup(says "never") it("b", says "never") end)
  end)
  describe("before", function()
    before_each(fails "before 1") before_each(says "before 2") after_each(fails "after 1") after_each(says "after 2")
    describe("inner", function() before_each(says "never") after_each(says "never") it("a", says "never") end)
  end)
  describe("body", function() setup(says "never") teardown(says "never") it("a", says "never") error "body" end)
  describe("last", function() teardown(fails "teardown 1") teardown(says "teardown 2") end)]]

CORPUS["globals"] = [[
  local function look(place) say(("%s %s %s %s %s %s"):format(place, A, B, C, D, package.loaded.m)) end
  describe("one", function()
    A = 1
    before_each(function() B = (B or 0) + 1 end)
    it("a", function() C = 1 A = 2 look "a" finally(function() look "finally" end) end)
    it("b", function() look "b" end)
  end)
  insulate("two", function() it("c", function() _G.D, package.loaded.m = 1, 1 look "c" end) end)
  describe("three", function() look "three" expose("four", function() A = 4 _G.D = 4 end) end)
  insulate("five", function() expose("six", function() _G.C = 6 end) end)
  it("d", function() look "d" end)]]

CORPUS["words out of place"] = [[
  setup(function()
    for _, word in ipairs { "it", "describe", "setup", "before_each", "finally" } do
      say(word, tostring(pcall(_ENV[word], print)))
    end
  end)
  say(tostring(pcall(finally, print)))
  it("a", says "a")]]

CORPUS["a pending in a hook"] = [[before_each(function() pending "x" end) it("a", says "never")]]
CORPUS["a pending in a finally"] = [[it("a", function() finally(function() pending "x" end) end)]]
CORPUS["a failure in a finally"] = [[it("a", function() finally(fails "finally") pending "x" end)]]
CORPUS["a failure in a teardown"] = [[teardown(fails "teardown") it("a", says "a")]]

CORPUS["excluded tags"] = [[
  describe("out #slow", function() say "never" end)
  describe("in", function() setup(says "setup") lazy_setup(says "never") it("a #slow", says "never") end)
  it("b", says "b")]]

-- Every assertion, plain and negated, on every choice of up to two arguments, and on some longer lists.
CORPUS["every assertion"] = [[
  local Equal, Text = { __eq = function(a, b) return a.key == b.key end }, { __tostring = function() return "boom" end }
  local function keyed(key, rest) return setmetatable({ key = key, rest = rest }, Equal) end
  local function raising(problem) return function() error(problem) end end
  local loop, other_loop, never = {}, {}, setmetatable({}, { __eq = function() return false end })
  loop[1], other_loop[1] = loop, other_loop
  local groups = {
    [{ "true", "false", "nil", "truthy", "falsy", "boolean", "number", "string", "table", "function", "userdata",
      "thread", "returned_arguments" }] = { true, false, 0, 1, "", {}, print, io.stdout, (coroutine.running()) },
    [{ "equal", "equals", "same", "unique" }] = { 1, 1.0, 0 / 0, "1", false, {}, { 1 }, { 1, 1 }, { {}, {} },
      keyed(1, 1), keyed(1, 2), { keyed(1, 1) }, { keyed(1, 2) }, { keyed(2, 1) }, { never }, { never }, { 0 / 0 },
      setmetatable({}, { __index = { 1 } }), loop, other_loop, { a = false } },
    [{ "matches", "match" }] = { "^b.o", "boom", "1", 12, true, {}, setmetatable({}, Text) },
    [{ "error", "errors", "error_matches", "error_match", "matches_error", "match_error" }] = { "boom", "^bo", "12", 12,
      { 1 }, function() end, raising "boom", raising "12", raising(12), raising { 1 }, raising(nil), raising(true),
      raising(setmetatable({}, Text)), setmetatable({}, { __call = raising "boom" }) },
  }
  local lines = {}
  local function try(name, label, ...)
    local plain, negated = assert.is[name], pcall(function(...) assert.is_not[name](...) end, ...)
    lines[#lines + 1] = ("%s(%s) %s %s"):format(name, label, pcall(function(...) plain(...) end, ...), negated)
  end
  it("pairs", function()
    for names, values in pairs(groups) do
      for _, name in ipairs(names) do
        try(name, "")
        for i = 0, #values do
          try(name, i, values[i])
          for j = 0, #names < 10 and #values or 0 do
            try(name, i .. "," .. j, values[i], values[j])
          end
        end
      end
    end
    for number, case in ipairs {
      { "near", 1, 1.5, 0.5 }, { "near", "1", "2", "0.5" }, { "near", 1, 1 }, { "near", 1, "x", 1 },
      { "matches", "a.c", "abc", 1, true }, { "matches", "a.c", "a.c", {}, 1, true }, { "matches", "a", "abc", "2" },
      { "matches", "a", "abc", true }, { "error_matches", raising "a.c", ".c", "message", 3, true },
      { "unique", { {}, {} }, "message", true }, { "returned_arguments", 2, 1, 1 }, { "near", 1, 1, -1 },
    } do
      try(case[1], "case " .. number, table.unpack(case, 2))
    end
    table.sort(lines)
    say(table.concat(lines, "\n>> "))
  end)
  it("chains", function()
    say(assert.matches("(%d)(%d)", "a12"))
    say((assert.has.error(raising "boom")), (assert.error.matches(raising "boom", "o+")), assert.are.equal(1, 1))
    say(tostring(pcall(function() assert.Is.No.Not.True(true) assert.has_no.errors(print) assert.equal.no(1, 2) end)))
    local _, problem = pcall(function() assert.message("my words").is_true(false) end)
    say(tostring(problem):match "my words")
  end)]]

local function trace_of(result)
  local lines = { result.status == 0 and "passes" or "fails" }
  for line in result.out:gmatch ">> ([^\n]*)" do
    lines[#lines + 1] = line
  end
  return lines
end

describe("carom test agrees with busted on", function()
  for _, name in ipairs(require("carom.text").sorted_keys(CORPUS)) do
    it(name, function()
      local folder <close> = shell.folder { ["a_spec.lua"] = PRELUDE .. CORPUS[name] }
      local theirs = folder:shell "env -u LD_PRELOAD busted --lua=lua5.4 --exclude-tags slow -o TAP a_spec.lua"
      if theirs.status == 127 then return pending "busted is not installed" end
      assert.are.same(trace_of(theirs), trace_of(folder:carom("test", "--exclude-tags", "slow")))
    end)
  end
end)
