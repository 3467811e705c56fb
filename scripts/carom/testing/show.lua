-- Values as a failed assertion shows them.
local failure = require "carom.failure"
local text = require "carom.text"

local MAX_DEPTH, MAX_ITEMS, MAX_STRING = 3, 12, 2000

---@param value any
---@param depth? integer
---@return string
local function show(value, depth)
  depth = depth or 0
  if type(value) == "number" then return text.number(value) end
  if type(value) == "string" then
    return '"' .. text.line(value:sub(1, MAX_STRING)) .. (#value > MAX_STRING and '"...' or '"')
  end
  if type(value) ~= "table" or (debug.getmetatable(value) or {}).__tostring then return failure.describe(value) end
  if next(value) == nil then return "{}" end
  if depth == MAX_DEPTH then return "{ ... }" end

  local items, fields = {}, {}
  for position, item in ipairs(value) do
    if position > MAX_ITEMS + 1 then break end
    items[position] = show(item, depth + 1)
  end
  for key, item in next, value do
    if not items[key] and #items + #fields <= MAX_ITEMS then
      local is_name = type(key) == "string" and key:find("^[%a_][%w_]*$")
      fields[#fields + 1] = (is_name and key or "[" .. show(key, MAX_DEPTH) .. "]") .. " = " .. show(item, depth + 1)
    end
  end
  table.sort(fields)
  table.move(fields, 1, #fields, #items + 1, items)
  if #items > MAX_ITEMS then items[#items] = "..." end
  return "{ " .. table.concat(items, ", ") .. " }"
end

return show
