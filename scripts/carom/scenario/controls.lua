-- The values of a run that can be changed from outside: its tweaks ("rate") and its projectiles' rules
-- ("grenade.speed", "grenade.data.damage"). Sliders, `--set` and saved values all come through here.
local args = require "carom.args"
local copy = require "carom.copy"
local native = require "carom.native"
local text = require "carom.text"
local worlds = require "carom.world"

---A rule is switched off by the string "none".
---@alias carom.Setting number|string|boolean

---@class carom.Control
---@field name string
---@field label string a tweak's name, or a rule's
---@field kind? string the projectile whose rule it is
---@field datum? string the key in that projectile's `data`, for a control that is one of those
---@field type "number"|"integer"|"boolean"|"string"
---@field min? number
---@field max? number
---@field step? number
---@field choices? carom.Setting[] the only values that it takes
---@field optional? boolean it can be "none"
---@field default? carom.Setting a tweak's

---@class carom.Controls
---@field world carom.World
---@field tweaks table<string, carom.Control>
---@field changed table<string, carom.Setting>
local Controls = {}
Controls.__index = Controls

local PLAIN_TYPES = { number = true, boolean = true, string = true }

---What every projectile has, as controls without a name of their own.
local RULES = {}
for number, field in ipairs(native.rule_fields) do
  RULES[number] = { name = field.name, type = field.type, optional = field.default == nil }
  if field.type ~= "boolean" then RULES[number].min, RULES[number].max = field.min, field.max end
end
table.insert(RULES, { name = "detection", type = "string", choices = { "countdown", "every_tick", "once" } })
table.insert(RULES, { name = "layer", type = "string" })
table.insert(RULES, { name = "color", type = "string", optional = true })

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
  local number = tonumber(value) or type(value) == "string" and tonumber((value:gsub(",", ".")))
  if not (number and math.abs(number) < math.huge) then return nil end
  if number < (control.min or number) or number > (control.max or number) then return nil end
  if control.type == "integer" then return math.tointeger(number) end
  return math.type(control.default) == "integer" and math.tointeger(number) or number
end

---@param control carom.Control
---@return string
local function describe_values(control)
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
  local value
  if control.optional and (given == "none" or given == false) then
    value = "none"
  elseif control.choices then
    value = convert_choice(control, given)
  elseif control.type == "boolean" then
    value = BOOLEANS[given]
  elseif control.type == "string" then
    value = tostring(given)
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
  local self = setmetatable({ world = world, tweaks = {}, changed = {} }, Controls)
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
    local datum = { name = "data." .. key, datum = key, type = type(data[key]), default = data[key] }
    controls[#controls + 1] = PLAIN_TYPES[datum.type] and rule_control(kind, datum) or nil
  end
  return controls
end

---Those of the projectiles that are defined by now, and the tweaks.
---@return string[]
function Controls:names()
  local names = text.sorted_keys(self.tweaks)
  for _, kind in ipairs(self:kinds()) do
    for _, control in ipairs(self:rules_of(kind)) do
      names[#names + 1] = control.name
    end
  end
  return names
end

---A rule is found even before its projectile is defined, since `setup` may yet do that.
---@param name string
---@return carom.Control?
function Controls:find(name)
  if self.tweaks[name] then return self.tweaks[name] end
  local kind = name:match("^(.+)%.data%.[^.]+$") or name:match("^(.+)%.[^.]+$")
  for _, control in ipairs(kind and self:rules_of(kind) or {}) do
    if control.name == name then return control end
  end
end

---@param name string
---@return string? problem nil if the run has such a control by now
function Controls:check_name(name)
  local names = self:names()
  for _, known in ipairs(names) do
    if known == name then return nil end
  end
  local hint = names[1] and ("did you mean '%s'?"):format(args.nearest(name, names)) or "the scenario has none"
  return ("there is no tweak or rule '%s' (%s)"):format(text.line(name), hint)
end

---@param rule string
---@param value any
---@return carom.Setting
local function setting_of(rule, value)
  if rule == "color" and type(value) == "table" then
    local red, green, blue = native.canvas.color("color", value)
    return ("#%02x%02x%02x"):format(red * 255.5 // 1, green * 255.5 // 1, blue * 255.5 // 1)
  end
  if type(value) == "table" then return table.concat(value, ",") end
  if value == nil then return "none" end
  return value
end

---The value in force.
---@param control carom.Control
---@param rules? table its projectile's, where the caller has them
---@return carom.Setting
function Controls:value(control, rules)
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
  return values
end

---@param control carom.Control
---@param value? carom.Setting
---@return any value as `world:define` takes it
local function rule_of(control, value)
  if value == "none" and control.optional then return control.label == "color" and "red" end
  if control.label ~= "layer" or value == nil then return value end
  local layers = {}
  for layer in tostring(value):gmatch("[^, ]+") do
    layers[#layers + 1] = layer
  end
  return layers
end

---@param control carom.Control
---@param value? carom.Setting
function Controls:override(control, value)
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
  if control.kind then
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
