-- One shot, picked out: its flight, and what the indexes do to follow it.
local Scene = require "carom.viewer.scene"
local canvas = require "carom.ui.canvas"
local draw_blast = require "carom.viewer.draw_blast"
local drawing = require "carom.viewer.draw"
local native = require "carom.native"
local trails = require "carom.viewer.trails"

---@class carom.Search
---@field body carom.Body
---@field cells table[]
---@field triangles integer[]

---@class carom.Explanation
---@field id integer the bullet's
---@field world? carom.World that the rest was worked out for
---@field tick? integer
---@field shot? carom.TrailShot nil before it is fired, and once it is forgotten
---@field path carom.Vec3[]
---@field searches carom.Search[]
---@field searched_tick? integer
---@field cell_count integer
---@field triangle_count integer
local Explanation = {}
Explanation.__index = Explanation

local CONTACTS_SHOWN, TRIANGLES_SHOWN, TICKS_BETWEEN_SEARCHES = 24, 50000, 10

---@param id integer
---@return carom.Explanation
function Explanation.new(id)
  return setmetatable({ id = id, path = {}, searches = {}, cell_count = 0, triangle_count = 0 }, Explanation)
end

---@param body carom.Body
---@param layers string[]
---@return boolean
local function is_on_any(body, layers)
  for _, layer in ipairs(body.layers) do
    for _, wanted in ipairs(layers) do
      if layer == wanted then return true end
    end
  end
  return false
end

---The path's chords, and a short step through each contact, which the bullet's centre stops short of.
---@param path carom.Vec3[]
---@param contacts carom.Contact[]
---@return carom.Vec3[][]
local function segments_of(path, contacts)
  local segments = {}
  for number = 2, #path do
    segments[number - 1] = { path[number - 1], path[number] }
  end
  for _, contact in ipairs(contacts) do
    table.insert(segments, { contact.point + contact.normal * 1e-3, contact.point - contact.normal * 1e-3 })
  end
  return segments
end

---What the body's index visits and tests for a raycast along each segment, each thing once.
---@param body carom.Body
---@param segments carom.Vec3[][]
---@return carom.Search
local function search_along(body, segments)
  local search, seen, tested, min, max = { body = body, cells = {}, triangles = {} }, {}, 0, body.mesh:bounds()
  local function keep(list, key, item)
    list[#list + 1], seen[key] = not seen[key] and item or nil, true
  end
  for _, segment in ipairs(segments) do
    local from, to = native.scene.to_body(body, segment[1]), native.scene.to_body(body, segment[2])
    if tested < 4 * TRIANGLES_SHOWN and native.geom.segment_box(from, to, min, max) then
      local trace = body.index:trace(from, to)
      for _, cell in ipairs(trace.cells) do
        keep(search.cells, tostring(cell.min) .. tostring(cell.max), cell)
      end
      for _, triangle in ipairs(trace.triangles) do
        keep(search.triangles, triangle, triangle)
      end
      tested = tested + #trace.triangles
    end
  end
  return search
end

function Explanation:search()
  self.searches, self.cell_count, self.triangle_count, self.searched_tick = {}, 0, 0, self.tick
  if not self.shot then return end
  local segments = segments_of(self.path, self.shot.contacts)
  for _, body in ipairs(native.world_bodies(self.world)) do
    local search = is_on_any(body, self.shot.layers) and search_along(body, segments)
    if search and #search.cells + #search.triangles > 0 then
      table.insert(self.searches, search)
      self.cell_count, self.triangle_count = self.cell_count + #search.cells, self.triangle_count + #search.triangles
    end
  end
end

---@param world carom.World
---@param paused boolean
function Explanation:update(world, paused)
  local was_over = self.world == world and self.shot and self.shot.reason
  if not was_over and (self.world ~= world or self.tick ~= world.tick) then
    if self.world ~= world then self.searched_tick = nil end
    self.world, self.tick = world, world.tick
    self.shot, self.path = trails.shot(world, self.id, CONTACTS_SHOWN), trails.path(world, self.id)
  end
  local lag = self.searched_tick and self.tick - self.searched_tick or math.huge
  if lag >= TICKS_BETWEEN_SEARCHES or lag > 0 and (paused or was_over) then self:search() end
end

---Contacts that follow each other closely on the screen share one label, such as "4-9".
---@param draw carom.Draw
---@param contacts carom.Contact[]
local function label_contacts(draw, contacts)
  local first = 1
  while contacts[first] do
    local last, x, y = first, canvas.project(draw, contacts[first].point)
    while x and contacts[last + 1] do
      local next_x, next_y = canvas.project(draw, contacts[last + 1].point)
      if not next_x or math.abs(next_x - x) > 44 or math.abs(next_y - y) > 22 then break end
      last = last + 1
    end
    draw:label(contacts[first].point, last > first and first .. "-" .. last or first, "white")
    first = last + 1
  end
end

---@param draw carom.Draw
function Explanation:draw(draw)
  if not self.shot then return end
  for _, search in ipairs(self.triangle_count <= TRIANGLES_SHOWN and self.searches or {}) do
    native.scene.draw_within(draw, search.body)
    drawing.search(draw, search.body.mesh, search)
  end
  for _, contact in ipairs(self.shot.contacts) do
    if contact.body then
      native.scene.draw_within(draw, contact.body)
      canvas.faces(draw, contact.body.mesh, { contact.triangle }, "#ff8c1a90", "orange")
    end
  end
  native.scene.draw_within(draw, nil)

  local width = Scene.line_width(draw)
  canvas.set_pen(draw, width, true)
  draw:path(self.path, "#e640c860")
  canvas.set_pen(draw, width * 1.8)
  draw:path(self.path, "magenta")
  canvas.set_pen(draw, width)
  for _, contact in ipairs(self.shot.contacts) do
    draw:point(contact.point, "magenta")
    if contact.response == "pierce" and contact.exit then draw:point(contact.exit, "orange") end
  end
  label_contacts(draw, self.shot.contacts)
  if self.shot.blast then draw_blast(draw, self.shot.blast, true) end
end

---@param contact carom.Hit
---@return string what it met
function Explanation.name_of(contact)
  local name = contact.object or (contact.body or contact.actor or {}).name
  name = name or contact.actor and "an actor" or "triangle " .. contact.triangle
  if contact.part then name = name .. ", " .. contact.part end
  return contact.material and ("%s (%s)"):format(name, contact.material) or name
end

---@param contact carom.Contact
---@return number degrees to the surface
function Explanation.angle_of(contact)
  return math.deg(math.asin(math.min(1, math.abs(contact.arrival:normalized():dot(contact.normal)))))
end

return Explanation
