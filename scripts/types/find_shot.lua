---@meta

---@class carom.World
local world = {}

---A box, or someone standing. A map's regions and markers will do, and so will an actor.
---@class carom.Zone
---@field min? carom.Vector a box's least corner
---@field max? carom.Vector and its greatest
---@field position? carom.Vector or else the feet of an actor of the default size

---The options of `world:threat`.
---@class carom.ThreatOptions
---@field radius? number of someone at a spot; 0.4 if left out
---@field height? number likewise; 1.8 if left out
---@field shots? integer about how many to try; 30,000 and 8 for each spot if left out
---@field seed? integer 1 if left out
---@field ignore? carom.Body|carom.Actor|(carom.Body|carom.Actor)[] what shots pass through

---The options of `world:find_shot`.
---@class carom.FindShotOptions
---@field ends? boolean the shot must rest or end in `to`, not pass through
---@field shots? integer the most to try; 100,000 if left out
---@field seed? integer 1 if left out
---@field ignore? carom.Body|carom.Actor|(carom.Body|carom.Actor)[] what shots pass through

---The options of `world:find_shots`.
---@class carom.FindShotsOptions: carom.FindShotOptions
---@field count? integer the most to return, up to 1,000; 20 if left out
---@field shots? integer about how many to try; 20,000 and 1,000 for each of `count` if left out

---One throw of `world:find_shots`.
---@class carom.Lineup
---@field shot carom.Shot for `fire`
---@field time number its age as it enters `to`, or with `ends` as it comes to rest or ends
---@field tolerance_deg number how far the aim may be off, in any direction, and still arrive

---The worst that was found for one spot.
---@class carom.Threat
---@field shot carom.Shot for `fire`
---@field time number its age when it has done its damage
---@field damage number of all its hits and its blast, and of all its pellets

---Looks for a shot for `fire` that starts in `from` and enters `to`, bounces and pierces included. As in `predict`,
---nothing moves, no hook runs and there is no spread. Starts inside solids are skipped, and it is an error if none is
---left. Nil means "none found in so many shots", never "impossible".
---@param projectile string|carom.Rules
---@param from carom.Zone|carom.Region|carom.Marker|carom.Actor|carom.Vector a zone, or one point
---@param to carom.Zone|carom.Region|carom.Marker|carom.Actor
---@param options? carom.FindShotOptions
---@return carom.Shot? shot
---@return integer tried
function world:find_shot(projectile, from, to, options) end

---Like `find_shot`, but gives different throws, the most forgiving first. The list may be empty.
---@param projectile string|carom.Rules
---@param from carom.Zone|carom.Region|carom.Marker|carom.Actor|carom.Vector a zone, or one point
---@param to carom.Zone|carom.Region|carom.Marker|carom.Actor
---@param options? carom.FindShotsOptions
---@return carom.Lineup[]
function world:find_shots(projectile, from, to, options) end

---For each spot, the most damage that one shot from `from` was found to do to someone who stands there alone, or false.
---Of shots that do the same, it gives the soonest. A point is the feet, and an actor is hit in its own parts.
---@param projectile string|carom.Rules
---@param from carom.Zone|carom.Region|carom.Marker|carom.Actor|carom.Vector a zone, or one point
---@param spots (carom.Vector|carom.Marker|carom.Spot|carom.Actor)[]
---@param options? carom.ThreatOptions
---@return (carom.Threat|false)[]
function world:threat(projectile, from, spots, options) end

---`world:threat` in slices, from `require("carom.threat").begin(world, projectile, from, spots, options)`. It answers
---for the world as that was then.
---@class carom.ThreatJob
local job = {}

---Works for about so long.
---@param seconds number
---@return number share of the work that is done: 1 once all of it is
function job:advance(seconds) end

---What `world:threat` returns. The job must be done.
---@return (carom.Threat|false)[]
function job:result() end
