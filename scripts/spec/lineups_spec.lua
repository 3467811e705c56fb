local carom = require "carom"
local rooms = require "support.rooms"
local threat = require "carom.threat"

local box, between, vec3 = rooms.box, rooms.between, carom.vec3
local ROUNDS = tonumber(os.getenv "CAROM_ROUNDS") or 2
local FLOOR = box({ -100, -1, -100 }, { 100, 0, 100 })
local GRAVITY = 9.81
local EYE = vec3(0, 1.5, 0)

local BEAM = { speed = 500, gravity_scale = 0, lifetime = 0.5, damage = 30 }
local GRENADE = {
  speed = 14, radius = 0.08, lifetime = 2, bounciness = 0.35, friction = 0.45, stop_speed = 1,
  blast_radius = 4, blast_damage = 100,
}

local function world_of(meshes, options)
  local world = carom.world(options)
  for _, mesh in ipairs(meshes) do
    world:add(mesh)
  end
  return world
end

local function fly(world, rules, shot)
  local bullet = world:fire(rules, shot)
  while #world:bullets() > 0 do world:step() end
  return bullet
end

-- Fires the shot at a real actor. Returns all the damage that this takes, and the bullet's age at the last of it.
local function harm_done(world, rules, shot, feet, size)
  local snapshot = world:snapshot()
  local damage, age = 0, nil
  local function on_hit(_, bullet, hit)
    if hit.damage > 0 or not age then damage, age = damage + hit.damage, bullet.age end
  end
  world:actor { position = feet, radius = size and size.radius, height = size and size.height, on_hit = on_hit,
    kinematic = true }
  fly(world, rules, shot)
  world:restore(snapshot)
  return damage, age
end

