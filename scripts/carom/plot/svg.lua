-- Charts as SVG, for a file of their own or a place in an HTML page.
local plot = require "carom.plot"
local rect = require "carom.ui.rect"
local text = require "carom.text"

local svg = {}

local FONT_SIZE, MARGIN = 12, 16
local CHART_WIDTH, CHART_HEIGHT = 720, 380

---@class carom.SvgSurface: carom.PlotPainter
---@field elements string[]
local Surface = {}
Surface.__index = Surface

---@param attribute "fill"|"stroke"
---@param color string
---@return string
local function paint(attribute, color)
  local alpha = tonumber(color:sub(8), 16)
  local opacity = alpha and (' %s-opacity="%.2f"'):format(attribute, alpha / 255) or ""
  return ('%s="%s"%s'):format(attribute, color:sub(1, 7), opacity)
end

---@param form string
function Surface:add(form, ...)
  self.elements[#self.elements + 1] = form:format(...)
end

function Surface:fill(area, color, corner)
  -- Smoothed edges would show as seams between the cells of a heat map.
  local edges = corner > 0 and ('rx="%g"'):format(corner) or 'shape-rendering="crispEdges"'
  self:add('<rect x="%.2f" y="%.2f" width="%.2f" height="%.2f" %s %s/>', area.x, area.y, area.width, area.height,
    edges, paint("fill", color))
end

function Surface:stroke(points, color, width)
  local corners = {}
  for at = 1, #points, 2 do
    corners[#corners + 1] = ("%.2f,%.2f"):format(points[at], points[at + 1])
  end
  self:add('<polyline points="%s" fill="none" %s stroke-width="%g" stroke-linejoin="round"/>',
    table.concat(corners, " "), paint("stroke", color), width)
end

function Surface:band(columns, color)
  local corners, count = {}, #columns // 3
  for number = 1, count do
    local x, top, bottom = table.unpack(columns, 3 * number - 2, 3 * number)
    corners[number], corners[2 * count + 1 - number] = ("%.2f,%.2f"):format(x, top), ("%.2f,%.2f"):format(x, bottom)
  end
  self:add('<polygon points="%s" %s/>', table.concat(corners, " "), paint("fill", color))
end

function Surface:disc(x, y, radius, color)
  self:add('<circle cx="%.2f" cy="%.2f" r="%g" %s/>', x, y, radius, paint("fill", color))
end

---The reader's font is not known, so this errs on the wide side of the usual ones.
function Surface.measure(_, words, font)
  local ems = 0
  for _, code in utf8.codes(text.line(words)) do
    local character = utf8.char(code)
    local is_wide, is_narrow = code >= 0x2E80 or character:find "[mwMW@%%]", character:find "[ijlt.,:;'|!() ]"
    ems = ems + (is_wide and 1 or is_narrow and 0.36 or character:find "%u" and 0.74 or 0.64)
  end
  return ems * FONT_SIZE * (font == "bold" and 1.12 or 1)
end

function Surface:text(area, words, style)
  words = text.line(words)
  local width = self:measure(words, style.font)
  if width > area.width + 0.01 then
    local kept = math.floor(utf8.len(words) * area.width / width) - 2
    words = words:sub(1, utf8.offset(words, math.max(kept, 1) + 1) - 1) .. "..."
  end
  local align = style.align or 0
  local anchor = align == 0 and "" or (' text-anchor="%s"'):format(align == 1 and "end" or "middle")
  self:add('<text x="%.2f" y="%.2f" %s%s%s>%s</text>', area.x + area.width * align,
    area.y + area.height / 2 + FONT_SIZE * 0.36, paint("fill", style.color --[[@as string]]), anchor,
    style.font == "bold" and ' font-weight="bold"' or "", text.xml(words))
end

---One `<svg>` element that holds the charts, each below the one before.
---@param charts carom.Chart[]
---@param size? { width: integer, height: integer } of each chart
---@return string
function svg.render(charts, size)
  local width, pitch = size and size.width or CHART_WIDTH, size and size.height or CHART_HEIGHT
  local height = pitch * math.max(#charts, 1)
  local surface = setmetatable({ elements = {} }, Surface)
  surface:add('<svg xmlns="http://www.w3.org/2000/svg" width="%d" height="%d" viewBox="0 0 %d %d" role="img" '
    .. 'font-family="Helvetica, Arial, sans-serif" font-size="%d">', width, height, width, height, FONT_SIZE)
  surface:fill(rect.new(0, 0, width, height), "#ffffff", 0)
  for number, chart in ipairs(charts) do
    local slot = rect.new(0, (number - 1) * pitch, width, pitch)
    plot.draw(surface, rect.inset(slot, MARGIN, MARGIN), chart, plot.ON_LIGHT)
  end
  return table.concat(surface.elements, "\n") .. "\n</svg>\n"
end

return svg
