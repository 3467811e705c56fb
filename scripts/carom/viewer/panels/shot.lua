-- The panel that explains the chosen shot.
local Explanation = require "carom.viewer.explanation"
local native = require "carom.native"
local rect = require "carom.ui.rect"
local text = require "carom.text"
local theme = require "carom.ui.theme"

local MOST_LAYERS = 6
local ENDINGS = {
  hit = "stopped by a hit", lifetime = "out of lifetime", distance = "at its max_distance", destroyed = "destroyed",
  proximity = "set off by proximity",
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

---The rules and the wind that now bend or slow such a flight, beyond plain gravity.
---@param world carom.World
---@param kind string
---@return string?
local function influences(world, kind)
  local rules, words = world:rules(kind), {}
  for _, field in ipairs(native.rule_fields) do
    local value = rules[field.name]
    if value ~= field.default and (field.group == "Flight" or field.name == "inherit_velocity") then
      words[#words + 1] = ("%s %.4g"):format(field.name, value)
    end
  end
  local model = rules.ballistic_coefficient and rules.drag_model
  if model then words[#words + 1] = "drag_model " .. (type(model) == "string" and model or "custom") end
  local feels_wind = (model or rules.drag > 0) and world.wind:length() > 0
  if feels_wind then words[#words + 1] = ("wind %.3g m/s"):format(world.wind:length()) end
  return words[1] and "Flies with " .. table.concat(words, ", ")
end

---A box with a heading, and lines of detail under it.
---@param ui carom.Ui
---@param mark string
---@param name string
---@param verdict string
---@param details string[]
local function entry(ui, mark, name, verdict, details)
  local lines = ui.surface:wrap(table.concat(details, "\n"), ui.free.width - 33)
  local box = rect.inset(ui:row((#lines + 1) * theme.line + 9), 0, 2)
  ui.surface:fill(box, theme.well)
  local marker, rest = rect.split(rect.new(box.x, box.y + 2, box.width - 7, theme.line), 26)
  local left, right = rect.split(rest, rest.width - ui.surface:measure(verdict) - 8)
  ui.surface:text(marker, mark, { font = "bold", color = theme.changed, align = 0.5 })
  ui.surface:text(left, text.line(name))
  ui.surface:text(right, verdict, { color = theme.changed, align = 1 })
  for _, line in ipairs(lines) do
    rest.y = rest.y + theme.line
    ui.surface:text(rest, line, { color = theme.dim })
  end
end

---@param contact carom.Contact
---@return string
local function verdict_of(contact)
  local lacks_rule = contact.response == "stop" and contact.decided_by == "bounciness"
  return (lacks_rule and "%s: no %s" or "%s, by %s"):format(contact.response, contact.decided_by)
end

---@param contact carom.Contact
---@param fired number
---@return string[]
local function details_of(contact, fired)
  local details = { ("%.3f s     %.1f deg     %.1f to %.1f m/s"):format(contact.time - fired,
    Explanation.angle_of(contact), contact.arrival:length(), contact.departure:length()) }
  if contact.cost then
    local form = contact.response == "pierce" and "%.3g m thick, cost %.3g, %.3g left"
      or "%.3g m thick, would cost %.3g, had %.3g"
    details[#details + 1] = form:format(contact.thickness, contact.cost, contact.penetration)
  end
  local layers = {}
  for number, layer in ipairs(contact.pierced or {}) do
    layers[number] = ("%.3g m of %s"):format(layer.thickness, text.line(layer.material or "no material"))
  end
  if layers[2] then details[#details + 1] = table.concat(layers, ", ", 1, math.min(#layers, MOST_LAYERS)) end
  if layers[MOST_LAYERS + 1] then details[#details + 1] = ("and %d more layers"):format(#layers - MOST_LAYERS) end
  if (contact.damage or 0) ~= 0 then details[#details + 1] = ("damage %.4g"):format(contact.damage) end
  return details
end

---@param blast carom.Blast
---@param struck? carom.Actor the one that the shot itself hit last
---@return string[]
local function blast_details(blast, struck)
  local details = {}
  for number, line in ipairs(blast.lines) do
    local outcome = line.blocked and "covered" or ("share %.2f, damage %.4g"):format(line.share, line.damage)
    if line.actor == struck and line.damage == 0 then outcome = "hit directly, so only pushed" end
    details[number] = ("%s, at %.2f m: %s"):format(text.line(line.actor.name or "an actor"), line.distance, outcome)
  end
  return details[1] and details or { "no actor in reach" }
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
    local flying = shot.kind and influences(viewer.session.run.world, shot.kind)
    if flying then ui:paragraph(flying, { color = theme.dim }) end
    ui:row(3)
    if ui:button("spec", ui:row(theme.row + 3), "F12 Write it as a spec") then viewer:command("spec") end
    for number, contact in ipairs(shot.contacts) do
      entry(ui, tostring(number), Explanation.name_of(contact), verdict_of(contact), details_of(contact, shot.time))
    end
    local more = shot.contact_count - #shot.contacts
    if more > 0 then ui:paragraph(("and %d more contacts"):format(more), { color = theme.dim }) end
    local blast, struck = shot.blast, shot.reason == "hit" and (shot.contacts[#shot.contacts] or {}).actor or nil
    if blast then entry(ui, "*", "blast", ("radius %.3g m"):format(blast.radius), blast_details(blast, struck)) end
  end,
}
