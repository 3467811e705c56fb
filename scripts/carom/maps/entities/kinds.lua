-- What each class of entity does, in Quake, Half-Life, Quake 2 and Quake 3. A kind reads an entity's keys and returns
-- its behaviour as plain data (see carom.Behaviour), or nothing. `world:load` takes more of them in `entities`.
local vec3 = require("carom.native").new_vec3

---@type table<string, carom.EntityKind>
local kinds = {}

local UP, DOWN = vec3(0, 1, 0), vec3(0, -1, 0) ---@type carom.Vec3, carom.Vec3

---@param entity carom.Entity
---@param values table<string, any> by game; the first is for all the others
---@return any
local function by_game(entity, values)
  local value = values[entity.game]
  if value == nil then return values[1] end
  return value
end

---@param entity carom.Entity
---@param margin carom.Vector in Quake's units
---@return carom.BoxOptions
local function around(entity, margin)
  margin = vec3(margin) * entity.unit
  return { min = entity.min - margin, max = entity.max + margin }
end

---@param entity carom.Entity
---@param direction carom.Vec3
---@return number
local function size_along(entity, direction)
  return (entity.max - entity.min):dot { math.abs(direction.x), math.abs(direction.y), math.abs(direction.z) }
end

---It slides by its own size, less the `lip` that still shows.
---@param entity carom.Entity
---@param lip number
---@return carom.Vec3
local function slide(entity, lip)
  local direction = entity:direction()
  return direction * (size_along(entity, direction) - entity:length("lip", lip))
end

---@param entity carom.Entity
---@param default number
---@return number? seconds nil for one that never returns
local function wait_of(entity, default)
  local wait = entity:number("wait", default)
  return wait >= 0 and wait or nil
end

---@param entity carom.Entity
---@param x_flag integer
---@param y_flag integer
---@return carom.Vec3
local function axis_of(entity, x_flag, y_flag)
  local axis = entity:axis(entity:flag(x_flag) and { 1, 0, 0 } or entity:flag(y_flag) and { 0, 1, 0 } or { 0, 0, 1 })
  return entity:flag(2) and entity.game ~= "quake3" and -axis or axis
end

---Quake 3 senses a player far from a door's two faces. Half-Life's must be touched or used.
---@param entity carom.Entity
---@return carom.BoxOptions
local function door_field(entity)
  if entity.game == "halflife" then return around(entity, { 16, 8, 16 }) end
  if entity.game ~= "quake3" then return around(entity, { 60, 8, 60 }) end
  local size = entity.max - entity.min
  local least = math.min(size:unpack())
  return around(entity, size.x == least and { 120, 0, 0 } or size.z == least and { 0, 0, 120 } or { 0, 120, 0 })
end

---@param entity carom.Entity
---@param behaviour carom.Behaviour how it moves
---@return carom.Behaviour
local function door(entity, behaviour)
  local links_by_touch = by_game(entity, { true, halflife = false, quake2 = false, quake3 = false })
  behaviour.team = entity.properties.team or links_by_touch and not entity:flag(4) or nil
  behaviour.starts_away, behaviour.toggles = entity:flag(1), entity:flag(32)
  behaviour.wait = not behaviour.toggles and wait_of(entity, by_game(entity, { 3, quake3 = 2 })) or nil
  behaviour.shot = entity.game ~= "halflife" and entity:number("health", 0) > 0
  behaviour.touch, behaviour.is_remote = door_field(entity), entity.is_targeted or behaviour.shot
  behaviour.fires = entity:outputs()
  return behaviour
end

function kinds.func_door(entity)
  local speed = entity:length("speed", by_game(entity, { 100, quake3 = 400 }))
  return door(entity, { travel = slide(entity, by_game(entity, { 8, halflife = 0 })), speed = speed })
end

function kinds.func_door_rotating(entity)
  return door(entity, {
    turn_deg = axis_of(entity, 64, 128) * entity:number("distance", 90),
    speed = entity:number("speed", 100),
    turns_away = by_game(entity, { true, quake2 = false }) and not entity:flag(16),
  })
end

