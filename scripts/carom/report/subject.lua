-- What a report is about: a map, or a scenario as its `setup` leaves it.
local carom = require "carom"
local description = require "carom.maps.description"
local levels = require "carom.audit.level"
local maps = require "carom.maps"
local scenarios = require "carom.scenario"
local text = require "carom.text"
local trial = require "carom.lab.trial"

---@class carom.Subject
---@field path string
---@field level carom.Level
---@field weapons string[] a scenario's projectiles
---@field settings string[] what `--set` changed

local subjects = {}

local PLAYER_FIELDS = { "radius", "height", "step_height", "max_slope_deg", "speed", "jump_speed", "gravity_scale" }

---A scenario's actor named "player" says how big the player is. Where its map has no spawn, its actors stand for them.
---They are then removed, so that nobody is in the way of a walk or a shot.
---@param level carom.Level
local function adopt_actors(level)
  local has_spawns, map = level:markers("spawn")[1] ~= nil, {}
  for key, value in pairs(level.map) do
    map[key] = value
  end
  map.markers, level.map = table.move(map.markers, 1, #map.markers, 1, {}), map
  for number, actor in ipairs(level.world:actors()) do
    if actor.name == "player" then
      level.player, level.knows_player = {}, true
      for _, field in ipairs(PLAYER_FIELDS) do
        level.player[field] = actor[field]
      end
    end
    if not has_spawns and not actor.kinematic then
      local name = actor.name or ("actor " .. number)
      table.insert(map.markers, { name = name, kind = "spawn", position = actor.position, properties = {} })
    end
    actor:remove()
  end
end

---@param path string
---@param launch carom.Launch
---@return carom.Subject
local function load_scenario(path, launch)
  local subject = { path = path, settings = {} }
  local start = { notes = {} }
  local world = trial.start(path, launch, start).world
  for _, note in ipairs(start.notes) do
    scenarios.say(note)
  end
  local first = maps.loaded_in(world)[1]
  local map = first and first.description or description.new(path)
  subject.level = levels.new(world, map, first and first.loaded or maps.add(world, map))
  subject.weapons = text.sorted_keys(world:projectiles())
  adopt_actors(subject.level)
  for number, name in ipairs(text.sorted_keys(launch.set)) do
    subject.settings[number] = ("%s=%s"):format(name, launch.set[name])
  end
  return subject
end

---@param path string
---@param launch carom.Launch
---@return carom.Subject
function subjects.load(path, launch)
  if not maps.is_map(path) or next(launch.set) then return load_scenario(path, launch) end
  local world, map = carom.world(), maps.read(path, { scale = launch.scale, up = launch.up })
  local level = levels.new(world, map, maps.add(world, map, { entities = true }))
  return { path = path, level = level, weapons = {}, settings = {} }
end

return subjects
