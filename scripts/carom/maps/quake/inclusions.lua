-- Other files that a map places: ericw-tools' `misc_external_map`, and Quake 3's `misc_model`. Their shapes join the
-- map's own model, as children of the entity that names them. As in the compilers, what they name in turn is not read.
local conventions = require "carom.maps.conventions"
local failure = require "carom.failure"
local games = require "carom.maps.quake.games"
local import = require("carom.native").import ---@type carom.Import
local keys = require "carom.maps.keys"
local layers = require "carom.maps.quake.layers"
local placement = require "carom.maps.placement"
local vec3 = require("carom.native").new_vec3

local inclusions = {}

local TRIANGLE_LIMIT, SURFACE_LIMIT = 50000000, 2000000

---The keys that place each class. Where there are two, the first that is given wins.
local KEYS = {
  misc_external_map = {
    file = "_external_map",
    angles = "_external_map_angles",
    angle = "_external_map_angle",
    scale = { "_external_map_scale" },
  },
  misc_model = { file = "model", angles = "angles", angle = "angle", scale = { "modelscale_vec", "modelscale" } },
}

---@class carom.IncludedFile
---@field name string as the map gives it
---@field users carom.Node[]
---@field model? carom.Model

---Gives a `role` to each node whose triangles are wanted.
---@param other carom.Model
local function choose_shapes(other)
  if other.family ~= "quake" then return conventions.interpret(other) end
  local is_exported = {}
  for _, entity in ipairs((layers.exported_entities(other))) do
    is_exported[entity] = entity.properties._omitbrushes ~= "1"
  end
  for _, node in ipairs(other.nodes) do
    node.role = is_exported[node.parent] and "solid" or nil
  end
end

