-- carom run
local Meter = require "carom.viewer.meter"
local Session = require "carom.viewer.session"
local canvas = require "carom.ui.canvas"
local failure = require "carom.failure"
local files = require "carom.files"
local flags = require "carom.flags"
local recording = require "carom.scenario.recording"
local scenarios = require "carom.scenario"
local strategies = require "carom.strategies"
local system = require "carom.system"
local worlds = require "carom.world"

local DEFAULT_TICKS, DEFAULT_SIZE = 600, { 1280, 720 }

---How long a script may run in the window before it counts as an endless loop.
local CALLBACK_SECONDS, FIRST_SETUP_SECONDS = 2, 15

---@type carom.FlagParser
local function parse_size(word)
  local width, height = word:match("^(%d+)[xX](%d+)$")
  local side = flags.integer(16, canvas.size_limit)
  if width and side(width) and side(height) then return { side(width), (side(height)) } end
  return nil, ("WIDTHxHEIGHT, each from 16 to %d"):format(canvas.size_limit)
end

---@type carom.FlagParser
local function parse_setting(word)
  local name, value = scenarios.split_setting(word)
  return name and { name, value }, "NAME=VALUE"
end

---@type carom.Flag[]
local FLAGS = {
  { name = "headless", help = "run without a window, then print the counters and the hash" },
  { name = "ticks", value = "N", parse = flags.integer(0, 100000000), help = "stop after N ticks (headless: 600)" },
  { name = "screenshot", value = "FILE.png", help = "write the last frame" },
  { name = "size", value = "WxH", parse = parse_size, help = "of the window and the screenshot (default 1280x720)" },
  { name = "index", value = "NAME", help = "the index of the scenario's world, and of any that names none" },
  { name = "seed", value = "N", parse = flags.integer(math.mininteger), help = "the world's seed, and math.random's" },
  { name = "set", value = "NAME=VALUE", parse = parse_setting, repeatable = true,
    help = "change a tweak or a rule: rate=5, grenade.speed=20 (repeatable)" },
  { name = "stats", value = "FILE.csv", help = "write the counters after each tick" },
  { name = "record", value = "FILE", help = "write the seed, settings and input" },
  { name = "replay", value = "FILE", help = "run a recording again, and check each tick against it" },
  { name = "replay-console", help = "also run the recording's console lines, which are Lua" },
  { name = "scale", value = "FACTOR", parse = flags.positive_number, help = "multiply the map's size" },
  { name = "up", value = "AXIS", parse = flags.choice { "y", "z" }, help = "the map's up axis: y or z" },
}

---@param invocation carom.Invocation
---@return carom.Launch
local function launch_of(invocation)
  local options, set = invocation.options, {}
  for _, setting in ipairs(options.set) do
    set[setting[1]] = setting[2]
  end
  return {
    seed = options.seed, index = options.index, scale = options.scale, up = options.up,
    arguments = invocation.passed, set = set, replay = options.replay,
  }
end

---Finds out before the run, not after it, that its results would be lost or would overwrite what it reads.
---@param options table
---@param path string
local function check_outputs(options, path)
  for _, flag in ipairs { "screenshot", "stats", "record" } do
    local output = options[flag]
    local info, folder = output and system.stat(output), output and system.stat(files.folder_of(output))
    if output and (not folder or folder.kind ~= "folder" or info and info.kind == "folder") then
      failure.refuse(("--%s: cannot write %s: %s"):format(flag, output, info and "it is a folder" or "no such folder"))
    end
    -- A recording is renamed into place, which would replace a device or a pipe.
    if info and info.kind == "other" and flag == "record" then
      failure.refuse(("--record: cannot write %s: it is not an ordinary file"):format(output))
    end
    if info and system.real_path(output) == system.real_path(path) then
      failure.refuse(("--%s would overwrite %s"):format(flag, path))
    end
  end
end

---@param finished boolean
---@param result any
---@return any
local function raise_unless(finished, result)
  if not finished then error(result, 0) end
  return result
end

---@param session carom.Session
---@param run carom.Run
---@param launch carom.Launch
---@param options table
local function start(session, run, launch, options)
  if launch.index then
    local known, problem = pcall(strategies.check, "--index", launch.index)
    failure.unless(known, problem)
  end
  local news = scenarios.add_settings(run, launch)
  if news then session.say(news) end
  news = run.journal:drop_foreign_hashes()
  if news then session.say(news) end
  if not options.replay_console and run.journal:drop_console_lines() then
    session.say("the recording's console lines are left out; --replay-console runs them")
  end
  session.run = run
  raise_unless(session:call(FIRST_SETUP_SECONDS, function() session:start(run) end))
  local problem = scenarios.check_settings(run, launch, session.say)
  if problem then failure.refuse("--set: " .. problem) end
  for _, warning in ipairs(run.map and run.map.warnings or {}) do
    session.say("warning: " .. warning)
  end
end

