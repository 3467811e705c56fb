-- Who gets each key and each move of the mouse: a text field, a panel, the camera or the script.
local COMMANDS = require "carom.viewer.commands"
local CameraControl = require "carom.viewer.camera_control"
local camera = require "carom.scenario.camera"
local native = require "carom.native"

local vec3 = native.new_vec3

local input_routing = {}

local STEPS = { left = -1, right = 1 }
local CUT_SPEED = 3 -- Metres in a second.

---@class carom.WindowEvent
---@field kind "quit"|"down"|"up"|"text"|"motion"|"wheel"
---@field text string what was typed, or the name of a key or a button
---@field repeated? boolean
---@field x integer
---@field y integer
---@field dx integer
---@field dy integer

---@param viewer carom.Viewer
---@param modifier string
---@return boolean
local function holds(viewer, modifier)
  return viewer.keys["left " .. modifier] or viewer.keys["right " .. modifier] or false
end

---While time stands still any camera can be flown, and it goes back when time goes on.
---@param viewer carom.Viewer
---@return boolean
local function can_fly(viewer)
  return viewer.plan ~= nil or viewer.session.run.camera.mode == "fly" or not viewer:is_playing()
end

---@param viewer carom.Viewer
---@return boolean
local function letters_fly(viewer)
  return can_fly(viewer) and (viewer.keys.mouse_right or viewer.session.run.is_map or not viewer.session:can_rerun())
end

---@param viewer carom.Viewer
---@return boolean
local function over_panel(viewer)
  return not viewer.captured and viewer:is_over_panel()
end

---@param viewer carom.Viewer
---@return boolean taken
local function click_heat_map(viewer)
  return viewer:with_heat_map(function(heat)
    local point, _, found = viewer:point_at(viewer.mouse)
    if not found or holds(viewer, "ctrl") then return false end
    if not holds(viewer, "shift") then return heat:play(point) end
    heat.origin = point
    return true
  end)
end

---A click is the script's while it runs and has a use for one. Otherwise it picks a shot.
---@param viewer carom.Viewer
local function click(viewer)
  local run = viewer.session.run
  if over_panel(viewer) then
    viewer.ui.down, viewer.ui.clicked = true, true
  elseif viewer.ui.typing then
    viewer.ui.typing = nil
  elseif viewer.captured then
    viewer.feed:set_key("mouse_left", true)
  elseif viewer.ruler then
    local point, _, found = viewer:point_at(viewer.mouse)
    if found or viewer.plan then viewer.ruler:click(point) end
  elseif click_heat_map(viewer) then
    return
  elseif viewer.plan or not viewer:is_playing() or holds(viewer, "ctrl") then
    viewer:pick_shot()
  elseif run.camera.mode == "look" then
    viewer.mouse_freed = false
  else
    if not run.input.asked.mouse_left then viewer:pick_shot() end
    viewer.feed:set_key("mouse_left", true)
  end
end

---@param viewer carom.Viewer
local function escape(viewer)
  if viewer.captured then
    viewer.mouse_freed = true
  elseif viewer.ruler then
    viewer.ruler = nil
  else
    viewer.layout.named.Shot.open, viewer.layout.named.Keys.open = false, false
  end
end

---@param viewer carom.Viewer
local function frame_world(viewer)
  if viewer.plan then return viewer.plan:frame(viewer.session.run.world) end
  local view, min, max = viewer:camera(), native.scene.bounds(viewer.session.run.world)
  if min then viewer.camera_control:glide_to(view, camera.framing(min, max, view.fov_deg)) end
end

---@param viewer carom.Viewer
---@param event carom.WindowEvent
---@return boolean taken
local function run_command(viewer, event)
  for _, command in ipairs(COMMANDS) do
    if command.key == event.text then
      if command.repeats or not event.repeated then viewer:command(command.name) end
      return true
    end
  end
  return false
end

