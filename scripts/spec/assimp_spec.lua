-- The formats that Assimp reads, where it needs help.
local carom = require "carom"
local export = require "support.export"
local maps = require "support.maps"
local range = require "support.range"
local system = require "carom.system"

local MODELS = "/usr/share/assimp/models"

local it = maps.it_reads(it, pending, "any.fbx")

local function cube(name, fbx)
  return range.with(export.box(name, "stone", { 0, 0, 0 }, { 1, 1, 1 }), { fbx = fbx })
end

describe("an FBX scene", function()
  it("gives empties their place, yaw and properties, and shows no pivots", function()
    local spawn = 'P: "Lcl Translation", "Lcl Translation", "", "A",100,200,300\n'
      .. 'P: "Lcl Rotation", "Lcl Rotation", "", "A",0,0,30\n'
      .. 'P: "team", "int", "Integer", "U",2\nP: "InheritType", "enum", "", "",1'
    local door = 'P: "RotationPivot", "Vector3D", "Vector", "",100,0,0\n'
      .. 'P: "Lcl Rotation", "Lcl Rotation", "", "A",0,0,180\n'
      .. 'P: "UDP3DSMAX", "KString", "", "U", "layers = wall&cr;&lf;material = oak&cr;&lf;"'
    local world, map =
      maps.load("a.fbx", export.fbx { { name = "spawn", fbx = spawn }, cube("door", door) })
    assert.are.same({ "spawn" }, maps.names(map.markers))
    assert.near(0, range.apart({ 1, 3, -2 }, map.markers.spawn.position), 1e-6)
    assert.near(30, map.markers.spawn.yaw_deg, 1e-4)
    assert.are.same({ team = 2 }, map.markers.spawn.properties)
    assert.are.equal("wall", maps.layers(map.bodies.door))
    assert.near(0, range.apart({ 1, 0, 0 }, map.bodies.door.pivot), 1e-6)
    assert.are.equal("oak", world:raycast({ 1.5, 2, -0.5 }, { 1.5, 0, -0.5 }, { layer = "wall" }).material)
  end)

  it("keeps an object's pivot where only its geometry was moved", function()
    local moves = 'P: "Lcl Translation", "Lcl Translation", "", "A",200,0,0\n'
      .. 'P: "GeometricTranslation", "Vector3D", "Vector", "",300,0,0'
    local _, map = maps.load("a.fbx", export.fbx { cube("door", moves) })
    assert.near(0, range.apart({ 2, 0, 0 }, map.bodies.door.pivot), 1e-6)
    assert.near(0, range.apart({ 5, 0, 0 }, (map.bodies.door.mesh:bounds())), 1e-6)
  end)

  it("leaves out what is hidden, with the children that inherit that", function()
    local text = export.fbx {
      cube("cutter", 'P: "Visibility", "Visibility", "", "A",0'),
      cube "chip",
      cube("wall", 'P: "Visibility Inheritance", "Visibility Inheritance", "", "",0'),
      cube("sketch", 'P: "Show", "bool", "", "",0'),
    }
    local _, map = maps.load("a.fbx", (text:gsub('"OO",([23]3),0', '"OO",%1,13')))
    assert.are.same({ "wall" }, maps.names(map.bodies))
    assert.matches("hidden: 'cutter', 'sketch'$", map.warnings[1])
  end)

  it("keeps the first level of detail, and names its NURBS", function()
    local text = export.fbx { { name = "rock" }, cube "near", cube "far", { name = "dome" } }
    text = text:gsub('rock", "Null"', 'rock", "LodGroup"'):gsub('dome", "Null"', 'dome", "NurbsSurface"')
    local _, map = maps.load("a.fbx", (text:gsub('"OO",([23]3),0', '"OO",%1,13')))
    assert.are.same({ "near" }, maps.names(map.bodies))
    assert.matches("detail: 'rock' .*NURBS.*'dome'$", table.concat(map.warnings, " "))
  end)

  it("leaves out what is on a hidden display layer", function()
    local layer = 'CollectionExclusive: 7, "DisplayLayer::off", "DisplayLayer" {\n'
      .. 'Properties70: {\nP: "Show", "bool", "", "",0\n}\n}'
    local text = export.fbx { cube "wall", cube "sketch" }
    text = text:gsub("Objects: *{", "%0\n" .. layer):gsub("Connections: *{", '%0\nC: "OO",23,7')
    local _, map = maps.load("a.fbx", text)
    assert.are.same({ "wall" }, maps.names(map.bodies))
    assert.matches("hidden: 'sketch'$", map.warnings[1])
  end)

  it("names an object that does not inherit its parent's scale", function()
    local parent = cube("big", 'P: "Lcl Scaling", "Lcl Scaling", "", "A",2,2,2')
    local text = export.fbx { parent, cube("lamp", 'P: "InheritType", "enum", "", "",2') }
    local _, map = maps.load("a.fbx", (text:gsub('"OO",23,0', '"OO",23,13')))
    assert.matches("wrong size.*'lamp'$", map.warnings[1])
  end)

  it("says which version to export in place of an old one", function()
    assert.matches("FBX 6.1.*FBX 2011 or later", maps.problem("a.fbx", (export.fbx({ cube "a" }):gsub("7400", "6100"))))
  end)
end)

