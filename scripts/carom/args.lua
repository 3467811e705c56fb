-- Argument checks for functions written in Lua. Each takes the function's name as the user writes it and the
-- argument's name, returns the value, and otherwise raises an error at the line of the user's script.

---@class carom.Args
---@field fail fun(name: string, message: string)
---@field number fun(name: string, what: string, value: any, min?: number, max?: number): number
---@field integer fun(name: string, what: string, value: any, min?: integer, max?: integer): integer
---@field vec3 fun(name: string, what: string, value: any): carom.Vec3
---@field choice fun(name: string, what: string, value: any, choices: string[]): string
---@field options fun(name: string, options: any, keys: string[]): table nil becomes an empty table
---@field nearest fun(word: string, known: string[]): string? the likeliest meaning of a misspelt word, if any
---@field hint fun(word: string, known: string[]): string " (did you mean 'x'?)", or "" if no name is near
local args = require("carom.native").args

---Lua's name for the value's type, or Carom's for one of its objects: "mesh", "world".
---@param value any
---@return string
function args.type_of(value)
  local name = type(value) == "userdata" and getmetatable(value)
  return type(name) == "string" and name or type(value)
end

---@generic T
---@param name string
---@param what string
---@param value T
---@param expected string as `type_of` gives it
---@return T
function args.typed(name, what, value, expected)
  local found = args.type_of(value)
  if found ~= expected then
    local article = expected:find("^[aeiou]") and "an" or "a"
    args.fail(name, ("'%s' must be %s %s, not %s"):format(what, article, expected, found))
  end
  return value
end

return args
