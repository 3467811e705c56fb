-- All that reached a run from outside its files, by tick. Running the same files from the same journal gives the
-- same run, which is how reload, rewind and replay all work.
local REVISION = require "carom.revision"
local copy = require "carom.copy"

---Its kind, then its values:
---  "down"/"up" key; "mouse" x y; "centre" (no cursor); "size" width height;
---  "view" position target and "look" direction (three numbers each), for the camera;
---  "set" name value; "unset" name; "index" name; "console" line;
---  "stand" x y z and "fly", for how the player of a reloaded map resumes;
---  "place" name x y z, "tweak" name value and "hold" key, for a run that begins where another stood.
---@alias carom.Event any[]

---@class carom.Journal
---@field seed? integer nil for the scenario's own, as are the next three
---@field index? string
---@field scale? number
---@field up? string
---@field arguments string[]
---@field settings table<string, carom.Setting> in force from before `setup`
---@field events table<integer, carom.Event[]> each list happens when so many ticks are done
---@field hashes table<integer, string> as each tick left the world, where known
---@field revision? integer of the simulation that made the hashes; nil for this one
---@field package rewritten? integer the earliest tick after which it has been changed, since that was last asked
---@field length integer how many ticks it covers
local Journal = {}
Journal.__index = Journal

---@param fields table
---@return carom.Journal
function Journal.new(fields)
  local self = setmetatable({ arguments = {}, events = {}, hashes = {}, length = 0 }, Journal)
  for _, key in ipairs { "seed", "index", "scale", "up", "arguments" } do
    self[key] = fields[key] or self[key]
  end
  self.settings = copy(fields.settings)
  return self
end

---@param tick integer
---@param event carom.Event
function Journal:add(tick, event)
  self.events[tick] = self.events[tick] or {}
  table.insert(self.events[tick], event)
end

---A copy without its hashes, and with only some of its events.
---@param keep fun(event: carom.Event): boolean
---@return carom.Journal
function Journal:filtered(keep)
  local kept = Journal.new(self)
  kept.length = self.length
  for tick, events in pairs(self.events) do
    for _, event in ipairs(events) do
      if keep(event) then kept:add(tick, event) end
    end
  end
  return kept
end

---@param events carom.Event[]
---@param doomed fun(event: carom.Event): boolean
---@return boolean any
local function remove_from(events, doomed)
  local count = #events
  for number = count, 1, -1 do
    if doomed(events[number]) then table.remove(events, number) end
  end
  return #events < count
end

---Console lines are code, and those of a file run only when its user asks.
---@return boolean any
function Journal:drop_console_lines()
  local any = false
  for _, events in pairs(self.events) do
    any = remove_from(events, function(event) return event[1] == "console" end) or any
  end
  return any
end

---Another revision's hashes say nothing about this one's.
---@return string? news if any were dropped
function Journal:drop_foreign_hashes()
  local revision, any = self.revision or REVISION, next(self.hashes)
  self.revision = nil
  if revision == REVISION or not any then return nil end
  self.hashes = {}
  return ("the recording is from revision %d of the simulation and this is %d, so its hashes are not compared")
    :format(revision, REVISION)
end

---Drops what was to happen after `tick`: all of it, or only the events that `doomed` picks. Either way the hashes
---from there on no longer hold.
---@param tick integer
---@param doomed? fun(event: carom.Event): boolean
function Journal:rewrite_after(tick, doomed)
  self.rewritten = math.min(self.rewritten or tick, tick)
  for later = tick + 1, self.length do
    local events = doomed and self.events[later]
    if events and doomed then remove_from(events, doomed) end
    self.events[later], self.hashes[later] = events, nil
  end
  if not doomed then self.length = tick end
end

---@return integer? tick after which whatever was worked out from the journal no longer holds; told only once
function Journal:take_rewritten()
  local tick = self.rewritten
  self.rewritten = nil
  return tick
end

---@param event carom.Event
---@return string? name of the control that it changes
function Journal.control_of(event)
  return (event[1] == "set" or event[1] == "unset") and event[2] or nil
end

return Journal
