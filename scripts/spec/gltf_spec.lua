local carom = require "carom"
local export = require "support.export"
local json = require "carom.json"
local maps = require "support.maps"
local range = require "support.range"
local shell = require "support.shell"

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

local COMPONENTS = { b = 5120, B = 5121, h = 5122, H = 5123, I4 = 5125, f = 5126 }
local TYPES = { "SCALAR", nil, "VEC3", "VEC4", [16] = "MAT4" }
local TRIANGLE = { "f", 3, { 0, 0, 0, 1, 0, 0, 0, 1, 0 } }

-- A .glb with one node and one primitive, unless `document` has its own. Each array is { code for string.pack, width,
-- numbers }, and its named fields go to its accessor.
local function glb(arrays, document)
  local buffer = ""
  document.asset, document.accessors, document.bufferViews = { version = "2.0" }, {}, {}
  for at, array in ipairs(arrays) do
    local data = string.pack("<" .. array[1]:rep(#array[3]), table.unpack(array[3]))
    document.bufferViews[at] = { buffer = 0, byteOffset = #buffer, byteLength = #data }
    document.accessors[at] = {
      bufferView = at - 1,
      componentType = COMPONENTS[array[1]],
      type = TYPES[array[2]],
      count = array.count or #array[3] // array[2],
      normalized = array.normalized,
      sparse = array.sparse,
    }
    buffer = buffer .. data .. ("\0"):rep(-#data % 4)
  end
  document.buffers = { { byteLength = #buffer } }
  document.meshes = document.meshes or { { primitives = { { attributes = { POSITION = 0 } } } } }
  document.nodes = document.nodes or { { name = "wall", mesh = 0 } }
  return export.glb_of(document, buffer)
end

local function assert_bounds(min, max, mesh)
  local low, high = mesh:bounds()
  assert.near(0, range.apart(min, low) + range.apart(max, high), 1e-6)
end

local function warnings_of(map)
  return (table.concat(map.warnings, "\n"):gsub("[^\n]-%.glb: ", ""))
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

describe("a glTF mesh", function()
  it("may be quantized", function()
    local shorts = { "h", 3, { 0, 0, 0, 32767, 0, 0, 0, -32768, 0 }, normalized = true }
    assert_bounds({ 0, -1, 0 }, { 1, 0, 0 }, maps.mesh("a.glb", glb({ shorts }, {})))
    local nodes = { { mesh = 0, scale = { 0.5, 1, 1 } } }
    local document = { extensionsRequired = { "KHR_mesh_quantization" }, nodes = nodes }
    local bytes = { "B", 3, { 0, 0, 0, 200, 0, 0, 0, 7, 0 } }
    assert_bounds({ 0, 0, 0 }, { 100, 7, 0 }, maps.mesh("a.glb", glb({ bytes }, document)))
  end)

  it("takes the changes of a sparse accessor", function()
    local sparse = { count = 1, indices = { bufferView = 1, componentType = 5121 }, values = { bufferView = 2 } }
    local arrays = { range.with(TRIANGLE, { sparse = sparse }), { "B", 1, { 2 } }, { "f", 3, { 0, 9, 0 } } }
    assert_bounds({ 0, 0, 0 }, { 1, 9, 0 }, maps.mesh("a.glb", glb(arrays, {})))
  end)

  it("gives strips and fans that all face one way", function()
    local square = { "f", 3, { 0, 0, 1, 1, 0, 1, 1, 1, 1, 0, 1, 1 } }
    for mode, indices in pairs { [5] = { 0, 1, 3, 2, 2 }, [6] = { 0, 1, 2, 3 } } do
      local meshes = { { primitives = { { attributes = { POSITION = 0 }, indices = 1, mode = mode } } } }
      local mesh, warnings = maps.mesh("a.glb", glb({ square, { "H", 1, indices } }, { meshes = meshes }))
      assert.are.same({ 2, 1, {} }, { mesh:triangle_count(), maps.area(mesh), warnings })
      assert.near(1 / 3, maps.volume(mesh), 1e-12)
    end
  end)

  it("may use a few of many positions", function()
    local many = {}
    for at = 0, 99 do
      table.move({ at, at % 2, 0 }, 1, 3, #many + 1, many)
    end
    local meshes = { { primitives = { { attributes = { POSITION = 0 }, indices = 1 } } } }
    local mesh = maps.mesh("a.glb", glb({ { "f", 3, many }, { "I4", 1, { 90, 98, 93 } } }, { meshes = meshes }))
    assert_bounds({ 90, 0, 0 }, { 98, 1, 0 }, mesh)
  end)

  it("stands at each of its instances", function()
    local instancing = { EXT_mesh_gpu_instancing = { attributes = { TRANSLATION = 1, ROTATION = 2, SCALE = 3 } } }
    local arrays = {
      TRIANGLE,
      { "f", 3, { 10, 0, 0, 20, 0, 0 } },
      { "h", 4, { 0, 0, 0, 32767, 0, 23170, 0, 23170 }, normalized = true },
      { "f", 3, { 1, 1, 1, 3, 2, 1 } },
    }
    local nodes = { { mesh = 0, translation = { 0, 5, 0 }, extensions = instancing } }
    local mesh = maps.mesh("a.glb", glb(arrays, { nodes = nodes }))
    assert.near(0.5 + 3, maps.area(mesh), 1e-9)
    assert_bounds({ 10, 5, -3 }, { 20, 7, 0 }, mesh)
  end)

  it("takes its default morph weights, or its node's", function()
    local primitive = { attributes = { POSITION = 0 }, targets = { { POSITION = 1 } } }
    local meshes = { { primitives = { primitive }, weights = { 1 } } }
    local arrays = { TRIANGLE, { "f", 3, { 0, 0, 0, 0, 0, 0, 0, 4, 0 } } }
    assert_bounds({ 0, 0, 0 }, { 1, 5, 0 }, maps.mesh("a.glb", glb(arrays, { meshes = meshes })))
    local document = { meshes = meshes, nodes = { { mesh = 0, weights = { 0.25 } } } }
    assert_bounds({ 0, 0, 0 }, { 1, 2, 0 }, maps.mesh("a.glb", glb(arrays, document)))
  end)

  it("is placed by its joints, and not by its node", function()
    local _, map = maps.load("a.glb", glb({
      TRIANGLE,
      { "B", 4, { 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 0 } },
      { "f", 4, { 1, 0, 0, 0, 1, 0, 0, 0, 0.5, 0.5, 0, 0 } },
      { "f", 16, { 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, -2, 0, 1 } },
    }, {
      meshes = { { primitives = { { attributes = { POSITION = 0, JOINTS_0 = 1, WEIGHTS_0 = 2 } } } } },
      skins = { { joints = { 1, 2 }, inverseBindMatrices = 3 } },
      nodes = {
        { name = "flag", mesh = 0, skin = 0, translation = { 100, 0, 0 } },
        { name = "foot", translation = { 0, 7, 0 }, children = { 2 } },
        { name = "tip", translation = { 0, 6, 0 } },
      },
    }))
    assert_bounds({ 0, 7, 0 }, { 1, 10, 0 }, map.bodies.flag.mesh)
    assert.are.same({}, maps.names(map.markers))
  end)
end)

describe("a glTF node", function()
  it("gives its body a pivot and properties", function()
    local nodes = { { name = "Door", mesh = 0, translation = { 5, 1, 0 }, extras = { locked = 1, speed = 2.5 } } }
    local _, map = maps.load("a.glb", glb({ TRIANGLE }, { nodes = nodes }))
    assert.are.equal(carom.vec3(5, 1, 0), map.bodies.Door.pivot)
    assert.are.same({ locked = 1, speed = 2.5 }, map.bodies.Door.properties)
  end)

  it("is left out, by name, if it is hidden, of lower detail, only lines or in another scene", function()
    local _, map = maps.load("a.glb", glb({ TRIANGLE }, {
      meshes = {
        { primitives = { { attributes = { POSITION = 0 } } } },
        { primitives = { { attributes = { POSITION = 0 }, mode = 3 } } },
      },
      scenes = { { nodes = { 0, 1, 2, 4 } }, { name = "attic", nodes = { 5 } } },
      nodes = {
        { name = "near", mesh = 0, extensions = { MSFT_lod = { ids = { 1 } } } },
        { name = "far", mesh = 0 },
        { name = "tools", children = { 3 }, extensions = { KHR_node_visibility = { visible = false } } },
        { name = "cutter", mesh = 0 },
        { name = "path", mesh = 1 },
        { name = "trunk", mesh = 0 },
      },
    }))
    assert.are.same({ { "near" }, {} }, { maps.names(map.bodies), maps.names(map.markers) })
    assert.matches("hidden: 'cutter'\n.*detail: 'near'\n.*points: 'path'\n.*default: 'attic'$", warnings_of(map))
  end)
end)

describe("a glTF collider", function()
  local function khr(kind, geometry)
    return { KHR_physics_rigid_bodies = { [kind] = { geometry = geometry } } }
  end

  local function with_shape(shape, nodes)
    return glb({ TRIANGLE }, { nodes = nodes, extensions = { KHR_implicit_shapes = { shapes = { shape } } } })
  end

  for _, case in ipairs {
    { "box", { size = { 2, 4, 6 } }, volume = 48, top = 2 },
    { "sphere", { radius = 2 }, volume = 32 / 3 * math.pi, top = 2 },
    { "cylinder", { height = 3, radiusBottom = 1, radiusTop = 0 }, volume = math.pi, top = 1.5 },
    { "capsule", { height = 2, radiusBottom = 1, radiusTop = 1 }, volume = 10 / 3 * math.pi, top = 2 },
  } do
    it(("that is a %s is closed, and has its volume even in a mirror"):format(case[1]), function()
      local nodes = { { name = "crate", scale = { -1, 1, 1 }, extensions = khr("collider", { shape = 0 }) } }
      local mesh = maps.mesh("a.glb", with_shape({ type = case[1], [case[1]] = case[2] }, nodes))
      assert.near(case.volume, maps.volume(mesh), 0.02 * case.volume)
      assert.near(case.top, select(2, mesh:bounds()).y, 1e-12)
      assert.is_true(maps.is_closed(mesh))
    end)
  end

  it("is solid in place of its node's mesh, and as a trigger is a region", function()
    local world, map = maps.load("a.glb", with_shape({ type = "box" }, {
      { name = "crate", mesh = 0, extensions = khr("collider", { shape = 0 }) },
      { name = "goal", translation = { 5, 0, 0 }, extensions = khr("trigger", { shape = 0 }) },
      { name = "wall", mesh = 0, translation = { 9, 0, 0 }, extensions = khr("collider", { node = 2 }) },
    }))
    assert.are.equal("ground shot wall", maps.layers(map.bodies.crate))
    assert.are.equal("ground render shot wall", maps.layers(map.bodies.wall))
    assert.is_nil(world:raycast({ 0.7, 0.1, 1 }, { 0.7, 0.1, -1 }))
    assert.are.equal("crate", world:raycast({ 0.7, 0.1, 1 }, { 0.7, 0.1, -1 }, { layer = "render" }).object)
    assert.is_nil(world:raycast({ 5, 0, 2 }, { 5, 0, -2 }))
    assert.are.equal(carom.vec3(5.5, 0.5, 0.5), map.regions.goal.max)
  end)

  it("is the convex hull of its meshes, where it asks for that", function()
    local objects = {
      { name = "pair", node = { extensions = khr("collider", { node = 1, convexHull = true }) } },
      cube("left", { children = { 2 }, translation = { 0, 50, 0 } }),
      cube("right", { translation = { 4, 0, 1 } }),
    }
    local mesh, warnings = maps.mesh("a.glb", export.glb(objects, { false, true, true }))
    assert.near(1 + 4 + 1, maps.volume(mesh), 1e-9) -- A square that is swept 4 along one side and 1 along the other.
    assert.is_true(maps.is_closed(mesh))
    assert.are.same({}, warnings)
  end)

  it("has a hull that is closed and holds every vertex of a random mesh", function()
    local random, numbers = carom.world { seed = 3 }, {}
    for at = 1, 270 do
      numbers[at] = math.floor(random:random(0, 8))
    end
    local nodes = { { mesh = 0, extensions = khr("collider", { mesh = 0, convexHull = true }) } }
    local mesh = maps.mesh("a.glb", glb({ { "B", 3, numbers } }, { nodes = nodes }))
    assert.is_true(maps.is_closed(mesh))
    for _, corners in ipairs(maps.triangles(mesh)) do
      local normal, highest = (corners[2] - corners[1]):cross(corners[3] - corners[1]), 0
      for at = 1, #numbers, 3 do
        highest = math.max(highest, normal:dot(carom.vec3(table.unpack(numbers, at, at + 2)) - corners[1]))
      end
      assert.are.equal(0, highest)
    end
  end)

  it("from Godot is solid unless its body has meshes", function()
    local body = { OMI_physics_body = { motion = { type = "static" } } }
    local collider = { OMI_physics_body = { collider = { shape = 0 } } }
    local _, map = maps.load("a.glb", glb({ TRIANGLE }, {
      extensions = { OMI_physics_shape = { shapes = { { type = "capsule", capsule = { radius = 1, height = 5 } } } } },
      nodes = {
        { extensions = body, children = { 1, 2 } },
        { name = "house", mesh = 0 },
        { name = "house shape", extensions = collider },
        { extensions = body, children = { 4 } },
        { name = "barrier", extensions = collider },
      },
    }))
    assert.are.same({ house = "ground render shot wall", barrier = "ground shot wall" }, layers_by_name(map))
    assert_bounds({ -1, -2.5, -1 }, { 1, 2.5, 1 }, map.bodies.barrier.mesh)
    assert.matches("meshes are solid: 'house shape'", warnings_of(map))
  end)

  it("is named in a warning if it is endless", function()
    local nodes = { { name = "sea", mesh = 0, extensions = khr("collider", { shape = 0 }) } }
    assert.matches("endless.*'sea'", warnings_of(select(2, maps.load("a.glb", with_shape({ type = "plane" }, nodes)))))
  end)
end)

describe("a glTF file", function()
  it("is refused by the name of an extension that it requires, unless that only changes its looks", function()
    for _, name in ipairs { "EXT_made_up", "EXT_meshopt_compression" } do
      local file = glb({ TRIANGLE }, { extensionsRequired = { name } })
      assert.matches("requires the extension " .. name, maps.problem("a.glb", file))
    end
    local looks = { extensionsRequired = { "KHR_texture_basisu", "KHR_materials_unlit" } }
    assert.are.equal(1, maps.mesh("a.glb", glb({ TRIANGLE }, looks)):triangle_count())
  end)

  it("may hold its buffer in base64", function()
    local triangle = { vertices = { { 0, 0, 0 }, { 1, 0, 0 }, { 0, 1, 0 } }, faces = { { 1, 2, 3 } } }
    local document = export.gltf_parts { triangle }
    document.buffers[1].uri = "data:application/gltf-buffer;base64,AAAAAAAAAAAAAAAAAACAPwAAAAAAAAAAAAAAAAAAgD8AAAAA"
    assert_bounds({ 0, 0, 0 }, { 1, 1, 0 }, maps.mesh("a.gltf", json.encode(document)))
  end)

  it("names a buffer that is missing or cut short, and says when it is itself", function()
    local document, buffer = export.gltf_parts { cube "a" }
    document.buffers[1].uri = "a.bin"
    local text = json.encode(document)
    assert.matches("cannot read its buffer 'a.bin'", maps.problem("a.gltf", text))
    assert.matches("'a.bin'.* cut short", maps.problem("a.gltf", { ["a.gltf"] = text, ["a.bin"] = buffer:sub(2) }))
    assert.matches("^a.gltf:%d+: .*cut short", maps.problem("a.gltf", text:sub(1, #text // 2)))
  end)

  it("is refused before anything is built if its instances pass the limit", function()
    local instancing = { EXT_mesh_gpu_instancing = { attributes = { SCALE = 0 } } }
    local bytes = {}
    for at = 1, 3 * 13000 do
      bytes[at] = 1
    end
    local file = glb({ { "B", 3, bytes } }, { nodes = { { mesh = 0, extensions = instancing } } })
    assert.matches("limit of 50000000 triangles", maps.problem("a.glb", file))
  end)

  it("says when it is only a pointer of Git LFS", function()
    assert.matches("git lfs pull", maps.problem("a.glb", "version https://git-lfs.github.com/spec/v1\nsize 12\n"))
  end)
end)
