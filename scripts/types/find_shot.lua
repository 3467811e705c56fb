---@meta

---@class carom.World
local world = {}

---A box, or someone standing. A map's regions and markers will do, and so will an actor.
---@class carom.Zone
---@field min? carom.Vector a box's least corner
---@field max? carom.Vector and its greatest
---@field position? carom.Vector or else the feet of an actor of the default size

---The options of `world:find_shot`.
---@class carom.FindShotOptions
---@field shots? integer the most to try; 100,000 if left out
---@field seed? integer 1 if left out
---@field ignore? carom.Body|carom.Actor|(carom.Body|carom.Actor)[] what shots pass through

---Looks for a shot for `fire` that starts in `from` and enters `to`, bounces and pierces included. As in `predict`,
---nothing moves, no hook runs and there is no spread. Starts inside solids are skipped, and it is an error if none is
---left. Nil means "none found in so many shots", never "impossible".
---@param projectile string|carom.Rules
---@param from carom.Zone|carom.Region|carom.Marker|carom.Actor
---@param to carom.Zone|carom.Region|carom.Marker|carom.Actor
---@param options? carom.FindShotOptions
---@return carom.Shot? shot
---@return integer tried
function world:find_shot(projectile, from, to, options) end
