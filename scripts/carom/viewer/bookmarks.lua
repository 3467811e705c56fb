-- Where a run stood shortly before each of its latest shots. Changed files cannot take over the state of the old ones,
-- and a long run cannot be played again in a moment. So a new run begins with the camera, the keys and the actors as
-- they were at a bookmark, and gets the input from there on.
local Journal = require "carom.scenario.journal"
local camera = require "carom.scenario.camera"
local map_tour = require "carom.scenario.map_tour"
local trails = require "carom.viewer.trails"

---@class carom.Bookmark
---@field tick integer
---@field events carom.Event[] that bring a new run to how things stood, before that tick's own
---@field newest_shot? integer the id of the last that was fired before it
---@field leads_to_shot? boolean one was fired before the next bookmark

---@class carom.Bookmarks
---@field run carom.Run
---@field kept carom.Bookmark[] in order of their ticks
local Bookmarks = {}
Bookmarks.__index = Bookmarks

local SECONDS_APART, SECONDS_REPLAYED, SECONDS_OF_FLIGHT = 0.5, 10, 5
local MOST_KEPT, ACTORS_PLACED = 64, 32

---@param run carom.Run
---@return carom.Bookmarks
function Bookmarks.new(run)
  return setmetatable({ run = run, kept = {} }, Bookmarks)
end

---Only an actor whose name is its own, or the first of those without one, is the same actor in another run.
---@param world carom.World
---@param events carom.Event[]
local function place_actors(world, events)
  local by_name, placed = {}, 0
  for _, actor in ipairs(world:actors()) do
    local name = actor.name or ""
    if by_name[name] == nil then
      by_name[name] = actor
    elseif name ~= "" then
      by_name[name] = false
    end
  end
  for name, actor in pairs(by_name) do
    if actor and placed < ACTORS_PLACED then
      placed, events[#events + 1] = placed + 1, { "place", name, actor.position:unpack() }
    end
  end
end

---The events that bring a new run to where this one stands.
---@param run carom.Run
---@return carom.Event[]
function Bookmarks.present_of(run)
  local input, events = run.input, run.is_map and map_tour.resume_events(run.world) or {}
  if not run.is_map then
    place_actors(run.world, events)
    for name, control in pairs(run.controls.tweaks) do
      local value, given = run.world.tweaks[name], run.controls.changed[name]
      if given == nil then given = control.default end
      if value ~= given and type(value) == type(given) then events[#events + 1] = { "tweak", name, value } end
    end
  end
  events[#events + 1] = { "size", input.width, input.height }
  events[#events + 1] = input.cursor and { "mouse", input.cursor.x, input.cursor.y }
  for key in pairs(input.held) do
    events[#events + 1] = { "hold", key }
  end
  events[#events + 1] = camera.event_for(run.camera)
  return events
end

---Call it after each tick, before the events that follow are applied.
function Bookmarks:note_tick()
  local world, kept = self.run.world, self.kept
  if self.run.tick % math.ceil(SECONDS_APART * world.tick_rate) ~= 0 then return end
  while kept[1] and kept[#kept].tick >= self.run.tick do
    kept[#kept] = nil
  end
  local newest, last, before_last = trails.recent(world, 1)[1], kept[#kept], kept[#kept - 1]
  if last then last.leads_to_shot = last.newest_shot ~= newest end
  -- The one before a shot's own stays too, so that whoever fires has settled in place by then.
  if before_last and not (before_last.leads_to_shot or last.leads_to_shot) then table.remove(kept, #kept - 1) end
  if #kept == MOST_KEPT then table.remove(kept, 1) end
  kept[#kept + 1] = { tick = self.run.tick, events = Bookmarks.present_of(self.run), newest_shot = newest }
end

---@return carom.Bookmark? first from which the latest shots can be played
---@return integer last the tick up to which
function Bookmarks:span()
  local world, first, latest = self.run.world, nil, nil
  local newest = trails.recent(world, 1)[1]
  for _, bookmark in ipairs(self.kept) do
    if bookmark.tick <= self.run.tick then
      first, latest = bookmark, bookmark.newest_shot ~= newest and bookmark or latest
    end
  end
  if not latest then return first, self.run.tick end
  for place = #self.kept, 1, -1 do
    if self.kept[place].tick >= latest.tick - SECONDS_REPLAYED * world.tick_rate then first = self.kept[place] end
  end
  return first, math.min(self.run.tick, latest.tick + math.ceil(SECONDS_OF_FLIGHT * world.tick_rate))
end

---A journal of the latest shots alone.
---@param journal carom.Journal of this run, or one with the same input
---@return carom.Journal
function Bookmarks:latest_shots(journal)
  local excerpt, first, last = Journal.new(journal), self:span()
  first = first or { tick = last, events = Bookmarks.present_of(self.run) }
  for _, event in ipairs(first.events) do
    excerpt:add(0, event)
  end
  for tick = first.tick, last do
    for _, event in ipairs(journal.events[tick] or {}) do
      excerpt:add(tick - first.tick, event)
    end
  end
  excerpt.length = last - first.tick
  return excerpt
end

return Bookmarks
