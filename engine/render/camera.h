/* From the world to the screen and back, with the same bits on every machine: a script's aim
 * comes from here.
 *
 * A point on the screen is a Vec3 of pixels from the top left and, in z, its nearness: positive,
 * larger for what is nearer, and linear across the picture of any plane. */
#pragma once

#include "math/rotation.h"

typedef struct {
    Vec3 position, target;
    double fov_deg; /* From the top of the picture to the bottom. */
    bool ortho;     /* Then the target's plane looks as it would in perspective. */
} Camera;

/* A camera, worked out for a picture of some size. */
typedef struct {
    Vec3 eye, right, down, forward;
    double center_x, center_y;
    double focal; /* Pixels for each metre that is a metre away; or, if `ortho`, at any depth. */
    double near, far;
    bool ortho;
} View;

typedef struct {
    Vec3 origin, direction;
} SightLine;

View view_from_camera(const Camera *camera, int width, int height);

/* The same view, in the coordinates of something that is turned and then moved. */
View view_within(const View *view, const Rotation *rotation, Vec3 position);

SightLine view_sight_line(const View *view, double x, double y);

/* Metres to the right of the eye, below it and ahead of it. */
static inline Vec3 view_relative(const View *view, Vec3 point) {
    Vec3 offset = vec3_sub(point, view->eye);
    return vec3(vec3_dot(offset, view->right), vec3_dot(offset, view->down),
                vec3_dot(offset, view->forward));
}

static inline double view_nearness(const View *view, double depth) {
    return view->ortho ? view->far - depth : 1 / depth;
}

static inline double view_pixels_per_metre(const View *view, double nearness) {
    return view->ortho ? view->focal : view->focal * nearness;
}

/* `relative` is at least `near` ahead. */
static inline Vec3 view_project(const View *view, Vec3 relative) {
    double nearness = view_nearness(view, relative.z);
    double scale = view_pixels_per_metre(view, nearness);
    return vec3(view->center_x + relative.x * scale, view->center_y + relative.y * scale, nearness);
}

/* Projects the part of a segment of the world that is ahead. False if none is. */
bool view_project_segment(const View *view, Vec3 from, Vec3 to, Vec3 ends[2]);

/* Projects the part of a triangle, given relative, that is ahead. Returns its corners: 0, 3 or 4.
 */
int view_project_triangle(const View *view, const Vec3 relative[3], Vec3 corners[4]);
