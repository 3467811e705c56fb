-- The `assert` of a spec: Lua's own when called, and busted's chains when indexed, such as
-- `assert.are.equal` and `assert.is_not_nil`. A chain is words of grammar and then the name of a check.
local args = require "carom.args"
local checks = require "carom.testing.checks"
local script = require "carom.script"
local show = require "carom.testing.show"
local text = require "carom.text"

local assertions = {}

---Whether each word of grammar negates.
local GRAMMAR = { is = false, are = false, was = false, has = false, does = false, ["not"] = true, no = true }

---The latest failure of a check.
---@type { message: string, verdict: carom.Verdict }?
local latest

---@param message string
---@return string
local function placed(message)
  local file, line = script.frames()()
  return file and ("%s:%d: %s"):format(file, line, message) or message
end

---@param verdict carom.Verdict
---@param negated boolean
---@param message any the spec's own words
local function fail(verdict, negated, message)
  local headline = message == nil and "assertion failed" or type(message) == "string" and message or show(message)
  local expected, actual = verdict.explain()
  message = placed(("%s\nexpected: %s%s\nactual:   %s"):format(
    headline, negated and "anything but " or "", expected, actual))
  latest = { message = message, verdict = verdict }
  error(message, 0)
end

---@param name string
local function fail_unknown(name)
  local hint = args.hint(name, text.sorted_keys(checks))
  args.fail("assert", name == "" and "the chain names no assertion" or ("unknown assertion '%s'%s"):format(name, hint))
end

---@param name string the words so far that are not grammar, joined by "_"
---@param negated boolean
---@param message? any given by `assert.message`
---@return table
local function chain(name, negated, message)
  local function follow(self, key)
    local words, now_negated = { name ~= "" and name or nil }, negated
    for word in tostring(key):lower():gmatch "[^_]+" do
      if GRAMMAR[word] == nil then words[#words + 1] = word else now_negated = now_negated ~= GRAMMAR[word] end
    end
    self[key] = chain(table.concat(words, "_"), now_negated, message)
    return self[key]
  end
  local function call(_, ...)
    if name == "message" then return chain("", negated, (...)) end
    local verdict = (checks[name] or fail_unknown(name))(...)
    if verdict.holds == negated then fail(verdict, negated, verdict.message or message) end
    if verdict.results then return table.unpack(verdict.results) end
    return ...
  end
  return setmetatable({}, { __index = follow, __call = call })
end

assertions.assert = chain("", false)
getmetatable(assertions.assert).__call = function(_, ...)
  local holds, message = ...
  if holds then return ... end
  if type(message) == "table" then error(message) end
  error(placed(tostring(message or "assertion failed!")), 0)
end

---Where a failed comparison of two points expected one to be, and where it was.
---@param problem any an error
---@return carom.Vec3? expected nil if the error is not such a failure
---@return carom.Vec3? actual
function assertions.points_of(problem)
  if not (latest and type(problem) == "string" and problem:find(latest.message, 1, true)) then return nil end
  local points = latest.verdict.points or {}
  return points[1], points[2]
end

return assertions
