-- What the games of the Quake family add to brushes: contents, curves, placed files, players, and the compiled .bsp.
local carom = require "carom"
local descriptions = require "carom.maps"
local files = require "carom.files"
local maps = require "support.maps"
local quake = require "support.quake"
local shell = require "support.shell"

local ALL, cube, entity, worldspawn = quake.ALL, quake.cube, quake.entity, quake.worldspawn
local UNSEEN, CLIP, DRAWN = "ground shot wall", "ground wall", "render"
local SAMPLES = os.getenv "CAROM_SAMPLES"

local function read(name, contents, options)
  local folder <close> = shell.folder(type(contents) == "table" and contents or { [name] = contents })
  return descriptions.read(folder:path(name), options)
end

-- Each row is { texture, layers, flags =, liquid = }, and is tried as a cube of its own. Returns the map.
local function check_contents(game, rows, other_files)
  local cubes, contents = { cube(-2, "base/stone") }, other_files or {}
  for number, row in ipairs(rows) do
    cubes[number + 1] = cube(2 * number, row[1], row.flags)
  end
  contents["maps/a.map"] = ("// Game: %s\n"):format(game) .. worldspawn(table.unpack(cubes))
  local world, map = maps.load("maps/a.map", contents)
  for number, row in ipairs(rows) do
    local liquid
    for _, region in ipairs(map.regions) do
      liquid = region.min.x == 2 * number and region.properties.liquid or liquid
    end
    assert.are.same({ row[1], row[2], row.liquid }, { row[1], quake.layers_at(world, 2 * number), liquid })
  end
  return map
end

