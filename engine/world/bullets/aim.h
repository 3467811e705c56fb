/* The directions in which a projectile passes through a point. Walls and homing play no part. */
#pragma once

#include "world/bullets/rules.h"
#include "world/collider.h"

/* Each is a unit vector, or zero if that arc does not arrive before the bullet ends. Where there
 * is only one way, as without gravity, the two are equal. */
typedef struct {
    Vec3 low, high;
} Aim;

/* `from` and `target` differ. */
Aim world_aim(const World *world, const Rules *rules, Vec3 from, Vec3 target);
