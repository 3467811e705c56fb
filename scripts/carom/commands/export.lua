-- carom export: a scenario's rules as JSON, for a game to read.
local failure = require "carom.failure"
local files = require "carom.files"
local flights = require "carom.lab.flights"
local json = require "carom.json"
local native = require "carom.native"
local scenarios = require "carom.scenario"
local text = require "carom.text"
local trial = require "carom.lab.trial"

local VERSION = 1
local WORLD_OPTIONS = { "tick_rate", "gravity", "wind", "air_density", "sound_speed" }

---Every rule is there, as null if it is off. Hooks are code, so only their names are.
---@param rules table
---@param fields { name: string }[] the rules that it could have
---@return table
local function resolved(rules, fields)
  local entry, hooks = {}, {}
  for _, field in ipairs(fields) do
    entry[field.name] = json.null
  end
  for _, name in ipairs(text.sorted_keys(rules)) do
    if type(rules[name]) == "function" then hooks[#hooks + 1] = name else entry[name] = rules[name] end
  end
  entry.data, entry.hooks = json.object(rules.data or {}), hooks[1] and hooks
  return entry
end

---@param world carom.World
---@return table
local function export_of(world)
  local options, projectiles, materials = {}, world:projectiles(), world:materials()
  for _, name in ipairs(WORLD_OPTIONS) do
    options[name] = world[name]
  end
  local export = {
    version = VERSION, world = options, tweaks = json.object(world.tweaks),
    projectiles = json.object {}, materials = json.object {}, flights = flights.of(options, projectiles, materials),
  }
  for name, rules in pairs(projectiles) do
    local entry = resolved(rules, native.rule_fields)
    entry.falloff = rules.falloff or json.null
    entry.layer = type(rules.layer) == "table" and rules.layer or { rules.layer }
    export.projectiles[name] = entry
  end
  for name, material in pairs(materials) do
    export.materials[name] = resolved(material, native.material_fields)
  end
  return export
end

---@param invocation carom.Invocation
---@return carom.World
local function set_up(invocation)
  local options, result = invocation.options, { notes = {} }
  local _ <close> = trial.prepare(options, false)
  local run = trial.start(invocation.operands[1], trial.launch(invocation, {}, options.seed), result)
  for _, note in ipairs(result.notes) do
    scenarios.say(note)
  end
  return run.world
end

---@param invocation carom.Invocation
local function run_export(invocation)
  local options, world = invocation.options, set_up(invocation)
  failure.unless(files.check_outputs { ["--out"] = options.out })
  local encoded = json.encode(export_of(world)) .. "\n"
  if options.out then trial.write(options.out, encoded) else io.stdout:write(encoded) end
end

---@type carom.Command
return {
  summary = "Print a scenario's rules and materials as JSON, with flights to test a port against.",
  usage = "FILE [-- ARGS]",
  operands = { min = 1, max = 1 },
  takes_passed = true,
  runs_required = true,
  flags = trial.with_launch_flags {
    { name = "out", value = "FILE.json", help = "write it there instead" },
  },
  run = run_export,
}
