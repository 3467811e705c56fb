-- Writes a shot as a spec. The spec has the scenario fire the shot again, so every rule and every line of script that
-- shaped it counts. It takes as little from the session as gives the same flight, and is tried before it is kept.
local Explanation = require "carom.viewer.explanation"
local Controls = require "carom.scenario.controls"
local Journal = require "carom.scenario.journal"
local copy = require "carom.copy"
local files = require "carom.files"
local recording = require "carom.scenario.recording"
local saved = require "carom.scenario.saved"
local system = require "carom.system"
local text = require "carom.text"
local trace = require "carom.scenario.trace"

local spec_writer = {}

local TEMPLATE = [[
local carom = require "carom"

describe(%q, function()
  it(%q, function()
    local _, shot = carom.scenario(carom.beside(%q), {%s
      trace = { %s },
    })

    %s
  end)
end)
]]

---Of a longer flight, these and the last are checked one by one.
local HITS_CHECKED = 8

---@param subject string
---@param value any
---@return string? line that asserts it, to a millimetre or a thousandth
local function assertion(subject, value)
  if value == nil then return nil end
  if type(value) == "userdata" then
    return ("assert.near(carom.vec3(%.4f, %.4f, %.4f), %s, 1e-3)"):format(value.x, value.y, value.z, subject)
  end
  if math.type(value) == "float" then return ("assert.near(%.5f, %s, 1e-4)"):format(value, subject) end
  return ("assert.are.equal(%s, %s)"):format(saved.literal(value), subject)
end

