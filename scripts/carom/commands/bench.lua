-- carom bench: what each method costs on a map.
local json = require "carom.json"
local text = require "carom.text"

local FORMAT_VERSION = 1

---@param key string
---@param title string
---@param format? string
---@return carom.Column
local function number(key, title, format)
  return { key = key, title = title, format = format or "figure" }
end

---@class carom.BenchSection
---@field key string in the JSON
---@field title string
---@field columns carom.Column[]
---@field rows fun(sampler: carom.Sampler): table[]

---The modules that measure are loaded only once the command runs, since they need all of Carom.
---@return carom.BenchSection[]
local function sections()
  local crowds, methods = require "carom.bench.crowds", require "carom.bench.methods"
  return {
    {
      key = "indexes",
      title = "Indexes: ms for a frame of 50 and of 200 segments, and triangle tests for each segment",
      rows = methods.indexes,
      columns = {
        { key = "index", title = "index" },
        number("build_ms", "build ms"),
        number("bytes_per_triangle", "B/tri", "%.0f"),
        number("short_50_ms", "short 50", "%.4f"),
        number("short_200_ms", "short 200", "%.4f"),
        number("short_tests", "tests"),
        number("long_50_ms", "long 50", "%.4f"),
        number("long_200_ms", "long 200", "%.4f"),
        number("long_tests", "tests"),
        number("long_speedup", "vs brute", "%.0fx"),
      },
    },
    {
      key = "point_tests",
      title = "Point in triangle: a point against every triangle",
      rows = methods.point_tests,
      columns = { { key = "method", title = "method" }, number("ns", "ns a test"), number("edges_per_test", "edges") },
    },
    {
      key = "detections",
      title = "Detection: the cost of one bullet's whole flight, on the BVH",
      rows = methods.detections,
      columns = {
        { key = "flight", title = "flight" },
        { key = "detection", title = "detection" },
        number("us_per_bullet", "us"),
        number("queries_per_bullet", "queries"),
        number("tests_per_bullet", "tests"),
        number("hits", "all hits", "%d"),
      },
    },
    {
      key = "walkers",
      title = "Walking actors",
      rows = function(sampler) return { crowds.walkers(sampler.index.mesh, 1000) } end,
      columns = { number("actors", "actors", "%d"), number("ms_per_tick", "ms a tick") },
    },
    {
      key = "bodies",
      title = "Separate bodies against the same triangles in one mesh: ns for a raycast from Lua, in a yard of crates",
      rows = function() return crowds.bodies(2000) end,
      columns = {
        { key = "segments", title = "segments" },
        number("bodies", "bodies", "%d"),
        number("separate_ns", "separate"),
        number("merged_ns", "one mesh"),
        number("ratio", "ratio"),
      },
    },
  }
end

---@type carom.Command
return {
  summary = "compare the indexes, point tests and detection modes on a map, or on hills of 20,000 triangles",
  usage = "[MAP]",
  operands = { min = 0, max = 1 },
  flags = { { name = "json", help = "print the figures as JSON" } },
  run = function(invocation)
    local tables, workloads = require "carom.bench.tables", require "carom.bench.workloads"
    local path, as_json = invocation.operands[1], invocation.options.json
    local mesh = path and workloads.map(path) or workloads.terrain(100)
    local sampler = workloads.sampler(require("carom").index.bvh(mesh))
    ---@type table<string, any>
    local report = { version = FORMAT_VERSION, map = path or "terrain", triangles = mesh:triangle_count() }
    if not as_json then
      print(("%s: %d triangles. Processor time on one thread."):format(text.line(report.map), report.triangles))
      print(("A short segment is %.3g m, and a long one joins two random points of the bounds."):format(sampler.short))
    end
    for _, section in ipairs(sections()) do
      report[section.key] = section.rows(sampler)
      if not as_json then tables.print(section.title, section.columns, report[section.key]) end
    end
    if as_json then print(json.encode(report)) end
  end,
}
