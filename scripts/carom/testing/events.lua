-- How a worker reports. Events travel in its ordinary output, so that what a spec prints keeps its place among them.

local events = {}

local MARK = "\1carom-event"

---@param event table<string, string|number|boolean> with a `kind`
function events.send(event)
  local fields = {}
  for key, value in pairs(event) do
    fields[#fields + 1] = ("%s=%q"):format(key, value):gsub("\n", "n")
  end
  io.stdout:write(MARK, "{", table.concat(fields, ","), "}\n"):flush()
end

---Wraps a command so that an "exit" event follows it, however it ends and whatever it leaves holding the pipe.
---@param words string[]
---@return string[]
function events.with_exit(words)
  local wrapped = { "sh", "-c", ([["$@"; echo "%s{kind='exit',status=$?}"]]):format(MARK), "sh" }
  return table.move(words, 1, #words, #wrapped + 1, wrapped)
end

---@param line string
---@return string printed what a spec wrote on this line
---@return table? event
function events.receive(line)
  local at = line:find(MARK, 1, true)
  local read = at and load("return " .. line:sub(at + #MARK), "=event", "t", {})
  local event = read and read()
  if not (event and event.kind) then return line, nil end
  return line:sub(1, at - 1), event
end

return events
