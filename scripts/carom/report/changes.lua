-- What an edit opened or closed. Each change comes with a route or a shot from the version in which it is possible.
local areas = require "carom.audit.area"
local audit = require "carom.audit"
local exposure = require "carom.exposure"
local maps = require "carom.maps"
local point_grid = require "carom.point_grid"
local study = require "carom.report.study"

---@class carom.Change
---@field is_opened boolean or else closed
---@field title string
---@field detail string
---@field study carom.Study the version in which the witness plays
---@field position carom.Vec3
---@field path? carom.Vec3[] the route, or the flight of the shot
---@field former? carom.Vec3[] the route in the other version
---@field spots? carom.Spot[] the floor that it is about
---@field code? string Lua that plays the witness

---@class carom.Changes
---@field old carom.Study
---@field list carom.Change[]
---@field added carom.Finding[]
---@field gone carom.Finding[]

local changes = {}

local SAME_FINDING = 2
local LEAST_AREA, LEAST_SECONDS, LEAST_SHARE_OF_TIME = 1, 0.25, 0.05
local SIGHT_SPOTS, LEAST_SIGHT_LINES, SAME_OBSTACLE = 250, 3, 2

---@param findings carom.Finding[]
---@param others carom.Finding[]
---@return carom.Finding[] those that are not among the others
local function missing_from(findings, others)
  local grid, missing = point_grid.new(others, SAME_FINDING), {}
  for _, finding in ipairs(findings) do
    local is_there = false
    grid:each_near(finding.position, function(number)
      is_there = is_there or others[number].kind == finding.kind and others[number].marker == finding.marker
    end)
    if not is_there then missing[#missing + 1] = finding end
  end
  return missing
end

---@param point carom.Vec3
---@return string
local function lua_point(point)
  return ("{ %.9g, %.9g, %.9g }"):format(point:unpack())
end

---@param version carom.Study
---@param point carom.Vec3
---@return string
local function whereabouts(version, point)
  return audit.whereabouts { position = point, editor = maps.to_editor(version.level.map, point) }
end

---@param version carom.Study
---@param point carom.Vec3
---@return boolean
local function is_reached(version, point)
  local area = version.audit.area
  if not area then return false end
  local nearest = area.spots[area.grid:nearest(point)]
  return nearest ~= nil and (nearest.position:distance(point) <= area.spacing or area.reach:time(point) ~= nil)
end

---@param from carom.Vec3
---@param to carom.Vec3
---@return string
local function route_code(from, to)
  return ("player:place(%s)\nplayer:follow(world:reach(player):route(%s))"):format(lua_point(from), lua_point(to))
end

---@generic T
---@param groups T[][]
---@return T[][]
local function largest_first(groups)
  local order = {}
  for number, group in ipairs(groups) do
    order[group] = number
  end
  table.sort(groups, function(a, b) return #a > #b or #a == #b and order[a] < order[b] end)
  return groups
end

---Floor that is reached in one version and not in the other.
---@param with carom.Study
---@param without carom.Study
---@param add fun(change: table)
local function floor_only_in(with, without, add)
  local area, spots = with.audit.area, {}
  if not area then return end
  for _, spot in ipairs(with.spots) do
    if not is_reached(without, spot.position) then spots[#spots + 1] = spot end
  end
  for _, group in ipairs(largest_first(point_grid.clusters(spots, 2.5 * area.spacing))) do
    local size, middle = #group * area.spacing ^ 2, point_grid.central(group).position
    local route = size >= LEAST_AREA and area.reach:route(middle)
    if route then
      add {
        title = ("%.0f m² of floor"):format(size), position = middle, path = route.points, spots = group,
        detail = ("%.1f s from the nearest spawn, %s."):format(route.time, whereabouts(with, middle)),
        code = route_code(route.points[1], middle),
      }
    end
  end
end

---Where a route of one version first runs into something of the other, or loses its floor.
---@param points carom.Vec3[]
---@param other carom.Study
---@return carom.Vec3?
local function obstacle_on(points, other)
  local level = other.level
  local options = { layer = { "ground", "wall" }, actors = false, ignore = level.passing }
  for number = 2, #points do
    local hit = level.world:raycast(level:waist_above(points[number - 1]), level:waist_above(points[number]), options)
    if hit then return hit.point end
    if not is_reached(other, points[number]) then return points[number] end
  end
end

---For each objective, the spawn that gains most by the one version, and how many others gain.
---@param with carom.Study
---@param without carom.Study
---@param add fun(change: table)
local function routes_only_in(with, without, add)
  for column, objective in ipairs(with.objectives) do
    local best, count = nil, 0
    for row, spawn in ipairs(with.spawns) do
      local time, other, from, to = with.times[row][column], study.time_between(without, spawn.name, objective.name)
      if other == false then other = math.huge end
      if time and other and other - time > math.max(LEAST_SECONDS, LEAST_SHARE_OF_TIME * time) then
        count = count + 1
        if not best or other - time > best.other - best.time then
          best = { spawn = spawn, time = time, other = other, from = from, to = to }
        end
      end
    end
    local route = best and best.spawn.reach:route(objective.target)
    if best and route then
      local former = best.other < math.huge and best.from.reach:route(best.to.target)
      local otherwise = former and ("needs %.1f s"):format(best.other) or "has no route"
      local more = count > 1 and (" It also serves %s."):format(audit.counted(count - 1, "other spawn")) or ""
      add {
        title = ("a route from %s to %s"):format(best.spawn.name, objective.name),
        detail = ("It takes %.1f s, and the other version %s.%s"):format(best.time, otherwise, more),
        position = obstacle_on(route.points, without) or objective.position,
        path = route.points, former = former and former.points or nil,
        code = route_code(route.points[1], route.points[#route.points]),
      }
    end
  end
end

---Lines between places that are reached in both versions, sorted by what blocks them in the one.
---@param with carom.Study
---@param without carom.Study
---@param common carom.Spot[]
---@param add fun(change: table)
local function sight_only_in(with, without, common, add)
  local lines, height, options = {}, with.level.player.height, { actors = false }
  for first, spot in ipairs(common) do
    local eye = spot.position + { 0, exposure.EYE * height, 0 }
    for second = first + 1, #common do
      local chest = common[second].position + { 0, exposure.CHEST * height, 0 }
      local hit = not with.level.world:blocked(eye, chest, options) and without.level.world:raycast(eye, chest, options)
      if hit then lines[#lines + 1] = { position = hit.point, from = eye, to = chest, object = hit.object } end
    end
  end
  for _, group in ipairs(largest_first(point_grid.clusters(areas.sample_of(lines, 1500), SAME_OBSTACLE))) do
    local longest = group[1] --[[@as table]]
    for _, line in ipairs(group --[[@as table[] ]]) do
      if line.from:distance(line.to) > longest.from:distance(longest.to) then longest = line end
    end
    if #group >= LEAST_SIGHT_LINES then
      local obstacle = longest.object and ("'%s'"):format(longest.object) or "something"
      add {
        title = ("sight lines up to %.0f m long"):format(longest.from:distance(longest.to)),
        detail = ("In the other version %s is in the way, %s."):format(obstacle, whereabouts(with, longest.position)),
        position = longest.position, path = { longest.from, longest.to },
        code = ("world:blocked(%s, %s)"):format(lua_point(longest.from), lua_point(longest.to)),
      }
    end
  end
end

---Both versions are asked about the same shooters and targets.
---@class carom.WeaponPair
---@field with carom.WeaponStudy
---@field without carom.WeaponStudy
---@field shooters integer[] the numbers of those that can stand in both versions
---@field targets table<integer, carom.Spot> likewise, by number

---For each shooter, the largest patch of targets that can be hit in one version alone.
---@param with carom.Study
---@param now carom.Study
---@param pair carom.WeaponPair
---@param add fun(change: table)
local function shots_only_in(with, now, pair, add)
  local kind, side = pair.with.kind, now.audit.area.spacing * math.sqrt(#now.spots / #now.targets.spots)
  for _, shooter in ipairs(pair.shooters) do
    local hit = {}
    for number, threat in ipairs(pair.with.threats[shooter]) do
      if threat and pair.targets[number] and not pair.without.threats[shooter][number] then
        hit[#hit + 1] = { position = pair.targets[number].position, threat = threat }
      end
    end
    local group = largest_first(point_grid.clusters(hit, 2 * side))[1]
    if group and #group > 1 then
      local middle = point_grid.central(group)
      local shot = middle.threat.shot
      add {
        title = ("%s shots at %.0f m² of floor"):format(kind, #hit * side ^ 2),
        detail = ("From shooter %d. This one arrives after %.2f s, %s."):format(
          shooter, middle.threat.time, whereabouts(with, middle.position)),
        position = middle.position, spots = hit, path = with.level.world:predict(kind, shot).points,
        code = ("world:fire(%q, { position = %s, direction = %s })"):format(
          kind, lua_point(shot.position), lua_point(shot.direction)),
      }
    end
  end
end

---@param old carom.Study
---@param now carom.Study
---@param opened fun(change: table)
---@param closed fun(change: table)
local function compare_weapons(old, now, opened, closed)
  local shooters, targets, had = {}, {}, old.level.world:projectiles()
  for number, eye in ipairs(now.shooters) do
    local feet = eye - { 0, exposure.EYE * now.level.player.height, 0 }
    shooters[#shooters + 1] = is_reached(old, feet) and number or nil
  end
  for number, spot in ipairs(now.targets.spots) do
    targets[number] = is_reached(old, spot.position) and spot or nil
  end
  for _, weapon in ipairs(now.weapons) do
    if had[weapon.kind] then
      local before = study.weapon(old.subject, weapon.kind, now.shooters, now.targets.spots)
      shots_only_in(now, now, { with = weapon, without = before, shooters = shooters, targets = targets }, opened)
      shots_only_in(old, now, { with = before, without = weapon, shooters = shooters, targets = targets }, closed)
    end
  end
end

---@param old carom.Study only its basics
---@param now carom.Study
---@return carom.Changes
function changes.between(old, now)
  local result = { old = old, list = {} }
  result.added = missing_from(now.audit.findings, old.audit.findings)
  result.gone = missing_from(old.audit.findings, now.audit.findings)
  local function adder(version)
    return function(change)
      change.study, change.is_opened = version, version == now
      table.insert(result.list, change)
    end
  end
  local opened, closed, common = adder(now), adder(old), {}
  for _, spot in ipairs(areas.sample_of(now.spots, SIGHT_SPOTS)) do
    common[#common + 1] = is_reached(old, spot.position) and spot or nil
  end
  routes_only_in(now, old, opened)
  routes_only_in(old, now, closed)
  floor_only_in(now, old, opened)
  floor_only_in(old, now, closed)
  sight_only_in(now, old, common, opened)
  sight_only_in(old, now, common, closed)
  if now.weapons[1] then compare_weapons(old, now, opened, closed) end
  return result
end

return changes
