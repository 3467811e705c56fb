-- A weapon's drop, drift, time, speed and damage against distance. The engine works them out: the round is fired level
-- in an empty world with the same gravity and air, through a row of screens that note it as it passes.
local copy = require "carom.copy"
local native = require "carom.native"
local worlds = require "carom.world"

local vec3 = native.new_vec3

local range_card = {}

---Each list has an entry for each distance, which is false where the round does not get that far.
---@class carom.RangeCard
---@field distance number[] along the line of fire
---@field drop (number|false)[] below that line
---@field drift (number|false)[] to its right
---@field time (number|false)[]
---@field speed (number|false)[]
---@field damage (number|false)[]

range_card.QUANTITIES = {
  { name = "drop", unit = "m" }, { name = "drift", unit = "m" }, { name = "time", unit = "s" },
  { name = "speed", unit = "m/s" }, { name = "damage" },
}

local SCREENS, TICK_RATE, MOST_SECONDS, USUAL_SECONDS = 50, 10, 120, 1.5
local ORIGIN, AHEAD = vec3(), vec3(0, 0, -1)

---All that a card depends on.
---@class carom.RangeTrial
---@field rules table
---@field air table options of a world in which the round is fired towards -Z

---@param world carom.World
---@param kind string
---@param heading? carom.Vec3 the level unit direction to fire in, which matters in a wind; -Z by default
---@return carom.RangeTrial
function range_card.trial(world, kind, heading)
  local rules = world:rules(kind)
  for name in pairs(rules) do
    if name:find("^on_") then rules[name] = nil end
  end
  rules.spread_deg, rules.pellets, rules.radius, rules.layer, rules.data, rules.color = nil, nil, nil, nil, nil, nil
  heading = heading or AHEAD
  local right = heading:cross { 0, 1, 0 }
  local function turned(vector) return vec3(vector:dot(right), vector.y, -vector:dot(heading)) end
  local air = {
    gravity = turned(world.gravity), wind = turned(world.wind), air_density = world.air_density,
    sound_speed = world.sound_speed, tick_rate = TICK_RATE, index = "bvh",
  }
  return { rules = rules, air = air }
end

---A round distance that the weapon covers in about a second and a half, or before it ends.
---@param trial carom.RangeTrial
---@return number
function range_card.usual_distance(trial)
  local world = worlds.new(trial.air)
  local bullet = world:fire(trial.rules, { position = ORIGIN, direction = AHEAD })
  world:step(math.floor(USUAL_SECONDS * TICK_RATE))
  local reached = math.max(-bullet.position.z, 1)
  local step = 10 ^ math.floor(math.log(reached / 2, 10))
  return math.floor(reached / step + 1e-6) * step
end

---@param distances number[]
---@return carom.Mesh screens two triangles for each distance but the first
local function screens_at(distances)
  local vertices, faces, side = {}, {}, math.min(1e3 * distances[#distances], 1e6)
  for number = 2, #distances do
    local z, first = -distances[number], #vertices + 1
    local corners = { { -side, -side, z }, { side, -side, z }, { side, side, z }, { -side, side, z } }
    table.move(corners, 1, 4, first, vertices)
    faces[number - 1] = { first, first + 1, first + 2, first + 3 }
  end
  return require("carom").mesh.new { vertices = vertices, faces = faces }
end

---@param trial carom.RangeTrial
---@param distance number
---@return carom.RangeCard
function range_card.measure(trial, distance)
  local card = { distance = {}, drop = {}, drift = {}, time = {}, speed = {}, damage = {} }
  for number = 1, SCREENS + 1 do
    card.distance[number] = distance * (number - 1) / SCREENS
    for _, quantity in ipairs(range_card.QUANTITIES) do
      card[quantity.name][number] = false
    end
  end
  local function note(number, bullet, damage)
    if card.time[number] then return end
    card.drop[number], card.drift[number] = 0 - bullet.position.y, bullet.position.x
    card.time[number], card.speed[number], card.damage[number] = bullet.age, bullet.velocity:length(), damage
  end
  local world, rules = worlds.new(trial.air), copy(trial.rules)
  function rules.on_hit(bullet, hit)
    note((hit.triangle + 1) // 2 + 1, bullet, hit.damage)
    return "ignore"
  end
  world:add(screens_at(card.distance))
  local bullet = world:fire(rules, { position = ORIGIN, direction = AHEAD })
  note(1, bullet, rules.damage * (rules.falloff and rules.falloff[1][2] or 1))
  while bullet.alive and not card.time[SCREENS + 1] and world.time < MOST_SECONDS do
    world:step()
  end
  return card
end

return range_card
