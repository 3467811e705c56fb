-- carom fit: finds values of tweaks and rules at which a scenario measures what is wanted.
local Controls = require "carom.scenario.controls"
local Progress = require "carom.lab.progress"
local args = require "carom.args"
local copy = require "carom.copy"
local failure = require "carom.failure"
local flags = require "carom.flags"
local results = require "carom.lab.results"
local saved = require "carom.scenario.saved"
local scenarios = require "carom.scenario"
local solver = require "carom.lab.solver"
local text = require "carom.text"
local trial = require "carom.lab.trial"

---@class carom.FitRange
---@field name string
---@field from number
---@field to number above `from`, or equal to it
---@field is_whole? boolean whether its control takes whole numbers only

---@class carom.Wish
---@field name string a measure's, which stands for its mean; or that and ".mean", ".min", ".max" or ".count"
---@field value number
---@field scale? number what `--tolerance` is a share of

---The runs of one set of values, on all seeds.
---@class carom.Candidate
---@field values table<string, number>
---@field found (number|false)[] for each wish
---@field is_complete boolean whether there is a number for every wish
---@field changed? table<string, carom.Setting> all that differs from the scenario's own values

---@class carom.Fit
---@field invocation carom.Invocation
---@field ranges carom.FitRange[]
---@field wishes carom.Wish[]
---@field tried table<string, carom.Candidate> by their values, as text
---@field count integer of those
---@field measured table<string, true> the names of all measures so far
---@field failures carom.TrialResult[]
---@field progress carom.JobProgress
local Fit = {}
Fit.__index = Fit

local DIGITS = 9

---@param word? string
---@return number?
local function finite(word)
  local number = tonumber(word)
  return number and math.abs(number) < 1e100 and number + 0.0 or nil
end

---@type carom.FlagParser
local function parse_range(word)
  local name, first, second = word:match "^([^=]+)=([^:]*):([^:]*)$"
  local from, to = finite(first), finite(second)
  return from and to and { name = name, from = math.min(from, to), to = math.max(from, to) }, "NAME=FROM:TO"
end

---@type carom.FlagParser
local function parse_wish(word)
  local name, value = word:match "^(.+)=([^=]*)$"
  return finite(value) and { name = name, value = finite(value) }, "MEASURE=VALUE"
end

---@param range carom.FitRange
---@param value number
---@param digits integer
---@return number value a short decimal within the range, so that what is printed is exactly what was run
local function rounded(range, value, digits)
  if range.is_whole then value = (value + 0.5) // 1 end
  return math.max(range.from, math.min(range.to, tonumber(("%." .. digits .. "g"):format(value)) + 0.0))
end

---@param values table<string, number>
---@return string[] settings as NAME=VALUE, in the order of `--vary`
function Fit:settings(values)
  local settings = {}
  for number, range in ipairs(self.ranges) do
    settings[number] = text.line(range.name) .. "=" .. text.number(values[range.name])
  end
  return settings
end

---@param tallies table<string, carom.Tally>
---@param name string a wish's
---@return number?
local function look_up(tallies, name)
  if tallies[name] then return results.statistic(tallies[name], "mean") end
  local measure, statistic = name:match "^(.*)%.(%l+)$"
  return results.IS_STATISTIC[statistic] and results.statistic(tallies[measure], statistic) or nil
end

