-- Moments of a run that it can be put back to: a snapshot of each of its worlds, and an image of its script's tables
-- and upvalues. Any other tick is reached by running on from the checkpoint before it.
--
-- A fixed budget cannot keep them close together all through a long run, so they lie thick only near the present. Steps
-- back would soon come to a wide gap, and wait while all of it was run. So each step also runs a slice of a gap that is
-- still some way off, and leaves a checkpoint there. By the time that the steps arrive, it has been filled.
local collector = require "carom.viewer.collector"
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
---@field pace number seconds for each of the ticks since the checkpoint before
---@field is_dead_end? boolean the next could not be taken, so the gap after it is not worth filling
---@field image table
---@field snapshots table<carom.World, carom.Snapshot>
---@field bytes integer

---@class carom.Checkpoints
---@field run carom.Run
---@field kept carom.Checkpoint[] in order of their ticks
---@field bytes integer of them all
---@field budget integer bytes
---@field spent number seconds that the ticks up to the present one took
---@field due number none is taken until `spent` reaches this
---@field gap number seconds of ticks between one and the next
---@field takings number[] seconds that the latest three took
local Checkpoints = {}
Checkpoints.__index = Checkpoints

---Each also holds objects of the script's, which the garbage collector has to go through.
local BUDGET_BYTES, MOST_KEPT = 192 << 20, 40

---A step back runs about one gap at most. Where checkpoints are slow to take, it is widened to save time: threefold
---while that leaves a step quick, and in any case so that taking them is at most half of the work.
local LEAST_GAP_SECONDS, WIDE_GAP_SECONDS, GAPS_IN_A_TAKING = 0.006, 0.01, 3

---Far from the present, they are spread evenly, as if nothing were further off than this share of the run.
local FAR_SHARE = 1 / 8

---What one step spends on filling. That begins so many times earlier than it must, since the slices leave gaps of their
---own, and a slow frame takes several steps at once. It needs room for a few checkpoints.
local SLICE_SECONDS, HEAD_START, LEAST_TO_FILL = 0.006, 6, 5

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
---@return integer ticks from the checkpoint before it
---@return number seconds that they take
function Checkpoints:gap_before(place)
  local ticks = self.kept[place].tick - self.kept[place - 1].tick
  return ticks, ticks * self.kept[place].pace
end

---@param place integer
function Checkpoints:drop(place)
  if place > 1 and place < #self.kept then
    local ticks, seconds = self:gap_before(place)
    local more_ticks, more_seconds = self:gap_before(place + 1)
    self.kept[place + 1].pace = (seconds + more_seconds) / (ticks + more_ticks)
  end
  local checkpoint = table.remove(self.kept, place)
  self.bytes = self.bytes - checkpoint.bytes
  for _, snapshot in pairs(checkpoint.snapshots) do
    local _ <close> = snapshot
  end
end

