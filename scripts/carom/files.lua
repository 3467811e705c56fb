-- Paths and whole files. What can fail returns nil and a message that names the file.
local system = require "carom.system"

local files = {}

---@param path string
---@return string folder "." for a bare name
function files.folder_of(path)
  local folder = path:match("^(.*)/")
  return folder == "" and "/" or folder or "."
end

---@param path string
---@return string
function files.name_of(path)
  return path:match("[^/]*$")
end

---@param folder string
---@param path string returned as it is when absolute
---@return string
function files.join(folder, path)
  if folder == "." or path:find("^/") then return path end
  return folder:gsub("/+$", "") .. "/" .. path
end

---@param path string
---@return string? text
---@return string? problem
function files.read(path)
  local file <close>, problem = io.open(path, "rb")
  if not file then return nil, problem end
  local text, cause = file:read("a")
  return text, cause and ("%s: %s"):format(path, cause)
end

---@param path string
---@param text string
---@return boolean? written
---@return string? cause
local function write_through(path, text)
  local file <close>, problem = io.open(path, "wb")
  if not file then return nil, problem and problem:sub(#path + 3) end
  local done, cause = file:write(text)
  if done then done, cause = file:flush() end
  if not done then return nil, cause end
  return system.sync(file)
end

---Writes atomically: a reader sees the old file or the new, and a failure leaves the old. Only an ordinary file
---is ever replaced, never a device or a pipe.
---@param path string
---@param text string
---@return true? written
---@return string? problem
function files.write(path, text)
  local target, present = system.real_path(path) or path, system.stat(path)
  if present and present.kind ~= "file" then return nil, path .. ": not an ordinary file" end
  local draft = ("%s.%d.tmp"):format(target, system.process_id())
  local done, cause = write_through(draft, text)
  if done then done, cause = os.rename(draft, target) end
  if done then return true end
  os.remove(draft)
  return nil, ("%s: %s"):format(path, cause)
end

---Like `write`, for a file that is meant to be read and written again.
files.rewrite = files.write

---Like `write`, but fails where anything has that name already.
---@param path string
---@param text string
---@return true? written
---@return string? problem
function files.write_new(path, text)
  local done, problem = system.create_file(path)
  if not done then return nil, problem end
  done, problem = files.write(path, text)
  if not done then os.remove(path) end
  return done, problem
end

---Makes a folder and those above it.
---@param path string
---@return true? made
---@return string? problem
function files.make_folders(path)
  local parent = files.folder_of(path)
  if parent ~= path and not system.stat(parent) then files.make_folders(parent) end
  return system.make_folder(path)
end

return files
