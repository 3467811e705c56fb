-- Questions about a map, kept as tests. Run them with `carom test scripts/examples`, and copy them for your own maps.
local carom = require "carom"

local RIFLE = { speed = 800, lifetime = 0.5 }
local GRENADE = { speed = 22, radius = 0.08, drag = 0.004, bounciness = 0.3, friction = 0.5, lifetime = 6 }
local FLAG_IN_THE_YARD = { -20, 0, 1 }

describe("the courtyard", function()
  local world, map

  before_each(function()
    world = carom.world()
    map = world:load(carom.beside "../../maps/courtyard.map.lua")
  end)

  it("gives spawn A no shot at spawn B #balance", function()
    local shot = world:find_shot(RIFLE, map.markers.spawn_a, map.markers.spawn_b, { shots = 20000 })
    if shot then -- Fire it, so that the failure's picture shows the way.
      world:fire(RIFLE, shot)
      world:step(30)
    end
    assert.is_nil(shot)
  end)

  it("lets a grenade clear the terrace's wall #weapons", function()
    local hand = map.markers.spawn_a.position + { 0, 1.6, 0 }
    local target = map.markers.target_5.position
    local _, lob = world:aim(GRENADE, hand, target)
    assert.is_not_nil(lob, "the terrace is out of range")
    local landing = world:predict(GRENADE, { position = hand, direction = lob }).hits[1]
    assert.near(target, landing.point, 0.5)
  end)

  it("has a route to the flag on the terrace, and back #routes", function()
    local runner, flag = world:spawn(map.markers.spawn_a), map.markers.target_5
    local route = assert(world:reach(runner):route(flag), "the flag cannot be reached")
    assert.is_false(route.one_way)
    runner:follow(route)
    world:step(math.ceil(route.time * world.tick_rate))
    assert.is_true(runner.arrived)
    assert.near(flag.position, runner.position, 0.05)
  end)

  it("gives both teams the same run to the flag in the yard #balance", function()
    local function seconds_from(spawn)
      return world:reach(world:spawn(spawn)):route(FLAG_IN_THE_YARD).time
    end
    assert.near(seconds_from(map.markers.spawn_a), seconds_from(map.markers.spawn_b), 1)
  end)
end)
