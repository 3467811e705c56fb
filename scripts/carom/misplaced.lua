-- Says where an option that was refused in one place is taken. Each place is asked by trying the name on a spare
-- world, so there is no second list of names to keep up to date.
local carom = require "carom"

---@type { place: string, try: fun(world: carom.World, options: table) }[]
local HOMES = {
  { place = "a projectile's rules", try = function(world, options) world:rules(options) end },
  { place = "a shot", try = function(world, options) world:fire({}, options) end },
  { place = "carom.world", try = function(_, options) carom.world(options) end },
  { place = "world:actor", try = function(world, options) world:actor(options) end },
  { place = "world:material", try = function(world, options) world:material("spare", options) end },
}

---A name that so many places take says nothing about what was meant.
local HOMES_WORTH_NAMING = 3

local trying, refused = false, false

---@param name string
---@return string[] places
local function homes_of(name)
  local places, world = {}, carom.world()
  for _, home in ipairs(HOMES) do
    refused = false
    pcall(home.try, world, { [name] = true })
    if not refused then places[#places + 1] = home.place end
  end
  return places
end

---Called for each unknown option, those of its own tries included.
---@param name string
---@return string? remark for the end of the message
return function(name)
  if trying then
    refused = true
    return nil
  end
  trying = true
  local found, places = pcall(homes_of, name)
  trying = false
  if not found or #places == 0 or #places > HOMES_WORTH_NAMING then return nil end
  return "; that name belongs in " .. table.concat(places, " or ")
end
