---@meta

---@class carom
local carom = {}

---Makes meshes.
---@class carom.mesh
carom.mesh = {}

---The corners and faces of a mesh.
---@class carom.MeshData
---@field vertices carom.Vector[] the corners
---@field faces integer[][] each lists the vertex numbers of a simple polygon, counter-clockwise from its front

---Makes a mesh from lists. A polygon of n corners becomes n - 2 triangles, in the order of the faces. A triangle with
---no area keeps its number and is never hit.
---@param data carom.MeshData
---@return carom.Mesh
function carom.mesh.new(data) end

---The opposite corners of a box.
---@class carom.BoxOptions
---@field min carom.Vector the corner that is least on every axis
---@field max carom.Vector the corner that is greatest

---Makes a box of twelve triangles that face outwards.
---@param options carom.BoxOptions
---@return carom.Mesh
function carom.mesh.box(options) end

---The shape of a terrain.
---@class carom.TerrainOptions
---@field cells? integer squares along each side, of two triangles each: 100, and at most 5000
---@field size? number metres along each side: 200
---@field height? number metres from the lowest point to the highest: 20
---@field seed? integer which hills: 1

---Makes rolling hills whose bounds are centred on the origin, with the same bits on every machine.
---@param options? carom.TerrainOptions
---@return carom.Mesh
function carom.mesh.terrain(options) end

---Numbered triangles. A mesh never changes, so any number of indexes and worlds may share it.
---@class carom.Mesh
local mesh = {}

---What to do to a mesh, in this order.
---@class carom.Transform
---@field scale? number|carom.Vector for all axes or for each; a negative factor mirrors
---@field rotation_deg? carom.Vector about X, then Y, then Z
---@field position? carom.Vector where the origin goes

---A scaled, turned and moved copy. Triangles keep their numbers and names, and fronts stay fronts.
---@param transform? carom.Transform
---@return carom.Mesh
function mesh:transformed(transform) end

---How many triangles it has.
---@return integer
function mesh:triangle_count() end

---The corners of a triangle, counter-clockwise from its front.
---@param number integer from 1
---@return carom.Vec3 a
---@return carom.Vec3 b
---@return carom.Vec3 c
function mesh:triangle(number) end

---The least box that holds its triangles. Both corners are zero if it has none.
---@return carom.Vec3 min
---@return carom.Vec3 max
function mesh:bounds() end
