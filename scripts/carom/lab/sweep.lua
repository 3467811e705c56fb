-- Both sides of a sweep: the workers that make its runs, and the process that gathers what they measured. Results are
-- taken in the order of the runs, so the sums are the same to the bit for any number of workers.
local Grid = require "carom.lab.grid"
local Progress = require "carom.lab.progress"
local failure = require "carom.failure"
local files = require "carom.files"
local scenarios = require "carom.scenario"
local system = require "carom.system"
local text = require "carom.text"
local trial = require "carom.lab.trial"
local workers = require "carom.workers"

local add_flags = workers.add_flags

local sweep = {}

---Makes this worker's runs, from the one that `--worker` names, and sends the result of each.
---@param invocation carom.Invocation
---@param grid carom.Grid
function sweep.work(invocation, grid)
  local options = invocation.options
  local function restart_clock() system.set_alarm(options.timeout) end
  restart_clock()
  local _ <close> = trial.prepare(options, true)
  local own = Grid.worker_of(options.worker, options.jobs)
  for run = options.worker, grid.run_count do
    if Grid.worker_of(run, options.jobs) == own then
      local _, values, seed = grid:run(run)
      restart_clock()
      local launch = trial.launch(invocation, values, seed)
      local result = trial.run(invocation.operands[1], launch, options.ticks, restart_clock)
      system.set_alarm(0) -- Sending waits for as long as the other workers are behind.
      workers.send { kind = "result", result = result }
    end
  end
end

---@param invocation carom.Invocation
---@param verb string
---@param add_own fun(words: string[])
---@return string[] words a command that sets the scenario up as this one does
local function command_of(invocation, verb, add_own)
  local options = invocation.options
  local words = { invocation.program, verb, (invocation.operands[1]:gsub("^%-", "./-")) }
  add_flags(words, "--require", options.require)
  for _, setting in ipairs(options.set) do
    add_flags(words, "--set", { setting[1] .. "=" .. setting[2] })
  end
  add_flags(words, "--scale", { options.scale and text.number(options.scale) })
  for _, name in ipairs { "index", "up", "ticks" } do
    add_flags(words, "--" .. name, { options[name] })
  end
  add_own(words)
  if invocation.passed[1] then words[#words + 1] = "--" end
  return table.move(invocation.passed, 1, #invocation.passed, #words + 1, words)
end

---@param invocation carom.Invocation
---@param grid carom.Grid
---@param first integer the run to start from
---@return carom.Process
local function start_worker(invocation, grid, first)
  return system.spawn(command_of(invocation, "sweep", function(words)
    for _, varied in ipairs(grid.varied) do
      add_flags(words, "--vary", { varied.word })
    end
    for _, name in ipairs { "seed", "seeds", "timeout", "jobs" } do
      add_flags(words, "--" .. name, { invocation.options[name] })
    end
    add_flags(words, "--shard", { ("%d/%d"):format(grid.shard.number, grid.shard.count) })
    add_flags(words, "--worker", { first })
  end))
end

---@param invocation carom.Invocation
---@param grid carom.Grid
---@param run integer
---@param problem string
local function report_failure(invocation, grid, run, problem)
  local _, values, seed = grid:run(run)
  local settings = {}
  for number, varied in ipairs(grid.varied) do
    settings[number] = varied.name .. "=" .. values[varied.name]
  end
  local again = command_of(invocation, "run", function(words)
    add_flags(words, "--set", settings)
    add_flags(words, "--seed", { seed })
    words[#words + 1] = "--headless"
  end)
  settings[#settings + 1] = seed and "seed " .. seed
  local which = settings[1] and " with " .. table.concat(settings, ", ") or ""
  scenarios.say(("the run%s failed: %s\n  again: %s"):format(which, problem, system.command_line(again)))
end

---The workers of a sweep, by number.
local Crew = {}

function Crew:__close()
  for _, worker in pairs(self) do
    worker:close()
  end
end

---A worker that has died is replaced by one that starts at its next run.
---@param crew table<integer, carom.Process>
---@param invocation carom.Invocation
---@param grid carom.Grid
---@param run integer
---@return carom.TrialResult
local function result_of(crew, invocation, grid, run)
  local jobs = invocation.options.jobs
  local number = Grid.worker_of(run, jobs)
  local event, printed = workers.receive(crew[number])
  if event.kind == "result" then return event.result end
  crew[number]:close()
  crew[number] = nil
  for later = run + 1, grid.run_count do
    if Grid.worker_of(later, jobs) == number then
      crew[number] = start_worker(invocation, grid, later)
      break
    end
  end
  local last_words = printed:sub(-400):match "([^\n]+)\n*$"
  local cause = workers.cause_of_exit(event.status, invocation.options.timeout)
  return { problem = cause .. (last_words and ", after: " .. last_words or ""), notes = {} }
end

---Makes every run of the shard. Those that fail are reported as they come, and left out.
---@param invocation carom.Invocation
---@param grid carom.Grid
---@param outputs table<string, string> paths by flag, which are refused once a run is seen to read them
---@return table<string, carom.Tally>[] rows the measures of each, pooled over its seeds
---@return integer failed how many runs
function sweep.gather(invocation, grid, outputs)
  local options, rows, failed, said = invocation.options, {}, 0, {}
  local crew <close> = setmetatable({}, Crew)
  local progress <close> = Progress.new()
  options.jobs = math.min(options.jobs or system.cores(), math.max(grid.run_count, 1))
  for run = 1, math.min(options.jobs, grid.run_count) do
    crew[Grid.worker_of(run, options.jobs)] = start_worker(invocation, grid, run)
  end
  for run = 1, grid.run_count do
    local row, result = grid:run(run), result_of(crew, invocation, grid, run)
    if result.problem or result.notes[1] then progress:clear() end
    if run == 1 and result.is_hopeless then trial.raise(result) end
    if run == 1 then failure.unless(files.check_outputs(outputs)) end
    for _, note in ipairs(result.notes) do
      if not said[note] then scenarios.say(note) end
      said[note] = true
    end
    rows[row] = rows[row] or {}
    if result.tallies then
      trial.pool(rows[row], result.tallies)
    else
      failed = failed + 1
      report_failure(invocation, grid, run, result.problem)
    end
    local left = progress:seconds() * (grid.run_count - run) / run
    progress:update("%d of %d runs, about %.0f s to go", run, grid.run_count, left)
  end
  progress:clear()
  scenarios.say(("%d of %d runs finished in %.1f s, on %d %s"):format(grid.run_count - failed, grid.run_count,
    progress:seconds(), options.jobs, options.jobs == 1 and "worker" or "workers"))
  return rows, failed
end

return sweep
