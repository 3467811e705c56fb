/* What a bullet does at an incident. No hook runs in here, so a prediction can use it too. */
#pragma once

#include "bullets/incident.h"

typedef enum {
    RESPONSE_STOP,
    RESPONSE_BOUNCE,
    RESPONSE_PIERCE,
    RESPONSE_STICK,
    RESPONSE_IGNORE,
    RESPONSE_SLIDE,    /* A bounce that was too slow. */
    RESPONSE_BY_RULES, /* What a hook that does not choose asks for. */
} Response;

typedef struct {
    Response response;
    const char *decided_by; /* The name of a rule, or "on_hit". */
} Outcome;

typedef enum { END_HIT, END_LIFETIME, END_DISTANCE, END_DESTROYED, END_NOT_YET } EndReason;

/* For a bullet that stands at the contact. Unless it stops, it is launched again. */
Outcome respond_to_contact(const Stage *stage, Bullet *bullet, const Contact *contact,
                           Response asked);

/* For a bullet that stands at any other incident. Unless it ends, it is launched again. */
EndReason respond_to_deadline(const Stage *stage, Bullet *bullet, IncidentKind kind);

/* After this many incidents in one tick a bullet waits out the rest of it, so that one which is
 * wedged or crushed cannot hang the tick. */
enum { INCIDENTS_PER_TICK = 1000 };

void bullet_stall(const Stage *stage, Bullet *bullet);
