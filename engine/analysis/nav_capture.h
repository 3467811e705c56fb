/* Copying a world into a level for searches. All of these are false when memory runs out. */
#pragma once

#include "actors/actor.h"
#include "analysis/nav_level.h"

enum { MOVER_LIMIT = UINT16_MAX };

/* Adds the volume as a zone of that kind, unless it is one already. NULL if memory runs out. The
 * pointer holds until the next call. */
NavZone *capture_zone(NavLevel *level, const Collider *volume, NavZoneKind kind);

/* Where a body goes. */
typedef struct {
    Vec3 rest, away, turn_deg;
    bool turns_away;
    Vec3 known_rotation_deg; /* At its rest, or else at the far end. */
    bool is_known_away;
} MoverWay;

/* How much of its way it has gone. Negative if it has turned backwards. */
double share_of_way(const Collider *body, const MoverWay *way);

/* Adds the body, for the caller to say when and how fast it goes. */
NavMover *capture_mover(NavLevel *level, const Collider *body, const MoverWay *way);

/* Adds the actor's abilities, the volumes that it feels, and all that is solid and was not added as
 * a mover. */
bool capture_world(NavLevel *level, const World *world, const Actor *actor);
