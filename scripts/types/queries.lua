---@meta

---@class carom
local carom = {}

---Where a query or a bullet met something.
---@class carom.Hit
---@field point carom.Vec3 on the side that the query came from
---@field normal carom.Vec3 unit, facing whoever arrived
---@field distance number from the start
---@field fraction number of the way, from 0 to 1; 0 for `ground`
---@field front boolean false if the surface was met from behind
---@field triangle integer? its number in the mesh; nil for an actor
---@field material string? the body's, or else the triangle's
---@field object string? the name that the designer gave
---@field body carom.Body? on a world
---@field actor carom.Actor? on a world
---@field part string? its name, on an actor that has parts
---@field center carom.Vec3? of a swept shape or a ball, as it touches; or of a blast
---@field start_solid boolean? whether a swept shape began overlapping
---@field depth number? how deep it began
---@field time number? the world's time. This and the rest are for bullets and blasts.
---@field damage number? after falloff, earlier pierces and the part's `damage_scale`
---@field velocity carom.Vec3? the bullet's, on arrival
---@field local_point carom.Vec3? in the body's or the actor's own frame at that instant
---@field response carom.Response|"slide"|nil what was done, once that is decided
---@field thickness number? of what it pierces, or cannot pay to
---@field cost number? what that takes from `penetration`
---@field exit carom.Vec3? where it comes out
---@field pierced { material: string?, thickness: number }[]? what lies between, in order
---@field blast boolean? true for a blast, whose `distance` is from its centre to the actor's surface
---@field share number? of a blast's damage and push: 1 - distance / radius

---Something that a shape overlaps: a triangle, or an actor.
---@class carom.Overlap
---@field triangle integer? its number in the mesh
---@field body carom.Body? on a world
---@field actor carom.Actor? on a world
---@field part string? the first that is touched, on an actor that has parts

---The options of every query. All but `backfaces` are for worlds alone.
---@class carom.QueryOptions
---@field backfaces? boolean false ignores hits from behind
---@field layer? string|string[] "shot" if left out, and "ground" for the ground queries
---@field ignore? carom.Body|carom.Actor|(carom.Body|carom.Actor)[] what the query passes through
---@field actors? boolean false leaves actors out

---The options of `sweep`.
---@class carom.SweepOptions: carom.QueryOptions
---@field height? number makes the sphere an upright capsule about the same centre; at least twice the radius

---The options of the batch queries.
---@class carom.BatchOptions: carom.QueryOptions
---@field count? integer uses only the first so many slots
---@field threads? integer at most so many; the cores if left out

---What an index and a world can both be asked. Equal distances go to the earlier body, then the lower triangle number.
---@class carom.Queries
local queries = {}

---The first hit. A segment that ends on a surface hits it; one that starts on it, only when heading into its front.
---@param from carom.Vector
---@param to carom.Vector
---@param options? carom.QueryOptions
---@return carom.Hit?
function queries:raycast(from, to, options) end

---Every crossing, nearest first. A crossing on a shared edge counts once.
---@param from carom.Vector
---@param to carom.Vector
---@param options? carom.QueryOptions
---@return carom.Hit[]
function queries:raycast_all(from, to, options) end

---Whether anything is hit.
---@param from carom.Vector
---@param to carom.Vector
---@param options? carom.QueryOptions
---@return boolean
function queries:blocked(from, to, options) end

---The first hit of a moving sphere. One that merely touches a surface is free to slide along it or leave.
---@param from carom.Vector
---@param to carom.Vector
---@param radius number
---@param options? carom.SweepOptions
---@return carom.Hit?
function queries:sweep(from, to, radius, options) end

---The highest surface at or below the point. Upright walls never count.
---@param point carom.Vector
---@param options? carom.QueryOptions
---@return carom.Hit?
function queries:ground(point, options) end

---What touches the box, by body and then by triangle number.
---@param min carom.Vector
---@param max carom.Vector
---@param options? carom.QueryOptions
---@return carom.Overlap[]
function queries:overlap_box(min, max, options) end

---What touches the sphere, by body and then by triangle number.
---@param center carom.Vector
---@param radius number
---@param options? carom.QueryOptions
---@return carom.Overlap[]
function queries:overlap_sphere(center, radius, options) end

---Casts each segment of the batch, and returns how many hit.
---@param batch carom.Batch
---@param options? carom.BatchOptions
---@return integer
function queries:raycast_batch(batch, options) end

---Finds the ground under each `from` of the batch, and returns how many have some.
---@param batch carom.Batch
---@param options? carom.BatchOptions
---@return integer
function queries:ground_batch(batch, options) end

---Makes a buffer of `n` segments, at most 10,000,000, to be used again and again.
---@param n integer
---@return carom.Batch
function carom.batch(n) end

---Segments, and the answers to the last query on them. `#batch` is their number.
---@class carom.Batch
---@operator len: integer
local batch = {}

---Sets the segment in slot `i`. The ground queries need no `to`.
---@param i integer
---@param from carom.Vector
---@param to? carom.Vector
function batch:set(i, from, to) end

---What the last query found for slot `i`.
---@param i integer
---@return carom.Hit?
function batch:hit(i) end
