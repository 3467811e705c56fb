-- Reads the LuaLS definitions in scripts/types/, as far as they use LuaLS's syntax.
local files = require "carom.files"
local system = require "carom.system"

---A parameter, a result or a field.
---@class carom.Slot
---@field name string
---@field type string
---@field optional boolean
---@field text string

---@class carom.Definition
---@field kind "function"|"class"|"alias"
---@field name string a function's is as it is called: "world:fire"
---@field area string the file's name, without ".lua"
---@field text string
---@field slots carom.Slot[] a function's parameters, or a class's fields
---@field results carom.Slot[]
---@field type? string what an alias stands for
---@field parent? string the class that a class extends
---@field owner? string the class that a method belongs to

---Splits off the type that the text begins with. Spaces belong to it within brackets, and after `:` and `|`.
---@param text string
---@return string type
---@return string rest
local function take_type(text)
  local depth = 0
  for at, char in text:gmatch "()(.)" do
    depth = depth + (char:find "[({<[]" and 1 or char:find "[)}>%]]" and -1 or 0)
    if char == " " and depth == 0 and not text:sub(at - 1, at - 1):find "[:|,]" then
      return text:sub(1, at - 1), text:sub(at + 1)
    end
  end
  return text, ""
end

---@param text string after `@param` or `@field`
---@return carom.Slot
local function slot_of(text)
  local name, mark, rest = text:match "^([^%s?]+)(%??) (.*)$"
  local type_text, words = take_type(rest)
  return { name = name, optional = mark == "?", type = type_text, text = words }
end

---@param definition carom.Definition
---@param tag string
---@param text string
---@return { text: string }? continued what a plain comment line after this one adds to
local function apply_tag(definition, tag, text)
  if tag == "class" then
    definition.kind, definition.name, definition.parent = "class", text:match "^([%w_.]+):? ?(.*)$"
    if definition.parent == "" then definition.parent = nil end
  elseif tag == "alias" then
    definition.kind, definition.name, definition.type = "alias", text:match "^(%S+) ?(.*)$"
  elseif tag == "param" or tag == "field" then
    table.insert(definition.slots, slot_of(text))
    return definition.slots[#definition.slots]
  elseif tag == "return" then
    local type_text, rest = take_type(text)
    local name, words = rest:match "^([%w_]*)[ #]*(.*)$"
    table.insert(definition.results, { type = type_text, name = name, text = words, optional = false })
    return definition.results[#definition.results]
  end
end

---@param block string the lines between two empty ones
---@param area string
---@param classes table<string, string> the class that each of the file's variables stands for
---@return carom.Definition?
local function parse_block(block, area, classes)
  local definition = { area = area, text = "", slots = {}, results = {} }
  local continued = definition ---@type { text: string }
  for line in block:gmatch "[^\n]+" do
    local tag, text = line:match "^%-%-%-@(%a+) ?(.*)$"
    if tag then
      continued = apply_tag(definition, tag, text) or definition
    elseif line:find "^%-%-%-" then
      continued.text = (continued.text .. " " .. line:sub(4)):gsub("^ ", "")
    elseif line:find "^function " then
      definition.kind, definition.name = "function", line:match "^function ([%w_.:]+)"
      definition.owner = classes[definition.name:match "^(.*):"]
    elseif line:find "^local " then
      classes[line:match "^local ([%w_]+)"] = definition.name
    end
  end
  return definition.kind and definition or nil
end

---A class that several files add to is listed once, where it is described.
---@param folder string
---@return carom.Definition[] definitions in the order of files and lines
---@return table<string, carom.Definition> by_name
return function(folder)
  local definitions, by_name, names = {}, {}, assert(system.list(folder))
  table.sort(names)
  for _, name in ipairs(names) do
    local classes = {}
    for block in (assert(files.read(files.join(folder, name))) .. "\n\n"):gmatch "(.-)\n\n" do
      local definition = parse_block(block, (name:gsub("%.lua$", "")), classes)
      if definition and (definition.kind ~= "class" or definition.text ~= "" or definition.slots[1]) then
        definitions[#definitions + 1] = definition
        by_name[definition.name] = by_name[definition.name] or definition
      end
    end
  end
  return definitions, by_name
end
