local routes = {}

-- Has the actor follow the route, and insists that it arrives at its end within a tenth of its time.
function routes.follow(world, actor, route)
  local start = world.time
  actor:follow(route)
  repeat
    world:step()
  until actor.arrived or world.time - start > route.time * 1.1 + 1e-9
  local goal = route.points[#route.points]
  assert(actor.arrived, ("at %s, and not at %s after %g s"):format(actor.position, goal, route.time))
  assert(world.time - start >= route.time * 0.9, ("took %g s and not %g"):format(world.time - start, route.time))
  assert(actor.position:distance(goal) < 0.3, ("ended at %s and not at %s"):format(actor.position, goal))
end

return routes
