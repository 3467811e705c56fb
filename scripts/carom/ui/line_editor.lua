-- One line of text being typed.

---@class carom.LineEditor
---@field before string the text left of the caret
---@field after string
---@field selected boolean all of it, so that typing replaces it
local LineEditor = {}
LineEditor.__index = LineEditor

local LAST_CHARACTER, FIRST_CHARACTER = "[^\x80-\xBF]?[\x80-\xBF]*$", "^.?[\x80-\xBF]*"

---@param text string
---@param selected? boolean
---@return carom.LineEditor
function LineEditor.new(text, selected)
  return setmetatable({ before = text, after = "", selected = selected or false }, LineEditor)
end

---@return string
function LineEditor:text()
  return self.before .. self.after
end

---@param text string
function LineEditor:insert(text)
  if self.selected then self.before, self.after, self.selected = "", "", false end
  self.before = self.before .. text:gsub("%c", " ")
end

---@param key string
function LineEditor:press(key)
  if self.selected and (key == "backspace" or key == "delete") then return self:insert("") end
  local last, first = self.before:match(LAST_CHARACTER), self.after:match(FIRST_CHARACTER)
  local head, tail = self.before:sub(1, -#last - 1), self.after:sub(#first + 1)
  local results = {
    backspace = { head, self.after },
    delete = { self.before, tail },
    left = { head, last .. self.after },
    right = { self.before .. first, tail },
    home = { "", self:text() },
    ["end"] = { self:text(), "" },
  }
  if results[key] then self.before, self.after, self.selected = results[key][1], results[key][2], false end
end

return LineEditor
