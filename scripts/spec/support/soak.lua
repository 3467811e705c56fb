-- Sends 100 actors running and jumping at random for 20 seconds, and raises an error at the first fault.
local carom = require "carom"
local course = require "support.course"

local COUNT, SECONDS, MIDDLE = 100, 20, carom.vec3(0, 0.9, 0)
local SOLID = { layer = { "ground", "wall" }, actors = false }
local CAPSULE = { layer = SOLID.layer, actors = false, height = 1.8 }

local function fault(world, actor, what)
  error(("tick %d: an actor at %s %s"):format(world.tick, actor.position, what), 0)
end

local function steer(world, actor)
  if world:random(0, 1) < 0.3 then actor:move(carom.direction(world:random(0, 360)) * world:random(0.5, 9)) end
  if actor.grounded and world:random(0, 1) < 0.1 then actor:jump(world:random(2, 7)) end
end

local function check_footing(world, actor, earlier_position)
  if course.depth(world, actor) > 1e-6 then fault(world, actor, "is inside a surface") end
  if not actor.grounded and actor.position == earlier_position then fault(world, actor, "hangs in the air") end
end

-- Wherever a sweep finds half a metre of level room, the actor must be able to walk.
local function check_freedom(world, actors)
  for yaw = 0, 315, 45 do
    local way, starts = carom.direction(yaw), {}
    for number, actor in ipairs(actors) do
      local center = actor.position + MIDDLE
      starts[number] = not world:sweep(center, center + way * 0.5, 0.4, CAPSULE) and actor.position
      actor:move(way * 3)
    end
    world:step()
    for number, actor in ipairs(actors) do
      if starts[number] and (actor.position - starts[number]):dot(way) < 1e-4 then
        fault(world, actor, "is trapped, though it has room at yaw " .. yaw)
      end
    end
  end
end

-- `start` gives a place to stand, also to those that fall below `bottom`. Returns how many did, and the mean
-- speed over the ground.
return function(world, start, bottom)
  local actors, centers, earlier, falls, metres = {}, {}, {}, 0, 0
  for number = 1, COUNT do
    actors[number] = world:actor { position = start(number) }
  end
  for tick = 1, SECONDS * world.tick_rate do
    world:step()
    for number, actor in ipairs(actors) do
      local center = actor.position + MIDDLE
      if centers[number] and world:blocked(centers[number], center, SOLID) then
        fault(world, actor, "passed through a surface")
      end
      centers[number] = center
      if (tick + number) % 10 == 0 then
        check_footing(world, actor, earlier[number])
        steer(world, actor)
        metres = metres + (actor.grounded and actor.position:distance(earlier[number] or actor.position) or 0)
        earlier[number] = actor.position
      end
      if center.y < bottom then
        actor:place(start(number))
        falls, centers[number], earlier[number] = falls + 1, nil, nil
      end
    end
  end
  check_freedom(world, actors)
  return falls, metres / COUNT / SECONDS
end
