-- Draws the leads as an SVG: a panel for each map, with bars on a logarithmic scale that start at a tie.
local text = require "carom.text"

local LABEL_WIDTH, PANEL_WIDTH, ROW_HEIGHT, TOP = 180, 230, 20, 64
local TIE_X, PIXELS_PER_DOUBLING, LONGEST_LOSS, LONGEST_WIN = 62, 20, 30, 125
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
  local figure = (lead < 10 and "%.2f" or "%.0f"):format(lead)
  return shape:format(tie + math.min(length, 0), y - 11, math.abs(length), lead < 1 and LOSS or WIN)
    .. label(tie + math.max(length, 0) + 4, y, figure, ('fill="%s"'):format(INK))
end

---@param groups { name: string, rows: bench.Row[] }[] the first has a row for every kind of work
---@return string
return function(groups)
  local parts, places, bottom = {}, {}, TOP
  for _, row in ipairs(groups[1].rows) do
    if row.lead then
      bottom = bottom + ROW_HEIGHT
      places[row.work] = bottom
      parts[#parts + 1] = label(16, bottom, row.work, ('fill="%s"'):format(INK))
    end
  end
  for number, group in ipairs(groups) do
    local tie = LABEL_WIDTH + (number - 1) * PANEL_WIDTH + TIE_X
    parts[#parts + 1] = label(tie, TOP - 2, group.name, 'font-weight="bold"')
    parts[#parts + 1] = ('<path d="M%d %dV%d" stroke="%s"/>'):format(tie, TOP + 5, bottom + 6, FAINT)
    for _, row in ipairs(group.rows) do
      if row.lead then parts[#parts + 1] = bar(tie, places[row.work], row.lead) end
    end
  end
  local head = '<svg xmlns="http://www.w3.org/2000/svg" width="%d" height="%d" font-family="sans-serif" font-size="12">'
  return table.concat({
    head:format(LABEL_WIDTH + #groups * PANEL_WIDTH, bottom + 20),
    '<rect width="100%" height="100%" fill="#fff"/>',
    label(16, 22, "How many times faster than Embree (sweeps: than Bullet)", 'font-size="14" font-weight="bold"'),
    label(16, 39, "A logarithmic scale. Bars to the left of the line are losses.", ('fill="%s"'):format(FAINT)),
    table.concat(parts, "\n"),
    "</svg>\n",
  }, "\n")
end
