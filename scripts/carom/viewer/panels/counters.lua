-- The panel of counters, with a graph of how long the latest ticks took.
local Meter = require "carom.viewer.meter"
local rect = require "carom.ui.rect"
local theme = require "carom.ui.theme"

---@param count number
---@return string
local function counted(count)
  if count >= 1e6 then return ("%.1fM"):format(count / 1e6) end
  if count < 10 and count % 1 > 0 then return ("%.1f"):format(count) end
  return (("%.0f"):format(count):gsub("(%d)(%d%d%d)$", "%1,%2"))
end

---@param ui carom.Ui
---@param ... string two names, each followed by its value
local function pair(ui, ...)
  local row, words = ui:row(theme.line + 1), { ... }
  local left, right = rect.split(row, row.width * 0.4)
  if words[1] then ui:reading(left, words[1], words[2]) end
  ui:reading(select(2, rect.split(right, 14)), words[3], words[4])
end

---@param ui carom.Ui
---@param meter carom.Meter
local function graph(ui, meter)
  local well, longest = rect.inset(ui:row(45), 0, 3), 0
  for _, cost in ipairs(meter.costs) do
    longest = math.max(longest, cost.milliseconds)
  end
  ui.surface:fill(well, theme.well)
  local bars = rect.inset(well, 3, 3)
  local pitch = bars.width / Meter.TICKS_KEPT
  for number, cost in ipairs(meter.costs) do
    local height = math.max(1, (bars.height - 16) * cost.milliseconds / math.max(longest, 0.01))
    local x = bars.x + bars.width - (#meter.costs - number + 1) * pitch
    ui.surface:fill(rect.new(x, bars.y + bars.height - height, pitch, height), theme.accent, 0)
  end
  ui:reading(rect.new(well.x + 5, well.y + 2, well.width - 10, 14), ("tick %.2f ms"):format(meter:mean("milliseconds")),
    ("most %.2f ms"):format(longest))
end

---A headless run shows no timings, which keeps its screenshot the same on every run.
---@type carom.PanelKind
return {
  title = "Counters",
  side = "right",
  width = 292,
  folded_for_map = true,
  build = function(ui, viewer)
    local meter, stats = viewer.session.meter, viewer.session.run.world:stats()
    local fps = viewer.frame_seconds and ("%.0f"):format(1 / viewer.frame_seconds) or "-"
    pair(ui, "FPS", fps, "queries a tick", counted(meter:mean("queries")))
    pair(ui, "bullets", counted(stats.bullets), "cells visited", counted(meter:mean("cells_visited")))
    local hits = meter:mean("hits") * viewer.session.run.world.tick_rate -- A total would count rewound ticks too.
    pair(ui, "hits/s", counted(hits), "triangle tests", counted(meter:mean("triangle_tests")))
    if viewer.now > 0 then graph(ui, meter) end
  end,
}
