local shell = require "support.shell"
local files = require "carom.files"
local system = require "carom.system"

local AWKWARD = { "", "a b", '"', 'say "hi there"', "it's", "a\\", 'a b\\\\"\\', "50%", "$HOME", "a&b|c^", "*", "地図" }
local ECHO = [[for _, word in ipairs { ... } do print("<" .. word .. ">") end]]
local ECHOED = "<" .. table.concat(AWKWARD, ">\n<") .. ">\n"

-- Returns all that a script printed, and its status.
local function spawn(source, ...)
  local folder <close> = shell.folder { ["a.lua"] = source }
  local process, lines = system.spawn { shell.program, folder:path "a.lua", "--", ... }, {}
  for line in process:lines() do
    lines[#lines + 1] = line
  end
  return lines, process:close()
end

describe("a process", function()
  it("gets each argument as it was given", function()
    assert.are.equal(ECHOED, table.concat((spawn(ECHO, table.unpack(AWKWARD)))))
  end)

  it("gets them so through the system's shell too", function()
    local folder <close> = shell.folder { ["a.lua"] = ECHO }
    assert.are.equal(ECHOED, folder:carom("a.lua", "--", table.unpack(AWKWARD)).out)
  end)

  it("gives back long lines, an unfinished one, its errors and its status", function()
    local lines, status = spawn [[
      print(("x"):rep(3000000)); io.stdout:flush(); io.stderr:write "\r\n\26\0"; os.exit(7)]]
    assert.is_true(lines[1] == ("x"):rep(3000000) .. "\n")
    assert.are.same({ 3, "\r\n", "\26\0", 7 }, { #lines, lines[2], lines[3], status })
  end)

  it("ends by its alarm with the status of SIGALRM", function()
    assert.are.equal(128 + 14, select(2, spawn [[require("carom.system").set_alarm(1); while true do end]]))
  end)
end)

describe("a path", function()
  it("may hold spaces and Japanese", function()
    local name = "地図 " .. ("あ"):rep(60) .. ".lua"
    local folder <close> = shell.folder { ["新しい folder/" .. name] = "a\r\nb" }
    assert.are.same({ name }, system.list(folder:path "新しい folder"))
    assert.are.equal("a\r\nb", folder:read("新しい folder/" .. name))
    assert.are.equal(name, files.name_of(system.real_path(folder:path("新しい folder/../新しい folder/" .. name))))
  end)

  it("has backslashes and drives on Windows alone", function()
    local function pick(windows, posix) return system.is_windows and windows or posix end
    assert.are.equal(pick("C:\\maps", "."), files.folder_of "C:\\maps\\a.obj")
    assert.are.equal(pick("C:/", "C:"), files.folder_of "C:/a.obj")
    assert.are.equal("/", files.folder_of "/a.obj")
    assert.are.equal(pick("a.obj", "maps\\a.obj"), files.name_of "maps\\a.obj")
    assert.are.equal(pick("D:\\a.obj", "maps/D:\\a.obj"), files.join("maps", "D:\\a.obj"))
  end)
end)
