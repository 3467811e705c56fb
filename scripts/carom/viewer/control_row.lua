-- The row of a panel that shows one control and changes it. A rule that is a table has its own rows under that.
local Controls = require "carom.scenario.controls"
local LineEditor = require "carom.ui.line_editor"
local curve = require "carom.scenario.curve"
local native = require "carom.native"
local rect = require "carom.ui.rect"
local scale = require "carom.viewer.slider_scale"
local text = require "carom.text"
local theme = require "carom.ui.theme"

local control_row = {}

local LABEL_WIDTH, FIELD_WIDTH, RESET_WIDTH, UNITS_PER_OWN_STEP = 104, 60, 14, 4
local ADD_WIDTH, MOST_ROWS_UNFOLDED = 46, 8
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

---A control as one row shows it.
---@class carom.ControlRow
---@field control carom.Control
---@field value? carom.Setting
---@field usual? carom.Setting what the slider's range is built around
---@field range? carom.SliderRange in place of that
---@field changed? boolean
---@field choices? carom.Setting[] to step through
---@field change fun(value?: carom.Setting) takes a value, its text, or nil for the scenario's own

---@param ui carom.Ui
---@param row carom.ControlRow
---@param place carom.Rect
local function field(ui, row, place)
  local id, value = row.control.name .. ":text", row.value
  local color = (value == nil or value == "none") and theme.dim or nil
  local style = { align = type(value) == "number" and 1 or 0.5, color = color }
  local rows = row.control.columns and curve.read(value)
  if not ui:field(id, place, rows and (rows[2] and #rows .. " rows" or "1 row") or shown(value), style) then return end
  local written = type(value) == "number" and text.number(value) or tostring(value)
  ui.typing = {
    id = id,
    editor = LineEditor.new(value == nil and "" or written, true),
    accept = function(typed) row.change(typed:match("^%s*(.-)%s*$")) end,
  }
end

---@param ui carom.Ui
---@param row carom.ControlRow
---@param place carom.Rect
local function slider(ui, row, place)
  local control, value, range = row.control, row.value, row.range or scale.of(row.control, row.usual)
  local track, box = rect.split(place, place.width - FIELD_WIDTH)
  track.width = track.width - 3
  local color = row.changed and theme.changed or theme.accent
  local share, units = ui:slider(control.name, track, scale.share(range, value), color, true)
  if share then
    row.value = scale.value(range, share)
  elseif units then
    ui.drag.start = ui.drag.start or value
    local steps = math.floor(units / (range.step and UNITS_PER_OWN_STEP or 1) + 0.5)
    row.value = scale.nudged(control, range, ui.drag.start, steps)
  end
  if not ui.down and ui:is_over(rect.new(ui.free.x, place.y, ui.free.width, place.height)) then
    ui.wants_steps = true
    row.value = scale.nudged(control, range, row.value, ui.steps * ((ui.shift or range.step) and 1 or 10))
  end
  if row.value ~= value then row.change(row.value) end
  field(ui, row, box)
end

---@param ui carom.Ui
---@param row carom.ControlRow
---@param place carom.Rect
local function chooser(ui, row, place)
  local name, choices, at = row.control.name, row.choices, 0
  if not choices then return field(ui, row, place) end
  for number, choice in ipairs(choices) do
    if choice == row.value then at = number end
  end
  local less, rest = rect.split(place, 20)
  local box, more = rect.split(rest, rest.width - 20)
  if ui:button(name .. ":<", less, "<") then row.change(choices[(at - 2) % #choices + 1]) end
  if ui:button(name .. ":>", more, ">") then row.change(choices[at % #choices + 1]) end
  field(ui, row, rect.inset(box, 3))
end

---@param ui carom.Ui
---@param row carom.ControlRow
---@param place carom.Rect
local function toggle(ui, row, place)
  local switch, box = rect.split(place, place.width - FIELD_WIDTH)
  local on = ui:checkbox(row.control.name, switch, "", row.value == true)
  if on ~= (row.value == true) then row.change(on) end
  field(ui, row, box)
end

---A table's next row goes on as the last two did, and changes nothing until it is edited.
---@param control carom.Control
---@param rows number[][]
---@return number[]
local function next_row(control, rows)
  local last, before = rows[#rows], rows[#rows - 1] or { 0 }
  if not last then return control.first_row end
  return { tonumber(("%.12g"):format(last[1] == 0 and 1 or 2 * last[1] - before[1])), last[2] }
end

---@param ui carom.Ui
---@param row carom.ControlRow
---@param place carom.Rect
local function table_head(ui, row, place)
  local rest, button = rect.split(place, place.width - ADD_WIDTH)
  rest.width = rest.width - 3
  chooser(ui, row, rest)
  if not ui:button(row.control.name .. ":add", button, "+ Row") then return end
  local rows = curve.read(row.value) or {}
  rows[#rows + 1] = next_row(row.control, rows)
  row.change(curve.write(rows))
end

---@param ui carom.Ui
---@param row carom.ControlRow of the whole table
---@param rows number[][]
---@param number integer
---@param range carom.SliderRange of the second column
local function table_row(ui, row, rows, number, range)
  local name, line = ("%s:%d"):format(row.control.name, number), ui:row()
  local function cell(column)
    local control = { name = ("%s:%s"):format(name, row.control.columns[column]), type = "number", min = 0 }
    local function change(given)
      local edited = table.move(rows, 1, #rows, 1, {})
      edited[number] = { table.unpack(rows[number]) }
      edited[number][column] = Controls.convert(control, given) or given
      row.change(curve.write(edited))
    end
    return { control = control, value = rows[number][column], range = range, changed = row.changed, change = change }
  end
  local left, rest = rect.split(line, LABEL_WIDTH)
  local place, remove = rect.split(rest, rest.width - RESET_WIDTH + 4)
  field(ui, cell(1), rect.inset(left, (LABEL_WIDTH - FIELD_WIDTH) / 2))
  slider(ui, cell(2), place)
  remove.width = RESET_WIDTH + 2
  if not ui:cross(name .. ":remove", remove) then return end
  local others = table.move(rows, number + 1, #rows, number, table.move(rows, 1, number - 1, 1, {}))
  row.change(others[1] and curve.write(others) or (row.control.choices or { "none" })[1])
end

---A long table is folded at first.
---@param ui carom.Ui
---@param row carom.ControlRow
---@param unfolded table<string, boolean> by the control's name
local function table_rows(ui, row, unfolded)
  local name, rows, range = row.control.name, curve.read(row.value), { min = 0, max = 1, power = 1 }
  if not rows then return end
  if #rows > MOST_ROWS_UNFOLDED then
    unfolded[name] = ui:checkbox(name .. ":unfold", rect.inset(ui:row(), 22), "Show the rows", unfolded[name] or false)
    if not unfolded[name] then return end
  end
  for _, usual in ipairs(curve.read(row.usual) or {}) do
    range.max = math.max(range.max, math.ceil(usual[2]))
  end
  local left, right = rect.split(ui:row(theme.line - 2), LABEL_WIDTH)
  left.width = (LABEL_WIDTH + FIELD_WIDTH) / 2 - 5
  ui.surface:text(left, row.control.columns[1], { color = theme.dim, align = 1 })
  ui.surface:text(rect.inset(right, RESET_WIDTH + 1), row.control.columns[2], { color = theme.dim, align = 1 })
  for number = 1, #rows do
    table_row(ui, row, rows, number, range)
  end
end

local WIDGETS = { number = slider, integer = slider, boolean = toggle, string = chooser }

---@param ui carom.Ui
---@param row carom.ControlRow
local function build(ui, row)
  local control = row.control
  local own_line = ui.surface:measure(control.label) > LABEL_WIDTH and ui:row(theme.line)
  local line = ui:row()
  local label, rest = rect.split(line, LABEL_WIDTH)
  local place, reset = rect.split(rest, rest.width - RESET_WIDTH + 4)
  ui.surface:text(own_line or label, text.line(control.label), { color = row.changed and theme.changed or nil })
  local widget = control.columns and table_head or row.choices and chooser or WIDGETS[control.type]
  widget(ui, row, place)
  if ui:is_over(line) or own_line and ui:is_over(own_line) then
    local unit = (control.unit or "") ~= "" and " (" .. control.unit .. ")" or ""
    local footer = widget == slider and SLIDER_HELP or nil
    ui.tooltip = { beside = line, title = text.line(control.name) .. unit, body = control.help, footer = footer }
  end
  reset.width = RESET_WIDTH + 2
  if row.changed and ui:cross(control.name .. ":reset", reset) then row.change(nil) end
end

---One of the run's controls.
---@param ui carom.Ui
---@param viewer carom.Viewer
---@param control carom.Control
---@param rules? table its projectile's, where the caller has them
function control_row.of_run(ui, viewer, control, rules)
  local run = viewer.session.run
  local suggested = control.label == "color" and COLORS or control.label == "layer" and native.layer_names(run.world)
  local row = {
    control = control, value = run.controls:value(control, rules), usual = run.written[control.name],
    changed = run.controls.changed[control.name] ~= nil, choices = control.choices or control.kind and suggested or nil,
    change = function(value) viewer:change(control, value) end,
  }
  build(ui, row)
  if not control.columns then return end
  viewer.panel_state.Tables = viewer.panel_state.Tables or {}
  table_rows(ui, row, viewer.panel_state.Tables)
end

---A number of the viewer's own, which the run never hears of.
---@param ui carom.Ui
---@param viewer carom.Viewer
---@param control carom.Control
---@param value number
---@param set fun(value: number)
function control_row.own(ui, viewer, control, value, set)
  local function change(given)
    local number, problem = Controls.convert(control, given)
    if problem then return viewer:notify(problem, "bad") end
    set(number --[[@as number]])
  end
  build(ui, { control = control, value = value, usual = control.default or control.min, change = change })
end

return control_row
