-- A line on the terminal that says how a long load is going, and then vanishes.
local system = require "carom.system"

local ERASE_LINE = "\r\27[K"

local progress = {}

local is_shown = false

---@param text string
function progress.show(text)
  is_shown = system.is_terminal(io.stderr)
  if is_shown then io.stderr:write(ERASE_LINE, (text:gsub("%c", "?"))) end
end

function progress.clear()
  if is_shown then io.stderr:write(ERASE_LINE) end
  is_shown = false
end

return progress
