---@meta

---The rules that a material may replace. `false` switches off one that has no default.
---@class carom.ContactRules
---@field bounciness? number|false with it the bullet bounces, and keeps this share of its speed into the surface
---@field friction? number the share of its speed along the surface that a bounce takes; in a slide, Coulomb's: 0
---@field max_bounces? integer|false it bounces only so often
---@field ricochet_deg? number it bounces only at or under this angle to the surface: 90
---@field rest_speed? number a slower rebound becomes a slide, and a slower slide rests where friction holds it: 0.5
---@field stop_speed? number a bounce off ground that leaves it slower than this is its last, and it rests there: 0
---@field sticky? boolean it rests where it hits: false
---@field speed_kept? number a pierce that costs c leaves this share of its speed, to the power c: 1
---@field damage_kept? number likewise, of its damage: 1

---What `on_hit` may return instead of leaving it to the rules.
---@alias carom.Response "stop"|"bounce"|"pierce"|"stick"|"ignore"

---Why a bullet ended.
---@alias carom.EndReason "hit"|"lifetime"|"distance"|"destroyed"|"proximity"

---A kind of projectile: its rules, and its hooks.
---@class carom.Rules: carom.ContactRules
---@field speed? number in m/s: 100
---@field radius? number in metres: 0, a point
---@field gravity_scale? number its share of the world's gravity: 1
---@field drag? number the deceleration is `drag * speed^2`, by its speed through the air: 0
---@field ballistic_coefficient? number|false in lb/in², as makers print it; adds the drag of `drag_model`
---@field drag_model? "g1"|"g7"|number[][] a standard one, or a list of `{ mach, cd }`: "g1"
---@field thrust? number m/s² along its velocity: 0
---@field burn_time? number|false thrust ends at this age
---@field max_speed? number|false thrust never takes it past this speed
---@field inherit_velocity? number the share of its owner's velocity that it starts with: 0
---@field decay_distance? number it flies straight this far; gravity, drag and homing begin there: 0
---@field lifetime? number in seconds: 10
---@field max_distance? number|false along its path
---@field penetration? number a budget in metres, spent at thickness times hardness: 0
---@field damage? number what a hit does at the muzzle: 0
---@field falloff? number[][]|false a list of `{ distance, share }`, by distance flown: linear between, level beyond
---@field proximity? number it ends as it comes this near an actor other than its owner: 0
---@field blast_radius? number it explodes as it ends, unless it was destroyed: 0
---@field blast_damage? number at the blast's centre: 0
---@field blast_push? number in m/s, at the blast's centre: 0
---@field homing? number m/s² of steering towards the shot's `target`: 0
---@field spread_deg? number half the angle of the cone that pellets fill evenly: 0
---@field pellets? integer bullets in a shot: 1
---@field layer? string|string[] what it meets: "shot"
---@field detection? "countdown"|"every_tick"|"once" "once" is another name for the default, "countdown"
---@field data? table copied, one level deep, into each `bullet.data`
---@field color? carom.Color in the viewer
---@field on_spawn? fun(bullet: carom.Bullet) within `fire`
---@field on_predict? fun(bullet: carom.Bullet, ticks: integer) a countdown was set
---@field on_tick? fun(bullet: carom.Bullet) at the end of every tick
---@field on_decay? fun(bullet: carom.Bullet) it passed a `decay_distance` above 0
---@field on_hit? fun(bullet: carom.Bullet, hit: carom.Hit): carom.Response? at every contact
---@field on_bounce? fun(bullet: carom.Bullet, hit: carom.Hit) after a bounce
---@field on_pierce? fun(bullet: carom.Bullet, hit: carom.Hit) as it enters what it pierces
---@field on_exit? fun(bullet: carom.Bullet, hit: carom.Hit) as it leaves what it pierced
---@field on_rest? fun(bullet: carom.Bullet) it has come to rest, or stuck
---@field on_end? fun(bullet: carom.Bullet, reason: carom.EndReason) exactly once

