-- Maps. Reading one and putting it in a world are separate steps, so a bad file leaves the world as it was.
local args = require "carom.args"
local copy = require "carom.copy"
local description = require "carom.maps.description"
local entities = require "carom.maps.entities"
local entry = require "carom.maps.entry"
local failure = require "carom.failure"
local files = require "carom.files"
local games = require "carom.maps.quake.games"
local keys = require "carom.maps.keys"
local map_file = require "carom.maps.map_file"
local models = require "carom.maps.model"
local native = require "carom.native"
local placement = require "carom.maps.placement"
local plan = require "carom.maps.plan"
local progress = require "carom.maps.progress"

local MESH_KEYS = { "scale", "up", "cell", "height", "game" }
local FILE_KEYS = { "name", "layers", "material", "position", "rotation_deg", "entities", table.unpack(MESH_KEYS) }
local MAP_FILE_KEYS = { "scale", "up", "position", "rotation_deg", "entities" }

local DEFAULT_PLAYER =
  { radius = 0.4, height = 1.8, step_height = 0.3, max_slope_deg = 45, speed = 5, jump_speed = 5, gravity_scale = 1 }

local PICKUP_HALF_HEIGHT = 0.5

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
  return map_file.is_one(path) or models.family_of(path) ~= nil
end

---@param marker carom.Marker
---@return boolean
function maps.is_spawn(marker)
  return marker.kind == "spawn"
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
  entry.refuse_other_formats_options("world:load", checked, path)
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
  entry.refuse_other_formats_options(name, checked, path)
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

---All the parts of an entity turn about the entity's own pivot, as a door's handle does with the door.
---@param part carom.MapPart
---@return carom.Vec3?
local function shared_pivot(part)
  local entity = part.entity
  if not entity or not entity.pivot then return part.pivot end
  local in_world = placement.through(entity.source.moves, entity.pivot)
  return placement.back_through({ placement.pose_of(part) }, in_world)
end

---@param world carom.World
---@param map carom.MapDescription
---@param bodies carom.Body[] gains each body as it is added
---@param with_entities boolean
local function add_bodies(world, map, bodies, with_entities)
  for number, part in ipairs(map.parts) do
    local count = part.mesh:triangle_count()
    if count >= TRIANGLES_WORTH_PROGRESS then
      progress.show(("Indexing %s: %d triangles"):format(files.name_of(part.file), count))
    end
    bodies[number] = world:add(part.mesh, {
      name = part.name,
      layers = part.layers,
      position = part.position,
      rotation_deg = part.rotation_deg,
      pivot = with_entities and shared_pivot(part) or part.pivot,
      properties = part.properties,
    })
  end
end

---The first of the map's files that is for a game of the Quake family.
---@param map carom.MapDescription
---@return carom.Game? game
---@return carom.MapSource? source
function maps.game_of(map)
  for _, source in ipairs(map.sources) do
    if source.game then return source.game, source end
  end
end

---The game's player, grown with the map, under whatever a map file's `player` says.
---@param world carom.World
---@param map carom.MapDescription
---@return carom.ActorOptions
local function player_of(world, map)
  local player, game, source = copy(DEFAULT_PLAYER), maps.game_of(map)
  if game and source then
    local scale, gravity = placement.scale_of(source.moves), world.gravity:length()
    player = games.player(game, scale)
    player.gravity_scale = gravity > 0 and source.gravity * scale / gravity or 1
  end
  for key, value in pairs(map.player) do
    player[key] = value
  end
  return player
end

---@param list table[]
---@param fields string[]
---@return table[] copies with only those fields
local function published(list, fields)
  local copies = {}
  for number, item in ipairs(list) do
    copies[number] = {}
    for _, field in ipairs(fields) do
      copies[number][field] = item[field]
    end
  end
  return answering_by_name(copies)
end

---The games drop each pickup to the floor, unless Quake 3 is told to leave it hanging.
---@param world carom.World
---@param marker carom.MapMarker
---@return carom.Vec3?
local function resting_place(world, marker)
  local center, source = marker.center, marker.source
  if not center or not source or source.game.name == "quake3" and keys.has_flag(marker.properties, 1) then
    return center
  end
  local floor, half = world:ground(center), PICKUP_HALF_HEIGHT * placement.scale_of(source.moves)
  return floor and native.new_vec3(center.x, math.min(center.y, floor.point.y + half), center.z) or center
end

---@type table<carom.Map, carom.MapSource[]>
local sources_of_loaded = setmetatable({}, { __mode = "k" })

---@type table<carom.World, { description: carom.MapDescription, loaded: carom.Map }[]>
local loaded_by_world = setmetatable({}, { __mode = "k" })

---@param map carom.Map
---@return boolean
local function is_removed(map)
  for _, body in ipairs(map.bodies) do
    if body.alive then return false end
  end
  return map.bodies[1] ~= nil
