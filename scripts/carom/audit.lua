-- What is wrong with a map, as plain data: the core's findings, with the names that the designer gave.
local files = require "carom.files"
local maps = require "carom.maps"
local native = require "carom.native"
local progress = require "carom.maps.progress"

---@class carom.Finding
---@field kind string
---@field severity "error"|"warning"
---@field position carom.Vec3
---@field object? string
---@field marker? string the spawn at fault
---@field triangles? integer how many it stands for
---@field from? carom.Vec3 a leak's segment starts within reach
---@field to? carom.Vec3 and ends beyond the map's bounds

---@class carom.FindingKind
---@field name string
---@field severity "error"|"warning"
---@field title string

local audit = {}

---In the order in which they are reported.
---@type carom.FindingKind[]
audit.KINDS = {
  { name = "leak", severity = "error", title = "Leaks: shots leave the map here" },
  { name = "spawn_in_solid", severity = "error", title = "Spawns inside a solid" },
  { name = "spawn_without_ground", severity = "error", title = "Spawns with no ground under them" },
  { name = "ground_faces_down", severity = "warning", title = "Ground that faces down" },
  { name = "ground_hole", severity = "warning", title = "Holes in the ground layer" },
  { name = "degenerate", severity = "warning", title = "Degenerate triangles" },
  { name = "doubled", severity = "warning", title = "Doubled triangles" },
  { name = "invisible_wall", severity = "warning", title = "Invisible walls: they block, but nothing is drawn" },
  { name = "shoot_through_wall", severity = "warning", title = "Walls that are drawn, but let shots through" },
}

---The triangles that the loader left out, by object. It keeps only so many places: past that, one finding stands for
---them all.
---@param map carom.MapDescription
---@param findings table[]
local function add_skipped_triangles(map, findings)
  local by_object, places = {}, map.degenerate.places
  local is_complete = #places == map.degenerate.count
  for _, place in ipairs(is_complete and places or { places[1] }) do
    local object = place.object or files.name_of(place.file)
    if not by_object[object] then
      by_object[object] = { kind = "degenerate", position = place.position, object = object, triangles = 0 }
      findings[#findings + 1] = by_object[object]
    end
    by_object[object].triangles = by_object[object].triangles + (is_complete and 1 or map.degenerate.count)
  end
end

---@param map carom.MapDescription
---@return carom.MapMarker[]
function audit.spawns_of(map)
  local spawns = {}
  for _, marker in ipairs(map.markers) do
    if maps.is_spawn(marker) then spawns[#spawns + 1] = marker end
  end
  return spawns
end

---What to call a body that has no name.
---@param part carom.MapPart
---@return string
local function origin_of(part)
  if part.family ~= "box" then return files.name_of(part.file) end
  return ("box with min = { %g, %g, %g }"):format(part.mesh:bounds():unpack())
end

---Adds the map to an empty world, and examines it.
---@param world carom.World
---@param map carom.MapDescription
---@return carom.Finding[] findings by kind
function audit.run(world, map)
  local part_of, spawns, feet = {}, audit.spawns_of(map), {}
  for number, body in ipairs(maps.add(world, map).bodies) do
    part_of[body] = map.parts[number]
  end
  for number, marker in ipairs(spawns) do
    feet[number] = marker.position
  end
  local found = native.audit(world, feet, map.openings, function(stage)
    progress.show(("Checking %s: %s"):format(files.name_of(map.path), stage))
  end)
  progress.clear()
  add_skipped_triangles(map, found)

  local findings = {}
  for _, kind in ipairs(audit.KINDS) do
    for _, finding in ipairs(found) do
      if finding.kind == kind.name then
        local hit = finding.hit
        if hit then finding.object = hit.object or hit.body.name or origin_of(part_of[hit.body]) end
        if finding.spawn then finding.marker = spawns[finding.spawn].name end
        finding.severity, finding.hit, finding.spawn = kind.severity, nil, nil
        findings[#findings + 1] = finding
      end
    end
  end
  return findings
end

return audit
