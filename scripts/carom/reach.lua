-- world:reach. The search is in C; this tells it what the level's mechanisms do, and runs it in slices.
local mechanisms = require "carom.mechanisms"
local native = require "carom.native"
local progress = require "carom.maps.progress"

local reach = {}

local QUIET_SECONDS, SLICE_SECONDS = 1, 0.25

---Nil for a mover that will stay where it is.
---@param mover carom.Mover
---@return table?
local function resolve_mover(mover)
  local rest, away, triggers, wait = mover.rest, mover.away, mover.triggers, mover.wait
  if mover.is_held then
    rest, away, triggers, wait = away, rest, mover.released_by or {}, nil
  end
  local living = {}
  for _, trigger in ipairs(triggers) do
    living[#living + 1] = trigger.volume.alive and trigger or nil
  end
  local has_gone = not wait and mover.body.position:distance(rest) > 1e-6
  if not mover.body.alive or #living == 0 or has_gone then return nil end
  local seconds = mover.seconds or native.new_vec3(rest):distance(away) / mover.speed
  return {
    kind = "mover", body = mover.body, rest = rest, away = away, turn_deg = mover.turn_deg,
    seconds = seconds, wait = wait, triggers = living,
  }
end

---A pad that was made for another gravity throws an actor along the same arc.
---@param mechanism carom.Teleporter | carom.Pad | carom.Hazard
---@param gravity number
---@return table?
local function resolve_volume(mechanism, gravity)
  if not mechanism.volume.alive then return nil end
  local velocity = mechanism.velocity
  if velocity and mechanism.gravity and gravity > 0 then velocity = velocity * math.sqrt(gravity / mechanism.gravity) end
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