---It backs into the wall, or sinks, and then slides aside.
function kinds.func_door_secret(entity)
  local forward = entity:direction()
  local back = entity:flag(4) and DOWN or forward:cross(entity:flag(2) and DOWN or UP)
  local via = back * entity:length("t_width", size_along(entity, back) / entity.unit)
  return {
    via = via,
    travel = via + forward * entity:length("t_length", size_along(entity, forward) / entity.unit),
    speed = 50 * entity.unit,
    wait = not entity:flag(1) and wait_of(entity, 5) or nil,
    shot = not entity.is_targeted or entity:flag(entity.game == "quake2" and 1 or 16),
    fires = entity:outputs(),
  }
end

function kinds.func_button(entity)
  local is_shot, is_fixed = entity:number("health", 0) > 0, entity.game == "halflife" and entity:flag(1)
  return {
    travel = is_fixed and vec3() or slide(entity, 4),
    speed = entity:length("speed", 40),
    wait = wait_of(entity, 1),
    touch = not is_shot and around(entity, by_game(entity, { { 4, 4, 4 }, halflife = { 24, 24, 24 } })) or nil,
    shot = is_shot,
    fires = entity:outputs(),
    fires_on_arrival = true,
  }
end

---A lift is built at the top and rests at the bottom. It senses a player over its middle, on all of its way up.
function kinds.func_plat(entity)
  local size, unit = entity.max - entity.min, entity.unit
  local height = entity:length("height", (size.y - entity:length("lip", 8)) / unit)
  local inset = vec3(math.min(25 * unit, (size.x - unit) / 2), 0, math.min(25 * unit, (size.z - unit) / 2))
  local min, max = entity.min + inset, entity.max - inset
  local low, high = max.y - math.max(height, 0), max.y - math.min(height, 0)
  local is_low = entity:flag(1) and entity.game ~= "quake3"
  return {
    travel = DOWN * height,
    starts_away = true,
    speed = entity:length("speed", by_game(entity, { 150, quake2 = 200, quake3 = 200 })),
    wait = by_game(entity, { 3, quake3 = 1 }),
    touch = { min = vec3(min.x, low, min.z), max = vec3(max.x, (is_low and low or high) + 8 * unit, max.z) },
    is_remote = entity.is_targeted and entity.game == "quake3",
    is_held = entity.is_targeted and entity.game ~= "quake3",
  }
end

function kinds.func_rotating(entity)
  local needs_flag = by_game(entity, { entity.is_targeted, halflife = true, quake2 = true, quake3 = false })
  return { spin = axis_of(entity, 4, 8) * entity:number("speed", 100), is_held = needs_flag and not entity:flag(1) }
end

---How far above a destination the player's feet arrive, in Quake's units.
local ARRIVAL = { 0, quake = 3, halflife = 1, quake2 = -14, quake3 = -23 }

---Designers also use a `target_teleporter` or a `target_push` as a mere place, so one that cannot work is no fault.
function kinds.target_teleporter(entity)
  local target = entity.targets[1]
  if not target then return nil end
  local lift = target.kind == "spawn" and 0 or by_game(entity, ARRIVAL) * entity.unit
  local floor = entity.world:ground(target.position + UP * entity.unit)
  local height = math.max(target.position.y + lift, floor and floor.point.y or -math.huge)
  return { destination = vec3(target.position.x, height, target.position.z), yaw_deg = target.yaw_deg }
end

---In Quake a teleporter with a name of its own takes those within it only when it is set off.
function kinds.trigger_teleport(entity)
  if entity:flag(by_game(entity, { 0, halflife = 2, quake3 = 1 })) then return nil end -- It is not for players.
  local behaviour = kinds.target_teleporter(entity)
  if not behaviour then return entity:warn("leads nowhere") end
  behaviour.touch, behaviour.is_remote = true, entity.game == "quake" and entity.is_targeted
  return behaviour
end

function kinds.misc_teleporter(entity)
  local behaviour = kinds.target_teleporter(entity)
  if not behaviour then return entity:warn("leads nowhere") end
  behaviour.touch = around(entity, { 8, 16, 8 })
  return behaviour
