-- The scenario that `carom MAP` runs: walk from the spawn marker or fly over the map, and shoot at it.
local camera = require "carom.scenario.camera"
local copy = require "carom.copy"
local native = require "carom.native"

local vec3, direction = native.new_vec3, native.direction

local tour = {}

local WEAPONS = { "rifle", "grenade", "ricochet" }

---The actor's option that each tweak stands for.
local PLAYER_TWEAKS = {
  walk_speed = "speed", jump_speed = "jump_speed", player_radius = "radius", player_height = "height",
  step_height = "step_height", max_slope_deg = "max_slope_deg",
}

local EYE_SHARE = 1.6 / 1.8
local FAR = 1e6

---@param markers carom.Marker[]
---@return carom.Marker?
function tour.find_spawn(markers)
  local found
  for _, marker in ipairs(markers) do
    if marker.name == "info_player_start" then return marker end
    found = found or marker.kind == "spawn" and marker
  end
  return found or nil
end

---The map's own player, as the tweaks have changed it. Sizes that do not go together give way to the height.
---@param world carom.World
---@return carom.ActorOptions
function tour.player_options(world)
  local options = copy(world.data.map_player)
  for name, option in pairs(PLAYER_TWEAKS) do
    options[option] = world.tweaks[name]
  end
  options.name, options.radius = "player", math.min(options.radius, options.height / 2)
  options.step_height = math.min(options.step_height, options.height)
  return options
end

---@param player carom.Actor
---@return carom.Vec3
local function eye_of(player)
  return player.position + vec3(0, player.height * EYE_SHARE, 0)
end

---Puts the player on their feet there.
---@param world carom.World
---@param feet carom.Vec3
function tour.stand(world, feet)
  local data, view, forward = world.data, world.camera, camera.axes(world.camera)
  data.home = feet
  data.player = data.player or world:actor(tour.player_options(world))
  data.player:place(feet)
  view.mode, view.position, view.target = "look", eye_of(data.player), eye_of(data.player) + forward
end

---An actor's size is fixed, so a tweak of it puts another in the player's place.
---@param world carom.World
local function refit_player(world)
  local player, options = world.data.player, tour.player_options(world)
  for _, option in pairs(PLAYER_TWEAKS) do
    if player[option] ~= options[option] then
      options.position, options.yaw_deg = player.position, player.yaw_deg
      player:remove()
      world.data.player = world:actor(options)
      return
    end
  end
end

---@param world carom.World
function tour.fly(world)
  if world.data.player then world.data.player:remove() end
  world.data.player, world.data.yaw_deg, world.camera.mode = nil, nil, "fly"
end

---@param world carom.World
---@return carom.Vec3? feet nil while flying
function tour.where(world)
  return world.data.player and world.data.player.position
end

---The events that bring a new run to where this one is: the player's place, and the weapon in hand.
---@param world carom.World
---@return carom.Event[]
function tour.resume_events(world)
  local feet = tour.where(world)
  local events = { feet and { "stand", feet:unpack() } or { "fly" } }
  for number, weapon in ipairs(WEAPONS) do
    local key = tostring(number)
    if weapon == world.tweaks.weapon then events[2], events[3] = { "down", key }, { "up", key } end
  end
  return events
end

---Makes the map's own player the default of the tweaks that describe one.
---@param controls carom.Controls
---@param map carom.Map
function tour.adopt_player(controls, map)
  for name, option in pairs(PLAYER_TWEAKS) do
    local tweak, value = controls.tweaks[name], map.player[option]
    if value then
      tweak.default, tweak.min, tweak.max = value, math.min(tweak.min, value), math.max(tweak.max, value)
      controls.world.tweaks[name] = controls.changed[name] or value
    end
  end
end

---@param world carom.World
---@param input carom.Input
local function walk_or_fly(world, input)
  if world.data.player then return tour.fly(world) end
  local aimed = world:raycast(input.eye, input.eye + input.aim * FAR, { layer = "ground", backfaces = false })
  local floor = world:ground(aimed and aimed.point + aimed.normal * 0.5 or input.eye)
  if floor then tour.stand(world, floor.point) end
end

---@param input carom.Input
---@param less string
---@param more string
---@return integer
local function axis(input, less, more)
  return (input:down(more) and 1 or 0) - (input:down(less) and 1 or 0)
end

---A teleporter or a turning deck turns the player, and the view goes along.
---@param world carom.World
---@param player carom.Actor
local function turn_with_player(world, player)
  local turn = player.yaw_deg - (world.data.yaw_deg or player.yaw_deg)
  if turn == 0 then return end
  local view = world.camera
  view.target = view.position + native.import.rotate(view.target - view.position, vec3(0, turn, 0))
end

---@param world carom.World
---@param input carom.Input
local function walk(world, input)
  refit_player(world)
  local player = world.data.player
  turn_with_player(world, player)
  local forward, right = camera.axes(world.camera)
  local ahead = player.swimming and forward or vec3(right.z, 0, -right.x)
  local heading = right * axis(input, "a", "d") + ahead * axis(input, "s", "w")
  if player.swimming then heading = heading + vec3(0, axis(input, "c", "space"), 0) end
  player:turn(native.import.yaw_from_right(right))
  world.data.yaw_deg = player.yaw_deg
  player:move(heading:normalized() * player.speed * (input:down("left shift") and 2 or 1))
  if input:down("space") and player.grounded then player:jump(player.jump_speed) end
  if player.position.y < world.data.abyss then player:place(world.data.home) end
  world.camera.position, world.camera.target = eye_of(player), eye_of(player) + forward
