/* What it costs a bullet to go through what it has met. */
#pragma once

#include "bullets/stage.h"

/* Takes the cost from the budget of a bullet that stands at the contact. False, with nothing
 * taken, if it cannot pay; a forced one pays what it has. */
bool penetration_pay(const Stage *stage, Bullet *bullet, const Contact *contact, bool forced);
