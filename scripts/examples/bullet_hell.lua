-- 50,000 bullets in patterns. They are fired by batch and have no hooks, so a tick touches only those that are due.
local carom = require "carom"

local ARENA_RADIUS = 100
local MOST_IN_A_VOLLEY = 2000

---@class Emitter
---@field kind string
---@field position carom.Vec3
---@field yaw_deg fun(share: number, time: number): number where the bullet goes that is so far through a volley

---@type Emitter[]
local EMITTERS = {
  {
    kind = "spiral",
    position = carom.vec3(0, 1, 0),
    yaw_deg = function(share, time)
      local arm, across = math.modf(share * 7)
      return arm * 360 / 7 + across * 6 + time * 35
    end,
  },
  {
    kind = "wave",
    position = carom.vec3(-45, 1.5, 0),
    yaw_deg = function(share, time)
      local arm, across = math.modf(share * 12)
      return arm * 30 + across * 2 + carom.direction(time * 110).x * 14
    end,
  },
  {
    kind = "burst",
    position = carom.vec3(45, 2, 0),
    yaw_deg = function(share, time)
      local arm, across = math.modf(share * 5)
      return arm * 72 + across * 5 - time * 60
    end,
  },
}

local LIFETIME = 8

---@param world carom.World
---@param emitter Emitter
---@param count integer
local function volley(world, emitter, count)
  local batch = world.data.batch
  for number = 1, count do
    local direction = carom.direction(emitter.yaw_deg((number - 1) / count, world.time))
    batch:set(number, emitter.position, emitter.position + direction)
  end
  world:fire_batch(emitter.kind, batch, { count = count })
end

---@param speed number
---@param color string
---@return carom.Rules
local function bullet(speed, color)
  return { speed = speed, color = color, gravity_scale = 0, bounciness = 1, lifetime = LIFETIME }
end

---@type carom.Scenario
return {
  projectiles = { spiral = bullet(12, "#ff5fa2"), wave = bullet(7, "#5fd7ff"), burst = bullet(8, "#ffd75f") },
  tweaks = { bullets = { 50000, min = 1000, max = 500000, step = 1000 } },
  camera = { position = { 30, 160, 120 }, target = { 30, 0, 18 } },

  setup = function(world)
    world:material("floor", { color = "#1c2030" })
    world:material("wall", { color = "#4a5578" })
    local reach = ARENA_RADIUS + 6
    world:add(carom.mesh.box { min = { -reach, -1, -reach }, max = { reach, 0, reach } }, { material = "floor" })
    local wall = carom.mesh.box { min = { -28, 0, -ARENA_RADIUS - 2 }, max = { 28, 4, -ARENA_RADIUS } }
    for side = 1, 12 do
      world:add(wall, { material = "wall", rotation_deg = { 0, side * 30, 0 } })
    end
    world.data.batch = carom.batch(MOST_IN_A_VOLLEY)
  end,

  tick = function(world)
    local each_tick = world.tweaks.bullets / (LIFETIME * world.tick_rate * #EMITTERS)
    for _, emitter in ipairs(EMITTERS) do
      volley(world, emitter, math.min(math.ceil(each_tick), MOST_IN_A_VOLLEY))
    end
  end,
}
