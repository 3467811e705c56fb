#include "geometry/sphere_sweep.h"

#include "geometry/surface.h"

/* A gap within this share of the radius from zero is left to the careful test. It outweighs what
 * that test forgives, and also the rounding while no length is over LONGEST radii. */
#define DOUBT 0x1p-13
#define LONGEST 0x1p24

/* Measured from the triangle's first corner. */
typedef struct {
    Vec3 from, move;
    double radius, doubt;
} Ball;

/* The first contact with some part of the triangle. */
typedef struct {
    double time; /* INFINITY if there is none, and NaN if it is in doubt. */
    Vec3 point;
    bool on_face;
} Touch;

/* When a point that starts at `offset` first comes within the radius of the origin: 0 if it starts
 * there, INFINITY if it does not within the sweep, and NaN if that is in doubt. */
static inline double time_to_reach(const Ball *ball, Vec3 offset, Vec3 move) {
    double squared_radius = ball->radius * ball->radius, doubt = 2 * ball->radius * ball->doubt;
    double excess = vec3_dot(offset, offset) - squared_radius, closing = -vec3_dot(offset, move);
    if (excess <= doubt) return excess < -doubt ? 0 : NAN;
    if (closing <= 0) return INFINITY;

    /* Taken at the nearest approach, the depth does not cancel however far away the start is. */
    double squared_speed = vec3_dot(move, move), nearest_time = closing / squared_speed;
    Vec3 nearest = vec3_add_scaled(offset, move, nearest_time);
    double depth = squared_radius - vec3_dot(nearest, nearest);
    if (depth <= doubt) return depth < -doubt ? INFINITY : NAN;
    double half_stay = sqrt(depth / squared_speed), time = nearest_time - half_stay;
    if (fabs(time - 1) * half_stay * squared_speed <= doubt) return NAN;
    return time < 1 ? time : INFINITY;
}

/* The ball comes within reach of the edge's line before it can meet either end. */
static Touch touch_edge(const Ball *ball, Vec3 from, Vec3 edge) {
    Vec3 offset = vec3_sub(ball->from, from);
    double per_length = 1 / vec3_dot(edge, edge);
    double start = vec3_dot(offset, edge) * per_length,
           rate = vec3_dot(ball->move, edge) * per_length;
    double time = time_to_reach(ball, vec3_add_scaled(offset, edge, -start),
                                vec3_add_scaled(ball->move, edge, -rate));
    if (!(time < 1)) return (Touch){.time = time};
    double along = start + rate * time;
    Vec3 point = vec3_add_scaled(from, edge, clamp(along, 0, 1));
    if (along < 0 || along > 1) time = time_to_reach(ball, vec3_sub(ball->from, point), ball->move);
    return (Touch){time > 0 ? time : NAN, point, false};
}

/* The ball is within reach of the plane from the time `begin` on. An edge matters only if the
 * centre is at some time beyond it. */
static Touch touch_from(const Ball *ball, Vec3 b, Vec3 c, Vec3 normal, double begin) {
    Vec3 corners[3] = {vec3_splat(0), b, c}, edges[3] = {b, vec3_sub(c, b), vec3_negate(c)};
    Vec3 center = vec3_add_scaled(ball->from, ball->move, begin);
    unsigned beyond = 0;
    bool is_over_face = true;
#pragma GCC unroll 3
    for (int i = 0; i < 3; i++) {
        Vec3 outwards = vec3_cross(edges[i], normal);
        double first = vec3_dot(vec3_sub(center, corners[i]), outwards);
        double last = first + vec3_dot(ball->move, outwards) * (1 - begin);
        double doubt = ball->doubt * vec3_magnitude(edges[i]);
        is_over_face &= first < -doubt;
        if (fabs(first) <= doubt) return (Touch){.time = NAN};
        beyond |= (unsigned)(greater(first, last) > 0) << i;
    }
    if (is_over_face) return (Touch){begin > 0 ? begin : NAN, vec3_reject(center, normal), true};
    Touch best = {.time = INFINITY};
    for (; beyond && !isnan(best.time); beyond &= beyond - 1) {
        int i = __builtin_ctz(beyond);
        Touch touch = touch_edge(ball, corners[i], edges[i]);
        if (!(touch.time >= best.time)) best = touch;
    }
    return best;
}

SphereVerdict sweep_sphere_plainly(const Sweep *sweep, const Triangle *triangle, Hit *hit) {
    Vec3 a = triangle->a, b = vec3_sub(triangle->b, a), c = vec3_sub(triangle->c, a);
    Ball ball = {vec3_sub(sweep->shape.center, a), vec3_sub(sweep->to, sweep->shape.center),
                 sweep->shape.radius, DOUBT * sweep->shape.radius};
    Vec3 normal = vec3_normalized(surface_cross(&(Triangle){vec3_splat(0), b, c}));
    double length = vec3_length(ball.move);
    double extent = vec3_dot(a, a) + vec3_dot(b, b) + vec3_dot(c, c) +
                    vec3_dot(ball.from, ball.from) + length * length;
    if (extent >= LONGEST * LONGEST * ball.radius * ball.radius || vec3_is_zero(normal))
        return SPHERE_IN_DOUBT;

    double height = vec3_dot(ball.from, normal), side = copysign(1, height);
    double first = fabs(height) - ball.radius, rate = -side * vec3_dot(ball.move, normal);
    if (lesser(first, first - rate) > ball.doubt) return SPHERE_MISSES;
    if (lesser(fabs(first), fabs(first - rate)) <= ball.doubt) return SPHERE_IN_DOUBT;
    Touch touch = touch_from(&ball, b, c, normal, first > 0 ? first / rate : 0);
    if (!(touch.time < 1)) return isnan(touch.time) ? SPHERE_IN_DOUBT : SPHERE_MISSES;

    Vec3 center = vec3_add_scaled(ball.from, ball.move, touch.time);
    Vec3 away =
        touch.on_face ? vec3_scale(normal, side) : vec3_normalized(vec3_sub(center, touch.point));
    bool front = vec3_dot(away, normal) >= -0x1p-30;
    if (sweep->front_only && !front) return SPHERE_MISSES;
    *hit = (Hit){.point = vec3_add(a, touch.point),
                 .normal = vec3_add(away, vec3_splat(0)), /* Turns -0 into 0. */
                 .distance = touch.time * length,
                 .fraction = touch.time,
                 .front = front,
                 .center = vec3_add(a, center)};
    return SPHERE_HITS;
}
