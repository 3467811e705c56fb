-- Runs each spec file in a process of its own. A spec that hangs, crashes or exits fails alone: a new worker
-- takes up the file after it.
local system = require "carom.system"
local workers = require "carom.workers"

---@class carom.SpecResult: carom.Outcome
---@field file string
---@field name string
---@field line integer
---@field seconds number
---@field output string what it printed
---@field is_block? boolean a `describe` or the file failed, outside any spec
---@field index? string
---@field seed? integer
---@field picture? string a PNG of its world
---@field command? string runs it alone

---@class carom.SpecListener
---@field result fun(result: carom.SpecResult)
---@field output fun(printed: string) what a file printed after its last result, as in a `teardown`

---One file on one index.
---@class carom.SpecJob
---@field invocation carom.Invocation
---@field file string
---@field index? string
---@field before integer how many selected specs came before it in the whole run
---@field count integer how many of its own are known
---@field index_names string[] the strategies that existed once the file was loaded

local add_flags = workers.add_flags

local supervisor = {}

---@param job carom.SpecJob
---@return string[] words that run the file as this job does
local function base_command(job)
  local options = job.invocation.options
  local words = { job.invocation.program, "test", (job.file:gsub("^%-", "./-")) }
  add_flags(words, "--require", options.require)
  add_flags(words, "--index", { job.index })
  add_flags(words, "--seed", { options.seed })
  return words
end

---@param job carom.SpecJob
---@return string[]
local function worker_command(job)
  local options, words = job.invocation.options, base_command(job)
  add_flags(words, "--filter", options.filter)
  add_flags(words, "--tags", options.tags)
  add_flags(words, "--exclude-tags", options.exclude_tags)
  add_flags(words, "--timeout", { options.timeout })
  add_flags(words, "--pictures", { options.pictures })
  add_flags(words, "--shard", { ("%d/%d"):format(options.shard.number, options.shard.count) })
  add_flags(words, "--worker", { ("%d/%d"):format(job.before, job.count) })
  if options.view then words[#words + 1] = "--view" end
  return words
end

---@param job carom.SpecJob
---@param result carom.SpecResult
---@return string
local function command_for(job, result)
  local words = base_command(job)
  if result.is_block then return system.command_line(words) end
  local unprintable = utf8.len(result.name) and "%c" or "[%c\128-\255]"
  local pattern = result.name:gsub("[%^$()%%.[%]*+?-]", "%%%0"):gsub(unprintable, ".")
  add_flags(words, "--filter", { "^" .. pattern .. "$" })
  return system.command_line(words)
end

---@param job carom.SpecJob
---@param spec table? the "begin" event of the spec that was running
---@param status integer the worker's exit status
---@return table
local function result_of_death(job, spec, status)
  local cause = workers.cause_of_exit(status, job.invocation.options.timeout)
  local result = spec or { name = job.file, line = 0, is_block = true }
  result.status, result.seconds = "failed", spec and system.clock() - spec.started or 0
  result.message = ("%s: %s"):format(spec and job.file .. ":" .. spec.line or job.file, cause)
  return result
end

---@param job carom.SpecJob
---@param report carom.SpecListener
---@return boolean finished false if the worker died within a spec
local function run_worker(job, report)
  local worker <close> = system.spawn(worker_command(job))
  local output, running, ended = "", nil, false
  local function deliver(result)
    result.file, result.index, result.output, output = job.file, job.index, output, ""
    if result.status == "failed" then
      result.seed, result.command = result.seed or job.invocation.options.seed, command_for(job, result)
    end
    report.result(result)
  end
  while true do
    local event, printed = workers.receive(worker)
    output = output .. printed
    if event.kind == "begin" then
      running, job.count, event.started = event, event.count, system.clock()
    elseif event.kind == "result" then
      running = nil
      deliver(event)
    elseif event.kind == "index" then
      table.insert(job.index_names, event.name)
    elseif event.kind == "end" then
      ended, job.count = true, event.count
    else
      if not ended or event.status ~= 0 then deliver(result_of_death(job, running, event.status)) end
      report.output(output)
      return not running
    end
  end
end

---@param invocation carom.Invocation
---@param files string[]
---@param report carom.SpecListener
---@return integer selected how many specs the filters chose, in all shards together
function supervisor.run(invocation, files, report)
  local selected = 0
  local function run_job(file, index)
    local job = { invocation = invocation, file = file, index = index, before = selected, count = 0 }
    repeat
      job.index_names = {}
    until run_worker(job, report)
    selected = selected + job.count
    return job.index_names
  end
  for _, file in ipairs(files) do
    local first = invocation.options.index or invocation.options.every_index and "bvh" or nil
    for _, index in ipairs(run_job(file, first)) do
      if invocation.options.every_index and index ~= first then run_job(file, index) end
    end
  end
  return selected
end

return supervisor
