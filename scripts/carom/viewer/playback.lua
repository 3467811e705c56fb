-- A route or a shot, played over and over on top of the scene. The run never hears of it.
local Scene = require "carom.viewer.scene"
local canvas = require "carom.ui.canvas"
local copy = require "carom.copy"
local native = require "carom.native"

local vec3 = native.new_vec3

---@class carom.Playback
---@field points carom.Vec3[]
---@field times number[] when it is at each
---@field caption string
---@field player? carom.ActorOptions who walks it; nil for a shot
---@field pace number seconds of it that pass in one of the viewer's
---@field clock number
local Playback = {}
Playback.__index = Playback

local COLOR, PAUSE_SECONDS, LEAST_SECONDS = "#ff4fd8", 1, 0.8

---@param fields table
---@return carom.Playback
local function new(fields)
  fields.clock, fields.pace = 0, math.min(1, math.max(fields.times[#fields.times], 1e-6) / LEAST_SECONDS)
  return setmetatable(fields, Playback)
end

---@param route carom.Route
---@param player carom.ActorOptions
---@return carom.Playback
function Playback.of_route(route, player)
  local caption = ("%.1f s%s"):format(route.time, route.one_way and ", with no way back" or "")
  return new { points = route.points, times = route.times, caption = caption, player = player }
end

---The shot is predicted until it does its damage. One that would be over in a blink is slowed down.
---@param world carom.World
---@param kind string
---@param threat carom.Threat
---@return carom.Playback
function Playback.of_shot(world, kind, threat)
  local shot = copy(threat.shot)
  shot.ignore, shot.rules = world:actors(), copy(shot.rules)
  shot.rules.lifetime = math.max(threat.time, 1e-6)
  local flight, times = world:predict(kind, shot), { 0 }
  -- A prediction has a point at each tick's end and at each contact.
  for tick = 1, math.ceil(flight.time * world.tick_rate) - 1 do
    times[#times + 1] = tick / world.tick_rate
  end
  for _, hit in ipairs(flight.hits) do
    times[#times + 1] = hit.time - world.time
  end
  table.sort(times)
  for number = #times + 1, #flight.points do
    times[number] = flight.time
  end
  local caption = ("%.0f damage after %.2f s"):format(threat.damage, threat.time)
  return new { points = flight.points, times = times, caption = caption }
end

---@param seconds number
function Playback:advance(seconds)
  self.clock = (self.clock + seconds * self.pace) % (self.times[#self.points] + PAUSE_SECONDS * self.pace)
end

---@return carom.Vec3
function Playback:position()
  local points, times = self.points, self.times
  for number = 2, #points do
    if times[number] > self.clock then
      local share = (self.clock - times[number - 1]) / (times[number] - times[number - 1])
      return points[number - 1]:lerp(points[number], share)
    end
  end
  return points[#points]
end

---@param draw carom.Draw
function Playback:draw(draw)
  local width, at, player = Scene.line_width(draw), self:position(), self.player
  canvas.set_pen(draw, width * 1.5, true)
  draw:path(self.points, COLOR .. "c0")
  if player then
    local radius = assert(player.radius)
    canvas.capsule(draw, at + vec3(0, radius, 0), at + vec3(0, player.height - radius, 0), radius, COLOR)
  end
  draw:point(at, "white")
  canvas.set_pen(draw, width)
  draw:label(self.points[#self.points], self.caption, "#ffc2f1")
end

return Playback