---@param model carom.Model
---@param file carom.IncludedFile
---@param game_files carom.GameFiles
---@param read fun(path: string, shelf: carom.Shelf): carom.Model
---@return string? problem
local function open(model, file, game_files, read)
  local family = import.family_of(file.name)
  if not family or family == "image" then return "Carom does not read this format" end
  local path = game_files:find(file.name)
  table.insert(model.files, path)
  local is_read, other = pcall(read, path, game_files.shelf)
  if not is_read then return failure.describe(other) end
  choose_shapes(other)
  table.move(other.files, 1, #other.files, #model.files + 1, model.files)
  for _, warning in ipairs(other.warnings) do
    table.insert(model.warnings, ("in %s: %s"):format(file.name, warning))
  end
  file.model = other
end

---@param properties table<string, string>
---@param names string[]
---@return carom.Vec3
local function scale_of(properties, names)
  for _, name in ipairs(names) do
    local size = keys.number(properties[name]) or 0
    local scale = keys.vector(properties[name]) or vec3(size, size, size)
    if scale.x * scale.y * scale.z ~= 0 then return scale end
  end
  return vec3(1, 1, 1)
end

---The keys are in the map's axes, so the shape is turned into those and back. `angles` is pitch, yaw and roll.
---A model stands upright as Carom reads it, and its unit is the map's.
---@param entity carom.Node
---@param other carom.Model
---@return carom.Placement[]
local function moves_of(entity, other)
  local properties, unit = entity.properties --[[@as table]], 1 / games.UNITS_PER_METRE
  local names = KEYS[keys.classname(properties)]
  local angles = keys.vector(properties[names.angles]) or vec3()
  if angles:length() == 0 then angles = vec3(0, keys.number(properties[names.angle]) or 0, 0) end
  return {
    { rotation_deg = vec3(90, 0, 0) },
    {
      scale = scale_of(properties, names.scale) * (other.family == "quake" and 1 or unit),
      rotation_deg = vec3(angles.z, angles.x, angles.y),
      position = (keys.vector(properties.origin) or vec3()) * unit,
    },
    { rotation_deg = vec3(-90, 0, 0) },
  }
end

---@param entity carom.Node
---@param other carom.Model
---@param node carom.Node one of that model's
---@param moves carom.Placement[]
---@return carom.Node
local function copy_of(entity, other, node, moves)
  local copy = { file = other.path, line = node.line, pivot = node.pivot and placement.through(moves, node.pivot) }
  copy.parent = node.role and node.role ~= "region" and entity or nil
  if other.family == "quake" then
    copy.properties = node.properties
  else
    copy.is_model, copy.stated_role = true, node.role ~= "solid" and node.role or nil
  end
  return copy
end

---Each surface of a model becomes a shape of its own, since its shader decides what it blocks.
---@param model carom.Model
---@param entity carom.Node
---@param other carom.Model
local function place(model, entity, other)
  local moves, mesh, copies = moves_of(entity, other), other.mesh, {}
  for _, move in ipairs(moves) do
    mesh = placement.mesh(move, mesh, model.path)
  end
  import.append(model.mesh, mesh)
  for _, surface in ipairs(other.surfaces) do
    local shape = other.family == "quake" and surface.node or surface
    if not copies[shape] then
      copies[shape] = copy_of(entity, other, surface.node, moves)
      table.insert(model.nodes, copies[shape])
    end
    table.insert(model.surfaces, { node = copies[shape], material = surface.material, color = surface.color })
  end
  if keys.classname(entity.properties) == "misc_external_map" then
    entity.properties.classname = entity.properties._external_map_classname or "func_detail"
    entity.properties.origin = nil
  end
end

---@param entities carom.Node[]
---@return carom.IncludedFile[]
local function list_files(entities)
  local list, by_name = {}, {}
  for _, entity in ipairs(entities) do
    local names = KEYS[keys.classname(entity.properties)]
    local name = names and (entity.properties[names.file] or "")
    if name and not by_name[name] then
      by_name[name] = { name = name, users = {} }
      list[#list + 1] = by_name[name]
    end
    if name then table.insert(by_name[name].users, entity) end
  end
  return list
end

---@param model carom.Model
---@param entities carom.Node[]
---@param game_files carom.GameFiles
---@param read fun(path: string, shelf: carom.Shelf): carom.Model
function inclusions.place(model, entities, game_files, read)
  local list, triangles, surfaces = list_files(entities), model.mesh:triangle_count(), #model.surfaces
  for _, file in ipairs(list) do
    local problem = open(model, file, game_files, read)
    if problem then
      local others = #file.users > 1 and (" and %d more"):format(#file.users - 1) or ""
      local message = "left out '%s', which the entity on line %d%s would place: %s"
      table.insert(model.warnings, message:format(file.name, file.users[1].line, others, problem))
    else
      triangles = triangles + #file.users * file.model.mesh:triangle_count()
      surfaces = surfaces + #file.users * #file.model.surfaces
    end
    if triangles > TRIANGLE_LIMIT or surfaces > SURFACE_LIMIT then
      local message = "%s: with what it places, the map passes the limit of %d triangles or %d surfaces"
      failure.refuse(message:format(model.path, TRIANGLE_LIMIT, SURFACE_LIMIT))
    end
  end
  for _, file in ipairs(list) do
    for _, entity in ipairs(file.model and file.users or {}) do
      place(model, entity, file.model)
    end
  end
end

---Some entities name a model that no compiler places, but that the game shows as it runs.
---@param model carom.Model
---@param entities carom.Node[]
function inclusions.warn_of_others(model, entities)
  local names, is_named = {}, {}
  for _, entity in ipairs(entities) do
    local name = entity.properties.model2 or entity.properties.model or ""
    local is_model = name:find("^[^*].*%.%w+$") and not name:lower():find("%.spr$")
    if is_model and not KEYS[keys.classname(entity.properties)] and not is_named[name] then
      names[#names + 1], is_named[name] = name, true
    end
  end
  if not names[1] then return end
  table.insert(model.warnings, "left out the models that the game adds as it runs: " .. keys.some_of(names))
end

return inclusions
