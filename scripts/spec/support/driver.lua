-- The viewer without a window, a frame at a time, worked by the events that a window would send.
local Journal = require "carom.scenario.journal"
local Session = require "carom.viewer.session"
local Surface = require "carom.ui.surface"
local Viewer = require "carom.viewer.viewer"
local input_routing = require "carom.viewer.input_routing"

local Driver = {}
Driver.__index = Driver

function Driver.open(path, width, height)
  local self = setmetatable({ said = {} }, Driver)
  local session = Session.new(function(message) table.insert(self.said, message) end)
  session.keeps_trails, session.patience = true, 2
  assert(session:call(nil, function()
    session.run = assert(session:load(path, Journal.new {}))
    session:start(session.run)
  end))
  self.session, self.viewer = session, Viewer.new(session, width or 960, height or 540)
  self:frames(2)
  return self
end

function Driver:world()
  return self.session.run.world
end

function Driver:frames(count)
  for _ = 1, count or 1 do
    self.viewer:update(1 / 60)
    self.viewer:paint()
  end
end

-- Without painting.
function Driver:ticks(count)
  for _ = 1, count do
    self.viewer:update(1 / 60)
  end
end

function Driver:send(kind, text, x, y, dx, dy)
  input_routing.handle(self.viewer, { kind = kind, text = text, x = x, y = y, dx = dx or 0, dy = dy or 0 })
end

function Driver:key(name)
  self:send("down", name)
  self:frames()
  self:send("up", name)
end

function Driver:enter(line)
  self:send("text", line)
  self:key "return"
end

function Driver:move(x, y)
  local mouse = self.viewer.mouse
  self:send("motion", "", x // 1 | 0, y // 1 | 0, x - mouse.x, y - mouse.y)
end

-- The pixel in the middle of a control.
function Driver:place(id)
  local place, scale = assert(self.viewer.ui.places[id], id), self.viewer.ui.surface.scale
  return (place.x + place.width / 2) * scale, (place.y + place.height / 2) * scale
end

function Driver:click(x, y)
  self:move(x, y)
  self:key "mouse_left"
  self:frames(2)
end

function Driver:drag(x, y, to_x, to_y)
  self:move(x, y)
  self:send("down", "mouse_left")
  self:frames()
  self:move(to_x, to_y)
  self:frames()
  self:send("up", "mouse_left")
  self:frames()
end

function Driver:type_value(name, value)
  self:click(self:place(name .. ":text"))
  self:enter(value)
end

-- All that the panels write in one frame, a line for each piece.
function Driver:text()
  local written, write = {}, Surface.text
  self:frames()
  function Surface.text(surface, place, words, style)
    written[#written + 1] = words
    write(surface, place, words, style)
  end
  self:frames()
  Surface.text = write
  return table.concat(written, "\n")
end

function Driver:reload()
  self.session:reload()
  repeat
    self.session:work(1)
  until not self.session.catch_up
  return self.said[#self.said]
end

return Driver
