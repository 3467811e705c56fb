---@meta

---A name (`"white"`, `"black"`, `"grey"`, `"red"`, `"orange"`, `"yellow"`, `"green"`, `"cyan"`, `"blue"`, `"purple"`,
---`"magenta"`, `"pink"`, `"brown"`), `"#rrggbb"`, `"#rrggbbaa"`, or `{ r, g, b, a }` from 0 to 1, with `a` optional.
---@alias carom.Color string|number[]

---What a scenario draws with. Shapes in the world are hidden by bodies and actors; text never is.
---@class carom.Draw
---@field width integer of the picture, in pixels
---@field height integer of the picture, in pixels
local draw = {}

---A straight line.
---@param a carom.Vector
---@param b carom.Vector
---@param color? carom.Color
function draw:line(a, b, color) end

---Lines that join the points in turn.
---@param points carom.Vector[]
---@param color? carom.Color
function draw:path(points, color) end

---A line with a head at `b`.
---@param a carom.Vector
---@param b carom.Vector
---@param color? carom.Color
function draw:arrow(a, b, color) end

---A dot of a few pixels.
---@param p carom.Vector
---@param color? carom.Color
function draw:point(p, color) end

---Text above a point of the world.
---@param p carom.Vector
---@param text any
---@param color? carom.Color
function draw:label(p, text, color) end

---A wire box.
---@param min carom.Vector
---@param max carom.Vector
---@param color? carom.Color
function draw:box(min, max, color) end

---A wire sphere.
---@param center carom.Vector
---@param radius number
---@param color? carom.Color
function draw:sphere(center, radius, color) end

---A wire capsule that stands upright, as an actor does.
---@param feet carom.Vector
---@param radius number
---@param height number
---@param color? carom.Color
function draw:capsule(feet, radius, height, color) end

---A filled triangle.
---@param a carom.Vector
---@param b carom.Vector
---@param c carom.Vector
---@param color? carom.Color
function draw:triangle(a, b, c, color) end

---Every leaf of an index, in its mesh's coordinates.
---@param index carom.Index
---@param color? carom.Color
function draw:cells(index, color) end

---A raycast on an index: the segment in red or `color`, the cells that it visits in blue, the triangles that it tests
---in grey, and the one that it hits in orange.
---@param index carom.Index
---@param from carom.Vector
---@param to carom.Vector
---@param color? carom.Color
function draw:trace(index, from, to, color) end

---Text on the screen, with its top left at that pixel. Each line takes 20 pixels.
---@param x number
---@param y number
---@param text any
---@param color? carom.Color
function draw:text(x, y, text, color) end

---A filled rectangle on the screen.
---@param x number
---@param y number
---@param width number
---@param height number
---@param color? carom.Color
function draw:rect(x, y, width, height, color) end
