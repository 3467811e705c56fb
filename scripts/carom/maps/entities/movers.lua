-- Doors, lifts and buttons. Each goes between where its file has it, at 0, and the end of its travel or turn, at 1.
-- It rests at one of the two, and is sent to the other, where it waits.

---@class carom.MoverState
---@field progress number where it will be when the coming tick ends
---@field goal number 0 or 1
---@field waited number seconds since it arrived or was last set off
---@field side number -1 while a door that turns away from its user turns backwards
---@field is_moving boolean
---@field is_held boolean

local movers = {}

---@param does carom.Behaviour
---@return boolean
function movers.is_one(does)
  return does.travel ~= nil or does.turn_deg ~= nil
end

---@param does carom.Behaviour
---@return number
local function way_of(does)
  local via = does.via or does.travel or does.turn_deg --[[@as carom.Vec3]]
  return via:length() + (does.via and does.via:distance(does.travel) or 0)
end

---@param does carom.Behaviour
---@return number
function movers.seconds(does)
  return movers.is_one(does) and way_of(does) / does.speed or 0
end

---@param does carom.Behaviour
---@return number rest
---@return number away
function movers.ends(does)
  return does.starts_away and 1 or 0, does.starts_away and 0 or 1
end

---@param does carom.Behaviour
---@param progress number
---@return carom.Vec3
local function offset_at(does, progress)
  local bend = does.via and does.via:length() / way_of(does) or 0
  if not does.via or not (bend > 0 and bend < 1) then return does.travel * progress end
  if progress < bend then return does.via * (progress / bend) end
  return does.via:lerp(does.travel, (progress - bend) / (1 - bend))
end

---One that slides is put at its rest. One that turns swings there by itself.
---@param device carom.Device
---@param state carom.MoverState
function movers.start(device, state)
  local does = device.does
  state.goal = does.is_held and select(2, movers.ends(does)) or movers.ends(does)
  state.progress, state.waited, state.side, state.is_moving = does.travel and state.goal or 0, 0, 1, false
  for _, body in ipairs(does.travel and state.progress == 1 and device.entity.bodies or {}) do
    body:place(body.position + does.travel)
  end
end

---@param device carom.Device
---@param actor carom.Actor
---@return number side
local function side_away_from(device, actor)
  local entity = device.entity
  local middle = entity.min:lerp(entity.max, 0.5)
  return device.does.turn_deg:cross(middle - entity.pivot):dot(actor.position - middle) > 0 and -1 or 1
end

---@param device carom.Device
---@param state carom.MoverState
---@param actor carom.Actor?
---@return boolean is_sent false if it was away already, or is sent home
function movers.send(device, state, actor)
  local does, rest, away = device.does, movers.ends(device.does)
  local was_away = state.goal == away
  state.goal = (state.is_held or (does.toggles and was_away)) and rest or away
  state.is_held, state.waited = false, 0
  if does.turns_away and actor and state.progress == 0 then state.side = side_away_from(device, actor) end
  return not was_away
end

---@param device carom.Device
---@return boolean
local function crushes_anyone(device)
  for _, actor in ipairs(device.entity.world:actors()) do
    local blocker = actor.blocked_by
    local crusher = blocker and blocker.reason == "crushed" and blocker.body
    for _, body in ipairs(crusher and device.entity.bodies or {}) do
      if crusher == body then return true end
    end
  end
  return false
end

---@param device carom.Device
---@param state carom.MoverState
---@param progress number
local function head_for(device, state, progress)
  local does, rate = device.does, device.entity.world.tick_rate
  for _, body in ipairs(device.entity.bodies) do
    if does.travel then body:move((offset_at(does, progress) - offset_at(does, state.progress)) * rate) end
    if does.turn_deg then body:spin(does.turn_deg * ((progress - state.progress) * state.side * rate)) end
  end
  state.is_moving, state.progress = progress ~= state.progress, progress
end

---Runs as a tick ends, and sets the bodies going for the next. One that closes on an actor opens again.
---@param device carom.Device
---@param state carom.MoverState
---@param is_wanted fun(device: carom.Device): boolean whether an actor is in anything that sets it off
---@return boolean has_arrived at the far end, just now
function movers.tick(device, state, is_wanted)
  local does, rest, away = device.does, movers.ends(device.does)
  local tick, has_arrived = 1 / device.entity.world.tick_rate, state.is_moving and state.progress == away
  if state.goal == away and state.progress == away and does.wait and not state.is_held then
    state.waited = (has_arrived or is_wanted(device)) and 0 or state.waited + tick
    if state.waited > math.max(does.wait - tick / 2, 0) then state.goal = rest end
  elseif state.goal == rest and state.is_moving and does.wait and crushes_anyone(device) then
    state.goal = away
  end
  if state.is_moving or state.progress ~= state.goal then
    local step = tick / device.seconds
    head_for(device, state, math.max(state.progress - step, math.min(state.goal, state.progress + step)))
  end
  return has_arrived
end

return movers
