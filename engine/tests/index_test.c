/* Every index, with vector and plain kernels, gives the bits of brute force for every query. */
#include "geometry/shapes.h"
#include "index/batch.h"
#include "index/gradual.h"
#include "math/random.h"
#include "tests/check.h"
#include "tests/scatter.h"

/* Build with more for a longer search. */
#ifndef ROUNDS
#define ROUNDS 120
#endif

typedef struct {
    const Strategy *strategy;
    IndexOptions options;
} Variant;

static const Variant VARIANTS[] = {
    {&QUADRANTS_STRATEGY, {.plain = false}},
    {&GRID_STRATEGY, {.plain = false}},
    {&GRID_STRATEGY, {.cells = {8, 4, 16}}},
    {&GRID_STRATEGY, {.plain = true}},
    {&OCTREE_STRATEGY, {.plain = false}},
    {&OCTREE_STRATEGY, {.has_depth = true, .depth = 3, .plain = true}},
    {&BVH_STRATEGY, {.plain = false}},
    {&BVH_STRATEGY, {.plain = true}},
};

/* A mesh is made between -8 and 8, and then scaled and moved. */
typedef struct {
    Random random;
    double scale;
    Vec3 offset;
    Mesh *mesh;
    Index *brute, *indexes[COUNT_OF(VARIANTS)];
} Scene;

static uint32_t pick(Scene *scene, size_t count) {
    return (uint32_t)(random_bits(&scene->random) % count);
}

static Vec3 rounded(Vec3 point) {
    return vec3(round(point.x), round(point.y), round(point.z));
}

static Vec3 placed(const Scene *scene, Vec3 point) {
    return vec3_add_scaled(scene->offset, point, scene->scale);
}

static Triangle loose_triangle(Scene *scene) {
    Vec3 a = scatter(&scene->random, 7), b = vec3_add(a, scatter(&scene->random, 1));
    return (Triangle){a, b, vec3_add(a, scatter(&scene->random, 1))};
}

/* Many lie in the planes between cells, many coincide, and some have no area. */
static Triangle lattice_triangle(Scene *scene) {
    Triangle loose = loose_triangle(scene);
    return (Triangle){rounded(loose.a), rounded(loose.b), rounded(loose.c)};
}

static Triangle sliver(Scene *scene) {
    Vec3 a = scatter(&scene->random, 8), b = scatter(&scene->random, 8);
    double width = ldexp(1, -(int)pick(scene, 60));
    return (Triangle){a, b, vec3_add(vec3_lerp(a, b, 0.3), scatter(&scene->random, width))};
}

static Triangle flat_triangle(Scene *scene) {
    Triangle triangle = lattice_triangle(scene);
    triangle.a.y = triangle.b.y = triangle.c.y = 0;
    return triangle;
}

/* Ever smaller towards the middle, which makes trees deep. */
static Triangle nested_triangle(Scene *scene) {
    Triangle loose = loose_triangle(scene);
    double scale = ldexp(1, -(int)pick(scene, 40));
    return (Triangle){vec3_scale(loose.a, scale), vec3_scale(loose.b, scale),
                      vec3_scale(loose.c, scale)};
}

/* A few walls and slopes that span many squares of an Occupancy or a Tiling, among specks that
 * leave most of the space empty. Some walls lean by no more than rounding. */
static Triangle wall_slope_or_speck(Scene *scene) {
    Triangle large = {scatter(&scene->random, 8), scatter(&scene->random, 8),
                      scatter(&scene->random, 8)};
    if (pick(scene, 25))
        return (Triangle){vec3_scale(large.a, 0.1), vec3_scale(large.b, 0.1),
                          vec3_scale(large.c, 0.1)};
    if (pick(scene, 2)) return large;
    large.c.x = large.a.x + ldexp(1, -(int)pick(scene, 70));
    large.c.z = large.a.z;
    return large;
}

