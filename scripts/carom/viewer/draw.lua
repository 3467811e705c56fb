-- The methods of `draw` for the screen and for indexes. The shapes are in engine/lua/draw/draw.c.
local args = require "carom.args"
local canvas = require "carom.ui.canvas"
local fonts = require "carom.ui.fonts"
local native = require "carom.native"
local text = require "carom.text"

local Draw = native.draw

local drawing = {}

local FONT_SIZE, LINE_HEIGHT, PLATE = 13, 20, "#10141cc8"
local CELL, TESTED, TESTED_EDGE = "#2f7bf5a0", "#6b727ca8", "#454b54b0"

---What is on the screen waits until the shapes in the world are drawn, so that none is drawn over it.
---@type table<carom.Draw, function[]>
local waiting = setmetatable({}, { __mode = "k" })

---@param draw carom.Draw
---@param paint function
local function postpone(draw, paint)
  waiting[draw] = waiting[draw] or {}
  table.insert(waiting[draw], paint)
end

---Paints the text and the rectangles that were asked for since the last call.
---@param draw carom.Draw
function drawing.finish(draw)
  local paints = waiting[draw] or {}
  waiting[draw] = nil
  for _, paint in ipairs(paints) do
    paint()
  end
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

---Each line stands on a dark plate, so that it reads against any scene. Dark text gets a pale one.
---@param caller string
---@param draw carom.Draw
---@param x number
---@param y number
---@param lines string[]
---@param align number the share of each line that lies left of `x`
---@param color? carom.Color
local function write(caller, draw, x, y, lines, align, color)
  local font, ink = fonts.get("regular", FONT_SIZE), { canvas.color(caller, color) }
  local plate = math.max(ink[1], ink[2], ink[3]) < 0.4 and "#f2f4f8d0" or PLATE
  postpone(draw, function()
    for number, line in ipairs(lines) do
      local width, top = font:width(line), y + (number - 1) * LINE_HEIGHT
      local left = x - width * align
      if line ~= "" then canvas.rounded_rect(draw, left - 5, top - 2, width + 10, LINE_HEIGHT, 4, plate) end
      font:paint(draw, left, top + FONT_SIZE, line, ink)
    end
  end)
end

function Draw:rect(x, y, width, height, color)
  local name = "draw:rect"
  args.typed(name, "self", self, "draw")
  x, y = args.number(name, "x", x), args.number(name, "y", y)
  width, height = args.number(name, "width", width), args.number(name, "height", height)
  local fill = { canvas.color(name, color) }
  postpone(self, function() canvas.rounded_rect(self, x, y, width, height, 0, fill) end)
end

function Draw:text(x, y, content, color)
  local name = "draw:text"
  args.typed(name, "self", self, "draw")
  write(name, self, args.number(name, "x", x), args.number(name, "y", y), lines_of(name, content), 0, color)
end

function Draw:label(point, content, color)
  local name = "draw:label"
  local x, y = canvas.project(args.typed(name, "self", self, "draw"), args.vec3(name, "p", point))
  local lines = lines_of(name, content)
  if x then write(name, self, x, y - #lines * LINE_HEIGHT - 5, lines, 0.5, color) end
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
