-- How much of a level has a clear line to each of its spots. The work comes in slices, so a window can draw meanwhile.
local carom = require "carom"
local system = require "carom.system"

---@class carom.ExposureJob
---@field values number[] for each spot so far, the share of the level that sees it, from 0 to 1
---@field world carom.World
---@field spots { position: carom.Vec3 }[]
---@field eyes carom.Vec3[]
---@field to_chest carom.Vec3
---@field lines carom.Batch
local Job = {}
Job.__index = Job

local exposure = {}

---So many spots stand for the whole level. That puts a share within about 0.03 of the true one.
local WATCHERS = 192

---As shares of the player's height.
exposure.EYE, exposure.CHEST = 0.9, 0.7

local SIGHT = { layer = "shot", actors = false, threads = 1 }

---@param world carom.World
---@param spots { position: carom.Vec3 }[] feet, spread evenly over the level
---@param player? { height: number? }
---@return carom.ExposureJob
function exposure.begin(world, spots, player)
  local height, count = player and player.height or 1.8, math.min(WATCHERS, #spots)
  local job = { values = {}, world = world, spots = spots, eyes = {}, lines = carom.batch(math.max(count, 1)) }
  job.to_chest = carom.vec3(0, exposure.CHEST * height, 0)
  for number = 1, count do
    job.eyes[number] = spots[(2 * number - 1) * #spots // (2 * count) + 1].position + { 0, exposure.EYE * height, 0 }
  end
  return setmetatable(job, Job)
end

---Works for about that long, and does at least one spot.
---@param seconds number
---@return number share done, which is 1 at the end
function Job:advance(seconds)
  local values, lines, deadline = self.values, self.lines, system.clock() + seconds
  while #values < #self.spots do
    local chest = self.spots[#values + 1].position + self.to_chest
    for number, eye in ipairs(self.eyes) do
      lines:set(number, chest, eye)
    end
    values[#values + 1] = 1 - self.world:raycast_batch(lines, SIGHT) / #lines
    if system.clock() >= deadline then return #values / #self.spots end
  end
  return 1
end

---Finishes the work, if any is left.
---@return number[]
function Job:result()
  self:advance(math.huge)
  return self.values
end

return exposure
