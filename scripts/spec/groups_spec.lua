-- Still bodies that share a pose are merged into one index. No answer may show it, so each world here is held against
-- a twin on the grid, whose bodies are never merged.
local carom = require "carom"

local ROUNDS = tonumber(os.getenv "CAROM_ROUNDS") or 1

local POSES = {
  {},
  { position = { 1000.1, 50.2, -2000.3 } },
  { position = { 3, 0, 1 }, rotation_deg = { 0, 37, 0 } },
  { rotation_deg = { -90, 0, 0 } },
}

local LAYER_SETS = { { "ground" }, { "ground", "wall", "shot" }, { "render" } }

---Boxes on a lattice, so that many faces and edges of different bodies coincide.
local function lattice_box(dice)
  local function whole(least, most) return math.floor(dice:random(least, most + 1)) end
  local min = carom.vec3(whole(-6, 5), whole(-6, 5), whole(-6, 5))
  return carom.mesh.box { min = min, max = min + { whole(1, 4), whole(1, 4), whole(1, 4) } }
end

local function describe_hit(hit)
  if not hit then return "none" end
  local text = ("%s %s %s"):format(hit.body and hit.body.name, hit.triangle, hit.front)
  for _, number in ipairs { hit.distance, hit.fraction, hit.depth or 0, hit.point:unpack() } do
    text = text .. (" %.17g"):format(number + 0.0)
  end
  return text .. (" %.17g %.17g %.17g"):format(hit.normal:unpack())
end

local Twins = {}
Twins.__index = Twins

local function twins(pose, seed)
  local self = setmetatable({ dice = carom.world { seed = seed }, pose = pose, count = 0, sides = {} }, Twins)
  for number, index in ipairs { "bvh", "grid" } do
    local world = carom.world { index = index }
    world:define("round", { speed = 30, bounciness = 0.7, penetration = 1.5, lifetime = 0.5 })
    self.sides[number] = { world = world, bodies = {} }
  end
  return self
end

function Twins:each(action)
  assert.are.same({ action(self.sides[2].world, self.sides[2]) }, { action(self.sides[1].world, self.sides[1]) })
end

function Twins:add()
  local mesh, layers = lattice_box(self.dice), LAYER_SETS[self.count % 6]
  self.count = self.count + 1
  self:each(function(world, side)
    local options = { name = "box " .. self.count, layers = layers }
    options.position, options.rotation_deg = self.pose.position, self.pose.rotation_deg
    side.bodies[self.count] = world:add(mesh, options)
  end)
end

