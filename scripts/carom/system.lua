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
---@field set_alarm fun(seconds: integer) ends this process with SIGALRM that much later; 0 cancels
---@field catch_interruptions fun() from now on Ctrl-C, a request to end, a closed terminal and a closed pipe only
---set `is_interrupted`. Ctrl-C again, three seconds later, ends the process at once.
---@field is_interrupted fun(): boolean
---@field obey_interruption fun() ends the process as the interruption would have, if there was one
---@field without_mark fun(text: string): string?, string? with no byte order mark, and in UTF-8 if it had one
---@field cores fun(): integer that this process may use
---@field process_id fun(): integer
local system = require("carom.native").system

---A command line for a POSIX shell, in which each word stays one word whatever it holds.
---@param words string[]
---@return string
function system.command_line(words)
  local quoted = {}
  for number, word in ipairs(words) do
    quoted[number] = word:find("^[%w_./:=,+-]+$") and word or "'" .. word:gsub("'", [['\'']]) .. "'"
  end
  return table.concat(quoted, " ")
end

---Starts a program with no input. Read its output and errors from the result; `close` tells how it ended.
---@param words string[] the program and its arguments
---@return file*
function system.spawn(words)
  return assert(io.popen("exec " .. system.command_line(words) .. " 2>&1 </dev/null"))
end

return system
