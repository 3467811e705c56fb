local carom = require "carom"
local rooms = require "support.rooms"
local shell = require "support.shell"

local box, between = rooms.box, rooms.between
local ROUNDS = tonumber(os.getenv "CAROM_ROUNDS") or 4
local STYLES = { "sheets", "abutting", "overlapping" }

local function of_kind(kind, findings)
  local found = {}
  for _, finding in ipairs(findings) do
    if finding.kind == kind then found[#found + 1] = finding end
  end
  return found
end

local function kinds_in(scene)
  local kinds = {}
  for number, finding in ipairs((rooms.audit(scene))) do
    kinds[number] = finding.kind
  end
  return kinds
end

local function leaks_in(scene)
  return #of_kind("leak", rooms.audit(scene))
end

local function with(scene, additions)
  for key, value in pairs(additions) do
    scene[math.type(key) and #scene + 1 or key] = value
  end
  return scene
end

local function hall(cuts, additions, roofless)
  local room = { half = { 5, 1.5, 4 }, style = "abutting", thickness = 0.3, roofless = roofless }
  return with(with(rooms.meshes(room, cuts), { spawn = { 0, -1.5, 0 } }), additions or {})
end

local function quad(x0, z0, x1, z1, y)
  local vertices = { { x0, y, z0 }, { x0, y, z1 }, { x1, y, z1 }, { x1, y, z0 } }
  return carom.mesh.new { vertices = vertices, faces = { { 1, 2, 3, 4 } } }
end

local function assert_finds_cracks(room, cuts, scene, label)
  local findings, world = rooms.audit(with(scene, rooms.meshes(room, cuts)))
  local leaks = of_kind("leak", findings)
  assert.is_true(#leaks <= #cuts, label .. ": too many leaks")
  for _, leak in ipairs(leaks) do
    assert.is_false(world:blocked(leak.from, leak.to + (leak.to - leak.from) * 10), label)
  end
  for _, cut in ipairs(cuts) do
    local center, nearest = rooms.turned(rooms.center_of(room, cut), scene.rotation_deg), math.huge
    for _, leak in ipairs(leaks) do
      nearest = math.min(nearest, leak.position:distance(center))
    end
    assert.is_true(nearest < (#leaks < #cuts and 3 or 1.2), ("%s: missed %s"):format(label, center))
  end
end

describe("the search for leaks", function()
  for _, style in ipairs(STYLES) do
    it("finds every crack in turned rooms of " .. style .. " pieces, and nothing in uncut ones", function()
      for seed = 1, ROUNDS do
        math.randomseed(seed)
        local room = rooms.random_room(style)
        local turn = { between(0, 360), between(0, 360), between(0, 360) }
        local axis = math.random(3)
        local cuts = { rooms.random_crack(room, axis, -1), rooms.random_crack(room, axis, 1) }
        assert_finds_cracks(room, cuts, { spawn = { 0, -0.5, 0 }, rotation_deg = turn }, "seed " .. seed)
        local uncut = with(rooms.meshes(room), { spawn = { 0, -0.5, 0 }, rotation_deg = turn })
        assert.are.same({}, kinds_in(uncut), "seed " .. seed)
      end
    end)

    it("finds a crack in a roofless yard of " .. style .. " pieces, but not its sky", function()
      for seed = 1, ROUNDS do
        math.randomseed(seed)
        local room, turn = with(rooms.random_room(style), { roofless = true }), { 0, between(0, 360), 0 }
        local axis = math.random(3)
        local cuts = { rooms.random_crack(room, axis, axis == 2 and -1 or 1) }
        assert_finds_cracks(room, cuts, { spawn = { 0, -room.half[2], 0 }, rotation_deg = turn }, "seed " .. seed)
        local crate = box({ 0.6, -room.half[2], -0.4 }, { room.half[1] - between(0.001, 0.2), -room.half[2] + 1, 0.4 })
        local uncut = with(rooms.meshes(room), { crate, spawn = { 0, -room.half[2], 0 }, rotation_deg = turn })
        assert.are.same({}, kinds_in(uncut), "seed " .. seed)
      end
    end)
  end

  it("finds a hairline crack 20 m from the spawn", function()
    local room = { half = { 20, 1.5, 3 }, style = "abutting", thickness = 0.2 }
    local cuts = { { axis = 1, sign = 1, -1.5, 1, 1.5, 1.002 } }
    assert_finds_cracks(room, cuts, { spawn = { 0, -1.5, 0 }, rotation_deg = { 0, 0, 0 } }, "hall")
  end)

  local CRACK = { axis = 1, sign = 1, 0, -3, 0.5, -2.999 }

  it("finds a crack around a corner, but not one in a room that is walled off", function()
    assert.are.same({ "leak" }, kinds_in(hall({ CRACK }, { box({ 2, -1.5, -4 }, { 2.2, 1.5, 3.2 }) })))
    assert.are.same({}, kinds_in(hall({ CRACK }, { box({ 2, -1.5, -4 }, { 2.2, 1.5, 4 }) })))
  end)

  it("gets down a passage as narrow as an actor, whichever way it runs", function()
    for seed = 1, ROUNDS do
      math.randomseed(seed)
      local turn = { between(0, 360), between(0, 360), between(0, 360) }
      local scene = hall({ CRACK }, { box({ 1, -1.5, -4 }, { 4, 1.5, 3.2 }), spawn = { 0, 0, 0 }, rotation_deg = turn })
      assert.are.same({ "leak" }, kinds_in(scene), "seed " .. seed)
    end
  end)

  it("finds a crack that only a shot can reach", function()
    local bars = { mesh = box({ 1, -1.5, -4 }, { 1.2, 1.5, 4 }), layers = { "wall" } }
    assert.are.equal(1, #of_kind("leak", rooms.audit(hall({ CRACK }, { bars }))))
  end)

  it("finds a crack behind a curtain that stops only shots", function()
    local curtain = { mesh = box({ 1, -1.5, -4 }, { 1.2, 1.5, 4 }), layers = { "shot", "render" } }
    assert.are.same({ "leak" }, kinds_in(hall({ CRACK }, { curtain })))
  end)

  it("finds the way between two sheets that overlap without touching", function()
    local scene = with(rooms.meshes { half = { 5, 1.5, 4 }, style = "sheets" }, { spawn = { 0, -1.5, 0 } })
    local half = scene[2]:transformed { scale = { 1, 1, 0.51 } }
    scene[2] = half:transformed { position = { 0, 0, 2 } }
    assert.are.same({ "leak" }, kinds_in(with(scene, { half:transformed { position = { -0.01, 0, -2 } } })))
  end)

  it("passes the drop between platforms", function()
    assert.are.same({}, kinds_in {
      box({ -7, -1, -5 }, { -3, 0, 5 }), box({ -1, -1, -5 }, { 3, 0, 5 }), box({ 5, -1, -5 }, { 9, 0, 5 }),
      spawn = { 0, 0, 0 },
    })
  end)

  it("reports a large hole once, unless it is an opening", function()
    for _, hole in ipairs { { axis = 1, sign = 1, -1, -1, 1, 1 }, { axis = 2, sign = 1, -1.5, 2, 1.5, 4.5 } } do
      assert.are.equal(1, leaks_in(hall { hole }))
      local opening = { min = { 1.9, -1.1, -1.6 }, max = { 5.4, 1.9, 1.6 } }
      assert.are.same({}, kinds_in(hall({ hole }, { openings = { opening } })))
    end
  end)

  it("takes an opening that just fits, on either face of the wall", function()
    local door = { axis = 1, sign = 1, -1.5, -1, 1, 1 }
    for _, x in ipairs { 5, 5.3 } do
      local openings = { { min = { x, -1.5, -1 }, max = { x, 1, 1 } } }
      for _, roofless in ipairs { false, true } do
        assert.are.same({}, kinds_in(hall({ door }, { openings = openings }, roofless)))
      end
    end
  end)

  it("finds a window and a breach in a roofless yard", function()
    assert.are.same({ "leak" }, kinds_in(hall({ { axis = 1, sign = 1, 0.2, 0, 0.8, 0.6 } }, {}, true)))
    assert.are.same({ "leak", "way_out" }, kinds_in(hall({ { axis = 1, sign = 1, -1.5, -1, 1.8, 1 } }, {}, true)))
  end)

  it("passes the sky over walls of any height, with a tower inside them", function()
    for seed = 1, ROUNDS do
      math.randomseed(seed)
      local function wall(x0, z0, x1, z1) return box({ x0, 0, z0 }, { x1, between(2, 9), z1 }) end
      assert.are.same({}, kinds_in {
        box({ -6, -1, -6 }, { 6, 0, 6 }), box({ 2, 0, 2 }, { 3, 15, between(3, 4.9) }),
        wall(-6, -6, -5, 6), wall(5, -6, 6, 6), wall(-5, -6, 5, -5), wall(-5, 5, 5, 6),
        spawn = { 0, 0, 0 }, rotation_deg = { 0, between(0, 90), 0 },
      }, "seed " .. seed)
    end
  end)

  it("passes open terrain, with the gaps between what stands on it", function()
    local terrain = carom.mesh.terrain { cells = 12, size = 24, height = 4, seed = 3 }
    local feet = carom.index.bvh(terrain):ground { 0, 100, 0 }.point
    local crates = { box({ 3, -4, 3 }, { 4, 6, 5 }), box({ 4.002, -4, 3 }, { 5, 6, 5 }) }
    crates[3], crates[4] = box({ 9, -4, -2 }, { 11, 6, 0 }), box({ 9, -4, 0.05 }, { 11, 6, 2 })
    assert.are.same({}, kinds_in(with({ terrain, spawn = feet }, crates)))
  end)
end)

describe("the other checks", function()
  it("find a spawn inside a solid, however many overlap there", function()
    local crate = { mesh = box({ -1, -1.5, -1 }, { 1, 1, 1 }), name = "crate" }
    local findings = rooms.audit(hall({}, { crate, box({ -0.5, -1.5, 0.2 }, { 3, 0.5, 2 }) }))
    assert.are.same({ 1, "spawn_in_solid", "spawn" }, { #findings, findings[1].kind, findings[1].marker })
    local sheets = rooms.meshes { half = { 5, 1.5, 4 }, style = "sheets" }
    assert.are.equal("crate", rooms.audit(with(sheets, { crate, spawn = { 0, -1.5, 0 } }))[1].object)
  end)

  it("find a spawn with no ground under it", function()
    assert.are.same({ "spawn_without_ground" }, kinds_in { quad(0, 0, 4, 4, 0), spawn = { 9, 0, 0 } })
  end)

  it("warn of ground that faces down, but not of ceilings", function()
    assert.are.same({ "ground_faces_down" }, kinds_in { quad(0, 0, 4, 4, 0), quad(4, 4, 8, 0, 0) })
    assert.are.same({}, of_kind("ground_faces_down", rooms.audit { quad(0, 0, 4, 4, 0), quad(0, 4, 4, 0, 3) }))
  end)

  it("warn once of a hole in the ground layer", function()
    local scene = { { mesh = quad(0, 0, 9, 9, 0), layers = { "shot", "render" } } }
    for _, tile in ipairs { { 0, 0, 9, 4 }, { 0, 5, 9, 9 }, { 0, 4, 4, 5 }, { 5, 4, 9, 5 } } do
      scene[#scene + 1] = { mesh = quad(tile[1], tile[2], tile[3], tile[4], 0), layers = { "ground" } }
    end
    assert.are.same({ "ground_hole" }, kinds_in(scene))
    assert.near({ 4.5, 0, 4.5 }, rooms.audit(scene)[1].position, 0.51)
  end)

  it("warn of doubled triangles, but not of copies on other layers", function()
    local floor = quad(0, 0, 4, 4, 0)
    assert.are.same({ "doubled" }, kinds_in { floor, floor })
    assert.are.same({}, kinds_in { { mesh = floor, layers = { "ground" } }, { mesh = floor, layers = { "render" } } })
  end)

  it("list each place of an object that has the fault", function()
    local both = carom.mesh.new {
      vertices = { { 0, 1, 0 }, { 0, 1, 1 }, { 1, 1, 1 }, { 1, 1, 0 }, { 3, 1, 3 }, { 3, 1, 4 }, { 4, 1, 3 } },
      faces = { { 1, 2, 3, 4 }, { 1, 2, 3, 4 }, { 5, 6, 7 }, { 5, 6, 7 } },
    }
    local found = of_kind("doubled", rooms.audit { quad(0, 0, 4, 4, 0), both })
    assert.are.same({ 2, 2, 1 }, { #found, found[1].triangles, found[2].triangles })
  end)

  it("warn where what is drawn and what blocks disagree", function()
    local function wall(layers) return { mesh = box({ 2, -1.5, -2 }, { 2.2, 1, 2 }), layers = layers } end
    assert.are.same({ "invisible_wall" }, kinds_in(hall({}, { wall { "wall", "shot" } })))
    assert.are.same({ "shoot_through_wall" }, kinds_in(hall({}, { wall { "render" } })))
    assert.are.same({}, kinds_in(hall({}, { wall { "render" }, wall { "wall", "shot" } })))
  end)
end)

describe("carom check", function()
  local function check(gap, ...)
    local map = ([[return { markers = { spawn = { position = { 2, 0, 2 } } }, meshes = {
      { box = { min = { 0, -1, 0 }, max = { 4, 0, 4 } } }, { box = { min = { 0, 3, 0 }, max = { 4, 4, 4 } } },
      { box = { min = { -1, 0, 0 }, max = { 0, 3, 4 } } }, { box = { min = { 4, 0, 0 }, max = { 5, 3, 4 } } },
      { box = { min = { 0, 0, -1 }, max = { 4, 3, 0 } } }, { file = "flat.obj" },
      { box = { min = { %g, 0, 4 }, max = { 4, 3, 5 } }, name = 'the "door"' } } }]]):format(gap)
    local flat = "o rug\nv 1 1 1\nv 1 1 2\nv 2 1 1\nv 3 1 1\nf 1 2 3\nf 1 3 4\n"
    local folder <close> = shell.folder { ["a.map.lua"] = map, ["flat.obj"] = flat }
    return folder:carom("check", "a.map.lua", ...)
  end

  it("passes a map that has only warnings", function()
    local result = check(0)
    assert.are.equal(0, result.status)
    assert.matches("^warning: Degenerate triangles\n  at .* in 'rug' %(1 triangle%)\n", result.out)
    assert.matches(": 0 errors, 1 warning\n$", result.out)
  end)

  it("fails a map that leaks, and shows the way out", function()
    local result = check(0.001)
    assert.are.equal(1, result.status)
    assert.matches("^error: Leaks.*\n  at { 0.00%d, [%d.]+, 4.%d+ } beside '", result.out)
    assert.matches("'\n    from { .* } to { .* }\n", result.out)
  end)

  it("writes JSON", function()
    local out = check(0.001, "--json").out
    assert.matches('\n  "errors": 1,\n  "findings": %[\n    {\n.*"from": %[.*"kind": "leak".*"version": 1', out)
  end)

  it("refuses what is no map", function()
    local folder <close> = shell.folder { ["a.lua"] = "" }
    assert.are.equal(2, folder:carom("check", "a.lua").status)
    assert.are.equal(2, folder:carom("check", "gone.obj").status)
  end)
end)