end

---Quake 3's pads aim at the top of the arc, from their own middle.
---@param entity carom.Entity
---@param speed number where it has no target
---@return carom.Behaviour?
local function pad(entity, speed)
  if not entity.targets[1] then return { launch = entity:direction() * speed } end
  local way = entity.targets[1].position - entity.min:lerp(entity.max, 0.5)
  if way.y <= 0 or entity.gravity == 0 then return nil end
  local seconds = math.sqrt(2 * way.y / entity.gravity)
  return { launch = vec3(way.x / seconds, entity.gravity * seconds, way.z / seconds) }
end

function kinds.target_push(entity)
  return pad(entity, entity:length("speed", 1000))
end

---Half-Life's field accelerates a player upwards against gravity, which comes to one launch at its far end. Along
---the ground it is a current, and one that a player can walk against is left out.
---@param entity carom.Entity
---@return number speed
local function field_speed(entity)
  local strength, rise = entity:length("speed", 100), entity:direction().y
  if entity:flag(1) or rise < 0.7 then return strength > 320 * entity.unit and strength or 0 end
  return math.sqrt(2 * math.max(strength * rise - entity.gravity, 0) * (entity.max.y - entity.min.y)) / rise
end

function kinds.trigger_push(entity)
  local speed = entity:length("speed", 1000)
  if entity.game == "quake" or entity.game == "quake2" then speed = math.min(10 * speed, 2000 * entity.unit) end
  if entity.game == "halflife" then speed = entity:flag(2) and 0 or field_speed(entity) end
  if speed == 0 then return nil end
  local behaviour = pad(entity, speed)
  if not behaviour then return entity:warn("aims at a target that is not above it") end
  behaviour.touch, behaviour.once = true, entity:flag(1) and entity.game ~= "quake3"
  return behaviour
end

function kinds.trigger_multiple(entity)
  local is_shot = entity:number("health", 0) > 0
  local ignores_players = entity:flag(by_game(entity, { 1, halflife = 2, quake2 = 2, quake3 = 0 }))
  local once = entity.classname ~= "trigger_multiple" or entity:number("wait", 0) < 0
  return { touch = not is_shot and not ignores_players, shot = is_shot, once = once, fires = entity:outputs() }
end

kinds.trigger_once, kinds.trigger_secret = kinds.trigger_multiple, kinds.trigger_multiple

function kinds.trigger_relay(entity)
  return { fires = entity:outputs() }
end

kinds.target_relay = kinds.trigger_relay

function kinds.target_delay(entity)
  return { fires = entity:outputs(entity:number("delay", entity:number("wait", 1))) }
end

function kinds.trigger_counter(entity)
  return { count = entity:number("count", 2), once = true, fires = entity:outputs() }
end

function kinds.trigger_always(entity)
  return { at_start = true, fires = entity:outputs() }
end

kinds.trigger_auto = kinds.trigger_always

---Each of its keys is a name to set off, with "#2" after one that repeats, and the value is the delay.
function kinds.multi_manager(entity)
  local fires = {}
  for key in pairs(entity.properties) do
    fires[#fires + 1] = { name = tostring(key):gsub("#%d+$", ""), delay = entity:number(key, 0) }
  end
  table.sort(fires, function(a, b) return a.delay < b.delay or (a.delay == b.delay and a.name < b.name) end)
  return { fires = fires }
end

---Nothing here has health. A route only keeps out of one that would kill.
function kinds.trigger_hurt(entity)
  local is_off = entity:flag(by_game(entity, { 0, halflife = 2, quake2 = 1, quake3 = 1 }))
  local hurts_per_second = by_game(entity, { 1, quake2 = 10, quake3 = 10 })
  return not is_off and entity:number("dmg", 5) * hurts_per_second >= 50 and { touch = true, is_deadly = true } or nil
end

---For each pickup and objective whose class has no kind of its own: taking it sets off its targets.
function kinds.pickup(entity)
  return entity.targets[1] and { touch = around(entity, { 16, 24, 16 }), once = true, fires = entity:outputs() } or nil
end

return kinds
