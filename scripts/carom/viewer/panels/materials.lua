-- The panel with controls for the wind, and for the numbers of one material at a time.
local Controls = require "carom.scenario.controls"
local control_row = require "carom.viewer.control_row"
local rect = require "carom.ui.rect"
local text = require "carom.text"
local theme = require "carom.ui.theme"

local MOST_TABS = 12

---@class carom.MaterialsState
---@field names string[]
---@field listed_at number the list is made anew each second, since that visits every body
---@field chosen? string
---@field explained? carom.Explanation the shot whose material was last turned to

---A tab for each material, or arrows to step through them where a level has too many for that.
---@param ui carom.Ui
---@param names string[]
---@param at integer
---@return string? chosen
local function picker(ui, names, at)
  if #names <= MOST_TABS then return ui:buttons("material", names, names[at]) end
  local less, rest = rect.split(ui:row(theme.row + 2), 24)
  local name, more = rect.split(rest, rest.width - 24)
  ui.surface:text(rect.inset(name, 4), text.line(names[at]), { align = 0.5 })
  local step = (ui:button("material:>", more, ">") and 1 or 0) - (ui:button("material:<", less, "<") and 1 or 0)
  return names[(at - 1 + step) % #names + 1]
end

---@param viewer carom.Viewer
---@return carom.MaterialsState
local function present_state(viewer)
  local state = viewer.panel_state.Materials or { listed_at = -math.huge }
  viewer.panel_state.Materials = state
  if viewer.now - state.listed_at >= 1 then
    state.names, state.listed_at = viewer.session.run.controls:materials(), viewer.now
  end
  local explanation = viewer.explanation
  local contact = explanation and explanation ~= state.explained and explanation.shot and explanation.shot.contacts[1]
  if contact then state.chosen, state.explained = contact.material or state.chosen, explanation end
  return state
end

---@param ui carom.Ui
---@param viewer carom.Viewer
local function build(ui, viewer)
  local state, at = present_state(viewer), 1
  for _, control in ipairs(Controls.WIND) do
    control_row.of_run(ui, viewer, control)
  end
  if not state.names[1] then return end
  for number, name in ipairs(state.names) do
    if name == state.chosen then at = number end
  end
  ui:row(4)
  state.chosen = picker(ui, state.names, at) or state.names[at]
  for _, control in ipairs(Controls.numbers_of(state.chosen)) do
    control_row.of_run(ui, viewer, control)
  end
end

---@type carom.PanelKind
return { title = "Wind and materials", side = "right", width = 292, folded = true, build = build }
