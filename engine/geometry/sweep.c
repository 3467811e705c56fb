/* Between convex shapes the gap is a convex function of time. Newton's method on it therefore never
 * steps past the first contact, and a gap that is not closing never will. A face takes one step,
 * an edge or a corner a few, and a sphere and a capsule are the same problem. */
#include "geometry/sweep.h"

#include "geometry/gap.h"
#include "geometry/segment.h"
#include "geometry/sphere_sweep.h"

/* What arithmetic may lose, as a share of the coordinates' size. */
#define ROUNDING 0x1p-46

/* Metres of overlap that still count as touching. A centre that has been through a body's
 * transform carries more rounding than the mesh's own coordinates suggest. */
#define FORGIVEN_OVERLAP 1e-9

/* Only an exact tangent converges slowly, and even that gains two bits a step. */
enum { STEP_LIMIT = 64 };

/* The part of a sweep that passes one obstacle, measured from `origin`, which is near it. So the
 * obstacle's own size sets the precision, however long the sweep or far away the map. */
typedef struct {
    Vec3 origin;
    double begin, end; /* As fractions of the whole sweep. */
    Capsule shape;
    Vec3 motion;
    double rounding, give; /* A gap from -give to +rounding is a touch. */
    double swelling;       /* Added to a radius so small that it could slip through a seam. */

    /* The obstacle: the triangle if its normal is not zero, or else the capsule. */
    Triangle triangle;
    Vec3 normal;
    Capsule capsule;
} Pass;

typedef struct {
    double time; /* From 0 to 1 over the pass. */
    Gap gap;
} Moment;

static double rounding_within(Box box) {
    return ROUNDING * box_magnitude(box);
}

static double joint_radius(const Pass *pass) {
    return pass->shape.radius + pass->capsule.radius;
}

static int longest_axis(Vec3 v) {
    v = vec3_abs(v);
    return v.x >= v.y && v.x >= v.z ? 0 : v.y >= v.z ? 1 : 2;
}

/* Measures from the nearer end, so that both ends are exact. */
static Vec3 point_along(Vec3 from, Vec3 to, double fraction) {
    return fraction <= 0.5 ? vec3_lerp(from, to, fraction) : vec3_lerp(to, from, 1 - fraction);
}

/* Cuts off what lies more than the zone's own size before or after it. */
static inline void trim_to_zone(Pass *pass, const Sweep *sweep, Box zone) {
    Vec3 from = sweep->shape.center, motion = vec3_sub(sweep->to, from);
    int axis = longest_axis(motion);
    double margin = vec3_magnitude(box_size(zone)), speed = motion.axis[axis];
    pass->begin = 0;
    pass->end = 1;
    if (fabs(speed) <= 2 * margin) return;
    double low = (zone.min.axis[axis] - margin - from.axis[axis]) / speed;
    double high = (zone.max.axis[axis] + margin - from.axis[axis]) / speed;
    pass->begin = clamp(lesser(low, high), 0, 1);
    pass->end = clamp(greater(low, high), 0, 1);
}

/* Fills in all but the obstacle, whose capsule is set already. False if the sweep comes nowhere
 * near its bounds. */
static inline bool begin_pass(Pass *pass, const Sweep *sweep, Box bounds, Vec3 origin) {
    Box zone = box_padded(bounds, capsule_reach(&sweep->shape));
    Vec3 from = sweep->shape.center;
    double rounding = rounding_within(zone);
    double thinnest = 8 * rounding + 0x1p-50 * vec3_magnitude(from);
    zone = box_padded(zone, vec3_splat(2 * thinnest));
    if (!box_touches(zone, box_between(from, sweep->to))) return false;

    trim_to_zone(pass, sweep, zone);
    Vec3 start = vec3_sub(from, origin), finish = vec3_sub(sweep->to, origin);
    pass->origin = origin;
    pass->swelling = greater(thinnest - sweep->shape.radius, 0);
    pass->shape = sweep->shape;
    pass->shape.center = point_along(start, finish, pass->begin);
    pass->shape.radius += pass->swelling;
    pass->motion = vec3_sub(point_along(start, finish, pass->end), pass->shape.center);
    pass->rounding = rounding;
    pass->give = 4 * rounding + lesser(FORGIVEN_OVERLAP, 0x1p-16 * joint_radius(pass));
    return true;
}

