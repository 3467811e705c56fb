-- Changed values, kept beside a scenario as NAME.tweaks.lua. Nothing here loses one: saving merges into the file, and
-- whatever else is taken out of it goes to a backup that is never written again.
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

---@param settings table<string, carom.Setting>
---@param old string the file's text so far, whose entries that are commented out stay
---@return string
local function encode(settings, old)
  local lines = { "-- Values saved from Carom's viewer. They replace the scenario's own.", "return {" }
  lines[#lines + 1] = ("  version = %d,\n  values = {"):format(VERSION)
  for _, entry in ipairs(saved.entries(settings)) do
    lines[#lines + 1] = "    " .. entry .. ","
  end
  for line in old:gmatch("[^\r\n]+") do
    lines[#lines + 1] = line:match('^%s*%-%-%s*%["[^"]*"%]%s*=.*') or line:match("^%s*%-%-%s*[%w_]+%s*=.*")
  end
  return table.concat(lines, "\n") .. "\n  },\n}\n"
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
---@return table<string, carom.Setting>? settings empty if there is no such file
---@return string? problem
function saved.try_read(scenario)
  local path = saved.path_for(scenario)
  files.note_read(path)
  local info = system.stat(path)
  if not info or info.kind == "file" and info.size == 0 then return {} end
  local content, problem = native.run_sandboxed(path)
  problem = not content and problem or check(content)
  if problem then return nil, path .. (problem:find("^:%d") and "" or ": ") .. problem end
  return content.values
end

---@param scenario string
---@return table<string, carom.Setting> settings empty if there is no such file
function saved.read(scenario)
  local settings, problem = saved.try_read(scenario)
  return settings or error(problem, 0)
end

---@param path string
---@param content string
---@return string? backup a file that holds it: NAME.bak, NAME.2.bak, and so on
---@return string? problem
local function back_up(path, content)
  local function name_for(number) return number == 1 and path .. ".bak" or ("%s.%d.bak"):format(path, number) end
  local backup = files.first_free(name_for)
  local written, problem = files.write_new(backup, content)
  return written and backup, problem
end

---Merges values into the file. One that was edited by hand is backed up first, since its layout is not kept.
---@param scenario string
---@param changes table<string, carom.Setting>
---@param dropped? table<string, true> the names to take out
---@return true? written
---@return string? problem
function saved.update(scenario, changes, dropped)
  local path, settings, problem = saved.path_for(scenario), saved.try_read(scenario)
  if not settings then return nil, problem end
  local old = files.read_text(path) or ""
  if old ~= "" and old ~= encode(settings, old) then problem = select(2, back_up(path, old)) end
  if problem then return nil, problem end
  for name in pairs(dropped or {}) do
    settings[name] = nil
  end
  for name, value in pairs(changes) do
    settings[name] = value
  end
  return files.rewrite(path, encode(settings, old))
end

---Takes values out of use without losing them. The file goes when nothing is left in it.
---@param scenario string
---@param names table<string, true>
---@return string? backup if any of them was in the file
---@return string? problem
function saved.retire(scenario, names)
  local path, settings, problem = saved.path_for(scenario), saved.try_read(scenario)
  if not settings then return nil, problem end
  local any = false
  for name in pairs(names) do
    any, settings[name] = any or settings[name] ~= nil, nil
  end
  if not any then return nil end
  local old = files.read_text(path) or ""
  local backup, refusal = back_up(path, old)
  if not backup then return nil, refusal end
  local take_out = next(settings) and files.rewrite or os.remove
  local done, cause = take_out(path, encode(settings, old))
  return done and backup or nil, cause
end

return saved
