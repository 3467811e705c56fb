-- What a brush or a patch is made of. A .bsp says so outright. In a .map it follows from Quake 2's flags, from
-- Quake 3's shaders, or else from the names of the textures.
local games = require "carom.maps.quake.games"
local keys = require "carom.maps.keys"
local shaders = require "carom.maps.quake.shaders"
local sky_layers = require "carom.maps.quake.sky_layers"

---With no field set, the shape is left out.
---@class carom.Contents
---@field blocks? "all"|"actors"
---@field is_drawn? boolean
---@field liquid? "water"|"slime"|"lava"
---@field clips_model? boolean a placed model's surface of it is solid, whatever the model's entity says
---@field is_origin? boolean it only marks its entity's pivot

local contents = {}

---Bits of the contents and of the surface's flags, which Quake 2 and 3 share where both have them.
local SOLID, WINDOW, AUX, LAVA, SLIME, WATER, FOG = 1, 2, 4, 8, 16, 32, 64
local AREA_PORTAL, PLAYER_CLIP, MONSTER_CLIP, ORIGIN = 0x8000, 0x10000, 0x20000, 0x1000000
local NOT_DRAWN, HINT_OR_SKIP = 0x80, 0x300
local SEEN = SOLID | WINDOW | AUX | LAVA | SLIME | WATER | FOG

---The surfaceparms that take a shader's solidity away, and the contents that each gives in its place.
local PARMS = { water = WATER, slime = SLIME, lava = LAVA, fog = FOG, playerclip = PLAYER_CLIP, origin = ORIGIN }
for parm in ("nonsolid monsterclip botclip nodrop areaportal clusterportal donotenter antiportal"):gmatch("%S+") do
  PARMS[parm] = 0
end

local PLAIN, UNSEEN, CLIP, NOTHING = { blocks = "all", is_drawn = true }, { blocks = "all" }, { blocks = "actors" }, {}
local SCENERY = { is_drawn = true }

---@param text string
---@return table<string, true>
local function whole_words(text)
  local words = {}
  for word in text:gmatch("%S+") do
    words[word] = true
  end
  return words
end

---Patterns for "/folder/name" in lower case, or whole names without their folder and number. The first row that fits
---decides. One with `games` holds only in those, or for a texture in Quake 3's folder of tools.
---@type { is: carom.Contents|"liquid", games: table<string, true>?, names: table }[]
local NAMES = {
  { is = "liquid", names = { "/[*!][^/]*$", "[/_]liquids%d?/", "/contentwater$", "/common/.*water" } },
  { is = "liquid", names = { "/common/.*lava", "/common/.*slime" } },
  { is = { is_origin = true }, names = whole_words "origin" },
  { is = NOTHING, names = whole_words "botclip monsterclip clip_mon donotenter clusterportal areaportal antiportal" },
  { is = NOTHING, names = whole_words "nodrop nobuild noalienbuild nohumanbuild lightgrid nodrawnonsolid" },
  { is = NOTHING, names = whole_words "hint hintskip hintlocal subtlehint splitface boundingbox trigger aaatrigger" },
  { is = NOTHING, names = { "/common/.*hint", "/hint_[^/]*$", "/contentempty$" } },
  { is = NOTHING, games = { quake2 = true, quake3 = true }, names = whole_words "skip nodraw" },
  { is = UNSEEN, names = whole_words "caulk weapclip weaponclip nodrawsolid nodraw skip null bevel solidhint" },
  { is = UNSEEN, names = { "/common/slick$", "/common/cushion$", "/common/invisible$", "/common/.*caulk" } },
  { is = CLIP, names = whole_words "clip playerclip full_clip fullclip metalclip cliphull clipbevel" },
  { is = CLIP, names = { "/common/.*clip", "/common/ladder$" } },
  { is = PLAIN, names = { "sky", "skies" } },
  { is = NOTHING, games = { quake3 = true }, names = { "[/_]fogs?[/_%d]", "fog[%d_]*$", "/sfx/.*fog" } },
  { is = "liquid", games = { quake2 = true, quake3 = true }, names = { "water%d*$", "/water%d", "/t?lava%d*$" } },
  { is = "liquid", games = { quake3 = true }, names = { "[#_-]lava%d*$", "[/#_-]slime%d*$", "^/water/" } },
  { is = SCENERY, games = { quake3 = true }, names = { "fx/.*beam", "decals/", "nonsolid" } },
}

---@param texture string
---@param game carom.Game
---@return carom.Contents
local function of_name(texture, game)
  local name = "/" .. shaders.key_of(texture):sub(-200)
  local word, is_tool = name:match(".*/(.*[^%d_])"), name:find("/common/", 1, true)
  for _, row in ipairs(NAMES) do
    local applies = not row.games or row.games[game.name] or is_tool
    if applies and (row.names[word] or keys.matches_any(name, row.names)) then
      if row.is ~= "liquid" then return row.is --[[@as carom.Contents]] end
      local is_drawn = not keys.matches_any(name, { "skip$", "/common/" })
      return { liquid = name:match("lava") or name:match("slime") or "water", is_drawn = is_drawn }
    end
  end
  return PLAIN
