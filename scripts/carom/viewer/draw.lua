-- The methods of `draw` for the screen and for indexes. The shapes are in engine/lua/draw/draw.c.
local args = require "carom.args"
local canvas = require "carom.ui.canvas"
local fonts = require "carom.ui.fonts"
local native = require "carom.native"
local rect = require "carom.ui.rect"
local text = require "carom.text"

local Draw = native.draw

local drawing = {}

local FONT_SIZE, LINE_HEIGHT, MOST_LIFT, PLATE = 13, 20, 3, "#10141cc8"
local LEAST_LUMA = 0.62
local CELL, TESTED, TESTED_EDGE = "#2f7bf5a0", "#6b727ca8", "#454b54b0"

---Text, ready to be painted.
---@class carom.Caption
---@field x number the pixel that it belongs to
---@field y number
---@field lines string[]
---@field width number
---@field ink number[]

---What is on the screen waits until the shapes in the world are drawn, so that none is drawn over it.
---@class carom.Postponed
---@field paints function[]
---@field labels carom.Caption[]
---@field minor_labels carom.Caption[] shown only where there is room
---@field taken table<integer, number[][]> by row of text: the left, top, right and bottom of what is written there

---@type table<carom.Draw, carom.Postponed>
local waiting = setmetatable({}, { __mode = "k" })

---@param draw carom.Draw
---@return carom.Postponed
local function postponed(draw)
  waiting[draw] = waiting[draw] or { paints = {}, labels = {}, minor_labels = {}, taken = {} }
  return waiting[draw]
end

