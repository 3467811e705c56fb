-- The panel of a level designer's tools: the plan and its cut, the coordinates under the cursor, the ruler, and the
-- heat maps.
local HeatMap = require "carom.viewer.heat_map"
local Ruler = require "carom.viewer.ruler"
local control_row = require "carom.viewer.control_row"
local maps = require "carom.maps"
local rect = require "carom.ui.rect"
local text = require "carom.text"
local theme = require "carom.ui.theme"

---@param point? carom.Vec3
---@param digits integer
---@return string
local function coordinates(point, digits)
  if not point then return "-" end
  local form = ("%%.%df"):format(digits)
  return ((form .. "  " .. form .. "  " .. form):format(point:unpack()):gsub("%-(0%.0*%f[%D])", "%1"))
end

---@param ui carom.Ui
---@param viewer carom.Viewer
---@param plan carom.PlanView
local function cut_row(ui, viewer, plan)
  local control = {
    name = "cut", label = "cut", type = "number", min = plan.lowest, max = plan.highest, unit = "m",
    help = "The plan leaves out all that is above this height. Page Up and Page Down move it.",
  }
  control_row.own(ui, viewer, control, plan.center.y, function(height) plan:cut_at(height) end)
end

---@param map? carom.Map
---@param point carom.Vec3
---@return carom.Vec3? point in the editor that the map came from, where that has other axes or another unit
local function in_editor(map, point)
  return map and (maps.to_editor(map, point))
end

---@param ui carom.Ui
---@param map? carom.Map
---@param ruler carom.Ruler
local function ruler_rows(ui, map, ruler)
  if not ruler.from then return ui:paragraph("Click two points.", { color = theme.dim }) end
  local length, level, rise = ruler:lengths()
  local from, to = in_editor(map, ruler.from), in_editor(map, ruler.to)
  local units = from and to and from:distance(to) or length
  local also = math.abs(units - length) > 1e-6 * length and (", %.1f units"):format(units) or ""
  ui:reading(ui:row(theme.line), "length", ("%.2f m%s"):format(length, also))
  ui:reading(ui:row(theme.line), "level, rise", ("%.2f m, %+.2f m"):format(level, rise))
end

---What each heat map's values mean, and how one is written.
local SCALES = {
  reach = { "seconds to get there", "%.1f s" },
  exposure = { "share of the level that sees it", "%.0f%%", 100 },
  threat = { "most damage by the %s", "%.0f" },
}

---@param ui carom.Ui
---@param heat carom.HeatMap
---@param picture carom.HeatPicture
---@param pointed? carom.Vec3
local function heat_key(ui, heat, picture, pointed)
  local scale, number = SCALES[picture.mode], pointed and heat:spot_at(pointed)
  local function written(value) return value and scale[2]:format(value * (scale[3] or 1)) or "none" end
  local here = number and written(picture.values[number]) or "-"
  ui:reading(ui:row(theme.line), scale[1]:format(text.line(picture.kind or "")), here)
  local least, rest = rect.split(ui:row(theme.line), 14)
  local bar, most = rect.split(rest, rest.width - 50)
  ui.surface:text(least, "0", { color = theme.dim })
  ui.surface:text(most, written(picture.most), { color = theme.dim, align = 1 })
  for band = 1, HeatMap.BANDS do
    local width = bar.width / HeatMap.BANDS
    ui.surface:fill(rect.new(bar.x + (band - 1) * width, bar.y + 4, width + 1, 9), HeatMap.color_of(band), 0)
  end
end

---@param ui carom.Ui
---@param viewer carom.Viewer
---@param heat carom.HeatMap
local function heat_rows(ui, viewer, heat)
  if heat.picture then heat_key(ui, heat, heat.picture, viewer.pointed) end
  local style = { color = heat.status and theme.changed or theme.dim }
  ui:paragraph(heat.status or "Click: play a spot. Shift+click: start there.", style)
end

---@param ui carom.Ui
---@param viewer carom.Viewer
local function tool_buttons(ui, viewer)
  local row, plan_label = ui:row(theme.row + 2), viewer.session.run.is_map and "Plan (M)" or "Plan"
  if ui:button("plan", rect.column(row, 1, 2), plan_label, viewer.plan ~= nil) then viewer:toggle_plan() end
  if ui:button("ruler", rect.column(row, 2, 2), "Ruler", viewer.ruler ~= nil) then
    viewer.ruler = not viewer.ruler and Ruler.new() or nil
  end
  local clicked = ui:buttons("heat", HeatMap.MODES, viewer.heat_map and viewer.heat_map.mode)
  if clicked then viewer:toggle_heat_map(clicked) end
end

---The panel grows upwards, so its buttons come last and stay under the mouse.
---@param ui carom.Ui
---@param viewer carom.Viewer
local function build(ui, viewer)
  local map, pointed = viewer.session.run.map, viewer.pointed
  ui:reading(ui:row(theme.line), "x y z", coordinates(pointed, 2))
  if in_editor(map, viewer:camera().target) then
    local point = pointed and in_editor(map, pointed)
    local coarse = point and math.max(math.abs(point.x), math.abs(point.y), math.abs(point.z)) >= 1000
    ui:reading(ui:row(theme.line), "in the editor", coordinates(point, coarse and 1 or 2))
  end
  if viewer.ruler then ruler_rows(ui, map, viewer.ruler) end
  if viewer.heat_map then heat_rows(ui, viewer, viewer.heat_map) end
  if viewer.plan then cut_row(ui, viewer, viewer.plan) end
  ui:row(3)
  tool_buttons(ui, viewer)
end

---@type carom.PanelKind
return { title = "Level", side = "left", width = 292, folded = true, folded_for_map = false, build = build }
