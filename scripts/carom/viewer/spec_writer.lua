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

local FIRE = [[
    local bullet = world:fire(%q, {
      position = { %s },
      velocity = { %s },
%s    })
    world:step(%d)]]

local CATCH_IN_FLIGHT = [[
    world:step(%d)
    local bullet
    for _, flying in ipairs(world:bullets()) do
      if flying.id == %d then bullet = flying end
    end
    world:step(%d)]]

---For a bullet that ends in the tick that fired it, and so is never listed.
local CATCH_AT_END = [[
    world:step(%d)
    local bullet
    local rules = world:rules(%q)
    local on_end = rules.on_end
    function rules.on_end(ended, reason)
      if ended.id == %d then bullet = ended end
      if on_end then on_end(ended, reason) end
    end
    world:define(%q, rules)
    world:step()]]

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
  lines[#lines + 1] = FIRE:format(shot.kind, components(shot.position), components(shot.velocity), owner, ticks)
  return lines
end

---@param run carom.Run
---@param shot carom.TrailShot
---@param id integer
---@param replay string the recording's name
---@param fired integer the tick
---@param ticks integer that it has flown
---@return string[] lines
local function by_replaying(run, shot, id, replay, fired, ticks)
  local gone_at_once = shot.kind and shot.reason and ticks <= 1
  return {
    opening(run, { ("replay = carom.beside(%q)"):format(replay) }),
    gone_at_once and CATCH_AT_END:format(fired, shot.kind, id, shot.kind)
      or CATCH_IN_FLIGHT:format(fired + 1, id, ticks - 1),
  }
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
  local globals = { describe = call, it = call, assert = require "carom.testing.assert" }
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
    source = spec_text(run, shot, by_replaying(run, shot, id, files.name_of(replay), fired, last - fired))
    if not passes(source, path) then
      os.remove(replay)
      return nil, "this shot does not come out the same when it is run again, so no spec was written"
    end
  end
  local written, problem = files.write_new(path, source)
  return written and path, problem
end

return spec_writer
