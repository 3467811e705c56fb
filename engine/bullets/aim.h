/* The directions in which a projectile meets a target that moves steadily. Walls, volumes and
 * homing play no part. */
#pragma once

#include "bullets/context.h"

/* False if the bullet cannot get there before it ends. The high arc may outlast it even so. `from`
 * and `target` differ. */
bool bullets_aim(Bullets *bullets, Rules *rules, Vec3 from, Vec3 target, Vec3 target_velocity,
                 CaromAim *aim);
