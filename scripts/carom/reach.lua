-- world:reach. The search is in C; this tells it what the level's mechanisms do, and runs it in slices.
local mechanisms = require "carom.mechanisms"
local native = require "carom.native"
local progress = require "carom.maps.progress"

local reach = {}

---A search that is under way.
---@class carom.ReachSearch
---@field advance fun(self: carom.ReachSearch, seconds: number): boolean, integer, number is it done; spots; spacing
---@field result fun(self: carom.ReachSearch): carom.Reach

local QUIET_SECONDS, SLICE_SECONDS = 1, 0.25
local SAME_PLACE = 1e-6

---@param list table[] gains them
---@param triggers carom.Trigger[]?
---@param recalls boolean
local function add_triggers(list, triggers, recalls)
  for _, trigger in ipairs(triggers or {}) do
    if trigger.volume.alive then
      list[#list + 1] = { volume = trigger.volume, delay = trigger.delay, recalls = recalls }
    end
  end
end

---To the search, a lift that is still held rests at the top, goes down for good once it is released, and is called back
---by its own triggers.
---@param mover carom.Mover
---@return table? resolved nil for one that will stay where it is
local function resolve_mover(mover)
  local body, triggers = mover.body, {}
  local resolved = { kind = "mover", body = body, turn_deg = mover.turn_deg, triggers = triggers }
  resolved.rotation_deg, resolved.is_turned = mover.rotation_deg, mover.is_turned
  resolved.turns_away = mover.turns_away and not mover.is_turned
  resolved.seconds = mover.seconds or native.new_vec3(mover.rest):distance(mover.away) / mover.speed
  if mover.is_held and body.position:distance(mover.away) < SAME_PLACE then
    resolved.rest, resolved.away, resolved.recall_wait = mover.away, mover.rest, mover.wait
    add_triggers(triggers, mover.released_by, false)
    if triggers[1] then add_triggers(triggers, mover.triggers, true) end
  elseif mover.wait or mover.turn_deg or body.position:distance(mover.rest) < SAME_PLACE then
    resolved.rest, resolved.away, resolved.wait = mover.rest, mover.away, mover.wait
    add_triggers(triggers, mover.triggers, false)
  end
  return body.alive and triggers[1] and resolved or nil
end

---A pad that was made for another gravity throws an actor along the same arc.
---@param mechanism carom.Teleporter | carom.Pad | carom.Hazard
---@param gravity number
---@return table?
local function resolve_volume(mechanism, gravity)
  if not mechanism.volume.alive then return nil end
  local velocity = mechanism.velocity
  if velocity and mechanism.gravity then velocity = velocity * math.sqrt(gravity / mechanism.gravity) end
  return { kind = mechanism.kind, volume = mechanism.volume, to = mechanism.to, velocity = velocity }
end

---Copies the level, so that the world may go on while the search is advanced.
---@param world carom.World
---@param actor carom.Actor | carom.ActorOptions
---@param options carom.ReachOptions?
---@return carom.ReachSearch
function reach.begin(world, actor, options)
  local home = world
  if type(actor) == "table" then
    home = native.new_world()
    actor = home:actor(actor)
  end
  local gravity = native.reach_gravity(world, actor, home)
  local resolved = {}
  for _, mechanism in ipairs(mechanisms.of(world)) do
    if mechanism.kind == "mover" then
      resolved[#resolved + 1] = resolve_mover(mechanism --[[@as carom.Mover]])
    else
      resolved[#resolved + 1] = resolve_volume(mechanism --[[@as carom.Pad]], gravity)
    end
  end
  return native.begin_reach(world, actor, home, options, resolved)
end

---@param world carom.World
---@param actor carom.Actor
---@param options carom.ReachOptions?
---@return carom.Reach
function native.world.reach(world, actor, options)
  local search = reach.begin(world, actor, options)
  local is_done, count = search:advance(QUIET_SECONDS)
  while not is_done do
    progress.show(("finding where the actor can get: %d spots so far"):format(count))
    is_done, count = search:advance(SLICE_SECONDS)
  end
  progress.clear()
  return search:result()
end

return reach
