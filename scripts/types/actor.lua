---@meta

---@class carom.World
local world = {}

---A hit box, in the actor's own frame: from its feet, facing -Z. It is a sphere, a capsule or a box.
---@class carom.Part
---@field center? carom.Vector with `radius`, a sphere
---@field from? carom.Vector with `to` and `radius`, a capsule
---@field to? carom.Vector the centre of its other end
---@field radius? number in metres
---@field min? carom.Vector with `max`, a box
---@field max? carom.Vector the opposite corner
---@field material? string replaces the actor's
---@field damage_scale? number multiplies a bullet's damage: 1

---What an actor is made with.
---@class carom.ActorOptions
---@field position? carom.Vector its feet: the origin
---@field name? string for hits and `blocked_by`
---@field radius? number metres: 0.4
---@field height? number metres, at least twice the radius: 1.8
---@field step_height? number the highest ledge that it walks onto, measured from the floor: 0.3
---@field max_slope_deg? number the steepest ground that it walks on: 45
---@field speed? number in m/s, when it follows a route: 5
---@field jump_speed? number in m/s, when it follows a route: 5
---@field yaw_deg? number which way it faces, as `carom.direction` takes it: 0
---@field gravity_scale? number its share of the world's gravity: 1
---@field kinematic? boolean true to follow `move` exactly, through the map and without gravity
---@field layers? string|string[] where it is hit: `"shot"`. With `"wall"` it blocks other actors.
---@field parts? table<string, carom.Part> by name; bullets and queries then meet these alone
---@field material? string where it is hit
---@field on_hit? fun(actor: carom.Actor, bullet: carom.Bullet, hit: carom.Hit) after the bullet's own, or for a blast
---@field data? table the script's own values

---Adds an actor. If it is inside geometry, the next step moves it out.
---@param options? carom.ActorOptions
---@return carom.Actor
function world:actor(options) end

---A new list of the living actors, oldest first.
---@return carom.Actor[]
function world:actors() end

---The point that a camera reaches on its way from `target` to `wanted`, keeping `radius` from the `"shot"` layer.
---Actors do not stop it. If the target has less room than `radius`, the camera keeps that much.
---@param target carom.Vector
---@param wanted carom.Vector
---@param radius? number 0.2 if left out
---@return carom.Vec3
function world:follow_camera(target, wanted, radius) end

---The hit that stopped an actor.
---@class carom.Blocker: carom.Hit
---@field reason string such as `"wall"` or `"step 0.35 m is over step_height 0.30 m"`

---An upright capsule that walks. Its fields are read-only, and calls on a removed actor do nothing.
---@class carom.Actor
---@field position carom.Vec3 its feet
---@field velocity carom.Vec3 how it really moves, with walls, platforms and pushes
---@field grounded boolean whether it stands on the `"ground"` layer
---@field swimming boolean whether its middle is in a liquid volume
---@field arrived boolean true from when it comes to the end of a route until the next `follow`, `move` or `place`
---@field ground carom.Hit? what lies under its feet, while it is grounded
---@field blocked_by carom.Blocker? what stopped it or turned it aside in the last tick
---@field alive boolean false once it is removed
---@field name string? as it was made
---@field radius number as it was made
---@field height number as it was made or resized
---@field step_height number as it was made
---@field max_slope_deg number as it was made
---@field speed number as it was made
---@field jump_speed number as it was made
---@field yaw_deg number which way it faces
---@field gravity_scale number as it was made
---@field kinematic boolean as it was made
---@field layers string[] as it was made
---@field parts table<string, carom.Part> a copy
---@field material string? as it was made
---@field on_hit function? as it was made
---@field data table the script's own values
local actor = {}

---Sets the velocity that it tries to keep, on the ground and in the air, until the next call.
---Only an actor that is kinematic or swimming heeds the Y component.
---@param velocity carom.Vector
function actor:move(velocity) end

---Sets its upward speed, whether it is grounded or not. From a lift, the lift's speed is added.
---@param speed number
function actor:jump(speed) end

---Adds a knock on top of `move`. It lasts in the air, and fades at 15 m/s² on the ground.
---@param velocity carom.Vector
function actor:push(velocity) end

---Replaces its whole velocity until it lands, as a jump pad does. Meanwhile `move` only steers it.
---@param velocity carom.Vector
function actor:launch(velocity) end

---Faces it that way at once.
---@param yaw_deg number as `carom.direction` takes it: at 0 it faces -Z
function actor:turn(yaw_deg) end

---Replaces its parts at once. With none it is met as its capsule again.
---@param parts table<string, carom.Part>
function actor:pose(parts) end

---Changes the height of its capsule, to crouch or to stand. Its parts stay as they are.
---@param height number
---@return boolean done false, and nothing changes, if there is no room
function actor:resize(height) end

---Puts it there at once, and ends any fall or knock. It keeps its `move`.
---@param feet carom.Vector
function actor:place(feet) end

---Takes it out of the world.
function actor:remove() end

---The options of `world:reach`.
---@class carom.ReachOptions
---@field spacing? number metres between spots: 0.5
---@field floor_area? number about how many m² there are. The spacing then grows until the search takes only seconds.
---@field also_from? carom.Vector[] more places to start from. Times are then from the nearest start.

---Finds where an actor can get from where it stands, by walking, jumping, dropping and swimming, and with the level's
---doors, lifts, teleporters and jump pads. It changes nothing, and does not follow later changes to the world.
---@param walker carom.Actor
---@param options? carom.ReachOptions
---@return carom.Reach
function world:reach(walker, options) end

---A place where the actor can stand or swim.
---@class carom.Spot
---@field position carom.Vec3 its feet
---@field time number the seconds that it needs to get there
---@field one_way boolean true if there is no way back to the start
---@field parent integer? the number of the spot before it on the way
---@field component integer spots that can reach each other share this
---@field trapped boolean true if nothing leads out of its component, not even a deadly fall

---What `follow` takes. A route is one, and bare points are walked between in straight lines.
---@class carom.Waypoints
---@field points carom.Vector[] for the feet

---A way to somewhere, which the real walker has gone from end to end.
---@class carom.Route: carom.Waypoints
---@field time number seconds
---@field points carom.Vec3[] the feet along the way, close enough together to show the arc of a jump
---@field times number[] the seconds at each of those
---@field one_way boolean true if there is no way back to the start
---@field legs table[] the walks, jumps and rides that `follow` plays

---Where an actor leaves the ground, to fall until it is under the whole level.
---@class carom.Fall
---@field position carom.Vec3 its feet
---@field spot integer the number of the spot that it came from

---Where an actor can get.
---@class carom.Reach
local reach = {}

---The quickest route that was found, or nil if there is none.
---@param to carom.Vector|carom.Marker|carom.Region|carom.Actor
---@return carom.Route?
function reach:route(to) end

---An estimate of the route's time, which is far cheaper than the route. Nil if there is no way.
---@param to carom.Vector|carom.Marker|carom.Region|carom.Actor
---@return number?
function reach:time(to) end

---A new list of the spots, soonest first.
---@return carom.Spot[]
function reach:spots() end

---A new list of the places where the actor can fall out of the level.
---@return carom.Fall[]
function reach:falls() end

---The reach from another start, without searching again. Nil unless the search has been there.
---@param feet carom.Vector
---@return carom.Reach?
function reach:from(feet) end

---Walks a route at its `speed`, jumps included, until it has `arrived` or is given `move` or `place`.
---@param route carom.Waypoints
function actor:follow(route) end
