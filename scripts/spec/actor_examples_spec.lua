local carom = require "carom"
local maps = require "support.maps"
local shell = require "support.shell"

local EXAMPLES = shell.root .. "/scripts/examples/"

-- The shooter, with a recording of these lines for its input.
local function play(...)
  local folder <close> = shell.folder { run = table.concat({ "carom-recording 1", ... }, "\n") .. "\nend 9999\n" }
  return carom.scenario(EXAMPLES .. "shooter.lua", { replay = folder:path("run") })
end

-- Makes a guard stand there.
local function post_guard(world, number, position)
  local guard = world:actors()[number + 1]
  guard:place(position)
  guard.data.route = nil
  return guard
end

describe("the shooter", function()
  it("walks and jumps, and keeps the third-person camera out of the gate behind", function()
    local world = play("tick 0", 'down "c"', 'down "s"', 'down "space"')
    world:step(90)
    assert.is_true(world.data.player.position.y > 0.5)
    assert.near(23.4, world.data.player.position.z, 1e-6)
    assert.near(23.55, world.camera.position.z, 1e-6)
  end)

  it("has a rifle that pierces one guard and hits the next", function()
    local world = play("tick 0", 'down "2"', 'down "mouse_left"')
    local near, far = post_guard(world, 1, { 0, 0, 12 }), post_guard(world, 2, { 0, 0, 8 })
    world:step(10)
    -- Both are hit in the head, which triples the damage, and going through the first costs its radius.
    assert.are.equal(100 - 3 * 55, near.data.health)
    assert.near(100 - 3 * 55 * 0.5 ^ 0.18, far.data.health, 1e-9)
  end)

  it("has a shotgun that downs a guard, who comes back", function()
    local world = play("tick 0", 'down "mouse_left"')
    local guard = post_guard(world, 1, { 0, 0, 16 })
    world:step(60)
    assert.are.same({ false, 1, 4 }, { guard.alive, world.data.score, #world:actors() })
    world:step(180)
    assert.are.equal(5, #world:actors())
  end)

  it("has a rocket whose splash hurts and throws a bystander", function()
    local world = play("tick 0", 'down "3"', 'down "mouse_left"')
    post_guard(world, 1, { 0, 0, 10 })
    local bystander = post_guard(world, 2, { 2, 0, 10 })
    world:step(45)
    assert.is_true(bystander.data.health < 60 and bystander.position.x > 2.5)
  end)

  it("has guards that walk their whole routes, and a door that opens for them", function()
    local world, goals, opened = play(), {}, false
    for _ = 1, 80 do
      world:step(30)
      opened = opened or world.data.door.position.x < -5
      for _, guard in ipairs { table.unpack(world:actors(), 2) } do
        goals[guard] = (goals[guard] or 0) | 1 << guard.data.goal - 1
      end
    end
    for guard, visited in pairs(goals) do
      assert.are.equal((1 << #guard.data.route) - 1, visited)
    end
    assert.is_true(opened)
  end)
end)

describe("the layers example", function()
  local it_reads_x = maps.it_reads(it, pending, "render.x")

  it_reads_x("counts fewer tests on each layer than on one mesh", function()
    local world = carom.scenario(EXAMPLES .. "layers.lua", { set = { index = "brute" } })
    world:step(10)
    for number = 1, 3 do
      local separate = world.data.separate[number]:stats().triangle_tests
      assert.is_true(0 < separate and separate < world.data.single[number]:stats().triangle_tests)
    end
  end)
end)
