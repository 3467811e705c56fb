local carom = require "carom"
local indexes = require "support.indexes"

local vec3 = carom.vec3
local hills = carom.mesh.terrain { cells = 20, size = 40, height = 10, seed = 3 }

local function failure_of(...) return select(2, pcall(...)) end

local function set_of(list)
  local set = {}
  for _, item in ipairs(list) do
    set[item] = true
  end
  return set
end

describe("the cells of an index", function()
  local function check_division(index, size)
    local cells = index:cells()
    for _, cell in ipairs(cells) do
      assert.near(size, cell.max - cell.min, 1e-9)
      local touching = {}
      for number = 1, hills:triangle_count() do
        local a, b, c = hills:triangle(number)
        if carom.geom.triangle_box(a, b, c, cell.min, cell.max) then touching[#touching + 1] = number end
      end
      assert.is_true(#touching > 0)
      assert.are.equal(table.concat(touching, " "), table.concat(cell.triangles, " "))
    end
    return #cells
  end

  it("are four columns of the bounding cube for the quadrants", function()
    assert.are.equal(4, check_division(carom.index.quadrants(hills), vec3(20, 40, 20)))
  end)

  it("divide the bounds for a grid, and list the triangles that touch them", function()
    assert.is_true(check_division(carom.index.grid(hills, { cells = { 5, 4, 2 } }), vec3(8, 2.5, 20)) >= 10)
  end)

  it("are cubes for an octree, without the empty ones", function()
    local count = check_division(carom.index.octree(hills, { depth = 3 }), vec3(5, 5, 5))
    assert.is_true(count >= 64 and count <= 4 * 64)
    assert.are.equal(1, check_division(carom.index.octree(hills, { depth = 0 }), vec3(40, 40, 40)))
  end)

  it("hold each triangle once for the BVH", function()
    local listed = {}
    for _, cell in ipairs(carom.index.bvh(hills):cells()) do
      table.move(cell.triangles, 1, #cell.triangles, #listed + 1, listed)
    end
    table.sort(listed)
    assert.are.same(indexes.all_triangles(hills), listed)
  end)
end)

describe("a trace", function()
  local from, to = { -17, 6, -13 }, { 15, -6, 9 }

  indexes.on_each(it, "shows the hit, and the work that the counters count", function(build)
    local index = build(hills)
    local trace, stats = index:trace(from, to), index:stats()
    assert.are.same(index:raycast(from, to), trace.hit)
    assert.is_true(set_of(trace.triangles)[trace.hit.triangle])
    assert.are.equal(#trace.cells, stats.cells_visited)
    assert.is_true(#trace.triangles <= stats.triangle_tests)
    assert.are.equal(2 * stats.triangle_tests, index:stats().triangle_tests)
    assert.are.equal(2, index:stats().queries)
    index:reset_stats()
    assert.are.equal(0, index:stats().queries)
    assert.are.equal(hills, index.mesh)
  end)

  it("of a grid visits only cells that the segment crosses, and stops at the hit", function()
    local trace, pad = carom.index.grid(hills, { cells = { 10, 10, 10 } }):trace(from, to), vec3(1e-3, 1e-3, 1e-3)
    assert.is_true(#trace.cells > 0)
    for _, cell in ipairs(trace.cells) do
      assert.is_not_nil(carom.geom.segment_box(from, trace.hit.point, cell.min - pad, cell.max + pad))
    end
  end)
end)

describe("building an index", function()
  local function repeated(count, triangle)
    local vertices, faces = {}, {}
    for i = 1, count do
      vertices[3 * i - 2], vertices[3 * i - 1], vertices[3 * i] = triangle(i / count)
      faces[i] = { 3 * i - 2, 3 * i - 1, 3 * i }
    end
    return carom.mesh.new { vertices = vertices, faces = faces }
  end

  local meshes = {
    hills = carom.mesh.terrain { cells = 60 },
    ["coincident triangles"] = repeated(10000, function() return { 0, 0, 0 }, { 0, 1, 9 }, { 9, 2, 0 } end),
    ["very long triangles"] = repeated(10000, function(t)
      return { -99, t, -99 }, { 99, 99, 99 * t }, { 99, 99.1, 99 * t }
    end),
  }
  for _, name in ipairs { "hills", "coincident triangles", "very long triangles" } do
    it("takes at most 150 bytes a triangle on " .. name, function()
      for _, strategy in ipairs { "quadrants", "grid", "octree", "bvh" } do
        assert.is_true(carom.index[strategy](meshes[name]):stats().bytes <= 150 * meshes[name]:triangle_count())
      end
    end)
  end

  it("takes at most a kilobyte more than that on small meshes", function()
    for cells = 1, 16 do
      local mesh = carom.mesh.terrain { cells = cells, size = 20, height = 15 }
      for _, strategy in ipairs { "grid", "octree", "bvh" } do
        assert.is_true(carom.index[strategy](mesh):stats().bytes <= 150 * mesh:triangle_count() + 1024)
      end
    end
  end)

  it("reports its time in seconds", function()
    local clock = require("carom.system").clock
    local start = clock()
    local seconds = carom.index.bvh(hills):stats().build_seconds
    assert.is_true(0 < seconds and seconds <= clock() - start)
  end)

  it("refuses sizes past its limits", function()
    local grid, octree = carom.index.grid, carom.index.octree
    assert.matches("'cells' must be at least 1", failure_of(grid, hills, { cells = { 0, 1, 1 } }))
    assert.matches("'cells' must be a whole number", failure_of(grid, hills, { cells = { 1.5, 1, 1 } }))
    assert.matches("'cells' must multiply to at most", failure_of(grid, hills, { cells = { 999, 999, 999 } }))
    assert.matches("'depth' must be at most 12", failure_of(octree, hills, { depth = 13 }))
    assert.matches("did you mean 'depth'", failure_of(octree, hills, { dept = 1 }))
    assert.matches("'mesh' must be a mesh", failure_of(octree, {}))
  end)

  it("refuses a division that would take too much memory", function()
    local stacked = meshes["coincident triangles"]
    assert.matches("too much memory", failure_of(carom.index.octree, hills, { depth = 12 }))
    assert.matches("too much memory", failure_of(carom.index.grid, stacked, { cells = { 256, 256, 256 } }))
  end)
end)

describe("a custom index", function()
  local crate = carom.mesh.box { min = { 0, 0, 0 }, max = { 1, 1, 1 } }
  local all, from, to = indexes.all_triangles(crate), vec3(-1, 0.3, 0.6), vec3(2, 0.3, 0.6)

  it("is told the box, with any radius, and the ends if there are any", function()
    local told
    local index = carom.index.custom(crate, function(...)
      told = { ... }
      return all
    end)
    index:sweep(from, to, 0.25)
    assert.near(vec3(-1.25, 0.05, 0.35), told[1], 1e-6)
    assert.near(vec3(2.25, 0.55, 0.85), told[2], 1e-6)
    assert.are.same({ from, to }, { told[3], told[4] })
    index:overlap_sphere(from, 1)
    assert.are.equal(2, #told)
  end)

  it("may name a triangle twice", function()
    local twice = table.move(all, 1, #all, #all + 1, indexes.all_triangles(crate))
    local index = carom.index.custom(crate, function() return twice end)
    assert.are.equal(2, #index:raycast_all(from, to))
    assert.are.equal(12, #index:overlap_sphere(from, 9))
  end)

  it("shows its cells, and those that it visited", function()
    local cells = { { min = from, max = to, triangles = all }, { min = to, max = to, triangles = {} } }
    local index = carom.index.custom(crate, function() return all, { 2, cells[1] } end, { cells = cells })
    assert.are.same(cells, index:cells())
    assert.are.same({ cells[2], cells[1] }, index:trace(from, to).cells)
    assert.are.same({}, carom.index.custom(crate, print):cells())
  end)

  it("raises its errors after the query, and works again afterwards", function()
    local answer
    local index = carom.index.custom(crate, function() return answer() end)
    for pattern, wrong in pairs {
      ["no luck"] = function() error "no luck" end,
      ["must return a list"] = function() end,
      ["returned 13, but the mesh's triangles are 1 to 12"] = function() return { 13 } end,
      ["returned 1.5"] = function() return { 1.5 } end,
      ["overflow"] = function() return index:raycast(from, to) end,
      ["yield"] = coroutine.yield,
      ["cannot run a batch"] = function() return index:raycast_batch(carom.batch(1)) end,
    } do
      answer = wrong
      assert.matches(pattern, failure_of(coroutine.wrap(index.raycast), index, from, to), 1, true)
    end
    answer = function() return all end
    assert.are.equal(1, index:raycast(from, to).distance)
  end)

  it("is collected, even if its function holds it", function()
    local seen = setmetatable({}, { __mode = "k" })
    do
      local index
      index = carom.index.custom(crate, function() return index and all end)
      seen[index] = true
    end
    collectgarbage()
    collectgarbage()
    assert.is_nil(next(seen))
  end)

  it("serves a world once it is registered, but cannot edit it", function()
    local world, meddles = nil, false
    carom.index.register("spec_meddler", function(mesh)
      return carom.index.custom(mesh, function()
        if meddles and world then world:add(crate) end
        return indexes.all_triangles(mesh)
      end)
    end)
    world = carom.world { index = "spec_meddler" }
    world:add(crate)
    collectgarbage()
    assert.are.equal(1, world:raycast(from, to).distance)
    meddles = true
    assert.matches("world:add", failure_of(world.raycast, world, from, to))
    assert.matches("is built in", failure_of(carom.index.register, "bvh", print))
  end)
end)

describe("carom.index.verify", function()
  it("passes the built-in indexes", function()
    for _, name in ipairs { "quadrants", "grid", "octree", "bvh" } do
      assert.is_true(carom.index.verify(carom.index[name](hills)))
    end
  end)

  it("finds the one triangle that a strategy forgets", function()
    local nearly_all = indexes.all_triangles(hills)
    table.remove(nearly_all, 333)
    local agrees, from, to = carom.index.verify(carom.index.custom(hills, function() return nearly_all end))
    assert.is_false(agrees)
    assert.are.equal(333, carom.index.brute(hills):raycast(from, to).triangle)
  end)
end)
