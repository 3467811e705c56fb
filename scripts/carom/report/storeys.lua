-- A level's floor, sorted into storeys that can each be drawn flat: squares of floor, and the lines of the walls.
local carom = require "carom"

---@class carom.Storey
---@field low number the height of its lowest spot
---@field high number
---@field cells table<integer, integer> the number of the spot that each square shows; see `storeys.key`
---@field walls carom.Vec3[][] the two ends of each

local storeys = {}

local MOST_STOREYS = 6

---A storey may hide this share of the spots under others, so that a bridge or a table does not make a new one.
local LEAST_HIDDEN = 0.01

local ROW = 1 << 31

---Keys rise along a row, by one for each square.
---@param column integer
---@param row integer
---@return integer
function storeys.key(column, row)
  return row * ROW + column + ROW // 2
end

---@param key integer
---@return integer column
---@return integer row
function storeys.square(key)
  return key % ROW - ROW // 2, key // ROW
end

---A square is centred on a multiple of the spacing.
---@param point carom.Vec3
---@param spacing number
---@return integer
local function key_at(point, spacing)
  return storeys.key(math.floor(point.x / spacing + 0.5), math.floor(point.z / spacing + 0.5))
end

---The top and the foot of a ledge may share a square, though neither hides the other.
---@param level carom.Level
---@param upper carom.Vec3
---@param lower carom.Vec3
---@return boolean
local function lies_over(level, upper, lower)
  local over_lower = carom.vec3(lower.x, upper.y + level.player.step_height, lower.z)
  return upper.y - lower.y >= level.player.height
    and level.world:blocked(level:waist_above(lower), over_lower, { layer = "ground", actors = false })
end

---Goes up through the spots, and begins a new storey when too many lie over others of the present one. It begins a
---little below the last of those, so that a floor which is not quite level stays whole.
---@param level carom.Level
---@param area carom.Area
---@param order integer[] the numbers of its spots, from the lowest up
---@param allowed number how many may be hidden
---@return integer[] firsts where in `order` each storey begins
local function split(level, area, order, allowed)
  local spots, headroom = area.spots, level.player.height
  local firsts, lowest, hidden, at = { 1 }, {}, 0, 1
  while at <= #order do
    local position = spots[order[at]].position
    local key = key_at(position, area.spacing)
    lowest[key] = lowest[key] or position
    if lies_over(level, position, lowest[key]) then hidden = hidden + 1 end
    if hidden > allowed then
      while spots[order[at - 1]].position.y > position.y - headroom / 3 do
        at = at - 1
      end
      firsts[#firsts + 1], lowest, hidden = at, {}, 0
    else
      at = at + 1
    end
  end
  return firsts
end

---Each square shows the nearest spot, or the upper of two that lie over each other. Spots keep a player's radius from
---the walls, so the squares around them are filled as well.
---@param level carom.Level
---@param area carom.Area
---@param numbers integer[] from the lowest up
---@return table<integer, integer>
local function cells_of(level, area, numbers)
  local cells, offsets, spacing = {}, {}, area.spacing
  local reach = math.max(0.75, level.player.radius / spacing + 0.1)
  for _, number in ipairs(numbers) do
    local position = area.spots[number].position
    local x, z = position.x / spacing, position.z / spacing
    for row = math.ceil(z - reach), math.floor(z + reach) do
      for column = math.ceil(x - reach), math.floor(x + reach) do
        local key, offset = storeys.key(column, row), math.max(math.abs(column - x), math.abs(row - z))
        local is_over = cells[key] and position.y - area.spots[cells[key]].position.y >= level.player.height
        if not cells[key] or offset < offsets[key] or is_over and offset <= 0.5 then
          cells[key], offsets[key] = number, offset
        end
      end
    end
  end
  return cells
end

local AROUND = {}
for number = 1, 16 do
  AROUND[number] = carom.direction(22.5 * number + 3)
end

---@param cells table<integer, integer>
---@param key integer
---@return boolean
local function is_near_edge(cells, key)
  for _, step in ipairs { 1, 2, ROW, 2 * ROW, ROW + 1, ROW - 1 } do
    if not cells[key + step] or not cells[key - step] then return true end
  end
  return false
end

---Feels for walls at waist height, and draws as much of each triangle as was felt. So only the faces that a player
---meets are drawn, whatever is buried behind them. Spots at the floor's edge feel, and every fourth of the others,
---since a thin wall leaves no gap among the squares.
---@param level carom.Level
---@param area carom.Area
---@param storey carom.Storey
---@param numbers integer[]
local function add_walls(level, area, storey, numbers)
  local by_body, options = {}, { layer = "wall", actors = false }
  local range = level.player.radius + 2.5 * area.spacing
  local function note(hit)
    by_body[hit.body] = by_body[hit.body] or {}
    local wall, along = by_body[hit.body][hit.triangle], hit.normal:cross { 0, 1, 0 }
    if not wall then
      wall = { hit.point, hit.point }
      by_body[hit.body][hit.triangle], storey.walls[#storey.walls + 1] = wall, wall
    end
    if (hit.point - wall[1]):dot(along) < 0 then wall[1] = hit.point end
    if (hit.point - wall[2]):dot(along) > 0 then wall[2] = hit.point end
  end
  for _, number in ipairs(numbers) do
    local feet = area.spots[number].position
    local key, waist = key_at(feet, area.spacing), level:waist_above(feet)
    local is_fourth = key % 2 == 0 and key // ROW % 2 == 0
    local feels = storey.cells[key] == number and (is_fourth or is_near_edge(storey.cells, key))
    for _, direction in ipairs(feels and AROUND or {}) do
      local hit = level.world:raycast(waist, waist + direction * range, options)
      if hit and math.abs(hit.normal.y) < 0.5 then note(hit) end
    end
  end
end

---@param level carom.Level
---@param area? carom.Area
---@return carom.Storey[] from the lowest up
function storeys.of(level, area)
  if not area or not area.spots[1] then return {} end
  local spots, order, heights, list = area.spots, {}, {}, {}
  for number, spot in ipairs(spots) do
    order[number], heights[number] = number, spot.position.y
  end
  table.sort(order, function(a, b) return heights[a] < heights[b] or heights[a] == heights[b] and a < b end)
  local allowed = LEAST_HIDDEN * #spots
  local firsts
  repeat
    firsts, allowed = split(level, area, order, allowed), 2 * allowed
  until #firsts <= MOST_STOREYS
  for at, first in ipairs(firsts) do
    local numbers = table.move(order, first, (firsts[at + 1] or #order + 1) - 1, 1, {})
    list[at] = { low = heights[numbers[1]], high = heights[numbers[#numbers]], walls = {} }
    list[at].cells = cells_of(level, area, numbers)
    add_walls(level, area, list[at], numbers)
  end
  return list
end

return storeys
