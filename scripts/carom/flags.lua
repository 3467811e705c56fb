-- The one parser of command-line flags, and the help text that goes with it.
local args = require "carom.args"
local failure = require "carom.failure"

local flags = {}

---Turns a flag's text into its value, or returns nil and what was expected: "a whole number".
---@alias carom.FlagParser fun(text: string): any, string?

---@class carom.Flag
---@field name string without its dashes. Its value is found under this name, with "_" for "-".
---@field help? string a flag without it is left out of the help
---@field value? string what the help calls its value; a flag without it is a switch
---@field parse? carom.FlagParser
---@field default? any
---@field repeatable? boolean its value is then a list, empty when the flag is not given

---@param min integer
---@param max? integer
---@return carom.FlagParser
function flags.integer(min, max)
  return function(text)
    local value = math.tointeger(tonumber(text))
    if value and value >= min and value <= (max or math.maxinteger) then return value end
    if max then return nil, ("a whole number from %d to %d"):format(min, max) end
    return nil, min == math.mininteger and "a whole number" or ("a whole number, %d or more"):format(min)
  end
end

---@type carom.FlagParser
function flags.positive_number(text)
  local value = tonumber(text)
  if value and value > 0 and value < math.huge then return value end
  return nil, "a number above zero"
end

---@param choices string[]
---@return carom.FlagParser
function flags.choice(choices)
  return function(text)
    for _, choice in ipairs(choices) do
      if text == choice then return text end
    end
    return nil, "one of " .. table.concat(choices, ", ")
  end
end

---@param known carom.Flag[]
---@param word string as typed
---@return carom.Flag
local function find(known, word)
  local names = {}
  for _, flag in ipairs(known) do
    if word == "--" .. flag.name then return flag end
    if flag.help then names[#names + 1] = "--" .. flag.name end
  end
  return failure.unless(nil, ("unknown flag '%s'%s"):format(word, args.hint(word, names)))
end

---@param flag carom.Flag
---@param text string?
---@return any
local function value_of(flag, text)
  if not flag.value then return failure.unless(not text, ("--%s takes no value"):format(flag.name)) end
  text = failure.unless(text, ("--%s needs a value: --%s %s"):format(flag.name, flag.name, flag.value))
  if not flag.parse then return text end
  local value, expected = flag.parse(text)
  if value == nil then failure.refuse(("--%s must be %s, not '%s'"):format(flag.name, expected, text)) end
  return value
end

---@param flag carom.Flag
---@return string
local function key_of(flag)
  return (flag.name:gsub("-", "_"))
end

---Takes `--name value` and `--name=value`, before or after the operands.
---@param known carom.Flag[]
---@param words string[]
---@return table<string, any> options
---@return string[] operands
---@return string[] passed the words after `--`
function flags.parse(known, words)
  local options, operands, rest = {}, {}, table.move(words, 1, #words, 1, {})
  for _, flag in ipairs(known) do
    options[key_of(flag)] = flag.repeatable and {} or flag.default
  end
  while #rest > 0 do
    local word = table.remove(rest, 1)
    if word == "--" then break end
    if word:find("^%-.") then
      local name, text = word:match("^(.-)=(.*)$")
      local flag = find(known, word == "-h" and "--help" or name or word)
      local value = value_of(flag, text or flag.value and table.remove(rest, 1))
      if flag.repeatable then
        table.insert(options[key_of(flag)], value)
      else
        options[key_of(flag)] = value
      end
    else
      operands[#operands + 1] = word
    end
  end
  return options, operands, rest
end

---@param known carom.Flag[]
---@return string lines one for each flag
function flags.help(known)
  local lines = {}
  for _, flag in ipairs(known) do
    if flag.help then
      local form = ("--%s %s"):format(flag.name, flag.value or "")
      local default = flag.default and (" (default %s)"):format(flag.default) or ""
      lines[#lines + 1] = ("  %-26s %s%s"):format(form, flag.help, default)
    end
  end
  return table.concat(lines, "\n")
end

return flags
