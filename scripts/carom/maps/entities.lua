-- A map's doors, lifts, teleporters, jump pads and liquids at work. All that changes is kept in `world.data.entities`
-- and in timers, so a snapshot holds it.
local args = require "carom.args"
local built_in_kinds = require "carom.maps.entities.kinds"
local copy = require "carom.copy"
local entities_of = require "carom.maps.entities.entity"
local entry = require "carom.maps.entry"
local failure = require "carom.failure"
local keys = require "carom.maps.keys"
local mechanisms = require "carom.mechanisms"
local movers = require "carom.maps.entities.movers"
local wiring = require "carom.maps.entities.wiring"

local entities = {}

---@class carom.DeviceState: carom.MoverState
---@field inside carom.Actor[] once for each of its volumes that the actor is in
---@field uses integer
---@field used_on? integer the tick; it acts once in each for an actor, which ends a ring of relays
---@field used_by? carom.Actor
---@field is_spent? boolean

---Gives a flat box an inside.
local HAIR = { 1e-3, 1e-3, 1e-3 }

local NOT_IN_ANY_SKILL = 256 | 512 | 1024

---In m/s. A pad whose target is barely above it would ask for any speed at all.
local FASTEST_LAUNCH = 1000

---In deg/s and m/s, within what a body may do.
local FASTEST_TURN, FASTEST_TRAVEL = 30000, 10000

local VECTORS = { "travel", "via", "turn_deg", "spin", "destination", "launch" }
local NUMBERS = { "speed", "wait", "yaw_deg", "count" }
local BEHAVIOUR_KEYS = {
  "touch", "shot", "at_start", "is_remote", "is_held", "once", "team", "starts_away", "toggles", "turns_away",
  "is_deadly", "fires", "fires_on_arrival", "on_use", "speed", "wait", "yaw_deg", "count", table.unpack(VECTORS),
}

---@param device carom.Device
---@return carom.DeviceState
local function state_of(device)
  return device.entity.world.data.entities[device.id]
end

---@param device carom.Device
---@return carom.Actor[]
local function actors_in(device)
  local state = state_of(device)
  for at = #state.inside, 1, -1 do
    if not state.inside[at].alive then table.remove(state.inside, at) end
  end
  return state.is_spent and {} or state.inside
end

---@param device carom.Device
---@return boolean
local function is_wanted(device)
  for _, cause in ipairs(device.causes) do
    if actors_in(cause.device)[1] then return true end
  end
  return false
end

---An actor that falls faster or slower than the game's player is thrown so that it flies the same arc.
---@param device carom.Device
---@param actor carom.Actor
local function launch(device, actor)
  local entity = device.entity
  local gravity = entity.world.gravity:length() * actor.gravity_scale
  local velocity = device.does.launch * (gravity * entity.gravity > 0 and math.sqrt(gravity / entity.gravity) or 1)
  actor:launch(velocity * math.min(1, FASTEST_LAUNCH / velocity:length()))
end

---@param does carom.Behaviour
---@param actor carom.Actor
local function teleport(does, actor)
  actor:place(does.destination)
  if does.yaw_deg then actor:turn(does.yaw_deg) end
end

---@type fun(device: carom.Device, actor: carom.Actor?)
local use

---@param device carom.Device
---@param actor carom.Actor?
local function fire_outputs(device, actor)
  for _, output in ipairs(device.outputs) do
    local function arrive()
      if not output.removes then return output.device and use(output.device, actor) end
      if output.device then state_of(output.device).is_spent = true end
      for _, body in ipairs(output.entity.bodies) do
        body:remove()
      end
    end
    if output.delay > 0 then device.entity.world:after(output.delay, arrive) else arrive() end
  end
end

---@param device carom.Device
---@param state carom.DeviceState
local function switch_spin(device, state)
  state.is_held = not state.is_held
  for _, body in ipairs(device.entity.bodies) do
    body:spin(device.does.spin * (state.is_held and 0 or 1))
  end
end

---@param device carom.Device
---@param actor carom.Actor?
local function act_on_actors(device, actor)
  local does = device.does
  for _, subject in ipairs(does.is_remote and actors_in(device) or { actor }) do
    if does.destination then teleport(does, subject) end
    if does.launch then launch(device, subject) end
  end
end

---@param device carom.Device
---@param actor carom.Actor?
local function use_alone(device, actor)
  local does, state, tick = device.does, state_of(device), device.entity.world.tick
  if state.is_spent then return end
  act_on_actors(device, actor)
  if state.used_on == tick and state.used_by == actor and not does.count then return end
  state.used_on, state.used_by, state.uses = tick, actor, state.uses + 1
  if state.uses < device.needs then return end
  state.is_spent = does.once
  if does.spin then switch_spin(device, state) end
  if does.on_use then does.on_use(actor) end
  if not movers.is_one(does) then return fire_outputs(device, actor) end
  local is_sent, is_there = movers.send(device, state, actor), state.progress == state.goal
  local is_pressed_again = is_there and does.wait ~= nil
  if does.fires_on_arrival and is_pressed_again or not does.fires_on_arrival and is_sent then
    fire_outputs(device, actor)
  end
