-- Map files: Lua that runs in a sandbox and returns a list of meshes, with what the formats cannot say.
local args = require "carom.args"
local description = require "carom.maps.description"
local entry = require "carom.maps.entry"
local failure = require "carom.failure"
local files = require "carom.files"
local keys = require "carom.maps.keys"
local markers = require "carom.maps.markers"
local model = require "carom.maps.model"
local native = require "carom.native"
local plan = require "carom.maps.plan"
local system = require "carom.system"

local SECTIONS = { "meshes", "rules", "materials", "markers", "regions", "openings", "player", "accept" }
local ENTRY_KEYS = {
  "file", "box", "name", "layers", "material", "scale", "up", "position", "rotation_deg", "pivot", "properties",
  "cell", "height", "game",
}
local PLAYER_KEYS = { "radius", "height", "step_height", "max_slope_deg", "speed", "jump_speed", "gravity_scale" }

---A few lines of Lua can name one file a million times, so what the whole map adds up to has limits too.
local LIMITS = { files = 4096, triangles = 50000000, objects = 1000000, ["pairs of rule and object"] = 2000000 }

local map_file = {}

---@param path string
---@return boolean
function map_file.is_one(path)
  return path:lower():sub(-#".map.lua") == ".map.lua"
end

---@param path string
---@return table
local function run(path)
  local data, problem, was_read = native.run_sandboxed(path)
  if data then return args.options(path, data, SECTIONS) end
  local message = path .. (problem:find("^:%d") and "" or ": ") .. problem
  local missing = problem:match("%(%a+ '([%w_]+)'%)$")
  if missing and (_G[missing] or string[missing] or math[missing] or table[missing]) then
    message = ("%s: a map file only returns data, and has no '%s'"):format(message, missing)
  end
  if not was_read then failure.refuse(message) end
  error(message, 0)
end

---Visits a section that is a list.
---@generic T
---@param path string
---@param data table
---@param section string
---@param check fun(place: string, item: any): T
---@return T[]
local function check_list(path, data, section, check)
  local checked = {}
  for number, item in ipairs(data[section] == nil and {} or entry.list(path, section, data[section])) do
    checked[number] = check(("%s: %s[%d]"):format(path, section, number), item)
  end
  return checked
end

---Visits a section whose keys are names, in their order. Where names repeat, it can be a list of items with a `name`.
---@param path string
---@param data table
---@param section string
---@param check fun(place: string, item: table): table
---@return table[]
local function check_named(path, data, section, check)
  local items, names, checked = data[section], {}, {}
  for key in pairs(items == nil and {} or args.typed(path, section, items, "table")) do
    if type(key) ~= "string" and math.type(key) ~= "integer" then
      args.fail(path, ("the keys of '%s' must be names"):format(section))
    end
    names[#names + 1] = key
  end
  table.sort(names, function(a, b) return type(a) == type(b) and a < b or type(a) < type(b) end)
  for number, key in ipairs(names) do
    local label = (type(key) == "string" and "%s.%s" or "%s[%d]"):format(section, key)
    local place, item, name = ("%s: %s"):format(path, label), args.typed(path, label, items[key], "table"), key
    if type(key) ~= "string" then
      name, item.name = item.name, nil
    end
    checked[number] = check(place, item)
    checked[number].name = entry.name(place, "name", name)
  end
  return checked
end

---@param place string
---@param item any
---@return carom.MapRule
local function check_rule(place, item)
  item = args.options(place, item, { "match", "layers", "material" })
  local rule = entry.check(place, { layers = item.layers, material = item.material }, { "layers", "material" })
  return { match = entry.name(place, "match", item.match), layers = rule.layers, material = rule.material }
end

---@param place string
---@param item table
---@return table
local function check_marker(place, item)
  args.options(place, item, { "position", "yaw_deg", "properties" })
  local yaw_deg = item.yaw_deg == nil and 0 or args.number(place, "yaw_deg", item.yaw_deg)
  return {
    position = args.vec3(place, "position", item.position),
    yaw_deg = yaw_deg,
    right = native.direction(yaw_deg - 90, 0),
    properties = item.properties == nil and {} or args.typed(place, "properties", item.properties, "table"),
  }
end

---@param place string
---@param item any
---@return table
local function check_box(place, item)
  return entry.corners(place, args.options(place, item, { "min", "max" }))
end

---@param place string
---@param item table
---@return table
local function check_region(place, item)
  local region = entry.corners(place, args.options(place, item, { "min", "max", "properties" })) --[[@as table]]
  region.mesh = native.new_box { min = region.min, max = region.max }
  region.properties = item.properties == nil and {} or args.typed(place, "properties", item.properties, "table")
  return region
end

---@param place string
---@param item any
---@return carom.Acceptance
local function check_acceptance(place, item)
  item = args.options(place, item, { "kind", "position", "radius", "object", "marker", "reason" })
  local checked = { kind = entry.name(place, "kind", item.kind) }
  checked.position = item.position ~= nil and args.vec3(place, "position", item.position) or nil
  checked.radius = item.radius == nil and 1 or args.number(place, "radius", item.radius, 0)
  for _, key in ipairs { "object", "marker", "reason" } do
    checked[key] = item[key] ~= nil and entry.name(place, key, item[key]) or nil
  end
  return checked
end

---@param judge carom.World
---@param place string
---@param section any
---@return carom.ActorOptions
local function check_player(judge, place, section)
  local player = args.options(place, section, PLAYER_KEYS)
  local is_valid, problem = pcall(judge.actor, judge, player)
  if not is_valid then args.fail(place, tostring(problem):match("world:actor: (.*)") or tostring(problem)) end
  return player
end

---A world of no other use judges the settings, so that they cannot fail halfway through a real one.
---@param judge carom.World
---@param place string
---@param item table
---@return table
local function check_material(judge, place, item)
  local is_valid, problem = pcall(native.set_material, judge, "material", item)
  if not is_valid then args.fail(place, problem:match("world:material: (.*)") or problem) end
  return { settings = item }
end

---@param place string
---@param item any
---@return carom.MapEntry
local function check_mesh(place, item)
  local checked = entry.check(place, item, ENTRY_KEYS)
  if (checked.file == nil) == (checked.box == nil) then args.fail(place, "give either 'file' or 'box'") end
  if checked.file and map_file.is_one(checked.file) then args.fail(place, "'file' cannot be another map file") end
  entry.refuse_other_formats_options(place, checked, checked.file)
  return checked
end

---A file that many entries name is read once.
---@class carom.SharedFile
---@field path string
---@field uses_left integer
---@field model? carom.Model

---@param path string
---@param entries carom.MapEntry[]
---@param spend fun(what: string, amount: integer)
---@return table<carom.MapEntry, carom.SharedFile>
local function share_files(path, entries, spend)
  local by_key, shared = {}, {}
  for _, item in ipairs(entries) do
    if item.file then
      local file = files.join(files.folder_of(path), (item.file:gsub("\\", "/")))
      local reading = ("%a %a %s"):format(item.cell or 0, item.height or math.huge, item.game)
      local key = (system.real_path(file) or file) .. "\0" .. reading
      spend("files", by_key[key] and 0 or 1)
      by_key[key] = by_key[key] or { path = file, uses_left = 0 }
      by_key[key].uses_left = by_key[key].uses_left + 1
      shared[item] = by_key[key]
    end
  end
  return shared
end

---@param path string
---@return fun(what: string, amount: integer)
local function new_budget(path)
  local spent = {}
  return function(what, amount)
    spent[what] = (spent[what] or 0) + amount
    if spent[what] > LIMITS[what] then
      args.fail(path, ("the map passes the limit of %d %s"):format(LIMITS[what], what))
    end
  end
end

---@param map carom.MapDescription
---@param entries carom.MapEntry[]
---@param rules carom.MapRule[]
local function add_meshes(map, entries, rules)
  local spend = new_budget(map.path)
  local shared = share_files(map.path, entries, spend)
  spend("pairs of rule and object", #entries * #rules)
  for _, item in ipairs(entries) do
    local file = shared[item] or { uses_left = 1, model = model.of_mesh(item.box, map.path) }
    if not file.model then
      -- Every use is paid for at once, before the first copy is made.
      file.model = description.read_model(map, file.path, item)
      spend("triangles", file.uses_left * file.model.mesh:triangle_count())
      spend("objects", file.uses_left * math.max(#file.model.nodes - 1, #file.model.surfaces - 1))
      spend("pairs of rule and object", file.uses_left * (#file.model.surfaces - 1) * #rules)
    end
    file.uses_left = file.uses_left - 1
    local groups = plan.bodies(file.model, item, rules)
    description.add_model(map, file.model, { entry = item, groups = groups, is_last = file.uses_left == 0 })
  end
end

---Gives the map file's own markers and regions what those of a mesh file have.
---@param map carom.MapDescription
local function adopt_places(map)
  local source = { file = map.path, moves = {} }
  table.insert(map.sources, source)
  for _, places in ipairs { map.markers, map.regions } do
    for _, place in ipairs(places) do
      place.source = source
      if keys.classname(place.properties) ~= "" then
        place.entity = { name = place.name, properties = place.properties, source = source }
      end
    end
  end
  for _, marker in ipairs(map.markers) do
    marker.kind = markers.kind_of(marker.name, marker.properties)
  end
end

---@param map carom.MapDescription empty, but for its path
function map_file.read(map)
  local path = map.path
  description.note_file(map, path)
  local data = run(path)
  local entries, rules = check_list(path, data, "meshes", check_mesh), check_list(path, data, "rules", check_rule)
  local judge = native.new_world()
  map.materials = check_named(
    path,
    data,
    "materials",
    function(place, item) return check_material(judge, place, item) end
  )
  map.markers = check_named(path, data, "markers", check_marker)
  map.regions = check_named(path, data, "regions", check_region)
  map.openings = check_list(path, data, "openings", check_box)
  map.accepted = check_list(path, data, "accept", check_acceptance)
  map.player = check_player(judge, path .. ": player", data.player)
  adopt_places(map)
  add_meshes(map, entries, rules)
  for _, rule in ipairs(rules) do
    if not rule.is_used then description.warn(map, path, ("the rule for '%s' matches nothing"):format(rule.match)) end
  end
end

return map_file
