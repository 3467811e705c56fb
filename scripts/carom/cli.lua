-- The command line. Each file in commands/ is a command, and needs no other mention.
local args = require "carom.args"
local failure = require "carom.failure"
local flags = require "carom.flags"
local script = require "carom.script"
local system = require "carom.system"
local text = require "carom.text"

---@class carom.Invocation
---@field program string how Carom itself was called
---@field options table<string, any> the flags' values
---@field operands string[]
---@field passed string[] the words after `--`

---@class carom.Command
---@field summary string one line
---@field usage string its operands: "FILE [-- ARGS]"
---@field operands { min: integer, max: integer? }
---@field flags carom.Flag[]
---@field takes_passed? boolean whether it reads `passed`; otherwise those words are operands
---@field runs_required? boolean it runs the scripts of `--require` itself, so here they are only checked
---@field run fun(invocation: carom.Invocation): integer? returns the exit status, 0 if nil

local DEFAULT_COMMAND = "run"

---@type carom.Flag[]
local COMMON_FLAGS = {
  { name = "require", value = "FILE", repeatable = true, help = "run this script first (repeatable)" },
  { name = "help", help = "show this help" },
  { name = "version", help = "show Carom's version" },
}

---@return string[]
local function command_names()
  local names = {}
  for _, module in ipairs(text.sorted_keys(package.preload)) do
    names[#names + 1] = module:match("^carom%.commands%.(%w+)$")
  end
  return names
end

---@return string
local function overview()
  local lines = { "Carom, a 3D collision sandbox scripted in Lua.\n\nUsage: carom FILE\n       carom COMMAND ...\n" }
  for _, name in ipairs(command_names()) do
    lines[#lines + 1] = ("  %-7s %s"):format(name, require("carom.commands." .. name).summary)
  end
  lines[#lines + 1] = "\n'carom COMMAND --help' lists a command's flags; 'carom --version' shows the version."
  lines[#lines + 1] = "Exit status: 0 success; 1 a script error, a failed test or a fault in the map;"
  lines[#lines + 1] = "2 a wrong call or an unreadable file."
  return table.concat(lines, "\n")
end

---Removes the command's name from `words`. Only `--require` may come before it.
---@param words string[]
---@return string? name nil where they name none
local function take_command(words)
  local at = 1
  while words[at] == "--require" or (words[at] or ""):find("^%-%-require=") do
    at = at + (words[at] == "--require" and 2 or 1)
  end
  local word = words[at] or ""
  if package.preload["carom.commands." .. word] then return table.remove(words, at) end
  if word:find("^%a+$") and not system.stat(word) then
    failure.refuse(("'%s' is neither a command nor a file%s"):format(word, args.hint(word, command_names())))
  end
end

---@param name string
---@param command carom.Command
---@param operands string[]
local function check_operands(name, command, operands)
  local usage = ("usage: carom %s %s"):format(name, command.usage)
  local surplus = command.operands.max and operands[command.operands.max + 1]
  if surplus then failure.refuse(("unexpected '%s' (%s)"):format(surplus, usage)) end
  if #operands < command.operands.min then
    failure.refuse(("%s is missing (%s)"):format(command.usage:match("%u+"), usage))
  end
end

---@param name string
---@param words string[]
---@return integer? status
local function run_command(name, words)
  local command = require("carom.commands." .. name) ---@type carom.Command
  local known = table.move(command.flags, 1, #command.flags, 1, {})
  table.move(COMMON_FLAGS, 1, #COMMON_FLAGS, #known + 1, known)
  local options, operands, passed = flags.parse(known, words)
  if options.version then return print("carom " .. require "carom.version") end
  if options.help then
    return print(("%s\n\nUsage: carom %s %s\n\n%s"):format(command.summary, name, command.usage, flags.help(known)))
  end
  if not command.takes_passed then table.move(passed, 1, #passed, #operands + 1, operands) end
  check_operands(name, command, operands)
  for _, path in ipairs(options.require) do
    local chunk = script.load(path)
    if not command.runs_required then chunk() end
  end
  return command.run { program = words[0], options = options, operands = operands, passed = passed }
end

---@param words string[]
---@return integer? status
local function dispatch(words)
  if #words == 0 then
    io.stderr:write(overview(), "\n")
    return 2
  end
  if words[1] == "help" then words = { words[2] or "--help", words[2] and "--help" } end
  if words[1] == "--help" or words[1] == "-h" then return print(overview()) end
  return run_command(take_command(words) or DEFAULT_COMMAND, words)
end

---@param words string[] the program's name at 0, then its arguments
---@return integer status
return function(words)
  local finished, result = xpcall(dispatch, failure.describe, words)
  io.stdout:flush()
  if finished and not system.has_failed(io.stdout) then return result or 0 end
  local message = finished and "cannot write the output" or tostring(result)
  io.stderr:write("carom: ", text.block(message), "\n")
  return failure.status_of(message)
end
