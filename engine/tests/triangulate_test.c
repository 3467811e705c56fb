#include "geometry/triangulate.h"

#include "base/hash.h"
#include "math/elementary.h"
#include "math/rotation.h"
#include "tests/check.h"

typedef ARRAY(Vec3) Outline;

static void add(Outline *outline, double x, double y) {
    CHECK(ARRAY_PUSH(outline, vec3(x, y, 0)));
}

static double shoelace_area(const Outline *outline) {
    double twice = 0;
    for (size_t i = 0; i < outline->count; i++)
        twice += vec3_cross(outline->items[i], outline->items[(i + 1) % outline->count]).z;
    return twice / 2;
}

static Mesh *triangulated(const Outline *outline, const Rotation *turn, size_t first) {
    Error error;
    Mesh *mesh = mesh_new(&error);
    ARRAY(uint32_t) corners = {0};
    for (size_t i = 0; i < outline->count; i++) {
        CHECK(mesh_add_vertex(mesh, rotate(turn, outline->items[i]), &error));
        CHECK(ARRAY_PUSH(&corners, (first + i) % outline->count));
    }
    CHECK(mesh_add_polygon(mesh, corners.items, corners.count, 0, &error));
    ARRAY_FREE(&corners);
    return mesh;
}

/* Triangles that all face one way and add up to the area cannot overlap or stick out. Returns how
 * many there were. */
static size_t check_covered(const Outline *outline, Vec3 angles, size_t first) {
    Rotation turn = rotation_from_degrees(angles);
    Mesh *mesh = triangulated(outline, &turn, first);
    double area = 0;
    size_t count = mesh->faces.count;
    for (uint32_t i = 0; i < count; i++) {
        Triangle triangle = mesh_triangle(mesh, i);
        double part = vec3_dot(triangle_cross(&triangle), turn.z) / 2;
        if (!CHECK(part > 0)) break;
        area += part;
    }
    CHECK_NEAR(1, area / shoelace_area(outline), 1e-9);
    mesh_release(mesh);
    return count;
}

static void check_every_way(const double (*points)[2], size_t count, size_t triangles) {
    const Vec3 turns[] = {{{0, 0, 0}}, {{90, 0, 0}}, {{0, 90, 0}}, {{180, 0, 0}}, {{31, 47, 59}}};
    Outline outline = {0};
    for (size_t i = 0; i < count; i++) add(&outline, points[i][0], points[i][1]);
    for (size_t turn = 0; turn < COUNT_OF(turns); turn++)
        for (size_t first = 0; first < count; first++)
            CHECK(check_covered(&outline, turns[turn], first) == triangles);
    ARRAY_FREE(&outline);
}

static void keeps_the_area_of_an_l_shape(void) {
    const double points[][2] = {{0, 0}, {2, 0}, {2, 1}, {1, 1}, {1, 2}, {0, 2}};
    check_every_way(points, COUNT_OF(points), 4);
}

static void keeps_corners_on_a_straight_side(void) {
    const double points[][2] = {{0, 0}, {1, 0}, {2, 0}, {3, 0}, {3, 3}, {2, 2}, {1, 1}};
    check_every_way(points, COUNT_OF(points), 5);
}

static void drops_repeated_points_and_spikes(void) {
    const double points[][2] = {{0, 0}, {0, 0}, {2, 0}, {2, 2}, {5, 3}, {2, 2}, {0, 2}, {0, 0}};
    check_every_way(points, COUNT_OF(points), 2);
}

static void leaves_a_bridged_hole_open(void) {
    const double points[][2] = {{0, 0}, {4, 0}, {4, 4}, {0, 4}, {0, 0},
                                {1, 1}, {1, 3}, {3, 3}, {3, 1}, {1, 1}};
    check_every_way(points, COUNT_OF(points), 8);
}

static void covers_random_skylines(void) {
    for (uint64_t seed = 0; seed < 2000; seed++) {
        Outline outline = {0};
        int width = 2 + seed % 20;
        add(&outline, 0, 0);
        add(&outline, width, 0);
        for (int x = width; x > 0; x--) {
            double height = 1 + hash_integer(seed, x) % 3;
            add(&outline, x, height);
            add(&outline, x - 1, height);
        }
        check_covered(&outline, vec3(seed % 2 * seed, seed % 2 * 40, 0), seed);
        ARRAY_FREE(&outline);
    }
}

enum { MANY = 100000 };

static void check_polar(double (*radius)(int), double (*angle)(int)) {
    Outline outline = {0};
    for (int i = 0; i < MANY; i++)
        add(&outline, radius(i) * cos_deg(angle(i)), radius(i) * sin_deg(angle(i)));
    CHECK(check_covered(&outline, vec3(0, 0, 0), 0) == MANY - 2);
    ARRAY_FREE(&outline);
}

static double once_around(int i) {
    return 360.0 * i / MANY;
}

static double star_radius(int i) {
    return i % 2 ? 100 : 30;
}

static double out_and_back(int i) {
    return i < MANY / 2 ? i : MANY - 1 - i;
}

static double spiral_radius(int i) {
    return (i < MANY / 2 ? 10.5 : 10) + out_and_back(i) / 360;
}

static void covers_a_huge_star_and_spiral(void) {
    check_polar(star_radius, once_around);
    check_polar(spiral_radius, out_and_back);
}

static void finishes_on_a_scribble(void) {
    Outline outline = {0};
    for (int i = 0; i < MANY; i++) add(&outline, hash_integer(1, i) % 99, hash_integer(2, i) % 99);
    Rotation unturned = rotation_from_degrees(vec3(0, 0, 0));
    Mesh *mesh = triangulated(&outline, &unturned, 0);
    CHECK(mesh->faces.count > 0 && mesh->faces.count <= MANY - 2);
    mesh_release(mesh);
    ARRAY_FREE(&outline);
}

int main(void) {
    RUN(keeps_the_area_of_an_l_shape);
    RUN(keeps_corners_on_a_straight_side);
    RUN(drops_repeated_points_and_spikes);
    RUN(leaves_a_bridged_hole_open);
    RUN(covers_random_skylines);
    RUN(covers_a_huge_star_and_spiral);
    RUN(finishes_on_a_scribble);
    return report();
}
