-- Which places are spawns, pickups and objectives.
local keys = require "carom.maps.keys"

local markers = {}

local NOTHING = {}

---The first row that fits decides, so `weapon_spawn` is a pickup. Names and classes are compared in lower case.
---@type { kind: string|false, [integer]: string }[]
local KINDS = {
  { kind = false, "intermission", "spawner", "despawn", "^item_botroam", "^trigger_relay", "^target_", "^monster_" },
  { kind = "objective", "^team_.*flag$", "^team_.*obelisk$", "^item_flag", "^item_key", "^item_sigil", "^key_" },
  { kind = "objective", "^domination_point", "_bomb_target$", "^trigger_changelevel", "^trigger_capture" },
  { kind = "objective", "^flag%f[%A]", "^objective", "^goal%f[%A]" },
  { kind = "pickup", "^item_", "^weapon_", "^ammo_", "^holdable_", "^pickup" },
  { kind = "spawn", "spawn", "^info_player", "^team_ctf_.*player$", "^info_vip_start$" },
  { kind = "objective", "%Aflag[%A]*$" },
}

---@param word string
---@return string|false|nil kind false where the word rules out every kind
local function kind_of_word(word)
  for _, row in ipairs(KINDS) do
    if keys.matches_any(word, row) then return row.kind end
  end
end

---The class decides. Where it says nothing the name does, except in a Quake map: there a name only wires entities up.
---@param name string
---@param properties table<string, any>
---@param is_entity? boolean
---@return "spawn"|"pickup"|"objective"|nil
function markers.kind_of(name, properties, is_entity)
  local kind = kind_of_word(keys.classname(properties))
  if kind == nil and not is_entity then kind = kind_of_word(name:lower()) end
  return kind or nil --[[@as "spawn"|"pickup"|"objective"|nil]]
end

---An empty that holds others of its kind, as `Spawns` holds `spawn_a`, only keeps the outline tidy.
---@param model carom.Model
---@return table<carom.Node, string?>
function markers.kinds_in(model)
  local kinds, held = {}, {}
  for at = #model.nodes, 1, -1 do
    local node = model.nodes[at]
    local within = held[node]
    if node.position and node.role and node.name then
      local kind = node.kind or not node.is_entity and markers.kind_of(node.name, node.properties or {})
      if kind then
        within = within or {}
        kinds[node], within[kind] = not within[kind] and kind or nil, true
      end
    end
    for kind in pairs(node.parent and within or NOTHING) do
      held[node.parent] = held[node.parent] or {}
      held[node.parent][kind] = true
    end
  end
  return kinds
end

return markers
