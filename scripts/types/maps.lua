---@meta

---A named place: an empty, a point entity, or an entry of a map file's `markers`.
---@class carom.Marker
---@field name string What the designer called it.
---@field kind? "spawn"|"pickup"|"objective" What its name or its class makes it.
---@field position carom.Vec3 Where it is. A Quake player's marker is at the feet.
---@field yaw_deg number Which way it faces, as `carom.direction` takes it.
---@field properties table<string, any> Its custom properties, or an entity's keys and values as text.

---A named space: a trigger, a liquid, or an entry of a map file's `regions`.
---@class carom.Region
---@field name string What the designer called it.
---@field min carom.Vec3 Its least corner.
---@field max carom.Vec3 Its greatest corner.
---@field mesh carom.Mesh Its shape, in the world's coordinates.
---@field properties table<string, any> As a marker's. A liquid's `liquid` is `"water"`, `"slime"` or `"lava"`.

---What `world:load` added. Each list but `warnings` also answers by name, with the first of that name.
---@class carom.Map
---@field bodies table<integer|string, carom.Body> One for each object, in the file's order.
---@field markers table<integer|string, carom.Marker> Its named places.
---@field regions table<integer|string, carom.Region> Its named spaces.
---@field player carom.ActorOptions The size, speeds and gravity of its game's player, or of a map file's `player`.
---@field warnings string[] What was skipped or looks wrong. Each begins with a file's path.

---How a file's numbers become metres.
---@class carom.MeshLoadOptions
---@field scale? number|carom.Vector Multiplies the format's unit, along the file's own axes.
---@field up? "y"|"z" `"z"` turns (x, y, z) into (x, z, -y).
---@field cell? number Metres between a heightmap's pixels. Default 1.
---@field height? number The height of a heightmap's white. Default 32.
---@field game? "quake"|"halflife"|"quake2"|"quake3"|"other" Which game a `.map` is for, if Carom takes it for another.

---Where a file goes in a world. A map file takes only `scale`, `up`, `position` and `rotation_deg`.
---@class carom.LoadOptions: carom.MeshLoadOptions
---@field layers? string|string[] The layers of all its objects. Default: all four.
---@field material? string Replaces the file's own materials.
---@field name? string Makes its objects one body with this name.
---@field position? carom.Vector Where its origin goes.
---@field rotation_deg? carom.Vector Turns it about its origin.

---@class carom
local carom = {}

---@class carom.mesh
carom.mesh = {}

---Reads all that is solid in a mesh file, a heightmap or a Quake map as one mesh.
---@param path string
---@param options? carom.MeshLoadOptions
---@return carom.Mesh mesh
---@return string[] warnings
function carom.mesh.load(path, options) end

---@class carom.World
local world = {}

---Adds a map file (`.map.lua`) or any mesh file. After an error the world is as it was.
---@param path string
---@param options? carom.LoadOptions
---@return carom.Map
function world:load(path, options) end

---Adds an actor at a marker, facing the marker's way.
---@param marker carom.Marker
---@param options? carom.ActorOptions Usually the map's `player`.
---@return carom.Actor
function world:spawn(marker, options) end
