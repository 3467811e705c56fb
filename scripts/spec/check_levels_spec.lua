-- `carom check` on levels as designers make them. check_spec.lua has its search for cracks and its odd surfaces.
local audit = require "carom.audit"
local carom = require "carom"
local maps = require "carom.maps"
local quake = require "support.quake"
local shell = require "support.shell"

local box = quake.box

local function marker(class, x, y, z, more)
  local keys = { classname = class, origin = ("%g %g %g"):format(32 * x, -32 * z, 32 * y) }
  for key, value in pairs(more or {}) do
    keys[key] = value
  end
  return quake.entity(keys)
end

local SPAWN = marker("info_player_start", 1, 0.75, 2)

-- The brushes of a room of that length, 4 m wide and 3 m high, whose least corner is the origin. Any can be replaced.
local function room(length, changed)
  local sides = {
    floor = box({ -1, -1, -1 }, { length + 1, 0, 5 }), roof = box({ -1, 3, -1 }, { length + 1, 3.5, 5 }),
    west = box({ -1, 0, 0 }, { 0, 3, 4 }), east = box({ length, 0, 0 }, { length + 1, 3, 4 }),
    north = box({ -1, 0, -1 }, { length + 1, 3, 0 }), south = box({ -1, 0, 4 }, { length + 1, 3, 5 }),
  }
  local text = ""
  for _, side in ipairs { "floor", "roof", "west", "east", "north", "south", "inside" } do
    text = text .. ((changed or {})[side] or sides[side] or "")
  end
  return quake.worldspawn(text)
end

-- Returns the audit, and the kinds of its findings.
local function examine(text, name)
  local folder <close> = shell.folder { [name or "a.map"] = text }
  local result, kinds = audit.run(carom.world(), maps.read(folder:path(name or "a.map"))), {}
  for number, finding in ipairs(result.findings) do
    kinds[number] = finding.kind
  end
  return result, table.concat(kinds, " ")
end

local function kinds_in(text, name)
  return (select(2, examine(text, name)))
end

local function roof_with_hole(length, from, to)
  return box({ -1, 3, -1 }, { from, 3.5, 5 }) .. box({ to, 3, -1 }, { length + 1, 3.5, 5 })
    .. box({ from, 3, -1 }, { to, 3.5, 1 }) .. box({ from, 3, 3 }, { to, 3.5, 5 })
end

local function assert_within(min, max, point)
  for at, value in ipairs { point:unpack() } do
    assert.is_true(value >= min[at] and value <= max[at], ("%s is out of place"):format(point))
  end
end

