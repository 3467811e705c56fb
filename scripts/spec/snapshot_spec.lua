local Chaos = require "support.chaos"
local carom = require "carom"
local native = require "carom.native"
local range = require "support.range"

local SHOT = { position = { 0, 5, 0 }, direction = { 1, 0, 0 } }

local function refusal(...)
  return select(2, pcall(...))
end

describe("a snapshot", function()
  it("of a chaotic run replays to the same hash and the same events after every tick", function()
    for seed = 1, tonumber(os.getenv "CAROM_SEEDS" or 6) do
      local plain, chaos = Chaos.new(seed, { hooks = seed % 3 ~= 0 }), Chaos.new(seed, { hooks = seed % 3 ~= 0 })
      local hashes, logs, saved = { [0] = plain.world:hash() }, {}, {}
      for tick = 1, 150 do
        plain:tick()
        hashes[tick], logs[tick], plain.log = plain.world:hash(), plain.log, {}
      end
      local function play(tick)
        chaos.log = {}
        chaos:tick()
        assert.are.same({ hashes[tick], logs[tick] }, { chaos.world:hash(), chaos.log },
          ("seed %d, tick %d"):format(seed, tick))
      end
      local function go_to(tick)
        chaos.world:restore(saved[tick])
        native.validate(chaos.world)
        assert.are.equal(hashes[tick], chaos.world:hash(), ("seed %d, at %d"):format(seed, tick))
      end
      for tick = 0, 146 do
        saved[tick] = chaos.world:snapshot()
        local back = tick * 7919 % (tick + 1) // 2
        go_to(back)
        play(back + 1)
        go_to(tick)
        chaos:edit() -- A future that is then abandoned.
        chaos:tick()
        go_to(tick)
        play(tick + 1)
      end
    end
  end)

  it("keeps the identity of what was alive, and of what was not", function()
    local world = carom.world()
    local floor, guard = range.floor(world), world:actor { name = "guard" }
    local pool, bullet = world:volume { min = { 0, 0, 0 }, max = { 1, 1, 1 } }, world:fire({}, SHOT)
    local saved = world:snapshot()
    floor:remove()
    guard:remove()
    pool:remove()
    bullet:destroy()
    local later = { range.wall(world, 5, 6), world:actor { position = { 1, 2, 3 } }, world:fire({}, SHOT) }
    collectgarbage()
    world:restore(saved)
    assert.are.same({ { guard }, { pool }, { bullet }, floor },
      { world:actors(), world:volumes(), world:bullets(), world:ground({ 9, 1, 9 }).body })
    assert.is_true(floor.alive and guard.alive and pool.alive and bullet.alive)
    local newer = { range.wall(world, 5, 6), world:actor(), world:fire({}, SHOT) }
    for number, thing in ipairs(later) do
      assert.are.same({ false, true }, { thing.alive, newer[number].alive })
    end
    assert.are.same({ later[3].id, carom.vec3(1, 2, 3) }, { newer[3].id, later[2].position })
  end)

  it("keeps the object of a bullet that a script first saw later", function()
    local world, batch = carom.world(), carom.batch(1)
    batch:set(1, { 0, 0, 0 }, { 1, 0, 0 })
    world:fire_batch({ data = { charge = 1 }, lifetime = 0.1 }, batch)
    local saved = world:snapshot()
    local bullet = world:bullets()[1]
    bullet.data.charge = 0
    world:step(10)
    world:restore(saved)
    assert.are.same({ true, 1 }, { bullet.alive, bullet.data.charge })
    assert.are.equal(bullet, world:bullets()[1])
  end)

  it("puts the values of data tables back in place", function()
    local world = carom.world()
    local guard, bullet = world:actor { data = { health = 100 } }, world:fire({}, SHOT)
    local score = { red = 1, scorer = guard }
    world.data.score, score.again = score, world.data
    local saved, data = world:snapshot(), world.data
    guard.data.health, guard.data.burning, bullet.data.hot, score.red, score.scorer = 5, true, true, 2, nil
    world.data = {}
    world:restore(saved)
    assert.are.same({ { health = 100 }, {}, 1, guard }, { guard.data, bullet.data, score.red, score.scorer })
    assert.is_true(world.data == data and data.score == score and score.again == data)
  end)

  it("holds rules, materials, the wind and the random state", function()
    local world = carom.world()
    world:define("ball", { speed = 5 })
    world:material("wood", { hardness = 2 })
    local saved, hash, number = world:snapshot(), world:hash(), world:random()
    world:define("ball", { speed = 9 })
    world:define("dart", {})
    world:material("wood", { hardness = 3 })
    world.wind = { 1, 0, 0 }
    world:restore(saved)
    assert.are.same({ hash, number, carom.vec3() }, { world:hash(), world:random(), world.wind })
    assert.are.same({ 5, { wood = { hardness = 2 } } }, { world:fire("ball", SHOT).velocity.x, world:materials() })
    assert.matches("unknown projectile 'dart'", refusal(world.fire, world, "dart", SHOT))
  end)

  it("holds timers, even when one of them takes it", function()
    local world, saved, log = carom.world(), nil, {}
    local function note(name) return function() log[#log + 1] = name .. world.tick end end
    world:after(2 / 60, function() saved = saved or world:snapshot() end)
    world:after(2 / 60, note "after")
    local every = world:every(2 / 60, note "every")
    world:step(4)
    every:cancel()
    world:after(0, note "never")
    world:restore(saved)
    world:step(2)
    assert.are.equal("after2 every2 every4 after2 every2 every4", table.concat(log, " "))
  end)

  it("is refused where it cannot be whole", function()
    local world, problems = carom.world(), {}
    local saved = world:snapshot()
    world:fire({ lifetime = 0, on_end = function()
      problems = { refusal(world.snapshot, world), refusal(world.restore, world, saved) }
    end }, SHOT)
    world:step()
    assert.matches("a hook cannot save", problems[1])
    assert.matches("a hook cannot restore", problems[2])
    assert.matches("another world", refusal(world.restore, carom.world(), saved))
    local script = world:start(function(wait) wait(1) end)
    assert.matches("a world:start is still waiting", refusal(world.snapshot, world))
    script:cancel()
    do local closed <close> = world:snapshot() saved = closed end
    assert.matches("has been closed", refusal(world.restore, world, saved))
  end)

  it("costs what has changed, and not the size of the map", function()
    local world, mesh, bodies = carom.world(), carom.mesh.box { min = { 0, 0, 0 }, max = { 1, 1, 1 } }, {}
    local empty = world:snapshot()
    for number = 1, 2000 do
      bodies[number] = world:add(mesh, { position = { 2 * number, 0, 0 } })
    end
    local first, hash = world:snapshot(), world:hash()
    bodies[7]:move { 0, 1, 0 }
    for _ = 1, 5 do
      world:step()
      assert.is_true(world:snapshot().bytes < empty.bytes + 2000)
    end
    world:restore(empty)
    assert.is_false(bodies[1].alive)
    world:restore(first)
    native.validate(world)
    assert.are.equal(hash, world:hash())
  end)
end)

describe("the hash", function()
  it("tells apart whatever decides the future", function()
    local seen = {}
    for name, edit in pairs {
      nothing = function() end,
      rules = function(_, shot) shot.rules = { bounciness = 0.5 } end,
      falloff = function(_, shot) shot.rules = { falloff = { { 1, 1 } } } end,
      owner = function(world, shot) shot.owner = world:actors()[1] end,
      target = function(_, shot) shot.target = { 1, 2, 3 } end,
      ignore = function(world, shot) shot.ignore = world:actors()[1] end,
      material = function(world) world:material("wood", { friction = 0.1 }) end,
      wind = function(world) world.wind = { 1, 0, 0 } end,
      projectile = function(world) world:define("ball", { speed = 3 }) end,
      facing = function(world) world:actors()[1]:turn(10) end,
      parts = function(world) world:actors()[1]:pose { head = { center = { 0, 1, 0 }, radius = 0.1 } } end,
      spin = function(world) native.world_bodies(world)[1]:spin { 0, 1, 0 } end,
      hills = function(world) world:add(carom.mesh.terrain { cells = 3, seed = 1 }) end,
      other_hills = function(world) world:add(carom.mesh.terrain { cells = 3, seed = 2 }) end,
      volume = function(world) world:volume { min = { 0, 0, 0 }, max = { 1, 1, 1 } } end,
    } do
      local world, shot = carom.world(), range.with(SHOT)
      range.floor(world)
      world:actor()
      edit(world, shot)
      world:fire({}, shot)
      assert.is_nil(seen[world:hash()], name)
      seen[world:hash()] = name
    end
  end)

  it("is the same on any number of threads, with hooks or without #threads", function()
    local batch, dice = carom.batch(4200), carom.world()
    for slot = 1, #batch do
      local from = carom.vec3(dice:random(-20, 20), 4, dice:random(-20, 20))
      batch:set(slot, from, from + carom.direction(dice:random(0, 360), dice:random(-60, 10)))
    end
    local hashes = {}
    for run = 1, 4 do
      local world = carom.world { threads = run % 2 + 1, wind = { 2, 0, 0 } }
      world:add(carom.mesh.terrain { cells = 20, size = 60, height = 4 })
      range.box(world, { -0.1, -3, -9 }, { 0.1, 6, 9 }):spin { 0, 90, 0 }
      world:volume(range.with { min = { 5, -5, 5 }, max = { 15, 3, 15 } }, { drag = 0.2 })
      local target = world:actor { position = { 12, 3, -9 }, on_hit = run > 2 and function() end or nil }
      for _, rules in ipairs { {}, { drag = 0.01 }, { speed = 700, penetration = 0.3, ballistic_coefficient = 0.3 },
        { speed = 20, radius = 0.1, bounciness = 0.3, friction = 0.4 }, { blast_radius = 3, blast_push = 0.01 } } do
        world:fire_batch(rules, batch)
      end
      world:fire({ homing = 40, speed = 20 }, range.with(SHOT, { target = target }))
      world:step(6)
      native.validate(world)
      hashes[run] = world:hash()
      assert.is_true(world:stats().hits > 3000)
    end
    assert.are.same({ hashes[1], hashes[1], hashes[1], hashes[1] }, hashes)
  end)
end)
