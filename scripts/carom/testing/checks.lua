-- What each assertion tests, with the meaning that it has in busted.
local args = require "carom.args"
local show = require "carom.testing.show"

---@class carom.Verdict
---@field holds boolean
---@field explain fun(): string, string what was expected, and what came
---@field message? any the spec's own words
---@field results? table what the assertion returns, if not its arguments
---@field points? carom.Vec3[] the expected and the actual, where two vectors were compared

---@type table<string, fun(...): carom.Verdict>
local checks = {}

---A check that compares nothing is a mistake in the spec, and must not pass.
---@param name string
---@param wanted integer
local function need_arguments(name, wanted, ...)
  if select("#", ...) < wanted then
    local noun = wanted == 1 and "argument" or "arguments"
    args.fail("assert." .. name, ("needs %d %s, and got %d"):format(wanted, noun, select("#", ...)))
  end
end

---@param value any
---@param event string
---@return boolean
local function has_metamethod(value, event)
  return type((debug.getmetatable(value) or {})[event]) == "function"
end

---@param name string
---@param expected string
---@param least integer how many arguments it needs
---@param test fun(value: any): boolean
local function define_unary(name, expected, least, test)
  checks[name] = function(...)
    need_arguments(name, least, ...)
    local value, message = ...
    return { holds = test(value), message = message, explain = function() return expected, show(value) end }
  end
end

define_unary("true", "true", 0, function(value) return value == true end)
define_unary("false", "false", 0, function(value) return value == false end)
define_unary("truthy", "a truthy value", 1, function(value) return not not value end)
define_unary("falsy", "a falsy value", 1, function(value) return not value end)
for _, name in ipairs { "nil", "boolean", "number", "string", "table", "function", "userdata", "thread" } do
  define_unary(name, name == "nil" and name or "a " .. name, 0, function(value) return type(value) == name end)
end

---@param holds boolean
---@param expected any
---@param actual any
---@param message any
---@param remark? fun(): string more about the actual value
---@return carom.Verdict
local function comparison(holds, expected, actual, message, remark)
  local are_points = args.type_of(expected) == "vec3" and args.type_of(actual) == "vec3"
  return {
    holds = holds, message = message, points = are_points and { expected, actual } or nil,
    explain = function() return show(expected), show(actual) .. (remark and remark() or "") end,
  }
end

function checks.equal(...)
  need_arguments("are.equal", 2, ...)
  local expected, actual, message = ...
  return comparison(expected == actual, expected, actual, message)
end

---Compares deeply. As in busted, a missing key may be supplied by `__index`, and two inner tables that share an
---`__eq` are judged by it, though the two outermost are not.
---@param expected any
---@param actual any
---@param comparing? table<table, table> the pairs under way, which a cycle comes back to; nil for the outermost
---@return string? path to a difference, as it would be indexed
---@return any expected what stands there
---@return any actual
local function difference(expected, actual, comparing)
  local are_tables = type(expected) == "table" and type(actual) == "table"
  local share_eq = are_tables and has_metamethod(expected, "__eq")
    and rawequal(debug.getmetatable(expected), debug.getmetatable(actual))
  if not are_tables or share_eq and comparing then return expected ~= actual and "" or nil, expected, actual end
  comparing = comparing or {}
  comparing[expected] = comparing[expected] or {}
  if rawequal(expected, actual) and not share_eq or comparing[expected][actual] then return nil end
  comparing[expected][actual] = true
  local function step(key) return type(key) == "string" and "." .. key or "[" .. show(key) .. "]" end
  for key, item in next, expected do
    local path, left, right = difference(item, actual[key], comparing)
    if path then return step(key) .. path, left, right end
  end
  for key, item in next, actual do
    if expected[key] == nil then return step(key), nil, item end
  end
end

function checks.same(...)
  need_arguments("are.same", 2, ...)
  local expected, actual, message = ...
  local path, left, right = difference(expected, actual)
  return comparison(not path, expected, actual, message, function()
    return (path or "") == "" and "" or ("\nwhere %s is %s, not %s"):format(path, show(right), show(left))
  end)
end

---Whether to compare deeply, and a message, follow the list in either order.
function checks.unique(list, ...)
  args.typed("assert.unique", "list", list, "table")
  local deep, message = ...
  if type(deep) ~= "boolean" and deep ~= nil then deep, message = message == true, deep end
  local verdict = { holds = true, message = message, explain = function() return "no value twice", show(list) end }
  for key, value in pairs(list) do
    for other_key, other in pairs(list) do
      if key ~= other_key and (value == other or deep and not difference(value, other)) then verdict.holds = false end
    end
  end
  return verdict
