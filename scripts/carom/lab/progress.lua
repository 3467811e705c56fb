-- Tells how a long job is going, on standard error: in place on a terminal, and as an occasional line in a log.
local line = require "carom.maps.progress"
local system = require "carom.system"

---@class carom.JobProgress
---@field started number
---@field due number when the next line is
local Progress = {}
Progress.__index = Progress

---@return carom.JobProgress progress to be closed
function Progress.new()
  local now = system.clock()
  return setmetatable({ started = now, due = now + (system.is_terminal(io.stderr) and 0 or 1) }, Progress)
end

---@return number
function Progress:seconds()
  return system.clock() - self.started
end

---@param form string as for string.format, which is called only when a line is due
function Progress:update(form, ...)
  local now = system.clock()
  if now < self.due then return end
  if system.is_terminal(io.stderr) then
    line.show(form:format(...))
    self.due = now + 0.1
  else
    io.stderr:write("carom: ", form:format(...), "\n")
    self.due = now + math.min(self:seconds(), 30)
  end
end

Progress.clear, Progress.__close = line.clear, line.clear

return Progress
