-- Bullets over 20,000 triangles. Switch the index and the detection mode, and watch the counters.
-- The overlay: a bullet's move in this tick is red, the leaves that it meets blue, their triangles grey, and a
-- triangle that was hit orange.
local carom = require "carom"

local INDEXES = { "brute", "quadrants", "grid", "octree", "bvh" }
local TEXTBOOK = { grid = { cells = { 10, 10, 10 } }, octree = { depth = 3 } }
local NEXT_DETECTION = { every_tick = "countdown", countdown = "every_tick", once = "every_tick" }
local GUNS = { carom.vec3(-85, 14, 60), carom.vec3(-88, 16, 10), carom.vec3(-85, 18, -40) }
local GLOW_SECONDS, TRIANGLES_SHOWN, CROWD = 1.5, 2000, 1000

---@type carom.Body
local terrain

---@type { point: carom.Vec3, move: carom.Vec3, triangle: integer, time: number }[]
local impacts = {}

---From one of the guns, fanned out over the hills.
---@param world carom.World
local function fire(world)
  local gun = GUNS[math.random(#GUNS)]
  world:fire("shell", { position = gun, direction = carom.direction(world:random(-115, -50), world:random(-3, 19)) })
end

---@param world carom.World
---@param input carom.Input
local function switch_methods(world, input)
  for number, name in ipairs(INDEXES) do
    if input:pressed(tostring(number)) then world:set_index(name, TEXTBOOK[name]) end
  end
  if input:pressed("d") then
    local rules = world:rules("shell")
    rules.detection = NEXT_DETECTION[rules.detection]
    world:define("shell", rules)
  end
end

---Draws the search for one tick's move, unless it tests nothing.
---@param draw carom.Draw
---@param from carom.Vec3
---@param to carom.Vec3
---@return integer tested
local function draw_search(draw, from, to)
  local tested = #terrain.index:trace(from, to).triangles
  if tested > 0 then draw:trace(terrain.index, from, to) end
  return tested
end

---The moves that have just hit, then those of bullets near the ground, until too many triangles are grey.
---@param world carom.World
---@param draw carom.Draw
local function draw_searches(world, draw)
  local budget = world:stats().bullets <= CROWD and TRIANGLES_SHOWN or TRIANGLES_SHOWN // 10
  for number = #impacts, math.max(1, #impacts - world.tweaks.searches + 1), -1 do
    local point, move = impacts[number].point, impacts[number].move
    if budget <= 0 then return end
    budget = budget - draw_search(draw, point - move, point + move / 8)
  end
  for _, bullet in ipairs(world:stats().bullets <= CROWD and world:bullets() or {}) do
    if budget <= 0 then return end
    budget = budget - draw_search(draw, bullet.position, bullet.position + bullet.velocity / world.tick_rate)
  end
end

---@param bullet carom.Bullet
---@param hit carom.Hit
local function note_impact(bullet, hit)
  if hit.body ~= terrain then return end
  local move = bullet.velocity / bullet.world.tick_rate
  impacts[#impacts + 1] = { point = hit.point, move = move, triangle = hit.triangle, time = hit.time }
end

---@type carom.Scenario
return {
  world = { index = "octree" },
  camera = { position = { -38, 68, 156 }, target = { -2, -4, 22 }, fov_deg = 50 },
  tweaks = {
    bullets = { 200, min = 1, max = 10000, step = 1 },
    searches = { 16, min = 0, max = 60, step = 1 },
    all_cells = { false },
  },
  projectiles = {
    shell = {
      speed = 42,
      lifetime = 6,
      detection = "countdown",
      on_hit = note_impact,
    },
  },

  setup = function(world)
    terrain = world:add(carom.mesh.terrain { cells = 100, size = 200, height = 24, seed = 1 }, { name = "terrain" })
    for _, gun in ipairs(GUNS) do
      local foot = terrain.index:ground(gun + { 0, 100, 0 }).point
      world:add(carom.mesh.box { min = foot - { 1.5, 2, 1.5 }, max = gun + { 1.5, -0.6, 1.5 } }, { material = "steel" })
    end
  end,

  tick = function(world, input)
    switch_methods(world, input)
    local missing = world.tweaks.bullets - world:stats().bullets
    for _ = 1, math.min(missing, world.tweaks.bullets // 60 + 1) do
      fire(world)
    end
    while impacts[1] and (#impacts > 120 or impacts[1].time < world.time - GLOW_SECONDS) do
      table.remove(impacts, 1)
    end
  end,

  draw = function(world, draw)
    if world.tweaks.all_cells then draw:cells(terrain.index) end
    draw_searches(world, draw)
    for _, hit in ipairs(impacts) do
      local a, b, c = terrain.mesh:triangle(hit.triangle)
      draw:triangle(a, b, c, { 1, 0.5, 0.05, 1.3 - (world.time - hit.time) / GLOW_SECONDS })
    end
    draw:text(14, 14, "1 brute    2 quadrants    3 grid    4 octree    5 bvh")
    draw:text(14, 36, "D detection: " .. world:rules("shell").detection)
  end,
}
