-- One run of a scenario: its world, driven by a journal. Nothing else reaches the simulation.
local Controls = require "carom.scenario.controls"
local Input = require "carom.scenario.input"
local Sandbox = require "carom.scenario.sandbox"
local args = require "carom.args"
local camera = require "carom.scenario.camera"
local console = require "carom.scenario.console"
local copy = require "carom.copy"
local files = require "carom.files"
local map_tour = require "carom.scenario.map_tour"
local maps = require "carom.maps"
local native = require "carom.native"
local text = require "carom.text"
local worlds = require "carom.world"

local vec3 = native.new_vec3

---@class carom.Run
---@field path string
---@field journal carom.Journal
---@field sandbox carom.Sandbox
---@field scenario carom.Scenario
---@field is_map boolean the file is a map, and the scenario Carom's own
---@field world carom.World
---@field map? carom.Map
---@field seed integer
---@field controls carom.Controls
---@field written table<string, carom.Setting> the controls' values as the files gave them, by the end of `setup`
---@field written_pose? carom.Pose the camera's by the end of `setup`, if the scenario placed it
---@field chosen_index? string by the latest event that chose one
---@field refusals table<string, string> why settings of the journal could not be applied, by name
---@field input carom.InputState
---@field camera carom.Camera a copy of the world's, as it was when last checked
---@field camera_moves integer how often the script has moved the camera
---@field tick integer how many it has run, which the journal goes by. The world's goes back if the script restores it.
---@field applied_tick integer
---@field applied_count integer of that tick's events
local Run = {}
Run.__index = Run

local CAMERA_FIELDS = 5
local KEYS = { "map", "world", "projectiles", "tweaks", "camera", "setup", "tick", "draw" }
local TYPES = {
  map = "string", world = "table", projectiles = "table", tweaks = "table", camera = "table",
  setup = "function", tick = "function", draw = "function",
}

---Anything that is neither Lua by its name nor by its text is left to the map readers, which say what they know.
---@param path string
---@return boolean
local function is_map(path)
  local extension = files.name_of(path):match(".%.(%w+)$")
  return maps.is_map(path) or extension ~= nil and extension:lower() ~= "lua" and not loadfile(path, "t")
end

---A mistake in one of the scenario's tables has no line to blame, so its message says which table.
---@param place string
---@param action function
---@return any
local function within(place, action, ...)
  local finished, result = pcall(action, ...)
  if finished then return result end
  error(("%s: %s"):format(place, (tostring(result):gsub("^.-carom%.world: ", ""):gsub("^.-world:define: ", ""))), 0)
end

---@param path string
---@param scenario table
---@return carom.Scenario
local function check_scenario(path, scenario)
  args.options(path, scenario, KEYS)
  for _, key in ipairs(KEYS) do
    if scenario[key] ~= nil then args.typed(path, key, scenario[key], TYPES[key]) end
  end
  if (scenario.projectiles or {})[1] then args.fail(path, "'projectiles' must map names to rules, not list them") end
  return scenario
end

---Runs the file. Nothing is set up until `start`.
---@param path string a Lua file or a map
---@param journal carom.Journal
---@param on_read? fun(path: string) told of each Lua file that the run reads
---@return carom.Run? run nil for a script that returns no scenario
function Run.load(path, journal, on_read)
  local self = setmetatable({ path = path, journal = journal }, Run)
  self.sandbox, self.is_map = Sandbox.new(path, journal.arguments, on_read or function() end), is_map(path)
  self.sandbox:seed(journal.seed or 1)
  if self.is_map then
    self.scenario = map_tour.scenario(files.name_of(path))
    return self
  end
  local returned = self.sandbox:load(path)(table.unpack(journal.arguments))
  if type(returned) ~= "table" then return nil end
  self.scenario = check_scenario(path, returned)
  return self
end

function Run:make_world()
  local options = copy(self.scenario.world)
  options.seed, options.index = self.journal.seed or options.seed, self.journal.index or options.index
  self.world, self.seed = within(self.path .. ": world", require("carom").world, options), options.seed or 1
  self.sandbox:seed(self.seed)
end

function Run:apply_settings()
  self.controls, self.refusals = Controls.new(self.path, self.world, self.scenario.tweaks or {}), {}
  local projectiles = self.scenario.projectiles or {}
  for _, kind in ipairs(text.sorted_keys(projectiles)) do
    within(("%s: projectiles.%s"):format(self.path, kind), self.world.define, self.world, kind, projectiles[kind])
  end
  for _, name in ipairs(text.sorted_keys(self.journal.settings)) do
    self.refusals[name] = self.controls:set(name, self.journal.settings[name])
  end
end

---@return carom.Camera
function Run:checked_camera()
  return camera.check(self.path .. ": world.camera", self.world.camera)
end

---Only after `setup` is it known which projectiles there are, and what is in their `data`.
function Run:settle_settings()
  for _, name in ipairs(text.sorted_keys(self.journal.settings)) do
    if self.refusals[name] then self.refusals[name] = self.controls:set(name, self.journal.settings[name]) end
    self.refusals[name] = self.controls:check_name(name) or self.refusals[name]
  end
end

---Shows the whole world, where the scenario has not said where to look from.
function Run:frame_world()
  local view, min, max = self.world.camera, native.scene.bounds(self.world)
  if not min or view.mode == "look" then return end
  local pose = camera.framing(min, max, view.fov_deg)
  if view.target == self.camera.target and not (self.scenario.camera or {}).target then view.target = pose.target end
  view.position = view.target + (pose.position - pose.target)
end

