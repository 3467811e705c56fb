-- While a rule is being changed: the arc that its weapon would now fly, beside the one from before.
local Scene = require "carom.viewer.scene"
local camera = require "carom.scenario.camera"
local canvas = require "carom.ui.canvas"
local theme = require "carom.ui.theme"
local trails = require "carom.viewer.trails"

---@class carom.ArcPreview
---@field world carom.World
---@field kind string
---@field shot table as `world:predict` takes it
---@field before carom.Prediction
---@field after carom.Prediction
local ArcPreview = {}
ArcPreview.__index = ArcPreview

---From beside the eye, so that the arc is not seen edge on.
---@param world carom.World
---@param view carom.Camera
---@return table
local function shot_from_camera(world, view)
  local forward, right, up = camera.axes(view)
  local shot = { position = view.position + (forward * 0.3 + right * 0.15 - up * 0.12), direction = forward }
  for _, found in ipairs(world:overlap_sphere(view.position, 0.01)) do
    shot.owner = found.actor or shot.owner
  end
  return shot
end

---A player's weapon is aimed where they look, and any other as it was last fired.
---@param world carom.World
---@param kind string
---@param view carom.Camera
---@param first_person boolean
---@return carom.ArcPreview
function ArcPreview.new(world, kind, view, first_person)
  local latest = not first_person and trails.latest(world, kind)
  local shot = latest and { position = latest.position, direction = latest.velocity, owner = latest.owner }
    or shot_from_camera(world, view)
  local before = world:predict(kind, shot)
  return setmetatable({ world = world, kind = kind, shot = shot, before = before, after = before }, ArcPreview)
end

function ArcPreview:refresh()
  self.after = self.world:predict(self.kind, self.shot)
end

---@param draw carom.Draw
function ArcPreview:draw(draw)
  local width = Scene.line_width(draw)
  for _, arc in ipairs { { self.before, Scene.GHOST_COLOR }, { self.after, theme.changed } } do
    local flight, color = arc[1], arc[2]
    canvas.set_pen(draw, width * 1.6)
    draw:path(flight.points, color)
    canvas.set_pen(draw, width)
    for number = 1, math.min(#flight.hits, 32) do
      draw:point(flight.hits[number].point, color)
    end
  end
  local flight = self.after
  local range = flight.position:distance(self.shot.position)
  draw:label(flight.position, ("%.1f m, %.2f s"):format(range, flight.time), theme.changed)
end

return ArcPreview
