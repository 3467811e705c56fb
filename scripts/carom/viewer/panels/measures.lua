-- The panel that plots what `world:measure` has noted. It appears with the first measure.
local measures = require "carom.measures"
local plot = require "carom.plot"
local rect = require "carom.ui.rect"
local text = require "carom.text"
local theme = require "carom.ui.theme"

local CHART_HEIGHT, CHART_WIDTH, MOST_MEASURES = 128, 290, 48
local NUMBER_WIDTH, HEADINGS = 54, { "count", "mean", "last" }

---A name and three numbers.
---@param ui carom.Ui
---@param line carom.Rect
---@param name string
---@param color carom.Color of the name
---@param cells string[]
local function table_row(ui, line, name, color, cells)
  local cell, rest = rect.split(line, line.width - #cells * NUMBER_WIDTH)
  ui.surface:text(cell, name, { color = color })
  for _, written in ipairs(cells) do
    cell, rest = rect.split(rest, NUMBER_WIDTH)
    ui.surface:text(cell, written, { color = cells == HEADINGS and theme.dim or nil, align = 1 })
  end
  line.y = line.y + theme.line
end

---@param value number
---@return string
local function short(value)
  return (("%.3g"):format(value):gsub("^.*e%+0[345]$", ("%.0f"):format(value)))
end

---A chart of the values against the time when they were noted, and beside it a table that is also its legend.
---@param ui carom.Ui
---@param world carom.World
---@param family { title: string, names: string[], members: string[] }
local function family_row(ui, world, family)
  local row = rect.inset(ui:row(math.max(CHART_HEIGHT, (#family.names + 2) * theme.line) + 4), 3, 2)
  local place, line = rect.split(row, CHART_WIDTH)
  place.width, line.y, line.height = place.width - 12, line.y + theme.line, theme.line
  table_row(ui, line, "", theme.dim, HEADINGS)
  local chart = { title = text.line(family.title), x = { label = "time, s", include = 0 }, series = {}, legend = false }
  for number, name in ipairs(family.names) do
    local measure, palette = measures.of(world)[name], plot.ON_DARK.palette
    chart.series[number] = { x = measure.times, y = measure.values }
    table_row(ui, line, text.line(family.members[number] or ""), palette[(number - 1) % #palette + 1],
      { tostring(measure.count), short(measures.mean(measure)), short(measure.values[#measure.values]) })
  end
  plot.draw(ui.surface, place, chart, plot.ON_DARK)
end

---@type carom.PanelKind
return {
  title = "Measures",
  side = "left",
  width = 560,
  applies = function(viewer) return measures.of(viewer.session.run.world)[1] ~= nil end,
  build = function(ui, viewer)
    local world, names = viewer.session.run.world, {}
    local all = measures.of(world)
    for number = 1, math.min(#all, MOST_MEASURES) do
      names[number] = all[number].name
    end
    for _, family in ipairs(measures.families(names)) do
      family_row(ui, world, family)
    end
    if #all > #names then ui:paragraph(("and %d more"):format(#all - #names), { color = theme.dim }) end
  end,
}
