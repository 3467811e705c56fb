require "carom"
local axis = require "carom.plot.axis"
local plot = require "carom.plot"
local svg = require "carom.plot.svg"

-- Draws a chart on a surface that keeps what it is given. Each character is 7 units wide.
local function paint(chart, width, height)
  local painted = { texts = {}, lines = {}, bands = {}, fills = {} }
  local surface = { disc = function() end }
  function surface.measure(_, words) return 7 * #words end
  function surface.fill(_, area, color) table.insert(painted.fills, { area = area, color = color }) end
  function surface.stroke(_, points) table.insert(painted.lines, points) end
  function surface.band(_, columns) table.insert(painted.bands, columns) end
  function surface.text(_, area, words, style)
    local length = math.min(7 * #words, area.width)
    local left, middle = area.x + (area.width - length) * (style.align or 0), area.y + area.height / 2
    painted.texts[words] = { words, left = left, right = left + length, top = middle - 6, bottom = middle + 6 }
    table.insert(painted.texts, painted.texts[words])
  end
  plot.draw(surface, { x = 0, y = 0, width = width, height = height }, chart, plot.ON_DARK)
  return painted
end

local function labels(...)
  local words = {}
  for number, tick in ipairs(axis.scale(...).ticks) do
    words[number] = tick.label
  end
  return table.concat(words, " ")
end

describe("a chart", function()
  it("marks its axes at round numbers, which it tells apart", function()
    assert.are.equal("0 20 40 60 80 100", labels(3, 97, 5, true))
    assert.are.equal("20 40 60 80", labels(3, 97, 5))
    assert.are.equal("-0.1 0 0.1 0.2 0.3", labels(-0.1, 0.3, 4))
    assert.are.equal("1000.000 1000.001 1000.002", labels(1000, 1000.002, 2))
    assert.are.equal("1e+09 1.5e+09 2e+09", labels(1e9, 2e9, 2))
    assert.are.equal("4.5 5.0 5.5", labels(5, 5, 2))
  end)

  it("puts a point level with its labels, and breaks the line and the band at a gap", function()
    local series = { x = { 0, 10, 20, 30, 40 }, y = { 1, 3, 0 / 0, 5, 7 } }
    series.low, series.high = { 1, 1, false, 1, 1 }, { 7, 7, false, 7, 7 }
    local painted = paint({ series = { series } }, 300, 300)
    assert.are.same({ 2, 2 }, { #painted.lines, #painted.bands })
    assert.near((painted.texts["10"].left + painted.texts["10"].right) / 2, painted.lines[1][3], 1e-9)
    assert.near(painted.texts["3"].top + 6, painted.lines[1][4], 1e-9)
    assert.near(painted.texts["7"].top + 6, painted.bands[1][2], 1e-9)
  end)

  it("keeps its words inside it and apart, at any size and for any data", function()
    math.randomseed(5)
    for _ = 1, 150 do
      local size, offset = 10 ^ math.random(-9, 12), math.random(-3, 3) ^ 5
      local chart = { title = "title", x = { label = "x" }, y = { label = "y" } }
      local values, names = {}, {}
      for number = 1, math.random(0, 30) do
        values[number], names[number] = (offset + math.random()) * size, ("n"):rep(math.random(20))
      end
      table.sort(values)
      if values[1] and math.random(2) == 1 then
        chart.cells, chart.x.names, chart.y.names = { values, values }, names, { "one", names[1] }
      else
        chart.series = { { name = names[1], x = values, y = values }, { name = names[2], x = values, y = values } }
      end
      local width, height = math.random(240, 900), math.random(130, 500)
      local texts = paint(chart, width, height).texts
      for number, a in ipairs(texts) do
        assert.is_true(a.left > -0.01 and a.right < width + 0.01 and a.top >= 0 and a.bottom <= height)
        for other = 1, number - 1 do
          local b = texts[other]
          local overlap = a.left < b.right and b.left < a.right and a.top < b.bottom and b.top < a.bottom
          if overlap then error(("'%s' covers '%s' at %d by %d"):format(a[1], b[1], width, height)) end
        end
      end
    end
  end)

  it("keeps names as text in SVG", function()
    local name = '<script>&"\1\255'
    local series = { name = name, x = { 1 }, y = { 1 } }
    local page = svg.render { { title = name, x = { label = name }, series = { series } } }
    assert.are.equal(3, select(2, page:gsub(">&lt;script&gt;&amp;&quot;\\x01\\xFF<", "")))
    assert.is_nil(page:find "<script")
  end)
end)
