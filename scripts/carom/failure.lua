-- Tells the two kinds of failure apart, for the exit status: 1 for a script's error, 2 for a wrong call or a file
-- that cannot be read. Both are raised as plain strings, so a script that catches one sees nothing unusual.

local failure = {}

---@type string?
local last_refusal

---Raises `message`. If nothing catches it, or it is raised again within other text, the exit status is 2.
---@param message string
function failure.refuse(message)
  last_refusal = message
  error(message, 0)
end

---Like `assert`, with a refusal: `failure.unless(files.read(path))`.
---@generic T
---@param value T?
---@param message string?
---@return T
function failure.unless(value, message)
  if not value then failure.refuse(tostring(message)) end
  return value
end

---@param message string
---@return integer status
function failure.status_of(message)
  return last_refusal and message:find(last_refusal, 1, true) and 2 or 1
end

---Any error value as text.
---@param problem any
---@return string
function failure.describe(problem)
  local converted, text = pcall(tostring, problem)
  return converted and text or "an error that cannot be shown"
end

return failure
