-- The camera as the user steers it. It follows the run's camera until the user moves it, and reaches the run only
-- through the events that it hands to the journal.
local camera = require "carom.scenario.camera"
local native = require "carom.native"

local vec3, direction = native.new_vec3, native.direction

---@class carom.CameraControl
---@field pose? carom.Pose its own; nil while it follows the run
---@field turn? { x: number, y: number } pixels of a captured mouse that the run has yet to hear of
---@field goal? carom.Pose where it is gliding to
local CameraControl = {}
CameraControl.__index = CameraControl

local DEGREES_PER_PIXEL = 0.16

---@return carom.CameraControl
function CameraControl.new()
  return setmetatable({}, CameraControl)
end

---@param gaze carom.Vec3
---@param dx number pixels
---@param dy number
---@return carom.Vec3 gaze of the same length
local function turned(gaze, dx, dy)
  local yaw = math.deg(math.atan(0 - gaze.x, 0 - gaze.z)) - dx * DEGREES_PER_PIXEL
  local pitch = math.deg(math.atan(gaze.y, math.sqrt(gaze.x ^ 2 + gaze.z ^ 2))) - dy * DEGREES_PER_PIXEL
  return direction(yaw, math.max(-89, math.min(89, pitch))) * math.max(gaze:length(), 1e-3)
end

---@param run carom.Run
---@return carom.Camera camera to draw with
function CameraControl:camera(run)
  local view = camera.copy(run.camera, self.pose)
  if self.turn then view.target = view.position + turned(view.target - view.position, self.turn.x, self.turn.y) end
  return view
end

---@param position carom.Vec3
---@param target carom.Vec3
function CameraControl:place(position, target)
  if position:length() < 1e9 and target:length() < 1e9 then
    self.pose, self.goal = { position = position, target = target }, nil
  end
end

---@param dx number
---@param dy number
function CameraControl:turn_player(dx, dy)
  local turn = self.turn or { x = 0, y = 0 }
  self.turn = { x = turn.x + dx, y = turn.y + dy }
end

---@param view carom.Camera
---@param dx number
---@param dy number
function CameraControl:look_around(view, dx, dy)
  self:place(view.position, view.position + turned(view.target - view.position, dx, dy))
end

---@param view carom.Camera
---@param depth number of the point ahead that stays in place
---@param dx number
---@param dy number
function CameraControl:orbit(view, depth, dx, dy)
  local gaze = camera.axes(view) * depth
  self:place(view.position + gaze - turned(gaze, 2 * dx, 2 * dy), view.position + gaze)
end

---@param view carom.Camera
---@param offset carom.Vec3 in metres to the right, up and ahead
function CameraControl:slide(view, offset)
  local forward, right, up = camera.axes(view)
  local shift = right * offset.x + up * offset.y + forward * offset.z
  self:place(view.position + shift, view.target + shift)
end

---Scales the whole pose about the point, which zooms an orthographic camera too.
---@param view carom.Camera
---@param point carom.Vec3
---@param factor number
function CameraControl:zoom(view, point, factor)
  local gaze = view.target - view.position
  if view.ortho and gaze:length() * factor < 1e-3 then return end
  local position = point:lerp(view.position, factor)
  self:place(position, position + gaze * (view.ortho and factor or 1))
end

---@param view carom.Camera
---@param goal carom.Pose
function CameraControl:glide_to(view, goal)
  self.pose, self.goal = { position = view.position, target = view.target }, goal
end

---@param seconds number
function CameraControl:glide(seconds)
  local pose, goal = self.pose, self.goal
  if not (pose and goal) then return end
  local share = 1 - math.exp(-9 * seconds)
  self.pose = { position = pose.position:lerp(goal.position, share), target = pose.target:lerp(goal.target, share) }
  if self.pose.position:distance(goal.position) < 1e-3 * goal.position:distance(goal.target) then
    self.pose, self.goal = goal, nil
  end
end

---Hands the camera back to the run.
function CameraControl:follow()
  self.pose, self.goal, self.turn = nil, nil, nil
end

---What the run must hear before its next tick.
---@param run carom.Run
---@return carom.Event?
function CameraControl:take_event(run)
  local view = self:camera(run)
  self.turn = nil
  if camera.same_pose(view, run.camera) then return nil end
  return camera.event_for(view)
end

---The keys that fly, and their directions. The letters count only where they are not the script's.
CameraControl.ARROWS = {
  up = vec3(0, 0, 1), down = vec3(0, 0, -1), left = vec3(-1, 0, 0), right = vec3(1, 0, 0),
  pageup = vec3(0, 1, 0), pagedown = vec3(0, -1, 0),
}
CameraControl.LETTERS = {
  w = vec3(0, 0, 1), s = vec3(0, 0, -1), a = vec3(-1, 0, 0), d = vec3(1, 0, 0), e = vec3(0, 1, 0), q = vec3(0, -1, 0),
}

return CameraControl
