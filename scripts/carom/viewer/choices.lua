-- Which of a run's values are its user's to save or to reset. Those that came with a recording are not, and neither
-- are saved values that the run did not load.
local saved = require "carom.scenario.saved"

---@class carom.Choices
---@field loaded table<string, true> the names whose saved values this session has used
---@field unsaved table<string, true> the names that the user has set or reset since saving
local Choices = {}
Choices.__index = Choices

---@return carom.Choices
function Choices.new()
  return setmetatable({ loaded = {}, unsaved = {} }, Choices)
end

---@param run carom.Run started
---@param launch carom.Launch
function Choices:note_launch(run, launch)
  for name in pairs(run.controls.changed) do
    self.loaded[name] = not launch.replay or nil
  end
  for name in pairs(launch.set) do
    self.unsaved[name] = true
  end
end

---@param run carom.Run
---@return table<string, true> the loaded names for which the run still has a control
function Choices:loaded_by(run)
  local names = {}
  for _, name in ipairs(run.controls:names()) do
    names[name] = self.loaded[name]
  end
  return names
end

---@param run carom.Run
---@return string? news
---@return string? problem
function Choices:save(run)
  local present, problem = saved.try_read(run.path)
  if not present then return nil, problem end
  local changes, dropped = {}, {}
  for name, value in pairs(run.controls.changed) do
    if self.unsaved[name] or self.loaded[name] and present[name] == nil then changes[name] = value end
  end
  for name in pairs(self:loaded_by(run)) do
    dropped[name] = self.unsaved[name] and present[name] ~= nil and changes[name] == nil or nil
  end
  if not (next(changes) or next(dropped)) then return "you have changed no value that is not saved already" end
  problem = select(2, saved.update(run.path, changes, dropped))
  if problem then return nil, problem end
  for name in pairs(changes) do
    self.loaded[name] = true
  end
  self.unsaved = {}
  return "saved the changed values in " .. saved.path_for(run.path)
end

return Choices
