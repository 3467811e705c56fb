-- Runs the test commands named on the command line side by side, shows their output in turn, and adds up their
-- closing lines into one. A command that fails without saying so, or never closes, counts as one failure.

local passed, failed, skipped = 0, 0, 0

---@param command string
---@param pipe file*
local function collect(command, pipe)
  local closed, failed_before = false, failed
  for line in pipe:lines() do
    local passes, failures = line:match "^(%d+) passed, (%d+) failed"
    if passes then
      passed, failed, closed = passed + tonumber(passes), failed + tonumber(failures), true
      skipped = skipped + tonumber(line:match "(%d+) skipped$" or "0")
    else
      print(line)
    end
  end
  local succeeded, how, status = pipe:close()
  if not (succeeded and closed) and failed == failed_before then
    print(("FAIL %s ended with %s %d"):format(command, how, status))
    failed = failed + 1
  end
end

-- Output that waits for its turn is held by the shell, so that a full pipe stops no command.
local pipes = {}
for number, command in ipairs(arg) do
  local form = number == 1 and "%s 2>&1" or [[out=$(%s 2>&1); status=$?; printf '%%s\n' "$out"; exit $status]]
  pipes[number] = assert(io.popen(form:format(command)))
end
for number, command in ipairs(arg) do
  collect(command, pipes[number])
end
print(("\n%d passed, %d failed%s"):format(passed, failed, skipped > 0 and (", %d skipped"):format(skipped) or ""))
os.exit(failed == 0)
