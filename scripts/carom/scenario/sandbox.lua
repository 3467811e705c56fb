-- The globals of one run of a script. A run must follow from its files, its seed and its input alone, so it shares
-- no global, module or random generator with another, and its `pairs` keeps one order.
local copy = require "carom.copy"
local files = require "carom.files"
local native = require "carom.native"
local script = require "carom.script"

---@class carom.Sandbox
---@field globals table
---@field folder string where `require` looks first
---@field on_read fun(path: string) told of each Lua file before it is read
---@field modules table<string, any>
---@field generator table the math library whose `random` is in use
---@field simulation table
---@field display table
local Sandbox = {}
Sandbox.__index = Sandbox

---@param path string
---@return function
function Sandbox:load(path)
  self.on_read(path)
  return script.load(path, self.globals)
end

---A module beside the script is always the run's own. One that was loaded before the run is shared.
---@param name string
---@return string? path
function Sandbox:find_module(name)
  if name:find("^carom%f[.\0]") or self.globals[name] and package.loaded[name] then return nil end
  local beside = package.searchpath(name, files.join(self.folder, "?.lua;") .. files.join(self.folder, "?/init.lua"))
  if beside or package.loaded[name] or package.preload[name] then return beside end
  local path = package.searchpath(name, package.path)
  if not path then self.on_read(files.join(self.folder, name:gsub("%.", "/") .. ".lua")) end
  return path
end

---@param name string
---@return any module
---@return any origin
function Sandbox:require(name)
  if rawget(self.modules, name) then return self.modules[name] end
  local path = type(name) == "string" and self:find_module(name)
  if not path then return require(name) end
  local search_path = package.path
  local chunk = self:load(path)
  package.path = search_path
  local module = chunk(name, path)
  if module == nil then module = rawget(self.modules, name) or true end
  self.modules[name] = module
  return module, path
end

---Makes the standard loaders default to the run's globals.
function Sandbox:add_loaders()
  local globals = self.globals
  function globals.require(name) return self:require(name) end
  function globals.load(chunk, name, mode, ...)
    return load(chunk, name, mode or "bt", select("#", ...) == 0 and globals or ...)
  end
  function globals.loadfile(path, mode, ...)
    if path then self.on_read(path) end
    return loadfile(path, mode or "bt", select("#", ...) == 0 and globals or ...)
  end
  function globals.dofile(path)
    local chunk, problem = globals.loadfile(path)
    return (chunk or error(problem, 0))()
  end
  globals.package = setmetatable({ loaded = self.modules }, { __index = package, __newindex = package })
end

---@param path string the script
---@param arguments string[]
---@param on_read fun(path: string)
---@return carom.Sandbox
function Sandbox.new(path, arguments, on_read)
  local globals = copy(_G) ---@type table
  local self = setmetatable({ globals = globals, folder = files.folder_of(path), on_read = on_read }, Sandbox)
  self.simulation, self.display = native.new_math(), native.new_math()
  self.generator = self.simulation
  globals._G, globals.pairs, globals.math = globals, native.pairs, copy(math)
  globals.arg = { [0] = path, table.unpack(arguments) }
  function globals.math.random(...) return self.generator.random(...) end
  function globals.math.randomseed(...) return self.generator.randomseed(...) end
  self.modules = setmetatable({ _G = globals, math = globals.math }, { __index = package.loaded })
  self:add_loaders()
  return self
end

---@param seed integer
function Sandbox:seed(seed)
  self.simulation.randomseed(seed)
  self.display.randomseed(seed, 1)
end

---While drawing, `math.random` is another generator, since frames do not keep step with ticks.
---@param drawing boolean
function Sandbox:set_drawing(drawing)
  self.generator = drawing and self.display or self.simulation
end

return Sandbox
