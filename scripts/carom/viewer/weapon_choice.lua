-- Which projectile the panels are about. It is the one whose tab was clicked, or else the one that is being fired.
local trails = require "carom.viewer.trails"
local worlds = require "carom.world"

---@class carom.WeaponChoice
---@field kind? string
---@field deliberate? boolean the user chose it, by its tab or by firing it
---@field in_hand? any the tweak `weapon`, as it last was
---@field fired_at table<string, number> when the script last fired each kind by itself
local WeaponChoice = {}
WeaponChoice.__index = WeaponChoice

local SHOTS_EXAMINED, ARMS_REACH, QUIET_SECONDS = 64, 3, 0.5

---@return carom.WeaponChoice
function WeaponChoice.new()
  return setmetatable({ fired_at = {} }, WeaponChoice)
end

---A choice is kept while its projectile is missing, which it may be only for one broken save.
---@param kinds string[]
---@return string? kind one of those, if there are any
function WeaponChoice:among(kinds)
  for _, kind in ipairs(kinds) do
    if kind == self.kind then return kind end
  end
  return kinds[1]
end

---@param kind string
function WeaponChoice:choose(kind)
  self.kind, self.deliberate = kind, true
end

---@param time number
---@return string? kind the only one that the script has lately fired
function WeaponChoice:sole_kind(time)
  local found
  for kind, fired in pairs(self.fired_at) do
    if fired <= time and time - fired < QUIET_SECONDS then
      if found then return nil end
      found = kind
    end
  end
  return found
end

---Looks at the shots of the tick that has just run. The user's own are followed at once. Those that the script fires
---by itself are followed only while they are of one kind, or the tab would flicker in a firefight.
---@param run carom.Run
---@param latest integer the id of the last bullet before that tick
---@param pressed boolean a key that the script uses went down in it
---@param busy boolean the mouse is over a panel
function WeaponChoice:follow(run, latest, pressed, busy)
  local world, first_person = run.world, run.camera.mode == "look"
  local in_hand = world.tweaks.weapon
  if in_hand ~= self.in_hand and in_hand and worlds.state(world).written[in_hand] then
    local by_user = pressed or run.controls.changed.weapon == in_hand
    if by_user or not (self.deliberate or busy) then self.kind = in_hand end
  end
  self.in_hand = in_hand
  local nearest = first_person and ARMS_REACH or pressed and math.huge or 0
  for _, id in ipairs(trails.recent(world, SHOTS_EXAMINED)) do
    if id <= latest then break end
    local shot = assert(trails.shot(world, id, 0))
    local distance = shot.position:distance(run.camera.position)
    if shot.kind and distance < nearest then
      nearest = distance
      self:choose(shot.kind)
    elseif shot.kind then
      self.fired_at[shot.kind] = world.time
    end
  end
  if not (self.deliberate or busy or first_person) then self.kind = self:sole_kind(world.time) or self.kind end
end

return WeaponChoice
