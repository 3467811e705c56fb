-- Timing on a machine that is doing other things too.
local measure = {}

---Runs the actions in turn, again and again, so that all meet the same conditions.
---@param repeats integer
---@param actions fun()[]
---@param clock? fun(): number the processor time of this program, unless given
---@return number ... the least seconds that each took
function measure.race(repeats, actions, clock)
  clock = clock or os.clock
  local best = {}
  for _ = 1, repeats do
    for number, action in ipairs(actions) do
      local start = clock()
      action()
      best[number] = math.min(best[number] or math.huge, clock() - start)
    end
  end
  return table.unpack(best)
end

return measure
