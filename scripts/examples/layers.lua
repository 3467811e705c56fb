-- One level as four meshes: a detailed one to draw, and simpler ones for ground, walls and shots.
-- A copy of each stands beside the level in its colour, and shows what the walkers ask of it.
-- Twice a second, every walker's three questions are counted on the right layer and on the drawn mesh.
-- The saving is largest with brute force, and shrinks as the index gets better at skipping triangles.
local carom = require "carom"
local vec3 = carom.vec3

local WALKERS, HIP, EYE = 5, vec3(0, 1, 0), vec3(0, 1.6, 0)
local TICKS_BETWEEN_COUNTS = 30

---@class example.Layer
---@field name string
---@field color string
---@field offset carom.Vec3 where its copy stands
---@field ask fun(index: carom.Index, feet: carom.Vec3, way: carom.Vec3): carom.Hit? what a game asks of this layer

---@type example.Layer[]
local LAYERS = {
  {
    name = "ground", color = "#6fcf7c", offset = vec3(0, 0, 72),
    ask = function(index, feet) return index:ground(feet + HIP) end,
  },
  {
    name = "wall", color = "#f0837a", offset = vec3(66, 0, 0),
    ask = function(index, feet, way) return index:sweep(feet + HIP, feet + HIP + way * 3, 0.4) end,
  },
  {
    name = "shot", color = "#b39cf7", offset = vec3(66, 0, 72),
    ask = function(index, feet, way) return index:raycast(feet + EYE, feet + EYE + way * 60) end,
  },
}

---@param name string
---@return carom.Mesh
local function load_layer(name)
  return (carom.mesh.load(carom.beside("../../maps/outpost/" .. name .. ".x")))
end

---Each layer gets an index of its own and one of the drawn mesh, so that their counts stay apart.
---@param world carom.World
local function build_indexes(world)
  local data = world.data
  local build = carom.index[world.tweaks.index]
  data.index_name, data.counts, data.separate, data.single = world.tweaks.index, 0, {}, {}
  for number, layer in ipairs(LAYERS) do
    data.separate[number], data.single[number] = build(data.meshes[layer.name]), build(data.meshes.render)
  end
end

---@param world carom.World
---@param actor carom.Actor
local function wander(world, actor)
  actor.data.way = carom.direction(world:random(0, 360), 0)
  actor:move(actor.data.way * 3)
end

---@param world carom.World
---@param map carom.Map
local function setup(world, map)
  world.data.meshes, world.data.copies = { render = load_layer("render") }, {}
  for number, layer in ipairs(LAYERS) do
    local mesh = load_layer(layer.name)
    world.data.meshes[layer.name] = mesh
    world:material(layer.name, { color = layer.color })
    local options = { layers = { "render" }, material = layer.name, position = layer.offset }
    world.data.copies[number] = world:add(mesh, options)
  end
  build_indexes(world)
  for number = 1, WALKERS do
    local spawn = map.markers[number % #map.markers + 1]
    wander(world, world:actor { position = spawn.position, data = { home = spawn.position, hits = {} } })
  end
end

---@param world carom.World
local function tick(world)
  local data = world.data
  if world.tweaks.index ~= data.index_name then build_indexes(world) end
  local counting = world.tick % TICKS_BETWEEN_COUNTS == 0
  if counting then data.counts = data.counts + 1 end
  for _, actor in ipairs(world:actors()) do
    if actor.blocked_by then wander(world, actor) end
    if actor.position.y < -20 then actor:place(actor.data.home) end
    for number, layer in ipairs(LAYERS) do
      actor.data.hits[number] = layer.ask(data.copies[number].index, actor.position, actor.data.way)
      for _, counted in ipairs(counting and { data.separate[number], data.single[number] } or {}) do
        layer.ask(counted, actor.position, actor.data.way)
      end
    end
  end
end

---@param world carom.World
---@param draw carom.Draw
local function draw_counts(world, draw)
  local data, all_separate, all_single = world.data, 0, 0
  local ticks = math.max(data.counts, 1)
  draw:text(12, 12, "Triangle tests a tick", "white")
  for number, layer in ipairs(LAYERS) do
    local separate = data.separate[number]:stats().triangle_tests / ticks
    local single = data.single[number]:stats().triangle_tests / ticks
    draw:text(12, 12 + 24 * number, ("%s: %.0f, or %.0f on one mesh"):format(layer.name, separate, single), layer.color)
    all_separate, all_single = all_separate + separate, all_single + single
  end
  local saved = all_single > 0 and 100 * (1 - all_separate / all_single) or 0
  draw:text(12, 108, ("Separate layers save %.0f%%"):format(saved), "white")
end

---Shows each walker on the layer's copy, and the triangle that answered it.
---@param world carom.World
---@param draw carom.Draw
---@param number integer
local function draw_answers(world, draw, number)
  local offset, mesh = LAYERS[number].offset, world.data.meshes[LAYERS[number].name]
  for _, actor in ipairs(world:actors()) do
    local hit = actor.data.hits[number]
    if hit then
      local a, b, c = mesh:triangle(hit.triangle)
      draw:triangle(a + offset, b + offset, c + offset, { 1, 0.6, 0, 0.55 })
      draw:line(actor.position + HIP + offset, hit.point + offset, "yellow")
    end
    draw:capsule(actor.position + offset, actor.radius, actor.height, "blue")
  end
end

---@param world carom.World
---@param draw carom.Draw
local function draw_overlay(world, draw)
  local meshes, above = world.data.meshes, vec3(0, 8, -26)
  draw:label(above, ("render: %d triangles"):format(meshes.render:triangle_count()), "white")
  for number, layer in ipairs(LAYERS) do
    local title = ("%s: %d triangles"):format(layer.name, meshes[layer.name]:triangle_count())
    draw:label(layer.offset + above, title, layer.color)
    draw_answers(world, draw, number)
  end
  for _, actor in ipairs(world:actors()) do
    local ground = actor.ground
    if ground then
      local a, b, c = ground.body.mesh:triangle(ground.triangle)
      draw:path({ a, b, c, a }, "orange")
    end
  end
  draw_counts(world, draw)
end

---@type carom.Scenario
return {
  map = "../../maps/outpost.map.lua",
  camera = { position = { 44, 155, 178 }, target = { 44, 0, 45 }, fov_deg = 35 },
  tweaks = { index = { "brute", choices = { "brute", "quadrants", "grid", "octree", "bvh" } } },
  setup = setup,
  tick = tick,
  draw = draw_overlay,
}
