-- Maps. Reading one and putting it in a world are separate steps, so a bad file leaves the world as it was.
local args = require "carom.args"
local description = require "carom.maps.description"
local entry = require "carom.maps.entry"
local failure = require "carom.failure"
local files = require "carom.files"
local map_file = require "carom.maps.map_file"
local native = require "carom.native"
local placement = require "carom.maps.placement"
local plan = require "carom.maps.plan"
local progress = require "carom.maps.progress"

local MESH_KEYS = { "scale", "up", "cell", "height" }
local FILE_KEYS = { "name", "layers", "material", "position", "rotation_deg", table.unpack(MESH_KEYS) }
local MAP_FILE_KEYS = { "scale", "up", "position", "rotation_deg" }

local TRIANGLES_WORTH_PROGRESS = 200000

local maps = {}

---Told of each file that a map needs, even if the reading then fails: a live reload watches them.
---@type fun(path: string)?
maps.on_read = nil

---Set by a live reload, to answer from memory while a map's files are unchanged.
---@type (fun(read: function, path: string, options: table?): any, any)?
maps.remember = nil

---@param read function
---@param path string
---@param options table?
---@return any, any
local function recall(read, path, options)
  if maps.remember then return maps.remember(read, path, options) end
  return read(path, options)
end

---Whether the name is that of a map file, or of a mesh format that Carom knows.
---@param path string
---@return boolean
function maps.is_map(path)
  return map_file.is_one(path) or native.import.family_of(path) ~= nil
end

---@param marker carom.Marker
---@return boolean
function maps.is_spawn(marker)
  local name, classname = marker.name:lower(), tostring(marker.properties.classname)
  return (name:find("spawn", 1, true) or name:find("^info_player") or classname:find("^info_player")) ~= nil
end

---@param map carom.MapDescription
---@param options carom.MapEntry
---@param choose_groups fun(model: carom.Model, entry: carom.MapEntry, rules: carom.MapRule[]): carom.Group[]
local function read_mesh_file(map, options, choose_groups)
  local read = description.read_model(map, map.path, options)
  local use = { entry = options, groups = choose_groups(read, options, {}), is_whole_map = true, is_last = true }
  description.add_model(map, read, use)
end

---Raises an error for a bad map: a refusal (see failure.lua) where a file is missing or cannot be understood.
---@param path string
---@param options? carom.LoadOptions
---@return carom.MapDescription
function maps.read(path, options)
  local map = description.new(entry.name("world:load", "path", path), maps.on_read)
  local checked = entry.check("world:load", options, map_file.is_one(path) and MAP_FILE_KEYS or FILE_KEYS)
  entry.refuse_image_options("world:load", checked, path)
  if map_file.is_one(path) then
    map_file.read(map)
    placement.move_map(placement.conversion_of(checked), map)
    placement.move_map(placement.pose_of(checked), map)
  else
    read_mesh_file(map, checked, plan.bodies)
  end
  return map
end

---@param path string
---@param options? carom.MeshLoadOptions
---@return carom.Mesh mesh
---@return string[] warnings
local function read_mesh(path, options)
  local name = "carom.mesh.load"
  local map = description.new(entry.name(name, "path", path), maps.on_read)
  local checked = entry.check(name, options, MESH_KEYS)
  entry.refuse_image_options(name, checked, path)
  if map_file.is_one(path) then args.fail(name, path .. " is a map file, which world:load opens") end
  read_mesh_file(map, checked, plan.solid)
  return failure.unless(map.parts[1], path .. ": the file holds no solid triangles").mesh, map.warnings
end

---@param path string
---@param options? carom.MeshLoadOptions
---@return carom.Mesh mesh
---@return string[] warnings
function maps.load_mesh(path, options)
  return recall(read_mesh, path, options)
end

---Makes a list answer by name too, with the first of that name.
---@generic T: { name: string? }
---@param list T[]
---@return T[]
local function answering_by_name(list)
  local named = {}
  for _, item in ipairs(list) do
    if item.name then named[item.name] = named[item.name] or item end
  end
  return setmetatable(list, { __index = named })
end

---@param world carom.World
---@param map carom.MapDescription
---@param bodies carom.Body[] gains each body as it is added
local function add_contents(world, map, bodies)
  for number, part in ipairs(map.parts) do
    local count = part.mesh:triangle_count()
    if count >= TRIANGLES_WORTH_PROGRESS then
      progress.show(("Indexing %s: %d triangles"):format(files.name_of(part.file), count))
    end
    local options =
      { name = part.name, layers = part.layers, position = part.position, rotation_deg = part.rotation_deg }
    bodies[number] = world:add(part.mesh, options)
  end
  for _, material in ipairs(map.materials) do
    world:material(material.name, material.settings)
  end
end

---Adds all of the map or, after an error, none of it.
---@param world carom.World
---@param map carom.MapDescription
---@return carom.Map
function maps.add(world, map)
  local bodies, markers, regions = {}, {}, {}
  local added, problem = pcall(add_contents, world, map, bodies)
  progress.clear()
  if not added then
    for _, body in ipairs(bodies) do
      body:remove()
    end
    error(("%s: %s"):format(map.path, failure.describe(problem)), 0)
  end
  for number, marker in ipairs(map.markers) do
    markers[number] =
      { name = marker.name, position = marker.position, yaw_deg = marker.yaw_deg, properties = marker.properties }
  end
  return {
    bodies = answering_by_name(bodies),
    markers = answering_by_name(markers),
    regions = answering_by_name(table.move(map.regions, 1, #map.regions, 1, regions)),
    warnings = map.warnings,
  }
end

---@param world carom.World
---@param path string
---@param options? carom.LoadOptions
---@return carom.Map
function maps.load(world, path, options)
  return maps.add(args.typed("world:load", "self", world, "world"), (recall(maps.read, path, options)))
end

native.world.load = maps.load

return maps