static inline Moment moment_at(const Pass *pass, double time) {
    Capsule shape = pass->shape;
    shape.center = vec3_add_scaled(shape.center, pass->motion, time);
    if (vec3_is_zero(pass->normal)) return (Moment){time, gap_to_capsule(&shape, &pass->capsule)};
    return (Moment){time, gap_to_triangle(&shape, &pass->triangle, pass->normal)};
}

/* By how much the gap would shrink over the whole pass at its present rate. */
static double closing(const Pass *pass, const Moment *moment) {
    return -vec3_dot(moment->gap.normal, pass->motion);
}

/* Moves on to when the gap has shrunk to `width`. False if it does not within the pass. */
static bool close_in(const Pass *pass, double width, Moment *moment) {
    for (int step = 0; step < STEP_LIMIT; step++) {
        double rate = closing(pass, moment), excess = moment->gap.width - width;
        if (excess <= pass->rounding) break;
        if (rate <= 0 || excess - pass->rounding > rate * (1 - moment->time)) return false;
        *moment = moment_at(pass, lesser(moment->time + excess / rate, 1));
    }
    return true;
}

/* Whether a touch is heading into the obstacle, rather than sliding along or grazing past it. */
static bool presses_in(const Pass *pass, Moment touch) {
    double rate = closing(pass, &touch);
    if (rate <= pass->rounding) return false;

    /* A line that meets a ball of radius r at a small angle sinks r * angle^2 / 2 into it. */
    double length_squared = vec3_dot(pass->motion, pass->motion);
    bool is_steep = rate * rate * joint_radius(pass) > 8 * pass->give * length_squared;
    if (rate > pass->give && (touch.gap.on_face || is_steep)) return true;
    return close_in(pass, -pass->give, &touch);
}

static void fill_hit(const Pass *pass, const Sweep *sweep, const Moment *moment, Hit *hit) {
    double fraction = pass->begin + moment->time * (pass->end - pass->begin);
    Vec3 from = sweep->shape.center;
    Vec3 center = vec3_add_scaled(pass->shape.center, pass->motion, moment->time);
    *hit = (Hit){
        .point = vec3_add(pass->origin, moment->gap.point),
        .normal = vec3_add(moment->gap.normal, vec3_splat(0)), /* Turns -0 into 0. */
        .distance = fraction * vec3_distance(from, sweep->to),
        .fraction = fraction,
        .front = vec3_dot(moment->gap.normal, pass->normal) >= -0x1p-30,
        .center = fraction == 0 ? from : vec3_add(pass->origin, center),
    };
}

/* Nothing is touched before `time`. */
static bool finish_pass(const Pass *pass, const Sweep *sweep, double time, Hit *hit) {
    Moment moment = moment_at(pass, time);
    double depth = -moment.gap.width - pass->swelling;
    bool start_solid = pass->begin == 0 && time == 0 && depth > pass->give;
    if (!start_solid) {
        if (!close_in(pass, 0, &moment) || !presses_in(pass, moment)) return false;

        /* One more step takes the time to its last bits, so that neighbours tie at their seam. */
        double rest = moment.time > 0 ? moment.gap.width / closing(pass, &moment) : 0;
        moment.time = clamp(moment.time + rest, 0, 1);
    }
    Hit found;
    fill_hit(pass, sweep, &moment, &found);
    if (sweep->front_only && !found.front) return false;
    found.start_solid = start_solid;
    found.depth = start_solid ? depth : 0;
    *hit = found;
    return true;
}

/* When the shape reaches the triangle's plane. False if it stays clear, or slides along it. */
static bool reach_plane(const Pass *pass, double *time) {
    double height = vec3_dot(pass->shape.center, pass->normal);
    double rate = vec3_dot(pass->motion, pass->normal) * copysign(1, -height);
    double reach = pass->shape.radius + fabs(vec3_dot(pass->shape.half_axis, pass->normal));
    double first = fabs(height) - reach, last = first - rate;
    if (lesser(first, last) > pass->rounding) return false;
    if (lesser(first, last) >= -pass->give && rate <= pass->give) return false;
    *time = first > pass->rounding ? lesser(first / rate, 1) : 0;
    return true;
}

/* Whether the shape stays clear of the wall that stands on this edge, at right angles to the
 * triangle. */
