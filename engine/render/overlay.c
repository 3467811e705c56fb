#include "render/overlay.h"

#include "math/elementary.h"
#include "render/paint.h"
#include "render/primitives.h"

static Vec3 as_painted(const Pen *pen, Vec3 on_screen) {
    if (pen->on_top) on_screen.z = ON_TOP;
    return on_screen;
}

void overlay_line(const Pen *pen, Vec3 from, Vec3 to) {
    Vec3 ends[2];
    if (view_project_segment(pen->view, from, to, ends))
        paint_line(pen->canvas, as_painted(pen, ends[0]), as_painted(pen, ends[1]), pen->width,
                   pen->color);
}

/* The head is drawn on the screen, so it shows from every side and at every distance. */
void overlay_arrow(const Pen *pen, Vec3 from, Vec3 to) {
    Vec3 ends[2];
    overlay_line(pen, from, to);
    if (!view_project_segment(pen->view, from, to, ends)) return;
    Vec3 tip = as_painted(pen, ends[1]), shaft = vec3_sub(ends[0], ends[1]);
    double length = sqrt(shaft.x * shaft.x + shaft.y * shaft.y);
    if (length < 1) return;
    Vec3 back = vec3_scale(shaft, lesser(6 * pen->width, length / 2) / length);
    for (int side = -1; side <= 1; side += 2) {
        Vec3 barb = vec3(back.x + 0.45 * side * back.y, back.y - 0.45 * side * back.x, back.z);
        paint_line(pen->canvas, tip, vec3_add(tip, barb), pen->width, pen->color);
    }
}

void overlay_point(const Pen *pen, Vec3 point, double pixel_radius) {
    Vec3 relative = view_relative(pen->view, point);
    if (relative.z < pen->view->near) return;
    Vec3 center = view_project(pen->view, relative);
    /* As if it were a ball, so that a surface on which it lies does not cut it in half. */
    double radius = pixel_radius / view_pixels_per_metre(pen->view, center.z);
    center.z = view_nearness(pen->view, greater(relative.z - 2 * radius, pen->view->near));
    paint_disc(pen->canvas, as_painted(pen, center), pixel_radius, pen->color);
}

void overlay_triangle(const Pen *pen, const Triangle *triangle) {
    const View *view = pen->view;
    const Vec3 relative[3] = {view_relative(view, triangle->a), view_relative(view, triangle->b),
                              view_relative(view, triangle->c)};
    Vec3 corners[4];
    int count = view_project_triangle(view, relative, corners);
    for (int i = 2; i < count; i++)
        paint_triangle(pen->canvas, as_painted(pen, corners[0]), as_painted(pen, corners[i - 1]),
                       as_painted(pen, corners[i]), pen->color);
}

void overlay_wire_triangle(const Pen *pen, const Triangle *triangle) {
    overlay_line(pen, triangle->a, triangle->b);
    overlay_line(pen, triangle->b, triangle->c);
    overlay_line(pen, triangle->c, triangle->a);
}

double overlay_share_of_picture(const Pen *pen, const Triangle *triangle) {
    Vec3 corners[3] = {triangle->a, triangle->b, triangle->c};
    for (int i = 0; i < 3; i++) {
        Vec3 relative = view_relative(pen->view, corners[i]);
        if (relative.z < pen->view->near) return 1;
        corners[i] = view_project(pen->view, relative);
    }
    double twice_area = triangle_cross(&(Triangle){corners[0], corners[1], corners[2]}).z;
    return fabs(twice_area) / 2 / pen->canvas->width / pen->canvas->height;
}

void overlay_section(const Pen *pen, const Solid *solid, double height) {
    const Mesh *mesh = solid->mesh;
    const View view = view_within(pen->view, &solid->rotation, solid->position);
    Pen within = *pen;
    within.view = &view;
    Vec3 up = unrotate(&solid->rotation, vec3(0, 1, 0));
    double level = height - solid->position.y;
    for (size_t number = 0; number < mesh->faces.count; number++) {
        Triangle face = mesh_triangle(mesh, (uint32_t)number);
        Vec3 corners[4] = {face.a, face.b, face.c, face.a}, ends[3];
        int count = 0;
        for (int i = 0; i < 3; i++) {
            double here = vec3_dot(corners[i], up) - level;
            double next = vec3_dot(corners[i + 1], up) - level;
            if ((here > 0) != (next > 0))
                ends[count++] = vec3_lerp(corners[i], corners[i + 1], here / (here - next));
        }
        if (count == 2) overlay_line(&within, ends[0], ends[1]);
    }
}

void overlay_wire_box(const Pen *pen, Box box) {
    for (int corner = 0; corner < 8; corner++)
        for (int bit = 1; bit < 8; bit *= 2)
            if (!(corner & bit))
                overlay_line(pen, overlay_box_corner(box, corner),
                             overlay_box_corner(box, corner | bit));
}

/* From center + `start` by way of center + `summit` to center - `start`. */
static void half_circle(const Pen *pen, Vec3 center, Vec3 start, Vec3 summit) {
    Vec3 last = vec3_add(center, start);
    for (int angle = 15; angle <= 180; angle += 15) {
        Vec3 next = vec3_add_scaled(center, start, cos_deg(angle));
        next = vec3_add_scaled(next, summit, sin_deg(angle));
        overlay_line(pen, last, next);
        last = next;
    }
}

static Vec3 top_of(Pill pill) {
    return vec3_add(pill.bottom, vec3(0, pill.rise, 0));
}

void overlay_wire_pill(const Pen *pen, Pill pill) {
    Vec3 top = top_of(pill), up = vec3(0, pill.radius, 0);
    Vec3 side = vec3(pill.radius, 0, 0);
    for (int quarter = 0; quarter < 4; quarter++) {
        Vec3 turned = vec3(side.z, 0, -side.x);
        overlay_line(pen, vec3_add(pill.bottom, side), vec3_add(top, side));
        if (quarter < 2) half_circle(pen, top, side, up);
        if (quarter < 2) half_circle(pen, pill.bottom, side, vec3_negate(up));
        if (quarter % 2) half_circle(pen, pill.bottom, side, turned);
        if (quarter % 2 && pill.rise > 0) half_circle(pen, top, side, turned);
        side = turned;
    }
}

void overlay_solid_pill(const Pen *pen, Pill pill) {
    primitive_capsule(pen, pill.bottom, top_of(pill), pill.radius);
}
