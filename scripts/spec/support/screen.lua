-- The real viewer on a virtual display, worked with a real keyboard and mouse.
local shell = require "support.shell"
local system = require "carom.system"

local Screen = {}
Screen.__index = Screen

local PATIENCE_SECONDS = 10

local function wait_for(what, condition)
  local deadline = system.clock() + PATIENCE_SECONDS
  repeat
    local result = condition()
    if result then return result end
    os.execute "sleep 0.01"
  until system.clock() > deadline
  error("waited in vain for " .. what, 3)
end

-- Starts a command in the background. It leaves NAME.out, NAME.err and, when it ends, NAME.status.
function Screen:spawn(name, command)
  local form = "(%s >NAME.out 2>NAME.err & echo $! >NAME.pid; wait $!; echo $? >NAME.status) >/dev/null 2>&1 &"
  self.folder:shell((form:gsub("NAME", name)):format(command))
  return wait_for(name, function() return tonumber(self.folder:read(name .. ".pid")) end)
end

-- local screen <close> = Screen.open(folder, "scenario.lua", "--record", "run.rec")
function Screen.open(folder, ...)
  local self = setmetatable({ folder = folder }, Screen)
  self.server = self:spawn("server", "timeout 120 Xvfb -displayfd 1 -screen 0 1280x720x24 -nolisten tcp")
  local number = wait_for("Xvfb", function() return (folder:read "server.out" or ""):match "(%d+)\n" end)
  self.display = "DISPLAY=:" .. number
  local words = { shell.program, "--require", shell.root .. "/scripts/spec/support/probe.lua", ... }
  self.viewer = self:spawn("viewer", self.display .. " " .. system.command_line(words))
  self:await "viewer.now > 0"
  self:xdotool("search", "--name", "Carom", "windowfocus")
  return self
end

function Screen:xdotool(...)
  local result = self.folder:shell(self.display .. " " .. system.command_line { "xdotool", ... })
  assert(result.status == 0, result.err)
end

-- The value of an expression in the viewer, with `viewer`, `session` and `world` in scope.
function Screen:ask(expression)
  os.remove(self.folder:path "answer")
  self.folder:write("question", expression)
  local answer = wait_for("an answer to " .. expression, function()
    assert(not self.folder:read "viewer.status", self.folder:read "viewer.err")
    return self.folder:read "answer"
  end)
  return assert(load(answer))()
end

function Screen:await(expression)
  wait_for(expression, function() return self:ask(expression) == true end)
end

function Screen:key(name)
  self:xdotool("key", name)
end

function Screen:enter(line)
  self:xdotool("type", line)
  self:key "Return"
end

-- The pixel that lies that share of the way along a control.
function Screen:place(id, share)
  local control = ("viewer.ui.places[%q]"):format(id)
  self:await(control .. " ~= nil")
  local x = self:ask(("%s.x + %s.width * %f"):format(control, control, share or 0.5))
  return ("%.0f"):format(x), ("%.0f"):format(self:ask(("%s.y + %s.height / 2"):format(control, control)))
end

function Screen:click(x, y)
  self:xdotool("mousemove", tostring(x), tostring(y), "click", "1")
end

function Screen:drag(id, from, to)
  local x, y = self:place(id, from)
  self:xdotool("mousemove", x, y, "mousedown", "1")
  self:await(("viewer.ui.held == %q"):format(id))
  self:xdotool("mousemove", (self:place(id, to)), y, "mouseup", "1")
  self:await "viewer.ui.held == nil"
end

-- Closes the viewer as a user would from the terminal. Returns { status =, out =, err = }.
function Screen:quit()
  os.execute("kill " .. self.viewer)
  return self:result()
end

function Screen:result()
  local status = wait_for("the viewer's end", function() return tonumber(self.folder:read "viewer.status") end)
  return { status = status, out = self.folder:read "viewer.out", err = self.folder:read "viewer.err" }
end

function Screen:__close()
  if not self.folder:read "viewer.status" then os.execute("kill -9 " .. self.viewer) end
  os.execute("kill " .. self.server)
  wait_for("Xvfb's end", function() return self.folder:read "server.status" end)
end

return Screen
