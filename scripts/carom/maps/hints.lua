-- Says so when a map's size suggests that it was saved in other units, or with another axis up.

local LARGEST_LIKELY, SMALLEST_LIKELY = 1000, 0.5
local LARGEST_LIKELY_WITH_UNITS = 3000
local SMALLEST_LIKELY_FLOOR = 12

---Families whose files say what their unit is, or that have none to get wrong.
local HAS_UNITS = { gltf = true, fbx = true, collada = true }
local IS_FIXED = { image = true, quake = true, box = true }

---Families that have but one way up.
local IS_UPRIGHT = { ase = true, md3 = true }

local hints = {}

---@param size carom.Vec3
---@param family string
---@param is_whole_map boolean
---@return string?
local function scale_hint(size, family, is_whole_map)
  local extent = math.max(size.x, size.y, size.z)
  if extent > (HAS_UNITS[family] and LARGEST_LIKELY_WITH_UNITS or LARGEST_LIKELY) then
    local unit, scale = "centimetres", 0.01
    if extent * scale > LARGEST_LIKELY / 2 then
      unit, scale = "millimetres", 0.001
    end
    return ("it is %.0f m across: if its unit is %s, give scale = %g (--scale %g)"):format(extent, unit, scale, scale)
  elseif extent < SMALLEST_LIKELY and extent > 0 and is_whole_map then
    return ("it is only %.3g m across: if it was shrunk on export, give scale = 100 (--scale 100)"):format(extent)
  end
end

---@param size carom.Vec3
---@return string?
local function up_hint(size)
  local floor = math.min(size.x, size.y)
  if floor > SMALLEST_LIKELY_FLOOR and size.z < floor / 2 then
    return ('it is %.0f m tall and only %.3g m deep: if Z is its up axis, give up = "z" (--up z)'):format(
      size.y,
      size.z
    )
  end
end

---An option that was given is not questioned.
---@param model carom.Model
---@param entry carom.MapEntry
---@param is_whole_map boolean false for a file among others, which may be a small prop or a single wall
---@return string[]
function hints.about(model, entry, is_whole_map)
  if IS_FIXED[model.family] then return {} end
  local min, max = model.mesh:bounds()
  local size, found = max - min, {}
  found[1] = not entry.scale and scale_hint(size, model.family, is_whole_map) or nil
  local is_upright = entry.up or entry.rotation_deg or not is_whole_map or IS_UPRIGHT[model.family]
  found[#found + 1] = not is_upright and up_hint(size * math.abs(entry.scale and entry.scale.x or 1)) or nil
  return found
end

return hints
