-- The main tables: queries through a world, on each level as `world:load` leaves it.
local carom = require "carom"
local loops = require "loops"
local measure = require "carom.bench.measure"
local report = require "report"
local workloads = require "carom.bench.workloads"

local ONE_THREAD, AWAY = { threads = 1 }, carom.vec3(1000.1, 50.2, -2000.3)
local WORK = { { name = "short", length = 1 }, { name = "long", length = 100 }, { name = "ground" } }
local COLUMNS = { "short", "long", "ground", "short, one call", "long, one call" }

---The level with a door, which stood still at first like the rest of it.
---@param level bench.Level
---@return carom.World
local function with_moving_door(level)
  local world, corner = carom.world(), level:floor_point()
  world:load(level.path)
  local door = world:add(carom.mesh.box { min = corner, max = corner + { 1.2, 2.2, 0.1 } })
  world:step(60)
  door:move { 0.5, 0, 0 }
  world:step()
  return world
end

---Seconds for all of the segments.
---@class bench.Times
---@field batch number
---@field single number
---@field door number
---@field away number
---@field peer_single number
---@field peer_batch number

---@param level bench.Level
---@param worlds { plain: carom.World, door: carom.World, away: carom.World }
---@param length? number
---@param effort bench.Effort
---@return bench.Times
---@return integer differences between Carom's answers and Embree's
local function race(level, worlds, length, effort)
  local batch, shifted = level:segments(effort.count // 2, length), level:segments(effort.count // 2, length, AWAY)
  local embree = loops.embree(length and level.mesh or workloads.map(level.path, "ground")):build()
  local rays, ask = loops.peer_batch(batch), length and worlds.plain.raycast_batch or worlds.plain.ground_batch
  local answers, times = loops.peer_batch(batch), {}
  times.door, times.away, times.batch, times.single, times.peer_single, times.peer_batch =
    measure.race(effort.repeats, {
      function() ask(worlds.door, batch, ONE_THREAD) end,
      function() ask(worlds.away, shifted, ONE_THREAD) end,
      function() ask(worlds.plain, batch, ONE_THREAD) end,
      function()
        if length then loops.world_raycast_each(worlds.plain, answers) end
      end,
      function() embree:raycast(rays) end,
      function() embree:raycast(rays, true) end,
    })
  times.peer_batch = math.min(times.peer_batch, times.peer_single)
  local differences = rays:compare(batch, 0.01)
  if differences > #batch / 100 then error(("%s: %d answers differ from Embree's"):format(level.name, differences)) end
  return times, differences
end

---Loads the level, and asks it something, so that all of its indexes are made.
---@param level bench.Level
---@param options? table
---@return carom.World
---@return integer bodies
local function loaded(level, options)
  local world = carom.world()
  local bodies = #world:load(level.path, options).bodies
  world:raycast({ 0, 0, 0 }, { 0, 1, 0 })
  return world, bodies
end

---@param level bench.Level
---@param effort bench.Effort
---@return table<string, number[]> races Carom's nanoseconds and Embree's, by column
---@return string[] variations the level's row of the second table
---@return integer bodies
local function measure_level(level, effort)
  local plain, bodies = loaded(level)
  local worlds = { plain = plain, door = with_moving_door(level), away = loaded(level, { position = AWAY }) }
  local races, door, away, differences, scale = {}, {}, {}, 0, 1e9 / (effort.count // 2)
  for number, work in ipairs(WORK) do
    local times, more = race(level, worlds, work.length, effort)
    races[work.name] = { times.batch * scale, times.peer_batch * scale }
    races[work.name .. ", one call"] = { times.single * scale, times.peer_single * scale }
    door[number], away[number] = report.figure(times.door / times.batch), report.figure(times.away / times.batch)
    differences = differences + more
  end
  local load = report.figure(1e3 * measure.race(3, { function() loaded(level) end }))
  return races,
    { level.name, table.concat(door, " / "), table.concat(away, " / "), load, tostring(differences) },
    bodies
end

---@param levels bench.Level[]
---@param effort bench.Effort
---@return bench.Panel[] leads for the chart
return function(levels, effort)
  local main, variations, panels = {}, {}, {}
  for column, name in ipairs(COLUMNS) do
    panels[column] = { name = name, bars = {} }
  end
  for number, level in ipairs(levels) do
    local races, variation, bodies = measure_level(level, effort)
    main[number], variations[number] =
      { level.name, report.count(level.mesh:triangle_count()), tostring(bodies) }, variation
    for column, name in ipairs(COLUMNS) do
      local ours, theirs = table.unpack(races[name])
      table.insert(main[number], report.race(ours, theirs))
      panels[column].bars[number] = { name = level.name, lead = theirs / ours }
    end
    collectgarbage()
  end
  report.table("Queries through a world, ns", { "Level", "Triangles", "Bodies", table.unpack(COLUMNS) }, main)
  local headings = { "Level", "A door moving", "Placed 2 km away", "Load, ms", "Answers that differ" }
  report.table("The batches' times in other worlds, over those above", headings, variations)
  return panels
end
