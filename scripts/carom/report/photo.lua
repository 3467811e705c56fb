-- A picture of a place in a level, from where a player could stand to look at it.
local Scene = require "carom.viewer.scene"
local areas = require "carom.audit.area"
local camera = require "carom.scenario.camera"
local canvas = require "carom.ui.canvas"
local carom = require "carom"
local drawing = require "carom.viewer.draw"
local exposure = require "carom.exposure"

local photo = {}

local WIDTH, HEIGHT = 400, 260
local MARK_COLOR = "#ff3b30"

---In players' heights.
local BEST_DISTANCE = 3.5

local DIGITS = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/"

---@param bytes string
---@return string
local function base64(bytes)
  return (bytes:gsub("..?.?", function(group)
    local bits, digits = string.unpack(">I3", group .. "\0\0"), {}
    for at = 1, 4 do
      local digit = (bits >> 6 * (4 - at) & 63) + 1
      digits[at] = at <= #group + 1 and DIGITS:sub(digit, digit) or "="
    end
    return table.concat(digits)
  end))
end

---Of the eyes that see the point, the one nearest to the best distance. What is buried is seen by none, and is looked
---at from the eye that comes closest to seeing it.
---@param study carom.Study
---@param point carom.Vec3
---@return carom.Vec3
local function eye_for(study, point)
  local height = study.level.player.height
  local best, least = point + carom.vec3(0.6, 0.5, 0.6) * BEST_DISTANCE * height, 8 * BEST_DISTANCE * height
  for _, spot in ipairs(areas.sample_of(study.spots, 4000)) do
    local eye = spot.position + { 0, exposure.EYE * height, 0 }
    local distance = eye:distance(point)
    local cost = math.abs(distance - BEST_DISTANCE * height)
    if cost < least and ((eye - point) * { 1, 0, 1 }):length() > height / 4 then
      local hit = study.level.world:raycast(eye, point, { layer = "render", actors = false })
      cost = cost + (hit and 6 * (distance - hit.distance) or 0)
      if cost < least then best, least = eye, cost end
    end
  end
  return best
end

---@param study carom.Study
---@param point carom.Vec3
---@param path? carom.Vec3[]
---@return string uri of a PNG file, which holds the file itself
function photo.of(study, point, path)
  local world, draw, scene = study.level.world, canvas.new(WIDTH, HEIGHT), Scene.new()
  local view = camera.check("camera", { position = eye_for(study, point), target = point, fov_deg = 70 })
  scene:reveal_unrendered(world)
  repeat
    local is_smooth = scene:draw_solids(draw, world, view)
  until is_smooth
  canvas.set_pen(draw, 2, false)
  if path then draw:path(path, MARK_COLOR) end
  canvas.set_pen(draw, 2, true)
  draw:sphere(point, view.position:distance(point) / 14, MARK_COLOR)
  drawing.finish(draw)
  return "data:image/png;base64," .. base64(canvas.png(draw))
end

return photo
