/* The directions in which a projectile passes through a point. Walls and homing play no part. */
#pragma once

#include "bullets/rules.h"
#include "world/collider.h"

/* Unit vectors. Where there is only one way, as without gravity, the two are equal. */
typedef struct {
    Vec3 low, high;
} Aim;

/* False if the bullet cannot get there before it ends. The high arc may outlast it even so. `from`
 * and `target` differ. */
bool world_aim(const World *world, const Rules *rules, Vec3 from, Vec3 target, Aim *aim);
