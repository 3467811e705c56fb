-- What real weapons cost in a level: a flight of each kind, and crowds of them.
local carom = require "carom"
local loops = require "loops"
local measure = require "carom.bench.measure"
local report = require "report"
local system = require "carom.system"

local weapons = {}

local LIFETIME, WARM_UP_TICKS, TIMED_TICKS, BATCHES = 3, 200, 20, 64

---Embree flies those that are `raced`, as points with the same speed and drag.
local FLIGHTS = {
  { name = "50 m/s", rules = { speed = 50 }, raced = true },
  { name = "50 m/s, `drag` 0.002", rules = { speed = 50, drag = 0.002 }, raced = true },
  { name = "850 m/s, `drag` 0.001", rules = { speed = 850, drag = 0.001 }, raced = true },
  {
    name = "850 m/s, G7 of 0.25 in a wind of 5 m/s",
    rules = { speed = 850, ballistic_coefficient = 0.25, drag_model = "g7" },
    wind = { 5, 0, 0 },
  },
  { name = "850 m/s, `drag` 0.001, `penetration` 0.6", rules = { speed = 850, drag = 0.001, penetration = 0.6 } },
  { name = "A grenade", rules = { speed = 18, radius = 0.08, bounciness = 0.5, friction = 0.3 } },
  { name = "30 m/s, `homing` 40", rules = { speed = 30, homing = 40 } },
  { name = "The same, with `thrust` 30 to 60 m/s", rules = { speed = 30, homing = 40, thrust = 30, max_speed = 60 } },
}

---Draws its shots beforehand. Homing shots need a target each, so they cannot go by batch.
---@param world carom.World
---@param level bench.Level
---@param name string
---@param rules carom.Rules
---@param usual integer how many are usually fired at a time
---@return fun(count: integer) fire
local function gun(world, level, name, rules, usual)
  rules.lifetime = rules.lifetime or LIFETIME
  world:define(name, rules)
  local shots, fired = {}, 0
  for number = 1, rules.homing and BATCHES * usual or BATCHES do
    local from, to = level:shot()
    local target = level:floor_point() + { 0, 1, 0 }
    shots[number] = rules.homing and { position = from, direction = to - from, target = target } or level:shots(usual)
  end
  return function(count)
    for left = count, 1, rules.homing and -1 or -usual do
      fired = fired % #shots + 1
      if rules.homing then
        world:fire(name, shots[fired])
      else
        world:fire_batch(name, shots[fired], { count = math.min(left, usual) })
      end
    end
  end
end

---@param tick fun()
---@param ticks? integer how many each run does
---@return fun() run
local function warmed_up(tick, ticks)
  for _ = 1, WARM_UP_TICKS do
    tick()
  end
  return function()
    for _ = 1, ticks or TIMED_TICKS do
      tick()
    end
  end
end

---@param level bench.Level
---@param flight table
---@param count integer the shots of each tick
---@return fun() run
---@return carom.World
local function firing(level, flight, count)
  local world = carom.world { wind = flight.wind, threads = 1 }
  world:load(level.path)
  level.dice = carom.world()
  local fire = gun(world, level, "round", flight.rules, count)
  return warmed_up(function()
    fire(count)
    world:step()
  end), world
end

