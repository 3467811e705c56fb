-- Times the viewer on a scenario or a map: carom frame_times.lua -- FILE [NAME=VALUE...]
-- Ten seconds into the run it draws frames of 1280x720, with a tick in each and a camera that never rests, and shows
-- them if there is a display. Then it times a reload.
local Journal = require "carom.scenario.journal"
local Session = require "carom.viewer.session"
local Viewer = require "carom.viewer.viewer"
local carom = require "carom"
local collector = require "carom.viewer.collector"
local scenarios = require "carom.scenario"
local system = require "carom.system"
local window = require "carom.viewer.window"

local FRAMES = 120

local journal, session = Journal.new {}, Session.new(function() end)
for number = 2, #arg do
  local name, value = scenarios.split_setting(arg[number])
  journal.settings[assert(name, "expected NAME=VALUE")] = value
end
session.keeps_trails, session.patience = true, 2
assert(session:call(nil, function()
  session.run = assert(session:load(arg[1], journal))
  session:start(session.run)
end))
local viewer = Viewer.new(session, 1280, 720)
local opened <close> = window.open(arg[1], 1280, 720)
collector.go_gently()
for _ = 1, 600 do
  viewer:tick()
end

local home, times, processor = viewer:camera(), {}, os.clock()
for frame = 1, FRAMES do
  local started = system.clock()
  viewer:update(1 / 60)
  local sway = carom.direction(3 * frame, 0) * home.position:distance(home.target) / 20
  viewer.camera_control:place(home.position, home.target + sway)
  viewer:paint()
  if opened then opened:show(viewer.draw) end
  times[frame] = 1000 * (system.clock() - started)
end
processor = 1000 * (os.clock() - processor) / FRAMES
table.sort(times)

local bullets, started = session.run.world:stats().bullets, system.clock()
session:reload()
while session.catch_up do
  session:update()
end
viewer:paint()
print(("%s: %d bullets; a frame takes %.1f ms (median; best %.1f; %.1f of processor time); a reload %.0f ms")
  :format(arg[1], bullets, times[FRAMES // 2], times[1], processor, 1000 * (system.clock() - started)))
