-- The values of a run that can be changed from outside: its tweaks ("rate"), its projectiles' rules ("grenade.speed",
-- "grenade.data.damage"), its materials' numbers ("material.wood.hardness") and the wind ("wind.x"). Sliders, `--set`
-- and saved values all come through here.
local args = require "carom.args"
local arithmetic = require "carom.scenario.arithmetic"
local copy = require "carom.copy"
local curve = require "carom.scenario.curve"
local native = require "carom.native"
local text = require "carom.text"
local worlds = require "carom.world"

---A rule is switched off by the string "none". One that is a table is held as text: see curve.lua.
---@alias carom.Setting number|string|boolean

---@class carom.Control
---@field name string
---@field label string a tweak's name, or a rule's
---@field kind? string the projectile whose rule it is
---@field datum? string the key in that projectile's `data`, for a control that is one of those
---@field material? string the material whose number it is
---@field axis? "x"|"y"|"z" for a control of the wind
---@field group? string the heading that a rule stands under
---@field unit? string
---@field help? string
---@field type "number"|"integer"|"boolean"|"string"
---@field min? number
---@field max? number
---@field step? number
---@field choices? carom.Setting[] the only values that it takes
---@field columns? string[] the names of the two numbers in each row, if it takes a table too
---@field first_row? number[] of a table that is begun in the viewer
---@field aliases? table<string, string> other names for those
---@field optional? boolean it can be "none"
---@field default? carom.Setting a tweak's

---@class carom.Controls
---@field world carom.World
---@field tweaks table<string, carom.Control>
---@field changed table<string, carom.Setting>
---@field own_wind table<string, number> by axis: the scenario's wind, where a control replaces it
local Controls = {}
Controls.__index = Controls

local PLAIN_TYPES = { number = true, boolean = true, string = true }

---@param fields table[] rows of one of the engine's lists
---@return table[] rules as controls without a name of their own
local function rules_from(fields)
  local rules = {}
  for number, field in ipairs(fields) do
    local rule = copy(field)
    rule.optional, rule.default = field.default == nil, nil
    if field.type == "boolean" then rule.min, rule.max = nil, nil end
    rules[number] = rule
  end
  return rules
end

local MATERIAL_RULES, RULES = rules_from(native.material_fields), rules_from(native.rule_fields)
for _, rule in ipairs {
  { name = "drag_model", group = "Flight", follows = "ballistic_coefficient", choices = { "g1", "g7" },
    columns = { "mach", "cd" }, first_row = { 0, 0.3 },
    help = "The bullet that ballistic_coefficient compares it with: a standard one, or drag by Mach number" },
  { name = "falloff", group = "Damage", follows = "damage", optional = true,
    columns = { "distance", "share" }, first_row = { 20, 1 },
    help = "The share of its damage that is left after so many metres: linear between rows, and level beyond them" },
  { name = "detection", group = "Engine", choices = { "countdown", "every_tick" }, aliases = { once = "countdown" },
    help = "How contacts are looked for" },
  { name = "layer", group = "Engine", help = "The layers that it meets, with commas between them" },
  { name = "color", group = "Engine", optional = true, help = "Its colour in the viewer: a name, or #rrggbb" },
} do
  local place = #RULES
  for number, other in ipairs(RULES) do
    if other.name == rule.follows then place = number end
  end
  rule.type = "string"
  table.insert(RULES, place + 1, rule)
end

---@type carom.Control[]
Controls.WIND = {}
for number, axis in ipairs { "x", "y", "z" } do
  Controls.WIND[number] = {
    name = "wind." .. axis, label = "wind." .. axis, axis = axis, type = "number", min = -1000, max = 1000,
    unit = "m/s", help = ("How fast the air moves towards +%s; it acts only through drag"):format(axis:upper()),
  }
end

---@param control carom.Control
---@param value carom.Setting
---@return carom.Setting? value
local function convert_choice(control, value)
  for _, choice in ipairs(control.choices) do
    if choice == value or tostring(choice) == value or choice == tonumber(value) then return choice end
  end
