-- The panel that switches the world's index, and every projectile's detection mode.
local strategies = require "carom.strategies"
local worlds = require "carom.world"

---@param ui carom.Ui
---@param session carom.Session
local function detection_modes(ui, session)
  local controls, shared = session.run.controls, nil
  local kinds = controls:kinds()
  for number, kind in ipairs(kinds) do
    local mode = session.run.world:rules(kind).detection
    shared = (number == 1 or mode == shared) and mode or nil
  end
  local chosen = kinds[1] and ui:buttons("detection", assert(controls:find(kinds[1] .. ".detection")).choices, shared)
  for _, kind in ipairs(chosen and kinds or {}) do
    session:edit { "set", kind .. ".detection", chosen }
  end
end

---@type carom.PanelKind
return {
  title = "Index and detection",
  side = "right",
  width = 292,
  folded_for_map = true,
  build = function(ui, viewer)
    local session = viewer.session
    local chosen = ui:buttons("index", strategies.names(), worlds.state(session.run.world).index_name)
    local problem = chosen and session:edit { "index", chosen }
    if problem then viewer:say(problem, "bad") end
    detection_modes(ui, session)
  end,
}