---Takes over a world: the one being set up, or one that a script made.
---@param world carom.World
function Run:attach(world)
  self.world, self.input, self.camera_moves, self.applied_tick = world, Input.new(), 0, -1
  world.camera = camera.check(self.path .. ": camera", copy(self.scenario.camera))
  self.camera, self.tick = camera.copy(world.camera), world.tick
end

---@param prepare? fun(world: carom.World) called before anything is in the world
function Run:start(prepare)
  local scenario, journal = self.scenario, self.journal
  self:make_world()
  self:attach(self.world)
  if prepare then prepare(self.world) end
  self:apply_settings()
  if scenario.map then
    local path = files.join(files.folder_of(self.path), scenario.map)
    self.map = self.world:load(path, { scale = journal.scale, up = journal.up, entities = self.is_map })
    if self.is_map then map_tour.adopt_player(self.controls, self.map) end
  end
  if scenario.setup then scenario.setup(self.world, self.map) end
  self.controls:hold_wind()
  self:settle_settings()
  self.written = self.controls:written()
  local moved = self:checked_camera().position ~= self.camera.position
  local placed = moved or (scenario.camera or {}).position
  if not placed then self:frame_world() end
  self:notice_camera()
  self.written_pose = placed and not self.is_map and self.camera or nil
  self.tick = self.world.tick
  worlds.state(self.world).before_step = function() self:before_step() end
end

---A run around a world that exists already. It has no file, so it cannot be run again.
---@param world carom.World
---@param journal carom.Journal
---@return carom.Run
function Run.around(world, journal)
  local self = setmetatable({ path = "", journal = journal, scenario = {}, refusals = {}, is_map = false }, Run)
  self.sandbox, self.controls = Sandbox.new("", {}, function() end), Controls.new("", world, {})
  self:attach(world)
  self:frame_world()
  self:notice_camera()
  return self
end

---Most ticks leave the camera alone, and checking it in full would be most of their cost.
---@param view any
---@param checked carom.Camera
---@return boolean
local function is_untouched(view, checked)
  if type(view) ~= "table" then return false end
  local fields = 0
  for key, value in next, view do
    if not rawequal(value, checked[key]) then return false end
    fields = fields + 1
  end
  return fields == CAMERA_FIELDS
end

---Checks what the script did to the camera. In "look" mode, moving it does not turn it.
function Run:notice_camera()
  if is_untouched(self.world.camera, self.camera) then return end
  local view, before = self:checked_camera(), self.camera
  if not camera.same_pose(view, before) then self.camera_moves = self.camera_moves + 1 end
  if view.position ~= before.position and view.mode == "look" and view.target == before.target then
    view.target = view.position + (before.target - before.position)
  end
  self.camera = camera.copy(view)
end

---@param position carom.Vec3
---@param target carom.Vec3
function Run:steer(position, target)
  self.world.camera.position, self.world.camera.target = position, target
  self.camera = camera.copy(self.world.camera)
end

---What each kind of event does. One that no longer fits the scenario does nothing, and may say why.
---@type table<string, fun(run: carom.Run, ...): string?>
local EFFECTS = {
  down = function(run, key) run.input:set_key(key, true) end,
  up = function(run, key) run.input:set_key(key, false) end,
  mouse = function(run, x, y) run.input.cursor = { x = x, y = y } end,
  centre = function(run) run.input.cursor = nil end,
  size = function(run, width, height) run.input.width, run.input.height = width, height end,
  view = function(run, x, y, z, ...)
    if run.world.camera.mode == "fly" then run:steer(vec3(x, y, z), vec3(...)) end
  end,
  look = function(run, ...)
    if run.world.camera.mode == "look" then run:steer(run.camera.position, run.camera.position + vec3(...)) end
  end,
  set = function(run, name, value) return run.controls:set(name, value) end,
  unset = function(run, name) return run.controls:set(name, nil) end,
  index = function(run, name)
    run.world:set_index(name)
    run.chosen_index = name
  end,
  console = console.run,
  hold = function(run, key) run.input.held[key] = true end,
  place = function(run, name, ...)
    for _, actor in ipairs(run.world:actors()) do
      if (actor.name or "") == name then return actor:place(vec3(...)) and nil end
    end
  end,
  tweak = function(run, name, given)
    local control = run.controls.tweaks[name]
    local value = control and Controls.convert(control, given)
    if value ~= nil then run.world.tweaks[name] = value end
  end,
  stand = function(run, ...) return run.is_map and map_tour.stand(run.world, vec3(...)) or nil end,
  fly = function(run) return run.is_map and map_tour.fly(run.world) or nil end,
}

---Applies what the journal holds for the present tick and has not been applied.
---@return string? answer of the last event
function Run:apply_events()
  local tick, answer = self.tick, nil
  if self.applied_tick ~= tick then self.applied_tick, self.applied_count = tick, 0 end
  local events = self.journal.events[tick]
  while events and self.applied_tick == tick and events[self.applied_count + 1] do
    self.applied_count = self.applied_count + 1
    local event = events[self.applied_count]
    answer = EFFECTS[event[1]](self, table.unpack(event, 2))
    self:notice_camera()
  end
  return answer
end

function Run:before_step()
  self:notice_camera()
  self:apply_events()
  if self.scenario.tick then
    self.input:look_through(self.world.camera)
    self.scenario.tick(self.world, self.input)
    self.controls:hold_wind()
    self.input:forget_presses()
  end
  self.tick = self.tick + 1
end

---One tick. The events of the next are left for `apply_events`, so that the hash can be taken first.
function Run:step()
  local tick = self.tick
  self.world:step()
  self.tick = math.max(self.tick, tick + 1) -- A run around a world has no `before_step` to count it.
  self:notice_camera()
end

return Run