describe("a leak", function()
  local function sealed_world(text)
    local folder <close> = shell.folder { ["a.map"] = text }
    local world = carom.world()
    world:load(folder:path "a.map")
    return world
  end

  it("is at its hole, and not at the mouth of a recess beyond that", function()
    local samples, lines = os.getenv "CAROM_SAMPLES", {}
    if not samples then return pending "needs CAROM_SAMPLES" end
    for line in io.lines(samples .. "/quake-levels/openarena-ctf1/oacmpctf1.map") do
      lines[#lines + 1] = line
    end
    -- A ramp that reaches from x = -64 to -52, with 6 m of the level's underside beyond it.
    local result = examine(table.concat(lines, "\n", 1, 2276) .. "\n" .. table.concat(lines, "\n", 2284))
    assert.are.equal("leak", result.findings[1].kind)
    assert_within({ -65, -25, -4.5 }, { -51, -17, 7.5 }, result.findings[1].position)
  end)

  it("is reported once, at its hole, by a segment that the mended map stops", function()
    local result, kinds = examine(room(20, { roof = roof_with_hole(20, 16, 18) }) .. SPAWN)
    local leak = result.findings[1]
    assert.are.equal("leak", kinds)
    assert_within({ 16, 2.7, 1 }, { 18, 3.7, 3 }, leak.position)
    assert.is_true(sealed_world(room(20)):blocked(leak.from, leak.to))
    assert.is_false(result.level.world:blocked(leak.from, leak.to))
  end)

  it("is at the door that a player walks out of, and not out on the ledge", function()
    local east = box({ 6, 0, 0 }, { 7, 3, 1 }) .. box({ 6, 0, 3 }, { 7, 3, 4 }) .. box({ 6, 2.25, 1 }, { 7, 3, 3 })
    local outside = box({ 7, -1, -1 }, { 14, 0, 5 }) .. box({ 11, 0, -1 }, { 14, 3, 1 })
    local result, kinds = examine(room(6, { east = east, inside = outside }) .. SPAWN)
    assert.are.equal("leak way_out", kinds)
    assert_within({ 5.7, 0, 1 }, { 7.5, 2.25, 3 }, result.findings[1].position)
    assert.is_true(result.findings[1].from.x < 6)
    assert_within({ 5, -0.1, -1 }, { 9.5, 0.1, 5 }, result.findings[2].position)
  end)

  it("is found behind a door", function()
    local door = quake.entity({ classname = "func_door", angle = -1, health = 10 }, box({ 4, 0, 0 }, { 4.25, 3, 4 }))
    local result, kinds = examine(room(10, { roof = roof_with_hole(10, 7, 8) }) .. door .. SPAWN)
    assert.are.equal("leak", kinds)
    assert.is_false(result.level.world:blocked(result.findings[1].from, result.findings[1].to))
  end)

  it("is found round a corner, with the bounces that lead out", function()
    local lid = box({ -1, 4.5, -1 }, { 11, 5, 5 }) .. box({ -1, 3.5, -1 }, { 0, 4.5, 5 })
    local sides = box({ 0, 3.5, -1 }, { 11, 4.5, 0 }) .. box({ 0, 3.5, 4 }, { 11, 4.5, 5 })
    local roof = box({ -1, 3, -1 }, { 8, 3.5, 5 }) .. box({ 8.5, 3, -1 }, { 11, 3.5, 5 })
      .. box({ 8, 3, -1 }, { 8.5, 3.5, 1.5 }) .. box({ 8, 3, 2 }, { 8.5, 3.5, 5 })
    local result, kinds = examine(room(10, { roof = roof, inside = lid .. sides }) .. SPAWN)
    local leak = result.findings[1]
    assert.are.equal("indirect_leak", kinds)
    assert_within({ 7.5, 2.7, 1 }, { 9, 4.5, 2.5 }, leak.position)
    for number = 2, #leak.path, 2 do
      assert.is_false(result.level.world:blocked(leak.path[number - 1], leak.path[number]))
    end
    assert.is_true(leak.path[#leak.path].x > 11)
  end)

  it("is a missing roof where the game needs one, and otherwise the report says that there is none", function()
    local text = room(6, { roof = "" }) .. SPAWN
    local result, kinds = examine(text)
    assert.are.same({ "leak", false }, { kinds, result.is_roofless })
    assert_within({ 0, 2.4, 0 }, { 6, 3.8, 4 }, result.findings[1].position)
    result, kinds = examine("// Game: Generic\n" .. text)
    assert.are.same({ "", true }, { kinds, result.is_roofless })
    assert.matches("taken for roofless", result.notes[1])
  end)

  it("is at the top of a tall box of sky that has lost its lid", function()
    local walls = box({ -1, -1, -1 }, { 17, 0, 17 }) .. box({ -1, 0, 0 }, { 0, 24, 16 })
      .. box({ 16, 0, 0 }, { 17, 24, 16 }) .. box({ -1, 0, -1 }, { 17, 24, 0 })
      .. box({ -1, 0, 16 }, { 17, 24, 17 })
    local result, kinds = examine(quake.worldspawn(walls) .. SPAWN)
    assert.are.equal("leak", kinds)
    assert_within({ 0, 23.5, 0 }, { 16, 24.5, 16 }, result.findings[1].position)
  end)

  it("is one, at the top of the walls, where a wide and cluttered yard has no roof", function()
    local brushes = box({ -1, -1, -1 }, { 41, 0, 41 }) .. box({ -1, 0, 0 }, { 0, 4, 40 })
      .. box({ 40, 0, 0 }, { 41, 4, 40 }) .. box({ -1, 0, -1 }, { 41, 4, 0 }) .. box({ -1, 0, 40 }, { 41, 4, 41 })
    for number = 0, 24 do
      local x, z = 5 + number % 5 * 7, 5 + number // 5 * 7
      brushes = brushes .. box({ x, 0, z }, { x + 1, 2.5, z + 1 })
    end
    local result, kinds = examine(quake.worldspawn(brushes) .. SPAWN)
    assert.are.equal("leak", kinds)
    assert_within({ 0, 3.5, 0 }, { 40, 5, 40 }, result.findings[1].position)
  end)

  it("is found from the floor in a map with no spawn, which is not sought on its roof", function()
    assert.are.equal("", kinds_in(room(8)))
    local result, kinds = examine("// Game: Generic\n" .. room(8, { roof = roof_with_hole(8, 6, 7) }))
    assert.are.same({ "leak", "error" }, { kinds, result.findings[1].severity })
    assert.matches("searched from its floor", result.notes[1])
    assert.are.equal("nothing_searched", kinds_in("v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n", "wall.obj"))
  end)

  it("is not sought in a room that is walled off, and the report says so", function()
    local result, kinds = examine(room(10, { inside = box({ 4, 0, 0 }, { 5, 3, 4 }) }) .. SPAWN)
    assert.are.same({ "", 1 }, { kinds, #result.unsearched })
    assert_within({ 5, 0, 0 }, { 10, 0, 4 }, result.unsearched[1].position)
    assert.near(15, result.unsearched[1].area, 6)
  end)
end)

describe("a marker", function()
  it("is at fault where the player does not fit", function()
    assert.are.equal("spawn_without_room", kinds_in(room(6, { inside = box({ 0, 1.5, 0 }, { 2, 3, 4 }) }) .. SPAWN))
    assert.are.equal("", kinds_in(room(6, { inside = box({ 0, 1.8125, 0 }, { 2, 3, 4 }) }) .. SPAWN))
  end)

  it("is at fault inside a solid or out of reach, and names its own line", function()
    local text = room(8, { inside = box({ 4, 0, 0 }, { 5, 3, 4 }) }) .. SPAWN .. marker("weapon_near", 3, 0, 1)
    local result, kinds = examine(text .. marker("weapon_far", 7, 0, 2) .. marker("item_flag_team1", 4.5, 0.75, 2))
    assert.are.equal("pickup_in_solid unreachable_pickup", kinds)
    local far = result.findings[2]
    assert.are.same({ "weapon_far", select(2, text:gsub("\n", "")) + 1 }, { far.marker, far.line })
    assert.near({ 224, -64, 0 }, far.editor, 1e-9)
  end)

  it("is no spawn for being a relay with such a name", function()
    assert.are.equal("", kinds_in(room(6) .. SPAWN .. marker("trigger_relay", 2, -0.5, 2, { targetname = "spawn_1" })))
  end)
end)

describe("a pit", function()
  local function with_pit(depth, more)
    local floor = box({ -1, -4, -1 }, { 9, 0, 5 }) .. box({ 9, -4, -1 }, { 13, -depth, 5 })
    local sides = box({ 9, -4, -1 }, { 13, 0, 0 }) .. box({ 9, -4, 4 }, { 13, 0, 5 })
      .. box({ 12, -4, 0 }, { 13, 0, 4 })
    return room(12, { floor = floor .. sides }) .. SPAWN .. (more or "")
  end

  -- Quake's player jumps 270² / (2 * 800) units, which is 1.42 m, and can step 0.56 m more.
  it("is deeper than the player can jump", function()
    local result, kinds = examine(with_pit(2.5))
    local pit = result.findings[1]
    assert.are.equal("pit", kinds)
    assert_within({ 9, -2.6, 0 }, { 12, -2.4, 4 }, pit.position)
    assert.near(pit.position, pit.path[#pit.path], 0.5)
    assert.are.equal("", kinds_in(with_pit(1.25)))
  end)

  it("is no fault if the goal is in it", function()
    assert.are.equal("", kinds_in(with_pit(2.5, marker("item_flag_team1", 10.5, -2.5, 2))))
  end)
end)

describe("a wall that is not drawn", function()
  it("raises no warning if it is a clip brush", function()
    assert.are.equal("", kinds_in(room(8, { inside = box({ 4, 0, 1.25 }, { 5, 3, 2.75 }, "clip") }) .. SPAWN))
  end)
end)

describe("carom check", function()
  local LEAKING = room(6, { roof = roof_with_hole(6, 3, 5) }) .. SPAWN

  it("gives the editor's coordinates and a brush's line, and writes a pointfile in those coordinates", function()
    local folder <close> = shell.folder { ["a.map"] = LEAKING, ["mended.map"] = room(6) .. SPAWN }
    local result = folder:carom("check", "a.map", "--pointfile", "a.pts")
    local x, z, line = result.out:match "%((%S+) %S+ (%S+) in the editor%) beside 'worldspawn', a%.map:(%d+)"
    assert.are.equal(1, result.status)
    assert.near(128, tonumber(x), 32)
    assert.near(104, tonumber(z), 16)
    assert.matches("^" .. ("[^\n]*\n"):rep(tonumber(line) - 1) .. "{\n%(", LEAKING)
    local heights = { folder:read("a.pts"):match "^%S+ %S+ (%S+)\n%S+ %S+ (%S+)\n$" }
    assert.is_true(tonumber(heights[1]) < 96 and tonumber(heights[2]) > 112)

    assert.are.equal(0, folder:carom("check", "mended.map", "--pointfile", "a.pts").status)
    assert.are.equal("", folder:read "a.pts")
    assert.are.equal(2, folder:carom("check", "a.map", "--pointfile", "a.map").status)
    assert.are.equal(LEAKING, folder:read "a.map")
  end)

  it("lets a map file accept a finding", function()
    local function check(entry)
      local map = ('return { meshes = { { file = "a.map" } }, accept = { %s } }'):format(entry)
      local folder <close> = shell.folder { ["a.map"] = LEAKING, ["a.map.lua"] = map }
      return folder:carom("check", "a.map.lua")
    end
    local result = check '{ kind = "leak", position = { 4, 3, 2 }, radius = 2 }'
    assert.are.same({ 0, "a.map.lua: 0 errors, 0 warnings, 1 accepted\n" }, { result.status, result.out })
    result = check '{ kind = "leak", position = { 0, 0, 0 } }'
    assert.are.equal(1, result.status)
    assert.matches("accept%[1%] %(leak%) covers no finding", result.out)
    assert.matches("did you mean 'leak'", check('{ kind = "leek" }').err)
  end)
end)
