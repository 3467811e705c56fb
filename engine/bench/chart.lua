-- Draws the leads as an SVG: a panel for each kind of work, and in it a bar for each level, which starts at a tie.
local text = require "carom.text"

local LABEL_WIDTH, PANEL_WIDTH, ROW_HEIGHT, TOP = 150, 150, 20, 64
local TIE_X, PIXELS_PER_DOUBLING, LONGEST_LOSS, LONGEST_WIN = 45, 36, 40, 70
local WIN, LOSS, INK, FAINT = "#2a78b5", "#d9622b", "#222", "#666"

---@param x number
---@param y number
---@param words string
---@param style string
---@return string
local function label(x, y, words, style)
  local escaped = text.line(words):gsub("[&<>]", { ["&"] = "&amp;", ["<"] = "&lt;", [">"] = "&gt;" })
  return ('<text x="%.0f" y="%.0f" %s>%s</text>'):format(x, y, style, escaped)
end

---@param tie number where a lead of 1 lies
---@param y number
---@param lead number
---@return string
local function bar(tie, y, lead)
  local length = math.max(-LONGEST_LOSS, math.min(LONGEST_WIN, math.log(lead, 2) * PIXELS_PER_DOUBLING))
  local shape = '<rect x="%.1f" y="%.0f" width="%.1f" height="13" fill="%s"/>'
  local figure = ("%.2f"):format(lead)
  return shape:format(tie + math.min(length, 0), y - 11, math.abs(length), lead < 1 and LOSS or WIN)
    .. label(tie + math.max(length, 0) + 4, y, figure, ('fill="%s"'):format(INK))
end

---@class bench.Panel
---@field name string
---@field bars { name: string, lead: number }[] the same names in every panel

---@param panels bench.Panel[]
---@return string
return function(panels)
  local parts, bottom = {}, TOP + #panels[1].bars * ROW_HEIGHT
  for row, first in ipairs(panels[1].bars) do
    parts[#parts + 1] = label(16, TOP + row * ROW_HEIGHT, first.name, ('fill="%s"'):format(INK))
  end
  for number, panel in ipairs(panels) do
    local tie = LABEL_WIDTH + (number - 1) * PANEL_WIDTH + TIE_X
    parts[#parts + 1] = label(tie, TOP - 2, panel.name, 'font-weight="bold"')
    parts[#parts + 1] = ('<path d="M%d %dV%d" stroke="%s"/>'):format(tie, TOP + 5, bottom + 6, FAINT)
    for row, entry in ipairs(panel.bars) do
      parts[#parts + 1] = bar(tie, TOP + row * ROW_HEIGHT, entry.lead)
    end
  end
  local head = '<svg xmlns="http://www.w3.org/2000/svg" width="%d" height="%d" font-family="sans-serif" font-size="12">'
  return table.concat({
    head:format(LABEL_WIDTH + #panels * PANEL_WIDTH, bottom + 20),
    '<rect width="100%" height="100%" fill="#fff"/>',
    label(16, 22, "How many times faster than Embree, through a world", 'font-size="14" font-weight="bold"'),
    label(16, 39, "A logarithmic scale. Bars to the left of the line are losses.", ('fill="%s"'):format(FAINT)),
    table.concat(parts, "\n"),
    "</svg>\n",
  }, "\n")
end
