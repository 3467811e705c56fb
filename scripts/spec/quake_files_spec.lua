-- The files of a Quake 3 game that lie around a map: .pk3 archives, and .md3 and .ase models.
local carom = require "carom"
local descriptions = require "carom.maps"
local files = require "carom.files"
local maps = require "support.maps"
local quake = require "support.quake"
local shell = require "support.shell"

local cube, entity, pk3, worldspawn = quake.cube, quake.entity, quake.pk3, quake.worldspawn
local ALL, DRAWN = quake.ALL, "render"

local LEVEL = quake.bsp('{ "classname" "worldspawn" }', {
  { { min = { 0, -32, 0 }, max = { 64, 0, 32 }, shader = { "textures/base/stone", 1 } } },
})

-- A triangle, 16 units up, that covers the middle of the metre from this x.
local function roof(shader, x)
  return { shader = shader, points = { { 32 * x, 0, 16 }, { 32 * x + 40, 0, 16 }, { 32 * x, -40, 16 } } }
end

local function layers_along(world, count)
  local found = {}
  for x = 0, count - 1 do
    found[x + 1] = quake.layers_at(world, 2 * x)
  end
  return found
end

describe("a .pk3", function()
  it("opens as its one level, and prefers the compiled one", function()
    for _, is_deflated in ipairs { true, false } do
      local _, map = maps.load("a.PK3", pk3({ ["maps/a.bsp"] = LEVEL, ["maps/a.map"] = "?" }, is_deflated))
      assert.near(2, maps.volume(map.bodies.worldspawn.mesh), 1e-9)
    end
    local source = pk3 { ["a.map"] = worldspawn(cube(0)) }
    assert.are.equal(12, maps.mesh("a.pk3", source, { game = "quake" }):triangle_count())
  end)

  it("lists its levels if it has several, and a path leads into it", function()
    local contents = { ["a.pk3"] = pk3 { ["maps/one.bsp"] = "?", ["Maps\\Two.bsp"] = LEVEL } }
    assert.matches("2 levels.*a.pk3/maps/one.bsp.* maps/one.bsp, Maps\\Two.bsp$", maps.problem("a.pk3", contents))
    assert.matches("a.pk3: the archive holds no maps/three.bsp", maps.problem("a.pk3/maps/three.bsp", contents))
    assert.matches("no .bsp and no .map", maps.problem("a.pk3", pk3 { ["readme.txt"] = "" }))
    local folder <close> = shell.folder(contents)
    local map = descriptions.read(folder:path "a.pk3/maps/two.bsp")
    assert.are.same({ 12, { folder:path "a.pk3" } }, { map.parts[1].mesh:triangle_count(), map.files })
  end)

  it("is refused with the cause if it is cut short, altered or too large", function()
    local whole = pk3({ ["a.bsp"] = LEVEL }, true)
    local function with_size(size)
      local at = whole:find("PK\1\2", 1, true) + 23
      return whole:sub(1, at) .. string.pack("<I4", size) .. whole:sub(at + 5)
    end
    assert.matches("^a.pk3: .*cut short", maps.problem("a.pk3", whole:sub(1, -40)))
    assert.matches("^a.pk3/a.bsp: .*checksum", maps.problem("a.pk3", (whole:gsub("stone", "stona"))))
    assert.matches("checksum", maps.problem("a.pk3", with_size(#LEVEL - 1)))
    assert.matches("cannot hold the 400000000", maps.problem("a.pk3", with_size(400000000)))
    assert.matches("limit of 500 MB", maps.problem("a.pk3", with_size(600000000)))
  end)

  it("gives a map its shaders: loose ones first, then the last archive's, then the base game's", function()
    local function script(name, parm)
      return ("textures/a/%s { surfaceparm %s }"):format(name, parm)
    end
    local world, map = maps.load("mod/maps/a.map", {
      ["mod/maps/a.map"] = worldspawn(cube(0, "a/loose"), cube(2, "a/patched"), cube(4, "a/base")),
      ["mod/scripts/loose.shader"] = script("loose", "nonsolid"),
      ["mod/pak0.pk3"] = pk3 { ["scripts/patched.shader"] = script("patched", "nonsolid") },
      ["mod/Pak1.pk3"] = pk3 {
        ["Scripts/Patched.shader"] = script("patched", "playerclip"),
        ["scripts/loose.shader"] = script("loose", "slick"),
      },
      ["mod/torn.pk3"] = "PK",
      ["baseq3/pak0.pk3"] = pk3({ ["scripts/base.shader"] = script("base", "fog") }, true),
    })
    assert.are.same({ DRAWN, "ground render wall", "" }, layers_along(world, 3))
    assert.are.equal(1, #map.warnings)
    assert.matches("skipped the archive .*torn.pk3", map.warnings[1])
  end)

  it("gives a map its models, whose shaders decide what is solid", function()
    local model = quake.md3 { roof("textures/a/plain", 0), roof("models/leaf.tga", 2), roof("models/trunk", 4) }
    for flags, expected in pairs { [0] = { DRAWN, DRAWN, ALL }, [2] = { ALL, DRAWN, ALL } } do
      local world, map = maps.load("a.pk3", {
        ["a.pk3"] = pk3 {
          ["maps/a.map"] = worldspawn(cube(-2, "a/b"))
            .. entity { classname = "misc_model", model = "models\\Tree.md3", spawnflags = flags },
        },
        ["b.pk3"] = pk3 {
          ["models/tree.md3"] = model,
          ["scripts/tree.shader"] = "models/leaf { surfaceparm nonsolid } models/trunk { q3map_clipModel }",
        },
      })
      assert.are.same({ expected, {} }, { layers_along(world, 3), map.warnings })
    end
  end)
end)

describe("an .md3 model", function()
  local model = quake.md3 { roof("textures/base/tin", 0) }

  it("has Z up, and clockwise fronts", function()
    local hit = maps.load("a.md3", model):raycast({ 8, 99, 8 }, { 8, 0, 8 })
    assert.are.same({ 16, true, "base/tin", "part1" }, { hit.point.y, hit.front, hit.material, hit.body.name })
  end)

  it("is refused when it is cut short", function()
    for _, length in ipairs { 50, 150, #model - 1 } do
      assert.matches("cut short", maps.problem("a.md3", model:sub(1, length)))
    end
  end)
end)

describe("an .ase model", function()
  local text = assert(files.read "engine/fuzz/ase/ramp.ase")

  it("keeps objects, pivots, helpers, and the shader of each face", function()
    local world, map = maps.load("a.ase", text)
    local found = {}
    for number, place in ipairs { { 3, -1 }, { 1, -3 }, { 5.5, -0.5 } } do
      local hit = world:raycast({ place[1], 9, place[2] }, { place[1], -1, place[2] })
      found[number] = ("%s %s %g %s"):format(hit.body.name, hit.material, hit.point.y, hit.front)
    end
    assert.are.same({ "Ramp base/stone 0.5 true", "Ramp moss 1.5 true", "Plank base/oak 1 true" }, found)
    assert.are.equal(carom.vec3(1, 3, -2), map.bodies.Ramp.pivot)
    assert.are.equal(carom.vec3(6, 1, -1), map.markers.spawn.position)
    assert.matches("lines and points: 'Path'$", map.warnings[1])
  end)

  it("is refused when it is cut short, or a face lacks its vertex", function()
    assert.matches("cut short", maps.problem("a.ase", text:sub(1, -4)))
    assert.matches("a.ase:38: a face uses vertex 4 of", maps.problem("a.ase", (text:gsub("C:3", "C:4"))))
  end)
end)
