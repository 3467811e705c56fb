-- Loaded into a viewer with --require. After each frame it answers a question, if support/screen.lua has left one.
local Viewer = require "carom.viewer.viewer"
local files = require "carom.files"

local paint = Viewer.paint

function Viewer:paint()
  local smooth, question = paint(self), files.read "question"
  if question then
    os.remove "question"
    local scope = { viewer = self, session = self.session, world = self.session.run.world }
    setmetatable(scope, { __index = _G })
    local _, answer = pcall(assert(load("return " .. question, "=question", "t", scope)))
    assert(files.rewrite("answer", ("return %q"):format(answer)))
  end
  return smooth
end
