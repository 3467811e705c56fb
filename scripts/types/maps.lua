---@meta

---A named place: an empty, a point entity, or an entry of a map file's `markers`.
---@class carom.Marker
---@field name string What the designer called it.
---@field kind? "spawn"|"pickup"|"objective" What its name or its class makes it.
---@field position carom.Vec3 Where it is. A Quake player's marker is at the feet.
---@field rests_at? carom.Vec3 The middle of a Quake-family pickup, once its game has dropped it to the floor.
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

---Where a file goes in a world. A map file takes only `scale`, `up`, `position`, `rotation_deg` and `entities`.
---@class carom.LoadOptions: carom.MeshLoadOptions
---@field layers? string|string[] The layers of all its objects. Default: all four.
---@field material? string Replaces the file's own materials.
---@field name? string Makes its objects one body with this name.
---@field position? carom.Vector Where its origin goes.
---@field rotation_deg? carom.Vector Turns it about its origin.
---@field entities? boolean|table<string, carom.EntityKind|false> Makes doors and the like work; a table adds classes.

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

---Says what the entities of one class do. It runs once for each of them, as the map is loaded.
---@alias carom.EntityKind fun(entity: carom.Entity): carom.Behaviour?

---An object, a region or a marker that has a `classname`. Places are the world's, and lengths are in metres.
---@class carom.Entity
---@field world carom.World The one that it is in.
---@field name string? What its bodies or its marker are called.
---@field classname string In lower case.
---@field properties table<string, any> Its keys.
---@field game string As `world:load` takes it. It is `"other"` for a file that is no Quake-family map.
---@field unit number Metres in one of Quake's units: 1/32, times a Quake map's `scale`.
---@field gravity number Its game's, or else the world's, in m/s².
---@field bodies carom.Body[] Its own, and those of its children that have no class.
---@field regions carom.Region[] The same for regions.
---@field min carom.Vec3 The least corner of all those.
---@field max carom.Vec3 Their greatest corner.
---@field position carom.Vec3 Its marker's, or else its middle.
---@field yaw_deg number? Its marker's.
---@field kind string? Its marker's.
---@field targets carom.Entity[] Those that its `target` key names.
---@field is_targeted boolean Whether it has a `targetname`, or another's `target` names it.
local entity = {}

---A key as a number. As in the games, 0 stands for the default.
---@param key string
---@param default number
---@return number
function entity:number(key, default) end

---A key that is a length or a speed, in metres. The key is in its file's unit.
---@param key string
---@param default number In Quake's units.
---@return number
function entity:length(key, default) end

---Whether its `spawnflags` have this bit.
---@param bit integer
---@return boolean
function entity:flag(bit) end

---Which way its `angle` or `angles` point. An `angle` of 0 is along X, -1 is up and -2 is down.
---@return carom.Vec3
function entity:direction() end

---Turns a direction from its editor's axes, where Z is up, into the world's.
---@param vector carom.Vector
---@return carom.Vec3
function entity:axis(vector) end

---What its `target` and `killtarget` keys name, for a behaviour's `fires`.
---@param delay? number In place of its `delay` key.
---@return carom.Output[]
function entity:outputs(delay) end

---Adds a warning to the map's, which names the entity and its line.
---@param message string
function entity:warn(message) end

---Something that an entity sets off.
---@class carom.Output
---@field name string Of the entities that it reaches.
---@field delay number In seconds.
---@field removes? boolean It removes them instead.

---What sets an entity off, and what it then does. Another entity's output sets it off too.
---@class carom.Behaviour
---@field touch? boolean|carom.BoxOptions An actor that enters this box sets it off. `true` is its own regions.
---@field shot? boolean A bullet that reaches it sets it off.
---@field at_start? boolean The first tick sets it off.
---@field is_remote? boolean Its `touch` does not set it off. A teleporter or a pad then acts on the actors there.
---@field count? number It acts only once it has been set off so many times.
---@field once? boolean It acts only once.
---@field team? string|boolean Those of one team are set off together. `true` teams up those that touch each other.
---@field travel? carom.Vector Its bodies slide by this, and back.
---@field via? carom.Vector They slide to this offset on the way.
---@field turn_deg? carom.Vector Its bodies turn by this about their pivot, and back.
---@field turns_away? boolean They turn to the side away from the actor.
---@field speed? number Of the slide in m/s, or of the turn in degrees a second: 1.
---@field wait? number Seconds before it goes back, once no actor is in what set it off. Without this it stays.
---@field toggles? boolean Setting it off again sends it back.
---@field starts_away? boolean It rests at the end of its slide or turn, and goes to where the file has it.
---@field spin? carom.Vector Its bodies spin so, in degrees a second. Setting it off stops or starts them.
---@field is_held? boolean It does not spin, or go to its rest, until another entity sets it off.
---@field destination? carom.Vector It puts the actor's feet here.
---@field yaw_deg? number And turns the actor this way.
---@field launch? carom.Vector It throws the actor on the arc that this velocity gives under the entity's `gravity`.
---@field is_deadly? boolean No route leads through its `touch`.
---@field fires? carom.Output[] What it sets off.
---@field fires_on_arrival? boolean It does so at the end of its slide, not the start.
---@field on_use? fun(actor: carom.Actor?) Runs each time that it is set off.
