-- Bullets over 20,000 triangles. Switch the index and the detection mode, and watch the counters.
-- The overlay: a bullet's move in this tick is red, the leaves that it meets blue, their triangles grey, and a
-- triangle that was hit orange.
local carom = require "carom"

local INDEXES = { "brute", "quadrants", "grid", "octree", "bvh" }
local TEXTBOOK = { grid = { cells = { 10, 10, 10 } }, octree = { depth = 3 } }
local NEXT_DETECTION = { every_tick = "countdown", countdown = "once", once = "every_tick" }
local GUNS = { carom.vec3(-85, 14, 60), carom.vec3(-88, 16, 10), carom.vec3(-85, 18, -40) }
local GLOW_SECONDS = 1.5

---@type carom.Body
local terrain

---@type carom.Hit[]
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

---The bullets that are nearest the ground have the most to show. An index without small cells shows one only.
---@param world carom.World
---@param draw carom.Draw
local function draw_traces(world, draw)
  local budget, left = 4000, world.tweaks.traced
  for _, bullet in ipairs(world:bullets()) do
    if left == 0 or budget <= 0 then break end
    local from, to = bullet.position, bullet.position + bullet.velocity / world.tick_rate
    local tested = #terrain.index:trace(from, to).triangles
    if tested > 0 then
      draw:trace(terrain.index, from, to)
      left, budget = left - 1, budget - tested
    end
  end
end

---@type carom.Scenario
return {
  world = { index = "octree" },
  camera = { position = { -22, 78, 172 }, target = { 14, -4, 14 }, fov_deg = 50 },
  tweaks = {
    bullets = { 200, min = 1, max = 10000, step = 1 },
    traced = { 24, min = 0, max = 200, step = 1 },
    all_cells = { false },
  },
  projectiles = {
    shell = {
      speed = 42,
      lifetime = 6,
      detection = "every_tick",
      on_hit = function(_, hit) impacts[#impacts + 1] = hit end,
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
    while impacts[1] and (#impacts > 300 or impacts[1].time < world.time - GLOW_SECONDS) do
      table.remove(impacts, 1)
    end
  end,

  draw = function(world, draw)
    if world.tweaks.all_cells then draw:cells(terrain.index) end
    draw_traces(world, draw)
    for _, hit in ipairs(impacts) do
      local a, b, c = terrain.mesh:triangle(hit.triangle)
      draw:triangle(a, b, c, { 1, 0.5, 0.05, 1.3 - (world.time - hit.time) / GLOW_SECONDS })
    end
    draw:text(14, 14, "1 brute    2 quadrants    3 grid    4 octree    5 bvh\nD detection: " .. world:rules("shell").detection)
  end,
}
