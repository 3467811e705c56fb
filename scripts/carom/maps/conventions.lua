-- What the names of objects mean: the suffixes of Godot and the prefixes of Unreal, which designers already use.
local keys = require "carom.maps.keys"

local conventions = {}

local SUFFIX_ROLES = { colonly = "collision", convcolonly = "collision", noimp = false, navmesh = false }
local HULL_PREFIXES = { UCX = true, UBX = true, USP = true, UCP = true }

---Takes off the ".001" by which Blender tells copies apart.
---@param name string
---@return string stem
---@return string copy
local function split_copy(name)
  local at = name:find("%.%d+$") or #name + 1
  return name:sub(1, at - 1), name:sub(at)
end

---@param name string
---@return string? subject what follows the prefix of a collision hull
local function hull_subject(name)
  return HULL_PREFIXES[name:sub(1, 3)] and name:match("^..._(.*)") or nil
end

---@param node carom.Node
---@param family string
---@return carom.Role|false
local function role_of(node, family)
  local name, classname = node.name or "", keys.classname(node.properties)
  local stem = split_copy(name):lower()
  -- Until version 3.2, Blender's OBJ exporter added "_" and the mesh's name to the object's.
  for suffix, rest in stem:gmatch("%-(%a+)()") do
    local is_last = rest > #stem or (family == "obj" and stem:find("^[.%d]*_", rest))
    if is_last and SUFFIX_ROLES[suffix] ~= nil then return SUFFIX_ROLES[suffix] end
  end
  if stem:find("^trigger_") or classname:find("^trigger_") then return "region" end
  if classname == "func_water" or classname == "func_illusionary" then return "scenery" end
  return node.stated_role or hull_subject(name) and "collision" or "solid"
end

---UCX_Wall, UCX_Wall_02 and UCX_Wall.001 can all be hulls of Wall.
---@param subject string
---@param named table<string, carom.Node[]>
---@return carom.Node[]
local function nodes_with_hull(subject, named)
  local stem, copy = split_copy(subject)
  local unnumbered = stem:gsub("_%d+$", "")
  return named[subject] or named[unnumbered .. copy] or named[stem] or named[unnumbered] or {}
end

---@param nodes carom.Node[]
local function leave_collision_to_hulls(nodes)
  local named = {} ---@type table<string, carom.Node[]>
  for _, node in ipairs(nodes) do
    if node.name and node.role == "solid" and not node.position then
      named[node.name] = named[node.name] or {}
      table.insert(named[node.name], node)
    end
  end
  for _, node in ipairs(nodes) do
    local subject = node.role and not node.position and hull_subject(node.name or "")
    for _, drawn in ipairs(subject and nodes_with_hull(subject, named) or {}) do
      if drawn.role == "scenery" then break end
      drawn.role = "scenery"
    end
  end
end

---@param name string?
---@return string? subject what Rock_LOD1 is a level of
---@return number level
local function detail_level(name)
  local stem, copy = split_copy(name or "")
  local subject, level = stem:match("^(.*)[_. -][Ll][Oo][Dd]_?(%d+)$")
  return subject and subject .. copy, tonumber(level) or 0
end

---Of Rock_LOD0, Rock_LOD1 and so on, only the finest is kept. A plain Rock with triangles is finer than LOD1.
---@param model carom.Model
---@return table<carom.Node, true>
local function coarser_levels(model)
  local finest, coarser, names = {}, {}, {}
  for _, surface in ipairs(model.surfaces) do
    if surface.node.name then finest[surface.node.name] = 0 end
  end
  for _, node in ipairs(model.nodes) do
    local subject, level = detail_level(node.name)
    if subject then finest[subject] = math.min(finest[subject] or level, level) end
  end
  for _, node in ipairs(model.nodes) do
    local subject, level = detail_level(node.name)
    if subject and level > finest[subject] then coarser[node], names[#names + 1] = true, node.name end
  end
  if names[1] then
    local more = #names > 1 and (" and %d more"):format(#names - 1) or ""
    table.insert(model.warnings, ("kept only the finest level of detail, and left out '%s'%s"):format(names[1], more))
  end
  return coarser
end

---A nameless node is part of its parent, and all that is within a dropped one is dropped.
---@param model carom.Model
function conventions.interpret(model)
  local is_coarser = coarser_levels(model)
  for _, node in ipairs(model.nodes) do
    local parent = node.parent
    if parent and not (node.name and parent.role) then
      local follows_parent = not parent.role or parent.role == "region"
      node.role, node.body = not follows_parent and node.stated_role or parent.role, parent.body
    else
      node.role, node.body = not is_coarser[node] and role_of(node, model.family) or nil, node
    end
    node.liquid = node.role and keys.classname(node.body.properties) == "func_water" and "water" or nil
  end
  leave_collision_to_hulls(model.nodes)
end

return conventions
