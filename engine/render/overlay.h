/* Shapes in the world, painted over the scenery and hidden by it. */
#pragma once

#include "geometry/triangle.h"
#include "render/camera.h"
#include "render/solid.h"

typedef struct {
    Canvas *canvas;
    const View *view;
    Color color;
    double width; /* Of lines, in pixels. */
    bool on_top;  /* Nothing hides it. */
} Pen;

void overlay_line(const Pen *pen, Vec3 from, Vec3 to);
void overlay_arrow(const Pen *pen, Vec3 from, Vec3 to);
void overlay_point(const Pen *pen, Vec3 point, double pixel_radius);
void overlay_triangle(const Pen *pen, const Triangle *triangle);
void overlay_wire_triangle(const Pen *pen, const Triangle *triangle);

/* Roughly how much of the picture it takes: 1 if it reaches behind the camera. */
double overlay_share_of_picture(const Pen *pen, const Triangle *triangle);

/* The lines in which the level plane at that height cuts the solid. In a plan they are its walls,
 * which cover no pixel when seen from straight above. */
void overlay_section(const Pen *pen, const Solid *solid, double height);

/* Each bit of `number` chooses the upper side on one axis. */
static inline Vec3 overlay_box_corner(Box box, int number) {
    return vec3((number & 1 ? box.max : box.min).x, (number & 2 ? box.max : box.min).y,
                (number & 4 ? box.max : box.min).z);
}

void overlay_wire_box(const Pen *pen, Box box);

/* An upright capsule, which is a sphere when `rise` is 0. `bottom` is its lower ball's centre. */
typedef struct {
    Vec3 bottom;
    double rise, radius;
} Pill;

static inline Pill pill_standing(Vec3 feet, double radius, double height) {
    return (Pill){vec3_add(feet, vec3(0, radius, 0)), greater(height - 2 * radius, 0), radius};
}

void overlay_wire_pill(const Pen *pen, Pill pill);

/* Lit, and hiding what is behind it. From inside it is not drawn. */
void overlay_solid_pill(const Pen *pen, Pill pill);
