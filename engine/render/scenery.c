#include "render/scenery.h"

#include <string.h>

#include "base/hash.h"
#include "base/parallel.h"
#include "render/kernels/kernels.h"

enum { CHUNK_FACES = 1024, THREADS_WORTH_STARTING = 8 };

/* In sixteenths of a pixel. No two share a row or a column. */
static const int SAMPLE_SHIFTS[SCENERY_SAMPLES][2] = {{1, -3}, {-5, 5},  {5, 1},  {-3, -7},
                                                      {3, 7},  {-7, -1}, {7, -5}, {-1, 3}};

static void release_solids(Solids *solids) {
    while (solids->count) mesh_release(solids->items[--solids->count].mesh);
}

void scenery_free(Scenery *scenery) {
    release_solids(&scenery->solids);
    release_solids(&scenery->shown);
    ARRAY_FREE(&scenery->solids);
    ARRAY_FREE(&scenery->shown);
    ARRAY_FREE(&scenery->colors);
    ARRAY_FREE(&scenery->visits);
    ARRAY_FREE(&scenery->chunks);
    canvas_free(&scenery->flat);
    canvas_free(&scenery->smooth);
}

Color *scenery_add(Scenery *scenery, Mesh *mesh, Vec3 position, const Rotation *rotation,
                   Error *error) {
    size_t first = scenery->colors.count;
    if (!ARRAY_RESERVE(&scenery->colors, first + mesh->surfaces.count) ||
        !ARRAY_PUSH(&scenery->solids, (Solid){mesh, *rotation, position, NULL, NULL})) {
        fail_memory(error);
        return NULL;
    }
    mesh_retain(mesh);
    scenery->colors.count += mesh->surfaces.count;
    return scenery->colors.items + first;
}

static uint64_t fingerprint_of(const Scenery *scenery, const View *view, SceneryStyle style) {
    uint64_t hash = hash_vec3(hash_vec3(style.grid + 2 * style.backs + 4 * view->ortho, view->eye),
                              view->forward);
    hash = hash_double(hash_double(hash, view->focal), view->near);
    for (size_t i = 0; i < scenery->solids.count; i++) {
        const Solid *solid = &scenery->solids.items[i];
        hash = hash_vec3(hash_integer(hash, (uintptr_t)solid->mesh), solid->position);
        hash = hash_vec3(hash_vec3(hash, solid->rotation.x), solid->rotation.y);
    }
    for (size_t i = 0; i < scenery->colors.count; i++)
        hash = hash_integer(hash, scenery->colors.items[i]);
    return hash;
}

static bool match_size(Scenery *scenery, const Canvas *canvas, Error *error) {
    if (scenery->smooth.width == canvas->width && scenery->smooth.height == canvas->height)
        return true;
    scenery->samples = 0;
    canvas_free(&scenery->flat);
    canvas_free(&scenery->smooth);
    return canvas_init(&scenery->flat, canvas->width, canvas->height, error) &&
           canvas_init(&scenery->smooth, canvas->width, canvas->height, error);
}

/* Gives each solid its part of the arrays that all share, and cuts it into chunks. */
static bool divide_work(Scenery *scenery, Error *error) {
    size_t faces = 0, surfaces = 0;
    for (size_t i = 0; i < scenery->solids.count; i++)
        faces += scenery->solids.items[i].mesh->faces.count;
    if (!ARRAY_RESERVE(&scenery->visits, faces + 1)) return fail_memory(error);

    scenery->chunks.count = faces = 0;
    for (size_t i = 0; i < scenery->solids.count; i++) {
        Solid *solid = &scenery->solids.items[i];
        size_t count = solid->mesh->faces.count;
        solid->visits = scenery->visits.items + faces;
        solid->colors = scenery->colors.items + surfaces;
        faces += count;
        surfaces += solid->mesh->surfaces.count;
        for (size_t begin = 0; begin < count; begin += CHUNK_FACES) {
            size_t end = count - begin > CHUNK_FACES ? begin + CHUNK_FACES : count;
            if (!ARRAY_PUSH(&scenery->chunks, (Chunk){solid, begin, end, 0}))
                return fail_memory(error);
        }
    }
    return true;
}

/* Haze follows the map's size, and begins where the map does. */
static Haze haze_of(const Scenery *scenery, const View *view) {
    Box bounds = box_empty();
    for (size_t i = 0; i < scenery->solids.count; i++) {
        const Solid *solid = &scenery->solids.items[i];
        if (!solid->mesh->faces.count) continue;
        Box turned = rotate_box(&solid->rotation, solid->mesh->bounds);
        bounds = box_union(bounds, box_shifted(turned, solid->position));
    }
    if (box_is_empty(bounds)) return (Haze){0, 1};
    Vec3 nearest = vec3_min(vec3_max(view->eye, bounds.min), bounds.max);
    return (Haze){vec3_distance(view->eye, nearest), 3 * vec3_length(box_size(bounds)) + 1e-3};
}

