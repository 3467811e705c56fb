-- `describe`, `it` and their kin, in busted's order: a block's body runs when its turn comes, then its `setup`, then
-- what it declared, then its `teardown`.
local args = require "carom.args"
local copy = require "carom.copy"
local failure = require "carom.failure"
local script = require "carom.script"

---A `describe`, an `it`, a hook or the file itself.
---@class carom.SpecNode
---@field word string the one that declared it, with aliases resolved
---@field name string with the names of the blocks around it
---@field line integer
---@field body? function a spec without one is pending
---@field parent? carom.SpecNode
---@field globals table those that were set in it, which only it and what it holds can see
---@field children? carom.SpecNode[] only blocks have them
---@field hooks? table<string, carom.SpecNode[]> a block's, by word
---@field lazily_set_up? boolean whether its `lazy_setup` succeeded, once that has run
---@field finally? function a spec's

---@class carom.Outcome
---@field status "passed"|"failed"|"skipped"
---@field message? string
---@field evidence? any what the listener took hold of as it failed

---@class carom.SuiteListener
---@field enters fun(block: carom.SpecNode): boolean whether to run its body
---@field wants fun(spec: carom.SpecNode): boolean whether to run it
---@field failing fun(problem: any): any called before the stack unwinds
---@field finished fun(node: carom.SpecNode, outcome: carom.Outcome) also for a block that failed

local BLOCKS = { describe = true, insulate = true, expose = true }
local SPECS = { it = true, pending = true }
local HOOKS = { "before_each", "after_each", "setup", "teardown", "lazy_setup", "lazy_teardown" }
local ALIASES = { context = "describe", spec = "it", test = "it", strict_setup = "setup", strict_teardown = "teardown" }
local SHOWN_CALLS = 10
local Pending = {}

-- A process runs one file.
local listener ---@type carom.SuiteListener
local current ---@type carom.SpecNode the node whose body is running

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
  return { status = "failed", message = table.concat(lines, "\n"), evidence = listener.failing(problem) }
end

---@param node carom.SpecNode
---@return carom.Outcome? outcome nil if its body returned
local function attempt(node)
  current = node
  local finished, outcome = xpcall(node.body, outcome_of_error)
  if finished then return nil end
  return type(outcome) == "table" and outcome or { status = "failed", message = tostring(outcome) }
end

---@param earlier? carom.Outcome
---@param later? carom.Outcome
---@return carom.Outcome? outcome the first failure, if there is one
local function worse(earlier, later)
  return earlier and earlier.status == "failed" and earlier or later or earlier
end

---All of a block's hooks of one kind run, even after one of them has failed.
---@param block carom.SpecNode
---@param word string
---@return carom.Outcome?
local function run_hooks(block, word)
  local outcome
  for _, hook in ipairs(block.hooks[word]) do
    outcome = worse(outcome, attempt(hook))
  end
  return outcome
end

---Runs `before_each` from the outermost block inwards, as far as the first block in which it fails.
---@param block carom.SpecNode
---@return carom.SpecNode reached
---@return carom.Outcome?
local function enter(block)
  if block.parent then
    local reached, outcome = enter(block.parent)
    if outcome then return reached, outcome end
  end
  return block, run_hooks(block, "before_each")
end

---Runs each block's `lazy_setup` once, when the first spec within it is due.
---@param block carom.SpecNode?
---@return carom.Outcome?
local function set_up_lazily(block)
  if not block then return nil end
  local outcome = set_up_lazily(block.parent)
  if outcome or block.lazily_set_up then return outcome end
  if block.lazily_set_up == false then return { status = "skipped", message = "its lazy_setup failed" } end
  outcome = run_hooks(block, "lazy_setup")
  block.lazily_set_up = not outcome
  return outcome
end

---@param spec carom.SpecNode
---@return carom.Outcome
local function run_spec(spec)
  if not spec.body then return { status = "skipped" } end
  local outcome = set_up_lazily(spec.parent)
  if outcome then return outcome end
  local block ---@type carom.SpecNode?
  block, outcome = enter(spec.parent)
  outcome = outcome or attempt(spec)
  if spec.finally then
    spec.word, spec.body = "finally", spec.finally
    outcome = worse(outcome, attempt(spec))
  end
  while block do
    outcome, block = worse(outcome, run_hooks(block, "after_each")), block.parent
  end
  return outcome or { status = "passed" }
end

---@alias carom.SharedState { globals: table, modules: table, metatable: table? }

---@return carom.SharedState
local function shared_state()
  return { globals = copy(_G), modules = copy(package.loaded), metatable = debug.getmetatable(_G) }
end

