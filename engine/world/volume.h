/* A closed mesh that blocks nothing, and knows what is inside it: water, or a trigger. */
#pragma once

#include "world/collider.h"

enum { VOLUME_LIMIT = 100000 };

/* A volume's layers say only who notices it. */
enum { NOTICED_BY_ACTORS = 1, NOTICED_BY_BULLETS = 2 };

/* What volumes do to whatever is inside them. */
typedef struct {
    double drag, gravity_scale;
    bool liquid;
} Medium;

#define OPEN_AIR ((Medium){.gravity_scale = 1})

typedef struct {
    Collider collider;
    Medium medium;
    Vec3 rotation_deg;
} Volume;

/* Takes a definition that is valid. Fails for a mesh that is not closed. */
Volume *volume_add(World *world, const CaromVolumeDef *def, Error *error);
void volume_place(Volume *volume, Vec3 position, Vec3 rotation_deg);

/* A question about volumes. Any thread may ask one. */
typedef struct {
    World *world;
    Layers noticed_by; /* Bullets see a volume by its stance, and actors as it stands. */
    bool out_of_memory;
} VolumeQuery;

/* With a radius of 0 the capsule is a point. */
bool volume_holds(VolumeQuery *query, const Collider *volume, const Capsule *capsule);

/* Fills an empty list with the volumes that hold any of the capsule, oldest first. */
void volumes_holding(VolumeQuery *query, const Capsule *capsule, ColliderList *found);

/* Drags add up, and gravity scales multiply. */
Medium medium_of(const ColliderList *volumes);
Medium medium_at(VolumeQuery *query, Vec3 point);

uint64_t hash_volume(uint64_t hash, const Volume *volume);

/* NULL for anything else. */
static inline Volume *as_volume(const Collider *collider) {
    return collider->kind == COLLIDER_VOLUME ? (Volume *)collider : NULL;
}
