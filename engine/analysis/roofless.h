/* The ways out of a map that has no roof. Its sky and its outer edges are no leaks, so a ray counts
 * only if it leaves through a gap in the ground, or in a wall at the border of where players go. */
#pragma once

#include "analysis/cracks.h"
#include "analysis/gaps.h"
#include "base/table.h"

typedef struct {
    Survey *survey;
    double column_width;
    HashTable columns; /* The number, from 1, of the lowest place in each. */
    Escapes escapes;
} OpenGround;

/* Of the request's places that are roofless. */
OpenGround open_ground_new(Survey *survey);

/* The feet of a player who stands below the point, or nearly. NULL if none can. */
const Vec3 *open_ground_below(const OpenGround *ground, Vec3 point);

/* Whether a player who stands there has a clear line to the point. */
bool open_ground_sees(const OpenGround *ground, Vec3 point);

/* Whether a line is off the ground soon after that point, and not for the sky. No other can leak.
 */
bool open_ground_is_left(const OpenGround *ground, Vec3 point, Vec3 direction);

/* Keeps the line if it is a leak. */
void open_ground_consider(OpenGround *ground, const RimLine *line);

/* Tries random rays too, and adds a finding for each gap. */
void open_ground_report(OpenGround *ground);

void open_ground_free(OpenGround *ground);
