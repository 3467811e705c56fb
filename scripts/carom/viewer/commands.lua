-- What the viewer's own keys do. The help panel is made from this list.
local saved = require "carom.scenario.saved"
local spec_writer = require "carom.viewer.spec_writer"

---@class carom.ViewerCommand
---@field name string
---@field key string
---@field help string
---@field run fun(viewer: carom.Viewer)
---@field repeats? boolean while its key is held
---@field needs_file? boolean it runs the scenario again or writes beside it

local SPEEDS = { [1] = 1 / 4, [1 / 4] = 1 / 16, [1 / 16] = 1 }

---@param viewer carom.Viewer
local function save_tweaks(viewer)
  local news, problem = viewer.session.choices:save(viewer.session.run)
  viewer:say(news or ("nothing was saved: " .. problem), news and "good" or "bad")
end

---@param viewer carom.Viewer
local function reset_tweaks(viewer)
  local session = viewer.session
  for _, name in ipairs(session.run.controls:names()) do
    if session.run.controls.changed[name] ~= nil then session:edit { "unset", name } end
  end
  local backup, problem = saved.retire(session.run.path, session.choices:loaded_by(session.run))
  if problem then return viewer:say("the saved values were not reset: " .. problem, "bad") end
  viewer:say("reset every value" .. (backup and "; those that were saved are kept in " .. backup or ""), "good")
end

---@param viewer carom.Viewer
local function write_spec(viewer)
  local explanation = viewer.explanation
  if not (explanation and explanation.shot) then return viewer:say("pause, and click a bullet or a trail first") end
  local finished, result = viewer.session:call(60, function()
    local path, problem = spec_writer.write(viewer.session.run, explanation.id, explanation.shot)
    return path or error(problem, 0)
  end)
  viewer:say(finished and "wrote " .. result or result, finished and "good" or "bad")
end

---@param viewer carom.Viewer
local function step_back(viewer)
  local session = viewer.session
  viewer.paused = true
  session:seek((session.catch_up and session.catch_up.target or session.run.tick) - 1)
end

---@param viewer carom.Viewer
local function step_forward(viewer)
  viewer.paused = true
  if not viewer.session.catch_up then viewer:tick() end
end

---@param viewer carom.Viewer
local function toggle_console(viewer)
  viewer.wants_console = viewer:toggle_panel("Console")
end

---@type carom.ViewerCommand[]
return {
  { name = "help", key = "f1", help = "This help", run = function(viewer) viewer:toggle_panel("Keys") end },
  {
    name = "panels", key = "f2", help = "Hide or show the panels",
    run = function(viewer) viewer.shows_panels = not viewer:panels_visible() end,
  },
  { name = "console", key = "f3", help = "Lua console", run = toggle_console },
  {
    name = "restart", key = "f4", help = "Restart", needs_file = true,
    run = function(viewer) viewer.session:restart() end,
  },
  {
    name = "again", key = "f5", help = "The same shots again, under the new values", needs_file = true,
    run = function(viewer) viewer.session:replay_with_present_values() end,
  },
  { name = "pause", key = "f6", help = "Pause or play", run = function(viewer) viewer.paused = not viewer.paused end },
  { name = "back", key = "f7", help = "One tick back", repeats = true, needs_file = true, run = step_back },
  { name = "forward", key = "f8", help = "One tick forwards", repeats = true, run = step_forward },
  { name = "slow", key = "f9", help = "Slow motion", run = function(viewer) viewer.speed = SPEEDS[viewer.speed] end },
  { name = "save", key = "f10", help = "Save the changed values", needs_file = true, run = save_tweaks },
  { name = "reset", key = "f11", help = "Reset them", needs_file = true, run = reset_tweaks },
  { name = "spec", key = "f12", help = "Write the chosen shot as a spec", needs_file = true, run = write_spec },
}
