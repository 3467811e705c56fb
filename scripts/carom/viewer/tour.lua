-- Places to fly to in turn, each with a caption: what `carom check --view` shows.
local Scene = require "carom.viewer.scene"
local canvas = require "carom.ui.canvas"
local native = require "carom.native"

---A point, or a segment with or without a point on it that matters most.
---@class carom.Place
---@field caption string
---@field position? carom.Vec3
---@field from? carom.Vec3
---@field to? carom.Vec3
---@field path? carom.Vec3[] the way there from a spawn

---@class carom.Tour
---@field places carom.Place[]
---@field number integer the one on show
local Tour = {}
Tour.__index = Tour

local STAND_OFF = 5

---@param places carom.Place[]
---@return carom.Tour
function Tour.new(places)
  return setmetatable({ places = places, number = 1 }, Tour)
end

---@param place carom.Place
---@return carom.Vec3
local function focus_of(place)
  return place.position or assert(place.from)
end

---Of several ways to look at the place, the one with the clearest view. A segment is best seen from near its start,
---and a little from the side.
---@param world carom.World
---@param place carom.Place
---@return carom.Pose
function Tour.pose_for(world, place)
  local focus, best, best_score = focus_of(place), nil, -math.huge
  local back = place.from and place.to and (place.from - place.to):normalized() or native.direction(208, 35)
  local start = place.from and focus + back * 0.05 or focus + native.new_vec3(0, 0.05, 0)
  for turn = 0, 35 do
    local way = native.direction(turn * 30 + 13, 35 - turn // 12 * 30)
    local hit = world:raycast(start, start + way * STAND_OFF, { layer = "render", actors = false })
    local room = hit and hit.distance * 0.85 or STAND_OFF
    local score = room / STAND_OFF - math.abs(way:dot(back) - 0.8) + 0.2 * way.y
    if score > best_score then best, best_score = start + way * math.max(room, 0.2), score end
  end
  return { position = best, target = focus }
end

---@param viewer carom.Viewer
---@param number integer
function Tour:show(viewer, number)
  self.number, viewer.layout.named.Places.open = (number - 1) % #self.places + 1, true
  viewer.camera_control:glide_to(viewer:camera(), Tour.pose_for(viewer.session.run.world, self.places[self.number]))
end

---@param viewer carom.Viewer
---@param steps integer
function Tour:advance(viewer, steps)
  self:show(viewer, self.number + steps)
end

---@param draw carom.Draw
function Tour:draw(draw)
  local place, width = self.places[self.number], Scene.line_width(draw)
  for _, through_walls in ipairs(place.from and { true, false } or {}) do
    canvas.set_pen(draw, width * 1.6, through_walls)
    draw:arrow(place.from, place.to, through_walls and "#f0372f60" or "red")
  end
  canvas.set_pen(draw, width * 1.4, true)
  if place.path then draw:path(place.path, "#ff8c1ab0") end
  draw:point(focus_of(place), "orange")
  canvas.set_pen(draw, width)
  draw:label(focus_of(place), self.number, "orange")
end

return Tour
