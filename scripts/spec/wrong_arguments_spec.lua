-- Calls every function of the API with each argument and each option wrong in turn, then with several wrong at once.
-- A call may succeed or raise a clear error. Afterwards the world must still step, and hold only finite numbers.
local api = require "support.api"
local carom = require "carom"
local shell = require "support.shell"
local show = require "carom.testing.show"

local RANDOM_CALLS = tonumber(os.getenv "CAROM_ROUNDS") or 10
local NAN = 0 / 0
local TRIANGLE = { { 0, 0, 0 }, { 0, 0, 1 }, { 1, 0, 0 } }

local function wrong_values()
  local foreign, removed = api.samples(), api.samples()
  removed["carom.Body"]:remove()
  removed["carom.Actor"]:remove()
  removed["carom.Bullet"]:destroy()
  local loop = {}
  loop[1], loop.x = loop, loop
  return table.pack(nil, false, 0, -1, 0.5, 1e-320, NAN, math.huge, 1e300, -1e11, 1 << 31, math.maxinteger,
    math.mininteger, "", "a\0\255", "%s%n", {}, loop, { NAN, 0, 0 }, { 0, 0, 0 }, { 1e12, -1e12, 1e12 },
    { 1e-300, 0, 0 }, { { 1, 2 }, {} }, carom.vec3(1e300, 0, 0) * 1e300, io.stdout, coroutine.create(print),
    function() error "from the script" end, setmetatable({}, { __index = function() error "from the script" end }),
    foreign["carom.Body"], foreign["carom.Actor"], foreign["carom.World"], removed["carom.Bullet"], "removed body",
    "removed actor")
end

-- Right values, by the name of the parameter or field, or else by its type.
local function right_value(slot, samples, folder)
  local by_name = {
    projectile = "ball", key = "w", min = { -1, -1, -1 }, max = { 1, 1, 1 }, a = TRIANGLE[1], b = TRIANGLE[2],
    c = TRIANGLE[3], to = { 1, -2, 1 }, target = { 1, 0.5, 1 }, vertices = TRIANGLE, faces = { { 1, 2, 3 } },
    p = { 0.2, 0, 0.2 }, ring = TRIANGLE, points = TRIANGLE, path = folder:path "a.obj",
    shape = samples["carom.Mesh"], direction = { 0, -1, 0 }, cells = 2, shots = 5,
    name = slot.text == "" and "ball" or nil, build = carom.index.brute, candidates = function() return { 1 } end,
  }
  local by_type = {
    integer = 1, string = "ball", any = "text", ["carom.Vector"] = { 0, 1, 0 },
  }
  if slot.type:find "^carom.Zone" then return { position = { slot.name == "to" and 1 or 0, 0, 0 } } end
  if slot.type == "carom.ReachOptions" then return { spacing = 4 } end
  local value = slot.type == "number" and 1 or by_name[slot.name] or by_type[slot.type] or samples[slot.type]
  if value or not api.by_name[slot.type] then return value or slot.type:find "^fun" and function() end or {} end
  value = {}
  for _, field in ipairs(api.fields_of(slot.type)) do
    if not field.optional or field.name == "direction" or field.name == "shots" then
      value[field.name] = right_value(field, samples, folder)
    end
  end
  return value
end

local FIRST_ARGUMENTS = { ["world:set_index"] = "grid", ["carom.index.register"] = "mine" }

-- The function, and a list of arguments on which it succeeds.
local function right_call(definition, class, samples, folder)
  local arguments, callee = { samples[class], n = class and 1 or 0 }, class and samples[class] or { carom = carom }
  for key in (class and definition.name:match ":(.*)" or definition.name):gmatch "[^.]+" do
    callee = callee[key]
  end
  for number, slot in ipairs(definition.slots) do
    arguments.n = arguments.n + 1
    if not slot.optional or api.fields_of(slot.type)[1] then
      arguments[arguments.n] = number == 1 and FIRST_ARGUMENTS[definition.name] or right_value(slot, samples, folder)
    end
  end
  return callee, arguments
end

