-- Spreads the garbage collector's work evenly over a window's frames.

local collector = {}

---Each frame makes up for this share of the work that was put off.
local SHARE_IN_A_FRAME = 1 / 6

local owed_kilobytes = 0

---The program's usual collector is the quicker, but it stops for a time that grows with the journal: 40 ms after half
---an hour. The incremental one, at its slowest, never stops for long.
function collector.go_gently()
  collectgarbage("incremental", 150, 1)
end

---Puts off all collecting until the result is closed.
---@return table? pause nil within another
function collector.pause()
  if not collectgarbage("isrunning") then return nil end
  local before = collectgarbage("count")
  local function resume()
    owed_kilobytes = owed_kilobytes + math.max(0, collectgarbage("count") - before)
    collectgarbage("restart")
  end
  local pause = setmetatable({}, { __close = resume })
  collectgarbage("stop")
  return pause
end

---Call it once a frame.
function collector.make_up()
  local kilobytes = math.floor(SHARE_IN_A_FRAME * owed_kilobytes)
  owed_kilobytes = owed_kilobytes - kilobytes
  if kilobytes > 0 then collectgarbage("step", kilobytes) end
end

return collector
