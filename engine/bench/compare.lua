-- `make bench`: Carom beside Embree and Bullet, in one run, on the same segments.
package.path = "engine/bench/?.lua;" .. package.path
local carom = require "carom"
local chart = require "chart"
local failure = require "carom.failure"
local files = require "carom.files"
local flags = require "carom.flags"
local flights = require "flights"
local queries = require "queries"
local tables = require "carom.bench.tables"
local workloads = require "carom.bench.workloads"

local FLAGS = {
  { name = "chart", value = "FILE", help = "draw the leads into this SVG file" },
  { name = "quick", help = "leave out the large terrain, and do a fiftieth of the work: a check, not a measurement" },
  { name = "help", help = "show this help" },
}

local options, paths = flags.parse(FLAGS, { ... })
if options.help then return print("Usage: make bench [MAP='FILE...'] [BENCH_FLAGS=...]\n\n" .. flags.help(FLAGS)) end

---@class bench.Effort
---@field count integer queries in one timed run, and twice the number of bullets
---@field repeats integer
---@field must_agree? boolean whether to fail if the peers answer otherwise
local effort = options.quick and { count = 4000, repeats = 2 } or { count = 200000, repeats = 11 }

local hills = workloads.terrain(100)
local maps = { { name = "hills", mesh = hills } }
for _, path in ipairs(paths) do
  maps[#maps + 1] = { name = files.name_of(path), mesh = workloads.map(path) }
end
if not options.quick then maps[#maps + 1] = { name = "large hills", mesh = workloads.terrain(1000) } end

---@param key string
---@param title? string
---@param format? string
---@return carom.Column
local function number(key, title, format)
  return { key = key, title = title or key, format = format or "figure" }
end

local WORK, UNIT = { key = "work", title = "work" }, { key = "unit", title = "unit" }
local RACE = { WORK, UNIT, number("carom", "Carom"), number "peer", number "lead", { key = "note", title = "" } }
local ALONE = { WORK, UNIT, number("carom", "Carom"), { key = "note", title = "" } }

print(("The least processor time of %d interleaved runs, on one thread unless stated."):format(effort.repeats))
print "The peer is Embree, by its faster call, and for sweeps Bullet. A lead under 1 is a loss."
local groups = {}
for _, map in ipairs(maps) do
  local sampler = workloads.sampler(carom.index.bvh(map.mesh))
  effort.must_agree = map.mesh == hills
  local rows = queries.beside_peers(sampler, effort)
  if map.mesh == hills then
    rows[#rows + 1] = flights.beside_embree(sampler, effort, 0)
    rows[#rows + 1] = flights.beside_embree(sampler, effort, 1)
    rows[#rows + 1] = queries.leaks(sampler, effort.count // 2)
  end
  tables.print(("%s: %d triangles"):format(map.name, map.mesh:triangle_count()), RACE, rows)
  tables.print("Carom alone", ALONE, queries.alone(sampler, effort))
  if map.mesh == hills then tables.print("Bullets in Carom alone", ALONE, flights.alone(sampler, effort)) end
  groups[#groups + 1] = { name = map.name, rows = rows }
  collectgarbage()
end
if options.chart then
  failure.unless(files.write(options.chart, chart(groups)))
  print("\nThe chart is in " .. options.chart)
end
