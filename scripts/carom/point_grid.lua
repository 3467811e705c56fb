-- Things that have a `position`, filed so that those near a point are found at once.
local native = require "carom.native"

local point_grid = {}

---@class carom.PointGrid
---@field range number how far a search reaches
---@field cells table<integer, integer[]>
---@field items { position: carom.Vec3 }[]
local Grid = {}
Grid.__index = Grid

local floor = math.floor

---Far cells may share a key, which costs only time.
---@return integer
local function key_of(x, y, z)
  return (x * 2097143 + y) * 2097143 + z
end

---@param items { position: carom.Vec3 }[]
---@param range number
---@return carom.PointGrid
function point_grid.new(items, range)
  local cells = {}
  for number, item in ipairs(items) do
    local x, y, z = (item.position / (2 * range)):unpack()
    local key = key_of(floor(x), floor(y), floor(z))
    cells[key] = cells[key] or {}
    table.insert(cells[key], number)
  end
  return setmetatable({ range = range, cells = cells, items = items }, Grid)
end

---Calls `visit` for each item within range. Cells are twice that wide, so eight of them hold all such items.
---@param point carom.Vec3
---@param visit fun(number: integer, distance: number)
function Grid:each_near(point, visit)
  local x, y, z = (point / (2 * self.range)):unpack()
  x, y, z = floor(x - 0.5), floor(y - 0.5), floor(z - 0.5)
  for corner = 0, 7 do
    local cell = self.cells[key_of(x + (corner & 1), y + (corner >> 1 & 1), z + (corner >> 2))]
    for at = 1, cell and #cell or 0 do
      local distance = self.items[cell[at]].position:distance(point)
      if distance <= self.range then visit(cell[at], distance) end
    end
  end
end

---@param point carom.Vec3
---@return integer? number of the nearest item within range
function Grid:nearest(point)
  local nearest, least = nil, math.huge
  self:each_near(point, function(number, distance)
    if distance < least then nearest, least = number, distance end
  end)
  return nearest
end

---Sorts items into groups, in each of which one can get from any to any other by hops no longer than `range`.
---@generic T: { position: carom.Vec3 }
---@param items T[]
---@param range number
---@return T[][] groups each begins with its earliest item, and they are in the order of those
function point_grid.clusters(items, range)
  local grid, is_taken, groups = point_grid.new(items, range), {}, {}
  local group
  local function take(number)
    if not is_taken[number] then group[#group + 1], is_taken[number] = items[number], true end
  end
  for first = 1, #items do
    group = {}
    take(first)
    for _, item in ipairs(group --[[@as table[] ]]) do
      grid:each_near(item.position, take)
    end
    groups[#groups + 1] = group[1] and group
  end
  return groups
end

---Tries them all, so it is for one question, or for few items.
---@generic T: { position: carom.Vec3 }
---@param items T[] at least one
---@param point carom.Vec3
---@return T
function point_grid.nearest_of(items, point)
  local best, least = items[1], math.huge
  for _, item in ipairs(items --[[@as table[] ]]) do
    local distance = item.position:distance(point)
    if distance < least then best, least = item, distance end
  end
  return best
end

---@generic T: { position: carom.Vec3 }
---@param items T[] at least one
---@return T item the nearest to their mean
function point_grid.central(items)
  local mean = native.new_vec3()
  for _, item in ipairs(items --[[@as table[] ]]) do
    mean = mean + item.position / #items
  end
  return point_grid.nearest_of(items, mean)
end

return point_grid
