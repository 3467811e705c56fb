/* The part of a map that the search for leaks covers: under roofs, and under the sky. */
#pragma once

#include "analysis/interior.h"
#include "analysis/roofless.h"

struct Searched {
    Interior interior;
    OpenGround open_ground;
};

/* For a point a little above a floor. Clutter may hide the nearest viewpoints from it, so what it
 * sees all round has the last word. */
static inline bool searched_holds(const Searched *searched, Vec3 point) {
    const Interior *interior = &searched->interior;
    if (open_ground_sees(&searched->open_ground, point)) return true;
    WorldHit floor;
    if (!interior->views.count || !survey_ground(interior->survey, LAYER_SHOT, point, &floor))
        return false;
    return interior_witness(interior, floor.hit.point, floor.hit.normal, point) ||
           (interior_view_at(interior, floor.hit.point, floor.hit.normal) &&
            interior_look_around(interior, point, QUICK_LOOK).inside_share > 0.5);
}
