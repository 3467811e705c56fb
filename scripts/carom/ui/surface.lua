-- Painting in the panels' units, which grow with the window.
local canvas = require "carom.ui.canvas"
local fonts = require "carom.ui.fonts"
local theme = require "carom.ui.theme"

---@class carom.Rect
---@field x number
---@field y number
---@field width number
---@field height number

---@class carom.TextStyle
---@field color? carom.Color
---@field font? "regular"|"bold"|"mono"
---@field align? number 0 for left, 0.5 for centred, 1 for right

---@class carom.Surface
---@field draw carom.Draw
---@field scale number pixels in a unit
---@field width number
---@field height number
local Surface = {}
Surface.__index = Surface

---@param draw carom.Draw
---@return carom.Surface
function Surface.new(draw)
  local scale = math.max(1, math.min(draw.width // 384, draw.height // 216) / 4)
  return setmetatable({ draw = draw, scale = scale, width = draw.width / scale, height = draw.height / scale }, Surface)
end

---@param rect? carom.Rect nil for the whole surface
function Surface:clip(rect)
  if not rect then return canvas.clip(self.draw) end
  local scale = self.scale
  canvas.clip(self.draw, rect.x * scale, rect.y * scale, rect.width * scale, rect.height * scale)
end

---@param rect carom.Rect
---@param color carom.Color
---@param corner? number
function Surface:fill(rect, color, corner)
  local scale = self.scale
  canvas.rounded_rect(self.draw, rect.x * scale, rect.y * scale, rect.width * scale, rect.height * scale,
    (corner or 3) * scale, color)
end

---@param points number[] x and y in turn
---@param color carom.Color
---@param width? number
function Surface:stroke(points, color, width)
  local scale = self.scale
  canvas.set_pen(self.draw, (width or 1.5) * scale)
  for i = 3, #points, 2 do
    local x1, y1, x2, y2 = table.unpack(points, i - 2, i + 1)
    canvas.line(self.draw, x1 * scale, y1 * scale, x2 * scale, y2 * scale, color)
  end
end

---Fills what lies between two lines, a column of pixels at a time.
---@param columns number[] x, top and bottom in turn, from left to right
---@param color carom.Color
function Surface:band(columns, color)
  local scale = self.scale
  for i = 4, #columns, 3 do
    local x1, top1, bottom1, x2, top2, bottom2 = table.unpack(columns, i - 3, i + 2)
    for pixel = math.ceil(x1 * scale), math.ceil(x2 * scale) - 1 do
      local share = (pixel / scale - x1) / (x2 - x1)
      local top, bottom = top1 + (top2 - top1) * share, bottom1 + (bottom2 - bottom1) * share
      canvas.rounded_rect(self.draw, pixel, top * scale, 1, (bottom - top) * scale, 0, color)
    end
  end
end

---@param x number
---@param y number
---@param radius number
---@param color carom.Color
function Surface:disc(x, y, radius, color)
  canvas.disc(self.draw, x * self.scale, y * self.scale, radius * self.scale, color)
end

---@param text string
---@param font? "regular"|"bold"|"mono"
---@return number
function Surface:measure(text, font)
  return fonts.get(font or "regular", theme.font_size * self.scale):width(text) / self.scale
end

---How many bytes of the text fit: whole characters, and at least one.
---@param text string
---@param width number
---@param font? "regular"|"bold"|"mono"
---@return integer
function Surface:fit(text, width, font)
  for at, character in text:gmatch("()(.[\x80-\xBF]*)") do
    width = width - self:measure(character, font)
    if width < 0 and at > 1 then return at - 1 end
  end
  return #text
end

---@param text string
---@param width number
---@param font? "regular"|"bold"|"mono"
---@return string[] lines
function Surface:wrap(text, width, font)
  local lines = {}
  for paragraph in text:gmatch("[^\n]+") do
    while self:measure(paragraph, font) > width and utf8.len(paragraph) ~= 1 do
      local head = paragraph:sub(1, self:fit(paragraph, width, font))
      head = head:match("^(.*%S%s)") or head
      lines[#lines + 1], paragraph = head, paragraph:sub(#head + 1)
    end
    lines[#lines + 1] = paragraph
  end
  return lines
end

---One line, centred in the rectangle's height. What is too long ends in dots.
---@param rect carom.Rect
---@param text string
---@param style? carom.TextStyle
function Surface:text(rect, text, style)
  style = style or {}
  local width = self:measure(text, style.font)
  if width > rect.width + 0.01 then
    text = text:sub(1, self:fit(text, rect.width - self:measure("...", style.font), style.font)) .. "..."
    width = self:measure(text, style.font)
  end
  local x = rect.x + (rect.width - width) * (style.align or 0)
  local baseline = rect.y + rect.height / 2 + theme.font_size * 0.36
  fonts.get(style.font or "regular", theme.font_size * self.scale)
    :paint(self.draw, x * self.scale, baseline * self.scale, text, style.color or theme.text)
end

return Surface