---The checkpoint whose loss leaves the smallest gap for that gap's distance from the present. One in the future
---counts as far, since steps forwards do not need it. The first and the last stay.
---@param present integer
---@return integer? place
function Checkpoints:least_needed(present)
  local kept, least, choice = self.kept, math.huge, nil
  local far = FAR_SHARE * kept[#kept].tick
  for place = 2, #kept - 1 do
    local from, to = kept[place - 1].tick, kept[place + 1].tick
    local need = (to - from) / (kept[place].tick > present and far or math.min(math.max(present - to, 0.5), far))
    if need < least then least, choice = need, place end
  end
  return choice
end

---@return carom.Checkpoint?
function Checkpoints:take()
  local _ <close> = collector.pause()
  local image, worlds, bytes = heap.save(self.run, fence_for(self.run))
  if not image then return nil end
  local checkpoint = { tick = self.run.tick, spent = self.spent, image = image, snapshots = {}, bytes = bytes }
  for _, world in ipairs(worlds) do
    local snapshot = world:snapshot()
    checkpoint.snapshots[world], checkpoint.bytes = snapshot, checkpoint.bytes + snapshot.bytes
  end
  return checkpoint
end

---@param seconds number that a checkpoint has just needed
function Checkpoints:note_taking(seconds)
  -- The least of three, since a taking that meets the garbage collector says nothing about the next.
  self.takings = { seconds, self.takings[1], self.takings[2] }
  local taking = math.min(table.unpack(self.takings))
  self.gap = math.max(LEAST_GAP_SECONDS, math.min(GAPS_IN_A_TAKING * taking, WIDE_GAP_SECONDS), taking)
end

---Keeps the tick that the run is at, unless it is kept already.
---@param present integer the tick that the user is at, or is waiting for
function Checkpoints:mark(present)
  local tick, kept = self.run.tick, self.kept
  local place = self:place_of(tick - 1)
  local before, checkpoint = kept[place], kept[place + 1]
  if not (checkpoint and checkpoint.tick == tick) then
    local started, taken = os.clock(), self:take()
    self:note_taking(os.clock() - started)
    if before then before.is_dead_end = not taken end
    self.due = taken and 0 or self.spent + self.gap
    if not taken then return end
    table.insert(kept, place + 1, taken)
    checkpoint, self.bytes = taken, self.bytes + taken.bytes
  end
  checkpoint.pace = before and (self.spent - before.spent) / (tick - before.tick) or 0
  checkpoint.spent = self.spent
  while self.bytes > self.budget or #kept > MOST_KEPT do
    self:drop(self:least_needed(present) or kept[1].tick == tick and #kept or 1)
  end
end

---Call it after `setup` and after each tick, before the events that follow are applied.
---@param seconds number that the tick took
---@param target? integer the tick that it is catching up to. Somebody waits, so each halves the way that is left.
function Checkpoints:note_tick(seconds, target)
  self.spent = self.spent + seconds
  local tick = self.run.tick
  local latest, present = self.kept[self:place_of(tick)], target or tick
  local is_due = not latest or self.spent - latest.spent >= self.gap and tick - latest.tick >= present - tick
  if is_due and self.spent >= self.due or latest and latest.tick == tick then self:mark(present) end
end

---The wide gap before that tick which steps back will reach soonest, for the time that it takes to fill.
---@param tick integer
---@return integer? place of the checkpoint at its end
---@return number slack the steps until then, for each slice that it needs
function Checkpoints:most_urgent(tick)
  local choice, least = nil, HEAD_START
  for place = 2, #self.kept >= LEAST_TO_FILL and self:place_of(tick) or 0 do
    local ticks, seconds = self:gap_before(place)
    local slack = (tick - self.kept[place].tick) / (seconds / SLICE_SECONDS)
    local is_wide = ticks > 1 and seconds > 1.5 * self.gap and not self.kept[place - 1].is_dead_end
    if is_wide and slack < least then choice, least = place, slack end
  end
  return choice, least
end

---Runs a slice of the most urgent gap, if there is one. That leaves the run there, so a `restore` must follow.
---@param present integer
function Checkpoints:fill(present)
  local place, slack = self:most_urgent(present)
  if not place then return end
  -- While there is time, the work is left to the steps that have little of their own to run.
  local latest = self:before(present) --[[@as carom.Checkpoint]]
  if slack > HEAD_START / 2 and (present - latest.tick) * latest.pace > self.gap / 2 then return end
  local run, from, to = self.run, self.kept[place - 1], self.kept[place]
  local _ <close> = collector.pause()
  from.is_dead_end = true -- It stays so if a tick fails.
  self:restore(from)
  local started = os.clock()
  repeat
    run:apply_events()
    run:step()
    self.spent = from.spent + (os.clock() - started)
  until run.tick == to.tick or self.spent - from.spent >= SLICE_SECONDS
  from.is_dead_end = false
  self:mark(present)
end

---The latest at or before a tick.
---@param tick integer
---@return carom.Checkpoint?
function Checkpoints:before(tick)
  return self.kept[self:place_of(tick)]
end

---Where a jump to that tick should begin: early enough to run through a gap that steps back could not fill in time.
---@param tick integer
---@return carom.Checkpoint?
function Checkpoints:before_jump(tick)
  local place, slack = self:most_urgent(tick)
  local is_too_late = place and slack < HEAD_START / 2 and self:gap_before(place) > 4 * (tick - self.kept[place].tick)
  return is_too_late and self.kept[place - 1] or self:before(tick)
end

---A snapshot holds no trails. Running on from this checkpoint fires the latest shots before that tick again.
---@param tick integer
---@return carom.Checkpoint?
function Checkpoints:before_run_up(tick)
  local place, seconds = self:place_of(tick), 0
  while place > 1 and self.kept[place].tick > tick - RUN_UP_TICKS do
    seconds = seconds + select(2, self:gap_before(place))
    if seconds > RUN_UP_SECONDS then break end
    place = place - 1
  end
  return self.kept[place]
end

---The image goes last, since it also knows what a snapshot does not: the timers' own variables, for one.
---@param checkpoint carom.Checkpoint
function Checkpoints:restore(checkpoint)
  for world, snapshot in pairs(checkpoint.snapshots) do
    world:restore(snapshot)
  end
  heap.restore(checkpoint.image)
  self.spent, self.due = checkpoint.spent, 0
end

return Checkpoints
