-- All that a report measures of one subject, as plain data.
local areas = require "carom.audit.area"
local audit = require "carom.audit"
local exposure = require "carom.exposure"
local files = require "carom.files"
local levels = require "carom.audit.level"
local point_grid = require "carom.point_grid"
local progress = require "carom.maps.progress"
local threats = require "carom.threat"

---A spawn or an objective.
---@class carom.Landmark
---@field name string numbered where several have the same
---@field position carom.Vec3
---@field target carom.Marker|carom.Region
---@field reach? carom.Reach from a spawn

---Some of the spots, evenly spread, which stand for the others.
---@class carom.Thinned
---@field spots carom.Spot[]
---@field number_of integer[] for each spot of the area, which of these stands for it

---@class carom.WeaponStudy
---@field kind string
---@field threats table[][] for each shooter, what `world:threat` says of each target
---@field shares number[] for each target, the share of the shooters who can hit it

---@class carom.Study
---@field subject carom.Subject
---@field level carom.Level
---@field audit carom.Audit
---@field spots carom.Spot[]
---@field spawns carom.Landmark[]
---@field objectives carom.Landmark[]
---@field times (number|false)[][] from each spawn to each objective
---@field exposure? number[] for each spot
---@field shooters? carom.Vec3[] eyes
---@field targets? carom.Thinned
---@field weapons? carom.WeaponStudy[]

local study = {}

local MOST_PICKUPS, MOST_EXPOSURE_SPOTS = 12, 12000
local SHOOTERS, MOST_TARGETS = 6, 600

---@param level carom.Level
---@param items table[] markers and regions
---@return carom.Landmark[]
local function landmarks_of(level, items)
  local total, seen, landmarks = {}, {}, {}
  for _, item in ipairs(items) do
    total[item.name] = (total[item.name] or 0) + 1
  end
  for number, item in ipairs(items) do
    seen[item.name] = (seen[item.name] or 0) + 1
    local name = total[item.name] > 1 and ("%s #%d"):format(item.name, seen[item.name]) or item.name
    local position = item.position or (item.min + item.max) / 2 - { 0, (item.max.y - item.min.y) / 2, 0 }
    landmarks[number] = { name = name, position = position, target = item.position and level:target_of(item) or item }
  end
  return landmarks
end

