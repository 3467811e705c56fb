local carom = require "carom"
local range = require "support.range"

describe("the countdown", function()
  range.on_every_index(
    it,
    "costs a straight bullet one search of the map, however far it flies",
    function(new_world)
      for _, ticks in ipairs { 10, 100, 3000 } do
        for detection, queries in pairs { countdown = 1, once = 1, every_tick = ticks } do
          local world = new_world()
          range.wall(world, ticks - 0.5, ticks)
          local bullet, log = range.fire(world, { speed = 60, detection = detection, lifetime = 60 })
          world:step(ticks + 5)
          assert.near((ticks - 0.5) / 60, log.hits[1].time, 1e-8)
          assert.are.same({ queries, queries }, { bullet.queries, world:stats().queries })
        end
      end
    end
  )

  range.on_every_index(it, "costs a lob one search, and one with drag two a second", function(new_world)
    local world = new_world()
    world:add(carom.mesh.terrain { cells = 10, size = 400, height = 4 })
    local owner = world:actor { position = { 0, 4, 0 }, kinematic = true }
    local shot = { position = { 0, 5, 0 }, velocity = { 20, 20, 3 }, owner = owner }
    local plain, log = range.fire(world, { gravity_scale = 1, radius = 0.1 }, shot)
    shot.owner, shot.position = nil, { 3, 5, 0 }
    local dragged = range.fire(world, { gravity_scale = 1, drag = 0.005 }, shot)
    range.run(world, 6)
    assert.are.same({ "hit", 1 }, { log.reason, plain.queries })
    assert.is_true(dragged.queries <= 2 * dragged.age + 5)
  end)

  it("is announced, counts the free ticks, and is set again after a bounce", function()
    local world = carom.world()
    range.wall(world, 9.5, 10)
    range.wall(world, -6, -5)
    local announced = {}
    local bullet = range.fire(world, {
      speed = 60,
      bounciness = 1,
      on_predict = function(_, ticks)
        announced[#announced + 1] = ticks
      end,
    })
    for left = 9, 0, -1 do
      assert.are.equal(left, bullet.countdown)
      world:step()
    end
    assert.are.same({ 9, 13 }, announced)
  end)

  it("is cut short only for the flights that cross an added body", function()
    for _, detection in ipairs { "countdown", "once" } do
      local world = carom.world()
      local crossing, log = range.fire(world, { detection = detection })
      local passing = range.fire(world, { detection = detection }, { direction = { -1, 0, 0 } })
      world:step(3)
      range.wall(world, 20, 21)
      world:step(20)
      assert.near(20, crossing.position.x, 1e-6)
      assert.are.same({ "hit", 1 }, { log.reason, passing.queries })
    end
  end)

  it("does not hit a body that was removed or moved away", function()
    for _, detection in ipairs(range.DETECTIONS) do
      local world = carom.world()
      local removed, placed, moved = range.wall(world, 10, 11), range.wall(world, 20, 21), range.wall(world, 30, 31)
      local bullet = range.fire(world, { detection = detection })
      world:step()
      removed:remove()
      placed:place { 0, 200, 0 }
      moved:move { 0, 600, 0 }
      world:step(59)
      assert.near(100, bullet.position.x, 1e-9)
    end
  end)
end)

-- A little world of chance. Everything that it draws comes from the world's own generator, hooks included, so two
-- runs that differ at all go on to differ everywhere.
local Chaos = {}
Chaos.__index = Chaos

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
  self.things[#self.things + 1] = self.world:add(carom.mesh.box { min = -half, max = half }, options)
end

function Chaos:edit()
  local thing, roll = self:pick(self.things), self:number(0, 1)
  if roll < 0.2 then
    self:add_body()
  elseif roll < 0.3 then
    self.things[#self.things + 1] = self.world:actor { position = self:vector(8), radius = 0.9, kinematic = true }
  elseif roll < 0.45 then
    thing:remove()
  elseif roll < 0.6 then
    thing:place(self:vector(10))
  elseif roll < 0.85 then
    thing:move(self:chance(0.6) and { 0, 0, 0 } or self:vector(12))
  else
    self:define(self:pick { "a", "b", "c", "d" })
  end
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
  elseif roll < 0.14 then
    self:edit()
  elseif roll < 0.17 and self.world:stats().bullets < 40 then
    self:fire(bullet.position)
  end
end

function Chaos:hook(name)
  return function(bullet, detail)
    local where = type(detail) == "table" and ("%a %s"):format(detail.time, detail.triangle) or tostring(detail)
    self.log[#self.log + 1] = ("%d %s #%d %s %a %a %a"):format(
      self.world.tick,
      name,
      bullet.id,
      where,
      bullet.position:unpack()
    )
    self.seen[name] = true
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
}

function Chaos:define(name)
  local rules =
    { detection = self.detection, gravity_scale = 0, speed = self:number(2, 90), lifetime = self:number(1, 4) }
  for _, rule in ipairs(RULE_RANGES) do
    if self:chance(rule[2]) then
      rules[rule[1]] = self:number(rule[3], rule[4])
    end
  end
  for _, hook in ipairs { "on_spawn", "on_decay", "on_hit", "on_bounce", "on_pierce", "on_rest", "on_end" } do
    rules[hook] = self:hook(hook)
  end
  rules.on_tick = self:chance(0.15) and self:hook "on_tick" or nil
  self.world:define(name, rules)
end

function Chaos:fire(position)
  local shot = { position = position, direction = self:vector(1), target = self:pick(self.things) }
  shot.owner = self:pick(self.world:actors())
  shot.eye = self:chance(0.2) and position + self:vector(1) or nil
  self.world:fire(self:pick { "a", "b", "c", "d" }, shot)
end

local function run_chaos(seed, index, detection, seen)
  local world = carom.world { seed = seed, index = index, tick_rate = seed % 3 == 0 and 32 or 60 }
  local chaos = setmetatable({ world = world, detection = detection, things = {}, log = {}, seen = seen }, Chaos)
  world:material("rubber", { bounciness = 0.9, hardness = 3 })
  world:material("glue", { sticky = seed % 2 == 0 })
  world:add(
    carom.mesh.terrain { cells = 6, size = 60, height = seed % 4 * 3, seed = seed },
    { position = { 0, -10, 0 } }
  )
  for _ = 1, 3 + seed % 3 * 4 do
    chaos:add_body()
  end
  for _, name in ipairs { "a", "b", "c", "d" } do
    chaos:define(name)
  end
  for tick = 1, 200 do
    if chaos:chance(0.25) then
      chaos:fire(chaos:vector(10))
    end
    if chaos:chance(0.05) then
      chaos:edit()
    end
    world:step()
    chaos.log[#chaos.log + 1] = tick % 10 == 0 and world:hash() or nil
  end
  return chaos.log, world:stats().queries
end

describe("random maps, rules, edits and hooks", function()
  it("give the same events and hashes in every mode and on every index", function()
    local seen, counted_down, ticked = {}, 0, 0
    for seed = 1, tonumber(os.getenv "CAROM_SEEDS" or 25) do
      local expected, queries = run_chaos(seed, "brute", "every_tick", seen)
      ticked = ticked + queries
      for number, index in ipairs(range.INDEXES) do
        local detection = number == seed % 5 + 1 and "once" or "countdown"
        local log, fewer = run_chaos(seed, index, detection, seen)
        for line = 1, math.max(#expected, #log) do
          if expected[line] ~= log[line] then
            assert.are.equal(
              expected[line],
              log[line],
              ("seed %d, %s, %s, line %d"):format(seed, index, detection, line)
            )
          end
        end
        counted_down = counted_down + fewer / #range.INDEXES
      end
    end
    assert.is_true(seen.on_decay and seen.on_bounce and seen.on_pierce and seen.on_rest and seen.on_tick)
    assert.is_true(counted_down < ticked * 0.7)
  end)
end)
