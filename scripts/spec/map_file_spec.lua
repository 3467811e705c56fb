local carom = require "carom"
local export = require "support.export"
local maps = require "support.maps"
local range = require "support.range"
local shell = require "support.shell"

local function cube(name, material, x)
  return export.box(name, material or "stone", { x or 0, 0, 0 }, { (x or 0) + 1, 1, 1 })
end

local TOWN = export.obj { cube("wall", "brick"), cube("glass_1", "clear", 2), cube("door", "glass (old)", 4) }

local function load(text, options)
  return maps.load("maps/a.map.lua", { ["maps/a.map.lua"] = text, ["maps/art/town.obj"] = TOWN }, options)
end

local function problem(text)
  return maps.problem("a.map.lua", { ["a.map.lua"] = text, ["town.obj"] = TOWN })
end

local function from_above(world, x, layer)
  return world:raycast({ x, 20, 0.5 }, { x, -20, 0.5 }, { layer = layer })
end

describe("a map file", function()
  it("puts files, found beside it, on their layers", function()
    local world = load [[return { meshes = {
      { file = "art/town.obj", layers = { "render" } },
      { file = "art\\town.obj", layers = "shot", position = { 0, 5, 0 } },
    } }]]
    assert.near(1, from_above(world, 0.5, "render").point.y, 1e-9)
    assert.near(6, from_above(world, 0.5, "shot").point.y, 1e-9)
    assert.is_nil(from_above(world, 0.5, "wall"))
  end)

  it("scales and turns up a file, then turns it about its origin and places it", function()
    local world, map = load [[return { meshes = {
      { file = "art/town.obj", name = "town", scale = 2, up = "z",
        rotation_deg = { 0, 180, 0 }, position = { 10, 0, 0 } },
    } }]]
    assert.are.same({ "town" }, maps.names(map.bodies))
    assert.are.same({ carom.vec3(0, 0, -2), carom.vec3(10, 2, 0) }, { map.bodies.town.mesh:bounds() })
    assert.are.equal(carom.vec3(10, 0, 0), map.bodies.town.position)
    assert.are.equal("door", from_above(world, 1).object)
  end)

  it("makes boxes", function()
    local world, map =
      load 'return { meshes = { { box = { min = {0,0,0}, max = {4,3,1} }, material = "wood", name = "door" } } }'
    local hit = from_above(world, 1)
    assert.are.same({ "door", "wood", map.bodies.door }, { hit.object, hit.material, hit.body })
  end)

  it("applies rules by object or material name, the first winning", function()
    local world, map = load [[return {
      meshes = { { file = "art/town.obj" } },
      rules = {
        { match = "glass*", material = "glass", layers = { "wall", "render" } },
        { match = "*l*", material = "other" },
        { match = "w.ll", layers = {} },
      },
    }]]
    assert.are.same(
      { "glass", "glass" },
      { from_above(world, 2.5, "wall").material, from_above(world, 4.5, "wall").material }
    )
    assert.is_nil(from_above(world, 2.5))
    assert.are.equal("other", from_above(world, 0.5).material)
    assert.are.equal(1, #map.warnings)
    assert.matches("the rule for 'w.ll' matches nothing", map.warnings[1], 1, true)
  end)

  it("gives materials their hardness", function()
    local world = load [[return {
      meshes = { { box = { min = { 1, -1, -1 }, max = { 1.2, 1, 1 } }, material = "wood" } },
      materials = { wood = { hardness = 0.5, color = "#a0784a" } },
    }]]
    local _, log = range.fire(world, { penetration = 0.11 })
    world:step(2)
    assert.are.equal(1, #log.pierces)
  end)

  it("lists markers and regions by name, or as given", function()
    local _, map = load [[return {
      markers = { b = { position = { 1, 2, 3 }, yaw_deg = 270 },
                  a = { position = { 0, 0, 0 }, properties = { team = 1 } } },
      regions = { { name = "pit", min = { 0, 0, 0 }, max = { 1, 1, 1 } },
                  { name = "pit", min = { 5, 0, 0 }, max = { 6, 1, 1 } } },
    }]]
    assert.are.same({ name = "b", position = carom.vec3(1, 2, 3), yaw_deg = 270, properties = {} }, map.markers[2])
    assert.are.equal(1, map.markers.a.properties.team)
    assert.are.same({ 2, carom.vec3(1, 1, 1) }, { #map.regions, map.regions.pit.max })
  end)

  it("is scaled and turned as a whole", function()
    local text = [[return {
      meshes = { { box = { min = { 0, 0, 0 }, max = { 1, 1, 1 } }, position = { 0, 0, -5 } } },
      markers = { spawn = { position = { 0, 1, -5 } } },
      regions = { base = { min = { 0, 0, -5 }, max = { 1, 1, -4 } } },
    }]]
    local _, map = load(text, { scale = 2, rotation_deg = { 0, 90, 0 } })
    local bounds = { carom.vec3(-10, 0, -2), carom.vec3(-8, 2, 0) }
    assert.are.same(bounds, { map.bodies[1].mesh:bounds() })
    assert.are.same(bounds, { map.regions.base.min, map.regions.base.max })
    assert.are.same({ carom.vec3(-10, 2, 0), 90 }, { map.markers.spawn.position, map.markers.spawn.yaw_deg })
  end)

  it("may compute, and visits keys in order", function()
    local _, map = load [[
      local meshes = {}
      for name, x in pairs { d = 4, b = 2, a = 1, c = 3 } do
        local box = { min = { 0, 0, 0 }, max = { 1, 1, math.sin(x / 2) } }
        table.insert(meshes, { name = ("%s%d"):format(name:upper(), x), box = box })
      end
      return { meshes = meshes }]]
    assert.are.same({ "A1", "B2", "C3", "D4" }, maps.names(map.bodies))
    assert.near(math.sin(1), select(2, map.bodies.B2.mesh:bounds()).z, 1e-15)
  end)

  it("may have a byte order mark, or be in Shift-JIS", function()
    local form = 'return { markers = { ["%s"] = { position = { 0, 0, 0 } } } }\r\n'
    assert.is_not_nil(select(2, load("\xef\xbb\xbf" .. form:format "表")).markers["表"])
    assert.is_not_nil(select(2, load(form:format "\x95\x5c")).markers["表"])
  end)

  for _, case in ipairs {
    { "\nreturn {", "a.map.lua:2: unexpected symbol near <eof>" },
    { "\n\nerror 'no'", "a.map.lua:3: no" },
    { "\nlocal t = ('x'):rep {}", "a.map.lua:2: bad argument" },
    { "local meshes = {}", "a.map.lua: it must return a table, not nil" },
    { "return { meshs = {} }", "a.map.lua: unknown option 'meshs' (did you mean 'meshes'?)" },
    { "return { meshes = { file = 'town.obj' } }", "a.map.lua: 'meshes' must be a list" },
    { "return { meshes = { { file = 'town.obj' }, {} } }", "a.map.lua: meshes[2]: give either 'file' or 'box'" },
    { "return { meshes = { { file = 'town.obj', scale = 0 } } }", "a.map.lua: meshes[1]: 'scale' must be at least" },
    { "return { meshes = { { file = 'a.map.lua' } } }", "meshes[1]: 'file' cannot be another map file" },
    { "return { meshes = { { file = 'gone.obj' } } }", "gone.obj: No such file or directory" },
    { "return { meshes = { { box = { min = {1,1,1}, max = {0,0,0} } } } }", "meshes[1].box: 'min' must nowhere" },
    { "return { markers = { a = { position = { 0, 0/0, 0 } } } }", "a.map.lua: markers.a: 'position" },
    { "return { materials = { wood = { hardnes = 1 } } }", "a.map.lua: materials.wood: unknown" },
    { "return { materials = { wood = { color = 'brwn' } } }", "a.map.lua: materials.wood: " },
  } do
    it("says " .. case[2], function() assert.matches(case[2], problem(case[1]), 1, true) end)
  end
end)

describe("a map file's sandbox", function()
  it("has no way to files, processes, loaders, error handlers, metatables or patterns", function()
    local _, map = load [[
      local found = { io, os, require, load, loadfile, dofile, package, debug, coroutine, _G, print, collectgarbage,
        pcall, xpcall, setmetatable, getmetatable, rawset, string.dump, string.find, ("").match, ("").gsub, ("").gmatch,
        math.random }
      return { markers = { a = { position = { 0, 0, 0 }, properties = { is_bare = next(found) == nil } } } }]]
    assert.is_true(map.markers.a.properties.is_bare)
    assert.matches("a map file only returns data, and has no 'os'", problem "os.exit()")
  end)

  it("cannot change the strings of its host", function()
    load "string.upper = nil; return {}"
    assert.are.equal("A", ("a"):upper())
  end)

  it("refuses compiled code", function()
    assert.matches("binary chunk", problem(string.dump(function() end)))
  end)

  for _, case in ipairs {
    { "a loop", "\nwhile true do end", "a.map.lua:2: passed the" },
    { "a large string", "local s = ('x'):rep(1e9)", "memory limit of 64 MB" },
    { "a growing string", "local s = 'x' while true do s = s .. s end", "memory limit of 64 MB" },
    { "recursion", "local function f() return 1 + f() end f()", "a.map.lua:" },
    { "repeating nothing", "error(#(''):rep(1 << 62))", "a.map.lua:1: 0" },
    { "a table that holds itself", "local t = {} t.meshes = t return t", "hold themselves" },
    { "a table that doubles", "local t = {} for _ = 1, 30 do t = { t, t } end return t", "memory limit" },
    { "a function among the data", "return { meshes = { type } }", "holds a function" },
  } do
    it("stops " .. case[1], function() assert.matches(case[3], problem(case[2]), 1, true) end)
  end

  it("stops a shift of a list that only claims to be long", function()
    local items = {}
    for power = 0, 50 do
      items[#items + 1] = ("[%d] = 1"):format(1 << power)
    end
    assert.matches("too long", problem(("table.insert({ %s }, 1, 1)"):format(table.concat(items, ", "))))
  end)

  it("refuses to multiply a mesh past the limit", function()
    local text = "local m = {} for i = 1, 9000 do m[i] = { file = 'a.pgm' } end return { meshes = m }"
    local contents = { ["a.map.lua"] = text, ["a.pgm"] = "P5 100 100 255\n" .. ("x"):rep(10000) }
    assert.matches("passes the limit of 50000000 triangles", maps.problem("a.map.lua", contents))
  end)

  it("does not wait on a pipe", function()
    local folder <close> = shell.folder { ["a.map.lua"] = "return { meshes = { { file = 'pipe.obj' } } }" }
    folder:shell "mkfifo pipe.obj"
    local world = carom.world()
    assert.matches("not an ordinary file", select(2, pcall(world.load, world, folder:path "a.map.lua")))
  end)
end)

describe("what a designer puts on an object", function()
  local function object(name, node)
    return range.with(cube(name), { node = node })
  end

  it("reaches its body and its region", function()
    local _, map = maps.load("a.glb", export.glb {
      object("Door", { translation = { 5, 1, 0 }, extras = { locked = true, speed = 2 } }),
      object("Trigger_capture.001", { translation = { 9, 0, 0 }, extras = { team = "red" } }),
      object("pond", { extras = { classname = "func_water" } }),
    }, { scale = 2, position = { 0, 100, 0 } })
    assert.are.same({ "Door", "pond" }, maps.names(map.bodies))
    assert.are.equal(carom.vec3(10, 2, 0), map.bodies.Door.pivot)
    assert.are.same({ locked = true, speed = 2 }, map.bodies.Door.properties)
    local region = map.regions["Trigger_capture.001"]
    assert.are.same({ carom.vec3(18, 100, 0), carom.vec3(20, 102, 2) }, { region.mesh:bounds() })
    assert.are.same({ team = "red" }, region.properties)
    assert.are.same({ "render", "water" }, { maps.layers(map.bodies.pond), map.regions.pond.properties.liquid })
  end)

  it("keeps only the finest level of detail", function()
    local _, map = maps.load("a.glb", export.glb { cube "Rock_LOD1", cube "Rock_LOD0", cube "Tree_LOD2" })
    assert.are.same({ "Rock_LOD0", "Tree_LOD2" }, maps.names(map.bodies))
    assert.matches("left out 'Rock_LOD1'", map.warnings[1])
  end)

  it("makes spawns, pickups and objectives of empties, but not of one that only holds spawns", function()
    local objects = { cube "floor" }
    for number, name in ipairs { "Spawns", "spawn_a", "weapon_spawn", "red_flag", "enemy_spawner", "flagpole" } do
      objects[number + 1] = { name = name, node = { children = name == "Spawns" and { 2 } or nil } }
    end
    local kinds = {}
    for _, marker in ipairs(select(2, maps.load("a.glb", export.glb(objects, { [3] = true }))).markers) do
      kinds[marker.name] = marker.kind
    end
    assert.are.same({ spawn_a = "spawn", weapon_spawn = "pickup", red_flag = "objective" }, kinds)
  end)
end)

describe("a map's player", function()
  it("is the default actor, under a map file's section", function()
    local world, map = maps.load("a.map.lua", "return { player = { radius = 0.3, speed = 7 } }")
    local plain, player = world:actor(), world:spawn({ position = { 1, 2, 3 }, yaw_deg = 30 }, map.player)
    assert.are.same({ carom.vec3(1, 2, 3), 30 }, { player.position, player.yaw_deg })
    for key in pairs(map.player) do
      assert.are.equal(({ radius = 0.3, speed = 7 })[key] or plain[key], player[key])
    end
    assert.matches("a.map.lua: player: .*radius", problem "return { player = { radius = -1 } }")
    assert.error_matches(function() world:spawn(map.markers.nowhere) end, "world:spawn: 'marker' must be a table")
  end)
end)

describe("a map file's accept", function()
  it("moves with the map", function()
    local text = 'return { accept = { { kind = "leak", position = { 1, 0, 0 } } } }'
    local folder <close> = shell.folder { ["a.map.lua"] = text }
    local map = require("carom.maps").read(folder:path "a.map.lua", { position = { 0, 5, 0 } })
    assert.are.same({ { kind = "leak", position = carom.vec3(1, 5, 0), radius = 1 } }, map.accepted)
  end)
end)

describe("world:load", function()
  it("leaves the world as it was when a later part fails", function()
    local layers = {}
    for at = 1, 32 do
      layers[at] = ("'layer%d'"):format(at)
    end
    for _, bad in ipairs {
      "{ file = 'gone.obj' }",
      ("{ file = 'town.obj', layers = { %s } }"):format(table.concat(layers, ",")),
    } do
      local text = ("return { meshes = { { file = 'town.obj' }, %s }, materials = { a = {} } }"):format(bad)
      local folder <close> = shell.folder { ["a.map.lua"] = text, ["town.obj"] = TOWN }
      local world = carom.world()
      local before = world:hash()
      assert.is_false(pcall(world.load, world, folder:path "a.map.lua"))
      assert.is_nil(from_above(world, 0.5))
      assert.are.equal(before, world:hash())
    end
  end)

  it("keeps what a file marks as not drawn off the render layer", function()
    local text = export.obj { cube "wall-colonly_Cube.001", cube "wall" }
    local _, map = maps.load("a.obj", text, { layers = { "render" } })
    assert.are.same({ "wall" }, maps.names(map.bodies))
  end)

  it("names the option for a map that looks too large or lies on its side", function()
    local text = export.obj { export.box("hall", "stone", { 0, 0, 0 }, { 4000, 3000, 400 }) }
    local _, map = maps.load("a.obj", text)
    assert.matches("--scale 0.01", map.warnings[1], 1, true)
    assert.matches("--up z", map.warnings[2], 1, true)
    assert.are.same({}, select(2, maps.load("a.obj", text, { scale = 0.01, up = "z" })).warnings)
  end)

  it("says what to do with a format that it does not read", function()
    assert.matches("export it from 3ds Max", maps.problem("a.max", "?"))
    assert.matches("it reads .map.lua, .obj", maps.problem("a.txt", "?"))
  end)

  it(
    "suggests the option that was meant",
    function()
      assert.matches(
        "world:load: unknown option 'layer' (did you mean 'layers'?)",
        maps.problem("a.obj", TOWN, { layer = "a" }),
        1,
        true
      )
    end
  )
end)
