-- The viewer, apart from any window: it takes events and the passing of time, and paints frames.
local ArcPreview = require "carom.viewer.arc_preview"
local COMMANDS = require "carom.viewer.commands"
local CameraControl = require "carom.viewer.camera_control"
local Controls = require "carom.scenario.controls"
local Explanation = require "carom.viewer.explanation"
local Feed = require "carom.viewer.feed"
local HeatMap = require "carom.viewer.heat_map"
local PanelLayout = require "carom.ui.panel_layout"
local PlanView = require "carom.viewer.plan_view"
local Scene = require "carom.viewer.scene"
local Surface = require "carom.ui.surface"
local Ui = require "carom.ui.widgets"
local WeaponChoice = require "carom.viewer.weapon_choice"
local camera = require "carom.scenario.camera"
local canvas = require "carom.ui.canvas"
local drawing = require "carom.viewer.draw"
local hud = require "carom.viewer.hud"
local input_routing = require "carom.viewer.input_routing"
local map_tour = require "carom.scenario.map_tour"
local rect = require "carom.ui.rect"
local system = require "carom.system"
local text = require "carom.text"
local trails = require "carom.viewer.trails"

local PANELS = {}
for _, name in ipairs {
  "counters", "places", "tweaks", "materials", "markers", "methods", "overlays",
  "level", "measures", "range", "console", "shot", "keys",
} do
  table.insert(PANELS, (require("carom.viewer.panels." .. name)))
end

---@class carom.Viewer
---@field session carom.Session
---@field draw carom.Draw
---@field scene carom.Scene
---@field ui carom.Ui
---@field layout carom.PanelLayout
---@field camera_control carom.CameraControl
---@field feed carom.Feed
---@field weapon carom.WeaponChoice
---@field keys table<string, true> held, whoever they are for
---@field mouse { x: number, y: number } in pixels; negative until it first moves
---@field now number seconds that it has been open
---@field frame_seconds? number a running mean; nil where there is no window
---@field paused boolean
---@field speed number
---@field owed number ticks that are due
---@field last_tick? integer at which it closes
---@field pause_at? integer a tick
---@field closing? boolean
---@field captured? boolean
---@field mouse_freed? boolean the user has taken the mouse back from a "look" camera
---@field pivot_depth number how far away the middle of the picture was when a drag began
---@field shows_panels? boolean nil to show them where there is room
---@field wants_console? boolean it is to take the keyboard
---@field panel_state table<string, table> by title
---@field notices carom.Notice[]
---@field report fun(message: string, tone?: "good"|"bad") tells the terminal
---@field draw_problem? string the scenario's `draw` raised it, and is not called again
---@field drawn_camera? carom.Camera what that `draw` made of the camera
---@field explanation? carom.Explanation
---@field preview? carom.ArcPreview
---@field preview_until number
---@field tour? carom.Tour
---@field plan? carom.PlanView
---@field heat_map? carom.HeatMap
---@field ruler? carom.Ruler
---@field pointed? carom.Vec3 the surface under the cursor, or under the crosshair
local Viewer = {}
Viewer.__index = Viewer

local PREVIEW_SECONDS, NOTICES_KEPT, NAMED_PLAN_SPAN, HEAT_PATIENCE = 5, 4, 30, 10

---@param session carom.Session
---@param width integer
---@param height integer
---@return carom.Viewer
function Viewer.new(session, width, height)
  local self = setmetatable({
    session = session, report = session.say, draw = canvas.new(width, height), scene = Scene.new(), ui = Ui.new(),
    layout = PanelLayout.new(PANELS, session.run.is_map), camera_control = CameraControl.new(), feed = Feed.new(),
    weapon = WeaponChoice.new(), keys = {}, mouse = { x = -1, y = -1 },
    now = 0, paused = false, speed = 1, owed = 0.5, pivot_depth = 1, panel_state = {}, notices = {}, preview_until = 0,
  }, Viewer)
  self.scene.overlays.markers = session.run.is_map
  if not session.run.scenario.draw or session.run.is_map then self.scene:reveal_unrendered(session.run.world) end
  if session.run.is_map and session.run.camera.mode == "fly" then
    self.scene:see_inside(session.run.world, session.run.camera)
  end
  session.say = function(...) self:say(...) end
  session.on_arrival = function(old, new) self:change_run(old, new) end
  return self
end

