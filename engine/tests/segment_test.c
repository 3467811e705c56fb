/* The segment and plumb tests against exact integer arithmetic, and for leaks. */
#include "geometry/shapes.h"
#include "index/index.h"
#include "math/random.h"
#include "tests/check.h"
#include "tests/scatter.h"

/* Coordinates stay under 2^18, so that a determinant of differences fits 63 bits. */
typedef struct {
    int64_t x, y, z;
} Point;

static Point minus(Point a, Point b) {
    return (Point){a.x - b.x, a.y - b.y, a.z - b.z};
}

static int64_t volume(Point apex, Point a, Point b, Point c) {
    a = minus(a, apex), b = minus(b, apex), c = minus(c, apex);
    return a.x * (b.y * c.z - b.z * c.y) + a.y * (b.z * c.x - b.x * c.z) +
           a.z * (b.x * c.y - b.y * c.x);
}

typedef struct {
    Point a, b, c, from, to;
} Case;

typedef struct {
    bool hits, front;
    double fraction;
} Verdict;

/* Whether the endless line through the two points meets the triangle, edges included. */
static bool line_meets(const Case *c, Point from, Point to) {
    int64_t u = volume(from, to, c->a, c->b), v = volume(from, to, c->b, c->c);
    int64_t w = volume(from, to, c->c, c->a);
    return (u >= 0 && v >= 0 && w >= 0) || (u <= 0 && v <= 0 && w <= 0);
}

static Verdict exact_segment(const Case *c) {
    int64_t start = volume(c->a, c->b, c->c, c->from), end = volume(c->a, c->b, c->c, c->to);
    bool reaches = start == 0 ? end < 0 : start > 0 ? end <= 0 : end >= 0;
    return (Verdict){reaches && line_meets(c, c->from, c->to), start > end,
                     reaches ? (double)start / (double)(start - end) : 0};
}

/* Its `fraction` is the drop, in units of the lattice. */
static Verdict exact_plumb(const Case *c) {
    Point lower = {c->from.x, c->from.y - 1, c->from.z};
    int64_t height = volume(c->a, c->b, c->c, c->from);
    int64_t per_unit = height - volume(c->a, c->b, c->c, lower);
    double drop = per_unit ? (double)height / (double)per_unit : -1;
    return (Verdict){drop >= 0 && line_meets(c, c->from, lower), per_unit > 0, drop};
}

static Point some_point(Random *random, int reach) {
    Point point;
    point.x = llround(random_between(random, -reach, reach));
    point.y = llround(random_between(random, -reach, reach));
    point.z = llround(random_between(random, -reach, reach));
    return point;
}

/* So small a lattice is full of ends on faces, passes through edges, and triangles with no area. */
static Case crowded_case(Random *random) {
    Point points[5];
    for (int i = 0; i < 5; i++) points[i] = some_point(random, 2);
    return (Case){points[0], points[1], points[2], points[3], points[4]};
}

/* A triangle thousands of times longer than wide, and a segment that passes about its middle. */
static Case sliver_case(Random *random) {
    Point end = some_point(random, 8000), from = some_point(random, 100);
    Point apex = some_point(random, 1);
    return (Case){end, minus((Point){0}, end), apex, from, minus(some_point(random, 1), from)};
}

/* A unit is a power of two and the offset a multiple of it, so the doubles hold the lattice. */
typedef struct {
    double unit, offset;
} Place;

static Vec3 placed(Place place, Point point) {
    Vec3 steps = vec3((double)point.x, (double)point.y, (double)point.z);
    return vec3_add_scaled(vec3(place.offset, 0, -place.offset), steps, place.unit);
}

static bool agrees(const Case *c, Place place) {
    Triangle triangle = {placed(place, c->a), placed(place, c->b), placed(place, c->c)};
    Segment segment = {.from = placed(place, c->from), .to = placed(place, c->to)};
    Verdict expected = exact_segment(c), below = exact_plumb(c);
    Hit hit;
    if (CHECK(segment_hits_triangle(&segment, &triangle, &hit) == expected.hits) && expected.hits) {
        CHECK_NEAR(expected.fraction, hit.fraction, 1e-10);
        CHECK(hit.front == expected.front);
        CHECK(vec3_dot(hit.normal, vec3_sub(segment.to, segment.from)) < 0);
    }
    Plumb plumb = {.from = segment.from};
    if (CHECK(plumb_hits_triangle(&plumb, &triangle, &hit) == below.hits) && below.hits) {
        CHECK_NEAR(below.fraction, hit.distance / place.unit, 1e-6);
        CHECK(hit.front == below.front);
    }
    return expected.hits;
}

static void hold_against_integers(Case (*make)(Random *), Place place) {
    Random random = random_seeded(7);
    int hits = 0;
    for (int round = 0; round < 100000; round++) {
        Case c = make(&random);
        hits += agrees(&c, place);
    }
    CHECK(hits > 5000);
}

static void agrees_on_a_lattice(void) {
    hold_against_integers(crowded_case, (Place){1, 0});
}

static void agrees_on_tiny_triangles_far_away(void) {
    hold_against_integers(crowded_case, (Place){0x1p-14, 100000});
}