/* Floors that pile up in one corner of a wide plain, so that a Tiling divides its squares. */
static Triangle crowded_floor(Scene *scene) {
    double size = ldexp(1, -(int)pick(scene, 4) * 3);
    Triangle triangle = loose_triangle(scene);
    Vec3 scale = vec3(size, 1, size);
    triangle.b.y = triangle.a.y;
    triangle.c.y = pick(scene, 2) ? triangle.a.y : triangle.a.y + size / 4;
    return (Triangle){vec3_mul(triangle.a, scale), vec3_mul(triangle.b, scale),
                      vec3_mul(triangle.c, scale)};
}

static void add_triangles(Scene *scene, Triangle (*make)(Scene *), uint32_t count) {
    Error error;
    scene->mesh = mesh_new(&error);
    for (uint32_t i = 0; i < count; i++) {
        Triangle triangle = make(scene);
        CHECK(mesh_add_vertex(scene->mesh, placed(scene, triangle.a), &error) &&
              mesh_add_vertex(scene->mesh, placed(scene, triangle.b), &error) &&
              mesh_add_vertex(scene->mesh, placed(scene, triangle.c), &error) &&
              mesh_add_face(scene->mesh, (Face){{3 * i, 3 * i + 1, 3 * i + 2}, 0}, &error));
    }
}

/* Anywhere, or on the lattice, or on a vertex, an edge or a face. */
static Vec3 some_point(Scene *scene) {
    Triangle triangle = mesh_triangle(scene->mesh, pick(scene, scene->mesh->faces.count));
    Vec3 on_edge = vec3_lerp(triangle.a, triangle.b, 0.5), loose = scatter(&scene->random, 9);
    const Vec3 points[] = {placed(scene, loose), placed(scene, rounded(loose)), triangle.c, on_edge,
                           vec3_lerp(on_edge, triangle.c, 0.25)};
    return points[pick(scene, COUNT_OF(points))];
}

static Segment some_segment(Scene *scene) {
    Vec3 point = some_point(scene), other = some_point(scene), move = vec3_sub(other, point);
    Vec3 step = vec3_scale(scatter(&scene->random, 1), scene->scale), along_axis = point;
    along_axis.axis[pick(scene, 3)] += step.x * 16;
    Vec3 far = vec3_scale(vec3_normalized(move), ldexp(1, (int)pick(scene, 39)));
    const Segment segments[] = {
        {.from = point, .to = other},
        {.from = other, .to = vec3_sub(point, move)},
        {.from = vec3_add(point, step), .to = point},
        {.from = point, .to = vec3_add_scaled(point, step, 1e-6)},
        {.from = along_axis, .to = vec3_lerp(along_axis, point, 2)},
        {.from = vec3_add(point, far), .to = vec3_sub(point, far)},
        {.from = point, .to = point},
    };
    Segment segment = segments[pick(scene, COUNT_OF(segments))];
    segment.front_only = pick(scene, 4) == 0;
    return segment;
}

static bool same_bits(Vec3 a, Vec3 b) {
    return vec3_equal(a, b) && signbit(a.x) == signbit(b.x) && signbit(a.y) == signbit(b.y) &&
           signbit(a.z) == signbit(b.z);
}

static bool same_hit(const Hit *a, const Hit *b) {
    return a->triangle == b->triangle && a->fraction == b->fraction && a->front == b->front &&
           a->distance == b->distance && same_bits(a->point, b->point) &&
           same_bits(a->normal, b->normal) && a->depth == b->depth && a->on_edge == b->on_edge;
}

/* All that the queries answer to one random set of arguments. Misses leave their part zeroed. */
typedef struct {
    bool found[5];
    Hit ray, ground, sweep;
    ArcContact contact;
    HitList crossings;
    TriangleList overlaps;
} Answers;

