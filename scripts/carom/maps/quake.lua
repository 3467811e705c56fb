-- What the entities and textures of a Quake map mean.
local native = require "carom.native"

local quake = {}

local UNITS_PER_METRE = 32
local PLAYER_ORIGIN_HEIGHT = 24

---Textures that decide what their whole brush is. False leaves it out.
---@type table<string, carom.Role|false>
local TEXTURE_ROLES = {
  clip = "clip",
  playerclip = "clip",
  hint = false,
  hintskip = false,
  trigger = false,
  aaatrigger = false,
  origin = false,
}

---The textures themselves are in other files, so a word in the name picks a colour.
local TEXTURE_COLORS = {
  { "lava", { 0.90, 0.35, 0.10 } },
  { "slime", { 0.40, 0.62, 0.20 } },
  { "water", { 0.22, 0.45, 0.65 } },
  { "sky", { 0.55, 0.70, 0.88 } },
  { "wood", { 0.63, 0.47, 0.29 } },
  { "plank", { 0.63, 0.47, 0.29 } },
  { "crate", { 0.70, 0.55, 0.33 } },
  { "brick", { 0.66, 0.43, 0.35 } },
  { "grass", { 0.40, 0.56, 0.30 } },
  { "steel", { 0.48, 0.54, 0.60 } },
  { "met", { 0.48, 0.54, 0.60 } },
  { "", { 0.68, 0.66, 0.62 } },
}

---Textures of one kind differ in shade, so that the edges between them show.
---@param texture string
---@return carom.Vec3?
local function color_of(texture)
  local hash = 0
  for at = 1, #texture do
    hash = (hash * 31 + texture:byte(at)) % 101
  end
  for _, entry in ipairs(TEXTURE_COLORS) do
    if texture:lower():find(entry[1], 1, true) then
      return native.new_vec3(table.unpack(entry[2])) * (0.8 + 0.3 * hash / 100)
    end
  end
end

---@param texture string
---@return carom.Role|false|nil
local function role_of_texture(texture)
  local name = texture:lower():match("^.*/(.*)") or texture:lower()
  if name:find("^%*") then return "scenery" end
  return TEXTURE_ROLES[name]
end

---@param text string?
---@return number[]? numbers nil unless each word is one
local function numbers_in(text)
  local numbers = {}
  for word in (text or ""):gmatch("%S+") do
    local number = tonumber((word:gsub(",", ".")))
    if not number or math.abs(number + 0.0) > 1e12 then return nil end
    numbers[#numbers + 1] = number + 0.0
  end
  return numbers
end

---Quake's angle 0 looks along +X. An `angle` of -1 or -2 means up or down.
---@param properties table<string, string>
---@return number yaw_deg
local function yaw_of(properties)
  local angle = (numbers_in(properties.angle) or {})[1] or (numbers_in(properties.angles) or {})[2]
  if not angle then
    local is_light = properties.classname:find("^light")
    angle = (numbers_in(properties.mangle) or {})[is_light and 1 or 2]
  end
  return (angle ~= -1 and angle ~= -2 and angle or 0) - 90
end

---@param model carom.Model
---@param entity carom.Node
local function make_marker(model, entity)
  local properties = entity.properties --[[@as table<string, string>]]
  local origin = numbers_in(properties.origin or "0 0 0")
  if not origin or #origin ~= 3 then
    local message = "skipped the entity on line %d, whose origin is not three numbers"
    return table.insert(model.warnings, message:format(entity.line))
  end
  local drop = properties.classname:find("^info_player") and PLAYER_ORIGIN_HEIGHT or 0
  entity.position = native.new_vec3(origin[1], origin[3] - drop, 0 - origin[2]) / UNITS_PER_METRE
  entity.right = native.direction(yaw_of(properties) - 90, 0)
end

---@param classname string
---@return boolean
local function belongs_to_world(classname)
  return classname == "worldspawn" or classname == "func_group" or classname:find("^func_detail") ~= nil
end

---An entity lies in a TrenchBroom group, which may lie in another, or else in a layer. Worldspawn is the default layer.
---@param entities carom.Node[]
---@return fun(entity: carom.Node): boolean
local function omission_test(entities)
  local by_id, world, verdicts = {}, nil, {}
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
      verdicts[entity] = holder and depth < 100 and is_omitted(holder, depth + 1) or false
    end
    return verdicts[entity]
  end
  return function(entity) return is_omitted(entity, 0) end
end

---@param entity carom.Node
---@param world carom.Node
local function interpret_entity(entity, world)
  local classname, targetname = entity.properties.classname, entity.properties.targetname
  entity.name = targetname ~= "" and targetname or classname
  entity.role = classname:find("^trigger_") and "region" or classname:find("illusionary$") and "scenery" or "solid"
  entity.body = belongs_to_world(classname) and world or entity
end

---@param model carom.Model
---@return carom.Node[] entities
---@return table<carom.Node, boolean> has_brushes
local function list_entities(model)
  local entities, has_brushes = {}, {}
  for _, node in ipairs(model.nodes) do
    if node.parent == model.nodes[1] then
      node.properties = node.properties or {}
      node.properties.classname = node.properties.classname or "entity"
      entities[#entities + 1] = node
    elseif node.parent then
      has_brushes[node.parent] = true
    end
  end
  return entities, has_brushes
end

---@param model carom.Model
local function interpret_brushes(model)
  local colors = {} ---@type table<string, carom.Vec3>
  for _, surface in ipairs(model.surfaces) do
    local brush, texture = surface.node, surface.material or ""
    local entity = brush.parent
    if entity and entity.role then
      if not brush.body then
        brush.role, brush.body = entity.role, entity.body
      end
      local role = role_of_texture(texture)
      if role ~= nil and entity.role ~= "region" and brush.role then
        brush.role = (brush.role == "solid" or role == brush.role) and role or nil
      end
      colors[texture] = colors[texture] or color_of(texture)
      surface.color = colors[texture]
    end
  end
end

---@param model carom.Model
function quake.interpret(model)
  local world = { name = "worldspawn" } ---@type carom.Node
  local entities, has_brushes = list_entities(model)
  local is_omitted = omission_test(entities)
  for _, entity in ipairs(entities) do
    if not is_omitted(entity) then
      interpret_entity(entity, world)
      if not has_brushes[entity] and entity.body ~= world then make_marker(model, entity) end
    end
  end
  interpret_brushes(model)
end

return quake
