-- Charts: lines with their spread, and heat maps. They are laid out here, and painted by a surface, which is the
-- window's or an SVG file's.
local axis = require "carom.plot.axis"
local rect = require "carom.ui.rect"

local plot = {}

---What a chart is painted on. Its text is 12 units high, and its colours are "#rrggbb" or "#rrggbbaa".
---@class carom.PlotPainter
---@field fill fun(self, rect: carom.Rect, color: string, corner: number)
---@field stroke fun(self, points: number[], color: string, width: number) x and y in turn
---@field band fun(self, columns: number[], color: string) x, top and bottom in turn; fills what lies between
---@field disc fun(self, x: number, y: number, radius: number, color: string)
---@field measure fun(self, text: string, font?: "bold"): number
---@field text fun(self, rect: carom.Rect, text: string, style: carom.TextStyle) one line, cut short to fit

---@alias carom.PlotSurface carom.PlotPainter|carom.Surface

---@class carom.Series
---@field name? string one without a name is left out of the legend
---@field x number[] rising
---@field y (number|false)[] the line has a gap wherever this is not a finite number
---@field low? (number|false)[] with `high`, the spread, which is drawn as a band
---@field high? (number|false)[]
---@field color? integer its place in the palette; by default its place among the series
---@field ghost? boolean drawn faintly and behind the others, as an earlier state of one of them

---@class carom.ChartAxis
---@field label? string
---@field names? string[] what stands at 1, 2, 3 and so on, in place of numbers. A heat map's axes have them.
---@field include? number a value that the axis reaches whatever the data, such as 0

---@class carom.Chart
---@field title? string
---@field x? carom.ChartAxis
---@field y? carom.ChartAxis
---@field series? carom.Series[]
---@field cells? (number|false)[][] makes it a heat map: its rows from the bottom up, each from left to right
---@field legend? false leaves the legend out, where several charts share one

---@class carom.PlotColors
---@field text string
---@field dim string
---@field grid string
---@field palette string[]

---@type carom.PlotColors
plot.ON_DARK = { text = "#e4e9f1", dim = "#97a3b6", grid = "#2b3444",
  palette = { "#4c9aff", "#ffb347", "#6fdc8c", "#ff8a80", "#c69cff", "#5fd7e0", "#f0e36b", "#f79ad3" } }

---@type carom.PlotColors
plot.ON_LIGHT = { text = "#1c2330", dim = "#566175", grid = "#e1e5ec",
  palette = { "#1f6fd0", "#d9730d", "#1d9150", "#cf3a3a", "#8250c8", "#12909c", "#8f7d0a", "#c2468f" } }

local LINE, GAP, SWATCH = 16, 6, 14
local MOST_DOTS = 25

---The colours of a heat map from least to most. They grow lighter all the way, so they also read in grey.
local HEAT = { { 38, 24, 95 }, { 40, 98, 160 }, { 42, 160, 150 }, { 150, 208, 96 }, { 252, 236, 130 } }

---The part of a chart that the data is drawn in.
---@class carom.PlotFrame
---@field area carom.Rect
---@field x carom.Scale
---@field y carom.Scale

---@param frame carom.PlotFrame
---@param value number
---@return number
local function across(frame, value)
  return frame.area.x + frame.area.width * axis.share(frame.x, value)
end

---@param frame carom.PlotFrame
---@param value number
---@return number
local function down(frame, value)
  return frame.area.y + frame.area.height * (1 - axis.share(frame.y, value))
end

---@param lists any[][]
---@param include? number
---@return number min above `max` if the lists hold no finite number
---@return number max
local function range_of(lists, include)
  local min, max = include or math.huge, include or -math.huge
  for _, list in ipairs(lists) do
    for _, value in ipairs(list) do
      if axis.is_finite(value) then min, max = math.min(min, value), math.max(max, value) end
    end
  end
  return min, max
end

