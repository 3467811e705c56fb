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

/* Projects where the edge from `ahead` to `behind`, both relative, passes the near plane. */
static inline Vec3 view_project_cut(const View *view, Vec3 ahead, Vec3 behind) {
    Vec3 cut = vec3_lerp(ahead, behind, (ahead.z - view->near) / (ahead.z - behind.z));
    return view_project(view, vec3(cut.x, cut.y, view->near));
}

/* Projects the part of a segment of the world that is ahead. False if none is. */
bool view_project_segment(const View *view, Vec3 from, Vec3 to, Vec3 ends[2]);

/* Projects the part of a triangle, given relative, that is ahead. Returns its corners: 0, 3 or 4.
 */
static inline int view_project_triangle(const View *view, const Vec3 relative[3], Vec3 corners[4]) {
    int count = 0;
    for (int i = 0; i < 3; i++) {
        Vec3 here = relative[i], next = relative[i == 2 ? 0 : i + 1];
        bool here_ahead = here.z >= view->near, next_ahead = next.z >= view->near;
        if (here_ahead) corners[count++] = view_project(view, here);
        if (here_ahead != next_ahead)
            corners[count++] = here_ahead ? view_project_cut(view, here, next)
                                          : view_project_cut(view, next, here);
    }
    return count;
}
