-- A small scenario and its map, as text that a spec can save with changes.
local Driver = require "support.driver"

local range = {}

range.SCENARIO = [[
local carom = require "carom"
local weapon = require "weapon"

return {
  map = "range.obj",
  camera = { position = { 0, 2, 10 }, target = { 0, 2, 0 } },
  tweaks = { rate = { 0, min = 0, max = 60, step = 1 }, loud = { false }, mode = { "a", choices = { "a", "b" } } },
  projectiles = { ball = { speed = weapon.speed, gravity_scale = 0, bounciness = 0.5, lifetime = 60 } },
  tick = function(world, input)
    if input:pressed("mouse_left") or input:pressed("space") then
      world:fire("ball", { position = input.eye + { 1, -1, 0 }, direction = input.aim })
    end
    if world.tweaks.rate > 0 and world.tick % (60 // world.tweaks.rate) == 0 then
      world:fire("ball", { position = { math.random(), 1, 0 }, direction = { 0, 0, -1 } })
    end
    --TICK
  end,
  draw = function(world, draw)
    draw:text(10, 10, math.random())
    --DRAW
  end,
}
]]

-- A wall across z = -20.
range.MAP = "o wall\nusemtl steel\nv -50 -50 -20\nv 50 -50 -20\nv 50 50 -20\nv -50 50 -20\nf 1 2 3 4\n"

function range.weapon(speed)
  return ("return { speed = %s }"):format(speed)
end

-- The scenario with its first `old` replaced.
function range.edited(old, new)
  local from, to = range.SCENARIO:find(old, 1, true)
  return range.SCENARIO:sub(1, from - 1) .. new .. range.SCENARIO:sub(to + 1)
end

function range.files()
  return { ["range.lua"] = range.SCENARIO, ["weapon.lua"] = range.weapon(10), ["range.obj"] = range.MAP }
end

-- The viewer on the scenario in a folder of those files, or on this source in its place.
function range.open(folder, source)
  if source then folder:write("range.lua", source) end
  return Driver.open(folder:path "range.lua", 64, 64)
end

return range
