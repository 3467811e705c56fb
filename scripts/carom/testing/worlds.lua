-- The worlds that specs make: their default index and seed, and a look at one when its spec fails.
local assertions = require "carom.testing.assert"
local carom = require "carom"
local copy = require "carom.copy"
local files = require "carom.files"
local state_of = require("carom.world").state
local system = require "carom.system"
local trails = require "carom.viewer.trails"

local worlds = {}

---In the order in which they were made. Weak, so that watching a world does not keep it.
---@type table<integer, carom.World>
local made = setmetatable({}, { __mode = "v" })
local count = 0

local KEPT_PREDICTIONS = 24

---The latest predictions of each world, oldest first. That of a shot which was found is made only when it is needed.
---@type table<carom.World, (carom.Prediction|fun(): carom.Prediction)[]>
local predicted = setmetatable({}, { __mode = "k" })

---@param world carom.World
---@param prediction carom.Prediction|fun(): carom.Prediction
local function keep(world, prediction)
  predicted[world] = predicted[world] or {}
  table.insert(predicted[world], prediction)
  if #predicted[world] > KEPT_PREDICTIONS then table.remove(predicted[world], 1) end
end

---Wraps the methods whose answers a picture shows.
local function watch_predictions()
  local methods = require("carom.native").world
  local predict, find_shot = methods.predict, methods.find_shot
  function methods.predict(...)
    local prediction = predict(...)
    keep(..., prediction)
    return prediction
  end
  function methods.find_shot(...)
    local world, kind = ...
    local shot, tried = find_shot(...)
    local found = shot and copy(shot)
    if found then keep(world, function() return predict(world, kind, found) end) end
    return shot, tried
  end
end

---Replaces `carom.world` for the rest of this process.
---@param defaults carom.WorldOptions
function worlds.watch(defaults)
  watch_predictions()
  local new_world = carom.world
  carom.world = function(options) ---@diagnostic disable-line: duplicate-set-field
    local merged = options
    if options == nil or type(options) == "table" then
      merged = { index = defaults.index, seed = defaults.seed }
      for key, value in pairs(options or {}) do
        merged[key] = value
      end
    end
    local world = new_world(merged)
    count = count + 1
    made[count] = world
    trails.record(world)
    return world
  end
end

---@return integer mark for `evidence`
function worlds.mark()
  return count
end

---The last world that was made after the mark, or else the last that a block around the spec still holds.
---@param mark integer
---@return carom.World?
local function newest(mark)
  if count == mark then collectgarbage() end
  for number = count, 1, -1 do
    if made[number] then return made[number] end
  end
end

---@param mark integer
---@param problem any the error that a spec is failing with
---@return carom.Evidence?
function worlds.evidence(mark, problem)
  local world, expected, actual = newest(mark), assertions.points_of(problem)
  if not world then return nil end
  local predictions = {}
  for _, prediction in ipairs(predicted[world] or {}) do
    local is_made = true
    if type(prediction) == "function" then is_made, prediction = pcall(prediction) end
    predictions[#predictions + 1] = is_made and prediction or nil
  end
  return { world = world, predictions = predictions, expected = expected, actual = actual }
end

---@param folder string
---@param words string what the picture is of
---@return string
local function picture_path(folder, words)
  return files.join(folder, words:gsub("[^%w_]+", "-"):gsub("^%-", ""):sub(-150) .. ".png")
end

---Draws the world of a failed spec, and opens it if asked to.
---@param evidence carom.Evidence
---@param failed { file: string, line: integer, number: integer, name: string, message: string }
---@param options table the flags of `carom test`
---@return integer seed
---@return string? picture
function worlds.explain(evidence, failed, options)
  local picture = require "carom.testing.picture"
  local place = ("%s %d %d %s"):format(failed.file:gsub("%.lua$", ""), failed.line, failed.number, options.index or "")
  local path = picture_path(options.pictures, (place:gsub(" $", "")))
  files.make_folders(options.pictures)
  local finished, written, problem = pcall(picture.write, evidence, path)
  if not (finished and written) then print("no picture: " .. tostring(problem or written)) end
  if options.view then
    system.set_alarm(0)
    local view = { title = failed.name, message = failed.message, pose = picture.view(evidence) }
    local shown, cause = require("carom.viewer").open(evidence.world, view)
    if not shown then print("no viewer: " .. tostring(cause)) end
  end
  return state_of(evidence.world).seed, finished and written and path or nil
end

return worlds
