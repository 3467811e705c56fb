-- Controls in immediate mode: each call paints one and reports what the user did to it. An id names a control from
-- one frame to the next.
local LineEditor = require "carom.ui.line_editor"
local rect = require "carom.ui.rect"
local theme = require "carom.ui.theme"

---@class carom.Typing
---@field id string
---@field editor carom.LineEditor
---@field accept fun(text: string)
---@field on_key? fun(key: string): boolean? true for a key that it has dealt with
---@field stays? boolean it keeps the keyboard after Enter

---@class carom.Tooltip
---@field beside carom.Rect
---@field title string
---@field body? string
---@field footer? string

---@class carom.Ui
---@field surface carom.Surface
---@field x number the mouse, in units
---@field y number
---@field down boolean the left button
---@field clicked boolean it went down since the last frame
---@field wheel number
---@field shift? boolean it is held
---@field steps integer presses of the right arrow, less those of the left, since the last frame
---@field wants_steps? boolean the mouse is over a control that takes them
---@field drag? { x: number, fine: boolean, moved: boolean, start: any } where the held slider's drag began
---@field tooltip? carom.Tooltip for the control under the mouse
---@field reach? carom.Rect the part of the present panel that the mouse can reach; nil if it is over another
---@field held? string the control on which the button went down
---@field typing? carom.Typing
---@field places table<string, carom.Rect> where each control was in this frame
---@field free carom.Rect where the present panel's next row goes
local Ui = {}
Ui.__index = Ui

---@return carom.Ui
function Ui.new()
  return setmetatable({ x = -1, y = -1, down = false, clicked = false, wheel = 0, steps = 0, places = {} }, Ui)
end

---@param surface carom.Surface
---@param mouse { x: number, y: number } in pixels
function Ui:begin_frame(surface, mouse)
  self.surface, self.places, self.tooltip, self.wants_steps = surface, {}, nil, false
  self.x, self.y = mouse.x / surface.scale, mouse.y / surface.scale
end

