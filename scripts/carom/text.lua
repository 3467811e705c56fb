-- Names come from files and scripts, and must stay text wherever they are printed.

local text = {}

---@param character string
---@return string
local function escape_bytes(character)
  return (character:gsub(".", function(byte) return ("\\x%02X"):format(byte:byte()) end))
end

---Valid UTF-8: each byte that is no part of a character becomes `\xNN`.
---@param bytes string
---@return string
function text.valid(bytes)
  local parts, from = {}, 1
  while true do
    local _, bad = utf8.len(bytes, from)
    if not bad then return table.concat(parts) .. bytes:sub(from) end
    parts[#parts + 1] = bytes:sub(from, bad - 1) .. escape_bytes(bytes:sub(bad, bad))
    from = bad + 1
  end
end

---Valid UTF-8 with no control character but line feeds and tabs, and nothing that XML forbids.
---@param bytes string
---@return string
function text.block(bytes)
  local safe = text.valid(bytes):gsub("[\0-\8\11-\31\127]", escape_bytes)
  return (safe:gsub("\xC2[\x80-\x9F]", escape_bytes):gsub("\xEF\xBF[\xBE\xBF]", escape_bytes))
end

---Like `block`, on one line.
---@param bytes string
---@return string
function text.line(bytes)
  return (text.block(bytes):gsub("[\n\t]", { ["\n"] = "\\n", ["\t"] = "\\t" }))
end

---Like `block`, as the text of an XML or HTML element, or of an attribute in double quotes.
---@param bytes string
---@return string
function text.xml(bytes)
  return (text.block(bytes):gsub('[&<>"]', { ["&"] = "&amp;", ["<"] = "&lt;", [">"] = "&gt;", ['"'] = "&quot;" }))
end

---Like `block`, as a field of a CSV file. What a spreadsheet would run as a formula gets an apostrophe before it.
---@param bytes string
---@return string
function text.csv(bytes)
  local field = text.block(bytes)
  if field:find("^%s*[=+@-]") and not tonumber(field) then field = "'" .. field end
  return field:find('[",;\t\n]') and '"' .. field:gsub('"', '""') .. '"' or field
end

---@param lines string
---@param prefix string put before each line
---@return string
function text.indent(lines, prefix)
  return prefix .. lines:gsub("\n$", ""):gsub("\n", "\n" .. prefix)
end

---The shortest usual form of a number that reads back as the same number.
---@param number number
---@return string
function text.number(number)
  for digits = 14, 16 do
    local form = ("%." .. digits .. "g"):format(number)
    if tonumber(form) == number then return form end
  end
  return math.type(number) == "integer" and tostring(number) or ("%.17g"):format(number)
end

---The table's keys that are strings, in order.
---@param subject table
---@return string[]
function text.sorted_keys(subject)
  local keys = {}
  for key in pairs(subject) do
    if type(key) == "string" then keys[#keys + 1] = key end
  end
  table.sort(keys)
  return keys
end

return text
