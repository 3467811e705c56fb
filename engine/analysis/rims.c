#include "analysis/rims.h"

#include "analysis/key_table.h"
#include "math/elementary.h"

uint64_t corner_key(Vec3 corner) {
    return hash_vec3(0, corner);
}

/* Sides are numbered three to a facet. */
static Rim rim_of_side(const Survey *survey, size_t side) {
    const Facet *facet = &survey->facets.items[side / 3];
    Vec3 corners[] = {facet->triangle.a, facet->triangle.b, facet->triangle.c, facet->triangle.a};
    Rim rim = {.from = corners[side % 3], .to = corners[side % 3 + 1], .facet = facet};
    rim.normal = triangle_normal(&facet->triangle);
    rim.outward = vec3_normalized(vec3_cross(vec3_sub(rim.to, rim.from), rim.normal));
    return rim;
}

/* Sets `is_covered` for each side that needs no rim. `waiting` holds the last side on each edge. */
static bool pair_sides(const Survey *survey, Layers layers, double turn_deg, bool *is_covered) {
    KeyTable waiting = {0};
    double least_cosine = cos_deg(turn_deg);
    bool fits = true;
    for (size_t side = 0; fits && side < 3 * survey->facets.count; side++) {
        Rim rim = rim_of_side(survey, side);
        is_covered[side] = !facet_is_on(rim.facet, layers) || vec3_is_zero(rim.outward);
        if (is_covered[side]) continue;
        uint32_t *last = key_table_number(&waiting, corner_key(rim.from) + corner_key(rim.to));
        fits = last != NULL;
        if (fits && *last &&
            -vec3_dot(rim.outward, rim_of_side(survey, *last - 1).outward) >= least_cosine)
            is_covered[side] = is_covered[*last - 1] = true;
        if (fits) *last = (uint32_t)side + 1;
    }
    key_table_free(&waiting);
    return fits;
}

void rims_find(Survey *survey, Layers layers, double turn_deg, Rims *rims) {
    size_t sides = 3 * survey->facets.count;
    bool *is_covered = calloc(sides + 1, sizeof *is_covered);
    if (is_covered && pair_sides(survey, layers, turn_deg, is_covered)) {
        for (size_t side = 0; side < sides; side++)
            if (!is_covered[side]) SURVEY_PUSH(survey, rims, rim_of_side(survey, side));
    } else {
        survey->out_of_memory = true;
    }
    free(is_covered);
}
