-- carom sweep
local Grid = require "carom.lab.grid"
local failure = require "carom.failure"
local files = require "carom.files"
local flags = require "carom.flags"
local results = require "carom.lab.results"
local scenarios = require "carom.scenario"
local svg = require "carom.plot.svg"
local sweep = require "carom.lab.sweep"
local system = require "carom.system"
local trial = require "carom.lab.trial"
local workers = require "carom.workers"

---@param invocation carom.Invocation
---@param grid carom.Grid
---@return integer status
local function supervise(invocation, grid)
  local path, options = invocation.operands[1], invocation.options
  if options.plot and (#results.axes(grid) == 0 or #results.axes(grid) > 2) then
    failure.refuse(("--plot needs one or two varied names, not %d"):format(#results.axes(grid)))
  end
  if options.plot and options.plot:lower():find("%.png$") then failure.refuse("--plot writes SVG, not PNG") end
  local outputs = { ["--csv"] = options.csv, ["--plot"] = options.plot }
  failure.unless(files.check_outputs(outputs))
  local rows, failed = sweep.gather(invocation, grid, outputs)
  if failed > 0 and failed == grid.run_count then return 1 end
  if rows[1] and not results.measure_names(rows)[1] then
    scenarios.say(("warning: %s called world:measure in no run of %d ticks"):format(path, options.ticks))
  end
  io.stdout:write(results.table(grid, rows, system.is_terminal(io.stdout)))
  failure.unless(files.check_outputs(outputs))
  if options.csv then trial.write(options.csv, results.csv(grid, rows)) end
  if options.plot then trial.write(options.plot, svg.render(results.charts(grid, rows))) end
  return failed > 0 and 1 or 0
end

---@type carom.Command
return {
  summary = "Run a scenario on every combination of values, and tabulate what it measures.",
  usage = "FILE [-- ARGS]",
  operands = { min = 1, max = 1 },
  takes_passed = true,
  runs_required = true,
  flags = trial.with_launch_flags {
    { name = "vary", value = "NAME=VALUES", parse = Grid.parse_varied, repeatable = true,
      help = "a tweak or a rule, over FROM:TO:STEP or A,B,C (repeatable)" },
    trial.SEEDS_FLAG,
    trial.TICKS_FLAG,
    { name = "csv", value = "FILE", help = "write the table, with every digit" },
    { name = "plot", value = "FILE.svg", help = "draw it: lines for one varied name, heat maps for two" },
    { name = "shard", value = "I/N", parse = workers.parse_shard, help = "run only the Ith of every N combinations" },
    { name = "jobs", value = "N", parse = flags.integer(1, 256), help = "how many workers (default: one a core)" },
    { name = "timeout", value = "SECONDS", parse = flags.integer(1, 1000000), default = 60,
      help = "a run fails if its setup or one tick takes longer" },
    { name = "worker", value = "FIRST", parse = flags.integer(1) },
  },
  run = function(invocation)
    local grid = Grid.new(invocation.options)
    if invocation.options.worker then return sweep.work(invocation, grid) end
    return supervise(invocation, grid)
  end,
}
