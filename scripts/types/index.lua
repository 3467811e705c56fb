---@meta

---@class carom
local carom = {}

---The strategies for finding the triangles that a query may touch. All give the same answers, to the bit.
---@class carom.index
carom.index = {}

---Tests every triangle, one at a time.
---@param mesh carom.Mesh
---@return carom.Index
function carom.index.brute(mesh) end

---Cuts the bounding cube in four, along X and Z.
---@param mesh carom.Mesh
---@return carom.Index
function carom.index.quadrants(mesh) end

---The options of `carom.index.grid`.
---@class carom.GridOptions
---@field cells? integer[] along X, Y and Z: at most 4096 each and 16,777,216 in all; sized to the mesh if left out

---Cuts the mesh's bounds into equal cells, and walks only those that a query touches.
---@param mesh carom.Mesh
---@param options? carom.GridOptions
---@return carom.Index
function carom.index.grid(mesh, options) end

---The options of `carom.index.octree`.
---@class carom.OctreeOptions
---@field depth? integer how often the cube is halved, from 0 to 12; if left out, crowded cubes are halved further

---Halves the bounding cube again and again. Leaves list the triangles that touch them.
---@param mesh carom.Mesh
---@param options? carom.OctreeOptions
---@return carom.Index
function carom.index.octree(mesh, options) end

---A tree of boxes that fit their triangles, eight wide: the fastest, and every world's default.
---@param mesh carom.Mesh
---@return carom.Index
function carom.index.bvh(mesh) end

---Returns the numbers of the triangles that a query within the box may touch, in any order, and may add the cells that
---it visited, as tables or as numbers in `cells`. The box is in the mesh's coordinates and includes any radius.
---Overlaps have no `from` and `to`.
---@alias carom.Candidates fun(min: carom.Vec3, max: carom.Vec3, from?: carom.Vec3, to?: carom.Vec3): integer[], table?

---The options of `carom.index.custom`.
---@class carom.CustomOptions
---@field cells? carom.Cell[]|fun(): carom.Cell[] what `index:cells` returns, and overlays draw

---A strategy written in Lua. It runs on the calling thread, and can neither edit a world nor run a batch. Its error is
---raised once the query or the tick is over.
---@param mesh carom.Mesh
---@param candidates carom.Candidates
---@param options? carom.CustomOptions
---@return carom.Index
function carom.index.custom(mesh, candidates, options) end

---Names a strategy for worlds, `--index`, `--every-index` and `carom bench`. Registering a name again replaces it.
---@param name string
---@param build fun(mesh: carom.Mesh, options?: table): carom.Index
function carom.index.register(name, build) end

---Holds an index against brute force, on random segments and then on one aimed at each triangle, for as many
---triangles as three seconds allow. If they differ, it also returns a segment that shows it.
---@param index carom.Index
---@return boolean agrees
---@return carom.Vec3? from
---@return carom.Vec3? to
function carom.index.verify(index) end

---A mesh, arranged for queries.
---@class carom.Index: carom.Queries
---@field mesh carom.Mesh what it was built on
local index = {}

---A leaf of an index.
---@class carom.Cell
---@field min carom.Vec3 its lowest corner
---@field max carom.Vec3 its highest corner
---@field triangles integer[] the numbers of those that it lists

---The leaves. Empty ones do not exist.
---@return carom.Cell[]
function index:cells() end

---What one raycast looked at.
---@class carom.Trace
---@field cells carom.Cell[] in the order visited
---@field triangles integer[] each that was tested, once
---@field hit carom.Hit? as `raycast` returns it

---Casts a segment, and tells what that took.
---@param from carom.Vector
---@param to carom.Vector
---@return carom.Trace
function index:trace(from, to) end

---What `index:stats` returns. The first three add up until `index:reset_stats`.
---@class carom.IndexStats
---@field queries integer each slot of a batch counts
---@field cells_visited integer leaves
---@field triangle_tests integer a triangle counts again in each leaf that lists it
---@field bytes integer what the index holds, apart from the mesh
---@field build_seconds number by the clock

---The index's counters and costs.
---@return carom.IndexStats
function index:stats() end

---Sets the counters back to zero.
function index:reset_stats() end
