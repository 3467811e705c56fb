-- The panel with a control for each tweak, and for each rule of each projectile.
local control_row = require "carom.viewer.control_row"
local rect = require "carom.ui.rect"
local text = require "carom.text"
local theme = require "carom.ui.theme"
local worlds = require "carom.world"

local GROUPS = { "Launch", "Flight", "Contact", "Piercing", "Damage", "Ending", "Data", "Engine" }
local MOST_WITHOUT_HEADINGS = 6

---The rules that the scenario wrote or the user changed, or all of them, group by group.
---@param ui carom.Ui
---@param viewer carom.Viewer
---@param kind string
---@param all? boolean
local function rule_rows(ui, viewer, kind, all)
  local run = viewer.session.run
  local written, rules, controls = worlds.state(run.world).written[kind], run.world:rules(kind), run.controls
  local grouped, count = {}, 0
  for _, control in ipairs(controls:rules_of(kind)) do
    local matters = control.label == "speed" or control.datum or written[control.label] ~= nil
    if all or matters or controls.changed[control.name] ~= nil then
      grouped[control.group], count = grouped[control.group] or {}, count + 1
      table.insert(grouped[control.group], control)
    end
  end
  for _, group in ipairs(GROUPS) do
    if grouped[group] and count > MOST_WITHOUT_HEADINGS then ui:heading(group) end
    for _, control in ipairs(grouped[group] or {}) do
      control_row.of_run(ui, viewer, control, rules)
    end
  end
end

---@param ui carom.Ui
---@param viewer carom.Viewer
---@param kinds string[]
local function projectile_rows(ui, viewer, kinds)
  viewer.panel_state.Tweaks = viewer.panel_state.Tweaks or {}
  local state, clicked = viewer.panel_state.Tweaks, ui:buttons("kind", kinds, viewer.weapon:among(kinds))
  if clicked then viewer.weapon:choose(clicked) end
  local row = ui:row(theme.row + 2)
  state.all = ui:checkbox("all", rect.column(row, 1, 2), "All rules", state.all or false)
  local card_open = viewer.layout.named["Range card"].open
  if ui:button("range", rect.column(row, 2, 2), "Range card", card_open) then viewer:toggle_panel("Range card") end
  rule_rows(ui, viewer, assert(viewer.weapon:among(kinds)), state.all)
end

---@param ui carom.Ui
---@param viewer carom.Viewer
local function build(ui, viewer)
  local controls = viewer.session.run.controls
  local tweaks, kinds = text.sorted_keys(controls.tweaks), controls:kinds()
  for _, name in ipairs(tweaks) do
    control_row.of_run(ui, viewer, controls.tweaks[name])
  end
  if tweaks[1] and kinds[1] then ui:row(4) end
  if kinds[1] then projectile_rows(ui, viewer, kinds) end
  if not (tweaks[1] or kinds[1]) then ui:paragraph("No tweaks and no projectiles.", { color = theme.dim }) end
  ui:row(4)
  local row = ui:row(theme.row + 2)
  if ui:button("save", rect.column(row, 1, 2), "F10 Save") then viewer:command("save") end
  if ui:button("reset", rect.column(row, 2, 2), "F11 Reset") then viewer:command("reset") end
end

---@type carom.PanelKind
return { title = "Tweaks", side = "right", width = 292, build = build }
