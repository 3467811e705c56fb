-- Spawns where a player cannot stand, and pickups that cannot be had.
local carom = require "carom"

local markers = {}

---A body no wider than this may be the pickup's own model.
local WIDEST_MODEL = 1.2

---Where the player is only a guess, it may be a little to one side of the marker.
---@param level carom.Level
---@param marker carom.MapMarker
---@return carom.Hit? obstacle nil if the player fits
local function obstacle_of(level, marker)
  local player, feet = level.player, level:feet_at(marker)
  local obstacle = level:obstacle_at(feet)
  if not obstacle or not level:obstacle_at(marker.position) then return nil end
  local floor = level.world:ground(level:waist_above(feet), { actors = false })
  for _, base in ipairs { feet, feet + { 0, player.step_height / 2, 0 }, floor and floor.point } do
    if not level:obstacle_at(base) then return nil end
    for eighth = 1, level.knows_player and 0 or 8 do
      if not level:obstacle_at(base + carom.direction(45 * eighth) * player.radius) then return nil end
    end
  end
  return obstacle
end

---A marker may be sunk a little into the floor, so it is tried at the ankle, and at the waist.
---@param level carom.Level
---@param marker carom.MapMarker
---@return carom.RawFinding?
function markers.fault_of_spawn(level, marker)
  local feet = level:feet_at(marker)
  local ankle = feet + { 0, level.player.height / 18, 0 }
  local fault = { position = marker.position, at_marker = marker }
  fault.hit = level:solid_at(ankle) or level:solid_at(level:waist_above(feet))
  if fault.hit then
    fault.kind = "spawn_in_solid"
  elseif not level.world:ground(ankle, { actors = false }) then
    fault.kind = "spawn_without_ground"
  else
    fault.hit = obstacle_of(level, marker)
    fault.kind, fault.is_a_guess = "spawn_without_room", not level.knows_player
    if not fault.hit then return nil end
  end
  return fault
end

---A point of the pickup that is clear of the floor that it stands on.
---@param marker carom.MapMarker
---@return carom.Vec3
function markers.middle_of(marker)
  return (marker.center or marker.position) + { 0, 0.2, 0 }
end

---@param level carom.Level
---@param marker carom.MapMarker
---@return carom.RawFinding?
local function burial_of(level, marker)
  local hit = level:solid_at(markers.middle_of(marker), { "shot" })
  if not hit then return nil end
  local is_entity = marker.source ~= nil and marker.source.game ~= nil
  local min, max = hit.body.mesh:bounds()
  if not is_entity and math.max(max.x - min.x, max.z - min.z) <= WIDEST_MODEL then return nil end
  return { kind = "pickup_in_solid", position = marker.position, at_marker = marker, hit = hit,
    is_a_guess = not is_entity }
end

---@param level carom.Level
---@param marker carom.MapMarker a pickup or an objective
---@param area carom.Area? that of the spawns, if there are any
---@return carom.RawFinding?
function markers.fault_of_pickup(level, marker, area)
  local fault = burial_of(level, marker)
  if not fault and area and not area.reach:time(level:target_of(marker)) then
    fault = { kind = "unreachable_pickup", position = marker.position, at_marker = marker }
  end
  return fault
end

return markers
