-- A little world of chance. Everything that it draws comes from the world's own generator, hooks included, so two
-- runs that differ at all go on to differ everywhere. Its state is in `world.data`, so a snapshot holds it.
local carom = require "carom"
local native = require "carom.native"

local Chaos = {}
Chaos.__index = Chaos
Chaos.KINDS = { "a", "b", "c", "d" }

function Chaos:number(low, high)
  return self.world:random(low, high)
end

function Chaos:chance(share)
  return self:number(0, 1) < share
end

function Chaos:pick(list)
  return list[math.floor(self:number(0, #list)) + 1]
end

function Chaos:vector(size)
  local x = self:number(-size, size)
  local y = self:number(-size, size)
  return carom.vec3(x, y, self:number(-size, size))
end

function Chaos:add_body()
  local half = self:vector(2) + { 2.01, 2.01, 2.01 }
  local options = { position = self:vector(10), material = self:pick { "wood", "rubber", "glue" } }
  options.rotation_deg = self:chance(0.5) and self:vector(180) or nil
  options.pivot = self:chance(0.5) and self:vector(2) or nil
  table.insert(self.world.data.things, self.world:add(carom.mesh.box { min = -half, max = half }, options))
end

function Chaos:parts()
  local corner = self:vector(0.5)
  return self:chance(0.6) and {
    head = { center = self:vector(0.5) + { 0, 2, 0 }, radius = 0.6, damage_scale = 3 },
    trunk = { from = self:vector(0.5), to = { 0, 1.5, 0 }, radius = 0.8 },
    shield = { min = corner - { 1.5, 0, 1.3 }, max = corner + { 1.5, 2, -1 }, material = "rubber" },
  } or {}
end

function Chaos:add_actor()
  local options = { position = self:vector(8), radius = 0.9, kinematic = self:chance(0.7), parts = self:parts() }
  options.on_hit = self.has_hooks and function(_, bullet, hit)
    self.seen.blast, self.seen.part = self.seen.blast or hit.blast, self.seen.part or hit.part ~= nil
    self:note("actor", bullet, ("%a %s"):format(hit.damage, hit.part))
  end or nil
  table.insert(self.world.data.things, self.world:actor(options))
end

function Chaos:add_volume()
  local half = self:vector(2) + { 4, 4, 4 }
  local options = { position = self:vector(9), drag = self:number(0, 0.3), gravity_scale = self:number(-0.5, 1) }
  options.rotation_deg = self:chance(0.5) and self:vector(180) or nil
  for _, name in ipairs(self.has_hooks and { "on_enter", "on_exit" } or {}) do
    options[name] = function(thing)
      if thing.id then self:hook(name == "on_exit" and "on_leave" or name)(thing) end
    end
  end
  table.insert(self.world.data.volumes, self.world:volume({ min = -half, max = half }, options))
end

-- Each takes the chaos, a body or an actor, and a volume.
local EDITS = {
  Chaos.add_body, Chaos.add_body, Chaos.add_actor, Chaos.add_volume,
  function(_, thing) thing:remove() end,
  function(_, _, volume) volume:remove() end,
  function(self, thing) thing:place(self:vector(10)) end,
  function(self, _, volume) volume:place(self:vector(10)) end,
  function(self, thing) thing:move(self:vector(12)) end,
  function(_, thing) thing:move { 0, 0, 0 } end,
  function(self, thing) return thing.spin and thing:spin(self:vector(300)) end,
  function(self, thing) return thing.spin and thing:spin { 0, self:chance(0.5) and 0 or 60, 0 } end,
  function(self, thing) return thing.turn and thing:turn(self:number(0, 360)) end,
  function(self, thing) return thing.pose and thing:pose(self:parts()) end,
  function(self) self.world.wind = self:vector(15) end,
  function(self) self.world:material("wood", { hardness = self:number(0, 2) }) end,
  function(self) self:define(self:pick(Chaos.KINDS)) end,
}

function Chaos:edit()
  local edit, thing = self:pick(EDITS), self:pick(self.world.data.things)
  edit(self, thing, self:pick(self.world.data.volumes))
end

function Chaos:meddle(bullet)
  local roll = self:number(0, 1)
  local other = roll < 0.06 and self:pick(self.world:bullets()) or bullet
  if roll < 0.02 then
    other:destroy()
  elseif roll < 0.09 then
    other.velocity = self:vector(30)
  elseif roll < 0.1 then
    bullet.position = self:vector(10)
  elseif roll < 0.11 then
    other.target, other.penetration = self:pick(self.world.data.things), self:number(0, 4)
  elseif roll < 0.14 then
    self:edit()
  elseif roll < 0.17 and self.world:stats().bullets < 40 then
    self:fire(bullet.position)
  end
end

function Chaos:note(name, bullet, detail)
  local line = ("%d %s #%d %s %a %a %a"):format(self.world.tick, name, bullet.id, detail, bullet.position:unpack())
  self.log[#self.log + 1] = line
end

function Chaos:hook(name)
  return function(bullet, detail)
    local is_hit = type(detail) == "table"
    self:note(name, bullet, is_hit and ("%a %s %a"):format(detail.time, detail.triangle, detail.damage) or detail)
    self.seen[name], self.seen[is_hit or detail or name] = true, true
    if name ~= "on_tick" or self:chance(0.1) then
      self:meddle(bullet)
    end
    return name == "on_hit" and self:chance(0.2) and self:pick { "stop", "bounce", "pierce", "stick", "ignore" } or nil
  end
end

local RULE_RANGES = {
  { "radius", 0.5, 0, 0.5 },
  { "gravity_scale", 0.7, -0.2, 3 },
  { "drag", 0.4, 0, 0.1 },
  { "decay_distance", 0.3, 0, 10 },
  { "max_distance", 0.2, 5, 60 },
  { "bounciness", 0.7, 0, 1 },
  { "friction", 0.5, 0, 0.8 },
  { "ricochet_deg", 0.3, 10, 80 },
  { "penetration", 0.4, 0, 8 },
  { "homing", 0.3, 0, 60 },
  { "spread_deg", 0.3, 0, 20 },
  { "ballistic_coefficient", 0.3, 0.005, 0.3 },
  { "thrust", 0.3, 0, 50 },
  { "burn_time", 0.5, 0, 1.5 },
  { "max_speed", 0.5, 5, 60 },
  { "inherit_velocity", 0.3, 0, 1 },
  { "stop_speed", 0.3, 0, 6 },
  { "damage", 0.8, 0, 100 },
  { "speed_kept", 0.5, 0.5, 1 },
  { "damage_kept", 0.5, 0, 1 },
  { "proximity", 0.2, 0, 3 },
  { "blast_radius", 0.3, 0, 10 },
  { "blast_damage", 0.8, 0, 100 },
  { "blast_push", 0.8, 0, 10 },
}

local HOOKS = { "on_spawn", "on_decay", "on_hit", "on_bounce", "on_pierce", "on_exit", "on_rest", "on_end" }

function Chaos:rules()
  local rules = { detection = self.detection, gravity_scale = 0, speed = self:number(2, 90) }
  rules.lifetime = self:number(1, 4)
  for _, rule in ipairs(RULE_RANGES) do
    if self:chance(rule[2]) then rules[rule[1]] = self:number(rule[3], rule[4]) end
  end
  rules.drag_model = self:pick { "g1", "g7", { { 0, 0.2 }, { 0.1, 0.5 }, { 0.2, 0.3 } } }
  rules.falloff = self:chance(0.5) and { { 2, 1 }, { 20, 0.1 } }
  return rules
end

function Chaos:define(name)
  local rules = self:rules()
  for _, hook in ipairs(self.has_hooks and HOOKS or {}) do
    rules[hook] = self:hook(hook)
  end
  rules.on_tick = self.has_hooks and self:chance(0.15) and self:hook "on_tick" or nil
  self.world:define(name, rules)
end

function Chaos:shot(position)
  local things = self.world.data.things
  local shot = { position = position, direction = self:vector(1), target = self:pick(things) }
  shot.owner = self:pick(self.world:actors())
  shot.eye = self:chance(0.2) and position + self:vector(1) or nil
  shot.ignore = self:chance(0.2) and self:pick(things) or nil
  shot.rules = self:chance(0.2) and { lifetime = self:number(0.5, 2) } or nil
  return shot
end

function Chaos:fire(position)
  local shot = self:shot(position)
  self.world:fire(self:pick(Chaos.KINDS), shot)
end

function Chaos.new(seed, options)
  local world = carom.world { seed = seed, index = options.index, tick_rate = seed % 3 == 0 and 32 or 60 }
  local chaos = { world = world, detection = options.detection, has_hooks = options.hooks ~= false, log = {} }
  chaos.seen, world.data.things, world.data.volumes = options.seen or {}, {}, {}
  setmetatable(chaos, Chaos)
  world:material("rubber", { bounciness = 0.9, hardness = 3, speed_kept = 0.7 })
  world:material("glue", { sticky = seed % 2 == 0 })
  local ground = carom.mesh.terrain { cells = 6, size = 60, height = seed % 4 * 3, seed = seed }
  world:add(ground, { position = { 0, -10, 0 } })
  for _ = 1, 3 + seed % 3 * 4 do
    chaos:add_body()
  end
  chaos:add_actor()
  chaos:add_volume()
  for _, name in ipairs(Chaos.KINDS) do
    chaos:define(name)
  end
  return chaos
end

function Chaos:tick()
  if self:chance(0.25) then self:fire(self:vector(10)) end
  if self:chance(0.08) then self:edit() end
  self.world:step()
  native.validate(self.world)
end

return Chaos
