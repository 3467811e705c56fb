/* Queries on one collider where it stands now, in world coordinates. They add to `work` what they
 * cost an index. A hit on an actor has no triangle. */
#pragma once

#include "index/index.h"
#include "world/collider.h"

bool collider_raycast(const Collider *collider, const Segment *segment, Tally *work, Hit *hit);
bool collider_blocks(const Collider *collider, const Segment *segment, Tally *work);
bool collider_sweep(const Collider *collider, const Sweep *sweep, Tally *work, Hit *hit);

/* The segment starts at the point, and runs straight down to below the collider. */
bool collider_ground(const Collider *collider, const Segment *down, Tally *work, Hit *hit);

/* These append, and are false when memory runs out. An actor that is touched is one entry, 0. */
bool collider_raycast_all(const Collider *collider, const Segment *segment, Tally *work,
                          HitList *hits);
bool collider_overlap_box(const Collider *collider, Box box, Tally *work, TriangleList *found);
bool collider_overlap_capsule(const Collider *collider, const Capsule *capsule, Tally *work,
                              TriangleList *found);
