/* A row is shaded in runs, and a run in stages. Each stage is a short loop of its own, so the
 * processor overlaps many pixels instead of waiting on one long chain of divisions. */
#pragma once

#include "render/kernels/kernels.h"
#include "render/kernels/pixels.h"

static const float ZENITH[3] = {52, 92, 152}, HORIZON[3] = {176, 194, 214}, NADIR[3] = {50, 60, 78};

enum { PROBE_COUNT = 5, RUN_GROUPS = 16 };

/* Looks at two pixels on opposite sides of the one being shaded. */
typedef struct {
    ptrdiff_t offset;
    float gain; /* Makes a right-angled corner read about 1. */
} Probe;

typedef struct {
    const Shading *shading;
    Probe corners[PROBE_COUNT], across, down;
} Shader;

/* Pixels of one row, in groups of eight. */
typedef struct {
    int x, y, groups;
    const float *nearness;
    const Color *flat;
    Wide inverse[RUN_GROUPS], depth[RUN_GROUPS]; /* One over the nearness; the metres ahead. */
    Wide light[RUN_GROUPS];                      /* The factor for the flat colour. */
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
    WideInt solid = {0};
    for (int i = 0; i < run->groups; i++) {
        Wide own = wide_load(run->nearness + LANES * i);
        solid |= (WideInt)own;
        run->inverse[i] = 1 / wide_max(own, wide_splat(1e-15F));
        run->depth[i] = view->ortho ? (float)view->far - own : run->inverse[i];
        run->light[i] = wide_splat(1);
    }
    return wide_bits(-solid) != 0;
}

/* Nearness is linear across a plane, so this is 0 there, above 0 in a hollow and below on a ridge.
 */
WIDE_INLINE Wide hollowness(const Run *run, int i, Probe probe) {
    const float *nearness = run->nearness + LANES * i;
    Wide sides = wide_load(nearness + probe.offset) + wide_load(nearness - probe.offset);
    return (sides * run->inverse[i] - 2) * probe.gain;
}

/* A great difference is something far in front, which casts no shadow here. */
static void darken_corners(Run *run, Probe probe) {
    for (int i = 0; i < run->groups; i++) {
        Wide hollow = hollowness(run, i, probe);
        Wide shadow = saturate(wide_min(hollow * 0.6F - 0.1F, 1.3F - hollow * 0.09F));
        run->light[i] -= shadow * (0.36F / PROBE_COUNT);
    }
}

/* Dark in a crease and behind an outline; bright on a ridge, but not against the sky. */
static void mark_edges(Run *run, Probe across, Probe down) {
    for (int i = 0; i < run->groups; i++) {
        Wide edge = hollowness(run, i, across) + hollowness(run, i, down);
        Wide ridge = saturate(wide_min(edge * -0.8F - 0.3F, 2 + edge * 0.01F));
        run->light[i] += 0.10F * ridge - 0.26F * saturate(edge * 0.12F - 0.1F);
    }
}

/* For each pixel further on. It takes the gentler side, since the other may be another surface. */
WIDE_INLINE Wide depth_slope(const Run *run, int i, ptrdiff_t offset, bool ortho) {
    const float *nearness = run->nearness + LANES * i;
    Wide own = wide_load(nearness);
    Wide after = own - wide_load(nearness + offset), before = wide_load(nearness - offset) - own;
    Wide slope = choose(where_above(wide_abs(before), wide_abs(after)), after, before);
    return ortho ? slope : slope * run->depth[i] * run->depth[i];
}

typedef struct {
    Wide depth_per_x[RUN_GROUPS], depth_per_y[RUN_GROUPS];
    Wide cover[RUN_GROUPS]; /* How much of each pixel a line takes. */
} Grid;

/* The lines at each whole metre along one axis. They fade as they crowd together. */
static void cover_with_lines(Grid *grid, const Run *run, const View *view, int axis) {
    float eye = (float)(view->eye.axis[axis] - round(view->eye.axis[axis]));
    float ahead = (float)view->forward.axis[axis], fans_out = view->ortho ? 0 : 1;
    float right = (float)(view->right.axis[axis] / view->focal);
    float down = (float)(view->down.axis[axis] / view->focal);
    Wide aside = (LANE_NUMBERS + (float)(run->x + 0.5 - view->center_x)) * right +
                 (float)(run->y + 0.5 - view->center_y) * down;
    for (int i = 0; i < run->groups; i++, aside += (float)LANES * right) {
        Wide spread = view->ortho ? wide_splat(1) : run->depth[i], sight = ahead + aside * fans_out;
        Wide place = eye + ahead * run->depth[i] + aside * spread;
        Wide pixel_size = wide_abs(sight * grid->depth_per_x[i] + right * spread) +
                          wide_abs(sight * grid->depth_per_y[i] + down * spread);
        Wide line = 1 - wide_abs(place - nearest_whole(place)) / pixel_size;
        line = wide_max(line, (Wide){0}) * (1 - pixel_size * 5);
        WideInt crosses_face =
            -(((WideInt)wide_load(run->flat + LANES * i) >> PIXEL_AXIS_SHIFT) ^ axis) >> 31;
        grid->cover[i] = wide_max((Wide)((WideInt)line & crosses_face), grid->cover[i]);
    }
}

