-- The keyboard and the mouse as they are now, and the events that bring a run up to date with them.
local Input = require "carom.scenario.input"
local copy = require "carom.copy"

---@class carom.Feed
---@field held table<string, true> the keys that are the script's
---@field presses string[] since the last tick
---@field live carom.InputState what `draw` is handed: it follows the mouse even while time stands still
local Feed = {}
Feed.__index = Feed

---@return carom.Feed
function Feed.new()
  local self = setmetatable({ held = {}, presses = {}, live = Input.new() }, Feed)
  self.live.held = self.held
  return self
end

---@param key string
---@param down boolean
function Feed:set_key(key, down)
  if down and not self.held[key] then table.insert(self.presses, key) end
  self.held[key] = down or nil
end

---Whether the user has pressed a key that the script cares about.
---@param run carom.Run
---@return boolean
function Feed:takes_over(run)
  for _, key in ipairs(self.presses) do
    if run.input.asked[key] then return true end
  end
  return false
end

---@param run carom.Run
---@param add fun(event: carom.Event)
function Feed:report_keys(run, add)
  local known = copy(run.input.held)
  for _, key in ipairs(self.presses) do
    add { "down", key }
    known[key], self.live.fresh[key] = true, true
  end
  for key in pairs(known) do
    if not self.held[key] then add { "up", key } end
  end
  for key in pairs(self.held) do
    if not known[key] then add { "down", key } end
  end
end

---@param run carom.Run
---@param add fun(event: carom.Event)
function Feed:report(run, add)
  local known, live = run.input, self.live
  self:report_keys(run, add)
  if known.width ~= live.width or known.height ~= live.height then add { "size", live.width, live.height } end
  if not live.cursor then
    if known.cursor then add { "centre" } end
  elseif not known.cursor or known.cursor.x ~= live.cursor.x or known.cursor.y ~= live.cursor.y then
    add { "mouse", live.cursor.x, live.cursor.y }
  end
end

return Feed
