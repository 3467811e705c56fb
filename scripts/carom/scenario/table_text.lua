-- A whole table as text, laid out in lines that fit the console.
local text = require "carom.text"

local WIDTH, MOST_ENTRIES, MOST_DEPTH = 62, 5000, 20

---@param a any
---@param b any
---@return boolean
local function key_order(a, b)
  if type(a) ~= type(b) then return type(a) < type(b) end
  if type(a) == "number" then return a < b end
  return tostring(a) < tostring(b)
end

---Short entries share lines, and one that has several lines of its own stands alone.
---@param entries string[]
---@param width integer
---@return string
local function lay_out(entries, width)
  local inline = "{ " .. table.concat(entries, ", ") .. " }"
  if #inline <= width and not inline:find("\n") then return entries[1] and inline or "{}" end
  local lines, room = {}, 0
  for _, entry in ipairs(entries) do
    local alone = entry:find("\n")
    if alone or #entry + 2 > room then
      lines[#lines + 1], room = entry .. ",", alone and 0 or width - #entry - 3
    else
      lines[#lines], room = lines[#lines] .. " " .. entry .. ",", room - #entry - 2
    end
  end
  return "{\n" .. text.indent(table.concat(lines, "\n"), "  ") .. "\n}"
end

---@param value any
---@param depth integer
---@param walk { open: table<table, boolean>, entries: integer } the tables that hold this one, and a count so far
---@return string
local function write(value, depth, walk)
  if type(value) == "number" then return text.number(value) end
  if type(value) == "string" then return '"' .. text.line(value) .. '"' end
  if type(value) ~= "table" then return tostring(value) end
  if walk.open[value] then return "<cycle>" end
  if depth == MOST_DEPTH then return "{ ... }" end
  local keys, entries = {}, {}
  for key in next, value do
    keys[#keys + 1] = key
  end
  table.sort(keys, key_order)
  walk.open[value] = true
  for number, key in ipairs(keys) do
    if walk.entries == MOST_ENTRIES then
      entries[number] = ("... %d more"):format(#keys - number + 1)
      break
    end
    walk.entries = walk.entries + 1
    local name = type(key) == "string" and key:match("^[%a_][%w_]*$") or "[" .. write(key, MOST_DEPTH, walk) .. "]"
    entries[number] = (key == number and "" or name .. " = ") .. write(rawget(value, key), depth + 1, walk)
  end
  walk.open[value] = nil
  return lay_out(entries, WIDTH - 2 * depth)
end

---Past 5,000 entries or 20 levels, it says what it leaves out.
---@param value table
---@return string
return function(value)
  return write(value, 0, { open = {}, entries = 0 })
end
