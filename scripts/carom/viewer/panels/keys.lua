-- The panel of key help.
local COMMANDS = require "carom.viewer.commands"
local rect = require "carom.ui.rect"
local theme = require "carom.ui.theme"

local MOUSE = {
  { "Right drag", "Look around; with W A S D Q E, fly" },
  { "Middle drag", "Orbit; with Shift, pan" },
  { "Wheel", "Towards the cursor, or away" },
  { "Arrows", "Fly, with Page Up and Down; Shift is faster" },
  { "Home", "Show the whole map" },
  { "Ctrl+click", "Explain a shot; when paused, just click" },
  { "Esc", "Free the mouse; put the ruler away; close the shot" },
  { "On a slider", "Left and Right step; Shift is finer, in a drag too" },
  { "In the plan", "Right drag pans; Page Up and Down move the cut" },
}

---@param ui carom.Ui
---@param key string
---@param help string
local function entry(ui, key, help)
  local left, right = rect.split(ui:row(theme.line + 1), 86)
  ui.surface:text(left, key, { color = theme.accent })
  ui.surface:text(right, help)
end

---@type carom.PanelKind
return {
  title = "Keys",
  side = "left",
  width = 420,
  closable = true,
  build = function(ui)
    for _, command in ipairs(COMMANDS) do
      entry(ui, command.key:upper(), command.help)
    end
    ui.surface:fill(rect.inset(ui:row(9), 0, 4), theme.control, 0)
    for _, action in ipairs(MOUSE) do
      entry(ui, action[1], action[2])
    end
  end,
}
