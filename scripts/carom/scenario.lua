-- carom.scenario, and what it shares with `carom run`: how a run's settings are gathered and checked.
local Journal = require "carom.scenario.journal"
local Run = require "carom.scenario.run"
local args = require "carom.args"
local curve = require "carom.scenario.curve"
local failure = require "carom.failure"
local files = require "carom.files"
local recording = require "carom.scenario.recording"
local saved = require "carom.scenario.saved"
local text = require "carom.text"
local trace = require "carom.scenario.trace"
local trails = require "carom.viewer.trails"

local scenarios = {}

---How a run is to differ from what its file says.
---@class carom.Launch
---@field seed? integer
---@field index? string
---@field scale? number
---@field up? string
---@field arguments? string[]
---@field set table<string, carom.Setting>
---@field replay? string a recording's path
---@field replay_console? boolean
---@field saved? boolean whether the saved values are used: unless there is a recording

---@param message string
function scenarios.say(message)
  io.stderr:write("carom: ", text.block(message), "\n")
end

---@param launch carom.Launch
---@return carom.Journal
function scenarios.journal(launch)
  local journal = Journal.new {}
  if launch.replay then
    journal = failure.unless(recording.decode(failure.unless(files.read_text(launch.replay)), launch.replay))
  end
  for _, key in ipairs { "seed", "index", "scale", "up" } do
    journal[key] = launch[key] or journal[key]
  end
  if launch.arguments and #launch.arguments > 0 then journal.arguments = launch.arguments end
  return journal
end

---Adds the saved values, which a recording has already, and then those of the launch.
---@param run carom.Run not yet started
---@param launch carom.Launch
---@return string? news of the saved values
function scenarios.add_settings(run, launch)
  local uses_saved = launch.saved or launch.saved == nil and not launch.replay
  local settings, kept = run.journal.settings, uses_saved and saved.read(run.path) or {}
  files.note_read(saved.path_for(run.path))
  for _, source in ipairs { kept, launch.set } do
    for name, value in pairs(source) do
      settings[name] = value
    end
  end
  local names = table.concat(text.sorted_keys(kept), ", ")
  return next(kept) and ("using the values saved in %s: %s"):format(saved.path_for(run.path), names) or nil
end

---A setting that was asked for must hold. A saved one may have outlived its control, and is only dropped.
---@param run carom.Run started
---@param launch carom.Launch
---@param warn fun(message: string)
---@return string? problem
function scenarios.check_settings(run, launch, warn)
  for _, name in ipairs(text.sorted_keys(run.refusals)) do
    if launch.set[name] ~= nil then return run.refusals[name] end
    warn("ignoring a saved value: " .. run.refusals[name])
    run.journal.settings[name], run.controls.changed[name] = nil, nil
  end
end

---@param word string
---@return string? name
---@return string? value
function scenarios.split_setting(word)
  return word:match("^([^=]+)=(.*)$")
end

local NAME = "carom.scenario"
local OPTIONS = { "seed", "index", "set", "saved", "scale", "up", "replay", "replay_console", "trace" }

---Takes `{ rate = 5, ["grenade.speed"] = 20 }`, `{ grenade = { speed = 20 } }` and `{ "rate=5" }`.
---@param given table
---@param prefix string
---@param settings table<string, carom.Setting>
---@return table<string, carom.Setting>
local function flatten(given, prefix, settings)
  for key, value in pairs(given) do
    local name = key
    if type(key) ~= "string" then name, value = scenarios.split_setting(tostring(value)) end
    if not name then args.fail(NAME, "'set' must map names to values") end
    if type(value) == "table" and not value[1] and #prefix < 200 then
      flatten(value, prefix .. name .. ".", settings)
    elseif type(value) == "table" and type(value[1]) == "table" then
      settings[prefix .. name] = curve.write(value)
    else
      settings[prefix .. name] = type(value) == "table" and table.concat(value, ",") or value
    end
  end
  return settings
end

---@param path string
---@param options? carom.ScenarioOptions
---@return carom.World
---@return carom.Trace?
function scenarios.open(path, options)
  args.typed(NAME, "path", path, "string")
  options = args.options(NAME, options, OPTIONS)
  for _, switch in ipairs { "saved", "replay_console" } do
    if options[switch] ~= nil then args.typed(NAME, switch, options[switch], "boolean") end
  end
  local launch = {
    seed = options.seed and args.integer(NAME, "seed", options.seed),
    index = options.index, scale = options.scale, up = options.up, saved = options.saved,
    set = flatten(args.typed(NAME, "set", options.set or {}, "table"), "", {}),
    replay = options.replay and args.typed(NAME, "replay", options.replay, "string"),
  }
  local run = Run.load(path, scenarios.journal(launch))
  if not run then args.fail(NAME, path .. " returns no scenario") end
  ---@cast run -nil
  local news = scenarios.add_settings(run, launch)
  if news then scenarios.say(news) end
  if not options.replay_console then run.journal:drop_console_lines() end
  run:start(options.trace and trails.record or nil)
  local problem = scenarios.check_settings(run, launch, scenarios.say)
  if problem then args.fail(NAME, problem) end
  if not options.trace then return run.world end
  return run.world, trace.follow(run.world, options.trace)
end

return scenarios
