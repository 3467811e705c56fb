-- A strategy written in Lua, checked against brute force, beside the octree. It sorts triangles into upright
-- columns and proposes those of every column under the query's box: simple, and wasteful for a long diagonal.
local carom = require "carom"

local vec3 = carom.vec3

local SIDE = 8

---@param mesh carom.Mesh
---@return carom.Index
local function columns(mesh)
  local low, high = mesh:bounds()
  local size = (high - low) / SIDE
  local cells = {}
  for x = 0, SIDE - 1 do
    for z = 0, SIDE - 1 do
      local min = low + size * vec3(x, 0, z)
      cells[#cells + 1] = { min = min, max = min + size * vec3(1, SIDE, 1), triangles = {} }
    end
  end

  ---Rises with the coordinate, so a triangle and a box that touch always share a column.
  local function slot(coordinate, axis)
    if size[axis] == 0 then return 0 end
    return math.floor(math.max(0, math.min(SIDE - 1, (coordinate - low[axis]) / size[axis])))
  end

  local function cells_under(min_x, max_x, min_z, max_z)
    local found = {}
    for x = slot(min_x, "x"), slot(max_x, "x") do
      for z = slot(min_z, "z"), slot(max_z, "z") do
        found[#found + 1] = cells[x * SIDE + z + 1]
      end
    end
    return found
  end

  for triangle = 1, mesh:triangle_count() do
    local a, b, c = mesh:triangle(triangle)
    local under = cells_under(math.min(a.x, b.x, c.x), math.max(a.x, b.x, c.x), math.min(a.z, b.z, c.z),
      math.max(a.z, b.z, c.z))
    for _, cell in ipairs(under) do
      table.insert(cell.triangles, triangle)
    end
  end

  return carom.index.custom(mesh, function(min, max)
    local triangles, visited = {}, cells_under(min.x, max.x, min.z, max.z)
    for _, cell in ipairs(visited) do
      table.move(cell.triangles, 1, #cell.triangles, #triangles + 1, triangles)
    end
    return triangles, visited
  end, { cells = cells })
end

-- Now it is a name for worlds, for --index and for the viewer's panel too.
carom.index.register("columns", columns)

local ground = carom.mesh.terrain { cells = 16, size = 48, height = 6, seed = 2 }
local SIDES = {
  { name = "columns, in Lua", mesh = ground:transformed { position = { -26, 0, 0 } }, build = columns },
  { name = "octree", mesh = ground:transformed { position = { 26, 0, 0 } }, build = carom.index.octree },
}

---@type carom.Scenario
return {
  camera = { position = { 15, 62, 66 }, target = { 15, -2, 3 }, fov_deg = 50 },
  tweaks = { length = { 26, min = 1, max = 44 }, all_cells = { false } },

  setup = function(world)
    for _, side in ipairs(SIDES) do
      world:add(side.mesh)
      side.index = side.build(side.mesh)
    end
    local same, from, to = carom.index.verify(SIDES[1].index)
    assert(same, ("the strategy differs from brute force between %s and %s"):format(from, to))
  end,

  draw = function(world, draw)
    local reach = carom.direction(25 + 20 * world.time, 0) * world.tweaks.length / 2
    for _, side in ipairs(SIDES) do
      local min, max = side.mesh:bounds()
      local center = min:lerp(max, 0.5)
      local from, to = center - reach + vec3(0, 5, 0), center + reach - vec3(0, 3, 0)
      if world.tweaks.all_cells then draw:cells(side.index) end
      draw:trace(side.index, from, to)
      local trace = side.index:trace(from, to)
      local caption = ("%s\ncells: %d, triangles: %d"):format(side.name, #trace.cells, #trace.triangles)
      draw:label(center + vec3(0, 6, -25), caption)
    end
    draw:text(14, 14, "carom.index.verify: the strategy gives the same answers as brute force")
  end,
}
