-- The scene of scene.c, as a script for `carom`. It prints the same hash.
local carom = require "carom"

local world = carom.world { wind = { 0, 0, 3 } }
world:material("wood", { hardness = 2 })
world:add(carom.mesh.box { min = { -30, -1, -30 }, max = { 30, 0, 30 } })
world:add(carom.mesh.box { min = { 10, 0, -2 }, max = { 10.1, 2, 2 } }, { material = "wood" })
world:add(carom.mesh.box { min = { -3, 0, -0.1 }, max = { 3, 1, 0.1 } }):spin { 0, 90, 0 }

local damage = 0
local guard = world:actor {
  position = { 12, 0, 0 },
  parts = {
    body = { from = { 0, 0.3, 0 }, to = { 0, 1.2, 0 }, radius = 0.3 },
    head = { center = { 0, 1.65, 0 }, radius = 0.15, damage_scale = 4 },
  },
  on_hit = function(_, _, hit) damage = damage + hit.damage end,
}
guard:move { 0, 0, 0.5 }

world:define("rifle", {
  speed = 800, ballistic_coefficient = 0.3, spread_deg = 1, penetration = 0.3, damage = 30, damage_kept = 0.5,
})
world:define("grenade", {
  speed = 14, radius = 0.08, bounciness = 0.4, friction = 0.3, lifetime = 2.5,
  blast_radius = 8, blast_damage = 90, blast_push = 6,
})

for tick = 0, 299 do
  local kind, muzzle = tick % 60 == 0 and "grenade" or "rifle", { -2, 1.6, 1 }
  local direction = tick % 10 == 0 and world:aim(kind, muzzle, guard)
  if direction then world:fire(kind, { position = muzzle, direction = direction }) end
  world:step()
end
print(("%s after %.3f damage"):format(world:hash(), damage))