---It stands beside the control's panel, on the side with more room, and so covers no control of that panel.
---@param tooltip carom.Tooltip
function Ui:paint_tooltip(tooltip)
  local surface, beside, width, lines = self.surface, tooltip.beside, 270, {}
  local parts = {
    { tooltip.title, { font = "bold" } }, { tooltip.body, {} }, { tooltip.footer, { color = theme.dim } },
  }
  for _, part in ipairs(parts) do
    for _, line in ipairs(surface:wrap(part[1] or "", width - 2 * theme.padding, part[2].font)) do
      lines[#lines + 1] = { line, part[2] }
    end
  end
  local height, margin = #lines * theme.line + 12, theme.padding + theme.gap
  local x = beside.x > surface.width / 2 and beside.x - margin - width or beside.x + beside.width + margin
  local box = rect.new(math.max(x, 0), math.min(beside.y - 4, surface.height - height - theme.gap), width, height)
  surface:fill(box, theme.header, theme.corner)
  self.free = rect.inset(box, theme.padding, 6)
  for _, line in ipairs(lines) do
    surface:text(self:row(theme.line), line[1], line[2])
  end
end

function Ui:end_frame()
  local field = self.typing and self.places[self.typing.id]
  if not field or self.clicked and not rect.holds(field, self.x, self.y) then self.typing = nil end
  if self.tooltip and not (self.held or self.typing) then self:paint_tooltip(self.tooltip) end
  self.clicked, self.wheel, self.steps = false, 0, 0
  if not self.down then self.held, self.drag = nil, nil end
end

---Hands a key to the field that is being typed in.
---@param key string
function Ui:press(key)
  local typing = assert(self.typing)
  if typing.on_key and typing.on_key(key) then return end
  if key == "return" or key == "keypad enter" then
    local text = typing.editor:text()
    typing.editor, self.typing = LineEditor.new(""), typing.stays and typing or nil
    typing.accept(text)
  elseif key == "escape" then
    self.typing = nil
  else
    typing.editor:press(key)
  end
end

---@param height? number
---@return carom.Rect
function Ui:row(height)
  local row = rect.new(self.free.x, self.free.y, self.free.width, height or theme.row)
  self.free.y = self.free.y + row.height
  return row
end

---@param place carom.Rect
---@return boolean
function Ui:is_over(place)
  return self.reach and rect.holds(self.reach, self.x, self.y) and rect.holds(place, self.x, self.y) or false
end

---@param id string
---@param place carom.Rect
---@return boolean hovered
---@return boolean clicked
function Ui:sense(id, place)
  self.places[id] = place
  local over = self:is_over(place)
  if over and self.clicked then self.held = id end
  return self.held == id or over and not self.held, over and self.clicked
end

---Text that takes as many rows as it needs.
---@param text string
---@param style? carom.TextStyle
function Ui:paragraph(text, style)
  for _, line in ipairs(self.surface:wrap(text, self.free.width, style and style.font)) do
    self.surface:text(self:row(theme.line), line, style)
  end
end

---A dim caption with a rule after it, above rows that belong together.
---@param caption string
function Ui:heading(caption)
  local left, right = rect.split(self:row(theme.line - 2), self.surface:measure(caption) + 7)
  self.surface:text(left, caption, { color = theme.dim })
  self.surface:fill(rect.inset(right, 0, (right.height - 1) / 2), theme.control, 0)
end

---A name on the left and its value on the right.
---@param place carom.Rect
---@param name string
---@param value string
function Ui:reading(place, name, value)
  local left, right = rect.split(place, self.surface:measure(name) + 4)
  self.surface:text(left, name, { color = theme.dim })
  self.surface:text(right, value, { align = 1 })
end

---@param id string
---@param place carom.Rect
---@param label string
---@param lit? boolean
---@return boolean clicked
function Ui:button(id, place, label, lit)
  local hovered, clicked = self:sense(id, place)
  self.surface:fill(rect.inset(place, 0, 1.5), lit and theme.accent_fill or hovered and theme.hover or theme.control)
  self.surface:text(rect.inset(place, 3), label, { align = 0.5 })
  return clicked
end

---A small button that closes or undoes.
---@param id string
---@param place carom.Rect
---@return boolean clicked
function Ui:cross(id, place)
  local hovered, clicked = self:sense(id, place)
  local x, y = place.x + place.width / 2, place.y + place.height / 2
  for side = -3.5, 3.5, 7 do
    self.surface:stroke({ x - 3.5, y - side, x + 3.5, y + side }, hovered and theme.text or theme.dim)
  end
  return clicked
end

---Buttons that fill as many rows as they need.
---@param id string
---@param labels string[]
---@param chosen? string|table<string, boolean> the one that is lit, or a set of them
---@return string? clicked
function Ui:buttons(id, labels, chosen)
  local first, clicked = 1, nil
  while labels[first] do
    local widths, spare = {}, self.free.width + 3
    for number = first, #labels do
      local width = self.surface:measure(labels[number]) + 13
      if width > spare and number > first then break end
      widths[#widths + 1], spare = width, spare - width
    end
    local rest = self:row(theme.row + 2)
    for _, width in ipairs(widths) do
      local label, place, after = labels[first], rect.split(rest, width + spare / #widths)
      place.width, first, rest = place.width - 3, first + 1, after
      local lit = label == chosen or type(chosen) == "table" and chosen[label]
      if self:button(id .. ":" .. label, place, label, lit) then clicked = label end
    end
  end
  return clicked
end

---@param id string
---@param place carom.Rect
---@param label string
---@param on boolean
---@param color? carom.Color
---@return boolean on as the user leaves it
function Ui:checkbox(id, place, label, on, color)
  local hovered, clicked = self:sense(id, place)
  local x, y = place.x, place.y + place.height / 2 - 7
  self.surface:fill(rect.new(x, y, 14, 14), on and (color or theme.accent) or hovered and theme.hover or theme.control)
  if on then self.surface:stroke({ x + 3, y + 7, x + 6, y + 10.5, x + 11, y + 3.5 }, theme.well, 1.8) end
  self.surface:text(select(2, rect.split(place, 20)), label)
  return on ~= clicked
end

---A press on the knob changes nothing until the mouse moves. Once Shift has been held, the rest of the drag is fine.
---@param id string
---@param place carom.Rect
---@param share number from 0 to 1
---@param color carom.Color
---@param takes_fine? boolean whether the caller has a use for a fine drag
---@return number? share while it is being dragged
---@return number? units that the mouse has moved, in place of that, in a fine drag
function Ui:slider(id, place, share, color, takes_fine)
  local hovered, clicked = self:sense(id, place)
  local track, dragged, units = rect.inset(place, 6, place.height / 2 - 2), nil, nil
  if self.held == id then
    local knob = track.x + track.width * math.max(0, math.min(1, share))
    if clicked or not self.drag then self.drag = { x = self.x, fine = false, moved = math.abs(self.x - knob) > 6 } end
    if takes_fine and self.shift and not self.drag.fine then self.drag = { x = self.x, fine = true, moved = true } end
    local drag = self.drag --[[@as table]]
    drag.moved, units = drag.moved or self.x ~= drag.x, drag.fine and self.x - drag.x or nil
    dragged = drag.moved and not drag.fine and math.max(0, math.min(1, (self.x - track.x) / track.width)) or nil
  end
  local filled = rect.split(track, track.width * math.max(0, math.min(1, dragged or share)))
  self.surface:fill(track, theme.control, 2)
  self.surface:fill(filled, color, 2)
  self.surface:disc(track.x + filled.width, track.y + 2, hovered and 6 or 5, hovered and "white" or theme.text)
  return dragged, units
end

---@param place carom.Rect
---@param editor carom.LineEditor
function Ui:paint_editor(place, editor)
  local before, surface = editor.before, self.surface
  local room = math.max(1, math.floor(place.width / surface:measure("m", "mono")))
  before = before:sub(utf8.len(before) and utf8.offset(before, -room) or 1)
  local caret = surface:measure(before, "mono")
  if editor.selected then surface:fill(rect.inset(rect.split(place, caret), 0, 3), theme.accent_fill, 1) end
  local shown = before .. editor.after
  surface:text(place, shown:sub(1, surface:fit(shown, place.width, "mono")), { font = "mono" })
  surface:fill(rect.new(place.x + caret, place.y + 4, 1, place.height - 8), theme.text, 0)
end

---Shows `text`, or what is being typed in its place.
---@param id string
---@param place carom.Rect
---@param text string
---@param style? carom.TextStyle
---@return boolean wanted the user clicked to begin typing, which is for the caller to set up
function Ui:field(id, place, text, style)
  local hovered, clicked = self:sense(id, place)
  local editor = self.typing and self.typing.id == id and self.typing.editor
  if editor or hovered then self.surface:fill(rect.inset(place, -1, 0.5), editor and theme.accent or theme.hover, 4) end
  self.surface:fill(rect.inset(place, 0, 1.5), theme.well)
  if editor then
    self:paint_editor(rect.inset(place, 5), editor)
  else
    self.surface:text(rect.inset(place, 5), text, style)
  end
  return clicked and not editor
end

return Ui
