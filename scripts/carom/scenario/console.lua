-- A line typed into the viewer's console.
local failure = require "carom.failure"
local table_text = require "carom.scenario.table_text"

local console = {}

---Runs an expression or a statement among the scenario's globals, with `world`, `map` and `carom` in scope.
---@param run carom.Run
---@param line string
---@return string output what it printed and returned, or its error after "error: "
function console.run(run, line)
  local output, globals = {}, run.sandbox.globals
  local function say(...)
    local words = table.pack(...)
    for number = 1, words.n do
      words[number] = type(words[number]) == "table" and table_text(words[number]) or tostring(words[number])
    end
    output[#output + 1] = table.concat(words, "  ")
  end
  local scope = { world = run.world, map = run.map, carom = require "carom", print = say }
  setmetatable(scope, { __index = globals, __newindex = globals })

  local finished, problem = pcall(function()
    local chunk, mistake = load("return " .. line, "=console", "t", scope)
    if not chunk then chunk, mistake = load(line, "=console", "t", scope) end
    local results = table.pack((chunk or error(mistake, 0))())
    if results.n > 0 then say(table.unpack(results, 1, results.n)) end
  end)
  if not finished then output[#output + 1] = "error: " .. failure.describe(problem) end
  return table.concat(output, "\n")
end

return console
