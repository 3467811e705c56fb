-- Bullets against bodies that spin.
local carom = require "carom"
local native = require "carom.native"
local range = require "support.range"

local apart = range.apart

describe("a body that spins", function()
  it("turns about its pivot, while that moves", function()
    local world = carom.world()
    local door = range.box(world, { 2, 0, 0 }, { 4, 2, 0.1 }, { pivot = { 2, 0, 0 } })
    door:spin { 0, 45, 0 }
    door:move { 0, 1, 0 }
    world:step(180)
    assert.near(0, apart({ 0, 135, 0 }, door.rotation_deg), 1e-9)
    assert.near(0, apart({ 2 + math.sqrt(2), 3, math.sqrt(2) }, door.position), 1e-9)
    assert.are.equal(carom.vec3(0, 45, 0), door.spin_rate)
    assert.near(5, world:ground({ 1, 9, -1.05 }).point.y, 1e-9)
  end)

  it("stops two shots in three as a fan", function()
    local hit = 0
    for phase = 0, 399 do
      local world = carom.world()
      local turned = { rotation_deg = { phase * 0.9, 0, 0 } }
      range.box(world, { 1, 0, -0.02 }, { 1.5, 2, 0.02 }, turned):spin { 1440, 0, 0 }
      local _, log = range.fire(world, { speed = 3 }, { position = { 0.9, 1.5, 0 } })
      world:step(15)
      hit = hit + #log.hits
    end
    -- It turns by 240 degrees while a shot crosses it, and is 1.5 degrees thick there.
    assert.near(400 * (240 + 2 * math.deg(math.asin(0.02 / 1.5))) / 360, hit, 1)
  end)

  it("strikes a bullet at the time and with the speed that the closed form gives, at any tick rate", function()
    for _, rate in ipairs { 5, 60, 500 } do
      local world = carom.world { tick_rate = rate }
      range.box(world, { 0, -1, 0 }, { 3, 1, 0.1 }):spin { 0, 200, 0 }
      local ball, log = range.fire(world, { speed = 0, bounciness = 0.5, radius = 0.2 }, { position = { 0, 0, -2 } })
      range.run(world, 0.5)
      local angle = math.acos(0.2 / 2)
      assert.near(angle / math.rad(200), log.hits[1].time, 1e-7)
      assert.near(0, apart({ 2 * math.sin(angle), 0, 0 }, log.hits[1].local_point), 1e-6)
      assert.near(1.5 * math.rad(200) * 2 * math.sin(angle), ball.velocity:length(), 1e-5)
    end
  end)

  it("sweeps a resting ball along the floor", function()
    local world = carom.world()
    range.floor(world)
    local rules = { gravity_scale = 1, bounciness = 0, friction = 0.4, radius = 0.1 }
    local ball, log = range.fire(world, rules, { position = { 0, 0.11, -2 }, velocity = { 0, 0, 0 } })
    world:step(30)
    assert.are.equal(1, #log.rests)
    local door = range.box(world, { 0, 0, 0 }, { 9, 2, 0.1 })
    door:spin { 0, 45, 0 }
    for _ = 1, 200 do
      world:step()
      assert.is_true(native.scene.to_body(door, ball.position).z < -0.1)
    end
    assert.near(0.1, ball.position.y, 1e-3)
    assert.is_true(#log.hits < 10)
  end)

  it("carries what rests on it or sticks to it, and flings off what friction cannot hold", function()
    local world = carom.world()
    range.box(world, { -4, -1, -4 }, { 4, 0, 4 }):spin { 0, 30, 0 }
    local rules = { gravity_scale = 1, bounciness = 0, friction = 0.5 }
    local shot = { position = { 3, 1e-6, 0 }, velocity = { 0, 0, -3 * math.rad(30) } }
    local resting, log = range.fire(world, rules, shot)
    local stuck = range.fire(world, range.with(rules, { sticky = true }), shot)
    local slippery = range.fire(world, range.with(rules, { friction = 0.01 }), shot)
    world:step(180)
    assert.near(0, apart({ 0, 0, -3 }, resting.position), 1e-3)
    assert.near(0, apart({ 0, 0, -3 }, stuck.position), 1e-6)
    assert.are.equal(1, #log.rests)
    assert.is_true(slippery.position:length() > 4.5)
  end)

  it("holds a ball on a plank that tilts, until friction gives way", function()
    local world = carom.world()
    local plank = range.box(world, { -9, -1, -9 }, { 9, 0, 9 })
    plank:spin { 0, 0, 5 }
    local rules = { gravity_scale = 1, bounciness = 0, friction = 0.5, radius = 0.1 }
    local ball, log = range.fire(world, rules, { position = { 0, 0.101, 0 }, velocity = { 0, 0, 0 } })
    range.run(world, 5)
    assert.near(0, apart({ 0, 0.1, 0 }, native.scene.to_body(plank, ball.position)), 0.01)
    range.run(world, 3)
    assert.is_true(native.scene.to_body(plank, ball.position).x < -1)
    assert.are.equal(1, #log.hits)
  end)

  it("keeps every bullet in a closed room through 100,000 bounces", function()
    local world = carom.world { seed = 11 }
    local half, bullets = carom.vec3(2, 1.5, 1), {}
    local room = range.box(world, -half, half, { pivot = { 0.5, 0.2, 0 } })
    local function any(size)
      return carom.direction(world:random(0, 360), world:random(-90, 90)) * world:random(0, size)
    end
    while world:stats().hits < 100000 do
      if world.tick % 7 == 0 then room:spin(any(world.tick % 2 == 0 and 720 or 30)) end
      if world.tick % 11 == 0 then room:move(any(10)) end
      local rules = { bounciness = math.min(world:random(0, 2), 1), friction = math.max(world:random(-1, 0.5), 0) }
      rules.radius, rules.drag, rules.lifetime = math.max(world:random(-0.2, 0.2), 0), world.tick % 3 // 2 * 0.01, 1.5
      local shot = { position = native.scene.from_body(room, any(0.7)), velocity = any(400) }
      bullets[world.tick % 90 + 1] = world:fire(rules, shot)
      world:step()
      native.validate(world)
      for _, bullet in ipairs(bullets) do
        local at = native.scene.to_body(room, bullet.position)
        if bullet.alive and math.max(math.abs(at.x) - half.x, math.abs(at.y) - half.y, math.abs(at.z) - half.z) > 0 then
          error(("%s escaped on tick %d"):format(bullet, world.tick))
        end
      end
    end
  end)
end)
