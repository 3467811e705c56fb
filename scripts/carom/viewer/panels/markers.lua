-- The panel that lists a map's markers. A click goes to one, and further clicks to the others of that name.
local Tour = require "carom.viewer.tour"
local map_tour = require "carom.scenario.map_tour"
local native = require "carom.native"
local rect = require "carom.ui.rect"
local text = require "carom.text"
local theme = require "carom.ui.theme"

local MOST_NAMES = 400

---@param map carom.Map
---@return { map: carom.Map, names: string[], named: table<string, carom.Marker[]>, visited: table<string, integer> }
local function list_markers(map)
  local named = {}
  for _, marker in ipairs(map.markers) do
    named[marker.name] = named[marker.name] or {}
    table.insert(named[marker.name], marker)
  end
  return { map = map, names = text.sorted_keys(named), named = named, visited = {} }
end

---The player of a map is put there. Any other camera flies there, for which a script's own must be paused.
---@param viewer carom.Viewer
---@param marker carom.Marker
local function go_to(viewer, marker)
  local session, run = viewer.session, viewer.session.run
  if viewer.plan then return viewer.plan:go_to(marker.position) end
  if run.is_map and map_tour.where(run.world) and viewer:is_playing() then
    session:edit { "stand", marker.position:unpack() }
    session:edit { "look", native.direction(marker.yaw_deg, 0):unpack() }
    return
  end
  viewer.paused = viewer.paused or run.camera.mode ~= "fly"
  local place = { caption = marker.name, position = marker.position + native.new_vec3(0, 0.5, 0) }
  viewer.camera_control:glide_to(viewer:camera(), Tour.pose_for(run.world, place))
end

---@param ui carom.Ui
---@param viewer carom.Viewer
local function build(ui, viewer)
  local map, list = assert(viewer.session.run.map), viewer.panel_state.Markers
  list = list and list.map == map and list or list_markers(map)
  viewer.panel_state.Markers = list
  for number = 1, math.min(#list.names, MOST_NAMES) do
    local name, row = list.names[number], ui:row(theme.line + 1)
    local markers, visited = list.named[name], list.visited[name]
    local hovered, clicked = ui:sense("marker:" .. name, row)
    local count = #markers == 1 and "" or (visited and visited .. " of " or "") .. #markers
    local left, right = rect.split(rect.inset(row, 4), row.width - ui.surface:measure(count) - 16)
    if hovered then ui.surface:fill(row, theme.hover) end
    ui.surface:text(left, text.line(name))
    ui.surface:text(right, count, { color = theme.dim, align = 1 })
    if clicked then
      list.visited[name], viewer.scene.overlays.markers = (visited or 0) % #markers + 1, true
      go_to(viewer, markers[list.visited[name]])
    end
  end
  local more = #list.names - MOST_NAMES
  if more > 0 then ui:paragraph(("and %d more names"):format(more), { color = theme.dim }) end
end

---@type carom.PanelKind
return {
  title = "Markers",
  side = "right",
  width = 292,
  folded = true,
  applies = function(viewer) return viewer.session.run.map ~= nil and viewer.session.run.map.markers[1] ~= nil end,
  build = build,
}