static Answers ask(const Index *index, const Segment *segment, const Sweep *sweep,
                   const ArcQuery *arc) {
    Answers answers = {0};
    Tally tally = {0};
    Plumb plumb = {segment->to, segment->front_only, 0};
    answers.found[0] = index_raycast(index, segment, &tally, &answers.ray);
    answers.found[1] = index_blocked(index, segment, &tally, &(Hit){0});
    answers.found[2] = index_ground(index, &plumb, &tally, &answers.ground);
    answers.found[3] = index_sweep(index, sweep, &tally, &answers.sweep);
    answers.found[4] = index_arc(index, arc, &tally, &answers.contact);
    CHECK(index_raycast_all(index, segment, &tally, &answers.crossings));
    Box box = box_between(segment->from, segment->to);
    CHECK(index_overlap_box(index, box, &tally, &answers.overlaps));
    CHECK(index_overlap_capsule(index, &sweep->shape, &tally, &answers.overlaps));
    CHECK(tally.queries == 8);
    return answers;
}

static void compare(const Answers *a, const Answers *b) {
    for (size_t i = 0; i < COUNT_OF(a->found); i++) CHECK(a->found[i] == b->found[i]);
    CHECK(same_hit(&a->ray, &b->ray));
    CHECK(same_hit(&a->ground, &b->ground));
    CHECK(same_hit(&a->sweep, &b->sweep));
    CHECK(a->contact.time == b->contact.time && a->contact.triangle == b->contact.triangle);
    if (CHECK(a->crossings.count == b->crossings.count))
        for (size_t i = 0; i < a->crossings.count; i++)
            CHECK(same_hit(&a->crossings.items[i], &b->crossings.items[i]));
    if (CHECK(a->overlaps.count == b->overlaps.count))
        for (size_t i = 0; i < a->overlaps.count; i++)
            CHECK(a->overlaps.items[i] == b->overlaps.items[i]);
}

static void forget(Answers *answers) {
    ARRAY_FREE(&answers->crossings);
    ARRAY_FREE(&answers->overlaps);
}

/* It passes through a point of interest, under a pull that is mostly straight down. */
static ArcQuery some_arc(Scene *scene, double radius) {
    Arc arc = {.origin = some_point(scene)};
    arc.velocity = vec3_scale(scatter(&scene->random, pick(scene, 2) ? 2 : 40), scene->scale);
    arc.acceleration =
        vec3_scale(pick(scene, 3) ? vec3(0, -10, 0) : scatter(&scene->random, 20), scene->scale);
    double lead = ldexp(1, 4 - (int)pick(scene, 10));
    return (ArcQuery){.arc = arc_from(&arc, -lead),
                      .begin = lead * pick(scene, 2) / 2,
                      .end = 2 * lead,
                      .radius = radius};
}

static bool compare_round(Scene *scene) {
    Segment segment = some_segment(scene);
    double radius = scene->scale * pick(scene, 3) / 4;
    Capsule shape = {segment.from, vec3(0, scene->scale * pick(scene, 2), 0), radius};
    Sweep sweep = {.shape = shape, .to = segment.to, .front_only = segment.front_only};
    ArcQuery arc = some_arc(scene, radius);
    Answers expected = ask(scene->brute, &segment, &sweep, &arc);
    for (size_t i = 0; i < COUNT_OF(VARIANTS); i++) {
        Answers actual = ask(scene->indexes[i], &segment, &sweep, &arc);
        compare(&expected, &actual);
        forget(&actual);
    }
    forget(&expected);
    return expected.found[0];
}

static bool ask_alone(const Index *index, Ends ends, BatchQuery query, Hit *hit) {
    Plumb plumb = {.from = ends.from, .front_only = query.front_only};
    Segment segment = {.from = ends.from, .to = ends.to, .front_only = query.front_only};
    return query.ground ? index_ground(index, &plumb, &(Tally){0}, hit)
                        : index_raycast(index, &segment, &(Tally){0}, hit);
}