-- Returns how many spots are threatened.
local function assert_all_true(world, rules, spots, threats, size)
  assert.are.equal(#spots, #threats)
  local count = 0
  for i, found in ipairs(threats) do
    if found then
      local damage, age = harm_done(world, rules, found.shot, spots[i], size)
      assert.is_near(damage, found.damage, 1e-6)
      assert.is_near(age, found.time, 1e-6)
      count = count + 1
    end
  end
  return count
end

local function lattice(half_side, spacing)
  local spots = {}
  for x = -half_side, half_side, spacing do
    for z = -half_side, half_side, spacing do
      spots[#spots + 1] = vec3(x + 0.25, 0, z + 0.25)
    end
  end
  return spots
end

local function cluttered(seed, options)
  math.randomseed(seed)
  local meshes = { FLOOR }
  for i = 1, 8 do
    local corner = vec3(between(2, 10) * (i % 2 * 2 - 1), 0, between(-10, 10))
    meshes[i + 1] = box(corner, corner + { between(0.05, 0.6), between(1, 4), between(1, 5) })
  end
  return world_of(meshes, options)
end

local function degrees_between(a, b)
  return math.deg(math.atan(a:cross(b):length(), a:dot(b)))
end

local function turned_at_random(direction, degrees)
  local aside = direction:cross { between(-1, 1), between(-1, 1), between(-1, 1) }:normalized()
  return direction * math.cos(math.rad(degrees)) + aside * math.sin(math.rad(degrees))
end

local function holds(region, point)
  local min, max = vec3(region.min), vec3(region.max)
  return point.x >= min.x and point.x <= max.x and point.y >= min.y and point.y <= max.y
    and point.z >= min.z and point.z <= max.z
end

describe("world:find_shot with ends", function()
  it("lands a grenade in a region that a plain shot only passes through", function()
    local world = world_of { FLOOR, box({ 5, 0, -50 }, { 5.2, 2.5, 50 }) }
    local region = { min = { 9, 0, -1 }, max = { 11, 3, 1 } }
    local rules = { speed = 12, radius = 0.08, lifetime = 6, bounciness = 0.35, friction = 0.45 }
    assert.is_false(holds(region, fly(world, rules, world:find_shot(rules, EYE, region)).position))
    for seed = 1, ROUNDS do
      local shot = assert(world:find_shot(rules, EYE, region, { ends = true, seed = seed }))
      assert.is_true(holds(region, fly(world, rules, shot).position))
    end
  end)

  it("lands one at a marker's feet", function()
    local world = world_of { FLOOR }
    local shot = assert(world:find_shot({ speed = 12 }, EYE, { position = { 9, 0, 2 } }, { ends = true }))
    assert.is_true(fly(world, { speed = 12 }, shot).position:distance { 9, 0, 2 } < 0.4)
  end)

  it("finds none where nothing can stop the shot", function()
    local region = { min = { 9, 5, -1 }, max = { 11, 7, 1 } }
    assert.is_nil((world_of { FLOOR }:find_shot(BEAM, EYE, region, { ends = true, shots = 500 })))
  end)
end)

describe("world:find_shots", function()
  it("gives a straight shot at a box the angle of its narrower side", function()
    for seed = 1, ROUNDS do
      math.randomseed(seed)
      local distance, half = between(5, 40), between(0.2, 1.5)
      local region = { min = { distance, -half, -1.2 * half }, max = { distance + 1, half, 1.2 * half } }
      local throws = world_of {}:find_shots(BEAM, { 0, 0, 0 }, region, { shots = 3000, seed = seed })
      local angle = math.deg(math.atan(half, distance))
      assert.are.equal(1, #throws)
      assert.is_true(throws[1].tolerance_deg <= angle and throws[1].tolerance_deg > 0.96 * angle)
      assert.is_near(distance / BEAM.speed, throws[1].time, 0.01 * distance / BEAM.speed)
    end
  end)

  it("steps up to where the target looks largest", function()
    local yard, panel = { min = { -30, -1, -30 }, max = { 0, 1, 30 } }, { min = { 5, -1, -1 }, max = { 5.01, 1, 1 } }
    local best = world_of {}:find_shots(BEAM, yard, panel, { count = 1 })[1]
    assert.is_true(best.tolerance_deg > 0.85 * math.deg(math.atan(1, 5)))
  end)

  it("gives the low and the high arc of a lob", function()
    local speed, range = 20, 25
    local region = { min = { range - 0.3, -0.01, -0.3 }, max = { range + 0.3, 0.01, 0.3 } }
    local options = { ends = true, shots = 5000 }
    local throws = world_of { FLOOR }:find_shots({ speed = speed }, { 0, 0.001, 0 }, region, options)
    assert.are.equal(2, #throws)
    table.sort(throws, function(a, b) return a.time < b.time end)
    local function low_pitch(reach) return math.deg(math.asin(reach * GRAVITY / speed ^ 2)) / 2 end
    for i, pitch in ipairs { low_pitch(range), 90 - low_pitch(range) } do
      assert.is_near(pitch, math.deg(math.asin(throws[i].shot.direction.y)), 0.1)
      assert.is_near(2 * speed * math.sin(math.rad(pitch)) / GRAVITY, throws[i].time, 0.01)
      local sideways = math.deg(math.atan(0.3, range)) * math.cos(math.rad(pitch))
      local tolerance = math.min(sideways, (low_pitch(range + 0.3) - low_pitch(range - 0.3)) / 2)
      assert.is_near(tolerance, throws[i].tolerance_deg, 0.05 * tolerance)
    end
  end)

  it("keeps a pole out of the cone", function()
    local world = world_of { box({ 10, -9, -0.05 }, { 10.01, 9, 0.05 }) }
    local region = { min = { 20, -2, -2 }, max = { 20.1, 2, 2 } }
    local throws = world:find_shots(BEAM, { 0, 0, 0 }, region, { shots = 3000 })
    assert.is_near(math.deg(math.atan(2, 20) - math.atan(0.05, 10)) / 2, throws[1].tolerance_deg, 0.1)
  end)

  it("gives different throws, the most forgiving first, and each arrives within its tolerance", function()
    for seed = 1, ROUNDS do
      local world = cluttered(seed)
      local yard, site = { min = { -1, 1, -5 }, max = { 1, 2, 5 } }, { min = { 10, 0, -3 }, max = { 15, 1, 3 } }
      local throws = world:find_shots(GRENADE, yard, site, { count = 4, ends = true, shots = 6000, seed = seed })
      assert.are.equal(4, #throws)
      for i, throw in ipairs(throws) do
        local shot = throw.shot
        assert.is_true(holds(yard, shot.position) and holds(site, fly(world, GRENADE, shot).position))
        for _ = 1, 20 do
          local direction = turned_at_random(shot.direction, between(0, 0.95) * throw.tolerance_deg)
          local off_aim = world:predict(GRENADE, { position = shot.position, direction = direction })
          assert.is_true(holds(site, off_aim.position))
        end
        for before = 1, i - 1 do
          local other = throws[before]
          assert.is_true(other.tolerance_deg >= throw.tolerance_deg)
          assert.is_true(shot.position:distance(other.shot.position) > 2
            or degrees_between(shot.direction, other.shot.direction) > other.tolerance_deg + throw.tolerance_deg)
        end
      end
    end
  end)

  it("gives the same on any number of threads #threads", function()
    local function throws_on(threads)
      local options = { count = 3, shots = 2000 }
      return cluttered(1, { threads = threads }):find_shots(GRENADE, { position = { 0, 0, 0 } },
        { position = { 12, 0, 0 } }, options)
    end
    assert.is_true(#throws_on(1) > 0)
    assert.are.same(throws_on(1), throws_on(3))
  end)

  it("gives an empty list when nothing arrives", function()
    local world = world_of { box({ 5, -99, -99 }, { 6, 99, 99 }) }
    assert.are.same({}, world:find_shots(BEAM, EYE, { position = { 9, 0, 0 } }, { shots = 300 }))
  end)
end)

describe("world:threat", function()
  it("shades the spots behind a wall, and no others", function()
    local world = world_of { FLOOR, box({ 3, 0, -99 }, { 3.1, 9, 99 }) }
    local spots = lattice(8, 1)
    local threats = world:threat(BEAM, EYE, spots, { shots = 3000 })
    for i, spot in ipairs(spots) do
      assert.are.equal(spot.x - 0.4 < 3 and 30, threats[i] and threats[i].damage)
    end
  end)

  it("finds, in a crowd, all who are behind a loophole or a thin panel", function()
    local rules = { speed = 500, gravity_scale = 0, lifetime = 0.2, damage = 30, penetration = 0.3 }
    for _, panel in ipairs { false, box({ 3.1, 1.4, -0.2 }, { 3.2, 1.6, 0.2 }) } do
      local world = world_of { box({ 3, -9, -99 }, { 3.5, 1.4, 99 }), box({ 3, 1.6, -99 }, { 3.5, 99, 99 }),
        box({ 3, 1.4, -99 }, { 3.5, 1.6, -0.2 }), box({ 3, 1.4, 0.2 }, { 3.5, 1.6, 99 }), panel or nil }
      local spots = lattice(20, 1)
      for i, found in ipairs(world:threat(rules, EYE, spots, { shots = 2000 })) do
        local margin = (0.2 * spots[i].x / 3.5 + 0.4) - math.abs(spots[i].z)
        if spots[i].x > 4 and margin > 0.1 then assert.is_truthy(found) end
        if spots[i].x > 4 and math.abs(spots[i].z) > 0.5 + 0.3 * spots[i].x then assert.is_false(found) end
      end
    end
  end)

  it("sees a head over a parapet, for someone tall enough", function()
    local world = world_of { FLOOR, box({ 9, 0, -99 }, { 9.1, 1.7, 99 }) }
    local spots = { vec3(10, 0, 0) }
    assert.are.equal(1, assert_all_true(world, BEAM, spots, world:threat(BEAM, EYE, spots)))
    assert.are.same({ false }, world:threat(BEAM, EYE, spots, { height = 1.6, shots = 500 }))
    local giant = { radius = 1, height = 3 }
    assert.are.equal(1, assert_all_true(world, BEAM, spots, world:threat(BEAM, EYE, spots, giant), giant))
  end)

  it("counts falloff, and what a pierce leaves", function()
    local world = world_of { box({ 5, -99, -99 }, { 5.2, 99, 99 }) }
    local rules = { speed = 500, gravity_scale = 0, lifetime = 1, damage = 80, falloff = { { 0, 1 }, { 100, 0 } },
      penetration = 0.3, damage_kept = 0.1 }
    local found = world:threat(rules, { 0, 0.9, 0 }, { { 20, 0, 0 } }, { shots = 1000 })[1]
    assert.is_near(80 * (1 - 0.196) * 0.1 ^ 0.2, found.damage, 0.01)
    assert.is_near(19.6 / 500, found.time, 1e-5)
  end)

  it("counts a blast from beyond the end of the flight", function()
    local rules = { speed = 50, gravity_scale = 0, max_distance = 10, blast_radius = 5, blast_damage = 100 }
    local threats = world_of {}:threat(rules, EYE, { { 0, 0.5, 12.4 }, { 0, 0.5, 15.5 } }, { shots = 1000 })
    assert.is_near(60, threats[1].damage, 0.1)
    assert.is_false(threats[2])
  end)

  it("finds the ricochet round a corner", function()
    local world = world_of { box({ 10, -30, -30 }, { 10.1, 30, 5 }), box({ 0, -9, 8 }, { 20, 9, 8.1 }) }
    local rules = { speed = 300, gravity_scale = 0, bounciness = 1, max_bounces = 1, lifetime = 1, damage = 10 }
    local spots = { vec3(20, 0, 0) }
    local threats = world:threat(rules, { 0, 1, 0 }, spots, { shots = 3000 })
    assert.are.equal(1, assert_all_true(world, rules, spots, threats))
    assert.is_near((math.sqrt(20 ^ 2 + 16 ^ 2) - 0.4) / 300, threats[1].time, 0.002)
  end)

  for name, rules in pairs {
    rifle = { speed = 880, ballistic_coefficient = 0.3, spread_deg = 5, lifetime = 0.2, damage = 28, penetration = 0.3,
      damage_kept = 0.2, falloff = { { 3, 1 }, { 20, 0.6 } } },
    shotgun = { speed = 380, pellets = 3, spread_deg = 3, drag = 0.012, max_distance = 30, damage = 11 },
    grenade = GRENADE,
    dart = { speed = 25, sticky = true, lifetime = 1, damage = 5, blast_radius = 2, blast_damage = 50 },
    rocket = { speed = 20, thrust = 60, gravity_scale = 0, radius = 0.1, lifetime = 1, damage = 100, blast_radius = 4,
      blast_damage = 90 },
    missile = { speed = 30, homing = 70, gravity_scale = 0, lifetime = 0.7, proximity = 0.4, blast_radius = 3,
      blast_damage = 110 },
  } do
    it("states what a " .. name .. " does to a real actor", function()
      for seed = 1, ROUNDS do
        local world = cluttered(seed, { wind = { 4, 0, 0 } })
        world:volume({ min = { -20, 0, 4 }, max = { 20, 9, 6 } }, { drag = 0.05 })
        local shooter = world:actor {}
        world:actor { position = { 0, 0, -3 } }
        world:step(3)
        local spots = lattice(12, 4)
        local threats = world:threat(rules, shooter, spots, { shots = 1500, seed = seed })
        assert.is_true(assert_all_true(world, rules, spots, threats) > #spots / 3)
      end
    end)
  end

  it("goes for the head of an actor who stands there", function()
    local world = world_of { FLOOR }
    local victim = world:actor { position = { 12, 0, 0 }, parts = {
      head = { center = { 0, 1.65, 0 }, radius = 0.13, damage_scale = 4 },
      body = { from = { 0, 0.3, 0 }, to = { 0, 1.2, 0 }, radius = 0.25 },
    } }
    for _, found in ipairs(world:threat(BEAM, EYE, { victim, { position = victim.position } })) do
      assert.are.equal(120, found.damage)
      assert.are.equal("head", world:predict(BEAM, found.shot).hits[1].part)
    end
  end)

  it("shoots through what it is told to ignore, and so does the shot", function()
    local world = world_of { FLOOR }
    local door, spots = world:add(box({ 5, 0, -99 }, { 6, 99, 99 })), { vec3(9, 0, 0) }
    assert.are.equal(1, assert_all_true(world, BEAM, spots, world:threat(BEAM, EYE, spots, { ignore = door })))
  end)

  it("answers the same on any number of threads, in any slices, whatever becomes of the world #threads", function()
    local spots, options = lattice(8, 1), { shots = 3000 }
    local world = cluttered(1, { threads = 1 })
    local hash = world:hash()
    local expected = world:threat(GRENADE, EYE, spots, options)
    assert.are.equal(hash, world:hash())

    local worlds = { cluttered(1, { threads = 3 }) }
    local job, share = threat.begin(worlds[1], GRENADE, EYE, spots, options), 0
    assert.matches("not done", assert.has_error(function() job:result() end))
    job:advance(0)
    worlds[1]:raycast(EYE, { 0, -1, 0 }).body:remove()
    worlds[1]:add(box({ 1, 0, -9 }, { 2, 9, 9 }))
    worlds[1]:step(2)
    worlds[1] = nil
    collectgarbage()
    while share < 1 do
      local next_share = job:advance(0.002)
      assert.is_true(next_share >= share)
      share = next_share
    end
    assert.are.same(expected, job:result())
  end)

  it("takes no spots, and names a wrong argument", function()
    local world = world_of { FLOOR }
    assert.are.same({}, world:threat(BEAM, EYE, {}))
    for message, call in pairs {
      ["'spots' must be a list"] = function() world:threat(BEAM, EYE, { position = EYE }) end,
      ["'spots[2]' must be a point"] = function() world:threat(BEAM, EYE, { EYE, "flag" }) end,
      ["'from' must be a region"] = function() world:threat(BEAM, "here", {}) end,
      ["'from' lies wholly inside"] = function() world:threat(BEAM, { 0, -0.5, 0 }, { EYE }) end,
      ["'height'"] = function() world:threat(BEAM, EYE, {}, { height = 0.1 }) end,
      ["'count'"] = function() world:find_shots(BEAM, EYE, { position = EYE }, { count = 0 }) end,
    } do
      assert.matches(message, assert.has_error(call), 1, true)
    end
  end)
end)
