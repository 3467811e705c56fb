-- Changed values, kept beside a scenario as NAME.tweaks.lua.
local files = require "carom.files"
local native = require "carom.native"
local system = require "carom.system"
local text = require "carom.text"

local saved = {}

local VERSION = 1

---@param scenario string the path of a scenario or a map
---@return string
function saved.path_for(scenario)
  return scenario:gsub("%.lua$", "") .. ".tweaks.lua"
end

---@param value carom.Setting
---@return string
function saved.literal(value)
  if type(value) == "string" then return ("%q"):format(value) end
  return type(value) == "number" and text.number(value) or tostring(value)
end

---@param settings table<string, carom.Setting>
---@return string[] entries as they stand in a table's constructor, in order of name
function saved.entries(settings)
  local entries = {}
  for number, name in ipairs(text.sorted_keys(settings)) do
    entries[number] = ("[%q] = %s"):format(name, saved.literal(settings[name]))
  end
  return entries
end

---@param scenario string
---@param settings table<string, carom.Setting>
---@return true? written
---@return string? problem
function saved.write(scenario, settings)
  local lines = { "-- Values saved from Carom's viewer. They replace the scenario's own.", "return {" }
  lines[#lines + 1] = ("  version = %d,\n  values = {"):format(VERSION)
  for _, entry in ipairs(saved.entries(settings)) do
    lines[#lines + 1] = "    " .. entry .. ","
  end
  return files.write(saved.path_for(scenario), table.concat(lines, "\n") .. "\n  },\n}\n")
end

---@param content any
---@return string? problem
local function check(content)
  if type(content) ~= "table" or type(content.values) ~= "table" then
    return "it must return a table with 'version' and 'values'"
  end
  if content.version ~= VERSION then
    return ("it is of version %s, and this Carom reads version %d"):format(tostring(content.version), VERSION)
  end
  for name, value in pairs(content.values) do
    if type(name) ~= "string" or type(value) == "table" or type(value) == "function" then
      return "'values' must map names to numbers, strings and booleans"
    end
  end
end

---It may have come with a stranger's map, so it is read under a map file's limits.
---@param scenario string
---@return table<string, carom.Setting> settings empty if there is no such file
function saved.read(scenario)
  local path = saved.path_for(scenario)
  if not system.stat(path) then return {} end
  local content, problem = native.run_sandboxed(path)
  problem = not content and problem or check(content)
  if problem then error(path .. (problem:find("^:%d") and "" or ": ") .. problem, 0) end
  return content.values
end

---Takes the file out of use without losing it.
---@param scenario string
---@return string? backup its new name, if there was one
---@return string? problem
function saved.retire(scenario)
  local path = saved.path_for(scenario)
  if not system.stat(path) then return nil end
  local renamed, problem = os.rename(path, path .. ".bak")
  return renamed and path .. ".bak" or nil, problem
end

return saved