/* Each of the indexes must give the reference's answers, by batch and one at a time. */
static void compare_batch(Index *const indexes[], size_t count, Index *reference, Batch *batch,
                          BatchQuery query) {
    Batch expected = {0};
    CHECK(batch_init(&expected, query.count, &(Error){0}));
    size_t hits = 0;
    for (size_t slot = 0; slot < query.count; slot++)
        hits += expected.found[slot] =
            ask_alone(reference, batch->ends[slot], query, &expected.hits[slot]);
    for (size_t i = 0; i < count; i++) {
        Tally tally = {0};
        CHECK(index_batch(indexes[i], batch, &query, &tally) == hits);
        CHECK(tally.queries == query.count);
        for (size_t slot = 0; slot < query.count; slot++) {
            Hit hit;
            bool found = ask_alone(indexes[i], batch->ends[slot], query, &hit);
            if (CHECK(found == expected.found[slot] && found == batch->found[slot]) && found)
                CHECK(same_hit(&expected.hits[slot], &hit) && same_hit(&hit, &batch->hits[slot]));
        }
    }
    batch_free(&expected);
}

static Batch some_batch(Scene *scene, size_t size) {
    Batch batch = {0};
    CHECK(batch_init(&batch, size, &(Error){0}));
    for (size_t slot = 0; slot < batch.size; slot++) {
        Segment segment = some_segment(scene);
        batch.ends[slot] = (Ends){segment.from, segment.to};
    }
    return batch;
}

/* A batch of nothing but short segments is walked in another way. Each ends at a point of interest,
 * or passes through one. */
static Batch short_batch(Scene *scene, size_t size) {
    Batch batch = some_batch(scene, size);
    for (size_t slot = 0; slot < batch.size; slot++) {
        Vec3 point = some_point(scene),
             step = vec3_scale(scatter(&scene->random, 0.2), scene->scale);
        batch.ends[slot] =
            (Ends){vec3_add(point, step), vec3_add_scaled(point, step, -(double)pick(scene, 2))};
    }
    return batch;
}

static void compare_scene(Scene *scene) {
    Error error;
    scene->brute = index_new(&BRUTE_STRATEGY, scene->mesh, &(IndexOptions){0}, &error);
    for (size_t i = 0; i < COUNT_OF(VARIANTS); i++)
        scene->indexes[i] =
            index_new(VARIANTS[i].strategy, scene->mesh, &VARIANTS[i].options, &error);
    int hits = 0;
    for (int round = 0; round < ROUNDS; round++) hits += compare_round(scene);
    CHECK(hits > ROUNDS / 20);

    Batch batches[] = {some_batch(scene, ROUNDS), short_batch(scene, ROUNDS)};
    for (int kind = 0; kind < 8; kind++)
        compare_batch(
            scene->indexes, COUNT_OF(VARIANTS), scene->brute, &batches[kind / 4],
            (BatchQuery){.ground = kind & 1, .front_only = kind & 2, .count = ROUNDS - kind});
    for (size_t i = 0; i < COUNT_OF(VARIANTS); i++) index_release(scene->indexes[i]);
    batch_free(&batches[0]);
    batch_free(&batches[1]);
    index_release(scene->brute);
    mesh_release(scene->mesh);
}

static void compare_everywhere(Triangle (*make)(Scene *)) {
    const Scene places[] = {{random_seeded(1), 1, {{0, 0, 0}}, NULL, NULL, {0}},
                            {random_seeded(2), 12.5, {{1e5, -300, -1e5}}, NULL, NULL, {0}},
                            {random_seeded(3), 1e-4, {{3, 1, 4}}, NULL, NULL, {0}},
                            {random_seeded(4), 1e6, {{0, 1e9, 0}}, NULL, NULL, {0}}};
    for (size_t i = 0; i < COUNT_OF(places); i++) {
        Scene scene = places[i];
        add_triangles(&scene, make, 300);
        compare_scene(&scene);
    }
}

static void agree_on_loose_triangles(void) {
    compare_everywhere(loose_triangle);
}

static void agree_on_a_lattice(void) {
    compare_everywhere(lattice_triangle);
}

static void agree_on_slivers(void) {
    compare_everywhere(sliver);
}

static void agree_on_a_flat_mesh(void) {
    compare_everywhere(flat_triangle);
}

static void agree_across_scales(void) {
    compare_everywhere(nested_triangle);
}

