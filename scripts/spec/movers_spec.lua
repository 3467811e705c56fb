local carom = require "carom"
local course = require "support.course"
local vec3, box, run, everywhere = carom.vec3, course.box, course.run, course.everywhere

describe("a moving body", function()
  it("carries an actor in any direction", everywhere(function(world)
    local platform, actor = box(world, { -2, -1, -2 }, { 2, 0, 2 }), world:actor {}
    world:step()
    for _, velocity in ipairs { vec3(3, 0, 1), vec3(0, 4, 0), vec3(-2, -20, 0) } do
      platform:move(velocity)
      run(world, actor, 0.5, function()
        assert.is_true(actor.grounded)
        assert.near(platform.position, actor.position, 1e-9)
        assert.near(velocity, actor.velocity, 1e-9)
      end)
    end
  end))

  it("is still under an actor that jumps on it", everywhere(function(world)
    local platform, actor = box(world, { -1, -1, -1 }, { 1, 0, 1 }), world:actor {}
    world:step()
    platform:move { 5, 0, 0 }
    world:step()
    actor:jump(4)
    run(world, actor, 1)
    assert.near(platform.position, actor.position, 1e-9)
  end))

  it("is pulled from under an actor that a wall holds back", everywhere(function(world)
    course.floor(world)
    box(world, { 2, 1.5, -5 }, { 3, 4, 5 })
    box(world, { -1, 0, -1 }, { 1, 1, 1 }):move { 3, 0, 0 }
    local actor = world:actor { position = { 0, 1, 0 } }
    run(world, actor, 2)
    assert.near(vec3(1.6, 0, 0), actor.position, 1e-6)
  end))

  it("pushes an actor, however thin and fast it is", everywhere(function(world)
    course.floor(world)
    local door, actor = box(world, { -2.01, 0, -3 }, { -2, 3, 3 }), world:actor {}
    door:move { 100, 0, 0 }
    run(world, actor, 0.2)
    assert.near(vec3(18.4, 0, 0), actor.position, 1e-6)
  end))

  it("squeezes an actor out of a doorway as it closes", everywhere(function(world)
    course.floor(world)
    box(world, { 1, 0, -3 }, { 1.1, 3, 3 })
    local door, actor = box(world, { -3, 0, -0.1 }, { -1, 3, 0.1 }), world:actor { position = { 0, 0, 0.02 } }
    door:move { 2, 0, 0 }
    run(world, actor, 1, function()
      assert.is_true(actor.position.x < 0.6 + 1e-6)
      assert.is_true(course.depth(world, actor) < 1e-5)
    end)
    assert.near(0.5, math.abs(actor.position.z), 0.01)
    assert.is_true(actor.grounded)
  end))

  it("tells an actor that it is crushed, for as long as it is", everywhere(function(world)
    course.floor(world)
    local press, actor = box(world, { -9, 2, -9 }, { 9, 9, 9 }), world:actor {}
    press:move { 0, -1, 0 }
    run(world, actor, 0.1)
    assert.is_nil(actor.blocked_by)
    run(world, actor, 0.2)
    run(world, actor, 0.5, function()
      assert.are.same({ press, "crushed" }, { actor.blocked_by.body, actor.blocked_by.reason })
    end)
    press:move { 0, 9, 0 }
    run(world, actor, 0.2)
    assert.is_nil(actor.blocked_by)
  end))

  it("never presses an actor through a wall or a floor", everywhere(function(world)
    course.profile(world, { { -10, 0 }, { 1, 0 }, { 1, 5 } })
    local ram, press = box(world, { -9, 0, -9 }, { -1, 5, -1 }), box(world, { -9, 2, 1 }, { 1, 9, 9 })
    local rammed, pressed = world:actor { position = { 0, 0, -5 } }, world:actor { position = { -4, 0, 5 } }
    ram:move { 4, 0, 0 }
    press:move { 0, -4, 0 }
    run(world, rammed, 0.7, function()
      assert.is_true(rammed.position.x < 0.6 + 1e-6 and pressed.position.y > -1e-6)
    end)
    ram:remove()
    press:remove()
    world:step(2)
    assert.is_true(rammed.grounded and pressed.grounded)
  end))
end)