describe("contents", function()
  it("go by name in Quake", function()
    local map = check_contents("Quake", {
      { "clip", CLIP }, { "skip", UNSEEN }, { "hint", "" }, { "hintskip", "" }, { "sky1", ALL }, { "clipboard", ALL },
      { "*water0", DRAWN, liquid = "water" }, { "*lava1", DRAWN, liquid = "lava" }, { "water1", ALL },
      { "*slimeskip", "", liquid = "slime" },
    })
    assert.are.same({}, map.warnings)
  end)

  it("go by name in Half-Life", function()
    check_contents("Half-Life", {
      { "CLIP", CLIP }, { "NULL", UNSEEN }, { "SKIP", UNSEEN }, { "AAATRIGGER", "" }, { "{fence", ALL },
      { "!water", DRAWN, liquid = "water" }, { "!slime2", DRAWN, liquid = "slime" },
    })
  end)

  it("go by flags in Quake 2, and by name where a face has none", function()
    check_contents("Quake 2", {
      { "e1u1/a", CLIP, flags = "65536 0 0" }, { "e1u1/b", "", flags = "131072 0 0" },
      { "e1u1/c", DRAWN, flags = "8 0 0", liquid = "lava" }, { "e1u1/d", DRAWN, flags = "16 0 0", liquid = "slime" },
      { "e1u1/e", DRAWN, flags = "32 0 0", liquid = "water" }, { "e1u1/f", DRAWN, flags = "64 0 0" },
      { "e1u1/g", ALL, flags = "2 16 0" }, { "e1u1/h", "", flags = "0 256 0" }, { "e1u1/i", UNSEEN, flags = "1 128 0" },
      { "e1u1/j", ALL, flags = "134217728 0 0" }, { "e1u1/clip", ALL, flags = "1 0 0" }, { "e1u1/clip", CLIP },
      { "e1u1/skip", "" }, { "e1u1/water4", DRAWN, liquid = "water" },
    })
  end)

  it("are a guess in Quake 3 without its shaders, and one warning says so", function()
    local rows = {
      { "common/weapclip", UNSEEN }, { "common/caulk", UNSEEN }, { "liquids/calm", DRAWN, liquid = "water" },
      { "sfx/hellfog", "" }, { "skies/fog", ALL }, { "base/water_pipe", ALL }, { "base/a", ALL, flags = "65536 0 0" },
    }
    for name in ("clip playerclip full_clip metalclip"):gmatch "%S+" do
      rows[#rows + 1] = { "common/" .. name, CLIP }
    end
    local tools = "botclip monsterclip donotenter clusterportal areaportal nodrop nobuild lightgrid hint subtlehint"
    for name in (tools .. " skip nodraw"):gmatch "%S+" do
      rows[#rows + 1] = { "common/" .. name, "" }
    end
    local map = check_contents("Quake 3", rows)
    assert.are.equal(1, #map.warnings)
    assert.matches("found no shader .* guess", map.warnings[1])
  end)

  it("come from Quake 3's shaders, which win over names", function()
    local script = [[
      textures/base/grate { surfaceparm playerclip { map a.tga surfaceparm water } }
      // textures/base/wall { surfaceparm nonsolid }
      /* textures/base/wall { surfaceparm nonsolid } */
      Textures/Base/Beam
      {
        surfaceParm NonSolid // a comment with a }
      }
      textures/base/goo { surfaceparm slime }
      textures/base/mist { surfaceparm fog }
      textures/common/clip { surfaceparm nodraw }
      textures/liquids/ice { surfaceparm slick }]]
    local map = check_contents("Quake 3", {
      { "base/grate", "ground render wall" }, { "base/wall", ALL }, { "base/beam", DRAWN }, { "base/mist", "" },
      { "base/goo", DRAWN, liquid = "slime" }, { "common/clip", UNSEEN }, { "liquids/ice", ALL },
    }, {
      ["scripts/z.shader"] = "\xef\xbb\xbf" .. script:gsub("\n", "\r\n"),
      ["scripts/old.shader"] = "textures/base/beam { }",
      ["scripts/shaderlist.txt"] = "z",
    })
    assert.are.same({}, map.warnings)
  end)

  it("warn of a shader that the scripts lack, and of a script that is cut short", function()
    local map = check_contents("Quake 3", { { "common/clip", CLIP } }, { ["scripts/a.shader"] = "textures/a { cull" })
    assert.matches("a.shader ends within a shader", map.warnings[1])
    assert.matches("found no shader for common/clip", map.warnings[2])
  end)

  it("let shots through a sky that spreads across the level within another, unless its shader is known", function()
    local function first_hit(layer, others)
      local contents = others or {}
      contents["maps/a.map"] = worldspawn(
        quake.box({ -20, 0, -20 }, { -19, 20, 20 }, "skies/night"),
        quake.box({ -20, 20, -20 }, { 20, 21, 20 }, "skies/night"),
        layer
      )
      return maps.load("maps/a.map", contents):raycast({ 0, 1, 0 }, { 0, 30, 0 }).point.y
    end
    local clouds = quake.box({ -19, 15, -19 }, { 19, 16, 19 }, "mine/clouds2")
    assert.are.equal(20, first_hit(clouds))
    assert.are.equal(15, first_hit(clouds, { ["scripts/a.shader"] = "textures/mine/clouds2 { }" }))
    assert.are.equal(15, first_hit((clouds:gsub("mine/clouds2", "common/caulk", 1))))
    assert.are.equal(15, first_hit((clouds:gsub("clouds2", "skylight"))))
    assert.are.equal(15, first_hit(quake.box({ -4, 15, -4 }, { 4, 16, 4 }, "skies/day")))
    assert.are.equal(5, first_hit(quake.box({ -19, 5, -19 }, { 19, 6, 19 }, "skies/day")))
  end)

  it("are not changed by a game's own keys `layers` and `material`", function()
    local world = maps.load("a.map", worldspawn(cube(-2)) .. entity({ classname = "func_group", layers = 6 }, cube(0))
      .. entity({ classname = "func_breakable", material = 2 }, cube(2, "crate"))
      .. entity({ classname = "func_wall", layers = "shot" }, cube(4)))
    assert.are.same({ ALL, "shot" }, { quake.layers_at(world, 0), quake.layers_at(world, 4) })
    assert.are.equal("crate", world:raycast({ 2.5, 2, 0.5 }, { 2.5, 0, 0.5 }).material)
  end)

  it("go by the first face in Quake 3, and are drawn if any face is", function()
    local decal = cube(0, "common/nodraw"):gsub("common/nodraw( 0 0 0 1 1\n})", "base/sign%1")
    local wall = cube(2, "common/caulk"):gsub("common/caulk( 0 0 0 1 1\n})", "base/wall%1")
    local grate = cube(4, "common/nodraw"):gsub("common/nodraw", "base/grate", 1)
    local world = maps.load("a.map", worldspawn(decal, wall, grate))
    for x, layers in pairs { [0] = DRAWN, [2] = ALL, [4] = ALL } do
      assert.are.equal(layers, quake.layers_at(world, x))
    end
  end)

  it("yield to the class of their entity", function()
    local world, map = maps.load(
      "a.map",
      worldspawn(cube(0))
        .. entity({ classname = "func_areaportal" }, cube(2))
        .. entity({ classname = "func_detail", _omitbrushes = 1 }, cube(4))
        .. entity({ classname = "func_water", skin = -4 }, cube(6))
        .. entity({ classname = "func_ladder" }, cube(8))
    )
    for x, layers in pairs { [2] = "", [4] = "", [6] = DRAWN, [8] = "" } do
      assert.are.equal(layers, quake.layers_at(world, x))
    end
    assert.are.same({ "func_ladder", "slime" }, maps.names(map.regions))
    assert.are.same({}, maps.names(map.markers))
  end)
end)

-- An arch along Y whose top is z = height * (1 - (x / 128)^2), from y = `from` to `to`.
local function arch(from, to, height, far_height)
  local columns = {}
  for column, x in ipairs { -128, 0, 128 } do
    local near, far = x == 0 and 2 * height or 0, x == 0 and 2 * (far_height or height) or 0
    columns[column] = { { x, from, near }, { x, (from + to) / 2, (near + far) / 2 }, { x, to, far } }
  end
  return columns
end

describe("a patch", function()
  it("is solid, and within a centimetre of its curve", function()
    local world = maps.load("a.map", worldspawn(quake.patch(arch(0, 64, 96))))
    for x = -3.9, 3.9, 0.13 do
      local hit = world:raycast({ x, 9, -1 }, { x, -1, -1 })
      assert.near(0, (hit.point.y - 3 * (1 - (x / 4) ^ 2)) * hit.normal.y, 0.01)
      assert.is_true(hit.front)
    end
  end)

  it("follows a saddle, whose rows and columns are all straight", function()
    local columns = {}
    for u = -1, 1 do
      columns[u + 2] = { { 128 * u, -128, -64 * u }, { 128 * u, 0, 0 }, { 128 * u, 128, 64 * u } }
    end
    local world = maps.load("a.map", worldspawn(quake.patch(columns)))
    assert.near(2 * 0.3 * 0.55, world:raycast({ 1.2, 9, -2.2 }, { 1.2, -9, -2.2 }).point.y, 0.01)
  end)

  it("meets a finer neighbour without a crack", function()
    local world = maps.load("a.map", worldspawn(quake.patch(arch(-64, 0, 3)), quake.patch(arch(0, 64, 3, 400))))
    for x = -3.9, 3.9, 0.13 do
      local near, far = world:raycast({ x, 9, 1e-7 }, { x, -1, 1e-7 }), world:raycast({ x, 9, -1e-7 }, { x, -1, -1e-7 })
      assert.near(near.point.y, far.point.y, 1e-5)
    end
  end)

  it("may fold into a point, and is skipped with a warning if its size is even", function()
    local cone = arch(0, 64, 96)
    cone[1][3], cone[2][3], cone[3][3] = { 0.1, 64, 0 }, { 0.1, 64, 0 }, { 0.1, 64, 0 }
    local even = arch(0, 64, 96)
    even[3] = nil
    local _, warnings = maps.mesh("a.map", worldspawn(quake.patch(even), quake.patch(cone)))
    assert.are.equal(2, #warnings)
    assert.matches("skipped the patch on line 3", warnings[1])
  end)

  it("is refused when it is cut short, or too large", function()
    local text = worldspawn(quake.patch(arch(0, 64, 96)))
    for length = 30, #text - 2, 7 do
      assert.matches("^a.map:%d+: expected", maps.problem("a.map", text:sub(1, length)))
    end
    assert.matches("the limit is 129", maps.problem("a.map", (text:gsub("%( 3 3", "( 99999 3"))))
  end)
end)

describe("a map that places other files", function()
  local function bounds_of(body)
    local min, max = body.mesh:bounds()
    return { { min:unpack() }, { max:unpack() } }
  end

  it("scales, turns and moves an external map, and gives it its new class", function()
    local world, map = maps.load("maps/a.map", {
      ["maps/a.map"] = worldspawn(cube(0)) .. entity {
        classname = "misc_external_map", _external_map = "parts\\beam.map", _external_map_classname = "func_door",
        _external_map_angle = 90, _external_map_scale = "2 1 1", origin = "320 0 64",
      },
      ["maps/parts/beam.map"] = worldspawn(cube(0), cube(4, "hint")) .. entity { classname = "light" },
    })
    assert.are.same({ { 10, 2, -2 }, { 11, 3, 0 } }, bounds_of(map.bodies.func_door))
    assert.are.same({ {}, {} }, { maps.names(map.markers), map.warnings })
    assert.is_true(world:raycast({ 10.5, 9, -1 }, { 10.5, 0, -1 }).front)
  end)

  it("draws a model, makes it solid only on request, and names what it cannot read", function()
    local function model(path, x, flags)
      return entity { classname = "misc_model", model = path, origin = x .. " 0 0", modelscale = 2, spawnflags = flags }
    end
    local world, map = maps.load("maps/a.map", {
      ["maps/a.map"] = worldspawn(cube(0)) .. model("models/top.obj", 64, 0) .. model("models/top.obj", 128, 2)
        .. model("models/lamp.lwo", 0, 0) .. model("models/lamp.lwo", 0, 0) .. model("models/gone.obj", 0, 0),
      ["models/top.obj"] = "v 0 16 0\nv 0 16 16\nv 16 16 16\nv 16 16 0\nf 1 2 3 4\n",
    })
    assert.are.same({ DRAWN, ALL }, { quake.layers_at(world, 2), quake.layers_at(world, 4) })
    assert.are.equal(2, #map.warnings)
    assert.matches("'models/lamp.lwo', which the entity on line %d+ and 1 more", map.warnings[1])
    assert.matches("gone.obj", map.warnings[2])
  end)

  it("names the models that only the game places", function()
    local _, map = maps.load("a.map", worldspawn(cube(0)) .. entity { classname = "misc_gamemodel", model = "a.zym" }
      .. entity({ classname = "func_door", model2 = "b.md3" }, cube(2))
      .. entity { classname = "env_glow", model = "c.spr" })
    assert.matches("as it runs: a.zym, b.md3$", map.warnings[1])
  end)

  it("does not follow a map that places itself", function()
    local text = worldspawn(cube(0)) .. entity { classname = "misc_external_map", _external_map = "a.map" }
    assert.are.equal(24, maps.mesh("a.map", text):triangle_count())
  end)
end)

describe("a game", function()
  it("is named where its maps are not read", function()
    assert.matches("^a.map:1: this is a map of Doom 3", maps.problem("a.map", "Version 2\n" .. worldspawn()))
  end)

  it("is told from TrenchBroom's comment, or else from what the map holds", function()
    for expected, texts in pairs {
      quake = { worldspawn(cube(0)), "// Game: Quake\n" .. worldspawn(cube(0, "null")) },
      halflife = { worldspawn(cube(0, "!water")), entity({ wad = "c:\\valve\\halflife.wad" }, cube(0)) },
      quake2 = { worldspawn(cube(0, "e2u3/floor")), worldspawn(cube(0, "own/floor", "1 0 0")) },
      quake3 = { worldspawn(cube(0, "own/floor", "134217728 0 0")), worldspawn(quake.patch(arch(0, 64, 9), "a")) },
      other = { "\r\n// Game: Generic\r\n" .. worldspawn(cube(0)) },
    } do
      for _, text in ipairs(texts) do
        local game = descriptions.game_of(read("a.map", text))
        assert.are.same({ expected, expected ~= "other" }, { game.name, game.is_sealed })
      end
    end
  end)

  it("has its own player, which world:spawn puts on a marker", function()
    local floor = quake.box({ -9, -1, -9 }, { 9, 0, 9 })
    local start = entity { classname = "info_player_start", origin = "32 0 36", angle = 180 }
    local world, map = maps.load("a.map", worldspawn(floor) .. start, { game = "halflife" })
    local player = world:spawn(map.markers.info_player_start, map.player)
    assert.are.same({ carom.vec3(1, 0, 0), 90 }, { player.position, player.yaw_deg })
    assert.are.same({ 0.5, 2.25, 0.5625, 10 }, { player.radius, player.height, player.step_height, player.speed })
    world:step()
    player:jump(player.jump_speed)
    world:step(20)
    assert.near(45 / 32, player.position.y, 0.01)
    assert.are.equal(3.5, select(2, maps.load("a.map", worldspawn(floor), { scale = 2 })).player.height)
  end)

  it("drops its pickups to the floor, from their middles", function()
    local text = worldspawn(quake.box({ -9, -1, -9 }, { 9, 0, 9 }))
      .. entity { classname = "item_health", origin = "0 0 320" }
      .. entity { classname = "weapon_shotgun", origin = "0 0 320", spawnflags = 1 }
    for game, places in pairs { quake = { 0.5, 0.5, -0.5, 0, 0.5, 0 }, quake3 = { 0, 0.5, 0, 0, 10, 0 } } do
      local markers = select(2, maps.load("a.map", text, { game = game })).markers
      assert.near(0, markers[1].rests_at:distance { table.unpack(places, 1, 3) }, 1e-9)
      assert.near(0, markers[2].rests_at:distance { table.unpack(places, 4, 6) }, 1e-9)
    end
  end)

  it("has spawns, pickups and objectives, whatever their names", function()
    local kinds = {
      info_player_deathmatch = "spawn", team_CTF_redplayer = "spawn", team_CTF_bluespawn = "spawn",
      info_player_intermission = false, trigger_relay = false, info_null = false, item_botroam = false,
      weapon_nailgun = "pickup", item_health = "pickup", team_CTF_redflag = "objective", item_key1 = "objective",
    }
    local text = worldspawn(cube(0))
    for classname in pairs(kinds) do
      text = text .. entity { classname = classname, targetname = "spawn_wave", origin = "0 0 24" }
    end
    for _, marker in ipairs(select(2, maps.load("a.map", text)).markers) do
      local kind = kinds[marker.properties.classname]
      assert.are.same({ kind, kind == "spawn" and 0 or 0.75 }, { marker.kind or false, marker.position.y })
    end
  end)
end)

describe("a map's description", function()
  it("leads from a triangle to its brush's line, and from a point to the editor's coordinates", function()
    local text = worldspawn(cube(0), cube(2, "clip"), (cube(4):gsub("stone", "wood", 2)), cube(6))
    local map = read("a.map", text, { scale = 2, rotation_deg = { 10, 90, 30 }, position = { 5, 6, 7 } })
    local lines = {}
    for _, triangle in ipairs { 1, 12, 13, 24, 25, 36 } do
      lines[#lines + 1] = select(2, descriptions.origin_of(map.parts[1], triangle))
    end
    assert.are.same({ 3, 3, 19, 19, 27, 27 }, lines)
    assert.are.same({ false, true }, { map.parts[1].is_declared, map.parts[2].is_declared })
    local lamp = entity { classname = "light", origin = "16 48 80" }
    map = read("a.map", text .. lamp, { scale = 2, rotation_deg = { 10, 90, 30 }, position = { 5, 6, 7 } })
    assert.near(0, descriptions.to_editor(map, map.markers[1].position):distance { 16, 48, 80 }, 1e-9)
  end)

  it("gives a brush entity its keys, and its origin brush for a pivot", function()
    local fan = entity({ classname = "func_rotating", speed = 90 }, cube(2), cube(6, "origin"))
    local _, map = maps.load("a.map", worldspawn(cube(0)) .. fan, { scale = 2 })
    assert.are.equal(carom.vec3(13, 1, 1), map.bodies.func_rotating.pivot)
    assert.are.equal("90", map.bodies.func_rotating.properties.speed)
  end)
end)

describe("a compiled map", function()
  local STONE = { "textures/base/stone", 1 }
  local function block(x, shader)
    return { min = { 32 * x, -32, 0 }, max = { 32 * x + 32, 0, 32 }, shader = shader }
  end
  local function level()
    local points, columns = {}, arch(512, 576, 96)
    for at = 0, 8 do
      points[at + 1] = columns[at % 3 + 1][at // 3 + 1]
    end
    local entities = worldspawn()
      .. entity { classname = "func_door", model = "*1", origin = "320 0 0" }
      .. entity { classname = "trigger_push", model = "*2" }
      .. entity { classname = "misc_model", model = "models/statue.md3" }
    return quake.bsp(entities, {
      {
        block(0, STONE), block(2, { "textures/a", 0x10000, 0x80 }), block(4, { "textures/b", 32 }),
        block(6, { "textures/common/clip", 1, 0x80 }), block(8, { "textures/c", 0x400000, 0x80 }),
        { points = points, width = 3, shader = STONE },
        { points = { { 448, 0, 32 }, { 512, 0, 32 }, { 448, -64, 32 } }, shader = { "models/statue", 1 } },
      },
      { block(0, STONE) },
      { block(12, { "textures/common/trigger", 1, 0x80 }) },
    })
  end

  it("holds brushes and patches with their true contents, models, and entities", function()
    local world, map = maps.load("a.bsp", level())
    local found = {}
    for x = 0, 14, 2 do
      found[#found + 1] = quake.layers_at(world, x)
    end
    assert.are.same({ ALL, CLIP, DRAWN, UNSEEN, "", ALL, "", DRAWN }, found)
    local hit = world:raycast({ 0, 9, -17 }, { 0, 0, -17 })
    assert.near(3, hit.point.y, 1e-9)
    assert.are.same({ true, "base/stone" }, { hit.front, hit.material })
    assert.is_true(world:raycast({ 14.5, 2, 0.5 }, { 14.5, 0, 0.5 }, { layer = "render" }).front)
    assert.are.same({ "trigger_push", "water" }, maps.names(map.regions))
    assert.are.same({ carom.vec3(10, 0, 0), {} }, { map.bodies.func_door.pivot, map.warnings })
  end)

  it("is refused when it is cut short, is for another game, or refers to what it lacks", function()
    local bytes = level()
    for length = 1, #bytes - 1, 97 do
      assert.matches("^a.bsp: .* cut short", maps.problem("a.bsp", bytes:sub(1, length)))
    end
    assert.matches("this is for Quake 2: open the .map", maps.problem("a.bsp", "IBSP\38\0\0\0"))
    assert.matches("this is for Half%-Life", maps.problem("a.bsp", "\30\0\0\0\0\0\0\0"))
    assert.matches("refers to models that it does not hold", maps.problem("a.bsp", (bytes:gsub("%*2", "*9"))))
  end)
end)

describe("OpenArena's levels", function()
  if not SAMPLES then return pending "need CAROM_SAMPLES" end
  for path, share in pairs { ["dm8/oacmpdm8.bsp"] = 1, ["dm8/oacmpdm8.map"] = 0.97, ["ctf1/oacmpctf1.map"] = 0.97 } do
    it(path .. " gives its answers", function()
      local world, file, right, count = carom.world(), SAMPLES .. "/quake-levels/openarena-" .. path, 0, 0
      assert.are.equal(share < 1 and 1 or 0, #world:load(file).warnings)
      for line in assert(files.read(files.folder_of(file) .. "/answers.txt")):gmatch "\n([^\n]+)" do
        local numbers = {}
        for word in line:gmatch "%S+" do
          numbers[#numbers + 1] = tonumber(word)
        end
        local hit = world:raycast({ table.unpack(numbers, 1, 3) }, { table.unpack(numbers, 4, 6) })
        count = count + 1
        right = right + (math.abs((hit and hit.distance or -1) - (numbers[7] or -1)) <= 0.1 and 1 or 0)
      end
      assert.is_true(count > 0 and right >= share * count, ("%d of %d"):format(right, count))
    end)
  end
end)
