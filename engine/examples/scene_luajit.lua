-- The scene of scene.c through LuaJIT's FFI, as a LÖVE game would use libcarom. It needs no callbacks.
--
--     luajit scene_luajit.lua [PREFIX]
local ffi = require "ffi" --[[@as any]]

-- The FFI reads the header itself, once the lines for the preprocessor are gone.
local prefix = arg[1] or "/usr/local"
local header = assert(io.open(prefix .. "/include/carom.h")):read "*a"
ffi.cdef((header:gsub("#ifdef __cplusplus.-#endif", ""):gsub("\n#[^\n]*", ""):gsub("CAROM_API", "")))
local C = ffi.load(prefix .. "/lib/libcarom.so")

local problem = ffi.new "CaromError"

---@generic T
---@param result T false, 0 or NULL after a failure
---@return T
local function check(result)
  if result == false or result == nil or tonumber(result) == 0 then error(ffi.string(problem.message), 2) end
  return result
end

---@generic T
---@param def T
---@param values table
---@return T
local function with(def, values)
  for key, value in pairs(values) do
    def[key] = value
  end
  return def
end

local world = check(C.carom_world_create(with(C.carom_default_world_def(), { wind = { 0, 0, 3 } }), problem))

---@param min number[]
---@param max number[]
---@param material? string
---@return integer id
local function add_box(min, max, material)
  local mesh = check(C.carom_mesh_box(min, max, problem))
  local def = with(C.carom_default_body_def(), { mesh = mesh, material = material })
  local body = C.carom_body_create(world, def, problem)
  C.carom_mesh_release(mesh)
  return check(body)
end

check(C.carom_set_material(world, "wood", with(C.carom_default_material(), { hardness = 2 }), problem))
add_box({ -30, -1, -30 }, { 30, 0, 30 })
add_box({ 10, 0, -2 }, { 10.1, 2, 2 }, "wood")
check(C.carom_body_spin(world, add_box({ -3, 0, -0.1 }, { 3, 1, 0.1 }), { 0, 90, 0 }, problem))

local parts = ffi.new("CaromPart[2]", {
  { name = "body", from = { 0, 0.3, 0 }, to = { 0, 1.2, 0 }, radius = 0.3, damage_scale = 1 },
  { name = "head", from = { 0, 1.65, 0 }, to = { 0, 1.65, 0 }, radius = 0.15, damage_scale = 4 },
})
local guard_def = with(C.carom_default_actor_def(), { position = { 12, 0, 0 }, parts = parts, part_count = 2 })
local guard = check(C.carom_actor_create(world, guard_def, problem))
check(C.carom_actor_move(world, guard, { 0, 0, 0.5 }, problem))

---@param rules table
---@return integer id
local function define(rules)
  return check(C.carom_projectile_create(world, with(C.carom_default_rules(), rules), problem))
end

local rifle = define {
  speed = 800, ballistic_coefficient = 0.3, spread_deg = 1, penetration = 0.3, damage = 30, damage_kept = 0.5,
}
local grenade = define {
  speed = 14, radius = 0.08, bounciness = 0.4, friction = 0.3, lifetime = 2.5,
  blast_radius = 8, blast_damage = 90, blast_push = 6,
}

local shot, aim = with(C.carom_default_shot(), { position = { -2, 1.6, 1 } }), ffi.new "CaromAim"
local target, damage = ffi.new("CaromTarget", { actor = guard }), 0
for tick = 0, 299 do
  local projectile = tick % 60 == 0 and grenade or rifle
  if tick % 10 == 0 and C.carom_aim(world, projectile, nil, shot.position, target, aim, problem) then
    check(C.carom_fire(world, projectile, with(shot, { direction = aim.low }), problem))
  end
  check(C.carom_step(world, problem))
  local events = C.carom_events(world)
  for i = 0, tonumber(events.count) - 1 do
    if events.items[i].kind == C.CAROM_EVENT_ACTOR_HIT then damage = damage + events.items[i].impact.damage end
  end
end
print(("%s after %.3f damage"):format(require("bit").tohex(C.carom_hash(world)), damage))
C.carom_world_destroy(world)
