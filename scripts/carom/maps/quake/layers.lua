-- TrenchBroom's layers, which a designer can leave out of the export.

local layers = {}

local DEPTH_LIMIT = 100

---@param model carom.Model
---@return carom.Node[]
local function entities_of(model)
  local entities = {}
  for _, node in ipairs(model.nodes) do
    if node.parent == model.nodes[1] then
      node.properties = node.properties or {}
      node.properties.classname = node.properties.classname or "entity"
      entities[#entities + 1] = node
    end
  end
  return entities
end

---An entity lies in a group, which may lie in another, or else in a layer. Worldspawn is the default layer.
---@param model carom.Model
---@return carom.Node[] entities those that are exported; each has properties, and a `classname` among them
---@return table<string, string> world_keys
function layers.exported_entities(model)
  local entities, by_id, world, verdicts, exported = entities_of(model), {}, nil, {}, {}
  for _, entity in ipairs(entities) do
    by_id[entity.properties._tb_id or entity] = entity
    if entity.properties.classname == "worldspawn" then world = world or entity end
  end
  local function is_omitted(entity, depth)
    local properties = entity.properties
    local is_layer = entity == world or properties._tb_type == "_tb_layer"
    if properties._tb_layer_omit_from_export == "1" then return true end
    local holder = not is_layer and (by_id[properties._tb_group] or by_id[properties._tb_layer] or world)
    if verdicts[entity] == nil then
      verdicts[entity] = holder and depth < DEPTH_LIMIT and is_omitted(holder, depth + 1) or false
    end
    return verdicts[entity]
  end
  for _, entity in ipairs(entities) do
    if not is_omitted(entity, 0) then exported[#exported + 1] = entity end
  end
  return exported, world and world.properties or {}
end

return layers
