-- Writing Quake-family maps. Places are in Carom's axes and metres, unless they are an entity's keys.
local export = require "support.export"

local quake = { ALL = "ground render shot wall" }

function quake.box(min, max, texture)
  return export.brush(export.box("", texture or "stone", min, max))
end

-- A 1 m cube that begins at this x. `flags` follow each face, as in Quake 2 and 3.
function quake.cube(x, texture, flags)
  local text = quake.box({ x, 0, 0 }, { x + 1, 1, 1 }, texture)
  return flags and text:gsub(" 0 0 0 1 1", "%0 " .. flags) or text
end

function quake.entity(properties, ...)
  local text = "{\n"
  for key, value in pairs(properties) do
    text = text .. ('"%s" "%s"\n'):format(key, value)
  end
  return text .. table.concat { ... } .. "}\n"
end

function quake.worldspawn(...)
  return quake.entity({ classname = "worldspawn" }, ...)
end

-- `columns` are lists of control points, in Quake's own axes and units.
function quake.patch(columns, texture)
  local text = ("{\npatchDef2\n{\n%s\n( %d %d 0 0 0 )\n(\n"):format(texture or "base/pipe", #columns, #columns[1])
  for _, column in ipairs(columns) do
    text = text .. "( "
    for _, point in ipairs(column) do
      text = text .. ("( %.17g %.17g %.17g 0 0 ) "):format(table.unpack(point))
    end
    text = text .. ")\n"
  end
  return text .. ")\n}\n}\n"
end

-- A compiled map. Each model is a list of shapes: { min =, max =, shader = } or { points =, width =, shader = }, or
-- { points =, shader = } for triangles. All is in Quake's own axes and units. A shader is { name, contents, surface }.
function quake.bsp(entities, models)
  local lumps = {}
  for lump = 0, 16 do
    lumps[lump] = {}
  end
  local function add(lump, ...)
    table.insert(lumps[lump], string.pack(...))
    return #lumps[lump] - 1
  end
  local function add_brush(shape, shader)
    add(8, "<i4i4i4", #lumps[9], 6, shader)
    for side = 0, 5 do
      local axis, normal = side // 2 + 1, { 0, 0, 0 }
      normal[axis] = side % 2 * 2 - 1
      local distance = side % 2 == 0 and -shape.min[axis] or shape.max[axis]
      add(9, "<i4i4", add(2, "<ffff", normal[1], normal[2], normal[3], distance), shader)
    end
  end
  local function add_surface(shape, shader)
    local count, width = #shape.points, shape.width or 1
    local kind = shape.width and 2 or 3
    local head = string.pack("<i4i4i4i4i4i4i4", shader, -1, kind, #lumps[10], count, #lumps[11], count)
    add(13, "<c96i4i4", head, width, count // width)
    for number, point in ipairs(shape.points) do
      add(10, "<fffc32", point[1], point[2], point[3], "")
      add(11, "<i4", number - 1)
    end
  end
  for _, shapes in ipairs(models) do
    local surfaces, brushes = #lumps[13], #lumps[8]
    for _, shape in ipairs(shapes) do
      local shader = add(1, "<c64I4I4", shape.shader[1], shape.shader[3] or 0, shape.shader[2])
      local add_shape = shape.points and add_surface or add_brush
      add_shape(shape, shader)
    end
    add(7, "<c24i4i4i4i4", "", surfaces, #lumps[13] - surfaces, brushes, #lumps[8] - brushes)
  end
  add(0, "z", entities)
  local header, body = "IBSP" .. string.pack("<i4", 46), ""
  for lump = 0, 16 do
    local bytes = table.concat(lumps[lump])
    header, body = header .. string.pack("<i4i4", 144 + #body, #bytes), body .. bytes
  end
  return header .. body
end

-- A model of one surface for each { shader =, points = }. Each three points are a triangle that is clockwise in front.
function quake.md3(surfaces)
  local body = ""
  for number, surface in ipairs(surfaces) do
    local count, triangles, vertices = #surface.points, "", ""
    for at, point in ipairs(surface.points) do
      triangles = triangles .. string.pack("<i4", at - 1)
      vertices = vertices .. string.pack("<i2i2i2i2", point[1] * 64, point[2] * 64, point[3] * 64, 0)
    end
    body = body .. string.pack("<c4c64i4i4i4i4i4", "IDP3", "part" .. number, 0, 1, 1, count, count // 3)
      .. string.pack("<i4i4i4i4i4c68", 176, 108, 0, 176 + #triangles, 176 + #triangles + #vertices, surface.shader)
      .. triangles .. vertices
  end
  return string.pack("<c4i4c68i4i4i4c12i4i4", "IDP3", 15, "", 1, 0, #surfaces, "", 108, 108 + #body) .. body
end

local function crc32(text)
  local crc = 0xffffffff
  for at = 1, #text do
    crc = crc ~ text:byte(at)
    for _ = 1, 8 do
      crc = crc >> 1 ~ 0xedb88320 * (crc & 1)
    end
  end
  return crc ~ 0xffffffff
end

-- A zip archive of these files. Deflating makes each one block that is not compressed.
function quake.pk3(contents, is_deflated)
  local body, directory, count = "", "", 0
  for name, text in pairs(contents) do
    local data = is_deflated and string.pack("<BI2I2", 1, #text, #text ~ 0xffff) .. text or text
    local facts = string.pack("<I4I6I4I4I4I4", 20, is_deflated and 8 or 0, crc32(text), #data, #text, #name)
    directory = directory .. "PK\1\2\0\0" .. facts .. string.pack("<c10I4", "", #body) .. name
    body, count = body .. "PK\3\4" .. facts .. name .. data, count + 1
  end
  return body .. directory .. "PK\5\6" .. string.pack("<I4I2I2I4I4s2", 0, count, count, #directory, #body, "a comment")
end

-- The layers on which something lies above x.
function quake.layers_at(world, x)
  local found = {}
  for _, layer in ipairs { "ground", "render", "shot", "wall" } do
    found[#found + 1] = world:blocked({ x + 0.5, 2, 0.5 }, { x + 0.5, 0.5, 0.5 }, { layer = layer }) and layer or nil
  end
  return table.concat(found, " ")
end

return quake
