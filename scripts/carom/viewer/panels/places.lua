-- The panel of a tour's places.
local rect = require "carom.ui.rect"
local text = require "carom.text"
local theme = require "carom.ui.theme"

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
    ui:paragraph(text.block(tour.places[tour.number].caption))
  end,
}
