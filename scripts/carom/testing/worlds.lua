-- The worlds that specs make: their default index and seed, and a look at one when its spec fails.
local carom = require "carom"
local files = require "carom.files"
local state_of = require("carom.world").state
local system = require "carom.system"
local trails = require "carom.viewer.trails"

local worlds = {}

---In the order in which they were made. Weak, so that watching a world does not keep it.
---@type table<integer, carom.World>
local made = setmetatable({}, { __mode = "v" })
local count = 0

---Replaces `carom.world` for the rest of this process.
---@param defaults carom.WorldOptions
function worlds.watch(defaults)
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

---@return integer mark for `newest`
function worlds.mark()
  return count
end

---The last world that was made after the mark, or else the last that a block around the spec still holds.
---@param mark integer
---@return carom.World?
function worlds.newest(mark)
  if count == mark then collectgarbage() end
  for number = count, 1, -1 do
    if made[number] then return made[number] end
  end
end

---@param folder string
---@param words string what the picture is of
---@return string
local function picture_path(folder, words)
  return files.join(folder, words:gsub("[^%w_]+", "-"):gsub("^%-", ""):sub(-150) .. ".png")
end

---Draws the world of a failed spec, and opens it if asked to.
---@param world carom.World
---@param failed { file: string, line: integer, number: integer, name: string, message: string }
---@param options table the flags of `carom test`
---@return integer seed
---@return string? picture
function worlds.explain(world, failed, options)
  local viewing = require "carom.viewer"
  local place = ("%s %d %d %s"):format(failed.file:gsub("%.lua$", ""), failed.line, failed.number, options.index or "")
  local path = picture_path(options.pictures, (place:gsub(" $", "")))
  files.make_folders(options.pictures)
  local finished, written, problem = pcall(viewing.write_picture, world, path)
  if not (finished and written) then print("no picture: " .. tostring(problem or written)) end
  if options.view then
    system.set_alarm(0)
    local shown, cause = viewing.open(world, { title = failed.name, message = failed.message })
    if not shown then print("no viewer: " .. tostring(cause)) end
  end
  return state_of(world).seed, finished and written and path or nil
end

return worlds
