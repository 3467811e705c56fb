-- What a map file can call. This runs in the sandbox's own Lua state (engine/lua/maps/sandbox.c), never in Carom's.
-- The limit on instructions cannot stop a loop inside a C function, so none here may loop long without calling Lua.

local LENGTH_LIMIT = 1 << 24

---@param library table
---@param names string
---@return table
local function pick(library, names)
  local picked = {}
  for name in names:gmatch("%S+") do
    picked[name] = library[name]
  end
  return picked
end

---A table of a few scattered items can claim an enormous length.
---@param shift function
---@return function
local function with_sane_length(shift)
  return function(list, ...)
    if type(list) == "table" and #list > LENGTH_LIMIT then error("the list is too long", 0) end
    return shift(list, ...)
  end
end

---@param list any[]
---@param is_before? fun(a: any, b: any): boolean
local function sort(list, is_before)
  table.sort(list, function(a, b)
    if is_before then return is_before(a, b) end
    return a < b
  end)
end

---@param text string
---@param count integer
---@param separator? string
---@return string
local function rep(text, count, separator)
  return string.rep(text, text == "" and (separator or "") == "" and 0 or count, separator)
end

---@param a any
---@param b any
---@return boolean
local function key_is_before(a, b)
  local kind = type(a)
  if kind ~= type(b) then return kind < type(b) end
  if kind == "boolean" then return b and not a end
  return (kind == "number" or kind == "string") and a < b
end

---Lua's own order changes from run to run, and with it the order of the map's bodies would.
---@param subject table
---@return function
local function sorted_pairs(subject)
  local keys, at = {}, 0
  for key in next, subject do
    keys[#keys + 1] = key
  end
  table.sort(keys, key_is_before)
  return function()
    at = at + 1
    return keys[at], subject[keys[at]]
  end
end

---Trigonometry with the same bits on every machine.
---@param elementary table<string, fun(...: number): number>
---@return table
local function reproducible_math(elementary)
  local safe = pick(math, "abs ceil deg exp floor fmod huge log max maxinteger min mininteger modf pi rad sqrt")
  safe.tointeger, safe.type, safe.ult = math.tointeger, math.type, math.ult
  safe.sin = function(angle) return elementary.sin_deg(math.deg(angle)) end
  safe.cos = function(angle) return elementary.cos_deg(math.deg(angle)) end
  safe.tan = function(angle) return safe.sin(angle) / safe.cos(angle) end
  safe.atan = function(y, x) return math.rad(elementary.atan2_deg(y, x or 1)) end
  safe.asin = function(sine) return safe.atan(sine, math.sqrt(1 - sine * sine)) end
  safe.acos = function(cosine) return safe.atan(math.sqrt(1 - cosine * cosine), cosine) end
  return safe
end

---@param elementary table<string, fun(...: number): number>
---@return table
return function(elementary)
  local safe = pick(_G, "assert error ipairs next select tonumber tostring type")
  safe.pairs = sorted_pairs
  safe.math = reproducible_math(elementary)
  safe.table = pick(table, "concat pack unpack")
  safe.table.insert, safe.table.remove = with_sane_length(table.insert), with_sane_length(table.remove)
  safe.table.sort = sort
  safe.string = pick(string, "byte char format len lower reverse sub upper")
  safe.string.rep = rep
  getmetatable("").__index = safe.string
  return safe
end
