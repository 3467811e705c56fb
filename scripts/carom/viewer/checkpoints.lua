-- Moments of a run that it can be put back to: a snapshot of each of its worlds, and an image of its script's tables
-- and upvalues. Any other tick is reached by running on from the checkpoint before it.
local native = require "carom.native"

---`save` never goes past a key of `fence`, which it uses up. It returns nothing if it meets what cannot be saved: a
---coroutine that has not ended, an open file or another library's object.
---@class carom.Heap
---@field save fun(root: any, fence: table): table?, carom.World[], integer the image, the worlds met, and rough bytes
---@field restore fun(image: table)
local heap = native.heap

---@class carom.Checkpoint
---@field tick integer it was taken before that tick's events
---@field spent number seconds of the processor's time that the ticks up to it took
---@field image table
---@field snapshots table<carom.World, carom.Snapshot>
---@field bytes integer

---@class carom.Checkpoints
---@field run carom.Run
---@field kept carom.Checkpoint[] in order of their ticks
---@field bytes integer of them all
---@field budget integer bytes
---@field spent number seconds that the ticks up to the present one took
---@field due number when `spent` reaches this, another is taken
---@field gap number seconds of ticks between one and the next
---@field takings number[] seconds that the latest three took
local Checkpoints = {}
Checkpoints.__index = Checkpoints

local BUDGET_BYTES, MOST_KEPT = 192 << 20, 128

---Going back costs at most one gap. It is widened where taking checkpoints would otherwise slow a run by over a third.
local LEAST_GAP_SECONDS, GAPS_IN_A_TAKING = 0.008, 3

local RUN_UP_TICKS, RUN_UP_SECONDS = 600, 0.1

---@param run carom.Run
---@return carom.Checkpoints
function Checkpoints.new(run)
  local self = { run = run, kept = {}, bytes = 0, budget = BUDGET_BYTES, spent = 0, due = 0, gap = LEAST_GAP_SECONDS }
  self.takings = { 0, 0, 0 }
  return setmetatable(self, Checkpoints)
end

---What is not the run's own: the modules that it shares with the viewer, and its journal.
---@param run carom.Run
---@return table
local function fence_for(run)
  local fence = { [package.loaded] = true, [run.journal] = true, [run.sandbox.on_read] = true }
  for _, module in next, package.loaded do
    fence[module] = true
    for _, member in next, type(module) == "table" and module or {} do
      if member == member then fence[member] = true end
    end
  end
  return fence
end

---@param tick integer
---@return integer place in `kept` of the last checkpoint at or before it, or 0
function Checkpoints:place_of(tick)
  local rewritten = self.run.journal:take_rewritten()
  while rewritten and self.kept[1] and self.kept[#self.kept].tick > rewritten do
    self:drop(#self.kept)
  end
  local place = #self.kept
  while place > 0 and self.kept[place].tick > tick do
    place = place - 1
  end
  return place
end

---@param place integer
function Checkpoints:drop(place)
  local checkpoint = table.remove(self.kept, place)
  self.bytes = self.bytes - checkpoint.bytes
  for _, snapshot in pairs(checkpoint.snapshots) do
    local _ <close> = snapshot
  end
end

---The checkpoint whose loss leaves the smallest gap for its distance from the present, so that they lie thick where
---the user is and thin out away from there. The first and the last stay.
---@param tick integer
---@return integer? place
function Checkpoints:least_needed(tick)
  local kept, least, choice = self.kept, math.huge, nil
  for place = 2, #kept - 1 do
    local need = (kept[place + 1].tick - kept[place - 1].tick) / math.abs(kept[place].tick - tick)
    if need < least then least, choice = need, place end
  end
  return choice
end

---@return carom.Checkpoint?
function Checkpoints:take()
  local image, worlds, bytes = heap.save(self.run, fence_for(self.run))
  if not image then return nil end
  local checkpoint = { tick = self.run.tick, spent = self.spent, image = image, snapshots = {}, bytes = bytes }
  for _, world in ipairs(worlds) do
    local snapshot = world:snapshot()
    checkpoint.snapshots[world], checkpoint.bytes = snapshot, checkpoint.bytes + snapshot.bytes
  end
  return checkpoint
end

---@param checkpoint carom.Checkpoint
function Checkpoints:keep(checkpoint)
  local tick = checkpoint.tick
  table.insert(self.kept, self:place_of(tick) + 1, checkpoint)
  self.bytes = self.bytes + checkpoint.bytes
  while self.bytes > self.budget or #self.kept > MOST_KEPT do
    self:drop(self:least_needed(tick) or self.kept[1].tick == tick and #self.kept or 1)
  end
end

---Call it after `setup` and after each tick, before the events that follow are applied.
---@param seconds number that the tick took
function Checkpoints:note_tick(seconds)
  self.spent = self.spent + seconds
  if self.spent < self.due then return end
  local tick, started = self.run.tick, os.clock()
  local latest = self.kept[self:place_of(tick)]
  if latest and (latest.tick == tick or self.spent - latest.spent < self.gap) then
    self.due = latest.spent + self.gap
    return
  end
  local checkpoint = self:take()
  -- The least of three, since a taking that meets the garbage collector says nothing about the next.
  self.takings = { os.clock() - started, self.takings[1], self.takings[2] }
  self.gap = math.max(LEAST_GAP_SECONDS, GAPS_IN_A_TAKING * math.min(table.unpack(self.takings)))
  self.due = self.spent + self.gap
  if checkpoint then self:keep(checkpoint) end
end

---The latest at or before a tick. A snapshot holds no trails, so from far away it is a somewhat earlier one, and the
---shots in between are fired again.
---@param tick integer
---@param is_far boolean
---@return carom.Checkpoint?
function Checkpoints:before(tick, is_far)
  local kept, place = self.kept, self:place_of(tick)
  local latest = kept[place]
  while is_far and place > 1 and kept[place].tick > tick - RUN_UP_TICKS
    and latest.spent - kept[place - 1].spent < RUN_UP_SECONDS do
    place = place - 1
  end
  return kept[place]
end

---The image goes last, since it also knows what a snapshot does not: the timers' own variables, for one.
---@param checkpoint carom.Checkpoint
function Checkpoints:restore(checkpoint)
  for world, snapshot in pairs(checkpoint.snapshots) do
    world:restore(snapshot)
  end
  heap.restore(checkpoint.image)
  self.spent, self.due = checkpoint.spent, checkpoint.spent + self.gap
end

return Checkpoints
