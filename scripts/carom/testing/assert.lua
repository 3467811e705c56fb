-- The `assert` of a spec: Lua's own when called, and busted's chains when indexed, such as
-- `assert.are.equal` and `assert.is_not_nil`. A chain is words of grammar and then the name of a check.
local args = require "carom.args"
local checks = require "carom.testing.checks"
local script = require "carom.script"
local text = require "carom.text"

---Whether each word of grammar negates.
local GRAMMAR = { is = false, are = false, was = false, has = false, does = false, ["not"] = true, no = true }

---@param message string
local function fail(message)
  local file, line = script.frames()()
  error(file and ("%s:%d: %s"):format(file, line, message) or message, 0)
end

---@param check fun(...): carom.Verdict
---@param negated boolean
---@return function
local function assertion(check, negated)
  return function(...)
    local verdict = check(...)
    if verdict.holds == negated then
      local headline = type(verdict.message) == "string" and verdict.message or "assertion failed"
      fail(("%s\nexpected: %s%s\nactual:   %s"):format(
        headline, negated and "anything but " or "", verdict.expected, verdict.actual))
    end
    if verdict.results then return table.unpack(verdict.results) end
    return ...
  end
end

---@param word string
local function fail_unknown(word)
  local nearest = args.nearest(word, text.sorted_keys(checks))
  args.fail("assert", ("unknown assertion '%s' (did you mean '%s'?)"):format(word, nearest))
end

---@param negated boolean
---@param call function what calling the chain as it stands does
---@return table
local function chain(negated, call)
  local function follow(self, key)
    local rest, now_negated = tostring(key):lower(), negated
    while GRAMMAR[rest:match "^%a*"] ~= nil do
      now_negated = now_negated ~= GRAMMAR[rest:match "^%a*"]
      rest = rest:gsub("^%a*_?", "", 1)
    end
    if rest == "" then
      self[key] = chain(now_negated, function() fail_unknown(key) end)
    else
      self[key] = assertion(checks[rest] or fail_unknown(rest), now_negated)
    end
    return self[key]
  end
  return setmetatable({}, { __index = follow, __call = call })
end

return chain(false, function(_, ...)
  local holds, message = ...
  if holds then return ... end
  if type(message) == "table" then error(message) end
  fail(tostring(message or "assertion failed!"))
end)