typedef struct Frame Frame;
struct Frame {
    Scenery *scenery;
    Raster raster;
    Shading shading;
    Canvas *canvas;
    void (*task)(const Frame *frame, size_t number);
};

static void do_tasks(void *context, size_t begin, size_t end, int worker) {
    const Frame *frame = context;
    (void)worker;
    for (size_t number = begin; number < end; number++) frame->task(frame, number);
}

static void spread(Frame *frame, size_t count, void (*task)(const Frame *, size_t)) {
    frame->task = task;
    parallel_for(count, 1, (int)lesser(parallel_cores(), THREADS_WORTH_STARTING), do_tasks, frame);
}

static void plan_chunk(const Frame *frame, size_t number) {
    raster_plan_chunk(&frame->raster, &frame->scenery->chunks.items[number]);
}

static void rasterise_band(const Frame *frame, size_t band) {
    const Scenery *scenery = frame->scenery;
    raster_draw_band(&frame->raster, scenery->chunks.items, scenery->chunks.count, (int)band);
}

static void finish_band(const Frame *frame, size_t band) {
    Scenery *scenery = frame->scenery;
    Canvas *canvas = frame->canvas;
    Area area = band_area(canvas, (int)band);
    if (scenery->samples < SCENERY_SAMPLES)
        frame->raster.kernels->shade(&frame->shading, area, &scenery->smooth);
    ptrdiff_t first = canvas_offset(canvas, 0, area.top);
    size_t count = canvas_row_pixels(canvas, area);
    memcpy(canvas->pixels + first, scenery->smooth.pixels + first, count * sizeof(Color));
    memcpy(canvas->nearness + first, scenery->flat.nearness + first, count * sizeof(float));
}

/* A line shows where any neighbouring pixel is farther. If the margin were left as sky, hidden
 * lines would show all along the picture's edges. */
static void extend_edges(Canvas *canvas) {
    size_t row_bytes = (size_t)canvas->width * sizeof(float);
    float *last_row = canvas->nearness + canvas_offset(canvas, 0, canvas->height - 1);
    memcpy(canvas->nearness - canvas->stride, canvas->nearness, row_bytes);
    memcpy(last_row + canvas->stride, last_row, row_bytes);
    for (float *row = canvas->nearness; row <= last_row; row += canvas->stride) {
        row[-1] = row[0];
        row[canvas->width] = row[canvas->width - 1];
    }
}

static bool draw_frame(Scenery *scenery, View view, SceneryStyle style, Canvas *canvas,
                       Error *error) {
    if (!match_size(scenery, canvas, error)) return false;
    uint64_t fingerprint = fingerprint_of(scenery, &view, style);
    if (fingerprint != scenery->fingerprint) scenery->samples = 0;
    scenery->fingerprint = fingerprint;

    Frame frame = {
        .scenery = scenery,
        .raster = {fastest_pixel_kernels(), &view, &scenery->flat, style.backs},
        .shading = {&scenery->flat, &view, haze_of(scenery, &view), style.grid, scenery->samples},
        .canvas = canvas,
    };
    bool rough = scenery->samples < SCENERY_SAMPLES;
    if (rough) {
        if (!divide_work(scenery, error)) return false;
        view.center_x += SAMPLE_SHIFTS[scenery->samples][0] / 16.0;
        view.center_y += SAMPLE_SHIFTS[scenery->samples][1] / 16.0;
        spread(&frame, scenery->chunks.count, plan_chunk);
        spread(&frame, BAND_COUNT, rasterise_band);
    }
    spread(&frame, BAND_COUNT, finish_band);
    extend_edges(canvas);
    scenery->samples += rough;
    return true;
}

/* Of each channel, with no carry between them. */
static inline Color average_of(Color a, Color b) {
    return (a & b) + ((a ^ b) >> 1 & 0x7f7f7f7f);
}

void scenery_show_through(const Scenery *scenery, Canvas *canvas) {
    const Canvas *under = &scenery->smooth;
    if (under->width != canvas->width || under->height != canvas->height) return;
    size_t count = canvas_row_pixels(canvas, canvas_area(canvas));
    for (size_t i = 0; i < count; i++) {
        Color over = canvas->pixels[i];
        canvas->pixels[i] = average_of(over, average_of(over, under->pixels[i]));
    }
}

bool scenery_draw(Scenery *scenery, const View *view, SceneryStyle style, Canvas *canvas,
                  Error *error) {
    bool drawn = draw_frame(scenery, *view, style, canvas, error);
    release_solids(&scenery->shown);
    Solids emptied = scenery->shown;
    scenery->shown = scenery->solids;
    scenery->solids = emptied;
    scenery->colors.count = 0;
    return drawn;
}
