-- Paths and files. Every reader notes here what it read and every writer writes through here, so that no output
-- replaces an input and none is left half written. What can fail returns nil and a message that names the file.
local system = require "carom.system"
local text = require "carom.text"

local files = {}

---Windows takes either slash, and a path there may begin with a drive.
local SLASHES = system.is_windows and "/\\" or "/"

---@param path string
---@return string root "/", "C:/" or "C:", and "" for a relative path
local function root_of(path)
  return system.is_windows and path:match("^%a:[/\\]?") or path:match("^[" .. SLASHES .. "]?")
end

---@param path string
---@return string folder "." for a bare name
function files.folder_of(path)
  local folder = path:match("^(.*)[" .. SLASHES .. "]") or ""
  if #folder <= #root_of(path) then folder = root_of(path) end
  return folder == "" and "." or folder
end

---@param path string
---@return string
function files.name_of(path)
  return path:match("[^" .. SLASHES .. "]*$")
end

---@param folder string
---@param path string returned as it is when absolute
---@return string
function files.join(folder, path)
  if folder == "." or root_of(path) ~= "" then return path end
  return folder:gsub("[" .. SLASHES .. "]+$", "") .. "/" .. path
end

---@type table<string, true>
local read_paths = {}

---Keeps a file from being replaced by any output of this process. It need not exist yet.
---@param path string
function files.note_read(path)
  read_paths[path] = true
end

---For a process that reads on behalf of another.
---@return string[]
function files.paths_read()
  return text.sorted_keys(read_paths)
end

---@param path string
---@return string? content
---@return string? problem
function files.read(path)
  files.note_read(path)
  local file <close>, problem = io.open(path, "rb")
  -- Windows only says that permission is denied.
  if not file and (system.stat(path) or {}).kind == "folder" then problem = path .. ": Is a directory" end
  if not file then return nil, problem end
  local content, cause = file:read("a")
  return content, cause and ("%s: %s"):format(path, cause)
end

---Like `read`, for text that an editor may have saved with a byte order mark, or as UTF-16.
---@param path string
---@return string? content
---@return string? problem
function files.read_text(path)
  local content, problem = files.read(path)
  if not content then return nil, problem end
  local decoded, cause = system.without_mark(content)
  return decoded, cause and ("%s: %s"):format(path, cause)
end

---Equal for all paths and links that lead to one file, or that would once it is written.
---@param path string
---@return string
local function identity_of(path)
  local info = system.stat(path)
  if info then return info.identity end
  local folder = system.stat(files.folder_of(path))
  return folder and folder.identity .. "/" .. files.name_of(path) or path
end

---@param path string
---@return string? problem
local function check_unread(path)
  local info = system.stat(path)
  if not info or info.kind ~= "file" then return nil end
  for _, input in ipairs(files.paths_read()) do
    if identity_of(input) == info.identity then
      return ("writing %s would overwrite %s, which this run reads"):format(path, input)
    end
  end
end

---A file that is being written. An ordinary file is written as a draft beside its place, and closing the output
---without `commit` leaves what was there. A pipe, a device or the standard output is written to directly.
---@class carom.Output
---@field file file*
---@field package path string
---@field package target? string where the draft goes, with links followed
---@field package draft? string
---@field package may_replace_input? boolean
local Output = {}
Output.__index = Output

function Output:__close()
  if self.file ~= io.stdout and io.type(self.file) == "file" then self.file:close() end
  if self.draft then os.remove(self.draft) end
  self.draft = nil
end

---@param path string
---@param problem? string from the io library, which names the file that it tried
---@return nil
---@return string problem
local function cannot_write(path, problem)
  return nil, ("cannot write %s: %s"):format(path, (problem or "a write failed"):match("([^:]-)$"):match("^ *(.*)"))
end