end

---The muzzle is off to one side, so that the trail is not seen end on, and points at what the cursor is over.
---@param world carom.World
---@param input carom.Input
local function shoot(world, input)
  local player, _, right, up = world.data.player, camera.axes(world.camera)
  local aimed = world:raycast(input.eye, input.eye + input.aim * FAR, { ignore = player })
  local muzzle = input.eye + (input.aim * 0.3 + right * 0.12 - up * 0.12)
  local toward = aimed and aimed.distance > 1 and aimed.point - muzzle or input.aim
  world:fire(world.tweaks.weapon, { position = muzzle, direction = toward, eye = input.eye, owner = player })
end

---The box of the middle nine tenths of a sample of the map's corners.
---@param bodies carom.Body[]
---@return carom.Vec3? min nil if there are too few to tell
---@return carom.Vec3? max
local function detailed_part(bodies)
  local total, next_sample, xs, ys, zs = 0, 1, {}, {}, {}
  for _, body in ipairs(bodies) do
    total = total + body.mesh:triangle_count()
  end
  for _, body in ipairs(bodies) do
    while next_sample <= body.mesh:triangle_count() do
      xs[#xs + 1], ys[#ys + 1], zs[#zs + 1] = native.scene.from_body(body, (body.mesh:triangle(next_sample))):unpack()
      next_sample = next_sample + total // 1000 + 1
    end
    next_sample = next_sample - body.mesh:triangle_count()
  end
  if #xs < 200 then return nil end
  for _, coordinates in ipairs { xs, ys, zs } do
    table.sort(coordinates)
  end
  local low, high = #xs // 20, #xs - #xs // 20
  return vec3(xs[low], ys[low], zs[low]), vec3(xs[high], ys[high], zs[high])
end

---A town on a vast plain would be a speck if all of the plain were shown.
---@param world carom.World
---@param map carom.Map
local function frame_detail(world, map)
  local min, max = detailed_part(map.bodies)
  local whole_min, whole_max = native.scene.bounds(world)
  if not (min and max) or min:distance(max) * 5 > whole_min:distance(whole_max) then return end
  local pose = camera.framing(min:lerp(max, -0.15), min:lerp(max, 1.15), world.camera.fov_deg)
  world.camera.position, world.camera.target = pose.position, pose.target
end

---@param world carom.World
---@param map carom.Map
local function setup(world, map)
  local spawn = tour.find_spawn(map.markers)
  world.data.map_player = map.player
  world.data.abyss = (native.scene.bounds(world) or vec3()).y - 50
  if not spawn then return frame_detail(world, map) end
  world.camera.target = world.camera.position + direction(spawn.yaw_deg or 0, 0)
  world.data.player = world:spawn(spawn, tour.player_options(world))
  tour.stand(world, spawn.position)
end

---@param world carom.World
---@param input carom.Input
local function tick(world, input)
  for number, weapon in ipairs(WEAPONS) do
    if input:pressed(tostring(number)) then world.tweaks.weapon = weapon end
  end
  if input:pressed("mouse_left") then shoot(world, input) end
  if input:pressed("tab") then return walk_or_fly(world, input) end
  if world.data.player then walk(world, input) end
end

---@param world carom.World
---@param draw carom.Draw
---@param input carom.Input
local function draw_hints(world, draw, input)
  local player = world.data.player
  draw:text(12, 12, ("Click: fire the %s    1 2 3: weapon"):format(world.tweaks.weapon), "white")
  local moving = player and player.swimming and "W A S D: swim    Space, C: up, down" or "W A S D, Space: walk"
  draw:text(12, 36, player and moving .. "    Tab: fly    Esc: free the mouse"
    or "W A S D Q E, right button: fly    Tab: walk from the cursor", "white")
  local aimed = world:raycast(input.eye, input.eye + input.aim * FAR, { ignore = player })
  if aimed and aimed.body then
    local names = { aimed.object or aimed.body.name or "triangle " .. aimed.triangle, aimed.material }
    draw:text(12, 60, ("%s, %.1f m away"):format(table.concat(names, ", "), aimed.distance), "#b9d4ff")
  end
  if player and player.blocked_by then draw:text(12, 84, "Blocked: " .. player.blocked_by.reason, "#ffb347") end
end

---@param name string the map's file name
---@return carom.Scenario
function tour.scenario(name)
  return {
    map = name,
    projectiles = {
      rifle = { speed = 200, gravity_scale = 0, damage = 30, color = "red" },
      grenade = {
        speed = 15, radius = 0.08, bounciness = 0.5, friction = 0.3, lifetime = 5, blast_radius = 4, blast_damage = 100,
        color = "green",
      },
      ricochet = { speed = 60, gravity_scale = 0, bounciness = 0.9, max_bounces = 6, damage = 20, color = "blue" },
    },
    tweaks = {
      weapon = { WEAPONS[1], choices = WEAPONS },
      walk_speed = { 5, min = 0, max = 50 },
      jump_speed = { 5, min = 0, max = 20 },
      player_radius = { 0.4, min = 0.05, max = 2 },
      player_height = { 1.8, min = 0.2, max = 5 },
      step_height = { 0.3, min = 0, max = 2 },
      max_slope_deg = { 45, min = 0, max = 89 },
    },
    setup = setup,
    tick = tick,
    draw = draw_hints,
  }
end

return tour
