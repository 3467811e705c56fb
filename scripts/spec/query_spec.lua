local carom = require "carom"
local indexes = require "support.indexes"

local vec3 = carom.vec3

-- From 0 to 6 in X and Z, facing up, and cut along x = z.
local floor = indexes.polygons {
  { { 0, 0, 0 }, { 0, 0, 6 }, { 6, 0, 6 } },
  { { 0, 0, 0 }, { 6, 0, 6 }, { 6, 0, 0 } },
}

local function box(min, max) return carom.mesh.box { min = min, max = max } end

local function on_each(name, spec) indexes.on_each(it, name, spec) end

local function field_of_each(list, key)
  local values = {}
  for number, item in ipairs(list) do
    values[number] = item[key]
  end
  return values
end

describe("a raycast", function()
  on_each("describes its hit", function(build)
    local expected = { point = vec3(4, 0, 1), normal = vec3(0, 1, 0), distance = 5, fraction = 0.25, front = true }
    expected.triangle = 2
    assert.are.same(expected, build(floor):raycast({ 1, 4, 1 }, { 13, -12, 1 }))
  end)

  on_each("crosses a seam once, and names the lower triangle", function(build)
    local hits = build(floor):raycast_all({ 1, 3, 4 }, { 4, -3, 1 })
    assert.are.equal(1, #hits)
    assert.are.equal(vec3(2.5, 0, 2.5), hits[1].point)
    assert.are.same(hits[1], build(floor):raycast({ 1, 3, 4 }, { 4, -3, 1 }))
    assert.are.equal(1, hits[1].triangle)
  end)

  on_each("finds a wall that lies between cells", function(build)
    local quads = { { { -8, -8, -8 }, { -8, -8, -7 }, { -8, -7, -8 } }, { { 8, 8, 8 }, { 8, 8, 7 }, { 8, 7, 8 } } }
    for y = -8, 7 do
      for z = -8, 7 do
        quads[#quads + 1] = { { 0, y, z }, { 0, y, z + 1 }, { 0, y + 1, z + 1 }, { 0, y + 1, z } }
      end
    end
    local index = build(indexes.polygons(quads))
    for _, side in ipairs { 0, -0.0, 0.1 } do
      assert.are.equal(0.375, index:raycast({ -3, 0, side }, { 5, side * 0, side }).fraction)
      assert.are.equal(0.375, index:raycast({ -3, side, side }, { 5, side, side }).fraction)
    end
  end)

  on_each("cannot leave a turned box by a vertex or an edge", function(build)
    local mesh = box({ -1, -1, -1 }, { 1, 2, 3 }):transformed { rotation_deg = { 17, 33, 71 }, position = { 5, 6, 7 } }
    local index, inside = build(mesh), vec3(5.1, 6.2, 7.3)
    for number = 1, 12 do
      local a, b, c = mesh:triangle(number)
      for _, aim in ipairs { a, b, c, a:lerp(b, 0.5), b:lerp(c, 0.5), c:lerp(a, 0.5) } do
        local hit = index:raycast(inside, inside:lerp(aim, 2))
        assert.near(0.5, hit.fraction, 1e-12)
        assert.is_false(hit.front)
        assert.is_false(index:blocked(hit.point, inside))
      end
    end
  end)

  on_each("hits what it ends on, and what it starts on only through the front", function(build)
    local index, on = build(floor), { 1, 0, 2 }
    assert.are.equal(1, index:raycast({ 1, 1, 2 }, on).fraction)
    assert.are.equal(1, index:raycast({ 1, -1, 2 }, on).fraction)
    assert.are.equal(1, index:raycast({ 1, 1, 2 }, { 1, 0.1 + 0.2 - 0.3, 2 }).fraction)
    assert.is_nil(index:raycast({ 1, 1, 2 }, { 1, 1e-9, 2 }))
    assert.are.equal(0, index:raycast(on, { 1, -1, 2 }).fraction)
    assert.is_nil(index:raycast(on, { 1, 1, 2 }))
    assert.is_nil(index:raycast(on, { 5, 0, 3 }))
    assert.is_nil(index:raycast(on, on))
  end)

  on_each("faces whoever comes from behind, unless told to ignore them", function(build)
    local index, from, to = build(floor), { 1, -1, 2 }, { 1, 1, 2 }
    local hit = index:raycast(from, to)
    assert.are.equal(vec3(0, -1, 0), hit.normal)
    assert.is_true(hit.point.y < 0 and not hit.front)
    assert.is_nil(index:raycast(hit.point, from))
    assert.is_nil(index:raycast(from, to, { backfaces = false }))
    assert.is_false(index:blocked(from, to, { backfaces = false }))
    assert.is_true(index:blocked(to, from, { backfaces = false }))
  end)

  on_each("hits a tenth of a millimetre from far away, and 100 km out", function(build)
    local speck = indexes.polygons { { { 0, 0, 0 }, { 0, 0, 1e-4 }, { 1e-4, 0, 0 } } }
    for _, x in ipairs { 0, 1e5 } do
      local index = build(speck:transformed { position = { x, 0, 0 } })
      for _, height in ipairs { 1e-5, 1, 1e12 } do
        assert.are.equal(height, index:raycast({ x + 2e-5, height, 2e-5 }, { x + 2e-5, -height, 2e-5 }).distance)
        assert.is_nil(index:raycast({ x + 6e-5, height, 6e-5 }, { x + 6e-5, -height, 6e-5 }))
      end
    end
  end)

  on_each("never hits a triangle with no area, or an empty mesh", function(build)
    local line, point = { { 0, 0, 0 }, { 1, 1, 1 }, { 2, 2, 2 } }, { { 1, 1, 1 }, { 1, 1, 1 }, { 1, 1, 1 } }
    for _, list in ipairs { { line }, { point }, {} } do
      local index = build(indexes.polygons(list))
      assert.is_nil(index:raycast({ 1, 5, 1 }, { 1, -5, 1 }))
      assert.is_nil(index:ground { 1, 5, 1 })
    end
  end)

  on_each("lists the exit and the entry where solids abut, and both of two flush faces", function(build)
    local far = { 3, 1, 1 }
    local mesh = indexes.merged { box({ 0, 0, 0 }, { 1, 1, 1 }), box({ 1, 0, 0 }, far), box({ 2, 0, 0 }, far) }
    local hits = build(mesh):raycast_all({ -1, 0.25, 0.5 }, { 7, 0.25, 0.5 })
    assert.are.same({ 1, 2, 2, 3, 4, 4 }, field_of_each(hits, "distance"))
    assert.are.same({ true, false, true, true, false, false }, field_of_each(hits, "front"))
  end)

  it("names what is wrong with a call", function()
    local index = carom.index.bvh(floor)
    for pattern, call in pairs {
      ["index:raycast: 'to' must be finite"] = function() index:raycast({ 0, 0, 0 }, { 0, 0 / 0, 0 }) end,
      ["index:blocked: 'from' must be a vector"] = function() index:blocked("here", { 0, 0, 0 }) end,
      ["did you mean 'backfaces'"] = function() index:ground({ 0, 0, 0 }, { backface = false }) end,
      ["'radius' must be at least 0"] = function() index:overlap_sphere({ 0, 0, 0 }, -1) end,
      ["'height' must be at least 2"] = function() index:sweep({ 0, 0, 0 }, { 1, 0, 0 }, 1, { height = 1 }) end,
      ["'min' must not exceed 'max'"] = function() index:overlap_box({ 1, 1, 1 }, { 0, 0, 0 }) end,
    } do
      assert.matches(pattern, select(2, pcall(call)), 1, true)
    end
  end)
end)

describe("the ground", function()
  local storeys = indexes.merged { box({ 0, -1, 0 }, { 4, 0, 4 }), box({ 0, 2, 0 }, { 2, 3, 4 }) }

  on_each("is the highest surface at or below the point", function(build)
    local index = build(storeys)
    assert.are.equal(vec3(1, 3, 1), index:ground({ 1, 9, 1 }).point)
    assert.are.equal(3, index:ground({ 2, 9, 4 }).point.y)
    assert.are.equal(0, index:ground({ 1, 3, 1 }).distance)
    assert.are.equal(1.5, index:ground({ 1, 1.5, 1 }).distance)
    assert.is_nil(index:ground { 5, 9, 1 })
    assert.is_nil(index:ground { 1, -2, 1 })
  end)

  on_each("may be the underside of a solid, unless back faces are left out", function(build)
    local hit = build(storeys):ground { 1, 2.5, 1 }
    assert.are.same({ 0.5, false, vec3(0, 1, 0) }, { hit.distance, hit.front, hit.normal })
    assert.are.equal(2.5, build(storeys):ground({ 1, 2.5, 1 }, { backfaces = false }).distance)
  end)

  on_each("follows a slope", function(build)
    local hit = build(indexes.polygons { { { 0, 0, 0 }, { 0, 0, 8 }, { 4, 3, 0 } } }):ground { 2, 10, 1 }
    assert.near(vec3(2, 1.5, 1), hit.point, 1e-9)
    assert.near(vec3(-0.6, 0.8, 0), hit.normal, 1e-12)
  end)
end)

describe("an overlap", function()
  on_each("lists each triangle that is touched, once and in order", function(build)
    local index = build(floor)
    assert.are.same({ { triangle = 1 }, { triangle = 2 } }, index:overlap_box({ -9, -9, -9 }, { 9, 9, 9 }))
    assert.are.same({ { triangle = 2 } }, index:overlap_box({ 4, 0, 1 }, { 5, 1, 2 }))
    assert.are.same({}, index:overlap_box({ 4, 0.001, 1 }, { 5, 1, 2 }))
    assert.are.same({ { triangle = 1 } }, index:overlap_sphere({ 1, 1, 4 }, 1))
    assert.are.same({}, index:overlap_sphere({ -0.8, 0, -0.8 }, 1))
  end)
end)

describe("a batch", function()
  local hills = carom.mesh.terrain { cells = 8, size = 16, height = 4 }

  local function random_batch(count)
    local dice, batch, ends = carom.world(), carom.batch(count), {}
    for i = 1, count do
      local from = vec3(dice:random(-9, 9), dice:random(-2, 3), dice:random(-9, 9))
      ends[i] = { from, from + carom.direction(dice:random(0, 360), dice:random(-90, 90)) * 3 }
      batch:set(i, table.unpack(ends[i]))
    end
    return batch, ends
  end

  local function check(index, batch, ends, kind, options)
    local found = index[kind .. "_batch"](index, batch, options)
    assert.is_true(found > 0)
    for i, pair in ipairs(ends) do
      local expected = index[kind](index, pair[1], kind == "raycast" and pair[2] or nil)
      local actual = batch:hit(i)
      assert.is_true((expected and expected.point) == (actual and actual.point))
      assert.is_true((expected and expected.triangle) == (actual and actual.triangle))
      found = found - (expected and 1 or 0)
    end
    assert.are.equal(0, found)
  end

  on_each("answers as single queries do", function(build)
    local batch, ends = random_batch(70)
    check(build(hills), batch, ends, "raycast")
    check(build(hills), batch, ends, "ground")
  end)

  it("answers the same on several threads #threads", function()
    local batch, ends = random_batch(13000)
    local index = carom.index.bvh(carom.mesh.terrain { cells = 70, size = 16, height = 4 })
    check(index, batch, ends, "raycast", { threads = 3 })
    check(index, batch, ends, "ground", { threads = 3 })
  end)

  it("spends memory on the ground only once batches ask for it", function()
    local index = carom.index.bvh(carom.mesh.terrain { cells = 70, size = 16, height = 4 })
    local bytes = index:stats().bytes
    local batch, ends = random_batch(700)
    check(index, batch, ends, "raycast")
    index:ground_batch(batch, { count = 10 })
    assert.are.equal(bytes, index:stats().bytes)
    check(index, batch, ends, "ground")
    assert.is_true(index:stats().bytes > bytes)
  end)

  it("uses only the first `count` slots, and forgets earlier answers", function()
    local index, batch = carom.index.bvh(floor), carom.batch(3)
    assert.is_nil(batch:hit(1))
    for i = 1, #batch do
      batch:set(i, { i, 1, 1 })
    end
    assert.are.equal(3, index:ground_batch(batch))
    assert.are.equal(2, index:ground_batch(batch, { count = 2 }))
    assert.is_nil(batch:hit(3))
    assert.are.equal(0, index:raycast_batch(batch))
    assert.is_nil(batch:hit(1))
  end)

  it("keeps its hits when nothing else holds the index", function()
    local batch = carom.batch(1)
    batch:set(1, { 4, 1, 1 })
    carom.index.grid(floor:transformed {}):ground_batch(batch)
    collectgarbage()
    assert.are.equal(2, batch:hit(1).triangle)
  end)

  it("refuses what is out of range", function()
    local index, batch = carom.index.bvh(floor), carom.batch(2)
    assert.matches("'n' must be at most 10000000", select(2, pcall(carom.batch, 1e9)))
    assert.matches("'i' must be at most 2", select(2, pcall(batch.set, batch, 3, { 0, 0, 0 })))
    assert.matches("'i' must be at least 1", select(2, pcall(batch.hit, batch, 0)))
    assert.matches("'count' must be at most 2", select(2, pcall(index.raycast_batch, index, batch, { count = 3 })))
  end)
end)
