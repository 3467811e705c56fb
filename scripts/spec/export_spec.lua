-- carom export, and the C example that reads it.
local carom = require "carom"
local files = require "carom.files"
local shell = require "support.shell"
local system = require "carom.system"

local SCENARIO = [[
  return {
    world = { tick_rate = 50, gravity = { 0, -10, 0 }, wind = { 3, 0, 1 }, air_density = 1.1, sound_speed = 330 },
    tweaks = { rate = 5 },
    projectiles = {
      ball = { speed = 20, lifetime = 2, spread_deg = 9, pellets = 3, data = { ammo = 30, [7] = print },
        on_spawn = function(ball) ball:destroy() end },
      rifle = { speed = 850, ballistic_coefficient = 0.24, drag_model = "g7", lifetime = 1, penetration = 0.2,
        damage = 40, falloff = { { 1, 1 }, { 300, 0.5 } }, speed_kept = 0.1, damage_kept = 0.2,
        layer = { "shot", "glass" } },
      grenade = { speed = 9, radius = 0.1, bounciness = 0.5, friction = 0.3, stop_speed = 1, max_bounces = 9,
        ballistic_coefficient = 0.02, drag_model = { { 0, 0.4 }, { 1, 0.9 } }, lifetime = 1000, blast_radius = 4 },
      rocket = { speed = 20, thrust = 60, burn_time = 1, max_speed = 70, homing = 30, drag = 0.001, decay_distance = 3,
        max_distance = 150, sticky = true, lifetime = 4 },
    },
    setup = function(world)
      print "noise" io.write "noise" io.stdout:write "noise"
      world:material("wood", { hardness = 2, speed_kept = 0.5, data = { sound = "knock" } })
      world:material("sand", { bounciness = false, hardness = 9 })
      world:material("paint", { color = "red" })
    end,
  }]]

-- Reads JSON whose strings hold no brackets, colons or escapes. Null becomes "null".
local function decode(text)
  local source = text:gsub("[%[%]]", { ["["] = "{", ["]"] = "}" }):gsub('("[^"]*"):', "[%1]=")
  return assert(load("return " .. source, "=json", "t", { null = "null" }))()
end

describe("carom export", function()
  local folder, export, flights

  lazy_setup(function()
    folder = shell.folder { ["s.lua"] = SCENARIO, ["s.tweaks.lua"] = "return { version = 1, values = { rate = 7 } }" }
    local result = folder:carom("export", "s.lua", "--set", "ball.speed=30", "--set", "material.wood.hardness=3")
    assert.are.equal(0, result.status, result.err)
    folder:write("rules.json", result.out)
    export, flights = decode(result.out), {}
    for _, flight in ipairs(export.flights) do
      flights[flight.projectile .. " " .. flight.name] = flight
    end
  end)

  lazy_teardown(function() folder:__close() end)

  it("gives every rule as it resolves", function()
    local ball, wood = export.projectiles.ball, export.materials.wood
    assert.are.same({ 1, { rate = 7 }, { 3, 0, 1 } }, { export.version, export.tweaks, export.world.wind })
    for name, default in pairs(carom.world():rules { lifetime = 2, spread_deg = 9, pellets = 3, speed = 30 }) do
      assert.are.same(name == "layer" and { "shot" } or default, ball[name], name)
    end
    assert.are.same({ "null", "null", { "on_spawn" } }, { ball.bounciness, ball.falloff, ball.hooks })
    assert.are.same({ ammo = 30, ["7"] = "null" }, ball.data)
    assert.are.same({ { 1, 1 }, { 300, 0.5 } }, export.projectiles.rifle.falloff)
    assert.are.same({ 3, 0.5, "null", "knock" }, { wood.hardness, wood.speed_kept, wood.friction, wood.data.sound })
    assert.are.same({ false, 1 }, { export.materials.sand.bounciness, export.materials.paint.hardness })
  end)

  it("flies a ball on its parabola, without spread or hooks", function()
    local level = flights["ball level"]
    assert.are.equal(7, #level.samples)
    for number, sample in ipairs(level.samples) do
      local time = 2 ^ (number - 1) / 50
      assert.near({ 0, 1.5 - 5 * time ^ 2, -30 * time }, sample.position, 1e-9)
      assert.near({ 0, -10 * time, -30 }, sample.velocity, 1e-9)
    end
    assert.are.same({ "lifetime", 2 }, { level.finish.reason, level.finish.time })
    local sink = 30 * math.sin(math.rad(20))
    assert.near((math.sqrt(sink ^ 2 + 30) - sink) / 10, flights["ball floor"].hits[1].time, 1e-6)
  end)

  it("shoots at each material that has rules", function()
    assert.are.equal("pierce", flights["rifle plate of wood"].hits[1].response)
    assert.are.equal("stop", flights["rifle plate of sand"].hits[1].response)
    assert.are.equal("bounce", flights["grenade plate of wood"].hits[1].response)
    assert.is_number(flights["grenade floor"].rest_time)
    assert.is_nil(flights["rifle plate of paint"])
  end)

  it("writes objects where there is nothing, and replaces no input", function()
    folder:write("empty.lua", "return {}")
    assert.are.equal(0, folder:carom("export", "empty.lua", "--out", "empty.json").status)
    assert.matches('"flights": %[%],%s+"materials": {},%s+"projectiles": {},', folder:read "empty.json")
    assert.are.equal(2, folder:carom("export", "s.lua", "--out", "s.tweaks.lua").status)
  end)

  it("is read by the C example, which reproduces every flight and notices a changed rule", function()
    local example = files.join(files.folder_of(shell.program), "examples/exported_rules")
    if not system.stat(example) then pending "the C examples are not built" end
    local result = folder:shell(system.command_line { example, "rules.json" })
    assert.are.same({ 0, "21 of 21 flights reproduced\n" }, { result.status, result.out }, result.err)
    for _, change in ipairs { { '"thrust": 60', '"thrust": 61' }, { '"damage_kept": 0.2', '"damage_kept": 0.3' } } do
      folder:write("changed.json", (folder:read "rules.json":gsub(change[1], change[2])))
      assert.are.equal(1, folder:shell(system.command_line { example, "changed.json" }).status, change[2])
    end
  end)
end)
