-- A world's timers. They go off as a tick ends, in order of their time and then of their making.
local args = require "carom.args"

-- Sums of seconds round, and a timer that is due on a tick must not slip to the next.
local ROUNDING = 1e-9

---@class carom.PendingTimer: carom.Timer
---@field action fun(world: carom.World)? nil once it is cancelled

local Timer = { __name = "timer" }
Timer.__index = Timer

---@param self carom.PendingTimer
function Timer.cancel(self)
  if getmetatable(self) ~= Timer then
    args.fail("timer:cancel", "'self' must be a timer (call methods with ':')")
  end
  self.action = nil
end

---@class carom.Alarm
---@field due number
---@field order integer
---@field timer carom.PendingTimer
---@field period number? for one that repeats
---@field since number? when that one was set
---@field count integer? how many periods after that it is due
---@field waits boolean? it resumes a `world:start`

---The timers that go off as one tick ends. All of it is here, so that a timer can take a snapshot.
---@class carom.TimerRound
---@field now number
---@field last_made integer
---@field too_young carom.Alarm[]

---@class carom.Timers
---@field private heap carom.Alarm[]
---@field private made integer
---@field private round carom.TimerRound? while timers are going off
local Timers = {}
Timers.__index = Timers

---@param a carom.Alarm
---@param b carom.Alarm
---@return boolean
local function comes_first(a, b)
  return a.due < b.due or (a.due == b.due and a.order < b.order)
end

---@param heap carom.Alarm[]
---@param alarm carom.Alarm
local function push(heap, alarm)
  local hole = #heap + 1
  while hole > 1 and comes_first(alarm, heap[hole // 2]) do
    heap[hole], hole = heap[hole // 2], hole // 2
  end
  heap[hole] = alarm
end

---@param heap carom.Alarm[]
---@return carom.Alarm
local function pop(heap)
  local first, last = heap[1], table.remove(heap)
  local hole, child = 1, 2
  while heap[child] do
    if heap[child + 1] and comes_first(heap[child + 1], heap[child]) then
      child = child + 1
    end
    if not comes_first(heap[child], last) then
      break
    end
    heap[hole], hole, child = heap[child], child, 2 * child
  end
  if first ~= last then
    heap[hole] = last
  end
  return first
end

---@private
---@param alarm table all of an alarm but its order
---@return carom.Timer
function Timers:set(alarm)
  self.made = self.made + 1
  alarm.order = self.made
  push(self.heap, alarm)
  return alarm.timer
end

---@param due number the world's time
---@param action function
---@return carom.Timer
function Timers:after(due, action)
  return self:set { due = due, timer = setmetatable({ action = action }, Timer) }
end

---@param now number
---@param period number
---@param action function
---@return carom.Timer
function Timers:every(now, period, action)
  local timer = setmetatable({ action = action }, Timer)
  return self:set { due = now + period, timer = timer, period = period, since = now, count = 1 }
end

---Runs `script` at once, up to its first wait.
---@param world carom.World
---@param script fun(wait: fun(seconds: number?))
---@return carom.Timer
function Timers:start(world, script)
  local thread, timer = coroutine.create(script), setmetatable({}, Timer)
  local function wait(seconds)
    seconds = seconds == nil and 0 or args.number("wait", "seconds", seconds, 0)
    if coroutine.running() ~= thread or not coroutine.isyieldable() then
      args.fail("wait", "only the function that world:start runs can wait, and not from within a hook")
    end
    coroutine.yield(seconds)
  end
  local function resume(...)
    local ok, result = coroutine.resume(thread, ...)
    if not ok then
      error(result, 0)
    elseif coroutine.status(thread) ~= "dead" then
      self:set { due = world.time + (tonumber(result) or 0), timer = timer, waits = true }
    end
  end
  timer.action = function()
    resume()
  end
  resume(wait)
  return timer
end

---@return boolean
function Timers:is_script_waiting()
  for _, alarms in ipairs { self.heap, self.round and self.round.too_young } do
    for _, alarm in ipairs(alarms) do
      if alarm.waits and alarm.timer.action then return true end
    end
  end
  return false
end

---Takes the next alarm that is due, and sets it again if it repeats. Ends the round once there is none.
---@private
---@return function? action
function Timers:take()
  local heap, round = self.heap, self.round --[[@as carom.TimerRound]]
  while heap[1] and heap[1].due <= round.now do
    local alarm = pop(heap)
    if alarm.order > round.last_made then
      table.insert(round.too_young, alarm)
    elseif alarm.timer.action then
      if alarm.period then
        alarm.count = alarm.count + 1
        alarm.due = alarm.since + alarm.count * alarm.period
        push(heap, alarm)
      end
      return alarm.timer.action
    end
  end
  for _, alarm in ipairs(round.too_young) do
    push(heap, alarm)
  end
  self.round = nil
end

---Runs what is left of a round, if one is under way.
---@param world carom.World
---@return boolean ok
---@return any first_error
function Timers:finish(world)
  local all_ran, first_error = true, nil
  while self.round do
    local action = self:take()
    if not action then break end
    local ran, problem = pcall(action, world)
    if all_ran and not ran then
      all_ran, first_error = false, problem
    end
  end
  return all_ran, first_error
end

---Runs all that are due. One that they set waits for a later tick, so that this ends.
---@param world carom.World
---@return boolean ok
---@return any first_error
function Timers:run(world)
  local first, now = self.heap[1], world.time + ROUNDING
  if first and first.due <= now then self.round = { now = now, last_made = self.made, too_young = {} } end
  return self:finish(world)
end

return {
  ---@return carom.Timers
  new = function()
    return setmetatable({ heap = {}, made = 0 }, Timers)
  end,
}
