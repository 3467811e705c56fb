-- An actor as bullets meet it, which is its parts or else its capsule, and the way that it faces.
local canvas = require "carom.ui.canvas"
local native = require "carom.native"

local vec3 = native.new_vec3

local BODY, VISOR, WEAK_SPOT, STRONG_SPOT, ARMOUR = "#6fb1f5", "#1d3557", "#f58a6f", "#a9cdf5", "#9aa3ad"

---@param actor carom.Actor
---@param part table
---@return carom.Color
local function color_of(actor, part)
  local scale = part.damage_scale or 1
  if part.material and part.material ~= actor.material then return ARMOUR end
  return scale > 1 and WEAK_SPOT or scale < 1 and STRONG_SPOT or BODY
end

---@param draw carom.Draw
---@param actor carom.Actor
---@param eye carom.Vec3 an actor that the camera is inside is not drawn
return function(draw, actor, eye)
  local feet, radius, height = actor.position, actor.radius, actor.height
  local offset = eye - feet
  if offset.x ^ 2 + offset.z ^ 2 < radius ^ 2 and offset.y > 0 and offset.y < height then return end
  local ahead, right = native.direction(actor.yaw_deg, 0), native.direction(actor.yaw_deg - 90, 0)
  local function placed(point)
    point = vec3(point)
    return feet + right * point.x + vec3(0, point.y, 0) - ahead * point.z
  end
  local parts = actor.parts
  for _, part in pairs(parts) do
    if part.min then
      canvas.box(draw, part.min, part.max, feet, actor.yaw_deg, color_of(actor, part))
    else
      local from, to = placed(part.center or part.from), placed(part.center or part.to)
      canvas.capsule(draw, from, to, part.radius, color_of(actor, part))
    end
  end
  if next(parts) then return draw:arrow(placed { 0, 0.03, 0 }, placed { 0, 0.03, -2 * radius }, VISOR) end
  local top = height - radius
  canvas.capsule(draw, placed { 0, radius, 0 }, placed { 0, top, 0 }, radius, BODY)
  local half, front = 0.3 * radius, -0.85 * radius
  canvas.capsule(draw, placed { -half, top, front }, placed { half, top, front }, 0.28 * radius, VISOR)
end
