-- The `input` that a scenario is handed.
local args = require "carom.args"
local canvas = require "carom.ui.canvas"

---SDL's names for the keys that are not a character or a function key, and the mouse's buttons.
local NAMED_KEYS = {
  "mouse_left", "mouse_right", "mouse_middle", "space", "return", "escape", "tab", "backspace", "delete", "insert",
  "up", "down", "left", "right", "home", "end", "pageup", "pagedown", "left shift", "right shift", "left ctrl",
  "right ctrl", "left alt", "right alt", "left gui", "right gui", "capslock", "numlock", "scrolllock", "printscreen",
  "pause", "menu", "application", "help", "clear", "modeswitch", "mute", "volumeup", "volumedown", "audioplay",
  "audiostop", "audionext", "audioprev", "audiomute",
}

---@class carom.InputState: carom.Input
---@field held table<string, true>
---@field fresh table<string, true> went down since `forget_presses`
---@field asked table<string, true> the keys that the script has asked about
---@field cursor? { x: number, y: number } nil while the mouse is captured, or there is no window
---@field width integer of the picture
---@field height integer
local Input = {}
Input.__index = Input

---@return carom.InputState
function Input.new()
  return setmetatable({ held = {}, fresh = {}, asked = {}, width = 1280, height = 720 }, Input)
end

---@param caller string
---@param input carom.InputState
---@param key string
local function note_key(caller, input, key)
  if getmetatable(input) ~= Input then args.fail(caller, "call methods with ':'") end
  if input.asked[key] then return end
  args.typed(caller, "key", key, "string")
  local plain = key == key:lower() and (utf8.len(key) == 1 or key:find("^f%d%d?$") or key:find("^keypad ."))
  if not plain then
    if utf8.len(key) == 1 then args.fail(caller, ("key names are in lower case: '%s'"):format(key:lower())) end
    args.choice(caller, "key", key, NAMED_KEYS)
  end
  input.asked[key] = true
end

---@param key string
---@return boolean
function Input:down(key)
  note_key("input:down", self, key)
  -- A press that was over between two ticks still counts for one.
  return self.held[key] or self.fresh[key] or false
end

---@param key string
---@return boolean
function Input:pressed(key)
  note_key("input:pressed", self, key)
  return self.fresh[key] or false
end

---@param key string
---@param down boolean
function Input:set_key(key, down)
  if down then self.fresh[key] = true end
  self.held[key] = down or nil
end

function Input:forget_presses()
  if next(self.fresh) then self.fresh = {} end
end

---Works out `mouse`, `eye` and `aim`.
---@param camera carom.Camera
function Input:look_through(camera)
  local cursor = self.cursor
  local x, y = cursor and cursor.x or self.width // 2, cursor and cursor.y or self.height // 2
  self.mouse = { x, y, x = x, y = y }
  if not cursor then x, y = self.width / 2, self.height / 2 end
  self.eye, self.aim = canvas.sight_line(camera, self.width, self.height, x, y)
end

return Input