---@param caller string
---@param content any
---@return string[]
local function lines_of(caller, content)
  if content == nil then args.fail(caller, "'text' is missing") end
  local lines = {}
  for line in text.block(tostring(content)):gmatch("[^\n]*") do
    lines[#lines + 1] = line
  end
  return lines
end

---@param caller string
---@param x number
---@param y number
---@param content any
---@param color? carom.Color
---@return carom.Caption
local function new_caption(caller, x, y, content, color)
  local caption = { x = x, y = y, lines = lines_of(caller, content), width = 0, ink = { canvas.color(caller, color) } }
  for _, line in ipairs(caption.lines) do
    caption.width = math.max(caption.width, fonts.get("regular", FONT_SIZE):width(line))
  end
  return caption
end

---A deep colour such as red or blue is hard to read on a dark plate, so it is mixed with white.
---@param ink number[]
---@return number[]
local function lightened(ink)
  local luma = 0.2126 * ink[1] + 0.7152 * ink[2] + 0.0722 * ink[3]
  if luma >= LEAST_LUMA then return ink end
  local kept = (1 - LEAST_LUMA) / (1 - luma)
  return { 1 - (1 - ink[1]) * kept, 1 - (1 - ink[2]) * kept, 1 - (1 - ink[3]) * kept, ink[4] }
end

---Each line stands on a dark plate, so that it reads against any scene. Dark text gets a pale one.
---@param draw carom.Draw
---@param caption carom.Caption
---@param y number of its top
---@param align number the share of each line that lies left of the caption's `x`
local function write(draw, caption, y, align)
  local font, is_dark = fonts.get("regular", FONT_SIZE), math.max(table.unpack(caption.ink, 1, 3)) < 0.4
  local plate, ink = is_dark and "#f2f4f8d0" or PLATE, is_dark and caption.ink or lightened(caption.ink)
  for number, line in ipairs(caption.lines) do
    local width, top = font:width(line), y + (number - 1) * LINE_HEIGHT
    local left = caption.x - width * align
    if line ~= "" then canvas.rounded_rect(draw, left - 5, top - 2, width + 10, LINE_HEIGHT, 4, plate) end
    font:paint(draw, left, top + FONT_SIZE, line, ink)
  end
end

---@param caption carom.Caption
---@param left number of its text
---@param top number
---@return carom.Rect
local function room_for(caption, left, top)
  return rect.new(left - 5, top, caption.width + 11, #caption.lines * LINE_HEIGHT)
end

---Notes that some room on the screen is taken, so that no label is put there.
---@param draw carom.Draw
---@param room carom.Rect in pixels
---@param only_if_free? boolean
---@return boolean taken
function drawing.take_room(draw, room, only_if_free)
  local taken, left, top = postponed(draw).taken, room.x, room.y
  local right, bottom = left + room.width, top + room.height
  local first, last = math.max(top, 0) // LINE_HEIGHT, math.min(bottom, draw.height) // LINE_HEIGHT
  if right < 0 or left > draw.width or first > last then return false end
  for row = first, only_if_free and last or -1 do
    for _, other in ipairs(taken[row] or {}) do
      if left < other[3] and other[1] < right and top < other[4] and other[2] < bottom then return false end
    end
  end
  for row = first, last do
    taken[row] = taken[row] or {}
    table.insert(taken[row], { left, top, right, bottom })
  end
  return true
end

---A label stands above its point. If another is there, it moves up and is tied to the point by a line.
---@param draw carom.Draw
---@param label carom.Caption
---@param most_lift integer how many lines it may move before it is left out
local function place_label(draw, label, most_lift)
  for lift = 0, most_lift do
    local bottom = label.y - 5 - lift * (LINE_HEIGHT + 1)
    local top = bottom - #label.lines * LINE_HEIGHT
    if drawing.take_room(draw, room_for(label, label.x - label.width / 2, top), true) then
      if lift > 0 then canvas.line(draw, label.x, label.y, label.x, bottom - 2, PLATE) end
      return table.insert(postponed(draw).paints, 1, function() write(draw, label, top, 0.5) end)
    end
  end
end

---Paints the labels, the text and the rectangles that were asked for since the last call.
---@param draw carom.Draw
function drawing.finish(draw)
  local all = postponed(draw)
  canvas.set_pen(draw, 1)
  for _, label in ipairs(all.labels) do
    place_label(draw, label, MOST_LIFT)
  end
  for _, label in ipairs(all.minor_labels) do
    place_label(draw, label, 0)
  end
  waiting[draw] = nil
  for _, paint in ipairs(all.paints) do
    paint()
  end
end

---Like `draw:label`, but it gives way to every other label.
---@param draw carom.Draw
---@param point carom.Vec3
---@param content string
---@param color carom.Color
function drawing.minor_label(draw, point, content, color)
  local x, y = canvas.project(draw, point)
  if x then table.insert(postponed(draw).minor_labels, new_caption("label", x, y, content, color)) end
end

function Draw:rect(x, y, width, height, color)
  local name = "draw:rect"
  args.typed(name, "self", self, "draw")
  x, y = args.number(name, "x", x), args.number(name, "y", y)
  width, height = args.number(name, "width", width), args.number(name, "height", height)
  local fill = { canvas.color(name, color) }
  table.insert(postponed(self).paints, function() canvas.rounded_rect(self, x, y, width, height, 0, fill) end)
end

function Draw:text(x, y, content, color)
  local name = "draw:text"
  args.typed(name, "self", self, "draw")
  local caption = new_caption(name, args.number(name, "x", x), args.number(name, "y", y), content, color)
  drawing.take_room(self, room_for(caption, caption.x, caption.y))
  table.insert(postponed(self).paints, function() write(self, caption, caption.y, 0) end)
end

function Draw:label(point, content, color)
  local name = "draw:label"
  local x, y = canvas.project(args.typed(name, "self", self, "draw"), args.vec3(name, "p", point))
  local label = new_caption(name, x or 0, y or 0, content, color)
  if x then table.insert(postponed(self).labels, label) end
end

---Each index's leaves, as their corners in turn: asking anew would list every triangle on each frame.
---@type table<carom.Index, carom.Vec3[]>
local corners_of = setmetatable({}, { __mode = "k" })

function Draw:cells(index, color)
  args.typed("draw:cells", "self", self, "draw")
  canvas.color("draw:cells", color)
  local corners = corners_of[args.typed("draw:cells", "index", index, "index")]
  if not corners then
    corners = {}
    for number, cell in ipairs(index:cells()) do
      corners[2 * number - 1], corners[2 * number] = cell.min, cell.max
    end
    corners_of[index] = corners
  end
  local width = canvas.set_pen(self, 1)
  for number = 1, #corners, 2 do
    self:box(corners[number], corners[number + 1], color or CELL)
  end
  canvas.set_pen(self, width)
end

---The cells that a query visited, in blue, and the triangles that it tested, in grey.
---@param draw carom.Draw
---@param mesh carom.Mesh
---@param trace { cells: table[], triangles: integer[] }
function drawing.search(draw, mesh, trace)
  canvas.faces(draw, mesh, trace.triangles, TESTED, TESTED_EDGE)
  for _, cell in ipairs(trace.cells) do
    draw:box(cell.min, cell.max, "blue")
  end
end

function Draw:trace(index, from, to, color)
  local name = "draw:trace"
  args.typed(name, "self", self, "draw")
  canvas.color(name, color)
  args.typed(name, "index", index, "index")
  local trace = index:trace(args.vec3(name, "from", from), args.vec3(name, "to", to))
  drawing.search(self, index.mesh, trace)
  if trace.hit then canvas.faces(self, index.mesh, { trace.hit.triangle }, "orange", "orange") end
  self:line(from, to, color or "red")
end

return drawing
