/* Arcs against an independent method: marching along them by the distance to the shape, which can
 * never step past a contact. */
#include "geometry/arc_contact.h"
#include "math/random.h"
#include "tests/check.h"

static Vec3 random_vector(Random *random, double size) {
    Vec3 v;
    for (int axis = 0; axis < 3; axis++) v.axis[axis] = random_between(random, -size, size);
    return v;
}

typedef struct {
    const Triangle *triangle;
    const Capsule *capsule;
} Shape;

static double gap_at(const ArcQuery *query, Shape shape, double time) {
    Vec3 center = arc_position(&query->arc, time);
    if (shape.triangle)
        return vec3_distance(center, triangle_closest_point(shape.triangle, center)) -
               query->radius;
    Vec3 low = vec3_sub(shape.capsule->center, shape.capsule->half_axis);
    Vec3 high = vec3_add(shape.capsule->center, shape.capsule->half_axis);
    return vec3_distance(center, edge_closest_point(low, high, center)) - shape.capsule->radius -
           query->radius;
}

/* When the gap first closes to `gap`, or INFINITY. */
static double march(const ArcQuery *query, Shape shape, double gap) {
    double top_speed =
        vec3_length(query->arc.velocity) + vec3_length(query->arc.acceleration) * query->end;
    for (double time = 0; time <= query->end;) {
        double left = gap_at(query, shape, time) - gap;
        if (left < ARC_SKIN / 100) return time;
        time += left / top_speed;
    }
    return INFINITY;
}

static bool meets(const ArcQuery *query, Shape shape, ArcContact *contact) {
    return shape.triangle ? arc_meets_triangle(query, shape.triangle, contact)
                          : arc_meets_capsule(query, shape.capsule, contact);
}

/* An arc that passes through `point` after a second. */
static ArcQuery random_query(Random *random, Vec3 point, int number) {
    Arc through = {.origin = point, .velocity = random_vector(random, 8)};
    if (number % 4) through.acceleration = random_vector(random, 15);
    double radius = number % 3 ? random_between(random, 0, 1) : 0;
    return (ArcQuery){.arc = arc_from(&through, -1), .end = 3, .radius = radius};
}

static bool agrees_with_marching(const ArcQuery *query, Shape shape) {
    ArcContact contact;
    double time = meets(query, shape, &contact) ? contact.time : INFINITY;
    if (time < INFINITY) {
        Vec3 center = arc_position(&query->arc, time);
        Vec3 expected = vec3_add_scaled(contact.point, contact.normal, query->radius + ARC_SKIN);
        CHECK(vec3_distance(center, expected) < ARC_SKIN / 2);
    }
    return march(query, shape, 1.1 * ARC_SKIN) <= time &&
           time <= march(query, shape, 0.7 * ARC_SKIN);
}

/* Searching tick by tick finds the same contact as searching at once, to the bit. */
static bool agrees_tick_by_tick(const ArcQuery *query, Shape shape) {
    ArcContact whole, part;
    bool found = meets(query, shape, &whole);
    for (int tick = 0; tick < 30; tick++) {
        ArcQuery window = {query->arc, tick / 10.0, (tick + 1) / 10.0, query->radius, false};
        if (meets(&window, shape, &part)) return found && part.time == whole.time;
    }
    return !found;
}

static void check_shape(const ArcQuery *query, Shape shape, int *contacts) {
    if (gap_at(query, shape, 0) < 1e-3) return;
    ArcContact unused;
    *contacts += meets(query, shape, &unused);
    CHECK(agrees_with_marching(query, shape));
    CHECK(agrees_tick_by_tick(query, shape));
}

static void contacts_with_triangles_are_the_first(void) {
    Random random = random_seeded(1);
    int contacts = 0;
    for (int i = 0; i < 3000; i++) {
        Vec3 offset = vec3_splat(i % 5 ? 0 : 1e5), corners[3];
        for (int j = 0; j < 3; j++) corners[j] = vec3_add(offset, random_vector(&random, 2));
        if (i % 7 == 0)
            corners[2] = vec3_lerp(vec3_lerp(corners[0], corners[1], 0.3), corners[2], 1e-5);
        Triangle triangle = {corners[0], corners[1], corners[2]};
        Vec3 aims[] = {vec3_add(offset, random_vector(&random, 2)), corners[0],
                       vec3_lerp(corners[1], corners[2], 0.5)};
        ArcQuery query = random_query(&random, aims[i / 3 % 3], i);
        check_shape(&query, (Shape){.triangle = &triangle}, &contacts);
    }
    CHECK(contacts > 2000);
}

static void contacts_with_capsules_are_the_first(void) {
    Random random = random_seeded(2);
    int contacts = 0;
    for (int i = 0; i < 1500; i++) {
        Capsule capsule = {.half_axis = random_vector(&random, i % 5 ? 1 : 0)};
        capsule.radius = random_between(&random, 0.01, 1);
        ArcQuery query = random_query(&random, random_vector(&random, 1.5), i);
        check_shape(&query, (Shape){.capsule = &capsule}, &contacts);
    }
    CHECK(contacts > 400);
}

static void length_matches_a_fine_polyline_and_inverts(void) {
    Random random = random_seeded(3);
    for (int i = 0; i < 200; i++) {
        Arc arc = {.velocity = random_vector(&random, 20)};
        arc.acceleration =
            i % 4 ? random_vector(&random, pow(10, i % 7 - 5)) : vec3_scale(arc.velocity, -1);
        double polyline = 0;
        for (int step = 0; step < 4000; step++)
            polyline += vec3_distance(arc_position(&arc, step / 2000.0),
                                      arc_position(&arc, (step + 1) / 2000.0));
        CHECK_NEAR(polyline, arc_length(&arc, 2), 1e-6);
        CHECK_NEAR(2, arc_time_at_length(&arc, arc_length(&arc, 2), 1e9), 1e-9);
    }
}

int main(void) {
    RUN(contacts_with_triangles_are_the_first);
    RUN(contacts_with_capsules_are_the_first);
    RUN(length_matches_a_fine_polyline_and_inverts);
    return report();
}
