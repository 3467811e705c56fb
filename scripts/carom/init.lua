-- The public module, assembled from the bindings and the parts written in Lua.
local native = require "carom.native"

local carom = {
  beside = require("carom.script").beside,
  vec3 = native.new_vec3,
  direction = native.direction,
  mesh = {
    new = native.new_mesh,
    box = native.new_box,
    terrain = native.new_terrain,
  },
}

if package.loaded.luassert then require "carom.testing.busted"(package.loaded.luassert) end

return carom
