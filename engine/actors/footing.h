/* What a contact means to the feet: ground to stand on, a step to climb, or a wall.
 *
 * A capsule meets the edge of a step at an angle that says nothing about the step. So the XZ test
 * looks just behind the contact, and the surface that it finds there decides. */
#pragma once

#include "actors/nearby.h"

typedef enum {
    FOOTING_FIRM,  /* Ground, touched at an angle that can be stood on. */
    FOOTING_LEDGE, /* The edge or the bevel of a step that can be climbed. */
    FOOTING_NONE,
} FootingKind;

typedef struct {
    FootingKind kind;
    Bump ground;      /* What the actor would stand on, unless there is no footing. */
    FloorPlane floor; /* Its floor while it stands there. */
    double top;       /* The height of a ledge. */
    Refusal refusal;  /* Unless it is firm: what to say if it stops the actor. */
} Footing;

/* `floor` is NULL in the air, where there are no steps. */
Footing footing_at(Nearby *nearby, const Bump *bump, const FloorPlane *floor);

/* The highest ground that is at most `depth` under the feet. */
bool ground_under(Nearby *nearby, Vec3 feet, double depth, Bump *ground);