describe("an actor that is crushed", function()
  local function reason_of(actor)
    return actor.blocked_by and actor.blocked_by.reason
  end

  -- Moves the body so far along `way` at 2 m/s, waits, and brings it back. All the while the actor must stay where it
  -- is, and be crushed just while its box overlaps the body's.
  local function there_and_back(world, body, way, distance, actor, overlaps)
    local start = actor.position
    for _, leg in ipairs { { way * 2, distance / 2 }, { vec3(), 0.5 }, { way * -2, distance / 2 } } do
      body:move(leg[1])
      run(world, actor, leg[2], function()
        local depth = overlaps(body.position:dot(way))
        if math.abs(depth) > 1e-4 then assert.are.equal(depth > 0 and "crushed" or nil, reason_of(actor)) end
        if depth > 0 then assert.near(start, actor.position, 1e-5) end
      end)
    end
  end

  for _, press in ipairs { { 2.5, 0.6 }, { 0.05, 0.6 }, { 2.5, 0 }, { 9, -1 }, { 0.3, 0.2 } } do
    local thickness, lowest = table.unpack(press)
    it(("by a press %g m thick that stops at %g m ends where it was"):format(thickness, lowest), function()
      for _, tick_rate in ipairs { 10, 60 } do
        local world = carom.world { tick_rate = tick_rate }
        course.floor(world)
        local body, actor = box(world, { -3.5, 3, -3.5 }, { 3.5, 3 + thickness, 3.5 }), world:actor {}
        there_and_back(world, body, vec3(0, -1, 0), 3 - lowest, actor, function(travel)
          return travel - 1.2
        end)
        assert.near(vec3(), actor.position, 1e-9)
        assert.is_true(actor.grounded)
      end
    end)
  end

  it("by a press that is placed tick by tick ends where it was", function()
    local world = carom.world()
    course.floor(world)
    local press, actor = box(world, { -3.5, 0, -3.5 }, { 3.5, 2.5, 3.5 }), nil
    for tick = -60, 60 do
      press:place { 0, 0.1 + math.abs(tick) / 30, 0 }
      actor = actor or world:actor {}
      world:step()
      assert.near(vec3(), actor.position, 1e-9)
      if math.abs(tick) < 50 then assert.are.equal("crushed", reason_of(actor)) end
    end
    assert.is_nil(actor.blocked_by)
  end)

  it("against a wall does not come out behind a thin ram", function()
    local world = carom.world()
    course.floor(world)
    box(world, { 0.4, 0, -9 }, { 2, 9, 9 })
    local ram, actor = box(world, { -1.05, 0, -5 }, { -1, 5, 5 }), world:actor {}
    there_and_back(world, ram, vec3(1, 0, 0), 1.2, actor, function(travel)
      return travel - 0.6
    end)
  end)

  it("against a ceiling does not fall through the lift", function()
    local world = carom.world()
    box(world, { -9, 2, -9 }, { 9, 3, 9 })
    local lift, actor = box(world, { -5, -0.1, -5 }, { 5, 0, 5 }), world:actor {}
    lift:move { 0, 1, 0 }
    world:step(100)
    assert.near(vec3(0, 0.2, 0), actor.position, 1e-6)
    assert.are.equal("crushed", reason_of(actor))
    lift:move { 0, -1, 0 }
    world:step(120)
    assert.near(lift.position, actor.position, 1e-6)
  end)

  it("can walk out from under the press", function()
    local world = carom.world()
    course.floor(world)
    local press, actor = box(world, { -5, 2, -5 }, { 5, 9, 5 }), world:actor {}
    press:move { 0, -3, 0 }
    world:step(40)
    press:move { 0, 0, 0 }
    actor:move { 5, 0, 0 }
    world:step(90)
    assert.is_true(actor.position.x > 5.4)
    assert.are.same({ 0, true }, { actor.position.y, actor.blocked_by == nil })
  end)
end)

describe("in the open, a mover", function()
  for _, order in ipairs { { 1, 2, 3 }, { 3, 2, 1 }, { 1, 3, 2 }, { 2, 3, 1 } } do
    it("shoves a row of actors that were made in the order " .. table.concat(order, ", "), function()
      for _, speed in ipairs { 2, 20 } do
        local world, row = carom.world(), {}
        course.floor(world)
        for _, place in ipairs(order) do
          row[place] = world:actor { position = { place, 0, 0 }, layers = "wall" }
        end
        box(world, { -1, 0, -5 }, { 0, 3, 5 }):move { speed, 0, 0 }
        run(world, row[1], 6 / speed, function()
          for _, actor in ipairs(row) do
            assert.are_not.equal("crushed", actor.blocked_by and actor.blocked_by.reason)
          end
        end)
        for place, actor in ipairs(row) do
          assert.near(vec3(5.6 + 0.8 * place, 0, 0), actor.position, 1e-5)
          assert.near(vec3(speed, 0, 0), actor.velocity, 1e-3)
        end
      end
    end)
  end

  it("carries actors that touch each other without moving them on its deck", function()
    local world = carom.world()
    local deck = box(world, { -5, -1, -5 }, { 5, 0, 5 })
    local behind, ahead = world:actor { layers = "wall" }, world:actor { position = { 0.8, 0, 0 }, layers = "wall" }
    world:step()
    deck:move { 6, 0, 0 }
    world:step(60)
    assert.near(vec3(6, 0, 0), behind.position, 1e-6)
    assert.near(vec3(6.8, 0, 0), ahead.position, 1e-6)
  end)

  it("shoves an actor up a step that it could climb", function()
    local world = carom.world()
    course.floor(world)
    course.stairs(world, 1, 0.5, 1)
    local actor = world:actor { position = { -1, 0, 0 }, step_height = 0.5 }
    box(world, { -3, 0, -5 }, { -2, 3, 5 }):move { 2, 0, 0 }
    run(world, actor, 2, function()
      assert.is_nil(actor.blocked_by)
    end)
    assert.near(vec3(2.4, 0.5, 0), actor.position, 1e-6)
  end)
end)

