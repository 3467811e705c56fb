-- A bare index on generated hills, small and large: segments, sweeps, builds, leaks and the other strategies.
local carom = require "carom"
local loops = require "loops"
local measure = require "carom.bench.measure"
local report = require "report"
local system = require "carom.system"
local workloads = require "carom.bench.workloads"

local ONE_THREAD, RADIUS = { threads = 1 }, 0.25

---The name of some work, and its figures.
---@alias bench.Row string[]

---@param work string
---@param ours number seconds
---@param theirs number seconds
---@param count integer queries in that time
---@return bench.Row
local function race_row(work, ours, theirs, count)
  return { work .. ", ns", report.race(1e9 * ours / count, 1e9 * theirs / count) }
end

---@param mesh carom.Mesh
---@return boolean
local function is_large(mesh) return mesh:triangle_count() > 200000 end

---Large meshes take fewer runs of what is slow.
---@param mesh carom.Mesh
---@param effort bench.Effort
---@return integer
local function slow_repeats(mesh, effort) return is_large(mesh) and 3 or effort.repeats end

---The peers work in floats, and misplace some hits. On the hills, more than a few would mean a fault.
---@param rays table
---@param batch carom.Batch
---@param tolerance number
local function cross_check(rays, batch, tolerance)
  local differences = rays:compare(batch, tolerance)
  if differences > #batch / 100 then error(("%d of %d answers differ from the peer's"):format(differences, #batch)) end
end

