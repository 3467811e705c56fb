-- A scenario over time: the run on screen, and the one that is catching up to replace it. To reload and to see the
-- same shots again are to start a new run from a journal. To rewind is to go back to a checkpoint, or failing that to a
-- new run, and on from there.
local Bookmarks = require "carom.viewer.bookmarks"
local Checkpoints = require "carom.viewer.checkpoints"
local Choices = require "carom.viewer.choices"
local Journal = require "carom.scenario.journal"
local MapMemory = require "carom.viewer.map_memory"
local Meter = require "carom.viewer.meter"
local Run = require "carom.scenario.run"
local Watcher = require "carom.viewer.watcher"
local collector = require "carom.viewer.collector"
local copy = require "carom.copy"
local failure = require "carom.failure"
local guard = require "carom.viewer.guard"
local maps = require "carom.maps"
local scenarios = require "carom.scenario"
local system = require "carom.system"
local trails = require "carom.viewer.trails"

---@class carom.CatchUp
---@field run carom.Run
---@field target integer
---@field seconds_left number after which it gives up and plays only the latest shots
---@field news? string said when it arrives
---@field ghosts? boolean the old run's trails stay on show
---@field afresh? boolean its journal lacks the old run's input

---@class carom.Session
---@field run carom.Run
---@field catch_up? carom.CatchUp
---@field problem? string the latest error, until a run replaces this one
---@field halted boolean the run itself raised it, and cannot go on
---@field differs_at? integer the first tick whose hash is not the journal's
---@field ghosts carom.Vec3[][] the trails from before the latest change
---@field meter carom.Meter
---@field watcher carom.Watcher
---@field map_memory carom.MapMemory
---@field pasts table<carom.Run, { checkpoints: carom.Checkpoints, bookmarks: carom.Bookmarks }> kept only in a window
---@field choices carom.Choices
---@field say fun(message: string, tone?: "good"|"bad")
---@field keeps_hashes boolean
---@field keeps_trails boolean
---@field patience? number seconds after which a callback counts as an endless loop
---@field setup_seconds number how long the latest run took to start
---@field has_garbage? boolean a run has been dropped, or is about to be
---@field rewound? { tick: integer, time: number } the latest seek, until its trails have been seen to
---@field on_new_take? fun(run: carom.Run) called before that run's journal is given up for a fresh one
---@field on_arrival? fun(old: carom.Run, new: carom.Run)
local Session = {}
Session.__index = Session

local CATCH_UP_SECONDS, GHOST_COUNT = 1, 48

---Running on is quicker than going to a checkpoint that is fewer ticks ahead than this.
local TICKS_WORTH_A_JUMP = 600

---Going back by no more than this is a step, as a held key makes them, and not a jump.
local LONGEST_STEP, REST_SECONDS = 4, 0.4

---How long a script may run in a window before it counts as an endless loop.
local FIRST_SETUP_SECONDS = 15
Session.CALLBACK_SECONDS = 2

---@param say fun(message: string, tone?: "good"|"bad")
---@return carom.Session
function Session.new(say)
  local self = { say = say, ghosts = {}, meter = Meter.new(), watcher = Watcher.new(), setup_seconds = 0 }
  self.pasts = setmetatable({}, { __mode = "k" })
  self.map_memory, self.choices = MapMemory.new(), Choices.new()
  self.halted, self.keeps_hashes, self.keeps_trails = false, false, false
  return setmetatable(self, Session)
end

---Runs a user's code, watching each file that it reads.
---@param seconds? number
---@param action fun(): any
---@return boolean finished
---@return any result
function Session:call(seconds, action)
  maps.on_read = function(path) self.watcher:add(path) end
  maps.remember = self.patience and function(...) return self.map_memory:recall(...) end
  local finished, result = guard(self.patience and seconds, action)
  maps.on_read, maps.remember = nil, nil
  return finished, result
end

---@param path string
---@param journal carom.Journal
---@return carom.Run?
function Session:load(path, journal)
  return Run.load(path, journal, function(read) self.watcher:add(read) end)
end

---Follows `setup` and each tick.
---@param run carom.Run
---@param started number when the tick began, by `os.clock`
---@param target? integer the tick that it is catching up to
function Session:note_tick(run, started, target)
  local past = self.pasts[run]
  if past then
    past.bookmarks:note_tick()
    past.checkpoints:note_tick(os.clock() - started, target)
  end
  run:apply_events()
