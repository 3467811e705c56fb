-- world:threat. The search is in C; this runs it in slices.
local native = require "carom.native"
local progress = require "carom.maps.progress"

local threat = {}

local QUIET_SECONDS, SLICE_SECONDS = 1, 0.25

---Copies what the weapon can meet, so that the world may go on while the job is advanced.
---@type fun(world: carom.World, kind: string|carom.Rules, from: any, spots: any[], options: table?): carom.ThreatJob
threat.begin = native.begin_threat

---@param world carom.World
---@param projectile string|carom.Rules
---@param from carom.Zone|carom.Region|carom.Marker|carom.Actor|carom.Vector a zone, or one point
---@param spots (carom.Vector|carom.Marker|carom.Spot|carom.Actor)[]
---@param options carom.ThreatOptions?
---@return (carom.Threat|false)[]
function native.world.threat(world, projectile, from, spots, options)
  local job = threat.begin(world, projectile, from, spots, options)
  local share = job:advance(QUIET_SECONDS)
  while share < 1 do
    progress.show(("finding whom the weapon can hurt: %.0f%%"):format(100 * share))
    share = job:advance(SLICE_SECONDS)
  end
  progress.clear()
  return job:result()
end

return threat
