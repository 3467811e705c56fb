-- The files of a new project.

local SCENARIO = [[
-- Saving this file or the map runs them again in the open window.
local carom = require "carom"

---@type carom.Scenario
return {
  map = "yard.map.lua",
  projectiles = {
    grenade = { speed = 15, radius = 0.1, bounciness = 0.4, friction = 0.4, lifetime = 4, color = "orange" },
  },
  tweaks = { pitch_deg = { 55, min = 0, max = 90, step = 1 } },

  setup = function(world, map)
    local hand = map.markers.spawn_a.position + { 0, 1.5, 0 }
    world:every(1, function()
      world:fire("grenade", { position = hand, direction = carom.direction(-90, world.tweaks.pitch_deg) })
    end)
  end,

  tick = function(world, input)
    if input:pressed "mouse_left" then world:fire("grenade", { position = input.eye, direction = input.aim }) end
  end,
}
]]

local MAP = [[
-- A map file is data. To use a level of your own, add { file = "level.glb" } to `meshes`.
return {
  meshes = {
    { name = "floor", material = "grass", box = { min = { -16, -1, -8 }, max = { 16, 0, 8 } } },
    { name = "wall", material = "brick", box = { min = { -0.2, 0, -8 }, max = { 0.2, 4, 8 } } },
  },
  materials = { grass = { color = "#6f8f5a" }, brick = { color = "#b5745a", hardness = 10 } },
  markers = {
    spawn_a = { position = { -10, 0, 0 }, yaw_deg = -90 },
    spawn_b = { position = { 10, 0, 0 }, yaw_deg = 90 },
  },
}
]]

local SPEC = [[
local carom = require "carom"

describe("the yard", function()
  local world, markers

  before_each(function()
    world = carom.world()
    markers = world:load(carom.beside "yard.map.lua").markers
  end)

  it("hides each spawn from the other's rifle", function()
    local rifle = { speed = 800, lifetime = 1 }
    local shot = world:find_shot(rifle, markers.spawn_a, markers.spawn_b, { shots = 10000 })
    assert.is_nil(shot, "this shot gets there")
  end)

  it("lets the scenario's grenade over the wall", function()
    local grenade = carom.scenario(carom.beside "scenario.lua"):rules "grenade"
    local throw = world:find_shot(grenade, markers.spawn_a, markers.spawn_b)
    assert.is_not_nil(throw, "no throw gets there")
  end)
end)
]]

---@type { name: string, text: string }[]
return {
  { name = "scenario.lua", text = SCENARIO },
  { name = "yard.map.lua", text = MAP },
  { name = "yard_spec.lua", text = SPEC },
}
