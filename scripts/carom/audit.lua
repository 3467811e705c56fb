-- What is wrong with a map, as plain data, in the designer's own names and coordinates. The checks are in audit/.
local areas = require "carom.audit.area"
local args = require "carom.args"
local files = require "carom.files"
local geometry = require "carom.audit.geometry"
local levels = require "carom.audit.level"
local maps = require "carom.maps"
local markers = require "carom.audit.markers"
local progress = require "carom.maps.progress"
local traps = require "carom.audit.traps"

---@class carom.Finding
---@field kind string
---@field severity "error"|"warning"
---@field position carom.Vec3
---@field editor? carom.Vec3 the position as the map's editor shows it, where that differs
---@field object? string
---@field marker? string the spawn or the pickup at fault
---@field file? string where that marker, or else that object, is written
---@field line? integer
---@field triangles? integer how many it stands for
---@field from? carom.Vec3 a leak's segment starts inside the map
---@field to? carom.Vec3 and ends beyond the map's bounds
---@field path? carom.Vec3[] a player's route to it, or the bounces of a shot that leaves
---@field reason? string why the map file accepts it

---A finding as a check makes it.
---@class carom.RawFinding: carom.Finding
---@field severity? "error"|"warning"
---@field hit? carom.Hit on the triangle to blame
---@field at_marker? carom.MapMarker
---@field is_a_guess? boolean it rests on something that the map does not state, so it is only a warning

---@class carom.Audit
---@field level carom.Level
---@field area? carom.Area nil if a player can stand nowhere
---@field findings carom.Finding[] by kind
---@field accepted carom.Finding[] those that the map file accepts, which are not among the others
---@field unsearched carom.Unsearched[]
---@field is_roofless boolean whether any part of it was taken to have no roof
---@field notes string[]

---@class carom.FindingKind
---@field name string
---@field severity "error"|"warning"
---@field title string

local audit = {}

local MOST_LEAKS_OF_CLOSED_MAP, MOST_OPENNESS = 4, 0.15

---In the order in which they are reported.
---@type carom.FindingKind[]
audit.KINDS = {
  { name = "leak", severity = "error", title = "Leaks: shots leave the map here" },
  { name = "indirect_leak", severity = "error", title = "Indirect leaks: shots that bounce leave the map here" },
  { name = "spawn_in_solid", severity = "error", title = "Spawns inside a solid" },
  { name = "spawn_without_ground", severity = "error", title = "Spawns with no ground under them" },
  { name = "spawn_without_room", severity = "error", title = "Spawns where the player does not fit" },
  { name = "pickup_in_solid", severity = "error", title = "Pickups inside a solid" },
  { name = "nothing_searched", severity = "error", title = "Nothing was searched: no spawn, and no floor to stand on" },
  { name = "unreachable_pickup", severity = "warning", title = "Pickups that no spawn reaches" },
  { name = "pit", severity = "warning", title = "Pits with no way out" },
  { name = "way_out", severity = "warning", title = "Ways out: a player can leave the map here" },
  { name = "ground_faces_down", severity = "warning", title = "Ground that faces down" },
  { name = "ground_hole", severity = "warning", title = "Holes in the ground layer" },
  { name = "degenerate", severity = "warning", title = "Degenerate triangles" },
  { name = "doubled", severity = "warning", title = "Doubled triangles" },
  { name = "invisible_wall", severity = "warning", title = "Invisible walls: they block, but nothing is drawn" },
  { name = "shoot_through_wall", severity = "warning", title = "Walls that are drawn, but let shots through" },
}

---@type table<string, carom.FindingKind>
audit.KIND_BY_NAME = {}
local KIND_NAMES = {}
for number, kind in ipairs(audit.KINDS) do
  audit.KIND_BY_NAME[kind.name], KIND_NAMES[number] = kind, kind.name
end

---What to call a body that has no name.
---@param part carom.MapPart
---@return string
local function describe_part(part)
  if part.family ~= "box" then return files.name_of(part.file) end
  return ("box with min = { %g, %g, %g }"):format(part.mesh:bounds():unpack())
end

