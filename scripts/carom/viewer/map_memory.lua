-- What was read from each map and mesh, so that running a scenario again reads only the files that have changed.
local Watcher = require "carom.viewer.watcher"
local maps = require "carom.maps"
local show = require "carom.testing.show"

---@class carom.Remembered
---@field stamps table<string, string> of the files that were read, by path
---@field results any[]

---@class carom.MapMemory
---@field used table<string, carom.Remembered> by the latest run
---@field earlier table<string, carom.Remembered> by the one before
local MapMemory = {}
MapMemory.__index = MapMemory

---@return carom.MapMemory
function MapMemory.new()
  return setmetatable({ used = {}, earlier = {} }, MapMemory)
end

---Forgets whatever the run before this one did not use.
function MapMemory:begin_run()
  self.used, self.earlier = {}, next(self.used) and self.used or self.earlier
end

---A script may write to a marker's properties, and the next run must not see that. Meshes and vectors cannot change.
---@param value any
---@param copies table<table, table>
---@return any
local function deep_copy(value, copies)
  if type(value) ~= "table" then return value end
  if not copies[value] then
    copies[value] = {}
    for key, item in pairs(value) do
      copies[value][key] = deep_copy(item, copies)
    end
  end
  return copies[value]
end

---@param remembered? carom.Remembered
---@return boolean
local function is_fresh(remembered)
  for path, stamp in pairs(remembered and remembered.stamps or {}) do
    if Watcher.stamp_of(path) ~= stamp then return false end
  end
  return remembered ~= nil
end

---@param read function
---@return carom.Remembered
local function read_afresh(read, ...)
  local stamps, on_read = {}, maps.on_read
  local _ <close> = setmetatable({}, { __close = function() maps.on_read = on_read end })
  maps.on_read = function(path)
    stamps[path] = stamps[path] or Watcher.stamp_of(path)
    if on_read then on_read(path) end
  end
  return { stamps = stamps, results = { read(...) } }
end

---@param read function one of the readers in maps.lua
---@param path any
---@param options any
---@return any ... what it returns
function MapMemory:recall(read, path, options)
  local key = ("%s %s %s"):format(read, show(path), show(options))
  local remembered = self.used[key] or self.earlier[key]
  self.used[key] = is_fresh(remembered) and remembered or read_afresh(read, path, options)
  return table.unpack(deep_copy(self.used[key].results, {}))
end

return MapMemory