end

---The maps in a world, oldest first. One whose bodies were all removed is forgotten, which frees its meshes.
---@param world carom.World
---@return { description: carom.MapDescription, loaded: carom.Map }[]
function maps.loaded_in(world)
  local kept = {}
  for _, item in ipairs(loaded_by_world[world] or {}) do
    if not is_removed(item.loaded) then kept[#kept + 1] = item end
  end
  loaded_by_world[world] = kept
  return kept
end

---Adds all of the map or, after an error, none of it.
---@param world carom.World
---@param map carom.MapDescription
---@param options? carom.LoadOptions only `entities` matters here
---@return carom.Map
function maps.add(world, map, options)
  local kinds, volumes = options and options.entities, {}
  local loaded = {
    bodies = {},
    markers = published(map.markers, { "name", "kind", "position", "yaw_deg", "properties" }),
    regions = published(map.regions, { "name", "min", "max", "mesh", "properties" }),
    player = player_of(world, map),
    warnings = copy(map.warnings),
  }
  local added, problem = pcall(function()
    add_bodies(world, map, loaded.bodies, kinds and true or false)
    if kinds then entities.start(world, map, loaded, kinds == true and {} or kinds --[[@as table]], volumes) end
  end)
  progress.clear()
  if not added then
    for _, thing in ipairs(table.move(loaded.bodies, 1, #loaded.bodies, #volumes + 1, volumes)) do
      thing:remove()
    end
    error(("%s: %s"):format(map.path, failure.describe(problem)), 0)
  end
  for _, material in ipairs(map.materials) do
    world:material(material.name, material.settings)
  end
  for number, marker in ipairs(map.markers) do
    loaded.markers[number].rests_at = resting_place(world, marker)
  end
  answering_by_name(loaded.bodies)
  sources_of_loaded[loaded] = map.sources
  table.insert(maps.loaded_in(world), { description = map, loaded = loaded })
  return loaded
end

---A point of the world as the editor of one of the map's files shows it.
---@param map carom.Map|carom.MapDescription
---@param point carom.Vec3
---@param source? carom.MapSource a part's or a marker's; if left out, the first file's that has an editor
---@return carom.Vec3? point nil where there is no such file, or it shows the same numbers
---@return string? file
function maps.to_editor(map, point, source)
  for _, candidate in ipairs(sources_of_loaded[map] or map.sources) do
    source = source or candidate.editor_scale and candidate
  end
  if not source or not source.editor_scale then return nil end
  local is_plain = not source.editor_is_z_up and source.editor_scale == native.new_vec3(1, 1, 1)
  if is_plain and not source.moves[1] then return nil end
  local x, y, z = placement.back_through(source.moves, point):unpack()
  return (source.editor_is_z_up and native.new_vec3(x, 0 - z, y) or native.new_vec3(x, y, z)) * source.editor_scale,
    source.file
end

---Where the brush or the patch that a triangle belongs to is written.
---@param part carom.MapPart
---@param triangle integer
---@return string file
---@return integer? line only for a .map
function maps.origin_of(part, triangle)
  if not part.lines then return part.file end
  local firsts, low, high = part.lines.firsts, 1, #part.lines.firsts
  while low < high do
    local middle = (low + high + 1) // 2
    if firsts[middle] <= triangle then low = middle else high = middle - 1 end
  end
  local line = part.lines.lines[low]
  return part.lines.files[low] or part.file, line > 0 and line or nil
end

---@param world carom.World
---@param path string
---@param options? carom.LoadOptions
---@return carom.Map
function maps.load(world, path, options)
  args.typed("world:load", "self", world, "world")
  local reading = type(options) == "table" and copy(options) or options
  local kinds = type(options) == "table" and entry.entity_kinds("world:load", "entities", options.entities)
  if kinds then reading.entities = nil end -- A script's kinds are new on each run, and the file is not read again.
  return maps.add(world, (recall(maps.read, path, reading)), { entities = kinds })
end

---@param world carom.World
---@param marker carom.Marker
---@param options? carom.ActorOptions
---@return carom.Actor
function maps.spawn(world, marker, options)
  args.typed("world:spawn", "self", world, "world")
  args.typed("world:spawn", "marker", marker, "table")
  options = copy(options ~= nil and args.typed("world:spawn", "options", options, "table") or nil)
  options.position = args.vec3("world:spawn", "marker.position", marker.position)
  options.yaw_deg = marker.yaw_deg
  local is_made, actor = pcall(world.actor, world, options)
  if not is_made then args.fail("world:spawn", tostring(actor):match("world:actor: (.*)") or tostring(actor)) end
  return actor
end

native.world.load, native.world.spawn = maps.load, maps.spawn

return maps
