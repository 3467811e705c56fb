-- Writes the Lua files named on the command line as a C table of modules (see lua/scripts.h).

---@param path string
---@return string
local function bytes_of(path)
  local file <close> = assert(io.open(path, "rb"))
  return (file:read("a"):gsub(".", function(char)
    return char:byte() .. (char == "\n" and ",\n" or ",")
  end))
end

local entries = {}
print('#include "lua/scripts.h"')
for number, path in ipairs(arg) do
  local file = path:gsub("^scripts/", "")
  local module = file:gsub("%.lua$", ""):gsub("/", ".")
  print(("static const unsigned char text%d[] = {\n%s0};"):format(number, bytes_of(path)))
  entries[number] = ('{"%s", "=%s", text%d, sizeof text%d - 1},\n'):format(module, file, number, number)
end
print(("const Script embedded_scripts[] = {\n%s{0}};"):format(table.concat(entries)))
