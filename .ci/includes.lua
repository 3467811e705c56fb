-- Checks that includes point one way, in the files of engine/ that are named on the command line.

---The folders that each folder may include, besides itself, the library's header and os/.
local BELOW = {
  include = "",
  examples = "",
  os = "",
  base = "",
  math = "base",
  geometry = "base math",
  index = "base math geometry",
  ballistics = "base math geometry",
  world = "base math geometry index",
  actors = "base math geometry index world",
  bullets = "base math geometry index ballistics world actors",
  api = "base math geometry index ballistics world actors bullets",
  analysis = "base math geometry index ballistics world actors bullets",
  import = "base math geometry",
  render = "base math geometry index",
  platform = "base math",
  lua = "base math geometry index ballistics world actors bullets api analysis import render platform",
  -- The bindings of the simulation know it only through carom.h.
  ["lua/world"] = "base math lua",
}
BELOW.main = BELOW.lua .. " lua"
BELOW.tests = BELOW.main
BELOW.fuzz = BELOW.main
BELOW.bench = BELOW.main

local LUA_USERS = "lua lua/world main tests fuzz bench"

---The folders that may include each library, by a pattern for its headers.
local LIBRARIES = {
  ["^SDL"] = "platform tools",
  ["^lua"] = LUA_USERS,
  ["^lauxlib"] = LUA_USERS,
  ["^assimp/"] = "import",
  ["^stb_"] = "import render",
  ["^jansson"] = "import examples",
  ["^zlib"] = "import",
  ["^carom%.h$"] = "examples tests",
}

---Any other header belongs to the operating system, unless it is ISO C's or the compiler's.
local PORTABLE = "assert ctype errno float inttypes limits math setjmp stdalign stdarg stdatomic stdbool stddef stdint "
  .. "stdio stdlib string time arm_neon emmintrin immintrin"
local SYSTEM_USERS = "os tests fuzz bench"

---@param words string
---@param word string
---@return boolean
local function lists(words, word)
  return (" " .. words .. " "):find(" " .. word .. " ", 1, true) ~= nil
end

---@param folder string
---@param delimiter string
---@param header string
---@return boolean
local function may_include(folder, delimiter, header)
  if delimiter == '"' then
    local target = header:match "^([^/]+)/"
    if target == "include" or target == "os" and folder ~= "lua/world" then return true end
    if folder == "lua/world" and header:find "^lua/analysis/" then return false end
    return not header:find "%.%./" and (target == folder or lists(BELOW[folder] or "", target or "?"))
  end
  for pattern, folders in pairs(LIBRARIES) do
    if header:find(pattern) then return lists(folders, folder) end
  end
  return lists(PORTABLE, header:match "^(.*)%.h$" or "?") or lists(SYSTEM_USERS, folder)
end

local sound = true
for _, path in ipairs(arg) do
  local folder, number = path:match "^engine/(lua/world)/" or path:match "^engine/([^/.]+)", 0
  for line in io.lines(path) do
    number = number + 1
    local delimiter, header = line:match '^%s*#%s*include%s*(["<])([^">]+)'
    if header and not may_include(folder, delimiter, header) then
      print(("%s:%d: %s may not include %s"):format(path, number, folder, header))
      sound = false
    end
  end
end
os.exit(sound)
