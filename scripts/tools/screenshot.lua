-- Makes the README's picture by playing the viewer on the courtyard: carom screenshot.lua -- FILE.png
local Journal = require "carom.scenario.journal"
local Session = require "carom.viewer.session"
local Viewer = require "carom.viewer.viewer"
local canvas = require "carom.ui.canvas"
local carom = require "carom"

local session = Session.new(print)
session.keeps_trails = true
session.run = assert(session:load(carom.beside "../../maps/courtyard.map.lua", Journal.new {}))
session:start(session.run)
local viewer, controls = Viewer.new(session, 1280, 720), session.run.controls

---@param ticks integer
local function play(ticks)
  for _ = 1, ticks do
    viewer:update(1 / 60)
  end
end

---@param weapon string
---@param yaw_deg number
---@param pitch_deg number
local function shoot(weapon, yaw_deg, pitch_deg)
  session.run.world.tweaks.weapon = weapon
  session:edit { "look", carom.direction(yaw_deg, pitch_deg):unpack() }
  viewer.feed:set_key("mouse_left", true)
  viewer.feed:set_key("mouse_left", false)
  play(12)
end

session:edit { "set", "ricochet.max_bounces", 2 }
shoot("ricochet", -52, -1)
shoot("rifle", -24, 1)
shoot("rifle", -33, 0)
for _, aim in ipairs { { -60, 25 }, { -75, 35 }, { -45, 40 }, { 2, 66 }, { -28, 32 } } do
  shoot("grenade", aim[1], aim[2])
end
play(225)

viewer.paused, viewer.scene.overlays.markers = true, false
viewer.camera_control:place(carom.vec3(-19, 12.5, 21), carom.vec3(3, 0, 7))
viewer.layout.named.Level.folded = true
viewer:explain(7)
viewer:change(assert(controls:find "grenade.speed"), 11)
session.run.scenario.draw = nil -- Its hints are for a player.
viewer:paint_settled()
assert(canvas.save_png(viewer.draw, arg[1]))
