-- The system's fonts. With none of these files, text is drawn in a small built-in alphabet.
local files = require "carom.files"
local native = require "carom.native"
local system = require "carom.system"

local fonts = {}

---@class carom.Font
---@field width fun(self: carom.Font, text: string): number
---@field paint fun(self: carom.Font, draw: carom.Draw, x: number, baseline: number, text: string, color: carom.Color)

local FOLDERS = system.font_folders()

local FILES = {
  regular = { "DejaVuSans.ttf", "LiberationSans-Regular.ttf", "Arial.ttf" },
  bold = { "DejaVuSans-Bold.ttf", "LiberationSans-Bold.ttf", "Arial Bold.ttf" },
  mono = { "DejaVuSansMono.ttf", "LiberationMono-Regular.ttf", "Menlo.ttc" },
  japanese = {
    "NotoSansCJK-Regular.ttc", "DroidSansFallbackFull.ttf", "fonts-japanese-gothic.ttf", "YuGothM.ttc", "msgothic.ttc",
  },
}

---@param style string
---@return string? path
local function find(style)
  for _, name in ipairs(FILES[style]) do
    for _, folder in ipairs(FOLDERS) do
      if system.stat(folder .. "/" .. name) then return folder .. "/" .. name end
    end
  end
end

---CAROM_FONT names one file to use for everything.
---@param style string
---@return string[]
local function paths_of(style)
  local paths = { os.getenv("CAROM_FONT") }
  if paths[1] then
    files.note_read(paths[1])
    return paths
  end
  for _, choice in ipairs { style, "regular", "japanese" } do
    paths[#paths + 1] = find(choice)
  end
  return paths
end

---@type table<string, table<number, carom.Font>>
local opened = { regular = {}, bold = {}, mono = {} }

---@param style "regular"|"bold"|"mono"
---@param size number pixels to the em
---@return carom.Font
function fonts.get(style, size)
  opened[style][size] = opened[style][size] or native.new_font(size, paths_of(style))
  return opened[style][size]
end

return fonts
