/* A row is shaded in runs, and a run in stages. Each stage is a short loop of its own, so the
 * processor overlaps many pixels instead of waiting on one long chain of divisions. */
#include "render/shade.h"

#include "math/elementary.h"
#include "render/quad.h"
#include "render/solid.h"

static const float ZENITH[3] = {52, 92, 152}, HORIZON[3] = {176, 194, 214}, NADIR[3] = {50, 60, 78};

enum { PROBE_COUNT = 5, RUN_QUADS = 32 };

/* Looks at two pixels on opposite sides of the one being shaded. */
typedef struct {
    ptrdiff_t offset;
    float gain; /* Makes a right-angled corner read about 1. */
} Probe;

typedef struct {
    const Shading *shading;
    Probe corners[PROBE_COUNT], across, down;
} Shader;

/* Pixels of one row. */
typedef struct {
    int x, y, quads;
    const float *nearness;
    const Color *flat;
    Quad inverse[RUN_QUADS], depth[RUN_QUADS]; /* One over the nearness; the metres ahead. */
    Quad light[RUN_QUADS];                     /* The factor for the flat colour. */
} Run;

/* Probes spiral outwards, and turn with each sample so that their average is smooth. */
static Shader shader_for(const Shading *shading) {
    const Canvas *flat = shading->flat;
    const View *view = shading->view;
    double reach = clamp(flat->height / 36.0, 4, CANVAS_MARGIN - 4);
    double focal = view->ortho ? view->focal * view->far : view->focal;
    Shader shader = {shading, .across = {1, (float)focal}, .down = {flat->stride, (float)focal}};
    for (int i = 0; i < PROBE_COUNT; i++) {
        double share = (i + fmod(0.5 + shading->sample * 0.618, 1)) / PROBE_COUNT;
        double radius = 1.5 + (reach - 1.5) * share, angle = i * 72 + shading->sample * 41 + 18;
        int x = (int)round(radius * cos_deg(angle)), y = (int)round(radius * sin_deg(angle));
        shader.corners[i] = (Probe){canvas_offset(flat, x, y), (float)(focal / radius)};
    }
    return shader;
}

/* False if the run is all sky. */
static bool find_depths(Run *run, const View *view) {
    QuadBits solid = {0};
    for (int i = 0; i < run->quads; i++) {
        Quad own = quad_load(run->nearness + 4 * i);
        solid |= own > 0;
        run->inverse[i] = 1 / quad_max(own, quad_splat(1e-15F));
        run->depth[i] = view->ortho ? (float)view->far - own : run->inverse[i];
        run->light[i] = quad_splat(1);
    }
    return solid[0] | solid[1] | solid[2] | solid[3];
}

/* Nearness is linear across a plane, so this is 0 there, above 0 in a hollow and below on a ridge.
 */
static inline Quad hollowness(const Run *run, int i, Probe probe) {
    const float *nearness = run->nearness + 4 * i;
    Quad sides = quad_load(nearness + probe.offset) + quad_load(nearness - probe.offset);
    return (sides * run->inverse[i] - 2) * probe.gain;
}

/* A great difference is something far in front, which casts no shadow here. */
static void darken_corners(Run *run, Probe probe) {
    for (int i = 0; i < run->quads; i++) {
        Quad hollow = hollowness(run, i, probe);
        Quad shadow = quad_saturate(quad_min(hollow * 0.6F - 0.1F, 1.3F - hollow * 0.09F));
        run->light[i] -= shadow * (0.36F / PROBE_COUNT);
    }
}

/* Dark in a crease and behind an outline; bright on a ridge, but not against the sky. */
static void mark_edges(Run *run, Probe across, Probe down) {
    for (int i = 0; i < run->quads; i++) {
        Quad edge = hollowness(run, i, across) + hollowness(run, i, down);
        Quad ridge = quad_saturate(quad_min(edge * -0.8F - 0.3F, 2 + edge * 0.01F));
        run->light[i] += 0.10F * ridge - 0.26F * quad_saturate(edge * 0.12F - 0.1F);
    }
}

/* For each pixel further on. It takes the gentler side, since the other may be another surface. */
static inline Quad depth_slope(const Run *run, int i, ptrdiff_t offset, bool ortho) {
    const float *nearness = run->nearness + 4 * i;
    Quad own = quad_load(nearness);
    Quad after = own - quad_load(nearness + offset), before = quad_load(nearness - offset) - own;
    Quad slope = quad_select(quad_abs(after) < quad_abs(before), after, before);
    return ortho ? slope : slope * run->depth[i] * run->depth[i];
}

typedef struct {
    Quad depth_per_x[RUN_QUADS], depth_per_y[RUN_QUADS];
    Quad cover[RUN_QUADS]; /* How much of each pixel a line takes. */
} Grid;

