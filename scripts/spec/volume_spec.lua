-- Water and triggers.
local carom = require "carom"
local range = require "support.range"

-- Returns the volume and a log of { "enter" or "exit", time, thing, its position, its velocity }.
local function logged(world, shape, options)
  local log = {}
  local function note(what)
    return function(thing) log[#log + 1] = { what, world.time, thing, thing.position, thing.velocity } end
  end
  return world:volume(shape, range.with(options or {}, { on_enter = note "enter", on_exit = note "exit" })), log
end

local function slab(near, far)
  return { min = { near, -5, -5 }, max = { far, 5, 5 } }
end

local function kinds(log)
  local words = {}
  for number, entry in ipairs(log) do
    words[number] = entry[1]
  end
  return table.concat(words, " ")
end

describe("a volume", function()
  it("slows a bullet as the closed form says, at any tick rate and in any mode", function()
    for _, rate in ipairs { 7, 60, 1000 } do
      for _, detection in ipairs(range.DETECTIONS) do
        local world = carom.world { tick_rate = rate }
        local _, log = logged(world, slab(10, 12), { drag = 0.5 })
        local bullet = range.fire(world, { speed = 400, detection = detection })
        range.run(world, 0.5)
        assert.are.same({ "enter exit", bullet }, { kinds(log), log[1][3] })
        assert.near(0.025, log[1][2], 1e-9)
        assert.near((math.exp(1) - 1) / 200, log[2][2] - log[1][2], 1e-7)
        assert.near(400 / math.exp(1), bullet.velocity.x, 2e-3)
      end
    end
  end)

  it("notices a bullet at any speed, however thin it is, and keeps the countdown", function()
    local world = carom.world()
    local _, log = logged(world, slab(90000, 90000.001))
    local bullet = range.fire(world, { speed = 1e5 })
    world:step(120)
    assert.are.equal("enter exit", kinds(log))
    assert.is_true(bullet.queries < 12)
  end)

  it("multiplies gravity, and adds up with one that it overlaps", function()
    local world = carom.world { gravity = { 0, -10, 0 } }
    world:volume(slab(-5, 5), { gravity_scale = 0.5 })
    world:volume(slab(-1, 1), { gravity_scale = -0.2 })
    local bubble = range.fire(world, { gravity_scale = 1 }, { velocity = { 0, 0, 0 } })
    world:step(60)
    assert.near(0.5, bubble.position.y, 1e-9)
  end)

  it("blocks nothing, and knows what it contains", function()
    local world = carom.world()
    local pool = world:volume(carom.mesh.box(slab(-1, 1)), { position = { 9, 0, 0 }, rotation_deg = { 0, 90, 0 } })
    assert.is_nil(world:raycast({ 0, 0, 0 }, { 20, 0, 0 }))
    assert.are.same({ true, false }, { pool:contains { 13.9, 0, 0.9 }, pool:contains { 9, 0, 1.1 } })
    assert.are.same({ pool }, world:volumes())
    pool:remove()
    assert.are.same({ false, false, {} }, { pool:contains { 9, 0, 0 }, pool.alive, world:volumes() })
  end)

  it("keeps a bullet that bounces on its floor, and is one across the faces inside it", function()
    local world, vertices, faces = carom.world(), {}, {}
    for _, box in ipairs { { 2, 4 }, { 4, 7 }, { 6, 9 } } do
      local mesh = carom.mesh.box { min = { box[1], 0, -5 }, max = { box[2], 5, 5 } }
      for number = 1, 12 do
        table.move({ mesh:triangle(number) }, 1, 3, #vertices + 1, vertices)
        faces[#faces + 1] = { #vertices - 2, #vertices - 1, #vertices }
      end
    end
    range.floor(world)
    local _, log = logged(world, carom.mesh.new { vertices = vertices, faces = faces })
    local _, shot = range.fire(world, { gravity_scale = 1, bounciness = 0.3 },
      { position = { 0, 1, 0 }, velocity = { 6, 0, 0 } })
    world:step(120)
    assert.are.equal("enter exit", kinds(log))
    assert.near(9, log[2][4].x, 1e-6)
    assert.is_true(#shot.bounces > 0)
  end)

  it("follows edits, and writes to a bullet", function()
    local world = carom.world()
    local bullet = range.fire(world, { speed = 1 })
    world:step(5)
    local pool, log = logged(world, slab(-1, 1), { drag = 1 })
    world:step(1)
    bullet.position = { 0, 9, 0 }
    world:step(1)
    pool:place { 0, 9, 0 }
    world:step(1)
    pool:remove()
    world:step(1)
    local speed = bullet.velocity.x
    world:step(30)
    assert.are.equal("enter exit enter", kinds(log))
    assert.near(1 / (1 + 2 / 60), speed, 1e-7)
    assert.are.equal(speed, bullet.velocity.x)
  end)

  it("notices an actor by any of its capsule, as the tick ends", function()
    local world = carom.world()
    local _, log = logged(world, slab(2, 3), { bullets = false })
    local actor = world:actor { kinematic = true }
    actor:move { 6, 0, 0 }
    range.fire(world, {})
    world:step(60)
    assert.are.same({ "enter exit", actor }, { kinds(log), log[1][3] })
    assert.near(17 / 60, log[1][2], 1e-12)
    assert.near(34 / 60, log[2][2], 1e-12)
  end)

  it("must be closed", function()
    local world = carom.world()
    local sheet = carom.mesh.terrain { cells = 2, size = 4, height = 1 }
    assert.matches("must be closed", select(2, pcall(world.volume, world, sheet)))
  end)
end)
