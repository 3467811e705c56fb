/* The rasteriser against rays, and its two builds against each other. */
#include <string.h>

#include "math/random.h"
#include "render/kernels/kernels.h"
#include "tests/check.h"
#include "tests/scatter.h"

enum { WIDTH = 157, HEIGHT = 93, FACES = 300 };

static void add_triangle(Mesh *mesh, Triangle triangle) {
    Error error;
    uint32_t first = (uint32_t)mesh->vertices.count;
    CHECK(mesh_add_vertex(mesh, triangle.a, &error) && mesh_add_vertex(mesh, triangle.b, &error) &&
          mesh_add_vertex(mesh, triangle.c, &error) &&
          mesh_add_face(mesh, (Face){{first, first + 1, first + 2}, 0}, &error));
}

/* Large faces all round the origin, so that many are hidden and many reach behind a camera there.
 */
static Mesh *random_soup(Random *random) {
    Error error;
    Mesh *mesh = mesh_new(&error);
    for (int i = 0; i < FACES; i++) {
        Triangle triangle = {.a = scatter(random, 20)};
        triangle.b = vec3_add(triangle.a, scatter(random, 12));
        triangle.c = vec3_add(triangle.a, scatter(random, 12));
        add_triangle(mesh, triangle);
    }
    return mesh;
}

static Canvas rasterise(const PixelKernels *kernels, Mesh *mesh, const View *view) {
    Canvas canvas;
    Error error;
    CHECK(canvas_init(&canvas, WIDTH, HEIGHT, &error));
    Visits visits[FACES];
    Solid solid = {mesh, rotation_from_degrees(vec3_splat(0)), vec3_splat(0), &(Color){0xffc0a080},
                   visits};
    Chunk chunk = {&solid, 0, mesh->faces.count, 0};
    Raster raster = {kernels, view, &canvas, true};
    raster_plan_chunk(&raster, &chunk);
    for (int band = 0; band < BAND_COUNT; band++) raster_draw_band(&raster, &chunk, 1, band);
    return canvas;
}

/* By Cramer's rule. 0 for a miss. */
static double nearness_by_ray(const Mesh *mesh, const View *view, int x, int y) {
    SightLine sight = view_sight_line(view, x + 0.5, y + 0.5);
    double nearest = 0;
    for (uint32_t i = 0; i < mesh->faces.count; i++) {
        Triangle triangle = mesh_triangle(mesh, i);
        Vec3 normal = triangle_cross(&triangle), offset = vec3_sub(triangle.a, sight.origin);
        Vec3 side = vec3_cross(offset, sight.direction);
        double scale = 1 / vec3_dot(normal, sight.direction);
        double u = -vec3_dot(vec3_sub(triangle.c, triangle.a), side) * scale;
        double v = vec3_dot(vec3_sub(triangle.b, triangle.a), side) * scale;
        double depth = vec3_dot(normal, offset) * scale * vec3_dot(sight.direction, view->forward);
        if (-u >= 0 && -v >= 0 && -u - v <= 1 && depth >= view->near)
            nearest = greater(nearest, view_nearness(view, depth));
    }
    return nearest;
}

static View random_view(Random *random, bool ortho) {
    Camera camera = {.position = scatter(random, 10), .fov_deg = 70, .ortho = ortho};
    camera.target = scatter(random, 20);
    return view_from_camera(&camera, WIDTH, HEIGHT);
}

static void every_pixel_shows_what_a_ray_through_it_hits(void) {
    for (uint64_t seed = 0; seed < 6; seed++) {
        Random random = random_seeded(seed);
        Mesh *mesh = random_soup(&random);
        View view = random_view(&random, seed % 3 == 2);
        Canvas canvas = rasterise(fastest_pixel_kernels(), mesh, &view);
        int covered = 0;
        for (int i = 0; i < WIDTH * HEIGHT; i++) {
            double expected = nearness_by_ray(mesh, &view, i % WIDTH, i / WIDTH);
            float drawn = canvas.nearness[canvas_offset(&canvas, i % WIDTH, i / WIDTH)];
            covered += expected > 0;
            if (!CHECK_NEAR(expected, drawn, expected * 1e-3)) break;
        }
        CHECK(covered > WIDTH * HEIGHT / 4);
        canvas_free(&canvas);
        mesh_release(mesh);
    }
}

/* The fan's hub and spokes pass exactly through the centres of pixels. */
static void triangles_that_share_edges_cover_each_pixel_once(void) {
    static const int rim[][2] = {{0, 0},   {20, 0}, {40, 0}, {40, 20}, {40, 40},
                                 {10, 40}, {0, 40}, {0, 20}, {0, 0}};
    int counts[40][40] = {{0}};
    for (size_t i = 1; i < COUNT_OF(rim); i++) {
        Scan scan = {0};
        CHECK(scan_triangle(&scan, vec3(20.5, 20.5, 1),
                            vec3(rim[i - 1][0] + 0.5, rim[i - 1][1] + 0.5, 1),
                            vec3(rim[i][0] + 0.5, rim[i][1] + 0.5, 1), (Area){0, 0, 40, 40}));
        for (int y = scan.area.top; y < scan.area.bottom; y++)
            for (Span span = scan_row(&scan, y); span.left < span.right; span.left++)
                counts[y][span.left]++;
    }
    for (int i = 0; i < 40 * 40; i++) CHECK(counts[i / 40][i % 40] == 1);
}

static Canvas shaded(const PixelKernels *kernels, Mesh *mesh, const View *view) {
    Canvas flat = rasterise(kernels, mesh, view), picture;
    Error error;
    CHECK(canvas_init(&picture, WIDTH, HEIGHT, &error));
    for (int sample = 0; sample < 2; sample++)
        kernels->shade(&(Shading){&flat, view, {1, 50}, true, sample}, canvas_area(&flat),
                       &picture);
    canvas_free(&flat);
    return picture;
}

static void the_plain_and_the_fastest_build_paint_the_same_pixels(void) {
    Random random = random_seeded(9);
    Mesh *mesh = random_soup(&random);
    View view = random_view(&random, false);
    Canvas plain = shaded(&PLAIN_PIXEL_KERNELS, mesh, &view);
    Canvas fastest = shaded(fastest_pixel_kernels(), mesh, &view);
    for (int y = 0; y < HEIGHT; y++) {
        ptrdiff_t row = canvas_offset(&plain, 0, y);
        CHECK(!memcmp(plain.pixels + row, fastest.pixels + row, WIDTH * sizeof(Color)));
    }
    canvas_free(&plain);
    canvas_free(&fastest);
    mesh_release(mesh);
}

int main(void) {
    RUN(every_pixel_shows_what_a_ray_through_it_hits);
    RUN(triangles_that_share_edges_cover_each_pixel_once);
    RUN(the_plain_and_the_fastest_build_paint_the_same_pixels);
    return report();
}