-- Every place that a value can go: { position } or { position, key }.
local function places_of(definition, class)
  local places = { class and { 1 } }
  for number, slot in ipairs(definition.slots) do
    local position = number + (class and 1 or 0)
    places[#places + 1] = { position }
    local is_table = not slot.type:find "Mesh$" and not slot.type:find "Index$" and not slot.type:find "Batch$"
    for _, field in ipairs(is_table and api.fields_of(slot.type:match "^[^|]*") or {}) do
      places[#places + 1] = { position, field.name }
    end
  end
  return places
end

local function resolve(value, samples)
  local class = ({ ["removed body"] = "carom.Body", ["removed actor"] = "carom.Actor" })[value]
  if not class then return value end
  samples[class]:remove()
  return samples[class]
end

local function assert_clear(finished, problem, label)
  if finished then return end
  assert(type(problem) == "string", label)
  if problem:find "from the script" then return end
  for _, symptom in ipairs { "carom/[%w_/]+%.lua:%d+:", "attempt to", "bad argument", "not enough memory" } do
    if problem:find(symptom) then error(label .. " gave an unclear error: " .. problem, 0) end
  end
end

local function assert_sound(samples, label)
  local world = samples["carom.World"]
  local stepped, problem = pcall(world.step, world, 2)
  assert_clear(stepped, problem, label .. ", then a step,")
  for _, things in ipairs { world:bullets(), world:actors() } do
    for _, thing in ipairs(things) do
      if thing.position ~= thing.position + carom.vec3() then error(label .. " left a position that is NaN", 0) end
    end
  end
end

describe("wrong arguments", function()
  local WRONG = wrong_values()

  local function try(definition, class, folder, changes)
    local samples = api.samples(class or "carom")
    local callee, arguments = right_call(definition, class, samples, folder)
    local label = definition.name
    for place, number in pairs(changes) do
      local holder, key = arguments, place[1]
      if place[2] then holder, key = arguments[place[1]], place[2] end
      if type(holder) == "table" then
        local copy = {}
        for k, v in next, holder do copy[k] = v end
        copy[key] = resolve(WRONG[number], samples)
        if place[2] then arguments[place[1]] = copy else arguments = copy end
      end
      label = ("%s [%s = %s]"):format(label, table.concat(place, "."), show(WRONG[number]))
    end
    local finished, problem = pcall(callee, table.unpack(arguments, 1, arguments.n))
    assert(finished or next(changes), ("%s failed on right arguments: %s"):format(label, problem))
    assert_clear(finished, problem, label)
    assert_sound(samples, label)
  end

  local function try_all(definition, class)
    it("do no harm to " .. definition.name .. (class and " on a " .. class or ""), function()
      local folder <close> = shell.folder { ["a.obj"] = "v 0 0 0\nv 0 0 1\nv 1 0 0\nf 1 2 3\n" }
      local places = places_of(definition, class)
      try(definition, class, folder, {})
      for _, place in ipairs(places) do
        for number = 1, WRONG.n do
          try(definition, class, folder, { [place] = number })
        end
      end
      math.randomseed(1)
      for _ = 1, #places > 1 and RANDOM_CALLS or 0 do
        local first, second = places[math.random(#places)], places[math.random(#places)]
        try(definition, class, folder, { [first] = math.random(WRONG.n), [second] = math.random(WRONG.n) })
      end
    end)
  end

  for _, definition in ipairs(api.definitions) do
    if definition.kind == "function" and not definition.owner then try_all(definition) end
  end
  for _, class in ipairs(require("carom.text").sorted_keys(api.samples())) do
    for _, definition in ipairs(api.methods_of(class)) do
      try_all(definition, class)
    end

    it("do no harm to the fields of a " .. class, function()
      for _, field in ipairs(api.fields_of(class)) do
        for number = 1, WRONG.n do
          local samples, label = api.samples(class), ("%s = %s"):format(field.name, show(WRONG[number]))
          local finished, problem = pcall(function() samples[class][field.name] = resolve(WRONG[number], samples) end)
          assert_clear(finished, problem, label)
          assert_sound(samples, label)
        end
      end
    end)
  end
end)
