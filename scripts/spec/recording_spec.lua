require "carom"
local files = require "carom.files"
local recording = require "carom.scenario.recording"
local shell = require "support.shell"

local SAMPLE = files.read(shell.root .. "/engine/fuzz/recording/every_line.recording")

describe("a recording", function()
  it("is written as it was read, with every bit of its numbers and every byte of its strings", function()
    local journal = assert(recording.decode(SAMPLE, "r"))
    assert.are.equal(SAMPLE, recording.encode(journal))
    local event = { "set", 'a"\\\n\0\xff日本', 0.1 + 0.2 }
    journal:add(2, event)
    assert.are.same({ event }, recording.decode(recording.encode(journal), "r").events[2])
  end)

  it("survives what editors do to its line ends and spaces", function()
    local forms = { "\n" .. SAMPLE, SAMPLE:sub(1, -2), (SAMPLE:gsub("\n(%a+) ", "\n%1\t")) }
    for _, line_end in ipairs { "\r\n", "\r", "\r\r\n", " \t\n", " \r\n", "\n\n", "\n  " } do
      forms[#forms + 1] = SAMPLE:gsub("\n", line_end)
    end
    for _, form in ipairs(forms) do
      assert.are.equal(SAMPLE, recording.encode(assert(recording.decode(form, "r"))))
    end
  end)

  it("is read from a file with a byte order mark, in UTF-8 or UTF-16", function()
    for _, form in ipairs { "\xEF\xBB\xBF" .. SAMPLE, "\xFF\xFE" .. SAMPLE:gsub(".", "%0\0") } do
      local folder <close> = shell.folder { r = form }
      assert.are.equal(SAMPLE, recording.encode(require("carom.scenario").journal { replay = folder:path "r" }))
    end
  end)

  it("is refused, with its line, wherever it is cut short", function()
    for length = 0, #SAMPLE - 2 do
      local journal, problem = recording.decode(SAMPLE:sub(1, length), "r")
      assert.is_nil(journal)
      assert.matches("^r:%d+: ", problem)
    end
  end)

  it("is refused for a later version, a wrong value or ticks out of order", function()
    for content, expected in pairs {
      ["carom-recording 3\nend 0\n"] = "r:1: this is a recording of version 3",
      ["carom-recording 1\ntick 0\nsize 0 10\nend 1\n"] = "r:3: 'size' needs a size",
      ["carom-recording 1\ntick 0\nlook 1e999 0 0\nend 1\n"] = "r:3: 'look' needs a number",
      ["carom-recording 1\ntick 5\ntick 4\nend 9\n"] = "r:3: the ticks are out of order",
      ["carom-recording 1\nos.exit()\nend 0\n"] = "r:2: unexpected 'os.exit()'",
    } do
      assert.matches(expected, select(2, recording.decode(content, "r")), 1, true)
    end
  end)
end)
