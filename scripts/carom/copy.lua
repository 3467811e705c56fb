---A new table with the same entries.
---@generic T: table
---@param original T?
---@return T
return function(original)
  local copy = {}
  for key, value in pairs(original or {}) do
    copy[key] = value
  end
  return copy
end
