local carom = require "carom"
local args = require "carom.args"
local shell = require "support.shell"

-- Garbage between the makings leaves later objects at lower addresses.
local ORDER = [[
  local carom = require "carom"
  local world, mesh, made, ranks = carom.world(), carom.mesh.box { min = { 0, 0, 0 }, max = { 1, 1, 1 } }, 0, {}
  local makers = {
    function() return world:actor { position = { made, 9, 0 } } end,
    function() return world:add(mesh) end,
    function() return carom.mesh.box { min = { 0, 0, 0 }, max = { 1, 1, 1 } } end,
    function() return carom.vec3(1, 2, 3) end,
    carom.world,
    function() return world:after(1, print) end,
    function() return {} end,
  }
  for round = 1, 70 do
    made = made + 1
    ranks[makers[made % #makers + 1]()] = made
    if round % 9 == 0 then collectgarbage() end
  end
  local seen = 0
  for _, rank in pairs(ranks) do
    seen = seen + 1
    assert(rank == seen, "out of order")
  end
  assert(seen == made)
]]

describe("pairs", function()
  it("takes objects and tables in the order of their making, in scripts, modules, scenarios and specs", function()
    local folder <close> = shell.folder {
      ["order.lua"] = ORDER,
      ["scenario.lua"] = "return { setup = function() require 'order' end }",
      ["a_spec.lua"] = "it('holds', function() require 'order' " .. ORDER .. " end)",
    }
    local calls = { { "order.lua" }, { "scenario.lua", "--headless", "--require", "order.lua" }, { "test" } }
    for _, words in ipairs(calls) do
      local result = folder:carom(table.unpack(words))
      assert.are.equal(0, result.status, result.err .. result.out)
    end
  end)

  it("takes numbers, strings, bullets by id, objects and booleans in turn, and skips what is cleared", function()
    local world = carom.world()
    local actor = world:actor { position = { 0, 0, 0 } }
    world:fire({ pellets = 2 }, { position = { 0, 9, 0 }, direction = { 1, 0, 0 } })
    local bullets = world:bullets()
    local keys = { -1, 0.5, 1, math.maxinteger - 1, math.maxinteger, "", "a", "a\0", "b", bullets[1], bullets[2] }
    table.move({ actor, false, true }, 1, 3, #keys + 1, keys)
    local subject, seen = { gone = true }, {}
    for number = #keys, 1, -1 do
      subject[keys[number]] = true
    end
    for key in require("carom.native").pairs(subject) do
      subject.gone, seen[#seen + 1] = nil, key
    end
    assert.are.equal(#keys, #seen)
    for number, key in ipairs(keys) do
      assert.is_true(rawequal(key, seen[number]), number)
    end
  end)
end)

describe("a suggestion", function()
  it("is offered only for a near name", function()
    local known = { "index", "seed", "gravity_scale", "max_bounces", "--filter", "ball.drag" }
    for word, expected in pairs {
      idnex = "index", Seed = "seed", gravity = "gravity_scale", bounces = "max_bounces", ["--fitler"] = "--filter",
      ["ball.darg"] = "ball.drag", wind = false, dex = false, x = false, ["--foo"] = false, ["ball.mass"] = false,
    } do
      assert.are.equal(expected, args.nearest(word, known) or false, word)
    end
  end)

  it("says where a name belongs", function()
    local world = carom.world()
    local function refusal(...) return select(2, pcall(...)) end
    assert.matches("'drag'; that name belongs in a projectile's rules$", refusal(carom.world, { drag = 1 }))
    assert.matches("belongs in a projectile's rules$", refusal(world.fire, world, {}, { lifetime = 1 }))
    assert.matches("belongs in carom.world$", refusal(world.define, world, "a", { tick_rate = 1 }))
    assert.matches("belongs in a shot$", refusal(world.define, world, "a", { direction = 1 }))
    assert.matches("unknown option 'xyzzy'$", refusal(carom.world, { xyzzy = 1 }))
  end)
end)
