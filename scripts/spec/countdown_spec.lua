local Chaos = require "support.chaos"
local carom = require "carom"
local range = require "support.range"

describe("the countdown", function()
  range.on_every_index(
    it,
    "costs a straight bullet one search of the map, however far it flies",
    function(new_world)
      for _, ticks in ipairs { 10, 100, 3000 } do
        for detection, queries in pairs { countdown = 1, once = 1, every_tick = ticks } do
          local world = new_world()
          range.wall(world, ticks - 0.5, ticks)
          local bullet, log = range.fire(world, { speed = 60, detection = detection, lifetime = 60 })
          world:step(ticks + 5)
          assert.near((ticks - 0.5) / 60, log.hits[1].time, 1e-8)
          assert.are.same({ queries, queries }, { bullet.queries, world:stats().queries })
        end
      end
    end
  )

  it("stops searching for a round that has left the level, yet meets what is then put in its way", function()
    local function flight(put_in_the_way)
      local world = carom.world { gravity = { 0, 0, 0 } }
      world:add(carom.mesh.box { min = { -9, -3, -9 }, max = { 9, -2, 9 } })
      local bullet, log = range.fire(world, { speed = 850, drag = 0.001, lifetime = 3 }, { position = { 0, 0, 0 } })
      world:step(30)
      assert.are.equal(1, bullet.queries)
      put_in_the_way(world)
      world:step(150)
      return log.hits[1].time
    end
    local to_1000_m = (math.exp(1) - 1) / 0.85
    local wall = carom.mesh.box { min = { 1000, -9, -9 }, max = { 1001, 9, 9 } }
    assert.near(to_1000_m, flight(function(world) world:add(wall) end), 1e-6)
    assert.near(to_1000_m, flight(function(world) world:add(wall):move { 0, 1, 0 } end), 1e-6)
  end)

  it("ends an unwatched round with the hash of a watched one, which tells where it went", function()
    local function hash_after(pitch, is_watched)
      local world, shots = carom.world(), carom.batch(1)
      range.wall(world, -9, -8)
      world:define("round", { speed = 850, drag = 0.001, lifetime = 1 })
      shots:set(1, { 0, 0, 0 }, { 1, pitch, 0 })
      world:fire_batch("round", shots)
      local bullet = is_watched and world:bullets()[1]
      world:step(61)
      assert.are.equal(0, world:stats().bullets)
      if bullet then assert.near(math.log(1.85) / 0.001, bullet.distance, 1) end
      return world:hash()
    end
    assert.are.equal(hash_after(0.1, true), hash_after(0.1, false))
    assert.are_not.equal(hash_after(0.1, false), hash_after(0.1001, false))
  end)

  it("loses no hit of a crowd on movers that come after it, or are put in its way", function()
    local KINDS = {
      { speed = 300, drag = 0.004 },
      { speed = 500, ballistic_coefficient = 0.05 },
      { speed = 25, thrust = 80, burn_time = 0.5, radius = 0.2 },
      { speed = 28, bounciness = 0.5 },
      { speed = 40, homing = 60, drag = 0.002, thrust = 30, max_speed = 50 },
    }
    local function run(seed, detection)
      local world, plates, hashes = carom.world { seed = seed, wind = { 9, 0, -4 } }, {}, {}
      local function anywhere() return carom.direction(world:random(0, 360), world:random(-60, 60)) end
      for i = 1, 12 do
        local plate = carom.mesh.box { min = { -i, -9, -0.1 }, max = { i, 9, 0.1 } }
        plates[i] = world:add(plate, { position = anywhere() * 20 })
        plates[i]:move(anywhere() * i)
      end
      for tick = 1, 150 do
        for _, rules in ipairs(tick < 60 and KINDS or {}) do
          rules.detection = detection
          world:fire(rules, { position = anywhere(), direction = anywhere(), target = plates[tick % 12 + 1] })
        end
        local bullets, plate = world:bullets(), plates[tick % 12 + 1]
        local prey = bullets[tick % #bullets + 1]
        if tick > 40 and tick % 7 == 0 then plate:place(prey.position + prey.velocity * 0.2) end
        if tick > 40 and tick % 11 == 0 then plate:move(tick % 2 == 0 and anywhere() * 300 or { 0, 0, 0 }) end
        world:step()
        hashes[tick] = world:stats().hits .. " " .. world:hash()
      end
      return hashes, world:stats().hits
    end
    for seed = 1, tonumber(os.getenv "CAROM_SEEDS" or 3) do
      local expected, hits = run(seed, "every_tick")
      assert.are.same(expected, (run(seed, "countdown")))
      assert.is_true(hits > 50)
    end
  end)

  range.on_every_index(it, "costs a lob one search, and one with drag two a second", function(new_world)
    local world = new_world()
    world:add(carom.mesh.terrain { cells = 10, size = 400, height = 4 })
    local owner = world:actor { position = { 0, 4, 0 }, kinematic = true }
    local shot = { position = { 0, 5, 0 }, velocity = { 20, 20, 3 }, owner = owner }
    local plain, log = range.fire(world, { gravity_scale = 1, radius = 0.1 }, shot)
    shot.owner, shot.position = nil, { 3, 5, 0 }
    local dragged = range.fire(world, { gravity_scale = 1, drag = 0.005 }, shot)
    range.run(world, 6)
    assert.are.same({ "hit", 1 }, { log.reason, plain.queries })
    assert.is_true(dragged.queries <= 2 * dragged.age + 5)
  end)

  it("is announced, counts the free ticks, and is set again after a bounce", function()
    local world = carom.world()
    range.wall(world, 9.5, 10)
    range.wall(world, -6, -5)
    local announced = {}
    local bullet = range.fire(world, {
      speed = 60,
      bounciness = 1,
      on_predict = function(_, ticks)
        announced[#announced + 1] = ticks
      end,
    })
    for left = 9, 0, -1 do
      assert.are.equal(left, bullet.countdown)
      world:step()
    end
    assert.are.same({ 9, 13 }, announced)
  end)

  it("is cut short only for the flights that cross an added body", function()
    for _, detection in ipairs { "countdown", "once" } do
      local world = carom.world()
      local crossing, log = range.fire(world, { detection = detection })
      local passing = range.fire(world, { detection = detection }, { direction = { -1, 0, 0 } })
      world:step(3)
      range.wall(world, 20, 21)
      world:step(20)
      assert.near(20, crossing.position.x, 1e-6)
      assert.are.same({ "hit", 1 }, { log.reason, passing.queries })
    end
  end)

  it("does not hit a body that was removed or moved away", function()
    for _, detection in ipairs(range.DETECTIONS) do
      local world = carom.world()
      local removed, placed, moved = range.wall(world, 10, 11), range.wall(world, 20, 21), range.wall(world, 30, 31)
      local bullet = range.fire(world, { detection = detection })
      world:step()
      removed:remove()
      placed:place { 0, 200, 0 }
      moved:move { 0, 600, 0 }
      world:step(59)
      assert.near(100, bullet.position.x, 1e-9)
    end
  end)
end)

local function run_chaos(seed, index, detection, seen)
  local chaos = Chaos.new(seed, { index = index, detection = detection, seen = seen, hooks = seed % 4 ~= 0 })
  for tick = 1, 200 do
    chaos:tick()
    chaos.log[#chaos.log + 1] = tick % 10 == 0 and chaos.world:hash() or nil
  end
  return chaos.log, chaos.world:stats().queries
end

describe("random maps, rules, edits and hooks", function()
  it("give the same events and hashes in every mode and on every index", function()
    local seen, counted_down, ticked = {}, 0, 0
    for seed = 1, tonumber(os.getenv "CAROM_SEEDS" or 25) do
      local expected, queries = run_chaos(seed, "brute", "every_tick", seen)
      ticked = ticked + queries
      for number, index in ipairs(range.INDEXES) do
        local detection = number == seed % 5 + 1 and "once" or "countdown"
        local log, fewer = run_chaos(seed, index, detection, seen)
        for line = 1, math.max(#expected, #log) do
          if expected[line] ~= log[line] then
            assert.are.equal(
              expected[line],
              log[line],
              ("seed %d, %s, %s, line %d"):format(seed, index, detection, line)
            )
          end
        end
        counted_down = counted_down + fewer / #range.INDEXES
      end
    end
    assert.is_true(seen.on_decay and seen.on_bounce and seen.on_pierce and seen.on_rest and seen.on_tick)
    assert.is_true(seen.on_exit and seen.on_enter and seen.blast and seen.proximity and seen.part)
    assert.is_true(counted_down < ticked * 0.7)
  end)
end)
