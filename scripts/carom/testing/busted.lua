-- Busted's `assert.near` takes numbers only. Carom's takes vectors too, and a spec must mean the same in both.
local checks = require "carom.testing.checks"

---@param luassert table
return function(luassert)
  luassert:register("assertion", "near", function(state, arguments)
    local verdict = checks.near(table.unpack(arguments, 1, arguments.n))
    arguments[1], arguments[2] = arguments[2], arguments[1] -- The order of busted's message.
    state.failure_message = verdict.message
    return verdict.holds
  end, "assertion.near.positive", "assertion.near.negative")
end
