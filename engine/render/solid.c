#include "render/solid.h"

#include "render/light.h"
#include "render/quad.h"
#include "render/scan.h"

/* A face replaces another only if it is this much nearer, so faces in one plane do not flicker:
 * the first wins, and any front wins over a back. */
#define CLEARLY_NEARER 1.00002F
#define BACK_NEARNESS 0.9999F

static int band_height(const Canvas *canvas) {
    return (canvas->height + BAND_COUNT - 1) / BAND_COUNT;
}

Area band_area(const Canvas *canvas, int band) {
    int height = band_height(canvas);
    return area_within(canvas_area(canvas), 0, band * height, canvas->width, (band + 1) * height);
}

static inline int project_face(const View *view, const Triangle *face, Vec3 corners[4]) {
    const Vec3 relative[3] = {view_relative(view, face->a), view_relative(view, face->b),
                              view_relative(view, face->c)};
    return view_project_triangle(view, relative, corners);
}

BandSet solid_find_bands(const Solid *solid, size_t begin, size_t end, const View *view,
                         const Canvas *canvas) {
    View local = view_within(view, &solid->rotation, solid->position);
    int height = band_height(canvas);
    BandSet all = 0;
    for (size_t number = begin; number < end; number++) {
        Triangle face = mesh_triangle(solid->mesh, (uint32_t)number);
        Vec3 corners[4];
        Box box = box_empty();
        for (int i = project_face(&local, &face, corners); i > 0; i--)
            box = box_including(box, corners[i - 1]);
        Area area = area_within(canvas_area(canvas), box.min.x, box.min.y, box.max.x, box.max.y);
        BandSet bands = 0;
        if (!area_is_empty(area))
            bands = (2U << (area.bottom - 1) / height) - (1U << area.top / height);
        all |= solid->bands[number] = bands;
    }
    return all;
}

/* Slopes count as floors, so that one grid runs over all of a terrain. */
static Color axis_of(Vec3 normal) {
    if (fabs(normal.y) > 0.35) return 1;
    return fabs(normal.x) > fabs(normal.z) ? 0 : 2;
}

/* A back is drawn too, in a rosy tint that shows a designer which faces are turned over. */
static Color face_pixel(const Solid *solid, uint32_t number, Vec3 cross, bool front) {
    Vec3 normal = rotate(&solid->rotation, vec3_normalized(front ? cross : vec3_negate(cross)));
    Color color = solid->colors[solid->mesh->faces.items[number].surface];
    if (!front) color_blend(&color, 0xffa86478, 0.3F);
    return (light_surface(color, normal) & 0xffffff) | axis_of(normal) << PIXEL_AXIS_SHIFT;
}

/* A span's last quad may reach into the margin, where it changes nothing. */
static void fill(Canvas *canvas, const Scan *scan, Color pixel, float nearness_factor) {
    const QuadBits color = (QuadBits){0} + (int32_t)pixel;
    const float slope = (float)scan->nearness_per_x * nearness_factor;
    for (int y = scan->area.top; y < scan->area.bottom; y++) {
        Span span = scan_row(scan, y);
        Color *pixels = canvas->pixels + canvas_offset(canvas, span.left, y);
        float *nearness = canvas->nearness + canvas_offset(canvas, span.left, y);
        int length = span.right - span.left;
        Quad along = QUAD_LANES;
        for (int x = 0; x < length; x += 4, along += 4) {
            Quad ours = span.nearness * nearness_factor + along * slope;
            Quad theirs = quad_load(nearness + x);
            QuadBits wins = (ours > theirs * CLEARLY_NEARER) & (along < (float)length);
            quad_store(nearness + x, (QuadBits)quad_select(wins, ours, theirs));
            quad_store(pixels + x, quad_select_bits(wins, color, quad_load_bits(pixels + x)));
        }
    }
}

static void draw_face(const Solid *solid, uint32_t number, const View *local, Canvas *canvas,
                      Area within) {
    Triangle face = mesh_triangle(solid->mesh, number);
    Vec3 corners[4];
    int count = project_face(local, &face, corners);
    Vec3 cross = triangle_cross(&face);
    bool front = vec3_dot(cross, local->ortho ? local->forward : vec3_sub(face.a, local->eye)) < 0;
    if (!front && !solid->shows_backs) return;
    Color pixel = face_pixel(solid, number, cross, front);
    Scan scan;
    for (int i = 2; i < count; i++)
        if (scan_triangle(&scan, corners[0], corners[i - 1], corners[i], within))
            fill(canvas, &scan, pixel, front ? 1 : BACK_NEARNESS);
}

void solid_draw_band(const Solid *solid, size_t begin, size_t end, const View *view, Canvas *canvas,
                     int band) {
    View local = view_within(view, &solid->rotation, solid->position);
    Area within = band_area(canvas, band);
    for (size_t number = begin; number < end; number++)
        if (solid->bands[number] >> band & 1)
            draw_face(solid, (uint32_t)number, &local, canvas, within);
}
