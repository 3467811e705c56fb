-- Where the shaders and models of a map are: loose or in .pk3 archives, beside the map or in its game's folder.
local archives = require "carom.maps.archives"
local files = require "carom.files"
local system = require "carom.system"

---A mod's folder stands beside the game's own, and falls back on it.
local BASE_FOLDERS = { "baseq3", "baseoa" }

---@class carom.GameFiles
---@field shelf carom.Shelf
---@field package model carom.Model
---@field package roots? string[]
local GameFiles = {}
GameFiles.__index = GameFiles

---@param model carom.Model gains a warning for each archive that cannot be read
---@param shelf carom.Shelf
---@return carom.GameFiles
function GameFiles.new(model, shelf)
  return setmetatable({ model = model, shelf = shelf }, GameFiles)
end

---The game's folder is the one that holds `maps`, or that holds the map's archive.
---@param file string
---@param is_packed boolean
---@return string[]
local function folders_of(file, is_packed)
  local path = system.real_path(file) or file
  local own = files.folder_of(path)
  local game = is_packed and own or path:match("^(.*)/[Mm][Aa][Pp][Ss]/") or files.folder_of(own)
  local folders = { files.folder_of(file), game ~= own and game or nil }
  for _, name in ipairs(BASE_FOLDERS) do
    folders[#folders + 1] = name ~= files.name_of(game) and files.join(files.folder_of(game), name) or nil
  end
  return folders
end

---As in the game, an archive wins over those before it in the alphabet.
---@param folder string
---@return string[] paths the winners first
local function archives_in(folder)
  local paths = {}
  for _, name in ipairs(system.list(folder) or {}) do
    paths[#paths + 1] = archives.is_one(name) and not name:find("^%.") and files.join(folder, name) or nil
  end
  table.sort(paths, function(a, b) return a:lower() > b:lower() or (a:lower() == b:lower() and a > b) end)
  return paths
end

---Folders and archives, in the order in which they are searched. Most maps never ask, and then no archive is opened.
---@return string[]
function GameFiles:search_order()
  if self.roots then return self.roots end
  local file, inner = archives.file_of(self.model.path)
  self.roots = { inner and file }
  for _, folder in ipairs(folders_of(file, inner ~= nil)) do
    table.insert(self.roots, folder)
    for _, path in ipairs(archives_in(folder)) do
      local members, problem = self.shelf:members(path)
      if members then table.insert(self.roots, path) end
      if problem then table.insert(self.model.warnings, "skipped the archive " .. problem) end
    end
  end
  return self.roots
end

---@param name string as a map gives it
---@return string path beside the map, if it is nowhere
function GameFiles:find(name)
  local relative = name:gsub("\\", "/")
  local beside = files.join(files.folder_of(self.model.path), relative)
  for _, root in ipairs(self.shelf:size_of(beside) and {} or self:search_order()) do
    if self.shelf:size_of(files.join(root, relative)) then return files.join(root, relative) end
  end
  return beside
end

---@return table<string, string> paths of the files in every `scripts` folder, by their names in lower case
function GameFiles:scripts()
  local paths = {}
  for _, root in ipairs(self:search_order()) do
    for key, member in pairs(archives.is_one(root) and self.shelf:members(root) or {}) do
      local name = key:match("^scripts/([^/]+)$")
      if name then paths[name] = paths[name] or files.join(root, member.name) end
    end
    local loose = system.list(files.join(root, "scripts")) or {}
    table.sort(loose)
    for _, name in ipairs(loose) do
      paths[name:lower()] = paths[name:lower()] or files.join(root, "scripts/" .. name)
    end
  end
  return paths
end

return GameFiles