static inline bool stays_beyond(const Pass *pass, Vec3 from, Vec3 to) {
    Vec3 outwards = vec3_cross(vec3_sub(to, from), pass->normal);
    double least = vec3_dot(vec3_sub(pass->shape.center, from), outwards) +
                   lesser(vec3_dot(pass->motion, outwards), 0) -
                   fabs(vec3_dot(pass->shape.half_axis, outwards));
    double reach = pass->shape.radius + pass->give;
    return least > 0 && least * least > reach * reach * vec3_dot(outwards, outwards);
}

static bool passes_beside(const Pass *pass) {
    Vec3 a = pass->triangle.a, b = pass->triangle.b, c = pass->triangle.c;
    return stays_beyond(pass, a, b) || stays_beyond(pass, b, c) || stays_beyond(pass, c, a);
}

static bool point_hits_triangle(const Sweep *sweep, const Triangle *triangle, Hit *hit) {
    Segment segment = {
        .from = sweep->shape.center, .to = sweep->to, .front_only = sweep->front_only};
    if (!segment_hits_triangle(&segment, triangle, hit)) return false;
    hit->center = hit->point;
    return true;
}

__attribute__((noinline)) static bool hits_carefully(const Sweep *sweep, const Triangle *triangle,
                                                     Hit *hit) {
    Pass pass;
    pass.capsule.radius = 0;
    Vec3 origin = triangle->a;
    if (!begin_pass(&pass, sweep, triangle_bounds(triangle), origin)) return false;
    pass.triangle =
        (Triangle){vec3_splat(0), vec3_sub(triangle->b, origin), vec3_sub(triangle->c, origin)};
    pass.normal = triangle_normal(&pass.triangle);
    double time;
    return !vec3_is_zero(pass.normal) && reach_plane(&pass, &time) && !passes_beside(&pass) &&
           finish_pass(&pass, sweep, time, hit);
}

bool sweep_hits_triangle(const Sweep *sweep, const Triangle *triangle, Hit *hit) {
    if (!vec3_is_zero(sweep->shape.half_axis)) return hits_carefully(sweep, triangle, hit);
    if (sweep->shape.radius == 0) return point_hits_triangle(sweep, triangle, hit);
    SphereVerdict verdict = sweep_sphere_plainly(sweep, triangle, hit);
    return verdict == SPHERE_IN_DOUBT ? hits_carefully(sweep, triangle, hit)
                                      : verdict == SPHERE_HITS;
}

bool sweep_hits_capsule(const Sweep *sweep, const Capsule *capsule, Hit *hit) {
    Pass pass;
    pass.normal = vec3_splat(0);
    pass.capsule = (Capsule){vec3_splat(0), capsule->half_axis, capsule->radius};
    return begin_pass(&pass, sweep, capsule_bounds(capsule), capsule->center) &&
           finish_pass(&pass, sweep, 0, hit);
}

bool capsule_touches_triangle(const Capsule *capsule, const Triangle *triangle) {
    Box zone = box_padded(triangle_bounds(triangle), capsule_reach(capsule));
    double rounding = rounding_within(zone);
    Box center = {capsule->center, capsule->center};
    if (!box_touches(box_padded(zone, vec3_splat(rounding)), center)) return false;
    Vec3 normal = triangle_normal(triangle);
    return !vec3_is_zero(normal) && gap_to_triangle(capsule, triangle, normal).width <= rounding;
}

bool capsule_touches_capsule(const Capsule *a, const Capsule *b) {
    double rounding = rounding_within(box_union(capsule_bounds(a), capsule_bounds(b)));
    return gap_to_capsule(a, b).width <= rounding;
}

/* The distance to the box is convex along the axis, so its slope says which half is nearer. */
bool capsule_touches_box(const Capsule *capsule, Box box) {
    double reach = capsule->radius + rounding_within(capsule_bounds(capsule));
    double low = -1, high = 1;
    for (int step = 0; step < STEP_LIMIT; step++) {
        double middle = (low + high) / 2;
        Vec3 point = vec3_add_scaled(capsule->center, capsule->half_axis, middle);
        Vec3 away = vec3_sub(point, vec3_min(vec3_max(point, box.min), box.max));
        if (vec3_length(away) <= reach) return true;
        double slope = vec3_dot(away, capsule->half_axis);
        if (slope == 0) break;
        *(slope > 0 ? &high : &low) = middle;
    }
    return false;
}
