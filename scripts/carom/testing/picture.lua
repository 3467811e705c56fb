-- The picture of a failed spec: its world, close up on what happened there.
local Scene = require "carom.viewer.scene"
local camera = require "carom.scenario.camera"
local canvas = require "carom.ui.canvas"
local drawing = require "carom.viewer.draw"
local native = require "carom.native"
local rect = require "carom.ui.rect"
local trails = require "carom.viewer.trails"

local vec3 = native.new_vec3

local picture = {}

---What a failed spec leaves to be looked at.
---@class carom.Evidence
---@field world carom.World
---@field predictions carom.Prediction[] the latest that it asked for, and those of the shots that it found
---@field expected? carom.Vec3 where the failed assertion wanted a point to be
---@field actual? carom.Vec3 and where it was

local WIDTH, HEIGHT = 1280, 720
local PREDICTED, EXPECTED, ACTUAL = "#c04cff", "#2ee66b", "#ff5a4d"

---Half the size of the smallest view, and how far a path is followed where nothing else sets a scale, in metres.
local LEAST_ROOM, LEAST_REACH = 1, 30

---@param points carom.Vec3[] at least one
---@return carom.Vec3 min
---@return carom.Vec3 max
local function bounds_of(points)
  local min, max = points[1], points[1]
  for _, point in ipairs(points) do
    min = vec3(math.min(min.x, point.x), math.min(min.y, point.y), math.min(min.z, point.z))
    max = vec3(math.max(max.x, point.x), math.max(max.y, point.y), math.max(max.z, point.z))
  end
  return min, max
end

