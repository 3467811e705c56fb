-- The viewer in a window.
local Session = require "carom.viewer.session"
local canvas = require "carom.ui.canvas"
local collector = require "carom.viewer.collector"
local files = require "carom.files"
local input_routing = require "carom.viewer.input_routing"
local native = require "carom.native"
local system = require "carom.system"

---@class carom.Window
---@field size fun(self: carom.Window): integer, integer in pixels
---@field show fun(self: carom.Window, draw: carom.Draw)
---@field set_title fun(self: carom.Window, title: string)
---@field is_hidden fun(self: carom.Window): boolean minimised, or otherwise off the screen
---@field capture_mouse fun(self: carom.Window, captured: boolean)
---@field next_event fun(self: carom.Window): carom.RawEvent?
---@field sleep fun(self: carom.Window, seconds: number)

---Its kind may also be "blur", for the loss of focus, or "drop", with a path as its text.
---@class carom.RawEvent: carom.WindowEvent
---@field kind string
---@field code integer of the key or the button itself, whatever the layout calls it
---@field alias string a second name for the key, or ""

local window = {}

local FRAME_SECONDS, IDLE_SECONDS = 1 / 60, 0.1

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

---@class carom.WindowLoop
---@field opened carom.Window
---@field viewer carom.Viewer
---@field held table<integer, carom.RawEvent> the press of each key and button that is down, by its code
---@field on_leave? fun() called before a dropped file takes the first viewer's place
local Loop = {}
Loop.__index = Loop

---@param press carom.RawEvent
---@param kind "down"|"up"
---@param repeated? boolean
function Loop:send_key(press, kind, repeated)
  for _, name in ipairs { press.text, press.alias ~= "" and press.alias or nil } do
    input_routing.handle(self.viewer, { kind = kind, text = name, repeated = repeated, x = 0, y = 0, dx = 0, dy = 0 })
  end
end

---A key goes up under the names that it went down with, even if the layout has changed since.
---@param code integer
function Loop:release(code)
  if self.held[code] then self:send_key(self.held[code], "up") end
  self.held[code] = nil
end

---A file that does not open leaves the present one on show.
---@param path string
function Loop:open_file(path)
  local old = self.viewer
  local session, problem = Session.open(path, old.report)
  if not session then return old:say(problem --[[@as string]], "bad") end
  if self.on_leave then self.on_leave() end
  self.on_leave, self.held = nil, {}
  self.viewer = require("carom.viewer.viewer").new(session, old.draw.width, old.draw.height)
  self.opened:set_title(files.name_of(path) .. " - Carom")
end

---@param event carom.RawEvent
function Loop:handle(event)
  if event.kind == "down" then
    self.held[event.code] = self.held[event.code] or event
    self:send_key(self.held[event.code], "down", event.repeated)
  elseif event.kind == "up" then
    self:release(event.code)
  elseif event.kind == "blur" then
    for code in pairs(self.held) do
      self:release(code)
    end
    self.viewer.mouse_freed = self.viewer.mouse_freed or self.viewer.captured
  elseif event.kind == "drop" then
    self:open_file(event.text)
  else
    input_routing.handle(self.viewer, event)
  end
end

---Stops after a press or a release of the left button, so that the panels see each in a frame of its own.
function Loop:take_events()
  for event in self.opened.next_event, self.opened do
    self:handle(event)
    if event.text == "mouse_left" or self.viewer.wants_console then return end
  end
end

---@param seconds number since the last frame
function Loop:frame(seconds)
  local opened, viewer = self.opened, self.viewer
  local width, height = opened:size()
  if width ~= viewer.draw.width or height ~= viewer.draw.height then canvas.resize(viewer.draw, width, height) end
  viewer.frame_seconds = 0.9 * (viewer.frame_seconds or FRAME_SECONDS) + 0.1 * seconds
  viewer:update(seconds)
  viewer:paint()
  opened:show(viewer.draw)
end

---Returns when the window is closed or the process is interrupted. Time stands still while the window is minimised,
---unless it is to close at some tick.
---@param opened carom.Window
---@param viewer carom.Viewer
---@param on_leave? fun() called if a file that is dropped on the window takes this viewer's place
function window.run(opened, viewer, on_leave)
  local loop = setmetatable({ opened = opened, viewer = viewer, held = {}, on_leave = on_leave }, Loop)
  local last, due, captured = system.clock() - FRAME_SECONDS, system.clock(), false
  collector.go_gently()
  while not (loop.viewer.closing or system.is_interrupted()) do
    loop:take_events()
    local now, hidden = system.clock(), opened:is_hidden()
    if not hidden then
      loop:frame(now - last)
    elseif loop.viewer.last_tick then
      loop.viewer:update(now - last)
    end
    if captured ~= loop.viewer.captured then opened:capture_mouse(loop.viewer.captured) end
    last, captured, due = now, loop.viewer.captured, math.max(due + FRAME_SECONDS, now + FRAME_SECONDS / 2)
    opened:sleep(hidden and IDLE_SECONDS or math.max(0, due - system.clock()))
  end
end

return window
