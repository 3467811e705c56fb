-- Printing figures in columns.
local tables = {}

---@class carom.Column
---@field key string the field of a row that it shows
---@field title string
---@field format? string for a number; without one the column is text, and aligned to the left

---Three significant digits, and never an exponent.
---@param number number
---@return string
function tables.figure(number)
  local size = math.abs(number)
  return (size >= 99.95 and "%.0f" or size >= 9.995 and "%.1f" or size >= 0.1 and "%.2f" or "%.3f"):format(number)
end

---@param column carom.Column
---@param value any
---@return string
local function cell_text(column, value)
  if type(value) ~= "number" then return value and tostring(value) or "" end
  return column.format == "figure" and tables.figure(value) or (column.format or "%s"):format(value)
end

---@param title string
---@param columns carom.Column[] a `format` of "figure" stands for `tables.figure`
---@param rows table[]
function tables.print(title, columns, rows)
  local lines = {}
  for _, column in ipairs(columns) do
    local texts, width = { column.title }, #column.title
    for number, row in ipairs(rows) do
      texts[number + 1] = cell_text(column, row[column.key])
      width = math.max(width, #texts[number + 1])
    end
    for number, text in ipairs(texts) do
      local padding = (" "):rep(width - #text)
      lines[number] = (lines[number] or "") .. "  " .. (column.format and padding .. text or text .. padding)
    end
  end
  print(("\n%s\n%s"):format(title, (table.concat(lines, "\n"):gsub(" +\n", "\n"):gsub(" +$", ""))))
  io.stdout:flush()
end

return tables
