-- The panel of the Lua console.
local LineEditor = require "carom.ui.line_editor"
local text = require "carom.text"
local theme = require "carom.ui.theme"

local LINES_KEPT, LINES_SHOWN = 10000, 8
local MOST_LINES_SHOWN, LONGEST_LINE = 20, 2000
local GREETING = { text = "Lua, with world, map and carom in scope.", color = theme.dim }

---@class carom.ConsoleState
---@field lines { text: string, color: carom.Color }[] as they are on screen
---@field history string[]
---@field recalled integer the place in the history
---@field back integer how many lines it is scrolled back

---@param ui carom.Ui
---@param state carom.ConsoleState
---@param width number
---@param output string
---@param color carom.Color
local function append(ui, state, width, output, color)
  local lines, before = state.lines, #state.lines
  for whole in text.block(output):gmatch("[^\n]+") do
    local cut = #whole > LONGEST_LINE and text.valid(whole:sub(1, LONGEST_LINE)) .. "..." or whole
    for _, line in ipairs(ui.surface:wrap(cut, width, "mono")) do
      lines[#lines + 1] = { text = line, color = color }
    end
  end
  -- Long output is shown from its beginning, under the line that asked for it.
  state.back = math.max(0, #lines - before + 1 - MOST_LINES_SHOWN)
  state.lines = table.move(lines, math.max(1, #lines - LINES_KEPT + 1), #lines, 1, {})
end

---@param ui carom.Ui
---@param viewer carom.Viewer
---@param state carom.ConsoleState
---@return carom.Typing
local function begin_typing(ui, viewer, state)
  local typing, width = { id = "console", editor = LineEditor.new(""), stays = true }, ui.free.width
  function typing.accept(line)
    if not line:find("%S") then return end
    if state.history[#state.history] ~= line then table.insert(state.history, line) end
    state.recalled = #state.history + 1
    append(ui, state, width, "> " .. line, theme.accent)
    local output = viewer.session:edit { "console", line } or ""
    append(ui, state, width, output, ("\n" .. output):find("\nerror: ") and theme.bad or theme.text)
  end
  function typing.on_key(key)
    state.back = state.back + (MOST_LINES_SHOWN - 2) * (({ pageup = 1, pagedown = -1 })[key] or 0)
    local step = ({ up = -1, down = 1 })[key]
    if not step then return false end
    state.recalled = math.max(1, math.min(#state.history + 1, state.recalled + step))
    typing.editor = LineEditor.new(state.history[state.recalled] or "")
    return true
  end
  return typing
end

---@type carom.PanelKind
return {
  title = "Console",
  side = "left",
  width = 480,
  closable = true,
  build = function(ui, viewer)
    local state = viewer.panel_state.Console or { lines = { GREETING }, history = {}, recalled = 1, back = 0 }
    viewer.panel_state.Console = state
    local shown = math.max(LINES_SHOWN, math.min(#state.lines, MOST_LINES_SHOWN))
    state.back = math.max(0, math.min(state.back + (ui.reach and 3 * ui.wheel or 0), #state.lines - shown))
    local first = math.max(1, #state.lines - state.back - shown + 1)
    for number = first, first + shown - 1 do
      local row, line = ui:row(theme.line - 1), state.lines[number]
      if line then ui.surface:text(row, line.text, { font = "mono", color = line.color }) end
    end
    if state.back > 0 then ui:heading(("%d more lines: Page Down, or the wheel"):format(state.back)) end
    ui:row(4)
    local wanted = ui:field("console", ui:row(theme.row + 3), "Click to type", { color = theme.dim, font = "mono" })
    if wanted or viewer.wants_console then ui.typing, viewer.wants_console = begin_typing(ui, viewer, state), false end
  end,
}
