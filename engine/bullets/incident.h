/* The next thing that happens to a bullet within a tick. This is the one test that finds contacts,
 * whatever the detection mode: a countdown only lets it skip what is known to be out of reach. */
#pragma once

#include "bullets/stage.h"

typedef enum {
    INCIDENT_NONE,
    INCIDENT_CONTACT,
    INCIDENT_LIFETIME,
    INCIDENT_DISTANCE,
    INCIDENT_DECAY,
    INCIDENT_REST,
    INCIDENT_REVIEW, /* Nothing that a script sees: the path is worked out afresh. */
} IncidentKind;

typedef struct {
    IncidentKind kind;
    FlightState state; /* As the bullet arrives. */
    Contact contact;   /* Its collider is not retained. */
} Incident;

typedef struct {
    IncidentKind kind;
    double time;
} Deadline;

/* The first incident that needs no contact. It is right if it falls on this arc by `horizon`, and
 * otherwise merely later than that. */
Deadline first_deadline(const World *world, const Bullet *bullet, const Flight *flight,
                        double horizon);

/* False if nothing more happens to the bullet in this tick. */
bool next_incident(const Stage *stage, Bullet *bullet, Incident *incident);
