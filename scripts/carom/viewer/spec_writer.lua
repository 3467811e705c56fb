-- Writes a shot as a spec. The spec fires the shot itself where that gives the same flight. Where the flight also
-- hung on what the user did, it replays a recording that is written beside it. Either is tried before it is kept.
local Explanation = require "carom.viewer.explanation"
local files = require "carom.files"
local recording = require "carom.scenario.recording"
local saved = require "carom.scenario.saved"
local system = require "carom.system"
local text = require "carom.text"

local spec_writer = {}

local TEMPLATE = [[
local carom = require "carom"

describe(%q, function()
  it(%q, function()
%s
%s
    assert.are.equal(%s, bullet.alive)
    assert.are.equal(%d, bullet.bounces)
    assert.near(carom.vec3(%s), bullet.position, 1e-3)
  end)
end)
]]

---@param v carom.Vec3
---@return string
local function components(v)
  return ("%s, %s, %s"):format(text.number(v.x), text.number(v.y), text.number(v.z))
end

---@param run carom.Run
---@param options string[]
---@return string line
local function opening(run, options)
  local form = '    local world = carom.scenario(carom.beside(%q)%s)'
  return form:format(files.name_of(run.path), options[1] and (", { %s }"):format(table.concat(options, ", ")) or "")
end

---@param run carom.Run
---@return string[]
local function launch_options(run)
  local options, entries = {}, saved.entries(run.controls.changed)
  for _, key in ipairs { "seed", "index", "scale", "up" } do
    options[#options + 1] = run.journal[key] and ("%s = %s"):format(key, saved.literal(run.journal[key]))
  end
  options[#options + 1] = entries[1] and ("set = { %s }"):format(table.concat(entries, ", "))
  return options
end

---@param run carom.Run
---@param shot carom.TrailShot
---@param fired integer the tick
---@param ticks integer that it has flown
---@return string[] lines
local function by_firing(run, shot, fired, ticks)
  local lines, owner = { opening(run, launch_options(run)) }, ""
  if fired > 0 then lines[2] = ("    world:step(%d)"):format(fired) end
  for number, actor in ipairs(run.world:actors()) do
    if actor == shot.owner then owner = ("      owner = world:actors()[%d],\n"):format(number) end
  end
  lines[#lines + 1] = ("    local bullet = world:fire(%q, {\n      position = { %s },\n      velocity = { %s },\n%s    })")
    :format(shot.kind, components(shot.position), components(shot.velocity), owner)
  lines[#lines + 1] = ("    world:step(%d)"):format(ticks)
  return lines
end

---A bullet is caught as it spawns, since it may be gone before the step that fired it is over.
---@param run carom.Run
---@param id integer
---@param replay string the recording's name
---@param last integer the tick at which to look
---@return string[] lines
local function by_replaying(run, shot, id, replay, last)
  local lines = { opening(run, { ("replay = carom.beside(%q)"):format(replay) }), "    local bullet" }
  local catch = "if %s.id == " .. id .. " then bullet = %s end"
  if shot.kind and shot.age * run.world.tick_rate <= 1 then
    lines[#lines + 1] = ([[
    world:step(%d)
    local rules = world:rules(%q)
    local on_end = rules.on_end or function() end
    rules.on_end = function(ended, reason)
      %s
      on_end(ended, reason)
    end
    world:define(%q, rules)
    world:step(%d)]]):format(math.max(0, last - 3), shot.kind, catch:format("ended", "ended"), shot.kind, math.min(3, last))
  else
    local seen = math.min(last, math.floor(shot.time * run.world.tick_rate + 1e-6) + 1)
    lines[#lines + 1] = ([[
    world:step(%d)
    for _, flying in ipairs(world:bullets()) do
      %s
    end
    world:step(%d)]]):format(seen, catch:format("flying", "flying"), last - seen)
  end
  return lines
end

---@param run carom.Run
---@param shot carom.TrailShot
---@param steps string[]
---@return string
local function spec_text(run, shot, steps)
  local comments, last = {}, shot.contacts[shot.contact_count]
  for number, contact in ipairs(shot.contacts) do
    comments[number] = ("    -- %s at %s, %.0f degrees\n"):format(contact.response,
      text.line(Explanation.name_of(contact)), Explanation.angle_of(contact))
  end
  local outcome = shot.reason == "hit" and last and "ends at " .. Explanation.name_of(last) or "flies as it did"
  local x, y, z = shot.last_position:unpack()
  return TEMPLATE:format(files.name_of(run.path), ("fires a %s that %s"):format(shot.kind or "bullet", outcome),
    table.concat(steps, "\n"), table.concat(comments):gsub("^.", "\n%0"):sub(1, -2), not shot.reason, shot.bounces,
    ("%.4f, %.4f, %.4f"):format(x, y, z))
end

---@param source string
---@param path string where it would be
---@return boolean
local function passes(source, path)
  local function call(_, body) body() end
  local globals = setmetatable({ describe = call, it = call, assert = require "carom.testing.assert" }, { __index = _G })
  return (pcall(assert(load(source, "@" .. path, "t", globals))))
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

---@param run carom.Run
---@param id integer
---@param shot carom.TrailShot
---@return string? path
---@return string? problem
function spec_writer.write(run, id, shot)
  local stem, rate = free_stem(run), run.world.tick_rate
  local path, replay = stem .. "_spec.lua", stem .. ".recording"
  local fired = math.floor(shot.time * rate + 1e-6)
  local last = shot.reason and math.floor((shot.time + shot.age) * rate + 1e-6) + 1 or run.world.tick
  local source = shot.kind and spec_text(run, shot, by_firing(run, shot, fired, last - fired))
  if not (source and passes(source, path)) then
    local written, problem = files.write_new(replay, recording.encode(run.journal))
    if not written then return nil, problem end
    source = spec_text(run, shot, by_replaying(run, shot, id, files.name_of(replay), last))
    if not passes(source, path) then
      os.remove(replay)
      return nil, "this shot does not come out the same when it is run again, so no spec was written"
    end
  end
  local written, problem = files.write_new(path, source)
  return written and path, problem
end

return spec_writer
