-- One mesh file, read and understood, before any option of the user's applies to it.
local archives = require "carom.maps.archives"
local conventions = require "carom.maps.conventions"
local failure = require "carom.failure"
local files = require "carom.files"
local GameFiles = require "carom.maps.quake.game_files"
local progress = require "carom.maps.progress"
local quake = require "carom.maps.quake"
local system = require "carom.system"

---@alias carom.Role
---| "solid" drawn, and met by everything
---| "collision" met by everything, and not drawn
---| "scenery" only drawn
---| "clip" met by actors alone
---| "fence" drawn, and met by actors alone
---| "region" the shape of a region

---An object, an empty, an entity or a brush. The reader sets the first fields, and its format's conventions the rest.
---@class carom.Node
---@field name? string
---@field parent? carom.Node it comes earlier in the list
---@field line? integer
---@field properties? table<string, any>
---@field position? carom.Vec3 only an empty has one
---@field center? carom.Vec3 the middle of a Quake pickup
---@field right? carom.Vec3 an empty's own X axis
---@field pivot? carom.Vec3 the origin of one that is no empty, unless that is the file's
---@field stated_role? carom.Role what the file itself says that it is for
---@field file? string the one that it came from, if the map only places it
---@field is_entity? boolean of a Quake-family map
---@field kind? string an entity's, as a marker
---@field is_model? boolean it is a surface of a `misc_model`
---@field liquid? string its shape is also a region of this
---@field role? carom.Role nil for what is left out
---@field body? carom.Node the node that its triangles belong with, and are named after

---@class carom.ModelSurface
---@field node carom.Node
---@field material? string
---@field color? carom.Vec3

---@class carom.Model
---@field path string
---@field family string
---@field mesh carom.Mesh
---@field nodes carom.Node[] the first is the file itself
---@field surfaces carom.ModelSurface[] those of `mesh`, in order
---@field warnings string[]
---@field files string[] other files that it needs
---@field editor_is_z_up? boolean
---@field editor_scale? carom.Vec3 from metres to the numbers that its editor shows
---@field game? carom.Game for the Quake family
---@field gravity? number that game's, in m/s²

---@class carom.PlannedSurface
---@field object? string
---@field material? string
---@field color? carom.Vec3
---@field sources integer[] the model's surfaces that become this one

---@class carom.Import
---@field read fun(path: string, cell: number, height: number, progress: function, bytes?: string): carom.Model?, ...
---@field split fun(emptied: carom.Mesh, plan: carom.PlannedSurface[][]): carom.Mesh[], integer[], integer, table[]
---@field append fun(mesh: carom.Mesh, other: carom.Mesh)
---@field family_of fun(path: string): string?
---@field extensions fun(): string[]
---@field rotate fun(vector: carom.Vec3, rotation_deg: carom.Vec3): carom.Vec3
---@field yaw_from_right fun(right: carom.Vec3): number
local import = require("carom.native").import

local DEFAULT_CELL, DEFAULT_HEIGHT = 1, 32

local ADVICE = {
  ma = "export it from Maya as .fbx",
  mb = "export it from Maya as .fbx",
  max = "export it from 3ds Max as .fbx",
  mqoz = "save it from Metasequoia as .mqo",
  mtl = "open the .obj that uses it",
  lua = "the name of a map file ends in .map.lua",
}

local model = {}

---@param path string
local function refuse_format(path)
  failure.unless(system.stat((archives.file_of(path))))
  local known = "it reads .map.lua, ." .. table.concat(import.extensions(), ", .") .. ", .pk3"
  local advice = ADVICE[path:lower():match("%.(%w+)$")] or known
  failure.refuse(("%s: Carom does not read this format: %s"):format(path, advice))
end

---@param path string
---@param shelf carom.Shelf
---@param entry? carom.MapEntry
---@return carom.Model
local function read_file(path, shelf, entry)
  local family = import.family_of(path) or refuse_format(path)
  local is_packed = archives.file_of(path) ~= path
  local read, problem, line = import.read(
    path,
    entry and entry.cell or DEFAULT_CELL,
    entry and entry.height or DEFAULT_HEIGHT,
    function(done) progress.show(("Reading %s: %.0f%%"):format(files.name_of(path), 100 * done)) end,
    is_packed and failure.unless(shelf:read(path)) or nil
  )
  progress.clear()
  read = failure.unless(read, problem and ("%s%s: %s"):format(path, line > 0 and ":" .. line or "", problem))
  read.path, read.family = path, family --[[@as string]]
  return read
end

---Formats of one family follow the same conventions.
---@param path string
---@return string?
function model.family_of(path)
  return archives.is_one(path) and "quake" or import.family_of(path)
end

---@param path string
---@param entry? carom.MapEntry only `cell`, `height` and `game` matter here
---@return carom.Model
function model.read(path, entry)
  local shelf = archives.shelf()
  local read = read_file(archives.is_one(path) and shelf:level_of(path) or path, shelf, entry)
  if read.family == "quake" then
    quake.interpret(read, entry and entry.game, GameFiles.new(read, shelf), read_file)
  else
    conventions.interpret(read)
  end
  return read
end

---A model of one nameless object.
---@param mesh carom.Mesh
---@param path string
---@return carom.Model
function model.of_mesh(mesh, path)
  local node = { role = "solid" } ---@type carom.Node
  node.body = node
  local surfaces = { { node = node } }
  return { path = path, family = "box", mesh = mesh, nodes = { node }, surfaces = surfaces, warnings = {}, files = {} }
end

return model
