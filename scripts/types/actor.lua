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
---Only a kinematic actor heeds the Y component.
---@param velocity carom.Vector
function actor:move(velocity) end

---Sets its upward speed, whether it is grounded or not.
---@param speed number
function actor:jump(speed) end

---Adds a knock on top of `move`. It lasts in the air, and fades at 15 m/s² on the ground.
---@param velocity carom.Vector
function actor:push(velocity) end

---Replaces its whole velocity until it lands, as a jump pad does.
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
