/* Curved patches as triangles. Each span of three control points is cut into as many steps as its
 * most curved row needs. The patch's border is then pressed onto the polyline that the border alone
 * would give, so two patches that share a border meet without a crack, however fine each one is. */
#include "geometry/surface.h"
#include "import/quake/quake.h"

#define TOLERANCE 0.25 /* How far a chord may lie from its curve: 8 mm. */

/* Step counts are powers of two, so a finer row holds every point of a coarser one. */
enum { STEP_LIMIT = 32 };

typedef struct {
    Vec3 start, control, end;
} Curve;

/* How far along a row or a column: in which span, and what share of it. */
typedef struct {
    uint32_t span;
    double share;
} Station;

typedef ARRAY(Station) Stations;

/* Gives the same bits when the curve is run backwards. */
static Vec3 curve_point(Curve curve, double t) {
    Vec3 ends = vec3_add(vec3_scale(curve.start, (1 - t) * (1 - t)), vec3_scale(curve.end, t * t));
    return vec3_add_scaled(ends, curve.control, 2 * t * (1 - t));
}

static Vec3 nearest_on_chord(Vec3 point, Vec3 from, Vec3 to) {
    Vec3 chord = vec3_sub(to, from);
    double length_squared = vec3_dot(chord, chord);
    if (length_squared == 0) return from;
    double share = vec3_dot(vec3_sub(point, from), chord) / length_squared;
    return share >= 1 ? to : vec3_add_scaled(from, chord, greater(share, 0));
}

/* `gap` is how far one step would be off. Twice the steps leave a quarter of that. */
static uint32_t steps_for(double gap) {
    uint32_t steps = 1;
    while (steps < STEP_LIMIT && gap > TOLERANCE * steps * steps) steps *= 2;
    return steps;
}

static uint32_t curve_steps(Curve curve) {
    Vec3 foot = nearest_on_chord(curve.control, curve.start, curve.end);
    return steps_for(vec3_length(vec3_sub(curve.control, foot)) / 2);
}

static Vec3 polyline_point(Curve curve, double t) {
    double steps = curve_steps(curve), before = floor(t * steps);
    Vec3 point = curve_point(curve, t);
    if (before == t * steps) return point;
    return nearest_on_chord(point, curve_point(curve, before / steps),
                            curve_point(curve, (before + 1) / steps));
}

/* One span of the row or column that runs along `axis`, and is number `line` across it. */
static Curve curve_of(const Patch *patch, int axis, uint32_t line, uint32_t span) {
    size_t stride = patch->strides[axis];
    const Vec3 *start = patch->points + (size_t)line * patch->strides[!axis] + stride * 2 * span;
    return (Curve){start[0], start[stride], start[2 * stride]};
}

/* A saddle has straight rows and columns, and yet is not flat. */
static uint32_t twist_steps(Curve near, Curve far) {
    Vec3 normal =
        vec3_normalized(vec3_cross(vec3_sub(far.end, near.start), vec3_sub(far.start, near.end)));
    return steps_for(fabs(vec3_dot(normal, vec3_sub(near.end, near.start))) / 2);
}

static uint32_t span_steps(const Patch *patch, int axis, uint32_t span) {
    uint32_t most = 1;
    for (uint32_t line = 0; line < patch->sizes[!axis]; line++) {
        Curve curve = curve_of(patch, axis, line, span);
        uint32_t bend = curve_steps(curve);
        uint32_t twist = line ? twist_steps(curve_of(patch, axis, line - 1, span), curve) : 1;
        if (bend > most) most = bend;
        if (twist > most) most = twist;
    }
    return most;
}

static bool list_stations(const Patch *patch, int axis, Stations *stations) {
    uint32_t span_count = patch->sizes[axis] / 2;
    for (uint32_t span = 0; span < span_count; span++) {
        uint32_t steps = span_steps(patch, axis, span);
        for (uint32_t step = 0; step < steps; step++)
            if (!ARRAY_PUSH(stations, (Station){span, (double)step / steps})) return false;
    }
    return ARRAY_PUSH(stations, (Station){span_count - 1, 1});
}

static Vec3 patch_point(const Patch *patch, const Station at[2]) {
    for (int axis = 0; axis < 2; axis++) {
        Station across = at[!axis];
        bool is_first = across.span == 0 && across.share == 0, is_last = across.share == 1;
        if (!is_first && !is_last) continue;
        uint32_t line = is_first ? 0 : patch->sizes[!axis] - 1;
        return polyline_point(curve_of(patch, axis, line, at[axis].span), at[axis].share);
    }
    Vec3 rows[3];
    for (uint32_t i = 0; i < 3; i++)
        rows[i] = curve_point(curve_of(patch, 0, 2 * at[1].span + i, at[0].span), at[0].share);
    return curve_point((Curve){rows[0], rows[1], rows[2]}, at[1].share);
}

bool mesh_add_face_with_area(Mesh *mesh, Face face, Error *error) {
    const Vec3 *vertices = mesh->vertices.items;
    Triangle triangle = {vertices[face.corners[0]], vertices[face.corners[1]],
                         vertices[face.corners[2]]};
    return vec3_is_zero(surface_cross(&triangle)) || mesh_add_face(mesh, face, error);
}

static bool add_grid(Mesh *mesh, const Patch *patch, const Stations stations[2], uint32_t surface,
                     Error *error) {
    for (size_t v = 0; v < stations[1].count; v++)
        for (size_t u = 0; u < stations[0].count; u++) {
            uint32_t here = mesh->vertices.count, below = here - stations[0].count;
            Vec3 point =
                patch_point(patch, (Station[]){stations[0].items[u], stations[1].items[v]});
            if (!mesh_add_vertex(mesh, vec3_scale(point, METRES_PER_UNIT), error)) return false;
            if (u == 0 || v == 0) continue;
            if (!mesh_add_face_with_area(mesh, (Face){{below - 1, below, here}, surface}, error) ||
                !mesh_add_face_with_area(mesh, (Face){{below - 1, here, here - 1}, surface}, error))
                return false;
        }
    return true;
}

bool patch_is_valid(const Patch *patch) {
    for (int axis = 0; axis < 2; axis++) {
        uint32_t size = patch->sizes[axis];
        if (size < 3 || size > PATCH_SIDE_LIMIT || size % 2 == 0) return false;
    }
    return true;
}

bool model_add_patch(Model *model, const Patch *patch, Slice texture, Error *error) {
    Property mark = {model_last_node(model), .kind = VALUE_BOOLEAN, .number = true};
    if (!model_add_property(model, slice_of("is_patch"), slice_of(""), mark, error) ||
        !model_add_surface(model, mark.node, texture, error))
        return false;
    uint32_t surface = model_last_surface(model);
    Stations stations[2] = {0};
    bool listed = list_stations(patch, 0, &stations[0]) && list_stations(patch, 1, &stations[1]);
    bool done =
        listed ? add_grid(model->mesh, patch, stations, surface, error) : fail_memory(error);
    ARRAY_FREE(&stations[0]);
    ARRAY_FREE(&stations[1]);
    return done;
}
