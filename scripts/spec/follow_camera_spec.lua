local carom = require "carom"
local course = require "support.course"
local vec3, box = carom.vec3, course.box

describe("world:follow_camera", function()
  local world
  before_each(function()
    world = carom.world()
    box(world, { 3, -5, -5 }, { 4, 5, 5 })
  end)

  it("stops its radius short of the shot layer, and passes actors and other layers", function()
    world:actor { position = { 1, -1, 0 } }
    box(world, { 2, -5, -5 }, { 2.1, 5, 5 }, { layers = { "wall" } })
    assert.near(vec3(2.75, 0, 0), world:follow_camera({ 0, 0, 0 }, { 9, 0, 0 }, 0.25), 1e-9)
    assert.are.equal(vec3(-4, 1, 0), world:follow_camera({ 0, 0, 0 }, { -4, 1, 0 }, 0.25))
  end)

  it("can leave a target that is nearer a wall than its radius, but not through that wall", function()
    assert.are.equal(vec3(-2, 0, 0), world:follow_camera({ 2.9, 0, 0 }, { -2, 0, 0 }, 0.5))
    assert.near(vec3(2.9, 0, 0), world:follow_camera({ 2.9, 0, 0 }, { 9, 0, 0 }, 0.5), 1e-5)
  end)
end)
