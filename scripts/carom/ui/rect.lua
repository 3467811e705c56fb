-- Cutting up rectangles.

local rect = {}

---@param x number
---@param y number
---@param width number
---@param height number
---@return carom.Rect
function rect.new(x, y, width, height)
  return { x = x, y = y, width = width, height = height }
end

---@param whole carom.Rect
---@param across number taken from the left and from the right
---@param down? number taken from the top and from the bottom
---@return carom.Rect
function rect.inset(whole, across, down)
  down = down or 0
  return rect.new(whole.x + across, whole.y + down, whole.width - 2 * across, whole.height - 2 * down)
end

---@param whole carom.Rect
---@param width number of the left part
---@return carom.Rect left
---@return carom.Rect right
function rect.split(whole, width)
  return rect.new(whole.x, whole.y, width, whole.height),
    rect.new(whole.x + width, whole.y, whole.width - width, whole.height)
end

---One of `count` equal columns, with a small gap between them.
---@param whole carom.Rect
---@param number integer
---@param count integer
---@return carom.Rect
function rect.column(whole, number, count)
  local pitch = (whole.width + 3) / count
  return rect.new(whole.x + (number - 1) * pitch, whole.y, pitch - 3, whole.height)
end

---@param whole carom.Rect
---@param x number
---@param y number
---@return boolean
function rect.holds(whole, x, y)
  return x >= whole.x and x < whole.x + whole.width and y >= whole.y and y < whole.y + whole.height
end

return rect
