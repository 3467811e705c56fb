-- Rollback, as networked games do it. Two peers each run the whole match, and get each other's input some ticks late.
-- Each guesses that the other does what it last did. When the truth arrives and differs, it restores the snapshot of
-- that tick and steps forward again. Both end on one hash.
local carom = require "carom"

local DELAY, TICKS = 6, 600

---@alias example.Input { walk: integer, fires: boolean }

---What a player really does. It stands for the keyboard.
---@param player integer
---@param tick integer
---@return example.Input
local function input_of(player, tick)
  return { walk = (tick // (17 + 6 * player)) % 3 - 1, fires = tick % (20 + 9 * player) == 0 }
end

---All that the match keeps is in the world or in `data` tables, so a snapshot holds it.
---@return carom.World
local function new_match()
  local world = carom.world { seed = 7 }
  world:add(carom.mesh.box { min = { -20, -1, -20 }, max = { 20, 0, 20 } })
  world:define("rocket", { speed = 25, spread_deg = 3, blast_radius = 4, blast_damage = 20, blast_push = 3 })
  for player = 1, 2 do
    world:actor {
      position = { 0, 0, 18 - 12 * player },
      data = { health = 1000 },
      on_hit = function(actor, _, hit) actor.data.health = actor.data.health - hit.damage end,
    }
  end
  return world
end

---@param world carom.World
---@param inputs example.Input[] by player
local function play_tick(world, inputs)
  local actors = world:actors()
  for player, actor in ipairs(actors) do
    actor:move { 4 * inputs[player].walk, 0, 0 }
    local muzzle = actor.position + { 0, 1.5, 0 }
    local direction = inputs[player].fires and world:aim("rocket", muzzle, actors[3 - player].position)
    if direction then world:fire("rocket", { position = muzzle, direction = direction, owner = actor }) end
  end
  world:step()
end

---@class example.Peer
---@field player integer
---@field world carom.World
---@field saved table<integer, carom.Snapshot> as each tick began that may yet be played again
---@field remote table<integer, example.Input> the other's input for those ticks, known or guessed
---@field rollbacks integer

---@param peer example.Peer
---@param until_tick integer
local function run_until(peer, until_tick)
  for tick = peer.world.tick, until_tick - 1 do
    peer.remote[tick] = peer.remote[tick] or { walk = tick > 0 and peer.remote[tick - 1].walk or 0, fires = false }
    peer.saved[tick] = peer.world:snapshot()
    play_tick(peer.world, { [peer.player] = input_of(peer.player, tick), [3 - peer.player] = peer.remote[tick] })
  end
end

---@param peer example.Peer
---@param tick integer
---@param input example.Input the other's, for that tick
local function receive(peer, tick, input)
  local now, guess = peer.world.tick, peer.remote[tick]
  if guess.walk ~= input.walk or guess.fires ~= input.fires then
    for later = tick, now do
      peer.remote[later] = later == tick and input or nil
    end
    peer.world:restore(peer.saved[tick])
    run_until(peer, now)
    peer.rollbacks = peer.rollbacks + 1
  end
  peer.saved[tick], peer.remote[tick - 1] = nil, nil
end

local hashes = {}
for player = 1, 2 do
  ---@type example.Peer
  local peer = { player = player, world = new_match(), saved = {}, remote = {}, rollbacks = 0 }
  for tick = 0, TICKS + DELAY - 1 do
    run_until(peer, math.min(tick + 1, TICKS))
    if tick >= DELAY then receive(peer, tick - DELAY, input_of(3 - player, tick - DELAY)) end
  end
  local actors = peer.world:actors()
  hashes[player] = peer.world:hash()
  print(("peer %d: %s after %d rollbacks; health %.1f and %.1f")
    :format(player, hashes[player], peer.rollbacks, actors[1].data.health, actors[2].data.health))
end
assert(hashes[1] == hashes[2], "the peers have parted")
