-- These also run under busted, whose verdicts are thereby the expected ones.
local vec3 = require("carom").vec3

local function holds(assertion, ...)
  return (pcall(assertion, ...))
end

describe("assertions", function()
  local function raise() error "boom" end
  local loop, other_loop = {}, {}
  loop[1], other_loop[1] = loop, other_loop

  -- The name, arguments on which it holds, and arguments on which it does not.
  for _, case in ipairs {
    { "equal", { 1, 1.0 }, { {}, {} } },
    { "equal", { vec3(1, 2, 3), vec3(1, 2, 3) }, { 0 / 0, 0 / 0 } },
    { "same", { { 1, { a = 2 } }, { 1, { a = 2 } } }, { { a = 1 }, { a = 1, b = false } } },
    { "same", { loop, other_loop }, { { vec3(1, 2, 3) }, { vec3(1, 2, 4) } } },
    { "true", { true }, { 1 } },
    { "false", { false }, { 0 } },
    { "nil", { nil, "message" }, { false } },
    { "truthy", { 0 }, { false } },
    { "falsy", { false }, { "" } },
    { "near", { 1, 1.5, 0.5 }, { 1, 1.6, 0.5 } },
    { "near", { math.huge, math.huge, 0 }, { 1, 0 / 0, 1 } },
    { "near", { { 0, 0, 0 }, vec3(3, 4, 0), 5 }, { vec3(0, 0, 0), { x = 3, y = 4, z = 0 }, 4.9 } },
    { "matches", { "^a.c", "abc" }, { "a.c", "abc", 1, true } },
    { "matches", { "a.c", "a.c", "message", 1, true }, { "a", "abc", 2 } },
    { "error", { raise }, { os.time } },
    { "error", { raise, "boom" }, { raise, "boo" } },
    { "error_matches", { raise, "^bo" }, { raise, "x" } },
  } do
    local name, right, wrong = table.unpack(case)
    it(("tell when '%s' holds"):format(name), function()
      assert.is_true(holds(function() assert["is_" .. name](table.unpack(right, 1, math.max(#right, 2))) end))
      assert.is_false(holds(function() assert.are[name](table.unpack(wrong)) end))
      assert.is_true(holds(function() assert.is_not[name](table.unpack(wrong)) end))
    end)
  end

  it("refuse to compare one value with nothing", function()
    assert.is_false(holds(function() assert.are.equal(nil) end))
    assert.is_false(holds(function() assert.near(1, 1) end))
    assert.is_false(holds(function() assert.is_ture(true) end))
  end)

  it("return the error, and the captures", function()
    assert.are.equal("boom", (assert.has_error(raise)))
    assert.are.equal("12", (assert.matches("%d+", "a12")))
    assert.are.same({ 1, 2 }, { assert(1, 2) })
  end)
end)
