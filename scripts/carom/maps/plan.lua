-- Decides which body each of a model's surfaces goes into, on which layers, and with what names.
local copy = require "carom.copy"
local files = require "carom.files"
local keys = require "carom.maps.keys"
local rules = require "carom.maps.rules"

---The triangles of one object that share their layers.
---@class carom.Group
---@field name? string
---@field node? carom.Node the object, unless an entry's name made one of several
---@field properties? table in place of the object's
---@field is_region boolean
---@field is_declared? boolean the designer chose its layers, by a name, a texture or a property
---@field layers string[]
---@field surfaces carom.PlannedSurface[]
---@field sources integer[] the model's surfaces that are in it, in order
---@field surface_by_key table<string, carom.PlannedSurface>

local ALL_LAYERS = { "ground", "wall", "shot", "render" }

---@type table<carom.Role, fun(layer: string): boolean>
local ALLOWS = {
  solid = function() return true end,
  region = function() return true end,
  collision = function(layer) return layer ~= "render" end,
  scenery = function(layer) return layer == "render" end,
  clip = function(layer) return layer == "ground" or layer == "wall" end,
  fence = function(layer) return layer ~= "shot" end,
}

local plan = {}

---A node takes a property from the nearest of its ancestors that has it. The games have keys of the same names, whose
---values are numbers: the `layers` of Quake 3's terrain, and the `material` of what breaks in Half-Life.
---@param node carom.Node?
---@param key string
---@return any
local function inherited(node, key)
  while node do
    local value = node.properties and node.properties[key]
    if value ~= nil and value ~= "" and not (node.is_entity and tonumber(value)) then return value end
    node = node.parent
  end
end

