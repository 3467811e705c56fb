-- What each assertion tests, with the meaning that it has in busted.
local args = require "carom.args"
local show = require "carom.testing.show"

---@class carom.Verdict
---@field holds boolean
---@field expected string
---@field actual string
---@field message? any the spec's own words
---@field results? table what the assertion returns, if not its arguments

---@type table<string, fun(...): carom.Verdict>
local checks = {}

---A check that compares nothing is a mistake in the spec, and must not pass.
---@param name string
---@param wanted integer
local function need_arguments(name, wanted, ...)
  if select("#", ...) < wanted then
    args.fail("assert." .. name, ("needs %d arguments, and got %d"):format(wanted, select("#", ...)))
  end
end

---@param name string
---@param expected string
---@param test fun(value: any): boolean
local function define_unary(name, expected, test)
  checks[name] = function(value, message)
    return { holds = test(value), expected = expected, actual = show(value), message = message }
  end
end

define_unary("true", "true", function(value) return value == true end)
define_unary("false", "false", function(value) return value == false end)
define_unary("truthy", "a truthy value", function(value) return not not value end)
define_unary("falsy", "a falsy value", function(value) return not value end)
for _, name in ipairs { "nil", "boolean", "number", "string", "table", "function", "userdata", "thread" } do
  define_unary(name, name == "nil" and name or "a " .. name, function(value) return type(value) == name end)
end

function checks.equal(...)
  need_arguments("are.equal", 2, ...)
  local expected, actual, message = ...
  return { holds = expected == actual, expected = show(expected), actual = show(actual), message = message }
end

---Compares deeply, without metamethods.
---@param expected any
---@param actual any
---@param comparing table<table, table> the pairs under way, which a cycle comes back to
---@return string? path to a difference, as it would be indexed
---@return any expected what stands there
---@return any actual
local function difference(expected, actual, comparing)
  if type(expected) ~= "table" or type(actual) ~= "table" then
    return expected ~= actual and "" or nil, expected, actual
  end
  comparing[expected] = comparing[expected] or {}
  if rawequal(expected, actual) or comparing[expected][actual] then return nil end
  comparing[expected][actual] = true
  for _, keys in ipairs { expected, actual } do
    for key in next, keys do
      local path, left, right = difference(rawget(expected, key), rawget(actual, key), comparing)
      if path then return (type(key) == "string" and "." .. key or "[" .. show(key) .. "]") .. path, left, right end
    end
  end
end

function checks.same(...)
  need_arguments("are.same", 2, ...)
  local expected, actual, message = ...
  local verdict = { expected = show(expected), actual = show(actual), message = message }
  local path, left, right = difference(expected, actual, {})
  verdict.holds = not path
  if path and path ~= "" then
    verdict.actual = ("%s\nwhere %s is %s, not %s"):format(verdict.actual, path, show(right), show(left))
  end
  return verdict
end

---@param what string
---@param value any
---@return number
local function number_of(what, value)
  return args.typed("assert.near", what, tonumber(value) or value, "number")
end

function checks.near(expected, actual, tolerance, message)
  tolerance = number_of("tolerance", tolerance)
  local verdict = { expected = ("%s +/- %s"):format(show(expected), show(tolerance)), message = message }
  verdict.actual = show(actual)
  if type(expected) == "table" or type(expected) == "userdata" then
    local gap = args.vec3("assert.near", "expected", expected):distance(args.vec3("assert.near", "actual", actual))
    verdict.holds, verdict.actual = gap <= tolerance, ("%s, which is %.3g away"):format(verdict.actual, gap)
  else
    expected, actual = number_of("expected", expected), number_of("actual", actual)
    verdict.holds = actual >= expected - tolerance and actual <= expected + tolerance
  end
  return verdict
end

---After the text come `init` and `plain` as in string.find, with a message anywhere among them.
function checks.matches(pattern, actual, ...)
  args.typed("assert.matches", "pattern", pattern, "string")
  if type(actual) == "number" or type(actual) == "userdata" then actual = tostring(actual) end
  args.typed("assert.matches", "actual", actual, "string")
  local rest, message = table.pack(...), nil
  for position = 1, rest.n do
    if type(rest[position]) == "string" and not tonumber(rest[position]) then
      message = rest[position]
      table.move(rest, position + 1, rest.n + 1, position)
      break
    end
  end
  local init, plain = rest[1], rest[2]
  local results = plain and { actual:find(pattern, init, true) and pattern } or { actual:match(pattern, init) }
  local expected = (plain and "text that holds " or "text that matches ") .. show(pattern)
  return { holds = results[1] ~= nil, expected = expected, actual = show(actual), message = message, results = results }
end

---@param name string
---@param action any a function or a callable table
---@return boolean raised
---@return any problem without the place where it was raised
local function error_of(name, action)
  if not (type(action) == "table" and getmetatable(action)) then args.typed(name, "action", action, "function") end
  local finished, problem = pcall(function() action() end)
  if type(problem) == "string" then problem = problem:gsub("^.-:%d+: ", "", 1) end
  return not finished, problem
end

function checks.error(action, expected, message)
  local raised, problem = error_of("assert.has_error", action)
  if type(expected) == "string" and problem ~= nil then problem = tostring(problem) end
  return {
    holds = raised and (expected == nil or not difference(expected, problem, {})),
    expected = expected == nil and "an error" or "the error " .. show(expected),
    actual = raised and "the error " .. show(problem) or "no error",
    message = message,
    results = { problem },
  }
end

function checks.error_matches(action, pattern, ...)
  local raised, problem = error_of("assert.error_matches", action)
  if raised then return checks.matches(pattern, tostring(problem), ...) end
  return { holds = false, expected = "an error that matches " .. show(pattern), actual = "no error" }
end

checks.equals, checks.match, checks.errors = checks.equal, checks.matches, checks.error

return checks
