-- carom check: reports what audit.lua finds.
local audit = require "carom.audit"
local carom = require "carom"
local failure = require "carom.failure"
local flags = require "carom.flags"
local json = require "carom.json"
local maps = require "carom.maps"
local text = require "carom.text"

local FORMAT_VERSION = 1
local SHOWN_WARNINGS = 10

---@param count integer
---@param noun string
---@return string
local function counted(count, noun)
  return ("%d %s%s"):format(count, noun, count == 1 and "" or "s")
end

---@param point carom.Vec3
---@param decimals integer
---@return string
local function coordinates(point, decimals)
  return (("{ %.Nf, %.Nf, %.Nf }"):gsub("N", decimals):format(point:unpack()))
end

---@param finding carom.Finding
---@return string
local function headline(finding)
  local words = { finding.marker and ("'%s' at"):format(finding.marker) or "at", coordinates(finding.position, 3) }
  if finding.object then
    words[#words + 1] = ("%s '%s'"):format(finding.kind == "leak" and "beside" or "in", finding.object)
  end
  if finding.triangles then words[#words + 1] = "(" .. counted(finding.triangles, "triangle") .. ")" end
  return text.line(table.concat(words, " "))
end

---@param kind carom.FindingKind
---@param findings carom.Finding[] of every kind
local function print_kind(kind, findings)
  local count = 0
  for _, finding in ipairs(findings) do
    if finding.kind == kind.name then
      count = count + 1
      if count == 1 then print(("%s: %s"):format(kind.severity, kind.title)) end
      if kind.severity == "error" or count <= SHOWN_WARNINGS then print("  " .. headline(finding)) end
      if finding.from then
        print(("    from %s to %s"):format(coordinates(finding.from, 6), coordinates(finding.to, 6)))
      end
    end
  end
  if kind.severity == "warning" and count > SHOWN_WARNINGS then
    print(("  and %d more, which --json lists"):format(count - SHOWN_WARNINGS))
  end
  if count > 0 then print() end
end

---@param report table
local function print_text(report)
  for _, kind in ipairs(audit.KINDS) do
    print_kind(kind, report.findings)
  end
  for _, note in ipairs(report.notes) do
    print("note: " .. text.line(note))
  end
  local totals = counted(report.errors, "error") .. ", " .. counted(report.warnings, "warning")
  print(("%s: %s"):format(text.line(report.map), totals))
end

---@param map carom.MapDescription
---@param findings carom.Finding[]
---@return table
local function report_of(map, findings)
  local report = { version = FORMAT_VERSION, map = map.path, findings = findings, errors = 0, warnings = 0 }
  for _, finding in ipairs(findings) do
    report[finding.severity .. "s"] = report[finding.severity .. "s"] + 1
  end
  report.spawns, report.notes = #audit.spawns_of(map), { table.unpack(map.warnings) }
  if report.spawns == 0 then
    table.insert(report.notes, "no marker has 'spawn' in its name, so there was nowhere to start the search from")
  end
  return report
end

---@param world carom.World
---@param report table
local function show_in_viewer(world, report)
  local titles, places = {}, {}
  for _, kind in ipairs(audit.KINDS) do
    titles[kind.name] = kind.title:match "^[^:]*"
  end
  for number, finding in ipairs(report.findings) do
    local caption = ("%s: %s"):format(titles[finding.kind], headline(finding))
    places[number] = { caption = caption, position = finding.position, from = finding.from, to = finding.to }
  end
  io.stdout:flush()
  local shown, problem = require("carom.viewer").open(world, { title = report.map, places = places })
  if not shown then io.stderr:write("carom: cannot open the viewer: ", tostring(problem), "\n") end
end

---@type carom.Command
return {
  summary = "Report a map's leaks, bad spawns and doubtful surfaces.",
  usage = "MAP",
  operands = { min = 1, max = 1 },
  flags = {
    { name = "json", help = "write the report as JSON" },
    { name = "view", help = "open the viewer, and fly to each finding in turn" },
    { name = "scale", value = "FACTOR", parse = flags.positive_number, help = "multiply the map's unit" },
    { name = "up", value = "y|z", parse = flags.choice { "y", "z" }, help = "the map's up axis" },
  },
  run = function(invocation)
    local path, options = invocation.operands[1], invocation.options
    failure.unless(maps.is_map(path), ("%s is not a map: its name ends in no format that Carom reads"):format(path))
    local map, world = maps.read(path, { scale = options.scale, up = options.up }), carom.world()
    local report = report_of(map, audit.run(world, map))
    if options.json then print(json.encode(report)) else print_text(report) end
    if options.view then show_in_viewer(world, report) end
    return report.errors > 0 and 1 or 0
  end,
}
