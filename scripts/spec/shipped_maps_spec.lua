-- The levels in maps/.
local carom = require "carom"
local maps = require "support.maps"
local shell = require "support.shell"

local it_reads_x = maps.it_reads(it, pending, "a.x")

local function path_of(name)
  return shell.root .. "/maps/" .. name
end

local function first_spawn(map)
  for _, marker in ipairs(map.markers) do
    if require("carom.maps").is_spawn(marker) then return marker end
  end
end

-- Walks an actor from `start` for some seconds, and returns where its feet end.
local function walk(name, start, velocity, seconds)
  local world = carom.world()
  world:load(path_of(name))
  local actor = world:actor { position = start }
  actor:move(velocity)
  world:step(60 * seconds)
  return actor.position
end

describe("the level", function()
  for _, name in ipairs { "courtyard.map.lua", "outpost.map.lua", "arena.map", "caldera.map.lua" } do
    local it = name:find "outpost" and it_reads_x or it
    it(name .. " has no warnings, and ground at its spawn", function()
      local world = carom.world()
      local map = world:load(path_of(name))
      assert.are.same({}, map.warnings)
      assert.near(1, world:ground(first_spawn(map).position + { 0, 1, 0 }).distance, 0.01)
    end)
  end

  it("courtyard has stairs and a ramp that reach its terrace", function()
    assert.near(2.5, walk("courtyard.map.lua", { 0, 0, -11 }, { 0, 0, -4 }, 3).y, 0.02)
    assert.near(2.5, walk("courtyard.map.lua", { 19, 0, -5 }, { 0, 0, -4 }, 4).y, 0.02)
  end)

  it(
    "arena has stairs that reach its gallery",
    function() assert.near(4, walk("arena.map", { 10.5, 0, 0 }, { 4, 0, 0 }, 3).y, 0.02) end
  )

  it_reads_x("outpost has a tower to climb, and a fence that stops only actors", function()
    assert.near(4, walk("outpost.map.lua", { 12, 0, -3 }, { 0, 0, -4 }, 4).y, 0.02)
    assert.near(0.45, walk("outpost.map.lua", { 14, 0, 2 }, { 0, 0, -4 }, 1).z, 0.02)
    local world = carom.world()
    world:load(path_of "outpost.map.lua")
    assert.is_false(world:blocked({ 14, 1, 2 }, { 14, 1, -2 }))
    assert.are.equal("sand", world:raycast({ 14, 1, 2 }, { 14, -1, 2 }).material)
  end)
end)