end

---@param control carom.Control
---@param value carom.Setting
---@return number? value
local function convert_number(control, value)
  local number = tonumber(value) or type(value) == "string" and arithmetic(value)
  if not (number and math.abs(number) < math.huge) then return nil end
  if number < (control.min or number) or number > (control.max or number) then return nil end
  if control.type == "integer" then return math.tointeger(number) end
  return math.type(control.default) == "integer" and math.tointeger(number) or number
end

---@param control carom.Control
---@return string
local function describe_values(control)
  if control.columns then
    local others = table.concat(control.choices or { "none" }, ", ")
    return ("%s, or rows of %s with ';' between them"):format(others, table.concat(control.columns, " and "))
  end
  if control.choices then
    local words = {}
    for number, choice in ipairs(control.choices) do
      words[number] = tostring(choice)
    end
    return "one of " .. table.concat(words, ", ")
  end
  if control.type == "boolean" then return "true or false" end
  local min, max = control.min and text.number(control.min), control.max and text.number(control.max)
  return (control.type == "integer" and "a whole number" or "a number")
    .. (min and " from " .. min or "") .. (max and " up to " .. max or "") .. (control.optional and ", or none" or "")
end

local BOOLEANS = { [true] = true, ["true"] = true, on = true, [false] = false, ["false"] = false, off = false }

---Takes a value, or its text as a user types it.
---@param control carom.Control
---@param given carom.Setting
---@return carom.Setting? value
---@return string? problem
function Controls.convert(control, given)
  local rows = control.columns and curve.read(given)
  local value
  if rows then
    value = curve.write(rows)
  elseif control.optional and (given == "none" or given == false) then
    value = "none"
  elseif control.choices then
    value = convert_choice(control, (control.aliases or {})[given] or given)
  elseif control.type == "boolean" then
    value = BOOLEANS[given]
  elseif control.type == "string" then
    value = not control.columns and tostring(given) or nil
  else
    value = convert_number(control, given)
  end
  if value ~= nil then return value end
  return nil, ("'%s' must be %s, not '%s'"):format(control.name, describe_values(control), text.line(tostring(given)))
end

---@param caller string
---@param name string
---@param entry any
---@return carom.Control
local function check_tweak(caller, name, entry)
  caller = ("%s: tweak '%s'"):format(caller, name)
  if type(entry) ~= "table" then entry = { entry } end
  local default, fields = entry[1], {}
  for key, value in pairs(entry) do
    if key ~= 1 then fields[key] = value end
  end
  args.options(caller, fields, { "min", "max", "step", "choices" })
  if not PLAIN_TYPES[type(default)] then
    args.fail(caller, "it must begin with a number, a boolean or a string, as in { 5, min = 1, max = 60 }")
  end
  local control = { name = name, label = name, type = type(default), default = default }
  control.min = fields.min and args.number(caller, "min", fields.min)
  control.max = fields.max and args.number(caller, "max", fields.max, control.min)
  control.step = fields.step and args.number(caller, "step", fields.step, 1e-12)
  control.choices = fields.choices and args.typed(caller, "choices", fields.choices, "table")
  local _, problem = Controls.convert(control, default)
  if problem then args.fail(caller, problem) end
  return control
end

---Fills `world.tweaks`.
---@param caller string for messages
---@param world carom.World
---@param entries table<string, any> a scenario's `tweaks`
---@return carom.Controls
function Controls.new(caller, world, entries)
  local self = setmetatable({ world = world, tweaks = {}, changed = {}, own_wind = {} }, Controls)
  for name, entry in pairs(entries) do
    self.tweaks[name] = check_tweak(caller, args.typed(caller, "a tweak's name", name, "string"), entry)
    world.tweaks[name] = self.tweaks[name].default
  end
  return self
end

