-- A volume, as its edges. One that slows bullets or can be swum in also gets a tinted surface.

local LIQUID, LIQUID_SURFACE, TRIGGER = "#35b6f0", "#35b6f048", "#f0b935b0"
local MOST_TRIANGLES = 5000

---@class carom.VolumeOutline
---@field pose string the position and rotation that it was made for
---@field edges carom.Vec3[][] where two faces meet at an angle
---@field tops carom.Vec3[][] the triangles that face upwards
---@field min carom.Vec3 its box is drawn in place of those, if it has too many triangles
---@field max carom.Vec3

---@type table<carom.Volume, carom.VolumeOutline>
local outlines = setmetatable({}, { __mode = "k" })

---@param mesh carom.Mesh
---@return carom.VolumeOutline
local function outline_of(mesh)
  local outline, found, all = { edges = {}, tops = {} }, {}, {}
  outline.min, outline.max = mesh:bounds()
  if mesh:triangle_count() > MOST_TRIANGLES then return outline end
  for number = 1, mesh:triangle_count() do
    local corners = { mesh:triangle(number) }
    local normal = (corners[2] - corners[1]):cross(corners[3] - corners[1]):normalized()
    if normal.y > 0.1 then table.insert(outline.tops, corners) end
    for side = 1, 3 do
      local from, to = corners[side], corners[side % 3 + 1]
      local twin = found[tostring(to) .. tostring(from)]
      if twin then
        twin.is_flat = twin.normal:dot(normal) > 0.999
      else
        all[#all + 1] = { from, to, normal = normal }
        found[tostring(from) .. tostring(to)] = all[#all]
      end
    end
  end
  for _, edge in ipairs(all) do
    if not edge.is_flat then table.insert(outline.edges, edge) end
  end
  return outline
end

---@param draw carom.Draw
---@param volume carom.Volume
---@param cut number one that lies wholly above this height is left out
return function(draw, volume, cut)
  local outline, pose = outlines[volume], tostring(volume.position) .. tostring(volume.rotation_deg)
  if not (outline and outline.pose == pose) then
    outline = outline_of(volume.mesh:transformed { position = volume.position, rotation_deg = volume.rotation_deg })
    outline.pose, outlines[volume] = pose, outline
  end
  if outline.min.y > cut then return end
  local is_medium = volume.liquid or volume.drag > 0
  local color = is_medium and LIQUID or TRIGGER
  if not outline.edges[1] then return draw:box(outline.min, outline.max, color) end
  for _, top in ipairs(is_medium and outline.tops or {}) do
    draw:triangle(top[1], top[2], top[3], LIQUID_SURFACE)
  end
  for _, edge in ipairs(outline.edges) do
    draw:line(edge[1], edge[2], color)
  end
end
