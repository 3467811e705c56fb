-- What holds for every format.
local carom = require "carom"
local export = require "support.export"
local maps = require "support.maps"
local range = require "support.range"
local shell = require "support.shell"

local FORMATS = {
  { extension = "obj", names = true, text = true, shift_jis = true, commas = true },
  { extension = "mqo", names = true, text = true, shift_jis = true, commas = true, has_end = true },
  { extension = "map", names = true, text = true, shift_jis = true, commas = true },
  { extension = "x", names = true, text = true, shift_jis = true, commas = true },
  { extension = "glb", names = true, has_end = true },
  { extension = "fbx", names = true, text = true, shift_jis = true },
  { extension = "dae", names = true, text = true, shift_jis = true, has_end = true },
  { extension = "stl", text = true, commas = true, has_end = true },
  { extension = "stl", writer = "binary_stl", has_end = true },
  { extension = "ply", text = true, has_end = true },
  { extension = "ply", writer = "binary_ply", has_end = true },
}

-- An L-shaped floor, whose top and bottom are concave polygons, with a wedge and a crate on it.
local function level(crate_name)
  local floor = { name = "floor", material = "stone", vertices = {}, faces = { {}, {} } }
  for at, corner in ipairs { { 4, 2 }, { 4, 0 }, { 0, 0 }, { 0, 6 }, { 2, 6 }, { 2, 2 } } do
    floor.vertices[at], floor.vertices[at + 6] = { corner[1], 0, corner[2] }, { corner[1], -0.5, corner[2] }
    floor.faces[1][at], floor.faces[2][7 - at] = at, at + 6
    floor.faces[at + 2] = { at, at + 6, at % 6 + 7, at % 6 + 1 }
  end
  floor.pieces =
    { export.box("", "stone", { 0, -0.5, 0 }, { 4, 0, 2 }), export.box("", "stone", { 0, -0.5, 2 }, { 2, 0, 6 }) }
  local wedge = {
    name = "wedge",
    material = "steel",
    vertices = { { 0, 0, 3 }, { 0, 0, 5 }, { 0, 1, 5 }, { 1.5, 0, 3 }, { 1.5, 0, 5 }, { 1.5, 1, 5 } },
    faces = { { 1, 2, 3 }, { 4, 6, 5 }, { 1, 3, 6, 4 }, { 2, 5, 6, 3 }, { 1, 4, 5, 2 } },
  }
  return { floor, wedge, export.box(crate_name or "crate", "wood", { 2.5, 0, 0.5 }, { 3.5, 1.25, 1.5 }) }
end

local VOLUME = 16 * 0.5 + 1.5 + 1.25

local reference = carom.world()
for _, object in ipairs(level()) do
  local mesh = carom.mesh.new { vertices = object.vertices, faces = object.faces }
  reference:add(mesh, { name = object.name, material = object.material })
end

local function check_level(world, format)
  local random, hits = carom.world { seed = 5 }, 0
  for _ = 1, 100 do
    local from = { random:random(-3, 7), 3, random:random(-3, 9) }
    local to = { random:random(-1, 5), -1, random:random(-1, 7) }
    local expected, hit = reference:raycast(from, to), world:raycast(from, to)
    assert.are.equal(expected == nil, hit == nil)
    if hit then
      hits = hits + 1
      assert.near(0, range.apart(expected.point, hit.point) + range.apart(expected.normal, hit.normal), 1e-5)
      assert.is_true(hit.front)
      if format.names then assert.are.same({ expected.body.name, expected.material }, { hit.object, hit.material }) end
    end
  end
  assert.is_true(hits > 30)
end

for _, format in ipairs(FORMATS) do
  local name, write = "level." .. format.extension, export[format.writer or format.extension]

  describe(("a level saved as %s"):format(format.writer or format.extension), function()
    local it = maps.it_reads(it, pending, name)

    it("answers queries as the original does", function()
      local world, map = maps.load(name, write(level()))
      check_level(world, format)
      assert.are.same(format.names and { "floor", "wedge", "crate" } or { "level" }, maps.names(map.bodies))
      assert.are.same({}, map.warnings)
      assert.are.same({}, maps.names(map.markers))
    end)

    it("keeps its volume and stays closed", function()
      local mesh = maps.mesh(name, write(level()))
      assert.near(VOLUME, maps.volume(mesh), 1e-5)
      assert.is_true(maps.is_closed(mesh))
    end)

    it(
      "opens under an upper-case name with spaces and Japanese",
      function() check_level(maps.load("私の 地図/100% LEVEL." .. format.extension:upper(), write(level())), format) end
    )

    if format.text then
      it("reads the same with a byte order mark, CRLF and tabs", function()
        local text = write(level())
        check_level(maps.load(name, "\xef\xbb\xbf" .. text:gsub("\n", "\r\n")), format)
        check_level(maps.load(name, (text:gsub("(%d) (%-?%d)", "%1\t%2"))), format)
      end)
    end

    if format.commas then
      it(
        "reads decimal commas",
        function() check_level(maps.load(name, (write(level()):gsub("(%d)%.(%d)", "%1,%2"))), format) end
      )
    end

    if format.names then
      it("keeps names with spaces and Japanese", function()
        local _, map = maps.load(name, write(level "木の 箱 #2"))
        assert.are.equal("木の 箱 #2", map.bodies[3].name)
      end)
    end

    if format.shift_jis then
      it("reads Shift-JIS names whose second bytes are braces and backslashes", function()
        local _, map = maps.load(name, write(level "\x83\x7b\x83\x7d\x95\x5c"))
        assert.are.equal("ボマ表", map.bodies[3].name)
      end)
    end

    it("is refused by name, or read, when cut short at any of 50 places", function()
      local folder <close> = shell.folder()
      local text, world = write(level()), carom.world()
      for cut = 0, 49 do
        local before = world:hash()
        local loaded, problem = pcall(world.load, world, folder:write(name, text:sub(1, #text * cut // 50)))
        assert.is_false(loaded and format.has_end or false)
        if not loaded then
          assert.matches(name .. ":", problem, 1, true)
          assert.are.equal(before, world:hash())
        end
      end
    end)
  end)
end
