local shell = require "support.shell"

local files = require "carom.files"

describe("writing a file", function()
  it("replaces it whole, through a link too, and leaves no draft", function()
    local folder <close> = shell.folder { a = "old" }
    folder:shell "ln -s a link"
    assert.is_true(files.write(folder:path "link", "new"))
    assert.are.same({ "new", "a\nlink@\n" }, { folder:read "a", folder:shell("ls -F").out })
  end)

  it("never replaces a pipe or a folder", function()
    local folder <close> = shell.folder()
    folder:shell "mkfifo pipe && mkdir folder"
    assert.is_nil((files.write(folder:path "pipe", "text")))
    assert.is_nil((files.write(folder:path "folder", "text")))
    assert.are.equal("folder/\npipe|\n", folder:shell("ls -F").out)
  end)

  it("under a new name leaves alone what has that name", function()
    local folder <close> = shell.folder { a = "old" }
    assert.is_nil((files.write_new(folder:path "a", "new")))
    assert.are.equal("old", folder:read "a")
  end)
end)