---@param rows bench.Row[]
---@param sampler carom.Sampler
---@param embree table
---@param kind string
---@param effort bench.Effort
local function add_segment_rows(rows, sampler, embree, kind, effort)
  local index, batch = sampler.index, workloads.batch(sampler, workloads.SEGMENTS[kind], effort.count)
  local rays, ask = loops.peer_batch(batch), kind == "ground" and index.ground_batch or index.raycast_batch
  local single, batched, peer_single, peer_packets = measure.race(effort.repeats, {
    function()
      if kind ~= "ground" then loops.raycast_each(index, batch) end
    end,
    function() ask(index, batch, ONE_THREAD) end,
    function() embree:raycast(rays) end,
    function() embree:raycast(rays, true) end,
  })
  cross_check(rays, batch, sampler.short / 200)
  rows[#rows + 1] = race_row(kind .. ", batched", batched, math.min(peer_single, peer_packets), #batch)
  if kind ~= "ground" then rows[#rows + 1] = race_row(kind .. ", one call", single, peer_single, #batch) end
end

---Bullet reports no hit for a sphere that starts out overlapping and leaves, so such starts are not drawn.
---@param kind string
---@return fun(sampler: carom.Sampler): carom.Vec3, carom.Vec3
local function starting_clear(kind)
  return function(sampler)
    local from, to
    for _ = 1, 100 do
      from, to = workloads.SEGMENTS[kind](sampler)
      if #sampler.index:overlap_sphere(from, RADIUS) == 0 then break end
    end
    return from, to
  end
end

---@param sampler carom.Sampler
---@param physics table
---@param kind string
---@param effort bench.Effort
---@return bench.Row
local function sweep_row(sampler, physics, kind, effort)
  local batch = workloads.batch(sampler, starting_clear(kind), effort.count // (kind == "long" and 50 or 2))
  local rays = loops.peer_batch(batch)
  local ours, theirs = measure.race(slow_repeats(sampler.index.mesh, effort), {
    function() loops.sweep_each(sampler.index, batch, RADIUS) end,
    function() physics:sweep(rays, RADIUS) end,
  })
  cross_check(rays, batch, RADIUS)
  return race_row(kind .. " sweep, beside Bullet", ours, theirs, #batch)
end

---Steep segments through a vertex or a point of an edge, away from the rim.
---@param sampler carom.Sampler
---@return carom.Vec3 from
---@return carom.Vec3 to
local function aimed_at_edge(sampler)
  local mesh, dice = sampler.index.mesh, sampler.dice
  local a, b
  repeat
    a, b = mesh:triangle(1 + math.floor(dice:random(0, mesh:triangle_count())))
    local low, high = a - sampler.min, sampler.max - a
  until math.min(low.x, low.z, high.x, high.z) > 2 * sampler.short
  local target = a:lerp(b, math.max(0, dice:random(-1, 1)))
  local reach = carom.direction(dice:random(0, 360), dice:random(60, 90)) * dice:random(1, 20)
  return target + reach, target - reach
end

---Every one of these segments crosses the hills, whose slopes are gentler than they are.
---@param sampler carom.Sampler
---@param count integer
---@return bench.Row
local function leak_row(sampler, count)
  local batch = workloads.batch(sampler, aimed_at_edge, count)
  local rays, ours = loops.peer_batch(batch), count - sampler.index:raycast_batch(batch)
  local function leaks_of(is_robust)
    loops.embree(sampler.index.mesh, is_robust):build():raycast(rays)
    return count - select(2, rays:compare(batch, 1))
  end
  local figures = ("%d / %d, or %d in its robust mode"):format(ours, leaks_of(false), leaks_of(true))
  return { ("leaks of %s segments aimed at edges"):format(report.count(count)), figures }
end

---@param sampler carom.Sampler
---@param effort bench.Effort
---@return bench.Row[]
local function peer_rows(sampler, effort)
  local mesh, rows = sampler.index.mesh, {}
  local embree = loops.embree(mesh)
  local ours, theirs = measure.race(slow_repeats(mesh, effort), {
    function() loops.build_bvh(mesh, 1) end,
    function() embree:build() end,
  })
  for _, kind in ipairs { "short", "near", "long", "ground" } do
    add_segment_rows(rows, sampler, embree, kind, effort)
  end
  local physics = loops.bullet_physics(mesh)
  rows[#rows + 1] = sweep_row(sampler, physics, "short", effort)
  rows[#rows + 1] = sweep_row(sampler, physics, "long", effort)
  rows[#rows + 1] = { "build, ms", report.race(1e3 * ours, 1e3 * theirs) }
  return rows
end

---@param rows bench.Row[]
---@param sampler carom.Sampler
---@param effort bench.Effort
local function add_thread_rows(rows, sampler, effort)
  local index, batch = sampler.index, workloads.batch(sampler, workloads.SEGMENTS.long, effort.count)
  local one, two = measure.race(effort.repeats, {
    function() index:raycast_batch(batch, ONE_THREAD) end,
    function() index:raycast_batch(batch, { threads = 2 }) end,
  }, system.clock)
  rows[#rows + 1] = { "long, batched, two threads", report.times(one / two) .. " faster" }

  -- A small build is so short that it needs more runs to find the second core awake.
  one, two = measure.race(is_large(index.mesh) and 3 or 10 * effort.repeats, {
    function() loops.build_bvh(index.mesh, 1) end,
    function() loops.build_bvh(index.mesh, 2) end,
  }, system.clock)
  rows[#rows + 1] = { "build, two threads", report.times(one / two) .. " faster" }
end

---@param rows bench.Row[]
---@param sampler carom.Sampler
---@param effort bench.Effort
local function add_lua_rows(rows, sampler, effort)
  local index, misses, hits = sampler.index, {}, {}
  for _ = 1, effort.count // 4 do
    local from, to = workloads.SEGMENTS.short(sampler)
    local ends = index:blocked(from, to) and hits or misses
    if #ends < 4000 then table.move({ from, to }, 1, 2, #ends + 1, ends) end
  end
  local function casting(ends)
    return function()
      for i = 1, #ends, 2 do
        index:raycast(ends[i], ends[i + 1])
      end
    end
  end
  local missing, hitting = measure.race(10 * effort.repeats, { casting(misses), casting(hits) })
  local miss_ns, hit_ns = 2e9 * missing / math.max(#misses, 2), 2e9 * hitting / math.max(#hits, 2)
  rows[#rows + 1] = { "short raycast from Lua, a miss, ns", report.figure(miss_ns) }
  rows[#rows + 1] = { "short raycast from Lua, a hit, ns", report.figure(hit_ns) }
end

---@param rows bench.Row[]
---@param sampler carom.Sampler
---@param effort bench.Effort
local function add_contender_rows(rows, sampler, effort)
  local mesh = sampler.index.mesh
  local indexes = { bvh = carom.index.bvh(mesh), grid = carom.index.grid(mesh), octree = carom.index.octree(mesh) }
  for _, kind in ipairs { "short", "long" } do
    local batch = workloads.batch(sampler, workloads.SEGMENTS[kind], effort.count // 4)
    local function add(how, cast)
      local function casting(name)
        return function() cast(indexes[name], batch, ONE_THREAD) end
      end
      local bvh, grid, octree = measure.race(effort.repeats, { casting "bvh", casting "grid", casting "octree" })
      local figures = report.times(grid / bvh) .. " / " .. report.times(octree / bvh)
      rows[#rows + 1] = { ("%s, %s: grid / octree over BVH"):format(kind, how), figures }
    end
    add("batched", sampler.index.raycast_batch)
    add("one call", loops.raycast_each)
  end
  local bytes = {}
  for number, name in ipairs { "bvh", "grid", "octree" } do
    bytes[number] = report.figure(carom.index[name](mesh):stats().bytes / mesh:triangle_count())
  end
  rows[#rows + 1] = { "bytes a triangle: BVH / grid / octree", table.concat(bytes, " / ") }
end

---@param cells integer
---@param effort bench.Effort
---@return bench.Row[]
local function rows_on_hills(cells, effort)
  local sampler = workloads.sampler(carom.index.bvh(workloads.terrain(cells)))
  local rows = peer_rows(sampler, effort)
  add_thread_rows(rows, sampler, effort)
  add_lua_rows(rows, sampler, effort)
  if is_large(sampler.index.mesh) then return rows end
  add_contender_rows(rows, sampler, effort)
  rows[#rows + 1] = leak_row(sampler, effort.count // 2)
  return rows
end

---@param effort bench.Effort
return function(effort)
  local rows, large = rows_on_hills(100, effort), effort.is_quick and {} or rows_on_hills(1000, effort)
  for number, row in ipairs(rows) do
    row[3] = large[number] and large[number][2] or ""
  end
  report.table("A bare index on the hills", { "Work", "20,000 triangles", "2,000,000 triangles" }, rows)
end
