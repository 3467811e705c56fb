#include "bullets/crossings.h"

#include "geometry/solids.h"
#include "world/world.h"

/* Level shots down the middle of boxes run exactly through edges, where entries and exits cannot
 * be counted. So lines are moved aside, by less than a bullet's skin and along no axis or diagonal.
 */
static const Vec3 SIDESTEP = {{0.071 * ARC_SKIN, 0.113 * ARC_SKIN, 0.167 * ARC_SKIN}};

LocalLine line_through(const Stage *stage, const Body *body, const FlightState *state) {
    Sighting sighting = stage_sight(stage, &body->collider, state->time);
    Vec3 velocity = vec3_sub(state->velocity, sighting.velocity);
    return (LocalLine){vec3_add(point_to_local(&sighting.placement, state->position), SIDESTEP),
                       vec3_normalized(direction_to_local(&sighting.placement, velocity)),
                       vec3_length(velocity)};
}

Crossings crossings_between(const Stage *stage, Bullet *bullet, Body *body, Vec3 from, Vec3 to) {
    Crossings crossings = {.body = body, .direction = vec3_normalized(vec3_sub(to, from))};
    if (vec3_equal(from, to) || !vec3_within_limit(from) || !vec3_within_limit(to))
        return crossings;
    if (!body->closed) body->closed = mesh_closed_faces(index_mesh(body->index));
    Tally work = {0};
    Segment segment = {.from = from, .to = to};
    if (!body->closed || !index_raycast_all(body->index, &segment, &work, &crossings.hits)) {
        stage->world->out_of_memory = true;
        crossings.hits.count = 0;
    }
    stage_count_query(stage, bullet);
    stage_count_work(stage, body->index, work);
    return crossings;
}

Crossings crossings_ahead(const Stage *stage, Bullet *bullet, Body *body, LocalLine line) {
    Box bounds = box_including(body->collider.bounds, line.origin);
    Vec3 beyond = vec3_add_scaled(line.origin, line.direction, vec3_length(box_size(bounds)) + 1);
    return crossings_between(stage, bullet, body, line.origin, beyond);
}

int crossing_step(const Crossings *crossings, size_t which) {
    const Hit *hit = &crossings->hits.items[which];
    if (!crossings->body->closed[hit->triangle]) return 0;
    return hit->front ? 1 : -1;
}

size_t crossing_out(const Crossings *crossings, int depth) {
    const HitList *hits = &crossings->hits;
    for (size_t i = 0; i < hits->count; i++) {
        depth += crossing_step(crossings, i);
        bool is_last_here = i + 1 == hits->count ||
                            hits->items[i + 1].distance - hits->items[i].distance > CROSSING_GAP;
        if (depth <= 0 && is_last_here) return i;
    }
    return hits->count;
}

double distance_past(const Crossings *crossings, size_t which, double height) {
    const Hit *hit = &crossings->hits.items[which];
    double steepness = fabs(vec3_dot(hit->normal, crossings->direction));
    return hit->distance + height / greater(steepness, 1e-3);
}
