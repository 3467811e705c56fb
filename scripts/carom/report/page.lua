-- A report as one HTML page, with no script and nothing to fetch. Text goes in through `Page:add`, which escapes it.
local audit = require "carom.audit"
local files = require "carom.files"
local photo = require "carom.report.photo"
local plans = require "carom.report.plan"
local plot = require "carom.plot"
local progress = require "carom.maps.progress"
local studies = require "carom.report.study"
local style = require "carom.report.style"
local text = require "carom.text"

---@class carom.Page
---@field parts string[]
---@field study carom.Study
---@field plans table<carom.Study, carom.Plan>
---@field photos integer how many it holds so far
local Page = {}
Page.__index = Page

local page = {}

local FORMAT_VERSION = 1

---Pictures are most of a page's size, so later findings of a kind are only listed.
local MOST_PHOTOS, CARDS_OF_A_KIND = 80, { error = 12, warning = 4 }

local PLAN_PIXELS, CLOSE_UP_PIXELS = { paired = 560, single = 760, wide = 1100 }, 250

---@param template string HTML, in which each `%s` takes an argument as text
function Page:add(template, ...)
  local values = { ... }
  for number, value in ipairs(values) do
    values[number] = type(value) == "string" and text.xml(value) or value
  end
  self:add_markup(template:format(table.unpack(values)))
end