---Weapons and power-ups, one of each name, and other pickups only if there are none of those.
---@param level carom.Level
---@return carom.Marker[]
local function chief_pickups(level)
  local all, chief, is_taken = level:markers "pickup", {}, {}
  for _, marker in ipairs(all) do
    local class = tostring(marker.properties.classname or marker.name):lower()
    local is_chief = class:find "^weapon" or class:find "artifact" or class:find "quad" or class:find "armor[_%d]?[^_s]"
    if is_chief and not is_taken[class] then chief[#chief + 1], is_taken[class] = marker, true end
  end
  return areas.sample_of(chief[1] and chief or all, MOST_PICKUPS)
end

---What the map marks as goals, with the regions that a designer named. Failing those, whatever else players go to.
---@param level carom.Level
---@return table[] markers and regions
local function objectives_of(level)
  local found = level:markers "objective" --[[@as table[] ]]
  for _, region in ipairs(level.map.regions) do
    local is_named_place = not (region.source and region.source.game or region.entity or region.properties.liquid)
    if is_named_place or levels.is_goal(region) then found[#found + 1] = region end
  end
  if not found[1] then found = chief_pickups(level) end
  return found[1] and found or areas.sample_of(level:markers "spawn", MOST_PICKUPS)
end

---@param subject carom.Subject
---@param stage string
---@param share number
local function show_progress(subject, stage, share)
  progress.show(("Studying %s: %s, %.0f%%"):format(files.name_of(subject.path), stage, 100 * share))
end

---The findings, the reach and the times.
---@param subject carom.Subject
---@return carom.Study
function study.basics_of(subject)
  local level = subject.level
  local result = { subject = subject, level = level, audit = audit.examine(level), times = {} }
  local area = result.audit.area
  result.spots = area and area.spots or {}
  result.spawns = landmarks_of(level, level:markers "spawn")
  result.objectives = landmarks_of(level, objectives_of(level))
  for row, marker in ipairs(level:markers "spawn") do
    show_progress(subject, "timing the routes", row / #result.spawns)
    local spawn = result.spawns[row]
    spawn.reach, result.times[row] = area and area.reach:from(level:feet_at(marker)), {}
    for column, objective in ipairs(result.objectives) do
      result.times[row][column] = spawn.reach and spawn.reach:time(objective.target) or false
    end
  end
  return result
end

---@param landmarks carom.Landmark[]
---@param name string
---@return integer?
local function number_named(landmarks, name)
  for number, landmark in ipairs(landmarks) do
    if landmark.name == name then return number end
  end
end

---@param result carom.Study
---@param spawn string
---@param objective string
---@return number|false|nil seconds false where there is no route, and nil where there is no such spawn or objective
---@return carom.Landmark? spawn
---@return carom.Landmark? objective
function study.time_between(result, spawn, objective)
  local row, column = number_named(result.spawns, spawn), number_named(result.objectives, objective)
  if not row or not column then return nil end
  return result.times[row][column], result.spawns[row], result.objectives[column]
end

---Keeps the spot nearest to the middle of each square of a grid, on each storey.
---@param spots carom.Spot[]
---@param side number
---@return carom.Thinned
local function thin_by_grid(spots, side)
  local thinned, number_at, offsets = { spots = {}, number_of = {} }, {}, {}
  for at, spot in ipairs(spots) do
    local x, y, z = spot.position:unpack()
    local key = ("%d %d %d"):format(x // side, (y + 0.3) // math.max(2, side / 2), z // side)
    local number, offset = number_at[key] or #thinned.spots + 1, (x % side - side / 2) ^ 2 + (z % side - side / 2) ^ 2
    if offset < (offsets[number] or math.huge) then thinned.spots[number], offsets[number] = spot, offset end
    number_at[key], thinned.number_of[at] = number, number
  end
  return thinned
end

---@param result carom.Study
---@param most integer
---@return carom.Thinned
local function thin(result, most)
  local spacing = result.audit.area.spacing
  local side = spacing * math.ceil(math.sqrt(#result.spots / most))
  local thinned = thin_by_grid(result.spots, side)
  while #thinned.spots > 1.5 * most do
    side = side + spacing
    thinned = thin_by_grid(result.spots, side)
  end
  return thinned
end

---@param thinned carom.Thinned
---@param values number[] for each of those spots
---@return number[] values for each spot of the area
function study.spread(thinned, values)
  local spread = {}
  for at, number in ipairs(thinned.number_of) do
    spread[at] = values[number]
  end
  return spread
end

---@param result carom.Study
---@return number[]
local function exposure_of(result)
  local thinned = thin(result, MOST_EXPOSURE_SPOTS)
  local job = exposure.begin(result.level.world, thinned.spots, result.level.player)
  repeat
    local done = job:advance(0.1)
    show_progress(result.subject, "tracing sight lines", done)
  until done >= 1
  return study.spread(thinned, job:result())
end

---Divides the level among spots that are as far apart as can be. Those lie in its corners and on its perches, so each
---shooter stands in the middle of one's part.
---@param result carom.Study
---@return carom.Vec3[] eyes
local function spread_shooters(result)
  local candidates, distances, owners, next_one = result.targets.spots, {}, {}, result.spots[1]
  for number = 1, math.min(SHOOTERS, #candidates) do
    local chosen, furthest = next_one, 0
    for at, spot in ipairs(candidates) do
      local distance = spot.position:distance(chosen.position)
      if distance < (distances[at] or math.huge) then distances[at], owners[at] = distance, number end
      if distances[at] > furthest then next_one, furthest = spot, distances[at] end
    end
  end
  local eyes, to_eye = {}, { 0, exposure.EYE * result.level.player.height, 0 }
  for number = 1, SHOOTERS do
    local part = {}
    for at, spot in ipairs(candidates) do
      part[#part + 1] = owners[at] == number and spot or nil
    end
    eyes[#eyes + 1] = part[1] and point_grid.central(part).position + to_eye
  end
  return eyes
end

---@param subject carom.Subject
---@param kind string
---@param shooters carom.Vec3[]
---@param targets carom.Spot[]
---@return carom.WeaponStudy
function study.weapon(subject, kind, shooters, targets)
  local feet, player, weapon = {}, subject.level.player, { kind = kind, threats = {}, shares = {} }
  for number, spot in ipairs(targets) do
    feet[number], weapon.shares[number] = spot.position, 0
  end
  for at, eye in ipairs(shooters) do
    local job = threats.begin(subject.level.world, kind, eye, feet, { radius = player.radius, height = player.height })
    repeat
      local done = job:advance(0.1)
      show_progress(subject, "firing the " .. kind, (at - 1 + done) / #shooters)
    until done >= 1
    weapon.threats[at] = job:result()
    for number, threat in ipairs(weapon.threats[at]) do
      if threat then weapon.shares[number] = weapon.shares[number] + 1 / #shooters end
    end
  end
  return weapon
end

---@param subject carom.Subject
---@return carom.Study
function study.of(subject)
  local result = study.basics_of(subject)
  result.weapons = {}
  if not result.spots[1] then return result end
  result.exposure, result.targets = exposure_of(result), thin(result, MOST_TARGETS)
  result.shooters = spread_shooters(result)
  for number, kind in ipairs(subject.weapons) do
    result.weapons[number] = study.weapon(subject, kind, result.shooters, result.targets.spots)
  end
  return result
end

return study
