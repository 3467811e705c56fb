-- Plans of a level, as SVG. They are seen from above with -Z at the top, and their unit is the spacing of the spots.
-- Each storey's floor and walls are written once, and every plan refers to them.
local areas = require "carom.audit.area"
local plot = require "carom.plot"
local storeys = require "carom.report.storeys"
local text = require "carom.text"

---@class carom.Plan
---@field id string begins the names of its definitions in the page
---@field storeys carom.Storey[]
---@field spots carom.Spot[]
---@field spacing number
---@field headroom number
---@field frame carom.PlanFrame around all of the storeys
local Plan = {}
Plan.__index = Plan

---@alias carom.PlanFrame { x: number, y: number, width: number, height: number }

---Something drawn over the floor: a dot at a `position`, a line along a `path`, or both.
---@class carom.Mark
---@field class string
---@field position? carom.Vec3
---@field label? string at most three characters, in the dot
---@field hint? string shown while the pointer is over it
---@field link? string an id in the page
---@field path? carom.Vec3[]
---@field dots? { position: carom.Vec3 }[] a patch of floor

local plans = {}

local SHADES, MOST_DOTS = 16, 1500

---@param points carom.Vec3[]
---@param spacing number
---@param least number metres across
---@return carom.PlanFrame
local function frame_around(points, spacing, least)
  local left, top, right, bottom = math.huge, math.huge, -math.huge, -math.huge
  for _, point in ipairs(points) do
    left, right = math.min(left, point.x), math.max(right, point.x)
    top, bottom = math.min(top, point.z), math.max(bottom, point.z)
  end
  local margin = 0.1 * math.max(right - left, bottom - top) + 2 * spacing
  local width, height = math.max(right - left + margin, least), math.max(bottom - top + margin, least)
  width, height = math.max(width, height * 0.75), math.max(height, width * 0.4)
  return {
    x = (left + right - width) / 2 / spacing, y = (top + bottom - height) / 2 / spacing,
    width = width / spacing, height = height / spacing,
  }
end

---@param study carom.Study
---@param id string
---@return carom.Plan
function plans.new(study, id)
  local area, points = study.audit.area, {}
  local self = { id = id, storeys = storeys.of(study.level, area), spots = study.spots }
  self.spacing, self.headroom = area and area.spacing or 1, study.level.player.height
  for number, spot in ipairs(study.spots) do
    points[number] = spot.position
  end
  self.frame = frame_around(points, self.spacing, 4)
  return setmetatable(self, Plan)
end

