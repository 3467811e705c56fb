-- What is on the screen besides the panels: the timeline, notices, the latest error and the crosshair.
local rect = require "carom.ui.rect"
local theme = require "carom.ui.theme"

local hud = {}

local TIMELINE_HEIGHT, NOTICE_SECONDS, LINES_SHOWN = 32, 6, 8

---@param surface carom.Surface
---@return carom.Rect timeline
---@return carom.Rect above what is left for panels
function hud.layout(surface)
  local whole = rect.inset(rect.new(0, 0, surface.width, surface.height), theme.gap, theme.gap)
  return rect.new(whole.x, whole.y + whole.height - TIMELINE_HEIGHT, whole.width, TIMELINE_HEIGHT),
    rect.new(whole.x, whole.y, whole.width, whole.height - TIMELINE_HEIGHT - theme.gap)
end

---@param viewer carom.Viewer
---@return any[][] buttons each a command, its label, its width and whether it is lit
local function time_buttons(viewer)
  return {
    { "restart", "Restart", 58 }, { "again", "Again", 50 }, { "back", "<", 26 },
    { "pause", viewer.paused and "Play" or "Pause", 52, viewer.paused }, { "forward", ">", 26 },
    { "slow", viewer.speed == 1 and "1x" or ("1/%d"):format(1 // viewer.speed), 42, viewer.speed ~= 1 },
  }
end

---@param ui carom.Ui
---@param viewer carom.Viewer
---@param bar carom.Rect
function hud.timeline(ui, viewer, bar)
  local session = viewer.session
  local world, length = session.run.world, session.run.journal.length
  ui.surface:fill(bar, theme.panel, theme.corner)
  ui.reach = bar
  local rest = rect.inset(bar, 5, 4)
  local place
  for _, button in ipairs(time_buttons(viewer)) do
    place, rest = rect.split(rest, button[3] + 3)
    if ui:button(button[1], rect.split(place, button[3]), button[2], button[4]) then viewer:command(button[1]) end
  end
  rest, place = rect.split(rest, rest.width - 64)
  if ui:button("help", place, "F1 Help", viewer.layout.named.Keys.open) then viewer:command("help") end
  if rest.width < 280 then return end

  local tick = session.catch_up and session.catch_up.target or session.run.tick
  local position = tick < length and ("%d / %d"):format(tick, length) or tostring(tick)
  rest, place = rect.split(rest, rest.width - 190)
  ui.surface:text(rect.inset(place, 8), ("tick %s    %.2f s"):format(position, tick / world.tick_rate), { align = 1 })
  local share = ui:slider("timeline", rect.inset(rest, 6), length > 0 and tick / length or 1, theme.accent)
  if not share then return end
  viewer.paused = true
  if math.floor(share * length + 0.5) ~= tick then session:seek(math.floor(share * length + 0.5)) end
end

---@param surface carom.Surface
---@param area carom.Rect
---@param message string
---@param style carom.TextStyle
---@return string[] lines
---@return number width
local function fit_message(surface, area, message, style)
  local lines, width = surface:wrap(message:sub(1, 2000), area.width - 24, style.font), 0
  lines = table.move(lines, 1, math.min(#lines, LINES_SHOWN), 1, {})
  for _, line in ipairs(lines) do
    width = math.max(width, surface:measure(line, style.font))
  end
  return lines, width + 24
end

---@param surface carom.Surface
---@param box carom.Rect
---@param lines string[]
---@param style carom.TextStyle
local function write_lines(surface, box, lines, style)
  for number, line in ipairs(lines) do
    surface:text(rect.new(box.x + 12, box.y + (number - 1) * theme.line, box.width - 23, theme.line), line, style)
  end
end

---@param surface carom.Surface
---@param area carom.Rect
---@param problem string
local function show_problem(surface, area, problem)
  local style = { font = "mono", color = "#ffd9d6" }
  local lines = fit_message(surface, area, problem, style)
  local box = rect.new(area.x, area.y, area.width, (#lines + 1) * theme.line + 20)
  surface:fill(box, theme.bad_panel, theme.corner)
  local heading = "Error. The last good run stays until the next save."
  write_lines(surface, rect.inset(box, 0, 8), { heading }, { font = "bold", color = theme.bad })
  write_lines(surface, rect.inset(box, 0, 12 + theme.line), lines, style)
end

---@class carom.Notice
---@field message string
---@field tone? "good"|"bad"
---@field time number

---@param surface carom.Surface
---@param area carom.Rect that no panel's column takes
---@param viewer carom.Viewer
function hud.messages(surface, area, viewer)
  local problem, bottom = viewer:problem(), area.y + area.height
  if problem then show_problem(surface, area, problem) end
  for number = #viewer.notices, 1, -1 do
    local notice = viewer.notices[number]
    if viewer.now - notice.time < NOTICE_SECONDS and notice.message ~= problem then
      local style = { color = theme[notice.tone or "text"] }
      local lines, width = fit_message(surface, area, notice.message, style)
      local height = #lines * theme.line + 12
      local box = rect.new(area.x + (area.width - width) / 2, bottom - height, width, height)
      surface:fill(box, theme.panel, theme.corner)
      write_lines(surface, rect.inset(box, 0, 6), lines, style)
      bottom = box.y - 4
    end
  end
end

---@param surface carom.Surface
function hud.crosshair(surface)
  surface:disc(surface.width / 2, surface.height / 2, 3.2, "#10141cb0")
  surface:disc(surface.width / 2, surface.height / 2, 1.8, "white")
end

return hud
