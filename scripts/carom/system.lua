-- The operating system. What can fail returns nil and a message that names the file, as Lua's io library does.

---@class carom.FileInfo
---@field kind "file"|"folder"|"other"
---@field size integer
---@field modified number seconds, with their fraction
---@field identity string the same for every path and link to the file; changes when an editor saves by renaming
---@field writable boolean false for a file that is marked read-only

---@class carom.System
---@field list fun(folder: string): string[]?, string? the names in it, in no order
---@field stat fun(path: string|file*): carom.FileInfo?, string?
---@field real_path fun(path: string): string?, string? absolute, with links followed; the file must exist
---@field make_folder fun(path: string): true?, string? one level; it may exist already
---@field create_file fun(path: string): true?, string? an empty file, unless anything has that name
---@field replace fun(draft: string, path: string): true?, string? renames in one step, keeping the permissions
---@field sync fun(file: file*): true?, string? waits until what was flushed is on the disk
---@field is_terminal fun(file: file*): boolean
---@field has_failed fun(file: file*): boolean whether a write was ever lost, which `print` does not tell
---@field clock fun(): number seconds, which never run backwards
---@field set_alarm fun(seconds: integer) ends this process that much later, with the status of SIGALRM; 0 cancels
---@field catch_interruptions fun() from now on Ctrl-C, a request to end, a closed terminal and a closed pipe only
---set `is_interrupted`. Ctrl-C again, three seconds later, ends the process at once.
---@field is_interrupted fun(): boolean
---@field obey_interruption fun() ends the process as the interruption would have, if there was one
---@field without_mark fun(text: string): string?, string? with no byte order mark, and in UTF-8 if it had one
---@field cores fun(): integer that this process may use
---@field process_id fun(): integer
---@field program_path fun(): string? of the running program, where the system tells it
---@field font_folders fun(): string[]
---@field is_windows boolean
---@field start fun(program: string, ...: string): any, string? use `spawn`
local system = require("carom.native").system

---@param word string
---@return string
local function quote(word)
  if word:find(system.is_windows and "^[%w_./:+\\-]+$" or "^[%w_./:=,+-]+$") then return word end
  if not system.is_windows then return "'" .. word:gsub("'", [['\'']]) .. "'" end
  -- Backslashes are doubled only before a quote. No quoting keeps cmd.exe from expanding %NAME%.
  return '"' .. word:gsub('(\\*)"', '%1%1""'):gsub("\\+$", "%0%0") .. '"'
end

---A command line for a POSIX shell, or on Windows for cmd.exe, in which each word stays one word whatever it holds.
---@param words string[]
---@return string
function system.command_line(words)
  local quoted = {}
  for number, word in ipairs(words) do
    quoted[number] = quote(word)
  end
  return table.concat(quoted, " ")
end

---@class carom.Process
---@field package child any
---@field package output string the latest piece that was read
---@field package at integer where its next line starts
local Process = {}
Process.__index = Process

---Iterates over the lines that are left, each with its end. They stop when the process does, even if something that it
---started still holds the pipe.
---@return fun(): string?
function Process:lines()
  return function()
    local pieces = {}
    while true do
      local stop = self.output:find("\n", self.at, true)
      pieces[#pieces + 1] = self.output:sub(self.at, stop)
      local more = not stop and self.child:read()
      if stop then self.at = stop + 1 else self.output, self.at = more or "", 1 end
      if not more then break end
    end
    local line = table.concat(pieces)
    return line ~= "" and line or nil
  end
end

---Waits for the process to end.
---@return integer status as a POSIX shell tells it, on Windows too: 128 and the number of a signal that ended it
function Process:close()
  return self.child:finish()
end
Process.__close = Process.close

---Starts a program with no shell and no input. Its errors join its output.
---@param words string[] the program and its arguments
---@return carom.Process
function system.spawn(words)
  return setmetatable({ child = assert(system.start(table.unpack(words))), output = "", at = 1 }, Process)
end

return system
