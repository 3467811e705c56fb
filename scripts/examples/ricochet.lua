-- One rifle round against wood and steel. It glances off at a shallow angle, and otherwise pierces what it can pay for.
local carom = require "carom"

local MUZZLE = carom.vec3(-10, 1.2, 0)
local SPARK_SECONDS = 1.2
local EFFECT_COLORS = { bounce = { 1, 0.85, 0.3 }, pierce = { 0.4, 0.9, 1 }, stop = { 1, 0.35, 0.3 } }

-- From left to right: the panel's middle, its thickness in metres, and how far it is turned.
local PANELS = {
  { "wood", x = -2, z = -3, thickness = 0.1 },
  { "wood", x = 1, z = -4, thickness = 0.1 },
  { "wood", x = 4, z = -5, thickness = 0.3 },
  { "steel", x = 0, z = 0, thickness = 0.01 },
  { "steel", x = 4, z = 0, thickness = 0.03 },
  { "steel", x = -1, z = 3.2, thickness = 0.03, turn_deg = 87 },
  { "wood", x = 7, z = 2, thickness = 0.6 },
}

---An impact effect, which flies out along the normal of the triangle that was hit.
---@param effect string
---@return fun(bullet: carom.Bullet, hit: carom.Hit)
local function spark(effect)
  return function(bullet, hit)
    table.insert(bullet.world.data.sparks, { effect = effect, hit = hit })
  end
end

---@param world carom.World
---@param panel table
local function add_panel(world, panel)
  local half = panel.thickness / 2
  local length = panel.turn_deg and 3 or 1.3
  world:add(carom.mesh.box { min = { -half, 0, -length }, max = { half, 2.4, length } }, {
    name = ("%s, %g cm"):format(panel[1], panel.thickness * 100),
    material = panel[1],
    position = { panel.x, 0, panel.z },
    rotation_deg = { 0, panel.turn_deg or 0, 0 },
  })
end

---@param draw carom.Draw
---@param effect string
---@param hit carom.Hit
---@param age number from 0 to 1
local function draw_spark(draw, effect, hit, age)
  local red, green, blue = table.unpack(EFFECT_COLORS[effect])
  draw:arrow(hit.point, hit.point + hit.normal * (0.4 + 0.8 * age), { red, green, blue, 1 - age })
  draw:sphere(hit.point, 0.05 + 0.1 * age, { red, green, blue, 1 - age })
end

---@type carom.Scenario
return {
  projectiles = {
    round = {
      speed = 60,
      gravity_scale = 0,
      bounciness = 0.7,
      ricochet_deg = 25,
      penetration = 0.35,
      max_distance = 30,
      color = "#fff2b0",
      on_hit = function(bullet, hit)
        bullet.data.last_hit = hit
      end,
      on_bounce = spark "bounce",
      on_pierce = spark "pierce",
      on_end = function(bullet, reason)
        if reason == "hit" then spark "stop"(bullet, bullet.data.last_hit) end
      end,
    },
  },
  tweaks = { rate = { 12, min = 1, max = 60, step = 1 } },
  camera = { position = { -5, 11, 9 }, target = { 1.5, 0, 0.5 } },

  setup = function(world)
    world:material("wood", { hardness = 1, color = "#b98a56" })
    world:material("steel", { hardness = 20, bounciness = 0.9, color = "#8d9aa8" })
    world:material("concrete", { hardness = 50, color = "#5d6169" })
    world:add(carom.mesh.box { min = { -12, -0.5, -9 }, max = { 12, 0, 9 } }, { material = "concrete" })
    world.data.sparks, world.data.rounds_owed = {}, 0
    for _, panel in ipairs(PANELS) do
      add_panel(world, panel)
    end
  end,

  tick = function(world, input)
    local data = world.data
    data.rounds_owed = data.rounds_owed + world.tweaks.rate / world.tick_rate
    if data.rounds_owed >= 1 then
      data.rounds_owed = data.rounds_owed - 1
      local direction = carom.direction(world:random(-114, -66), world:random(-2, 2))
      world:fire("round", { position = MUZZLE, direction = direction })
    end
    if input:pressed "mouse_left" then world:fire("round", { position = input.eye, direction = input.aim }) end
    while data.sparks[1] and world.time - data.sparks[1].hit.time > SPARK_SECONDS do
      table.remove(data.sparks, 1)
    end
  end,

  draw = function(world, draw)
    for _, panel in ipairs(PANELS) do
      draw:label({ panel.x, 2.8, panel.z }, ("%s, %g cm"):format(panel[1], panel.thickness * 100))
    end
    for _, effect in ipairs(world.data.sparks) do
      draw_spark(draw, effect.effect, effect.hit, math.min((world.time - effect.hit.time) / SPARK_SECONDS, 1))
    end
    draw:sphere(MUZZLE, 0.2, "white")
  end,
}
