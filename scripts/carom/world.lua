-- The half of a world that is policy: which index a body gets, and what a step runs besides the core's tick.
local args = require "carom.args"
local copy = require "carom.copy"
local native = require "carom.native"
local strategies = require "carom.strategies"
local timers = require "carom.timers"

---What Carom's own scripts keep about a world.
---@class carom.WorldState
---@field data table
---@field tweaks table
---@field camera table
---@field seed integer
---@field index_name string
---@field index_options table?
---@field materials table<string, table> as `world:material` was given them
---@field material_overrides table<string, table> by material: the numbers that replace the given ones
---@field written table<string, table> each projectile's rules as the script wrote them
---@field overrides table<string, table> by projectile: the rules that replace the written ones
---@field timers carom.Timers
---@field before_step fun(world: carom.World)? runs before each tick
---@field stepping boolean
---@field measures table? see measures.lua

local worlds = {}

---The strategy of a world that names none. `--index` changes it.
worlds.default_index = "bvh"

---The methods of a world. scripts/types describes them.
---@type table<string, function>
local methods = native.world

---@param world carom.World
---@param caller string? the method to blame if `world` is none
---@return carom.WorldState
function worlds.state(world, caller)
  return native.world_state(caller or "world", world)
end

---@param options carom.WorldOptions?
---@return carom.World
function worlds.new(options)
  local world = native.new_world(options)
  options = options or {}
  local state = worlds.state(world)
  state.index_name = args.choice("carom.world", "index", options.index or worlds.default_index, strategies.names())
  state.seed = options.seed or 1
  state.data, state.tweaks, state.materials, state.written, state.overrides = {}, {}, {}, {}, {}
  state.material_overrides, state.timers = {}, timers.new()
  state.stepping = false
  return world
end

---By a world's state, and then by mesh: a mesh that is added many times has one index.
---@type table<carom.WorldState, table<carom.Mesh, carom.Index>>
local indexes = setmetatable({}, { __mode = "k" })

---@return table<carom.Mesh, carom.Index>
local function no_indexes()
  return setmetatable({}, { __mode = "kv" })
end

---@param world carom.World
---@param mesh carom.Mesh
---@param options carom.BodyOptions?
---@return carom.Body
function methods.add(world, mesh, options)
  local state = worlds.state(world, "world:add")
  args.typed("world:add", "mesh", mesh, "mesh")
  local known = indexes[state] or no_indexes()
  local index = known[mesh] or strategies.build("world:add", state.index_name, mesh, state.index_options)
  indexes[state], known[mesh] = known, index
  return native.add_body(world, index, options)
end

---@param world carom.World
---@param shape carom.Mesh|carom.Region
---@param options carom.VolumeOptions?
---@return carom.Volume
function methods.volume(world, shape, options)
  worlds.state(world, "world:volume")
  local mesh = shape --[[@as any]]
  if type(shape) == "table" and (shape.mesh or shape.min) then
    local function corner(key) return args.vec3("world:volume", key, shape[key]) end
    mesh = shape.mesh or native.new_box { min = corner "min", max = corner "max" }
  end
  if args.type_of(mesh) ~= "mesh" then
    args.fail("world:volume", ("'shape' must be a mesh or { min =, max = }, not %s"):format(args.type_of(mesh)))
  end
  return native.add_volume(world, strategies.build("world:volume", "bvh", mesh), options)
end

---@param world carom.World
---@param name string
---@param options table?
function methods.set_index(world, name, options)
  local state = worlds.state(world, "world:set_index")
  strategies.check("world:set_index", name, options)
  options = options and copy(options)
  local bodies = native.world_bodies(world)
  -- All are built before any is used, so that an error changes nothing.
  local built = {}
  for _, body in ipairs(bodies) do
    built[body.mesh] = built[body.mesh] or strategies.build("world:set_index", name, body.mesh, options)
  end
  for _, body in ipairs(bodies) do
    native.set_body_index(body, built[body.mesh])
  end
  state.index_name, state.index_options = name, options
  indexes[state] = setmetatable(built, getmetatable(no_indexes()))
end

---@param written table?
---@param overrides table?
---@return table
local function overridden(written, overrides)
  local values = copy(written or {})
  for key, value in pairs(overrides or {}) do
    values[key] = value
  end
  return values
end

---@param world carom.World
---@param name string
---@param properties carom.Material?
function methods.material(world, name, properties)
  local state = worlds.state(world, "world:material")
  if properties ~= nil then args.typed("world:material", "options", properties, "table") end
  native.set_material(world, name, overridden(properties, state.material_overrides[name]))
  state.materials[name] = copy(properties or {})
end

---Replaces one number of a material, now and whenever it is described.
---@param world carom.World
---@param name string
---@param property string
---@param value any nil ends the override
function worlds.override_material(world, name, property, value)
  local state = worlds.state(world)
  local overrides = copy(state.material_overrides[name] or {})
  overrides[property] = value
  native.set_material(world, name, overridden(state.materials[name], overrides))
  state.material_overrides[name] = next(overrides) and overrides or nil