---@param chart carom.Chart
---@param which "x"|"y"
---@param most integer steps
---@return carom.Scale
local function scale_of(chart, which, most)
  local options, lists = chart[which] or {}, {}
  if options.names then return axis.named(options.names) end
  for _, series in ipairs(chart.series or {}) do
    for _, field in ipairs(which == "x" and { "x" } or { "y", "low", "high" }) do
      lists[#lists + 1] = series[field]
    end
  end
  local min, max = range_of(lists, options.include)
  return axis.scale(min, max, most, which == "y")
end

---@param surface carom.PlotSurface
---@param scale carom.Scale
---@return number
local function widest_label(surface, scale)
  local widest = 0
  for _, tick in ipairs(scale.ticks) do
    widest = math.max(widest, surface:measure(tick.label))
  end
  return widest
end

---@param colors carom.PlotColors
---@param series carom.Series
---@param number integer
---@return string
local function color_of(colors, series, number)
  return colors.palette[((series.color or number) - 1) % #colors.palette + 1]
end

---Draws the names of the series in as many rows as they need, within the height of `bounds`.
---@param surface carom.PlotSurface
---@param bounds carom.Rect
---@param all carom.Series[]
---@param colors carom.PlotColors
---@return number height that it took
function plot.legend(surface, bounds, all, colors)
  local x, height = math.huge, 0
  for number, series in ipairs(all) do
    if series.name then
      local width = math.min(surface:measure(series.name), bounds.width - SWATCH - GAP)
      if x + SWATCH + GAP + width > bounds.width then
        if height + LINE > bounds.height then break end
        x, height = 0, height + LINE
      end
      local left, top = bounds.x + x, bounds.y + height - LINE
      local color = color_of(colors, series, number) .. (series.ghost and "60" or "")
      surface:fill(rect.new(left, top + LINE / 2 - 1.5, SWATCH, 3), color, 1)
      surface:text(rect.new(left + SWATCH + GAP, top, width, LINE), series.name, { color = colors.text })
      x = x + SWATCH + width + 3 * GAP
    end
  end
  return height
end

---Draws the title, the legend and the label of the Y axis.
---@param surface carom.PlotSurface
---@param bounds carom.Rect
---@param chart carom.Chart
---@param colors carom.PlotColors
---@return number height that they took
local function draw_heading(surface, bounds, chart, colors)
  local height = 0
  local function row(words, style)
    surface:text(rect.new(bounds.x, bounds.y + height, bounds.width, LINE), words, style)
    height = height + LINE
  end
  if chart.title then row(chart.title, { color = colors.text, font = "bold" }) end
  if chart.series and chart.legend ~= false then
    local room = rect.new(bounds.x, bounds.y + height, bounds.width, bounds.height / 3)
    height = height + plot.legend(surface, room, chart.series, colors)
  end
  if chart.y and chart.y.label then row(chart.y.label, { color = colors.dim }) end
  return height
end

---Leaves room around the data for the labels of both axes.
---@param surface carom.PlotSurface
---@param bounds carom.Rect
---@param chart carom.Chart
---@return carom.PlotFrame
local function frame_within(surface, bounds, chart)
  local below = LINE + 5 + (chart.x and chart.x.label and LINE or 0)
  local height = math.max(bounds.height - LINE / 2 - below, 1)
  local y = scale_of(chart, "y", math.min(math.floor(height / (1.2 * LINE)), 7))
  local left = math.min(widest_label(surface, y), bounds.width / 3) + GAP
  local width = math.max(bounds.width - left - 2 * GAP, 1)
  local x = scale_of(chart, "x", math.min(math.floor(width / 30), 10))
  return { area = rect.new(bounds.x + left, bounds.y + LINE / 2, width, height), x = x, y = y }
end

---Labels an upright scale from the bottom, leaving out the ticks whose labels would touch.
---@param surface carom.PlotSurface
---@param column carom.Rect as high as the scale
---@param scale carom.Scale
---@param style carom.TextStyle
local function draw_upright_labels(surface, column, scale, style)
  local clear_above = math.huge
  for _, tick in ipairs(scale.ticks) do
    local top = column.y + column.height * (1 - axis.share(scale, tick.value)) - LINE / 2
    if top + LINE - 3 <= clear_above then
      surface:text(rect.new(column.x, top, column.width, LINE), tick.label, style)
      clear_above = top
    end
  end
end

---Labels every tick, or every second or third where they would touch.
---@param surface carom.PlotSurface
---@param bounds carom.Rect
---@param frame carom.PlotFrame
---@param chart carom.Chart
---@param colors carom.PlotColors
local function draw_labels(surface, bounds, frame, chart, colors)
  local area = frame.area
  local column = rect.new(bounds.x, area.y, area.x - GAP - bounds.x, area.height)
  draw_upright_labels(surface, column, frame.y, { color = colors.dim, align = 1 })
  local ticks, bottom = frame.x.ticks, area.y + area.height + 5
  local pitch = ticks[2] and across(frame, ticks[2].value) - across(frame, ticks[1].value) or area.width
  local widest = math.min(widest_label(surface, frame.x), math.max(pitch - GAP, 80))
  local clear_after = -math.huge
  for number = 1, #ticks, math.max(math.ceil((widest + GAP) / pitch - 1e-9), 1) do
    local width = math.min(surface:measure(ticks[number].label), widest)
    local left = math.min(across(frame, ticks[number].value) - width / 2, bounds.x + bounds.width - width)
    left = math.max(left, bounds.x)
    if left >= clear_after then
      surface:text(rect.new(left, bottom, width, LINE), ticks[number].label, { color = colors.dim })
      clear_after = left + width + GAP / 2
    end
  end
  if chart.x and chart.x.label then
    surface:text(rect.new(area.x, bottom + LINE, area.width, LINE), chart.x.label, { color = colors.dim, align = 0.5 })
  end
end

---@param surface carom.PlotSurface
---@param frame carom.PlotFrame
---@param colors carom.PlotColors
local function draw_grid(surface, frame, colors)
  local area = frame.area
  for _, tick in ipairs(frame.x.ticks) do
    surface:fill(rect.new(across(frame, tick.value) - 0.5, area.y, 1, area.height), colors.grid, 0)
  end
  for _, tick in ipairs(frame.y.ticks) do
    local color = tick.value == 0 and colors.dim or colors.grid
    surface:fill(rect.new(area.x, down(frame, tick.value) - 0.5, area.width, 1), color, 0)
  end
end

---Splits a series at its gaps.
---@param frame carom.PlotFrame
---@param xs number[]
---@param lists (number|false)[][] what to place at each x
---@return number[][] stretches in each, an x and then a y for each list, in turn, in the surface's units
local function stretches_of(frame, xs, lists)
  local stretches, current = {}, nil
  for at, x in ipairs(xs) do
    if axis.is_finite(x) and axis.is_finite(lists[1][at]) and axis.is_finite(lists[#lists][at]) then
      if not current then
        current = {}
        stretches[#stretches + 1] = current
      end
      current[#current + 1] = across(frame, x)
      for _, list in ipairs(lists) do
        current[#current + 1] = down(frame, list[at] --[[@as number]])
      end
    else
      current = nil
    end
  end
  return stretches
end

---@param surface carom.PlotSurface
---@param frame carom.PlotFrame
---@param series carom.Series
---@param color string
local function draw_spread(surface, frame, series, color)
  for _, columns in ipairs(stretches_of(frame, series.x, { series.high, series.low })) do
    local x, top, bottom = table.unpack(columns, 1, 3)
    surface:band(#columns > 3 and columns or { x - 3, top, bottom, x + 3, top, bottom }, color .. "30")
  end
end

---@param surface carom.PlotSurface
---@param frame carom.PlotFrame
---@param series carom.Series
---@param color string
local function draw_line(surface, frame, series, color)
  if series.ghost then color = color .. "60" end
  local dotted = not series.ghost and #series.x <= math.min(MOST_DOTS, frame.area.width / 20)
  for _, points in ipairs(stretches_of(frame, series.x, { series.y })) do
    if #points > 2 then surface:stroke(points, color, series.ghost and 1.25 or 1.75) end
    for at = 1, (dotted or #points == 2) and #points or 0, 2 do
      surface:disc(points[at], points[at + 1], 2.5, color)
    end
  end
end

---@param surface carom.PlotSurface
---@param frame carom.PlotFrame
---@param all carom.Series[]
---@param colors carom.PlotColors
local function draw_series(surface, frame, all, colors)
  for number, series in ipairs(all) do
    local color = color_of(colors, series, number)
    if series.ghost then
      draw_line(surface, frame, series, color)
    elseif series.low and series.high then
      draw_spread(surface, frame, series, color)
    end
  end
  for number, series in ipairs(all) do
    if not series.ghost then draw_line(surface, frame, series, color_of(colors, series, number)) end
  end
end

---@param share number from 0 to 1
---@return string
function plot.heat_color(share)
  local place = share * (#HEAT - 1)
  local stop = math.min(math.floor(place), #HEAT - 2)
  local channels = {}
  for channel, from in ipairs(HEAT[stop + 1]) do
    channels[channel] = math.floor(from + (HEAT[stop + 2][channel] - from) * (place - stop) + 0.5)
  end
  return ("#%02x%02x%02x"):format(table.unpack(channels))
end

---A cell shows its number where all of them fit. One without a number is left empty.
---@param surface carom.PlotSurface
---@param frame carom.PlotFrame
---@param cells (number|false)[][]
---@param heat carom.Scale
local function draw_cells(surface, frame, cells, heat)
  local width, height = frame.area.width / #frame.x.ticks, frame.area.height / #frame.y.ticks
  local numbered = height >= LINE and width >= surface:measure "-0.0000" + 2
  for row, values in ipairs(cells) do
    for column, value in ipairs(values) do
      if axis.is_finite(value) then
        local share = axis.share(heat, value --[[@as number]])
        local cell = rect.new(across(frame, column - 0.5), down(frame, row + 0.5), width, height)
        surface:fill(cell, plot.heat_color(share), 0)
        local label = (math.abs(value --[[@as number]]) >= 1000 and "%.6g" or "%.3g"):format(value)
        if numbered and surface:measure(label) <= width then
          surface:text(cell, label, { color = share > 0.5 and "#10141c" or "#ffffff", align = 0.5 })
        end
      end
    end
  end
end

---The bar beside a heat map that says what its colours mean.
---@param surface carom.PlotSurface
---@param bar carom.Rect
---@param heat carom.Scale
---@param colors carom.PlotColors
local function draw_heat_key(surface, bar, heat, colors)
  local slices = 48
  for slice = 1, slices do
    local part = rect.new(bar.x, bar.y + bar.height * (1 - slice / slices), bar.width, bar.height / slices)
    surface:fill(part, plot.heat_color((slice - 0.5) / slices), 0)
  end
  local column = rect.new(bar.x + bar.width + GAP, bar.y, widest_label(surface, heat), bar.height)
  draw_upright_labels(surface, column, heat, { color = colors.dim })
end

---@param surface carom.PlotSurface
---@param bounds carom.Rect
---@param chart carom.Chart
---@param colors carom.PlotColors
local function draw_heat_map(surface, bounds, chart, colors)
  local min, max = range_of(chart.cells)
  local heat = axis.scale(min, max, math.min(math.floor(bounds.height / (3 * LINE)), 7), true)
  local map, key = rect.split(bounds, bounds.width - SWATCH - 2 * GAP - widest_label(surface, heat))
  local frame = frame_within(surface, map, chart)
  draw_cells(surface, frame, chart.cells, heat)
  draw_labels(surface, map, frame, chart, colors)
  draw_heat_key(surface, rect.new(key.x + GAP, frame.area.y, SWATCH, frame.area.height), heat, colors)
end

---Draws a chart, and nothing outside `bounds`. It reads well from about 160 by 90 units.
---@param surface carom.PlotSurface
---@param bounds carom.Rect
---@param chart carom.Chart
---@param colors carom.PlotColors
function plot.draw(surface, bounds, chart, colors)
  local heading = draw_heading(surface, bounds, chart, colors)
  bounds = rect.new(bounds.x, bounds.y + heading, bounds.width, bounds.height - heading)
  if chart.cells then return draw_heat_map(surface, bounds, chart, colors) end
  local frame = frame_within(surface, bounds, chart)
  draw_grid(surface, frame, colors)
  draw_labels(surface, bounds, frame, chart, colors)
  draw_series(surface, frame, chart.series or {}, colors)
end

return plot
