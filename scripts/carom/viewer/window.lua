-- The viewer in a window.
local canvas = require "carom.ui.canvas"
local native = require "carom.native"
local input_routing = require "carom.viewer.input_routing"
local system = require "carom.system"

---@class carom.Window
---@field size fun(self: carom.Window): integer, integer
---@field show fun(self: carom.Window, draw: carom.Draw)
---@field capture_mouse fun(self: carom.Window, captured: boolean)
---@field next_event fun(self: carom.Window): carom.WindowEvent?
---@field sleep fun(self: carom.Window, seconds: number)

local window = {}

local FRAME_SECONDS = 1 / 60

---Close it with `<close>`.
---@param title string
---@param width integer
---@param height integer
---@return carom.Window? window
---@return string? problem
function window.open(title, width, height)
  if not native.open_window then return nil, "only the program `carom` has a window" end
  return native.open_window(title .. " - Carom", width, height)
end

---Stops after a press or a release of the left button, so that the panels see each in a frame of its own.
---@param opened carom.Window
---@param viewer carom.Viewer
local function take_events(opened, viewer)
  for event in opened.next_event, opened do
    input_routing.handle(viewer, event)
    if event.text == "mouse_left" or viewer.wants_console then return end
  end
end

---Returns when the viewer is closed.
---@param opened carom.Window
---@param viewer carom.Viewer
function window.run(opened, viewer)
  local last, due, captured = system.clock() - FRAME_SECONDS, system.clock(), false
  while not viewer.closing do
    local width, height = opened:size()
    if width ~= viewer.draw.width or height ~= viewer.draw.height then canvas.resize(viewer.draw, width, height) end
    take_events(opened, viewer)
    local now = system.clock()
    viewer.frame_seconds = 0.9 * (viewer.frame_seconds or FRAME_SECONDS) + 0.1 * (now - last)
    viewer:update(now - last)
    viewer:paint()
    opened:show(viewer.draw)
    if captured ~= viewer.captured then opened:capture_mouse(viewer.captured) end
    last, captured, due = now, viewer.captured, math.max(due + FRAME_SECONDS, now + FRAME_SECONDS / 2)
    opened:sleep(math.max(0, due - system.clock()))
  end
end

return window
