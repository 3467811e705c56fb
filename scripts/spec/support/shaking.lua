-- Sends actors in straight lines until each is blocked, and lists those that then neither stand still nor get anywhere.
local carom = require "carom"

local WATCHED_TICKS, SHAKE = 40, 0.005

local function watch(world, actors)
  local tracks = {}
  for number, actor in ipairs(actors) do
    tracks[number] = { first = actor.position, last = actor.position, path = 0, reach = 0 }
  end
  for _ = 1, WATCHED_TICKS do
    world:step()
    for number, actor in ipairs(actors) do
      local track, position = tracks[number], actor.position
      track.path, track.last = track.path + position:distance(track.last), position
      track.reach = math.max(track.reach, position:distance(track.first))
    end
  end
  return tracks
end

-- An actor shakes if its path is much longer than the furthest that it gets, twice running.
local function shakes(track)
  return track.path > 3 * track.reach + SHAKE
end

local function floor_point(world, min, max)
  while true do
    local point = { world:random(min.x, max.x), world:random(min.y, max.y + 1), world:random(min.z, max.z) }
    local ground = world:ground(point, { actors = false })
    if ground and ground.front and ground.normal.y > 0.75 then return ground.point end
  end
end

-- Returns a line for each actor that shakes.
return function(world, mesh, count, options)
  local min, max = mesh:bounds()
  local actors, shakers = {}, {}
  for number = 1, count do
    local settings = { position = floor_point(world, min, max) }
    for name, value in pairs(options or {}) do
      settings[name] = value
    end
    local actor = world:actor(settings)
    actor.data.velocity = carom.direction(world:random(0, 360)) * world:random(1, 10)
    actor:move(actor.data.velocity)
    actors[number] = actor
  end
  world:step(math.floor(3 * world.tick_rate))
  local first, second = watch(world, actors), watch(world, actors)
  for number, actor in ipairs(actors) do
    if shakes(first[number]) and shakes(second[number]) then
      local feet, velocity = actor.position, actor.data.velocity
      shakers[#shakers + 1] = ("%.9f %.9f %.9f moving %.9f %.9f through %.3f m"):format(
        feet.x, feet.y, feet.z, velocity.x, velocity.z, second[number].reach)
    end
    actor:remove()
  end
  return shakers
end
