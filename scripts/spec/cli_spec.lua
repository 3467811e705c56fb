local shell = require "support.shell"

describe("the command line", function()
  local function run(contents, ...)
    local folder <close> = shell.folder(contents)
    return folder:carom(...)
  end

  local function assert_refused(pattern, result)
    assert.are.equal(2, result.status)
    assert.matches("^carom: [^\n]*" .. pattern .. "[^\n]*\n$", result.err)
  end

  it("has help for itself and for every command", function()
    local overview = run({}, "--help")
    assert.are.equal(0, overview.status)
    assert.matches("\n  test ", overview.out)
    for command in overview.out:gmatch "\n  (%l+) " do
      local result = run({}, command, "--help")
      assert.are.equal(0, result.status)
      assert.matches("Usage: carom " .. command .. ".*%-%-require FILE", result.out)
    end
  end)

  it("shows its version", function()
    assert.matches("^carom %d+%.%d+%.%d+\n$", run({}, "--version").out)
  end)

  it("suggests the command or flag that was meant", function()
    assert_refused("did you mean 'test'", run({}, "tset"))
    assert_refused("did you mean '%-%-filter'", run({}, "test", "--fitler", "x"))
  end)

  it("refuses a wrong call with status 2", function()
    assert.are.equal(2, run({}).status)
    assert_refused("FILE is missing", run({}, "run"))
    assert_refused("unexpected 'b.lua'", run({}, "a.lua", "b.lua"))
    assert_refused("needs a value", run({}, "test", "--shard"))
    assert_refused("takes no value", run({}, "test", "--view=yes"))
    assert_refused("one of plain, tap, junit, not 'xml'", run({}, "test", "--output=xml"))
    assert_refused("from 1 to N", run({}, "test", "--shard", "3/2"))
  end)

  it("refuses a file that it cannot read with status 2", function()
    assert_refused("gone.lua: No such file", run({}, "gone.lua"))
    assert_refused("gone.lua: No such file", run({ ["a.lua"] = "" }, "a.lua", "--require", "gone.lua"))
    assert_refused("Is a directory", run({ ["d.lua/a"] = "" }, "d.lua"))
  end)

  it("gives a script's error its file, its line and status 1", function()
    for source, message in pairs { ["\nerror 'boom'"] = "a.lua:2: boom", ["\n\nx = = 1"] = "a.lua:3:" } do
      local result = run({ ["a.lua"] = source }, "a.lua")
      assert.are.equal(1, result.status)
      assert.matches(message, result.err, 1, true)
    end
  end)

  it("fails if its output is lost", function()
    local folder <close> = shell.folder()
    assert.are.equal(1, folder:shell(("'%s' --version > /dev/full"):format(shell.program)).status)
  end)

  it("runs each --require first, wherever it stands", function()
    local contents = { ["a.lua"] = "print(X)", ["x.lua"] = "X = 1", ["y.lua"] = "X = X + 1" }
    assert.are.equal("2\n", run(contents, "--require", "x.lua", "run", "a.lua", "--require=y.lua").out)
  end)

  it("passes the words after -- to the script", function()
    assert.are.equal("--help\tb c\n", run({ ["a.lua"] = "print(arg[1], arg[2])" }, "a.lua", "--", "--help", "b c").out)
  end)

  it("finds modules and files beside the script", function()
    local contents = { ["d/a.lua"] = "print(require 'b', require('carom').beside 'c')", ["d/b.lua"] = "return 7" }
    assert.are.equal("7\td/c\n", run(contents, "d/a.lua").out)
  end)

  it("takes a script with a byte-order mark or a #! line", function()
    assert.are.equal("1\n", run({ ["a.lua"] = "\xEF\xBB\xBF#!/usr/bin/env carom\r\nprint(1)" }, "a.lua").out)
  end)
end)
