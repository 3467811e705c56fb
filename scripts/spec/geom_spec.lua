local carom = require "carom"
local geom, vec3 = carom.geom, carom.vec3

local function random_point(extent)
  return vec3(math.random(-extent, extent), math.random(-extent, extent), math.random(-extent, extent))
end

describe("point_in_triangle", function()
  local a, b, c = vec3(0, 0, 0), vec3(4, 0, 0), vec3(0, 0, 4)
  local methods = { "full", "early", "xz" }

  it("counts the edges that each method tested", function()
    local edges_for = { [vec3(1, 0, -1)] = 1, [vec3(3, 0, 3)] = 2, [vec3(-1, 0, 1)] = 3 }
    for p, edges in pairs(edges_for) do
      assert.are.same({ false, 3 }, { geom.point_in_triangle(p, a, b, c, "full") })
      assert.are.same({ false, edges }, { geom.point_in_triangle(p, a, b, c) })
      assert.are.same({ false, edges }, { geom.point_in_triangle(p, a, b, c, "xz") })
    end
    assert.are.same({ true, 3 }, { geom.point_in_triangle({ 1, 9, 1 }, a, b, c) })
  end)

  it("projects along the normal, except that xz looks from above", function()
    local steep, p = vec3(0, 8, 4), vec3(1, 20, 1)
    assert.is_false((geom.point_in_triangle(p, a, b, steep, "full")))
    assert.is_true((geom.point_in_triangle(p, a, b, steep, "xz")))
  end)

  it("holds its corners and the rounded points of its edges, at any size and place", function()
    math.randomseed(1)
    for round = 1, 300 do
      local scale, shift = round % 3 == 0 and 1e-7 or 0.013, vec3(1e5, 0, -1e5) * (round % 2)
      local p, q, r = random_point(999) * scale + shift, random_point(999) * scale + shift, shift
      for _, method in ipairs(methods) do
        assert.is_true((geom.point_in_triangle(p:lerp(q, math.random()), p, q, r, method)))
        assert.is_true((geom.point_in_triangle(q, r, q, p, method)))
        assert.is_false((geom.point_in_triangle(r:lerp(p:lerp(q, 0.5), 1.001), p, q, r, method)))
      end
    end
  end)

  it("finds nothing in a triangle with no area", function()
    for _, method in ipairs(methods) do
      assert.is_false((geom.point_in_triangle(a, a, a, a, method)))
      assert.is_false((geom.point_in_triangle({ 0.2, 0.4, 0.6 }, a, { 0.1, 0.2, 0.3 }, { 0.3, 0.6, 0.9 }, method)))
    end
    assert.is_false((geom.point_in_triangle({ 1, 1, 0 }, a, b, { 0, 4, 0 }, "xz")))
  end)

  it("suggests the method that was meant", function()
    assert.matches("did you mean 'early'", select(2, pcall(geom.point_in_triangle, a, a, b, c, "erly")))
  end)
end)

