-- carom run
local script = require "carom.script"

---@type carom.Command
return {
  summary = "Run a Lua script.",
  usage = "FILE [-- ARGS]",
  operands = { min = 1, max = 1 },
  takes_passed = true,
  flags = {},
  run = function(invocation)
    local path = invocation.operands[1]
    _G.arg = { [0] = path, table.unpack(invocation.passed) }
    script.load(path)(table.unpack(invocation.passed))
  end,
}
