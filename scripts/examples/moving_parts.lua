-- Things that turn, water, and targets with heads. A turret fires through a fan, at a swinging door and into a pool,
-- while a target rides a turntable. Click to fire too.
local carom = require "carom"

local TURRET = carom.vec3(0, 1.6, 9)
local MARKS = { { -6.7, 1.75, -4 }, { -1.2, 1.2, -4 }, { 7, -0.4, 2 }, { 5, 1.8, -6 } }

---@type table<string, carom.Part>
local GUARD = {
  head = { center = { 0, 1.65, 0 }, radius = 0.15, damage_scale = 4 },
  body = { from = { 0, 0.3, 0 }, to = { 0, 1.2, 0 }, radius = 0.28 },
  shield = { min = { -0.35, 0.5, -0.5 }, max = { 0.35, 1.4, -0.45 }, material = "steel", damage_scale = 0 },
}

---@param world carom.World
---@param min carom.Vector
---@param max carom.Vector
---@param options carom.BodyOptions
---@return carom.Body
local function add_box(world, min, max, options)
  return world:add(carom.mesh.box { min = min, max = max }, options)
end

---@param world carom.World
---@param position carom.Vector
---@param yaw_deg number
local function add_guard(world, position, yaw_deg)
  world:actor {
    position = position, yaw_deg = yaw_deg, parts = GUARD,
    on_hit = function(guard, _, hit) guard.data.last = ("%s: %.0f"):format(hit.part, hit.damage) end,
  }
end

---The floor is laid around a pit, which the water fills.
---@param world carom.World
local function add_pool(world)
  for _, slab in ipairs { { -12, -10, 4, 11 }, { 4, -10, 12, -1 }, { 4, 5, 12, 11 }, { 10, -1, 12, 5 } } do
    add_box(world, { slab[1], -3, slab[2] }, { slab[3], 0, slab[4] }, { material = "tile" })
  end
  add_box(world, { 4, -3, -1 }, { 10, -2, 5 }, { material = "tile" })
  world:volume({ min = { 4, -2, -1 }, max = { 10, -0.3, 5 } }, {
    name = "pool", drag = 1.5, gravity_scale = 0.3, liquid = true,
    on_enter = function(thing) world.data.splash = thing.position end,
  })
end

---@param world carom.World
local function setup(world)
  world:material("tile", { color = "#8d949c" })
  world:material("steel", { color = "#c9ced6", bounciness = 0.6 })
  world:material("wood", { color = "#b58a55" })
  add_pool(world)

  local fan = add_box(world, { -1.6, -0.25, -0.03 }, { 1.6, 0.25, 0.03 }, {
    name = "fan", material = "steel", position = { -6, 1.8, 0 },
  })
  fan:spin { 0, 0, 540 }
  add_guard(world, { -6.7, 0, -4 }, 90)

  -- Its pivot is its hinge, and it turns back every two seconds.
  local door = add_box(world, { -2, 0, -4.05 }, { 0, 2.4, -3.95 }, {
    name = "door", material = "wood", pivot = { -2, 0, -4 },
  })
  door:spin { 0, -45, 0 }
  world:every(2, function() door:spin(-door.spin_rate) end)

  add_box(world, { -2, 0, -2 }, { 2, 0.2, 2 }, { name = "turntable", material = "wood", position = { 5, 0, -6 } })
    :spin { 0, 40, 0 }
  add_guard(world, { 5.3, 0.2, -6 }, 180)
end

---@type carom.Scenario
return {
  camera = { position = { 3.5, 8, 16 }, target = { 3.5, 0.5, -1 } },
  projectiles = { ball = { speed = 30, radius = 0.05, damage = 25, bounciness = 0.4, friction = 0.3, lifetime = 3 } },
  setup = setup,

  tick = function(world, input)
    if input:pressed "mouse_left" then world:fire("ball", { position = input.eye, direction = input.aim }) end
    local direction = world.tick % 13 == 0 and world:aim("ball", TURRET, MARKS[world.tick // 13 % #MARKS + 1])
    if direction then world:fire("ball", { position = TURRET, direction = direction }) end
  end,

  draw = function(world, draw)
    draw:sphere(TURRET, 0.25, "white")
    if world.data.splash then draw:sphere(world.data.splash, 0.2, "cyan") end
    for _, guard in ipairs(world:actors()) do
      if guard.data.last then draw:label(guard.position + { 0, 2.2, 0 }, guard.data.last, "white") end
    end
  end,
}