---@param viewer carom.Viewer
---@param event carom.WindowEvent
local function press(viewer, event)
  local key, is_button = event.text, event.text:find("^mouse_")
  if key == "mouse_left" then return click(viewer) end
  if run_command(viewer, event) or is_button and over_panel(viewer) then return end
  if key:find(" shift$") then viewer.keys[key] = true end
  if viewer.ui.typing and not is_button then return viewer.ui:press(key) end
  if STEPS[key] and viewer.ui.wants_steps then
    viewer.ui.steps = viewer.ui.steps + STEPS[key]
    return
  end
  if event.repeated then return end
  viewer.keys[key] = true
  if key == "mouse_middle" or key == "mouse_right" then viewer.pivot_depth = select(2, viewer:point_at()) end
  if key == "escape" then escape(viewer) end
  if key == "m" and viewer.session.run.is_map then viewer:toggle_plan() end
  if key == "home" and can_fly(viewer) then frame_world(viewer) end
  if key == "space" and viewer.tour then viewer.tour:advance(viewer, holds(viewer, "shift") and -1 or 1) end
  if not (CameraControl.LETTERS[key] and letters_fly(viewer)) then viewer.feed:set_key(key, true) end
end

---@param viewer carom.Viewer
---@param event carom.WindowEvent
local function release(viewer, event)
  viewer.keys[event.text] = nil
  viewer.feed:set_key(event.text, false)
  if event.text == "mouse_left" then viewer.ui.down = false end
end

---@param viewer carom.Viewer
---@param event carom.WindowEvent
local function move(viewer, event)
  local keys, camera_control = viewer.keys, viewer.camera_control
  if viewer.captured then return camera_control:turn_player(event.dx, event.dy) end
  viewer.mouse = { x = event.x, y = event.y }
  if not (can_fly(viewer) and (keys.mouse_right or keys.mouse_middle)) then return end
  if viewer.plan then return viewer.plan:pan(-event.dx / viewer.draw.height, -event.dy / viewer.draw.height) end
  local view = viewer:camera()
  if keys.mouse_middle and holds(viewer, "shift") or keys.mouse_right and view.ortho then
    local depth = view.ortho and view.position:distance(view.target) or viewer.pivot_depth
    local metres_per_pixel = depth * 2 * math.tan(math.rad(view.fov_deg / 2)) / viewer.draw.height
    camera_control:slide(view, vec3(-event.dx, event.dy, 0) * metres_per_pixel)
  elseif keys.mouse_middle then
    camera_control:orbit(view, math.max(viewer.pivot_depth, 0.1), event.dx, event.dy)
  else
    camera_control:look_around(view, event.dx, event.dy)
  end
end

---@param viewer carom.Viewer
---@param event carom.WindowEvent
local function scroll(viewer, event)
  if over_panel(viewer) then
    viewer.ui.wheel = viewer.ui.wheel + event.dy
  elseif can_fly(viewer) then
    local factor = 0.85 ^ math.max(-8, math.min(8, event.dy))
    local point = viewer:point_at(viewer.mouse)
    if viewer.plan then return viewer.plan:zoom(point, factor) end
    viewer.camera_control:zoom(viewer:camera(), point, factor)
  end
end

---@type table<string, fun(viewer: carom.Viewer, event: carom.WindowEvent)>
local HANDLERS = {
  quit = function(viewer) viewer.closing = true end,
  text = function(viewer, event)
    if viewer.ui.typing then viewer.ui.typing.editor:insert(event.text) end
  end,
  down = press, up = release, motion = move, wheel = scroll,
}

---@param viewer carom.Viewer
---@param event carom.WindowEvent
function input_routing.handle(viewer, event)
  HANDLERS[event.kind](viewer, event)
  -- Shift may be released again before the frame in which a step is taken.
  if viewer.ui.steps == 0 then viewer.ui.shift = holds(viewer, "shift") end
end

---Moves the camera by the keys that are held: the faster, the further away what it looks at.
---@param viewer carom.Viewer
---@param seconds number
function input_routing.fly(viewer, seconds)
  local heading, letters = vec3(), letters_fly(viewer)
  for key in pairs(viewer.keys) do
    heading = heading + (CameraControl.ARROWS[key] or letters and CameraControl.LETTERS[key] or vec3())
  end
  viewer.camera_control:glide(seconds)
  if heading == vec3() or not can_fly(viewer) then return end
  local plan, haste = viewer.plan, holds(viewer, "shift") and 4 or 1
  if plan then
    plan:pan(heading.x * haste * seconds / 2, -heading.z * haste * seconds / 2)
    return plan:cut_at(plan.center.y + heading.y * haste * seconds * CUT_SPEED)
  end
  local min, max = native.scene.bounds(viewer.session.run.world)
  local size = min and min:distance(max) or 50
  local speed = (size / 20 + math.min(select(2, viewer:point_at()), size) / 2) * haste
  viewer.camera_control:slide(viewer:camera(), heading:normalized() * speed * seconds)
end

return input_routing
