-- What the names of objects mean: the suffixes of Godot and the prefixes of Unreal, which designers already use.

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

---@param name string
---@param family string
---@return carom.Role|false
local function role_of(name, family)
  local stem = split_copy(name):lower()
  -- Until version 3.2, Blender's OBJ exporter added "_" and the mesh's name to the object's.
  for suffix, rest in stem:gmatch("%-(%a+)()") do
    local is_last = rest > #stem or (family == "obj" and stem:find("^[.%d]*_", rest))
    if is_last and SUFFIX_ROLES[suffix] ~= nil then return SUFFIX_ROLES[suffix] end
  end
  return hull_subject(name) and "collision" or "solid"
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

---A nameless node is part of its parent, and all that is within a dropped one is dropped.
---@param model carom.Model
function conventions.interpret(model)
  for _, node in ipairs(model.nodes) do
    local parent = node.parent
    if parent and not (node.name and parent.role) then
      node.role, node.body = parent.role, parent.body
    else
      node.role, node.body = role_of(node.name or "", model.family) or nil, node
    end
  end
  leave_collision_to_hulls(model.nodes)
end

return conventions
