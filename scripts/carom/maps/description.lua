-- A map as plain data, apart from any world.
local failure = require "carom.failure"
local hints = require "carom.maps.hints"
local import = require("carom.native").import ---@type carom.Import
local models = require "carom.maps.model"
local placement = require "carom.maps.placement"

---What becomes a body.
---@class carom.MapPart
---@field mesh carom.Mesh in its own coordinates
---@field name? string
---@field layers string[]
---@field position? carom.Vec3
---@field rotation_deg? carom.Vec3
---@field file string where its triangles came from
---@field family string that file's kind: "quake" for brushes, "image", "box", ...

---@class carom.MapMarker: carom.Marker
---@field right carom.Vec3 kept beside the yaw, since that would not survive a turn about another axis

---@class carom.MapDescription
---@field path string
---@field parts carom.MapPart[]
---@field markers carom.MapMarker[]
---@field regions carom.Region[]
---@field openings { min: carom.Vec3, max: carom.Vec3 }[]
---@field materials { name: string, settings: table }[]
---@field warnings string[] each begins with a file's path
---@field degenerate { count: integer, places: { position: carom.Vec3, object: string?, file: string }[] }
---@field files string[] every file that was read or looked for
---@field on_read? fun(path: string)

local DEGENERATE_PLACE_LIMIT = 100

local description = {}

---@param path string
---@param on_read? fun(path: string)
---@return carom.MapDescription
function description.new(path, on_read)
  return {
    path = path,
    parts = {},
    markers = {},
    regions = {},
    openings = {},
    materials = {},
    warnings = {},
    degenerate = { count = 0, places = {} },
    files = {},
    on_read = on_read,
  }
end

---@param map carom.MapDescription
---@param path string
function description.note_file(map, path)
  table.insert(map.files, path)
  if map.on_read then map.on_read(path) end
end

---@param map carom.MapDescription
---@param path string
---@param entry carom.MapEntry
---@return carom.Model
function description.read_model(map, path, entry)
  description.note_file(map, path)
  local read = models.read(path, entry.cell, entry.height)
  for _, other in ipairs(read.files) do
    description.note_file(map, other)
  end
  return read
end

---A file that is used many times gives each warning once.
---@param map carom.MapDescription
---@param path string
---@param message string
function description.warn(map, path, message)
  local warning = ("%s: %s"):format(path, message)
  for _, given in ipairs(map.warnings) do
    if given == warning then return end
  end
  if #map.warnings < 200 then table.insert(map.warnings, warning) end
end

---@param map carom.MapDescription
---@param model carom.Model
---@param count integer
---@param places { position: carom.Vec3, surface: integer }[]
---@param pose carom.Placement?
local function note_degenerates(map, model, count, places, pose)
  if count == 0 then return end
  local noted = map.degenerate
  noted.count = noted.count + count
  for at = 1, math.min(#places, DEGENERATE_PLACE_LIMIT - #noted.places) do
    local object = model.surfaces[places[at].surface].node.body.name
    table.insert(
      noted.places,
      { position = placement.point(pose, places[at].position), object = object, file = model.path }
    )
  end
  local object = model.surfaces[places[1].surface].node.body.name
  local message = ("skipped %d degenerate triangle%s, with no area"):format(count, count == 1 and "" or "s")
  description.warn(map, model.path, object and ("%s (first in '%s')"):format(message, object) or message)
end

---@param map carom.MapDescription
---@param model carom.Model
---@param entry carom.MapEntry
local function add_markers(map, model, entry)
  for _, node in ipairs(model.nodes) do
    if node.position and node.role and node.name then
      local marker =
        { name = node.name, position = node.position, right = node.right, properties = node.properties or {} }
      marker.yaw_deg = import.yaw_from_right(marker.right)
      placement.move_marker(placement.conversion_of(entry), marker)
      placement.move_marker(placement.pose_of(entry), marker)
      table.insert(map.markers, marker)
    end
  end
end

---@param map carom.MapDescription
---@param model carom.Model
---@param entry carom.MapEntry
---@param group carom.Group
---@param mesh carom.Mesh
local function add_group(map, model, entry, group, mesh)
  if group.is_region then
    local min, max = mesh:transformed(placement.pose_of(entry)):bounds()
    return table.insert(map.regions, { name = group.name, min = min, max = max })
  end
  table.insert(map.parts, {
    mesh = mesh,
    name = group.name,
    layers = group.layers,
    position = entry.position,
    rotation_deg = entry.rotation_deg,
    file = model.path,
    family = model.family,
  })
end

---@param model carom.Model
---@param conversion carom.Placement?
---@return carom.Mesh
local function converted_copy(model, conversion)
  local copied, result = pcall(model.mesh.transformed, model.mesh, conversion)
  if copied then return result end
  error(("%s: at that scale %s"):format(model.path, (tostring(result):gsub("^.*transformed: ", ""))), 0)
end

---@class carom.ModelUse
---@field entry carom.MapEntry
---@field groups carom.Group[]
---@field is_whole_map? boolean
---@field is_last? boolean the model is not needed again, so its mesh may be taken apart

---@param map carom.MapDescription
---@param model carom.Model
---@param use carom.ModelUse
local function add_triangles(map, model, use)
  local conversion, surfaces = placement.conversion_of(use.entry), {}
  for number, group in ipairs(use.groups) do
    surfaces[number] = group.surfaces
  end
  local source = (conversion or not use.is_last) and converted_copy(model, conversion) or model.mesh
  local meshes, degenerate_count, places = import.split(source, surfaces)
  note_degenerates(map, model, degenerate_count, places, placement.pose_of(use.entry))
  for number, mesh in ipairs(meshes) do
    if mesh:triangle_count() > 0 then add_group(map, model, use.entry, use.groups[number], mesh) end
  end
end

---@param map carom.MapDescription
---@param model carom.Model
---@param use carom.ModelUse
function description.add_model(map, model, use)
  local markers_before, has_triangles = #map.markers, model.mesh:triangle_count() > 0
  add_markers(map, model, use.entry)
  if not has_triangles and #map.markers == markers_before then
    local cause = model.warnings[1] and (" (%s)"):format(model.warnings[1]) or ""
    failure.refuse(("%s: the file holds no triangles%s"):format(model.path, cause))
  end
  for _, messages in ipairs { model.warnings, hints.about(model, use.entry, use.is_whole_map) } do
    for _, message in ipairs(messages) do
      description.warn(map, model.path, message)
    end
  end
  add_triangles(map, model, use)
end

return description
