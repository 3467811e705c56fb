-- What doors, lifts, teleporters and jump pads do, as plain data. Their behaviour is a script's, which `world:reach`
-- cannot see into, so each one says here what it will do to an actor.
local mechanisms = {}

---@class carom.Trigger
---@field volume carom.Volume An actor sets it off by touching this.
---@field delay? number Seconds from the touch until the body starts to move.

---A door, a lift or a button. Once set off, it moves in a straight line from `rest` to `away`, waits, and returns.
---@class carom.Mover
---@field kind "mover"
---@field body carom.Body
---@field rest carom.Vec3 The body's position while nothing has set it off.
---@field away carom.Vec3
---@field speed number
---@field wait? number Seconds that it stays away after the last touch of a trigger. Without this it stays for good.
---@field triggers carom.Trigger[] Any one of them sets it off. With none it never moves.
---@field seconds? number That it takes one way, in place of `speed`.
---@field turn_deg? carom.Vec3 How far it turns on its way, as a vector along an axis through the body's pivot.
---@field rotation_deg? carom.Vec3 The body's at rest. If left out, it is the one that it has when it is described.
---@field is_turned? boolean That rotation is the one at the far end of its turn instead. It turns only one way.
---@field turns_away? boolean It turns backwards if that takes it away from the actor that sets it off.
---@field is_held? boolean It starts at `away`, and its triggers do nothing until it has been released.
---@field released_by? carom.Trigger[]

---Does `actor:place(to)` to an actor that enters the volume.
---@class carom.Teleporter
---@field kind "teleporter"
---@field volume carom.Volume
---@field to carom.Vec3
---@field velocity? carom.Vec3 What it then gives to `actor:launch`.

---Does `actor:launch(velocity)` to an actor, on each tick that it touches the volume.
---@class carom.Pad
---@field kind "pad"
---@field volume carom.Volume
---@field velocity carom.Vec3
---@field gravity? number What the velocity is meant for. Under another it is scaled to give the same arc.

---A volume that kills, such as lava. No route touches it.
---@class carom.Hazard
---@field kind "hazard"
---@field volume carom.Volume

---@alias carom.Mechanism carom.Mover | carom.Teleporter | carom.Pad | carom.Hazard

---@type table<carom.World, carom.Mechanism[]>
local described = setmetatable({}, { __mode = "k" })

---Those of a world, in the order in which they were described.
---@param world carom.World
---@return carom.Mechanism[]
function mechanisms.of(world)
  described[world] = described[world] or {}
  return described[world]
end

---The table is kept and not copied, so triggers may be added to it later.
---@param world carom.World
---@param mechanism carom.Mechanism
function mechanisms.describe(world, mechanism)
  if mechanism.turn_deg then mechanism.rotation_deg = mechanism.rotation_deg or mechanism.body.rotation_deg end
  table.insert(mechanisms.of(world), mechanism)
end

return mechanisms
