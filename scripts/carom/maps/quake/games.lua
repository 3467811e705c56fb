-- The games of the Quake family: how each one's player moves, and how to tell which of them a map is for.
local keys = require "carom.maps.keys"

---Lengths are in the game's units.
---@class carom.Game
---@field name string
---@field is_sealed boolean whether its compiler refuses a map with a leak
---@field width number of the player's box
---@field height number
---@field origin_height number of the player's origin above the feet
---@field spawn_lift number how far above its marker a player appears, so a marker may be sunk by this much
---@field speed number
---@field jump_speed number

local games = {}

games.UNITS_PER_METRE = 32

local GRAVITY, STEP_HEIGHT = 800, 18

---A player stands where the normal's upward part is at least 0.7.
local MAX_SLOPE_DEG = 45.57

---@param name string
---@param differences table
---@return carom.Game
local function like_quake(name, differences)
  local game = { name = name, is_sealed = true, width = 32, height = 56, origin_height = 24, spawn_lift = 1 }
  game.speed, game.jump_speed = 320, 270
  for key, value in pairs(differences) do
    game[key] = value
  end
  return game
end

---@type table<string, carom.Game>
games.BY_NAME = {
  quake = like_quake("quake", {}),
  quake2 = like_quake("quake2", { speed = 300, spawn_lift = 10 }),
  quake3 = like_quake("quake3", { width = 30, spawn_lift = 9 }),
  halflife = like_quake("halflife", { height = 72, origin_height = 36, jump_speed = math.sqrt(2 * GRAVITY * 45) }),
  other = like_quake("other", { is_sealed = false }),
}

games.NAMES = { "quake", "halflife", "quake2", "quake3", "other" }

---What gives a game away, strongest first: TrenchBroom's name for it, a texture, a class, or the list of wads.
local SIGNS = {
  {
    game = "quake3",
    title = { "^quake ?3", "^quake iii", "^quake live", "^openarena", "^xonotic", "^unvanquished" },
    texture = { "^common/", "^liquids/" },
    class = { "^team_ctf_", "^target_position$", "^target_push$", "^target_location$", "^weapon_plasmagun$" },
  },
  {
    game = "quake2",
    title = { "^quake ?2", "^quake ii", "^daikatana", "^heretic ?2", "^kingpin", "^digital paintball" },
    texture = { "^e%du%d/" },
    class = { "^func_areaportal$", "^target_changelevel$", "^weapon_hyperblaster$", "^item_armor_jacket$" },
  },
  {
    game = "halflife",
    title = { "^half.?life", "^counter.?strike", "^sven", "^team fortress", "^day of defeat" },
    texture = { "^aaatrigger$", "^!", "^null$" },
    class = { "^light_environment$", "^multi_manager$", "^func_ladder$", "^func_buyzone$", "^item_healthkit$" },
    wad = { "halflife%.wad", "cstrike", "zhlt%.wad", "[/\\]valve[/\\]" },
  },
  { game = "quake", title = { "^quake", "^hexen" } },
}

---Quake 3's editors set no bit of a face's contents but this one.
local DETAIL = 0x8000000

---@param model carom.Model
---@return table<string, table<string, true>> words for each sort of sign, all that the map holds of it
---@return boolean has_flags
local function words_in(model)
  local words, has_flags = { texture = {}, class = {}, wad = {} }, false
  for _, surface in ipairs(model.surfaces) do
    words.texture[(surface.material or ""):lower()] = true
  end
  for _, node in ipairs(model.nodes) do
    if node.properties and node.parent == model.nodes[1] then
      words.class[keys.classname(node.properties)], words.wad[(node.properties.wad or ""):lower()] = true, true
    elseif node.properties and node.parent then
      has_flags = has_flags or (node.properties.contents or 0) & ~DETAIL ~= 0
    end
  end
  return words, has_flags
end

---@param words table<string, true>
---@param patterns string[]?
---@return boolean
local function has_any(words, patterns)
  for word in pairs(patterns and words or {}) do
    if keys.matches_any(word, patterns --[[@as string[] ]]) then return true end
  end
  return false
end

---@param model carom.Model
---@return string
local function name_from_contents(model)
  local words, has_flags = words_in(model)
  for _, signs in ipairs(SIGNS) do
    local is_shown = has_any(words.texture, signs.texture) or has_any(words.class, signs.class)
    if is_shown or has_any(words.wad, signs.wad) or (has_flags and signs.game == "quake2") then return signs.game end
  end
  return has_any(words.texture, { "/" }) and "quake3" or "quake"
end

---@param model carom.Model
---@return boolean
function games.is_compiled(model)
  return (model.nodes[1].properties or {}).syntax == "compiled"
end

---@param model carom.Model
---@return carom.Game
function games.detect(model)
  local notes = model.nodes[1].properties or {}
  if notes.syntax then return games.BY_NAME.quake3 end
  if not notes.game then return games.BY_NAME[name_from_contents(model)] end
  for _, signs in ipairs(SIGNS) do
    if keys.matches_any(notes.game:lower(), signs.title) then return games.BY_NAME[signs.game] end
  end
  return games.BY_NAME.other
end

---In m/s². Quake 2 and 3 let a map change it.
---@param game carom.Game
---@param world_keys table<string, string>
---@return number
function games.gravity(game, world_keys)
  local own = (game.name == "quake2" or game.name == "quake3") and keys.number(world_keys.gravity) or 0
  return (own > 0 and own or GRAVITY) / games.UNITS_PER_METRE
end

---The options of an actor that moves as the game's player does, but for its gravity.
---@param game carom.Game
---@param scale number how much the map was enlarged
---@return carom.ActorOptions
function games.player(game, scale)
  local unit = scale / games.UNITS_PER_METRE
  return {
    radius = game.width / 2 * unit,
    height = game.height * unit,
    step_height = STEP_HEIGHT * unit,
    max_slope_deg = MAX_SLOPE_DEG,
    speed = game.speed * unit,
    jump_speed = game.jump_speed * unit,
  }
end

return games
