-- What a sweep measured, as a table for the terminal, as CSV and as charts.
local measures = require "carom.measures"
local text = require "carom.text"

local results = {}

---@alias carom.SweepRows table<string, carom.Tally>[]

local STATISTICS = { "mean", "min", "max", "count" }

results.IS_STATISTIC = { mean = true, min = true, max = true, count = true }

---@param tally? carom.Tally
---@param statistic string "mean", "min", "max" or "count"
---@return number? value nil where nothing was noted to have one
function results.statistic(tally, statistic)
  if not tally then return statistic == "count" and 0 or nil end
  return statistic == "mean" and measures.mean(tally) or tally[statistic]
end

---@param rows carom.SweepRows
---@return string[] names of the measures that any row has, in order
function results.measure_names(rows)
  local names = {}
  for _, row in ipairs(rows) do
    for name in pairs(row) do
      names[name] = true
    end
  end
  return text.sorted_keys(names)
end

---@param grid carom.Grid
---@param rows carom.SweepRows
---@param names string[] of measures
---@param format fun(value: number?): string
---@return string[][] lines the heading first
local function cells_of(grid, rows, names, format)
  local lines = {}
  for row = 0, #rows do
    local cells, places = {}, row > 0 and grid:places(row)
    for number, varied in ipairs(grid.varied) do
      cells[number] = places and varied.values[places[number]] or varied.name
    end
    for _, name in ipairs(names) do
      for _, statistic in ipairs(STATISTICS) do
        cells[#cells + 1] = places and format(results.statistic(rows[row][name], statistic)) or name .. "." .. statistic
      end
    end
    lines[row + 1] = cells
  end
  return lines
end

---Right-aligns the columns.
---@param lines string[][]
---@return string
local function aligned(lines)
  local widths, printed = {}, {}
  for _, cells in ipairs(lines) do
    for column, cell in ipairs(cells) do
      cells[column] = text.line(cell)
      widths[column] = math.max(widths[column] or 0, utf8.len(cells[column]))
    end
  end
  for number, cells in ipairs(lines) do
    for column, cell in ipairs(cells) do
      cells[column] = (" "):rep(widths[column] - utf8.len(cell)) .. cell
    end
    printed[number] = table.concat(cells, "  ") .. "\n"
  end
  return table.concat(printed)
end

---@param grid carom.Grid
---@param rows carom.SweepRows
---@param is_narrow? boolean for a terminal, where one table of several measures would wrap: each gets its own
---@return string
function results.table(grid, rows, is_narrow)
  local function written(value)
    return value and (math.type(value) == "integer" and "%d" or "%.6g"):format(value) or "-"
  end
  local names, tables = results.measure_names(rows), {}
  if not (is_narrow and names[1]) then return aligned(cells_of(grid, rows, names, written)) end
  for number, name in ipairs(names) do
    local lines = cells_of(grid, rows, { name }, written)
    table.move(STATISTICS, 1, #STATISTICS, #grid.varied + 1, lines[1])
    tables[number] = text.line(name) .. "\n" .. aligned(lines)
  end
  return table.concat(tables, "\n")
end

---@param grid carom.Grid
---@param rows carom.SweepRows
---@return string
function results.csv(grid, rows)
  local function written(value) return value and text.number(value) or "" end
  local lines = {}
  for number, cells in ipairs(cells_of(grid, rows, results.measure_names(rows), written)) do
    for column, cell in ipairs(cells) do
      cells[column] = text.csv(cell)
    end
    lines[number] = table.concat(cells, ",") .. "\n"
  end
  return table.concat(lines)
end

---Which of the varied names a chart has for axes: those that take more than one value.
---@param grid carom.Grid
---@return integer[] axes their numbers
function results.axes(grid)
  local axes = {}
  for number, varied in ipairs(grid.varied) do
    axes[#axes + 1] = varied.values[2] and number or nil
  end
  return axes[1] and axes or { grid.varied[1] and 1 }
end

---Numbers stand at their own values on an axis. Anything else stands in the order given.
---@param varied carom.Varied
---@return carom.ChartAxis axis
---@return number[] positions of its values
local function line_axis(varied)
  local numbers, places, are_numbers = {}, {}, true
  for place, value in ipairs(varied.values) do
    numbers[place], places[place] = tonumber(value), place
    are_numbers = are_numbers and numbers[place] ~= nil
  end
  local axis = { label = varied.name, names = not are_numbers and varied.values or nil }
  return axis, are_numbers and numbers or places
end

---@param grid carom.Grid
---@param rows carom.SweepRows
---@param along integer the varied name's number
---@return carom.Chart[]
local function line_charts(grid, rows, along)
  local axis, positions = line_axis(grid.varied[along])
  local points, charts = {}, {}
  for row, tallies in ipairs(rows) do
    points[row] = { x = positions[grid:places(row)[along]], row = row, tallies = tallies }
  end
  table.sort(points, function(a, b) return a.x < b.x or a.x == b.x and a.row < b.row end)
  for number, family in ipairs(measures.families(results.measure_names(rows))) do
    local chart = { title = family.title, x = axis, y = { label = "mean" }, series = {} }
    for member, name in ipairs(family.names) do
      local series = { name = family.members[member], x = {}, y = {}, low = {}, high = {} }
      for at, point in ipairs(points) do
        local tally = point.tallies[name] or false
        series.x[at], series.y[at] = point.x, tally and measures.mean(tally)
        series.low[at], series.high[at] = tally and tally.min, tally and tally.max
        if tally and tally.min < tally.max then chart.y.label = "mean, in a band from the least to the most" end
      end
      chart.series[member] = series
    end
    charts[number] = chart
  end
  return charts
end

---@param grid carom.Grid
---@param rows carom.SweepRows
---@param name string a measure's
---@param axes integer[]
---@return carom.Chart
local function heat_map(grid, rows, name, axes)
  local across, up, cells = grid.varied[axes[1]], grid.varied[axes[2]], {}
  for y = 1, #up.values do
    cells[y] = {}
    for x = 1, #across.values do
      cells[y][x] = false
    end
  end
  for row, tallies in ipairs(rows) do
    local places = grid:places(row)
    cells[places[axes[2]]][places[axes[1]]] = results.statistic(tallies[name], "mean") or false
  end
  return {
    title = name .. ", mean", cells = cells,
    x = { label = across.name, names = across.values }, y = { label = up.name, names = up.values },
  }
end

---Lines where one name varies, and a heat map of each measure where two do.
---@param grid carom.Grid
---@param rows carom.SweepRows
---@return carom.Chart[]
function results.charts(grid, rows)
  local axes, charts = results.axes(grid), {}
  if #axes == 1 then return line_charts(grid, rows, axes[1]) end
  for number, name in ipairs(results.measure_names(rows)) do
    charts[number] = heat_map(grid, rows, name, axes)
  end
  return charts
end

return results
