local carom = require "carom"
local range = require "support.range"
local vec3, apart = carom.vec3, range.apart

local function tile(world, position)
  local corners = { { 0, 0, 0 }, { 0, 0, 1 }, { 1, 0, 1 }, { 1, 0, 0 } }
  return world:add(carom.mesh.new { vertices = corners, faces = { { 1, 2, 3, 4 } } }, { position = position })
end

describe("a world's queries", function()
  range.on_every_index(it, "meet only their layers, and pay for no other", function(new_world)
    local world = new_world()
    local fence = range.wall(world, 1, 2, { layers = { "wall" }, name = "fence" })
    local glass = range.wall(world, 3, 4, { layers = { "shot", "glass" }, material = "glass" })
    local from, to = { 0, 0.1, 0.2 }, { 9, 0.1, 0.2 }
    local hit = world:raycast(from, to)
    assert.are.same({ glass, "glass", 3 }, { hit.body, hit.material, hit.distance })
    assert.are.same({ 0, 1 }, { fence.index:stats().queries, glass.index:stats().queries })
    assert.are.equal("fence", world:raycast(from, to, { layer = { "glass", "wall" } }).object)
    assert.is_false(world:blocked(from, to, { layer = "unheard_of" }))
    assert.is_false(world:blocked(from, to, { layer = { "wall", "shot" }, ignore = { fence, glass } }))
    assert.is_nil(world:ground { 3.5, 60, 0 })
    assert.are.equal(5, world:stats().queries)
  end)

  range.on_every_index(it, "give equal distances to the earlier body", function(new_world)
    local world = new_world()
    local first = range.box(world, { 0.1, -7, -3 }, { 1, 2, 9 })
    for number = 1, 30 do
      range.box(world, { 0.1, -number, -1 }, { 2, 1, number })
    end
    assert.are.equal(first, world:raycast({ -1.3, 0.2, 0.3 }, { 5, 0.7, 0.1 }).body)
    assert.are.equal(first, world:sweep({ -1.3, 0.2, 0.3 }, { 5, 0.7, 0.1 }, 0.2).body)
    assert.are.equal(first, world:predict({}, { position = { -1.3, 0.2, 0.3 }, direction = { 9, 1, 1 } }).hits[1].body)
  end)

  range.on_every_index(it, "let nothing between abutting bodies, and count the seam once", function(new_world)
    for _, offset in ipairs { 0.1, 1e5 + 0.1 } do
      local world = new_world()
      for number = 0, 20 do
        tile(world, { offset + number, 0.3, 0 })
      end
      for number = 1, 20 do
        local seam, lean = vec3(offset + number, 0.3, 0.4), vec3(number % 3 * 0.37, 1, 0)
        assert.are.equal(1, #world:raycast_all(seam + lean, seam - lean))
        assert.near(0.3, world:ground(seam + { 0, 1, 0 }).point.y, 1e-9)
      end
    end
  end)

  it("agree on a placed body and on the same mesh transformed", function()
    local mesh = carom.mesh.terrain { cells = 6, size = 10, height = 4 }
    for _, turn in ipairs { { 0, 0, 0 }, { 0, 70, 0 }, { 20, 30, 40 } } do
      local placement = { position = { 1, 2, -1 }, rotation_deg = turn }
      local world, baked = carom.world(), carom.index.brute(mesh:transformed(placement))
      world:add(mesh):place(placement.position, turn)
      local function point()
        return vec3(world:random(-6, 6), world:random(-2, 6), world:random(-6, 6))
      end
      local function assert_same_hit(expected, hit)
        assert.are.equal(expected == nil, hit == nil)
        assert.is_true(
          not hit
            or expected.start_solid
            or apart(expected.point, hit.point) + apart(expected.normal, hit.normal) < 1e-6
        )
      end
      for _ = 1, 150 do
        local a, b = point(), point()
        assert_same_hit(baked:raycast(a, b), world:raycast(a, b))
        assert_same_hit(baked:ground(a), world:ground(a))
        assert_same_hit(baked:sweep(a, b, 0.3, { height = 2 }), world:sweep(a, b, 0.3, { height = 2 }))
        assert.are.equal(#baked:raycast_all(a, b), #world:raycast_all(a, b))
        assert.are.equal(#baked:overlap_box(a, a + { 1, 2, 3 }), #world:overlap_box(a, a + { 1, 2, 3 }))
        assert.are.equal(#baked:overlap_sphere(a, 1.5), #world:overlap_sphere(a, 1.5))
      end
    end
  end)

  it("find the nearest of many bodies that come, go and move", function()
    local world, living = carom.world(), {}
    local cube = carom.mesh.box { min = { -1, -1, -1 }, max = { 1, 1, 1 } }
    local function point(size)
      return vec3(world:random(-size, size), world:random(-size, size), world:random(-size, size))
    end
    local found = 0
    for round = 1, 600 do
      living[#living + 1] = world:add(cube, { position = point(round % 50 == 0 and 0 or 20) })
      local chosen = round * 7 % #living + 1
      if round % 3 == 0 then
        table.remove(living, chosen):remove()
      elseif round % 3 == 1 then
        living[chosen]:move(point(30))
      end
      world:step()
      local from, to, nearest = point(25), point(25), nil
      for _, body in ipairs(living) do
        local hit = body.index:raycast(from - body.position, to - body.position)
        nearest = hit and math.min(nearest or math.huge, hit.distance) or nearest
      end
      assert.are.equal(nearest, (world:raycast(from, to) or {}).distance)
      found = found + (nearest and 1 or 0)
    end
    assert.is_true(found > 100)
  end)

  it("meet an actor like a closed mesh, unless told to leave actors out", function()
    local world = carom.world()
    local actor = world:actor { position = { 5, -1, 0 }, kinematic = true, name = "guard" }
    local crossings = world:raycast_all({ 0, 0, 0 }, { 9, 0, 0 })
    assert.are.same(
      { 2, actor, "guard", true, false },
      { #crossings, crossings[1].actor, crossings[1].object, crossings[1].front, crossings[2].front }
    )
    assert.near(4.6, crossings[1].distance, 1e-9)
    assert.near(5.4, crossings[2].distance, 1e-9)
    assert.is_nil(world:raycast(crossings[1].point, { 0, 0, 0 }))
    assert.is_nil(world:raycast({ 5, 0, 0 }, { 9, 0, 0 }, { backfaces = false }))
    assert.near(4.1, world:sweep({ 0, 0, 0 }, { 9, 0, 0 }, 0.5).distance, 1e-9)
    assert.are.same({ { actor = actor } }, world:overlap_sphere({ 4, 0, 0 }, 0.7))
    assert.is_false(world:blocked({ 0, 0, 0 }, { 9, 0, 0 }, { actors = false }))
  end)

  it("answer a batch as they answer one by one #threads", function()
    local world = carom.world()
    local batch, segments = carom.batch(3000), {}
    for number = 1, 3000 do
      segments[number] = { vec3(world:random(-30, 30), 9, world:random(-30, 30)), vec3(world:random(-30, 30), -9, 0) }
      batch:set(number, table.unpack(segments[number]))
    end
    local function assert_batches_agree()
      for _, query in ipairs { "raycast", "ground" } do
        local count, expected = world[query .. "_batch"](world, batch), 0
        for number, segment in ipairs(segments) do
          local hit = query == "ground" and world:ground(segment[1])
            or query == "raycast" and world:raycast(segment[1], segment[2])
            or nil
          expected = expected + (hit and 1 or 0)
          if number % 10 == 0 then
            assert.are.same(hit, batch:hit(number))
          end
        end
        assert.is_true(count == expected and count > 1000)
      end
    end
    world:add(carom.mesh.terrain { cells = 10, size = 50, height = 5 }, { material = "grass" })
    assert_batches_agree()
    range.box(world, { -5, 0, -5 }, { 5, 6, 5 }, { rotation_deg = { 0, 20, 0 }, name = "hut" })
    world:actor { position = { 15, 3, 3 }, radius = 2, height = 5, kinematic = true }
    assert_batches_agree()
  end)
end)

describe("a world", function()
  it("moves a body until told otherwise", function()
    local world = carom.world { tick_rate = 50 }
    local body = range.wall(world, 0, 1, { position = { 5, 0, 0 } })
    body:move { 2, 0, 0 }
    world:step(25)
    body:move { 0, 0, 0 }
    world:step(25)
    assert.near(6, world:raycast({ 0, 0, 0 }, { 9, 0, 0 }).distance, 1e-12)
    assert.are.same({ 50, 1 }, { world.tick, world.time })
  end)

  it("switches index at any time, or if that fails not at all", function()
    local world = carom.world { index = "brute" }
    local body = world:add(carom.mesh.terrain { cells = 8, size = 8, height = 8 })
    local hash = world:hash()
    world:set_index("grid", { cells = { 2, 1, 1 } })
    assert.has_error(function()
      world:set_index("octree", { depht = 1 })
    end)
    assert.matches("did you mean 'octree'", select(2, pcall(world.set_index, world, "octtree")))
    assert.are.same({ 2, hash }, { #body.index:cells(), world:hash() })
    assert.are.equal(2, #world:add(body.mesh).index:cells())
  end)

  it("refuses a 33rd layer", function()
    local world = carom.world()
    for number = 1, 28 do
      range.wall(world, 0, 1, { layers = { "layer" .. number } })
    end
    assert.is_true(world:blocked({ -1, 0, 0 }, { 2, 0, 0 }, { layer = "layer28" }))
    assert.matches("at most 32", select(2, pcall(range.wall, world, 0, 1, { layers = { "one_more" } })))
  end)

  it("shows in its hash where its bullets ended", function()
    local function hash_with_wall_at(x)
      local world = carom.world()
      local wall = range.wall(world, x, x + 1)
      range.fire(world, {})
      world:step(30)
      wall:remove()
      return world:hash()
    end
    assert.matches("^%x+$", hash_with_wall_at(5))
    assert.are.equal(hash_with_wall_at(5), hash_with_wall_at(5))
    assert.is_true(hash_with_wall_at(5) ~= hash_with_wall_at(6))
  end)

  it("cannot be edited by a script's strategy, whose error comes out of the step", function()
    local world
    local meddles = false
    carom.index.register("meddling", function(mesh)
      return carom.index.custom(mesh, function()
        return meddles and world:actor {} or {}
      end)
    end)
    world = carom.world { index = "meddling" }
    range.wall(world, 1, 2)
    range.fire(world, { detection = "every_tick" })
    meddles = true
    assert.matches("strategy cannot edit a world", select(2, pcall(world.step, world)))
    assert.are.same({ 1, 0 }, { world.tick, #world:actors() })
  end)
end)
