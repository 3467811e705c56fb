-- The collision countdown. Each bullet's whole flight is tested once, as it is fired, and it then only counts the
-- ticks that are certainly free. Compare its queries with "every_tick" in the panel; Space raises a wall in the way.
local carom = require "carom"

local vec3 = carom.vec3

local GUN = vec3(-34, 9, 12)

---@type carom.Body?
local wall

---@param bullet carom.Bullet
local function foresee(bullet)
  local shot = { position = bullet.position, velocity = bullet.velocity }
  bullet.data.flight = bullet.world:predict("shell", shot)
end

---@param world carom.World
local function toggle_wall(world)
  if wall then
    wall:remove()
    wall = nil
  else
    wall = world:add(carom.mesh.box { min = { 2, -4, -14 }, max = { 3, 17, 8 } }, { name = "wall", material = "brick" })
  end
  for _, bullet in ipairs(world:bullets()) do
    foresee(bullet)
  end
end

---@type carom.Scenario
return {
  camera = { position = { 2, 34, 78 }, target = { 6, 4, 0 }, fov_deg = 50 },
  tweaks = { rate = { 2, min = 0.5, max = 20, step = 0.5 } },
  projectiles = {
    shell = { speed = 24, radius = 0.3, gravity_scale = 1, drag = 0, spread_deg = 0, on_spawn = foresee },
  },

  setup = function(world)
    world:add(carom.mesh.terrain { cells = 48, size = 96, height = 8, seed = 3 }, { name = "ground" })
    world:add(carom.mesh.box { min = GUN - vec3(1, 14, 1), max = GUN + vec3(1, -1, 1) }, { name = "tower" })
    world.data.owed = 1
  end,

  tick = function(world, input)
    if input:pressed("space") then toggle_wall(world) end
    world.data.owed = world.data.owed + world.tweaks.rate / world.tick_rate
    if world.data.owed >= 1 then
      world.data.owed = world.data.owed - 1
      world:fire("shell", { position = GUN, direction = carom.direction(world:random(-115, -40), world:random(5, 65)) })
    end
  end,

  draw = function(world, draw)
    for _, bullet in ipairs(world:bullets()) do
      local flight = bullet.data.flight
      if flight then
        draw:path(flight.points, "#2f7bf570")
        draw:sphere(flight.position, 0.8, "orange")
      end
      local queries = bullet.queries == 1 and "1 query" or bullet.queries .. " queries"
      draw:label(bullet.position, ("%d ticks, %s"):format(bullet.countdown, queries))
    end
    draw:text(14, 14, "Each label: the ticks until the next test, and the map queries so far.\nSpace: a wall")
  end,
}
