-- Obstacle courses for actors. Most run along +X.
local carom = require "carom"

local course = {}

course.INDEXES = { "brute", "quadrants", "grid", "octree", "bvh" }

function course.box(world, min, max, options)
  return world:add(carom.mesh.box { min = min, max = max }, options)
end

-- A sheet 20 m wide through the points of a profile, each { x, y }.
function course.profile(world, points, options)
  local vertices, faces = {}, {}
  for i, point in ipairs(points) do
    vertices[2 * i - 1], vertices[2 * i] = { point[1], point[2], -10 }, { point[1], point[2], 10 }
    faces[i - 1] = i > 1 and { 2 * i - 3, 2 * i - 2, 2 * i, 2 * i - 1 } or nil
  end
  return world:add(carom.mesh.new { vertices = vertices, faces = faces }, options)
end

function course.floor(world)
  return course.box(world, { -50, -1, -50 }, { 50, 0, 50 }, { name = "floor" })
end

-- Four walls around the origin, so far from it.
function course.room(world, reach)
  for yaw = 0, 270, 90 do
    course.box(world, { reach, -20, -reach }, { reach + 1, 20, reach }, { rotation_deg = { 0, yaw, 0 } })
  end
end

-- A slope that rises from the origin.
function course.ramp(world, angle_deg, options)
  return course.profile(world, { { 0, 0 }, { 20, 20 * math.tan(math.rad(angle_deg)) } }, options)
end

-- Solid steps from x = 0, the last of which runs on.
function course.stairs(world, count, height, depth)
  for step = 1, count do
    course.box(world, { (step - 1) * depth, 0, -10 }, { 30, step * height, 10 })
  end
end

-- How deep the actor's capsule is in the map.
function course.depth(world, actor)
  local center = actor.position + { 0, actor.height / 2, 0 }
  local options = { height = actor.height, layer = { "ground", "wall" }, actors = false }
  local hit = world:sweep(center, center, actor.radius, options)
  return hit and hit.depth or 0
end

-- Steps for so long, and calls `each` after every tick with the actor's move in that tick.
function course.run(world, actor, seconds, each)
  local deadline = world.time + seconds - 1e-9
  while world.time < deadline do
    local before = actor.position
    world:step()
    if each then
      each(actor.position - before)
    end
  end
end

-- Plays a scene at 30, 60 and 240 Hz on every index, and insists on one hash for each rate.
function course.everywhere(scene)
  return function()
    for _, tick_rate in ipairs { 30, 60, 240 } do
      local expected
      for _, index in ipairs(course.INDEXES) do
        local world = carom.world { tick_rate = tick_rate, index = index }
        scene(world, tick_rate)
        expected = expected or world:hash()
        assert(world:hash() == expected, ("%s differs from brute at %d Hz"):format(index, tick_rate))
      end
    end
  end
end

return course
