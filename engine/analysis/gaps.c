#include "analysis/gaps.h"

#define CLEARANCE 4e-5
#define LEAST_GAP_RADIUS 0.75

enum { ESCAPE_LIMIT = 2000 };

bool escape_is_new(Survey *survey, const Escapes *escapes, Segment escape) {
    if (escapes->count == ESCAPE_LIMIT || survey_crosses_opening(survey, escape.from, escape.to))
        return false;
    for (size_t i = escapes->count; i-- > 0;) {
        const Escape *known = &escapes->items[i];
        Vec3 nearest = edge_closest_point(escape.from, escape.to, known->leak.position);
        if (vec3_distance(nearest, known->leak.position) < 0.3 * (known->radius - 0.3))
            return false;
    }
    return !survey_ball_blocked(survey, LAYER_SHOT, escape.from, escape.to, CLEARANCE);
}

void escapes_join(Escapes *escapes, size_t first, size_t second) {
    size_t a = escapes->items[first].gap, b = escapes->items[second].gap;
    for (size_t i = 0; a != b && i < escapes->count; i++)
        if (escapes->items[i].gap == a || escapes->items[i].gap == b)
            escapes->items[i].gap = a < b ? a : b;
}

void escapes_add(Survey *survey, Escapes *escapes, Finding leak, double radius) {
    size_t added = escapes->count;
    radius = greater(radius, LEAST_GAP_RADIUS);
    if (SURVEY_PUSH(survey, escapes, (Escape){leak, radius, .gap = added})) return;
    for (size_t i = 0; i < added; i++) {
        const Escape *known = &escapes->items[i];
        if (vec3_distance(leak.position, known->leak.position) <= greater(radius, known->radius))
            escapes_join(escapes, i, added);
    }
}

Finding escapes_central(const Escapes *escapes, size_t gap) {
    const Escape *all = escapes->items;
    Box extent = box_empty();
    for (size_t i = gap; i < escapes->count; i++)
        if (all[i].gap == gap && !all[i].is_astray)
            extent = box_including(extent, all[i].leak.position);
    Vec3 middle = box_center(extent);
    Finding best = all[gap].leak;
    for (size_t i = gap; i < escapes->count; i++)
        if (all[i].gap == gap && !all[i].is_astray &&
            vec3_distance(all[i].leak.position, middle) < vec3_distance(best.position, middle))
            best = all[i].leak;
    return best;
}