end

---@param run carom.Run
function Session:start(run)
  local started = system.clock()
  run:start(self.keeps_trails and trails.record or nil)
  self.setup_seconds = system.clock() - started
  if self.patience then self.pasts[run] = { checkpoints = Checkpoints.new(run), bookmarks = Bookmarks.new(run) } end
  self:note_tick(run, os.clock())
end

---Sets up the first run, and raises its errors.
---@param run carom.Run
---@param launch carom.Launch
function Session:begin(run, launch)
  local news = scenarios.add_settings(run, launch)
  if news then self.say(news) end
  news = run.journal:drop_foreign_hashes()
  if news then self.say(news) end
  if not launch.replay_console and run.journal:drop_console_lines() then
    self.say("the recording's console lines are left out; --replay-console runs them")
  end
  self.run = run
  local started, problem = self:call(FIRST_SETUP_SECONDS, function() self:start(run) end)
  if not started then error(problem, 0) end
  problem = scenarios.check_settings(run, launch, self.say)
  if problem then failure.refuse("--set: " .. problem) end
  self.choices:note_launch(run, launch)
  for _, warning in ipairs(run.map and run.map.warnings or {}) do
    self.say("warning: " .. warning)
  end
end

---A session for a window, of a file as it stands.
---@param path string
---@param say fun(message: string, tone?: "good"|"bad")
---@return carom.Session? session
---@return string? problem
function Session.open(path, say)
  local self = Session.new(say)
  self.patience, self.keeps_trails = Session.CALLBACK_SECONDS, true
  local done, result = self:call(FIRST_SETUP_SECONDS, function() return self:load(path, Journal.new {}) end)
  if done and not result then return nil, path .. " returns no scenario" end
  if done then done, result = pcall(self.begin, self, result, { set = {} }) end
  return done and self or nil, not done and result or nil
end

---@param run carom.Run
function Session:check_hash(run)
  local journal, tick = run.journal, run.tick
  journal.length = math.max(journal.length, tick)
  if not (journal.hashes[tick] or self.keeps_hashes) then return end
  local hash = run.world:hash()
  if journal.hashes[tick] and journal.hashes[tick] ~= hash and not self.differs_at then
    self.differs_at = tick
    self.say(("the replay differs from the recording at tick %d"):format(tick), "bad")
  end
  journal.hashes[tick] = hash
end

---@param problem string
function Session:fail(problem)
  self.problem, self.catch_up = problem, nil
  self.say(problem, "bad")
end

---One tick of the run on screen.
function Session:step()
  if self.halted then return end
  local finished, problem = self:call(self.patience, function()
    local started = os.clock()
    self.run:apply_events()
    self.meter:step(self.run)
    self:check_hash(self.run)
    self:note_tick(self.run, started)
  end)
  self.halted = not finished
  if self.halted then self:fail(problem) end
end

---Whether the journal holds more than has been run.
---@return boolean
function Session:in_the_past()
  return self.run.tick < self.run.journal.length
end

