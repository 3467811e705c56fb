-- The API as scripts/types/ declares it, and a live sample of everything in it.
local carom = require "carom"
local canvas = require "carom.ui.canvas"
local shell = require "support.shell"
require "carom.viewer.draw" -- Adds the methods that are written in Lua.

local api = {}

api.definitions, api.by_name = dofile(shell.root .. "/scripts/tools/definitions.lua")(shell.root .. "/scripts/types")

-- A class's fields, with those that it inherits.
function api.fields_of(class)
  local fields = {}
  while api.by_name[class] do
    table.move(api.by_name[class].slots, 1, #api.by_name[class].slots, #fields + 1, fields)
    class = api.by_name[class].parent
  end
  return fields
end

function api.methods_of(class)
  local methods, parent = {}, api.by_name[class] and api.by_name[class].parent
  for _, definition in ipairs(api.definitions) do
    if definition.owner and (definition.owner == class or definition.owner == parent) then
      methods[#methods + 1] = definition
    end
  end
  return methods
end

-- An object of each class that has methods, by the class's name, all in one small world.
function api.samples(subject)
  local world, mesh = carom.world(), carom.mesh.box { min = { -4, -1, -4 }, max = { 4, 0, 4 } }
  world:define("ball", { speed = 5, bounciness = 0.5, lifetime = 0.2 })
  local batch = carom.batch(2)
  batch:set(1, { 0, 1, 0 }, { 0, -1, 0 })
  batch:set(2, { 1, 1, 0 }, { 2, 2, 0 })
  return {
    ["carom.Vec3"] = carom.vec3(1, 2, 3),
    ["carom.Mesh"] = mesh,
    ["carom.Index"] = carom.index.bvh(mesh),
    ["carom.Batch"] = batch,
    ["carom.World"] = world,
    ["carom.Body"] = world:add(mesh),
    ["carom.Actor"] = world:actor { position = { 2, 0, 2 } },
    -- A search takes long, so a spec that names another class as its subject goes without.
    ["carom.Reach"] = (not subject or subject == "carom.Reach")
      and world:reach(world:actor(), { spacing = 4 }) or nil,
    ["carom.Bullet"] = world:fire("ball", { position = { 0, 0.05, 0 }, direction = { 0, -1, 0 } }),
    ["carom.Volume"] = world:volume({ min = { 1, 0, 1 }, max = { 3, 1, 3 } }, { drag = 0.5 }),
    ["carom.Snapshot"] = world:snapshot(),
    ["carom.Timer"] = world:after(1, os.time),
    ["carom.Input"] = require("carom.scenario.input").new(),
    ["carom.Draw"] = canvas.new(32, 32),
  }
end

return api
