-- Reference flights: a few shots of each projectile among plain boxes, for a port of its rules to be tested against.
local copy = require "carom.copy"
local native = require "carom.native"
local text = require "carom.text"
local worlds = require "carom.world"

local flights = {}

local MOST_SECONDS, MOST_HITS = 120, 16

---@class carom.FlightBox
---@field min number[]
---@field max number[]
---@field material? string

---@class carom.ReferenceFlight
---@field name string
---@field projectile? string
---@field shot carom.Shot
---@field boxes carom.FlightBox[]
---@field samples? table[]
---@field hits? table[]
---@field rest_time? number
---@field finish? table

---Whether a bullet could tell the material from none.
---@param material table
---@return boolean
local function matters(material)
  for _, field in ipairs(native.material_fields) do
    local value = material[field.name]
    if value ~= nil and (field.name ~= "hardness" or value ~= 1) then return true end
  end
  return false
end

---Two shots in the open, one at a floor, and one through or off a plate of each material that has rules.
---@param rules table
---@param materials table<string, table>
---@return carom.ReferenceFlight[]
local function plans_for(rules, materials)
  local function plan(name, yaw_deg, pitch_deg, boxes)
    local shot = { position = { 0, 1.5 + rules.radius, 0 }, direction = native.direction(yaw_deg, pitch_deg) }
    return { name = name, shot = shot, boxes = boxes }
  end
  local function floor(material) return { min = { -2000, -1, -2000 }, max = { 2000, 0, 2000 }, material = material } end
  local plans = { plan("level", 0, 0, {}), plan("lob", -60, 45, {}), plan("floor", 0, -20, { floor() }) }
  if rules.homing > 0 then
    plans[#plans + 1] = plan("homing", 0, 0, {})
    plans[#plans].shot.target = { 20, 10, -60 }
  end
  for _, name in ipairs(text.sorted_keys(materials)) do
    local face = -2 - rules.radius
    local plate = { min = { -20, 0, face - 0.0625 }, max = { 20, 20 + rules.radius, face }, material = name }
    plans[#plans + 1] = matters(materials[name]) and plan("plate of " .. name, 15, -5, { floor(name), plate }) or nil
  end
  return plans
end

---@param bullet carom.Bullet
---@return table
local function state_of(bullet)
  return { time = bullet.age, position = bullet.position, velocity = bullet.velocity, distance = bullet.distance }
end

---The rules alone, without spread and without the script's hooks, which no port has. Its own hooks fill in the flight.
---@param rules table
---@param flight carom.ReferenceFlight
---@return table
local function observed(rules, flight)
  local plain = {}
  for name, value in pairs(rules) do
    if type(value) ~= "function" then plain[name] = value end
  end
  plain.spread_deg, plain.pellets, plain.data = 0, 1, nil
  function plain.on_hit(bullet, hit)
    if #flight.hits < MOST_HITS then table.insert(flight.hits, { time = bullet.age, hit = hit }) end
  end
  function plain.on_rest(bullet) flight.rest_time = flight.rest_time or bullet.age end
  function plain.on_end(bullet, reason)
    flight.finish = state_of(bullet)
    flight.finish.reason = reason
  end
  return plain
end

---Flies a plan, and fills in what happened. Samples are taken after 1, 2, 4, 8 ticks and so on, so that the first
---which a port gets wrong says how soon it went astray.
---@param flight carom.ReferenceFlight
---@param options carom.WorldOptions
---@param rules table
---@param materials table<string, table>
local function fly(flight, options, rules, materials)
  local world = worlds.new(options)
  for _, box in ipairs(flight.boxes) do
    if box.material then world:material(box.material, materials[box.material]) end
    world:add(native.new_box { min = box.min, max = box.max }, { material = box.material, layers = rules.layer })
  end
  flight.samples, flight.hits = {}, {}
  local bullet, tick = world:fire(observed(rules, flight), copy(flight.shot)), 1
  while bullet.alive and tick <= MOST_SECONDS * world.tick_rate do
    world:step(tick - world.tick)
    local sample = state_of(bullet)
    sample.tick, tick = tick, 2 * tick
    flight.samples[#flight.samples + 1] = bullet.alive and sample or nil
  end
  for number, contact in ipairs(flight.hits) do
    local hit = contact.hit
    flight.hits[number] = {
      time = contact.time, point = hit.point, normal = hit.normal, velocity = hit.velocity,
      response = hit.response, damage = hit.damage,
    }
  end
end

---@param options carom.WorldOptions
---@param projectiles table<string, table> their rules, by name
---@param materials table<string, table>
---@return carom.ReferenceFlight[]
function flights.of(options, projectiles, materials)
  local all = {}
  for _, name in ipairs(text.sorted_keys(projectiles)) do
    for _, flight in ipairs(plans_for(projectiles[name], materials)) do
      flight.projectile, all[#all + 1] = name, flight
      fly(flight, options, projectiles[name], materials)
    end
  end
  return all
end

return flights
