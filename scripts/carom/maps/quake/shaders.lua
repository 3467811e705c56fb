-- Quake 3's shader scripts. Only the lines that a shader's contents come from are read.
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
  for word in without_comments(text):lower():gsub("[{}]", " %0 "):gmatch('[^%s"]+') do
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
    elseif shader and depth == 1 and word == "q3map_clipmodel" then
      found[shader].clipmodel = true
    elseif shader and depth == 1 and previous == "deformvertexes" and word:find("^autosprite") then
      found[shader].nonsolid = true -- The compiler empties a sprite, which turns to face the viewer.
    end
    previous = word
  end
  return depth == 0
end

---@param shelf carom.Shelf
---@param path string
---@param budget { bytes: integer }
---@return string? text
---@return string? problem
local function read_within(shelf, path, budget)
  local size, problem = shelf:size_of(path)
  if not size then return nil, problem end
  if size > budget.bytes then
    return nil, ("%s: the scripts pass the limit of %d MB"):format(path, TOTAL_SIZE_LIMIT >> 20)
  end
  budget.bytes = budget.bytes - size
  local text, cause = shelf:read(path)
  if not text then return nil, cause end
  return system.without_mark(text)
end

---Those that shaderlist.txt names come first, in its order, since the compiler reads only them.
---@param paths table<string, string>
---@param list string
---@return string[] names
local function in_order(paths, list)
  local names, ranks, count = {}, {}, 0
  for word in without_comments(list):lower():gmatch("%S+") do
    count = count + 1
    ranks[word .. ".shader"] = ranks[word .. ".shader"] or count
  end
  for name in pairs(paths) do
    if name:find("^[^.].*%.shader$") then names[#names + 1] = name end
  end
  table.sort(names, function(a, b)
    local rank_a, rank_b = ranks[a] or math.huge, ranks[b] or math.huge
    return rank_a < rank_b or (rank_a == rank_b and a < b)
  end)
  return names
end

---Reads the scripts of a map's game, and notes them and their faults in its model.
---@param model carom.Model
---@param game_files carom.GameFiles
---@return table<string, table<string, true>> parms by `key_of`
function shaders.read(model, game_files)
  local paths, budget, found = game_files:scripts(), { bytes = TOTAL_SIZE_LIMIT }, {}
  local list = paths["shaderlist.txt"] and read_within(game_files.shelf, paths["shaderlist.txt"], budget)
  for _, name in ipairs(in_order(paths, list or "")) do
    local path = paths[name]
    local text, problem = read_within(game_files.shelf, path, budget)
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