---@param html string
function Page:add_markup(html)
  self.parts[#self.parts + 1] = html
end

---@param findings carom.Finding[]
---@return string
function page.totals(findings)
  local counts = { error = 0, warning = 0 }
  for _, finding in ipairs(findings) do
    counts[finding.severity] = counts[finding.severity] + 1
  end
  return audit.counted(counts.error, "error") .. ", " .. audit.counted(counts.warning, "warning")
end

---A plan of each storey, with the marks that lie on it.
---@param marks carom.Mark[]
---@param values? number[]
---@param most? number
function Page:add_storeys(marks, values, most)
  local plan = self.plans[self.study]
  local is_wide = plan.frame.width > 1.6 * plan.frame.height
  local layout = is_wide and "wide" or plan.storeys[2] and "paired" or "single"
  self:add('<div class="figures %s">', layout)
  for number, storey in ipairs(plan.storeys) do
    local own = {}
    for _, mark in ipairs(marks) do
      own[#own + 1] = plan:storey_at(mark.position) == number and mark or nil
    end
    local options = { marks = own, values = values, most = most, pixels = PLAN_PIXELS[layout] }
    self:add_markup("<figure>" .. plan:draw(number, options))
    self:add("<figcaption>Storey %d: floors at %.1f to %.1f m</figcaption></figure>", number, storey.low, storey.high)
  end
  self:add "</div>"
end

---@param marks carom.Mark[]
---@param values number[] for each spot
---@param show fun(value: number): string
---@param most? number the greatest of the values, if left out
function Page:add_heat_map(marks, values, show, most)
  if not most then
    most = 0
    for _, value in ipairs(values) do
      most = math.max(most, value)
    end
  end
  local stops = {}
  for stop = 0, 8 do
    stops[stop + 1] = plot.heat_color(stop / 8)
  end
  self:add('<div class="key">%s<i style="background: linear-gradient(to right, %s)"></i>%s</div>',
    show(0), table.concat(stops, ", "), show(most))
  self:add_storeys(marks, values, most)
end

---A photograph of a place, beside a plan of it.
---@param study carom.Study
---@param position carom.Vec3
---@param marks carom.Mark[] the last is the place's own
function Page:add_pictures(study, position, marks)
  local plan, path = self.plans[study], marks[#marks].path
  local around = { position }
  for _, mark in ipairs(marks) do
    for _, point in ipairs(mark.path or {}) do
      around[#around + 1] = plan:shows(point) and point or nil
    end
  end
  self:add '<div class="pictures">'
  if self.photos < MOST_PHOTOS then
    self.photos = self.photos + 1
    progress.show(("Taking picture %d"):format(self.photos))
    self:add('<img alt="The place, as a player sees it" src="%s">', photo.of(study, position, path))
  end
  self:add_markup(plan:draw(plan:storey_at(position), { marks = marks, around = around, pixels = CLOSE_UP_PIXELS }))
  self:add "</div>"
end

---@param landmarks carom.Landmark[]
---@param class "spawn"|"objective"
---@param marks? carom.Mark[]
---@return carom.Mark[] marks with theirs added
local function landmark_marks(landmarks, class, marks)
  marks = marks or {}
  for number, landmark in ipairs(landmarks) do
    local label = (class == "spawn" and "S" or "O") .. number
    marks[#marks + 1] = { class = class, position = landmark.position, label = label, hint = landmark.name }
  end
  return marks
end

function Page:add_plans()
  local study, marks = self.study, {}
  self:add '<h2 id="plans">Plans</h2><p class="dim">The floor that a player can reach, seen from above.'
  self:add '-Z is at the top, and higher floor is lighter. Point at a mark for its name.</p><p class="dim">'
  self:add '<span class="badge spawn">S</span> spawn <span class="badge objective">O</span> objective'
  self:add '<span class="badge pickup">&nbsp;</span> pickup <span class="badge error">1</span> error'
  self:add '<span class="badge warning">2</span> warning</p>'
  for _, marker in ipairs(study.level:markers "pickup") do
    marks[#marks + 1] = { class = "pickup", position = marker.position, hint = marker.name }
  end
  for number = #study.audit.findings, 1, -1 do
    local finding = study.audit.findings[number]
    marks[#marks + 1] = {
      class = finding.severity, position = finding.position, label = number < 100 and tostring(number) or nil,
      hint = audit.KIND_BY_NAME[finding.kind].title, link = "finding-" .. number,
    }
  end
  self:add_storeys(landmark_marks(study.objectives, "objective", landmark_marks(study.spawns, "spawn", marks)))
end

---@param kind carom.FindingKind
function Page:add_findings_of(kind)
  local count, listed = 0, {}
  for number, finding in ipairs(self.study.audit.findings) do
    if finding.kind == kind.name then
      count = count + 1
      if count == 1 then self:add('<h3>%s</h3><div class="figures">', kind.title) end
      if count > CARDS_OF_A_KIND[finding.severity] then
        listed[#listed + 1] = number
      else
        self:add('<div class="card" id="finding-%d"><span class="badge %s">%d</span> %s', number, finding.severity,
          number, audit.headline(finding))
        local path = finding.path or finding.from and { finding.from, finding.to }
        self:add_pictures(self.study, finding.position,
          { { class = finding.severity, position = finding.position, path = path } })
        self:add "</div>"
      end
    end
  end
  if count > 0 then self:add "</div>" end
  for _, number in ipairs(listed) do
    local finding = self.study.audit.findings[number]
    self:add('<p id="finding-%d"><span class="badge %s">%d</span> %s</p>', number, finding.severity, number,
      audit.headline(finding))
  end
end

---@param title string
---@param findings carom.Finding[]
function Page:add_finding_list(title, findings)
  if findings[1] then self:add("<h3>%s</h3>", title) end
  for _, finding in ipairs(findings) do
    local kind = audit.KIND_BY_NAME[finding.kind].title:match "^[^:]*"
    self:add('<p><span class="badge %s">%s</span> %s: %s <span class="dim">%s</span></p>', finding.severity,
      finding.severity, kind, audit.headline(finding), finding.reason or "")
  end
end

function Page:add_findings()
  local result = self.study.audit
  self:add('<h2 id="findings">Findings</h2><p>%s.</p>', page.totals(result.findings))
  for _, kind in ipairs(audit.KINDS) do
    self:add_findings_of(kind)
  end
  self:add_finding_list("Accepted by the map file", result.accepted)
  if result.unsearched[1] then self:add "<h3>Not searched, since no player or shot gets there</h3>" end
  for _, room in ipairs(result.unsearched) do
    self:add("<p>%d m² of floor %s</p>", room.area, audit.whereabouts(room))
  end
  for _, note in ipairs(result.notes) do
    self:add('<p class="dim">Note: %s</p>', note)
  end
end

---@param seconds number|false|nil
---@return string
local function shown(seconds)
  return seconds and ("%.1f"):format(seconds) or "no route"
end

---@param row integer
---@param column integer
---@param old? carom.Study
function Page:add_time(row, column, old)
  local study, time = self.study, self.study.times[row][column]
  local is_best = time ~= false
  for _, times in ipairs(study.times) do
    is_best = is_best and (not times[column] or times[column] >= time)
  end
  self:add('<td class="%s">%s', is_best and "best" or time and "" or "none", shown(time))
  local before = old and studies.time_between(old, study.spawns[row].name, study.objectives[column].name)
  if before ~= nil and shown(before) ~= shown(time) then
    local is_sooner = (time or math.huge) < (before or math.huge)
    self:add('<small class="%s">was %s</small>', is_sooner and "opened" or "closed", shown(before))
  end
  self:add "</td>"
end

---Spawns that share a name are a team, whose soonest times say whether the level is fair.
function Page:add_soonest_of_teams()
  local study, teams = self.study, {}
  for row, spawn in ipairs(study.spawns) do
    local name = spawn.target.name
    teams[name] = teams[name] or { size = 0 }
    teams[name].size = teams[name].size + 1
    for column, time in ipairs(study.times[row]) do
      teams[name][column] = time and math.min(time, teams[name][column] or time) or teams[name][column]
    end
  end
  for _, name in ipairs(text.sorted_keys(teams)) do
    if teams[name].size > 1 then
      self:add('<tr class="team"><th scope="row">Soonest of %d %s</th>', teams[name].size, name)
      for column in ipairs(study.objectives) do
        self:add("<td>%s</td>", shown(teams[name][column]))
      end
      self:add "</tr>"
    end
  end
end

---@param old? carom.Study
function Page:add_times(old)
  local study = self.study
  self:add '<h2 id="times">Times</h2>'
  if not study.spawns[1] then return self:add "<p>The map has no spawn to time a route from.</p>" end
  self:add('<p class="dim">Seconds from each spawn to each objective, at %.3g m/s. The soonest is in bold.</p>',
    study.level.player.speed)
  self:add '<div class="scroll"><table><tr><td></td>'
  for number, objective in ipairs(study.objectives) do
    self:add('<th scope="col">%s <span class="badge objective">O%d</span></th>', objective.name, number)
  end
  self:add "</tr>"
  self:add_soonest_of_teams()
  for row, spawn in ipairs(study.spawns) do
    self:add('<tr><th scope="row"><span class="badge spawn">S%d</span> %s</th>', row, spawn.name)
    for column in ipairs(study.objectives) do
      self:add_time(row, column, old)
    end
    self:add "</tr>"
  end
  self:add "</table></div>"
end

---@param share number
---@return string
local function percent(share)
  return ("%.0f%%"):format(100 * share)
end

function Page:add_heat_maps()
  local study, times, shooters = self.study, {}, {}
  for number, spot in ipairs(study.spots) do
    times[number] = spot.time
  end
  self:add '<h2 id="arrival">Arrival time</h2><p class="dim">How soon a player from the nearest spawn can be there.</p>'
  self:add_heat_map(landmark_marks(study.spawns, "spawn"), times, function(time) return ("%.1f s"):format(time) end)
  self:add '<h2 id="exposure">Exposure</h2><p class="dim">How much of the reachable floor has a clear shot at the chest'
  self:add "of a player who stands there.</p>"
  self:add_heat_map({}, study.exposure, percent)
  for number, eye in ipairs(study.shooters) do
    shooters[number] = { class = "shooter", position = eye, label = tostring(number), hint = "shooter " .. number }
  end
  for _, weapon in ipairs(study.weapons) do
    self:add('<h3>Exposure to %s</h3><p class="dim">How many of the %d numbered shooters can hit a player who stands'
      .. " there, bounces, pierces and blasts included.</p>", weapon.kind, #shooters)
    self:add_heat_map(shooters, studies.spread(study.targets, weapon.shares), percent, 1)
  end
end

---@param change carom.Change
function Page:add_change(change)
  local class = change.is_opened and "opened" or "closed"
  self:add('<div class="card"><span class="badge %s">%s</span> <b>%s</b><br>%s', class,
    change.is_opened and "Opened" or "Closed", change.title, change.detail)
  local marks = { change.former and { class = "former", path = change.former } }
  marks[#marks + 1] = change.spots and { class = "patch " .. class, dots = change.spots }
  marks[#marks + 1] = { class = class, position = change.position, path = change.path }
  self:add_pictures(change.study, change.position, marks)
  self:add("<pre>%s</pre></div>", change.code)
end

---@param changes carom.Changes
function Page:add_changes(changes)
  self:add('<h2 id="changes">Changes since %s</h2>', changes.old.subject.path)
  if not (changes.list[1] or changes.added[1] or changes.gone[1]) then
    return self:add "<p>No route, floor, sight line or shot was found to have opened or closed.</p>"
  end
  self:add '<p class="dim">What has opened is shown in the new version, and what has closed in the old, each with'
  self:add 'the Lua that plays it there. A dashed line is the route in the other version.</p><div class="figures">'
  for _, change in ipairs(changes.list) do
    self:add_change(change)
  end
  self:add "</div>"
  self:add_finding_list("New findings", changes.added)
  self:add_finding_list("Findings that are gone", changes.gone)
end

---@param changes? carom.Changes
function Page:add_heading(changes)
  local study, subject, player = self.study, self.study.subject, self.study.level.player
  self:add '<!DOCTYPE html>\n<html lang="en"><head><meta charset="utf-8">'
  self:add '<meta name="viewport" content="width=device-width, initial-scale=1">'
  self:add('<meta name="generator" content="Carom %s"><meta name="carom-report" content="%d">',
    require "carom.version", FORMAT_VERSION)
  self:add("<title>%s: Carom report</title>", files.name_of(subject.path))
  self:add_markup("<style>\n" .. style .. "</style></head><body>")
  self:add("<h1>%s</h1>", files.name_of(subject.path))
  if subject.settings[1] then self:add("<p>With %s</p>", table.concat(subject.settings, ", ")) end
  local floor = study.audit.area and #study.spots * study.audit.area.spacing ^ 2 or 0
  self:add("<p>%s. %s and about %.0f m² of reachable floor, for a player %.3g m wide and %.3g m tall.</p>",
    page.totals(study.audit.findings), audit.counted(#study.spawns, "spawn"), floor, 2 * player.radius, player.height)
  self:add(changes and '<nav><a href="#changes">Changes</a>' or "<nav>")
  if study.spots[1] then self:add '<a href="#plans">Plans</a>' end
  self:add '<a href="#findings">Findings</a><a href="#times">Times</a>'
  if study.spots[1] then self:add '<a href="#arrival">Arrival time</a><a href="#exposure">Exposure</a>' end
  self:add "</nav>"
end

---@param study carom.Study
---@param changes? carom.Changes
---@return string html
function page.render(study, changes)
  local self = setmetatable({ parts = {}, study = study, plans = {}, photos = 0 }, Page)
  self.plans[study] = plans.new(study, "now")
  self:add_heading(changes)
  self:add_markup(self.plans[study]:definitions())
  if changes then
    self.plans[changes.old] = plans.new(changes.old, "old")
    self:add_markup(self.plans[changes.old]:definitions())
    self:add_changes(changes)
  end
  if study.spots[1] then self:add_plans() end
  self:add_findings()
  self:add_times(changes and changes.old)
  if study.spots[1] then self:add_heat_maps() end
  self:add "</body></html>\n"
  return table.concat(self.parts, "\n")
end

return page
