-- Running Carom as its users do, in folders that are removed afterwards.
require "carom"
local files = require "carom.files"
local system = require "carom.system"

local shell = {}

-- The repository, and the binary under test.
shell.root = system.real_path(require("carom").beside "../../..")
shell.program = system.real_path(os.getenv "CAROM" or shell.root .. "/build/carom")

local Folder = {}
Folder.__index = Folder

function Folder:path(name)
  return files.join(self.root, name)
end

function Folder:write(name, text)
  assert(files.make_folders(files.folder_of(self:path(name))))
  assert(files.rewrite(self:path(name), text))
  return self:path(name)
end

function Folder:read(name)
  return (files.read(self:path(name)))
end

-- Runs a command of the system's shell in the folder, with no display. Returns { status =, out =, err = }.
local function run(folder, command)
  local errors = os.tmpname()
  local form = "cd %s && unset DISPLAY WAYLAND_DISPLAY && (%s) 2>%s </dev/null"
  if system.is_windows then form = 'cd /d %s && %s 2>"%s" <NUL' end
  local pipe = assert(io.popen(form:format(system.command_line { folder.root }, command, errors)))
  local out = pipe:read "a"
  local _, how, status = pipe:close()
  local err = files.read(errors)
  os.remove(errors)
  return { status = how == "exit" and status or 128 + status, out = out, err = err }
end

function Folder:shell(command)
  return run(self, command)
end

function Folder:carom(...)
  return run(self, system.command_line { shell.program, ... })
end

function Folder:__close()
  if system.is_windows then return os.execute(('rmdir /s /q "%s"'):format((self.root:gsub("/", "\\")))) end
  os.execute(system.command_line { "rm", "-rf", self.root })
end

-- local folder <close> = shell.folder { ["a.lua"] = "print(1)" }
function shell.folder(contents)
  local folder = setmetatable({ root = os.tmpname() }, Folder)
  os.remove(folder.root)
  assert(system.make_folder(folder.root))
  for name, text in pairs(contents or {}) do
    folder:write(name, text)
  end
  return folder
end

return shell
