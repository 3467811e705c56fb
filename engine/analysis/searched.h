/* The part of a map that the search for leaks covers: under roofs, and under the sky. */
#pragma once

#include "analysis/interior.h"
#include "analysis/roofless.h"

typedef struct {
    Interior interior;
    OpenGround open_ground;
} Searched;

/* For a point a little above a floor. */
static inline bool searched_holds(const Searched *searched, Vec3 point) {
    const Interior *interior = &searched->interior;
    WorldHit floor;
    return open_ground_sees(&searched->open_ground, point) ||
           (interior->views.count && survey_ground(interior->survey, LAYER_SHOT, point, &floor) &&
            interior_witness(interior, floor.hit.point, floor.hit.normal, point));
}
