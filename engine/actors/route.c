#include "actors/route.h"

#include <stdlib.h>

/* A teleporter that puts an actor this near where the route expects it is the route's own. */
#define TELEPORT_SLACK 1.0

/* An actor that is blocked this near the end of a walk has come as far as it can. */
#define BLOCKED_SLACK 0.1

Route *route_new(const RouteLeg *legs, size_t count) {
    Route *route = malloc(sizeof *route + count * sizeof *legs);
    if (!route) return NULL;
    *route = (Route){.shared = {1, free}, .count = count};
    for (size_t i = 0; i < count; i++) {
        const RouteLeg *leg = &legs[i];
        route->legs[i] = *leg;
        route->hash = hash_vec3(hash_vec3(route->hash, leg->aim), leg->end);
        route->hash = hash_vec3(route->hash, vec3(leg->slack, leg->leave_at, leg->until));
        route->hash = hash_integer(route->hash, leg->kind);
    }
    return route;
}

static Vec3 way_to(Vec3 aim, Vec3 feet, const Gait *gait) {
    Vec3 way = vec3_sub(aim, feet);
    return gait->swimming ? way : horizontal(way);
}

Vec3 steer_along_leg(const RouteLeg *leg, const Follower *follower, RouteCursor *cursor, Vec3 feet,
                     Gait *gait) {
    bool waits = cursor->clock < leg->leave_at;
    cursor->clock += 1 / follower->tick_rate;
    if (waits) return vec3_splat(0);
    if (leg->kind == LEG_JUMP && !cursor->has_begun && is_supported(gait))
        gait_jump(gait, follower->jump_speed);
    cursor->has_begun = true;
    if (leg->kind == LEG_COAST || leg->kind == LEG_RIDE) return vec3_splat(0);

    /* It never overshoots, so in the air it comes down on its aim. */
    Vec3 way = way_to(leg->aim, feet, gait);
    double speed = lesser(follower->speed, vec3_length(way) * follower->tick_rate);
    return vec3_scale(vec3_normalized(way), speed);
}

/* A lift may have moved the place up or down, but one on another storey is not the same. */
static bool has_walked(const RouteLeg *leg, const Follower *follower, Vec3 feet, const Gait *gait) {
    double distance = vec3_length(way_to(leg->aim, feet, gait));
    double slack = gait->blocked_by.serial ? greater(leg->slack, BLOCKED_SLACK) : leg->slack;
    return is_supported(gait) && distance <= slack &&
           (gait->pushed || fabs(feet.y - leg->aim.y) < follower->physique->height / 2);
}

static bool is_touching(const RouteLeg *leg, const Follower *follower, Vec3 feet) {
    Capsule capsule = physique_capsule(follower->physique, feet);
    return vec3_distance(axis_closest_point(&capsule, leg->end), leg->end) <=
           capsule.radius + leg->slack;
}

bool leg_is_over(const RouteLeg *leg, const Follower *follower, RouteCursor *cursor, Vec3 feet,
                 const Gait *gait) {
    if (!cursor->has_begun || leg->until == UNTIL_TELEPORTED) return false;
    if (leg->until == UNTIL_LAUNCHED) return gait->launched;
    if (leg->until == UNTIL_TOUCHING) return is_touching(leg, follower, feet);
    cursor->has_flown |= leg->kind == LEG_RIDE ? gait->pushed : !is_supported(gait);
    switch (leg->kind) {
    case LEG_WALK:
        return has_walked(leg, follower, feet, gait);
    case LEG_COAST:
        return is_supported(gait);
    case LEG_RIDE:
        return !gait->pushed && fabs(feet.y - leg->end.y) < follower->physique->radius &&
               (cursor->has_flown || vec3_distance(feet, leg->end) < follower->physique->radius);
    default:
        return cursor->has_flown ? is_supported(gait) : has_walked(leg, follower, feet, gait);
    }
}

bool leg_expects_place(const RouteLeg *leg, Vec3 feet) {
    return leg->until == UNTIL_TELEPORTED && vec3_distance(feet, leg->end) < TELEPORT_SLACK;
}