---Editors offer text fields, so "wall, shot" stands for a list.
---@param value any
---@return string[]?
local function layers_from_property(value)
  local layers = {}
  for _, text in ipairs(type(value) == "table" and value or { value }) do
    for layer in (type(text) == "string" and text or ""):gmatch("[^%s,;|%[%]{}\"']+") do
      layers[#layers + 1] = layer
    end
  end
  return layers[1] and layers
end

---@param node carom.Node
---@param entry carom.MapEntry
---@return string[]
local function layers_of(node, entry)
  local layers = {}
  for _, layer in ipairs(entry.layers or layers_from_property(inherited(node, "layers")) or ALL_LAYERS) do
    layers[#layers + 1] = ALLOWS[node.role](layer) and layer or nil
  end
  return layers
end

---@param surface carom.ModelSurface
---@param entry carom.MapEntry
---@param map_rules carom.MapRule[]
---@return string[]? layers those that a rule gives it
---@return carom.PlannedSurface
local function resolve(surface, entry, map_rules)
  local node = surface.node
  local object, property = node.body.name or entry.name, inherited(node, "material")
  local material = entry.material or type(property) == "string" and property or surface.material
  local ruled_layers, ruled_material = rules.apply(map_rules, object, material, entry.name, surface.material)
  return ruled_layers, { object = object, material = ruled_material or material, color = surface.color, sources = {} }
end

---@param group carom.Group
---@param planned carom.PlannedSurface
---@return carom.PlannedSurface planned the group's own that is like it
local function surface_in(group, planned)
  local color = planned.color and string.pack("ddd", planned.color:unpack()) or ""
  local key = (planned.object or "") .. "\0" .. (planned.material or "") .. "\0" .. color
  if not group.surface_by_key[key] then
    group.surface_by_key[key] = planned
    table.insert(group.surfaces, planned)
  end
  return group.surface_by_key[key]
end

---@param group carom.Group
---@param planned carom.PlannedSurface one of the group's
---@param source integer
local function add_source(group, planned, source)
  planned.sources[#planned.sources + 1], group.sources[#group.sources + 1] = source, source
end

---@param groups carom.Group[] those of one object
---@param group table what a new one would be, without its surfaces
---@return carom.Group
local function group_for(groups, group)
  local layers = group.layers
  local key = group.is_region and "region" or table.concat(layers, "\0") .. "\0" .. tostring(group.is_declared)
  if groups[key] then return groups[key] end
  group.surfaces, group.sources, group.surface_by_key, groups[key] = {}, {}, {}, group
  -- The one on the most layers comes first, and so answers to the object's name.
  table.insert(groups, groups[1] and #layers > #groups[1].layers and 1 or #groups + 1, group)
  return group
end

---@param model carom.Model
---@return string?
local function name_of_file(model)
  return model.family ~= "box" and files.name_of(model.path):match("^(.*)%.") or nil
end

---Where the surfaces go that have one object, role, material and colour.
---@class carom.Destination
---@field role carom.Role
---@field color? carom.Vec3
---@field group? carom.Group nil for those that are on no layer
---@field planned? carom.PlannedSurface

---@param model carom.Model
---@param surface carom.ModelSurface
---@param entry carom.MapEntry
---@param map_rules carom.MapRule[]
---@param objects table<table, carom.Group[]> the groups of each owner, and a list of the same
---@return carom.Destination
local function destination_of(model, surface, entry, map_rules, objects)
  local node = surface.node
  local is_region = node.role == "region"
  local owner = entry.name and not is_region and entry or node.body --[[@as table]]
  local layers, planned = resolve(surface, entry, map_rules)
  layers = layers or layers_of(node, entry)
  if not objects[owner] then
    objects[owner] = {}
    objects[#objects + 1] = objects[owner]
  end
  if not (layers[1] or is_region or node.role == "solid") then return { role = node.role, color = surface.color } end
  local group = group_for(objects[owner], {
    name = owner.name or name_of_file(model),
    node = owner ~= entry and owner or nil,
    layers = is_region and {} or layers,
    is_region = is_region,
    is_declared = node.role ~= "solid" or inherited(node, "layers") ~= nil,
  })
  return { role = node.role, color = surface.color, group = group, planned = surface_in(group, planned) }
end

---The surfaces of nodes with the same decider go the same way. That is their object, unless a node on the way up
---has `layers` or a `material`.
---@param node carom.Node
---@return carom.Node
local function decider_of(node)
  local above = node ---@type carom.Node?
  while above and above ~= node.body do
    local properties = above.properties
    if properties and (properties.layers ~= nil or properties.material ~= nil) then return above end
    above = above.parent
  end
  return node.body
end

---One body for each object, unless the entry has a name of its own: then they make one together.
---@param model carom.Model
---@param entry carom.MapEntry
---@param map_rules carom.MapRule[]
---@return carom.Group[]
function plan.bodies(model, entry, map_rules)
  local objects, known = {}, keys.answers(function() return {} end)
  for number, surface in ipairs(model.surfaces) do
    local node, material = surface.node, surface.material or ""
    local is_unused = number == 1 and #model.surfaces > 1 -- A reader that adds surfaces leaves the first empty.
    if node.role and not is_unused then
      local by_material = known[decider_of(node)]
      local to = by_material[material]
      if not (to and to.role == node.role and to.color == surface.color) then
        to = destination_of(model, surface, entry, map_rules, objects)
        by_material[material] = to
      end
      if to.group then add_source(to.group, to.planned, number) end
    end
  end
  local groups = {}
  for _, object in ipairs(objects) do
    table.move(object, 1, #object, #groups + 1, groups)
  end
  return groups
end

---One region for each object that is a liquid, or for each such brush.
---@param model carom.Model
---@return carom.Group[]
function plan.liquids(model)
  local groups, by_owner = {}, {}
  for number, surface in ipairs(model.surfaces) do
    local node = surface.node
    local owner = model.game and node or node.body --[[@as carom.Node]]
    if node.liquid and not by_owner[owner] then
      local properties = copy(not model.game and owner.properties or nil)
      properties.liquid = properties.liquid or node.liquid
      local name = owner.name or node.liquid
      by_owner[owner] = group_for({}, { name = name, properties = properties, layers = {}, is_region = true })
      groups[#groups + 1] = by_owner[owner]
    end
    local group = node.liquid and by_owner[owner]
    if group then add_source(group, surface_in(group, { material = surface.material, sources = {} }), number) end
  end
  return groups
end

---One group of all that is solid.
---@param model carom.Model
---@return carom.Group[]
function plan.solid(model)
  local groups = {}
  local group = group_for(groups, { layers = ALL_LAYERS, is_region = false })
  for number, surface in ipairs(model.surfaces) do
    if surface.node.role and surface.node.role ~= "region" then
      local layers, planned = resolve(surface, {}, {})
      layers = layers or layers_of(surface.node, {})
      local is_solid = #layers > 1 or (#layers == 1 and layers[1] ~= "render")
      if is_solid then add_source(group, surface_in(group, planned), number) end
    end
  end
  return groups
end

return plan
