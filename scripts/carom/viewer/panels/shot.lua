-- The panel that explains the chosen shot.
local Explanation = require "carom.viewer.explanation"
local rect = require "carom.ui.rect"
local text = require "carom.text"
local theme = require "carom.ui.theme"

local ENDINGS = {
  hit = "stopped by a hit", lifetime = "out of lifetime", distance = "at its max_distance", destroyed = "destroyed",
}

---@param point carom.Vec3
---@return string
local function place_of(point)
  return (("%.2f, %.2f, %.2f"):format(point:unpack()):gsub("%-0%.00", "0.00"))
end

---@param ui carom.Ui
---@param explanation carom.Explanation
---@param shot carom.TrailShot
local function summary(ui, explanation, shot)
  local function reading(name, value) ui:reading(ui:row(theme.line), name, value) end
  local owner = shot.owner and shot.owner.name and ", by " .. shot.owner.name or ""
  local title = ("%s #%d%s"):format(shot.kind or "bullet", explanation.id, owner)
  ui.surface:text(ui:row(), text.line(title), { font = "bold" })
  reading("fired", ("at %.3f s, at %.1f m/s"):format(shot.time, shot.velocity:length()))
  reading("from", place_of(shot.position))
  reading(shot.reason and "to" or "now at", place_of(shot.last_position))
  reading("flight", ("%.3f s, %s"):format(shot.age, ENDINGS[shot.reason] or "under way"))
  if shot.countdown then reading("countdown", ("%d ticks certainly free"):format(shot.countdown)) end
  reading("map queries", tostring(shot.queries))
  reading("tested on the way", ("%d cells, %d triangles"):format(explanation.cell_count, explanation.triangle_count))
end

---@param ui carom.Ui
---@param number integer
---@param contact carom.Contact
---@param fired number
local function describe_contact(ui, number, contact, fired)
  local box = rect.inset(ui:row(2 * theme.line + 9), 0, 2)
  ui.surface:fill(box, theme.well)
  local marker, rest = rect.split(rect.new(box.x, box.y + 2, box.width - 7, theme.line), 26)
  local verdict = ("%s, by %s"):format(contact.response, contact.decided_by)
  local name, outcome = rect.split(rest, rest.width - ui.surface:measure(verdict) - 8)
  ui.surface:text(marker, tostring(number), { font = "bold", color = theme.changed, align = 0.5 })
  ui.surface:text(name, text.line(Explanation.name_of(contact)))
  ui.surface:text(outcome, verdict, { color = theme.changed, align = 1 })
  rest.y = rest.y + theme.line
  ui.surface:text(rest, ("%.3f s     %.1f deg     %.1f to %.1f m/s"):format(contact.time - fired,
    Explanation.angle_of(contact), contact.arrival:length(), contact.departure:length()), { color = theme.dim })
end

---@type carom.PanelKind
return {
  title = "Shot",
  side = "left",
  width = 360,
  closable = true,
  build = function(ui, viewer)
    local shot = viewer.explanation and viewer.explanation.shot
    if not shot then return ui:paragraph("This shot is not in the run at this tick.", { color = theme.dim }) end
    summary(ui, viewer.explanation, shot)
    ui:row(3)
    if ui:button("spec", ui:row(theme.row + 3), "F12 Write it as a spec") then viewer:command("spec") end
    for number, contact in ipairs(shot.contacts) do
      describe_contact(ui, number, contact, shot.time)
    end
    local more = shot.contact_count - #shot.contacts
    if more > 0 then ui:paragraph(("and %d more contacts"):format(more), { color = theme.dim }) end
  end,
}
