-- A rule that is a table, such as `falloff`, as the text that a setting holds: "20 1; 100 0.5".
local arithmetic = require "carom.scenario.arithmetic"
local text = require "carom.text"

local curve = {}

---@param rows (number|string)[][]
---@return string
function curve.write(rows)
  local function written(cell) return type(cell) == "number" and text.number(cell) or tostring(cell) end
  local lines = {}
  for number, row in ipairs(rows) do
    lines[number] = written(row[1]) .. " " .. written(row[2])
  end
  return table.concat(lines, "; ")
end

---It also takes the rule as a script writes it, `{ { 20, 1 }, { 100, 0.5 } }`. The engine checks the numbers.
---@param written any
---@return number[][]? rows nil if it is no such text
function curve.read(written)
  if type(written) ~= "string" then return nil end
  if written:find("^%s*{") then written = written:gsub("}", ";"):gsub("[{,]", " ") end
  local rows = {}
  for line in written:gmatch("[^;%s][^;]*") do
    local x, y = line:match("^(%S+)%s+(%S+)%s*$")
    x, y = x and (tonumber(x) or arithmetic(x)), y and (tonumber(y) or arithmetic(y))
    if not (x and y) then return nil end
    rows[#rows + 1] = { x, y }
  end
  return rows[1] and rows
end

return curve
