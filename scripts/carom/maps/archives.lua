-- Quake 3's .pk3 archives. A path may lead through one as if it were a folder: pak1.pk3/maps/dm1.bsp.
local failure = require "carom.failure"
local files = require "carom.files"
local system = require "carom.system"
local text = require "carom.text"

---@class carom.ArchiveMember
---@field name string
---@field size integer once unpacked
---@field record string what `unpack` needs to find it

---@class carom.NativeArchive
---@field list fun(path: string): carom.ArchiveMember[]?, string?
---@field unpack fun(path: string, record: string): string?, string?
local native = require("carom.native").archive

local UNPACKED_LIMIT, LEVELS_NAMED = 1000 << 20, 20

local archives = {}

---@param path string
---@return boolean
function archives.is_one(path)
  return path:lower():sub(-#".pk3") == ".pk3"
end

---@param path string
---@return string file the archive that the path leads through, or else the path itself
---@return string? inner the rest of the way
function archives.file_of(path)
  for after in path:lower():gmatch("%.pk3()[/\\]") do
    local file = path:sub(1, after - 1)
    if (system.stat(file) or {}).kind == "file" then return file, path:sub(after + 1) end
  end
  return path
end

---The games take no notice of letter case, nor of which way a slash leans.
---@param name string
---@return string
local function key_of(name)
  return (name:lower():gsub("\\", "/"))
end

---Reads the files of one map, whether they are loose or packed. Each archive is listed once.
---@class carom.Shelf
---@field package listed table<string, table<string, carom.ArchiveMember>>
---@field package bytes_left integer
local Shelf = {}
Shelf.__index = Shelf

---@return carom.Shelf
function archives.shelf()
  return setmetatable({ listed = {}, bytes_left = UNPACKED_LIMIT }, Shelf)
end

---@param archive string
---@return table<string, carom.ArchiveMember>? members by their names in lower case
---@return string? problem
function Shelf:members(archive)
  if self.listed[archive] then return self.listed[archive] end
  local list, problem = native.list(archive)
  if not list then return nil, ("%s: %s"):format(archive, problem) end
  self.listed[archive] = {}
  for _, member in ipairs(list) do
    self.listed[archive][key_of(member.name)] = member
  end
  return self.listed[archive]
end

---@param archive string
---@param name string
---@return carom.ArchiveMember?
---@return string? problem
function Shelf:member(archive, name)
  local members, problem = self:members(archive)
  if members and members[key_of(name)] then return members[key_of(name)] end
  return nil, problem or ("%s: the archive holds no %s"):format(archive, name)
end

---@param path string
---@return integer? size
---@return string? problem
function Shelf:size_of(path)
  local file, inner = archives.file_of(path)
  local facts, problem ---@type table?, string?
  if inner then facts, problem = self:member(file, inner) else facts, problem = system.stat(file) end
  if facts and (inner or facts.kind == "file") then return facts.size end
  return nil, problem or path .. ": this is not an ordinary file"
end

---@param path string
---@return string? content
---@return string? problem
function Shelf:read(path)
  local file, inner = archives.file_of(path)
  if not inner then return files.read(path) end
  local member, problem = self:member(file, inner)
  if not member then return nil, problem end
  if member.size > self.bytes_left then
    return nil, ("%s: what the map unpacks passes the limit of %d MB"):format(path, UNPACKED_LIMIT >> 20)
  end
  local content, cause = native.unpack(file, member.record)
  self.bytes_left = self.bytes_left - (content and member.size or 0)
  return content, cause and ("%s: %s"):format(path, cause)
end

---The path of an archive's one compiled level or, if it has none, of its one .map.
---@param archive string
---@return string
function Shelf:level_of(archive)
  local members, names = failure.unless(self:members(archive)), {}
  local keys = text.sorted_keys(members)
  for _, pattern in ipairs { "%.bsp$", "%.map$" } do
    for _, key in ipairs(names[1] and {} or keys) do
      names[#names + 1] = key:find(pattern) and not key:find("^__macosx/") and members[key].name or nil
    end
  end
  if not names[1] then failure.refuse(archive .. ": the archive holds no .bsp and no .map") end
  if names[2] then
    local message = "%s: the archive holds %d levels, so name one, as in %s/%s. It has %s%s"
    local list = table.concat(names, ", ", 1, math.min(#names, LEVELS_NAMED))
    local more = #names > LEVELS_NAMED and " and more" or ""
    failure.refuse(message:format(archive, #names, archive, names[1], list, more))
  end
  return archive .. "/" .. names[1]
end

return archives
