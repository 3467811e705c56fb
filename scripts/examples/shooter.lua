-- A small shooter: walk, jump and fight patrolling guards, in first or third person.
-- The shotgun spreads, the rifle pierces wood and guards, and the rocket knocks everyone back, you too.
local carom = require "carom"
local vec3 = carom.vec3

local UP, EYE = vec3(0, 1, 0), vec3(0, 1.6, 0)
local WEAPONS = { "shotgun", "rifle", "rocket" }
local HEALTH = 100
local DOOR_SHUT, DOOR_OPEN = vec3(0, 2.5, -17.6), vec3(-6, 2.5, -17.6)

---@type table<string, carom.Part>
local GUARD = {
  head = { center = { 0, 1.62, 0 }, radius = 0.18, damage_scale = 3 },
  body = { from = { 0, 0.35, 0 }, to = { 0, 1.1, 0 }, radius = 0.35 },
}

local ROUTES = {
  { { -4, 0, 8 }, { 4, 0, 8 }, { 4, 0, -4 }, { -4, 0, -4 } },
  { { -14, 0, 12 }, { -14, 0, -9 } },
  { { 21.5, 0, 11 }, { 21.5, 0, -1 } },
  { { 1, 0, -9 }, { 1, 2.5, -19 }, { 19, 2.5, -19 }, { 19, 0, -5 } },
}

---@param v carom.Vec3
---@return carom.Vec3
local function level(v)
  return vec3(v.x, 0, v.z)
end

---@param world carom.World
---@param actor carom.Actor
---@param damage number
local function hurt(world, actor, damage)
  local data = actor.data
  data.health = data.health - damage
  if data.health <= 0 then
    actor:remove()
    world.data.score = world.data.score + 1
    world:after(3, data.respawn)
  end
end

---@param world carom.World
---@param route carom.Vector[]
local function add_guard(world, route)
  world:actor {
    name = "guard",
    position = route[1],
    layers = { "shot", "wall" },
    data = { health = HEALTH, route = route, goal = 2, respawn = function() add_guard(world, route) end },
    parts = GUARD,
    on_hit = function(guard, bullet, hit)
      if not hit.blast then guard:push(level(hit.velocity):normalized() * bullet.data.knock) end
      hurt(world, guard, hit.damage)
    end,
  }
end

---@param guard carom.Actor
local function patrol(guard)
  local data = guard.data
  local way = level(data.route[data.goal] - guard.position)
  if way:length() < 0.3 then data.goal = data.goal % #data.route + 1 end
  -- Whatever is in the way is passed on the right.
  local aside = guard.blocked_by and way:cross(UP) or vec3()
  guard:move((way + aside):normalized() * 2.5)
end

---The door slides open for anyone near it.
---@param world carom.World
local function work_door(world)
  local door, goal = world.data.door, DOOR_SHUT
  for _, found in ipairs(world:overlap_sphere(DOOR_SHUT, 3.5)) do
    if found.actor then goal = DOOR_OPEN end
  end
  local way = goal - door.position
  door:move(way:normalized() * math.min(5, way:length() * world.tick_rate))
end

---@param input carom.Input
---@param less string
---@param more string
---@return integer
local function axis(input, less, more)
  return (input:down(more) and 1 or 0) - (input:down(less) and 1 or 0)
end

---@param world carom.World
---@param input carom.Input
local function walk(world, input)
  local player, ahead = world.data.player, level(input.aim):normalized()
  local heading = ahead * axis(input, "s", "w") + ahead:cross(UP) * axis(input, "a", "d")
  player:move(heading:normalized() * world.tweaks.walk_speed)
  if input:down("space") and player.grounded then player:jump(world.tweaks.jump_speed) end
  if player.position.y < -20 then player:place(world.data.spawn) end
end

