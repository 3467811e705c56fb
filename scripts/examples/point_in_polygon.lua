-- The three tests for a point in a triangle, and the one for a polygon with a hole, all following the mouse.
-- Until the mouse moves, the point circles by itself.
-- Each edge shows the sign of its cross product; an edge that a method never came to is grey.
local carom = require "carom"

local vec3 = carom.vec3

local METHODS = {
  { name = "full", note = "all three crosses, each dotted with the normal" },
  { name = "early", note = "leaves at the first edge that says no" },
  { name = "xz", note = "only the Y of each cross, and no dot" },
}
local TRIANGLE = { vec3(-2.6, 0, 2), vec3(2.6, 0, 1.4), vec3(-0.4, 0, -2) }
local RING = { { -2.7, 2 }, { 2.7, 2 }, { 2.7, -2 }, { 1.5, -2 }, { 0.8, -0.3 }, { 0.1, -2 }, { -2.7, -2 } }
local HOLE = { { -1.9, 1 }, { -0.4, 1 }, { -1.2, -0.8 } }

---The four figures stand in a grid, and the cursor is repeated in each.
local TILE = vec3(8, 0, 6.6)
local CENTERS = { vec3(-4, 0, -3.3), vec3(4, 0, -3.3), vec3(-4, 0, 3.3), vec3(4, 0, 3.3) }

---@param input carom.Input
---@return carom.Vec3 point relative to the middle of its tile
local function cursor_in_tile(input)
  local point = input.eye - input.aim * (input.eye.y / math.min(input.aim.y, -1e-6))
  return vec3(point.x % TILE.x, 0, point.z % TILE.z) - TILE / 2
end

---@param draw carom.Draw
---@param center carom.Vec3
---@param title string
---@param verdict string
---@param inside boolean
local function caption(draw, center, title, verdict, inside)
  draw:label(center + vec3(0, 0, -2.5), title)
  draw:label(center + vec3(0, 0, 3.15), verdict, inside and "#7be39a" or "#ff9d94")
end

---@param draw carom.Draw
---@param center carom.Vec3
---@param method { name: string, note: string }
---@param offset carom.Vec3
local function draw_triangle_test(draw, center, method, offset)
  local point, corners = center + offset, { center + TRIANGLE[1], center + TRIANGLE[2], center + TRIANGLE[3] }
  local inside, tested = carom.geom.point_in_triangle(point, corners[1], corners[2], corners[3], method.name)
  draw:triangle(corners[1], corners[2], corners[3], inside and "#2fbf5b50" or "#80868e30")
  for edge, name in ipairs { "AB", "BC", "CA" } do
    local from, to = corners[edge], corners[edge % 3 + 1]
    local passes = (to - from):cross(point - from).y >= 0
    local color = edge > tested and "grey" or passes and "green" or "red"
    if edge <= tested then draw:line(from, point, "#2f7bf580") end
    draw:arrow(from, to, color)
    draw:label(from:lerp(to, 0.5) + vec3(0, 0, 0.3), name .. (edge > tested and "" or passes and " +" or " -"),
      edge > tested and "#aab2bf" or passes and "#7be39a" or "#ff9d94")
  end
  draw:point(point, "blue")
  caption(draw, center, method.name .. ": " .. method.note,
    ("%s, after %d of 3 edges"):format(inside and "inside" or "outside", tested), inside)
end

---@param draw carom.Draw
---@param center carom.Vec3
---@param offset carom.Vec3
local function draw_polygon_test(draw, center, offset)
  local inside, where = carom.geom.point_in_polygon(offset, RING, { HOLE })
  for _, ring in ipairs { RING, HOLE } do
    local points = {}
    for number = 0, #ring do
      local corner = ring[number % #ring + 1]
      points[#points + 1] = center + vec3(corner[1], 0, corner[2])
    end
    draw:path(points, inside and "green" or "red")
  end
  draw:point(center + offset, "blue")
  caption(draw, center, "point_in_polygon: concave, with a hole", where, inside)
end

---@type carom.Scenario
return {
  camera = { position = { 3.2, 13.6, 0.5 }, target = { 3.2, 0, 0.5 }, ortho = true, mode = "fixed" },

  setup = function(world)
    for _, center in ipairs(CENTERS) do
      world:add(carom.mesh.box { min = center - vec3(3.9, 0.2, 3.2), max = center + vec3(3.9, 0, 3.2) })
    end
  end,

  draw = function(world, draw, input)
    local untouched = input.mouse.x == draw.width // 2 and input.mouse.y == draw.height // 2
    local offset = untouched and carom.direction(40 * world.time, 0) * 1.4 or cursor_in_tile(input)
    for number, method in ipairs(METHODS) do
      draw_triangle_test(draw, CENTERS[number], method, offset)
    end
    draw_polygon_test(draw, CENTERS[4], offset)
  end,
}