static void agree_on_walls_and_slopes(void) {
    compare_everywhere(wall_slope_or_speck);
}

static void agree_on_crowded_floors(void) {
    compare_everywhere(crowded_floor);
}

/* The aids of an index cut the map into squares, and a query at a triangle's very edge is where
 * their rounding would show. */
static void aids_turn_away_no_hit(void) {
    Triangle (*const makers[])(Scene *) = {loose_triangle, lattice_triangle, wall_slope_or_speck,
                                           crowded_floor};
    for (size_t i = 0; i < COUNT_OF(makers); i++) {
        Error error;
        Scene scene = {.random = random_seeded(6), .scale = 1};
        add_triangles(&scene, makers[i], 2000);
        Index *aided = index_new(&BVH_STRATEGY, scene.mesh, &(IndexOptions){0}, &error);
        Index *bare = index_new(&BRUTE_STRATEGY, scene.mesh, &(IndexOptions){0}, &error);
        Batch batch = some_batch(&scene, 3000);
        for (int ground = 0; ground < 2; ground++)
            compare_batch(&aided, 1, bare, &batch,
                          (BatchQuery){.ground = ground, .count = batch.size});
        batch_free(&batch);
        index_release(aided);
        index_release(bare);
        mesh_release(scene.mesh);
    }
}

/* Hides the first half of the triangles, which must then answer as the second half alone does. */
static void hidden_triangles_are_not_met(void) {
    enum { HALF = 300 };
    Error error;
    Scene scene = {.random = random_seeded(7), .scale = 1};
    add_triangles(&scene, wall_slope_or_speck, 2 * HALF);
    Mesh *rest = mesh_new(&error);
    for (size_t i = 0; i < scene.mesh->vertices.count; i++)
        CHECK(mesh_add_vertex(rest, scene.mesh->vertices.items[i], &error));
    for (uint32_t i = 0; i < 2 * HALF; i++) /* A triangle with no area is never hit. */
        CHECK(mesh_add_face(rest, i < HALF ? (Face){{0, 0, 0}, 0} : scene.mesh->faces.items[i],
                            &error));
    Index *whole = index_new(&BRUTE_STRATEGY, scene.mesh, &(IndexOptions){0}, &error);
    Index *half = index_new(&BRUTE_STRATEGY, rest, &(IndexOptions){0}, &error);
    Batch batches[] = {some_batch(&scene, 600), short_batch(&scene, 600)};
    for (size_t i = 0; i < COUNT_OF(VARIANTS); i++) {
        IndexOptions options = VARIANTS[i].options;
        options.is_merged = true;
        scene.indexes[i] = index_new(VARIANTS[i].strategy, scene.mesh, &options, &error);
    }
    for (int hidden = 1; hidden >= 0; hidden--) {
        for (size_t i = 0; i < COUNT_OF(VARIANTS); i++)
            index_hide(scene.indexes[i], 0, HALF, hidden);
        for (int kind = 0; kind < 4; kind++)
            compare_batch(scene.indexes, COUNT_OF(VARIANTS), hidden ? half : whole,
                          &batches[kind / 2], (BatchQuery){.ground = kind & 1, .count = 600});
    }
    for (size_t i = 0; i < COUNT_OF(VARIANTS); i++) index_release(scene.indexes[i]);
    batch_free(&batches[0]);
    batch_free(&batches[1]);
    index_release(whole);
    index_release(half);
    mesh_release(rest);
    mesh_release(scene.mesh);
}