static void rule_grid(Run *run, const Shader *shader) {
    const View *view = shader->shading->view;
    Grid grid;
    for (int i = 0; i < run->groups; i++) {
        grid.depth_per_x[i] = depth_slope(run, i, shader->across.offset, view->ortho);
        grid.depth_per_y[i] = depth_slope(run, i, shader->down.offset, view->ortho);
        grid.cover[i] = (Wide){0};
    }
    for (int axis = 0; axis < 3; axis++) cover_with_lines(&grid, run, view, axis);
    for (int i = 0; i < run->groups; i++) run->light[i] *= 1 - 0.13F * grid.cover[i];
}

/* A camera never rolls, so the sky has one colour in each row. */
static void sky_of_row(const View *view, int y, float sky[3]) {
    double rise =
        view->forward.y + (view->ortho ? 0 : (y - view->center_y) / view->focal * view->down.y);
    const float *pole = rise > 0 ? ZENITH : NADIR;
    float share = (float)(fabs(rise) / (fabs(rise) + (rise > 0 ? 0.3 : 0.09)));
    for (int i = 0; i < 3; i++) sky[i] = HORIZON[i] + (pole[i] - HORIZON[i]) * share;
}

WIDE_INLINE Wide channel_of(WideInt pixels, int channel) {
    return __builtin_convertvector(pixels >> (16 - 8 * channel) & 0xff, Wide);
}

static void compose(const Run *run, const Shading *shading, const float sky[3], Color *pixels) {
    const float weight = 1.0F / (float)(shading->sample + 1);
    const float haze_start = (float)shading->haze.start, haze_depth = (float)shading->haze.depth;
    for (int i = 0; i < run->groups; i++) {
        WideInt solid = where_above(wide_load(run->nearness + LANES * i), (Wide){0});
        Wide clarity = haze_depth / (haze_depth + wide_max(run->depth[i] - haze_start, (Wide){0}));
        Wide of_flat = clarity * run->light[i], of_haze = 1 - clarity;
        WideInt flat = (WideInt)wide_load(run->flat + LANES * i),
                earlier = (WideInt)wide_load(pixels + LANES * i);
        WideInt mixed = {0};
#pragma GCC unroll 3
        for (int channel = 0; channel < 3; channel++) {
            Wide value = channel_of(flat, channel) * of_flat + HORIZON[channel] * of_haze;
            value = choose(solid, wide_min(value, wide_splat(255)), wide_splat(sky[channel]));
            if (shading->sample) value += (channel_of(earlier, channel) - value) * (1 - weight);
            mixed = mixed << 8 | __builtin_convertvector(value + 0.5F, WideInt);
        }
        wide_store(pixels + LANES * i, (Wide)mixed);
    }
}

static void light_run(Run *run, const Shader *shader) {
    if (!find_depths(run, shader->shading->view)) return;
    for (int i = 0; i < PROBE_COUNT; i++) darken_corners(run, shader->corners[i]);
    mark_edges(run, shader->across, shader->down);
    if (shader->shading->grid) rule_grid(run, shader);
}

static void shade_area(const Shading *shading, Area area, Canvas *picture) {
    const Shader shader = shader_for(shading);
    Run run;
    for (run.y = area.top; run.y < area.bottom; run.y++) {
        float sky[3];
        sky_of_row(shading->view, run.y, sky);
        for (run.x = area.left; run.x < area.right; run.x += LANES * RUN_GROUPS) {
            ptrdiff_t at = canvas_offset(picture, run.x, run.y);
            run.groups = (int)lesser(ceil((area.right - run.x) / (double)LANES), RUN_GROUPS);
            run.nearness = shading->flat->nearness + at;
            run.flat = shading->flat->pixels + at;
            light_run(&run, &shader);
            compose(&run, shading, sky, picture->pixels + at);
        }
    }
}
