-- How long three of the arsenal's weapons take to kill a soldier, with their spread and an unsteady hand. To plot that
-- against distance:
--
--     carom sweep time_to_kill.lua --vary distance=5:60:5 --seeds 25 --ticks 300 --plot time_to_kill.svg
local arsenal = require "arsenal"
local carom = require "carom"

local HEALTH, MOST_SECONDS = 100, 4.9

local WEAPONS = {
  { name = "rifle", interval = 0.1, lane = -8 },
  { name = "shotgun", interval = 0.8, lane = 0 },
  { name = "sniper", interval = 1.2, lane = 8 },
}

---@type table<string, carom.Part>
local SOLDIER = {
  head = { center = { 0, 1.65, 0 }, radius = 0.13, damage_scale = 4 },
  chest = { from = { 0, 1, 0 }, to = { 0, 1.28, 0 }, radius = 0.23 },
  legs = { from = { 0, 0.17, 0 }, to = { 0, 0.7, 0 }, radius = 0.17, damage_scale = 0.7 },
}

---Only the first call for a soldier counts. Measures that are named alike up to their dot share a chart.
---@param world carom.World
---@param soldier carom.Actor
local function finish(world, soldier)
  if soldier.data.seconds then return end
  soldier.data.seconds = world.time
  world:measure("time_to_kill." .. soldier.data.weapon, world.time)
end

---@param soldier carom.Actor
---@param bullet carom.Bullet
---@param hit carom.Hit
local function on_hit(soldier, bullet, hit)
  if bullet.kind ~= soldier.data.weapon then return end
  soldier.data.health = soldier.data.health - hit.damage
  if soldier.data.health <= 0 then finish(bullet.world, soldier) end
end

---Fires at the chest of a soldier of its own until he is dead.
---@param world carom.World
---@param weapon { name: string, interval: number, lane: number }
local function start_duel(world, weapon)
  local muzzle, feet = carom.vec3(weapon.lane, 1.5, 0), carom.vec3(weapon.lane, 0, -world.tweaks.distance)
  local data = { weapon = weapon.name, health = HEALTH }
  local soldier = world:actor { position = feet, kinematic = true, parts = SOLDIER, data = data, on_hit = on_hit }
  local aim = (feet + { 0, 1.25, 0 } - muzzle):normalized()
  local function fire()
    if soldier.data.seconds then return end
    local sway = math.rad(world.tweaks.sway_deg)
    local direction = aim + { world:random(-sway, sway), world:random(-sway, sway), 0 }
    world:fire(weapon.name, { position = muzzle, direction = direction })
  end
  fire()
  world:every(weapon.interval, fire)
  -- Leaving a survivor out would flatter the weapon, so he counts as killed when the time is up.
  world:after(MOST_SECONDS, function() finish(world, soldier) end)
end

local projectiles = {}
for _, weapon in ipairs(WEAPONS) do
  projectiles[weapon.name] = arsenal.projectiles[weapon.name]
end

---@type carom.Scenario
return {
  projectiles = projectiles,
  tweaks = { distance = { 25, min = 1, max = 200 }, sway_deg = { 0.3, min = 0, max = 5 } },
  camera = { position = { 0, 6, 10 }, target = { 0, 0, -15 } },

  setup = function(world)
    world:add(carom.mesh.box { min = { -20, -1, -210 }, max = { 20, 0, 5 } })
    for _, weapon in ipairs(WEAPONS) do
      start_duel(world, weapon)
    end
  end,

  draw = function(world, draw)
    for _, soldier in ipairs(world:actors()) do
      local data = soldier.data
      local state = data.health <= 0 and ("killed in %.2f s"):format(data.seconds) or ("%.0f left"):format(data.health)
      draw:label(soldier.position + { 0, 2.2, 0 }, data.weapon .. ": " .. state)
    end
  end,
}
