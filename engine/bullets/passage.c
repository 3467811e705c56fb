#include "bullets/passage.h"

#include "bullets/crossings.h"
#include "bullets/launch.h"
#include "world/world.h"

/* A ball is clear of a surface at the first of these distances, and aims for the second. */
#define TOUCHING (1.5 * ARC_SKIN)
#define WELL_CLEAR (2.5 * ARC_SKIN)

/* The way out is found along a straight line, so a curved path is looked at this often. */
#define CURVED_REVIEW_SECONDS (1.0 / 120)

#define PASSAGE_IS_OVER (-1.0)

const Passage *passage_through(const Bullet *bullet, const Collider *collider) {
    for (size_t i = 0; bullet->extras && i < bullet->extras->passages.count; i++)
        if (bullet->extras->passages.items[i].collider == collider)
            return &bullet->extras->passages.items[i];
    return NULL;
}

bool is_inside_a_body(const Bullet *bullet, bool moving_only) {
    for (size_t i = 0; i < bullet->extras->passages.count; i++) {
        const Collider *collider = bullet->extras->passages.items[i].collider;
        if (as_body(collider) && (collider->moving || !moving_only)) return true;
    }
    return false;
}

bool passage_begin(const Stage *stage, Bullet *bullet, Collider *collider, bool pierced) {
    Passage *known = (Passage *)passage_through(bullet, collider);
    if (known) {
        known->pierced = pierced;
        return true;
    }
    Passage passage = {.collider = collider, .pierced = pierced};
    FlightState state = bullet_origin(bullet);
    if (as_body(collider)) passage.anchor = line_through(stage, as_body(collider), &state).origin;
    Extras *extras = bullet_extras(stage->world, bullet);
    if (!extras || !ARRAY_PUSH(&extras->passages, passage)) {
        stage->world->out_of_memory = true;
        return false;
    }
    collider_retain(collider);
    return true;
}

static void count_crossings(const Stage *stage, Bullet *bullet, Passage *passage, Vec3 here) {
    Crossings since =
        crossings_between(stage, bullet, as_body(passage->collider), passage->anchor, here);
    for (size_t i = 0; i < since.hits.count; i++) {
        if (since.hits.items[i].distance == 0) continue; /* The last count ended on it. */
        passage->depth += crossing_step(&since, i);
        passage->crossed = true;
    }
    if (passage->depth < 0) passage->depth = 0;
    passage->skimmed =
        since.hits.count ? 0 : passage->skimmed + vec3_distance(passage->anchor, here);
    passage->anchor = here;
    ARRAY_FREE(&since.hits);
}

static bool touches(const Stage *stage, Bullet *bullet, const Body *body, Vec3 center) {
    Capsule ball = {.center = center, .radius = bullet->rules->radius + TOUCHING};
    TriangleList touched = {0};
    Tally work = {0};
    stage->world->out_of_memory |= !index_overlap_capsule(body->index, &ball, &work, &touched);
    stage_count_query(stage, bullet);
    stage_count_work(stage, body->index, work);
    bool any = touched.count > 0;
    ARRAY_FREE(&touched);
    return any;
}

/* Outside the body but touching it, the bullet goes on in strides that double. */
static double skimming_stride(const Bullet *bullet, const Passage *passage,
                              const Crossings *ahead) {
    double radius = bullet->rules->radius;
    double stride = radius / 2 + passage->skimmed + 100 * ARC_SKIN;
    if (ahead->hits.count == 0) return stride;
    bool nears_unpaid_surface = passage->pierced && passage->crossed &&
                                distance_past(ahead, 0, -radius - WELL_CLEAR) < stride;
    return nears_unpaid_surface ? PASSAGE_IS_OVER
                                : lesser(stride, distance_past(ahead, 0, WELL_CLEAR));
}

/* How far the bullet may go before the next look. */
static double next_stride(const Stage *stage, Bullet *bullet, Passage *passage, LocalLine line) {
    Body *body = as_body(passage->collider);
    if (passage->depth == 0 && !touches(stage, bullet, body, line.origin)) return PASSAGE_IS_OVER;
    if (line.speed == 0) return INFINITY;

    Crossings ahead = crossings_ahead(stage, bullet, body, line);
    size_t out = crossing_out(&ahead, passage->depth);
    double stride;
    if (passage->depth > 0 && out < ahead.hits.count) {
        stride = distance_past(&ahead, out, WELL_CLEAR);
    } else {
        passage->depth = 0; /* With no way out, what it went through was a sheet after all. */
        stride = skimming_stride(bullet, passage, &ahead);
    }
    ARRAY_FREE(&ahead.hits);
    return stride;
}

/* The seconds until the next look, or PASSAGE_IS_OVER. */
static double review(const Stage *stage, Bullet *bullet, Passage *passage, const FlightState *state,
                     const Forces *forces) {
    if (!passage->collider->alive) return PASSAGE_IS_OVER;
    if (!as_body(passage->collider)) return INFINITY;
    LocalLine line = line_through(stage, as_body(passage->collider), state);
    count_crossings(stage, bullet, passage, line.origin);
    double stride = next_stride(stage, bullet, passage, line);
    if (stride == PASSAGE_IS_OVER) return PASSAGE_IS_OVER;
    double seconds = stride / line.speed;
    return vec3_is_zero(forces->pull) ? seconds : lesser(seconds, CURVED_REVIEW_SECONDS);
}

void passages_review(const Stage *stage, Bullet *bullet, const FlightState *state,
                     const Forces *forces) {
    Extras *extras = bullet->extras;
    size_t kept = 0;
    for (size_t i = 0; i < extras->passages.count; i++) {
        Passage *passage = &extras->passages.items[i];
        double seconds = review(stage, bullet, passage, state, forces);
        if (seconds == PASSAGE_IS_OVER) {
            collider_release(passage->collider);
            continue;
        }
        double time = greater(state->time + seconds, nextafter(state->time, INFINITY));
        extras->review_time = lesser(extras->review_time, time);
        extras->passages.items[kept++] = *passage;
    }
    extras->passages.count = kept;
}
