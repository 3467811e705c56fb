-- The picture of a world: its bodies, actors and bullets, and the overlays that the user has chosen.
local canvas = require "carom.ui.canvas"
local draw_actor = require "carom.viewer.draw_actor"
local draw_blast = require "carom.viewer.draw_blast"
local draw_volume = require "carom.viewer.draw_volume"
local drawing = require "carom.viewer.draw"
local native = require "carom.native"
local trails = require "carom.viewer.trails"

local vec3 = native.new_vec3

---@class carom.Scene
---@field overlays table<string, boolean>
---@field layers table<string, boolean> those on show
---@field eye carom.Vec3 of the present frame
---@field cut? number in a plan, the height above which the bodies are left out
---@field focus? { x: number, y: number } in a plan too small for all the markers' names, the cursor
local Scene = {}
Scene.__index = Scene

Scene.OVERLAYS = { "bullets", "trails", "ghosts", "blasts", "actors", "volumes", "markers", "cells", "grid", "backs" }
Scene.TRAIL_COUNT = 48
Scene.GHOST_COLOR = "#7c8798b0"

local LAYER_COLORS = { ground = "#8fd19e", wall = "#8fb4f0", shot = "#f0a08f", render = "#dfe3ea" }
local OTHER_LAYER_COLOR, MARKER_COLOR = "#d3a6f0", "#1fb894"
local SECTION_COLOR = "#0b0e14"
local MOST_TRIANGLES_FOR_CELLS = 200000
local BLAST_SECONDS, SHOTS_SEARCHED_FOR_BLASTS = 1, 256

---@return carom.Scene
function Scene.new()
  local overlays = {}
  for _, name in ipairs(Scene.OVERLAYS) do
    overlays[name] = name ~= "markers" and name ~= "cells"
  end
  return setmetatable({ overlays = overlays, layers = { render = true } }, Scene)
end

---@param layer string
---@return carom.Color
function Scene.layer_color(layer)
  return LAYER_COLORS[layer] or OTHER_LAYER_COLOR
end

---Shows every layer of a world that has nothing on "render".
---@param world carom.World
function Scene:reveal_unrendered(world)
  for _, body in ipairs(native.world_bodies(world)) do
    if (" " .. table.concat(body.layers, " ") .. " "):find(" render ", 1, true) then return end
  end
  for _, layer in ipairs(native.layer_names(world)) do
    self.layers[layer] = true
  end
end

---Leaves out the backs of faces if little else would be seen, as of a dungeon from outside.
---@param world carom.World
---@param view carom.Camera
function Scene:see_inside(world, view)
  local balance = 0
  for sample = 0, 255 do
    local eye, aim = canvas.sight_line(view, 16, 16, sample % 16 + 0.5, sample // 16 + 0.5)
    local hit = world:raycast(eye, eye + aim * 1e7, { layer = "render", actors = false })
    if hit then balance = balance + (hit.front and 4 or -1) end
  end
  self.overlays.backs = balance >= 0
end

---Of two faces in one plane the first shows, so the tinted layers come before what is drawn anyway.
---@param draw carom.Draw
---@param world carom.World
function Scene:add_bodies(draw, world)
  for _, layer in ipairs(native.layer_names(world)) do
    if self.layers[layer] and layer ~= "render" then
      native.scene.add_bodies(draw, world, layer, Scene.layer_color(layer))
    end
  end
  if self.layers.render then native.scene.add_bodies(draw, world, "render") end
end

---Starts a frame with the sky and the bodies.
---@param draw carom.Draw
---@param world carom.World
---@param view carom.Camera
---@return boolean smooth whether drawing the same again would improve nothing
function Scene:draw_solids(draw, world, view)
  self:add_bodies(draw, world)
  self.eye = view.position
  local near = self.cut and view.position.y - self.cut
  return canvas.begin_frame(draw, view, self.overlays.grid, self.overlays.backs, near)
end

---@param draw carom.Draw
---@param world carom.World
local function draw_cells(draw, world)
  for _, body in ipairs(native.world_bodies(world)) do
    if body.mesh:triangle_count() <= MOST_TRIANGLES_FOR_CELLS then
      native.scene.draw_within(draw, body)
      draw:cells(body.index)
    end
  end
  native.scene.draw_within(draw, nil)
end

---A Quake map's lights are markers too, but hundreds of them would hide the rest.
---@param draw carom.Draw
---@param map carom.Map
---@param cut number what is above this height is left out
---@param focus? { x: number, y: number } a pixel; only the markers near it are named
local function draw_markers(draw, map, cut, focus)
  local width = Scene.line_width(draw)
  for _, region in ipairs(map.regions) do
    if region.min.y < cut then draw:box(region.min, region.max, MARKER_COLOR) end
  end
  for _, marker in ipairs(map.markers) do
    local head = marker.position + vec3(0, 1, 0)
    local x, y, in_sight = canvas.project(draw, head)
    if in_sight and marker.position.y < cut and not marker.name:find("^light") then
      draw:line(marker.position, head, MARKER_COLOR)
      canvas.set_pen(draw, 1.4 * width) -- A dark rim sets it off from a heat map.
      draw:point(marker.position, SECTION_COLOR)
      canvas.set_pen(draw, width)
      draw:point(marker.position, MARKER_COLOR)
      draw:arrow(head, head + native.direction(marker.yaw_deg, 0) * 0.7, MARKER_COLOR)
      local named = not focus or math.abs(x - focus.x) + math.abs(y - focus.y) < 30
      if named then drawing.minor_label(draw, head, marker.name, "#8ff0d4") end
    end
  end
end

---@param draw carom.Draw
---@param world carom.World
local function draw_recent_blasts(draw, world)
  for _, id in ipairs(trails.recent(world, SHOTS_SEARCHED_FOR_BLASTS)) do
    local shot = assert(trails.shot(world, id, 0))
    if shot.blast and world.time < shot.time + shot.age + BLAST_SECONDS then draw_blast(draw, shot.blast, false) end
  end
end

---The width of a line, which grows with the picture.
---@param draw carom.Draw
---@return number
function Scene.line_width(draw)
  return math.min(4, 1.5 * math.max(1, draw.height / 900))
end

---@param draw carom.Draw
---@param world carom.World
---@param map? carom.Map
---@param ghosts carom.Vec3[][]
function Scene:draw_overlays(draw, world, map, ghosts)
  local shown, width = self.overlays, Scene.line_width(draw)
  if self.cut then
    canvas.set_pen(draw, width * (self.focus and 0.8 or 1.3), true)
    canvas.section(draw, self.cut, SECTION_COLOR)
  end
  canvas.set_pen(draw, width)
  for _, actor in ipairs(shown.actors and world:actors() or {}) do
    draw_actor(draw, actor, self.eye)
    if self.focus then draw:point(actor.position + vec3(0, actor.height, 0), "blue") end
  end
  if shown.cells then draw_cells(draw, world) end
  canvas.set_pen(draw, width * 0.8)
  for _, volume in ipairs(shown.volumes and world:volumes() or {}) do
    draw_volume(draw, volume, self.cut or math.huge)
  end
  for _, path in ipairs(shown.ghosts and ghosts or {}) do
    draw:path(path, Scene.GHOST_COLOR)
  end
  if shown.trails then trails.draw(draw, world, Scene.TRAIL_COUNT) end
  canvas.set_pen(draw, width)
  if shown.bullets then native.scene.draw_bullets(draw, world) end
  if shown.blasts then draw_recent_blasts(draw, world) end
  if shown.markers and map then draw_markers(draw, map, self.cut or math.huge, self.focus) end
end

return Scene
