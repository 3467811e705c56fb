-- An overlay that colours every spot that the player can reach: by how soon, by how exposed it is, or by what the
-- chosen weapon can do to someone there. It is worked out a slice at a time, and the old picture stays meanwhile.
local Playback = require "carom.viewer.playback"
local Scene = require "carom.viewer.scene"
local canvas = require "carom.ui.canvas"
local copy = require "carom.copy"
local exposure = require "carom.exposure"
local map_tour = require "carom.scenario.map_tour"
local native = require "carom.native"
local plot = require "carom.plot"
local reaching = require "carom.reach"
local table_text = require "carom.scenario.table_text"
local threat = require "carom.threat"

local vec3 = native.new_vec3

---What is on show.
---@class carom.HeatPicture
---@field mode string
---@field reach carom.Reach
---@field spots carom.Spot[]
---@field player carom.ActorOptions
---@field values (number|false)[] for each spot
---@field most number
---@field bands carom.Vec3[][] the tiles of each colour, a centre and then a normal; band 0 is of no value
---@field kind? string
---@field threats? (carom.Threat|false)[]

---@class carom.HeatMap
---@field mode "reach"|"exposure"|"threat"
---@field origin carom.Vec3 the feet of the player who sets out, or who shoots
---@field picture? carom.HeatPicture
---@field playback? carom.Playback
---@field reach_inputs? string what `reach` was or is being worked out from
---@field value_inputs? string and likewise the values
---@field world? carom.World
---@field reach? carom.Reach
---@field reach_job? table
---@field chosen? carom.Vec3 the point whose route or shot plays
---@field found? { point: carom.Vec3, picture: carom.HeatPicture?, number: integer? } the last answer of `spot_at`
---@field work? fun(): string? does a slice of what is left to do
---@field status? string how far that is
local HeatMap = {}
HeatMap.__index = HeatMap

HeatMap.MODES = { "reach", "exposure", "threat" }
HeatMap.BANDS = 16

local UP, LIFT, STEEPEST_TILE = vec3(0, 1, 0), vec3(0, 0.12, 0), 0.5
local SPACING, SLICE_SECONDS, UNHURT_COLOR = 0.5, 0.02, "#5b616b"
local SPOTS_IN_A_SLICE, FINISHING, ROUGH_SHOTS = 4000, "colouring the spots", 3000
local ACTOR_OPTIONS = { "radius", "height", "step_height", "max_slope_deg", "speed", "jump_speed", "gravity_scale" }

---A map's player, or else a scenario's first actor that walks.
---@param run carom.Run
---@return carom.Actor?
local function protagonist(run)
  if run.is_map then return run.world.data.player end
  for _, actor in ipairs(run.world:actors()) do
    if not actor.kinematic then return actor end
  end
end

---@param run carom.Run
---@return carom.ActorOptions
local function player_of(run)
  if run.is_map then return map_tour.player_options(run.world) end
  local source, options = protagonist(run) or run.map and run.map.player or {}, { radius = 0.4, height = 1.8 }
  for _, name in ipairs(ACTOR_OPTIONS) do
    options[name] = source[name] or options[name]
  end
  return options
end

---Where the player stands or starts, or else the ground that the camera looks at.
---@param run carom.Run
---@param looked_at carom.Vec3
---@return carom.Vec3
function HeatMap.usual_origin(run, looked_at)
  local place = protagonist(run) or run.map and map_tour.find_spawn(run.map.markers)
  return place and place.position or looked_at
end

---@param mode string
---@param origin carom.Vec3
---@return carom.HeatMap
function HeatMap.new(mode, origin)
  return setmetatable({ mode = mode, origin = origin }, HeatMap)
end

---@param band integer
---@return carom.Color
function HeatMap.color_of(band)
  return band == 0 and UNHURT_COLOR or plot.heat_color((band - 0.5) / HeatMap.BANDS)
end

---A tile lies on the slope under its spot, and is level where the spot overhangs an edge.
---@param world carom.World
---@param feet carom.Vec3
---@return carom.Vec3 center
---@return carom.Vec3 normal
local function tile_at(world, feet)
  local ground = world:raycast(feet + LIFT, feet - UP * SPACING, { layer = "ground", actors = false })
  if not ground or ground.normal.y < STEEPEST_TILE or ground.normal.y > 0.999 then return feet + LIFT, UP end
  return ground.point + LIFT, ground.normal
end

