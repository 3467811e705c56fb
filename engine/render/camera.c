#include "render/camera.h"

#include "math/elementary.h"

/* How far an orthographic camera sees, in distances to its target. */
enum { ORTHO_REACH = 16 };

static Vec3 unit_or(Vec3 v, Vec3 fallback) {
    return vec3_length(v) > 1e-9 ? vec3_normalized(v) : fallback;
}

View view_from_camera(const Camera *camera, int width, int height) {
    Vec3 gaze = vec3_sub(camera->target, camera->position);
    double distance = greater(vec3_length(gaze), 1e-6);
    double focal = height / 2.0 * cos_deg(camera->fov_deg / 2) / sin_deg(camera->fov_deg / 2);
    View view = {
        .eye = camera->position,
        .forward = unit_or(gaze, vec3(0, 0, -1)),
        .center_x = width / 2.0,
        .center_y = height / 2.0,
        .focal = camera->ortho ? focal / distance : focal,
        .near = lesser(distance, 1) / 100,
        .far = ORTHO_REACH * distance,
        .ortho = camera->ortho,
    };
    view.right = unit_or(vec3_cross(view.forward, vec3(0, 1, 0)), vec3(1, 0, 0));
    view.down = vec3_cross(view.forward, view.right);
    return view;
}

View view_within(const View *view, const Rotation *rotation, Vec3 position) {
    View within = *view;
    within.eye = unrotate(rotation, vec3_sub(view->eye, position));
    within.right = unrotate(rotation, view->right);
    within.down = unrotate(rotation, view->down);
    within.forward = unrotate(rotation, view->forward);
    return within;
}

SightLine view_sight_line(const View *view, double x, double y) {
    Vec3 aside = vec3_scale(view->right, (x - view->center_x) / view->focal);
    aside = vec3_add_scaled(aside, view->down, (y - view->center_y) / view->focal);
    if (view->ortho) return (SightLine){vec3_add(view->eye, aside), view->forward};
    return (SightLine){view->eye, vec3_normalized(vec3_add(view->forward, aside))};
}

/* Projects where the edge from `ahead` to `behind`, both relative, passes the near plane. */
static Vec3 project_cut(const View *view, Vec3 ahead, Vec3 behind) {
    Vec3 cut = vec3_lerp(ahead, behind, (ahead.z - view->near) / (ahead.z - behind.z));
    return view_project(view, vec3(cut.x, cut.y, view->near));
}

int view_project_triangle(const View *view, const Vec3 relative[3], Vec3 corners[4]) {
    int count = 0;
    for (int i = 0; i < 3; i++) {
        Vec3 here = relative[i], next = relative[(i + 1) % 3];
        bool here_ahead = here.z >= view->near, next_ahead = next.z >= view->near;
        if (here_ahead) corners[count++] = view_project(view, here);
        if (here_ahead != next_ahead)
            corners[count++] =
                here_ahead ? project_cut(view, here, next) : project_cut(view, next, here);
    }
    return count;
}

bool view_project_segment(const View *view, Vec3 from, Vec3 to, Vec3 ends[2]) {
    Vec3 a = view_relative(view, from), b = view_relative(view, to);
    if (a.z < view->near && b.z < view->near) return false;
    ends[0] = a.z < view->near ? project_cut(view, b, a) : view_project(view, a);
    ends[1] = b.z < view->near ? project_cut(view, a, b) : view_project(view, b);
    return true;
}
