-- Panels. Each keeps its place in a column at the side until it is dragged away, and then floats. A panel's height
-- follows from what it held in the frame before.
local rect = require "carom.ui.rect"
local theme = require "carom.ui.theme"

---@class carom.PanelKind
---@field title string
---@field side "left"|"right" the right column hangs from the top, and the left stands on the bottom
---@field width number
---@field build fun(ui: carom.Ui, viewer: carom.Viewer) fills it, row by row
---@field folded? boolean at first
---@field folded_for_map? boolean at first, when a map is viewed alone
---@field applies? fun(viewer: carom.Viewer): boolean it is open just while this holds
---@field closable? boolean it is closed at first

---@class carom.Panel
---@field kind carom.PanelKind
---@field open boolean
---@field folded boolean
---@field floating boolean
---@field place carom.Rect
---@field content_height number
---@field scroll number
---@field grip? { x: number, y: number, moved: boolean? } where its header is held

---@class carom.PanelLayout
---@field panels carom.Panel[] in the columns' order
---@field stack carom.Panel[] from the back to the front
---@field named table<string, carom.Panel> by title
local PanelLayout = {}
PanelLayout.__index = PanelLayout

local FOLDED_WIDTH = 292

---@param kinds carom.PanelKind[]
---@param is_map boolean
---@return carom.PanelLayout
function PanelLayout.new(kinds, is_map)
  local self = setmetatable({ panels = {}, stack = {}, named = {} }, PanelLayout)
  for number, kind in ipairs(kinds) do
    local folded = kind.folded or false
    if is_map and kind.folded_for_map ~= nil then folded = kind.folded_for_map end
    local panel = {
      kind = kind, open = not kind.closable, folded = folded, floating = false,
      place = rect.new(0, 0, kind.width, 0), content_height = 0, scroll = 0,
    }
    self.panels[number], self.stack[number], self.named[kind.title] = panel, panel, panel
  end
  return self
end

---@param panel carom.Panel
---@return number
local function wanted_height(panel)
  return theme.header_height + (panel.folded and 0 or panel.content_height)
end

---The height to which the tallest panels are cut so that all fit.
---@param panels carom.Panel[]
---@param room number
---@return number
local function height_limit(panels, room)
  local heights = {}
  for number, panel in ipairs(panels) do
    heights[number] = wanted_height(panel)
  end
  table.sort(heights)
  for number, height in ipairs(heights) do
    local share = room // (#heights - number + 1)
    if height > share then return math.max(share, theme.header_height) end
    room = room - height
  end
  return math.huge
end

