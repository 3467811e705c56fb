/* Sweeps against a slow method that shares nothing with them: distances in long double, from the
 * normal equations, minimised by golden-section search. */
#include "geometry/sweep.h"

#include "geometry/sphere_sweep.h"
#include "math/random.h"
#include "math/rotation.h"
#include "tests/check.h"
#include "tests/scatter.h"

typedef long double Real;

typedef struct {
    Real x, y, z;
} Point;

static Point point_of(Vec3 v) {
    return (Point){v.x, v.y, v.z};
}

static Point offset(Point base, Point step, Real factor) {
    return (Point){base.x + step.x * factor, base.y + step.y * factor, base.z + step.z * factor};
}

static Point minus(Point a, Point b) {
    return offset(a, b, -1);
}

static Real dot(Point a, Point b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static Real squared_to_side(Point p, Point from, Point to) {
    Point side = minus(to, from);
    Real along = dot(side, side) > 0 ? dot(minus(p, from), side) / dot(side, side) : 0;
    Point away = minus(p, offset(from, side, along < 0 ? 0 : along > 1 ? 1 : along));
    return dot(away, away);
}

static Real smaller(Real a, Real b) {
    return a < b ? a : b;
}

static Real distance_to(const Triangle *triangle, Point p) {
    Point a = point_of(triangle->a), b = point_of(triangle->b), c = point_of(triangle->c);
    Real best = smaller(squared_to_side(p, a, b), squared_to_side(p, b, c));
    best = smaller(best, squared_to_side(p, c, a));
    Point u = minus(b, a), v = minus(c, a), w = minus(p, a);
    Real determinant = dot(u, u) * dot(v, v) - dot(u, v) * dot(u, v);
    Real s = (dot(w, u) * dot(v, v) - dot(w, v) * dot(u, v)) / determinant;
    Real t = (dot(w, v) * dot(u, u) - dot(w, u) * dot(u, v)) / determinant;
    Point away = offset(offset(w, u, -s), v, -t);
    return sqrtl(s >= 0 && t >= 0 && s + t <= 1 ? smaller(best, dot(away, away)) : best);
}

/* A capsule is a triangle with two equal corners and a radius. */
typedef struct {
    Sweep sweep;
    Triangle triangle;
    double thickness;
    Point center;
} Scene;

static Real minimum(Real (*convex)(Scene *, Real), Scene *scene, Real low, Real high) {
    const Real golden = 0.6180339887498948482L;
    Real near = high - golden * (high - low), far = low + golden * (high - low);
    Real at_near = convex(scene, near), at_far = convex(scene, far);
    for (int step = 0; step < 44; step++) {
        bool keeps_near = at_near < at_far;
        Real best = keeps_near ? near : far, at_best = smaller(at_near, at_far);
        *(keeps_near ? &high : &low) = keeps_near ? far : near;
        Real next = keeps_near ? high - golden * (high - low) : low + golden * (high - low);
        Real at_next = convex(scene, next);
        near = keeps_near ? next : best, at_near = keeps_near ? at_next : at_best;
        far = keeps_near ? best : next, at_far = keeps_near ? at_best : at_next;
    }
    return smaller(at_near, at_far);
}

static Real gap_along_axis(Scene *scene, Real along) {
    Point p = offset(scene->center, point_of(scene->sweep.shape.half_axis), along);
    return distance_to(&scene->triangle, p) - scene->sweep.shape.radius - scene->thickness;
}

static Real gap_at(Scene *scene, Real fraction) {
    Point from = point_of(scene->sweep.shape.center);
    scene->center = offset(from, minus(point_of(scene->sweep.to), from), fraction);
    if (vec3_is_zero(scene->sweep.shape.half_axis)) return gap_along_axis(scene, 0);
    return minimum(gap_along_axis, scene, -1, 1);
}

static bool sweep_scene(const Scene *scene, const Sweep *sweep, Hit *hit) {
    if (scene->thickness == 0) return sweep_hits_triangle(sweep, &scene->triangle, hit);
    Vec3 half = vec3_scale(vec3_sub(scene->triangle.b, scene->triangle.a), 0.5);
    Capsule capsule = {vec3_add(scene->triangle.a, half), half, scene->thickness};
    return sweep_hits_capsule(sweep, &capsule, hit);
}

#define TOLERANCE 2e-8

static bool agrees_on_contact(Scene *scene, const Hit *hit) {
    Sweep back = {scene->sweep.shape, scene->sweep.shape.center, false};
    back.shape.center = hit->center;
    Hit unused;
    return CHECK_NEAR(0, (double)gap_at(scene, hit->fraction), TOLERANCE) &&
           CHECK(gap_at(scene, hit->fraction * 0.999) > -TOLERANCE) &&
           CHECK_NEAR(scene->thickness, (double)distance_to(&scene->triangle, point_of(hit->point)),
                      TOLERANCE) &&
           CHECK_NEAR(1, vec3_length(hit->normal), 1e-12) &&
           CHECK(vec3_dot(hit->normal, vec3_sub(scene->sweep.to, scene->sweep.shape.center)) < 0) &&
           CHECK(!sweep_scene(scene, &back, &unused));
}

static bool agrees(Scene *scene, int *hits) {
    Hit hit;
    if (!sweep_scene(scene, &scene->sweep, &hit))
        return CHECK(minimum(gap_at, scene, 0, 1) > -TOLERANCE);
    if (hit.start_solid)
        return CHECK(gap_at(scene, 0) < 0) && CHECK(hit.depth > -gap_at(scene, 0) - TOLERANCE);
    ++*hits;
    return agrees_on_contact(scene, &hit);
}

/* On a lattice, shapes touch, graze and lie parallel all the time. */
static Vec3 random_point(Random *random, double extent, bool on_lattice) {
    Vec3 point = scatter(random, extent);
    for (int axis = 0; on_lattice && axis < 3; axis++)
        point.axis[axis] = round(point.axis[axis] * 2) / 2;
    return point;
}

static Scene random_scene(Random *random, int round) {
    bool on_lattice = round % 3 == 0;
    Vec3 shift = vec3_splat(round % 7 == 0 ? 1e5 : 0), points[5];
    for (int i = 0; i < 5; i++)
        points[i] = vec3_add(shift, random_point(random, i < 3 ? 1.5 : 3, on_lattice));
    Scene scene = {.triangle = {points[0], points[1], points[2]}};
    scene.sweep = (Sweep){{points[3], vec3_splat(0), on_lattice ? 0.5 : 0.3}, points[4], false};
    if (round % 8 == 0) scene.sweep.shape.half_axis = random_point(random, 1, on_lattice);
    if (round % 5 == 1)
        scene.triangle.c = vec3_lerp(vec3_lerp(points[0], points[1], 0.3), points[2], 1e-9);
    if (round % 5 == 2 || vec3_is_zero(triangle_normal(&scene.triangle))) {
        scene.triangle.c = scene.triangle.b;
        scene.thickness = 0.5;
    }
    return scene;
}

static void agrees_with_a_search_in_long_double(void) {
    Random random = random_seeded(1);
    int hits = 0;
    for (int round = 0; round < 12000; round++) {
        Scene scene = random_scene(&random, round);
        if (!agrees(&scene, &hits)) return;
    }
    CHECK(hits > 1500);
}

/* A tilted floor of two triangles, and the side of a slab that is flush with it. */
static void slides_over_seams_at_any_tilt_and_offset(void) {
    Random random = random_seeded(2);
    for (int round = 0; round < 20000; round++) {
        Rotation turn = rotation_from_degrees(scatter(&random, 180));
        Vec3 shift = vec3_splat(round % 2 ? 1e5 : 0);
        Vec3 p[] = {vec3(-2, 0, -2), vec3(-2, 0, 2),  vec3(2, 0, 2),   vec3(2, 0, -2),
                    vec3(0, -1, 0),  vec3(1, 0.9, 0), vec3(-1, 0.9, 0)};
        p[6].z = random_between(&random, -1, 1);
        if (round % 4 < 2) p[6].x = p[6].z; /* It ends right over the seam. */
        for (size_t i = 0; i < 7; i++) p[i] = vec3_add(shift, rotate(&turn, p[i]));
        Triangle floor[] = {{p[0], p[1], p[2]}, {p[0], p[2], p[3]}, {p[0], p[2], p[4]}};
        Sweep sweep = {{p[5], vec3_scale(turn.y, 0.5), 0.4}, p[6], false};
        Hit hit;
        for (size_t i = 0; i < 3; i++)
            if (!CHECK(!sweep_hits_triangle(&sweep, &floor[i], &hit))) return;
    }
}

static void lets_no_thin_shape_through_a_seam(void) {
    static const double radii[] = {1e-300, 1e-15, 1e-9}, lengths[] = {1, 1e6, 1e11};
    Random random = random_seeded(3);
    for (int round = 0; round < 18000; round++) {
        Rotation turn = rotation_from_degrees(scatter(&random, 180));
        Vec3 a = turn.x, b = vec3_negate(turn.x), lean = scatter(&random, 0.4);
        Vec3 aim = vec3_lerp(a, b, random_between(&random, 0.1, 0.9));
        Vec3 back = vec3_scale(vec3_add(turn.y, lean), lengths[round / 3 % 3]);
        Triangle left = {a, b, turn.z}, right = {b, a, vec3_negate(turn.z)};
        Sweep sweep = {
            {vec3_add(aim, back), vec3_splat(0), radii[round % 3]}, vec3_sub(aim, back), false};
        Hit hit;
        if (!CHECK(sweep_hits_triangle(&sweep, &left, &hit) ||
                   sweep_hits_triangle(&sweep, &right, &hit)))
            return;
    }
}

static bool same_contact(const Hit *a, const Hit *b) {
    return CHECK(a->front == b->front && a->start_solid == b->start_solid) &&
           CHECK_NEAR(a->distance, b->distance, TOLERANCE) &&
           CHECK_NEAR(0, vec3_distance(a->center, b->center), TOLERANCE) &&
           CHECK_NEAR(0, vec3_distance(a->point, b->point), TOLERANCE) &&
           CHECK_NEAR(0, vec3_distance(a->normal, b->normal), 10 * TOLERANCE);
}

/* A capsule of no length to speak of is a sphere that takes the way of Newton's method. */
static void closed_forms_agree_with_newton(void) {
    Random random = random_seeded(4);
    int hits = 0;
    for (int round = 0; round < 200000; round++) {
        Scene scene = random_scene(&random, round);
        scene.sweep.shape.half_axis = vec3_splat(0);
        scene.sweep.front_only = round % 11 == 0;
        Hit plain, careful;
        SphereVerdict verdict = sweep_sphere_plainly(&scene.sweep, &scene.triangle, &plain);
        if (verdict == SPHERE_IN_DOUBT) continue;
        scene.sweep.shape.half_axis.y = 1e-100;
        bool is_hit = sweep_hits_triangle(&scene.sweep, &scene.triangle, &careful);
        if (!CHECK(is_hit == (verdict == SPHERE_HITS)) ||
            (is_hit && !same_contact(&careful, &plain)))
            return;
        hits += is_hit;
    }
    CHECK(hits > 15000);
}

int main(void) {
    RUN(agrees_with_a_search_in_long_double);
    RUN(closed_forms_agree_with_newton);
    RUN(slides_over_seams_at_any_tilt_and_offset);
    RUN(lets_no_thin_shape_through_a_seam);
    return report();
}
