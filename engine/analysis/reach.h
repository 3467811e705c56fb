/* The space that someone could get to from a spawn: the points of a lattice that a small ball can
 * pass between. Only points near a surface are visited, so the cost follows the map's area. Where
 * that is still too many, the flood goes on from its frontier on a lattice twice as coarse. */
#pragma once

#include "analysis/key_table.h"
#include "analysis/survey.h"

typedef struct {
    Vec3 position;
    double floor; /* The height of the ground that it stands on. NaN in the air. */
    int level;    /* Of its lattice. */
} Station;

typedef struct {
    /* Most of the ground is under the sky, and stations keep to the ground. Under a roof they also
     * cover walls and ceilings, and stop where a hole leads outside. */
    bool is_roofless;
    int levels;
    ARRAY(Station) stations;
    KeyTable cells;   /* The number, from 1, of the station at each lattice point. */
    KeyTable columns; /* That of the lowest one that stands on ground, in each column. */
    Box bounds;
} Reach;

typedef ARRAY(Reach) Reaches;

/* Adds the reach of a spawn, unless it lies in one of those already there. */
void reaches_add(Survey *survey, Reaches *reaches, Vec3 feet);
void reaches_free(Reaches *reaches);

double lattice_spacing(int level);

/* Whether a station close by has a clear line to the point. Without a roof, one below it will do.
 * `range` is 0 to try the nearest lattice point alone, or 1 for its neighbours too. */
bool reach_holds(Survey *survey, const Reach *reach, Vec3 point, int range);

/* A station on the ground below the point, or one column aside. NULL if there is none. */
const Station *reach_ground_below(const Reach *reach, Vec3 point);
