---@meta

---@class carom
local carom = {}

---The options of `carom.world`.
---@class carom.WorldOptions
---@field index? string the strategy that bodies are indexed with: "bvh"
---@field tick_rate? number ticks in a second: 60
---@field gravity? carom.Vector in m/s²: { 0, -9.81, 0 }
---@field wind? carom.Vector in m/s: { 0, 0, 0 }
---@field air_density? number in kg/m³, for ballistic coefficients: 1.225
---@field sound_speed? number in m/s, for ballistic coefficients: 340.294
---@field threads? integer the most that a step of many bullets uses: the number of cores
---@field seed? integer for `world:random` and for spread: 1

---Makes an empty world. Two worlds share nothing.
---@param options? carom.WorldOptions
---@return carom.World
function carom.world(options) end

---Bodies, actors and bullets, and the clock that moves them.
---@class carom.World: carom.Queries
---@field tick integer how many ticks are done
---@field time number seconds; inside a hook, the time of its event
---@field tick_rate number ticks in a second
---@field gravity carom.Vec3 in m/s²
---@field wind carom.Vec3 in m/s; writable. Bullets in flight feel a change from the next tick.
---@field air_density number in kg/m³
---@field sound_speed number in m/s
---@field data table for the script's own use
---@field tweaks table<string, any> the present values of a scenario's tweaks
---@field camera carom.Camera a scenario's camera, whose fields a script may write
local world = {}

---The options of `world:add`.
---@class carom.BodyOptions
---@field layers? string|string[] "ground", "wall", "shot" and "render" if left out; any other name makes a new layer
---@field material? string replaces the materials of the mesh
---@field name? string also a hit's `object`, where the mesh names none
---@field position? carom.Vector of the mesh's origin
---@field rotation_deg? carom.Vector about X, then Y, then Z
---@field pivot? carom.Vector what it spins about, in the mesh's coordinates: { 0, 0, 0 }
---@field properties? table the designer's or the script's own values

---Puts a mesh in the world, and indexes it.
---@param mesh carom.Mesh
---@param options? carom.BodyOptions
---@return carom.Body
function world:add(mesh, options) end

---What a world knows about a material. Each contact rule that is given replaces the projectile's there.
---@class carom.Material: carom.ContactRules
---@field hardness? number what a metre of it takes from a bullet's `penetration`: 1
---@field color? carom.Color in the viewer
---@field data? table the script's own values

---Describes a material. Describing it again replaces all that was said of it.
---@param name string
---@param properties? carom.Material
function world:material(name, properties) end

---Copies of the materials as they are in force, by name.
---@return table<string, carom.Material>
function world:materials() end

---Indexes every body again, and those added later, with another strategy. No answer changes.
---@param name string
---@param options? table as that strategy takes them
function world:set_index(name, options) end

---Advances the world. If a hook or a timer fails, the tick finishes, and then the first error is raised.
---@param ticks? integer 1 if left out
function world:step(ticks) end

---A real number from the world's seed. With no arguments it lies between 0 and 1.
---@param min? number
---@param max? number
---@return number
function world:random(min, max) end

---A hexadecimal digest of all the simulated state that decides the future, and of how and where bullets have ended. It
---is the same for every index, detection mode and number of threads. A script's values and timers are no part of it.
---@return string
function world:hash() end

---Notes a result of the run, such as a time to kill. A name may be noted any number of times. A headless run prints
---the count, mean, least and most of each, the viewer plots them, and `carom sweep` and `carom fit` work from them.
---@param name string
---@param value number finite
function world:measure(name, value) end

---What `world:stats` returns. All but `bullets` add up until `world:reset_stats`.
---@class carom.WorldStats
---@field bullets integer how many are alive
---@field queries integer by scripts, bullets and actors
---@field cells_visited integer in the bodies' indexes
---@field triangle_tests integer in the bodies' indexes
---@field hits integer contacts of bullets

---The world's counters.
---@return carom.WorldStats
function world:stats() end

---Sets the counters back to zero.
function world:reset_stats() end

---Calls `fn` once, at the end of the tick in which so many seconds have passed.
---@param seconds number
---@param fn fun(world: carom.World)
---@return carom.Timer
function world:after(seconds, fn) end

