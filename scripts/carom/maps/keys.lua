-- Reading an entity's keys. In a Quake map all of them are text; a modeller's custom properties may be numbers too.
local native = require "carom.native"

local keys = {}

local LARGEST = 1e12

---@param value any
---@return number[] numbers empty unless each word is one
function keys.numbers(value)
  local numbers = {}
  if value == nil then return numbers end
  for _, item in ipairs(type(value) == "table" and value or { value }) do
    for word in tostring(item):gmatch("%S+") do
      local number = tonumber(word) or tonumber((word:gsub(",", ".")))
      if not number or number > LARGEST or number < -LARGEST then return {} end
      numbers[#numbers + 1] = number + 0.0
    end
  end
  return numbers
end

---@param value any
---@return number?
function keys.number(value)
  return value ~= nil and keys.numbers(value)[1] or nil
end

---@param value any
---@return carom.Vec3?
function keys.vector(value)
  local numbers = keys.numbers(value)
  return #numbers == 3 and native.new_vec3(table.unpack(numbers)) or nil
end

---@param properties table<string, any>
---@param bit integer
---@return boolean
function keys.has_flag(properties, bit)
  return math.floor(keys.number(properties.spawnflags) or 0) & bit ~= 0
end

---In lower case, and empty where there is none.
---@param properties table<string, any>?
---@return string
function keys.classname(properties)
  return properties and type(properties.classname) == "string" and properties.classname:lower() or ""
end

---Quake and Blender have Z up, and Y where Carom has -Z.
---@param vector carom.Vec3
---@return carom.Vec3
function keys.from_z_up(vector)
  return native.new_vec3(vector.x, vector.z, 0 - vector.y)
end

---@param text string
---@param patterns string[]
---@return boolean
function keys.matches_any(text, patterns)
  for at = 1, #patterns do
    if text:find(patterns[at]) then return true end
  end
  return false
end

---A table that works out the answer for each key once. A map has far fewer classes and textures than things.
---@generic K, T
---@param answer fun(key: K): T
---@return table<K, T>
function keys.answers(answer)
  return setmetatable({}, {
    __index = function(known, key)
      local found = answer(key)
      known[key] = found
      return found
    end,
  })
end

---The first few of a list, for a warning.
---@param names string[]
---@return string
function keys.some_of(names)
  local more = #names > 5 and (" and %d more"):format(#names - 5) or ""
  return table.concat(names, ", ", 1, math.min(#names, 5)) .. more
end

return keys