---Embree keeps as many bullets in the air as Carom has, and replaces those that end.
---@param level bench.Level
---@param rules carom.Rules
---@param bullets integer
---@param in_packets boolean
---@return fun() run
---@return fun(): number flights in one run, on average
local function embree_firing(level, rules, bullets, in_packets)
  local embree, shots = loops.embree(level.mesh):build(), loops.peer_batch(level:shots(4 * bullets))
  local flight =
    { speed = rules.speed, drag = rules.drag, gravity = 9.81, lifetime = LIFETIME, in_packets = in_packets }
  local ticks, ended = 0, 0
  local run = warmed_up(function()
    flight.count = math.min(bullets, (ticks + 1) * bullets // (60 * LIFETIME))
    local count = embree:step(shots, flight)
    ticks = ticks + 1
    if ticks > WARM_UP_TICKS then ended = ended + count end
  end)
  return run, function() return ended * TIMED_TICKS / (ticks - WARM_UP_TICKS) end
end

---@param level bench.Level
---@param effort bench.Effort
function weapons.flights(level, effort)
  local rows, count = {}, effort.count // 1000
  for number, flight in ipairs(FLIGHTS) do
    local run, world = firing(level, flight, count)
    local runs, flights = { run }, {}
    for i = 1, flight.raced and 2 or 0 do
      runs[i + 1], flights[i] = embree_firing(level, flight.rules, world:stats().bullets + 1, i == 2)
    end
    world:reset_stats()
    local seconds, single, packets = measure.race(effort.repeats, runs)
    local ours = 1e6 * seconds / (count * TIMED_TICKS)
    local theirs = single and 1e6 * math.min(single / flights[1](), packets / flights[2]())
    local queries = world:stats().queries / (count * TIMED_TICKS * effort.repeats)
    rows[number] = { flight.name, theirs and report.race(ours, theirs) or report.figure(ours), report.figure(queries) }
  end
  report.table("Flights in " .. level.name, { "Rules", "µs a flight", "Queries" }, rows)
end

---The flights of scripts/examples/arsenal.lua, each after its percentage of a crowd's shots: the rifle, a pellet of
---the shotgun, the sniper's rifle, the grenade, the rocket, the missile and the flak shell.
local ARSENAL = {
  { 60, { speed = 880, ballistic_coefficient = 0.3, lifetime = 2, penetration = 0.3, speed_kept = 0.3 } },
  { 24, { speed = 380, drag = 0.012, max_distance = 80 } },
  { 6, { speed = 853, drag_model = "g7", ballistic_coefficient = 0.232, lifetime = 4, penetration = 1 } },
  {
    4,
    { speed = 19, radius = 0.08, drag = 0.003, bounciness = 0.35, friction = 0.45, stop_speed = 1, blast_radius = 6 },
  },
  { 2, { speed = 20, thrust = 60, max_speed = 80, burn_time = 2, gravity_scale = 0, radius = 0.1, blast_radius = 4 } },
  { 2, { speed = 30, homing = 70, gravity_scale = 0, radius = 0.1, proximity = 0.4, blast_radius = 3 } },
  { 2, { speed = 300, drag = 0.002, max_distance = 150, proximity = 2, blast_radius = 5 } },
}

---A head, a chest, a belly, a shield, and limbs of two parts each.
local PARTS = {
  head = { center = { 0, 1.65, 0 }, radius = 0.12, damage_scale = 4 },
  chest = { from = { 0, 1.2, 0 }, to = { 0, 1.35, 0 }, radius = 0.2 },
  belly = { from = { 0, 0.9, 0 }, to = { 0, 1.05, 0 }, radius = 0.18 },
  shield = { min = { -0.25, 0.7, -0.35 }, max = { 0.25, 1.4, -0.3 } },
}
for side = -1, 1, 2 do
  for name, limb in pairs {
    arm = { 0.28, 1.4, 1.1 },
    hand = { 0.3, 1.1, 0.8 },
    thigh = { 0.1, 0.85, 0.5 },
    shin = { 0.1, 0.5, 0.1 },
  } do
    local x = side * limb[1]
    PARTS[name .. side] = { from = { x, limb[2], 0 }, to = { x, limb[3], 0 }, radius = 0.07 }
  end
end

---@class bench.Battle
---@field bullets integer how many are kept in the air
---@field threads integer
---@field actors? integer
---@field parts? table
---@field entities? boolean

---@param world carom.World
---@param level bench.Level
---@param battle bench.Battle
---@return fun() walk turns some of the actors
local function add_walkers(world, level, battle)
  local actors, turned = {}, 0
  local function turn()
    turned = turned + 1
    local actor, yaw = actors[turned % #actors + 1], world:random(0, 360)
    actor:turn(yaw)
    actor:move(carom.direction(yaw) * 5)
  end
  for number = 1, battle.actors or 0 do
    actors[number] = world:actor { position = level:floor_point() + { 0, 0.1, 0 }, parts = battle.parts }
  end
  for _ = 1, #actors do
    turn()
  end
  return actors[1] and turn or function() end
end

---@param level bench.Level
---@param battle bench.Battle
---@return fun() tick tops the bullets up, and steps
---@return carom.World
---@return fun(): number shots in a tick, lately
local function arsenal_battle(level, battle)
  level.dice = carom.world()
  local world, guns, ticks, shots = carom.world { threads = battle.threads }, {}, 0, 0
  world:load(level.path, { entities = battle.entities })
  local walk = add_walkers(world, level, battle)
  for number, kind in ipairs(ARSENAL) do
    guns[number] = gun(world, level, "kind " .. number, kind[2], 1 + battle.bullets * kind[1] // 10000)
  end
  local function tick()
    ticks = ticks + 1
    local missing = math.min(battle.bullets, ticks * battle.bullets // 100) - world:stats().bullets
    shots = 0.95 * shots + 0.05 * missing
    for number, kind in ipairs(ARSENAL) do
      guns[number](math.floor(missing * kind[1] / 100 + world:random(0, 1)))
    end
    walk()
    world:step()
  end
  return tick, world, function() return shots end
end

---@param level bench.Level
---@param effort bench.Effort
---@return string[]
local function thread_row(level, effort)
  local one_tick, one_world = arsenal_battle(level, { bullets = effort.count // 2, threads = 1 })
  local two_tick, two_world = arsenal_battle(level, { bullets = effort.count // 2, threads = 2 })
  local one, two = measure.race(effort.repeats, { warmed_up(one_tick, 5), warmed_up(two_tick, 5) }, system.clock)
  assert(one_world:hash() == two_world:hash(), "two threads gave another hash")
  local figures = ("%s / %s ms a tick: %s"):format(
    report.figure(200 * one),
    report.figure(200 * two),
    report.times(one / two)
  )
  return { report.count(effort.count // 2) .. " bullets, on one thread / on two", level.name, figures }
end

---@param level bench.Level
---@param effort bench.Effort
---@return string[]
local function match_row(level, effort)
  local battle = { bullets = effort.count // 2, threads = 2, actors = 64, parts = PARTS, entities = true }
  local tick, _, shots = arsenal_battle(level, battle)
  local seconds = measure.race(effort.repeats, { warmed_up(tick, 5) }, system.clock)
  local figures = ("%s ms a tick, with %s new shots in each"):format(
    report.figure(200 * seconds),
    report.count(math.floor(shots()))
  )
  return {
    ("A match: %s bullets, 64 actors with parts, two threads"):format(report.count(battle.bullets)),
    level.name,
    figures,
  }
end

---@param level bench.Level
---@param effort bench.Effort
---@return string[]
local function parts_row(level, effort)
  local bullets = effort.count // 20
  local function run(parts)
    return warmed_up((arsenal_battle(level, { bullets = bullets, threads = 1, actors = 64, parts = parts })))
  end
  local capsules, parts = measure.race(effort.repeats, { run(nil), run(PARTS) })
  local function ms(seconds) return report.figure(1e3 * seconds / TIMED_TICKS) end
  local figures = ("%s / %s ms a tick: %s"):format(ms(parts), ms(capsules), report.times(parts / capsules))
  return { report.count(bullets) .. " bullets and 64 actors, of 12 parts / as capsules", level.name, figures }
end

---@param level bench.Level
---@param effort bench.Effort
---@return string[]
local function snapshot_row(level, effort)
  local tick, world = arsenal_battle(level, { bullets = 1000, threads = 1, actors = 64 })
  warmed_up(tick)
  local seconds = measure.race(effort.repeats, {
    function()
      for _ = 1, 20 do
        world:restore(world:snapshot())
      end
    end,
  })
  return {
    "A snapshot and a restore of 1,000 bullets and 64 actors",
    level.name,
    report.figure(1e3 * seconds / 20) .. " ms",
  }
end

---@param levels bench.Level[]
---@param effort bench.Effort
function weapons.crowds(levels, effort)
  local rows = { thread_row(levels[1], effort), parts_row(levels[1], effort) }
  for _, make_row in ipairs { match_row, snapshot_row } do
    for number = 1, math.min(#levels, 2) do
      collectgarbage()
      rows[#rows + 1] = make_row(levels[number], effort)
    end
  end
  report.table("Crowds of the arsenal's bullets", { "Work", "Level", "" }, rows)
end

---Each sets a crate going, and may return what to do to it on every tick.
local EDITS = {
  {
    "placed anew on every tick",
    function(crate, world)
      return function() crate:place(crate.position + carom.direction(world:random(0, 360)) * 0.1) end
    end,
  },
  { "moving", function(crate, world) crate:move(carom.direction(world:random(0, 360)) * 2) end },
  { "spinning", function(crate, world) crate:spin { 0, world:random(45, 180), 0 } end },
}

---@param level bench.Level
---@param bullets integer
---@param start fun(crate: carom.Body, world: carom.World): fun()?
---@return fun() run
local function among_crates(level, bullets, start)
  local world, edits = carom.world { threads = 1 }, {}
  world:load(level.path)
  world:define("round", { speed = 50, lifetime = LIFETIME })
  local crate, shots = carom.mesh.box { min = { -0.5, 0, -0.5 }, max = { 0.5, 1, 0.5 } }, level:shots(bullets)
  for _ = 1, bullets // 10 do
    local place = level:floor_point()
      + { level.dice:random(-20, 20), level.dice:random(0, 20), level.dice:random(-20, 20) }
    edits[#edits + 1] = start(world:add(crate, { position = place }), world)
  end
  return warmed_up(function()
    world:fire_batch("round", shots, { count = math.min(bullets - world:stats().bullets, bullets // 20) })
    for _, edit in ipairs(edits) do
      edit()
    end
    world:step()
  end, 5)
end

---@param level bench.Level
---@param effort bench.Effort
function weapons.edits(level, effort)
  local rows, few = {}, effort.count // 40
  for number, edit in ipairs(EDITS) do
    local small, large =
      measure.race(effort.repeats, { among_crates(level, few, edit[2]), among_crates(level, 10 * few, edit[2]) })
    rows[number] = { edit[1], report.figure(200 * small), report.figure(200 * large), report.times(large / small) }
    collectgarbage()
  end
  local function heading(bullets)
    return ("%s bullets, %s crates"):format(report.count(bullets), report.count(bullets // 10))
  end
  report.table(
    "Edited bodies in " .. level.name .. ", ms a tick",
    { "Crates that are", heading(few), heading(10 * few), "" },
    rows
  )
end

return weapons