describe("on a lift, a jump", function()
  for _, speed in ipairs { 3, -3, 12, -8 } do
    it(("clears the deck as it would the ground, at %d m/s"):format(speed), everywhere(function(world)
      local lift, actor = box(world, { -2, -1, -2 }, { 2, 0, 2 }), world:actor {}
      world:step()
      lift:move { 1, speed, 0 }
      world:step()
      local start = world.time
      actor:jump(5)
      run(world, actor, 1, function()
        local t = world.time - start
        assert.near(lift.position + { 0, 5 * t - 9.81 * t * t / 2, 0 }, actor.position, 1e-6)
      end)
      run(world, actor, 0.1)
      assert.is_true(actor.grounded)
      assert.near(lift.position, actor.position, 1e-6)
    end))
  end
end)

describe("a spinning body", function()
  local validate = require("carom.native").validate

  it("carries a rider round, and turns it", everywhere(function(world)
    local deck, actor = box(world, { -5, -1, -5 }, { 5, 0, 5 }), world:actor { position = { 3, 0, 0 } }
    world:step()
    deck:spin { 0, 30, 0 }
    run(world, actor, 3, function()
      assert.is_true(actor.grounded)
    end)
    assert.near(vec3(0, 0, -3), actor.position, 1e-6)
    assert.near(90, actor.yaw_deg, 1e-6)
    assert.near(3 * math.rad(30), actor.velocity:length(), 1e-3)
  end))

  it("leaves a rider that jumps its speed along the tangent", function()
    local world = carom.world()
    local deck, actor = box(world, { -9, -1, -9 }, { 9, 0, 9 }), world:actor { position = { 3, 0, 0 } }
    deck:spin { 0, 60, 0 }
    world:step(91)
    local start = actor.position
    actor:jump(5)
    world:step(60)
    assert.near(start + vec3(0, 1, 0):cross(start) * math.rad(60) + { 0, 0.095, 0 }, actor.position, 0.04)
  end)

  it("keeps a rider in its place as it tilts, until it is too steep", everywhere(function(world)
    local deck, actor = box(world, { -5, -0.05, -5 }, { 5, 0, 5 }), world:actor { position = { 3, 0, 0 } }
    world:step()
    deck:spin { 0, 0, 20 }
    run(world, actor, 2)
    local along, up = carom.direction(-90, 40), carom.direction(90, 50)
    assert.near(along * 3 + up * 0.4, actor.position + { 0, 0.4, 0 }, 1e-6)
    assert.is_true(actor.grounded)
    run(world, actor, 0.5)
    assert.is_false(actor.grounded)
  end))

  it("sweeps an actor before a thin blade, at any speed", function()
    for _, spin in ipairs { 45, 360, 1440 } do
      local world = carom.world()
      course.floor(world)
      local blade, actor = box(world, { 0, 0, -0.02 }, { 40, 3, 0.02 }), world:actor { position = { 2, 0, -1 } }
      blade:spin { 0, spin, 0 }
      run(world, actor, 90 / spin, function()
        local ahead = carom.direction(spin * world.time)
        assert.is_true(actor.position:dot(ahead) > 0.42 - 1e-4)
        assert.is_nil(actor.blocked_by)
      end)
    end
  end)

  it("never lets a rider out of a closed room, however it tumbles", function()
    for seed = 1, 6 do
      local world = carom.world { seed = seed, tick_rate = seed % 2 == 0 and 60 or 30 }
      local room, actors = box(world, { -4, -4, -4 }, { 4, 4, 4 }), {}
      for i = 1, 6 do
        actors[i] = world:actor { position = { i - 3.5, -3, 0 } }
      end
      local function any(size)
        return vec3(world:random(-size, size), world:random(-size, size), world:random(-size, size))
      end
      for tick = 0, 400 do
        if tick % 40 == 1 then
          room:spin(any(seed * 30))
          room:move(any(5))
          for _, actor in ipairs(actors) do
            actor:move(any(5))
            actor:jump(world:random(-5, 5))
          end
        end
        world:step()
        validate(world)
        for _, actor in ipairs(actors) do
          assert.is_false(world:blocked(room.position, actor.position + { 0, 0.9, 0 }, { actors = false }))
          assert.is_true(course.depth(world, actor) < 0.01)
        end
      end
    end
  end)
end)
