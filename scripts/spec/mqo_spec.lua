local carom = require "carom"
local maps = require "support.maps"

local function document(body)
  return "Metasequoia Document\nFormat Text Ver 1.1\n" .. body .. "Eof\n"
end

-- A square that faces +X, 1 m from the YZ plane, with these lines of settings.
local function square(settings, name)
  local form = 'Object "%s" {\n%s\nvertex 4 {\n1 2 1\n1 1 1\n1 2 0\n1 1 0\n}\nface 1 {\n4 V(0 2 3 1)\n}\n}\n'
  return form:format(name or "square", settings)
end

local function mesh_with(settings)
  return maps.mesh("a.mqo", document(square(settings)))
end

describe("a Metasequoia file", function()
  it("mirrors across each axis in the mask, with fronts outwards", function()
    local mesh = mesh_with "mirror 1\nmirror_axis 3"
    assert.are.same({ carom.vec3(-1, -2, 0), carom.vec3(1, 2, 1) }, { mesh:bounds() })
    assert.are.equal(8, mesh:triangle_count())
    assert.is_true(carom.index.brute(mesh):raycast({ -5, -1.5, 0.4 }, { 0, -1.5, 0.4 }).front)
  end)

  it("names an object whose lines it leaves out", function()
    local _, map = maps.load("a.mqo", document((square(""):gsub("face 1 {", "face 2 {\n2 V(0 1)"))))
    assert.matches("lines and points: 'square'$", map.warnings[1])
  end)

  it("bridges open edges to their images, within mirror_dis", function()
    for _, settings in ipairs { "MIRROR 2\nMirror_Axis 1", "mirror 2\nmirror_axis 1\nmirror_dis 1.5" } do
      local mesh = mesh_with(settings)
      assert.is_true(maps.is_closed(mesh))
      assert.near(2, maps.volume(mesh), 1e-12)
    end
    assert.are.equal(4, mesh_with("mirror 2\nmirror_axis 1\nmirror_dis 0.5"):triangle_count())
  end)

  it("builds no bridge along an edge that lies in the mirror", function()
    local mesh, warnings = mesh_with "mirror 2\nmirror_axis 4\nmirror_dis 0.5"
    assert.are.same({ 4, {} }, { mesh:triangle_count(), warnings })
  end)

  it("leaves out hidden objects, and makes markers of empty ones", function()
    local empty = 'Object "spawn" {\nrotation 90 0 0\ntranslation 1 2 3\n}\n'
    local _, map = maps.load("a.mqo", document(square("visible 0", "hidden") .. square "visible 15" .. empty))
    assert.are.same({ "square" }, maps.names(map.bodies))
    assert.are.same({ carom.vec3(1, 2, 3), 90 }, { map.markers.spawn.position, map.markers.spawn.yaw_deg })
  end)

  it("warns of smoothing and lathes, which the file does not hold expanded", function()
    local _, warnings = mesh_with "patch 3\nlathe 3"
    assert.matches("'square' has a patch", warnings[1])
    assert.matches("'square' has a lathe", warnings[2])
  end)

  it("reads binary vertices, whatever bytes they hold, and skips other chunks", function()
    local odd = string.unpack("<f", "\n}\n\x40")
    local vertices = "BVertex 3 {\nVector 3 [36]\r\n" .. string.pack("<fffffffff", odd, 0, 0, 0, 0, 1, 0, 0, 0)
    local body = "Thumbnail 1 1 24 rgb raw {\nAFAFAF\n}\nBlob {\ndata [3]\n}\n{\n}\n"
      .. ('Object "a" {\n%s\r\nweit 1 {\n0 1\n}\n}\nface 2 {\n2 V(0 1)\n3 V(0 1 2) M(-1)\n}\n}\n'):format(vertices)
    assert.are.equal(odd / 2, maps.area(maps.mesh("a.mqo", document(body))))
  end)

  it("follows its code page", function()
    local _, map = maps.load("a.mqo", document("CodePage 1251\n" .. square("", "\xe4\xee\xec")))
    assert.are.equal("дом", map.bodies[1].name)
  end)

  it("names what it leaves out", function()
    local _, map = maps.load("a.mqo", document(square("", "floor") .. square("visible 0\n", "guide") .. "Blob {\n}\n"))
    assert.matches("metaballs on line %d+.*hidden: 'guide'$", table.concat(map.warnings, " "))
  end)

  it("takes names without a code page for Shift-JIS", function()
    local _, map = maps.load("a.mqo", document(square("", "\xe6\xa2")))
    assert.are.equal("譴", map.bodies[1].name)
  end)

  for _, case in ipairs {
    { document(square ""):sub(1, -5), "a.mqo:14: expected 'Eof', but the file ends" },
    { document(square(""):gsub("vertex 4", "vertex 2000000000")), "a.mqo:10: the chunk declares 2000000000 vertices" },
    { document(square(""):gsub("3 1%)", "3 4)")), "a.mqo:12: a face uses vertex 4, but the object has 4" },
    { document(square(""):gsub("4 V", "5 V")), "a.mqo:12: a face declares 5 corners, but lists 4" },
    { document(("a {\n"):rep(300)), "a.mqo:259: chunks nest deeper than the limit of 256" },
    { document 'Object "a" {\nBVertex 9 {\nVector 9 [99999]\n', "a.mqo:6: the file ends within 99999 bytes" },
    { "Metasequoia Document\nFormat Compress Ver 1.0\n", "a.mqo:2: expected 'Format Text', found 'Format Compress" },
  } do
    it("says " .. case[2], function() assert.are.equal(case[2], maps.problem("a.mqo", case[1]):sub(1, #case[2])) end)
  end
end)
