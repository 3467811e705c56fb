---@meta

---@class carom
local carom = {}

---Tests on single shapes.
---@class carom.geom
carom.geom = {}

---Whether a point lies in a triangle of either winding. Edges are inside, and a triangle with no area holds nothing.
---`"full"` projects the point onto the triangle's plane and tests all three edges. `"early"` stops at the first of AB,
---BC and CA that puts the point outside. `"xz"` stops early too, and looks from above.
---@param p carom.Vector
---@param a carom.Vector
---@param b carom.Vector
---@param c carom.Vector
---@param method? "full"|"early"|"xz" `"early"` if left out
---@return boolean inside
---@return integer edges_tested
function carom.geom.point_in_triangle(p, a, b, c, method) end

---A point on the map: a pair `{x, z}` or `{ x = 1, z = 2 }`, or a vector seen from above.
---@alias carom.MapPoint carom.Vector|{ x: number, z: number }

---Where a point lies against a polygon, without rounding. Rings may be concave and wind either way.
---The rim of a hole is boundary.
---@param p carom.MapPoint
---@param ring carom.MapPoint[] three or more corners
---@param holes? carom.MapPoint[][] rings that are cut out
---@return boolean inside true on the boundary too
---@return "inside"|"boundary"|"outside" where
function carom.geom.point_in_polygon(p, ring, holes) end

---Where a segment meets a triangle, by the same test that every raycast uses.
---@param from carom.Vector
---@param to carom.Vector
---@param a carom.Vector
---@param b carom.Vector
---@param c carom.Vector
---@return carom.Hit?
function carom.geom.segment_triangle(from, to, a, b, c) end

---Where a segment first meets the surface of a box. One that starts inside hits on its way out, with `front` false.
---@param from carom.Vector
---@param to carom.Vector
---@param min carom.Vector
---@param max carom.Vector
---@return carom.Hit?
function carom.geom.segment_box(from, to, min, max) end

---Whether a triangle touches a solid box.
---@param a carom.Vector
---@param b carom.Vector
---@param c carom.Vector
---@param min carom.Vector
---@param max carom.Vector
---@return boolean
function carom.geom.triangle_box(a, b, c, min, max) end

---The point of a triangle that is nearest `p`.
---@param p carom.Vector
---@param a carom.Vector
---@param b carom.Vector
---@param c carom.Vector
---@return carom.Vec3
function carom.geom.closest_point(p, a, b, c) end
