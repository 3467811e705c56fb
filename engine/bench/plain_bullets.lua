-- Great numbers of plain bullets over the hills. A steady number are in flight: those that end are replaced.
local carom = require "carom"
local loops = require "loops"
local measure = require "carom.bench.measure"
local report = require "report"
local workloads = require "carom.bench.workloads"

local LIFETIME, GRAVITY = 3, 9.81

---The bullets are let in over the first half of the warm-up, so that they do not all land together.
local WARM_UP_TICKS, TIMED_TICKS, BATCHES = 240, 10, 16

---@param sampler carom.Sampler
---@param gravity_scale number
---@param count integer
---@return carom.Batch
local function shots_for(sampler, gravity_scale, count)
  return workloads.batch(sampler, workloads.shots(workloads.bullet_speed(sampler), GRAVITY * gravity_scale), count)
end

---@param step fun(count: integer): integer tops the bullets up to `count` and does a tick; returns how many are new
---@param count integer
---@return fun() run does the timed ticks
---@return fun(): number mean_flight in ticks, over the runs so far
local function warmed_up(step, count)
  for tick = 1, WARM_UP_TICKS do
    step(math.min(count, 2 * count * tick // WARM_UP_TICKS))
  end
  local ticks, replaced = 0, 0
  local function run()
    for _ = 1, TIMED_TICKS do
      ticks, replaced = ticks + 1, replaced + step(count)
    end
  end
  return run, function() return count * ticks / replaced end
end

---@param sampler carom.Sampler
---@param count integer
---@param rules carom.Rules
---@param actors? integer
---@return fun(count: integer): integer
local function carom_step(sampler, count, rules, actors)
  local world, batches = carom.world { threads = 1 }, {}
  world:add(sampler.index.mesh)
  rules.speed, rules.lifetime = workloads.bullet_speed(sampler), LIFETIME
  world:define("round", rules)
  for _ = 1, actors or 0 do
    local place = sampler:point() * 0.6
    local feet = assert(world:ground { place.x, sampler.max.y, place.z }).point
    world:actor({ position = feet }):move(carom.direction(sampler.dice:random(0, 360)) * 5)
  end
  for number = 1, BATCHES do
    batches[number] = shots_for(sampler, rules.gravity_scale, count // 40)
  end
  local fired = 0
  return function(wanted)
    local missing = wanted - world:stats().bullets
    for left = missing, 1, -#batches[1] do
      fired = fired + 1
      world:fire_batch("round", batches[fired % BATCHES + 1], { count = math.min(left, #batches[1]) })
    end
    world:step()
    return missing
  end
end

---@param sampler carom.Sampler
---@param count integer
---@param gravity_scale number
---@param in_packets boolean
---@return fun(count: integer): integer
local function embree_step(sampler, count, gravity_scale, in_packets)
  local embree = loops.embree(sampler.index.mesh):build()
  local shots = loops.peer_batch(shots_for(sampler, gravity_scale, count // 5))
  local flight = { speed = workloads.bullet_speed(sampler), gravity = GRAVITY * gravity_scale, lifetime = LIFETIME }
  return function(wanted)
    flight.count, flight.in_packets = wanted, in_packets
    return embree:step(shots, flight)
  end
end

---@param sampler carom.Sampler
---@param effort bench.Effort
---@param gravity_scale number
---@return string[]
local function race_row(sampler, effort, gravity_scale)
  local count = effort.count // 2
  local run, mean_flight = warmed_up(carom_step(sampler, count, { gravity_scale = gravity_scale }), count)
  local run_single = warmed_up(embree_step(sampler, count, gravity_scale, false), count)
  local run_packets = warmed_up(embree_step(sampler, count, gravity_scale, true), count)
  local ours, single, packets = measure.race(effort.repeats, { run, run_single, run_packets })
  local scale, flight = 1e3 / TIMED_TICKS, gravity_scale == 0 and "Straight" or "Gravity"
  flight = ("%s, for %.0f ticks"):format(flight, mean_flight())
  return { report.count(count), flight, report.race(scale * ours, scale * math.min(single, packets)), "" }
end

---@param effort bench.Effort
return function(effort)
  local sampler, count = workloads.sampler(carom.index.bvh(workloads.terrain(100))), effort.count // 2
  local rows = { race_row(sampler, effort, 0), race_row(sampler, effort, 1) }
  local function add(name, bullets, rules, actors)
    local step = carom_step(sampler, bullets, rules, actors)
    local before = loops.allocated_bytes()
    local run = warmed_up(step, bullets)
    local bytes = (loops.allocated_bytes() - before) / bullets
    local ms = 1e3 * measure.race(effort.repeats, { run }) / TIMED_TICKS
    rows[#rows + 1] = { report.count(bullets), name, report.figure(ms), bytes > 0 and ("%.0f"):format(bytes) or "" }
  end
  add("Gravity and a `drag` of 0.002", count, { gravity_scale = 1, drag = 0.002 })
  add("Gravity, with an `on_hit` hook", count, { gravity_scale = 1, on_hit = function() end })
  add("Gravity, with 100 walking actors", count, { gravity_scale = 1 }, 100)
  add("Straight", 10 * count, { gravity_scale = 0 })
  add("Gravity", 10 * count, { gravity_scale = 1 })
  report.table("Plain bullets over the hills", { "Bullets", "Flight", "ms a tick", "Bytes a bullet" }, rows)
end
