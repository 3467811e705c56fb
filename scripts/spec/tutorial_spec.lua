-- Follows the tutorial from a wish to an export, as a reader would: saving each file and typing each command.
local files = require "carom.files"
local shell = require "support.shell"
local system = require "carom.system"

it("the tutorial fits a grenade, tests it and exports it", function()
  local folder <close> = shell.folder()
  local section = assert(files.read(shell.root .. "/docs/tutorial.md")):match "From a wish to a weapon(.-)\n## "
  for heading, block in section:gmatch "```([^\n]+)\n(.-)```" do
    if heading ~= "sh" then folder:write(heading:match 'title="(.*)"', block) end
    for arguments in block:gmatch "%f[^\n\0]carom ([^\n]*)" do
      local result = folder:shell(system.command_line { shell.program } .. " " .. arguments)
      assert.are.equal(0, result.status, result.out .. result.err)
    end
  end
  assert.matches('"friction": 0%.67.*"speed": 18%.6', folder:read "rules.json")
end)
