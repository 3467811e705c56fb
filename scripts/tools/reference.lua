-- Writes the reference page, from the definitions in scripts/types/, to the file that is named: `make reference`.
local carom = require "carom"
local files = require "carom.files"
local read_definitions = require "definitions"

---Each file of definitions, in the page's order.
local AREAS = {
  { "carom", "The module" }, { "vec3", "Vectors" }, { "geom", "Geometry" }, { "mesh", "Meshes" }, { "maps", "Maps" },
  { "index", "Indexes" }, { "queries", "Queries" }, { "world", "Worlds" }, { "projectiles", "Projectiles" },
  { "find_shot", "Finding shots" }, { "actor", "Actors" }, { "scenario", "Scenarios" }, { "draw", "Drawing" },
}

local definitions, by_name = read_definitions(carom.beside "../types")

---@param name string
---@return string
local function short(name)
  return (name:gsub("carom%.(%u)", "%1"))
end

---As Markdown, with a link for each type that the page describes.
---@param type_text string
---@return string
local function linked(type_text)
  return (type_text:gsub("[|<>%[%]_]", "\\%0"):gsub("carom%.%u%w*", function(name)
    return by_name[name] and ("[%s](#%s)"):format(short(name), short(name):lower()) or short(name)
  end))
end

---@param definition carom.Definition
---@return string
local function signature_of(definition)
  local parameters, results = {}, {}
  for number, slot in ipairs(definition.slots) do
    parameters[number] = ("%s%s: %s"):format(slot.name:gsub("_", "\\_"), slot.optional and "?" or "", linked(slot.type))
  end
  for number, slot in ipairs(definition.results) do
    results[number] = (slot.name == "" and "" or slot.name:gsub("_", "\\_") .. ": ") .. linked(slot.type)
  end
  local arrow = #results > 0 and " → " .. table.concat(results, ", ") or ""
  return ("**`%s`**(%s)%s"):format(definition.name, table.concat(parameters, ", "), arrow)
end

---@type table<string, fun(definition: carom.Definition): string[]>
local lines_of = {}

lines_of["function"] = function(definition)
  local lines = { signature_of(definition) .. "\\", definition.text }
  for _, slots in ipairs { definition.slots, definition.results } do
    for _, slot in ipairs(slots) do
      if slot.text ~= "" then lines[#lines + 1] = ("- `%s`: %s"):format(slot.name, slot.text) end
    end
  end
  return lines
end

function lines_of.alias(definition)
  return { "### " .. short(definition.name), "", linked(definition.type) .. "\\", definition.text }
end

function lines_of.class(definition)
  local parent = definition.parent and (" It also has all of %s."):format(linked(definition.parent)) or ""
  local lines = { "### " .. short(definition.name), "", definition.text .. parent }
  if definition.slots[1] then lines[#lines + 1] = "\n| Field | Type | Meaning |\n|---|---|---|" end
  for _, slot in ipairs(definition.slots) do
    local name = slot.name .. (slot.optional and "?" or "")
    lines[#lines + 1] = ("| `%s` | %s | %s |"):format(name, linked(slot.type), (slot.text:gsub("|", "\\|")))
  end
  return lines
end

local contents, sections, written = {}, {}, 0
for _, area in ipairs(AREAS) do
  local name, title = table.unpack(area)
  contents[#contents + 1] = ("[%s](#%s)"):format(title, (title:lower():gsub(" ", "-")))
  sections[#sections + 1] = "## " .. title
  for _, definition in ipairs(definitions) do
    if definition.area == name then
      sections[#sections + 1], written = table.concat(lines_of[definition.kind](definition), "\n"), written + 1
    end
  end
end
assert(written == #definitions, "a file in scripts/types/ is missing from AREAS")

assert(files.write(arg[1], ([[
# Reference

Everything that `require "carom"` offers. A name with `?` may be left out. `make reference` writes this page from the
editor definitions in `scripts/types/`, so change it there.

%s

%s
]]):format(table.concat(contents, " · "), table.concat(sections, "\n\n"))))
