local carom = require "carom"
local range = require "support.range"
local vec3 = carom.vec3

-- A closed, convex solid of 20 faces about the origin, and its corners.
local function icosahedron()
  local golden, corners, faces = (1 + math.sqrt(5)) / 2, {}, {}
  for _, a in ipairs { -1, 1 } do
    for _, b in ipairs { -golden, golden } do
      table.move({ vec3(0, a, b), vec3(a, b, 0), vec3(b, 0, a) }, 1, 3, #corners + 1, corners)
    end
  end
  for i, a in ipairs(corners) do
    for j = i + 1, 12 do
      for k = j + 1, 12 do
        local b, c = corners[j], corners[k]
        if math.max(a:distance(b), b:distance(c), c:distance(a)) < 2.1 then
          faces[#faces + 1] = (b - a):cross(c - a):dot(a) > 0 and { i, j, k } or { i, k, j }
        end
      end
    end
  end
  return carom.mesh.new { vertices = corners, faces = faces }
end

-- How far the point is outside the convex mesh's furthest plane.
local function height_above(mesh)
  local planes = {}
  for number = 1, mesh:triangle_count() do
    local a, b, c = mesh:triangle(number)
    planes[number] = { a, (b - a):cross(c - a):normalized() }
  end
  return function(point)
    local height = -math.huge
    for _, plane in ipairs(planes) do
      height = math.max(height, (point - plane[1]):dot(plane[2]))
    end
    return height
  end
end

local function corners_and_edges(mesh)
  local points = {}
  for number = 1, mesh:triangle_count() do
    local a, b = mesh:triangle(number)
    table.move({ a, a:lerp(b, 0.5) }, 1, 2, #points + 1, points)
  end
  return points
end

-- A closed mesh of long, thin spikes, all of whose inside can be seen from its centre; and its corners.
local function star(world, center, size)
  local smooth, stretch, corners, faces = icosahedron(), {}, {}, {}
  for number = 1, smooth:triangle_count() do
    for _, corner in ipairs { smooth:triangle(number) } do
      local key = tostring(corner)
      stretch[key] = stretch[key] or 1 + size * world:random() ^ 4
      corners[#corners + 1] = center + corner * stretch[key]
    end
    faces[number] = { #corners - 2, #corners - 1, #corners }
  end
  return carom.mesh.new { vertices = corners, faces = faces }, corners
end

local RULES = {
  { radius = 0, speed = 900, gravity_scale = 0, bounciness = 1 },
  { radius = 0, speed = 20000, gravity_scale = 1, bounciness = 1 },
  { radius = 1e-4, speed = 300, gravity_scale = 50, bounciness = 0.95, drag = 0.001 },
  { radius = 0.3, speed = 500, gravity_scale = 1, bounciness = 1 },
  { radius = 1.2, speed = 100, gravity_scale = 5, bounciness = 1 },
  { radius = 0, speed = 10, gravity_scale = 20, bounciness = 0.5, friction = 0.1 },
  { radius = 0.2, speed = 10, gravity_scale = 20, bounciness = 0.3, rest_speed = 0 },
}

describe("a closed mesh", function()
  for _, center in ipairs { vec3(0, 0, 0), vec3(1e5, -3e4, 7e4) } do
    local solid = icosahedron():transformed { rotation_deg = { 17, 31, 5 }, position = center }
    local height, targets = height_above(solid), corners_and_edges(solid)

    it("keeps in every bullet through 100,000 bounces at " .. tostring(center), function()
      local world = carom.world()
      world:add(solid)
      for _, rules in ipairs(RULES) do
        for _, target in ipairs(targets) do
          world:fire(rules, { position = center, direction = target - center })
        end
      end
      for _ = 1, 30 do
        world:step()
        for number, bullet in ipairs(world:bullets()) do
          assert.is_true(height(bullet.position) < 1e-6 - RULES[(number - 1) // #targets + 1].radius)
        end
      end
      assert.are.equal(#RULES * #targets, world:stats().bullets)
      assert.is_true(world:stats().hits > 100000)
    end)

    it("keeps out every bullet through 100,000 bounces at " .. tostring(center), function()
      local world = carom.world()
      world:add(solid)
      local throws, deepest = 0, math.huge
      for _, rules in ipairs(RULES) do
        local function throw(bullet)
          throws = throws + 1
          local target = targets[throws % #targets + 1]
          local aside = vec3(world:random(-1, 1), world:random(-1, 1), world:random(-1, 1))
          local start = target + (target - center) + aside * (throws % 3 / 10)
          bullet.position, bullet.velocity = start, (target - start):normalized() * math.max(rules.speed, 900)
        end
        world:fire(range.with(rules, {
          lifetime = 100,
          on_spawn = throw,
          on_bounce = function(bullet)
            -- It is short of the surface now, and heading away from it.
            if throws % 8 == 0 then
              local onward = bullet.position + bullet.velocity:normalized() * 1e-3
              deepest = math.min(deepest, height(bullet.position), height(onward))
            end
            throw(bullet)
          end,
        }), { position = center, velocity = { 0, 0, 0 } })
      end
      while throws < 100000 and world.tick < 2000 do
        local before = throws
        world:step()
        assert.is_true(throws > before)
      end
      assert.is_true(throws >= 100000 and deepest > 0)
      for _, bullet in ipairs(world:bullets()) do
        assert.is_true(bullet.bounces > 1000)
      end
    end)
  end

  it("of spikes keeps in what is fired into their tips, even as it moves, and lets slides end", function()
    for seed = 1, 24 do
      local world = carom.world { seed = seed }
      local center = seed % 3 == 0 and vec3(1e5, 2e4, -5e4) or vec3()
      local mesh, corners = star(world, center, seed % 2 == 0 and 3 or 300)
      local body = world:add(mesh)
      body:move(seed % 4 == 0 and { 1, 2, -1 } or { 0, 0, 0 })
      for number, corner in ipairs(corners) do
        world:fire({
          radius = ({ 0, 1e-9, 1e-6, 0.01, 0.3 })[number % 5 + 1],
          bounciness = ({ 1, 0.5, 0 })[number % 3 + 1],
          rest_speed = number % 2 / 2,
          friction = number % 4 / 20,
          gravity_scale = number % 7,
          speed = 10 ^ world:random(0, 3),
          data = { contacts = 0 },
          on_hit = number % 3 == 2 and function(bullet)
            bullet.data.contacts = bullet.data.contacts + 1
          end or nil,
        }, { position = center, direction = corner - center })
      end
      for _ = 1, 6 do
        world:step(5)
        for _, bullet in ipairs(world:bullets()) do
          assert.is_false(world:blocked(center + body.position, bullet.position))
          assert.is_true(bullet.data.contacts < 500)
        end
      end
    end
  end)

  range.on_every_index(it, "cannot be hung by a ball that is wedged or crushed", function(new_world)
    local world = new_world()
    range.wall(world, 0.5, 1)
    range.wall(world, -1, -0.5)
    range.box(world, { -9, -9, 3 }, { 9, 9, 4 }):move { 0, 0, -5 }
    range.box(world, { -9, -9, -2 }, { 9, 9, -1 })
    local wedged = range.fire(world, { radius = 0.5, bounciness = 1 })
    local crushed = range.fire(world, { radius = 0.1, bounciness = 1 }, { direction = { 0, 0, 1 } })
    range.run(world, 1)
    assert.near(0, wedged.position.x, 1e-6)
    assert.is_true(crushed.alive and wedged.bounces <= 60 * 1000)
  end)
end)
