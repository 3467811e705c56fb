-- `describe`, `it` and their kin. As in busted, a block's body runs when its turn comes, and then what it declared.
local args = require "carom.args"
local failure = require "carom.failure"
local script = require "carom.script"

---A `describe`, an `it` or the file itself.
---@class carom.SpecNode
---@field name string with the names of the blocks around it
---@field line integer
---@field body? function a spec without one is pending
---@field parent? carom.SpecNode
---@field children? carom.SpecNode[] only blocks have them
---@field hooks table<string, function[]>
---@field set_up? boolean

---@class carom.Outcome
---@field status "passed"|"failed"|"skipped"
---@field message? string
---@field evidence? any what the listener took hold of as it failed

---@class carom.SuiteListener
---@field wants fun(spec: carom.SpecNode): boolean whether to run it
---@field failing fun(): any called before the stack unwinds
---@field finished fun(node: carom.SpecNode, outcome: carom.Outcome) also for a block that failed

local HOOKS = { "before_each", "after_each", "setup", "teardown", "finally" }
local SHOWN_CALLS = 10
local Pending = {}

---A process runs one file.
---@type carom.SuiteListener
local listener

---@param problem any
---@return carom.Outcome
local function outcome_of_error(problem)
  if getmetatable(problem) == Pending then return { status = "skipped", message = problem.reason } end
  local lines, depth = { failure.describe(problem) }, 0
  for file, line in script.frames() do
    local place = ("%s:%d"):format(file, line)
    if not lines[1]:find(place .. ":", 1, true) then lines[#lines + 1] = "from " .. place end
    depth = depth + 1
    if depth == SHOWN_CALLS then break end
  end
  return { status = "failed", message = table.concat(lines, "\n"), evidence = listener.failing() }
end

---@param actions function[]
---@return carom.Outcome? outcome of the first that did not return, after which none is run
local function attempt(actions)
  for _, action in ipairs(actions) do
    local finished, outcome = xpcall(action, outcome_of_error)
    if not finished then
      return type(outcome) == "table" and outcome or { status = "failed", message = tostring(outcome) }
    end
  end
end

---Runs the hooks that come before a spec, from the outermost block inwards.
---@param block carom.SpecNode?
---@return carom.Outcome?
local function enter(block)
  if not block then return nil end
  return enter(block.parent) or attempt(block.hooks.before_each)
end

---Runs each block's `setup` once, when the first spec within it is due.
---@param block carom.SpecNode?
---@return carom.Outcome?
local function set_up(block)
  if not block or block.set_up then return nil end
  local outcome = set_up(block.parent) or attempt(block.hooks.setup)
  block.set_up = not outcome
  return outcome
end

---@param spec carom.SpecNode
---@return carom.Outcome
local function run_spec(spec)
  if not spec.body then return { status = "skipped" } end
  local outcome = set_up(spec.parent) or enter(spec.parent) or attempt { spec.body }
  local function tidy(actions)
    local problem = attempt(actions)
    if problem and not (outcome and outcome.status == "failed") then outcome = problem end
  end
  tidy(spec.hooks.finally)
  local block = spec.parent
  while block do
    tidy(block.hooks.after_each)
    block = block.parent
  end
  return outcome or { status = "passed" }
end

---@param parent carom.SpecNode?
---@param name string
---@param body function?
---@param is_block boolean
---@return carom.SpecNode
local function new_node(parent, name, body, is_block)
  local _, line = script.frames()()
  local node = { name = name, line = line or 0, body = body, parent = parent, hooks = {} }
  if parent and parent.parent then node.name = parent.name .. " " .. name end
  if is_block then node.children = {} end
  for _, hook in ipairs(HOOKS) do
    node.hooks[hook] = {}
  end
  return node
end

---Makes the functions that a spec file sees.
---@param current fun(): carom.SpecNode the node whose body is running
local function define_globals(current)
  local function declare(verb, name, body)
    local parent = current()
    if not parent.children then args.fail(verb, "cannot stand inside an 'it'") end
    if body ~= nil or verb == "describe" then args.typed(verb, "body", body, "function") end
    table.insert(parent.children, new_node(parent, args.typed(verb, "name", name, "string"), body, verb == "describe"))
  end
  _G.assert = require "carom.testing.assert"
  rawset(_G, "describe", function(name, body) declare("describe", name, body) end)
  rawset(_G, "it", function(name, body) declare("it", name, body) end)
  rawset(_G, "pending", function(name)
    if not current().children then error(setmetatable({ reason = name and tostring(name) }, Pending)) end
    declare("pending", name)
  end)
  for _, hook in ipairs(HOOKS) do
    rawset(_G, hook, function(action)
      table.insert(current().hooks[hook], args.typed(hook, "action", action, "function"))
    end)
  end
end

---@param name string
---@param body function runs the file
---@param its_listener carom.SuiteListener
return function(name, body, its_listener)
  listener = its_listener
  local current
  define_globals(function() return current end)

  ---@param node carom.SpecNode
  local function run(node)
    current = node
    if not node.children then
      if listener.wants(node) then listener.finished(node, run_spec(node)) end
      return
    end
    local outcome = attempt { node.body }
    for _, child in ipairs(not outcome and node.children or {}) do
      run(child)
    end
    outcome = outcome or node.set_up and attempt(node.hooks.teardown) or nil
    if outcome then listener.finished(node, outcome) end
  end
  run(new_node(nil, name, body, true))
end
