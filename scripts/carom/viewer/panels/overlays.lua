-- The panel that chooses what is drawn.
local Scene = require "carom.viewer.scene"
local native = require "carom.native"
local rect = require "carom.ui.rect"

local COLUMNS = 3

local HELP = {
  ["overlay:ghosts"] = "The trails from before the latest reload or F5, in grey",
  ["overlay:blasts"] = "Each blast's reach, for a second",
  ["overlay:cells"] = "The leaves of each body's index",
  ["overlay:grid"] = "Lines on surfaces, a metre apart",
  ["overlay:backs"] = "Faces that are seen from behind, tinted rose. Without them, a room can be seen into.",
}

---@param ui carom.Ui
---@param id string
---@param names string[]
---@param shown table<string, boolean>
---@param color_of? fun(name: string): carom.Color
local function switches(ui, id, names, shown, color_of)
  local row
  for number, name in ipairs(names) do
    local column = (number - 1) % COLUMNS + 1
    row = column == 1 and ui:row() or row
    local place = rect.column(row, column, COLUMNS)
    shown[name] = ui:checkbox(id .. ":" .. name, place, name, shown[name] or false, color_of and color_of(name))
    local help = HELP[id .. ":" .. name]
    if help and ui:is_over(place) then ui.tooltip = { beside = row, title = name, body = help } end
  end
end

---@type carom.PanelKind
return {
  title = "Overlays and layers",
  side = "right",
  width = 292,
  folded = true,
  build = function(ui, viewer)
    switches(ui, "overlay", Scene.OVERLAYS, viewer.scene.overlays)
    ui:heading("Layers")
    switches(ui, "layer", native.layer_names(viewer.session.run.world), viewer.scene.layers, Scene.layer_color)
  end,
}