---Sorts the spots by colour, in slices.
---@param world carom.World
---@param picture carom.HeatPicture
local function make_bands(world, picture)
  picture.most, picture.bands = 0, { [0] = {} }
  for _, value in ipairs(picture.values) do
    picture.most = math.max(picture.most, value or 0)
  end
  for band = 1, HeatMap.BANDS do
    picture.bands[band] = {}
  end
  for number, spot in ipairs(picture.spots) do
    if number % SPOTS_IN_A_SLICE == 0 then coroutine.yield(FINISHING) end
    local value = picture.values[number]
    local band = value and math.max(1, math.ceil(value / math.max(picture.most, 1e-9) * HeatMap.BANDS)) or 0
    local tiles = picture.bands[band]
    tiles[#tiles + 1], tiles[#tiles + 2] = tile_at(world, spot.position)
  end
end

---@param job table one that tells what share of it is done
---@param name string for the status
---@return table result
local function finish(job, name)
  local share = job:advance(SLICE_SECONDS)
  while share < 1 do
    coroutine.yield(("%s: %.0f%%"):format(name, 100 * share))
    share = job:advance(SLICE_SECONDS)
  end
  return job:result()
end

---@param picture carom.HeatPicture
---@param values (number|false)[]
---@param threats? (carom.Threat|false)[]
function HeatMap:show(picture, values, threats)
  picture = copy(picture)
  picture.values, picture.threats = values, threats
  make_bands(self.world, picture)
  self.picture = picture
  if self.chosen then self:play(self.chosen) end
end

---The map is of the level, so whoever happens to stand in it is no cover.
---@param picture carom.HeatPicture
---@param shots? integer how many to try; by default as many as `world:threat` would
function HeatMap:show_threats(picture, shots)
  local player, damages = picture.player, {}
  local eye = self.origin + vec3(0, exposure.EYE * player.height, 0)
  local options = { radius = player.radius, height = player.height, ignore = self.world:actors(), shots = shots }
  local job = threat.begin(self.world, picture.kind, eye, picture.spots, options)
  local threats = finish(job, shots and "threat, roughly" or "threat, in full")
  for number, found in ipairs(threats) do
    damages[number] = found and found.damage
  end
  self:show(picture, damages, threats)
end

---Runs as a coroutine, which yields how far it is after each slice.
---@param player carom.ActorOptions
---@param kind? string
function HeatMap:work_out(player, kind)
  if not self.reach then
    local start = copy(player)
    start.position = self.origin
    self.reach_job = self.reach_job or reaching.begin(self.world, start, { spacing = SPACING })
    local done, count = self.reach_job:advance(SLICE_SECONDS)
    while not done do
      coroutine.yield(("reach: %d spots so far"):format(count))
      done, count = self.reach_job:advance(SLICE_SECONDS)
    end
    self.reach, self.reach_job = self.reach_job:result(), nil
  end
  coroutine.yield(FINISHING)
  local spots = self.reach:spots()
  local picture = { mode = self.mode, reach = self.reach, spots = spots, player = player, kind = kind }
  if self.mode == "threat" then
    -- A grenade's full search takes many seconds, and a slider wants an answer sooner.
    self:show_threats(picture, ROUGH_SHOTS)
    self:show_threats(picture)
  elseif self.mode == "exposure" then
    self:show(picture, finish(exposure.begin(self.world, spots, player), "exposure"))
  else
    local times = {}
    for number, spot in ipairs(spots) do
      times[number] = spot.time
    end
    self:show(picture, times)
  end
end

---Starts again if something that the picture depends on has changed. Rules and materials leave the reach as it is.
---@param run carom.Run
---@param kind? string the chosen weapon
function HeatMap:notice_changes(run, kind)
  local player, tweaks = player_of(run), copy(run.world.tweaks)
  tweaks.weapon = nil
  local reach_inputs = table_text { self.origin, player, tweaks }
  if run.world ~= self.world or reach_inputs ~= self.reach_inputs then
    self.world, self.reach_inputs = run.world, reach_inputs
    self.reach, self.reach_job, self.value_inputs = nil, nil, nil
  end
  local armed = self.mode == "threat" and { kind, run.controls.changed, run.world:rules(assert(kind)) }
  local value_inputs = armed and table_text(armed) or self.mode
  if value_inputs == self.value_inputs then return end
  self.value_inputs, self.work = value_inputs, coroutine.wrap(function() self:work_out(player, kind) end)
end

---Does a slice of the work. Call it once a frame.
---@param run carom.Run
---@param kind? string
---@param seconds number since the last frame
function HeatMap:update(run, kind, seconds)
  if self.mode == "threat" and not kind then self.mode = "reach" end
  self:notice_changes(run, kind)
  self.status = self.work and self.work()
  if not self.status then self.work = nil end
  if self.playback then self.playback:advance(seconds) end
end

---@param point carom.Vec3
---@return integer? number of the spot whose tile is there
function HeatMap:spot_at(point)
  local found = self.found
  if found and found.point == point and found.picture == self.picture then return found.number end
  local nearest, least = nil, 1.5 * SPACING
  for number, spot in ipairs(self.picture and self.picture.spots or {}) do
    local distance = spot.position:distance(point)
    if distance < least then nearest, least = number, distance end
  end
  self.found = { point = point, picture = self.picture, number = nearest }
  return nearest
end

---Plays the route to the spot at that point, or the shot that hurts there. It plays anew whenever the picture changes.
---@param point carom.Vec3
---@return boolean found whether there is a spot
function HeatMap:play(point)
  local number, picture = self:spot_at(point), self.picture
  self.chosen, self.playback = point, nil
  if not (number and picture) then return false end
  if picture.threats then
    local found = picture.threats[number]
    self.playback = found and Playback.of_shot(self.world, assert(picture.kind), found) or nil
  else
    local route = picture.reach:route(picture.spots[number].position)
    self.playback = route and Playback.of_route(route, picture.player)
  end
  return true
end

---@param draw carom.Draw
---@param cut? number spots above this height are left out
function HeatMap:draw_tiles(draw, cut)
  canvas.set_pen(draw, 1)
  for band = 0, self.picture and HeatMap.BANDS or -1 do
    -- Spots near walls are off the lattice, so tiles overlap to leave no gaps.
    canvas.tiles(draw, self.picture.bands[band], 1.5 * SPACING, cut or 1e9, HeatMap.color_of(band))
  end
  canvas.show_through(draw)
end

---@param draw carom.Draw
function HeatMap:draw(draw)
  local width = Scene.line_width(draw)
  canvas.set_pen(draw, width * 1.6, true)
  draw:point(self.origin, "white")
  canvas.set_pen(draw, width)
  draw:label(self.origin, "from here", "white")
  if self.playback then self.playback:draw(draw) end
end

return HeatMap
