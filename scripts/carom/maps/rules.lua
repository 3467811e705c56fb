-- A map file's `rules`, which give layers and materials to whatever has a matching name.

---@class carom.MapRule
---@field match string `*` stands for any text
---@field layers? string[]
---@field material? string
---@field is_used? boolean

local rules = {}

---Taking each piece between stars as early as possible never needs to go back.
---@param pattern string
---@param name string?
---@return boolean
local function matches(pattern, name)
  if not name or not pattern:find("*", 1, true) then return pattern == name end
  local head, middle, tail = pattern:match("^([^*]*)(.*%*)(.*)$")
  if name:sub(1, #head) ~= head then return false end
  local at = #head + 1
  for piece in middle:gmatch("[^*]+") do
    local _, last = name:find(piece, at, true)
    if not last then return false end
    at = last + 1
  end
  return #name - #tail + 1 >= at and name:sub(#name - #tail + 1) == tail
end

---Of the rules that match any of the names, the first with `layers` gives those, and the first with a `material` that.
---@param list carom.MapRule[]
---@param ... string?
---@return string[]? layers
---@return string? material
function rules.apply(list, ...)
  local layers, material
  for _, rule in ipairs(list) do
    for at = 1, select("#", ...) do
      if matches(rule.match, (select(at, ...))) then
        rule.is_used = true
        layers, material = layers or rule.layers, material or rule.material
        break
      end
    end
  end
  return layers, material
end

return rules