function Twins:point()
  local dice = self.dice
  local point = carom.vec3(dice:random(-8, 8), dice:random(-8, 8), dice:random(-8, 8))
  if dice:random(0, 1) < 0.5 then point = carom.vec3(point.x // 0.5, point.y // 0.5, point.z // 0.5) / 2 end
  return point + (self.pose.position or { 0, 0, 0 })
end

function Twins:edit()
  local number, choice = 1 + math.floor(self.dice:random(0, self.count)), self.dice:random(0, 7)
  if choice < 1 then return self:add() end
  local away = self:point()
  self:each(function(world, side)
    local body = side.bodies[number]
    if choice < 2 then
      side.saved = world:snapshot()
    elseif choice < 3 then
      if side.saved then world:restore(side.saved) end
    elseif not body.alive then
      return
    elseif choice < 3.5 then
      body:remove()
    elseif choice < 4.5 then
      body:move { 0, choice < 4 and 1 or 0, 0 }
    else
      body:move { 0, 0, 0 }
      body:place(choice < 5.5 and away or self.pose.position or { 0, 0, 0 })
    end
  end)
end

function Twins:ask()
  local batch, ignored =
    carom.batch(40), self.dice:random(0, 1) < 0.2 and 1 + math.floor(self.dice:random(0, self.count))
  local ends = {}
  for i = 1, #batch do
    ends[i] = { self:point(), self:point() }
    batch:set(i, table.unpack(ends[i]))
  end
  self:each(function(world, side)
    local answers, options = {}, { ignore = ignored and { side.bodies[ignored] } or nil }
    for _, kind in ipairs { "raycast", "ground" } do
      world[kind .. "_batch"](world, batch, options)
      for i, segment in ipairs(ends) do
        local from, to = table.unpack(segment)
        local hit = kind == "ground" and world:ground(from, options)
          or kind == "raycast" and world:raycast(from, to, options)
        answers[#answers + 1] = describe_hit(hit)
        if answers[#answers] ~= describe_hit(batch:hit(i)) then error(kind .. " and its batch differ") end
      end
    end
    for i = 1, 4 do
      local from, to = table.unpack(ends[i])
      answers[#answers + 1] = describe_hit(world:sweep(from, to, 0.5, options))
      answers[#answers + 1] = world:blocked(from, to, options)
      answers[#answers + 1] =
        describe_hit(world:raycast(from, to, { layer = { "render", i % 2 == 0 and "wall" or nil } }))
      world:fire("round", { position = from, velocity = (to - from) * 4, ignore = options.ignore })
    end
    world:step(3)
    return answers, world:hash()
  end)
end

describe("bodies that are merged into one index", function()
  for number, pose in ipairs(POSES) do
    it("answer as separate ones do, through edits and restores, in pose " .. number, function()
      for round = 1, ROUNDS do
        local pair = twins(pose, 10 * round + number)
        for _ = 1, 24 do
          pair:add()
        end
        for _ = 1, 30 do
          pair:ask()
          pair:edit()
        end
        assert.is_true(pair.sides[1].world:stats().hits > 50)
      end
    end)
  end

  ---Sheets of terrain, one over the other, and a probe that tells how many indexes of their own were asked.
  local function sheets(count, cells)
    local world, bodies = carom.world(), {}
    for number = 1, count do
      local mesh = carom.mesh.terrain { cells = cells, size = 50, height = 2, seed = number }
      bodies[number] = world:add(mesh:transformed { position = { 0, 0.1 * number, 0 } })
    end
    local function own_queries(x)
      local queries = 0
      for _, body in ipairs(bodies) do
        body.index:reset_stats()
      end
      assert(world:raycast({ x, 9, 0 }, { x, -9, 1 }))
      for _, body in ipairs(bodies) do
        queries = queries + body.index:stats().queries
      end
      return queries
    end
    return world, bodies, own_queries
  end

  it("are merged by the first query, leave while they are elsewhere, and come back", function()
    local world, bodies, own_queries = sheets(20, 4)
    assert.are.equal(0, own_queries(1))
    bodies[20]:place { 0, 3, 0 }
    assert.are.equal(1, own_queries(1))
    bodies[20]:place { 0, 0, 0 }
    world:step(2)
    assert.are.equal(0, own_queries(1))
  end)

  it("do not include a mesh that is added many times", function()
    local world, mesh = carom.world(), carom.mesh.terrain { cells = 4, size = 50, height = 2 }
    local first = world:add(mesh)
    for _ = 1, 99 do
      world:add(mesh)
    end
    assert.are.equal(first, world:raycast({ 1, 9, 0 }, { 1, -9, 1 }).body)
    assert.are.equal(100, first.index:stats().queries)
  end)

  it("are merged again over many ticks after they have all moved", function()
    local world, bodies, own_queries = sheets(10, 30)
    assert.are.equal(0, own_queries(1))
    for _, body in ipairs(bodies) do
      body:place { 100, 0, 0 }
    end
    world:step(5)
    assert.is_true(own_queries(101) > 0)
    bodies[1]:remove()
    world:step(60)
    assert.are.equal(0, own_queries(101))
    local lowest = world:raycast_all({ 101, -9, 1 }, { 101, 9, 0 })[1]
    assert.are.equal(describe_hit(lowest), describe_hit(world:raycast({ 101, -9, 1 }, { 101, 9, 0 })))
  end)
end)
