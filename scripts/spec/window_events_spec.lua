local Screen = require "support.screen"
local range = require "support.range_scenario"
local shell = require "support.shell"

local HELD = "table.concat(require('carom.text').sorted_keys(session.run.input.held), ' ')"

-- X11's numbers for the keys in those places of a US keyboard.
local PLACES = { ["1"] = 10, q = 24, w = 25, e = 26, r = 27, y = 29, a = 38, s = 39, d = 40, [";"] = 47, z = 52 }

local function set_layout(screen, layout)
  assert.are.equal(0, screen.folder:shell(screen.display .. " setxkbmap " .. layout).status)
end

describe("the window #window", function()
  it("names the movement keys and the digits by their place, and other keys by their letter", function()
    local folder <close> = shell.folder(range.files())
    local screen <close> = Screen.open(folder, "range.lua")
    for layout, names in pairs {
      fr = { w = "w", a = "a", q = "q", z = "z", [";"] = "m", ["1"] = "1" },
      ru = { w = "w ц", s = "s ы", r = "r к" },
      de = { y = "z", d = "d" },
    } do
      screen:xdotool("key", "shift")
      set_layout(screen, layout)
      for place, name in pairs(names) do
        screen:xdotool("keydown", tostring(PLACES[place]))
        screen:await(HELD .. ' ~= ""')
        assert.are.equal(name, screen:ask(HELD):gsub("^& ", ""), layout)
        screen:xdotool("keyup", tostring(PLACES[place]))
        screen:await(HELD .. ' == ""')
      end
    end
  end)

  it("lets go of keys and buttons when it loses focus, and stands still while it is off the screen", function()
    local folder <close> = shell.folder(range.files())
    local screen <close> = Screen.open(folder, "range.lua")
    screen:xdotool("mousemove", "500", "300", "keydown", "x", "mousedown", "1")
    screen:await(HELD .. ' == "mouse_left x"')
    screen:xdotool("search", "--maxdepth", "0", "--name", "", "windowfocus")
    screen:await(HELD .. ' == ""')
    local tick = screen:ask "world.tick"
    screen:xdotool("search", "--name", "Carom", "windowunmap", "sleep", "2", "windowmap")
    assert.is_true(screen:ask "world.tick" < tick + 90)
  end)

  it("keeps what was recorded before a restart, and the rest when its terminal closes", function()
    local folder <close> = shell.folder(range.files())
    local screen <close> = Screen.open(folder, "range.lua", "--record", "play.rec")
    screen:key "space"
    screen:await "#world:bullets() == 1"
    screen:key "F4"
    screen:await "#world:bullets() == 0"
    screen:key "x"
    screen:await "world.tick > 30"
    os.execute("kill -HUP " .. screen.viewer)
    assert.matches("are kept in play.take1.rec", screen:result().err, 1, true)
    assert.matches('down "x"', folder:read "play.rec")
    assert.matches("\nbullets: 1\n", folder:carom("range.lua", "--headless", "--replay", "play.take1.rec").out)
  end)
end)

describe("a file that is dropped on the window", function()
  it("takes the place of the one on show, unless it cannot be opened", function()
    local folder <close> = shell.folder(range.files())
    local driver, titles, left = require("support.driver").open(folder:path "range.lua", 64, 64), {}, 0
    local events = {
      { kind = "drop", text = folder:write("broken.lua", "return {") },
      { kind = "drop", text = folder:path "range.obj" },
      { kind = "quit" },
    }
    local opened = setmetatable({
      next_event = function() return table.remove(events, 1) end,
      size = function() return 64, 64 end,
      set_title = function(_, title) titles[#titles + 1] = title end,
    }, { __index = function() return function() end end })
    require("carom.viewer.window").run(opened, driver.viewer, function() left = left + 1 end)
    assert.are.same({ { "range.obj - Carom" }, 1 }, { titles, left })
    assert.matches("broken.lua:1:", driver.said[1], 1, true)
  end)
end)