end

function checks.returned_arguments(count, ...)
  local found = select("#", ...)
  return { holds = tostring(count) == tostring(found), explain = function() return show(count) .. " values", found end }
end

---@param what string
---@param value any
---@return number
local function number_of(what, value)
  return args.typed("assert.near", what, tonumber(value) or value, "number")
end

function checks.near(expected, actual, tolerance, message)
  tolerance = number_of("tolerance", tolerance)
  local verdict, remark = { message = message }, ""
  if type(expected) == "table" or type(expected) == "userdata" then
    verdict.points = { args.vec3("assert.near", "expected", expected), args.vec3("assert.near", "actual", actual) }
    local gap = verdict.points[1]:distance(verdict.points[2])
    verdict.holds, remark = gap <= tolerance, (", which is %.3g away"):format(gap)
  else
    expected, actual = number_of("expected", expected), number_of("actual", actual)
    verdict.holds = actual >= expected - tolerance and actual <= expected + tolerance
  end
  function verdict.explain() return ("%s +/- %s"):format(show(expected), show(tolerance)), show(actual) .. remark end
  return verdict
end

---After a pattern come `init` and `plain` as in string.find, with a message anywhere among them.
---@param name string
---@return integer? init
---@return any plain
---@return any message
local function match_options(name, ...)
  local rest, message = table.pack(...), nil
  for position = 1, rest.n do
    if rest[position] and rest[position] ~= true and not tonumber(rest[position]) then
      message = rest[position]
      table.move(rest, position + 1, rest.n + 1, position)
      break
    end
  end
  if rest[1] ~= nil then args.typed(name, "init", tonumber(rest[1]) or rest[1], "number") end
  return rest[1], rest[2], message
end

function checks.matches(pattern, actual, ...)
  args.typed("assert.matches", "pattern", pattern, "string")
  if type(actual) == "number" or has_metamethod(actual, "__tostring") then actual = tostring(actual) end
  args.typed("assert.matches", "actual", actual, "string")
  local init, plain, message = match_options("assert.matches", ...)
  local results = plain and { actual:find(pattern, init, true) and pattern } or { actual:match(pattern, init) }
  local wanted = plain and "text that holds " or "text that matches "
  local function explain() return wanted .. show(pattern), show(actual) end
  return { holds = results[1] ~= nil, explain = explain, message = message, results = results }
end

---@param name string
---@param action any a function or a callable object
---@return boolean raised
---@return any problem without the place where it was raised
local function error_of(name, action)
  if not has_metamethod(action, "__call") then args.typed(name, "action", action, "function") end
  local finished, problem = pcall(function() return action() end)
  if type(problem) == "string" then problem = problem:gsub("^.-:%d+: ", "", 1) end
  return not finished, problem
end

function checks.error(action, expected, message)
  local raised, problem = error_of("assert.has_error", action)
  if type(expected) == "string" and has_metamethod(problem, "__tostring") then problem = tostring(problem) end
  local agrees = expected == nil or not difference(expected, problem)
    or type(expected) == "number" and type(problem) == "string" and tostring(expected) == tostring(tonumber(problem))
  local function explain()
    return expected == nil and "an error" or "the error " .. show(expected),
      raised and "the error " .. show(problem) or "no error"
  end
  return { holds = raised and agrees, explain = explain, message = message, results = { problem } }
end

function checks.error_matches(...)
  need_arguments("error_matches", 2, ...)
  local action, pattern = ...
  if pattern ~= nil then args.typed("assert.error_matches", "pattern", pattern, "string") end
  local _, _, message = match_options("assert.error_matches", select(3, ...))
  local raised, problem = error_of("assert.error_matches", action)
  if not raised then problem = nil end
  local kind = type(problem)
  if kind == "string" or kind == "number" or kind == "boolean" or has_metamethod(problem, "__tostring") then
    return checks.matches(pattern, tostring(problem), select(3, ...))
  end
  local actual = raised and "the error " .. show(problem) or "no error"
  local function explain() return "an error that matches " .. show(pattern), actual end
  return { holds = raised and problem == nil and pattern == nil, explain = explain, message = message }
end

checks.equals, checks.match, checks.errors = checks.equal, checks.matches, checks.error
for _, alias in ipairs { "error_match", "matches_error", "match_error" } do
  checks[alias] = checks.error_matches
end

return checks