static void agrees_on_slivers(void) {
    hold_against_integers(sliver_case, (Place){0x1p-6, 0});
}

static Vec3 on_edge_or_vertex(Random *random, const Mesh *mesh) {
    Triangle triangle = mesh_triangle(mesh, (uint32_t)(random_bits(random) % mesh->faces.count));
    return vec3_lerp(triangle.a, triangle.b, greater(random_between(random, -1, 1), 0));
}

typedef struct {
    Index *index;
    Tally tally;
    Hit hit;
} Target;

static bool casts(Target *target, Vec3 from, Vec3 to) {
    return index_raycast(target->index, &(Segment){.from = from, .to = to}, &target->tally,
                         &target->hit);
}

static Target target_of(Mesh *mesh, Vec3 turn, Vec3 offset) {
    Error error;
    Affine map = affine_from_parts(vec3_splat(1), turn, offset);
    Mesh *moved = mesh_transformed(mesh, &map, &error);
    Target target = {.index =
                         index_new(&BVH_STRATEGY, moved, &(IndexOptions){.threads = 1}, &error)};
    mesh_release(moved);
    mesh_release(mesh);
    return target;
}

/* Whole, or cut in two at the surface, it is stopped; and it is free to go back. */
static void check_crossing(Target *target, Vec3 from, Vec3 aim, Vec3 to) {
    CHECK(casts(target, from, aim) || casts(target, aim, to));
    if (!CHECK(casts(target, from, to))) return;
    Vec3 point = target->hit.point;
    CHECK_NEAR(0, vec3_distance(point, aim), 1e-4);
    CHECK(!casts(target, point, from));
    CHECK(casts(target, point, to));
    HitList hits = {0};
    CHECK(index_raycast_all(target->index, &(Segment){.from = from, .to = to}, &target->tally,
                            &hits));
    CHECK(hits.count == 1);
    ARRAY_FREE(&hits);
}

static void aim_at_terrain(Vec3 offset) {
    Random random = random_seeded(8);
    TerrainDef hills = {.cells = 100, .size = 200, .height = 20, .seed = 1};
    Target target = target_of(mesh_terrain(&hills, &(Error){0}), vec3(0, 20, 0), offset);
    for (int aimed = 0; aimed < 50000;) {
        Vec3 aim = on_edge_or_vertex(&random, index_mesh(target.index));
        Vec3 reach = vec3_add(scatter(&random, 3), vec3(0, aimed % 2 ? 15 : -15, 0));
        if (vec3_distance(aim, offset) > 90) continue;
        check_crossing(&target, vec3_add(aim, reach), aim, vec3_sub(aim, reach));
        Plumb plumb = {.from = vec3_add(aim, vec3(0, aimed % 3, 0))};
        CHECK(index_ground(target.index, &plumb, &target.tally, &target.hit));
        aimed++;
    }
    index_release(target.index);
}

static void nothing_gets_through_a_terrain(void) {
    aim_at_terrain(vec3_splat(0));
    aim_at_terrain(vec3(1e5, 50, -1e5));
}

static void nothing_gets_out_of_a_turned_box(void) {
    Random random = random_seeded(9);
    for (int round = 0; round < 100; round++) {
        Vec3 turn = scatter(&random, 180), offset = scatter(&random, round % 2 ? 1e5 : 1);
        Mesh *box = mesh_box((Box){vec3(-1, -2, -3), vec3(1, 2, 3)}, &(Error){0});
        Target target = target_of(box, turn, offset);
        for (int shot = 0; shot < 200; shot++) {
            Vec3 from = vec3_add(offset, scatter(&random, 0.4));
            Vec3 aim = on_edge_or_vertex(&random, index_mesh(target.index));
            check_crossing(&target, from, aim, vec3_lerp(from, aim, 2));
        }
        index_release(target.index);
    }
}

/* Two triangles meet a third in the middle of its edge, at a point that rounding has moved. */
static void nothing_gets_through_a_t_junction(void) {
    Random random = random_seeded(10);
    for (int round = 0; round < 20000; round++) {
        Vec3 a = scatter(&random, 10), b = scatter(&random, 10), apex = scatter(&random, 10);
        Vec3 joint = vec3_lerp(a, b, 0.3), opposite = vec3_sub(vec3_add(a, b), apex);
        Triangle sheet[] = {{a, b, apex}, {joint, a, opposite}, {b, joint, opposite}};
        Vec3 aim = vec3_lerp(a, b, random_between(&random, 0.1, 0.9)), reach = scatter(&random, 5);
        Segment segment = {.from = vec3_add(aim, reach), .to = vec3_sub(aim, reach)};
        Hit hit;
        CHECK(segment_hits_triangle(&segment, &sheet[0], &hit) ||
              segment_hits_triangle(&segment, &sheet[1], &hit) ||
              segment_hits_triangle(&segment, &sheet[2], &hit));
    }
}

int main(void) {
    RUN(agrees_on_a_lattice);
    RUN(agrees_on_tiny_triangles_far_away);
    RUN(agrees_on_slivers);
    RUN(nothing_gets_through_a_terrain);
    RUN(nothing_gets_out_of_a_turned_box);
    RUN(nothing_gets_through_a_t_junction);
    return report();
}
