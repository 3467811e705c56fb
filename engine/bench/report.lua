-- Prints figures as the Markdown tables of docs/performance.md.
local tables = require "carom.bench.tables"
local text = require "carom.text"

local report = { figure = tables.figure }

---@param ratio number
---@return string
function report.times(ratio) return tables.figure(ratio) .. "×" end

---Both times, and Carom's lead. A loss is in bold.
---@param ours number
---@param theirs number
---@return string
function report.race(ours, theirs)
  local lead = (theirs < ours and "**%s**" or "%s"):format(report.times(theirs / ours))
  return ("%s / %s: %s"):format(tables.figure(ours), tables.figure(theirs), lead)
end

---@param count integer
---@return string
function report.count(count) return (tostring(count):reverse():gsub("%d%d%d", "%0,"):reverse():gsub("^,", "")) end

---@param cells string[]
local function print_row(cells)
  local escaped = {}
  for number, cell in ipairs(cells) do
    escaped[number] = text.line(cell):gsub("|", "\\|")
  end
  print("| " .. table.concat(escaped, " | ") .. " |")
end

---@param title string
---@param headings string[]
---@param rows string[][]
function report.table(title, headings, rows)
  print(("\n### %s\n"):format(text.line(title)))
  print_row(headings)
  print(("|---"):rep(#headings) .. "|")
  for _, row in ipairs(rows) do
    print_row(row)
  end
  io.stdout:flush()
end

return report
