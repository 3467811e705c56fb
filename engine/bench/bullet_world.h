/* The Bullet physics library, behind an interface that C can call. */
#pragma once

#include <stddef.h>

typedef struct BulletWorld BulletWorld;

/* Copies the triangles, which are nine floats each. */
BulletWorld *bullet_world_new(const float *corners, size_t triangles);
void bullet_world_free(BulletWorld *world);

/* Returns the fraction of the move at which a sphere hits, or -1. */
float bullet_world_sweep(const BulletWorld *world, const float from[3], const float move[3],
                         float radius, float normal[3], unsigned *triangle);
