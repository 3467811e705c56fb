-- A lob over a wall. `aim` gives the two arcs that reach the target, and `predict` shows what each would do.
local carom = require "carom"

local THROWER = carom.vec3(-12, 1.6, 0)
local ARC_COLORS = { low = "#ffb347", high = "#6ec6ff" }
local BLAST_SECONDS = 0.5

---@param world carom.World
---@return carom.Vec3
local function target_of(world)
  return carom.vec3(world.tweaks.target_x, 0.15, 0)
end

---The shot for each arc that reaches the target, by name.
---@param world carom.World
---@return table<string, carom.Shot>
local function aimed_shots(world)
  local low, high = world:aim("grenade", THROWER, target_of(world))
  return {
    low = low and { position = THROWER, direction = low },
    high = high and { position = THROWER, direction = high },
  }
end

---@param world carom.World
---@param arc string
local function throw(world, arc)
  local shot = aimed_shots(world)[arc]
  if shot then world:fire("grenade", shot) end
end

---@param draw carom.Draw
---@param world carom.World
---@param arc string
---@param shot carom.Shot
local function draw_prediction(draw, world, arc, shot)
  local prediction = world:predict("grenade", shot)
  local first, highest = prediction.hits[1], THROWER
  for _, point in ipairs(prediction.points) do
    highest = point.y > highest.y and point or highest
  end
  local verdict = first and first.object == "wall" and "hits the wall" or "clears"
  local pitch = math.deg(math.asin(carom.vec3(shot.direction).y))
  draw:path(prediction.points, ARC_COLORS[arc])
  draw:label(highest + { 0, 0.6, 0 }, ("%s: %.1f°, %s"):format(arc, pitch, verdict), ARC_COLORS[arc])
end

---@type carom.Scenario
return {
  projectiles = {
    grenade = {
      speed = 17,
      radius = 0.15,
      drag = 0.004,
      bounciness = 0.35,
      friction = 0.5,
      lifetime = 4.5,
      color = "#9be564",
      on_end = function(grenade)
        table.insert(grenade.world.data.blasts, { center = grenade.position, time = grenade.world.time })
      end,
    },
  },
  tweaks = { target_x = { 9, min = 1, max = 20, step = 0.5 }, auto_throw = { true } },
  camera = { position = { 0, 9, 24 }, target = { 4, 5.5, 0 } },

  setup = function(world)
    world:material("grass", { color = "#6f8f5a" })
    world:material("brick", { color = "#b5745a" })
    world:add(carom.mesh.box { min = { -20, -1, -10 }, max = { 24, 0, 10 } }, { material = "grass" })
    world:add(carom.mesh.box { min = { -0.3, 0, -6 }, max = { 0.3, 5, 6 } }, { name = "wall", material = "brick" })
    world.data.blasts = {}
  end,

  tick = function(world, input)
    local beat = world.tweaks.auto_throw and world.tick % 120
    if input:pressed "1" or beat == 0 then throw(world, "low") end
    if input:pressed "2" or beat == 60 then throw(world, "high") end
    local oldest = world.data.blasts[1]
    if oldest and world.time - oldest.time > BLAST_SECONDS then table.remove(world.data.blasts, 1) end
  end,

  draw = function(world, draw)
    local shots = aimed_shots(world)
    for _, arc in ipairs { "low", "high" } do
      if shots[arc] then draw_prediction(draw, world, arc, shots[arc]) end
    end
    draw:capsule(THROWER - { 0.4, 1.6, 0 }, 0.4, 1.8, "white")
    draw:sphere(target_of(world), 0.4, "red")
    draw:label(target_of(world) + { 0, 1.2, 0 }, shots.low and "target" or "out of reach", "red")
    for _, blast in ipairs(world.data.blasts) do
      local age = (world.time - blast.time) / BLAST_SECONDS
      draw:sphere(blast.center, 0.3 + 2.5 * age, { 1, 0.6, 0.2, math.max(1 - age, 0) })
    end
  end,
}
