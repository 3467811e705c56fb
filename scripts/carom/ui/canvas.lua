-- What the viewer does with a `draw` and a scenario does not. Coordinates are pixels from the top left.
local files = require "carom.files"

---@class carom.Canvas
---@field size_limit integer the most pixels on a side
---@field new fun(width: integer, height: integer): carom.Draw
---@field resize fun(draw: carom.Draw, width: integer, height: integer)
---@field begin_frame fun(draw: carom.Draw, camera: table, grid: boolean, backs: boolean, near?: number): boolean draws
---the sky and the bodies added since the last frame, less what is nearer than `near`; true once they are smooth, which
---takes a few still frames
---@field section fun(draw: carom.Draw, height: number, color: carom.Color) the lines where those bodies pass a height
---@field set_pen fun(draw: carom.Draw, width: number, on_top?: boolean): number for lines; `on_top` shows them
---through solids. Returns the width before.
---@field clip fun(draw: carom.Draw, x?: number, y?: number, width?: number, height?: number)
---@field rounded_rect fun(draw: carom.Draw, x: number, y: number, w: number, h: number, radius: number, color: any)
---@field line fun(draw: carom.Draw, x1: number, y1: number, x2: number, y2: number, color: carom.Color)
---@field disc fun(draw: carom.Draw, x: number, y: number, radius: number, color: carom.Color)
---@field capsule fun(draw: carom.Draw, from: carom.Vector, to: carom.Vector, radius: number, color: carom.Color) solid
---@field box fun(draw: carom.Draw, min: carom.Vector, max: carom.Vector, at: carom.Vector, yaw_deg: number, color: any)
---solid, and turned and then moved
---@field tiles fun(draw: carom.Draw, tiles: carom.Vec3[], side: number, highest: number, color: carom.Color) squares
---as seen from above, each a centre and then a normal, less those above a height
---@field show_through fun(draw: carom.Draw) lets the bodies show faintly through all that was drawn over them
---@field faces fun(draw: carom.Draw, mesh: carom.Mesh, triangles: integer[], fill: carom.Color, edge: carom.Color)
---@field materials_of fun(mesh: carom.Mesh): string[] of its surfaces; a name may come several times
---@field project fun(draw: carom.Draw, point: carom.Vector): number?, number, boolean x, y and whether it is in
---sight; nothing for a point behind the eye
---@field sight_line fun(camera: table, width: integer, height: integer, x: number, y: number): carom.Vec3, carom.Vec3
---@field color fun(caller: string, color: carom.Color?): number, number, number, number
---@field pixel fun(draw: carom.Draw, x: integer, y: integer): integer 0xRRGGBB
---@field png fun(draw: carom.Draw): string the picture, as the bytes of a PNG file
local canvas = require("carom.native").canvas

---@param draw carom.Draw
---@param path string
---@return true? written
---@return string? problem
function canvas.save_png(draw, path)
  return files.write(path, canvas.png(draw))
end

return canvas
