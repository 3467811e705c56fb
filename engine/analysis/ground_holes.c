/* A hole lies just past a rim of the ground: nothing fences it off, nothing is below, and either
 * the ground goes on all around it or a floor is drawn there. */
#include "analysis/rims.h"
#include "analysis/surfaces.h"
#include "math/elementary.h"

#define OVERSTEP 0.02
#define KNEE 0.5
#define HEADROOM 1.8

enum { DIRECTIONS = 16, STRIDES = 22 }; /* The last stride ends 16 m out. */

static bool has_ground(Survey *survey, Vec3 point) {
    WorldHit hit;
    return survey_ground(survey, LAYER_GROUND, point, &hit);
}

/* Infinite unless a wall comes, or ground that could be the same slope. */
static double distance_to_border(Survey *survey, Vec3 knee, Vec3 direction) {
    double distance = 0.05;
    for (int stride = 0; stride < STRIDES; stride++) {
        distance *= 1.3;
        Vec3 point = vec3_add_scaled(knee, direction, distance);
        WorldHit hit;
        if (survey_raycast(survey, LAYER_WALL, knee, point, &hit) && hit.hit.front) return distance;
        if (survey_ground(survey, LAYER_GROUND, vec3_add(point, vec3(0, distance, 0)), &hit))
            return hit.hit.distance < 2 * (distance + KNEE) ? distance : INFINITY;
    }
    return INFINITY;
}

/* Infinite past the edge of the map. */
static double hole_width(Survey *survey, Vec3 knee, Vec3 outward) {
    double yaw = atan2_deg(-outward.x, -outward.z), width = 0;
    for (int i = 0; i < DIRECTIONS && isfinite(width); i++) {
        Vec3 direction = direction_from_angles(yaw + i * 360.0 / DIRECTIONS, 0);
        width = greater(width, distance_to_border(survey, knee, direction));
    }
    return width;
}

static bool has_drawn_floor(Survey *survey, Vec3 knee) {
    WorldHit hit;
    return survey_ground(survey, LAYER_RENDER, knee, &hit) && hit.hit.distance < 2 * KNEE &&
           !has_ground(survey, knee);
}

/* Whether someone on the rim's ground could walk off it at `edge` with nothing to land on. */
static bool is_brink(Survey *survey, Vec3 edge, Vec3 outward) {
    Vec3 knee = vec3_add(edge, vec3(0, KNEE, 0));
    Vec3 before = vec3_add_scaled(knee, outward, -OVERSTEP);
    WorldHit hit;
    return !has_ground(survey, vec3_add_scaled(knee, outward, OVERSTEP)) &&
           !survey_blocked(survey, LAYER_WALL | LAYER_GROUND, before,
                           vec3_add_scaled(knee, outward, KNEE)) &&
           !survey_blocked(survey, LAYER_WALL | LAYER_GROUND, before,
                           vec3(before.x, edge.y + HEADROOM, before.z)) &&
           !survey_in_solid(survey, LAYER_WALL | LAYER_GROUND, before, &hit);
}

static bool is_reported(const Survey *survey, size_t first, Vec3 position, double range) {
    for (size_t i = first; i < survey->findings->count; i++)
        if (vec3_distance(position, survey->findings->items[i].position) <= range) return true;
    return false;
}

static void inspect_rim(Survey *survey, const Searched *searched, const Rim *rim, size_t first) {
    Vec3 edge = vec3_lerp(rim->from, rim->to, 0.5);
    Vec3 outward = vec3_normalized(vec3(rim->outward.x, 0, rim->outward.z));
    if (rim->normal.y < 0.7 || !is_brink(survey, edge, outward)) return;
    Vec3 knee = vec3_add(edge, vec3(0, KNEE, 0));
    if (!searched_holds(searched, vec3_add_scaled(knee, outward, -OVERSTEP))) return;

    double width = hole_width(survey, vec3_add_scaled(knee, outward, OVERSTEP), outward);
    if (isinf(width) && !has_drawn_floor(survey, vec3_add_scaled(knee, outward, KNEE))) return;
    if (is_reported(survey, first, edge, isinf(width) ? 16 : 1.5 * width)) return;
    Finding hole = {.kind = FINDING_GROUND_HOLE,
                    .position = edge,
                    .body = rim->face->body,
                    .triangle = rim->face->number};
    SURVEY_PUSH(survey, survey->findings, hole);
}

void find_ground_holes(Survey *survey, const Searched *searched) {
    Rims rims = {0};
    rims_find(survey, LAYER_GROUND, 45, &rims);
    size_t first = survey->findings->count;
    for (size_t i = 0; i < rims.count; i++) inspect_rim(survey, searched, &rims.items[i], first);
    ARRAY_FREE(&rims);
}
