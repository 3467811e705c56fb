local shell = require "support.shell"

local files = require "carom.files"

describe("writing a file", function()
  it("never replaces one that was read, by any path or link", function()
    local folder <close> = shell.folder { a = "old" }
    folder:shell "ln -s a soft && ln a hard && mkdir b"
    files.read(folder:path "soft")
    for _, name in ipairs { "a", "soft", "hard", "b/../a" } do
      assert.matches("would overwrite .*soft", select(2, files.write(folder:path(name), "new")))
    end
    assert.are.same({ "old", "a\nb\nhard\nsoft\n" }, { folder:read "hard", folder:shell("ls -A").out })
  end)

  it("keeps its permissions, and leaves a read-only one alone", function()
    local folder <close> = shell.folder { private = "old", locked = "old" }
    folder:shell "chmod 600 private && chmod 444 locked"
    assert.is_true(files.write(folder:path "private", "new"))
    assert.matches("^%-rw%-%-%-%-%-%-%-", folder:shell("ls -l private").out)
    assert.matches("read%-only", select(2, files.write(folder:path "locked", "new")))
  end)

  it("replaces it whole, through a link too, and leaves no draft", function()
    local folder <close> = shell.folder { a = "old" }
    folder:shell "ln -s a link"
    assert.is_true(files.write(folder:path "link", "new"))
    assert.are.same({ "new", "a\nlink@\n" }, { folder:read "a", folder:shell("ls -AF").out })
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
