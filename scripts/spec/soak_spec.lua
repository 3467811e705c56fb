local carom = require "carom"
local course = require "support.course"
local maps = require "carom.maps"
local shaking = require "support.shaking"
local soak = require "support.soak"

local LEVELS = os.getenv "CAROM_LEVELS"
local it_with_levels = LEVELS and it or pending

local function spawns_of(map)
  local places = {}
  for _, marker in ipairs(map.markers) do
    places[#places + 1] = maps.is_spawn(marker) and marker.position or nil
  end
  return function(number)
    return places[number % #places + 1]
  end
end

local function stays_inside(path)
  local world = carom.world()
  local falls, speed = soak(world, spawns_of(world:load(path)), carom.mesh.load(path):bounds().y)
  assert.are.equal(0, falls)
  assert.is_true(speed > 1)
end

describe("100 actors that run and jump for 20 seconds pass through nothing and are never trapped", function()
  it("in the arena", function()
    stays_inside(carom.beside "../../maps/arena.map")
  end)

  it_with_levels("in a Quake deathmatch level", function()
    stays_inside(LEVELS .. "/librequake-dm2/lqdm2.map")
  end)

  it_with_levels("in a Quake start level", function()
    stays_inside(LEVELS .. "/librequake-oldstart/old-start.map")
  end)

  it_with_levels("in a dungeon with open ends", function()
    local world, mesh = carom.world(), carom.mesh.load(LEVELS .. "/recast-dungeon/dungeon.obj")
    local min, max = world:add(mesh).mesh:bounds()
    local _, speed = soak(world, function()
      while true do
        local point = { world:random(min.x, max.x), world:random(min.y, max.y), world:random(min.z, max.z) }
        local ground = world:ground(point)
        if ground and ground.front and ground.normal.y > 0.9 then return ground.point end
      end
    end, min.y)
    assert.is_true(speed > 1)
  end)
end)

describe("no actor shakes", function()
  it_with_levels("on the rubble of the dungeon", function()
    local world = carom.world()
    world:load(LEVELS .. "/recast-dungeon/dungeon.obj")
    local actor = world:actor { position = { -11.738798, 0.647705, -4.824189 } }
    actor:move { -0.477699, 0, -4.977128 }
    world:step(60)
    local rest = actor.position
    course.run(world, actor, 1, function()
      assert.are.equal(rest, actor.position)
    end)
  end)

  local function none_shakes(path, count)
    local world = carom.world()
    world:load(path)
    assert.are.same({}, shaking(world, carom.mesh.load(path), count))
  end

  it("on jagged hills", function()
    local world, mesh = carom.world(), carom.mesh.terrain { cells = 40, size = 24, height = 9, seed = 5 }
    world:add(mesh)
    course.room(world, 11)
    assert.are.same({}, shaking(world, mesh, 150))
  end)

  for _, level in ipairs {
    "recast-dungeon/dungeon.obj", "dxsdk-island/islandtop_opt.x", "dxsdk-terrain/terrain01.x",
    "godot-navlevel/level_mesh.obj", "godot-trucktown/town_model.gltf", "librequake-dm2/lqdm2.map",
    "librequake-oldstart/old-start.map", "raylib-heightmap/heightmap.png",
  } do
    require("support.maps").it_reads(it_with_levels, pending, level)("in " .. level, function()
      none_shakes(LEVELS .. "/" .. level, 60)
    end)
  end
end)

describe("a crowd among moving bodies", function()
  it("has one hash on every index", function()
    local hashes = {}
    for number, index in ipairs(course.INDEXES) do
      local world = carom.world { index = index }
      world:add(carom.mesh.terrain { cells = 12, size = 24, height = 5 })
      for i = 1, 20 do
        local place, way = { world:random(-8, 8), world:random(-2, 2), world:random(-8, 8) }, carom.direction(i * 37)
        course.box(world, { -1, 0, -1 }, { 1, 1, 1 }, { position = place, rotation_deg = way * 40 }):move(way * (i % 3))
        world:actor({ position = place, layers = i % 2 == 0 and "wall" or "shot" }):move(way * -3)
      end
      world:step(180)
      hashes[number] = world:hash()
      assert.are.equal(hashes[1], hashes[number])
    end
  end)
end)
