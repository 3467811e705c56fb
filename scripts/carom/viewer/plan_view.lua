-- The level from straight above, with all that is higher than the cut left out. It is the viewer's own camera, and the
-- run never hears of it.
local native = require "carom.native"

local vec3 = native.new_vec3

---@class carom.PlanView
---@field center carom.Vec3 the point in the middle of the picture; its height is that of the cut
---@field span number metres from the top of the picture to the bottom
---@field lowest number the world's
---@field highest number
local PlanView = {}
PlanView.__index = PlanView

local HEAD_HEIGHT, LEAST_EYE_HEIGHT = 1.6, 30

---Shows the whole world. Indoors it is cut at head height, and in the open not at all.
---@param world carom.World
---@param feet? carom.Vec3 where the player is or starts
---@return carom.PlanView
function PlanView.new(world, feet)
  local self = setmetatable({ center = vec3() }, PlanView)
  self:frame(world)
  local head = feet and feet + vec3(0, HEAD_HEIGHT, 0)
  local indoors = head and world:raycast(head, head + vec3(0, 1e6, 0), { layer = "render", actors = false })
  self:cut_at(head and indoors and math.floor(10 * head.y + 0.5) / 10 or self.highest)
  return self
end

---@param world carom.World
function PlanView:frame(world)
  local min, max = native.scene.bounds(world)
  min, max = min or vec3(), max or vec3()
  self.center = vec3((min.x + max.x) / 2, self.center.y, (min.z + max.z) / 2)
  self.span = math.max(1.2 * (max.z - min.z), 1.15 * (max.x - min.x), (max.y - min.y) / 10, 1)
  self.lowest, self.highest = math.floor(min.y), math.floor(max.y) + 1
end

---@param height number
function PlanView:cut_at(height)
  self.center = vec3(self.center.x, math.max(self.lowest, math.min(self.highest, height)), self.center.z)
end

---@param feet carom.Vec3
function PlanView:go_to(feet)
  self.center, self.span = feet, math.min(self.span, 40)
  self:cut_at(feet.y + HEAD_HEIGHT)
end

---The eye is well above the whole world, so that the trails and arcs above the cut still show.
---@return carom.Camera
function PlanView:camera()
  local distance = math.max(2 * (self.highest - self.lowest), self.span / 10, LEAST_EYE_HEIGHT)
  local fov_deg = 2 * math.deg(math.atan(self.span / 2, distance))
  local position = self.center + vec3(0, distance, 0)
  return { position = position, target = self.center, fov_deg = fov_deg, ortho = true, mode = "fixed" }
end

---@param right number in heights of the picture
---@param down number
function PlanView:pan(right, down)
  self.center = self.center + vec3(right, 0, down) * self.span
end

---@param point carom.Vec3 stays where it is in the picture
---@param factor number
function PlanView:zoom(point, factor)
  -- A camera's field of view is at least one degree.
  local span = math.max(self.span * factor, (self.highest - self.lowest) / 25, LEAST_EYE_HEIGHT / 50)
  if span > 1e7 then return end
  self.center, self.span = vec3(point.x, self.center.y, point.z):lerp(self.center, span / self.span), span
end

return PlanView
