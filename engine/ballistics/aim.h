/* The directions in which a projectile meets a target that moves steadily. Walls, volumes and
 * homing play no part. */
#pragma once

#include "ballistics/flight.h"

/* The target is measured from the muzzle, and is not at it. False if the bullet cannot get there
 * before it ends. The high arc may outlast it even so. */
bool aim_at(const CaromRules *rules, const Forces *before_decay, const Forces *after_decay,
            Vec3 target, Vec3 target_velocity, CaromAim *aim);
