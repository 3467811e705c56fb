local shell = require "support.shell"

-- Runs Lua with half a gigabyte of address space, and a minute of processor time.
local function run_capped(source, ...)
  local prelude = "local carom = require 'carom' local world = carom.world() "
    .. "local box = carom.mesh.box { min = { 0, 0, 0 }, max = { 1, 1, 1 } } "
  local folder <close> = shell.folder { ["a.lua"] = prelude .. source }
  local command = require("carom.system").command_line { shell.program, "a.lua", ... }
  return folder:shell("ulimit -v 524288 && ulimit -t 60 && MALLOC_ARENA_MAX=1 " .. command)
end

describe("under a cap on memory #memory", function()
  for _, case in ipairs {
    { "carom.batch(1e9)", "must be at most 10000000" },
    { "carom.batch(1e7)", "memory" },
    { "carom.index.grid(box, { cells = { 4000, 4000, 4000 } })", "16777216" },
    { "carom.index.octree(box, { depth = 40 })", "must be at most 12" },
    { "carom.mesh.terrain { cells = 100000 }", "must be at most 5000" },
    { "world:fire({ pellets = 1e9 }, {})", "'pellets' must be at most" },
    { "for i = 1, 200000 do world:actor { position = { i, 0, 0 } } end", "100000" },
    { "local batch = carom.batch(1e5) for i = 1, 1e5 do batch:set(i, { i, 0, 0 }, { i, 1, 0 }) end "
      .. "world:define('b', {}) while true do world:fire_batch('b', batch) end", "memory" },
  } do
    it(("%s is refused"):format(case[1]:sub(-60)), function()
      local result = run_capped(case[1])
      assert.are.equal(1, result.status, result.err)
      assert.matches(case[2], result.err)
    end)
  end

  it("a vast window is refused", function()
    local result = run_capped("return {}", "--headless", "--size", "100000x100000")
    assert.are.equal(2, result.status)
    assert.matches("8192", result.err)
  end)

  for name, corners in pairs {
    coincident = "{ { 0, 0, 0 }, { 0, 0, 1 }, { 1, 0, 0 } }",
    ["very long"] = "{ { -1e4, -1e4, -1e4 }, { 1e4, 1e4, 1e4 }, { 1e4, 1e4, 1e4 + 1 } }",
  } do
    it(("every index takes a million %s triangles"):format(name), function()
      local result = run_capped(([[
        local corners, face, faces = %s, { 1, 2, 3 }, {}
        for i = 1, 1e6 do faces[i] = face end
        local mesh = carom.mesh.new { vertices = corners, faces = faces }
        local a, b, c = mesh:triangle(1)
        local center, normal = (a + b + c) / 3, (b - a):cross(c - a):normalized()
        for _, name in ipairs { "quadrants", "grid", "octree", "bvh" } do
          io.write(carom.index[name](mesh):raycast(center + normal, center - normal).triangle)
          collectgarbage()
        end]]):format(corners))
      assert.are.same({ "1111", "" }, { result.out, result.err })
    end)
  end

  it("an hour of firing holds memory flat", function()
    local result = run_capped [[
      local function kilobytes()
        collectgarbage()
        return tonumber(io.open("/proc/self/status"):read("a"):match "VmRSS:%s*(%d+)")
      end
      world:add(carom.mesh.terrain { cells = 20, size = 100, height = 5 })
      local rules = { speed = 30, bounciness = 0.3, max_bounces = 2, lifetime = 2, data = { damage = 1 } }
      function rules.on_hit(bullet, hit) bullet.data.last = hit end
      world:every(0.05, function()
        world:fire(rules, { position = { 0, 9, 0 }, direction = carom.direction(world:random(0, 360), -30) })
      end)
      world:every(5, function()
        local target = world:actor { position = { 8, 6, 0 }, kinematic = true }
        local crate = world:add(box, { position = { -8, 4, 0 } })
        world:after(2, function() target:remove() crate:remove() end)
      end)
      world:step(10 * 60 * 60)
      local early = kilobytes()
      world:step(50 * 60 * 60)
      print(kilobytes() - early, world:stats().hits)]]
    local growth, hits = result.out:match "(%S+)%s+(%d+)"
    assert.is_true(tonumber(hits or 0) > 50000, result.out .. result.err)
    assert.is_true(tonumber(growth) < 1024, result.out)
  end)
end)
