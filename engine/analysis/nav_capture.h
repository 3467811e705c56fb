/* Copying a world into a level for searches. All of these are false when memory runs out. */
#pragma once

#include "actors/actor.h"
#include "analysis/nav_level.h"

enum { MOVER_LIMIT = UINT16_MAX };

/* Adds the volume as a zone of that kind, unless it is one already. NULL if memory runs out. The
 * pointer holds until the next call. */
NavZone *capture_zone(NavLevel *level, const Collider *volume, NavZoneKind kind);

/* Adds a body that goes between those positions, for the caller to say when and how fast. */
NavMover *capture_mover(NavLevel *level, const Collider *body, Vec3 rest, Vec3 away);

/* Adds the actor's abilities, the volumes that it feels, and all that is solid and was not added as
 * a mover. */
bool capture_world(NavLevel *level, const World *world, const Actor *actor);
