-- world:measure: the numbers that a run notes about itself. They are plain data in the world's state, so that
-- whatever saves and restores that state takes them along.
local args = require "carom.args"
local text = require "carom.text"
local worlds = require "carom.world"

---@class carom.Tally
---@field count integer
---@field sum number
---@field min number
---@field max number

---@class carom.Measure: carom.Tally
---@field name string
---@field times number[] when each of `values` was noted
---@field values number[] the latest value, after every `stride`th of those before it
---@field stride integer

local measures = {}

local NAME, MOST_KEPT = "world:measure", 512

---@type table<string, function>
local methods = require("carom.native").world

---In the order of their first use. Each is also found under its name.
---@param world carom.World
---@param caller? string
---@return carom.Measure[]
function measures.of(world, caller)
  local state = worlds.state(world, caller) --[[@as table]]
  state.measures = state.measures or {}
  return state.measures
end

---Keeps a trace for charts, in a fixed amount of memory: when it is full, every other point goes.
---@param measure carom.Measure which has not counted this value yet
---@param time number
---@param value number
local function trace(measure, time, value)
  local times, values = measure.times, measure.values
  local keeps_previous = (measure.count - 1) % measure.stride == 0
  if keeps_previous and #values == MOST_KEPT + 1 then
    for at = 1, #values do
      times[at], values[at] = times[2 * at - 1], values[2 * at - 1]
    end
    measure.stride = 2 * measure.stride
  end
  local at = keeps_previous and #values + 1 or #values
  times[at], values[at] = time, value
end

---@param world carom.World
---@param name string
---@param value number
function methods.measure(world, name, value)
  local all = measures.of(world, NAME)
  args.typed(NAME, "name", name, "string")
  value = args.number(NAME, "value", value, -1e290, 1e290) + 0.0
  local measure = all[name]
  if not measure then
    measure = { name = name, count = 0, sum = 0.0, min = value, max = value, times = {}, values = {}, stride = 1 }
    all[name], all[#all + 1] = measure, measure
  end
  trace(measure, world.time, value)
  measure.count, measure.sum = measure.count + 1, measure.sum + value
  measure.min, measure.max = math.min(measure.min, value), math.max(measure.max, value)
end

---Rounding in the sum must not take the mean of equal values away from them.
---@param tally carom.Tally
---@return number
function measures.mean(tally)
  return math.max(tally.min, math.min(tally.max, tally.sum / tally.count))
end

---Prints a line for each of the world's measures.
---@param world carom.World
function measures.print(world)
  for _, measure in ipairs(measures.of(world)) do
    print(("measure %s: count %d, mean %.9g, min %.9g, max %.9g"):format(
      text.line(measure.name), measure.count, measures.mean(measure), measure.min, measure.max))
  end
end

---Measures that are named alike up to their last dot, as "time.rifle" and "time.pistol" are, share a chart.
---@param names string[]
---@return { title: string, names: string[], members: string[] }[] families in the order of their first names
function measures.families(names)
  local families, by_key = {}, {}
  for _, name in ipairs(names) do
    local title, member = name:match "^(.+)%.([^.]+)$"
    local key = title and title .. "." or name
    if not by_key[key] then
      by_key[key] = { title = title or name, names = {}, members = {} }
      families[#families + 1] = by_key[key]
    end
    table.insert(by_key[key].names, name)
    table.insert(by_key[key].members, member)
  end
  return families
end

return measures
