-- The strategies that worlds, `--index`, `--every-index` and `carom bench` know by name.
local args = require "carom.args"
local native = require "carom.native"

local strategies = {}

---@type string[]
local names = {}
---@type table<string, fun(mesh: carom.Mesh, options?: table): carom.Index>
local builders = {}
---@type table<string, true>
local is_built_in = {}

for i, built_in in ipairs(native.built_in_indexes) do
  names[i], builders[built_in.name], is_built_in[built_in.name] = built_in.name, built_in.build, true
end

---The built-in names, then the registered ones in the order of registration.
---@return string[]
function strategies.names()
  return table.move(names, 1, #names, 1, {})
end

---Registering a name again replaces its strategy, so that a script can be run twice.
---@param name string
---@param build fun(mesh: carom.Mesh, options?: table): carom.Index
function strategies.register(name, build)
  local caller = "carom.index.register"
  args.typed(caller, "name", name, "string")
  args.typed(caller, "build", build, "function")
  if not name:find("^[%w_][%w_.-]*$") then
    args.fail(caller, "'name' must be a word of letters, digits, '_', '.' and '-'")
  end
  if is_built_in[name] then args.fail(caller, ("'%s' is built in, and cannot be replaced"):format(name)) end
  if not builders[name] then names[#names + 1] = name end
  builders[name] = build
end

---Refuses an unknown name, and options that a built-in strategy would refuse, before there is a mesh to build on.
---@param caller string the function to blame
---@param name any
---@param options any
function strategies.check(caller, name, options)
  args.choice(caller, "index", name, names)
  if options == nil then return end
  args.typed(caller, "options", options, "table")
  if is_built_in[name] then builders[name](native.new_mesh { vertices = {}, faces = {} }, options) end
end

---@param caller string the function to blame
---@param name any
---@param mesh carom.Mesh
---@param options? table
---@return carom.Index
function strategies.build(caller, name, mesh, options)
  local index = builders[args.choice(caller, "index", name, names)](mesh, options)
  if args.type_of(index) ~= "index" then
    args.fail(caller, ("the strategy '%s' must return an index, not %s"):format(name, args.type_of(index)))
  elseif index.mesh ~= mesh then
    args.fail(caller, ("the strategy '%s' must index the mesh that it is given"):format(name))
  end
  return index
end

return strategies
