-- A firing range for the bullet specs.
local carom = require "carom"

local range = {}

range.INDEXES = { "brute", "quadrants", "grid", "octree", "bvh" }
range.DETECTIONS = { "countdown", "every_tick", "once" }

function range.box(world, min, max, options)
  return world:add(carom.mesh.box { min = min, max = max }, options)
end

-- A slab across the X axis.
function range.wall(world, near, far, options)
  return range.box(world, { near, -50, -50 }, { far, 50, 50 }, options)
end

-- Its top is at y = 0.
function range.floor(world, options)
  return range.box(world, { -500, -1, -500 }, { 500, 0, 500 }, options)
end

function range.with(base, changes)
  local merged = {}
  for _, source in ipairs { base, changes or {} } do
    for key, value in pairs(source) do
      merged[key] = value
    end
  end
  return merged
end

-- Fires from the origin along +X, without gravity, unless told otherwise. Returns the bullet and a log with the
-- lists `hits`, `bounces`, `pierces` and `rests`, and the `reason` of its end.
function range.fire(world, rules, shot)
  local log = { hits = {}, bounces = {}, pierces = {}, rests = {} }
  local function logging(list, hook)
    return function(bullet, hit)
      list[#list + 1] = hit or { time = world.time }
      list[#list].position = bullet.position
      return hook and hook(bullet, hit)
    end
  end
  local bullet = world:fire(range.with(range.with({ gravity_scale = 0 }, rules), {
    on_hit = logging(log.hits, rules.on_hit),
    on_bounce = logging(log.bounces, rules.on_bounce),
    on_pierce = logging(log.pierces, rules.on_pierce),
    on_rest = logging(log.rests, rules.on_rest),
    on_end = function(_, reason)
      log.reason = reason
    end,
  }), range.with({ position = { 0, 0, 0 }, direction = { 1, 0, 0 } }, shot))
  return bullet, log
end

function range.run(world, seconds)
  world:step(math.ceil(seconds * world.tick_rate))
end

-- Declares the spec once for each index, and hands it a function that makes worlds with that index.
function range.on_every_index(it, name, spec)
  for _, index in ipairs(range.INDEXES) do
    it(("%s (%s)"):format(name, index), function()
      spec(function(options)
        return carom.world(range.with({ index = index }, options))
      end)
    end)
  end
end

-- How far apart two points are, each in any form of vector.
function range.apart(a, b)
  return carom.vec3(a):distance(b)
end

return range
