local carom = require "carom"
local changes = require "carom.report.changes"
local shell = require "support.shell"
local storeys = require "carom.report.storeys"
local study = require "carom.report.study"
local subjects = require "carom.report.subject"

-- A walled yard of 12 by 4 m, with a spawn at one end and a flag at the other. `more` are further boxes.
local function yard(more, flag)
  return ([[
    local function box(min, max, name) return { box = { min = min, max = max }, name = name } end
    return {
      meshes = {
        box({ -1, -1, -1 }, { 13, 0, 5 }), box({ -1, 0, -1 }, { 13, 7, 0 }), box({ -1, 0, 4 }, { 13, 7, 5 }),
        box({ -1, 0, 0 }, { 0, 7, 4 }), box({ 12, 0, 0 }, { 13, 7, 4 }), %s
      },
      markers = { spawn = { position = { 1, 0, 2 } }, [%q] = { position = { 11, 0, 2 } } },
    }]]):format(more or "", flag or "flag")
end

local GATE = 'box({ 6, 0, 0 }, { 6.5, 3, 4 }, "gate"),'

local function subject_of(folder, name, set)
  return subjects.load(folder:path(name), { set = set or {}, arguments = {} })
end

local function titles_of(list, is_opened)
  local titles = {}
  for _, change in ipairs(list) do
    titles[#titles + 1] = change.is_opened == is_opened and change.title:gsub("%d+", "N") or nil
  end
  return titles
end

describe("a study", function()
  it("times each spawn to each objective", function()
    local folder <close> = shell.folder { ["a.map.lua"] = yard() }
    -- It is 10 m at 5 m/s, less the last 0.9 m, from where the flag is within reach.
    assert.near(1.9, study.basics_of(subject_of(folder, "a.map.lua")).times[1][1], 0.15)
  end)

  it("has a storey for a floor that lies over another, and none for a step", function()
    local steps = ""
    for step = 1, 10 do
      steps = steps .. ("box({ %g, 0, 0 }, { 7, %g, 1.2 }),"):format(1.5 + step / 2, step / 4)
    end
    local folder <close> = shell.folder {
      ["a.map.lua"] = yard(steps .. "box({ 7, 2.3, 0 }, { 12, 2.5, 4 }),"), ["b.map.lua"] = yard(steps),
    }
    local function storeys_in(name)
      local result = study.basics_of(subject_of(folder, name))
      return storeys.of(result.level, result.audit.area)
    end
    local two = storeys_in "a.map.lua"
    assert.are.same({ 2, 1 }, { #two, #storeys_in "b.map.lua" })
    assert.near(0, two[1].low, 0.02)
    assert.near(2.5, two[2].high, 0.02)
  end)
end)

describe("the changes between two versions", function()
  local function between(folder, old, new, set)
    return changes.between(study.basics_of(subject_of(folder, old)), study.of(subject_of(folder, new, set)))
  end

  it("are the route, the floor and the finding that a gate shuts off, with Lua that plays each", function()
    local folder <close> = shell.folder { ["open.map.lua"] = yard(), ["shut.map.lua"] = yard(GATE) }
    local found = between(folder, "open.map.lua", "shut.map.lua")
    assert.are.same({}, titles_of(found.list, true))
    assert.are.same({ "a route from spawn to flag", "N m² of floor" }, titles_of(found.list, false))
    assert.are.same({ 1, "unreachable_pickup", 0 }, { #found.added, found.added[1].kind, #found.gone })
    for _, change in ipairs(found.list) do
      local world = carom.world()
      local player = world:actor(world:load(folder:path "open.map.lua").player)
      assert(load(change.code, "witness", "t", { world = world, player = player }))()
      world:step(180)
      assert.is_true(player.arrived and player.position.x > 6.5)
    end
  end)

  it("are the sight lines that a screen had blocked", function()
    local screen = 'box({ 6, 0, 1.2 }, { 6.1, 3, 4 }, "screen"),'
    local folder <close> = shell.folder { ["old.map.lua"] = yard(screen), ["new.map.lua"] = yard() }
    local list = between(folder, "old.map.lua", "new.map.lua").list
    local lines = list[#list]
    assert.are.same({ true, 6 }, { lines.is_opened, math.floor(lines.position.x + 0.01) })
    assert.matches("'screen' is in the way", lines.detail)
  end)

  it("are the shots that a rule lets through a screen, each of which arrives", function()
    local folder <close> = shell.folder {
      ["a.map.lua"] = yard "box({ 6, 0, 1.2 }, { 6.1, 7, 4 }),",
      ["a.lua"] = 'return { map = "a.map.lua", projectiles = { rifle = { speed = 500, damage = 10 } } }',
    }
    local list = between(folder, "a.lua", "a.lua", { ["rifle.penetration"] = "1" }).list
    assert.are.same({}, titles_of(list, false))
    assert.are.equal("rifle shots at N m² of floor", titles_of(list, true)[1])
    local world, hits = carom.scenario(folder:path "a.lua", { set = { ["rifle.penetration"] = 1 } }), 0
    world:actor { position = list[1].position, on_hit = function() hits = hits + 1 end }
    assert(load(list[1].code, "witness", "t", { world = world }))()
    world:step(10)
    assert.are.equal(1, hits)
  end)

  it("are none between a map and itself", function()
    local folder <close> = shell.folder { ["a.map.lua"] = yard(GATE) }
    local found = between(folder, "a.map.lua", "a.map.lua")
    assert.are.same({ {}, {}, {} }, { found.list, found.added, found.gone })
  end)
end)

describe("carom report", function()
  it("writes one page that fetches nothing, in which names are text", function()
    local name = 'flag <script>alert("%s")</script>&'
    local folder <close> = shell.folder { ["a.map.lua"] = yard(GATE, name), ["<b>.map.lua"] = yard(nil, name) }
    local result = folder:carom("report", "a.map.lua", "--against", "<b>.map.lua")
    assert.are.same({ 0, "a.html: 0 errors, 1 warning\n" }, { result.status, result.out })
    local html = folder:read "a.html"
    assert.truthy(html:find("flag &lt;script&gt;alert(&quot;%s&quot;)&lt;/script&gt;&amp;", 1, true))
    assert.falsy(html:find "<script" or html:find "<b>%.map" or html:find "https?:")
    assert.matches('<img [^>]* src="data:image/png;base64,iVBORw0KGgo', html)
    for id in html:gmatch 'href="#([^"]*)"' do
      assert.truthy(html:find(('id="%s"'):format(id), 1, true), id)
    end
  end)

  it("does not write over what it has read", function()
    local folder <close> = shell.folder { ["a.map.lua"] = yard(), ["old.map.lua"] = yard() }
    assert.are.equal(2, folder:carom("report", "a.map.lua", "--against", "old.map.lua", "--out", "old.map.lua").status)
    assert.are.equal(yard(), folder:read "old.map.lua")
    assert.are.equal(2, folder:carom("report", "gone.map").status)
  end)
end)
