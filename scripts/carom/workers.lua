-- Workers: further Carom processes that do the work of `carom test` and `carom sweep`, so that a script which hangs,
-- crashes or exits takes nothing else with it. A worker's events travel in its ordinary output, and so what a script
-- prints keeps its place among them.
local files = require "carom.files"

local workers = {}

local MARK = "\1carom-event"
local OUTPUT_LIMIT = 1 << 20
local SIGNALLED, SIGALRM = 128, 14

---@param value string|number|boolean|table
---@return string source on one line, which reads back as exactly that value
local function serialize(value)
  if type(value) ~= "table" then return (("%q"):format(value):gsub("\n", "n")) end
  local fields = {}
  for key, item in pairs(value) do
    fields[#fields + 1] = ("[%s]=%s"):format(serialize(key), serialize(item))
  end
  return "{" .. table.concat(fields, ",") .. "}"
end

---A script may point `io.stdout` elsewhere.
local channel = io.stdout

---@type table<string, true>
local reads_told = {}

---Called in a worker, to tell the process that started it. That also learns which files were read here, so that none
---of its outputs replaces one.
---@param event table of plain values and tables of them, with a `kind`
function workers.send(event)
  event.reads = {}
  for _, path in ipairs(files.paths_read()) do
    event.reads[#event.reads + 1], reads_told[path] = not reads_told[path] and path or nil, true
  end
  -- With nobody left to tell, there is no reason to go on.
  if not (channel:write(MARK, serialize(event), "\n") and channel:flush()) then os.exit(1) end
end

---Adds a flag to a command, once for each value.
---@param words string[]
---@param flag string
---@param values any[]
function workers.add_flags(words, flag, values)
  for _, value in ipairs(values) do
    table.move({ flag, tostring(value) }, 1, 2, #words + 1, words)
  end
end

---@param line string
---@return string printed what a script wrote on this line
---@return table? event
local function split_line(line)
  local at = line:find(MARK, 1, true)
  local read = at and load("return " .. line:sub(at + #MARK), "=event", "t", {})
  local event = read and read()
  if not (event and event.kind) then return line, nil end
  return line:sub(1, at - 1), event
end

---Waits for the worker's next event. Its last is `{ kind = "exit", status = }`.
---@param worker carom.Process
---@return table event
---@return string printed before it
function workers.receive(worker)
  local lines, size = {}, 0
  for line in worker:lines() do
    local printed, event = split_line(line)
    if size < OUTPUT_LIMIT then lines[#lines + 1], size = printed, size + #printed end
    for _, path in ipairs(event and event.reads or {}) do
      files.note_read(path)
    end
    if event then return event, table.concat(lines) end
  end
  return { kind = "exit", status = worker:close() }, table.concat(lines)
end

---@param status integer of an "exit" event
---@param timeout integer the seconds that the worker gave to `system.set_alarm`
---@return string
function workers.cause_of_exit(status, timeout)
  if status == SIGNALLED + SIGALRM then return ("timed out after %g s (--timeout sets the limit)"):format(timeout) end
  if status > SIGNALLED then return ("the process was ended by signal %d"):format(status - SIGNALLED) end
  return ("the process exited with status %d"):format(status)
end

---@param text string
---@return integer?, integer?
function workers.two_integers(text)
  local first, second = text:match "^(%d+)/(%d+)$"
  return math.tointeger(tonumber(first)), math.tointeger(tonumber(second))
end

---@class carom.Shard
---@field number integer from 1
---@field count integer

---@type carom.FlagParser
function workers.parse_shard(text)
  local number, count = workers.two_integers(text)
  if number and count and number >= 1 and number <= count then return { number = number, count = count } end
  return nil, "I/N, with I from 1 to N"
end

return workers
