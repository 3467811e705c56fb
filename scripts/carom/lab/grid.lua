-- The runs of a sweep: every combination of the varied values, each on every seed, in one fixed order.
local failure = require "carom.failure"
local scenarios = require "carom.scenario"
local text = require "carom.text"
local trial = require "carom.lab.trial"

---@class carom.Varied
---@field name string
---@field values string[] as `--set` takes them
---@field word string the flag's value as it was given

---@class carom.Grid
---@field varied carom.Varied[]
---@field options table the flags of `carom sweep`
---@field shard carom.Shard
---@field seeds integer
---@field row_count integer the combinations in this shard
---@field run_count integer
local Grid = {}
Grid.__index = Grid

local MOST_ROWS = 1000000
local FORMS = "NAME=FROM:TO:STEP or NAME=A,B,C"

---Each value is the decimal that the user means: 0.3, and not 0.1 + 0.2.
---@param from number
---@param to number
---@param step number
---@return string[]? values
---@return string? expected
local function range_of(from, to, step)
  if step == 0 or step < 0 and from < to then return nil, "a range whose STEP leads from FROM to TO" end
  step = from <= to and math.abs(step) or -math.abs(step)
  local largest = math.max(math.abs(from), math.abs(to), math.abs(step))
  local steps = (to - from) / step + math.max(1e-9, 4e-16 * largest / math.abs(step))
  if steps >= MOST_ROWS then return nil, ("a range of at most %d values"):format(MOST_ROWS) end
  local form = "%." .. math.max(0, math.min(99, 14 - math.ceil(math.log(largest, 10)))) .. "f"
  local values = {}
  for number = 0, math.floor(steps) do
    values[number + 1] = text.number(tonumber(form:format(from + number * step)) + 0.0)
  end
  return values
end

---@type carom.FlagParser
function Grid.parse_varied(word)
  local name, given = scenarios.split_setting(word)
  if not (name and given) then return nil, FORMS end
  local values, expected = {}, FORMS ---@type string[]?, string?
  if given:find "^[%s%d.,eE+-]*:" then
    local numbers = { given:match "^([^:]*):([^:]*):([^:]*)$" }
    for at = 1, 3 do
      numbers[at] = tonumber(numbers[at])
      if not (numbers[at] and math.abs(numbers[at]) < math.huge) then return nil, FORMS end
    end
    values, expected = range_of(numbers[1] + 0.0, numbers[2] + 0.0, numbers[3] + 0.0)
  else
    for value in given:gmatch "[^,]*" do
      if not value:find "%S" then return nil, FORMS end
      table.insert(values --[[@as table]], value:match "^%s*(.*%S)")
    end
  end
  return values and { name = name, values = values, word = word }, expected
end

---@param options table the flags of `carom sweep`
---@return carom.Grid
function Grid.new(options)
  local rows, seen = 1, {}
  for _, varied in ipairs(options.vary) do
    if seen[varied.name] then failure.refuse(("--vary names '%s' twice"):format(varied.name)) end
    rows, seen[varied.name] = rows * #varied.values, true
    if rows > MOST_ROWS then failure.refuse(("--vary gives more than %d combinations"):format(MOST_ROWS)) end
  end
  local shard, seeds = options.shard or { number = 1, count = 1 }, options.seeds or 1
  local row_count = (rows - shard.number) // shard.count + 1
  return setmetatable({
    varied = options.vary, options = options, shard = shard, seeds = seeds,
    row_count = row_count, run_count = row_count * seeds,
  }, Grid)
end

---The first name varies most slowly. A shard takes whole rows, so the shards' rows together are the whole table.
---@param row integer from 1, in this shard
---@return integer[] places for each varied name, which of its values the row has
function Grid:places(row)
  local places, rest = {}, (row - 1) * self.shard.count + self.shard.number - 1
  for number = #self.varied, 1, -1 do
    local count = #self.varied[number].values
    places[number], rest = rest % count + 1, rest // count
  end
  return places
end

---@param run integer from 1, in this shard
---@return integer row
---@return table<string, string> values
---@return integer? seed
function Grid:run(run)
  local row, values = (run - 1) // self.seeds + 1, {}
  for number, place in ipairs(self:places(row)) do
    values[self.varied[number].name] = self.varied[number].values[place]
  end
  return row, values, trial.seed(self.options, (run - 1) % self.seeds + 1)
end

---Runs are dealt out in rounds. Each round starts at another worker, or one of two workers would get all the runs of
---the slower of two values.
---@param run integer
---@param count integer of workers
---@return integer worker from 1
function Grid.worker_of(run, count)
  local round = (run - 1) // count
  return (run - 1 + (round * 0x9E3779B1 >> 16)) % count + 1
end

return Grid
