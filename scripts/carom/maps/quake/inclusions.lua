-- Other files that a map places: ericw-tools' `misc_external_map`, and Quake 3's `misc_model`. Their shapes join the
-- map's own model, as children of the entity that names them. As in the compilers, what they name in turn is not read.
local conventions = require "carom.maps.conventions"
local failure = require "carom.failure"
local files = require "carom.files"
local games = require "carom.maps.quake.games"
local import = require("carom.native").import ---@type carom.Import
local keys = require "carom.maps.keys"
local layers = require "carom.maps.quake.layers"
local placement = require "carom.maps.placement"
local shaders = require "carom.maps.quake.shaders"
local system = require "carom.system"
local vec3 = require("carom.native").new_vec3

local inclusions = {}

local TRIANGLE_LIMIT, SURFACE_LIMIT = 50000000, 2000000
local SOLID_MODEL_FLAG = 2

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

---The compilers look from the map's folder or from the game's.
---@param map_path string
---@param name string
---@return string
local function locate(map_path, name)
  local relative, folder = name:gsub("\\", "/"), files.folder_of(map_path)
  for _, base in ipairs { folder, shaders.game_folder(map_path) } do
    if system.stat(files.join(base, relative)) then return files.join(base, relative) end
  end
  return files.join(folder, relative)
end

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
---@param read fun(path: string): carom.Model
---@return string? problem
local function open(model, file, read)
  local family, path = import.family_of(file.name), locate(model.path, file.name)
  if not family or family == "image" then return "Carom does not read this format" end
  table.insert(model.files, path)
  local is_read, other = pcall(read, path)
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

---The compiler makes a model solid only if its entity asks for that.
---@param entity carom.Node
---@param node carom.Node
---@return carom.Role?
local function role_in_model(entity, node)
  if node.role == "region" then return nil end
  if keys.has_flag(entity.properties, SOLID_MODEL_FLAG) then return node.role end
  return node.role ~= "collision" and "scenery" or nil
end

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
    local node = surface.node
    if not copies[node] then
      local role = node.role and other.family ~= "quake" and role_in_model(entity, node) or nil
      local is_wanted = role or (node.role and other.family == "quake")
      copies[node] = { parent = is_wanted and entity or nil, stated_role = role, file = other.path, line = node.line }
      copies[node].properties = other.family == "quake" and node.properties or nil
      copies[node].pivot = node.pivot and placement.through(moves, node.pivot)
      table.insert(model.nodes, copies[node])
    end
    table.insert(model.surfaces, { node = copies[node], material = surface.material, color = surface.color })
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
---@param read fun(path: string): carom.Model
function inclusions.place(model, entities, read)
  local list, triangles, surfaces = list_files(entities), model.mesh:triangle_count(), #model.surfaces
  for _, file in ipairs(list) do
    local problem = open(model, file, read)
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

return inclusions
