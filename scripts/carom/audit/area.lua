-- Where players get to: `world:reach` from all the spawns at once, or from the map's own floors where it has none.
local copy = require "carom.copy"
local point_grid = require "carom.point_grid"
local reaches = require "carom.reach"

---@class carom.Start
---@field position carom.Vec3 the feet
---@field is_roofless boolean most of what can be reached from here is under the sky

---@class carom.Area
---@field reach carom.Reach timed from the nearest start
---@field spots carom.Spot[]
---@field spacing number
---@field grid carom.PointGrid of the spots
---@field starts carom.Start[]
---@field start_of carom.Start[] for each spot, where its route begins

---@alias carom.OnProgress fun(stage: string, share: number)

local area = {}

local ROOFLESS_SHARE = 0.55
local SAMPLES, FLOOR_STARTS = 400, 6
local SECONDS_BETWEEN_REPORTS = 0.1

---At most `count` of them, evenly chosen.
---@generic T
---@param list T[]
---@param count integer
---@return T[]
function area.sample_of(list, count)
  local chosen = {}
  for number = 0, math.min(count, #list) - 1 do
    chosen[number + 1] = list[number * #list // math.min(count, #list) + 1]
  end
  return chosen
end

---@param spots { position: carom.Vec3 }[]
---@param test fun(feet: carom.Vec3): boolean
---@return number share of the spots that pass, judged by a sample
function area.share_of(spots, test)
  local chosen, passed = area.sample_of(spots, SAMPLES), 0
  for _, spot in ipairs(chosen) do
    if test(spot.position) then passed = passed + 1 end
  end
  return passed / math.max(#chosen, 1)
end

---Buried floors do not count, and nor does the outside of a sealed map.
---@param level carom.Level
---@param start carom.Vec3
---@return number square_metres
local function usable_floor(level, start)
  local tried, usable = area.sample_of(level.floors, SAMPLES), 0
  local is_roofed = level.is_sealed and not level:is_under_sky(start)
  for _, point in ipairs(tried) do
    local is_outside = is_roofed and level:is_under_sky(point)
    if not is_outside and not level:solid_at(level:waist_above(point)) then usable = usable + 1 end
  end
  return level.floor_area * usable / math.max(#tried, 1)
end

---@param level carom.Level
---@param starts carom.Vec3[]
---@param on_progress carom.OnProgress
---@return carom.Reach
---@return number spacing wider on a large map, so that the time that it takes stays within bounds
local function search(level, starts, on_progress)
  local player, floor_area = copy(level.player), math.max(usable_floor(level, starts[1]), 1)
  player.position = starts[1]
  local others = table.move(starts, 2, #starts, 1, {})
  local job = reaches.begin(level.world, player, { floor_area = floor_area, also_from = others })
  while true do
    local is_done, spots, spacing = job:advance(SECONDS_BETWEEN_REPORTS)
    if is_done then return job:result(), spacing end
    on_progress("walking the level", math.min(spots * spacing ^ 2 / floor_area, 1))
  end
end

---A start that an earlier one can reach takes after that one.
---@param level carom.Level
---@param reach carom.Reach
---@param positions carom.Vec3[]
---@return carom.Start[]
local function judge_starts(level, reach, positions)
  local starts, judged = {}, {}
  for number, feet in ipairs(positions) do
    local is_roofless = nil
    if level.is_sealed then is_roofless = false end
    for _, earlier in ipairs(judged) do
      if is_roofless == nil and earlier.reach:time(feet) then is_roofless = earlier.is_roofless end
    end
    starts[number] = { position = feet, is_roofless = is_roofless }
    if is_roofless == nil then
      local own = #positions == 1 and reach or reach:from(feet)
      local spots = own and own:spots() or {}
      local share = area.share_of(spots[1] and spots or { starts[number] }, function(point)
        return level:is_under_sky(point)
      end)
      starts[number].is_roofless = share > ROOFLESS_SHARE
      judged[#judged + 1] = own and { reach = own, is_roofless = starts[number].is_roofless }
    end
  end
  return starts
end

---@param level carom.Level
---@param reach carom.Reach
---@param positions carom.Vec3[]
---@param spacing number
---@return carom.Area
local function area_of(level, reach, positions, spacing)
  local spots, starts, start_of = reach:spots(), judge_starts(level, reach, positions), {}
  for number, spot in ipairs(spots) do
    start_of[number] = start_of[spot.parent] or point_grid.nearest_of(starts, spot.position)
  end
  local grid = point_grid.new(spots, spacing + level.player.height)
  return { reach = reach, spots = spots, spacing = spacing, grid = grid, starts = starts, start_of = start_of }
end

---@param level carom.Level
---@param starts carom.Vec3[] at least one
---@param on_progress carom.OnProgress
---@return carom.Area
function area.from_starts(level, starts, on_progress)
  local reach, spacing = search(level, starts, on_progress)
  return area_of(level, reach, starts, spacing)
end

---The top of a roof is a floor too, so the most enclosed floors are preferred, unless few are covered at all.
---@param level carom.Level
---@return carom.Vec3[]
local function likely_floors(level)
  local roomy, covered = {}, {}
  for number, point in ipairs(area.sample_of(level.floors, SAMPLES)) do
    if level:has_room_on(point) then
      roomy[#roomy + 1] = point
      if not level:is_under_sky(point) then
        covered[#covered + 1] = { point = point, rank = level:openness(point) + number * 1e-6 }
      end
    end
  end
  if not covered[1] or not level.is_sealed and #covered <= #roomy / 4 then return roomy end
  table.sort(covered, function(a, b) return a.rank < b.rank end)
  local enclosed = {}
  for number = 1, (#covered + 1) // 2 do
    enclosed[number] = covered[number].point
  end
  return enclosed
end

---Of a few floors, the one that leads furthest is taken for the part that is played.
---@param level carom.Level
---@param on_progress carom.OnProgress
---@return carom.Area? area nil if a player can stand nowhere
function area.from_floors(level, on_progress)
  local starts = area.sample_of(likely_floors(level), FLOOR_STARTS)
  if not starts[1] then return nil end
  local all, spacing = search(level, starts, on_progress)
  local best, best_start, most = nil, nil, 0
  for _, feet in ipairs(starts) do
    local reach = all:from(feet)
    local count = reach and #reach:spots() or 0
    if count > most then best, best_start, most = reach, feet, count end
  end
  return best and area_of(level, best, { best_start }, spacing)
end

return area
