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
---@field written table<string, table> each projectile's rules as the script wrote them
---@field overrides table<string, table> by projectile: the rules that replace the written ones
---@field timers carom.Timers
---@field before_step fun(world: carom.World)? runs before each tick
---@field stepping boolean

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
  state.timers = timers.new()
  state.stepping = false
  return world
end

---@param world carom.World
---@param mesh carom.Mesh
---@param options carom.BodyOptions?
---@return carom.Body
function methods.add(world, mesh, options)
  local state = worlds.state(world, "world:add")
  args.typed("world:add", "mesh", mesh, "mesh")
  return native.add_body(world, strategies.build("world:add", state.index_name, mesh, state.index_options), options)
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
  for number, body in ipairs(bodies) do
    built[number] = strategies.build("world:set_index", name, body.mesh, options)
  end
  for number, body in ipairs(bodies) do
    native.set_body_index(body, built[number])
  end
  state.index_name, state.index_options = name, options
end

---@param world carom.World
---@param name string
---@param properties carom.Material?
function methods.material(world, name, properties)
  native.set_material(world, name, properties)
  worlds.state(world).materials[name] = copy(properties or {})
end

---@param world carom.World
---@param name string
---@param written table
---@param overrides table?
local function define(world, name, written, overrides)
  local rules = copy(written)
  for rule, value in pairs(overrides or {}) do
    rules[rule] = value
  end
  native.define(world, name, rules)
end

---@param world carom.World
---@param name string
---@param rules carom.Rules
function methods.define(world, name, rules)
  local state = worlds.state(world, "world:define")
  args.typed("world:define", "name", name, "string")
  define(world, name, args.typed("world:define", "rules", rules, "table"), state.overrides[name])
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
    define(world, name, state.written[name], overrides)
  else
    world:rules(overrides) -- Refuses a wrong one.
  end
  state.overrides[name] = overrides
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
    if state.before_step then
      state.before_step(world)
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
