-- carom.index.
local native = require "carom.native"

local index = {
  custom = native.new_custom_index,
  register = require("carom.strategies").register,
  verify = require "carom.verify",
}

for _, built_in in ipairs(native.built_in_indexes) do
  index[built_in.name] = built_in.build
end

return index