---Where and how a projectile is fired.
---@class carom.Shot
---@field position carom.Vector the muzzle
---@field direction? carom.Vector of any length but zero
---@field velocity? carom.Vector overrides `direction` and `speed`, and may be zero
---@field owner? carom.Actor is spared until the bullet has left its capsule
---@field eye? carom.Vector whatever lies between it and `position` is hit at age 0
---@field target? carom.Actor|carom.Body|carom.Vector what `homing` steers towards
---@field ignore? carom.Body|carom.Actor|(carom.Body|carom.Actor)[] it passes through these
---@field rules? carom.Rules replace some of the projectile's, for this shot alone
---@field data? table copied into `bullet.data`, over the rules' own

---What `world:predict` returns.
---@class carom.Prediction
---@field points carom.Vec3[] the start, the end of each tick, each contact, and the end
---@field hits carom.Hit[] each contact
---@field position carom.Vec3 where it ends
---@field velocity carom.Vec3 as it ends
---@field time number its age then
---@field rest_time number? its age when it first comes to rest
---@field reason carom.EndReason? nil if it is still on its way after 100,000 ticks

---@class carom.World
local world = {}

---Names a kind of projectile. Defining it again replaces all of its rules, for bullets in flight too.
---@param name string
---@param rules carom.Rules
function world:define(name, rules) end

---A copy of the rules now in force, with defaults and tweaks.
---@param projectile string|carom.Rules
---@return carom.Rules
function world:rules(projectile) end

---Copies of the rules now in force, by the projectiles' names.
---@return table<string, carom.Rules>
function world:projectiles() end

---Fires a shot, and returns its first pellet.
---@param projectile string|carom.Rules
---@param shot carom.Shot
---@return carom.Bullet
function world:fire(projectile, shot) end

---Fires a shot from each `from` of the batch towards its `to`.
---@param projectile string|carom.Rules
---@param batch carom.Batch
---@param options? { count?: integer, owner?: carom.Actor }
function world:fire_batch(projectile, batch, options) end

---A new list of the living bullets, oldest first.
---@return carom.Bullet[]
function world:bullets() end

---What `fire` would do, less spread, if nothing moved. It changes nothing and runs no hook.
---@param projectile string|carom.Rules
---@param shot carom.Shot
---@return carom.Prediction
function world:predict(projectile, shot) end

---The two unit directions in which the projectile meets `target`, and their times of flight; nil if it cannot get there
---before it ends. It leads the target, and allows for drag, wind and thrust but not for walls, volumes or homing. The
---high arc may outlast its `lifetime`. Without gravity the two are equal.
---@param projectile string|carom.Rules
---@param from carom.Vector
---@param target carom.Vector|carom.Actor|{ position: carom.Vector, velocity?: carom.Vector } of an actor, its centre
---@return carom.Vec3? low
---@return carom.Vec3? high
---@return number? low_time
---@return number? high_time
function world:aim(projectile, from, target) end

---The hits that a blast would make on actors, nearest first. It hurts and pushes nobody.
---@param position carom.Vector
---@param radius number
---@param options? { layer?: string|string[], ignore?: carom.Body|carom.Actor|(carom.Body|carom.Actor)[] }
---@return carom.Hit[]
function world:blast(position, radius, options) end

---A projectile in a world. Inside a hook it stands at the event; after its end it keeps its last values.
---@class carom.Bullet
---@field id integer from 1, in order of firing
---@field kind string? nil if a table of rules stood for the name
---@field world carom.World that it flies in
---@field owner carom.Actor? even after that is removed
---@field data table the script's own values
---@field alive boolean false from `on_end` on
---@field age number in seconds
---@field distance number flown, along its path
---@field bounces integer so far
---@field countdown integer how many of the coming ticks are certainly free of what stands still
---@field queries integer searches of the map made for it
---@field position carom.Vec3 of its centre; writable
---@field velocity carom.Vec3 writable
---@field penetration number what is left of its budget; writable
---@field target carom.Actor|carom.Body|carom.Vec3|nil what it homes on; writable
local bullet = {}

---Ends it at once, with the reason "destroyed". Does nothing to one that has ended.
function bullet:destroy() end