---@param side string
---@param area carom.Rect
function PanelLayout:arrange_column(side, area)
  local column = {}
  for _, panel in ipairs(self.panels) do
    if panel.open and not panel.floating and panel.kind.side == side then column[#column + 1] = panel end
  end
  local limit, used = height_limit(column, area.height - (#column - 1) * theme.gap), 0
  for _, panel in ipairs(column) do
    local place = panel.place
    place.width = panel.folded and math.min(panel.kind.width, FOLDED_WIDTH) or panel.kind.width
    place.height = math.min(wanted_height(panel), limit)
    place.x = side == "left" and area.x or area.x + area.width - place.width
    place.y = area.y + (side == "left" and area.height - used - place.height or used)
    used = used + place.height + theme.gap
  end
end

---@param area carom.Rect where panels may be
function PanelLayout:arrange(area)
  self:arrange_column("left", area)
  self:arrange_column("right", area)
  for _, panel in ipairs(self.panels) do
    local place = panel.place
    if panel.floating then
      place.width = panel.kind.width
      place.x = math.max(area.x, math.min(place.x, area.x + area.width - place.width))
      place.y = math.max(area.y, math.min(place.y, area.y + area.height - theme.header_height))
      place.height = math.min(wanted_height(panel), area.y + area.height - place.y)
    end
  end
end

---@param x number
---@param y number
---@return carom.Panel? panel the frontmost there
---@return integer? depth its place in the stack
function PanelLayout:panel_at(x, y)
  for depth = #self.stack, 1, -1 do
    local panel = self.stack[depth]
    if panel.open and rect.holds(panel.place, x, y) then return panel, depth end
  end
end

---What the columns leave of the area.
---@param area carom.Rect
---@return carom.Rect
function PanelLayout:between_columns(area)
  local taken = { left = 0, right = 0 }
  for _, panel in ipairs(self.panels) do
    local side = panel.kind.side
    if panel.open and not panel.floating then taken[side] = math.max(taken[side], panel.place.width + theme.gap) end
  end
  local width = area.width - taken.left - taken.right
  return width < 200 and area or rect.new(area.x + taken.left, area.y, width, area.height)
end

---A drag moves the panel, and a click folds it.
---@param ui carom.Ui
---@param panel carom.Panel
---@param handle carom.Rect
local function handle_header(ui, panel, handle)
  local place = panel.place
  if select(2, ui:sense(panel.kind.title, handle)) then panel.grip = { x = ui.x - place.x, y = ui.y - place.y } end
  local grip = panel.grip
  if not grip then return end
  local x, y = ui.x - grip.x, ui.y - grip.y
  grip.moved = grip.moved or math.abs(x - place.x) + math.abs(y - place.y) > 4
  if grip.moved then panel.floating, place.x, place.y = true, x // 1, y // 1 end
  if not ui.down then panel.folded, panel.grip = panel.folded == grip.moved, nil end
end

---@param ui carom.Ui
---@param panel carom.Panel
---@return carom.Rect handle the part that takes clicks and drags
local function paint_header(ui, panel)
  local header = rect.new(panel.place.x, panel.place.y, panel.place.width, theme.header_height)
  local x, y = header.x + 13, header.y + header.height / 2
  ui.surface:fill(header, theme.header, theme.corner)
  local chevron = panel.folded and { x - 2, y - 4, x + 2, y, x - 2, y + 4 } or { x - 4, y - 2, x, y + 2, x + 4, y - 2 }
  ui.surface:stroke(chevron, theme.dim)
  ui.surface:text(rect.inset(header, 24), panel.kind.title, { font = "bold" })
  if not panel.kind.closable then return header end
  local handle, corner = rect.split(header, header.width - 26)
  if ui:cross(panel.kind.title .. ":close", corner) then panel.open = false end
  return handle
end

---@param ui carom.Ui
---@param panel carom.Panel
---@param body carom.Rect
local function scroll_bar(ui, panel, body)
  local id, track = panel.kind.title .. ":scroll", rect.new(body.x + body.width - 8, body.y + 3, 8, body.height - 6)
  local length = track.height * body.height / panel.content_height
  local hovered = ui:sense(id, track)
  local top = track.y + panel.scroll / panel.content_height * track.height
  ui.surface:fill(rect.new(track.x + 2, top, 4, length), hovered and theme.dim or theme.scroll_bar, 2)
  if ui.held == id then panel.scroll = (ui.y - track.y - length / 2) / track.height * panel.content_height end
end

---@param ui carom.Ui
---@param panel carom.Panel
---@param viewer carom.Viewer
local function build_body(ui, panel, viewer)
  local place = panel.place
  local body = rect.new(place.x, place.y + theme.header_height, place.width, place.height - theme.header_height)
  if ui.reach then ui.reach, panel.scroll = body, panel.scroll - ui.wheel * 2 * theme.row end
  panel.scroll = math.max(0, math.min(panel.scroll, panel.content_height - body.height)) // 1
  local top = body.y - panel.scroll
  ui.free = rect.new(body.x + theme.padding, top + 5, body.width - 2 * theme.padding, 0)
  ui.surface:clip(rect.inset(body, 0, 3))
  panel.kind.build(ui, viewer)
  ui.surface:clip()
  if panel.content_height > body.height then scroll_bar(ui, panel, body) end
  panel.content_height = ui.free.y + 6 - top
end

---@param ui carom.Ui
---@param area carom.Rect where panels may be
---@param viewer carom.Viewer
function PanelLayout:show(ui, area, viewer)
  for _, panel in ipairs(self.panels) do
    if panel.kind.applies then panel.open = panel.kind.applies(viewer) end
  end
  self:arrange(area)
  local pointed, depth = self:panel_at(ui.x, ui.y)
  if pointed and ui.clicked then table.insert(self.stack, table.remove(self.stack, depth)) end
  for _, panel in ipairs(self.stack) do
    if panel.open then
      ui.reach = panel == pointed and panel.place or nil
      ui.surface:fill(panel.place, theme.panel, theme.corner)
      local handle = paint_header(ui, panel)
      if not panel.folded then build_body(ui, panel, viewer) end
      ui.reach = panel == pointed and panel.place or nil
      handle_header(ui, panel, handle)
    end
  end
end

return PanelLayout
