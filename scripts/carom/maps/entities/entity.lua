-- An entity as a kind sees it: its keys, in the world's axes and in metres, and its shapes and targets.
local keys = require "carom.maps.keys"
local native = require "carom.native"
local placement = require "carom.maps.placement"
local units_per_metre = require("carom.maps.quake.games").UNITS_PER_METRE

local vec3 = native.new_vec3

---@class carom.LoadedEntity: carom.Entity
---@field source carom.MapSource
---@field key_unit number metres in 1 of a key's value
---@field pivot carom.Vec3
---@field line? integer
---@field warnings string[] the map's
local Entity = {}
Entity.__index = Entity

---The games take 0 for a key that was left out, but for a `lip`.
---@param key string
---@return number?
function Entity:given(key)
  local value = keys.number(self.properties[key])
  return (value ~= 0 or (key == "lip" and self.game ~= "quake" and self.game ~= "quake2")) and value or nil
end

---@param key string
---@param default number
---@return number
function Entity:number(key, default)
  return self:given(key) or default
end

---@param key string
---@param default number
---@return number
function Entity:length(key, default)
  local value = self:given(key)
  return value and value * self.key_unit or default * self.unit
end

---@param bit integer
---@return boolean
function Entity:flag(bit)
  return keys.has_flag(self.properties, bit)
end

---@param vector carom.Vector
---@return carom.Vec3
function Entity:axis(vector)
  return placement.turn_through(self.source.moves, keys.from_z_up(vec3(vector))):normalized()
end

---@return carom.Vec3
function Entity:direction()
  local angles = keys.vector(self.properties.angles) or vec3()
  local yaw = keys.number(self.properties.angle) or angles.y
  if angles.x == 0 and (yaw == -1 or yaw == -2) then return self:axis { 0, 0, yaw == -1 and 1 or -1 } end
  return placement.turn_through(self.source.moves, native.direction(yaw - 90, -angles.x)):normalized()
end

---@param delay? number
---@return carom.Output[]
function Entity:outputs(delay)
  local outputs = {}
  for _, key in ipairs { "target", "target2", "target3", "target4", "killtarget" } do
    local name = self.properties[key]
    if name ~= nil and name ~= "" then
      outputs[#outputs + 1] = { name = tostring(name), delay = delay or self:number("delay", 0) }
      outputs[#outputs].removes = key == "killtarget"
    end
  end
  return outputs
end

---@return string
function Entity:label()
  local place = self.line and ("on line %d"):format(self.line) or ("'%s'"):format(self.name)
  return ("the %s %s"):format(self.classname, place)
end

---@param message string
function Entity:warn(message)
  table.insert(self.warnings, (("%s: %s %s"):format(self.source.file, self:label(), message)))
end

---@param entity carom.LoadedEntity
---@param min carom.Vec3
---@param max carom.Vec3
local function include(entity, min, max)
  local low, high = entity.min or min, entity.max or max
  entity.min = vec3(math.min(low.x, min.x), math.min(low.y, min.y), math.min(low.z, min.z))
  entity.max = vec3(math.max(high.x, max.x), math.max(high.y, max.y), math.max(high.z, max.z))
end

---@param world carom.World
---@param described carom.MapEntity
---@param warnings string[]
---@return carom.LoadedEntity
local function new_entity(world, described, warnings)
  local source, scale = described.source, placement.scale_of(described.source.moves)
  local unit = (source.game and scale or 1) / units_per_metre
  return setmetatable({
    world = world,
    name = described.name,
    classname = keys.classname(described.properties),
    properties = described.properties,
    game = source.game and source.game.name or "other",
    gravity = source.gravity and source.gravity * scale or world.gravity:length(),
    unit = unit,
    key_unit = source.game and unit or scale,
    pivot = placement.through(source.moves, described.pivot or vec3()),
    bodies = {},
    regions = {},
    source = source,
    line = described.line,
    warnings = warnings,
  }, Entity)
end

---Every entity of a map, and every marker, since one with no class can still be a target.
---@param world carom.World
---@param map carom.MapDescription
---@param loaded carom.Map
---@return carom.LoadedEntity[]
local function gather(world, map, loaded)
  local list, made = {}, {}
  local function entity_for(described)
    if not made[described] then
      made[described] = new_entity(world, described, loaded.warnings)
      list[#list + 1] = made[described]
    end
    return made[described]
  end
  for number, part in ipairs(map.parts) do
    if part.entity and keys.classname(part.entity.properties) ~= "worldspawn" then
      local entity, pose = entity_for(part.entity), placement.pose_of(part)
      table.insert(entity.bodies, loaded.bodies[number])
      include(entity, (pose and part.mesh:transformed(pose) or part.mesh):bounds())
    end
  end
  for number, region in ipairs(map.regions) do
    if region.entity then
      table.insert(entity_for(region.entity).regions, loaded.regions[number])
      include(made[region.entity], region.min, region.max)
    end
  end
  for _, marker in ipairs(map.markers) do
    local entity = entity_for(marker.entity or marker --[[@as carom.MapEntity]])
    entity.position, entity.yaw_deg, entity.kind = marker.position, marker.yaw_deg, marker.kind
    if not entity.min then include(entity, marker.center or marker.position, marker.center or marker.position) end
  end
  return list
end

---Entities by the names that others know them by.
---@class carom.Directory
---@field named table<string, carom.LoadedEntity[]>
---@field in_source table<carom.MapSource, table<string, carom.LoadedEntity[]>>
local Directory = {}
Directory.__index = Directory

---A file that is used twice keeps each copy's wiring to itself. A name that it lacks may be in another file.
---@param caller carom.LoadedEntity
---@param name string
---@return carom.LoadedEntity[]
function Directory:find(caller, name)
  return (self.in_source[caller.source] or {})[name] or self.named[name] or {}
end

---@param list carom.LoadedEntity[]
---@return carom.Directory
local function directory_of(list)
  local directory = setmetatable({ named = {}, in_source = {} }, Directory)
  for _, entity in ipairs(list) do
    local own = entity.properties.targetname
    entity.is_targeted = own ~= nil and own ~= ""
    local name = entity.is_targeted and tostring(own) or not entity.source.game and entity.name or ""
    directory.in_source[entity.source] = directory.in_source[entity.source] or {}
    for _, names in ipairs(name ~= "" and { directory.named, directory.in_source[entity.source] } or {}) do
      names[name] = names[name] or {}
      table.insert(names[name], entity)
    end
  end
  return directory
end

---@param world carom.World
---@param map carom.MapDescription
---@param loaded carom.Map what became of it
---@return carom.LoadedEntity[]
---@return carom.Directory
return function(world, map, loaded)
  local list = gather(world, map, loaded)
  local directory, is_marked = directory_of(list), {}
  for _, entity in ipairs(list) do
    entity.position = entity.position or entity.min:lerp(entity.max, 0.5)
    entity.targets = directory:find(entity, tostring(entity.properties.target or ""))
    for _, target in ipairs(not is_marked[entity.targets] and entity.targets or {}) do
      target.is_targeted = true
    end
    is_marked[entity.targets] = true
  end
  return list, directory
end