---Makes something happen now. In the past, what was to follow still does, except later changes of the same value.
---@param event carom.Event
---@return string? answer why a value was refused, or what a console line printed
function Session:edit(event)
  while self.catch_up do
    self:work(CATCH_UP_SECONDS)
  end
  local run, control = self.run, Journal.control_of(event)
  local journal, tick = run.journal, run.tick
  local finished, answer = self:call(self.patience, function()
    run:apply_events()
    journal:add(tick, event)
    return run:apply_events()
  end)
  if not finished or answer and (control or answer:find("endless loop%?$")) then
    local events = journal.events[tick]
    if events and events[#events] == event then events[#events], run.applied_count = nil, #events - 1 end
    return answer
  end
  if control then self.choices.unsaved[control] = true end
  journal:rewrite_after(tick, function(later) return control ~= nil and Journal.control_of(later) == control end)
  return answer
end

---@param journal carom.Journal
---@return carom.Run? run nil after an error, which it reports
function Session:launch(journal)
  self.has_garbage = true
  self.map_memory:begin_run()
  local finished, result = self:call(2 + 3 * self.setup_seconds, function()
    local run = self:load(self.run.path, journal) or error(self.run.path .. ": it no longer returns a scenario", 0)
    self:start(run)
    return run
  end)
  if finished then return result end
  self:fail(result)
end

---Whether there is a file to run again.
---@return boolean
function Session:can_rerun()
  return self.run.path ~= ""
end

---@param checkpoint carom.Checkpoint of the run on screen
function Session:go_to(checkpoint)
  local run = self.run
  local finished, problem = self:call(self.patience, function()
    trails.set_paused(run.world, true)
    self.pasts[run].checkpoints:restore(checkpoint)
    trails.set_paused(run.world, false)
    run:apply_events()
  end)
  if self.halted then self.problem = nil end
  self.halted = not finished
  if self.halted then self:fail(problem) end
end

---Puts the run on screen at a checkpoint before that tick, if that brings it nearer.
---@param tick integer
function Session:jump_towards(tick)
  local run, checkpoints = self.run, (self.pasts[self.run] or {}).checkpoints
  local checkpoint = checkpoints and checkpoints:before_jump(tick)
  local can_run_on = run.tick <= tick and not self.halted
  if not checkpoint or can_run_on and checkpoint.tick < run.tick + TICKS_WORTH_A_JUMP then return end
  if tick < run.tick and tick >= run.tick - LONGEST_STEP then
    trails.set_paused(run.world, true)
    self:call(self.patience, function() checkpoints:fill(tick) end)
    checkpoint = checkpoints:before(tick) or checkpoint
  end
  self:go_to(checkpoint)
  if self.on_arrival then self.on_arrival(run, run) end
end

---@param tick integer
function Session:seek(tick)
  tick = math.max(0, math.min(tick, self.run.journal.length))
  local pending = self.catch_up
  if pending and pending.run ~= self.run and pending.run.tick <= tick then
    pending.target = math.min(tick, pending.run.journal.length)
    return
  end
  self:jump_towards(tick)
  self.rewound = { tick = tick, time = system.clock() }
  local lies_ahead = self.run.tick <= tick and not self.halted
  local run = lies_ahead and self.run or self:can_rerun() and self:launch(self.run.journal)
  if run then self.catch_up = { run = run, target = tick, seconds_left = math.huge } end
end

---The journal with the values now in force holding from the start.
---@param run carom.Run
---@param journal carom.Journal
---@return carom.Journal
local function with_present_values(run, journal)
  local folded = journal:filtered(function(event) return not Journal.control_of(event) and event[1] ~= "index" end)
  folded.settings = copy(run.controls.changed)
  folded.index = run.chosen_index or folded.index
  return folded
end

---@param journal carom.Journal
---@param target integer
---@param news string
---@return carom.Run?
function Session:run_again(journal, target, news)
  local run, past = self:launch(journal), self.pasts[self.run]
  local hopeless = target > 0 and past and past.checkpoints.spent > 2 * CATCH_UP_SECONDS
  local seconds = hopeless and 0 or CATCH_UP_SECONDS
  self.catch_up = run and { run = run, target = target, seconds_left = seconds, news = news, ghosts = true }
  return run
end

---The same input again, under the values now in force.
function Session:replay_with_present_values()
  self:run_again(with_present_values(self.run, self.run.journal), self.run.tick, "the same shots, run again")
end

---From tick 0, with no recorded input.
function Session:restart()
  local run = self:launch(Journal.new(with_present_values(self.run, self.run.journal)))
  self.catch_up = run and { run = run, target = 0, seconds_left = math.huge, news = "restarted", afresh = true }
end

---Replaying a walk through a changed map would end somewhere else, so a map's run resumes where the player stands.
---@return carom.Journal
function Session:journal_for_changed_map()
  local run = self.run
  local journal = Journal.new(with_present_values(run, run.journal))
  for _, event in ipairs(Bookmarks.present_of(run)) do
    journal:add(0, event)
  end
  return journal
end

---Whether a save changed that value. One whose control it took away is kept, in case the next brings that back.
---@param old carom.Run
---@param new carom.Run
---@param name string
---@return boolean
local function is_superseded(old, new, name)
  return old.written[name] ~= new.written[name] and old.written[name] ~= nil and new.written[name] ~= nil
end

---The journal without the changes to values that the save itself changed, or nil if it holds none.
---@param old carom.Run
---@param new carom.Run
---@return carom.Journal?
local function without_superseded(old, new)
  local found = false
  local function holds(name)
    local same = not is_superseded(old, new, name)
    found = found or not same
    return same
  end
  local journal = new.journal:filtered(function(event)
    return not Journal.control_of(event) or holds(event[2])
  end)
  for name in pairs(journal.settings) do
    if not holds(name) then journal.settings[name] = nil end
  end
  return found and journal or nil
end

---Runs the files as they now are, up to the present tick.
function Session:reload()
  local old = self.run
  local journal = old.is_map and self:journal_for_changed_map() or old.journal:filtered(function() return true end)
  local target = old.is_map and 0 or old.tick
  local new = self:run_again(journal, target, "reloaded")
  local pruned = new and without_superseded(old, new)
  if pruned then self:run_again(pruned, target, "reloaded; the values that this save changed replace their tweaks") end
  if self.catch_up then self.catch_up.afresh = old.is_map end
end

---@param catch_up carom.CatchUp
function Session:arrive(catch_up)
  local old = self.run
  self.run, self.catch_up = catch_up.run, nil
  if self.run == old then return end
  if catch_up.afresh and self.on_new_take then self.on_new_take(old) end
  for name in pairs(old.controls.changed) do
    if is_superseded(old, self.run, name) then self.choices.unsaved[name] = true end
  end
  self.problem, self.halted = nil, false
  if catch_up.news then self.ghosts = {} end
  for number, id in ipairs(catch_up.ghosts and trails.recent(old.world, GHOST_COUNT) or {}) do
    self.ghosts[number] = trails.path(old.world, id)
  end
  if self.on_arrival then self.on_arrival(old, self.run) end
  if catch_up.news then self.say(catch_up.news, "good") end
end

---Where all of the run would take too long, the new one gets only the latest shots.
---@param catch_up carom.CatchUp
function Session:give_up(catch_up)
  local old, past = self.run, self.pasts[self.run]
  if catch_up.afresh or not past then return self:arrive(catch_up) end
  local journal = past.bookmarks:latest_shots(with_present_values(old, catch_up.run.journal))
  for name in pairs(journal.settings) do
    if is_superseded(old, catch_up.run, name) then journal.settings[name] = nil end
  end
  local news = ("%s: only the last %d ticks with shots, since all %d would take over a second")
    :format(catch_up.news, journal.length, catch_up.target)
  self.catch_up = nil
  local run = self:launch(journal)
  self.catch_up = run and
    { run = run, target = journal.length, seconds_left = CATCH_UP_SECONDS, news = news, ghosts = true, afresh = true }
end

---Spends up to so many seconds on catching up.
---@param seconds number
function Session:work(seconds)
  local catch_up, started = self.catch_up, system.clock()
  if not catch_up then return end
  local run = catch_up.run
  seconds = math.min(seconds, catch_up.seconds_left)
  local finished, problem = self:call(self.patience and self.patience + seconds, function()
    while run.tick < catch_up.target and system.clock() < started + seconds do
      local tick_started = os.clock()
      run:step()
      self:check_hash(run)
      self:note_tick(run, tick_started, catch_up.target)
    end
  end)
  catch_up.seconds_left = catch_up.seconds_left - (system.clock() - started)
  if not finished then
    self.halted = self.halted or run == self.run
    self:fail(problem)
  elseif run.tick >= catch_up.target then
    self:arrive(catch_up)
  elseif catch_up.seconds_left <= 0 then
    self:give_up(catch_up)
  end
end

---Going back uses up the trails that are kept. Once the user comes to rest, the latest shots are fired again.
function Session:mend_trails()
  local run, past, rewound = self.run, self.pasts[self.run], self.rewound
  if not (past and rewound) or self.catch_up or system.clock() < rewound.time + REST_SECONDS then return end
  self.rewound = nil
  local lacks_trails = #trails.recent(run.world, GHOST_COUNT) < math.min(GHOST_COUNT, trails.fired(run.world))
  local checkpoint = lacks_trails and run.tick == rewound.tick and past.checkpoints:before_run_up(run.tick)
  if not checkpoint then return end
  self:go_to(checkpoint)
  self.catch_up = not self.halted and { run = run, target = rewound.tick, seconds_left = math.huge } or nil
end

---Reloads after a save, and goes on catching up. Call it once a frame.
function Session:update()
  -- Lua cannot see how much memory a world holds, and would let the old ones pile up. The new run is shown first.
  if self.has_garbage then collectgarbage() end
  self.has_garbage = self.has_garbage and self.catch_up ~= nil
  if self.watcher:poll(system.clock()) then self:reload() end
  collector.make_up()
  self:mend_trails()
  self:work(0.15)
end

return Session