---@param evidence carom.Evidence
---@return carom.Vec3[][] paths flown and predicted, the latest of each first
---@return carom.Vec3[] landmarks where they began and what they hit, and the points of the failed assertion
local function shots_of(evidence)
  local world, paths, landmarks = evidence.world, {}, { evidence.expected, evidence.actual }
  local function add(path, hits)
    if not path[1] then return end
    paths[#paths + 1], landmarks[#landmarks + 1] = path, path[1]
    for _, hit in ipairs(hits) do
      landmarks[#landmarks + 1] = hit.point
    end
  end
  for _, id in ipairs(trails.recent(world, Scene.TRAIL_COUNT)) do
    add(trails.path(world, id), (trails.shot(world, id, 16) or { contacts = {} }).contacts)
  end
  for number = #evidence.predictions, 1, -1 do
    add(evidence.predictions[number].points, evidence.predictions[number].hits)
  end
  return paths, landmarks
end

---The landmarks, and the paths and actors that are near them. A shot that misses may fly on for kilometres.
---@param world carom.World
---@param paths carom.Vec3[][]
---@param landmarks carom.Vec3[]
---@return carom.Vec3[] points that the picture must hold
local function action_of(world, paths, landmarks)
  local points, others = table.move(landmarks, 1, #landmarks, 1, {}), {}
  for _, actor in ipairs(world:actors()) do
    table.move({ actor.position, actor.position + vec3(0, actor.height, 0) }, 1, 2, #others + 1, others)
  end
  if not points[1] then return others[1] and others or { native.scene.bounds(world) } end
  for _, path in ipairs(paths) do
    table.move(path, 1, #path, #others + 1, others)
  end
  local min, max = bounds_of(points)
  local center, size = min:lerp(max, 0.5), min:distance(max)
  local reach = size < LEAST_ROOM and LEAST_REACH or 1.5 * size
  for _, point in ipairs(others) do
    if point:distance(center) < reach then points[#points + 1] = point end
  end
  return points
end

---Only the fronts of faces count, since the picture can leave out their backs.
---@param world carom.World
---@param eye carom.Vec3
---@param points carom.Vec3[]
---@return number share of a sample of the points
local function hidden_from(world, eye, points)
  local hidden, options = 0, { actors = false, layer = native.layer_names(world) }
  local stride = #points // 32 + 1
  for at = 1, #points, stride do
    for _, hit in ipairs(world:raycast_all(eye, points[at]:lerp(eye, 0.002), options)) do
      if hit.front then
        hidden = hidden + 1
        break
      end
    end
  end
  return hidden * stride / #points
end

---Where to look from, the best first: the field of view, and how far the gaze leans down and along the shot. Indoors,
---only a wide lens is near enough to be in the room.
local VANTAGES = { { 50, 0.45, 0.3 }, { 50, 1.2, 0.3 }, { 50, 4, 0.3 }, { 95, 0.3, 0.3 }, { 95, 1.2, 0.3 },
  { 95, 0.6, 2 }, { 95, 0.6, -2 } }

---Looks across the latest shot, from the first vantage that shows about as much as any.
---@param evidence carom.Evidence
---@return carom.Camera
function picture.view(evidence)
  local paths, landmarks = shots_of(evidence)
  local points = action_of(evidence.world, paths, landmarks)
  points[1] = points[1] or vec3()
  local min, max = bounds_of(points)
  local margin = vec3(1, 1, 1) * math.max(min:distance(max) / 40, LEAST_ROOM - min:distance(max) / 2)
  local way = paths[1] and ((paths[1][2] or paths[1][1]) - paths[1][1]) * vec3(1, 0, 1) or vec3()
  way = way:length() > 1e-9 and way:normalized() or vec3(1, 0, 0)
  local best, fewest = nil, math.huge
  for _, vantage in ipairs(VANTAGES) do
    local fov_deg, down, along = table.unpack(vantage)
    for _, side in ipairs { -1, 1 } do
      local gaze = way * along + way:cross { 0, side, 0 } - vec3(0, down, 0)
      local pose = camera.framing(min - margin, max + margin, fov_deg, gaze)
      local hidden = hidden_from(evidence.world, pose.position, points)
      if hidden < fewest - 0.1 then
        best, fewest = camera.copy(camera.check("camera", { fov_deg = fov_deg }), pose), hidden
      end
    end
  end
  return best --[[@as carom.Camera]]
end

---Drawn through solids, since a wall is often what the failure is about.
---@param draw carom.Draw
---@param evidence carom.Evidence
---@param size number of a marker, in metres
local function draw_evidence(draw, evidence, size)
  canvas.set_pen(draw, 2, true)
  for _, prediction in ipairs(evidence.predictions) do
    draw:path(prediction.points, PREDICTED)
    for _, hit in ipairs(prediction.hits) do
      draw:point(hit.point, PREDICTED)
    end
  end
  local top = 14
  local function key(words, color)
    draw:text(16, top, words, color)
    top = top + 22
  end
  if evidence.predictions[1] then key("predicted path", PREDICTED) end
  for _, mark in ipairs(evidence.expected and { { "expected", EXPECTED }, { "actual", ACTUAL } } or {}) do
    local point = evidence[mark[1]]
    local x, y = canvas.project(draw, point)
    if x then drawing.take_room(draw, rect.new(x - 8, y - 8, 16, 16)) end
    draw:sphere(point, size, mark[2])
    draw:label(point + vec3(0, size, 0), mark[1], mark[2])
    key(("%s (%.4g, %.4g, %.4g)"):format(mark[1], point:unpack()), mark[2])
  end
end

---@param evidence carom.Evidence
---@param path string
---@return boolean? written
---@return string? problem
function picture.write(evidence, path)
  local world, draw, scene = evidence.world, canvas.new(WIDTH, HEIGHT), Scene.new()
  local view = picture.view(evidence)
  scene:reveal_unrendered(world)
  scene:see_inside(world, view)
  repeat
    local smooth = scene:draw_solids(draw, world, view)
  until smooth
  scene:draw_overlays(draw, world, nil, {})
  draw_evidence(draw, evidence, view.position:distance(view.target) / 120)
  drawing.finish(draw)
  return canvas.save_png(draw, path)
end

return picture
