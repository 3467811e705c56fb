-- Loading maps from text, and measuring what came of them.
local carom = require "carom"
local shell = require "support.shell"

local maps = {}

-- Loads `name` from a folder that holds these files. Returns the world and the map.
function maps.load(name, contents, options)
  local folder <close> = shell.folder(type(contents) == "table" and contents or { [name] = contents })
  local world = carom.world()
  return world, world:load(folder:path(name), options)
end

function maps.mesh(name, text, options)
  local folder <close> = shell.folder { [name] = text }
  return carom.mesh.load(folder:path(name), options)
end

-- The message with which loading fails, from the file's name on.
function maps.problem(name, contents, options)
  local loaded, problem = pcall(maps.load, name, contents, options)
  assert(not loaded, name .. " was loaded")
  return (problem:gsub("^.-/carom_%w+/", ""):gsub("^.-/tmp/lua_%w+/", ""))
end

local has_assimp = not maps.problem("probe.stl", "?"):find "built without"

-- `it`, or `pending` where this build cannot read the file.
function maps.it_reads(it, pending, path)
  local extension = path:lower():match "%.(%w+)$"
  local needs_assimp = (" fbx dae stl ply "):find(" " .. extension .. " ", 1, true)
  return (has_assimp or not needs_assimp) and it or pending
end

function maps.triangles(mesh)
  local list = {}
  for number = 1, mesh:triangle_count() do
    list[number] = { mesh:triangle(number) }
  end
  return list
end

function maps.area(mesh)
  local area = 0
  for _, corners in ipairs(maps.triangles(mesh)) do
    area = area + (corners[2] - corners[1]):cross(corners[3] - corners[1]):length() / 2
  end
  return area
end

-- Negative for a solid that is inside out.
function maps.volume(mesh)
  local volume = 0
  for _, corners in ipairs(maps.triangles(mesh)) do
    volume = volume + corners[1]:dot(corners[2]:cross(corners[3])) / 6
  end
  return volume
end

-- Whether every edge is run as often one way as the other, between corners with the very same bits.
function maps.is_closed(mesh)
  local balance = {}
  for _, corners in ipairs(maps.triangles(mesh)) do
    for side = 1, 3 do
      local from, to = string.pack("ddd", corners[side]:unpack()), string.pack("ddd", corners[side % 3 + 1]:unpack())
      balance[from .. to], balance[to .. from] = (balance[from .. to] or 0) + 1, (balance[to .. from] or 0) - 1
    end
  end
  for _, count in pairs(balance) do
    if count ~= 0 then return false end
  end
  return true
end

function maps.names(list)
  local names = {}
  for number, item in ipairs(list) do
    names[number] = item.name
  end
  return names
end

-- A body's layers as one sorted text.
function maps.layers(body)
  local layers = body.layers
  table.sort(layers)
  return table.concat(layers, " ")
end

return maps
