local api = require "support.api"
local carom = require "carom"
local files = require "carom.files"
local shell = require "support.shell"
local sorted_keys = require("carom.text").sorted_keys

local function names_of(list, pattern)
  local names = {}
  for _, item in ipairs(list) do
    local name = item.name:match(pattern or ".*")
    if name then names[name] = true end
  end
  return sorted_keys(names)
end

-- An object's __index keeps its methods and its fields in upvalues (see engine/lua/support/object.c).
local function members_of(object)
  local index = debug.getmetatable(object).__index
  return sorted_keys((select(2, debug.getupvalue(index, 2)))), sorted_keys((select(2, debug.getupvalue(index, 3))))
end

describe("the definitions in scripts/types", function()
  it("name exactly the functions of the module", function()
    local found, declared = {}, {}
    local function collect(prefix, module)
      for key, value in pairs(module) do
        if type(value) == "table" then collect(prefix .. key .. ".", value) else found[prefix .. key] = true end
      end
    end
    collect("carom.", carom)
    for _, definition in ipairs(api.definitions) do
      if definition.kind == "function" and not definition.owner then declared[definition.name] = true end
    end
    assert.are.same(found, declared)
  end)

  it("name exactly the methods and fields of each kind of object", function()
    for class, sample in pairs(api.samples()) do
      local declared = names_of(api.methods_of(class), ":(.*)")
      if type(sample) == "userdata" then
        local methods, fields = members_of(sample)
        assert.are.same(methods, declared, class)
        assert.are.same(fields, names_of(api.fields_of(class)), class)
      end
      for _, name in ipairs(declared) do
        assert.are.equal("function", type(sample[name]), class .. ":" .. name)
      end
    end
  end)

  it("declare every field of the tables that come back", function()
    local samples = api.samples()
    local world, index, shot = samples["carom.World"], samples["carom.Index"], { position = { 0, 1, 0 } }
    shot.direction = { 0, -1, 0 }
    for _, case in ipairs {
      { "carom.Hit", world:sweep({ 0, 0.1, 0 }, { 0, -1, 0 }, 0.5) },
      { "carom.Hit", world:predict({}, shot).hits[1] },
      { "carom.Prediction", world:predict({}, shot) },
      { "carom.Rules", world:rules "ball" },
      { "carom.WorldStats", world:stats() },
      { api.by_name["index:stats"].results[1].type, index:stats() },
      { api.by_name["index:trace"].results[1].type, index:trace({ 0, 1, 0 }, { 0, -1, 0 }) },
    } do
      local declared = " " .. table.concat(names_of(api.fields_of(case[1])), " ") .. " "
      for key in pairs(case[2]) do
        assert.matches(" " .. key .. " ", declared, case[1])
      end
    end
  end)

  it("describe every name", function()
    for _, definition in ipairs(api.definitions) do
      assert.is_true(definition.text ~= "" or api.by_name[definition.name] ~= definition, definition.name)
    end
  end)

  it("are what the reference page says", function()
    local folder <close> = shell.folder()
    assert.are.equal("", folder:carom(shell.root .. "/scripts/tools/reference.lua", "--", "page.md").err)
    local is_current = folder:read "page.md" == files.read(shell.root .. "/docs/reference.md")
    assert.is_true(is_current, "docs/reference.md is out of date: run 'make reference'")
  end)
end)
