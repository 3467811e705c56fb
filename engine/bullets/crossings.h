/* The surfaces of one body that a bullet's line goes through, and the solids between them. */
#pragma once

#include "bullets/stage.h"
#include "world/body.h"

/* Surfaces nearer to each other than this are at one place. */
#define CROSSING_GAP 1e-6

typedef struct {
    const Body *body;
    Vec3 direction;
    HitList hits; /* Nearest first. For the caller to free. */
} Crossings;

/* The line that a bullet follows, as a body sees it at that moment. */
typedef struct {
    Vec3 origin, direction;
    double speed;
} LocalLine;

LocalLine line_through(const Stage *stage, const Body *body, const FlightState *state);

/* Both take the body's coordinates. If memory runs out they note that and find nothing. */
Crossings crossings_between(const Stage *stage, Bullet *bullet, Body *body, Vec3 from, Vec3 to);
Crossings crossings_ahead(const Stage *stage, Bullet *bullet, Body *body, LocalLine line);

/* 1 for the way into a solid, -1 for the way out, and 0 for a sheet. */
int crossing_step(const Crossings *crossings, size_t which);

/* The crossing after which a line that starts `depth` solids deep is in the open. The count of
 * crossings if it never is. */
size_t crossing_out(const Crossings *crossings, int depth);

/* How far along the line one is `height` past that crossing's plane. */
double distance_past(const Crossings *crossings, size_t which, double height);
