-- The formats that Assimp reads, where it needs help.
local carom = require "carom"
local export = require "support.export"
local files = require "carom.files"
local json = require "carom.json"
local maps = require "support.maps"
local range = require "support.range"
local shell = require "support.shell"
local system = require "carom.system"

local MODELS = "/usr/share/assimp/models"

local it = maps.it_reads(it, pending, "any.x")

local function cube(name, node)
  return range.with(export.box(name, "stone", { 0, 0, 0 }, { 1, 1, 1 }), { node = node })
end

local function layers_by_name(map)
  local layers = {}
  for _, body in ipairs(map.bodies) do
    layers[body.name] = maps.layers(body)
  end
  return layers
end

describe("a glTF scene", function()
  it("places nodes within nodes, and keeps the fronts of mirrored ones", function()
    local parent = { name = "parent", node = { children = { 1 }, scale = { -2, 1, 1 }, translation = { 10, 0, 0 } } }
    local mesh =
      maps.mesh("a.glb", export.glb({ parent, cube("child", { translation = { 1, 0, 0 } }) }, { [2] = true }))
    assert.are.same({ carom.vec3(6, 0, 0), carom.vec3(8, 1, 1) }, { mesh:bounds() })
    assert.near(2, maps.volume(mesh), 1e-9)
  end)

  it("makes markers of empties, with their properties", function()
    local extras =
      { team = 2, debt = -3, weight = 0.1, armed = true, note = "hi", route = { 1, 2 }, kit = { gun = "rifle" } }
    local node = { translation = { 1, 2, 3 }, rotation = { 0, 0.5, 0, math.sqrt(0.75) }, extras = extras }
    local _, map = maps.load(
      "a.glb",
      export.glb { cube "floor", { name = "spawn", node = node }, { node = { scale = { 1, 1, 1 } } } }
    )
    assert.are.same({ "spawn" }, maps.names(map.markers))
    assert.are.equal(carom.vec3(1, 2, 3), map.markers.spawn.position)
    assert.near(60, map.markers.spawn.yaw_deg, 1e-4)
    assert.are.same(extras, map.markers.spawn.properties)
    assert.are.equal("integer", math.type(map.markers.spawn.properties.team))
  end)

  it("follows the collision naming conventions", function()
    local objects = {}
    for at, name in ipairs {
      "a-colonly",
      "b-convcolonly.001",
      "c-col",
      "d-noimp",
      "e-navmesh.002",
      "Rock",
      "UCX_Rock_01",
      "Tree.001",
      "UBX_Tree.001",
      "Tree",
      "my-colonly-wall",
    } do
      objects[at] = cube(name)
    end
    local solid, all = "ground shot wall", "ground render shot wall"
    local _, map = maps.load("a.glb", export.glb(objects))
    assert.are.same({
      ["a-colonly"] = solid,
      ["b-convcolonly.001"] = solid,
      ["c-col"] = all,
      Rock = "render",
      UCX_Rock_01 = solid,
      ["Tree.001"] = "render",
      ["UBX_Tree.001"] = solid,
      Tree = all,
      ["my-colonly-wall"] = all,
    }, layers_by_name(map))
    assert.are.equal(7 * 12, maps.mesh("a.glb", export.glb(objects)):triangle_count())
  end)

  it("hands properties and -noimp down to children", function()
    local objects = {
      { name = "panes", node = { children = { 1, 2 }, extras = { layers = "wall, render", material = "glass" } } },
      cube "pane",
      cube("net", { extras = { layers = { "shot", "nets" } } }),
      { name = "sketches-noimp", node = { children = { 4 } } },
      cube "sketch",
    }
    local world, map = maps.load("a.glb", export.glb(objects, { false, true, true, false, true }))
    assert.are.same({ pane = "render wall", net = "nets shot" }, layers_by_name(map))
    assert.are.equal("glass", world:raycast({ 0.5, 2, 0.5 }, { 0.5, 0, 0.5 }).material)
  end)

  it("takes nameless nodes for parts of their parent", function()
    local objects = { { name = "gate-colonly", node = { children = { 1, 2 } } }, cube(), cube() }
    local _, map = maps.load("a.glb", export.glb(objects, { false, true, true }))
    assert.are.same({ ["gate-colonly"] = "ground shot wall" }, layers_by_name(map))
    assert.are.equal(24, map.bodies[1].mesh:triangle_count())
  end)

  it("turns its linear colours into sRGB", function()
    local folder <close> = shell.folder { ["a.glb"] = export.glb { cube "a" } }
    local color = require("carom.maps.model").read(folder:path "a.glb").surfaces[2].color
    assert.near(0, range.apart({ 1, 0.5, 0 }, color), 1e-5)
  end)

  it("finds a buffer whose name is escaped, and lists it for reloading", function()
    local document, buffer = export.gltf_parts { cube "a" }
    document.buffers[1].uri = "my%20%E5%9C%B0%E5%9B%B3.bin"
    local folder <close> =
      shell.folder { ["a.gltf"] = "\xef\xbb\xbf" .. json.encode(document), ["my 地図.bin"] = buffer }
    local map = require("carom.maps").read(folder:path "a.gltf")
    assert.are.same({ folder:path "a.gltf", folder:path "my 地図.bin" }, map.files)
  end)

  it("is refused when its nodes nest too deeply", function()
    local objects, inner = { [300] = cube "a" }, {}
    for at = 1, 299 do
      objects[at], inner[at + 1] = { name = "n", node = { children = { at } } }, true
    end
    assert.matches(
      "a.glb: objects nest deeper than the limit of 256",
      maps.problem("a.glb", export.glb(objects, inner))
    )
  end)

  it("is refused when an accessor's count is false", function()
    local document, buffer = export.gltf_parts { cube "a" }
    document.accessors[1].count = 2000000000
    assert.matches("^a.glb: ", maps.problem("a.glb", export.glb_of(document, buffer)))
  end)
end)