---In third person the camera is not where the gun is, so the gun points at whatever the crosshair covers.
---@param world carom.World
---@param input carom.Input
local function shoot(world, input)
  local data, weapon = world.data, world.tweaks.weapon
  if world.time < data.ready_at then return end
  data.ready_at = world.time + world:rules(weapon).data.reload
  local eye, far = data.player.position + EYE, input.eye + input.aim * 200
  local level_with_eye = input.eye + input.aim * (eye - input.eye):dot(input.aim)
  local aimed = world:raycast(level_with_eye, far, { ignore = data.player })
  local muzzle = eye + input.aim * 0.3 + input.aim:cross(UP) * 0.15 - UP * 0.15
  local direction = aimed and aimed.distance > 1 and aimed.point - muzzle or input.aim
  world:fire(weapon, { position = muzzle, direction = direction, eye = eye, owner = data.player })
end

---@param world carom.World
---@param aim carom.Vec3
local function place_camera(world, aim)
  local position = world.data.player.position + EYE
  if world.tweaks.third_person then
    position = world:follow_camera(position, position - aim * 4 + aim:cross(UP) * 0.8 + UP * 0.4, 0.25)
  end
  world.camera.position, world.camera.target = position, position + aim
end

---@param world carom.World
---@param map carom.Map
local function setup(world, map)
  local data, spawn = world.data, map.markers.spawn_a
  data.spawn, data.score, data.ready_at = spawn.position, 0, 0
  data.player = world:actor { name = "player", position = spawn.position, layers = { "shot", "wall" } }
  local leaf = carom.mesh.box { min = { -3, 0, -0.1 }, max = { 3, 2.4, 0.1 } }
  data.door = world:add(leaf, { name = "door", material = "steel", position = DOOR_SHUT })
  for _, route in ipairs(ROUTES) do
    add_guard(world, route)
  end
  place_camera(world, carom.direction(spawn.yaw_deg, 0))
end

---@param world carom.World
---@param input carom.Input
local function tick(world, input)
  for number, weapon in ipairs(WEAPONS) do
    if input:pressed(tostring(number)) then world.tweaks.weapon = weapon end
  end
  if input:pressed("c") then world.tweaks.third_person = not world.tweaks.third_person end
  if input:down("mouse_left") then shoot(world, input) end
  walk(world, input)
  for _, actor in ipairs(world:actors()) do
    if actor.data.route then patrol(actor) end
  end
  work_door(world)
  place_camera(world, input.aim)
end

---@param world carom.World
---@param draw carom.Draw
---@param input carom.Input
local function draw_overlay(world, draw, input)
  local data = world.data
  for _, actor in ipairs(world:actors()) do
    local head = actor.position + UP * 2.1
    if actor.data.health and not world:blocked(input.eye, head, { actors = false }) then
      local health = math.ceil(actor.data.health)
      draw:label(head, health .. "%", health < HEALTH and "orange" or "white")
    end
  end
  draw:text(12, 12, ("%s    guards down: %d"):format(world.tweaks.weapon, data.score), "white")
  draw:text(12, 36, "W A S D, Space: move    Click: fire    1 2 3: weapon    C: camera", "white")
  if data.player.blocked_by then draw:text(12, 60, "blocked: " .. data.player.blocked_by.reason, "orange") end
end

---@type carom.Scenario
return {
  map = "../../maps/courtyard.map.lua",
  camera = { mode = "look", fov_deg = 70 },
  projectiles = {
    shotgun = {
      speed = 120, pellets = 9, spread_deg = 4, max_distance = 60, color = "yellow",
      damage = 9, falloff = { { 10, 1 }, { 40, 0.3 } }, data = { knock = 0.6, reload = 0.6 },
    },
    rifle = {
      speed = 400, penetration = 1, damage = 55, damage_kept = 0.5, color = "cyan", data = { knock = 2, reload = 0.35 },
    },
    rocket = {
      speed = 25, radius = 0.1, gravity_scale = 0, lifetime = 4, color = "orange",
      damage = 120, blast_radius = 4, blast_damage = 120, blast_push = 12, data = { knock = 0, reload = 0.8 },
    },
  },
  tweaks = {
    weapon = { WEAPONS[1], choices = WEAPONS },
    third_person = { false },
    walk_speed = { 6, min = 1, max = 20, step = 0.5 },
    jump_speed = { 5, min = 1, max = 12, step = 0.5 },
  },
  setup = setup,
  tick = tick,
  draw = draw_overlay,
}
