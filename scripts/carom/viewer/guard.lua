-- Calls into a user's code such that neither an error nor an endless loop takes the viewer with it.
local failure = require "carom.failure"
local native = require "carom.native"
local script = require "carom.script"

---@param problem any
---@return string message that begins with a file and a line, where any is known
local function locate(problem)
  local message = failure.describe(problem)
  local file, line = script.frames()()
  -- `require` and `math.random` raise their errors at the run's own wrappers of them.
  if file then message = message:gsub("^carom/scenario/sandbox%.lua:%d+: ", "") end
  if message:find("^[^\n]-:%d+: ") then return message end
  return file and ("%s:%d: %s"):format(file, line, message) or message
end

---@param seconds? number after which a loop counts as endless; nil for no limit
---@param action fun(): any
---@return boolean finished
---@return any result or the error's message
return function(seconds, action)
  native.watchdog(seconds or math.huge)
  local finished, result = xpcall(action, locate)
  native.watchdog(nil)
  return finished, result
end
