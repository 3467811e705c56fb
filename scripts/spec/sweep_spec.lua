local carom = require "carom"
local vec3 = carom.vec3

local UP = vec3(0, 1, 0)
local FLOOR = carom.mesh.terrain { cells = 12, size = 12, height = 0 }
local CRATE = carom.mesh.box { min = { 0, 0, 0 }, max = { 1, 1, 1 } }

for _, name in ipairs { "brute", "quadrants", "grid", "octree", "bvh" } do
  describe("a sweep on " .. name, function()
    local build = carom.index[name]

    it("may leave or slide along what it rests on, and hits it at once going in", function()
      local floor = build(FLOOR)
      for _, from in ipairs { vec3(0, 0.5, 0), vec3(0.3, 0.5, 0.1) } do
        assert.is_nil(floor:sweep(from, from + UP, 0.5))
        assert.is_nil(floor:sweep(from, from + { 4, 0, 0 }, 0.5))
        assert.is_nil(floor:sweep(from, from + { -3, 0, 1.7 }, 0.5))
        local hit = floor:sweep(from, from - UP, 0.5)
        assert.are.same({ 0, UP, from, false }, { hit.fraction, hit.normal, hit.center, hit.start_solid })
      end
    end)

    it("says how deep it began", function()
      local floor = build(FLOOR)
      local hit = floor:sweep({ 0.3, 0.4, 0.1 }, { 0, 3, 0 }, 0.5)
      assert.is_true(hit.start_solid)
      assert.near(0.1, hit.depth, 1e-12)
      hit = floor:sweep({ 0.3, 0.3, 0.1 }, { 0, 3, 0 }, 0.4, { height = 1.8 })
      assert.near(0.6, hit.depth, 1e-12)
      assert.are.equal(UP, hit.normal)
    end)

    it("hits what it ends touching", function()
      assert.near(1, build(FLOOR):sweep({ 0.1, 0.7, 0 }, { 0.4, 0.3, 0.2 }, 0.3).fraction, 1e-12)
      assert.near(1, build(CRATE):sweep({ -2, 1.4, 0.5 }, { -0.3, 1.4, 0.5 }, 0.5).fraction, 1e-12)
      assert.is_nil(build(FLOOR):sweep({ 0, 2, 0 }, { 0, 0.3 + 1e-9, 0 }, 0.3))
    end)

    it("stops at a thin wall, an edge and a corner", function()
      local wall = build(carom.mesh.box { min = { 10, -5, -5 }, max = { 10.01, 5, 5 } })
      assert.near(vec3(9.98, 0, 0), wall:sweep({ 0, 0, 0 }, { 15, 0, 0 }, 0.02).center, 1e-12)
      local hit = build(CRATE):sweep({ -2, 1.8, 0.5 }, { 2, 1.8, 0.5 }, 0.5, { height = 2 })
      assert.near(vec3(0, 1, 0.5), hit.point, 1e-12)
      assert.near(vec3(-0.8, 0.6, 0), hit.normal, 1e-12)
      assert.near(2 * math.sqrt(3) - 0.5, build(CRATE):sweep({ 3, 3, 3 }, { 0, 0, 0 }, 0.5).distance, 1e-12)
    end)

    it("keeps its precision 100 km out, and over a million km", function()
      local far = build(FLOOR:transformed { position = { 1e5, 1e5, 1e5 } })
      assert.near(1.75, far:sweep({ 1e5, 1e5 + 2, 1e5 }, { 1e5, 0, 1e5 }, 0.25).distance, 1e-9)
      assert.near(0.25, build(FLOOR):sweep({ 0.2, 1e12, 0 }, { 0.2, -1e12, 0 }, 0.25).center.y, 1e-9)
    end)

    it("is a raycast at radius 0, and passes backs on request", function()
      local crate, from, to = build(CRATE), { 0.3, 0.5, 0.6 }, { 4, 1, 1 }
      assert.are.equal(crate:raycast(from, to).distance, crate:sweep(from, to, 0).distance)
      assert.is_false(crate:sweep(from, to, 0.1).front)
      assert.is_nil(crate:sweep(from, to, 0.1, { backfaces = false }))
    end)

    it("never hits a triangle with no area", function()
      local line = carom.mesh.new { vertices = { { 0, 0, 0 }, { 1, 1, 1 }, { 3, 3, 3 } }, faces = { { 1, 2, 3 } } }
      assert.is_nil(build(line):sweep({ 1, 1, 1 }, { 1, -1, 1 }, 0.5))
    end)
  end)
end
