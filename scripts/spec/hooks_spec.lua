local carom = require "carom"
local range = require "support.range"
local vec3 = carom.vec3

local ALONG_X = { position = { 0, 0, 0 }, direction = { 1, 0, 0 } }

local function walled_world()
  local world = carom.world { gravity = { 0, 0, 0 } }
  return world, range.wall(world, 1, 1.1)
end

local function from(x)
  return { position = { x, 0, 0 }, direction = { 1, 0, 0 } }
end

-- Counts the calls of on_end for each bullet.
local function counting_ends(rules)
  local ends = {}
  return ends,
    range.with(rules, {
      on_end = function(bullet, reason)
        ends[bullet.id] = (ends[bullet.id] or 0) + 1
        return rules.on_end and rules.on_end(bullet, reason)
      end,
    })
end

local function assert_each_ended_once(count, ends, world)
  assert.are.same({ count, 0 }, { #ends, world:stats().bullets })
  for _, calls in ipairs(ends) do
    assert.are.equal(1, calls)
  end
end

describe("hooks", function()
  it("run in the order of a bullet's life", function()
    local world = walled_world()
    range.wall(world, -3, -2)
    local calls, rules = {}, { speed = 60, decay_distance = 0.5, bounciness = 1, max_bounces = 1 }
    for _, name in ipairs { "spawn", "predict", "tick", "decay", "hit", "bounce", "end" } do
      rules["on_" .. name] = function()
        calls[#calls + 1] = name
      end
    end
    world:fire(rules, from(-0.2))
    world:step(6)
    assert.are.equal(
      "spawn predict decay tick predict hit bounce tick predict tick tick hit end",
      table.concat(calls, " ")
    )
  end)

  it("take contacts in order of time, then of id", function()
    local world, order = walled_world(), {}
    world:define("dart", {
      on_hit = function(bullet, hit)
        order[#order + 1] = bullet.id
        assert.are.equal(world.time, hit.time)
      end,
    })
    for _, x in ipairs { 0, 0.5, 0.25, 0.5 } do
      world:fire("dart", from(x))
    end
    world:step()
    assert.are.same({ 2, 4, 3, 1 }, order)
  end)

  it("may choose the response", function()
    for response, x in pairs { stop = 1, bounce = -8, pierce = 10, stick = 1, ignore = 10 } do
      local world = walled_world()
      local bullet, log = range.fire(world, {
        on_hit = function()
          return response
        end,
      })
      world:step(6)
      assert.near(x, bullet.position.x, 1e-6)
      assert.are.same({ 1, response ~= "stop" }, { #log.hits, bullet.alive })
    end
  end)

  it("ignore a thing until the bullet has left it, and leave its arc alone", function()
    for _, radius in ipairs { 0, 0.4 } do
      local world = carom.world { gravity = { 0, -10, 0 } }
      range.box(world, { 2, -50, -5 }, { 40, 3, 5 })
      world:actor { position = { 1, 0, 0 }, radius = 0.3, kinematic = true }
      local rules = {
        gravity_scale = 1,
        radius = radius,
        on_hit = function()
          return "ignore"
        end,
      }
      local bullet, log = range.fire(world, rules, { velocity = { 10, 10, 0 } })
      range.run(world, 3)
      assert.are.equal(3, #log.hits) -- The actor, the side going up, and the top coming down.
      assert.near(0, range.apart({ 30, -15, 0 }, bullet.position), 1e-9)
    end
  end)

  it("run an actor's on_hit after the bullet's, unless that ignores it", function()
    local world, calls = carom.world(), {}
    local function note(name, result)
      return function()
        calls[#calls + 1] = name
        return result
      end
    end
    world:actor { position = { 3, -1, 0 }, kinematic = true, on_hit = note "actor" }
    range.fire(world, { on_hit = note("ghost", "ignore") })
    range.fire(world, { on_hit = note "bullet" })
    world:fire({}, ALONG_X)
    world:step(5)
    assert.are.same({ "ghost", "bullet", "actor", "actor" }, { calls[1], calls[2], calls[3], calls[4] })
    assert.are.equal(4, #calls)
  end)

  it("may destroy their own bullet, from any hook", function()
    for _, hook in ipairs { "spawn", "predict", "tick", "decay", "hit", "bounce", "end" } do
      local world = walled_world()
      local ends, rules = counting_ends {
        decay_distance = 0.5,
        bounciness = 1,
        lifetime = 0.1,
        ["on_" .. hook] = function(bullet)
          bullet:destroy()
          bullet:destroy()
        end,
      }
      world:fire(rules, ALONG_X)
      world:step(6)
      assert_each_ended_once(1, ends, world)
    end
  end)

  it("hear that a bullet was destroyed", function()
    local reasons = {}
    local bullet = walled_world():fire({ on_end = function(_, reason) table.insert(reasons, reason) end }, ALONG_X)
    bullet:destroy()
    assert.are.same({ "destroyed" }, reasons)
  end)

  it("leave a contact in the trail even where on_hit destroys the bullet", function()
    local trails, world = require "carom.viewer.trails", walled_world()
    trails.record(world)
    local bullet = range.fire(world, { bounciness = 1, on_hit = function(b) b:destroy() end })
    world:step()
    local contact = trails.shot(world, bullet.id, 1).contacts[1]
    assert.are.same({ "stop", "on_hit" }, { contact.response, contact.decided_by })
  end)

  it("may destroy every bullet, even as a chain reaction", function()
    local world = walled_world()
    local all = {}
    local ends, rules = counting_ends {
      on_hit = function()
        all[#all]:destroy()
      end,
      on_end = function(bullet)
        return all[bullet.id - 1] and all[bullet.id - 1]:destroy()
      end,
    }
    world:define("fuse", rules)
    for number = 1, 3000 do
      all[number] = world:fire("fuse", ALONG_X)
    end
    world:step()
    assert_each_ended_once(3000, ends, world)
    assert.are.equal(1, world:stats().hits)
  end)

  it("may fire thousands, which start at the event's time", function()
    local world = walled_world()
    local ends, shard = counting_ends { speed = 60, pellets = 5000, lifetime = 0.1 }
    world:fire({
      speed = 120,
      on_hit = function(bullet)
        world:fire(shard, { position = bullet.position, direction = { -1, 0, 0 } })
        collectgarbage()
      end,
      on_end = shard.on_end,
    }, ALONG_X)
    world:step()
    assert.near(0.5, world:bullets()[5000].position.x, 1e-6)
    world:step(10)
    assert_each_ended_once(5001, ends, world)
  end)

  it("cannot hang a tick by firing into the same wall for ever", function()
    local world = walled_world()
    world:define("echo", {
      on_hit = function(bullet)
        world:fire("echo", { position = bullet.position, direction = { 1, 0, 0 } })
      end,
    })
    world:fire("echo", ALONG_X)
    world:step(2)
    assert.are.equal(1, world:stats().bullets)
  end)

  it("may remove the body that was hit, which is gone at once", function()
    local world, wall = walled_world()
    range.wall(world, 1.5, 2)
    local first = range.fire(world, {
      on_hit = function(_, hit)
        hit.body:remove()
        collectgarbage()
      end,
    }, from(0.1))
    local second = range.fire(world, {})
    world:step()
    assert.near(1, first.position.x, 1e-6)
    assert.near(1.5, second.position.x, 1e-6)
    assert.is_false(wall.alive)
  end)

  it("reach other bullets with their other edits on the next tick", function()
    local world, wall = walled_world()
    world:define("later", { speed = 60 })
    local stopped, free = world:fire("later", from(0.1)), world:fire("later", from(-5))
    local turned = world:fire("later", from(-9))
    range.fire(world, {
      on_hit = function()
        wall:place { 0, 500, 0 }
        range.wall(world, -4.2, -4.1)
        world:define("later", { speed = 60, lifetime = 0.001 })
        turned.velocity = { 0, 0, 60 }
        assert.is_nil(world:raycast({ 0, 0, 0 }, { 2, 0, 0 }))
      end,
    }, from(0.9))
    world:step()
    assert.near(1, stopped.position.x, 1e-6)
    assert.near(-4, free.position.x, 1e-9)
    assert.are.same({ true, vec3(-8, 0, 0), vec3(0, 0, 60) }, { free.alive, turned.position, turned.velocity })
    world:step()
    assert.is_false(free.alive)
  end)

  it("let the tick finish after an error, which step then raises", function()
    local world = walled_world()
    local ends, rules = counting_ends {
      on_hit = function(bullet)
        error("broken " .. bullet.id)
      end,
    }
    world:fire(range.with(rules, { pellets = 3 }), ALONG_X)
    assert.matches("hooks_spec.lua:%d+: broken 1", select(2, pcall(world.step, world, 10)))
    assert.are.equal(1, world.tick)
    assert_each_ended_once(3, ends, world)
    world:step()
    assert.are.equal(2, world.tick)
  end)

  it("are refused a nested step, a yield and an unknown response", function()
    local world = walled_world()
    local function error_of(hook)
      world:fire({ on_hit = hook }, ALONG_X)
      return select(2, coroutine.wrap(pcall)(world.step, world))
    end
    assert.matches(
      "world:step: a hook cannot step",
      error_of(function()
        world:step()
      end)
    )
    assert.matches("yield", error_of(coroutine.yield))
    assert.matches(
      "did you mean 'bounce'",
      error_of(function()
        return "bonce"
      end)
    )
    assert.are.same({ 3, 0 }, { world.tick, world:stats().bullets })
  end)

  it("do not keep their world from being collected", function()
    local worlds = setmetatable({}, { __mode = "k" })
    do
      local world = walled_world()
      worlds[world] = world:fire({
        on_tick = function()
          return world
        end,
      }, ALONG_X).id
    end
    collectgarbage()
    collectgarbage()
    assert.is_nil(next(worlds))
  end)
end)

describe("a bullet", function()
  it("keeps its last values, and an owner that was removed", function()
    local world = walled_world()
    world:define("dart", {})
    local owner = world:actor { position = { -9, 0, 0 }, name = "archer", kinematic = true }
    local batch = carom.batch(1)
    batch:set(1, { -50, 9, 0 }, { 0, 9, 0 })
    world:fire_batch("dart", batch, { owner = owner })
    owner:remove()
    for _ = 1, 200 do
      world:actor({}):remove()
    end
    collectgarbage()
    local bullet = world:bullets()[1]
    range.run(world, 1)
    world:fire("dart", from(-70))
    bullet.velocity = { 0, 1, 0 }
    assert.are.same({ false, "dart", "archer", 0 }, { bullet.alive, bullet.kind, bullet.owner.name, bullet.countdown })
    assert.are.equal(vec3(100, 0, 0), bullet.velocity)
    assert.near(51, bullet.distance, 1e-6)
    assert.near(0.51, bullet.age, 1e-8)
  end)

  it("takes up new rules in flight", function()
    local world = carom.world { gravity = { 0, -10, 0 } }
    world:define("grenade", { gravity_scale = 0, data = { damage = 1 }, color = "red" })
    local bullet = world:fire("grenade", ALONG_X)
    range.run(world, 1)
    local rules = world:rules "grenade"
    assert.are.same(
      { 100, 10, "shot", "countdown", "red" },
      { rules.speed, rules.lifetime, rules.layer, rules.detection, rules.color }
    )
    rules.gravity_scale, rules.data.damage = 1, 2
    assert.are.same({ 0, 1 }, { world:rules("grenade").gravity_scale, world:rules("grenade").data.damage })
    world:define("grenade", rules)
    range.run(world, 1)
    assert.near(0, range.apart({ 200, -5, 0 }, bullet.position), 1e-9)
  end)

  it("leaves no memory behind when fired with tables of rules", function()
    local world = require("carom.world").new() -- The test runner keeps trails on worlds that it sees.
    range.wall(world, 1, 2)
    local function kilobytes_after_firing()
      for _ = 1, 2000 do
        world:fire({ on_hit = function() end }, ALONG_X)
        world:step()
      end
      collectgarbage()
      collectgarbage()
      return collectgarbage "count"
    end
    local before = kilobytes_after_firing()
    assert.is_true(kilobytes_after_firing() < before + 50)
  end)
end)

describe("timers", function()
  it("go off as the tick of their time ends, until cancelled", function()
    local world, ticks = carom.world(), {}
    local function note()
      ticks[#ticks + 1] = world.tick
    end
    local repeating = world:every(0.1, note)
    world:after(0.25, note)
    world:after(0.2, note):cancel()
    world:step(24)
    repeating:cancel()
    world:step(24)
    assert.are.same({ 6, 12, 15, 18, 24 }, ticks)
  end)

  it("let a script wait", function()
    local world, ticks = carom.world(), {}
    local script = world:start(function(wait)
      for _, seconds in ipairs { 0.5, 0, 0.1, 1 } do
        ticks[#ticks + 1] = world.tick
        wait(seconds)
      end
      error "not cancelled"
    end)
    world:step(60)
    script:cancel()
    world:step(60)
    assert.are.same({ 0, 30, 31, 37 }, ticks)
  end)

  it("all run after one fails, and the world goes on", function()
    local world, ran = carom.world(), 0
    world:after(0, function()
      world:step()
    end)
    world:every(1 / 120, function()
      ran = ran + 1
    end)
    assert.matches("a step is under way", select(2, pcall(world.step, world)))
    world:step()
    assert.are.equal(4, ran)
  end)
end)
