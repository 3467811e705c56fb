-- A scenario's camera, as the simulation sees it. It reaches a script through `input.aim` and `world.camera`, so
-- everything here gives the same bits on every machine.
local args = require "carom.args"
local native = require "carom.native"

local vec3, direction = native.new_vec3, native.direction

local camera = {}

---@alias carom.Pose { position: carom.Vec3, target: carom.Vec3 }|carom.Camera

local FIELDS = { "position", "target", "fov_deg", "ortho", "mode" }
local MODES = { "fly", "look", "fixed" }
local DEFAULT_POSITION, ORIGIN, AHEAD = vec3(0, 20, 40), vec3(), vec3(0, 0, -1)

---@generic T
---@param value T?
---@param default T
---@return T
local function given_or(value, default)
  if value == nil then return default end
  return value
end

---Checks the fields, fills in those that are missing and turns lists into vectors, all in place.
---@param name string for messages
---@param fields table
---@return carom.Camera
function camera.check(name, fields)
  args.options(name, args.typed(name, "camera", fields, "table"), FIELDS)
  fields.mode = args.choice(name, "mode", given_or(fields.mode, "fly"), MODES)
  fields.position = args.vec3(name, "position", given_or(fields.position, DEFAULT_POSITION))
  local default_target = fields.mode == "look" and fields.position + AHEAD or ORIGIN
  fields.target = args.vec3(name, "target", given_or(fields.target, default_target))
  fields.fov_deg = args.number(name, "fov_deg", given_or(fields.fov_deg, 60), 1, 179)
  fields.ortho = args.typed(name, "ortho", given_or(fields.ortho, false), "boolean")
  return fields
end

---@param original carom.Camera
---@param pose? carom.Pose instead of its own
---@return carom.Camera
function camera.copy(original, pose)
  pose = pose or original
  return {
    position = pose.position, target = pose.target,
    fov_deg = original.fov_deg, ortho = original.ortho, mode = original.mode,
  }
end

---@param a carom.Pose
---@param b carom.Pose
---@return boolean
function camera.same_pose(a, b)
  return a.position == b.position and a.target == b.target
end

---@param pose carom.Pose
---@return carom.Vec3 forward
---@return carom.Vec3 right
---@return carom.Vec3 up
function camera.axes(pose)
  local _, forward = native.canvas.sight_line(pose, 2, 2, 1, 1)
  local right = forward:cross { 0, 1, 0 }
  right = right:length() > 1e-9 and right:normalized() or vec3(1, 0, 0)
  return forward, right, right:cross(forward)
end

---The event that turns a run's camera, of the same mode, into this one.
---@param view carom.Camera
---@return carom.Event
function camera.event_for(view)
  if view.mode == "look" then return { "look", camera.axes(view):unpack() } end
  local x, y, z = view.position:unpack()
  return { "view", x, y, z, view.target:unpack() }
end

---A pose from which all of a box is seen, with room at the sides for panels.
---@param min carom.Vec3
---@param max carom.Vec3
---@param fov_deg number
---@param gaze? carom.Vec3 the direction to look in
---@return carom.Pose
function camera.framing(min, max, fov_deg, gaze)
  local forward, right, up = camera.axes { position = vec3(), target = gaze or direction(28, -36) }
  local rise = direction(0, fov_deg / 2)
  local slope, half, distance = rise.y / -rise.z, (max - min) / 2, 1e-3
  for corner = 0, 7 do
    local offset = half * vec3((corner & 1) * 2 - 1, (corner & 2) - 1, (corner & 4) / 2 - 1)
    local reach = math.max(math.abs(offset:dot(right)) / 1.3, math.abs(offset:dot(up)) / 0.95)
    distance = math.max(distance, reach / slope - offset:dot(forward))
  end
  local center = min + half
  return { position = center - forward * distance, target = center }
end

return camera
