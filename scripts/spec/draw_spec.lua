local carom = require "carom"
local Scene = require "carom.viewer.scene"
local canvas = require "carom.ui.canvas"
local drawing = require "carom.viewer.draw"
local native = require "carom.native"
local shell = require "support.shell"

-- 100 pixels across. At z = 0, ten pixels are a metre and the origin is in the middle.
local VIEW = { position = { 0, 0, 5 }, target = { 0, 0, 0 }, fov_deg = 90 }

local function frame(world, view)
  local draw = canvas.new(100, 100)
  Scene.new():draw_solids(draw, world or carom.world(), view or VIEW)
  canvas.set_pen(draw, 2)
  return draw
end

local function count_changes(draw, action)
  local before, changed = {}, 0
  for at = 0, 9999 do
    before[at] = canvas.pixel(draw, at % 100, at // 100)
  end
  action()
  drawing.finish(draw)
  for at = 0, 9999 do
    if canvas.pixel(draw, at % 100, at // 100) ~= before[at] then changed = changed + 1 end
  end
  return changed
end

describe("draw", function()
  it("puts a shape where the camera sees it, in any form of colour", function()
    for _, color in ipairs { "#ff8000", { 1, 128 / 255, 0 }, { 1, 128 / 255, 0, 1 } } do
      local draw = frame()
      draw:point({ 2, 3, 0 }, color)
      assert.are.equal(0xff8000, canvas.pixel(draw, 70, 20))
    end
  end)

  it("keeps the scale of an ortho camera's target at any depth", function()
    for _, z in ipairs { 4, 0, -20 } do
      local draw = frame(nil, { position = VIEW.position, target = VIEW.target, fov_deg = 90, ortho = true })
      draw:point({ 2, 3, z }, "#ff8000")
      assert.are.equal(0xff8000, canvas.pixel(draw, 70, 20))
    end
  end)

  it("hides shapes behind a body, and shows those that lie on it", function()
    local world = carom.world()
    world:add(carom.mesh.box { min = { -2, -2, -1 }, max = { 2, 2, 0 } })
    local draw = frame(world)
    assert.are.equal(0, count_changes(draw, function() draw:line({ -1, 0, -0.5 }, { 1, 0, -0.5 }) end))
    assert.are.equal(40, count_changes(draw, function() draw:line({ -1, 0, 0 }, { 1, 0, 0 }) end))
  end)

  it("gives a body its material's colour", function()
    local world = carom.world()
    world:material("paint", { color = "#0000ff" })
    world:add(carom.mesh.box { min = { -2, -2, -1 }, max = { 2, 2, 0 } }, { material = "paint" })
    local pixel = canvas.pixel(frame(world), 55, 55)
    assert.is_true(pixel & 0xff > 150 and pixel >> 16 < 30)
  end)

  it("fills a rectangle's pixels and no others, over any shape", function()
    local draw = frame()
    assert.are.equal(30 * 20, count_changes(draw, function() draw:rect(-10, 40, 40, 20, "#123456") end))
    draw:rect(40, 40, 20, 20, "#123456")
    draw:point({ 0, 0, 0 })
    drawing.finish(draw)
    assert.are.equal(0x123456, canvas.pixel(draw, 50, 50))
  end)

  it("takes shapes that are huge, far off, behind the eye or of no size", function()
    local draw, far = frame(), 1e12
    local index = carom.index.octree(carom.mesh.terrain { cells = 4, size = 8, height = 1 })
    for _, a in ipairs { { far, far, far }, { -far, 0, 0 }, { 0, 0, 5 }, { 0, 0, 4.99 }, { 0, 0, 0 }, { 0, 0, 9 } } do
      for _, b in ipairs { a, { 0, -far, -far }, { 1, 1, 0 } } do
        draw:arrow(a, b)
        draw:triangle(a, b, { -1, 2, 0 })
        draw:trace(index, a, b)
      end
      draw:point(a)
      draw:sphere(a, far)
      draw:capsule(a, 0, 0)
      draw:label(a, "x")
    end
    draw:text(1e300, -1e300, "x")
    assert.are.equal(10000, count_changes(draw, function() draw:rect(-1e300, -1e300, 1e301, 1e301, "#010203") end))
  end)

  it("writes any bytes as text, with or without a font file", function()
    local draw = frame()
    for _, content in ipairs { "壁", "\xff\xfe", "a\0b", 42 } do
      draw = frame()
      assert.is_true(count_changes(draw, function() draw:text(10, 10, content) end) > 100)
    end
    local built_in = native.new_font(13, { "/absent.ttf", shell.root .. "/Makefile" })
    assert.is_true(count_changes(draw, function() built_in:paint(draw, 10, 70, "Hi 壁\xe5", "red") end) > 20)
  end)

  it("names a wrong argument", function()
    local draw = frame()
    assert.matches("draw:line: unknown color 'greem' (did you mean 'green'?)",
      select(2, pcall(draw.line, draw, { 0, 0, 0 }, { 1, 0, 0 }, "greem")), 1, true)
    assert.matches("draw:text: 'x' must be finite", select(2, pcall(draw.text, draw, 0 / 0, 0, "a")), 1, true)
  end)
end)