describe("a COLLADA scene", function()
  it("may have blanks before a colour", function()
    assert.are.equal(12, maps.mesh("a.dae", (export.dae({ cube "a" }):gsub("<color>", "<color>\n "))):triangle_count())
  end)

  it("may have blanks around its up axis", function()
    local text = export.dae { cube "a" }
    local padded = text:gsub("(%u_UP)", "\n  %1\n")
    assert.matches("Z_UP", text)
    assert.are.same({ maps.mesh("a.dae", text):bounds() }, { maps.mesh("a.dae", padded):bounds() })
  end)

  it("names what is left out, or may be misplaced", function()
    for warning, change in pairs {
      ["other files: 'a'"] = { "</node>", '<instance_geometry url="other.dae#g"/>%0' },
      ["own, which is not applied: 'g1'"] = { "<mesh>", '<asset><unit meter="2"/></asset>%0' },
      ["misshapen: 'a'"] = { "<instance_geometry", "<rotate>0 2 0 90</rotate>%0" },
      ["default: 'attic'"] = { "</library_visual_scenes>", '<visual_scene id="attic"/>%0' },
      ["rigid bodies: 'crate'"] = { "<scene>", '<physics_model><rigid_body name="crate"/></physics_model>%0' },
      ["convex meshes.*'hull'"] = { "</library_geometries>", '<geometry id="hull"><convex_mesh/></geometry>%0' },
      ["100 km.*'a'"] = { "<instance_geometry", "<translate>1e9 0 0</translate>%0" },
    } do
      local _, map = maps.load("a.dae", (export.dae({ cube "a" }):gsub(table.unpack(change))))
      assert.matches(warning .. "$", table.concat(map.warnings, "\n"))
    end
  end)

  it("keeps 3ds Max's properties, and leaves out what is hidden", function()
    local extras = { "<user_properties>locked = yes</user_properties>", "<visibility>0</visibility>" }
    local text = export.dae({ cube "door", cube "cutter" }):gsub("</node>", function()
      return ('<extra><technique profile="any">%s</technique></extra></node>'):format(table.remove(extras, 1))
    end)
    local _, map = maps.load("a.dae", text)
    assert.are.same({ "door" }, maps.names(map.bodies))
    assert.are.same({ locked = "yes" }, map.bodies.door.properties)
    assert.matches("hidden: 'cutter'$", map.warnings[1])
  end)
end)

describe("a text STL file", function()
  it("keeps the blanks in a solid's name", function()
    local facet = "facet normal 0 1 0\nouter loop\nvertex 0 0 0\nvertex 0 0 1\nvertex 1 0 0\nendloop\nendfacet\n"
    local _, map = maps.load("a.stl", "solid my left part \r\n" .. facet .. "endsolid my left part\n")
    assert.are.equal("my left part", map.bodies[1].name)
    _, map = maps.load("a.stl", "SOLID Left\n" .. facet:upper() .. "ENDSOLID Left\n")
    assert.are.equal("Left", map.bodies[1].name)
  end)
end)

describe("a binary STL file", function()
  it("may end in padding", function()
    assert.are.equal(12, maps.mesh("a.stl", export.binary_stl { cube "a" } .. "\r\n"):triangle_count())
  end)
end)

describe("what Assimp would drop or crash on", function()
  it("is refused or warned of by name", function()
    local dae = export.dae { cube "a" }
    assert.matches("triangle strips", maps.problem("a.ply", (export.ply({ cube "a" }):gsub("face", "tristrips"))))
    local edges = export.ply({ cube "a" }):gsub("end_header", "element edge 1\nproperty int vertex1\n%0") .. "0\n"
    assert.matches("its edges$", select(2, maps.load("a.ply", edges)).warnings[1])
    assert.matches("'g1' has polygons with holes", maps.problem("a.dae", (dae:gsub("<p>", "<ph><p>"))))
    assert.matches("'a' has a <skew>", maps.problem("a.dae", (dae:gsub("<instance_geometry", "<skew/>%0"))))
    local _, map = maps.load("a.dae", (dae:gsub("</node>", '<instance_geometry url="#gone"/>%0')))
    assert.matches("left something out.*gone", map.warnings[1])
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

  it("load where they are glTF 1.0, or compressed with Draco", function()
    assert.near(1, maps.volume(carom.mesh.load(MODELS .. "/glTF/BoxTextured-glTF/BoxTextured.gltf")), 1e-6)
    assert.is_true(carom.mesh.load(MODELS .. "/glTF2/draco/2CylinderEngine.gltf"):triangle_count() > 100000)
  end)

  it("give one concave polygon from OBJ and Collada", function()
    local area = maps.area(carom.mesh.load(MODELS .. "/OBJ/concave_polygon.obj"))
    assert.near(area, maps.area(carom.mesh.load(MODELS .. "/Collada/ConcavePolygon.dae")), 1e-5)
  end)
end)
