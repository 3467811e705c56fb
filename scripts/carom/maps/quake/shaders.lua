-- Quake 3's shader scripts. Only a shader's `surfaceparm` lines are read, which is where its contents come from.
local files = require "carom.files"
local system = require "carom.system"

local shaders = {}

local TOTAL_SIZE_LIMIT = 64 << 20

---@param text string
---@return string
local function without_comments(text)
  local pieces, at = {}, 1
  while at <= #text do
    local start, _, second = text:find("/([/*])", at)
    pieces[#pieces + 1] = text:sub(at, start and start - 1)
    if not start then break end
    local _, last = text:find(second == "/" and "[\r\n]" or "%*/", start + 2)
    at = (last or #text) + 1
  end
  return table.concat(pieces, " ")
end

---As a map spells a texture, which is how shaders are looked up.
---@param name string
---@return string
function shaders.key_of(name)
  return (name:lower():gsub("\\", "/"):gsub("^textures/", ""):gsub("%.%a%a%a$", ""))
end

---The first shader of a name wins, as in the compiler.
---@param text string
---@param found table<string, table<string, true>> gains the set of each shader's surfaceparms
---@return boolean is_whole
function shaders.parse(text, found)
  local depth, previous, shader = 0, "", nil
  for word in without_comments(text:gsub("^\xef\xbb\xbf", "")):lower():gsub("[{}]", " %0 "):gmatch('[^%s"]+') do
    if word == "{" then
      if depth == 0 then
        local key = shaders.key_of(previous)
        shader = not found[key] and key
        found[key] = found[key] or {}
      end
      depth = depth + 1
    elseif word == "}" then
      depth = math.max(depth - 1, 0)
    elseif shader and depth == 1 and previous == "surfaceparm" then
      found[shader][word] = true
    elseif shader and depth == 1 and previous == "deformvertexes" and word:find("^autosprite") then
      found[shader].nonsolid = true -- The compiler empties a sprite, which turns to face the viewer.
    end
    previous = word
  end
  return depth == 0
end

---The folder that holds `maps`, `scripts` and `models`. A map may lie in a folder within `maps`.
---@param map_path string
---@return string
function shaders.game_folder(map_path)
  local path = system.real_path(map_path) or map_path
  return path:match("^(.*)/[Mm][Aa][Pp][Ss]/") or files.folder_of(files.folder_of(path))
end

---@param path string
---@param budget { bytes: integer }
---@return string? text
---@return string? problem
local function read_within(path, budget)
  local facts, problem = system.stat(path)
  if not facts or facts.kind ~= "file" then return nil, problem or path .. ": this is not an ordinary file" end
  if facts.size > budget.bytes then
    return nil, ("%s: the scripts pass the limit of %d MB"):format(path, TOTAL_SIZE_LIMIT >> 20)
  end
  budget.bytes = budget.bytes - facts.size
  return files.read(path)
end

---Those that shaderlist.txt names come first, in its order, since the compiler reads only them.
---@param folder string
---@param budget { bytes: integer }
---@return string[] names
local function scripts_in(folder, budget)
  local names, ranks, count = {}, {}, 0
  for word in without_comments(read_within(folder .. "/shaderlist.txt", budget) or ""):lower():gmatch("%S+") do
    count = count + 1
    ranks[word .. ".shader"] = ranks[word .. ".shader"] or count
  end
  for _, name in ipairs(system.list(folder) or {}) do
    if name:lower():find("^[^.].*%.shader$") then names[#names + 1] = name end
  end
  table.sort(names, function(a, b)
    local rank_a, rank_b = ranks[a:lower()] or math.huge, ranks[b:lower()] or math.huge
    return rank_a < rank_b or (rank_a == rank_b and a < b)
  end)
  return names
end

---Reads the scripts beside a map's folder, and notes them and their faults in its model.
---@param model carom.Model
---@return table<string, table<string, true>> parms by `key_of`
function shaders.read(model)
  local folder, budget, found = shaders.game_folder(model.path) .. "/scripts", { bytes = TOTAL_SIZE_LIMIT }, {}
  for _, name in ipairs(scripts_in(folder, budget)) do
    local path = files.join(folder, name)
    local text, problem = read_within(path, budget)
    table.insert(model.files, path)
    if not text then
      table.insert(model.warnings, "skipped the shader script " .. problem)
    elseif not shaders.parse(text, found) then
      table.insert(model.warnings, ("the script %s ends within a shader: it may have been cut short"):format(path))
    end
  end
  return found
end

return shaders
