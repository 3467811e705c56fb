-- Notices when the files of a run have been saved.
local system = require "carom.system"

---@class carom.Watcher
---@field stamps table<string, string> by path
---@field due? number when the last change will have stood long enough
local Watcher = {}
Watcher.__index = Watcher

---A save is over once the files have stood still so long. An editor that saves by renaming leaves no file for a
---moment, so a missing one is given longer.
local QUIET_SECONDS, MISSING_SECONDS = 0.025, 0.5

---Changes with the file. Empty while there is none.
---@param path string
---@return string
function Watcher.stamp_of(path)
  local info = system.stat(path)
  return info and ("%s %d %.6f"):format(info.identity, info.size, info.modified) or ""
end

---@return carom.Watcher
function Watcher.new()
  return setmetatable({ stamps = {} }, Watcher)
end

---A file that is watched already keeps its stamp, so that a save during a reload is not missed.
---@param path string
function Watcher:add(path)
  self.stamps[path] = self.stamps[path] or Watcher.stamp_of(path)
end

---@param now number
---@return boolean saved true once for each save
function Watcher:poll(now)
  for path, old in pairs(self.stamps) do
    local stamp = Watcher.stamp_of(path)
    if stamp ~= old then
      local empty = stamp == "" or stamp:find(" 0 ")
      self.stamps[path], self.due = stamp, now + (empty and MISSING_SECONDS or QUIET_SECONDS)
    end
  end
  if not self.due or now < self.due then return false end
  self.due = nil
  return true
end

return Watcher
