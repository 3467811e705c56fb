-- A map in a world, with its player: what every check starts from, and the probes that they share.
local carom = require "carom"
local keys = require "carom.maps.keys"
local maps = require "carom.maps"
local marker_kinds = require "carom.maps.markers"
local native = require "carom.native"

---@class carom.Level
---@field world carom.World
---@field map carom.MapDescription
---@field loaded carom.Map what adding it to the world gave
---@field player carom.ActorOptions
---@field knows_player boolean its game or its map file says how big the player is
---@field is_sealed boolean its game allows no leak
---@field part_of table<carom.Body, carom.MapPart>
---@field doors carom.Body[] those that open or break
---@field passing carom.Body[] those that move or come and go, doors included
---@field declared carom.Body[] those whose layers the designer chose
---@field resting_places table<carom.MapMarker, carom.Vec3> of the pickups that their game drops to the floor
---@field floors carom.Vec3[] spread evenly over everything that faces up
---@field floor_area number
---@field size number no two points of the map are further apart
local Level = {}
Level.__index = Level

local level = {}

local WALKED_LAYERS = { "ground", "wall" }
local DOOR_CLASSES = { "door", "breakable", "explosive" }
local FIXED_CLASSES = { "^worldspawn$", "^func_group$", "^func_detail", "^func_static$", "^misc_" }

---Directions that lie evenly on a spiral round the sphere, and round the horizon.
local ALL_ROUND, HORIZON = {}, {}
for number = 1, 32 do
  ALL_ROUND[number] = carom.direction(137.5 * number, 90 - 180 * (number - 0.5) / 32)
end
for number = 1, 12 do
  HORIZON[number] = carom.direction(30 * number + 7)
end

---@param entity carom.MapEntity
---@return boolean
local function is_always_there(entity)
  local class, properties = keys.classname(entity.properties), entity.properties
  if class == "func_wall" then return not properties.targetname and (tonumber(properties.spawnflags) or 0) == 0 end
  return keys.matches_any(class, FIXED_CLASSES)
end

---@param self carom.Level
---@param body carom.Body
---@param part carom.MapPart
local function file_body(self, body, part)
  self.part_of[body] = part
  if part.is_declared then table.insert(self.declared, body) end
  if not part.entity or is_always_there(part.entity) then return end
  table.insert(self.passing, body)
  if keys.matches_any(keys.classname(part.entity.properties), DOOR_CLASSES) then table.insert(self.doors, body) end
end

---@param world carom.World
---@param map carom.MapDescription
---@param loaded carom.Map what adding it to that world gave
---@return carom.Level
function level.new(world, map, loaded)
  local game = maps.game_of(map)
  local self = { world = world, map = map, player = loaded.player, part_of = {}, doors = {}, passing = {} }
  self.loaded, self.declared, self.resting_places = loaded, {}, {}
  self.knows_player, self.is_sealed = game ~= nil or next(map.player) ~= nil, game ~= nil and game.is_sealed
  self.floors, self.floor_area, self.size = native.audit.floors(world)
  for number, body in ipairs(loaded.bodies) do
    if body.alive then file_body(self, body, map.parts[number]) end
  end
  for number, marker in ipairs(loaded.markers) do
    self.resting_places[map.markers[number]] = marker.rests_at
  end
  return setmetatable(self, Level)
end

---@param kind "spawn"|"pickup"|"objective"
---@return carom.MapMarker[]
function Level:markers(kind)
  local found = {}
  for _, marker in ipairs(self.map.markers) do
    if marker.kind == kind then found[#found + 1] = marker end
  end
  return found
end

---Whether entering the region ends the level or wins the game.
---@param region carom.MapRegion
---@return boolean
function level.is_goal(region)
  local is_entity = region.source ~= nil and region.source.game ~= nil
  return marker_kinds.kind_of(region.name, region.properties, is_entity) == "objective"
end

---Where a player appears. Some games lift the player above the marker, which may therefore be sunk in the floor.
---@param marker carom.MapMarker
---@return carom.Vec3
function Level:feet_at(marker)
  local game = marker.source and marker.source.game
  return marker.position + { 0, game and self.player.height * game.spawn_lift / game.height or 0, 0 }
end

---A marker as the end of a route. A flag or a key is taken by a touch, like any pickup.
---@param marker carom.MapMarker
---@return carom.Marker
function Level:target_of(marker)
  local position, kind = self.resting_places[marker] or marker.position, marker.kind ~= "spawn" and "pickup" or nil
  return { name = marker.name, kind = kind, position = position, yaw_deg = 0, properties = {} }
end

---@param feet carom.Vec3
---@return carom.Vec3
function Level:waist_above(feet)
  return feet + { 0, self.player.height / 2, 0 }
end

---@param point carom.Vec3
---@param layers? string[] those that stop a player, if left out
---@return carom.Hit? hit on the inside of the solid that holds the point
function Level:solid_at(point, layers)
  return native.audit.solid_at(self.world, point, layers or WALKED_LAYERS, self.passing)
end

---What a player who stands there would be stuck in. Touching is allowed, and so is rounding in a file.
---@param feet carom.Vec3
---@return carom.Hit?
function Level:obstacle_at(feet)
  local waist, slack = self:waist_above(feet), 0.05 * self.player.radius
  local options = { layer = WALKED_LAYERS, ignore = self.passing, actors = false }
  options.height = self.player.height - 2 * slack
  return self.world:sweep(waist, waist, self.player.radius - slack, options)
end

---Whether a player can stand on that point of a floor, which may slope.
---@param point carom.Vec3
---@return boolean
function Level:has_room_on(point)
  return not self:obstacle_at(point + { 0, self.player.radius / 2, 0 }) and not self:solid_at(self:waist_above(point))
end

local SHOTS, WALLS = { layer = "shot", actors = false }, { layer = "wall", actors = false }

---@param feet carom.Vec3
---@return boolean
function Level:is_under_sky(feet)
  local waist = self:waist_above(feet)
  return not self.world:blocked(waist, waist + { 0, self.size, 0 }, SHOTS)
end

---@param feet carom.Vec3
---@return number share of all shots from there that leave the map
function Level:openness(feet)
  local waist, open = self:waist_above(feet), 0
  for _, direction in ipairs(ALL_ROUND) do
    if not self.world:blocked(waist, waist + direction * self.size, SHOTS) then open = open + 1 end
  end
  return open / #ALL_ROUND
end

---Whether there is a wall on almost every side, however far off. A hillside is no wall, unless it is under a roof.
---@param feet carom.Vec3
---@return boolean
function Level:is_fenced_in(feet)
  local waist, walls, is_covered = self:waist_above(feet), 0, not self:is_under_sky(feet)
  for _, direction in ipairs(HORIZON) do
    local hit = self.world:raycast(waist, waist + direction * self.size, WALLS)
    if hit and (is_covered or hit.normal.y < 0.3) then walls = walls + 1 end
  end
  return walls >= 0.75 * #HORIZON
end

return level