---Puts the file in its place, whole.
---@return true? written
---@return string? problem
function Output:commit()
  local _ <close> = self
  local done, cause = self.file:flush()
  if not done or system.has_failed(self.file) then return cannot_write(self.path, cause) end
  if not self.draft then return true end
  local clash = not self.may_replace_input and check_unread(self.path)
  if clash then return nil, clash end
  done, cause = system.sync(self.file)
  if done then done, cause = self.file:close() end
  if done then done, cause = system.replace(self.draft, self.target) end
  if not done then return cannot_write(self.path, cause) end
  self.draft = nil
  return true
end

---Writes all of the file.
---@param content string
---@return true? written
---@return string? problem
function Output:finish(content)
  local _ <close> = self
  local done, cause = self.file:write(content)
  if not done then return cannot_write(self.path, cause) end
  return self:commit()
end

local drafts_made = 0

---@param path string
---@return carom.Output? output
---@return string? problem
local function open_draft(path)
  local present, target = system.stat(path), system.real_path(path) or path
  if present and present.kind ~= "file" then
    return cannot_write(path, present.kind == "folder" and "it is a folder" or "it is not an ordinary file")
  end
  if present and not present.writable then return cannot_write(path, "it is read-only") end
  if not system.stat(files.folder_of(target)) then return cannot_write(path, "no such folder") end
  drafts_made = drafts_made + 1
  local draft = files.join(files.folder_of(target), (".carom-%d-%d.tmp"):format(system.process_id(), drafts_made))
  local file, problem = io.open(draft, "wb")
  if not file then return cannot_write(path, problem) end
  return setmetatable({ file = file, path = path, target = target, draft = draft }, Output), nil
end

---@param path string
---@return boolean
local function is_stream(path)
  local info = system.stat(path)
  return info ~= nil and (info.kind == "other" or info.identity == (system.stat(io.stdout) or {}).identity)
end

---For an output that a user has named, which may be a pipe. Hold it with `<close>`.
---@param path string
---@return carom.Output? output
---@return string? problem
function files.create(path)
  local clash = check_unread(path)
  if clash then return nil, clash end
  if not is_stream(path) then return open_draft(path) end
  local file, problem = io.stdout, nil ---@type file*?, string?
  if system.stat(path).kind == "other" then file, problem = io.open(path, "wb") end
  if not file then return cannot_write(path, problem) end
  return setmetatable({ file = file, path = path }, Output), nil
end

---Finds out before long work, not after it, that its results could not be written. Call it again once the inputs
---have been read.
---@param outputs table<string, string?> paths, by the flag that named each
---@return true? writable
---@return string? problem
function files.check_outputs(outputs)
  local taken = {}
  for _, flag in ipairs(text.sorted_keys(outputs)) do
    local path = outputs[flag] --[[@as string]]
    local problem, identity = check_unread(path), identity_of(path)
    if not problem and not is_stream(path) then
      local _ <close>, refusal = open_draft(path)
      problem = refusal or taken[identity] and ("%s is also the output of %s"):format(path, taken[identity])
      taken[identity] = flag
    end
    if problem then return nil, ("%s: %s"):format(flag, problem) end
  end
  return true
end

---Writes atomically: a reader sees the old file or the new, and a failure leaves the old. It never replaces a file
---that this process has read, a device or a pipe.
---@param path string
---@param content string
---@return true? written
---@return string? problem
function files.write(path, content)
  local output, problem = open_draft(path)
  if not output then return nil, problem end
  return output:finish(content)
end

---Like `write`, for a file that is meant to be read and written again.
---@param path string
---@param content string
---@return true? written
---@return string? problem
function files.rewrite(path, content)
  local output, problem = open_draft(path)
  if not output then return nil, problem end
  output.may_replace_input = true
  return output:finish(content)
end

---Like `write`, but fails where anything has that name already.
---@param path string
---@param content string
---@return true? written
---@return string? problem
function files.write_new(path, content)
  local done, problem = system.create_file(path)
  if not done then return nil, problem end
  done, problem = files.rewrite(path, content)
  if not done then os.remove(path) end
  return done, problem
end

---The first name that nothing has yet.
---@param name_for fun(number: integer): string
---@return string path
function files.first_free(name_for)
  local number = 1
  while system.stat(name_for(number)) do
    number = number + 1
  end
  return name_for(number)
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
