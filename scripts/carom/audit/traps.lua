-- Where a player's walk ends badly: in a pit with no way out, or outside the map.
local areas = require "carom.audit.area"
local carom = require "carom"
local levels = require "carom.audit.level"
local point_grid = require "carom.point_grid"

local traps = {}

---A dead end with more of an area's spots than this is the arena itself, which players drop into from their spawns.
local LARGEST_PIT = 0.4

---With fewer of its spots among walls than this, an area was never meant to hold the player in.
local LEAST_FENCED = 0.5

local SAME_EXIT = 4

---@param level carom.Level
---@param area carom.Area
---@param kind string
---@param spot carom.Spot
---@return carom.RawFinding
local function finding_at(level, area, kind, spot)
  local route = area.reach:route(spot.position)
  local floor = level.world:ground(level:waist_above(spot.position), { actors = false })
  return { kind = kind, position = spot.position, hit = floor, path = route and route.points }
end

---A dead end that holds a spawn or a goal is where the player is meant to end up.
---@param level carom.Level
---@param area carom.Area
---@return table<integer, true> components
local function intended_ends(level, area)
  local intended = {}
  local function add(point)
    local spot = area.spots[area.grid:nearest(point)]
    if spot then intended[spot.component] = true end
  end
  for _, marker in ipairs(level.map.markers) do
    if marker.kind == "spawn" or marker.kind == "objective" then add(marker.position) end
  end
  for _, region in ipairs(level.map.regions) do
    local route = levels.is_goal(region) and area.reach:route(region)
    if route then add(route.points[#route.points]) end
  end
  return intended
end

---@param level carom.Level
---@param area carom.Area
---@return carom.RawFinding[]
function traps.pits(level, area)
  local pits, by_component, findings = {}, {}, {}
  for _, spot in ipairs(area.spots) do
    if spot.trapped and spot.one_way then
      if not by_component[spot.component] then
        by_component[spot.component] = {}
        pits[#pits + 1] = by_component[spot.component]
      end
      table.insert(by_component[spot.component], spot)
    end
  end
  local intended = pits[1] and intended_ends(level, area)
  for _, pit in ipairs(pits) do
    if not intended[pit[1].component] and #pit <= LARGEST_PIT * #area.spots then
      findings[#findings + 1] = finding_at(level, area, "pit", point_grid.central(pit))
    end
  end
  return findings
end

---@param map carom.MapDescription
---@param point carom.Vec3
---@param margin number
---@return boolean
local function is_at_opening(map, point, margin)
  for _, opening in ipairs(map.openings) do
    local min, max, is_within = carom.vec3(opening.min), carom.vec3(opening.max), true
    for _, axis in ipairs { "x", "y", "z" } do
      is_within = is_within and point[axis] > min[axis] - margin and point[axis] < max[axis] + margin
    end
    if is_within then return true end
  end
  return false
end

---A player who falls off the world may have left the map long before, so each fall is traced back to where its route
---was last among walls.
---@param level carom.Level
---@param area carom.Area
---@return carom.RawFinding[]
function traps.ways_out(level, area)
  local spots, near_starts = area.spots, table.move(area.spots, 1, math.min(#area.spots, 400), 1, {})
  local function is_fenced_in(feet) return level:is_fenced_in(feet) end
  local is_walled = areas.share_of(near_starts, is_fenced_in) >= LEAST_FENCED
  local falls = {}
  for _, fall in ipairs(area.reach:falls()) do
    if is_walled or not area.start_of[fall.spot].is_roofless then falls[#falls + 1] = fall end
  end

  local is_traced, exits, findings = {}, {}, {}
  for _, fall in ipairs(falls) do
    local number, outermost = fall.spot, fall.spot
    while number and not is_traced[number] and not is_fenced_in(spots[number].position) do
      is_traced[number], outermost, number = true, number, spots[number].parent
    end
    if number and not is_traced[number] then exits[#exits + 1] = spots[outermost] end
  end
  table.sort(exits, function(a, b) return a.time < b.time end)
  for _, group in ipairs(point_grid.clusters(exits, SAME_EXIT + area.spacing)) do
    local first = group[1] --[[@as carom.Spot]]
    if not is_at_opening(level.map, first.position, SAME_EXIT) then
      findings[#findings + 1] = finding_at(level, area, "way_out", first)
    end
  end
  return findings
end

return traps