---@param values table<string, number>
---@return carom.Candidate
function Fit:try(values)
  local key, options = table.concat(self:settings(values), ", "), self.invocation.options
  if self.tried[key] then return self.tried[key] end
  local candidate, tallies = { values = values, found = {}, is_complete = true }, {}
  for number = 1, options.seeds or 1 do
    local launch = trial.launch(self.invocation, values, trial.seed(options, number))
    local result, run = trial.run(self.invocation.operands[1], launch, options.ticks)
    if not (run and result.tallies) then
      result.problem = ("the run with %s failed: %s"):format(key, result.problem)
      self.failures[#self.failures + 1], candidate.is_complete = result, false
      break
    end
    trial.pool(tallies, result.tallies)
    candidate.changed = run.controls.changed
  end
  for name in pairs(tallies) do
    self.measured[name] = true
  end
  for number, wish in ipairs(self.wishes) do
    candidate.found[number] = look_up(tallies, wish.name) or false
    candidate.is_complete = candidate.is_complete and candidate.found[number] ~= false
  end
  self.tried[key], self.count = candidate, self.count + 1
  self.progress:update("%d sets of values tried", self.count)
  return candidate
end

---@param at number[] a point of the unit cube
---@return carom.Candidate
function Fit:try_point(at)
  local values = {}
  for axis, range in ipairs(self.ranges) do
    values[range.name] = rounded(range, range.from + at[axis] * (range.to - range.from), DIGITS)
  end
  return self:try(values)
end

---Sets the scenario up once, to learn what each varied name takes.
function Fit:check_ranges()
  local result, options, seen = { notes = {} }, self.invocation.options, {}
  local launch = trial.launch(self.invocation, {}, trial.seed(options, 1))
  local controls = trial.start(self.invocation.operands[1], launch, result).controls
  for _, note in ipairs(result.notes) do
    scenarios.say(note)
  end
  for _, range in ipairs(self.ranges) do
    local name = range.name
    local unknown = controls:check_name(name)
    if unknown then failure.refuse("--vary: " .. unknown) end
    local control = controls:find(name) --[[@as carom.Control]]
    failure.unless(not seen[name], ("--vary names '%s' twice"):format(name))
    failure.unless(not control.choices and (control.type == "number" or control.type == "integer"),
      ("--vary: '%s' takes no range of numbers (carom sweep can try its values)"):format(name))
    for _, bound in ipairs { range.from, range.to } do
      local _, problem = Controls.convert(control, text.number(bound))
      if problem then failure.refuse("--vary: " .. problem) end
    end
    seen[name], range.is_whole = true, control.type == "integer"
  end
end

---A wish is judged against its own size, or against how far its measure moves if that is less: 1000 is not met by a
---measure that only moves from 990 to 996.
---@param samples carom.SolverPoint[]
---@return number[] weights
function Fit:weigh(samples)
  local weights = {}
  for number, wish in ipairs(self.wishes) do
    local least, most = math.huge, -math.huge
    for _, sample in ipairs(samples) do
      local residual = sample.residuals and sample.residuals[number]
      if residual then least, most = math.min(least, residual), math.max(most, residual) end
    end
    wish.scale = math.min(wish.value ~= 0 and math.abs(wish.value) or 1, most > least and most - least or math.huge)
    weights[number] = 1 / wish.scale
  end
  return weights
end

---@param candidate carom.Candidate
---@return number miss the greatest, as a share of its wish's scale
function Fit:miss(candidate)
  local worst = candidate.is_complete and 0 or math.huge
  for number, wish in ipairs(candidate.is_complete and self.wishes or {}) do
    worst = math.max(worst, math.abs(candidate.found[number] - wish.value) / wish.scale)
  end
  return worst
end

---Drops the digits that bring the measures no nearer.
---@param best carom.Candidate
---@return carom.Candidate
function Fit:shorten(best)
  local allowed = math.max(self:miss(best), math.min(2 * solver.EXACT, self.invocation.options.tolerance))
  for _, range in ipairs(self.ranges) do
    for digits = 1, DIGITS - 1 do
      local values = copy(best.values)
      values[range.name] = rounded(range, values[range.name], digits)
      local shorter = self:try(values)
      if self:miss(shorter) <= allowed then
        best = shorter
        break
      end
    end
  end
  return best
end

---Raises the reason why no values gave a number for every wish.
function Fit:explain_silence()
  if #self.failures == self.count then trial.raise(self.failures[1]) end
  local names, ticks = text.sorted_keys(self.measured), self.invocation.options.ticks
  for _, wish in ipairs(self.wishes) do
    if not (self.measured[wish.name] or self.measured[wish.name:match "^(.*)%.%l+$"]) then
      local problem = ("no run of %d ticks measured '%s'"):format(ticks, wish.name)
      local hint = args.hint(wish.name, names)
      if hint ~= "" then failure.refuse("--want: " .. problem .. hint) end
      error(problem .. (names[1] and "; they measured " .. table.concat(names, ", ") or ""), 0)
    end
  end
  error("no run measured all that is wanted", 0)
end

---@return carom.Candidate
function Fit:search()
  local options = self.invocation.options
  local _ <close> = trial.prepare(options, true)
  self:check_ranges()
  local point = solver.solve {
    dimensions = #self.ranges, tolerance = options.tolerance, budget = options.tries or (200 * (#self.ranges + 1)),
    weigh = function(samples) return self:weigh(samples) end,
    evaluate = function(at)
      local candidate, residuals = self:try_point(at), {}
      if not candidate.is_complete then return nil end
      for number, wish in ipairs(self.wishes) do
        residuals[number] = candidate.found[number] - wish.value
      end
      return residuals
    end,
  }
  if not point.residuals then self:explain_silence() end
  return self:shorten(self:try_point(point.at))
end

---Says how near it came.
---@param best carom.Candidate
---@param is_met boolean
function Fit:report(best, is_met)
  self.progress:clear()
  if self.failures[1] then
    scenarios.say(("%d of %d tries failed. First, %s"):format(#self.failures, self.count, self.failures[1].problem))
  end
  local headline = is_met and "found in %d tries" or "no values were found in %d tries; these are the nearest"
  scenarios.say(headline:format(self.count))
  for number, wish in ipairs(self.wishes) do
    local found = best.found[number]
    scenarios.say(("%s is %.7g, which is %.4g from the %s wanted (%.4g is allowed)"):format(text.line(wish.name), found,
      math.abs(found - wish.value), text.number(wish.value), wish.scale * self.invocation.options.tolerance))
  end
end

---@param invocation carom.Invocation
---@return integer status
local function run_fit(invocation)
  local path, options = invocation.operands[1], invocation.options
  failure.unless(options.vary[1], "say what may change, with --vary NAME=FROM:TO")
  failure.unless(options.want[1], "say what is wanted, with --want MEASURE=VALUE")
  local progress <close> = Progress.new()
  local fit = setmetatable({
    invocation = invocation, ranges = options.vary, wishes = options.want,
    tried = {}, count = 0, measured = {}, failures = {}, progress = progress,
  }, Fit)
  local best = fit:search()
  local is_met = fit:miss(best) <= options.tolerance
  fit:report(best, is_met)
  io.stdout:write(table.concat(fit:settings(best.values), "\n"), "\n")
  if options.save and is_met then
    failure.unless(saved.update(path, best.changed))
    scenarios.say("saved in " .. saved.path_for(path))
  elseif options.save then
    scenarios.say("nothing was saved")
  end
  return is_met and 0 or 1
end

---@type carom.Command
return {
  summary = "Find values at which a scenario measures what you want.",
  usage = "FILE [-- ARGS]",
  operands = { min = 1, max = 1 },
  takes_passed = true,
  runs_required = true,
  flags = trial.with_launch_flags {
    { name = "vary", value = "NAME=FROM:TO", parse = parse_range, repeatable = true,
      help = "a tweak or a rule that may change (repeatable)" },
    { name = "want", value = "MEASURE=VALUE", parse = parse_wish, repeatable = true,
      help = "the mean that a measure should have (repeatable)" },
    { name = "save", help = "keep the values beside the scenario, as F10 does" },
    { name = "tolerance", value = "SHARE", parse = flags.positive_number, default = 0.005,
      help = "how far a measure may be from its wish" },
    { name = "tries", value = "N", parse = flags.integer(20, 1000000),
      help = "give up after about N sets of values (default: 200, and 200 for each --vary)" },
    trial.SEEDS_FLAG,
    trial.TICKS_FLAG,
  },
  run = run_fit,
}