end

---@param world carom.World
---@return table<string, carom.Material>
function methods.materials(world)
  local state, all = worlds.state(world, "world:materials"), {}
  for _, known in ipairs { state.materials, state.material_overrides } do
    for name in pairs(known) do
      local material = overridden(state.materials[name], state.material_overrides[name])
      material.hardness, material.data = material.hardness or 1, material.data and copy(material.data)
      all[name] = material
    end
  end
  return all
end

---@param world carom.World
---@return table<string, carom.Rules>
function methods.projectiles(world)
  local all = {}
  for name in pairs(worlds.state(world, "world:projectiles").written) do
    all[name] = world:rules(name)
  end
  return all
end

---@param world carom.World
---@param name string
---@param rules carom.Rules
function methods.define(world, name, rules)
  local state = worlds.state(world, "world:define")
  args.typed("world:define", "name", name, "string")
  args.typed("world:define", "rules", rules, "table")
  native.define(world, name, overridden(rules, state.overrides[name]))
  state.written[name] = copy(rules)
end

---Replaces one rule of a projectile, now and whenever it is defined.
---@param world carom.World
---@param name string
---@param rule string
---@param value any false switches off a rule that has no default; nil ends the override
function worlds.override(world, name, rule, value)
  local state = worlds.state(world)
  local overrides = copy(state.overrides[name] or {})
  overrides[rule] = value
  if state.written[name] then
    native.define(world, name, overridden(state.written[name], overrides))
  else
    world:rules(overrides) -- Refuses a wrong one.
  end
  state.overrides[name] = overrides
end

---The fields of a world's state that a snapshot holds, with all that they lead to.
local SAVED = { "data", "materials", "material_overrides", "written", "overrides", "timers", "measures" }

---@param world carom.World
---@return carom.Snapshot
function methods.snapshot(world)
  local state, root = worlds.state(world, "world:snapshot"), {}
  if state.timers:is_script_waiting() then
    args.fail("world:snapshot", "a world:start is still waiting, and cannot be saved: use world:after or world:every")
  end
  for _, field in ipairs(SAVED) do
    root[field] = state[field]
  end
  return native.save(world, root)
end

---@param world carom.World
---@param saved carom.Snapshot
function methods.restore(world, saved)
  local state, root = worlds.state(world, "world:restore"), native.restore(world, saved)
  for _, field in ipairs(SAVED) do
    state[field] = root[field]
  end
end

local STEPPING = {
  __close = function(guard)
    guard.state.stepping = false
  end,
}

---The tick always finishes. The first error, of a hook or a timer, is raised afterwards.
---@param world carom.World
---@param state carom.WorldState
local function run_tick(world, state)
  local stepped, step_error = pcall(native.step_once, world)
  local fired, timer_error = state.timers:run(world)
  if not stepped then
    error(step_error, 0)
  elseif not fired then
    error(timer_error, 0)
  end
end

---A snapshot that a timer took holds the rest of that tick's timers, which go off before the next tick.
---@param world carom.World
---@param state carom.WorldState
local function finish_timers(world, state)
  local fired, timer_error = state.timers:finish(world)
  if not fired then error(timer_error, 0) end
end

---@param world carom.World
---@param ticks integer?
function methods.step(world, ticks)
  local state = worlds.state(world, "world:step")
  ticks = ticks == nil and 1 or args.integer("world:step", "ticks", ticks, 0, 1000000000)
  native.check_can_step(world)
  if state.stepping then
    args.fail("world:step", "a step is under way already")
  end
  state.stepping = true
  local _ <close> = setmetatable({ state = state }, STEPPING)
  for _ = 1, ticks do
    finish_timers(world, state)
    if state.before_step then
      state.before_step(world)
      finish_timers(world, state)
    end
    run_tick(world, state)
  end
end

---@param world carom.World
---@param caller string
---@param action any
---@return carom.Timers
local function timers_for(world, caller, action)
  local state = worlds.state(world, caller)
  args.typed(caller, "fn", action, "function")
  return state.timers
end

---@param world carom.World
---@param seconds number
---@param fn function
---@return carom.Timer
function methods.after(world, seconds, fn)
  local pending = timers_for(world, "world:after", fn)
  return pending:after(world.time + args.number("world:after", "seconds", seconds, 0), fn)
end

---@param world carom.World
---@param seconds number
---@param fn function
---@return carom.Timer
function methods.every(world, seconds, fn)
  local pending = timers_for(world, "world:every", fn)
  return pending:every(world.time, args.number("world:every", "seconds", seconds, 1e-5), fn)
end

---@param world carom.World
---@param fn function
---@return carom.Timer
function methods.start(world, fn)
  return timers_for(world, "world:start", fn):start(world, fn)
end

return worlds
