---@meta

---@class carom
local carom = {}

---What a scenario's file returns. Every field may be left out.
---@class carom.Scenario
---@field map? string a map file or a mesh file, relative to the scenario
---@field world? carom.WorldOptions the options of `carom.world`
---@field projectiles? table<string, carom.Rules> defined before `setup`; every rule gets a control and a `--set` name
---@field tweaks? table<string, carom.Tweak> the scenario's own controls, read as `world.tweaks.NAME`
---@field camera? carom.CameraOptions where to look from; without a position, all of the world is shown
---@field setup? fun(world: carom.World, map: carom.Map) runs once
---@field tick? fun(world: carom.World, input: carom.Input) runs before each step
---@field draw? fun(world: carom.World, draw: carom.Draw, input: carom.Input) runs on each frame, also while paused

---A value with a control: `{ 5, min = 1, max = 60, step = 1 }`, `{ true }` or `{ "xz", choices = { "full", "xz" } }`.
---@class carom.Tweak
---@field [1] number|boolean|string its default
---@field min? number the least that it takes
---@field max? number the most that it takes
---@field step? number what its slider moves by
---@field choices? (number|string)[] the only values that it takes

---A scenario's camera.
---@class carom.CameraOptions
---@field position? carom.Vector the eye
---@field target? carom.Vector what it looks at
---@field fov_deg? number from the top of the picture to the bottom: 60
---@field ortho? boolean true for no perspective; the target's plane then looks as it would with it
---@field mode? "fly"|"look"|"fixed" the user flies it; the mouse turns it and the script places it; or neither

---What `world.camera` holds. Every field can be written.
---@class carom.Camera
---@field position carom.Vec3 the eye. In "look" mode, moving it alone moves the target along.
---@field target carom.Vec3 what it looks at
---@field fov_deg number from the top of the picture to the bottom
---@field ortho boolean true for no perspective
---@field mode "fly"|"look"|"fixed" who steers it

---How `carom.scenario` departs from the file.
---@class carom.ScenarioOptions
---@field seed? integer the world's seed, and `math.random`'s
---@field index? string the world's index
---@field set? table<string, number|string|boolean> tweaks and rules, as `{ rate = 5, ["grenade.speed"] = 20 }`
---@field scale? number multiplies the map's size
---@field up? "y"|"z" the map's up axis
---@field replay? string a recording, whose settings and input the steps then follow
---@field replay_console? boolean also runs the recording's console lines, which are Lua: false
---@field saved? boolean whether the values saved from the viewer are used: true, unless there is a `replay`
---@field trace? carom.TraceOptions steps until the scenario has fired this shot and it has ended

---Sets up a scenario, or a map, without a window. The world's `step` runs the scenario's `tick`. Values that were
---saved from the viewer are picked up, with a line on standard error.
---@param path string
---@param options? carom.ScenarioOptions
---@return carom.World world
---@return carom.Trace? shot the one that `trace` names
function carom.scenario(path, options) end

---A shot that a scenario fires. It is an error if there is none such.
---@class carom.TraceOptions
---@field kind? string its projectile; nil for one that was fired with a table of rules
---@field tick integer how many ticks were done when it was fired
---@field number? integer which of that kind, where the tick has several: 1
---@field ticks? integer the most that it is followed for: 600

---What became of a shot.
---@class carom.Trace
---@field velocity carom.Vec3 as it was fired
---@field hits carom.Hit[] each also has `response`, and the bullet's `velocity` before and `departure` after
---@field position carom.Vec3 where it ended, or is now
---@field age number seconds
---@field reason? string why it ended

---The keyboard and the mouse. Keys have SDL's names in lower case: `"w"`, `"space"`, `"left shift"`. The buttons are
---`"mouse_left"`, `"mouse_right"` and `"mouse_middle"`. W, A, S, D, Q, E and the digits are the keys in those places
---of a US keyboard, whatever the layout, and so is any letter on a layout that has no Latin ones.
---@class carom.Input
---@field mouse { x: number, y: number } pixels from the top left; the centre when it is captured or there is no window
---@field eye carom.Vec3 where the line of sight through the cursor begins
---@field aim carom.Vec3 its unit direction
local input = {}

---Whether the key is held.
---@param key string
---@return boolean
function input:down(key) end

---Whether the key has just gone down: true for one tick.
---@param key string
---@return boolean
function input:pressed(key) end
