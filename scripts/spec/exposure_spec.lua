local carom = require "carom"
local exposure = require "carom.exposure"

describe("exposure", function()
  -- A floor of 40 by 10 spots, with a wall of that height after the first quarter.
  local function divided_floor(wall_height)
    local world, spots = carom.world(), {}
    world:add(carom.mesh.box { min = { 9.4, 0, -5 }, max = { 9.6, wall_height, 15 } })
    for x = 0, 39 do
      for z = 0, 9 do
        spots[#spots + 1] = { position = carom.vec3(x, 0, z) }
      end
    end
    return exposure.begin(world, spots, { height = 1.8 })
  end

  it("is the share of the level on a spot's own side of a wall", function()
    local values = divided_floor(3):result()
    assert.are.equal(400, #values)
    assert.near(0.25, values[1], 0.01)
    assert.near(0.75, values[400], 0.01)
  end)

  it("looks over cover that is lower than the chest", function()
    assert.are.equal(1, math.min(table.unpack(divided_floor(1.2):result())))
  end)

  it("gives the same in slices", function()
    local job, slices = divided_floor(3), 1
    while job:advance(0) < 1 do
      slices = slices + 1
    end
    assert.are.equal(400, slices)
    assert.are.same(divided_floor(3):result(), job.values)
  end)

  it("is finished at once where there are no spots", function()
    assert.are.equal(1, exposure.begin(carom.world(), {}):advance(0))
  end)
end)