---@param session carom.Session
---@param ticks integer
---@param size integer[]
local function run_headless(session, ticks, size)
  local run = session.run
  if run.journal.length == 0 and size ~= DEFAULT_SIZE then run.journal:add(0, { "size", size[1], size[2] }) end
  while run.world.tick < ticks and not (session.halted or session.differs_at) do
    session:step()
  end
end

---@param session carom.Session
local function print_summary(session)
  local world = session.run.world
  local stats = world:stats()
  print("ticks: " .. world.tick)
  for _, name in ipairs(Meter.COUNTERS) do
    print(("%s: %d"):format(name, stats[name]))
  end
  print("hash: " .. world:hash())
end

---A recording ends where the run was left, so that replaying it gives the hash that was printed.
---@param session carom.Session
---@param path string
local function write_recording(session, path)
  local run = session.run
  run.journal:rewrite_after(run.world.tick + (session.halted and 1 or 0))
  local written, problem = files.write(path, recording.encode(run.journal))
  if not written then failure.refuse("cannot write " .. problem) end
end

---@param session carom.Session
---@param size integer[]
---@return carom.Viewer
local function new_viewer(session, size)
  return require("carom.viewer.viewer").new(session, size[1], size[2])
end

---@param session carom.Session
---@param opened carom.Window
---@param options table
---@param said string[] so far
---@return carom.Viewer
local function run_in_window(session, opened, options, said)
  local viewer = new_viewer(session, options.size)
  for _, message in ipairs(said) do
    viewer:notify(message)
  end
  viewer.last_tick = options.ticks
  if options.replay and not options.ticks then viewer.pause_at = session.run.journal.length end
  require("carom.viewer.window").run(opened, viewer)
  return viewer
end

---@param path string
---@param options table
---@return carom.Window? window
---@return string? problem why there is none, where one was wanted
local function open_window(path, options)
  if options.headless then return nil end
  return require("carom.viewer.window").open(files.name_of(path), options.size[1], options.size[2])
end

---@return string
local function temporary_picture()
  local reserved = os.tmpname()
  os.remove(reserved)
  return files.join(files.folder_of(reserved), ("carom-%s.png"):format(reserved:match("%w*$")))
end

---@param path string a script that returned no scenario
---@param options table
local function warn_of_idle_flags(path, options)
  for _, flag in ipairs { "screenshot", "stats", "record", "replay", "scale", "up", "set" } do
    if options[flag] and (flag ~= "set" or options.set[1]) then
      scenarios.say(("warning: --%s did nothing, since %s returns no scenario"):format(flag, path))
    end
  end
end

---Writes what was asked for, even after an error, which has been reported by now.
---@param session carom.Session
---@param viewer? carom.Viewer
---@param options table
---@return integer status
local function finish(session, viewer, options)
  if options.record then write_recording(session, options.record) end
  if options.screenshot then
    viewer = viewer or new_viewer(session, options.size)
    viewer:paint_settled()
    failure.unless(canvas.save_png(viewer.draw, options.screenshot))
  end
  if session.problem or viewer and viewer.draw_problem then return failure.status_of(session.problem or "") end
  print_summary(session)
  return session.differs_at and 1 or 0
end

---@param invocation carom.Invocation
---@return integer? status
local function run_file(invocation)
  local path, options, launch, said = invocation.operands[1], invocation.options, launch_of(invocation), {}
  local session = Session.new(function(message)
    scenarios.say(message)
    if said then table.insert(said, message) end
  end)
  options.size = options.size or DEFAULT_SIZE
  check_outputs(options, path)
  worlds.default_index = options.index or worlds.default_index
  _G.arg = { [0] = path, table.unpack(invocation.passed) }
  local run = raise_unless(session:call(nil, function() return session:load(path, scenarios.journal(launch)) end))
  if not run then return warn_of_idle_flags(path, options) end

  local opened <close>, no_window = open_window(path, options)
  if no_window then options.screenshot = options.screenshot or temporary_picture() end
  local stats <close> = options.stats and failure.unless(io.open(options.stats, "w"))
  session.meter, session.patience = Meter.new(stats), opened and CALLBACK_SECONDS
  session.keeps_hashes, session.keeps_trails = options.record ~= nil, (opened or options.screenshot) ~= nil
  start(session, run, launch, options)
  local viewer, opening = nil, said
  said = nil
  if opened then
    viewer = run_in_window(session, opened, options, opening)
  else
    local excuse = "no window (%s): running headless, and writing a picture to %s"
    if no_window then scenarios.say(excuse:format(no_window, options.screenshot)) end
    run_headless(session, options.ticks or options.replay and run.journal.length or DEFAULT_TICKS, options.size)
  end

  if stats and not stats:flush() then failure.refuse("cannot write " .. options.stats) end
  return finish(session, viewer, options)
end

---@type carom.Command
return {
  summary = "Run a Lua script, or open a scenario or a map in the viewer.",
  usage = "FILE [-- ARGS]",
  operands = { min = 1, max = 1 },
  takes_passed = true,
  flags = FLAGS,
  run = run_file,
}
