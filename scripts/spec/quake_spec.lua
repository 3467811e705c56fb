local carom = require "carom"
local maps = require "support.maps"
local quake = require "support.quake"

local ALL, cube, entity, layers_at, worldspawn = quake.ALL, quake.cube, quake.entity, quake.layers_at, quake.worldspawn

-- The plane through `point` that faces along `normal`, in Quake's own axes.
local function face(point, normal)
  local across = normal:cross(math.abs(normal.z) < 0.9 and { 0, 0, 64 } or { 64, 0, 0 })
  local text = ""
  for _, corner in ipairs { point, point + normal:cross(across), point + across } do
    text = text .. ("( %.17g %.17g %.17g ) "):format(corner:unpack())
  end
  return text .. "stone 0 0 0 1 1\n"
end

local function brush_mesh(faces)
  return maps.mesh("a.map", worldspawn("{\n" .. table.concat(faces) .. "}\n"))
end

describe("a Quake map", function()
  it("is read in every dialect", function()
    for _, ending in ipairs {
      "{fence [ 1 0 0 0 ] [ 0 -1 2.2e-16 0 ] 0 1 1",
      '"old stone" 0 0 0 1 1',
      "e1u1/floor 0 0 0 1 1 0 0 0 // with Quake 2's flags",
    } do
      assert.near(1, maps.volume(maps.mesh("a.map", worldspawn((cube(0):gsub("stone 0 0 0 1 1", ending))))), 1e-12)
    end
    local primitives = "{\nbrushDef\n"
      .. cube(0):gsub("stone 0 0 0 1 1", "( ( 1 0 0 ) ( 0 1 0 ) ) stone 0 0 0")
      .. "}\n"
    assert.near(1, maps.volume(maps.mesh("a.map", worldspawn(primitives))), 1e-12)
    local with_keys = primitives:gsub("brushDef\n{", '%0 "group" "stairs"')
    assert.near(1, maps.volume(maps.mesh("a.map", worldspawn(with_keys))), 1e-12)
  end)

  it("makes one body of the world, its groups and its details, and one of each other entity", function()
    local _, map = maps.load(
      "a.map",
      worldspawn(cube(0, "clip"), cube(2))
        .. entity({ classname = "func_door", targetname = "gate" }, cube(4))
        .. entity({ classname = "func_group" }, cube(6))
        .. entity({ classname = "func_detail_wall" }, cube(8))
        .. entity({ classname = "func_plat" }, cube(10))
    )
    assert.are.same({ "worldspawn", "worldspawn", "gate", "func_plat" }, maps.names(map.bodies))
    assert.are.equal(36, map.bodies.worldspawn.mesh:triangle_count())
  end)

  it("knows what is not solid", function()
    local text = worldspawn(cube(0), cube(2, "CLIP"), cube(4, "*water0"), cube(6, "trigger"), cube(8, "origin"))
      .. entity({ classname = "func_group" }, (cube(10, "skip"):gsub("skip", "hint", 1)), cube(12, "sky1"))
      .. entity({ classname = "func_detail_illusionary" }, cube(14))
      .. entity({ classname = "trigger_once" }, cube(16))
    local world, found = maps.load("a.map", text), {}
    for x = 0, 16, 2 do
      found[#found + 1] = layers_at(world, x)
    end
    assert.are.same({ ALL, "ground wall", "render", "", "", "", ALL, "render", "" }, found)
    assert.near(3, maps.volume(maps.mesh("a.map", text)), 1e-9)
  end)

  it("makes regions of triggers", function()
    local text = worldspawn(cube(0)) .. entity({ classname = "trigger_hurt" }, cube(2, "trigger"), cube(5, "trigger"))
    local _, map = maps.load("a.map", text, { scale = 2, position = { 0, 10, 0 } })
    local region = map.regions.trigger_hurt
    assert.are.same({ carom.vec3(4, 10, 0), carom.vec3(12, 12, 2) }, { region.min, region.max })
    assert.are.same({ region.min, region.max }, { region.mesh:bounds() })
    assert.near(16, maps.volume(region.mesh), 1e-9)
    assert.are.same({ classname = "trigger_hurt" }, region.properties)
  end)

  it("makes markers of point entities, with a player's at the feet", function()
    local _, map = maps.load(
      "a.map",
      worldspawn(cube(0))
        .. entity { classname = "info_player_start", origin = "64 32 24", angle = "180", message = "two\nlines" }
        .. entity {
          classname = "light",
          targetname = "lamp",
          origin = "0 0 24",
          wad = "C:\\wads\\",
          note = 'a \\"b\\" c',
        }
    )
    local start, lamp = map.markers.info_player_start, map.markers.lamp
    assert.are.same({ carom.vec3(2, 0, -1), 90 }, { start.position, start.yaw_deg })
    assert.are.same({ carom.vec3(0, 0.75, 0), -90 }, { lamp.position, lamp.yaw_deg })
    assert.are.same({ "light", "C:\\wads\\" }, { lamp.properties.classname, lamp.properties.wad })
  end)

  it("leaves out omitted layers, with their entities and groups", function()
    local layer = { classname = "func_group", _tb_type = "_tb_layer", _tb_id = 1, _tb_layer_omit_from_export = 1 }
    local _, map = maps.load(
      "a.map",
      worldspawn(cube(0))
        .. entity({ classname = "func_door", _tb_group = 2 }, cube(2))
        .. entity(layer, cube(4))
        .. entity({ classname = "func_group", _tb_type = "_tb_group", _tb_id = 2, _tb_layer = 1 }, cube(6))
        .. entity { classname = "light", origin = "0 0 0", _tb_layer = 1 }
    )
    assert.are.same({ 1, 12, 0 }, { #map.bodies, map.bodies[1].mesh:triangle_count(), #map.markers })
  end)

  it("takes layers and material from an entity's keys", function()
    local world =
      maps.load("a.map", entity({ classname = "func_wall", layers = "shot, render", material = "glass" }, cube(0)))
    assert.are.equal("render shot", layers_at(world, 0))
    assert.are.equal("glass", world:raycast({ 0.5, 2, 0.5 }, { 0.5, 0, 0.5 }).material)
  end)

  it("skips brushes that are open or flat, and says where", function()
    local open = cube(2):gsub("\n[^\n]*", "", 1)
    local flat = "{\n" .. face(carom.vec3(128, 0, 0), carom.vec3(1, 0, 0)) .. cube(4):sub(3)
    local mesh, warnings = maps.mesh("a.map", worldspawn(cube(0), open, flat))
    assert.are.equal(12, mesh:triangle_count())
    assert.matches("line 11, which is not closed", warnings[1])
    assert.matches("line 18, which has no volume", warnings[2])
  end)

  it("ignores planes that repeat another, or only touch an edge or a corner", function()
    local extra = face(carom.vec3(32, 0, 32), carom.vec3(1, 0, 1)) .. face(carom.vec3(32, 0, 32), carom.vec3(1, 1, 1))
    local planes = cube(0):sub(3, -3)
    for _, faces in ipairs { { extra, planes }, { planes, extra }, { planes, planes } } do
      local mesh, warnings = brush_mesh(faces)
      assert.are.same({ 12, {}, true }, { mesh:triangle_count(), warnings, maps.is_closed(mesh) })
    end
  end)

  it("closes a cone, whose 500 faces meet in one point", function()
    local sides, faces = 500, { face(carom.vec3(0, 0, 0), carom.vec3(0, 0, -1)) }
    for side = 1, sides do
      local out = carom.direction(360 * side / sides)
      faces[side + 1] = face(carom.vec3(0.1, 0.2, 320), carom.vec3(out.x, out.z, 1))
    end
    local mesh = brush_mesh(faces)
    assert.is_true(maps.is_closed(mesh))
    assert.near(sides * math.tan(math.pi / sides) * 1000 / 3, maps.volume(mesh), 1e-6)
  end)

  it("closes brushes of random planes, and puts each plane in its place", function()
    local random = carom.world { seed = 3 }
    for _ = 1, 30 do
      local faces, normals, center = {}, {}, carom.vec3(random:random(-4000, 4000), 17.3, 0)
      for at = 1, 60 do
        normals[at] = carom.direction(random:random(0, 360), random:random(-90, 90))
        faces[at] = face(center + normals[at] * 64, normals[at])
      end
      local mesh = brush_mesh(faces)
      assert.is_true(maps.is_closed(mesh))
      local index, middle = carom.index.brute(mesh), carom.vec3(center.x, center.z, -center.y) / 32
      for _, normal in ipairs(normals) do
        local hit = index:raycast(middle + carom.vec3(normal.x, normal.z, -normal.y) * 3, middle)
        assert.near(1, hit.distance, 1e-6)
        assert.is_true(hit.front)
      end
    end
  end)

  for _, case in ipairs {
    { worldspawn(cube(0)):sub(1, -3), "a.map:10: expected a property, a brush or '}', but the file ends" },
    { '{\n"classname" "worldspawn\n}', "a.map:2: expected a closing quote, but the line ends" },
    { worldspawn "{\n( 0 0 x )", "a.map:4: expected a finite number, found 'x'" },
    { worldspawn(), "a.map: the file holds no triangles" },
    { "world\n", "a.map:1: expected '{' to begin an entity, found 'world'" },
  } do
    it("says " .. case[2], function() assert.are.equal(case[2], maps.problem("a.map", case[1]):sub(1, #case[2])) end)
  end
end)