/* It runs along the floor of a long hall, and meets the foot of the first of many walls. */
static void a_skimming_ray_stops_at_its_hit(void) {
    enum { WALLS = 500 };
    Error error;
    Mesh *mesh = mesh_new(&error);
    for (uint32_t i = 0; i < WALLS; i++) {
        const Vec3 corners[] = {vec3(i, 0, -1), vec3(i, 0, 1), vec3(i, 2, 0), vec3(i + 1, 0, 0)};
        for (int corner = 0; corner < 4; corner++)
            CHECK(mesh_add_vertex(mesh, corners[corner], &error));
        CHECK(mesh_add_face(mesh, (Face){{4 * i, 4 * i + 1, 4 * i + 2}, 0}, &error) &&
              mesh_add_face(mesh, (Face){{4 * i, 4 * i + 1, 4 * i + 3}, 0}, &error));
    }
    Index *index = index_new(&BVH_STRATEGY, mesh, &(IndexOptions){0}, &error);
    Batch batch = {0};
    CHECK(batch_init(&batch, 1, &error));
    batch.ends[0] = (Ends){vec3(0.5, 1e-7, 0), vec3(WALLS, 1e-7, 0)};
    Tally alone = {0}, batched = {0};
    Hit hit;
    CHECK(index_raycast(index, &(Segment){batch.ends[0].from, batch.ends[0].to, false, 0}, &alone,
                        &hit) &&
          hit.triangle == 2);
    CHECK(index_batch(index, &batch, &(BatchQuery){.count = 1}, &batched) == 1);
    CHECK(alone.triangle_tests < 40 && batched.triangle_tests < 40);
    batch_free(&batch);
    index_release(index);
    mesh_release(mesh);
}

static void a_gradual_build_makes_the_same_index(void) {
    Error error;
    Scene scene = {.random = random_seeded(8), .scale = 1};
    add_triangles(&scene, loose_triangle, 10000);
    Index *at_once = index_new(&BVH_STRATEGY, scene.mesh, &(IndexOptions){0}, &error);
    GradualBuild *job = gradual_build_new(scene.mesh, &(IndexOptions){0});
    int slices = 1;
    while (!gradual_build_advance(job)) slices++;
    Index *gradual = gradual_build_end(job);
    CHECK(slices > 10 && index_bytes(gradual) == index_bytes(at_once));
    Batch batch = short_batch(&scene, 2000);
    compare_batch(&gradual, 1, at_once, &batch, (BatchQuery){.count = batch.size});

    job = gradual_build_new(scene.mesh, &(IndexOptions){0});
    CHECK(!gradual_build_advance(job) && !gradual_build_end(job));
    batch_free(&batch);
    index_release(at_once);
    index_release(gradual);
    mesh_release(scene.mesh);
}

/* The mesh is large enough for a walk to test its doubtful suspects early. */
static void threads_change_nothing(void) {
    Error error;
    Scene scene = {.random = random_seeded(5), .scale = 1};
    scene.mesh = mesh_terrain(&(TerrainDef){.cells = 230, .size = 16, .height = 4}, &error);
    Index *grid = index_new(&GRID_STRATEGY, scene.mesh, &(IndexOptions){0}, &error);
    Index *alone = index_new(&BVH_STRATEGY, scene.mesh, &(IndexOptions){.threads = 1}, &error);
    Index *shared = index_new(&BVH_STRATEGY, scene.mesh, &(IndexOptions){.threads = 4}, &error);
    CHECK(index_bytes(alone) == index_bytes(shared));
    Batch batch = some_batch(&scene, 20000);
    for (int ground = 0; ground < 2; ground++)
        compare_batch(&shared, 1, grid, &batch,
                      (BatchQuery){.ground = ground, .count = batch.size, .threads = 4});
    batch_free(&batch);
    index_release(grid);
    index_release(alone);
    index_release(shared);
    mesh_release(scene.mesh);
}

int main(void) {
    RUN(agree_on_loose_triangles);
    RUN(agree_on_a_lattice);
    RUN(agree_on_slivers);
    RUN(agree_on_a_flat_mesh);
    RUN(agree_across_scales);
    RUN(agree_on_walls_and_slopes);
    RUN(agree_on_crowded_floors);
    RUN(aids_turn_away_no_hit);
    RUN(hidden_triangles_are_not_met);
    RUN(a_skimming_ray_stops_at_its_hit);
    RUN(a_gradual_build_makes_the_same_index);
    RUN(threads_change_nothing);
    return report();
}
