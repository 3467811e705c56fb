-- An axis of a chart: the range that it covers, and the round numbers that are marked along it.

local axis = {}

---@class carom.Tick
---@field value number
---@field label string

---@class carom.Scale
---@field min number
---@field max number always above `min`
---@field ticks carom.Tick[]

---@param value any
---@return boolean
function axis.is_finite(value)
  return type(value) == "number" and math.abs(value) < math.huge
end

---The least of 1, 2 and 5 times a power of ten that is no smaller than `rough`.
---@param rough number
---@return number
local function round_step(rough)
  local power = 10 ^ math.floor(math.log(rough, 10))
  for _, multiple in ipairs { 1, 2, 5 } do
    if multiple * power >= rough * (1 - 1e-9) then return multiple * power end
  end
  return 10 * power
end

---Every label of an axis has the same decimals, and enough digits to tell it from its neighbours.
---@param value number
---@param step number
---@param largest number the greatest magnitude on the axis
---@return string
local function label_of(value, step, largest)
  local exponent = math.floor(math.log(step, 10) + 1e-9)
  if math.abs(value) < step / 2 then return "0" end
  if largest < 1e7 and exponent > -6 then return ("%." .. math.max(0, -exponent) .. "f"):format(value) end
  return ("%." .. math.floor(math.log(largest, 10)) - exponent + 1 .. "g"):format(value)
end

---@param min number may be above `max`, when there is no data
---@param max number
---@param most integer the most steps that there is room for
---@param widen? boolean whether the range grows to end on ticks
---@return carom.Scale
function axis.scale(min, max, most, widen)
  if min > max then min, max = 0, 1 end
  min, max = math.max(min, -1e300), math.min(max, 1e300)
  local largest = math.max(math.abs(min), math.abs(max))
  if max - min <= math.max(largest * 1e-9, 1e-300) then
    local margin = largest < 1e-290 and 1 or largest / 10
    min, max = largest == 0 and 0 or min - margin, max + margin
  end
  local step = round_step((max - min) / math.max(most, 2))
  local first, last = math.ceil(min / step - 1e-6), math.floor(max / step + 1e-6)
  if widen then
    first, last = math.floor(min / step + 1e-6), math.ceil(max / step - 1e-6)
    min, max = first * step, last * step
  end
  local ticks = {}
  for count = first, last do
    local value = count * step
    ticks[#ticks + 1] = { value = value, label = label_of(value, step, math.max(math.abs(min), math.abs(max))) }
  end
  return { min = min, max = max, ticks = ticks }
end

---An axis of things that are not amounts. They stand at 1, 2, 3 and so on, each in the middle of a slot.
---@param names string[]
---@return carom.Scale
function axis.named(names)
  local ticks = {}
  for number, name in ipairs(names) do
    ticks[number] = { value = number, label = name }
  end
  return { min = 0.5, max = math.max(#names, 1) + 0.5, ticks = ticks }
end

---@param scale carom.Scale
---@param value number
---@return number share 0 at the axis's start and 1 at its end
function axis.share(scale, value)
  return math.max(0, math.min(1, (value - scale.min) / (scale.max - scale.min)))
end

return axis
