-- How a slider's position maps to a control's value. A rule's limits are far too wide to drag through, so its
-- slider covers the useful part, finer towards zero; the rest can be typed.

local scale = {}

---@class carom.SliderRange
---@field min number
---@field max number
---@field power number above 1 gives small values more of the track
---@field step? number
---@field optional? boolean the track begins with "none"

---Each rule's largest useful value, and its power.
local RULES = {
  speed = { 1000, 3 }, radius = { 2, 3 }, gravity_scale = { 4, 1 }, drag = { 1, 4 }, decay_distance = { 500, 3 },
  lifetime = { 60, 2 }, max_distance = { 2000, 3 }, bounciness = { 1, 1 }, friction = { 1, 1 }, max_bounces = { 20, 1 },
  ricochet_deg = { 90, 1 }, rest_speed = { 5, 2 }, penetration = { 10, 3 }, homing = { 1000, 3 },
  spread_deg = { 45, 2 }, pellets = { 64, 2 }, ballistic_coefficient = { 1.2, 1 }, thrust = { 500, 3 },
  burn_time = { 10, 2 }, max_speed = { 1000, 3 }, inherit_velocity = { 1, 1 }, stop_speed = { 10, 2 },
  damage = { 300, 2 }, speed_kept = { 1, 1 }, damage_kept = { 1, 1 }, proximity = { 10, 2 }, blast_radius = { 30, 2 },
  blast_damage = { 300, 2 }, blast_push = { 40, 2 }, hardness = { 50, 3 },
}

local NONE_SHARE, STRONG_WIND = 0.06, 20

---@param control carom.Control
---@param written? carom.Setting its value in the scenario, which the range always holds
---@return carom.SliderRange
function scale.of(control, written)
  local usual = tonumber(written) or 0
  if control.axis then
    local most = math.min(math.max(STRONG_WIND, 2 * math.abs(usual)), control.max)
    return { min = -most, max = most, power = 1 }
  elseif control.datum or not (control.kind or control.material) then
    local span = usual == 0 and 1 or 4 * math.abs(usual)
    local min = control.min or math.min(usual < 0 and -span or 0, (control.max or math.huge) - span)
    local max = control.max or math.max(span, min + span)
    local mostly_above = usual > min and max - min > 30 * (usual - min)
    return { min = min, max = max, power = mostly_above and 3 or 1, step = control.step }
  end
  local useful = RULES[control.label] or { 100, 2 }
  return {
    min = math.max(control.min, usual < 0 and 2 * usual or 0),
    max = math.min(usual > useful[1] and 2 * usual or useful[1], control.max),
    power = useful[2], step = control.type == "integer" and 1 or nil, optional = control.optional,
  }
end

---@param range carom.SliderRange
---@param value? carom.Setting
---@return number share
function scale.share(range, value)
  if type(value) ~= "number" or range.max <= range.min then return 0 end
  local share = math.max(0, (value - range.min) / (range.max - range.min)) ^ (1 / range.power)
  return range.optional and NONE_SHARE + share * (1 - NONE_SHARE) or share
end

---A round number: a whole count of steps, or else three digits.
---@param range carom.SliderRange
---@param share number
---@return carom.Setting
function scale.value(range, share)
  if range.optional then
    if share < NONE_SHARE / 2 then return "none" end
    share = math.max(0, share - NONE_SHARE) / (1 - NONE_SHARE)
  end
  local span = math.max(range.max - range.min, 1e-12)
  local above = span * share ^ range.power
  local step = range.step or range.power == 1 and 10 ^ math.floor(math.log(span / 50, 10))
  if step then above = math.floor(above / step + 0.5) * step end
  local value = tonumber((step and "%.12g" or "%.3g"):format(range.min + above))
  return math.max(range.min, math.min(range.max, value))
end

---The value so many fine steps on. A fine step is the control's own if it has one, and otherwise a power of ten that
---is at most 0.3% of the value.
---@param control carom.Control
---@param range carom.SliderRange
---@param value? carom.Setting
---@param steps integer
---@return carom.Setting?
function scale.nudged(control, range, value, steps)
  if steps == 0 then return value end
  if type(value) ~= "number" then return steps > 0 and range.min or value end
  local least, most = control.min or -math.huge, control.max or math.huge
  if range.optional and steps < 0 and value <= least then return "none" end
  local span = math.max(range.max - range.min, 1e-9)
  local size = math.max(math.abs(value), span / 10 ^ (2 * range.power - 1))
  local step = range.step or (10 ^ math.floor(math.log(size * 0.003, 10)))
  return math.max(least, math.min(most, tonumber(("%.12g"):format(value + steps * step))))
end

return scale
