-- Writes JSON, with keys in order so that the same value gives the same text.
local args = require "carom.args"
local copy = require "carom.copy"
local text = require "carom.text"

local json = {}

local Object = {}

---Stands for null where nil would leave the key out.
json.null = function() end

---A copy of the table that is written as an object even if it is empty or a list.
---@param entries table
---@return table
function json.object(entries)
  return setmetatable(copy(entries), Object)
end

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

---@param value table
---@return boolean
local function is_list(value)
  local count = 0
  for _ in next, value do
    count = count + 1
    if value[count] == nil then return false end
  end
  return getmetatable(value) ~= Object
end

---@param value any
---@param margin string what stands before the value's later lines
---@param around table<table, true> the tables that hold it
---@return string
local function encode(value, margin, around)
  if args.type_of(value) == "vec3" then value = { value:unpack() } end
  if type(value) == "string" then return quote(value) end
  if type(value) == "boolean" then return tostring(value) end
  if type(value) == "number" and math.abs(value) < math.huge then return text.number(value) end
  if type(value) ~= "table" or around[value] then return "null" end

  local items, as_list = {}, is_list(value)
  around[value] = true
  for key, item in (as_list and ipairs or pairs)(value) do
    if type(key) == "string" or type(key) == "number" then
      items[#items + 1] = (as_list and "" or quote(tostring(key)) .. ": ") .. encode(item, margin .. "  ", around)
    end
  end
  around[value] = nil
  if not as_list then table.sort(items) end
  return enclose(as_list and "[]" or "{}", items, margin)
end

---A table is an array if it is a list or empty, and so is a vec3. What JSON cannot hold is null: a number that is not
---finite, a function, an object of Carom's, a table within itself.
---@param value any
---@return string
function json.encode(value)
  return encode(value, "", {})
end

return json