---Turns what a check found into plain data.
---@param level carom.Level
---@param finding carom.RawFinding
---@return carom.Finding
local function named(level, finding)
  local hit, marker = finding.hit, finding.at_marker
  local part = hit and level.part_of[hit.body]
  if hit then finding.object = hit.object or hit.body.name or part and describe_part(part) end
  if hit and part then finding.file, finding.line = maps.origin_of(part, hit.triangle) end
  if marker then
    finding.marker, finding.line = marker.name, marker.line
    finding.file = marker.source and marker.source.file or level.map.path
  end
  finding.editor = maps.to_editor(level.map, finding.position, (marker or part or {}).source)
  finding.severity = finding.is_a_guess and "warning" or audit.KIND_BY_NAME[finding.kind].severity
  finding.hit, finding.at_marker, finding.is_a_guess = nil, nil, nil
  return finding
end

---@param acceptance carom.Acceptance
---@param finding carom.Finding
---@return boolean
local function covers(acceptance, finding)
  return acceptance.kind == finding.kind
    and (not acceptance.position or acceptance.position:distance(finding.position) <= acceptance.radius)
    and (not acceptance.object or acceptance.object == finding.object)
    and (not acceptance.marker or acceptance.marker == finding.marker)
end

---Files each finding as accepted or not, in the order of the kinds.
---@param result carom.Audit
---@param found carom.RawFinding[]
local function sort_out(result, found)
  local map, is_used = result.level.map, {}
  for _, kind in ipairs(audit.KINDS) do
    for _, raw in ipairs(found) do
      if raw.kind == kind.name then
        local finding, list = named(result.level, raw), result.findings
        for _, acceptance in ipairs(map.accepted) do
          if covers(acceptance, finding) then
            list, is_used[acceptance], finding.reason = result.accepted, true, finding.reason or acceptance.reason
          end
        end
        list[#list + 1] = finding
      end
    end
  end
  for number, acceptance in ipairs(map.accepted) do
    if not is_used[acceptance] then
      table.insert(result.notes, ("%s: accept[%d] (%s) covers no finding"):format(map.path, number, acceptance.kind))
    end
  end
end

---@param map carom.MapDescription
local function check_acceptances(map)
  for number, acceptance in ipairs(map.accepted) do
    if not audit.KIND_BY_NAME[acceptance.kind] then
      local hint = args.hint(acceptance.kind, KIND_NAMES)
      error(("%s: accept[%d]: no finding is of the kind '%s'%s"):format(map.path, number, acceptance.kind, hint), 0)
    end
  end
end

---@param list table[]
---@param more table[]
local function append(list, more)
  table.move(more, 1, #more, #list + 1, list)
end

---@param level carom.Level
---@param found carom.RawFinding[]
---@param on_progress carom.OnProgress
---@return carom.Area? area nil if there is no spawn to start from
local function walk_from_spawns(level, found, on_progress)
  local spawns, starts = level:markers "spawn", {}
  for _, marker in ipairs(spawns) do
    local fault = markers.fault_of_spawn(level, marker)
    found[#found + 1] = fault
    if not fault or fault.kind ~= "spawn_in_solid" then starts[#starts + 1] = level:feet_at(marker) end
  end
  return starts[1] and areas.from_starts(level, starts, on_progress)
end

---Without a spawn, nothing says that a map is meant to hold shots in, unless its game does or it very nearly does so.
---@param level carom.Level
---@param area carom.Area
---@param found carom.RawFinding[]
local function doubt_leaks(level, area, found)
  local leaks = {}
  for _, finding in ipairs(found) do
    if finding.kind:find "leak$" then leaks[#leaks + 1] = finding end
  end
  local is_meant_closed = level.is_sealed
    or #leaks <= MOST_LEAKS_OF_CLOSED_MAP
      and areas.share_of(area.spots, function(feet) return level:openness(feet) < MOST_OPENNESS end) > 0.75
  for _, leak in ipairs(leaks) do
    leak.is_a_guess = not is_meant_closed
  end
end

---@param result carom.Audit
---@param has_spawns boolean
local function note_assumptions(result, has_spawns)
  for _, start in ipairs(result.area and result.area.starts or {}) do
    result.is_roofless = result.is_roofless or start.is_roofless
  end
  if result.area and not has_spawns then
    local start = ("{ %.1f, %.1f, %.1f }"):format(result.area.starts[1].position:unpack())
    table.insert(result.notes, "there is no spawn to start from, so the map was searched from its floor at " .. start)
  end
  if result.area and result.area.spacing > 1 then
    table.insert(result.notes, ("the map is large, so it was walked between spots %g m apart: "):format(
      result.area.spacing) .. "a narrow way may have been missed")
  end
  if result.is_roofless then
    table.insert(result.notes, "the map was taken for roofless, as most of its ground is under the sky: "
      .. "shots that leave over its walls or edges are not leaks")
  end
end

---Examines a map that is in a world already.
---@param level carom.Level
---@return carom.Audit
function audit.examine(level)
  local map, found = level.map, {}
  check_acceptances(map)
  local function on_progress(stage, share)
    progress.show(("Checking %s: %s, %.0f%%"):format(files.name_of(map.path), stage, 100 * share))
  end
  local of_spawns = walk_from_spawns(level, found, on_progress)
  local area = of_spawns or areas.from_floors(level, on_progress)
  if not area and not found[1] then
    found[1] = { kind = "nothing_searched", position = level.floors[1] or level.world.gravity * 0 }
  end
  for _, marker in ipairs(map.markers) do
    local is_pickup = marker.kind == "pickup" or marker.kind == "objective"
    found[#found + 1] = is_pickup and markers.fault_of_pickup(level, marker, of_spawns) or nil
  end
  append(found, of_spawns and traps.pits(level, of_spawns) or {})
  append(found, of_spawns and traps.ways_out(level, of_spawns) or {})
  local of_geometry, unsearched = geometry.inspect(level, area, on_progress)
  if area and not of_spawns then doubt_leaks(level, area, of_geometry) end
  append(found, of_geometry)
  progress.clear()

  for _, room in ipairs(unsearched) do
    room.editor = maps.to_editor(map, room.position)
  end
  local result = { level = level, area = area, findings = {}, accepted = {}, unsearched = unsearched }
  result.is_roofless, result.notes = false, { table.unpack(map.warnings) }
  note_assumptions(result, of_spawns ~= nil)
  sort_out(result, found)
  return result
end

---Adds the map to an empty world, with its doors and lifts at work, and examines it.
---@param world carom.World
---@param map carom.MapDescription
---@return carom.Audit
function audit.run(world, map)
  return audit.examine(levels.new(world, map, maps.add(world, map, { entities = true })))
end

---@param count number
---@param noun string
---@return string
function audit.counted(count, noun)
  return ("%d %s%s"):format(count, noun, count == 1 and "" or "s")
end

---Says where something is: in Carom's coordinates, and in the editor's.
---@param place { position: carom.Vec3, editor: carom.Vec3? }
---@return string
function audit.whereabouts(place)
  local words = ("at { %.3f, %.3f, %.3f }"):format(place.position:unpack())
  if not place.editor then return words end
  local numbers = ("%.2f %.2f %.2f "):format(place.editor:unpack()):gsub("%.?0+ ", " "):gsub("%-0 ", "0 ")
  return ("%s (%sin the editor)"):format(words, numbers)
end

---One line that says what and where a finding is. It holds the map's own text.
---@param finding carom.Finding
---@return string
function audit.headline(finding)
  local words = { finding.marker and ("'%s' "):format(finding.marker) or "", audit.whereabouts(finding) }
  local relation = finding.kind:find "leak$" and "beside" or finding.path and "on" or "in"
  if finding.object then words[#words + 1] = (" %s '%s'"):format(relation, finding.object) end
  if finding.line then words[#words + 1] = (", %s:%d"):format(files.name_of(finding.file), finding.line) end
  if finding.triangles then words[#words + 1] = (" (%s)"):format(audit.counted(finding.triangles, "triangle")) end
  return table.concat(words)
end

return audit
