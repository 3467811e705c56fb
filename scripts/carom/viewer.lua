-- A look at a world that some script made, in a window.
local Journal = require "carom.scenario.journal"
local Run = require "carom.scenario.run"
local Scene = require "carom.viewer.scene"
local Session = require "carom.viewer.session"
local Tour = require "carom.viewer.tour"
local Viewer = require "carom.viewer.viewer"
local camera = require "carom.scenario.camera"
local native = require "carom.native"
local scenarios = require "carom.scenario"
local trails = require "carom.viewer.trails"
local window = require "carom.viewer.window"

local vec3 = native.new_vec3

local viewing = {}

local WIDTH, HEIGHT, FOV_DEG = 1280, 720, 50

---Keeps the trails of the bullets that are fired from now on.
viewing.record_trails = trails.record

---@param min? carom.Vec3
---@param max? carom.Vec3
---@param point carom.Vec3
---@return carom.Vec3 min
---@return carom.Vec3 max
local function including(min, max, point)
  min, max = min or point, max or point
  return vec3(math.min(min.x, point.x), math.min(min.y, point.y), math.min(min.z, point.z)),
    vec3(math.max(max.x, point.x), math.max(max.y, point.y), math.max(max.z, point.z))
end

---Holds the bodies, and the trails as far as they stay near them. It is seen from the side of the latest shot's start.
---@param world carom.World
---@return carom.Pose
local function overview(world)
  local min, max = native.scene.bounds(world)
  local center, reach, gaze = min and min:lerp(max, 0.5), min and math.max(min:distance(max), 10), nil
  for _, id in ipairs(trails.recent(world, Scene.TRAIL_COUNT)) do
    local path = trails.path(world, id)
    for number, point in ipairs(path) do
      if number == 1 or not center or point:distance(center) < reach then min, max = including(min, max, point) end
    end
    local way = ((path[2] - path[1]) * vec3(1, 0, 1)):normalized()
    if not gaze and way ~= vec3() then gaze = way * 0.6 + way:cross { 0, -0.8, 0 } - vec3(0, 0.55, 0) end
  end
  min, max = min or vec3(), max or vec3()
  local margin = vec3(1, 1, 1) * math.max(min:distance(max) / 50, 0.05)
  return camera.framing(min - margin, max + margin, FOV_DEG, gaze)
end

---@class carom.ViewOptions
---@field title? string
---@field message? string shown as it opens
---@field map? carom.Map for its markers
---@field pose? carom.Pose where to look from; by default all of the world is shown
---@field places? carom.Place[] to fly to in turn

---A paused viewer of the world.
---@param world carom.World
---@param options carom.ViewOptions
---@return carom.Viewer
function viewing.viewer_of(world, options)
  local session, journal = Session.new(scenarios.say), Journal.new {}
  local pose, places = options.pose or overview(world), options.places
  trails.record(world)
  journal.length, session.patience = world.tick, 2
  session.run = Run.around(world, journal)
  session.run.map = options.map
  local viewer = Viewer.new(session, WIDTH, HEIGHT)
  viewer.paused, viewer.scene.overlays.markers = true, true
  for _, panel in ipairs(places and viewer.layout.panels or {}) do
    panel.folded = not panel.kind.closable
  end
  viewer.camera_control:place(pose.position, pose.target)
  if options.message then viewer:notify(options.message, "bad") end
  if places and places[1] then
    viewer.tour = Tour.new(places)
    viewer.tour:show(viewer, 1)
  end
  return viewer
end

---Returns when the window is closed.
---@param world carom.World
---@param options? carom.ViewOptions
---@return true? shown
---@return string? problem why no window could be opened
function viewing.open(world, options)
  options = options or {}
  local opened <close>, problem = window.open(options.title or "World", WIDTH, HEIGHT)
  if not opened then return nil, problem end
  window.run(opened, viewing.viewer_of(world, options))
  return true
end

return viewing