---@param message string
---@param tone? "good"|"bad"
function Viewer:say(message, tone)
  self.report(message, tone)
  self:notify(message, tone)
end

---@param message string
---@param tone? "good"|"bad"
function Viewer:notify(message, tone)
  if #self.notices == NOTICES_KEPT then table.remove(self.notices, 1) end
  table.insert(self.notices, { message = text.block(message), tone = tone, time = self.now })
end

---@return string?
function Viewer:problem()
  local problem = self.session.problem or self.draw_problem
  return problem and text.block(problem)
end

---The camera stays, unless the save itself moved it.
---@param old carom.Run
---@param new carom.Run
function Viewer:change_run(old, new)
  self.draw_problem, self.drawn_camera, self.preview = nil, nil, nil
  if self.explanation then self.explanation = Explanation.new(self.explanation.id) end
  if new.camera.mode ~= "fly" then return self.camera_control:follow() end
  if new.written_pose and not (old.written_pose and camera.same_pose(old.written_pose, new.written_pose)) then
    self.camera_control:place(new.written_pose.position, new.written_pose.target)
  elseif not self.camera_control.pose and old.camera.mode == "fly" and old.journal ~= new.journal then
    self.camera_control:place(old.camera.position, old.camera.target)
  end
end

---@return carom.Camera
function Viewer:camera()
  if self.plan then return self.plan:camera() end
  return not self.camera_control.pose and self.drawn_camera or self.camera_control:camera(self.session.run)
end

---@return boolean
function Viewer:is_first_person()
  return self.session.run.camera.mode == "look" and not (self.camera_control.pose or self.plan)
end

function Viewer:toggle_plan()
  local run = self.session.run
  local floor = run.camera.mode == "look" and run.world:ground(run.camera.position)
  local feet = floor and floor.point or run.map and (map_tour.find_spawn(run.map.markers) or {}).position
  self.plan = not self.plan and PlanView.new(run.world, feet) or nil
end

---@param mode string
function Viewer:toggle_heat_map(mode)
  local heat = self.heat_map or HeatMap.new(mode, HeatMap.usual_origin(self.session.run, (self:point_at())))
  self.heat_map = not (self.heat_map and heat.mode == mode) and heat or nil
  heat.mode = mode
  -- A script that goes through its weapons by itself would never let the search finish.
  if mode == "threat" then self.weapon.deliberate = true end
end

---A heat map may meet a script's strategy, or a level too large for it, and so fail.
---@param action fun(heat: carom.HeatMap): any
---@return any result
function Viewer:with_heat_map(action)
  if not self.heat_map then return nil end
  local finished, result = self.session:call(HEAT_PATIENCE, function() return action(self.heat_map) end)
  if finished then return result end
  self.heat_map = nil
  self:say(result, "bad")
end

