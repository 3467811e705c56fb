-- The options for one mesh file, whether given to a function or in a map file's `meshes`.
local args = require "carom.args"
local games = require "carom.maps.quake.games"
local model = require "carom.maps.model"
local native = require "carom.native"

---@class carom.MapEntry
---@field file? string
---@field box? carom.Mesh
---@field name? string
---@field layers? string[]
---@field material? string
---@field scale? carom.Vec3
---@field up? "y"|"z"
---@field position? carom.Vec3
---@field rotation_deg? carom.Vec3
---@field cell? number
---@field height? number
---@field game? string
---@field pivot? carom.Vec3
---@field properties? table

local SMALLEST_SCALE, LARGEST_SCALE = 1e-9, 1e9
local NAME_LIMIT = 4096

local entry = {}

---@param place string begins an error: a function's name, or a file's and the way to the table
---@param what string
---@param value any
---@return string
function entry.name(place, what, value)
  args.typed(place, what, value, "string")
  if value == "" or #value > NAME_LIMIT or value:find("\0", 1, true) then
    args.fail(place, ("'%s' must have 1 to %d bytes, none of them zero"):format(what, NAME_LIMIT))
  end
  return value
end

---@param place string
---@param what string
---@param value any
---@return any[]
function entry.list(place, what, value)
  local count = 0
  for _ in next, args.typed(place, what, value, "table") do
    count = count + 1
    if rawget(value, count) == nil then args.fail(place, ("'%s' must be a list, without keys or gaps"):format(what)) end
  end
  return value
end

---@param place string
---@param what string
---@param value any
---@return string[]
function entry.layers(place, what, value)
  local layers = {}
  for number, layer in ipairs(type(value) == "string" and { value } or entry.list(place, what, value)) do
    layers[number] = entry.name(place, ("%s[%d]"):format(what, number), layer)
    if number > 32 then args.fail(place, ("'%s' may name at most 32 layers"):format(what)) end
  end
  return layers
end

---@param place string
---@param value table
---@return { min: carom.Vec3, max: carom.Vec3 }
function entry.corners(place, value)
  local min, max = args.vec3(place, "min", value.min), args.vec3(place, "max", value.max)
  if min.x > max.x or min.y > max.y or min.z > max.z then args.fail(place, "'min' must nowhere be above 'max'") end
  return { min = min, max = max }
end

---@param place string
---@param what string
---@param value any
---@return carom.Vec3
local function check_scale(place, what, value)
  if type(value) ~= "table" and type(value) ~= "userdata" then
    args.number(place, what, value, SMALLEST_SCALE, LARGEST_SCALE)
    return native.new_vec3(value, value, value)
  end
  local scale = args.vec3(place, what, value)
  if scale.x * scale.y * scale.z == 0 then args.fail(place, ("'%s' must not be 0 on any axis"):format(what)) end
  return scale
end

---@param place string
---@param what string
---@param value any
---@return boolean|table<string, carom.EntityKind|false>|nil
function entry.entity_kinds(place, what, value)
  if type(value) ~= "table" then return value and args.typed(place, what, value, "boolean") end
  for classname, kind in pairs(value) do
    args.typed(place, "a key of " .. what, classname, "string")
    if kind then args.typed(place, what .. "." .. classname, kind, "function") end
  end
  return value
end

---@type table<string, fun(place: string, what: string, value: any): any>
local CHECKS = {
  file = entry.name,
  name = entry.name,
  material = entry.name,
  layers = entry.layers,
  scale = check_scale,
  position = args.vec3,
  rotation_deg = args.vec3,
  pivot = args.vec3,
  entities = entry.entity_kinds,
  properties = function(place, what, value) return args.typed(place, what, value, "table") end,
  game = function(place, what, value) return args.choice(place, what, value, games.NAMES) end,
  up = function(place, what, value) return args.choice(place, what, value, { "y", "z" }) end,
  cell = function(place, what, value) return args.number(place, what, value, 1e-6, 1e6) end,
  height = function(place, what, value) return args.number(place, what, value, -1e9, 1e9) end,
  box = function(place, what, value)
    place = ("%s.%s"):format(place, what)
    return native.new_box(entry.corners(place, args.options(place, value, { "min", "max" })))
  end,
}

---@param place string
---@param given any
---@param keys string[] those that are allowed here
---@return carom.MapEntry
function entry.check(place, given, keys)
  given = args.options(place, given, keys)
  local checked = {}
  for _, key in ipairs(keys) do
    if given[key] ~= nil then checked[key] = CHECKS[key](place, key, given[key]) end
  end
  return checked
end

---@param place string
---@param checked carom.MapEntry
---@param path string?
function entry.refuse_other_formats_options(place, checked, path)
  local family, key = model.family_of(path or ""), checked.cell and "cell" or checked.height and "height"
  if key and family ~= "image" then args.fail(place, ("'%s' is for heightmaps only"):format(key)) end
  if checked.game and family ~= "quake" then args.fail(place, "'game' is for .map, .bsp and .pk3 files only") end
end

return entry
