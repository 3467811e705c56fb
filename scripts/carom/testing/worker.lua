-- The process that runs one spec file, and tells its supervisor as each spec begins and ends.
local run_suite = require "carom.testing.suite"
local script = require "carom.script"
local strategies = require "carom.strategies"
local system = require "carom.system"
local workers = require "carom.workers"
local worlds = require "carom.testing.worlds"

---@param name string
---@param filter string
---@return boolean
local function passes_filter(name, filter)
  local is_pattern, found = pcall(string.find, name, filter)
  return is_pattern and found ~= nil or name:find(filter, 1, true) ~= nil
end

---@param name string
---@param tags string separated by commas
---@return boolean
local function has_tag(name, tags)
  for tag in tags:gmatch "[^,#%s]+" do
    if (name .. " "):find("#" .. tag:gsub("%p", "%%%0") .. "[^%w_-]") then return true end
  end
  return false
end

---@param name string
---@param conditions string[]
---@param test fun(name: string, condition: string): boolean
---@return boolean
local function meets_any(name, conditions, test)
  for _, condition in ipairs(conditions) do
    if test(name, condition) then return true end
  end
  return false
end

---@param name string
---@param options table
---@return boolean
local function is_selected(name, options)
  return (#options.filter == 0 or meets_any(name, options.filter, passes_filter))
    and (#options.tags == 0 or meets_any(name, options.tags, has_tag))
    and not meets_any(name, options.exclude_tags, has_tag)
end

---Selected specs are numbered through the whole run. `options.worker` gives the number before this file's first,
---and how many of this file's an earlier worker got through before it died.
---@param path string
---@param options table the flags of `carom test`
return function(path, options)
  local count, mark, started = 0, 0, system.clock()
  local function restart_clock()
    started = system.clock()
    system.set_alarm(options.timeout)
    math.randomseed(options.seed)
  end

  local listener = {}
  function listener.enters(block)
    restart_clock()
    return not meets_any(block.name, options.exclude_tags, has_tag)
  end
  function listener.wants(spec)
    if not is_selected(spec.name, options) then return false end
    count = count + 1
    local in_shard = (options.worker.before + count - 1) % options.shard.count + 1 == options.shard.number
    if count <= options.worker.done or not in_shard then return false end
    workers.send { kind = "begin", name = spec.name, line = spec.line, count = count }
    mark = worlds.mark()
    restart_clock()
    return true
  end
  function listener.failing(problem)
    return worlds.evidence(mark, problem)
  end
  function listener.finished(node, outcome)
    if count < options.worker.done then return end -- The earlier worker has reported this block.
    local event = { kind = "result", name = node.name, line = node.line, is_block = node.children ~= nil }
    event.status, event.message, event.seconds = outcome.status, outcome.message, system.clock() - started
    if outcome.evidence then
      local failed = { file = path, line = node.line, number = count, name = node.name, message = outcome.message }
      event.seed, event.picture = worlds.explain(outcome.evidence, failed, options)
    end
    workers.send(event)
    restart_clock()
  end

  io.stdout:setvbuf "line"
  worlds.watch { index = options.index, seed = options.seed }
  restart_clock()
  run_suite(path, function(environment)
    for _, required in ipairs(options.require) do
      script.load(required)()
    end
    script.load(path, environment)()
    if options.index then strategies.check("--index", options.index) end
    for _, name in ipairs(strategies.names()) do
      workers.send { kind = "index", name = name }
    end
  end, listener)
  workers.send { kind = "end", count = count }
end
