-- A map as plain data, apart from any world.
local archives = require "carom.maps.archives"
local copy = require "carom.copy"
local failure = require "carom.failure"
local files = require "carom.files"
local hints = require "carom.maps.hints"
local import = require("carom.native").import ---@type carom.Import
local keys = require "carom.maps.keys"
local markers = require "carom.maps.markers"
local models = require "carom.maps.model"
local placement = require "carom.maps.placement"
local plan = require "carom.maps.plan"

---One use of one file, or one box of a map file.
---@class carom.MapSource
---@field file string
---@field moves carom.Placement[] from where the file has things to where the map has them
---@field editor_is_z_up? boolean
---@field editor_scale? carom.Vec3
---@field game? carom.Game
---@field gravity? number that game's in m/s², before any of the moves

---Whatever has a `classname`. The parts, regions and markers of an entity refer to one such table.
---@class carom.MapEntity
---@field name? string
---@field properties table<string, any>
---@field pivot? carom.Vec3 before the source's moves
---@field source carom.MapSource
---@field line? integer

---Where each brush or patch begins among a part's triangles.
---@class carom.MapLines
---@field firsts integer[] ascending
---@field lines integer[]
---@field files table<integer, string> for those that the map placed from another file

---What becomes a body.
---@class carom.MapPart
---@field mesh carom.Mesh in its own coordinates
---@field name? string
---@field layers string[]
---@field position? carom.Vec3
---@field rotation_deg? carom.Vec3
---@field pivot? carom.Vec3 in the mesh's coordinates
---@field properties? table<string, any>
---@field is_declared? boolean the designer chose its layers: a clip brush, `-colonly`, a `layers` property
---@field lines? carom.MapLines see `maps.origin_of`
---@field source? carom.MapSource
---@field entity? carom.MapEntity
---@field file string where its triangles came from
---@field family string that file's kind: "quake" for brushes, "image", "box", ...

---@class carom.MapMarker: carom.Marker
---@field right carom.Vec3 kept beside the yaw, since that would not survive a turn about another axis
---@field center? carom.Vec3 the middle of a Quake pickup, whose position may be on the floor or at a corner
---@field line? integer
---@field source? carom.MapSource
---@field entity? carom.MapEntity

---@class carom.MapRegion: carom.Region
---@field source? carom.MapSource
---@field entity? carom.MapEntity

---An entry of a map file's `accept`. It covers the findings of its `kind` that fit all else that it gives.
---@class carom.Acceptance
---@field kind string
---@field position? carom.Vec3
---@field radius number how near the position a finding must be
---@field object? string
---@field marker? string
---@field reason? string

---@class carom.MapDescription
---@field path string
---@field parts carom.MapPart[]
---@field markers carom.MapMarker[]
---@field regions carom.MapRegion[]
---@field sources carom.MapSource[]
---@field player carom.ActorOptions a map file's section of that name
---@field accepted carom.Acceptance[]
---@field openings { min: carom.Vec3, max: carom.Vec3 }[]
---@field materials { name: string, settings: table }[]
---@field warnings string[] each begins with a file's path
---@field degenerate { count: integer, places: { position: carom.Vec3, object: string?, file: string }[] }
---@field files string[] every file that was read or looked for
---@field on_read? fun(path: string)

local DEGENERATE_PLACE_LIMIT, WARNING_LIMIT = 100, 200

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
    sources = {},
    player = {},
    accepted = {},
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
  files.note_read(path)
  if map.on_read then map.on_read(path) end
end

---@param map carom.MapDescription
---@param path string
---@param entry carom.MapEntry
---@return carom.Model
function description.read_model(map, path, entry)
  description.note_file(map, (archives.file_of(path)))
  local read, is_noted = models.read(path, entry), {}
  for _, other in ipairs(read.files) do
    local file = archives.file_of(other)
    if not is_noted[file] then description.note_file(map, file) end
    is_noted[file] = true
  end
  return read
end

---A file that is used many times gives each warning once.
---@param map carom.MapDescription
---@param path string
---@param message string
function description.warn(map, path, message)
  if #map.warnings == WARNING_LIMIT then return end
  local warning = ("%s: %s"):format(path, (message:gsub("%c", "?")))
  for _, given in ipairs(map.warnings) do
    if given == warning then return end
  end
  table.insert(map.warnings, warning)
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

---@class carom.ModelUse
---@field entry carom.MapEntry
---@field groups carom.Group[]
---@field is_whole_map? boolean
---@field is_last? boolean the model is not needed again, so its mesh may be taken apart

---A model on its way into a map.
---@class carom.Addition
---@field map carom.MapDescription
---@field model carom.Model
---@field entry carom.MapEntry
---@field source carom.MapSource
---@field entities table<table, carom.MapEntity> by node, or by the entry