end

---@param bits integer
---@param is_drawn boolean
---@return carom.Contents
local function of_bits(bits, is_drawn)
  if bits & ORIGIN ~= 0 then return { is_origin = true } end
  return {
    blocks = bits & SOLID ~= 0 and "all" or bits & PLAYER_CLIP ~= 0 and "actors" or nil,
    liquid = bits & LAVA ~= 0 and "lava" or bits & SLIME ~= 0 and "slime" or bits & WATER ~= 0 and "water" or nil,
    is_drawn = is_drawn,
  }
end

---Fog would be drawn as an opaque box, so it is not drawn.
---@param bits integer
---@param surface integer
---@return carom.Contents
local function of_quake_3(bits, surface)
  return of_bits(bits, surface & NOT_DRAWN == 0 and bits & FOG == 0)
end

---@param parms table<string, true>
---@return carom.Contents
local function of_shader(parms)
  local bits = SOLID
  for parm in pairs(parms) do
    if PARMS[parm] then bits = bits & ~SOLID | PARMS[parm] end
  end
  local made_of = of_quake_3(bits, parms.nodraw and NOT_DRAWN or 0)
  made_of.clips_model = parms.clipmodel
  return made_of
end

---Quake 2's fog is called mist, and is how plants and grates are drawn without being solid.
---@param bits integer
---@param surface integer
---@return carom.Contents? contents nil where the flags leave it to the texture
local function of_quake_2(bits, surface)
  if surface & HINT_OR_SKIP ~= 0 or bits & AREA_PORTAL ~= 0 then return NOTHING end
  if bits & (SEEN | PLAYER_CLIP | MONSTER_CLIP | ORIGIN) == 0 then return nil end
  return of_bits(bits & WINDOW ~= 0 and bits | SOLID or bits, bits & SEEN ~= 0 and surface & NOT_DRAWN == 0)
end

---Quake 2 and 3 go by a brush's first face. Elsewhere its faces must agree, but for those that are only hidden.
---@param faces carom.Contents[]
---@param first_decides boolean
---@return carom.Contents
local function of_faces(faces, first_decides)
  local deciding, is_drawn = faces[1], false
  for _, face in ipairs(faces) do
    local is_open_to_liquid = not (deciding.blocks or deciding.liquid) and face.liquid
    if is_open_to_liquid or (not first_decides and deciding.blocks == "all") then deciding = face end
    is_drawn = is_drawn or face.is_drawn or false
  end
  is_drawn = deciding.is_drawn or (is_drawn and (first_decides or deciding.blocks == "all" or deciding.liquid ~= nil))
  return { blocks = deciding.blocks, liquid = deciding.liquid, is_origin = deciding.is_origin, is_drawn = is_drawn }
end

---@param model carom.Model
---@param guessed string[] textures with no shader, whose names made them something other than plain
---@param has_scripts boolean
local function warn_of_guess(model, guessed, has_scripts)
  if has_scripts and not guessed[1] then return end
  local subject = has_scripts and "for " .. keys.some_of(guessed)
    or "in a .pk3 or in scripts/ beside the map's folder"
  table.insert(model.warnings, ("found no shader %s, so contents are a guess from the textures' names"):format(subject))
end

---@param model carom.Model
---@param game_files carom.GameFiles
---@return table<string, carom.Contents> by_texture
local function of_textures(model, game_files)
  local uses_shaders = model.game.name == "quake3"
  local found, by_texture, guessed = uses_shaders and shaders.read(model, game_files) or {}, {}, {}
  local is_sky_layer = uses_shaders and sky_layers(model) or {}
  for _, surface in ipairs(model.surfaces) do
    local texture = surface.material or ""
    if not by_texture[texture] and not surface.node.stated_role then
      local parms = found[shaders.key_of(texture)]
      by_texture[texture] = parms and of_shader(parms) or is_sky_layer[texture] and SCENERY
        or of_name(texture, model.game)
      if not parms and by_texture[texture] ~= PLAIN then guessed[#guessed + 1] = texture end
    end
  end
  if uses_shaders then warn_of_guess(model, guessed, next(found) ~= nil) end
  return by_texture
end

---@param model carom.Model its game is known
---@param game_files carom.GameFiles
---@return fun(shape: carom.Node, textures: string[]): carom.Contents
function contents.judge(model, game_files)
  local game = model.game.name
  if games.is_compiled(model) then
    return function(shape)
      local flags = shape.properties or {}
      return of_quake_3(flags.contents or 0, flags.surface or 0)
    end
  end
  local by_texture = of_textures(model, game_files)
  return function(shape, textures)
    local flags = game ~= "quake3" and shape.properties
    local stated = flags and of_quake_2(flags.contents or 0, flags.surface or 0)
    if stated or not textures[2] then return stated or by_texture[textures[1]] end
    local faces = {}
    for number, texture in ipairs(textures) do
      faces[number] = by_texture[texture]
    end
    return of_faces(faces, game == "quake2" or game == "quake3")
  end
end

return contents
