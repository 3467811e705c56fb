-- Questions about a map, kept as tests. Run them with `carom test scripts/examples`, and copy them for your own maps.
local carom = require "carom"

local RIFLE = { speed = 800, lifetime = 0.5 }
local GRENADE = { speed = 22, radius = 0.08, drag = 0.004, bounciness = 0.3, friction = 0.5, lifetime = 6 }
local WALKING_SPEED = 4

---Walks towards each point in turn, and fails with the reason if something is in the way.
---@param world carom.World
---@param actor carom.Actor
---@param route carom.Vector[]
local function walk(world, actor, route)
  for _, point in ipairs(route) do
    local function way_left() return (point - actor.position) * { 1, 0, 1 } end
    local deadline = world.time + 2 * way_left():length() / WALKING_SPEED + 1
    while way_left():length() > 0.2 do
      local reason = actor.blocked_by and actor.blocked_by.reason or "nothing blocks it"
      assert(world.time < deadline, ("stuck at %s: %s"):format(actor.position, reason))
      actor:move(way_left():normalized() * WALKING_SPEED)
      world:step()
    end
  end
end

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

  it("has a walkable route to the flag on the terrace #routes", function()
    local runner, flag = world:actor { position = map.markers.spawn_a.position }, map.markers.target_5.position
    walk(world, runner, { { 4, 0, 6 }, { 4, 0, -2 }, { 0, 0, -8 }, { 0, 0, -18.5 }, flag })
    assert.near(flag, runner.position, 0.25)
  end)
end)