---@param state carom.SharedState
local function restore(state)
  debug.setmetatable(_G, nil)
  for target, saved in pairs { [_G] = state.globals, [package.loaded] = state.modules } do
    for key in pairs(target) do
      target[key] = saved[key]
    end
    for key, value in pairs(saved) do
      target[key] = value
    end
  end
  debug.setmetatable(_G, state.metatable)
end

---What each `insulate` block that is under way will put back.
---@type table<carom.SpecNode, carom.SharedState>
local insulated = {}

---@param block carom.SpecNode
local function run_block(block)
  local function succeeds(outcome)
    if outcome then listener.finished(block, outcome) end
    return not outcome
  end
  if block.word == "insulate" then insulated[block] = shared_state() end
  if succeeds(attempt(block)) then
    for _, child in ipairs(succeeds(run_hooks(block, "setup")) and block.children or {}) do
      if child.children then
        if listener.enters(child) then run_block(child) end
      elseif listener.wants(child) then
        listener.finished(child, run_spec(child))
      end
    end
    if block.lazily_set_up ~= nil then succeeds(run_hooks(block, "lazy_teardown")) end
    succeeds(run_hooks(block, "teardown"))
  end
  if block.word == "insulate" then restore(insulated[block]) end
  if block.word == "expose" and insulated[block.parent] then insulated[block.parent] = shared_state() end
end

---@param word string
---@param name string
---@param parent? carom.SpecNode
---@return carom.SpecNode
local function new_node(word, name, parent)
  local _, line = script.frames()()
  local node = { word = word, name = name, line = line or 0, parent = parent, globals = {} }
  if parent and parent.parent then node.name = parent.name .. " " .. name end
  if not BLOCKS[word] then return node end
  node.children, node.hooks = {}, {}
  for _, hook in ipairs(HOOKS) do
    node.hooks[hook] = {}
  end
  return node
end

---The name may be left out, and the body may come in a second call: `it "name" (function() end)`.
---@param verb string as the spec file has it
---@param name any
---@param body any
---@return function?
local function declare(verb, name, body)
  local word, parent = ALIASES[verb] or verb, current
  if not parent.children then args.fail(verb, ("cannot stand inside '%s'"):format(parent.word)) end
  if body == nil and type(name) == "function" then name, body = verb, name end
  if type(name) ~= "number" then args.typed(verb, "name", name, "string") end
  local node = new_node(word, tostring(name), parent)
  local function give_body(action)
    if type(action) ~= "table" then args.typed(verb, "body", action, "function") end
    node.body = word ~= "pending" and function() action() end or nil
  end
  if not SPECS[word] then node.body = function() args.fail(verb, ("'%s' has no body"):format(name)) end end
  table.insert(parent.hooks[word] or parent.children, node)
  if body == nil then return give_body end
  give_body(body)
end

---The functions that a spec file sees.
---@return table<string, any>
local function vocabulary()
  local words = { assert = require("carom.testing.assert").assert } ---@type table<string, any>
  for _, names in ipairs { BLOCKS, SPECS, ALIASES, HOOKS } do
    for key, value in pairs(names) do
      local verb = type(key) == "string" and key or tostring(value)
      words[verb] = function(name, body) return declare(verb, name, body) end
    end
  end
  function words.pending(name, body)
    if current.word == "it" then error(setmetatable({ reason = name and tostring(name) }, Pending)) end
    return declare("pending", name, body)
  end
  function words.finally(action)
    if current.word ~= "it" and current.word ~= "finally" then args.fail("finally", "must stand inside an 'it'") end
    current.finally = action ~= nil and args.typed("finally", "action", action, "function") or nil
  end
  return words
end

---A global that a spec file sets belongs to the `describe` or the `it` that is running. A hook sets those of its
---block, and `expose` those of the block two levels out.
---@return table
local function new_environment()
  return setmetatable({}, {
    __index = function(_, key)
      local node = current ---@type carom.SpecNode?
      while node and node.globals[key] == nil do
        node = node.parent
      end
      if node then return node.globals[key] end
      return _G[key]
    end,
    __newindex = function(_, key, value)
      local owner = current.parent and current.parent.hooks[current.word] and current.parent or current
      if current.word == "expose" then owner = current.parent.parent or current.parent --[[@as carom.SpecNode]] end
      owner.globals[key] = value
    end,
  })
end

---@param name string
---@param body fun(environment: table) runs the file with those globals
---@param its_listener carom.SuiteListener
return function(name, body, its_listener)
  listener = its_listener
  for verb, meaning in pairs(vocabulary()) do
    rawset(_G, verb, meaning)
  end
  local file = new_node("describe", name)
  file.body = function() body(new_environment()) end
  run_block(file)
end
