-- Following one shot that a scenario fires, for the `trace` option of carom.scenario.
local args = require "carom.args"
local trails = require "carom.viewer.trails"

local trace = {}

local NAME = "carom.scenario: trace"
local SHOTS_KEPT, HITS_KEPT, TICK_LIMIT = 65536, 1000, 100000000

---How many ticks were done at that time. Sums of seconds round, so a time just short of a tick's end counts as it.
---@param world carom.World
---@param time number
---@return integer
function trace.tick_at(world, time)
  return math.floor(time * world.tick_rate + 1e-6)
end

---@param world carom.World
---@param kind? string
---@param tick integer
---@return integer[] ids of the shots of that kind that were fired in that tick, oldest first
function trace.fired_in(world, kind, tick)
  local ids = {}
  for _, id in ipairs(trails.recent(world, SHOTS_KEPT)) do
    local shot = trails.shot(world, id, 0) --[[@as carom.TrailShot]]
    if shot.kind == kind and trace.tick_at(world, shot.time) == tick then ids[#ids + 1] = id end
  end
  table.sort(ids)
  return ids
end

---@param world carom.World
---@param id integer
---@return carom.Trace?
function trace.of(world, id)
  local shot = trails.shot(world, id, HITS_KEPT)
  if not shot then return nil end
  for _, hit in ipairs(shot.contacts --[=[@as table[]]=]) do
    hit.velocity = hit.arrival
  end
  return {
    velocity = shot.velocity, position = shot.last_position, age = shot.age, reason = shot.reason, hits = shot.contacts,
  }
end

---Steps the world until that shot has been fired and has ended.
---@param world carom.World whose trails are kept
---@param which carom.TraceOptions
---@return carom.Trace
function trace.follow(world, which)
  which = args.options(NAME, which, { "kind", "tick", "number", "ticks" })
  local tick = args.integer(NAME, "tick", which.tick, 0, TICK_LIMIT)
  local number = args.integer(NAME, "number", which.number or 1, 1)
  local last = tick + args.integer(NAME, "ticks", which.ticks or 600, 0, TICK_LIMIT)
  world:step(math.min(tick + 1, last))
  local id = trace.fired_in(world, which.kind, tick)[number]
  if not id then
    args.fail(NAME, ("there was no shot %d of %s after %d ticks"):format(number, which.kind or "unnamed rules", tick))
  end
  while world.tick < last and not (trails.shot(world, id, 0) or { reason = "forgotten" }).reason do
    world:step()
  end
  return trace.of(world, id) or error(NAME .. ": too many shots were fired meanwhile for this one to be kept", 0)
end

return trace
