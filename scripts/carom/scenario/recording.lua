-- A journal as a file. It is data, a line for each fact, and is never executed:
--
--   carom-recording 2
--   revision 2                 of the simulation that made the hashes; version 1 has none, and means 1
--   seed 7                     the head: seed, index, scale, up, argument, setting
--   setting "grenade.speed" 20
--   tick 0                     then, in rising order, the ticks at which anything is known
--   down "mouse_left"
--   tick 1
--   hash "5c1f..."
--   end 600                    the length, whose absence shows that the file was cut short
local Journal = require "carom.scenario.journal"
local REVISION = require "carom.revision"
local canvas = require "carom.ui.canvas"
local text = require "carom.text"

local recording = {}

local VERSION = 2
local TICK_LIMIT = 100000000
local COORDINATE_LIMIT = 1e12

---@param value any
---@param min number
---@param max number
---@return boolean
local function between(value, min, max)
  return type(value) == "number" and value >= min and value <= max
end

---@type table<string, { what: string, holds: fun(value: any): boolean }>
local TYPES = {
  s = { what = "a string", holds = function(value) return type(value) == "string" end },
  v = { what = "a value", holds = function(value) return value ~= nil end },
  n = { what = "a number", holds = function(value) return between(value, -COORDINATE_LIMIT, COORDINATE_LIMIT) end },
  i = { what = "a whole number", holds = function(value) return math.type(value) == "integer" end },
  t = {
    what = ("a tick from 0 to %d"):format(TICK_LIMIT),
    holds = function(value) return math.type(value) == "integer" and between(value, 0, TICK_LIMIT) end,
  },
  p = {
    what = ("a size from 1 to %d"):format(canvas.size_limit),
    holds = function(value) return math.type(value) == "integer" and between(value, 1, canvas.size_limit) end,
  },
}

---The types of the values on each kind of line.
local HEAD = {
  seed = "i", index = "s", scale = "n", up = "s", argument = "s", setting = "sv", tick = "t", ["end"] = "t",
  revision = "i",
}
local BODY = {
  tick = "t", hash = "s", ["end"] = "t", down = "s", up = "s", mouse = "nn", centre = "", size = "pp", view = "nnnnnn",
  look = "nnn", set = "sv", unset = "s", index = "s", console = "s", stand = "nnn", fly = "",
  place = "snnn", tweak = "sv", hold = "s",
}

---@param value carom.Setting
---@return string
local function word_of(value)
  if type(value) == "string" then
    return '"' .. value:gsub('[%c"\\]', function(byte) return ("\\%02X"):format(byte:byte()) end) .. '"'
  end
  if math.type(value) ~= "float" then return tostring(value) end
  return (text.number(value --[[@as number]]):gsub("^-?%d+$", "%0.0"))
end

