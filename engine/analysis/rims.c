#include "analysis/rims.h"

#include "base/table.h"
#include "math/elementary.h"

uint64_t corner_key(Vec3 corner) {
    return hash_vec3(0, corner);
}

/* Sides are numbered three to a triangle. */
static Rim rim_of_side(const Survey *survey, size_t side) {
    const WorldTriangle *face = &survey->triangles.items[side / 3];
    Vec3 corners[] = {face->corners.a, face->corners.b, face->corners.c, face->corners.a};
    Rim rim = {.from = corners[side % 3], .to = corners[side % 3 + 1], .face = face};
    rim.normal = triangle_normal(&face->corners);
    rim.outward = vec3_normalized(vec3_cross(vec3_sub(rim.to, rim.from), rim.normal));
    return rim;
}

typedef struct {
    uint32_t second; /* From 1: the side with which this one begins a wedge. */
    bool is_second;
    bool is_covered; /* It needs no rim. */
} Side;

/* Faces that are folded closer than this lie on each other, and make no wedge. */
#define SHARPEST_WEDGE 0.9

static void pair(const Survey *survey, Side *sides, size_t first, size_t second,
                 double least_cosine) {
    double cosine =
        vec3_dot(rim_of_side(survey, first).outward, rim_of_side(survey, second).outward);
    if (-cosine >= least_cosine) {
        sides[first].is_covered = sides[second].is_covered = true;
    } else if (cosine < SHARPEST_WEDGE && !sides[first].is_covered && !sides[first].is_second) {
        sides[first].second = (uint32_t)second + 1;
        sides[second].is_second = true;
    }
}

/* Pairs each side with the one before it on the same edge. */
static bool pair_sides(const Survey *survey, Layers layers, double turn_deg, Side *sides) {
    HashTable latest = {0};
    double least_cosine = cos_deg(turn_deg);
    bool fits = true;
    for (size_t side = 0; fits && side < 3 * survey->triangles.count; side++) {
        Rim rim = rim_of_side(survey, side);
        sides[side].is_covered = !triangle_is_on(rim.face, layers) || vec3_is_zero(rim.outward);
        if (sides[side].is_covered) continue;
        uint32_t *last = table_number(&latest, corner_key(rim.from) + corner_key(rim.to));
        fits = last != NULL;
        if (fits && *last) pair(survey, sides, *last - 1, side, least_cosine);
        if (fits) *last = (uint32_t)side + 1;
    }
    table_free(&latest);
    return fits;
}

void rims_find(Survey *survey, Layers layers, double turn_deg, Rims *rims) {
    size_t count = 3 * survey->triangles.count;
    Side *sides = calloc(count + 1, sizeof *sides);
    survey->out_of_memory |= !sides || !pair_sides(survey, layers, turn_deg, sides);
    for (size_t i = 0; sides && i < count && !survey->out_of_memory; i++) {
        if (sides[i].is_covered) continue;
        Rim rim = rim_of_side(survey, i);
        rim.is_second_of_wedge = sides[i].is_second;
        if (sides[i].second) rim.other_outward = rim_of_side(survey, sides[i].second - 1).outward;
        SURVEY_PUSH(survey, rims, rim);
    }
    free(sides);
}
