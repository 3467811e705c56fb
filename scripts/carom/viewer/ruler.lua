-- The distance between two points that the user clicks.
local Scene = require "carom.viewer.scene"
local canvas = require "carom.ui.canvas"
local native = require "carom.native"

---@class carom.Ruler
---@field from? carom.Vec3
---@field to? carom.Vec3
---@field fixed? boolean both ends are set; until then the second follows the cursor
local Ruler = {}
Ruler.__index = Ruler

local COLOR = "#ffe14d"

---@return carom.Ruler
function Ruler.new()
  return setmetatable({}, Ruler)
end

---@param point carom.Vec3
function Ruler:click(point)
  self.fixed = self.from ~= nil and not self.fixed
  self.from, self.to = self.fixed and self.from or point, point
end

---@param point? carom.Vec3
function Ruler:hover(point)
  if self.from and not self.fixed then self.to = point or self.to end
end

---@return number length
---@return number level its length on the plan
---@return number rise
function Ruler:lengths()
  local span = self.to - self.from
  return span:length(), math.sqrt(span.x ^ 2 + span.z ^ 2), span.y
end

---@param draw carom.Draw
function Ruler:draw(draw)
  if not self.from then return end
  local width, corner = Scene.line_width(draw), native.new_vec3(self.to.x, self.from.y, self.to.z)
  canvas.set_pen(draw, width * 0.7, true)
  draw:path({ self.from, corner, self.to }, COLOR .. "80")
  canvas.set_pen(draw, width * 2.6, true)
  draw:line(self.from, self.to, "#10141cb0")
  canvas.set_pen(draw, width * 1.3, true)
  draw:line(self.from, self.to, COLOR)
  draw:point(self.from, COLOR)
  draw:point(self.to, COLOR)
  canvas.set_pen(draw, width)
  local length, level, rise = self:lengths()
  local form = math.min(level, math.abs(rise)) < 0.005 and "%.2f m" or "%.2f m\n%.2f level, %+.2f up"
  draw:label(self.from:lerp(self.to, 0.5), form:format(length, level, rise), COLOR)
end

return Ruler
