-- carom report: one page on a map or a scenario. report/ holds its parts.
local changes = require "carom.report.changes"
local failure = require "carom.failure"
local files = require "carom.files"
local page = require "carom.report.page"
local progress = require "carom.maps.progress"
local study = require "carom.report.study"
local subjects = require "carom.report.subject"
local text = require "carom.text"
local trial = require "carom.lab.trial"

---@param path string
---@return string
local function default_page(path)
  return files.name_of(path):gsub("%.lua$", ""):gsub("(.)%.%w+$", "%1") .. ".html"
end

---@param invocation carom.Invocation
---@return carom.Subject
---@return carom.Subject? old
local function load_subjects(invocation)
  local options = invocation.options
  local _ <close> = trial.prepare(options, false)
  local launch = trial.launch(invocation, {}, options.seed)
  local subject = subjects.load(invocation.operands[1], launch)
  launch.set = {}
  return subject, options.against and subjects.load(options.against, launch)
end

---@type carom.Command
return {
  summary = "Write a page on a map or a scenario: plans, findings, times and exposure.",
  usage = "FILE [-- ARGS]",
  operands = { min = 1, max = 1 },
  takes_passed = true,
  runs_required = true,
  flags = trial.with_launch_flags {
    { name = "out", value = "PAGE.html", help = "where to write it; by default here, named after FILE" },
    { name = "against", value = "OLD", help = "show what changed since this map or scenario, which takes no --set" },
  },
  run = function(invocation)
    local out = invocation.options.out or default_page(invocation.operands[1])
    local subject, old = load_subjects(invocation)
    failure.unless(files.check_outputs { ["--out"] = out })

    local now = study.of(subject)
    local html = page.render(now, old and changes.between(study.basics_of(old), now))
    progress.clear()
    trial.write(out, html)
    io.stdout:write(("%s: %s\n"):format(text.line(out), page.totals(now.audit.findings)))
  end,
}
