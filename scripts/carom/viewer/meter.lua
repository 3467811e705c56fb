-- What each tick cost: kept for the counters' panel, and written out for `--stats`.
local system = require "carom.system"

---@class carom.TickCost
---@field milliseconds number
---@field queries integer
---@field cells_visited integer
---@field triangle_tests integer
---@field hits integer

---@class carom.Meter
---@field costs carom.TickCost[] of the latest ticks, oldest first
---@field file? file*
local Meter = {}
Meter.__index = Meter

Meter.TICKS_KEPT = 120
Meter.COUNTERS = { "bullets", "queries", "cells_visited", "triangle_tests", "hits" }

---@param file? file* for the CSV rows
---@return carom.Meter
function Meter.new(file)
  if file then file:write("tick,time,", table.concat(Meter.COUNTERS, ","), ",tick_ms\n") end
  return setmetatable({ costs = {}, file = file }, Meter)
end

---@param world carom.World
---@param stats carom.WorldStats
---@param milliseconds number
function Meter:write_row(world, stats, milliseconds)
  self.file:write(("%d,%.6f"):format(world.tick, world.time))
  for _, name in ipairs(Meter.COUNTERS) do
    self.file:write(",", stats[name])
  end
  self.file:write((",%.4f\n"):format(milliseconds))
end

---Takes the difference across the step alone, since drawing makes queries too.
---@param run carom.Run
function Meter:step(run)
  local before, started = run.world:stats(), system.clock()
  run:step()
  local cost, after = { milliseconds = 1000 * (system.clock() - started) }, run.world:stats()
  for _, name in ipairs { "queries", "cells_visited", "triangle_tests", "hits" } do
    cost[name] = after[name] >= before[name] and after[name] - before[name] or after[name]
  end
  if #self.costs == Meter.TICKS_KEPT then table.remove(self.costs, 1) end
  table.insert(self.costs, cost)
  if self.file then self:write_row(run.world, after, cost.milliseconds) end
end

---@param name string a field of carom.TickCost
---@return number mean over the last half second or so
function Meter:mean(name)
  local first, sum = math.max(1, #self.costs - 29), 0
  for number = first, #self.costs do
    sum = sum + self.costs[number][name]
  end
  return sum / math.max(1, #self.costs - first + 1)
end

return Meter