---Calls `fn` each time that so many seconds have passed, which may be several times in one tick.
---@param seconds number
---@param fn fun(world: carom.World)
---@return carom.Timer
function world:every(seconds, fn) end

---Runs `fn` at once. Each `wait` in it lets so many seconds pass, and at least the rest of a tick.
---@param fn fun(wait: fun(seconds?: number))
---@return carom.Timer
function world:start(fn) end

---Saves the world between ticks. It cannot while a `world:start` is waiting.
---@return carom.Snapshot
function world:snapshot() end

---Goes back, or forward, to a snapshot of this world. It can be done any number of times.
---@param saved carom.Snapshot
function world:restore(saved) end

---The options of `world:volume`.
---@class carom.VolumeOptions
---@field name? string for the script
---@field position? carom.Vector of the mesh's origin
---@field rotation_deg? carom.Vector about X, then Y, then Z
---@field drag? number is added to that of a bullet whose centre is inside: 0
---@field gravity_scale? number multiplies that of what is inside: 1
---@field liquid? boolean actors swim in it, and no wind blows there: false
---@field bullets? boolean false for a trigger that only actors notice, and that costs bullets nothing: true
---@field on_enter? fun(thing: carom.Bullet|carom.Actor, volume: carom.Volume) a bullet has an `id`, and an actor none
---@field on_exit? fun(thing: carom.Bullet|carom.Actor, volume: carom.Volume) not for what ends or is removed inside

---Adds water or a trigger, which blocks nothing.
---@param shape carom.Mesh|carom.Region|{ min: carom.Vector, max: carom.Vector } a closed mesh, a region or a box
---@param options? carom.VolumeOptions
---@return carom.Volume
function world:volume(shape, options) end

---A new list of the living volumes, oldest first.
---@return carom.Volume[]
function world:volumes() end

---A world as it was between two ticks. A `<close>` variable frees one at once.
---@class carom.Snapshot
---@field tick integer how many were done
---@field bytes integer roughly the memory that it has to itself

---Something that a world will do later.
---@class carom.Timer
local timer = {}

---Stops it for good.
function timer:cancel() end

---A mesh in a world. Calls on a removed body do nothing.
---@class carom.Body
---@field name string? as it was added
---@field position carom.Vec3 of the mesh's origin
---@field rotation_deg carom.Vec3 about X, then Y, then Z
---@field velocity carom.Vec3 as `move` set it
---@field spin_rate carom.Vec3 as `spin` set it
---@field mesh carom.Mesh in its own coordinates
---@field index carom.Index over that mesh
---@field layers string[] a new list
---@field material string? if it replaces the mesh's own
---@field pivot carom.Vec3 what it spins about, in the mesh's coordinates
---@field properties table what the designer put on the object
---@field alive boolean false once it is removed
local body = {}

---Moves it on every tick until this is changed. It carries and pushes actors.
---@param velocity carom.Vector
function body:move(velocity) end

---Turns it about its `pivot` on every tick until this is changed. It strikes bullets, and carries and turns actors.
---@param deg_per_second carom.Vector along the axis, counter-clockwise; at most 36,000
function body:spin(deg_per_second) end

---Puts it there at once, meeting nothing on the way.
---@param position carom.Vector
---@param rotation_deg? carom.Vector about the mesh's origin; unchanged if left out
function body:place(position, rotation_deg) end

---Takes it out of the world at once.
function body:remove() end

---A closed mesh that knows what is inside it. Calls on a removed volume do nothing.
---@class carom.Volume
---@field name string? as it was added
---@field mesh carom.Mesh in its own coordinates
---@field position carom.Vec3 of the mesh's origin
---@field rotation_deg carom.Vec3 about X, then Y, then Z
---@field drag number as it was added
---@field gravity_scale number as it was added
---@field liquid boolean as it was added
---@field alive boolean false once it is removed
local volume = {}

---Whether the point is inside it.
---@param point carom.Vector
---@return boolean
function volume:contains(point) end

---Puts it there at once.
---@param position carom.Vector
---@param rotation_deg? carom.Vector unchanged if left out
function volume:place(position, rotation_deg) end

---Takes it out of the world at once.
function volume:remove() end
