#include "render/solid.h"

#include <string.h>

#include "render/kernels/kernels.h"
#include "render/light.h"

/* Lets any front win over a back in the same plane. */
#define BACK_NEARNESS 0.9999F

/* In metres: about the room that the camera is in, and those next to it. */
#define NEAR_WAVE_DEPTH 5
#define MIDDLE_WAVE_DEPTH 14

static int band_height(const Canvas *canvas) {
    return (canvas->height + BAND_COUNT - 1) / BAND_COUNT;
}

Area band_area(const Canvas *canvas, int band) {
    int height = band_height(canvas);
    return area_within(canvas_area(canvas), 0, band * height, canvas->width, (band + 1) * height);
}

/* A face as the camera sees it. */
typedef struct {
    Vec3 corners[4];
    int count;
    Box box;
    bool front;
} Projection;

/* For the few faces that reach behind the camera. */
static void project_cut_face(Projection *face, const View *view, Vec3 a, Vec3 b, Vec3 c) {
    face->count = view_project_triangle(view, (Vec3[]){a, b, c}, face->corners);
    face->box = box_empty();
    for (int i = 0; i < face->count; i++) face->box = box_including(face->box, face->corners[i]);
}

__attribute__((always_inline)) static inline void project_face(Projection *face, const View *view,
                                                               const Mesh *mesh, size_t number) {
    const uint32_t *corners = mesh->faces.items[number].corners;
    Vec3 a = view_relative(view, mesh->vertices.items[corners[0]]);
    Vec3 b = view_relative(view, mesh->vertices.items[corners[1]]);
    Vec3 c = view_relative(view, mesh->vertices.items[corners[2]]);
    Vec3 cross = vec3_cross(vec3_sub(b, a), vec3_sub(c, a));
    face->front = (view->ortho ? cross.z : vec3_dot(cross, a)) < 0;
    if (lesser(a.z, lesser(b.z, c.z)) < view->near) {
        project_cut_face(face, view, a, b, c);
        return;
    }
    face->count = 3;
    face->corners[0] = a = view_project(view, a);
    face->corners[1] = b = view_project(view, b);
    face->corners[2] = c = view_project(view, c);
    face->box = box_including(box_between(a, b), c);
}

static inline Area area_of(const Projection *face, Area within) {
    return area_within(within, face->box.min.x, face->box.min.y, face->box.max.x, face->box.max.y);
}

/* As most faces of a dense mesh do. This is quicker to tell than that its area is empty. */
static inline bool lies_between_rows(const Projection *face) {
    double top = face->box.min.y, bottom = face->box.max.y;
    return top > 0 && bottom > top && bottom < CANVAS_SIZE_LIMIT &&
           (int)(top + 0.499) == (int)(bottom + 0.501);
}

static inline int wave_of(const Projection *face, const View *view) {
    if (!face->front) return WAVE_BACKS;
    if (face->box.max.z > view_nearness(view, NEAR_WAVE_DEPTH)) return WAVE_NEAR;
    return face->box.max.z > view_nearness(view, MIDDLE_WAVE_DEPTH) ? WAVE_MIDDLE : WAVE_FAR;
}

void raster_plan_chunk(const Raster *raster, Chunk *chunk) {
    const Solid *solid = chunk->solid;
    const View view = view_within(raster->view, &solid->rotation, solid->position);
    const double bands_per_row = 1.0 / band_height(raster->canvas);
    Visits all = 0;
    for (size_t number = chunk->begin; number < chunk->end; number++) {
        Projection face;
        project_face(&face, &view, solid->mesh, number);
        solid->visits[number] = 0;
        if (lies_between_rows(&face)) continue;
        Area area = area_of(&face, canvas_area(raster->canvas));
        if (area_is_empty(area) || !(face.front || raster->shows_backs)) continue;
        int first = (int)((area.top + 0.5) * bands_per_row);
        int last = (int)((area.bottom - 0.5) * bands_per_row);
        Visits bands = (2U << last) - (1U << first);
        all |= solid->visits[number] = bands | 1U << (BAND_COUNT + wave_of(&face, &view));
    }
    chunk->visits = all;
}