---@param kind string
---@param rule table
---@return carom.Control
local function rule_control(kind, rule)
  return setmetatable({ name = kind .. "." .. rule.name, label = rule.name, kind = kind }, { __index = rule })
end

---The projectiles that are defined by now.
---@return string[]
function Controls:kinds()
  return text.sorted_keys(worlds.state(self.world).written)
end

---A projectile's rules, and then the plain values in its `data`.
---@param kind string
---@return carom.Control[]
function Controls:rules_of(kind)
  local controls, data = {}, (worlds.state(self.world).written[kind] or {}).data or {}
  for number, rule in ipairs(RULES) do
    controls[number] = rule_control(kind, rule)
  end
  for _, key in ipairs(text.sorted_keys(data)) do
    local datum = { name = "data." .. key, datum = key, type = type(data[key]), default = data[key], group = "Data" }
    controls[#controls + 1] = PLAIN_TYPES[datum.type] and rule_control(kind, datum) or nil
  end
  return controls
end

---The materials that are described by now, and those that a body has.
---@return string[]
function Controls:materials()
  local names = copy(worlds.state(self.world).materials) --[[@as table<string, any>]]
  for _, body in ipairs(native.world_bodies(self.world)) do
    for _, name in ipairs(body.material and { body.material } or native.canvas.materials_of(body.mesh)) do
      names[name] = true
    end
  end
  return text.sorted_keys(names)
end

---@param material string
---@return carom.Control[]
function Controls.numbers_of(material)
  local controls = {}
  for number, rule in ipairs(MATERIAL_RULES) do
    local control = { name = ("material.%s.%s"):format(material, rule.name), label = rule.name, material = material }
    controls[number] = setmetatable(control, { __index = rule })
  end
  return controls
end

---The tweaks, the wind, and the controls of the projectiles and materials that there are by now.
---@return string[]
function Controls:names()
  local names = text.sorted_keys(self.tweaks)
  local function add(controls)
    for _, control in ipairs(controls) do
      names[#names + 1] = control.name
    end
  end
  for _, kind in ipairs(self:kinds()) do
    add(self:rules_of(kind))
  end
  for _, material in ipairs(self:materials()) do
    add(Controls.numbers_of(material))
  end
  add(Controls.WIND)
  return names
end

---A control is found even before its projectile or material exists, since `setup` may yet make that.
---@param name string
---@return carom.Control?
function Controls:find(name)
  if self.tweaks[name] then return self.tweaks[name] end
  local kind = name:match("^(.+)%.data%.[^.]+$") or name:match("^(.+)%.[^.]+$")
  local material = name:match("^material%.(.+)%.[^.]+$")
  local lists = { material and Controls.numbers_of(material) or Controls.WIND, kind and self:rules_of(kind) }
  for _, controls in ipairs(lists) do
    for _, control in ipairs(controls) do
      if control.name == name then return control end
    end
  end
end

---@param name string
---@return string? problem nil if the run has such a control by now
function Controls:check_name(name)
  local names = self:names()
  for _, known in ipairs(names) do
    if known == name then return nil end
  end
  return ("there is no tweak or rule '%s'%s"):format(text.line(name), args.hint(name, names))
end

---@param rule string
---@param value any
---@return carom.Setting
local function setting_of(rule, value)
  if rule == "color" and type(value) == "table" then
    local red, green, blue = native.canvas.color("color", value)
    return ("#%02x%02x%02x"):format(red * 255.5 // 1, green * 255.5 // 1, blue * 255.5 // 1)
  end
  if type(value) == "table" then return rule == "layer" and table.concat(value, ",") or curve.write(value) end
  if value == nil then return "none" end
  return value
end

---@param control carom.Control
---@param properties? table its material's
---@return carom.Setting? value nil where the material leaves it to the projectile
local function material_value(control, properties)
  local value = (properties or {})[control.label]
  if value == false and control.optional then return "none" end
  if value == nil and control.label == "hardness" then return 1 end
  return value
end

---The value in force.
---@param control carom.Control
---@param rules? table its projectile's, where the caller has them
---@return carom.Setting? value nil for a rule that a material leaves to the projectile
function Controls:value(control, rules)
  if control.axis then return self.world.wind[control.axis] end
  if control.material then
    if self.changed[control.name] ~= nil then return self.changed[control.name] end
    return material_value(control, worlds.state(self.world).materials[control.material])
  end
  if not control.kind then return self.world.tweaks[control.name] end
  rules = rules or self.world:rules(control.kind)
  if control.datum then return (rules.data or {})[control.datum] end
  return setting_of(control.label, rules[control.label])
end

---The values as the scenario gives them.
---@return table<string, carom.Setting>
function Controls:written()
  local values = {}
  for name, tweak in pairs(self.tweaks) do
    values[name] = tweak.default
  end
  for _, kind in ipairs(self:kinds()) do
    local rules = self.world:rules(worlds.state(self.world).written[kind])
    for _, control in ipairs(self:rules_of(kind)) do
      values[control.name] = self:value(control, rules)
    end
  end
  for material, properties in pairs(worlds.state(self.world).materials) do
    for _, control in ipairs(Controls.numbers_of(material)) do
      values[control.name] = material_value(control, properties)
    end
  end
  for _, control in ipairs(Controls.WIND) do
    values[control.name] = self.own_wind[control.axis] or self:value(control)
  end
  return values
end

---@param control carom.Control
---@param value? carom.Setting
---@return any value as `world:define` takes it
local function rule_of(control, value)
  if value == "none" and control.optional then return control.label == "color" and "red" end
  if control.columns then return curve.read(value) or value end
  if control.label ~= "layer" or value == nil then return value end
  local layers = {}
  for layer in tostring(value):gmatch("[^, ]+") do
    layers[#layers + 1] = layer
  end
  return layers
end

---@param axis "x"|"y"|"z"
---@param speed? number nil for the scenario's own
function Controls:set_wind(axis, speed)
  local wind, own = self.world.wind, self.own_wind[axis] or self.world.wind[axis]
  local parts = { x = wind.x, y = wind.y, z = wind.z }
  parts[axis], self.own_wind[axis] = speed or own, speed and own
  self.world.wind = native.new_vec3(parts.x, parts.y, parts.z)
end

---Puts a changed wind back, after a callback that may have written its own.
function Controls:hold_wind()
  if not next(self.own_wind) then return end
  for _, control in ipairs(Controls.WIND) do
    local speed, present = self.changed[control.name], self.world.wind[control.axis]
    if speed and speed ~= present then
      self.own_wind[control.axis] = present
      self:set_wind(control.axis, speed --[[@as number]])
    end
  end
end

---@param control carom.Control
---@param value? carom.Setting
function Controls:override(control, value)
  if control.axis then return self:set_wind(control.axis, value --[[@as number?]]) end
  if control.material then
    return worlds.override_material(self.world, control.material, control.label, rule_of(control, value))
  end
  if not control.datum then return worlds.override(self.world, control.kind, control.label, rule_of(control, value)) end
  local data = copy(self.world:rules(control.kind).data)
  if value == nil then value = control.default end
  data[control.datum] = value
  worlds.override(self.world, control.kind, "data", data)
end

---@param name string
---@param given? carom.Setting nil for the scenario's own value
---@return string? problem
function Controls:set(name, given)
  local control = self:find(name)
  if not control then return self:check_name(name) end
  local value, problem
  if given ~= nil then value, problem = Controls.convert(control, given) end
  if problem then return problem end
  if not self.tweaks[name] then
    local done, refusal = pcall(self.override, self, control, value)
    if not done then return ("'%s': %s"):format(name, (tostring(refusal):gsub("^.-world:%a+: ", ""))) end
  elseif value == nil then
    self.world.tweaks[name] = control.default
  else
    self.world.tweaks[name] = value
  end
  self.changed[name] = value
end

return Controls
