-- Writes JSON, with keys in order so that the same value gives the same text.
local args = require "carom.args"
local text = require "carom.text"

local json = {}

---@param value string
---@return string
local function quote(value)
  local escaped = text.valid(value):gsub('["\\]', "\\%0")
  return '"' .. escaped:gsub("%c", function(char) return ("\\u%04x"):format(char:byte()) end) .. '"'
end

---@param brackets string
---@param items string[]
---@param margin string
---@return string
local function enclose(brackets, items, margin)
  local open, close = brackets:match "(.)(.)"
  local one_line = open .. table.concat(items, ", ") .. close
  if #one_line <= 80 and not one_line:find("\n") then return one_line end
  local inner = "\n  " .. margin
  return open .. inner .. table.concat(items, "," .. inner) .. "\n" .. margin .. close
end

---A table is an array if it is a list or empty, a vec3 is an array, and a number that is not finite is null.
---@param value any
---@param margin? string what stands before the value's later lines
---@return string
function json.encode(value, margin)
  margin = margin or ""
  if args.type_of(value) == "vec3" then value = { value:unpack() } end
  if type(value) == "string" then return quote(value) end
  if type(value) == "boolean" then return tostring(value) end
  if type(value) == "number" and math.abs(value) < math.huge then return text.number(value) end
  if type(value) ~= "table" then return "null" end

  local items, is_list = {}, value[1] ~= nil or next(value) == nil
  for key, item in (is_list and ipairs or pairs)(value) do
    items[#items + 1] = (is_list and "" or quote(key --[[@as string]]) .. ": ") .. json.encode(item, margin .. "  ")
  end
  if not is_list then table.sort(items) end
  return enclose(is_list and "[]" or "{}", items, margin)
end

return json
