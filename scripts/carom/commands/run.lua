-- carom run
local Meter = require "carom.viewer.meter"
local Session = require "carom.viewer.session"
local canvas = require "carom.ui.canvas"
local failure = require "carom.failure"
local files = require "carom.files"
local flags = require "carom.flags"
local measures = require "carom.measures"
local recording = require "carom.scenario.recording"
local scenarios = require "carom.scenario"
local strategies = require "carom.strategies"
local system = require "carom.system"
local worlds = require "carom.world"

local DEFAULT_TICKS, DEFAULT_SIZE = 600, { 1280, 720 }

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
    arguments = invocation.passed, set = set, replay = options.replay, replay_console = options.replay_console,
  }
end

---@param options table
local function check_outputs(options)
  local outputs = { ["--screenshot"] = options.screenshot, ["--stats"] = options.stats, ["--record"] = options.record }
  failure.unless(files.check_outputs(outputs))
  local record = options.record and system.stat(options.record)
  if record and record.kind ~= "file" then
    failure.refuse(("--record: cannot write %s: it is not an ordinary file"):format(options.record))
  end
end

---@param session carom.Session
---@param ticks integer
---@param size integer[]
local function run_headless(session, ticks, size)
  local run = session.run
  if run.journal.length == 0 and size ~= DEFAULT_SIZE then run.journal:add(0, { "size", size[1], size[2] }) end
  while run.tick < ticks and not (session.halted or session.differs_at or system.is_interrupted()) do
    session:step()
  end
end

---@param session carom.Session
local function print_summary(session)
  local world = session.run.world
  local stats = world:stats()
  print("ticks: " .. session.run.tick)
  for _, name in ipairs(Meter.COUNTERS) do
    print(("%s: %d"):format(name, stats[name]))
  end
  measures.print(world)
  print("hash: " .. world:hash())
end

---Keeps a run that the recording will not hold, beside it: play.rec has play.take1.rec, play.take2.rec and so on.
---@param session carom.Session
---@param run carom.Run
---@param record string the recording's path
local function keep_take(session, run, record)
  if run.journal.length == 0 then return end
  local stem, extension = record:match("^(.*[^/\\])(%.[^./\\]*)$")
  local path = files.first_free(function(number)
    return ("%s.take%d%s"):format(stem or record, number, extension or "")
  end)
  local written, problem = files.write_new(path, recording.encode(run.journal))
  session.say(written and ("the %d ticks recorded so far are kept in %s"):format(run.journal.length, path)
    or "what was recorded so far is lost: " .. problem, written and "good" or "bad")
end

---A recording ends where the run was left, so that replaying it gives the hash that was printed.
---@param session carom.Session
---@param options table
---@return true? written
---@return string? problem
local function write_recording(session, options)
  local run = session.run
  if session:in_the_past() and not options.replay then keep_take(session, run, options.record) end
  run.journal:rewrite_after(run.tick + (session.halted and 1 or 0))
  return files.write(options.record, recording.encode(run.journal))
end

---@param session carom.Session
---@param size integer[]
---@return carom.Viewer
local function new_viewer(session, size)
  return require("carom.viewer.viewer").new(session, size[1], size[2])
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

---Writes what was asked for, even after an error, which has been reported by now. An output that fails costs no other.
---@param session carom.Session
---@param viewer? carom.Viewer
---@param options table
---@param stats? carom.Output
---@return integer status
local function finish(session, viewer, options, stats)
  local problems = {}
  local function note(_, problem) problems[#problems + 1] = problem end
  if options.record then note(write_recording(session, options)) end
  if stats then note(stats:commit()) end
  if options.screenshot then
    viewer = viewer or new_viewer(session, options.size)
    viewer:paint_settled()
    note(canvas.save_png(viewer.draw, options.screenshot))
  end
  if problems[1] then failure.refuse(table.concat(problems, "\n")) end
  if session.problem or viewer and viewer.draw_problem then return failure.status_of(session.problem or "") end
  print_summary(session)
  return session.differs_at and 1 or 0
end

---The outputs are those of the file that was named, so they are written as soon as a dropped one takes its place.
---@param session carom.Session
---@param opened carom.Window
---@param options table
---@param said string[] so far
---@param stats? carom.Output
---@return integer status
local function run_in_window(session, opened, options, said, stats)
  local viewer, status = new_viewer(session, options.size), nil
  for _, message in ipairs(said) do
    viewer:notify(message)
  end
  viewer.last_tick = options.ticks
  if options.replay and not options.ticks then viewer.pause_at = session.run.journal.length end
  if options.record then session.on_new_take = function(run) keep_take(session, run, options.record) end end
  local function leave() status = finish(session, viewer, options, stats) end
  local closed, problem = pcall(require("carom.viewer.window").run, opened, viewer, leave)
  if not (closed or status) and options.record then write_recording(session, options) end
  if not closed then error(problem, 0) end
  return status or finish(session, viewer, options, stats)
end

---@param session carom.Session
---@param path string
---@param launch carom.Launch
---@return carom.Run? run nil for a script that returns no scenario
local function load_file(session, path, launch)
  local loaded, result = session:call(nil, function() return session:load(path, scenarios.journal(launch)) end)
  if not loaded then error(result, 0) end
  if result and launch.index then failure.unless(pcall(strategies.check, "--index", launch.index)) end
  return result
end

---A script may end the process in the middle of a tick.
---@param action fun()
local function before_exit(action)
  local exit = os.exit
  rawset(os, "exit", function(...)
    pcall(action)
    return exit(...)
  end)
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
  files.note_read(path)
  check_outputs(options)
  worlds.default_index = options.index or worlds.default_index
  _G.arg = { [0] = path, table.unpack(invocation.passed) }
  local open_stats ---@type carom.Output?
  before_exit(function()
    if open_stats then pcall(open_stats.commit, open_stats) end
    if options.record and session.run then write_recording(session, options) end
  end)
  local run = load_file(session, path, launch)
  if not run then return warn_of_idle_flags(path, options) end

  local opened <close>, no_window = open_window(path, options)
  if no_window then options.screenshot = options.screenshot or temporary_picture() end
  session.patience = opened and Session.CALLBACK_SECONDS
  session.keeps_hashes, session.keeps_trails = options.record ~= nil, (opened or options.screenshot) ~= nil
  session:begin(run, launch)
  check_outputs(options)
  local stats <close> = options.stats and failure.unless(files.create(options.stats))
  system.catch_interruptions()
  session.meter, open_stats = Meter.new(stats and stats.file), stats
  local opening = said
  said = nil
  if opened then return run_in_window(session, opened, options, opening, stats) end

  local excuse = "no window (%s): running headless, and writing a picture to %s"
  if no_window then scenarios.say(excuse:format(no_window, options.screenshot)) end
  run_headless(session, options.ticks or options.replay and run.journal.length or DEFAULT_TICKS, options.size)
  local status = finish(session, nil, options, stats)
  system.obey_interruption()
  return status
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
