-- carom test: finds the spec files, and reports what the supervisor learns of them.
local failure = require "carom.failure"
local files = require "carom.files"
local flags = require "carom.flags"
local reports = require "carom.testing.reports"
local supervisor = require "carom.testing.supervisor"
local system = require "carom.system"
local workers = require "carom.workers"

---@type carom.FlagParser
local function parse_worker(text)
  local before, done = workers.two_integers(text)
  return before and done and { before = before, done = done }, "two counts"
end

---A file that is named is taken whatever its name. In a folder, hidden entries are passed over.
---@param paths string[]
---@return string[]
local function find_spec_files(paths)
  local found, seen = {}, {}
  local function visit(path, is_named)
    local info, problem = system.stat(path)
    if not info then return is_named and failure.refuse(tostring(problem)) end
    local identity = system.real_path(path) or path
    if seen[identity] then return end
    if info.kind == "folder" then
      seen[identity] = true
      local names = failure.unless(system.list(path))
      table.sort(names)
      for _, name in ipairs(names) do
        if not name:find "^%." then visit(files.join(path, name), false) end
      end
    elseif is_named or path:find "_spec%.lua$" then
      seen[identity], found[#found + 1] = true, path
    end
  end
  for _, path in ipairs(paths) do
    visit(path, true)
  end
  return found
end

---@param invocation carom.Invocation
---@return integer
local function supervise(invocation)
  local paths = #invocation.operands > 0 and invocation.operands or { "." }
  local spec_files = find_spec_files(paths)
  local report, results, status = reports[invocation.options.output], {}, 0
  local listener = {}
  function listener.result(result)
    results[#results + 1] = result
    if result.status == "failed" then status = 1 end
    if report.result then report.result(result, results) end
    io.stdout:flush()
  end
  function listener.output(printed)
    if results[1] then report.output(printed, results[#results]) end
  end
  local selected = supervisor.run(invocation, spec_files, listener)
  report.finish(results)
  if selected == 0 and status == 0 then
    local cause = #spec_files == 0 and "no file there is named *_spec.lua" or "none is declared, or passes the filters"
    error(("no specs found in %s: %s"):format(table.concat(paths, " "), cause), 0)
  end
  return status
end

---@type carom.Command
return {
  summary = "Run the *_spec.lua files under each PATH, without a display.",
  usage = "[PATH...]",
  operands = { min = 0 },
  runs_required = true, -- In each worker, where what they print cannot spoil the report.
  flags = {
    { name = "filter", value = "PATTERN", repeatable = true, help = "only specs whose full name holds or matches it" },
    { name = "tags", value = "A,B", repeatable = true, help = "only specs with one of these #tags" },
    { name = "exclude-tags", value = "A,B", repeatable = true, help = "no spec with one of these #tags" },
    { name = "index", value = "NAME", help = "the index of worlds that name none" },
    { name = "every-index", help = "run each spec once on every index" },
    { name = "shard", value = "I/N", parse = workers.parse_shard, help = "run only the Ith of every N specs" },
    { name = "seed", value = "N", parse = flags.integer(0), default = 1,
      help = "for math.random, and worlds that name none" },
    { name = "timeout", value = "SECONDS", parse = flags.integer(1, 1000000), default = 30,
      help = "the time limit of each spec" },
    { name = "output", value = "plain|tap|junit", parse = flags.choice { "plain", "tap", "junit" }, default = "plain",
      help = "the form of the report" },
    { name = "pictures", value = "FOLDER", default = "carom-failures", help = "where failed specs' pictures go" },
    { name = "view", help = "open the world of each failed spec in the viewer" },
    { name = "worker", value = "BEFORE/DONE", parse = parse_worker },
  },
  run = function(invocation)
    local options = invocation.options
    options.shard = options.shard or { number = 1, count = 1 }
    if options.worker then return require "carom.testing.worker"(invocation.operands[1], options) end
    return supervise(invocation)
  end,
}
