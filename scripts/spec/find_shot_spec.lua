local carom = require "carom"
local rooms = require "support.rooms"

local box, between = rooms.box, rooms.between
local ROUNDS = tonumber(os.getenv "CAROM_ROUNDS") or 3
local FLOOR = box({ -100, -1, -100 }, { 100, 0, 100 })

local function world_of(...)
  local world = carom.world()
  for _, mesh in ipairs { ... } do
    world:add(mesh)
  end
  return world
end

-- Fires the shot at an actor who stands on the marker. Returns the bullet as it hit, or nil.
local function fire_at(world, rules, shot, marker)
  local arrival
  world:actor { position = marker.position, kinematic = true, on_hit = function(_, bullet)
    arrival = arrival or { bounces = bullet.bounces, age = bullet.age }
  end }
  local bullet = world:fire(rules, shot)
  while bullet.alive do world:step() end
  return arrival
end

local function assert_found(world, rules, from, marker, seed)
  local shot, tried = world:find_shot(rules, from, marker, { seed = seed })
  assert.is_not_nil(shot, "seed " .. tostring(seed))
  return assert(fire_at(world, rules, shot, marker), "the shot does not arrive"), tried, shot
end

describe("world:find_shot", function()
  local RIFLE = { speed = 400, lifetime = 1 }
  local A, B = { position = { 0, 0, 0 } }, { position = { 20, 0, 0 } }

  it("finds a clear shot at once", function()
    local _, tried = assert_found(world_of(FLOOR), RIFLE, A, B)
    assert.are.equal(1, tried)
  end)

  it("finds a 10 cm loophole 50 m away, from anywhere in a wide yard", function()
    for seed = 1, ROUNDS do
      math.randomseed(seed)
      local y, z = between(1, 1.6), between(-0.3, 0.3)
      local world = world_of(FLOOR, box({ 50, 0, -40 }, { 50.3, 30, z }), box({ 50, 0, z + 0.1 }, { 50.3, 30, 40 }),
        box({ 50, 0, z }, { 50.3, y, z + 0.1 }), box({ 50, y + 0.1, z }, { 50.3, 30, z + 0.1 }))
      local yard = { min = { -10, 0, -20 }, max = { 0, 2, 30 } }
      local _, _, shot = assert_found(world, RIFLE, yard, { position = { 55, 0, 0 } }, seed)
      assert.is_true(shot.position.x <= 0 and shot.position.y <= 2)
    end
  end)

  it("finds a lob over a wall", function()
    local world = world_of(FLOOR, box({ 10, 0, -50 }, { 10.1, 6, 50 }))
    assert.is_true(assert_found(world, { speed = 17, drag = 0.002 }, A, B).age > 2)
  end)

  it("finds a ricochet off a small plate", function()
    for seed = 1, ROUNDS do
      math.randomseed(seed)
      local x = between(9.6, 10.4)
      local world = world_of(box({ 10, -30, -30 }, { 10.1, 30, 5 }), box({ x - 0.5, 0.5, 8 }, { x + 0.5, 1.3, 8.1 }))
      local rules = { speed = 300, bounciness = 0.9, max_bounces = 1, lifetime = 1 }
      assert.are.equal(1, assert_found(world, rules, A, B, seed).bounces)
    end
  end)

  it("finds the one panel that a round can pierce", function()
    local world = world_of(box({ 10, -30, -30 }, { 11, 30, 0.3 }), box({ 10, -30, 0.3 }, { 10.05, 30, 30 }))
    assert_found(world, { speed = 400, penetration = 0.1, lifetime = 1 }, A, B)
  end)

  it("gives up after so many shots, the same way each time, and leaves the world as it was", function()
    local world = world_of(FLOOR, box({ 10, 0, -99 }, { 11, 99, 99 }))
    local hash = world:hash()
    assert.are.same({ nil, 500 }, { world:find_shot(RIFLE, A, B, { shots = 500 }) })
    assert.are.equal(hash, world:hash())
    local behind = { min = { 5, 0, 20 }, max = { 6, 1, 21 } }
    assert.are.same({ world:find_shot(RIFLE, A, behind) }, { world:find_shot(RIFLE, A, behind) })
  end)

  it("shoots through what it is told to ignore", function()
    local world = world_of(FLOOR)
    local door = world:add(box({ 10, 0, -99 }, { 11, 99, 99 }))
    assert.is_not_nil(world:find_shot(RIFLE, A, B, { ignore = door, shots = 10 }))
    assert.is_true(world:blocked({ 0, 1, 0 }, { 20, 1, 0 }))
  end)

  it("takes actors for zones, and makes the shooter the owner", function()
    local world = world_of(FLOOR)
    local shooter, victim = world:actor(A), world:actor(B)
    local shot = world:find_shot(RIFLE, shooter, victim, { shots = 10 })
    assert.are.equal(shooter, shot.owner)
    assert.are.equal(shooter, world:find_shot(RIFLE, A, B, { shots = 10 }).owner)
    assert.are.equal(victim, world:predict(RIFLE, shot).hits[1].actor)
  end)

  it("skips starts inside solids, and refuses a zone that has no others", function()
    local world = world_of(box({ -5, -5, -5 }, { 1, 5, 5 }))
    assert.is_true(world:find_shot(RIFLE, { min = { -4, 0, 0 }, max = { 2, 1, 1 } }, B).position.x > 1)
    assert.matches("world:find_shot: 'from' lies wholly inside", assert.has_error(function()
      world:find_shot(RIFLE, A, B)
    end))
  end)

  it("names a wrong argument", function()
    local world = world_of()
    assert.matches("'to' must be a region", assert.has_error(function() world:find_shot(RIFLE, A, { 1, 2, 3 }) end))
    assert.matches("did you mean 'shots'", assert.has_error(function() world:find_shot(RIFLE, A, B, { shot = 1 }) end))
  end)
end)
