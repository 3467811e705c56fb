-- Levels that others made, against answers that were worked out apart from Carom.
local carom = require "carom"
local files = require "carom.files"
local range = require "support.range"
local system = require "carom.system"

local LEVELS = os.getenv "CAROM_LEVELS"

local function read_answers(folder)
  local text = assert(files.read(folder .. "/answers.txt"))
  local name, tolerance = text:match "^(%S+) (%S+)"
  local answers = { path = folder .. "/" .. name, tolerance = tonumber(tolerance) }
  for line in text:gmatch "\n([^\r\n]+)" do
    local numbers = {}
    for word in line:gmatch "%S+" do
      numbers[#numbers + 1] = tonumber(word)
    end
    answers[#answers + 1] = {
      from = { table.unpack(numbers, 1, 3) },
      to = { table.unpack(numbers, 4, 6) },
      distance = numbers[7],
      line = line,
    }
  end
  return answers
end

local function check_answers(world, answers)
  assert.is_true(#answers > 0)
  for _, answer in ipairs(answers) do
    local hit = world:raycast(answer.from, answer.to)
    assert.are.equal(answer.distance ~= nil, hit ~= nil, answer.line)
    if hit then assert.near(answer.distance, hit.distance, answers.tolerance, answer.line) end
  end
end

describe("third-party levels", function()
  if not LEVELS then return pending "need CAROM_LEVELS" end
  local maps = require "support.maps"
  local names = assert(system.list(LEVELS))
  table.sort(names)

  for _, name in ipairs(names) do
    local folder = LEVELS .. "/" .. name
    if system.stat(folder .. "/answers.txt") then
      local answers = read_answers(folder)
      maps.it_reads(it, pending, answers.path)(name .. " gives every answer on every index", function()
        local world = carom.world()
        world:load(answers.path)
        for _, index in ipairs(range.INDEXES) do
          world:set_index(index)
          check_answers(world, answers)
        end
      end)
    end
  end

  for _, expected in ipairs {
    { name = "mirrored", triangles = 12, volume = 200 ^ 3 },
    { name = "mirrored_multiple_axes", triangles = 24, volume = 2 * 200 ^ 3 },
    { name = "single_object_with_bvertex", triangles = 12, volume = 200 ^ 3 },
    { name = "single_object_with_edge", triangles = 12, volume = 200 ^ 3 },
    { name = "multiple_objects", triangles = 92 },
  } do
    it(("the Metasequoia sample %s is closed and faces outwards"):format(expected.name), function()
      local mesh = carom.mesh.load(("%s/mqo-samples/%s.mqo"):format(LEVELS, expected.name))
      assert.are.equal(expected.triangles, mesh:triangle_count())
      assert.is_true(maps.is_closed(mesh) and maps.volume(mesh) > 0)
      if expected.volume then assert.near(expected.volume, maps.volume(mesh), 1) end
    end)
  end

  it("Quake levels are closed, edge for edge", function()
    for _, path in ipairs { "librequake-dm2/lqdm2.map", "librequake-oldstart/old-start.map" } do
      local mesh, warnings = carom.mesh.load(LEVELS .. "/" .. path)
      assert.are.same({}, warnings)
      assert.is_true(maps.is_closed(mesh))
    end
  end)
end)
