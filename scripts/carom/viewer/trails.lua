-- The record of a world's latest shots. Each is known by its bullet's id.

---A hit, and what came of it.
---@class carom.Contact: carom.Hit
---@field arrival carom.Vec3 the bullet's velocity before
---@field departure carom.Vec3 and after; for a pierce, at its exit
---@field penetration number what is left of its budget after
---@field decided_by string a rule's name, or "on_hit"

---A blast's hit on an actor in its reach, or what would be one but for cover.
---@class carom.BlastLine: carom.Hit
---@field to carom.Vec3 on the actor
---@field blocked? carom.Vec3 where cover stops it

---@class carom.Blast
---@field position carom.Vec3
---@field radius number
---@field lines carom.BlastLine[]

---@class carom.TrailShot
---@field kind? string
---@field owner? carom.Actor
---@field layers string[]
---@field time number when it was fired
---@field position carom.Vec3 where
---@field velocity carom.Vec3 and how
---@field last_position carom.Vec3
---@field age number
---@field bounces integer
---@field queries integer
---@field countdown? integer while it lives
---@field reason? string once it has ended
---@field contacts carom.Contact[] the first so many
---@field blast? carom.Blast if it ended in one
---@field contact_count integer

---@class carom.Trails
---@field record fun(world: carom.World) starts keeping them
---@field set_paused fun(world: carom.World, paused: boolean) while they are, the world may visit other moments of the
---same run
---@field fired fun(world: carom.World): integer how many shots there have been, kept or not
---@field recent fun(world: carom.World, count: integer): integer[] newest first
---@field path fun(world: carom.World, id: integer): carom.Vec3[] empty if it is no longer kept
---@field shot fun(world: carom.World, id: integer, contacts: integer): carom.TrailShot?
---@field draw fun(draw: carom.Draw, world: carom.World, count: integer) the latest, fading with age
---@field pick fun(draw: carom.Draw, world: carom.World, count: integer, x: number, y: number): integer? the bullet,
---or one of the latest trails, that is at that pixel
local trails = require("carom.native").trails

---The last shot of that kind that was not merely dropped, if it is among the latest few hundred.
---@param world carom.World
---@param kind string
---@return carom.TrailShot?
function trails.latest(world, kind)
  for _, id in ipairs(trails.recent(world, 256)) do
    local shot = assert(trails.shot(world, id, 0))
    if shot.kind == kind and shot.velocity:length() > 0 then return shot end
  end
end

return trails