/* The lines at each whole metre along one axis. They fade as they crowd together. */
static void cover_with_lines(Grid *grid, const Run *run, const View *view, int axis) {
    float eye = (float)(view->eye.axis[axis] - round(view->eye.axis[axis]));
    float ahead = (float)view->forward.axis[axis], fans_out = view->ortho ? 0 : 1;
    float right = (float)(view->right.axis[axis] / view->focal);
    float down = (float)(view->down.axis[axis] / view->focal);
    Quad aside = (QUAD_LANES + (float)(run->x + 0.5 - view->center_x)) * right +
                 (float)(run->y + 0.5 - view->center_y) * down;
    for (int i = 0; i < run->quads; i++, aside += 4 * right) {
        Quad spread = view->ortho ? quad_splat(1) : run->depth[i], sight = ahead + aside * fans_out;
        Quad place = eye + ahead * run->depth[i] + aside * spread;
        Quad pixel_size = quad_abs(sight * grid->depth_per_x[i] + right * spread) +
                          quad_abs(sight * grid->depth_per_y[i] + down * spread);
        Quad line = 1 - quad_abs(place - quad_round(place)) / pixel_size;
        line = quad_max(line, (Quad){0}) * (1 - pixel_size * 5);
        QuadBits crosses_face = quad_load_bits(run->flat + 4 * i) >> PIXEL_AXIS_SHIFT != axis;
        grid->cover[i] = quad_max((Quad)((QuadBits)line & crosses_face), grid->cover[i]);
    }
}

static void rule_grid(Run *run, const Shader *shader) {
    const View *view = shader->shading->view;
    Grid grid;
    for (int i = 0; i < run->quads; i++) {
        grid.depth_per_x[i] = depth_slope(run, i, shader->across.offset, view->ortho);
        grid.depth_per_y[i] = depth_slope(run, i, shader->down.offset, view->ortho);
        grid.cover[i] = (Quad){0};
    }
    for (int axis = 0; axis < 3; axis++) cover_with_lines(&grid, run, view, axis);
    for (int i = 0; i < run->quads; i++) run->light[i] *= 1 - 0.13F * grid.cover[i];
}

/* A camera never rolls, so the sky has one colour in each row. */
static void sky_of_row(const View *view, int y, float sky[3]) {
    double rise =
        view->forward.y + (view->ortho ? 0 : (y - view->center_y) / view->focal * view->down.y);
    const float *pole = rise > 0 ? ZENITH : NADIR;
    float share = (float)(fabs(rise) / (fabs(rise) + (rise > 0 ? 0.3 : 0.09)));
    for (int i = 0; i < 3; i++) sky[i] = HORIZON[i] + (pole[i] - HORIZON[i]) * share;
}

static inline Quad channel_of(QuadBits pixels, int channel) {
    return __builtin_convertvector(pixels >> (16 - 8 * channel) & 0xff, Quad);
}

static void compose(const Run *run, const Shading *shading, const float sky[3], Color *pixels) {
    const float weight = 1.0F / (float)(shading->sample + 1);
    const float haze_start = (float)shading->haze.start, haze_depth = (float)shading->haze.depth;
    for (int i = 0; i < run->quads; i++) {
        QuadBits solid = quad_load(run->nearness + 4 * i) > 0;
        Quad clarity = haze_depth / (haze_depth + quad_max(run->depth[i] - haze_start, (Quad){0}));
        Quad of_flat = clarity * run->light[i], of_haze = 1 - clarity;
        QuadBits flat = quad_load_bits(run->flat + 4 * i), earlier = quad_load_bits(pixels + 4 * i);
        QuadBits mixed = {0};
#pragma GCC unroll 3
        for (int channel = 0; channel < 3; channel++) {
            Quad value = channel_of(flat, channel) * of_flat + HORIZON[channel] * of_haze;
            value = quad_select(solid, quad_min(value, quad_splat(255)), quad_splat(sky[channel]));
            if (shading->sample) value += (channel_of(earlier, channel) - value) * (1 - weight);
            mixed = mixed << 8 | __builtin_convertvector(value + 0.5F, QuadBits);
        }
        quad_store(pixels + 4 * i, mixed);
    }
}

static void light_run(Run *run, const Shader *shader) {
    if (!find_depths(run, shader->shading->view)) return;
    for (int i = 0; i < PROBE_COUNT; i++) darken_corners(run, shader->corners[i]);
    mark_edges(run, shader->across, shader->down);
    if (shader->shading->grid) rule_grid(run, shader);
}

void shade_area(const Shading *shading, Area area, Canvas *picture) {
    const Shader shader = shader_for(shading);
    Run run;
    for (run.y = area.top; run.y < area.bottom; run.y++) {
        float sky[3];
        sky_of_row(shading->view, run.y, sky);
        for (run.x = area.left; run.x < area.right; run.x += 4 * RUN_QUADS) {
            ptrdiff_t at = canvas_offset(picture, run.x, run.y);
            run.quads = (int)lesser((area.right - run.x + 3) >> 2, RUN_QUADS);
            run.nearness = shading->flat->nearness + at;
            run.flat = shading->flat->pixels + at;
            light_run(&run, &shader);
            compose(&run, shading, sky, picture->pixels + at);
        }
    }
}
