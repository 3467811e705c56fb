-- A firing range with seven weapons, none of which needs a hook. Copy the one that is nearest to yours.
-- Keys 1 to 7 choose a weapon, and a click fires it. Until you do, each is fired in turn.
local carom = require "carom"

local WEAPONS = { "rifle", "shotgun", "sniper", "grenade", "rocket", "missile", "flak" }

---@type table<string, carom.Rules>
local PROJECTILES = {
  -- Goes through wood, and loses speed and damage there.
  rifle = {
    speed = 880, ballistic_coefficient = 0.3, spread_deg = 0.15, lifetime = 2, color = "cyan",
    damage = 28, falloff = { { 30, 1 }, { 120, 0.6 } }, penetration = 0.3, speed_kept = 0.3, damage_kept = 0.2,
  },
  shotgun = {
    speed = 380, pellets = 9, spread_deg = 3, drag = 0.012, max_distance = 80, color = "yellow",
    damage = 11, falloff = { { 8, 1 }, { 40, 0.2 } },
  },
  -- A boat-tailed match bullet, as its maker describes it. It glances off at shallow angles.
  sniper = {
    speed = 853, drag_model = "g7", ballistic_coefficient = 0.232, lifetime = 4, color = "white",
    damage = 85, penetration = 1, speed_kept = 0.6, damage_kept = 0.5, bounciness = 0.3, ricochet_deg = 8,
  },
  -- `lifetime` is its fuse. Fire it with `rules = { lifetime = 1 }` to cook it.
  grenade = {
    speed = 19, radius = 0.08, drag = 0.003, inherit_velocity = 1, lifetime = 3, color = "#9be564",
    bounciness = 0.35, friction = 0.45, stop_speed = 1, blast_radius = 6, blast_damage = 130, blast_push = 9,
  },
  rocket = {
    speed = 20, thrust = 60, max_speed = 80, burn_time = 2, gravity_scale = 0, radius = 0.1, lifetime = 5,
    color = "orange", damage = 100, blast_radius = 4, blast_damage = 90, blast_push = 10,
  },
  -- Steers towards the shot's `target`.
  missile = {
    speed = 30, homing = 70, gravity_scale = 0, radius = 0.1, lifetime = 6, color = "magenta",
    proximity = 0.4, blast_radius = 3, blast_damage = 110, blast_push = 6,
  },
  -- Bursts as it passes near anyone, or at the end of its range.
  flak = {
    speed = 300, drag = 0.002, max_distance = 150, color = "pink",
    proximity = 2, blast_radius = 5, blast_damage = 70,
  },
}

---@type table<string, carom.Part>
local SOLDIER = {
  head = { center = { 0, 1.65, 0 }, radius = 0.13, damage_scale = 4 },
  chest = { from = { 0, 1, 0 }, to = { 0, 1.28, 0 }, radius = 0.23 },
  legs = { from = { 0, 0.17, 0 }, to = { 0, 0.7, 0 }, radius = 0.17, damage_scale = 0.7 },
}

local MUZZLE, HEALTH = carom.vec3(0, 1.5, 0), 100

---Which target each weapon is shown on.
local SHOWN_ON = { rifle = 2, shotgun = 1, sniper = 4, grenade = 1, rocket = 3, missile = 5, flak = 5 }

---@param world carom.World
---@param options carom.ActorOptions
---@return carom.Actor
local function add_target(world, options)
  options.parts, options.yaw_deg, options.data = SOLDIER, 180, { health = HEALTH, home = options.position }
  function options.on_hit(target, bullet, hit)
    local data = target.data
    data.health = (data.health > 0 and data.health or HEALTH) - hit.damage
    data.last = ("%s, %s: %.0f"):format(bullet.kind, hit.blast and "blast" or hit.part, hit.damage)
  end
  return world:actor(options)
end

---@param world carom.World
local function setup(world)
  world:material("grass", { color = "#6f8f5a", friction = 0.6 })
  world:material("wood", { color = "#b58a55", hardness = 1 })
  world:material("concrete", { color = "#9a9a96", hardness = 12 })
  world:add(carom.mesh.box { min = { -40, -1, -130 }, max = { 40, 0, 12 } }, { name = "ground", material = "grass" })
  world:add(carom.mesh.box { min = { -40, 0, -122 }, max = { 40, 12, -120 } }, { name = "butt", material = "concrete" })
  world:add(carom.mesh.box { min = { -4, 0, -20.1 }, max = { -1, 1.4, -20 } }, { name = "fence", material = "wood" })
  add_target(world, { position = { -8, 0, -13 } })
  add_target(world, { position = { -2.5, 0, -22 } })
  add_target(world, { position = { 8, 0, -35 } })
  add_target(world, { position = { 3, 0, -110 } })
  add_target(world, { position = { -12, 7, -45 }, kinematic = true, name = "flier" })
  world.data.shows_off = true
end

---The flier goes to and fro, and whoever was knocked away walks back.
---@param world carom.World
local function move_targets(world)
  for _, target in ipairs(world:actors()) do
    if target.kinematic then
      target:move { world.time % 8 < 4 and 6 or -6, 0, 0 }
    else
      local way = target.data.home - target.position
      target:move(way:length() > 0.2 and way:normalized() * 2 or { 0, 0, 0 })
    end
  end
end

---`aim` leads the target, and allows for the weapon's drag, its thrust and the wind.
---@param world carom.World
---@param weapon string
local function show_off(world, weapon)
  local target = world:actors()[SHOWN_ON[weapon]]
  local direction = weapon == "missile" and carom.direction(-40, 35) or world:aim(weapon, MUZZLE, target)
  world.tweaks.weapon = weapon
  if direction then world:fire(weapon, { position = MUZZLE, direction = direction, target = target }) end
end

---@param world carom.World
---@param input carom.Input
local function tick(world, input)
  move_targets(world)
  for number, weapon in ipairs(WEAPONS) do
    if input:pressed(tostring(number)) then world.tweaks.weapon, world.data.shows_off = weapon, false end
  end
  if input:pressed "mouse_left" then
    world.data.shows_off = false
    world:fire(world.tweaks.weapon, { position = input.eye, direction = input.aim, target = world:actors()[5] })
  elseif world.data.shows_off and world.tick % 40 == 0 then
    show_off(world, WEAPONS[world.tick // 40 % #WEAPONS + 1])
  end
end

---@param world carom.World
---@param draw carom.Draw
local function draw_overlay(world, draw)
  for _, target in ipairs(world:actors()) do
    local data = target.data
    if data.last then draw:label(target.position + { 0, 2.2, 0 }, data.last, data.health > 0 and "white" or "red") end
  end
  draw:text(12, 12, ("%s    1 to 7: weapon    Click: fire"):format(world.tweaks.weapon), "white")
end

---@type carom.Scenario
return {
  world = { wind = { 3, 0, 0 } },
  camera = { position = { 0, 3, 5 }, target = { 0, 2, -30 } },
  projectiles = PROJECTILES,
  tweaks = { weapon = { WEAPONS[1], choices = WEAPONS } },
  setup = setup,
  tick = tick,
  draw = draw_overlay,
}
