local carom = require "carom"
local maps = require "support.maps"
local shell = require "support.shell"

local TRIANGLE = "v 0 0 0\nv 0 0 1\nv 1 0 0\n"

local function first_corner(text)
  return (maps.mesh("a.obj", text):triangle(1))
end

local function colors(name, contents)
  local folder <close> = shell.folder(contents)
  local found = {}
  for _, surface in ipairs(require("carom.maps.model").read(folder:path(name)).surfaces) do
    if surface.material then found[surface.material] = surface.color or false end
  end
  return found
end

describe("OBJ", function()
  it("names the objects whose lines, points and free-form surfaces it leaves out", function()
    local text = TRIANGLE .. "o wall\nfo 1 2 3\nl 1 2\nl 2 3\no dust\np 1\n"
      .. "o dome\ncstype bezier\ndeg 1 1\nsurf 0 1 0 1 1 2 3 1\nparm u 0 1\nend\ncall other.obj\n"
    local _, map = maps.load("a.obj", text)
    assert.are.same({ "wall" }, maps.names(map.bodies))
    local warnings = table.concat(map.warnings, "\n")
    assert.matches("points: 'wall', 'dust'\n[^\n]*free%-form[^\n]*'dome'\n[^\n]*'other.obj'$", warnings)
  end)

  it("reads every form of corner", function()
    local mesh = maps.mesh("a.obj", TRIANGLE .. "f 1/1 2/2 3/3\nf 1//1 2//1 3//1\nf 1/1/1 2/-1/1 3/1/1 # last\n")
    assert.are.equal(1.5, maps.area(mesh))
  end)

  it("counts negative indices back from the vertices read so far", function()
    local mesh = maps.mesh("a.obj", TRIANGLE .. "f -3 -2 -1\nv 5 5 5\nf -1 -2 -3\n")
    assert.are.equal(carom.vec3(0, 0, 0), (mesh:triangle(1)))
    assert.are.equal(carom.vec3(5, 5, 5), (mesh:triangle(2)))
  end)

  it("reads numbers as Lua does, to the last bit", function()
    local spellings = { "0.1", "-.5", "+3.", "1e-3", "1.5E+2", "0.30000000000000004", "123456.78901234567", "1e-320" }
    for _, spelling in ipairs(spellings) do
      assert.are.equal(tonumber(spelling), first_corner(("v %s 9 9\n%sf 1 2 3"):format(spelling, TRIANGLE)).x)
    end
  end)

  it(
    "ignores weights and colours after a vertex",
    function() assert.are.equal(carom.vec3(1, 2, 3), first_corner("v 1 2 3 0.5 0.5 0.5\n" .. TRIANGLE .. "f 1 2 3")) end
  )

  it("joins lines that end in a backslash, except comments", function()
    local text = "# C:\\maps\\\nv 1 \\\r\n2 3\nvt 0 \\\n v\n" .. TRIANGLE .. "f 1 2\\\n 3\n"
    local mesh, warnings = maps.mesh("a.obj", text)
    assert.are.same({ carom.vec3(1, 2, 3), {} }, { (mesh:triangle(1)), warnings })
  end)

  it("may end in a zero byte, as ZBrush writes it", function()
    assert.are.equal(0.5, maps.area(maps.mesh("a.obj", TRIANGLE .. "f 1 2 3\n\0")))
    assert.matches("zero byte", maps.problem("a.obj", TRIANGLE .. "f 1 2 3\n\0\0\0\0"))
  end)

  it("reads UTF-16, and lines that end in CR alone", function()
    local text = TRIANGLE .. "f 1 2 3\n"
    assert.are.equal(0.5, maps.area(maps.mesh("a.obj", "\xff\xfe" .. text:gsub(".", "%0\0"))))
    assert.are.equal(0.5, maps.area(maps.mesh("a.obj", (text:gsub("\n", "\r")))))
  end)

  it("carries a material over to the next object", function()
    local world =
      maps.load("a.obj", TRIANGLE .. "o a\nusemtl old wood\nf 1 2 3\no b\nv 0 1 0\nv 0 1 1\nv 1 1 0\nf 4 5 6")
    local hit = world:raycast({ 0.2, 2, 0.2 }, { 0.2, -1, 0.2 })
    assert.are.same({ "b", "old wood" }, { hit.object, hit.material })
  end)

  it("takes groups for objects only where there are no objects", function()
    local _, maya = maps.load("a.obj", "g default\n" .. TRIANGLE .. "g a\nf 1 2 3\ng b\nf 1 2 3\ng a\nf 3 2 1\n")
    assert.are.same({ "a", "b" }, maps.names(maya.bodies))
    assert.are.equal(2, maya.bodies.a.mesh:triangle_count())
    local _, godot = maps.load("a.obj", TRIANGLE .. "o level\ng surface0\nf 1 2 3\ng surface1\nf 3 2 1\n")
    assert.are.same({ "level" }, maps.names(godot.bodies))
  end)

  it("reads names in Windows-1252", function()
    local _, map = maps.load("a.obj", TRIANGLE .. "o Geb\xe4ude Gr\xf6\xdfe\nf 1 2 3\n")
    assert.are.equal("Gebäude Größe", map.bodies[1].name)
  end)

  it("keeps control characters out of names", function()
    local _, map = maps.load("a.obj", TRIANGLE .. "o a\27[2Jb\nf 1 2 3\n")
    assert.are.equal("a?[2Jb", map.bodies[1].name)
  end)

  it("takes colours from libraries whose names have spaces or another machine's folders", function()
    local found = colors("a.obj", {
      ["a.obj"] = "mtllib my wood.mtl C:\\art\\b.mtl\n"
        .. TRIANGLE
        .. "usemtl oak\nf 1 2 3\nusemtl ash\nf 1 2 3\n"
        .. "o again\nusemtl oak\nf 1 2 3\nusemtl plain\nf 1 2 3\n",
      ["my wood.mtl"] = "newmtl oak\r\n\tKd 0,5 0,25 0\r\n",
      ["b.mtl"] = "newmtl unused\nKd 1 1 1\nnewmtl ash\nKd 0.75\n",
    })
    assert.are.same({ oak = carom.vec3(0.5, 0.25, 0), ash = carom.vec3(0.75, 0.75, 0.75), plain = false }, found)
  end)

  it("only warns of a missing library", function()
    local _, map = maps.load("a.obj", "mtllib gone.mtl\n" .. TRIANGLE .. "usemtl oak\nf 1 2 3\n")
    assert.are.equal(1, #map.warnings)
    assert.matches("gone.mtl", map.warnings[1], 1, true)
  end)

  it("skips degenerate triangles with one warning", function()
    local mesh, warnings = maps.mesh("a.obj", TRIANGLE .. "v 0.3 0 0.7\nf 1 1 2\nf 1 2 3\nf 2 4 3\nf 3 3 3\n")
    assert.are.same({ 1, 1 }, { mesh:triangle_count(), #warnings })
    assert.matches("3 degenerate", warnings[1])
  end)

  for _, case in ipairs {
    { "", "a.obj: the file is empty" },
    { TRIANGLE, "a.obj: the file holds no triangles" },
    { TRIANGLE .. "f 1 2 4\n", "a.obj:4: a face uses vertex 4, but only 3 come before it" },
    { TRIANGLE .. "f 1 2 -4\n", "a.obj:4: a face uses vertex -4" },
    { TRIANGLE .. "f 0 1 2\n", "a.obj:4: a face uses vertex 0" },
    { TRIANGLE .. "f 1 2 99999999999999999999999\n", "a.obj:4: a face uses vertex" },
    { TRIANGLE .. "f 1 2 3.5\n", "a.obj:4: expected a vertex number, found '3.5'" },
    { TRIANGLE .. "f 1 2", "a.obj:4: expected three or more corners in a face, but the file ends" },
    { "\r\nv 1 2\r\n", "a.obj:2: expected a finite number, but the line ends" },
    { "v 1 nan 3\n", "a.obj:1: expected a finite number, found 'nan'" },
    { "v 1 1e999 3\n", "a.obj:1: expected a finite number, found '1e999'" },
    { "v 1 1.#QNAN 3\n", "a.obj:1: expected a finite number, found '1.#QNAN'" },
    { "v 1 2 -1.#IND00\n", "a.obj:1: expected a finite number, found '-1.#IND00'" },
    { "v 1, 2, 3\n", "a.obj:1: expected a finite number, found '1,'" },
    { "v 1 2 1e13\n", "a.obj:1: a vertex is not finite, or lies beyond" },
    { TRIANGLE .. "f 1 2 3\n\0\0\0", "a.obj:5: found a zero byte" },
  } do
    it("says " .. case[2], function() assert.are.equal(case[2], maps.problem("a.obj", case[1]):sub(1, #case[2])) end)
  end
end)
