/* Antialiased shapes on the screen. Points are as in camera.h: what is nearer than a point hides
 * it, so give ON_TOP as the nearness of what nothing may hide. */
#pragma once

#include "render/canvas.h"

#define ON_TOP 1e30

void paint_line(Canvas *canvas, Vec3 from, Vec3 to, double width, Color color);
void paint_disc(Canvas *canvas, Vec3 center, double radius, Color color);

/* About two pixels across, and several times cheaper than a disc. */
void paint_speck(Canvas *canvas, Vec3 center, Color color);

void paint_triangle(Canvas *canvas, Vec3 a, Vec3 b, Vec3 c, Color color);

typedef struct {
    double x, y, width, height, corner_radius;
} Rect;

/* Always on top. */
void paint_rect(Canvas *canvas, Rect rect, Color color);

/* Whether the point is on the canvas, with nothing in front of it. */
bool paint_would_show(const Canvas *canvas, Vec3 point);
