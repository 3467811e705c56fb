-- carom new
local failure = require "carom.failure"
local files = require "carom.files"
local json = require "carom.json"
local starter = require "carom.starter"
local system = require "carom.system"

---The folder of editor definitions that belongs to this binary, whether it was unpacked, installed or built in a clone.
---@param program string
---@return string?
local function find_definitions(program)
  local folder = files.folder_of(system.program_path() or system.real_path(program) or program)
  for _, way in ipairs { "scripts/types", "../share/carom/scripts/types", "../scripts/types", "../../scripts/types" } do
    local found = system.real_path(files.join(folder, way))
    if found then return found end
  end
end

---@param program string
---@return string
local function editor_settings(program)
  return json.encode {
    ["runtime.version"] = "Lua 5.4",
    ["workspace.library"] = { "${3rd}/busted/library", "${3rd}/luassert/library", find_definitions(program) },
  } .. "\n"
end

---@type carom.Command
return {
  summary = "Start a project in DIR: a scenario, a map file, a spec and editor settings.",
  usage = "DIR",
  operands = { min = 1, max = 1 },
  flags = {},
  run = function(invocation)
    local folder = failure.unless(invocation.operands[1]:match ".+", "DIR must not be empty")
    local project = { { name = ".luarc.json", text = editor_settings(invocation.program) }, table.unpack(starter) }
    for _, file in ipairs(project) do
      local path = files.join(folder, file.name)
      if system.stat(path) then failure.refuse(path .. " exists already, so nothing was written") end
    end
    failure.unless(files.make_folders(folder))
    for _, file in ipairs(project) do
      local path = files.join(folder, file.name)
      failure.unless(files.write_new(path, file.text))
      print("wrote " .. path)
    end
    print(([[

Next:
  cd %s
  carom scenario.lua          # play it, and edit it while it runs
  carom test                  # run its spec
  carom check yard.map.lua    # look for leaks]]):format(system.command_line { folder }))
  end,
}
