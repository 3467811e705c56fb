-- Clouds and stars that drift in front of the sky. Their shaders make them passable, but their names are a sky's.
-- A true sky hides all that is behind it, so no designer puts a second one there: a sky that spreads across the level
-- within another must be see-through.
local import = require("carom.native").import ---@type carom.Import
local keys = require "carom.maps.keys"

local SKY_NAMES = { "skies", "sky%f[%A]", "skybox", "clouds?%f[%A]", "stars%f[%A]" }

---How much of the outer sky's width a layer covers, on both level axes. It may reach a little into that sky.
local LEAST_SPREAD, GREATEST_SPREAD = 0.5, 1.05

---@class carom.Sky
---@field texture string
---@field sources integer[] its surfaces
---@field is_mixed? boolean one of its brushes has another texture too, as those that seal a level do
---@field min? carom.Vec3
---@field max? carom.Vec3

---@param model carom.Model
---@return carom.Sky[]
local function skies_of(model)
  local skies, by_texture, texture_counts = {}, {}, {}
  for _, surface in ipairs(model.surfaces) do
    texture_counts[surface.node] = (texture_counts[surface.node] or 0) + 1
  end
  for number, surface in ipairs(model.surfaces) do
    local texture = surface.material or ""
    if by_texture[texture] == nil then
      by_texture[texture] = keys.matches_any(texture:lower(), SKY_NAMES) and { texture = texture, sources = {} }
      skies[#skies + 1] = by_texture[texture] or nil
    end
    local sky = by_texture[texture]
    if sky then
      table.insert(sky.sources, number)
      sky.is_mixed = sky.is_mixed or texture_counts[surface.node] > 1
    end
  end
  return skies
end

---@param model carom.Model
---@param skies carom.Sky[]
---@return carom.Sky[] measured without those that have no triangles
local function measure(model, skies)
  local plan, measured = {}, {}
  for number, sky in ipairs(skies) do
    plan[number] = { { sources = sky.sources } }
  end
  for number, mesh in ipairs((import.split(model.mesh:transformed(), plan))) do
    if mesh:triangle_count() > 0 then
      skies[number].min, skies[number].max = mesh:bounds()
      measured[#measured + 1] = skies[number]
    end
  end
  return measured
end

---@param sky carom.Sky
---@param outer carom.Sky
---@return boolean
local function is_layer_within(sky, outer)
  for _, axis in ipairs { "x", "z" } do
    local width = outer.max[axis] - outer.min[axis]
    local together = math.max(sky.max[axis], outer.max[axis]) - math.min(sky.min[axis], outer.min[axis])
    if sky.max[axis] - sky.min[axis] < LEAST_SPREAD * width or together > GREATEST_SPREAD * width then return false end
  end
  return not sky.is_mixed and sky.max.y < outer.max.y and sky.max.y > (outer.min.y + outer.max.y) / 2
end

---@param model carom.Model
---@return table<string, true> textures
return function(model)
  local skies, layers, outer = skies_of(model), {}, nil
  skies = skies[2] and measure(model, skies) or {}
  for _, sky in ipairs(skies) do
    if not outer or sky.max.y > outer.max.y then outer = sky end
  end
  for _, sky in ipairs(skies) do
    layers[sky.texture] = is_layer_within(sky, outer --[[@as carom.Sky]]) or nil
  end
  return layers
end
