-- Times steps back in the viewer, without painting: carom rewind_times.lua -- MINUTES FILE...
-- It plays each scenario for so long, walking, aiming and firing, and then steps back as a held key does: from the end,
-- and again after a jump to the middle. Times are the processor's.
local Session = require "carom.viewer.session"
local Viewer = require "carom.viewer.viewer"
local collector = require "carom.viewer.collector"
local files = require "carom.files"

local STEPS = 1000

---@param session carom.Session
---@param tick integer
---@return number milliseconds
local function time_seek(session, tick)
  local started = os.clock()
  session:seek(tick)
  while session.catch_up do
    session:update()
  end
  assert(session.run.tick == tick, session.problem)
  return 1000 * (os.clock() - started)
end

---@param session carom.Session
---@return string
local function time_steps(session)
  local count, sum, worst = math.min(STEPS, session.run.tick), 0, 0
  for _ = 1, count do
    local milliseconds = time_seek(session, session.run.tick - 1)
    sum, worst = sum + milliseconds, math.max(worst, milliseconds)
  end
  return ("%d steps take %.1f ms each and %.0f at worst"):format(count, sum / count, worst)
end

collector.go_gently()
for number = 2, #arg do
  local session = assert(Session.open(arg[number], function() end))
  local viewer, length = Viewer.new(session, 64, 64), math.ceil(arg[1] * 60 * session.run.world.tick_rate)
  for tick = 1, length do
    viewer.feed:set_key("mouse_left", tick % 100 < 50)
    viewer.feed:set_key("w", tick % 340 < 100)
    viewer.feed:set_key("s", (tick + 170) % 340 < 100)
    viewer.feed.live.cursor = { x = 24 + tick % 16, y = 32 }
    viewer.camera_control:turn_player(tick % 240 < 120 and 1 or -1, 0)
    viewer:tick()
    session:update()
  end
  local megabytes = session.pasts[session.run].checkpoints.bytes >> 20
  local late, jump, middle = time_steps(session), time_seek(session, length // 2), time_steps(session)
  print(("%s: %d MB; %s; a jump %.0f ms; then %s"):format(files.name_of(arg[number]), megabytes, late, jump, middle))
  io.stdout:flush()
  session.pasts[session.run] = nil
  collectgarbage()
end