describe("point_in_polygon", function()
  local function where(...)
    local inside, word = geom.point_in_polygon(...)
    assert.are.equal(word ~= "outside", inside)
    return word
  end

  it("is right where a point is level with a vertex, in both windings", function()
    local ring, reversed = { { 0, 0 }, { 8, 0 }, { 8, 6 }, { 6, 6 }, { 4, 3 }, { 2, 6 }, { 0, 6 } }, {}
    for i, corner in ipairs(ring) do
      reversed[#ring + 1 - i] = corner
    end
    local points = {
      inside = { { 1, 3 }, { 7, 3 } },
      outside = { { -1, 3 }, { 4, 6 }, { -1, 0 }, { 4, 5 } },
      boundary = { { 4, 0 }, { 1, 6 }, { 5, 4.5 }, table.unpack(ring) },
    }
    for word, list in pairs(points) do
      for _, p in ipairs(list) do
        assert.are.equal(word, where(p, ring))
        assert.are.equal(word, where(p, reversed))
      end
    end
  end)

  it("cuts out holes, whose rims are boundary, and takes every form of point", function()
    local ring = { vec3(0, 7, 0), { 9, 1, 0 }, { x = 9, z = 9 }, { x = 0, y = 3, z = 9 }, { 0, 0 } }
    local holes = { { { 1, 1 }, { 3, 1 }, { 1, 3 } }, { { 5, 5 }, { 5, 8 }, { 8, 5 } } }
    assert.are.equal("outside", where({ 6, 6 }, ring, holes))
    assert.are.equal("boundary", where(vec3(2, 50, 2), ring, holes))
    assert.are.equal("inside", where({ 4, 4 }, ring, holes))
  end)

  it("is exact within single bits of an edge", function()
    local ring = { { -12, -12 }, { 24, 24 }, { 24, -12 } }
    for i = 0, 20 do
      for k = 0, 20 do
        local expected = i == k and "boundary" or i > k and "inside" or "outside"
        assert.are.equal(expected, where({ 0.5 + i * 2 ^ -53, 0.5 + k * 2 ^ -53 }, ring))
      end
    end
  end)

  it("names the point that is wrong", function()
    local ring = { { 0, 0 }, { 1, 0 }, { 0, 1 } }
    local _, message = pcall(geom.point_in_polygon, { 5, 5 }, ring, { { { 0, 0 }, { 1, 0 / 0 }, { 1, 1 } } })
    assert.matches("'holes%[1%]%[2%]' must be finite", message)
    assert.matches("'ring' must list three", select(2, pcall(geom.point_in_polygon, { 0, 0 }, {})))
  end)
end)

describe("segments", function()
  it("hit a triangle with the normal facing them", function()
    local a, b, c = { 0, 0, 0 }, { 0, 0, 4 }, { 4, 0, 0 }
    local hit = geom.segment_triangle({ 1, -1, 1 }, { 1, 3, 1 }, a, b, c)
    assert.are.same({ 0.25, 1, false, vec3(0, -1, 0) }, { hit.fraction, hit.distance, hit.front, hit.normal })
    assert.is_nil(geom.segment_triangle({ 3, -1, 3 }, { 3, 1, 3 }, a, b, c))
  end)

  it("hit a box on the way in, or from inside on the way out", function()
    local min, max = { 1, -1, -1 }, { 3, 1, 1 }
    local hit = geom.segment_box({ 0, 0, 0 }, { 4, 0, 0 }, min, max)
    assert.are.same({ 0.25, true, vec3(-1, 0, 0) }, { hit.fraction, hit.front, hit.normal })
    hit = geom.segment_box({ 2, 0, 0 }, { 4, 0, 0 }, min, max)
    assert.are.same({ 0.5, false }, { hit.fraction, hit.front })
    assert.are.equal(1, geom.segment_box({ 0, 0, 0 }, { 1, 0, 0 }, min, max).fraction)
    assert.is_nil(geom.segment_box({ 0, 0, 0 }, { 4, 4.1, 0 }, min, max))
  end)
end)

describe("triangle_box", function()
  -- The part of a polygon where `depth` is not negative.
  local function clip(polygon, depth)
    local kept = {}
    for i, p in ipairs(polygon) do
      local q = polygon[i % #polygon + 1]
      kept[#kept + 1] = depth(p) >= 0 and p or nil
      kept[#kept + 1] = depth(p) * depth(q) < 0 and p:lerp(q, depth(p) / (depth(p) - depth(q))) or nil
    end
    return kept
  end

  it("agrees with clipping, on a lattice where many only touch", function()
    math.randomseed(2)
    local touching = 0
    for _ = 1, 2000 do
      local a, b, c = random_point(4), random_point(4), random_point(4)
      local rest = { a, b, c }
      for _, axis in ipairs { "x", "y", "z" } do
        rest = clip(rest, function(p) return p[axis] + 1 + 1e-9 end)
        rest = clip(rest, function(p) return 1 + 1e-9 - p[axis] end)
      end
      assert.are.equal(#rest > 0, geom.triangle_box(a, b, c, { -1, -1, -1 }, { 1, 1, 1 }))
      touching = touching + math.min(#rest, 1)
    end
    assert.is_true(touching > 500 and touching < 1500)
  end)
end)

describe("closest_point", function()
  it("lies on the triangle, with no corner on the near side of it", function()
    math.randomseed(3)
    for round = 1, 1000 do
      local p, a, b, c = random_point(6), random_point(3), random_point(3), random_point(3)
      if round % 4 == 0 then
        c = a:lerp(b, 0.3):lerp(c, 10 ^ -math.random(6, 18))
      end
      local nearest, margin = geom.closest_point(p, a, b, c), vec3(1e-9, 1e-9, 1e-9)
      assert.is_true(geom.triangle_box(a, b, c, nearest - margin, nearest + margin))
      for _, corner in ipairs { a, b, c } do
        assert.is_true((corner - nearest):dot(p - nearest) < 1e-6)
      end
    end
  end)
end)
