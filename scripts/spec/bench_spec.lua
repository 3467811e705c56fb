local shell = require "support.shell"

describe("carom bench", function()
  local RAMP = "v -9 0 -9\nv -9 0 9\nv 9 1 9\nv 9 1 -9\nf 1 2 3 4\n"

  it("measures every index, point test and detection mode on a map", function()
    local folder <close> = shell.folder {
      ["ramp.obj"] = RAMP,
      ["mine.lua"] = [[local index = require("carom").index
        index.register("mine", function(mesh) return index.custom(mesh, function() return { 1, 2 } end) end)]],
    }
    local result = folder:carom("bench", "ramp.obj", "--json", "--require", "mine.lua")
    assert.are.equal(0, result.status)
    for _, name in ipairs { "brute", "quadrants", "grid", "octree", "bvh", "mine", "xz", "every_tick", "countdown" } do
      assert.matches(('": "%s"'):format(name), result.out, 1, true)
    end
    assert.matches('"triangles": 2', result.out, 1, true)
  end)

  it("refuses a map that is missing", function()
    local folder <close> = shell.folder {}
    local result = folder:carom("bench", "nowhere.obj")
    assert.are.equal(2, result.status)
    assert.matches("nowhere.obj", result.err, 1, true)
  end)
end)
