local carom = require "carom"
local vec3 = carom.vec3

local function cross_of(mesh, number)
  local a, b, c = mesh:triangle(number)
  return (b - a):cross(c - a), a
end

-- Positive if the faces of a closed mesh point outwards.
local function volume_of(mesh)
  local volume = 0
  for number = 1, mesh:triangle_count() do
    local cross, corner = cross_of(mesh, number)
    volume = volume + cross:dot(corner) / 6
  end
  return volume
end

local function error_of(...)
  return select(2, pcall(...))
end

describe("carom.mesh.new", function()
  local corners = { { 0, 0, 0 }, { 0, 0, 1 }, { 1, 0, 0 }, { 50, 50, 50 } }

  it("keeps the numbers of triangles, even of those with no area", function()
    local mesh = carom.mesh.new { vertices = corners, faces = { { 1, 1, 2 }, { 1, 2, 3 } } }
    assert.are.equal(2, mesh:triangle_count())
    assert.are.same({ vec3(0, 0, 0), vec3(0, 0, 1), vec3(1, 0, 0) }, { mesh:triangle(2) })
  end)

  it("bounds only the vertices that faces use", function()
    local mesh = carom.mesh.new { vertices = corners, faces = { { 1, 2, 3 } } }
    assert.are.same({ vec3(0, 0, 0), vec3(1, 0, 1) }, { mesh:bounds() })
    assert.are.same({ vec3(), vec3() }, { carom.mesh.new({ vertices = corners, faces = {} }):bounds() })
  end)

  it("covers a concave face of many corners exactly once", function()
    local vertices, face = {}, {}
    for i = 1, 20 do
      vertices[i], face[i] = carom.direction(18 * i) * (i % 2 == 0 and 1 or 3), i
    end
    local star, area = carom.mesh.new { vertices = vertices, faces = { face } }, 0
    for number = 1, star:triangle_count() do
      assert.is_true(cross_of(star, number).y > 0)
      area = area + cross_of(star, number).y / 2
    end
    assert.near(20 * 1.5 * math.sin(math.rad(18)), area, 1e-12)
  end)

  it("names the entry that is wrong", function()
    local function refusal(vertices, faces)
      return error_of(carom.mesh.new, { vertices = vertices, faces = faces })
    end
    assert.matches("'faces%[2%]%[3%]' must be at most 4", refusal(corners, { { 1, 2, 3 }, { 1, 2, 5 } }))
    assert.matches("'faces%[1%]%[1%]' must be a whole number", refusal(corners, { { 1.5, 2, 3 } }))
    assert.matches("'faces%[1%]' must list three or more", refusal(corners, { { 1, 2 } }))
    assert.matches("'vertices%[2%]' must be finite", refusal({ { 0, 0, 0 }, { 0, 0 / 0, 0 } }, {}))
    assert.matches("'faces' is missing", refusal(corners))
  end)
end)

describe("carom.mesh.box", function()
  it("is closed and faces outwards", function()
    local box = carom.mesh.box { min = { 1, 2, 3 }, max = { 3, 5, 7 } }
    assert.are.equal(12, box:triangle_count())
    assert.near(24, volume_of(box), 1e-12)
  end)

  it("refuses corners in the wrong order", function()
    assert.matches("'min' must not exceed", error_of(carom.mesh.box, { min = { 0, 2, 0 }, max = { 1, 1, 1 } }))
  end)
end)

describe("carom.mesh.terrain", function()
  it("has 20,000 upward triangles, centred on the origin", function()
    local terrain = carom.mesh.terrain()
    local min, max = terrain:bounds()
    assert.are.equal(20000, terrain:triangle_count())
    assert.near(vec3(-100, -10, -100), min, 1e-9)
    assert.near(vec3(100, 10, 100), max, 1e-9)
    for number = 1, 20000, 7 do
      assert.near(4, cross_of(terrain, number).y, 1e-9)
    end
  end)

  it("is decided by its seed", function()
    local function corner(seed)
      return (carom.mesh.terrain({ cells = 8, seed = seed }):triangle(30))
    end
    assert.are.equal(corner(5), corner(5))
    assert.is_false(corner(5) == corner(6))
  end)

  it("refuses more cells than a mesh can hold", function()
    assert.matches("'cells' must be at most 5000", error_of(carom.mesh.terrain, { cells = 100000 }))
  end)
end)

describe("mesh:transformed", function()
  local box = carom.mesh.box { min = { 0, 0, 0 }, max = { 1, 2, 3 } }

  it("scales, then turns, then moves", function()
    local copy = box:transformed { scale = { 2, 1, 1 }, rotation_deg = { 0, 90, 0 }, position = { 10, 0, 0 } }
    assert.are.same({ vec3(10, 0, -2), vec3(13, 2, 0) }, { copy:bounds() })
    assert.are.same({ vec3(0, 0, 0), vec3(1, 2, 3) }, { box:bounds() })
  end)

  it("keeps fronts outside through any number of mirrors", function()
    for _, scale in ipairs { { -2, 1, 1 }, { -2, -1, 1 }, { -2, -1, -1 } } do
      assert.near(12, volume_of(box:transformed { scale = scale, rotation_deg = { 10, 20, 30 } }), 1e-12)
    end
    assert.near(48, volume_of(box:transformed { scale = -2 }), 1e-12)
  end)

  it("refuses a result beyond the limit on coordinates", function()
    assert.matches("mesh:transformed: a vertex", error_of(box.transformed, box, { scale = 1e12 }))
  end)
end)
