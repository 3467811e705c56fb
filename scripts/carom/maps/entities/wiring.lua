-- What sets off what. Entities and their behaviours become devices, joined by their outputs and their teams, and each
-- device learns which touches lead to it.

---An entity that does something.
---@class carom.Device
---@field entity carom.LoadedEntity
---@field does carom.Behaviour
---@field id integer of its state, in `world.data.entities`
---@field team carom.Device[] those that are set off together, itself among them
---@field outputs { device: carom.Device?, entity: carom.LoadedEntity, delay: number, removes: boolean? }[]
---@field senses_touch boolean whether an actor in its volumes sets it off
---@field needs integer how many times it must be set off before it acts
---@field causes { device: carom.Device, delay: number }[] each device whose touch leads to it
---@field seconds number that it takes to move
---@field volumes carom.Volume[]

local wiring = {}

---Past this, a map's wiring is no designer's, and following it would take too long.
local STEP_LIMIT = 2000000

---@return fun(steps: integer)
local function new_budget()
  local spent = 0
  return function(steps)
    spent = spent + steps
    if spent > STEP_LIMIT then error(("its entities' wiring passes the limit of %d steps"):format(STEP_LIMIT), 0) end
  end
end

---@param a carom.Device
---@param b carom.Device
local function join(a, b)
  if a.team == b.team then return end
  local kept, lost = a.team, b.team
  if #kept < #lost then kept, lost = lost, kept end
  for _, device in ipairs(lost) do
    device.team, kept[#kept + 1] = kept, device
  end
end

---@param a carom.Entity
---@param b carom.Entity
---@return boolean
local function touches(a, b)
  local gap, other_gap = a.min - b.max, b.min - a.max
  return math.max(gap.x, gap.y, gap.z, other_gap.x, other_gap.y, other_gap.z) <= a.unit / 8
end

---@param devices carom.Device[]
---@param spend fun(steps: integer)
local function form_teams(devices, spend)
  local by_name, by_touch = {}, {}
  for _, device in ipairs(devices) do
    local team = device.does.team
    if team == true then
      by_touch[#by_touch + 1] = device
    elseif team then
      local key = ("%p %s"):format(device.entity.source, team)
      by_name[key] = by_name[key] or device
      join(by_name[key], device)
    end
  end
  table.sort(by_touch, function(a, b)
    return a.entity.min.x < b.entity.min.x or (a.entity.min.x == b.entity.min.x and a.id < b.id)
  end)
  for at, device in ipairs(by_touch) do
    for later = at + 1, #by_touch do
      local other = by_touch[later]
      if other.entity.min.x > device.entity.max.x + device.entity.unit then break end
      spend(1)
      if touches(device.entity, other.entity) then join(device, other) end
    end
  end
end

---Every device that `starts` lead to, with the delay by the first way that is found.
---@param starts carom.Device[]
---@param passes fun(device: carom.Device): boolean whether one signal gets it to act
---@param spend fun(steps: integer)
---@return carom.Device[] reached
---@return table<carom.Device, number> delays
local function follow(starts, passes, spend)
  local reached, delays = {}, {}
  local function reach(device, delay)
    if not device or delays[device] or not passes(device) then return end
    for _, member in ipairs(device.team) do
      reached[#reached + 1], delays[member] = member, delay
    end
  end
  for _, device in ipairs(starts) do
    reach(device, 0)
  end
  for _, device in ipairs(reached) do
    spend(1 + #device.outputs)
    local delay = delays[device] + (device.does.fires_on_arrival and device.seconds or 0)
    for _, output in ipairs(device.outputs) do
      if not output.removes then reach(output.device, delay + output.delay) end
    end
  end
  return reached, delays
end

---One remote leaf makes its whole team remote.
---@param devices carom.Device[]
local function choose_sensors(devices)
  local is_remote = {}
  for _, device in ipairs(devices) do
    is_remote[device.team] = is_remote[device.team] or device.does.is_remote
  end
  for _, device in ipairs(devices) do
    device.senses_touch = device.does.touch and not is_remote[device.team] or false
  end
end

---What waits for something that is not modelled, such as a monster's death, is a lock, and locks are open: the door
---yields to a touch, the lift is not held, and a counter counts only what can happen.
---@param devices carom.Device[]
---@param is_called table<carom.Entity, boolean> whether any entity names it
---@param spend fun(steps: integer)
local function open_locks(devices, is_called, spend)
  local starts, callers, is_released = {}, {}, {}
  for _, device in ipairs(devices) do
    if device.senses_touch or device.does.shot or device.does.at_start then starts[#starts + 1] = device end
  end
  local working, is_working = follow(starts, function() return true end, spend)
  for _, device in ipairs(working) do
    for _, output in ipairs(device.outputs) do
      local repeats = not device.does.once and (device.does.wait or not device.does.travel)
      callers[output.entity] = (callers[output.entity] or 0) + (repeats and math.huge or 1)
    end
  end
  for _, device in ipairs(devices) do
    local does, entity = device.does, device.entity
    device.needs = math.max(math.min(does.count or 1, callers[entity] or 1), 1)
    if does.travel and not callers[entity] then does.is_held = false end
    local is_door = (does.travel or does.turn_deg) and not does.starts_away
    is_released[device.team] = is_released[device.team] or (is_door and is_called[entity] and not is_working[device])
  end
  for _, device in ipairs(devices) do
    if is_released[device.team] and device.does.touch then device.senses_touch = true end
  end
end

---@param devices carom.Device[] each has its `entity`, `does`, `id` and `seconds`
---@param entities carom.LoadedEntity[]
---@param directory carom.Directory
function wiring.connect(devices, entities, directory)
  local device_of, is_called, spend = {}, {}, new_budget()
  for _, device in ipairs(devices) do
    device_of[device.entity], device.team, device.outputs, device.causes = device, { device }, {}, {}
  end
  for _, entity in ipairs(entities) do
    local device = device_of[entity]
    for _, output in ipairs(device and device.does.fires or entity:outputs()) do
      for _, target in ipairs(directory:find(entity, output.name)) do
        spend(1)
        is_called[target] = is_called[target] or not output.removes
        local wire = { device = device_of[target], entity = target, delay = output.delay, removes = output.removes }
        if device and device.does.fires then table.insert(device.outputs, wire) end
      end
    end
  end
  form_teams(devices, spend)
  choose_sensors(devices)
  open_locks(devices, is_called, spend)
  for _, sensor in ipairs(devices) do
    local reached, delays = follow({ sensor.senses_touch and sensor or nil }, function(device)
      return device.needs == 1
    end, spend)
    for _, device in ipairs(reached) do
      table.insert(device.causes, { device = sensor, delay = delays[device] })
    end
  end
end

return wiring
