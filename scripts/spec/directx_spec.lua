local carom = require "carom"
local export = require "support.export"
local files = require "carom.files"
local maps = require "support.maps"
local system = require "carom.system"

local MODELS = "/usr/share/assimp/models"

local function cube(name)
  return export.box(name, "stone", { 0, 0, 0 }, { 1, 1, 1 })
end

describe("a .x file", function()
  local function frame(name, x, contents)
    local matrix = ("1.0,0.0,0.0,0.0,0.0,1.0,0.0,0.0,0.0,0.0,1.0,0.0,%.1f,0.0,2.0,1.0;;"):format(x)
    return ("Frame %s {\nFrameTransformMatrix { %s }\n%s}\n"):format(name, matrix, contents)
  end

  it("names a mesh whose lines it leaves out", function()
    local _, map = maps.load("a.x", "xof 0303txt 0032\nMesh wire { 3; 0;0;0;, 1;0;0;, 0;0;1;; 2; 3;0,1,2;, 2;0,1;; }")
    assert.matches("lines and points: 'wire'$", map.warnings[1])
  end)

  local function corners_by_name(text)
    local _, map = maps.load("a.x", "xof 0303txt 0032\n" .. text)
    local corners = {}
    for _, body in ipairs(map.bodies) do
      corners[body.name] = body.mesh:bounds()
    end
    return corners
  end

  it("keeps both a mesh at the top and one in a frame", function()
    local corners = corners_by_name(export.x_mesh(cube "loose") .. frame("framed", 5, export.x_mesh(cube "")))
    assert.are.same({ loose = carom.vec3(0, 0, 0), framed = carom.vec3(5, 0, -2) }, corners)
  end)

  it("reads whole numbers with only commas between them", function()
    local text = frame("framed", 5, export.x_mesh(cube "")):gsub("%.0([,;])", "%1")
    assert.are.same({ framed = carom.vec3(5, 0, -2) }, corners_by_name(text))
  end)

  it("places a mesh wherever a frame refers to it", function()
    local text = export.x_mesh(cube "old crate") .. frame("1st", 5, "{ old crate }") .. frame("2nd", 7, "{old crate}")
    assert.are.same({ ["1st"] = carom.vec3(5, 0, -2), ["2nd"] = carom.vec3(7, 0, -2) }, corners_by_name(text))
  end)

  it("finds the right one of the materials that are defined at the top", function()
    local material = export.x_mesh(cube "a"):match "Material stone.-}":gsub("stone", "Material #25")
    local mesh = export.x_mesh(cube "a"):gsub("Material stone.-}", "{ Material #25 }")
    local world = maps.load("a.x", "xof 0303txt 0032 " .. material:gsub("#25", "#24") .. material .. mesh)
    assert.are.equal("Material #25", world:raycast({ 0.5, 2, 0.5 }, { 0.5, 0, 0.5 }).material)
  end)

  it("is refused at the line of a mistake", function()
    local text = "xof 0303txt 0032\n# 1 comment\nMesh a { 1; 0;0;0;;\n1; 3;0,0,1;; }"
    assert.matches("^a.x:4: in the object 'a': a face uses vertex 1 ", maps.problem("a.x", text))
  end)

  it("loses no face to its lists of normals, UVs and materials", function()
    local geometry = "xof 0303txt 0032\nMesh wall { 4; 0;0;0;, 1;0;0;, 0;1;0;, 1;1;0;; 2; 3;0,1,2;, 3;1,3,2;;\n%s }"
    for _, list in ipairs {
      "MeshMaterialList { 2; 2; 0,1;; Material a { 1;1;1;1;; } }",
      "MeshMaterialList { 1; 9; -1;; { undefined } }",
      "MeshMaterialList { 0; 0;; }",
      "MeshNormals { 1; -1.#IND00;1.#QNAN0;nan;; 1; 3;7,8,9;; }",
      "MeshTextureCoords { 99; 0;0;; }",
    } do
      assert.are.equal(1, maps.area(maps.mesh("a.x", geometry:format(list))), list)
    end
  end)

  it("is read in binary, past templates and with reals of either size", function()
    local function word(text)
      return string.pack("<I2s4", 1, text)
    end
    for bits, code in pairs { ["0032"] = "f", ["0064"] = "d" } do
      local template = string.pack("<I2", 31) .. word "Mesh" .. string.pack("<I2I2c16I2", 10, 5, "", 11)
      local mesh = word "Mesh" .. word "roof" .. string.pack("<I2I2I4", 10, 3, 3)
        .. string.pack("<I2I4" .. code:rep(9), 7, 9, 0, 0, 0, 2, 0, 0, 0, 3, 4)
        .. string.pack("<I2I4I4I4I4I4I4I2", 6, 5, 1, 3, 0, 1, 2, 11)
      local file = "xof 0303bin " .. bits .. template .. mesh
      local _, map = maps.load("a.x", file)
      assert.are.same({ carom.vec3(0, 0, -4), carom.vec3(2, 3, 0) }, { map.bodies.roof.mesh:bounds() })
      for length = 17 + #template, #file - 1, 5 do
        assert.matches("cut short", maps.problem("a.x", file:sub(1, length)))
      end
    end
  end)

  it("gives a body its frame's origin as its pivot", function()
    local _, map = maps.load("a.x", "xof 0303txt 0032\n" .. frame("door", 5, export.x_mesh(cube "")))
    assert.are.equal(carom.vec3(5, 0, -2), map.bodies.door.pivot)
  end)

  it("poses a skinned mesh by its bones", function()
    local skin = 'SkinWeights { "arm"; 8; 0,1,2,3,4,5,6,7; 1,1,1,1,1,1,1,1; 1,0,0,0, 0,1,0,0, 0,0,1,0, 0,3,0,1;; } }'
    local text = frame("body", 100, (export.x_mesh(cube ""):gsub("}\n$", skin))) .. frame("arm", 5, "")
    assert.are.same({ body = carom.vec3(5, 3, -2) }, corners_by_name(text))
  end)

  it("follows a reference by GUID, and names the patches that it leaves out", function()
    local mesh = export.x_mesh(cube ""):gsub("{", "{ <1-2>", 1)
    local _, map = maps.load("a.x", "xof 0303txt 0032\n" .. mesh .. frame("a", 5, "{ <1-2> } PatchMesh dome { 0; 0; }"))
    assert.are.same({ "a" }, maps.names(map.bodies))
    assert.matches("patch meshes.*'dome'", map.warnings[1])
  end)

  it("is refused quickly where references multiply it past the limit", function()
    local text = export.x_mesh(cube "f0")
    for level = 1, 40 do
      text = text .. frame("f" .. level, 0, ("{ f%d }"):format(level - 1):rep(2))
    end
    assert.matches("the limit of", maps.problem("a.x", "xof 0303txt 0032\n" .. text))
  end)

  it("is read from several compressed blocks", function()
    local text = "\n" .. (" "):rep(32700) .. export.x_mesh(cube "a")
    local packed = "xof 0303tzip0032" .. string.pack("<I4", #text + 16)
    for at = 1, #text, 32768 do
      local piece = text:sub(at, at + 32767)
      packed = packed .. string.pack("<I2I2c2BI2I2", #piece, #piece + 7, "CK", 1, #piece, ~#piece & 0xffff) .. piece
    end
    assert.near(1, maps.volume(maps.mesh("a.x", packed)), 1e-9)
  end)

  it("is refused where a frame refers to itself or to nothing", function()
    assert.matches("hold themselves", maps.problem("a.x", "xof 0303txt 0032\n" .. frame("a", 0, "{ a }")))
    assert.matches("refers to 'b'", maps.problem("a.x", "xof 0303txt 0032\n" .. frame("a", 0, "{ b }")))
  end)

  it("is refused where a count is false", function()
    local text = export.x({ cube "a" }):gsub("\n8;", "\n20000000;")
    assert.matches("a.x:%d+: in the object 'a': expected a finite coordinate", maps.problem("a.x", text))
  end)
end)

describe("Assimp's test models", function()
  if not system.stat(MODELS) then return pending "need the package assimp-testmodels" end

  it("load, where they are ordinary .x and OBJ files", function()
    local counts = {
      ["X/BCN_Epileptic.X"] = 5126,
      ["X/Testwuson.X"] = 3732,
      ["X/anim_test.x"] = 840,
      ["X/fromtruespace_bin32.x"] = 6656,
      ["X/kwxport_test_cubewithvcolors.x"] = 12,
      ["X/test.x"] = 12,
      ["OBJ/WusonOBJ.obj"] = 3732,
      ["OBJ/box_UTF16BE.obj"] = 12,
      ["OBJ/box_without_lineending.obj"] = 12,
      ["OBJ/cube_usemtl.obj"] = 12,
      ["OBJ/testmixed.obj"] = 12,
    }
    for name, count in pairs(counts) do
      assert.are.equal(count, carom.mesh.load(MODELS .. "/" .. name):triangle_count(), name)
    end
  end)

  it("give one cube from text, binary and compressed .x, and survive being cut short", function()
    for _, form in ipairs { "text", "binary", "compressed" } do
      local bytes = files.read(("%s/X/test_cube_%s.x"):format(MODELS, form))
      assert.near(8, maps.volume(maps.mesh("a.x", bytes)), 1e-4)
      for cut = 1, 9 do
        assert.matches("^a.x:.*cut short", maps.problem("a.x", bytes:sub(1, #bytes * cut // 10)))
      end
    end
  end)
end)