/* Slopes count as floors, so that one grid runs over all of a terrain. */
static Color axis_of(Vec3 normal) {
    if (fabs(normal.y) > 0.35) return 1;
    return fabs(normal.x) > fabs(normal.z) ? 0 : 2;
}

/* A back has a rosy tint, which shows a designer which faces are turned over. */
static Color face_pixel(const Solid *solid, size_t number, const Projection *face) {
    Triangle triangle = mesh_triangle(solid->mesh, (uint32_t)number);
    Vec3 normal = triangle_cross(&triangle);
    normal = vec3_scale(normal, (face->front ? 1 : -1) / (vec3_length(normal) + 1e-300));
    normal = rotate(&solid->rotation, normal);
    Color color = solid->colors[solid->mesh->faces.items[number].surface];
    if (!face->front) color_blend(&color, 0xffa86478, 0.3F);
    return (light_surface(color, normal) & 0xffffff) | axis_of(normal) << PIXEL_AXIS_SHIFT;
}

typedef struct {
    const Raster *raster;
    int number, wave;
    Area area;
    float farthest[CANVAS_SIZE_LIMIT / TILE_WIDTH]; /* In each tile, before this wave. */
} Band;

static bool hides_tile(const Band *band, const Scan *scan, double nearest, int tile) {
    if (band->farthest[tile] == 0) return false;
    if (nearest < band->farthest[tile]) return true;
    double x = (tile + (scan->nearness_per_x > 0)) * TILE_WIDTH;
    double y = scan->nearness_per_y > 0 ? scan->area.bottom : scan->area.top;
    return scan_nearness(scan, x, y) < band->farthest[tile];
}

/* Takes the tiles that hide the triangle off both ends of its area. False if all do. */
static bool trim_hidden(const Band *band, Scan *scan, double nearest) {
    Area *area = &scan->area;
    int first = area->left / TILE_WIDTH, last = (area->right - 1) / TILE_WIDTH;
    while (first <= last && hides_tile(band, scan, nearest, first))
        area->left = ++first * TILE_WIDTH;
    while (last > first && hides_tile(band, scan, nearest, last)) area->right = last-- * TILE_WIDTH;
    return first <= last;
}

static void draw_face(const Band *band, const Solid *solid, const View *view, size_t number) {
    Projection face;
    project_face(&face, view, solid->mesh, number);
    for (int i = 2; i < face.count; i++) {
        Scan scan;
        if (scan_triangle(&scan, face.corners[0], face.corners[i - 1], face.corners[i],
                          band->area) &&
            trim_hidden(band, &scan, face.box.max.z))
            band->raster->kernels->fill(band->raster->canvas, &scan,
                                        face_pixel(solid, number, &face),
                                        face.front ? 1 : BACK_NEARNESS);
    }
}

static void draw_chunk(const Band *band, const Chunk *chunk) {
    const Solid *solid = chunk->solid;
    const View view = view_within(band->raster->view, &solid->rotation, solid->position);
    for (size_t number = chunk->begin; number < chunk->end; number++)
        if (visits_include(solid->visits[number], band->number, band->wave))
            draw_face(band, solid, &view, number);
}

static void note_farthest(Band *band) {
    for (int left = 0; left < band->area.right; left += TILE_WIDTH) {
        Area tile = {left, band->area.top, left + TILE_WIDTH, band->area.bottom};
        band->farthest[left / TILE_WIDTH] =
            band->raster->kernels->farthest(band->raster->canvas, tile);
    }
}

void raster_draw_band(const Raster *raster, const Chunk *chunks, size_t count, int number) {
    const Canvas *canvas = raster->canvas;
    Band band = {raster, number, WAVE_NEAR, band_area(canvas, number), {0}};
    memset(canvas->nearness + canvas_offset(canvas, 0, band.area.top), 0,
           canvas_row_pixels(canvas, band.area) * sizeof *canvas->nearness);
    for (bool drew = false; band.wave < WAVE_COUNT; band.wave++) {
        if (drew) note_farthest(&band);
        drew = false;
        for (size_t i = 0; i < count; i++) {
            if (!visits_include(chunks[i].visits, number, band.wave)) continue;
            draw_chunk(&band, &chunks[i]);
            drew = true;
        }
    }
}
