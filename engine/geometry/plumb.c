#include "geometry/plumb.h"

#include "geometry/crossing.h"

bool plumb_hits_triangle(const Plumb *plumb, const Triangle *triangle, Hit *hit) {
    Facet facet = facet_of_triangle(triangle);
    if (!facet.is_sound) {
        facet.cross = real3_splat(surface_cross(triangle));
        facet.is_sound = true;
    }
    Line line = {
        .from = real3_splat(plumb->from), .slack = plumb->slack, .front_only = plumb->front_only};
    Outcome outcome;
    drop_plainly(&line, &facet, &outcome);
    if (outcome.hits) outcome_to_hit(&outcome, 0, hit);
    return outcome.hits;
}
