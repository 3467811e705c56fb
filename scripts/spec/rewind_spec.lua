local carom = require "carom"
local Driver = require "support.driver"
local Run = require "carom.scenario.run"
local heap = require("carom.native").heap
local range = require "support.range_scenario"
local shell = require "support.shell"
local system = require "carom.system"
local trails = require "carom.viewer.trails"

local function seek(session, tick)
  session:seek(tick)
  while session.catch_up do
    session:work(10)
  end
  assert(session.run.tick == tick, session.problem)
end

-- All that a script can reach, as text, worked out apart from the code that saves it.
local function describe_state(run)
  local words, seen = {}, { [run.sandbox.on_read] = "shared" }
  for _, module in pairs(package.loaded) do
    seen[module] = "shared"
  end
  local function visit(value)
    local kind = type(value) == "userdata" and getmetatable(value) or type(value)
    if kind == "number" or kind == "string" or kind == "boolean" or kind == "vec3" then
      words[#words + 1] = kind == "vec3" and ("%a %a %a"):format(value:unpack()) or ("%q"):format(value)
    elseif value == nil or seen[value] then
      words[#words + 1] = tostring(seen[value])
    else
      seen[value] = #words
      for key, item in require("carom.native").pairs(kind == "table" and value or {}) do
        visit(key)
        visit(item)
      end
      local is_scripts = kind == "function" and debug.getinfo(value, "S").source:find "^@"
      for number = 1, is_scripts and debug.getinfo(value, "u").nups or 0 do
        local name, item = debug.getupvalue(value, number)
        if name ~= "_ENV" then visit(item) end
      end
      if kind == "actor" or kind == "body" or kind == "world" then visit(value.data) end
    end
  end
  for _, root in ipairs { run.scenario, run.world, run.world.tweaks, run.world.camera, run.world:actors() } do
    visit(root)
  end
  for _, name in ipairs { "COUNT", "HELD" } do
    visit(run.sandbox.globals[name])
  end
  return run.world:hash() .. " " .. table.concat(words, " ")
end

-- Plays with a checkpoint every few ticks, and returns the state after each.
local function play(driver, ticks, act)
  local session, states = driver.session, {}
  local checkpoints = session.pasts[session.run].checkpoints
  for _ = 1, ticks do
    if act then act(session.run.tick) end
    if session.run.tick % 7 == 6 then checkpoints.spent = checkpoints.spent + checkpoints.gap end
    driver.viewer:tick()
    states[session.run.tick] = describe_state(session.run)
  end
  return states
end

local function assert_rewinds(driver, states, ticks)
  for _, tick in ipairs(ticks) do
    seek(driver.session, tick)
    assert(states[tick] == describe_state(driver.session.run), "the state differs at tick " .. tick)
  end
end

describe("an image of a script's state", function()
  it("puts back tables, metatables, upvalues and random generators, in place and any number of times", function()
    local count, list, dice = 0, { 1, 2, { 3 } }, require("carom.native").new_math()
    local inner, set_metatable = list[3], setmetatable
    local function advance()
      count, inner[1], list[#list + 1], list[1], list.new = count + 1, 4, 5, nil, true
      return count, dice.random(1 << 40), set_metatable(list, {})
    end
    local image = heap.save(advance, {})
    local first = { advance() }
    for _ = 1, 2 do
      heap.restore(image)
      assert.are.same({ 0, { 1, 2, { 3 } }, true }, { count, list, list[3] == inner })
      assert.is_nil(getmetatable(list))
      assert.are.same(first, { advance() })
    end
  end)

  it("holds of a weak table what is held otherwise too, and nothing more", function()
    local held, chained = {}, { 1 }
    local weak = setmetatable({ [held] = chained, [chained] = { 2 }, [{}] = "garbage" }, { __mode = "k" })
    local image = heap.save({ weak, held }, {})
    weak[chained][1], weak[held] = 3, nil
    heap.restore(image)
    local entries = 0
    for _ in pairs(weak) do
      entries = entries + 1
    end
    assert.are.same({ 2, 2 }, { entries, weak[weak[held]][1] })
  end)

  it("is refused for a waiting coroutine or an open file, but not for those that have ended", function()
    local thread, file = coroutine.create(coroutine.yield), io.tmpfile()
    for _, step in ipairs { coroutine.resume, coroutine.resume } do
      assert.is_nil((heap.save({ thread }, {})))
      step(thread)
    end
    assert.is_nil((heap.save({ thread, file }, {})))
    file:close()
    assert.is_not_nil((heap.save({ thread, file }, {})))
  end)
end)

describe("rewinding", function()
  local folder
  before_each(function() folder = shell.folder(range.files()) end)
  after_each(function() folder:__close() end)

  local examples = system.list(shell.root .. "/scripts/examples")
  table.sort(examples)
  for _, name in ipairs(examples) do
    local path = shell.root .. "/scripts/examples/" .. name
    if name:find "%.lua$" and require("carom.files").read(path):find "carom.Scenario" then
      it("gives the hash and the script's state of the first time, in " .. name, function()
        local driver = Driver.open(path, 16, 16)
        local states = play(driver, 40, function(tick)
          if tick % 9 == 3 then
            for _, key in ipairs { "mouse_left", "space", "w" } do
              driver.viewer.feed:set_key(key, tick % 2 == 1)
            end
          end
        end)
        assert_rewinds(driver, states, { 41, 40, 35, 34, 5, 42, 20 })
      end)
    end
  end

  -- Each is a statement of `tick` whose effect must be undone, and the setup that it needs.
  for what, case in pairs {
    ["a hook's upvalue, a global and the dice"] = { [[
      COUNT = (COUNT or 0) + math.random(9)
      world:fire("ball", { position = { 0, 0, -19.9 }, direction = { 0, 0, -1 }, rules = { on_hit = hook } })]],
      "local hits = 0; hook = function(bullet) hits = hits + 1; bullet.world.data.hits = hits end",
    },
    ["actors that come and go, and tables that are made on first use"] = { [[
      if world.tick % 5 == 0 then HELD[#HELD + 1] = world:actor { position = { world.tick, 0, 0 } } end
      local old = HELD[#HELD - 2]
      if old then old.data.n = (old.data.n or 0) + 1; old:remove() end
      if world.tick > 20 then wall.properties.n = (wall.properties.n or 0) + 1 end
      COUNT = wall.properties.n]],
      "HELD, wall = {}, map.bodies[1]",
    },
    ["a second world and a batch"] = { [[
      other:step()
      other:fire({}, { position = { 0, 0, 0 }, direction = { 0, 1, 0 } })
      if world.tick % 9 == 0 then batch:set(1, { world.tick, 0, 0 }, { 0, 0, -30 }) end
      world:raycast_batch(batch)
      HELD = { other:hash(), batch:hit(1) and batch:hit(1).distance }]],
      "other, batch = carom.world(), carom.batch(1)",
    },
    ["a script that restores its own world"] = {
      "COUNT = (COUNT or 0) + 1; if COUNT % 10 == 0 then world:restore(saved) end", "saved = world:snapshot()",
    },
    ["a script that waits"] = {
      "", "world:start(function(wait) for n = 1, 20 do COUNT = n; wait() end end)",
    },
  } do
    it("undoes " .. what, function()
      local setup = "setup = function(world, map) " .. case[2] .. " end, tick ="
      local driver = range.open(folder, (range.edited("--TICK", case[1]):gsub("tick =", setup, 1)))
      local states, run = play(driver, 40), driver.session.run
      assert_rewinds(driver, states, { 41, 40, 35, 42, 30 })
      assert.are.equal(run, driver.session.run)
      assert_rewinds(driver, states, { 12, 5, 42 })
    end)
  end

  it("forgets the checkpoints that a change in the past has outdated", function()
    local driver = range.open(folder)
    driver.session:edit { "set", "rate", 20 }
    play(driver, 40)
    seek(driver.session, 10)
    driver.session:edit { "set", "ball.drag", 0.5 }
    seek(driver.session, 42)
    seek(driver.session, 41)
    local hash = driver:world():hash()
    driver:reload()
    assert.are.equal(hash, driver:world():hash())
  end)

  it("goes back from a tick that failed", function()
    local driver = range.open(folder, range.edited("--TICK", "COUNT = world.tick; assert(COUNT < 30)"))
    local states = play(driver, 28)
    driver:ticks(5)
    assert.is_true(driver.session.halted)
    assert_rewinds(driver, states, { 30, 29 })
    assert.is_nil(driver.session.problem)
  end)

  it("keeps within its budget, with checkpoints near the present", function()
    local driver = range.open(folder)
    local checkpoints = driver.session.pasts[driver.session.run].checkpoints
    checkpoints.budget = 16 * checkpoints.kept[1].bytes
    local states = play(driver, 700)
    assert.is_true(checkpoints.bytes <= checkpoints.budget and #checkpoints.kept > 8)
    assert.is_true(checkpoints:before(690).tick >= 660)
    assert_rewinds(driver, states, { 701, 300, 3, 650 })
  end)

  describe("far back, a step at a time,", function()
    local clock, step, ticks_run = os.clock, Run.step, 0

    -- By this clock each tick takes half a millisecond, and nothing else takes any time.
    before_each(function()
      ticks_run = 0
      rawset(os, "clock", function() return ticks_run / 2000 end)
      function Run.step(run)
        ticks_run = ticks_run + 1
        step(run)
      end
    end)
    after_each(function()
      rawset(os, "clock", clock)
      Run.step = step
    end)

    local function open_long_run(ticks)
      local driver = range.open(folder, (range.SCENARIO:gsub("lifetime = 60", "lifetime = 3")))
      local session = driver.session
      local checkpoints = session.pasts[session.run].checkpoints
      session.keeps_hashes, checkpoints.budget = true, 14 * checkpoints.kept[1].bytes
      session:edit { "set", "rate", 5 }
      for _ = 1, ticks do
        session:step()
      end
      return session, checkpoints
    end

    it("never runs more than a few gaps' ticks, even just after a jump", function()
      local session, checkpoints = open_long_run(6000)
      for _, place in ipairs { #checkpoints.kept, 3 } do
        seek(session, checkpoints.kept[place].tick + 1)
        for _ = 1, 500 do
          local before = ticks_run
          seek(session, math.max(0, session.run.tick - 1))
          assert(ticks_run - before <= 60, ticks_run - before .. " ticks to reach " .. session.run.tick)
          assert.are.equal(session.run.journal.hashes[session.run.tick], session.run.world:hash())
          assert.is_true(checkpoints.bytes <= checkpoints.budget)
        end
      end
    end)

    it("keeps every trail, although other moments are visited on the way", function()
      local session = open_long_run(3000)
      local world = session.run.world
      for _ = 1, 400 do
        seek(session, session.run.tick - 1)
      end
      assert.are.equal((world.tick - 1) // 12, #trails.recent(world, 2048))
      for _, bullet in ipairs(world:bullets()) do
        assert.near(bullet.position, trails.shot(world, bullet.id, 0).last_position, 1e-9)
      end
    end)

    it("fires the latest shots again at rest, where a jump has left no trails", function()
      local session, checkpoints = open_long_run(3000)
      seek(session, 0)
      local tick = checkpoints.kept[#checkpoints.kept].tick
      seek(session, tick)
      assert.is_true(#trails.recent(session.run.world, 48) < 3)
      local run_up = tick - checkpoints:before_run_up(tick).tick
      session.rewound.time = -math.huge
      repeat
        session:update()
      until not session.catch_up
      assert.is_true(run_up >= 36)
      assert.near(run_up / 12, #trails.recent(session.run.world, 48), 1)
      assert.are.equal(session.run.journal.hashes[tick], session.run.world:hash())
    end)
  end)

  it("plays the latest shots after a save late in a long run, from where they were fired", function()
    local source = range.edited("tick = function(world, input)", [[
      setup = function(world) world:actor { name = "player", position = { 0, 0, 0 } } end,
      world = { gravity = { 0, 0, 0 } },
      tick = function(world, input)
        local player = world:actors()[1]
        if input:pressed "w" then player:place { 7, 0, 0 } end
        if input:pressed "2" then world.tweaks.mode = "b" end
        if input:pressed "f" and world.tweaks.mode == "b" then
          world:fire("ball", { position = player.position + { 0, 3, 0 }, direction = { 0, 0, -1 } })
        end]])
    local driver = range.open(folder, source)
    for _, key in ipairs { "w", "2", "f" } do
      driver:key(key)
      driver:ticks(700)
    end
    driver.session.pasts[driver.session.run].checkpoints.spent = 60
    folder:write("weapon.lua", range.weapon(2))
    assert.matches("only the last %d+ ticks", driver:reload())
    local shot = trails.shot(driver:world(), trails.recent(driver:world(), 1)[1], 0)
    assert.near(carom.vec3(7, 3, 0), shot.position, 0.01)
    assert.near(2, shot.velocity:length(), 1e-9)
    assert.is_true(shot.age > 4 and driver:world().tick < 400)
    assert.are.equal(1, #driver.session.ghosts)
  end)

  it("turns to the latest shots when the saved script proves slow", function()
    local driver = range.open(folder)
    driver:ticks(100)
    driver.session:edit { "set", "ball.speed", 20 }
    driver.session:reload()
    driver.session.catch_up.seconds_left = 0
    driver.session:work(1)
    driver.session:work(1)
    assert.are.same({ 12, 20 }, { driver:world().tick, driver:world():rules("ball").speed })
  end)
end)
