-- carom check: reports what audit.lua finds.
local audit = require "carom.audit"
local carom = require "carom"
local failure = require "carom.failure"
local files = require "carom.files"
local flags = require "carom.flags"
local json = require "carom.json"
local maps = require "carom.maps"
local text = require "carom.text"

local FORMAT_VERSION = 1
local SHOWN_WARNINGS = 25

---@param kind carom.FindingKind
---@param findings carom.Finding[] of every kind
local function print_kind(kind, findings)
  local count, hidden = 0, 0
  for _, finding in ipairs(findings) do
    if finding.kind == kind.name then
      count = count + 1
      if count == 1 then print(("%s: %s"):format(finding.severity, kind.title)) end
      if finding.severity == "warning" and count > SHOWN_WARNINGS then
        hidden = hidden + 1
      else
        print("  " .. text.line(audit.headline(finding)))
      end
      if finding.from then
        local x, y, z = finding.from:unpack()
        print(("    from { %.6f, %.6f, %.6f } to { %.6f, %.6f, %.6f }"):format(x, y, z, finding.to:unpack()))
      end
    end
  end
  if hidden > 0 then print(("  and %d more, which --json lists"):format(hidden)) end
  if count > 0 then print() end
end

---@param room carom.Unsearched
---@return string
local function describe_room(room)
  return ("%d m² of floor %s"):format(room.area, audit.whereabouts(room))
end

---@param report table
local function print_text(report)
  for _, kind in ipairs(audit.KINDS) do
    print_kind(kind, report.findings)
  end
  if report.unsearched[1] then print "note: Not searched, since no player or shot gets there" end
  for _, room in ipairs(report.unsearched) do
    print("  " .. describe_room(room))
  end
  for _, note in ipairs(report.notes) do
    print("note: " .. text.line(note))
  end
  local totals = { audit.counted(report.errors, "error"), audit.counted(report.warnings, "warning") }
  if report.accepted[1] then totals[3] = #report.accepted .. " accepted" end
  print(("%s: %s"):format(text.line(report.map), table.concat(totals, ", ")))
end

---@param result carom.Audit
---@return table
local function report_of(result)
  local report = { version = FORMAT_VERSION, map = result.level.map.path, errors = 0, warnings = 0 }
  report.findings, report.accepted, report.unsearched = result.findings, result.accepted, result.unsearched
  report.spawns, report.roofless, report.notes = #result.level:markers "spawn", result.is_roofless, result.notes
  for _, finding in ipairs(result.findings) do
    report[finding.severity .. "s"] = report[finding.severity .. "s"] + 1
  end
  return report
end

---Writes the first leak's way out, a point to a line, as Quake's compilers do. A map with no leak gets an empty file,
---so that an earlier one does not outlive its leak.
---@param path string
---@param result carom.Audit
local function write_pointfile(path, result)
  local first, lines = result.findings[1], {}
  local points = first and first.kind:find "leak$" and (first.path or { first.from, first.to })
  for number, point in ipairs(points or {}) do
    lines[number] = ("%.4f %.4f %.4f\n"):format((maps.to_editor(result.level.map, point) or point):unpack())
  end
  failure.unless(files.write(path, table.concat(lines)))
end

---@param level carom.Level
---@param report table
local function show_in_viewer(level, report)
  local places = {}
  for number, finding in ipairs(report.findings) do
    local title = audit.KIND_BY_NAME[finding.kind].title:match "^[^:]*"
    places[number] = { position = finding.position, from = finding.from, to = finding.to, path = finding.path }
    places[number].caption = ("%s: %s"):format(title, text.line(audit.headline(finding)))
  end
  for _, room in ipairs(report.unsearched) do
    places[#places + 1] = { caption = "Not searched: " .. describe_room(room), position = room.position }
  end
  io.stdout:flush()
  local options = { title = report.map, places = places, map = level.loaded }
  local shown, problem = require("carom.viewer").open(level.world, options)
  if not shown then io.stderr:write("carom: cannot open the viewer: ", tostring(problem), "\n") end
end

---@type carom.Command
return {
  summary = "Report a map's leaks, bad spawns, pickups out of reach and doubtful surfaces.",
  usage = "MAP",
  operands = { min = 1, max = 1 },
  flags = {
    { name = "json", help = "write the report as JSON" },
    { name = "view", help = "open the viewer, and fly to each finding in turn" },
    { name = "pointfile", value = "FILE", help = "write the first leak as a pointfile (.pts) for TrenchBroom" },
    { name = "scale", value = "FACTOR", parse = flags.positive_number, help = "multiply the map's unit" },
    { name = "up", value = "y|z", parse = flags.choice { "y", "z" }, help = "the map's up axis" },
  },
  run = function(invocation)
    local path, options = invocation.operands[1], invocation.options
    failure.unless(maps.is_map(path), ("%s is not a map: its name ends in no format that Carom reads"):format(path))
    local map, world = maps.read(path, { scale = options.scale, up = options.up }), carom.world()
    failure.unless(files.check_outputs { ["--pointfile"] = options.pointfile })
    local result = audit.run(world, map)
    local report = report_of(result)
    if options.json then print(json.encode(report)) else print_text(report) end
    if options.pointfile then write_pointfile(options.pointfile, result) end
    if options.view then show_in_viewer(result.level, report) end
    return report.errors > 0 and 1 or 0
  end,
}
