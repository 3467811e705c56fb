-- Helpers for the specs of indexes and their queries.
local carom = require "carom"

local indexes = {}

function indexes.all_triangles(mesh)
  local numbers = {}
  for number = 1, mesh:triangle_count() do
    numbers[number] = number
  end
  return numbers
end

-- A custom index that tests the boxes of the triangles, with no allowance of its own for rounding.
local function by_boxes(mesh)
  return carom.index.custom(mesh, function(min, max)
    local found = {}
    for number = mesh:triangle_count(), 1, -1 do
      local a, b, c = mesh:triangle(number)
      local apart = false
      for _, axis in ipairs { "x", "y", "z" } do
        apart = apart or math.max(a[axis], b[axis], c[axis]) < min[axis]
        apart = apart or math.min(a[axis], b[axis], c[axis]) > max[axis]
      end
      if not apart then found[#found + 1] = number end
    end
    return found
  end)
end

local KINDS = {
  { "brute", carom.index.brute },
  { "quadrants", carom.index.quadrants },
  { "grid", carom.index.grid },
  { "grid of 16", function(mesh) return carom.index.grid(mesh, { cells = { 16, 16, 16 } }) end },
  { "octree", carom.index.octree },
  { "octree of depth 3", function(mesh) return carom.index.octree(mesh, { depth = 3 }) end },
  { "bvh", carom.index.bvh },
  { "custom", by_boxes },
}

-- Declares the spec once for each kind of index, and hands it the function that builds one.
function indexes.on_each(it, name, spec)
  for _, kind in ipairs(KINDS) do
    it(("%s (%s)"):format(name, kind[1]), function() spec(kind[2]) end)
  end
end

-- One mesh of the given polygons, each a list of points.
function indexes.polygons(list)
  local vertices, faces = {}, {}
  for number, polygon in ipairs(list) do
    faces[number] = {}
    for corner, point in ipairs(polygon) do
      vertices[#vertices + 1] = point
      faces[number][corner] = #vertices
    end
  end
  return carom.mesh.new { vertices = vertices, faces = faces }
end

indexes.merged = require("carom.bench.workloads").merged

return indexes
