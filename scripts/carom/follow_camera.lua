-- world:follow_camera.
local args = require "carom.args"

local NAME, PAST_ACTORS = "world:follow_camera", { actors = false }

---@type table<string, function>
local methods = require("carom.native").world

---@param world carom.World
---@param target carom.Vector
---@param wanted carom.Vector
---@param radius number?
---@return carom.Vec3
function methods.follow_camera(world, target, wanted, radius)
  args.typed(NAME, "self", world, "world")
  target, wanted = args.vec3(NAME, "target", target), args.vec3(NAME, "wanted", wanted)
  radius = radius == nil and 0.2 or args.number(NAME, "radius", radius, 0, 1e6)
  local hit = world:sweep(target, wanted, radius, PAST_ACTORS)
  if hit and hit.start_solid then
    -- The camera keeps the room that the target has, or it could never leave the target.
    hit = world:sweep(target, wanted, math.max(radius - hit.depth, 0), PAST_ACTORS)
  end
  return hit and hit.center or wanted
end
