-- The public module, assembled from the bindings and the parts written in Lua.
local maps = require "carom.maps"
local native = require "carom.native"

require "carom.follow_camera"
require "carom.measures"
require "carom.reach"
require "carom.threat"

local carom = {
  beside = require("carom.script").beside,
  vec3 = native.new_vec3,
  direction = native.direction,
  geom = native.geom,
  index = require "carom.index",
  world = require("carom.world").new,
  batch = native.new_batch,
  scenario = require("carom.scenario").open,
  mesh = {
    new = native.new_mesh,
    box = native.new_box,
    terrain = native.new_terrain,
    load = maps.load_mesh,
  },
}

if package.loaded.luassert then require "carom.testing.busted"(package.loaded.luassert) end

return carom
