-- The worlds that specs make: their default index and seed, and a look at one when its spec fails.

local worlds = {}

---@return string[]
function worlds.index_names()
  return { "bvh" }
end

---@param options table the flags of `carom test`
function worlds.watch(options)
  return { begin_spec = function() end, explain = function() return options.seed end }
end

return worlds