---One path for each colour, made of runs of squares along the rows.
---@param storey carom.Storey
---@param color_of fun(spot: integer): string
---@return string
local function squares(storey, color_of)
  local keys, runs, paths = {}, {}, {}
  for key in next, storey.cells do
    keys[#keys + 1] = key
  end
  table.sort(keys)
  local first = 1
  for at, key in ipairs(keys) do
    local color = color_of(storey.cells[key])
    if keys[at + 1] ~= key + 1 or color_of(storey.cells[key + 1]) ~= color then
      local column, row = storeys.square(keys[first])
      runs[color] = runs[color] or {}
      table.insert(runs[color], ("M%d %dh%d"):format(column, row, at - first + 1))
      first = at + 1
    end
  end
  for number, color in ipairs(text.sorted_keys(runs)) do
    paths[number] = ('<path stroke="%s" d="%s"/>'):format(color, table.concat(runs[color]))
  end
  return ('<g class="squares" transform="translate(-.5 0)">%s</g>'):format(table.concat(paths))
end

---@param points carom.Vec3[]
---@return string data for a path
function Plan:line(points)
  local steps = {}
  for _, point in ipairs(points) do
    local step = ("%.1f %.1f"):format(point.x / self.spacing, point.z / self.spacing)
    if step ~= steps[#steps] then steps[#steps + 1] = step end
  end
  return "M" .. table.concat(steps, " ")
end

---@return string svg that must be in the page once, and shows nothing itself
function Plan:definitions()
  local parts = {}
  for number, storey in ipairs(self.storeys) do
    local walls, rise = {}, math.max(storey.high - storey.low, self.headroom)
    for at, wall in ipairs(storey.walls) do
      walls[at] = self:line(wall)
    end
    local floor = squares(storey, function(spot)
      local step = math.floor(8 * (self.spots[spot].position.y - storey.low) / rise)
      return ("#%02x%02x%02x"):format(188 + 6 * step, 198 + 5 * step, 214 + 3 * step)
    end)
    parts[number] = ('<g id="%s-floor-%d">%s</g><path id="%s-walls-%d" class="walls" d="%s"/>'):format(
      self.id, number, floor, self.id, number, table.concat(walls))
  end
  return ('<svg class="definitions" aria-hidden="true"><defs>%s</defs></svg>'):format(table.concat(parts, "\n"))
end

---@param point carom.Vec3
---@return boolean
function Plan:shows(point)
  local x, y = point.x / self.spacing - self.frame.x, point.z / self.spacing - self.frame.y
  return x >= 0 and y >= 0 and x <= self.frame.width and y <= self.frame.height
end

---The storey that a point belongs to: the highest that begins below it.
---@param point carom.Vec3
---@return integer
function Plan:storey_at(point)
  local found = 1
  for number, storey in ipairs(self.storeys) do
    if storey.low <= point.y + 0.05 * self.headroom then found = number end
  end
  return found
end

---@param mark carom.Mark
---@param unit number about a pixel
---@return string
function Plan:draw_mark(mark, unit)
  local parts = { mark.hint and ("<title>%s</title>"):format(text.xml(mark.hint)) or "" }
  if mark.path then parts[#parts + 1] = ('<path d="%s"/>'):format(self:line(mark.path)) end
  if mark.dots then
    local dots = {}
    for number, dot in ipairs(areas.sample_of(mark.dots, MOST_DOTS)) do
      dots[number] = self:line { dot.position } .. "h0"
    end
    parts[#parts + 1] = ('<path d="%s"/>'):format(table.concat(dots))
  end
  if mark.position then
    local x, y = mark.position.x / self.spacing, mark.position.z / self.spacing
    local label = mark.label and ('<text y="3.5">%s</text>'):format(text.xml(mark.label)) or ""
    parts[#parts + 1] = ('<g transform="translate(%.1f %.1f) scale(%.4g)"><circle r="%d"/>%s</g>'):format(
      x, y, unit, mark.label and 9 or 4, label)
  end
  local group = ('<g class="mark %s">%s</g>'):format(mark.class, table.concat(parts))
  return mark.link and ('<a href="#%s">%s</a>'):format(mark.link, group) or group
end

---A bar of 1, 2 or 5 times a power of ten metres.
---@param frame carom.PlanFrame
---@param unit number
---@return string
function Plan:scale_bar(frame, unit)
  local most = frame.width * self.spacing / 5
  local power = 10 ^ math.floor(math.log(most, 10))
  local metres = power * (most >= 5 * power and 5 or most >= 2 * power and 2 or 1)
  return ('<g class="scale" transform="translate(%.1f %.1f) scale(%.4g)"><path d="M0 -4v4h%.1fv-4"/>'
    .. '<text x="4" y="-5">%g m</text></g>'):format(
    frame.x + 8 * unit, frame.y + frame.height - 8 * unit, unit, metres / self.spacing / unit, metres)
end

---@class carom.PlanOptions
---@field marks? carom.Mark[]
---@field values? number[] for each spot; they colour the floor
---@field most? number the value that takes the lightest colour
---@field around? carom.Vec3[] shows only the part around these points
---@field pixels number about how wide it will be

---The storeys below are drawn faintly, so that a storey can be placed.
---@param number integer of a storey
---@param options carom.PlanOptions
---@return string svg
function Plan:draw(number, options)
  if not self.storeys[number] then return "" end
  local frame = options.around and frame_around(options.around, self.spacing, 10 * self.headroom) or self.frame
  local unit, parts = math.max(frame.width, frame.height) / options.pixels, {}
  for other = 1, #self.storeys do
    parts[#parts + 1] = other ~= number and ('<use href="#%s-floor-%d" class="faint"/>'):format(self.id, other) or nil
  end
  local values, most = options.values, math.max(options.most or 1, 1e-9)
  local colors = {}
  for shade = 0, SHADES do
    colors[shade] = plot.heat_color(shade / SHADES)
  end
  parts[#parts + 1] = values
      and squares(self.storeys[number], function(spot)
        return colors[math.floor(SHADES * math.min(values[spot] / most, 1) + 0.5)]
      end)
    or ('<use href="#%s-floor-%d"/>'):format(self.id, number)
  parts[#parts + 1] = ('<use href="#%s-walls-%d"/>'):format(self.id, number)
  for _, mark in ipairs(options.marks or {}) do
    parts[#parts + 1] = self:draw_mark(mark, unit)
  end
  return ('<svg class="plan" role="img" viewBox="%.1f %.1f %.1f %.1f">%s%s</svg>'):format(
    frame.x, frame.y, frame.width, frame.height, table.concat(parts), self:scale_bar(frame, unit))
end

return plans
