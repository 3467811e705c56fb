-- The panel that plots what `world:measure` has noted. It appears with the first measure.
local measures = require "carom.measures"
local plot = require "carom.plot"
local rect = require "carom.ui.rect"
local theme = require "carom.ui.theme"

local CHART_HEIGHT, MOST_CHARTS = 124, 24

---@param ui carom.Ui
---@param cell carom.Rect
---@param measure carom.Measure
local function chart(ui, cell, measure)
  plot.draw(ui.surface, rect.new(cell.x, cell.y, cell.width, CHART_HEIGHT), measures.chart(measure), plot.ON_DARK)
  ui:reading(rect.new(cell.x, cell.y + CHART_HEIGHT, cell.width, theme.line), ("%d noted"):format(measure.count),
    ("mean %.4g, last %.4g"):format(measures.mean(measure), measure.values[#measure.values]))
end

---@type carom.PanelKind
return {
  title = "Measures",
  side = "left",
  width = 560,
  applies = function(viewer) return measures.of(viewer.session.run.world)[1] ~= nil end,
  build = function(ui, viewer)
    local all, row = measures.of(viewer.session.run.world), nil
    local columns = math.min(#all, 2)
    for number = 1, math.min(#all, MOST_CHARTS) do
      local column = (number - 1) % columns + 1
      row = column == 1 and ui:row(CHART_HEIGHT + theme.line + 6) or row
      chart(ui, rect.inset(rect.column(row, column, columns), 9, 2), all[number])
    end
    if #all > MOST_CHARTS then ui:paragraph(("and %d more"):format(#all - MOST_CHARTS), { color = theme.dim }) end
  end,
}
