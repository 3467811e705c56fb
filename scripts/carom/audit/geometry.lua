-- The checks that the core makes, of leaks and surfaces, and the floors that its search did not cover.
local files = require "carom.files"
local markers = require "carom.audit.markers"
local point_grid = require "carom.point_grid"

---@class carom.NativeAudit
---@field inspect fun(world: carom.World, request: table): carom.RawFinding[], carom.Vec3[] see analysis/audit.h
---@field floors fun(world: carom.World): carom.Vec3[], number, number points, their area, the map's size
---@field solid_at fun(world: carom.World, point: carom.Vec3, layers: string[], ignored: carom.Body[]): carom.Hit?
local core = require("carom.native").audit

---Floor indoors that no player and no shot gets to.
---@class carom.Unsearched
---@field position carom.Vec3
---@field area number in m²
---@field editor? carom.Vec3

local geometry = {}

local LEAST_UNSEARCHED_AREA = 4
local SAME_DEGENERATE = 1

---The area's starts and spots. Those on the way to a marker are certain to be inside the map.
---@param level carom.Level
---@param area carom.Area
---@return table[]
local function places_of_players(level, area)
  local places, number_of, before = {}, {}, #area.starts
  for number, start in ipairs(area.starts) do
    places[number] = { position = start.position, role = "spawn", is_roofless = start.is_roofless }
    number_of[start] = number
  end
  for number, spot in ipairs(area.spots) do
    local start = area.start_of[number]
    local parent = spot.parent and before + spot.parent or number_of[start]
    places[before + number] = { position = spot.position, parent = parent, is_roofless = start.is_roofless }
  end
  for _, marker in ipairs(level.map.markers) do
    local number = marker.kind and area.grid:nearest(marker.position)
    local waist = number and level:waist_above(area.spots[number].position)
    if waist and level.world:blocked(waist, markers.middle_of(marker), { actors = false }) then number = nil end
    while number and not places[before + number].role do
      places[before + number].role, number = "on_route", area.spots[number].parent
    end
  end
  return places
end

---@param level carom.Level
---@param area carom.Area
---@return table[]
local function places_of(level, area)
  local places, is_roofed = places_of_players(level, area), true
  for _, start in ipairs(area.starts) do
    is_roofed = is_roofed and not start.is_roofless
  end
  for _, marker in ipairs(is_roofed and level.map.markers or {}) do
    local role = marker.kind and "item" or level.is_sealed and "landmark"
    local position = marker.kind and markers.middle_of(marker) or marker.position
    if role and marker.kind ~= "spawn" and not level:solid_at(position, { "shot" }) then
      places[#places + 1] = { position = position, role = role }
    end
  end
  return places
end

---@param level carom.Level
---@param points carom.Vec3[] some of the level's floors
---@return carom.Unsearched[]
local function unsearched_rooms(level, points)
  local indoors, rooms, area_of_point = {}, {}, level.floor_area / math.max(#level.floors, 1)
  for _, point in ipairs(points) do
    if not level:is_under_sky(point) and level:has_room_on(point) and level:openness(point) == 0 then
      indoors[#indoors + 1] = { position = point }
    end
  end
  for _, group in ipairs(point_grid.clusters(indoors, 2 + 3 * math.sqrt(area_of_point))) do
    if #group > 1 and #group * area_of_point >= LEAST_UNSEARCHED_AREA then
      rooms[#rooms + 1] = { position = point_grid.central(group).position, area = math.floor(#group * area_of_point) }
    end
  end
  return rooms
end

---The triangles that the loader left out. It keeps only so many places, and the last finding stands for the rest too.
---@param map carom.MapDescription
---@param findings carom.RawFinding[]
local function add_skipped_triangles(map, findings)
  for _, group in ipairs(point_grid.clusters(map.degenerate.places, SAME_DEGENERATE)) do
    local by_object = {}
    for _, place in ipairs(group) do
      local object = place.object or files.name_of(place.file)
      if not by_object[object] then
        by_object[object] = { kind = "degenerate", position = place.position, object = object, triangles = 0 }
        findings[#findings + 1] = by_object[object]
      end
      by_object[object].triangles = by_object[object].triangles + 1
    end
  end
  local unplaced, last = map.degenerate.count - #map.degenerate.places, findings[#findings]
  if unplaced > 0 then last.triangles = last.triangles + unplaced end
end

---@param level carom.Level
---@param area carom.Area?
---@param on_progress carom.OnProgress
---@return carom.RawFinding[]
---@return carom.Unsearched[]
function geometry.inspect(level, area, on_progress)
  local findings, unsearched = core.inspect(level.world, {
    places = area and places_of(level, area) or {},
    spacing = math.max(area and area.spacing or 0, 1.25 * level.player.radius),
    player_height = level.player.height,
    openings = level.map.openings,
    doors = level.doors,
    declared = level.declared,
    on_progress = on_progress,
  })
  local kept = {}
  for _, finding in ipairs(findings) do
    -- A brush cannot be upside down, though one that is pierced by curved patches may seem so.
    local part = finding.kind == "ground_faces_down" and level.part_of[finding.hit.body]
    if not part or part.family ~= "quake" then kept[#kept + 1] = finding end
  end
  add_skipped_triangles(level.map, kept)
  return kept, unsearched_rooms(level, unsearched)
end

return geometry