---@param journal carom.Journal
---@return integer[] ticks with a hash or an event, in order
local function known_ticks(journal)
  local ticks = {}
  for tick in pairs(journal.hashes) do
    ticks[#ticks + 1] = tick
  end
  for tick, events in pairs(journal.events) do
    if events[1] and not journal.hashes[tick] then ticks[#ticks + 1] = tick end
  end
  table.sort(ticks)
  return ticks
end

---@param journal carom.Journal
---@return string
function recording.encode(journal)
  local lines = { "carom-recording " .. VERSION }
  local function add(kind, ...)
    local words = { kind, ... }
    for number = 2, #words do
      words[number] = word_of(words[number])
    end
    lines[#lines + 1] = table.concat(words, " ")
  end

  add("revision", journal.revision or REVISION)
  for _, key in ipairs { "seed", "index", "scale", "up" } do
    if journal[key] then add(key, journal[key]) end
  end
  for _, argument in ipairs(journal.arguments) do
    add("argument", argument)
  end
  for _, name in ipairs(text.sorted_keys(journal.settings)) do
    add("setting", name, journal.settings[name])
  end
  for _, tick in ipairs(known_ticks(journal)) do
    add("tick", tick)
    if journal.hashes[tick] then add("hash", journal.hashes[tick]) end
    for _, event in ipairs(journal.events[tick] or {}) do
      add(table.unpack(event))
    end
  end
  add("end", journal.length)
  return table.concat(lines, "\n") .. "\n"
end

---@param line string
---@param at integer
---@return carom.Setting? value
---@return integer? next
local function read_value(line, at)
  local quoted, after = line:match('^%s+"([^"]*)"()', at)
  if quoted then return quoted:gsub("\\(%x%x)", function(code) return string.char(tonumber(code, 16)) end), after end
  local word, next_at = line:match("^%s+(%S+)()", at)
  if word == "true" or word == "false" then return word == "true", next_at end
  local number = word and tonumber(word)
  return between(number, -1.7e308, 1.7e308) and number or nil, next_at
end

---@param line string
---@param kinds table<string, string>
---@return carom.Event? fact
---@return string? problem
local function read_line(line, kinds)
  local kind, at = line:match("^%s*(%S*)()")
  if not kinds[kind] then return nil, ("unexpected '%s'"):format(text.line(kind:sub(1, 40))) end
  local fact = { kind }
  for letter in kinds[kind]:gmatch(".") do
    local value
    value, at = read_value(line, at)
    if not TYPES[letter].holds(value) then return nil, ("'%s' needs %s"):format(kind, TYPES[letter].what) end
    fact[#fact + 1] = value
  end
  if not line:find("^%s*$", at) then return nil, ("'%s' has too many values"):format(kind) end
  return fact
end

---@param journal carom.Journal
---@param fact carom.Event
local function note_head(journal, fact)
  if fact[1] == "argument" then
    table.insert(journal.arguments, fact[2])
  elseif fact[1] == "setting" then
    journal.settings[fact[2]] = fact[3]
  else
    journal[fact[1]] = fact[2]
  end
end

---@param line string the first that is not empty
---@param journal carom.Journal
---@return string? problem
local function note_version(line, journal)
  local version = tonumber(line:match("^%s*carom%-recording%s+([1-9]%d?%d?%d?)%s*$"))
  if not version then return "not a Carom recording" end
  if version > VERSION then
    return ("this is a recording of version %d, and this Carom reads up to version %d"):format(version, VERSION)
  end
  journal.revision = version == 1 and 1 or REVISION
end

---@param journal carom.Journal whose length so far is the tick that is being read
---@param fact carom.Event
---@return string? problem
local function note_body(journal, fact)
  if fact[1] == "tick" or fact[1] == "end" then
    if fact[2] < journal.length then return "the ticks are out of order" end
    journal.length = fact[2]
  elseif fact[1] == "hash" then
    journal.hashes[journal.length] = fact[2]
  else
    journal:add(journal.length, fact)
  end
end

---@param content string
---@param path string for messages
---@return carom.Journal? journal
---@return string? problem
function recording.decode(content, path)
  content = content:gsub("\r\r?\n", "\n"):gsub("\r", "\n")
  local journal, number, kinds = Journal.new {}, 0, nil
  for line in content:gmatch("[^\n]*") do
    local fact, problem
    number = number + 1
    if kinds and line:find("%S") then
      fact, problem = read_line(line, kinds)
    elseif line:find("%S") then
      kinds, problem = HEAD, note_version(line, journal)
    end
    if fact then
      if fact[1] == "tick" or fact[1] == "end" then kinds = BODY end
      problem = (kinds == BODY and note_body or note_head)(journal, fact)
    end
    if problem then return nil, ("%s:%d: %s"):format(path, number, problem) end
    if fact and fact[1] == "end" then return journal end
  end
  return nil, ("%s:%d: %s"):format(path, number, kinds and "the recording is cut short" or "not a Carom recording")
end

return recording
