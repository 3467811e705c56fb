/* Capsules and boxes are traced a pixel at a time, so they are round at any size and need no mesh.
 */
#include "render/primitives.h"

#include "render/light.h"

/* Where a sight line meets a shape. */
typedef struct {
    double along;
    Vec3 normal;
    double inset; /* Metres from the shape's outline, for a smooth edge. */
} SightHit;

typedef bool (*Tracer)(const void *shape, SightLine sight, SightHit *hit);

/* The pixels that a box may cover. */
static Area area_of_box(const Canvas *canvas, const View *view, Box box) {
    Box on_screen = box_empty();
    for (int corner = 0; corner < 8; corner++) {
        for (int bit = 1; bit < 8; bit *= 2) {
            Vec3 ends[2];
            if (!(corner & bit) &&
                view_project_segment(view, overlay_box_corner(box, corner),
                                     overlay_box_corner(box, corner | bit), ends))
                on_screen = box_union(on_screen, box_between(ends[0], ends[1]));
        }
    }
    return area_within(canvas->clip, on_screen.min.x - 1, on_screen.min.y - 1, on_screen.max.x + 1,
                       on_screen.max.y + 1);
}

static void paint_traced(const Pen *pen, Box bounds, Tracer trace, const void *shape) {
    const View *view = pen->view;
    Area area = area_of_box(pen->canvas, view, bounds);
    for (int y = area.top; y < area.bottom; y++) {
        for (int x = area.left; x < area.right; x++) {
            SightLine sight = view_sight_line(view, x + 0.5, y + 0.5);
            SightHit hit;
            if (!trace(shape, sight, &hit)) continue;
            double depth = hit.along * vec3_dot(sight.direction, view->forward);
            if (depth < view->near) continue;
            double nearness = view_nearness(view, depth);
            ptrdiff_t at = canvas_offset(pen->canvas, x, y);
            if (nearness < pen->canvas->nearness[at]) continue;
            double coverage = lesser(hit.inset * view_pixels_per_metre(view, nearness), 1);
            color_blend(pen->canvas->pixels + at, light_surface(pen->color, hit.normal),
                        (float)coverage);
            pen->canvas->nearness[at] = (float)nearness;
        }
    }
}

typedef struct {
    Vec3 from, axis; /* The axis is a unit vector, or zero for a sphere. */
    double length, radius;
} TracedCapsule;

static Vec3 nearest_on_axis(const TracedCapsule *capsule, Vec3 point) {
    double along = vec3_dot(vec3_sub(point, capsule->from), capsule->axis);
    return vec3_add_scaled(capsule->from, capsule->axis, clamp(along, 0, capsule->length));
}

/* Takes the capsule for the one of its balls whose centre passes nearest the sight line. */
static bool trace_capsule(const void *shape, SightLine sight, SightHit *hit) {
    const TracedCapsule *capsule = shape;
    Vec3 ray = sight.direction, offset = vec3_sub(capsule->from, sight.origin);
    double slant = vec3_dot(ray, capsule->axis);
    double passing = (vec3_dot(offset, ray) - slant * vec3_dot(offset, capsule->axis)) /
                     greater(1 - slant * slant, 1e-12);
    Vec3 center = nearest_on_axis(capsule, vec3_add_scaled(sight.origin, ray, passing));
    double along = vec3_dot(vec3_sub(center, sight.origin), ray);
    double miss = vec3_distance(vec3_add_scaled(sight.origin, ray, along), center);
    if (miss >= capsule->radius) return false;
    along -= sqrt(capsule->radius * capsule->radius - miss * miss);
    Vec3 point = vec3_add_scaled(sight.origin, ray, along);
    Vec3 normal = vec3_normalized(vec3_sub(point, nearest_on_axis(capsule, point)));
    *hit = (SightHit){along, normal, capsule->radius - miss};
    return true;
}

void primitive_capsule(const Pen *pen, Vec3 from, Vec3 to, double radius) {
    Vec3 span = vec3_sub(to, from), eye = pen->view->eye;
    double length = vec3_length(span);
    TracedCapsule capsule = {from, vec3_scale(span, 1 / greater(length, 1e-12)), length, radius};
    if (vec3_distance(eye, nearest_on_axis(&capsule, eye)) <= radius) return;
    paint_traced(pen, box_padded(box_between(from, to), vec3_splat(radius)), trace_capsule,
                 &capsule);
}

typedef struct {
    Box box;
    const Rotation *rotation;
    Vec3 position;
} TracedBox;

/* The slab test, in the box's own coordinates. */
static bool trace_box(const void *shape, SightLine sight, SightHit *hit) {
    const TracedBox *solid = shape;
    Vec3 origin = unrotate(solid->rotation, vec3_sub(sight.origin, solid->position));
    Vec3 ray = unrotate(solid->rotation, sight.direction), normal = vec3_splat(0);
    double entry = -INFINITY, leaving = INFINITY;
    for (int axis = 0; axis < 3; axis++) {
        double speed = ray.axis[axis] == 0 ? 1e-30 : ray.axis[axis];
        double low = (solid->box.min.axis[axis] - origin.axis[axis]) / speed;
        double high = (solid->box.max.axis[axis] - origin.axis[axis]) / speed;
        leaving = lesser(leaving, greater(low, high));
        if (lesser(low, high) <= entry) continue;
        entry = lesser(low, high);
        normal = vec3_splat(0);
        normal.axis[axis] = speed > 0 ? -1 : 1;
    }
    *hit = (SightHit){entry, rotate(solid->rotation, normal), INFINITY};
    return entry <= leaving;
}

void primitive_box(const Pen *pen, Box box, const Rotation *rotation, Vec3 position) {
    paint_traced(pen, box_shifted(rotate_box(rotation, box), position), trace_box,
                 &(TracedBox){box, rotation, position});
}