describe("an FBX scene", function()
  it("gives empties their place, yaw and properties, and shows no pivots", function()
    local spawn = 'P: "Lcl Translation", "Lcl Translation", "", "A",100,200,300\n'
      .. 'P: "Lcl Rotation", "Lcl Rotation", "", "A",0,0,30\n'
      .. 'P: "team", "int", "Integer", "U",2\nP: "InheritType", "enum", "", "",1'
    local door = 'P: "RotationPivot", "Vector3D", "Vector", "",100,0,0\n'
      .. 'P: "Lcl Rotation", "Lcl Rotation", "", "A",0,0,180\n'
      .. 'P: "UDP3DSMAX", "KString", "", "U", "layers = wall&cr;&lf;material = oak&cr;&lf;"'
    local world, map =
      maps.load("a.fbx", export.fbx { { name = "spawn", fbx = spawn }, range.with(cube "door", { fbx = door }) })
    assert.are.same({ "spawn" }, maps.names(map.markers))
    assert.near(0, range.apart({ 1, 3, -2 }, map.markers.spawn.position), 1e-6)
    assert.near(30, map.markers.spawn.yaw_deg, 1e-4)
    assert.are.same({ team = 2 }, map.markers.spawn.properties)
    assert.are.same({ door = "wall" }, layers_by_name(map))
    assert.are.equal("oak", world:raycast({ 1.5, 2, -0.5 }, { 1.5, 0, -0.5 }, { layer = "wall" }).material)
  end)
end)

describe("a .x file", function()
  local function frame(name, x, contents)
    local matrix = ("1.0,0.0,0.0,0.0,0.0,1.0,0.0,0.0,0.0,0.0,1.0,0.0,%.1f,0.0,2.0,1.0;;"):format(x)
    return ("Frame %s {\nFrameTransformMatrix { %s }\n%s}\n"):format(name, matrix, contents)
  end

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

  it("is refused at the right line after a reference", function()
    local text = export.x_mesh(cube "a")
      .. frame("b", 0, "{ a }\n")
      .. "Mesh { 1; 0;0;0; 1; 3;0,0,0;;\nMeshNormals { x } }"
    local last_line = 2 + select(2, text:gsub("\n", ""))
    assert.matches("Line " .. last_line, maps.problem("a.x", "xof 0303txt 0032\n" .. text))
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

  it("is refused where a count is false #memory", function()
    local text = export.x({ cube "a" }):gsub("\n8;", "\n2000000000;")
    assert.matches("a.x: Assimp passed its memory limit", maps.problem("a.x", text))
  end)
end)

describe("a text STL file", function()
  it("keeps the blanks in a solid's name", function()
    local facet = "facet normal 0 1 0\nouter loop\nvertex 0 0 0\nvertex 0 0 1\nvertex 1 0 0\nendloop\nendfacet\n"
    local _, map = maps.load("a.stl", "solid my left part \r\n" .. facet .. "endsolid my left part\n")
    assert.are.equal("my left part", map.bodies[1].name)
  end)
end)

describe("a binary PLY file", function()
  it("may begin its data with the byte of a line's end", function()
    for _, byte in ipairs { "\n", "\r", "\f", "\0", " " } do
      local x = string.unpack("<f", byte .. "\0\x80\x3f")
      local mesh = maps.mesh("a.ply", export.binary_ply { export.box("a", "b", { x, 0, 0 }, { 2, 1, 1 }) })
      assert.are.equal(carom.vec3(x, 0, 0), (mesh:bounds()))
    end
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
        assert.matches("^a.x: ", maps.problem("a.x", bytes:sub(1, #bytes * cut // 10)))
      end
    end
  end)

  it("give one concave polygon from OBJ and Collada", function()
    local area = maps.area(carom.mesh.load(MODELS .. "/OBJ/concave_polygon.obj"))
    assert.near(area, maps.area(carom.mesh.load(MODELS .. "/Collada/ConcavePolygon.dae")), 1e-5)
  end)
end)