---What is shown at a pixel, or else a point as far away as the camera's target.
---@param pixel? { x: number, y: number } nil for the middle
---@return carom.Vec3 point
---@return number distance
---@return boolean found
function Viewer:point_at(pixel)
  local view, width, height = self:camera(), self.draw.width, self.draw.height
  pixel = pixel or { x = width / 2, y = height / 2 }
  local eye, aim = canvas.sight_line(view, width, height, pixel.x, pixel.y)
  local reach, layers = view.position:distance(view.target), {}
  for layer, shown in pairs(self.scene.layers) do
    layers[#layers + 1] = shown and layer or nil
  end
  local finished, hit = self.session:call(1, function()
    local options = { layer = layers, actors = false, backfaces = self.scene.overlays.backs }
    return self.session.run.world:raycast(self.plan and eye + aim * reach or eye, eye + aim * 1e7, options)
  end)
  if finished and hit then return hit.point, hit.point:distance(eye), true end
  return eye + aim * reach, reach, false
end

---The last point stays while the mouse is over a panel, so that it can be read there.
function Viewer:follow_cursor()
  if not self.captured and (self.mouse.x < 0 or self:is_over_panel()) then return end
  local point, _, found = self:point_at(not self.captured and self.mouse or nil)
  self.pointed = found and point or nil
  if self.ruler then self.ruler:hover(self.pointed) end
end

---@return boolean
function Viewer:is_playing()
  return not (self.paused or self.session.halted)
end

---@param name string
function Viewer:command(name)
  for _, command in ipairs(COMMANDS) do
    if command.name == name then
      if command.needs_file and not self.session:can_rerun() then return self:notify("this world has no scenario") end
      return command.run(self)
    end
  end
end

---@return boolean
function Viewer:panels_visible()
  if self.shows_panels ~= nil then return self.shows_panels end
  return self.draw.width >= 900 and self.draw.height >= 500
end

---@param title string
---@return boolean open
function Viewer:toggle_panel(title)
  local panel = self.layout.named[title]
  panel.open, panel.folded = not (panel.open and self:panels_visible()), false
  if panel.open and not self:panels_visible() then self.shows_panels = true end
  return panel.open
end

---@return boolean
function Viewer:is_over_panel()
  local surface = Surface.new(self.draw)
  local x, y = self.mouse.x / surface.scale, self.mouse.y / surface.scale
  return self:panels_visible() and (self.layout:panel_at(x, y) ~= nil or rect.holds(hud.layout(surface), x, y))
end

---@param id integer a bullet's
function Viewer:explain(id)
  self.explanation, self.layout.named.Shot.open = Explanation.new(id), true
  local shot = trails.shot(self.session.run.world, id, 0)
  if shot and shot.kind then self.weapon:choose(shot.kind) end
end

function Viewer:pick_shot()
  local count = self.scene.overlays.trails and Scene.TRAIL_COUNT or 0
  local id = trails.pick(self.draw, self.session.run.world, count, self.mouse.x, self.mouse.y)
  if id then self:explain(id) end
end

---@param control carom.Control
---@param value? carom.Setting nil for the scenario's own
function Viewer:change(control, value)
  local session, kind = self.session, control.kind
  if kind and not (self.preview and self.preview.kind == kind) then
    local made, preview = session:call(2, function()
      return ArcPreview.new(session.run.world, kind, self:camera(), self:is_first_person())
    end)
    self.preview = made and preview or nil
  end
  local problem
  if value ~= nil then value, problem = Controls.convert(control, value) end
  problem = problem or session:edit { value == nil and "unset" or "set", control.name, value }
  if problem then self:notify(problem, "bad") end
  self.preview_until = self.now + PREVIEW_SECONDS
  if self.preview then session:call(2, function() self.preview:refresh() end) end
end

---One tick: from the journal while it lasts, and from the user once it ends or they take over.
function Viewer:tick()
  local session = self.session
  local run = session.run
  if session.halted then return end
  local function add(event) run.journal:add(run.tick, event) end
  if session:in_the_past() and self.feed:takes_over(run) then
    run.journal:rewrite_after(run.tick)
    self.pause_at = nil
    self:notify(("you took over at tick %d, and what was recorded after it is gone"):format(run.tick))
  end
  if run.camera.mode ~= "fly" then self.camera_control.pose = nil end
  if not session:in_the_past() then
    self.feed:report(run, add)
    local steered = self.camera_control:take_event(run)
    if steered then add(steered) end
  end
  local pressed, moves, latest = self.feed:takes_over(run), run.camera_moves, trails.recent(run.world, 1)[1]
  self.feed.presses, self.camera_control.turn = {}, nil
  session:step()
  self.weapon:follow(run, latest or 0, pressed, self:is_over_panel() and not self.captured)
  if run.camera_moves ~= moves then self.camera_control:follow() end
  if run.tick == self.pause_at then self.paused, self.pause_at = true, nil end
end

---Ticks keep their own pace whatever the frames do, but a frame does not wait for ever on slow ones.
---@param seconds number
function Viewer:run_due_ticks(seconds)
  local session, deadline = self.session, system.clock() + 0.05
  self.owed = self.owed + math.min(seconds, 0.25) * self.speed * session.run.world.tick_rate
  while self.owed >= 1 and self:is_playing() and session.run.tick < (self.last_tick or math.huge) do
    self:tick()
    self.owed = system.clock() < deadline and self.owed - 1 or 0.5
  end
  if self.owed >= 1 then self.owed = 0.5 end
end

---@param seconds number since the last frame
function Viewer:update(seconds)
  local session, live = self.session, self.feed.live
  self.now = self.now + seconds
  local needs_cursor = self.mouse_freed or self.ui.typing or self.plan or self.ruler
  self.captured = session.run.camera.mode == "look" and self:is_playing() and not needs_cursor
  live.width, live.height = self.draw.width, self.draw.height
  local aims_by_cursor = self.mouse.x >= 0 and not self.plan and (session.run.camera.mode ~= "look" or self.paused)
  live.cursor = aims_by_cursor and self.mouse or nil
  input_routing.fly(self, math.min(seconds, 0.1))
  if self:is_playing() and not session.catch_up then self:run_due_ticks(seconds) end
  session:update()
  self:follow_cursor()
  self:with_heat_map(function(heat)
    heat:update(session.run, self.weapon:among(session.run.controls:kinds()), seconds)
  end)
  if self.last_tick and (session.run.tick >= self.last_tick or session.halted) then self.closing = true end
end

---@param target carom.Camera
---@param source carom.Camera
local function assign_camera(target, source)
  for key, value in pairs(camera.copy(source)) do
    target[key] = value
  end
end

---The script's `draw` sees the camera as it is on screen. What it does to it shows, and never reaches a tick.
---@param view carom.Camera
function Viewer:call_draw(view)
  local run, live = self.session.run, self.feed.live
  local simulated = run.world.camera
  assign_camera(simulated, view)
  live:look_through(view)
  run.sandbox:set_drawing(true)
  local finished, result = self.session:call(self.session.patience, function()
    run.scenario.draw(run.world, self.draw, live)
    return camera.copy(camera.check("world.camera", run.world.camera))
  end)
  run.sandbox:set_drawing(false)
  run.world.camera = simulated
  assign_camera(simulated, run.camera)
  live:forget_presses()
  if not finished then
    self.draw_problem = result
    self:say(result, "bad")
  elseif self.plan then
    return
  elseif not camera.same_pose(result, view) or result.fov_deg ~= view.fov_deg or self.drawn_camera then
    self.drawn_camera = result
  end
end

---What the viewer adds to the scene may call a script's strategy, and so fail.
function Viewer:draw_aids()
  local session, run = self.session, self.session.run
  if not self.layout.named.Shot.open then self.explanation = nil end
  if self.now > self.preview_until and not self.ui.held then self.preview = nil end
  local finished, problem = session:call(session.patience, function()
    if self.explanation then self.explanation:update(run.world, self.paused) end
    if self.heat_map then self.heat_map:draw_tiles(self.draw, self.scene.cut) end
    self.scene:draw_overlays(self.draw, run.world, run.map, session.ghosts)
    for _, name in ipairs { "explanation", "preview", "tour", "heat_map", "ruler" } do
      if self[name] then self[name]:draw(self.draw) end
    end
  end)
  if finished then return end
  self.layout.named.Shot.open, self.preview, self.scene.overlays.cells = false, nil, false
  self:say(problem, "bad")
end

---Half a label is worse than none.
function Viewer:keep_labels_off_panels()
  local scale = Surface.new(self.draw).scale
  for _, panel in ipairs(self:panels_visible() and self.layout.panels or {}) do
    local place = panel.place
    local room = rect.new(place.x * scale, place.y * scale, place.width * scale, place.height * scale)
    if panel.open then drawing.take_room(self.draw, room) end
  end
end

function Viewer:paint_interface()
  local surface, ui = Surface.new(self.draw), self.ui
  local timeline, area = hud.layout(surface)
  ui:begin_frame(surface, self.captured and { x = -1, y = -1 } or self.mouse)
  if self:is_first_person() then hud.crosshair(surface) end
  if self:panels_visible() then
    hud.timeline(ui, self, timeline)
    self.layout:show(ui, area, self)
    area = self.layout:between_columns(area)
  end
  hud.messages(surface, area, self)
  ui:end_frame()
end

---@return boolean smooth whether painting the same again would improve nothing
function Viewer:paint()
  local run, view = self.session.run, self:camera()
  self.scene.cut = self.plan and self.plan.center.y
  self.scene.focus = self.plan and self.plan.span > NAMED_PLAN_SPAN and self.mouse or nil
  local smooth = self.scene:draw_solids(self.draw, run.world, view)
  self:draw_aids()
  if run.scenario.draw and not (self.draw_problem or self.plan and run.is_map) then self:call_draw(view) end
  self:keep_labels_off_panels()
  drawing.finish(self.draw)
  self:paint_interface()
  return smooth
end

---The frame as it looks once the panels and the solids have settled.
function Viewer:paint_settled()
  self.feed.live.width, self.feed.live.height = self.draw.width, self.draw.height
  self:paint()
  local view = self:camera()
  repeat
    local smooth = self.scene:draw_solids(self.draw, self.session.run.world, view)
  until smooth
  self:paint()
end

return Viewer