---@param lines string[]
---@param subject string
---@param hit carom.Contact
local function assert_hit(lines, subject, hit)
  lines[#lines + 1] = ""
  lines[#lines + 1] = ("-- %s at %s, %.0f degrees"):format(hit.response, text.line(Explanation.name_of(hit)),
    Explanation.angle_of(hit))
  for _, holder in ipairs { "actor", "body" } do
    if hit[holder] then
      local name = hit[holder].name
      lines[#lines + 1] = name ~= hit.object and assertion(("(%s.%s or {}).name"):format(subject, holder), name)
        or ("assert.is_not_nil(%s.%s)"):format(subject, holder)
    end
  end
  for _, field in ipairs { "object", "material", "part", "response", "point", "velocity", "departure", "damage" } do
    lines[#lines + 1] = assertion(subject .. "." .. field, hit[field])
  end
end

---@param flight carom.Trace
---@return string[] lines
local function assertions(flight)
  local lines = { assertion("shot.velocity", flight.velocity), assertion("#shot.hits", #flight.hits) }
  for number, hit in ipairs(flight.hits) do
    if number <= HITS_CHECKED or number == #flight.hits then
      assert_hit(lines, ("shot.hits[%d]"):format(number), hit --[[@as carom.Contact]])
    end
  end
  lines[#lines + 1] = ""
  lines[#lines + 1] = assertion("shot.reason", flight.reason) or "assert.is_nil(shot.reason)"
  lines[#lines + 1] = assertion("shot.age", flight.age)
  lines[#lines + 1] = assertion("shot.position", flight.position)
  return lines
end

---@param run carom.Run
---@param settings table<string, carom.Setting> as a journal or a file holds them
---@return table<string, carom.Setting> values as the controls take them, without those that none does
local function as_controls_take(run, settings)
  local values = {}
  for name, given in pairs(settings) do
    local control = run.written[name] ~= nil and run.controls:find(name)
    if control then values[name] = Controls.convert(control, given) end
  end
  return values
end

---The options that give these values. What the scenario or its saved values say already is left to them, so that a
---change there reaches the spec.
---@param run carom.Run
---@param settings table<string, carom.Setting>
---@param replays boolean
---@return string[] options
local function options_for(run, settings, replays)
  local values, stored = as_controls_take(run, settings), saved.try_read(run.path)
  local agrees, kept = stored ~= nil, as_controls_take(run, stored or {})
  for name, value in pairs(kept) do
    local flown = values[name]
    if flown == nil then flown = run.written[name] end
    agrees = agrees and flown == value
  end
  for name, value in pairs(values) do
    if value == run.written[name] or agrees and value == kept[name] then values[name] = nil end
  end
  local options, entries = {}, saved.entries(values)
  for _, key in ipairs { "seed", "scale", "up" } do
    options[#options + 1] = run.journal[key] and ("%s = %s"):format(key, saved.literal(run.journal[key]))
  end
  options[#options + 1] = agrees == replays and ("saved = %s"):format(agrees) or nil
  options[#options + 1] = entries[1] and ("set = { %s }"):format(table.concat(entries, ", "))
  return options
end

---One way to bring the shot about.
---@class carom.Staging
---@field settings table<string, carom.Setting> in force from the start
---@field keeps? fun(event: carom.Event): boolean the events that its recording holds; nil for no recording

---@param journal carom.Journal
---@param fired integer the tick
---@return carom.Staging[] simplest first
local function stagings(journal, fired)
  local at_firing = copy(journal.settings)
  for tick = 0, fired do
    for _, event in ipairs(journal.events[tick] or {}) do
      if Journal.control_of(event) then at_firing[event[2]] = event[3] end
    end
  end
  local function is_input(event)
    return not (Journal.control_of(event) or event[1] == "index" or event[1] == "console")
  end
  return {
    { settings = at_firing },
    { settings = at_firing, keeps = is_input },
    { settings = at_firing, keeps = function(event) return is_input(event) or event[1] == "console" end },
    { settings = journal.settings, keeps = function(event) return event[1] ~= "index" and event[1] ~= "console" end },
    { settings = journal.settings, keeps = function(event) return event[1] ~= "index" end },
  }
end

---@param journal carom.Journal
---@param staging carom.Staging
---@param last integer the last tick that the spec runs
---@return string? content of its recording
local function recording_for(journal, staging, last)
  if not staging.keeps then return nil end
  local kept = journal:filtered(staging.keeps)
  kept:rewrite_after(last)
  kept.settings, kept.index = {}, nil
  return recording.encode(kept)
end

---@param source string
---@param path string where it would be
---@return boolean
local function passes(source, path)
  local function call(_, body) body() end
  local globals = { describe = call, it = call, assert = require("carom.testing.assert").assert }
  return (pcall(assert(load(source, "@" .. path, "t", setmetatable(globals, { __index = _G })))))
end

---@param run carom.Run
---@return string stem of a spec's name and a recording's that are both free
local function free_stem(run)
  local number, base = 0, files.join(files.folder_of(run.path), (files.name_of(run.path):gsub("%..*", "")))
  repeat
    number = number + 1
    local stem = ("%s_shot_%d"):format(base, number)
  until not (system.stat(stem .. "_spec.lua") or system.stat(stem .. ".recording"))
  return ("%s_shot_%d"):format(base, number)
end

---@param world carom.World
---@param id integer
---@param kind? string
---@param fired integer
---@param last integer
---@return string fields of the option `trace`
local function which_shot(world, id, kind, fired, last)
  local fields = { kind and ("kind = %q"):format(kind) }
  fields[#fields + 1] = "tick = " .. fired
  for number, other in ipairs(trace.fired_in(world, kind, fired)) do
    if other == id and number > 1 then fields[#fields + 1] = "number = " .. number end
  end
  return table.concat(fields, ", ") .. ", ticks = " .. last - fired
end

---@param kind? string
---@param flight carom.Trace
---@return string
local function title_of(kind, flight)
  local last = flight.hits[#flight.hits] --[[@as carom.Contact?]]
  local outcome = last and (flight.reason == "hit" and "ends at " or "last meets ") .. Explanation.name_of(last)
  return ("fires a %s that %s"):format(kind or "bullet", outcome or "meets nothing")
end

---@param run carom.Run
---@param id integer
---@param shot carom.TrailShot
---@return string? path
---@return string? problem
function spec_writer.write(run, id, shot)
  local world, stem, flight = run.world, free_stem(run), trace.of(run.world, id)
  if not flight then return nil, "this shot is no longer kept" end
  local path, replay, fired = stem .. "_spec.lua", stem .. ".recording", trace.tick_at(world, shot.time)
  local last = flight.reason and trace.tick_at(world, shot.time + flight.age) + 1 or world.tick
  local name, which = files.name_of(run.path), which_shot(world, id, shot.kind, fired, last)
  local checks, tried = table.concat(assertions(flight), "\n    "):gsub("\n +\n", "\n\n"), {}
  for _, staging in ipairs(stagings(run.journal, fired)) do
    local input = recording_for(run.journal, staging, last)
    local options = options_for(run, staging.settings, input ~= nil)
    options[#options + 1] = input and ("replay = carom.beside(%q)"):format(files.name_of(replay))
    options[#options + 1] = input and input:find("\nconsole ") and "replay_console = true" or nil
    local lines = options[1] and "\n      " .. table.concat(options, ",\n      ") .. "," or ""
    local source = TEMPLATE:format(name, title_of(shot.kind, flight), name, lines, which, checks)
    local problem = input and select(2, files.write_new(replay, input))
    if problem then return nil, problem end
    if not tried[source .. (input or "")] and passes(source, path) then
      problem = select(2, files.write_new(path, source))
      return not problem and path or nil, problem
    end
    tried[source .. (input or "")] = true
    if input then os.remove(replay) end
  end
  return nil, "this shot does not come out the same when it is run again, so no spec was written"
end

return spec_writer
