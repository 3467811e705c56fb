-- A blast: how far it reaches, and its line to each actor in reach. A line that cover stops is grey, and faint beyond.
local canvas = require "carom.ui.canvas"

local REACH, HURT, COVERED, BEYOND_COVER = "#ff8c1a90", "#ff4a3d", "#e8ecf2", "#e8ecf250"

---@param draw carom.Draw
---@param blast carom.Blast
---@param labelled boolean
return function(draw, blast, labelled)
  local width = canvas.set_pen(draw, 1)
  draw:sphere(blast.position, blast.radius, REACH)
  canvas.set_pen(draw, width, true)
  for _, line in ipairs(blast.lines) do
    draw:line(blast.position, line.blocked or line.to, line.blocked and COVERED or HURT)
    draw:point(line.blocked or line.to, line.blocked and COVERED or HURT)
    if line.blocked then draw:line(line.blocked, line.to, BEYOND_COVER) end
    if labelled and line.blocked then draw:label(line.to, "covered", COVERED) end
    if labelled and not line.blocked and line.damage > 0 then
      draw:label(line.to, ("blast %.3g"):format(line.damage), "#ffb3ab")
    end
  end
  canvas.set_pen(draw, width)
end
