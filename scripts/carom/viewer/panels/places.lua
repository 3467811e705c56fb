-- The panel of a tour's places.
local rect = require "carom.ui.rect"
local text = require "carom.text"
local theme = require "carom.ui.theme"

---What comes before a colon is a heading. A point, and a remark in brackets, each begin a line so as not to be split.
---@param ui carom.Ui
---@param words string
local function caption(ui, words)
  local heading, rest = words:match("^(.-): (.*)$")
  if heading then ui:paragraph(heading, { font = "bold" }) end
  ui:paragraph(((rest or words):gsub(" (%a+ %b{})", "\n%1"):gsub(" (%b()),? ?", "\n%1\n")))
end

---@type carom.PanelKind
return {
  title = "Places",
  side = "right",
  width = 292,
  closable = true,
  build = function(ui, viewer)
    local tour, row = assert(viewer.tour), ui:row(theme.row + 3)
    if ui:button("previous", rect.column(row, 1, 3), "Previous") then tour:advance(viewer, -1) end
    ui.surface:text(rect.column(row, 2, 3), ("%d of %d"):format(tour.number, #tour.places), { align = 0.5 })
    if ui:button("next", rect.column(row, 3, 3), "Next (Space)") then tour:advance(viewer, 1) end
    ui:row(4)
    caption(ui, text.block(tour.places[tour.number].caption))
  end,
}
