-- Every example, and every block of Lua or C in the docs, runs without an error.
local files = require "carom.files"
local shell = require "support.shell"
local system = require "carom.system"

local function files_in(folder, pattern)
  local paths = {}
  for _, name in ipairs(assert(system.list(files.join(shell.root, folder)))) do
    if name:find(pattern) then paths[#paths + 1] = files.join(folder, name) end
  end
  table.sort(paths)
  return paths
end

-- A folder that looks like the repository's root, and takes what a script writes.
local function stand_in_root()
  local folder = shell.folder()
  folder:shell(system.command_line { "ln", "-s", shell.root .. "/maps", shell.root .. "/scripts", "." })
  return folder
end

local function assert_runs(folder, ...)
  local result = folder:carom(...)
  if result.err:find "libassimp%-dev" then pending "this build has no Assimp" end
  assert.are.equal(0, result.status, result.out:sub(-1000) .. result.err)
end

local HEADLESS = { "--headless", "--ticks", "20", "--size", "320x180", "--screenshot", "shot.png" }

describe("the example", function()
  for _, path in ipairs(files_in("scripts/examples", "%.lua$")) do
    if not path:find "_spec%.lua$" then
      it(path .. " runs and draws", function()
        local folder <close> = stand_in_root()
        assert_runs(folder, path, table.unpack(HEADLESS))
        if path:find "rollback" then return end -- A plain script, which checks itself and draws nothing.
        assert.matches("^\x89PNG", folder:read "shot.png")
      end)
    end
  end
end)

for _, page in ipairs { "README.md", table.unpack(files_in("docs", "%.md$")) } do
  local text = assert(files.read(files.join(shell.root, page)))

  describe(page, function()
    for at, source in text:gmatch "\n *```lua()\n(.-)```" do
      local line = select(2, text:sub(1, at):gsub("\n", ""))
      it("has a block that runs at line " .. line, function()
        local folder <close> = stand_in_root()
        if source:find "%f[%w]it%(" then return assert_runs(folder, "test", folder:write("block_spec.lua", source)) end
        local is_map = source:find "%f[%w]meshes = {"
        if is_map then folder:shell "ln -s maps/* ." end -- A map file stands among its meshes.
        assert_runs(folder, folder:write(is_map and "block.map.lua" or "block.lua", source), table.unpack(HEADLESS))
      end)
    end

    it("links only to files that exist", function()
      for target in text:gsub("```.-```", ""):gmatch "%]%(([^)#:]+)[)#]" do
        assert(system.stat(files.join(files.folder_of(files.join(shell.root, page)), target)))
      end
    end)
  end)
end

it("the README links every page of the manual", function()
  local text = assert(files.read(files.join(shell.root, "README.md")))
  for _, page in ipairs(files_in("docs", "%.md$")) do
    assert(text:find("(" .. page .. ")", 1, true), page .. " is not linked")
  end
end)

describe("the C program of docs/embedding.md", function()
  it("is the example that is built, and hits its wall after 50 m at 400 m/s", function()
    local block = assert(files.read(files.join(shell.root, "docs/embedding.md"))):match "```c\n(.-)```"
    local source = assert(files.read(files.join(shell.root, "engine/examples/first_shot.c")))
    assert.are.equal(source:match "#include.*", block)

    local example = files.join(files.folder_of(shell.program), "examples/first_shot")
    if not system.stat(example) then pending "the C examples are not built" end
    local folder <close> = shell.folder()
    local result = folder:shell(system.command_line { example })
    assert.are.same({ 0, "a hit at 0.125 s\n" }, { result.status, result.out }, result.err)
  end)
end)
