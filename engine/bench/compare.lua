-- `make bench`: Carom beside Embree and Bullet, in one run, on the same work. It prints the tables of
-- docs/performance.md.
package.path = "engine/bench/?.lua;" .. package.path
local Level = require "level"
local bare_index = require "bare_index"
local chart = require "chart"
local failure = require "carom.failure"
local files = require "carom.files"
local flags = require "carom.flags"
local plain_bullets = require "plain_bullets"
local weapons = require "weapons"
local world_queries = require "world_queries"

local FLAGS = {
  { name = "chart", value = "FILE", help = "draw the leads of the first table into this SVG file" },
  { name = "only", value = "PART", help = "queries, flights, edits, crowds, index or bullets; several with commas" },
  { name = "quick", help = "no large terrain, and a fiftieth of the work: a check, not a measurement" },
  { name = "help", help = "show this help" },
}

local options, paths = flags.parse(FLAGS, { ... })
if options.help then
  print "Usage: make bench [MAP='FILE...'] [BENCH_FLAGS=...]\n\nBullets fly in the first two maps.\n"
  return print(flags.help(FLAGS))
end

---@class bench.Effort
---@field count integer the scale of the work: queries in one timed run on the hills
---@field repeats integer
---@field is_quick? boolean
local effort = options.quick and { count = 4000, repeats = 2, is_quick = true } or { count = 200000, repeats = 11 }

local levels = {}
for number, path in ipairs(paths[1] and paths or { "maps/outpost.map.lua", "maps/arena.map" }) do
  levels[number] = Level.open(path)
end

local function queries()
  local panels = world_queries(levels, effort)
  if options.chart then failure.unless(files.write(options.chart, chart(panels))) end
end

local PARTS = {
  queries = queries,
  flights = function() weapons.flights(levels[1], effort) end,
  edits = function() weapons.edits(levels[1], effort) end,
  crowds = function() weapons.crowds(levels, effort) end,
  index = function() bare_index(effort) end,
  bullets = function() plain_bullets(effort) end,
}

print(
  ("Each time is the least of %d interleaved runs. A race is Carom / the peer: Carom's lead."):format(effort.repeats)
)
for name in (options.only or "queries,flights,edits,crowds,index,bullets"):gmatch "[^,]+" do
  failure.unless(PARTS[name], "--only: there is no part named " .. name)
  PARTS[name]()
  collectgarbage()
end
