-- What the entities and brushes of a Quake-family map become.
local contents = require "carom.maps.quake.contents"
local games = require "carom.maps.quake.games"
local inclusions = require "carom.maps.quake.inclusions"
local keys = require "carom.maps.keys"
local layers = require "carom.maps.quake.layers"
local markers = require "carom.maps.markers"
local native = require "carom.native"

local quake = {}

local WORLD_CLASSES = { "^worldspawn$", "^func_group$", "^func_detail" }

---The classes whose brushes are not what their textures say. False leaves them out.
---@type { role: carom.Role|false, [integer]: string }[]
local CLASS_ROLES = {
  { role = "region", "^trigger_", "^func_ladder$", "^func_friction$", "^func_killbox$", "^func_mortar_field$" },
  { role = "region", "^func_.*zone$", "^game_zone", "^func_bomb_target$", "^func_hostage_rescue$" },
  { role = "region", "^func_.*controls$", "trigger$", "^func_rain$", "^func_snow$", "^func_.*particles$" },
  { role = "scenery", "illusionary", "^func_water$" },
  { role = false, "^func_areaportal$", "^func_monsterclip$", "^env_bubbles$", "^_decal$" },
}

---Half-Life's spawnflag that lets everything through a brush entity.
local PASSABLE_FLAGS = { func_door = 8, func_door_rotating = 8, func_train = 8, func_rotating = 64 }

---Half-Life keeps the contents of a `func_water` or a `func_illusionary` in its `skin`.
local SKIN_LIQUIDS = { ["-3"] = "water", ["-4"] = "slime", ["-5"] = "lava" }

---The compiler makes a model solid only if its entity or its shader asks for that.
local SOLID_MODEL_FLAG = 2

local CENTRED_PICKUPS = { "^item_key", "^item_artifact", "^item_sigil", "^item_flag" }
local CORNERED_PICKUPS = { "^item_health", "^item_shells", "^item_spikes", "^item_rockets", "^item_cells" }

---By what the contents block: the role of a shape that is drawn, and of one that is not.
---@type table<string, carom.Role[]>
local ROLES = { all = { "solid", "collision" }, actors = { "fence", "clip" }, nothing = { "scenery" } }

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
  local hash, name = 0, texture:lower()
  for at = 1, #texture do
    hash = (hash * 31 + texture:byte(at)) % 101
  end
  for _, entry in ipairs(TEXTURE_COLORS) do
    if name:find(entry[1], 1, true) then
      return native.new_vec3(table.unpack(entry[2])) * (0.8 + 0.3 * hash / 100)
    end
  end
end

---Quake's angle 0 looks along +X. An `angle` of -1 or -2 means up or down.
---@param properties table<string, string>
---@return number yaw_deg
local function yaw_of(properties)
  local angle = keys.number(properties.angle) or properties.angles and keys.numbers(properties.angles)[2]
  local mangle = not angle and properties.mangle
  if mangle then angle = keys.numbers(mangle)[properties.classname:find("^light") and 1 or 2] end
  return (angle ~= -1 and angle ~= -2 and angle or 0) - 90
end

---@param properties table<string, string>
---@return carom.Vec3?
local function origin_of(properties)
  if not properties.origin then return native.new_vec3() end
  local origin = keys.vector(properties.origin)
  return origin and keys.from_z_up(origin) / games.UNITS_PER_METRE
end

---Quake and Half-Life stand most things on their origin, and Quake's health and ammunition have it at a corner.
---@param classname string
---@param game carom.Game
---@return carom.Vec3 offset from the origin to the middle of the thing
local function pickup_middle(classname, game)
  local is_centred = game.name == "quake2" or game.name == "quake3" or keys.matches_any(classname, CENTRED_PICKUPS)
  local is_cornered = game.name == "quake" and keys.matches_any(classname, CORNERED_PICKUPS)
  local offset = is_centred and { 0, 0, 0 } or is_cornered and { 16, 16, 16 } or { 0, 0, 16 }
  return keys.from_z_up(native.new_vec3(offset)) / games.UNITS_PER_METRE
end

---What all the entities of one class have in common.
---@class carom.EntityClass
---@field name string in lower case
---@field is_world boolean
---@field role? carom.Role
---@field passable_flag? integer
---@field kind? string as a marker
---@field middle? carom.Vec3 of a pickup, from its origin

---@param written string
---@param game carom.Game
---@return carom.EntityClass
local function class_of(written, game)
  local name = written:lower()
  local class = { name = name, is_world = keys.matches_any(name, WORLD_CLASSES), role = "solid" }
  for _, row in ipairs(CLASS_ROLES) do
    if class.role == "solid" and keys.matches_any(name, row) then class.role = row.role or nil end
  end
  class.passable_flag = game.name == "halflife" and PASSABLE_FLAGS[name] or nil
  class.kind = markers.kind_of("", { classname = name })
  class.middle = class.kind and class.kind ~= "spawn" and pickup_middle(name, game) or nil
  return class
end

