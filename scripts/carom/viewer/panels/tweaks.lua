-- The panel with a control for each tweak, and for each rule of each projectile.
local LineEditor = require "carom.ui.line_editor"
local native = require "carom.native"
local rect = require "carom.ui.rect"
local scale = require "carom.viewer.slider_scale"
local text = require "carom.text"
local theme = require "carom.ui.theme"
local trails = require "carom.viewer.trails"
local worlds = require "carom.world"

local LABEL_WIDTH, FIELD_WIDTH, RESET_WIDTH = 98, 57, 14
local COLORS = { "red", "orange", "yellow", "green", "cyan", "blue", "purple", "magenta", "black" }

---@param value carom.Setting
---@return string
local function shown(value)
  if type(value) ~= "number" then return text.line(tostring(value)) end
  if math.abs(value) >= 1000 and math.abs(value) < 1e6 then return ("%.0f"):format(value) end
  return (math.abs(value) < 0.1 and "%.2g" or "%.3g"):format(value)
end

---@param ui carom.Ui
---@param viewer carom.Viewer
---@param control carom.Control
---@param place carom.Rect
---@param value carom.Setting
local function field(ui, viewer, control, place, value)
  local id = control.name .. ":text"
  local style = { align = type(value) == "number" and 1 or 0.5, color = value == "none" and theme.dim or nil }
  if not ui:field(id, place, shown(value), style) then return end
  ui.typing = {
    id = id,
    editor = LineEditor.new(type(value) == "number" and text.number(value) or tostring(value), true),
    accept = function(typed) viewer:change(control, typed:match("^%s*(.-)%s*$")) end,
  }
end

---@param ui carom.Ui
---@param viewer carom.Viewer
---@param control carom.Control
---@param place carom.Rect
---@param value carom.Setting
local function slider(ui, viewer, control, place, value)
  local track, box = rect.split(place, place.width - FIELD_WIDTH)
  local run = viewer.session.run
  local range = scale.of(control, run.written[control.name])
  local color = run.controls.changed[control.name] == nil and theme.accent or theme.changed
  local share = ui:slider(control.name, rect.split(track, track.width - 3), scale.share(range, value), color)
  local dragged = share and scale.value(range, share)
  if dragged and dragged ~= value then viewer:change(control, dragged) end
  field(ui, viewer, control, box, dragged or value)
end

---@param ui carom.Ui
---@param viewer carom.Viewer
---@param control carom.Control
---@param place carom.Rect
---@param value carom.Setting
local function chooser(ui, viewer, control, place, value)
  local suggestions = { color = COLORS, layer = native.layer_names(viewer.session.run.world) }
  local choices, at = control.choices or control.kind and suggestions[control.label], 0
  if not choices then return field(ui, viewer, control, place, value) end
  for number, choice in ipairs(choices) do
    if choice == value then at = number end
  end
  local less, rest = rect.split(place, 20)
  local box, more = rect.split(rest, rest.width - 20)
  if ui:button(control.name .. ":<", less, "<") then viewer:change(control, choices[(at - 2) % #choices + 1]) end
  if ui:button(control.name .. ":>", more, ">") then viewer:change(control, choices[at % #choices + 1]) end
  field(ui, viewer, control, rect.inset(box, 3), value)
end

---@param ui carom.Ui
---@param viewer carom.Viewer
---@param control carom.Control
---@param place carom.Rect
---@param value carom.Setting
local function toggle(ui, viewer, control, place, value)
  local switch, box = rect.split(place, place.width - FIELD_WIDTH)
  local on = ui:checkbox(control.name, switch, "", value == true)
  if on ~= (value == true) then viewer:change(control, on) end
  field(ui, viewer, control, box, value)
end

local WIDGETS = { number = slider, integer = slider, boolean = toggle, string = chooser }

---@param ui carom.Ui
---@param viewer carom.Viewer
---@param control carom.Control
---@param value carom.Setting
local function control_row(ui, viewer, control, value)
  local changed = viewer.session.run.controls.changed[control.name] ~= nil
  local own_row = ui.surface:measure(control.label) > LABEL_WIDTH and ui:row(theme.line)
  local label, rest = rect.split(ui:row(), LABEL_WIDTH)
  local place, reset = rect.split(rest, rest.width - RESET_WIDTH + 4)
  ui.surface:text(own_row or label, text.line(control.label), { color = changed and theme.changed or nil })
  local widget = control.choices and chooser or WIDGETS[control.type]
  widget(ui, viewer, control, place, value)
  reset.width = RESET_WIDTH + 2
  if changed and ui:cross(control.name .. ":reset", reset) then viewer:change(control, nil) end
end

---Turns to the weapon that a player has just fired.
---@param state table
---@param world carom.World
local function follow_shots(state, world)
  local id = trails.recent(world, 1)[1]
  if id and id ~= state.last_shot then state.kind = assert(trails.shot(world, id, 0)).kind or state.kind end
  state.last_shot = id
end

---The rules that the scenario wrote or the user changed come first, and the rest on request.
---@param ui carom.Ui
---@param viewer carom.Viewer
---@param kinds string[]
local function projectile_rows(ui, viewer, kinds)
  viewer.panel_state.Tweaks = viewer.panel_state.Tweaks or {}
  local state, run = viewer.panel_state.Tweaks, viewer.session.run
  local written = worlds.state(run.world).written
  if run.is_map or viewer:is_first_person() then follow_shots(state, run.world) end
  state.kind = written[state.kind] and state.kind or kinds[1]
  state.kind = ui:buttons("kind", kinds, state.kind) or state.kind
  local rules = run.world:rules(state.kind)
  for _, control in ipairs(run.controls:rules_of(state.kind)) do
    local matters = control.label == "speed" or control.datum or written[state.kind][control.label] ~= nil
    if state.all or matters or run.controls.changed[control.name] ~= nil then
      control_row(ui, viewer, control, run.controls:value(control, rules))
    end
  end
end

---@param ui carom.Ui
---@param viewer carom.Viewer
local function build(ui, viewer)
  local controls = viewer.session.run.controls
  local tweaks, kinds = text.sorted_keys(controls.tweaks), controls:kinds()
  if not (tweaks[1] or kinds[1]) then return ui:paragraph("No tweaks and no projectiles.", { color = theme.dim }) end
  for _, name in ipairs(tweaks) do
    control_row(ui, viewer, controls.tweaks[name], controls:value(controls.tweaks[name]))
  end
  if tweaks[1] and kinds[1] then ui:row(4) end
  if kinds[1] then projectile_rows(ui, viewer, kinds) end
  ui:row(4)
  local row, state = ui:row(theme.row + 2), viewer.panel_state.Tweaks
  if kinds[1] and ui:button("all", rect.column(row, 1, 3), "All rules", state.all) then state.all = not state.all end
  if ui:button("save", rect.column(row, 2, 3), "F10 Save") then viewer:command("save") end
  if ui:button("reset", rect.column(row, 3, 3), "F11 Reset") then viewer:command("reset") end
end

---@type carom.PanelKind
return { title = "Tweaks", side = "right", width = 292, build = build }