end

function use(device, actor)
  for _, member in ipairs(device.team) do
    use_alone(member, actor)
  end
end

---@param device carom.Device
local function tick(device)
  local does, state = device.does, state_of(device)
  if movers.is_one(does) and movers.tick(device, state, is_wanted) and does.fires_on_arrival then
    fire_outputs(device, state.used_by)
  end
  local is_idle = does.wait and not state.is_held and state.progress == movers.ends(does) and not state.is_moving
  if is_idle and device.senses_touch and state.inside[1] and actors_in(device)[1] then use(device, state.inside[1]) end
  -- A pad pushes for as long as an actor is in it, which is what makes a wind tunnel.
  for _, cause in ipairs(does.launch and not state.is_spent and device.causes or {}) do
    for _, actor in ipairs(cause.delay == 0 and actors_in(cause.device) or {}) do
      launch(device, actor)
    end
  end
end

---A shape that is not closed, such as a plane, counts as its bounds.
---@param world carom.World
---@param shape { min: carom.Vec3, max: carom.Vec3, mesh: carom.Mesh? }
---@param options table
---@param made carom.Volume[] gains it
---@return carom.Volume
local function add_volume(world, shape, options, made)
  local is_made, volume = false, nil
  if shape.mesh then is_made, volume = pcall(world.volume, world, shape.mesh, options) end
  made[#made + 1] = is_made and volume or world:volume({ min = shape.min - HAIR, max = shape.max + HAIR }, options)
  return made[#made]
end

---@param device carom.Device
---@param made carom.Volume[]
local function add_touch_volumes(device, made)
  local entity, touch, options = device.entity, device.does.touch, { name = device.entity.name, bullets = false }
  function options.on_enter(actor)
    table.insert(state_of(device).inside, actor)
    if device.senses_touch and not state_of(device).is_held then use(device, actor) end
  end
  function options.on_exit(actor)
    local inside = state_of(device).inside
    for at = #inside, 1, -1 do
      if inside[at] == actor then return table.remove(inside, at) end
    end
  end
  for _, shape in ipairs(touch ~= true and { touch } or entity.regions[1] and entity.regions or { entity }) do
    table.insert(device.volumes, add_volume(entity.world, shape, options, made))
  end
end

---@param device carom.Device
---@param made carom.Volume[]
---@return carom.DeviceState
local function start(device, made)
  local entity, does, world = device.entity, device.does, device.entity.world
  local state = { inside = {}, uses = 0, is_held = does.is_held or false }
  device.volumes = {}
  if movers.is_one(does) then movers.start(device, state) end
  if does.spin then
    state.is_held = not state.is_held
    switch_spin(device, state)
  end
  if device.senses_touch or (does.touch and not movers.is_one(does)) then add_touch_volumes(device, made) end
  if does.shot then
    local skin = { entity.unit, entity.unit, entity.unit }
    local function on_enter(thing)
      if thing.id then use(device, thing.owner) end
    end
    add_volume(world, { min = entity.min - skin, max = entity.max + skin }, { on_enter = on_enter }, made)
  end
  return state
end

---Tells `world:reach` what the device will do.
---@param device carom.Device
local function describe(device)
  local entity, does, triggers, released_by = device.entity, device.does, {}, {}
  for _, cause in ipairs(device.causes) do
    for _, volume in ipairs(cause.device.volumes) do
      local list = does.is_held and cause.device ~= device and released_by or triggers
      table.insert(list, { volume = volume, delay = cause.delay })
    end
  end
  local travel = (does.travel or entity.min * 0) * (does.starts_away and -1 or 1)
  for _, body in ipairs(movers.is_one(does) and entity.bodies or {}) do
    local rest = body.position - travel * (does.is_held and 1 or 0)
    mechanisms.describe(entity.world, {
      kind = "mover", body = body, rest = rest, away = rest + travel, wait = does.wait, triggers = triggers,
      speed = travel:length() > 0 and travel:length() / device.seconds or 1, seconds = device.seconds,
      turn_deg = does.turn_deg and does.turn_deg * (does.starts_away and -1 or 1), turns_away = does.turns_away,
      is_held = does.is_held, released_by = released_by, is_turned = does.turn_deg and does.starts_away,
    })
  end
  local kind = does.destination and "teleporter" or does.launch and "pad" or does.is_deadly and "hazard"
  for _, trigger in ipairs(kind and not does.is_remote and triggers or {}) do
    if trigger.delay == 0 then
      local told = { kind = kind, volume = trigger.volume, to = does.destination, velocity = does.launch }
      told.gravity = entity.gravity > 0 and entity.gravity or nil
      mechanisms.describe(entity.world, told)
    end
  end
end

---@param entity carom.LoadedEntity
---@param does carom.Behaviour
local function limit_speeds(entity, does)
  local speed = does.spin and does.spin:length() or movers.is_one(does) and does.speed or 0
  local fastest, unit = FASTEST_TURN, "deg/s"
  if does.travel and not does.spin then fastest, unit = FASTEST_TRAVEL, "m/s" end
  if speed <= fastest then return end
  entity:warn(("is slowed from %.10g to %d %s"):format(speed, fastest, unit))
  if does.spin then does.spin = does.spin * (fastest / speed) else does.speed = fastest end
end

---A kind may be a user's, so what it returns is checked like an argument.
---@param entity carom.LoadedEntity
---@param given any
---@return carom.Behaviour
local function check_behaviour(entity, given)
  local place, does = "the behaviour of " .. entity:label(), {}
  for key, value in pairs(args.options(place, given, BEHAVIOUR_KEYS)) do
    does[key] = value or nil
  end
  for _, key in ipairs(VECTORS) do
    does[key] = does[key] and args.vec3(place, key, does[key])
  end
  for _, key in ipairs(NUMBERS) do
    does[key] = does[key] and args.number(place, key, does[key])
  end
  if does.touch and does.touch ~= true then
    does.touch = entry.corners(place .. ": touch", args.typed(place, "touch", does.touch, "table"))
  end
  does.speed = math.max(math.abs(does.speed or 1), 1e-6)
  limit_speeds(entity, does)
  return does
end

---A single-player level of Quake or Quake 2 often has walls that are there only in deathmatch, to shut its start off.
---@param list carom.LoadedEntity[]
---@return carom.LoadedEntity[] present
local function without_deathmatch_bodies(list)
  local has, present = {}, {}
  for _, entity in ipairs(list) do
    has[entity.classname:match("^monster_") or entity.classname] = true
  end
  local is_single_player = has.info_player_start and (has.monster_ or not has.info_player_deathmatch)
  for _, entity in ipairs(list) do
    local skills = math.floor(keys.number(entity.properties.spawnflags) or 0) & NOT_IN_ANY_SKILL
    local has_skills = entity.game == "quake" or entity.game == "quake2"
    local is_absent = is_single_player and has_skills and skills == NOT_IN_ANY_SKILL and entity.bodies[1]
    for _, body in ipairs(is_absent and entity.bodies or {}) do
      body:remove()
    end
    if not is_absent then present[#present + 1] = entity end
  end
  return present
end

---@param list carom.LoadedEntity[]
---@param own_kinds table<string, carom.EntityKind|false>
---@param first_id integer
---@return carom.Device[]
local function devices_of(list, own_kinds, first_id)
  local devices, kinds = {}, copy(built_in_kinds) ---@type carom.Device[], table<string, carom.EntityKind|false>
  for classname, kind in pairs(own_kinds) do
    kinds[classname:lower()] = kind
  end
  for _, entity in ipairs(list) do
    local kind = kinds[entity.classname]
    if kind == nil and (entity.kind == "pickup" or entity.kind == "objective") then kind = kinds.pickup end
    local given = kind and kind(entity)
    if given then
      local does = check_behaviour(entity, given)
      local device = { entity = entity, does = does, id = first_id + #devices, seconds = movers.seconds(does) }
      devices[#devices + 1] = device
    end
  end
  return devices
end

---@param world carom.World
---@param regions carom.Region[]
---@param made carom.Volume[]
---@return carom.Volume[] lava
local function add_liquids(world, regions, made)
  local lava = {}
  for _, region in ipairs(regions) do
    if region.properties.liquid then
      local volume = add_volume(world, region, { name = region.name, liquid = true, bullets = false }, made)
      lava[#lava + 1] = region.properties.liquid == "lava" and volume or nil
    end
  end
  return lava
end

---After an error the caller removes the volumes. Nothing else is begun until none can come.
---@param world carom.World
---@param map carom.MapDescription
---@param loaded carom.Map what became of it
---@param own_kinds table<string, carom.EntityKind|false>
---@param made carom.Volume[] gains each volume as it is added
function entities.start(world, map, loaded, own_kinds, made)
  local list, directory = entities_of(world, map, loaded)
  list = without_deathmatch_bodies(list)
  local devices, states, ticking = devices_of(list, own_kinds, #(world.data.entities or {}) + 1), {}, {}
  wiring.connect(devices, list, directory)
  for _, device in ipairs(devices) do
    local is_started, state = pcall(start, device, made)
    if not is_started then error(("%s cannot work: %s"):format(device.entity:label(), failure.describe(state)), 0) end
    states[device] = state
  end
  for _, volume in ipairs(add_liquids(world, loaded.regions, made)) do
    mechanisms.describe(world, { kind = "hazard", volume = volume })
  end
  for _, device in ipairs(devices) do
    world.data.entities = world.data.entities or {}
    world.data.entities[device.id] = states[device]
    describe(device)
    if movers.is_one(device.does) or device.does.launch then ticking[#ticking + 1] = device end
    if device.does.at_start then world:after(0, function() use(device) end) end
  end
  if not ticking[1] then return end
  world:every(1 / world.tick_rate, function()
    for _, device in ipairs(ticking) do
      tick(device)
    end
  end)
end

return entities
