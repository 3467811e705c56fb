-- The row of a panel that shows one control and changes it.
local LineEditor = require "carom.ui.line_editor"
local native = require "carom.native"
local rect = require "carom.ui.rect"
local scale = require "carom.viewer.slider_scale"
local text = require "carom.text"
local theme = require "carom.ui.theme"

local LABEL_WIDTH, FIELD_WIDTH, RESET_WIDTH, UNITS_PER_OWN_STEP = 104, 60, 14, 4
local SLIDER_HELP = "Shift drags finely. The left and right arrows step. A typed value may be a sum: 180*0.0254"
local COLORS = { "red", "orange", "yellow", "green", "cyan", "blue", "purple", "magenta", "black" }

---@param value? carom.Setting
---@return string
local function shown(value)
  if value == nil then return "as shot" end
  if type(value) ~= "number" then return text.line(tostring(value)) end
  local size = math.abs(value)
  if size >= 1e4 and size < 1e6 then return ("%.0f"):format(value) end
  if size >= 1e6 or size > 0 and size < 1e-4 then return (("%.2g"):format(value):gsub("e%+?(%-?)0?", "e%1")) end
  return size < 1 and (("%.5f"):format(value):gsub("%.?0*$", "")) or ("%.5g"):format(value)
end

---@param ui carom.Ui
---@param viewer carom.Viewer
---@param control carom.Control
---@param place carom.Rect
---@param value? carom.Setting
local function field(ui, viewer, control, place, value)
  local id = control.name .. ":text"
  local style = { align = type(value) == "number" and 1 or 0.5 }
  if value == nil or value == "none" then style.color = theme.dim end
  if not ui:field(id, place, shown(value), style) then return end
  local written = type(value) == "number" and text.number(value) or tostring(value)
  ui.typing = {
    id = id,
    editor = LineEditor.new(value == nil and "" or written, true),
    accept = function(typed) viewer:change(control, typed:match("^%s*(.-)%s*$")) end,
  }
end

---@param ui carom.Ui
---@param viewer carom.Viewer
---@param control carom.Control
---@param place carom.Rect
---@param value? carom.Setting
local function slider(ui, viewer, control, place, value)
  local track, box = rect.split(place, place.width - FIELD_WIDTH)
  local run = viewer.session.run
  local range = scale.of(control, run.written[control.name])
  local color = run.controls.changed[control.name] == nil and theme.accent or theme.changed
  track.width = track.width - 3
  local share, units = ui:slider(control.name, track, scale.share(range, value), color, true)
  local wanted = share and scale.value(range, share) or value
  if units then
    ui.drag.start = ui.drag.start or value
    local steps = math.floor(units / (range.step and UNITS_PER_OWN_STEP or 1) + 0.5)
    wanted = scale.nudged(control, range, ui.drag.start, steps)
  elseif not ui.held and ui:is_over(rect.new(ui.free.x, place.y, ui.free.width, place.height)) then
    ui.wants_steps = true
    wanted = scale.nudged(control, range, value, ui.steps * ((ui.shift or range.step) and 1 or 10))
  end
  if wanted ~= value then viewer:change(control, wanted) end
  field(ui, viewer, control, box, wanted)
end

---@param ui carom.Ui
---@param viewer carom.Viewer
---@param control carom.Control
---@param place carom.Rect
---@param value? carom.Setting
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
---@param value? carom.Setting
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
---@param value? carom.Setting
local function control_row(ui, viewer, control, value)
  local changed = viewer.session.run.controls.changed[control.name] ~= nil
  local own_row = ui.surface:measure(control.label) > LABEL_WIDTH and ui:row(theme.line)
  local row = ui:row()
  local label, rest = rect.split(row, LABEL_WIDTH)
  local place, reset = rect.split(rest, rest.width - RESET_WIDTH + 4)
  ui.surface:text(own_row or label, text.line(control.label), { color = changed and theme.changed or nil })
  local widget = control.choices and chooser or WIDGETS[control.type]
  widget(ui, viewer, control, place, value)
  if ui:is_over(row) or own_row and ui:is_over(own_row) then
    local unit = (control.unit or "") ~= "" and " (" .. control.unit .. ")" or ""
    local footer = widget == slider and SLIDER_HELP or nil
    ui.tooltip = { beside = row, title = text.line(control.name) .. unit, body = control.help, footer = footer }
  end
  reset.width = RESET_WIDTH + 2
  if changed and ui:cross(control.name .. ":reset", reset) then viewer:change(control, nil) end
end

return control_row
