local carom = require "carom"
local maps = require "support.maps"

local COLOR_TYPES = { 0, 4, 2, 6 }

-- Uncompressed, and without the checksums, which stb_image does not read.
local function png(rows, channels, depth, width, height)
  local data = ""
  for _, row in ipairs(rows) do
    data = data .. "\0" .. string.pack(">" .. (depth == 16 and "I2" or "B"):rep(#row), table.unpack(row))
  end
  local function chunk(kind, content)
    return string.pack(">I4", #content) .. kind .. content .. "\0\0\0\0"
  end
  local header = string.pack(">I4I4BBxxx", width or #rows[1] // channels, height or #rows, depth, COLOR_TYPES[channels])
  local stream = "\x78\x01\x01" .. string.pack("<I2I2", #data, ~#data & 0xffff) .. data .. "\0\0\0\0"
  return "\x89PNG\r\n\x1a\n" .. chunk("IHDR", header) .. chunk("IDAT", stream) .. chunk("IEND", "")
end

local function height_at(mesh, x, z)
  return carom.index.brute(mesh):ground({ x, 1e6, z }).point.y
end

describe("a heightmap", function()
  it("starts at the origin, with columns along +X and rows along +Z", function()
    local mesh = maps.mesh("a.png", png({ { 0, 0, 255 }, { 51, 0, 0 } }, 1, 8))
    assert.are.same({ carom.vec3(0, 0, 0), carom.vec3(2, 32, 1) }, { mesh:bounds() })
    assert.near(32, height_at(mesh, 2, 0), 1e-9)
    assert.near(6.4, height_at(mesh, 0, 1), 1e-9)
    assert.is_true(carom.index.brute(mesh):ground({ 0.5, 99, 0.2 }).front)
  end)

  it("takes cell, height and scale", function()
    local mesh = maps.mesh("a.PNG", png({ { 0, 255 }, { 0, 0 } }, 1, 8), { cell = 2, height = 30, scale = 0.5 })
    assert.are.equal(carom.vec3(1, 15, 1), select(2, mesh:bounds()))
  end)

  it("keeps all 16 bits of a PNG and of a PGM", function()
    local pgm = "P5 2 2 65535\n" .. string.pack(">I2I2I2I2", 258, 259, 0, 65535)
    for name, bytes in pairs { ["a.png"] = png({ { 258, 259 }, { 0, 65535 } }, 1, 16), ["a.pgm"] = pgm } do
      local mesh = maps.mesh(name, bytes, { height = 65535 })
      assert.near(258, height_at(mesh, 0, 0), 1e-6)
      assert.near(259, height_at(mesh, 1, 0), 1e-6)
    end
  end)

  it("takes a PGM's own maximum for white, in text or in bytes", function()
    for _, bytes in ipairs {
      "P5\n2 2\n1023\n" .. string.pack(">I2I2I2I2", 0, 1023, 341, 0),
      "P5\r\n2 2\r\n99\r\n\0\99\33\0",
      "P2\n# made by hand\n2 2 9\n0 9\n3 0",
      "P3 2 2 3  0 0 0  3 3 3  1 1 1  0 0 0\n",
    } do
      local mesh = maps.mesh("a.pgm", bytes, { height = 30 })
      assert.near(30, height_at(mesh, 1, 0), 1e-9)
      assert.near(10, height_at(mesh, 0, 1), 1e-9)
    end
  end)

  it("is read from a grey or RGB PSD, plain or packed, and names any other", function()
    local function psd(planes, depth, mode, data)
      return string.pack(">c4I2c6I2I4I4I2I2I4s4I4", "8BPS", 1, "", planes, 2, 2, depth, mode, 0, "notes", 0) .. data
    end
    local plane = "\255\0" .. "\1\255\51"
    for _, bytes in ipairs {
      psd(1, 16, 1, string.pack(">I2I2I2I2I2", 0, 0, 0, 65535, 13107)),
      psd(3, 8, 3, "\0\1" .. ("\0\2\0\3"):rep(3) .. plane:rep(3)),
    } do
      local mesh = maps.mesh("a.psd", bytes, { height = 10 })
      assert.near(10, height_at(mesh, 0, 1), 1e-9)
      assert.near(2, height_at(mesh, 1, 1), 1e-9)
      assert.matches("cut short", maps.problem("a.psd", bytes:sub(1, -2)))
    end
    assert.matches("neither greyscale nor RGB", maps.problem("a.psd", psd(4, 8, 4, "")))
  end)

  it("is read from RAW and R16, which are square, of 16 bits and little-endian", function()
    local bytes = string.pack("<I2I2I2I2", 0, 258, 65535, 0)
    for _, name in ipairs { "a.raw", "a.R16" } do
      local mesh, warnings = maps.mesh(name, bytes, { height = 65535, cell = 2 })
      assert.near(258, height_at(mesh, 2, 0), 1e-6)
      assert.are.same({}, warnings)
    end
    assert.matches("square and has 16 bits a sample, which 9 bytes", maps.problem("a.raw", bytes .. "x"))
  end)

  it("warns of a RAW in the other byte order", function()
    local slope = {}
    for at = 1, 64 do
      slope[at] = string.pack(">I2", 100 * at)
    end
    assert.matches("byte order", select(2, maps.mesh("a.raw", table.concat(slope)))[1])
  end)

  it("gives grey, and any channel that is used alone, the full height", function()
    for _, white in ipairs { { 255, 255, 255 }, { 255, 0, 0 }, { 0, 255, 0 }, { 0, 0, 255 } } do
      local rows = { { white[1], white[2], white[3], 255, 0, 0, 0, 255 }, { 0, 0, 0, 255, 0, 0, 0, 9 } }
      assert.near(32, height_at(maps.mesh("a.png", png(rows, 4, 8)), 0, 0), 1e-9)
    end
  end)

  it("refuses a size past the limit from its header alone", function()
    assert.matches("a.png: 9000x9000 pixels are too many", maps.problem("a.png", png({ { 0 } }, 1, 8, 9000, 9000)))
    assert.matches("too large", maps.problem("a.png", png({ { 0 } }, 1, 8, 90000, 90000)))
    assert.matches("at least 2x2", maps.problem("a.png", png({ { 0, 0 } }, 1, 8)))
  end)

  it("refuses an image that is cut short", function()
    local whole = {
      ["a.png"] = png({ { 1, 2, 3 }, { 4, 5, 6 } }, 1, 16),
      ["a.pgm"] = "P5 20 20 255\n" .. ("x"):rep(400),
      ["a.tga"] = string.pack("<xxBxxxxxxxxxI2I2Bx", 3, 20, 20, 8) .. ("x"):rep(400),
    }
    for name, bytes in pairs(whole) do
      assert.is_true(maps.mesh(name, bytes):triangle_count() > 0)
      for _, length in ipairs { 1, 10, #bytes // 2, #bytes - 5 } do
        assert.matches("^" .. name .. ": ", maps.problem(name, bytes:sub(1, length)))
      end
    end
  end)

  it(
    "is the only kind of file that takes cell and height",
    function() assert.matches("'cell' is for heightmaps only", maps.problem("a.obj", "", { cell = 2 })) end
  )
end)
