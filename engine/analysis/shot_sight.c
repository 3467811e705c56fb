#include "analysis/shot_sight.h"

/* Surfaces nearer to each other than this are at one place. */
#define CROSSING_GAP 1e-5

bool is_in_sight(Marksman *marksman, Vec3 from, Vec3 to) {
    Filter filter = marksman_filter(marksman);
    return vec3_equal(from, to) ||
           !world_blocked(marksman->world, &filter, &(Segment){.from = from, .to = to});
}

/* How far the segment, which starts just before a surface, goes until it is in the open again.
 * Infinite if it never is. */
static double thickness_along(Marksman *marksman, const Segment *segment) {
    Filter filter = marksman_filter(marksman);
    WorldHitList *hits = &marksman->crossings;
    hits->count = 0;
    marksman->ledger.out_of_memory |= !world_raycast_all(marksman->world, &filter, segment, hits);
    int depth = 0;
    for (size_t i = 0; i < hits->count; i++) {
        const Hit *hit = &hits->items[i].hit;
        const bool *is_closed = shape_closed_faces(hits->items[i].collider->shape);
        marksman->ledger.out_of_memory |= !is_closed;
        if (is_closed && is_closed[hit->triangle]) depth += hit->front ? 1 : -1;
        bool is_last_here =
            i + 1 == hits->count || hits->items[i + 1].hit.distance - hit->distance > CROSSING_GAP;
        if (depth <= 0 && is_last_here) return hit->distance;
    }
    return INFINITY;
}

/* Takes what the walls cost from `penetration`. Each is taken to be of its surface's material. */
static bool gets_through(Marksman *marksman, Vec3 from, Vec3 to, double *penetration) {
    if (*penetration <= 0) return is_in_sight(marksman, from, to);
    Filter filter = marksman_filter(marksman);
    const Materials *materials = marksman->search->request.bullets->materials;
    Vec3 heading = vec3_normalized(vec3_sub(to, from));
    WorldHit wall;
    while (vec3_dot(vec3_sub(to, from), heading) > 0 &&
           world_raycast(marksman->world, &filter, &(Segment){.from = from, .to = to}, &wall)) {
        const CaromMaterial *material =
            materials_find(materials, shape_material(wall.collider->shape, wall.hit.triangle));
        double hardness = material ? material->hardness : 1;
        from = vec3_add_scaled(wall.hit.point, heading, -CROSSING_GAP);
        double most = lesser(*penetration / hardness, vec3_distance(from, to)) + CROSSING_GAP;
        Segment through = {.from = from, .to = vec3_add_scaled(from, heading, most)};
        double thickness = thickness_along(marksman, &through);
        if (thickness == INFINITY) return false;
        *penetration -= thickness * hardness;
        if (*penetration <= 0) return false;
        from = vec3_add_scaled(from, heading, thickness + 2 * CROSSING_GAP);
    }
    return true;
}

bool seems_to_arrive(Marksman *marksman, Vec3 start, Vec3 point, double time, bool pierces) {
    enum { MOST_CHORDS = 8 };
    const CaromRules *rules = &marksman->search->request.rules->values;
    if (rules->thrust > 0 || rules->decay_distance > 0) time = 0;
    if (time > rules->lifetime || time == INFINITY) return false;
    Vec3 drop = vec3_scale(marksman->world->gravity, rules->gravity_scale * time * time / 2);
    int chords = (int)lesser(1 + sqrt(vec3_length(drop) / FLAT_DROP), MOST_CHORDS);
    double penetration = pierces ? rules->penetration : 0;
    Vec3 from = start;
    for (int i = 1; i <= chords; i++) {
        double share = (double)i / chords;
        Vec3 to = vec3_add_scaled(vec3_lerp(start, point, share), drop, share * (share - 1));
        if (!vec3_within_limit(to) || !gets_through(marksman, from, to, &penetration)) return false;
        from = to;
    }
    return true;
}
