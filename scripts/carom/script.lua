-- Loading a user's Lua files, and finding what lies beside them.
local args = require "carom.args"
local failure = require "carom.failure"
local files = require "carom.files"

local script = {}

---@param folder string
local function search_first(folder)
  local templates = ("%s/?.lua;%s/?/init.lua;"):format(folder, folder)
  if package.path:sub(1, #templates) ~= templates then package.path = templates .. package.path end
end

---Compiles a file, and makes `require` look beside it. Refuses one that cannot be read.
---@param path string
---@param environment? table its globals
---@return function
function script.load(path, environment)
  local text = failure.unless(files.read_text(path)):gsub("^#[^\n]*", "")
  local chunk, problem = load(text, "@" .. path, "t", environment or _G)
  if not chunk then error(problem, 0) end
  search_first(files.folder_of(path))
  return chunk
end

---The calls in progress that stand in a user's files, innermost first.
---@return fun(): string?, integer? frames yields each one's file and line
function script.frames()
  local level = 1
  return function()
    while true do
      level = level + 1
      local frame = debug.getinfo(level, "Sl")
      if not frame then return nil end
      if frame.source:find("^@") then return frame.source:sub(2), frame.currentline end
    end
  end
end

---@param path string
---@return string
function script.beside(path)
  args.typed("carom.beside", "path", path, "string")
  return files.join(files.folder_of(script.frames()() or ""), path)
end

return script