---@param map carom.MapDescription
---@param model carom.Model
---@param entry carom.MapEntry
---@return carom.MapSource
local function add_source(map, model, entry)
  local source = { file = model.path, moves = {}, game = model.game, gravity = model.gravity }
  source.editor_is_z_up = model.editor_is_z_up
  source.editor_scale = model.family ~= "image" and model.editor_scale or nil
  source.moves[1] = placement.conversion_of(entry)
  source.moves[#source.moves + 1] = placement.pose_of(entry)
  table.insert(map.sources, source)
  return source
end

---A door's handle belongs to the door: an object's entity is the nearest of its ancestors that has a class.
---@param addition carom.Addition
---@param node carom.Node|carom.MapEntry|nil
---@return carom.MapEntity?
local function entity_of(addition, node)
  while node and keys.classname(node.properties) == "" do
    node = node.parent
  end
  if not node then return nil end
  addition.entities[node] = addition.entities[node]
    or {
      name = node.name,
      properties = node.properties,
      pivot = node.pivot or node ~= addition.entry and node.position or nil,
      source = addition.source,
      line = node.line,
    }
  return addition.entities[node]
end

---@param addition carom.Addition
local function add_markers(addition)
  local kinds = markers.kinds_in(addition.model)
  for _, node in ipairs(addition.model.nodes) do
    if node.position and node.role and node.name then
      local marker = { name = node.name, kind = kinds[node], position = node.position, right = node.right }
      marker.yaw_deg, marker.properties = import.yaw_from_right(marker.right), copy(node.properties)
      marker.line, marker.source, marker.center = node.line, addition.source, node.center
      marker.entity = keys.classname(node.properties) ~= "" and entity_of(addition, node) or nil
      for _, move in ipairs(addition.source.moves) do
        placement.move_marker(move, marker)
      end
      table.insert(addition.map.markers, marker)
    end
  end
end

---A brush's triangles lie together, and brushes keep their order in a part, so counting finds where each begins.
---@param model carom.Model
---@param group carom.Group
---@param counts integer[] the triangles of each of the model's surfaces
---@return carom.MapLines
local function lines_of(model, group, counts)
  local found, first, previous = { firsts = {}, lines = {}, files = {} }, 1, nil
  for _, number in ipairs(group.sources) do
    local node, at = model.surfaces[number].node, #found.firsts + 1
    if node ~= previous and counts[number] > 0 then
      found.firsts[at], found.lines[at], found.files[at], previous = first, node.line or 0, node.file, node
    end
    first = first + counts[number]
  end
  return found
end

---@param addition carom.Addition
---@param group carom.Group
---@param mesh carom.Mesh
local function add_region(addition, group, mesh)
  local properties = group.properties or copy(group.node and group.node.properties)
  local region = { name = group.name, properties = properties, source = addition.source }
  region.mesh, region.entity = mesh:transformed(placement.pose_of(addition.entry)), entity_of(addition, group.node)
  region.min, region.max = region.mesh:bounds()
  table.insert(addition.map.regions, region)
end

---An entry's own `pivot` and `properties` replace those of its objects.
---@param addition carom.Addition
---@param group carom.Group
---@param mesh carom.Mesh
---@param counts integer[]
local function add_part(addition, group, mesh, counts)
  local model, entry, node = addition.model, addition.entry, group.node or {}
  local pivot = entry.pivot or node.pivot or node.position
  table.insert(addition.map.parts, {
    mesh = mesh,
    name = group.name,
    layers = group.layers,
    position = entry.position,
    rotation_deg = entry.rotation_deg,
    pivot = pivot and placement.point(placement.conversion_of(entry), pivot),
    properties = copy(entry.properties or node.properties),
    is_declared = group.is_declared,
    lines = model.game and lines_of(model, group, counts),
    source = addition.source,
    entity = entity_of(addition, entry.properties and entry or group.node),
    file = model.path,
    family = model.family,
  })
end

---@param addition carom.Addition
---@param groups carom.Group[]
---@param may_take_apart boolean?
---@return integer degenerate_count
---@return table[] places
local function add_groups(addition, groups, may_take_apart)
  local model, conversion, surfaces = addition.model, placement.conversion_of(addition.entry), {}
  for number, group in ipairs(groups) do
    surfaces[number] = group.surfaces
  end
  local whole = (conversion or not may_take_apart) and placement.mesh(conversion, model.mesh, model.path) or model.mesh
  local meshes, counts, degenerate_count, places = import.split(whole, surfaces)
  for number, mesh in ipairs(meshes) do
    local add = groups[number].is_region and add_region or add_part
    if mesh:triangle_count() > 0 then add(addition, groups[number], mesh, counts) end
  end
  return degenerate_count, places
end

---@param map carom.MapDescription
---@param model carom.Model
---@param use carom.ModelUse
function description.add_model(map, model, use)
  local entry, markers_before, has_triangles = use.entry, #map.markers, model.mesh:triangle_count() > 0
  local addition = { map = map, model = model, entry = entry, source = add_source(map, model, entry), entities = {} }
  add_markers(addition)
  if not has_triangles and #map.markers == markers_before then
    local causes = model.warnings[1] and (" (%s)"):format(table.concat(model.warnings, "; ")) or ""
    failure.refuse(("%s: the file holds no triangles%s"):format(model.path, causes))
  end
  for _, messages in ipairs { model.warnings, hints.about(model, entry, use.is_whole_map) } do
    for _, message in ipairs(messages) do
      description.warn(map, model.path, message)
    end
  end
  -- A liquid is drawn as well, so its triangles are dealt out twice. Its regions are listed after the others.
  local liquids = plan.liquids(model)
  local count, places = add_groups(addition, use.groups, use.is_last and not liquids[1])
  if liquids[1] then add_groups(addition, liquids, use.is_last) end
  note_degenerates(map, model, count, places, placement.pose_of(entry))
end

return description