---@param model carom.Model
---@param entity carom.Node its `pivot` is its origin
---@param class carom.EntityClass
local function make_marker(model, entity, class)
  local origin = entity.pivot
  if not origin then
    local message = "skipped the entity on line %d, whose origin is not three numbers"
    return table.insert(model.warnings, message:format(entity.line))
  end
  entity.kind, entity.center = class.kind, class.middle and origin + class.middle
  entity.position = class.kind == "spawn" and origin - { 0, model.game.origin_height / games.UNITS_PER_METRE, 0 }
    or origin
  entity.right = native.direction(yaw_of(entity.properties --[[@as table]]) - 90, 0)
end

---@param properties table<string, string>
---@param class carom.EntityClass
---@return carom.Role?
local function role_of_entity(properties, class)
  if properties._omitbrushes == "1" then return nil end
  return class.passable_flag and keys.has_flag(properties, class.passable_flag) and "scenery" or class.role
end

---@param model carom.Model
---@param entities carom.Node[]
local function interpret_entities(model, entities)
  local world, has_shapes, is_compiled = { name = "worldspawn" }, {}, games.is_compiled(model)
  local classes = keys.answers(function(written) return class_of(written, model.game) end)
  for _, node in ipairs(model.nodes) do
    if node.parent then has_shapes[node.parent] = true end
  end
  for _, entity in ipairs(entities) do
    local properties = entity.properties --[[@as table<string, string>]]
    local class = classes[properties.classname] ---@type carom.EntityClass
    if class.name == "worldspawn" then world.properties = world.properties or properties end
    entity.name = properties.targetname ~= "" and properties.targetname or properties.classname
    entity.is_entity, entity.body = true, class.is_world and world or entity
    entity.role, entity.pivot = role_of_entity(properties, class), origin_of(properties)
    if not class.is_world and (not has_shapes[entity] or class.name == "misc_model") then
      entity.role = entity.role or "solid"
      make_marker(model, entity, class)
    end
    if is_compiled then entity.line = nil end -- It is of no use to anyone with an editor.
  end
end

---@param entity carom.Node
---@return string|false
local function liquid_of_entity(entity)
  local classname = keys.classname(entity.properties)
  local can_be = classname == "func_water" or classname == "func_illusionary"
  return can_be and SKIN_LIQUIDS[entity.properties.skin] or classname == "func_water" and "water"
end

---@param shape carom.Node a brush or a patch
---@param made_of carom.Contents
---@param liquids table<carom.Node, string|false> by entity
local function interpret_shape(shape, made_of, liquids)
  local entity = shape.parent --[[@as carom.Node]]
  if made_of.is_origin then
    entity.pivot = shape.pivot
  elseif entity.role == "region" then
    shape.role = "region"
  else
    local blocks = entity.role == "solid" and made_of.blocks or "nothing"
    shape.role = ROLES[blocks][made_of.is_drawn and 1 or 2]
    local is_patch = shape.properties and shape.properties.is_patch -- A sheet encloses nothing.
    shape.liquid = not is_patch and (made_of.liquid or liquids[entity]) or nil
  end
end

---@param shape carom.Node a surface of a placed model
---@param made_of? carom.Contents nil where the model's own file says what it is for
---@return carom.Role?
local function role_in_model(shape, made_of)
  local is_clipped = keys.has_flag(shape.parent.properties, SOLID_MODEL_FLAG)
  if not made_of then return (is_clipped or shape.stated_role == "scenery") and shape.stated_role or nil end
  local blocks = (is_clipped or made_of.clips_model) and made_of.blocks or "nothing"
  return ROLES[blocks][made_of.is_drawn and 1 or 2]
end

---@param model carom.Model
---@param game_files carom.GameFiles
local function interpret_shapes(model, game_files)
  local textures, judge = {}, contents.judge(model, game_files)
  local colors, liquids = keys.answers(color_of), keys.answers(liquid_of_entity)
  for _, surface in ipairs(model.surfaces) do
    local shape, texture = surface.node, surface.material or ""
    if textures[shape] then table.insert(textures[shape], texture) else textures[shape] = { texture } end
    surface.color = surface.color or colors[texture]
  end
  for _, shape in ipairs(model.nodes) do
    if textures[shape] and shape.parent and shape.parent.role then
      shape.body, shape.role = shape.parent.body, shape.stated_role
      local made_of = not shape.role and judge(shape, textures[shape]) or nil
      if shape.is_model then
        shape.role = role_in_model(shape, made_of)
      elseif made_of then
        interpret_shape(shape, made_of, liquids)
      end
    end
  end
end

---@param model carom.Model
---@param game_name string? for a map whose game is not to be worked out
---@param game_files carom.GameFiles
---@param read fun(path: string, shelf: carom.Shelf): carom.Model reads another file, and does not interpret it
function quake.interpret(model, game_name, game_files, read)
  local entities, world_keys = layers.exported_entities(model)
  model.game = games.BY_NAME[game_name] or games.detect(model)
  model.gravity = games.gravity(model.game, world_keys)
  inclusions.warn_of_others(model, entities)
  if not games.is_compiled(model) then inclusions.place(model, entities, game_files, read) end
  interpret_entities(model, entities)
  interpret_shapes(model, game_files)
end

return quake
