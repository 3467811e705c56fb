-- The panel of the chosen weapon's range card, beside its own earlier curves and those of other weapons.
local control_row = require "carom.viewer.control_row"
local copy = require "carom.copy"
local native = require "carom.native"
local plot = require "carom.plot"
local range_card = require "carom.viewer.range_card"
local rect = require "carom.ui.rect"
local table_text = require "carom.scenario.table_text"
local text = require "carom.text"
local theme = require "carom.ui.theme"
local trails = require "carom.viewer.trails"

local COLUMNS, CHART_HEIGHT, GHOSTS_KEPT, SAME_EDIT_SECONDS = 3, 126, 2, 0.6

---Ghosts take the last colour, which is white: a faint blue would be lost on the panel.
---@type carom.PlotColors
local COLORS = copy(plot.ON_DARK)
COLORS.palette = copy(COLORS.palette)
table.insert(COLORS.palette, "#ffffff")

---@type carom.Control
local DISTANCE = {
  name = "distance", label = "as far as", type = "number", min = 1, max = 5000, default = 100, unit = "m",
  help = "How far the card goes. The weapon is fired level, with nothing in its way and no hook.",
}

---@class carom.Curves
---@field trial carom.RangeTrial
---@field signature string of the trial
---@field distance? number that `card` goes to
---@field card? carom.RangeCard

---@class carom.RangeState
---@field kind? string
---@field distance number
---@field compared table<string, boolean>
---@field curves table<string, carom.Curves> by weapon
---@field ghosts carom.Curves[] the chosen weapon's, from before the latest edits
---@field edited_at number
---@field dragging? boolean the drag that made the latest edit goes on

---The level direction of the weapon's latest shot.
---@param world carom.World
---@param kind string
---@return carom.Vec3?
local function heading_of(world, kind)
  local shot = trails.latest(world, kind)
  local level = shot and shot.velocity * native.new_vec3(1, 0, 1)
  return level and level:length() > 0 and level:normalized() or nil
end

---@param state carom.RangeState
---@param world carom.World
---@param kind string
---@param heading? carom.Vec3
---@return carom.Curves? replaced
local function refresh(state, world, kind, heading)
  local trial, old = range_card.trial(world, kind, heading), state.curves[kind]
  local signature = table_text(trial)
  if old and old.signature == signature then return nil end
  state.curves[kind] = { trial = trial, signature = signature }
  return old
end

---A drag, or a run of key presses, leaves one ghost: the curves from before it began.
---@param ui carom.Ui
---@param viewer carom.Viewer
---@param state carom.RangeState
---@param kind string
local function update(ui, viewer, state, kind)
  local world = viewer.session.run.world
  local heading = heading_of(world, kind)
  local replaced = refresh(state, world, kind, heading)
  if state.kind ~= kind then
    state.kind, state.ghosts, state.distance = kind, {}, range_card.usual_distance(state.curves[kind].trial)
  elseif replaced then
    if not state.dragging and viewer.now - state.edited_at > SAME_EDIT_SECONDS then
      state.ghosts = { replaced, table.unpack(state.ghosts, 1, GHOSTS_KEPT - 1) }
    end
    state.edited_at, state.dragging = viewer.now, true
  end
  state.dragging = state.dragging and ui.held ~= nil
  for _, other in ipairs(viewer.session.run.controls:kinds()) do
    if state.compared[other] and other ~= kind then refresh(state, world, other, heading) end
  end
end

---@param state carom.RangeState
---@param kinds string[]
---@return { card: carom.RangeCard, name: string?, color: integer, ghost: boolean? }[] lines the chosen weapon's first
local function lines_of(state, kinds)
  local lines = {}
  local function add(curves, line)
    if curves.distance ~= state.distance then
      curves.card, curves.distance = range_card.measure(curves.trial, state.distance), state.distance
    end
    line.card, lines[#lines + 1] = curves.card, line
  end
  add(state.curves[state.kind], { name = text.line(state.kind), color = 1 })
  for _, kind in ipairs(kinds) do
    if state.compared[kind] and kind ~= state.kind then
      add(state.curves[kind], { name = text.line(kind), color = #lines + 1 })
    end
  end
  for number, ghost in ipairs(state.ghosts) do
    add(ghost, { name = number == 1 and "before" or nil, color = #COLORS.palette, ghost = true })
  end
  return lines
end

---The chosen weapon's numbers at the far end of the card, or as far as it gets.
---@param ui carom.Ui
---@param cell carom.Rect
---@param card carom.RangeCard
local function readings(ui, cell, card)
  local last, row = #card.distance, rect.new(cell.x, cell.y, cell.width, theme.line)
  while not card.time[last] do
    last = last - 1
  end
  local title = last < #card.distance and "ends after %.4g m" or "at %.4g m"
  ui.surface:text(row, title:format(card.distance[last]), { font = "bold" })
  for _, quantity in ipairs(range_card.QUANTITIES) do
    local value = card[quantity.name][last]
    row.y = row.y + theme.line
    local form = quantity.unit and math.abs(value) < 10 and "%.3f" or "%.1f"
    local digits = form:format(value):gsub("^%-(0%.0*)$", "%1")
    ui:reading(row, quantity.name, digits .. (quantity.unit and " " .. quantity.unit or ""))
  end
end

---@param ui carom.Ui
---@param lines table[]
local function charts(ui, lines)
  local row
  for number, quantity in ipairs(range_card.QUANTITIES) do
    local column, series = (number - 1) % COLUMNS + 1, {}
    row = column == 1 and ui:row(CHART_HEIGHT) or row
    for at, line in ipairs(lines) do
      series[at] = { x = line.card.distance, y = line.card[quantity.name], color = line.color, ghost = line.ghost }
    end
    local title = quantity.name .. (quantity.unit and ", " .. quantity.unit or "")
    local chart = { title = title, legend = false, series = series }
    chart.y = { include = quantity.name ~= "speed" and 0 or nil }
    plot.draw(ui.surface, rect.inset(rect.column(row, column, COLUMNS), 3, 3), chart, COLORS)
  end
  readings(ui, rect.inset(rect.column(row, COLUMNS, COLUMNS), 8, 2.5), lines[1].card)
  local legend, corner = rect.split(rect.new(ui.free.x, ui.free.y, ui.free.width, 64), ui.free.width - 130)
  corner.height = theme.line - 1
  ui.surface:text(corner, "against distance, m", { color = theme.dim, align = 1 })
  ui:row(plot.legend(ui.surface, legend, lines, COLORS) + 2)
end

---@param ui carom.Ui
---@param viewer carom.Viewer
local function build(ui, viewer)
  local kinds = viewer.session.run.controls:kinds()
  local kind = viewer.weapon:among(kinds)
  if not kind then return ui:paragraph("No projectiles.", { color = theme.dim }) end
  local state = viewer.panel_state.Range or { compared = {}, curves = {}, ghosts = {}, edited_at = -math.huge }
  viewer.panel_state.Range = state
  update(ui, viewer, state, kind)
  charts(ui, lines_of(state, kinds))
  control_row.own(ui, viewer, DISTANCE, state.distance, function(distance) state.distance = distance end)
  local others = {}
  for _, other in ipairs(kinds) do
    others[#others + 1] = other ~= kind and other or nil
  end
  if others[1] then ui:heading("Compare with") end
  local clicked = ui:buttons("compare", others, state.compared)
  if clicked then state.compared[clicked] = not state.compared[clicked] end
end

---@type carom.PanelKind
return { title = "Range card", side = "left", width = 560, closable = true, build = build }
