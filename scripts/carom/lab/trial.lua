-- A trial: one run of a scenario without a window, of the many that `carom sweep` and `carom fit` make. It gives
-- what `carom FILE --headless` gives with the same flags, but a process reads and indexes each map only once.
local MapMemory = require "carom.viewer.map_memory"
local Run = require "carom.scenario.run"
local copy = require "carom.copy"
local failure = require "carom.failure"
local files = require "carom.files"
local flags = require "carom.flags"
local maps = require "carom.maps"
local measures = require "carom.measures"
local scenarios = require "carom.scenario"
local script = require "carom.script"
local strategies = require "carom.strategies"
local system = require "carom.system"
local worlds = require "carom.world"

local trial = {}

---@class carom.TrialResult
---@field tallies? table<string, carom.Tally> by measure; nil if the run failed
---@field problem? string why it failed
---@field is_hopeless? boolean whether every run would fail so, whatever its values
---@field is_refusal? boolean whether the problem is a wrong call or an unreadable file
---@field notes string[] warnings and news for the user

local SHARED_WITH_RUN = { set = true, seed = true, index = true, scale = true, up = true }
local SECONDS_BETWEEN_COLLECTIONS = 0.05

---@type carom.Flag
trial.SEEDS_FLAG =
  { name = "seeds", value = "N", parse = flags.integer(1, 1000000), help = "run on N seeds, counting from --seed or 1" }

---@type carom.Flag
trial.TICKS_FLAG =
  { name = "ticks", value = "N", parse = flags.integer(0, 100000000), default = 600, help = "the length of each run" }

---A command's own flags, and then those of `carom run` that say how a scenario is set up.
---@param own carom.Flag[]
---@return carom.Flag[]
function trial.with_launch_flags(own)
  for _, flag in ipairs(require("carom.commands.run").flags) do
    own[#own + 1] = SHARED_WITH_RUN[flag.name] and flag or nil
  end
  return own
end

---@param options table
---@param number integer from 1 to `--seeds`
---@return integer? seed nil for the scenario's own
function trial.seed(options, number)
  return options.seeds and (options.seed or 1) + number - 1 or options.seed
end

---@param invocation carom.Invocation
---@param values table<string, carom.Setting> which win over those of `--set`
---@param seed? integer
---@return carom.Launch
function trial.launch(invocation, values, seed)
  local options, set = invocation.options, copy(values)
  for _, setting in ipairs(options.set) do
    set[setting[1]] = values[setting[1]] or setting[2]
  end
  return {
    seed = seed, index = options.index, scale = options.scale, up = options.up,
    arguments = invocation.passed, set = set,
  }
end

---Sends what scripts write to standard error, until the result is closed.
---@param is_quiet boolean whether what they `print` goes nowhere instead, as suits many runs
---@return table
local function divert_output(is_quiet)
  local stdout, real_print = io.stdout, print
  local function direct(file, printer)
    rawset(io, "stdout", io.output(file))
    rawset(_G, "print", printer)
  end
  direct(io.stderr, function(...)
    if is_quiet then return end
    local words = table.pack(...)
    for number = 1, words.n do
      words[number] = tostring(words[number])
    end
    io.stderr:write(table.concat(words, "\t"), "\n")
  end)
  return setmetatable({}, { __close = function() direct(stdout, real_print) end })
end

---Writes an output that the user named, which may be a pipe.
---@param path string
---@param content string
function trial.write(path, content)
  failure.unless(failure.unless(files.create(path)):finish(content))
end

local memory = MapMemory.new()

---Readies this process for trials. From now on it keeps the maps that it reads, and the indexes that are built on them.
---@param options table
---@param is_quiet boolean whether to drop what scripts print
---@return table diversion which keeps scripts off the standard output until it is closed
function trial.prepare(options, is_quiet)
  local diversion = divert_output(is_quiet)
  for _, required in ipairs(options.require) do
    script.load(required)()
  end
  if options.index then failure.unless(pcall(strategies.check, "--index", options.index)) end
  worlds.default_index = options.index or worlds.default_index
  maps.remember = function(...) return memory:recall(...) end
  local build, built = strategies.build, setmetatable({}, { __mode = "k" })
  strategies.build = function(caller, name, mesh, index_options) ---@diagnostic disable-line: duplicate-set-field
    if index_options then return build(caller, name, mesh, index_options) end
    built[mesh] = built[mesh] or {}
    built[mesh][name] = built[mesh][name] or build(caller, name, mesh)
    return built[mesh][name]
  end
  return diversion
end

---Loads a scenario and runs its `setup`.
---@param path string
---@param launch carom.Launch
---@param result carom.TrialResult gains the notes, and says how bad an error would be
---@return carom.Run
function trial.start(path, launch, result)
  local function note(message) result.notes[#result.notes + 1] = message end
  result.is_hopeless = true
  local run = failure.unless(Run.load(path, scenarios.journal(launch)), path .. " returns no scenario")
  note(scenarios.add_settings(run, launch))
  result.is_hopeless = false
  run:start()
  for name in pairs(launch.set) do
    result.is_hopeless = result.is_hopeless or run.refusals[name] ~= nil and run.controls:check_name(name) ~= nil
  end
  local problem = scenarios.check_settings(run, launch, note)
  if problem then failure.refuse(problem) end
  for _, warning in ipairs(run.map and run.map.warnings or {}) do
    note("warning: " .. warning)
  end
  return run
end

local collected_at = system.clock()

---Never raises a script's error.
---@param path string
---@param launch carom.Launch
---@param ticks integer
---@param each_tick? fun() called before each
---@return carom.TrialResult
---@return carom.Run? run if it was set up
function trial.run(path, launch, ticks, each_tick)
  -- Lua cannot see how much memory a world holds, and would let the old ones pile up.
  if system.clock() - collected_at > SECONDS_BETWEEN_COLLECTIONS then
    collectgarbage()
    collected_at = system.clock()
  end
  local result, run = { notes = {} }, nil
  local finished, problem = xpcall(function()
    run = trial.start(path, launch, result)
    while run.tick < ticks do
      if each_tick then each_tick() end
      run.world:step()
    end
    result.tallies = {}
    for _, measure in ipairs(measures.of(run.world)) do
      result.tallies[measure.name] = { count = measure.count, sum = measure.sum, min = measure.min, max = measure.max }
    end
  end, failure.describe)
  if not finished then
    result.problem = tostring(problem)
    result.is_refusal = failure.status_of(result.problem) == 2
  end
  return result, run
end

---Ends the command with a trial's problem, and with the status that it would have given `carom run`.
---@param result carom.TrialResult
function trial.raise(result)
  if result.is_refusal then failure.refuse(result.problem) end
  error(result.problem, 0)
end

---Pools the values of another run with those so far.
---@param total table<string, carom.Tally>
---@param tallies table<string, carom.Tally>
function trial.pool(total, tallies)
  for name, tally in pairs(tallies) do
    local so_far = total[name] or { count = 0, sum = 0.0, min = tally.min, max = tally.max }
    total[name] = {
      count = so_far.count + tally.count, sum = so_far.sum + tally.sum,
      min = math.min(so_far.min, tally.min), max = math.max(so_far.max, tally.max),
    }
  end
end

return trial
