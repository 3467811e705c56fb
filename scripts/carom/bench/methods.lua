-- What each method costs: the indexes, the point tests and the detection modes.
local carom = require "carom"
local measure = require "carom.bench.measure"
local native = require "carom.native"
local strategies = require "carom.strategies"
local workloads = require "carom.bench.workloads"

local methods = {}

local REPEATS = 3

---A measurement goes on to more frames, each with segments of its own, until it has taken so long.
local SECONDS, MOST_FRAMES = 0.03, 50

---The sizes that the grid and the octree are usually taught with.
local CLASSIC = {
  grid = { label = "grid 10x10x10", options = { cells = { 10, 10, 10 } } },
  octree = { label = "octree depth 3", options = { depth = 3 } },
}

---@class carom.FrameCost
---@field ms number for one frame
---@field cells number for one query
---@field tests number for one query

---@param index carom.Index
---@param frames carom.Batch[]
---@param count integer segments in a frame
---@return carom.FrameCost
local function frame_cost(index, frames, count)
  local options, used, start = { count = count, threads = 1 }, 0, os.clock()
  index:reset_stats()
  repeat
    used = used + 1
    index:raycast_batch(frames[used], options)
  until used == #frames or os.clock() - start > SECONDS
  local seconds, stats = os.clock() - start, index:stats()
  if seconds < 10 * SECONDS then
    seconds = measure.race(REPEATS, {
      function()
        for frame = 1, used do
          index:raycast_batch(frames[frame], options)
        end
      end,
    })
  end
  local queries = stats.queries
  return { ms = 1e3 * seconds / used, cells = stats.cells_visited / queries, tests = stats.triangle_tests / queries }
end

---@param label string
---@param index carom.Index
---@param frames table<string, carom.Batch[]> by the kind of segment
---@return table
local function index_row(label, index, frames)
  local stats = index:stats()
  local row = { index = label, build_ms = 1e3 * stats.build_seconds, bytes = stats.bytes }
  row.bytes_per_triangle = stats.bytes / index.mesh:triangle_count()
  for _, kind in ipairs { "short", "long" } do
    row[kind .. "_50_ms"] = frame_cost(index, frames[kind], 50).ms
    local cost = frame_cost(index, frames[kind], 200)
    row[kind .. "_200_ms"], row[kind .. "_cells"], row[kind .. "_tests"] = cost.ms, cost.cells, cost.tests
  end
  return row
end

---Each index, registered ones too, on frames of 50 and 200 segments.
---@param sampler carom.Sampler
---@return table[]
function methods.indexes(sampler)
  local frames, rows = { short = {}, long = {} }, {}
  for frame = 1, MOST_FRAMES do
    frames.short[frame] = workloads.batch(sampler, workloads.SEGMENTS.short, 200)
    frames.long[frame] = workloads.batch(sampler, workloads.SEGMENTS.long, 200)
  end
  for _, name in ipairs(strategies.names()) do
    local mesh, classic = sampler.index.mesh, CLASSIC[name]
    if classic then
      rows[#rows + 1] = index_row(classic.label, strategies.build("carom bench", name, mesh, classic.options), frames)
    end
    rows[#rows + 1] = index_row(name, strategies.build("carom bench", name, mesh), frames)
  end
  for _, row in ipairs(rows) do
    row.long_speedup = rows[1].long_200_ms / row.long_200_ms
  end
  return rows
end

---Each point test, on points of the surface against every triangle.
---@param sampler carom.Sampler
---@return table[]
function methods.point_tests(sampler)
  local mesh, points, rows = sampler.index.mesh, {}, {}
  for i = 1, math.max(1, math.min(1000, 400000 // mesh:triangle_count())) do
    points[i] = sampler:surface_point()
  end
  for number, method in ipairs { "full", "early", "xz" } do
    local edges, tests = 0, #points * mesh:triangle_count()
    local seconds = measure.race(REPEATS, {
      function()
        edges = 0
        for _, point in ipairs(points) do
          edges = edges + native.edges_tested_in_mesh(point, mesh, method)
        end
      end,
    })
    rows[number] = { method = method, ns = 1e9 * seconds / tests, edges_per_test = edges / tests }
  end
  return rows
end

local BULLETS, LIFETIME = 2000, 3

---@param mesh carom.Mesh
---@param shots carom.Batch
---@param rules carom.Rules
---@return table
local function detection_row(mesh, shots, rules)
  local world = carom.world()
  world:add(mesh)
  local ticks = math.ceil(LIFETIME * world.tick_rate) + 1
  local seconds = measure.race(REPEATS, {
    function()
      world:reset_stats()
      world:fire_batch(rules, shots)
      world:step(ticks)
    end,
  })
  local stats = world:stats()
  return {
    detection = rules.detection,
    us_per_bullet = 1e6 * seconds / BULLETS,
    queries_per_bullet = stats.queries / BULLETS,
    tests_per_bullet = stats.triangle_tests / BULLETS,
    hits = stats.hits,
  }
end

---Each detection mode, on the same shots from their firing to their end.
---@param sampler carom.Sampler
---@return table[]
function methods.detections(sampler)
  local rows, speed = {}, workloads.bullet_speed(sampler)
  for gravity_scale = 0, 1 do
    local shots = workloads.batch(sampler, workloads.shots(speed, 9.81 * gravity_scale), BULLETS)
    for _, detection in ipairs { "every_tick", "countdown" } do
      local rules = { speed = speed, gravity_scale = gravity_scale, lifetime = LIFETIME, detection = detection }
      rows[#rows + 1] = detection_row(sampler.index.mesh, shots, rules)
      rows[#rows].flight = gravity_scale == 0 and "straight" or "gravity"
    end
  end
  return rows
end

return methods
