/* Lit shapes that hide what is behind them: actors, their parts, and large bullets. From inside
 * they are not drawn. */
#pragma once

#include "render/overlay.h"

/* Its balls' centres may be the same point. */
void primitive_capsule(const Pen *pen, Vec3 from, Vec3 to, double radius);

/* The box is turned and then moved. */
void primitive_box(const Pen *pen, Box box, const Rotation *rotation, Vec3 position);
