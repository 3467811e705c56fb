/* A large box is cut down by one plane after another. The solid is kept as a graph in which every
 * corner has three edges; where more planes meet, several corners share a place. Cutting such a
 * graph leaves it closed however the arithmetic rounds, which clipping each face alone would not.
 */
#include "import/quake/quake.h"

#include "geometry/triangulate.h"

#define REACH 0x1p24  /* Half the side of the first box. */
#define ON_PLANE 1e-6 /* A corner this near a plane is not cut off. */

/* Corners are rounded to this, so that abutting brushes agree on them. */
#define GRID_STEP 0x1p-26

enum { NO_PLANE = BRUSH_PLANE_LIMIT };

/* One end of an edge: a corner, and which of its three edges that is. */
typedef struct {
    uint32_t corner, edge;
} End;

/* Seen from outside, the edges run clockwise, and plane i is on the left when leaving by edge i. */
typedef struct {
    Vec3 position;
    double height; /* Above the plane that is cutting. */
    End far_ends[3];
    uint32_t planes[3];
    bool is_traced[3]; /* Whether the face in that plane has been added. */
} Corner;

typedef struct {
    ARRAY(Corner) corners;
    ARRAY(uint32_t) numbers; /* The corners being cut off, or the vertices of a face. */
} Solid;

static void join(Solid *solid, End a, End b) {
    solid->corners.items[a.corner].far_ends[a.edge] = b;
    solid->corners.items[b.corner].far_ends[b.edge] = a;
}

static End far_end(const Solid *solid, End end) {
    return solid->corners.items[end.corner].far_ends[end.edge];
}

static End next_around_face(const Solid *solid, End leaving) {
    End arriving = far_end(solid, leaving);
    return (End){arriving.corner, (arriving.edge + 1) % 3};
}

/* Bits 0, 1 and 2 of a corner's number say whether it is at the box's maximum in X, Y and Z. */
static bool start_from_box(Solid *solid, Box box) {
    solid->corners.count = 0;
    for (uint32_t i = 0; i < 8; i++) {
        Corner corner = {.position = box.min, .planes = {NO_PLANE, NO_PLANE, NO_PLANE}};
        bool is_odd = (i ^ i >> 1 ^ i >> 2) & 1;
        for (uint32_t axis = 0; axis < 3; axis++) {
            if (i >> axis & 1) corner.position.axis[axis] = box.max.axis[axis];
            uint32_t edge = is_odd ? 2 - axis : axis;
            corner.far_ends[edge] = (End){i ^ 1U << axis, 2 - edge};
        }
        if (!ARRAY_PUSH(&solid->corners, corner)) return false;
    }
    return true;
}

static bool is_cut_off(const Corner *corner) {
    return corner->height > ON_PLANE;
}

/* Lists the corners that the plane cuts off, which is all of them if nothing lies behind it. */
static bool measure(Solid *solid, const BrushPlane *plane) {
    solid->numbers.count = 0;
    if (!ARRAY_RESERVE(&solid->numbers, solid->corners.count)) return false;
    double lowest = INFINITY;
    for (uint32_t i = 0; i < solid->corners.count; i++) {
        Corner *corner = &solid->corners.items[i];
        corner->height = vec3_dot(plane->normal, vec3_sub(corner->position, plane->point));
        lowest = lesser(lowest, corner->height);
        if (is_cut_off(corner)) solid->numbers.items[solid->numbers.count++] = i;
    }
    if (lowest >= -ON_PLANE) solid->numbers.count = solid->corners.count = 0;
    return true;
}

/* Puts a new corner where the edge passes through the plane. Its edge 0 leads to the kept corner
 * and, for now, its edge 1 to the lost one. */
static bool split_edge(Solid *solid, End lost_end, uint32_t plane) {
    End kept_end = far_end(solid, lost_end);
    const Corner *lost = &solid->corners.items[lost_end.corner];
    const Corner *kept = &solid->corners.items[kept_end.corner];
    Corner added = {
        .position = kept->position,
        .planes = {lost->planes[lost_end.edge], lost->planes[(lost_end.edge + 1) % 3], plane},
    };
    if (kept->height < -ON_PLANE)
        added.position =
            vec3_lerp(kept->position, lost->position, kept->height / (kept->height - lost->height));
    uint32_t number = solid->corners.count;
    if (!ARRAY_PUSH(&solid->corners, added)) return false;
    join(solid, (End){number, 0}, kept_end);
    join(solid, (End){number, 1}, lost_end);
    return true;
}

/* Follows a face from a new corner through the lost part to the next new corner, and joins them. */
static void join_across_face(Solid *solid, uint32_t from, uint32_t first_new) {
    End step = {from, 1};
    do {
        step = next_around_face(solid, step);
    } while (step.corner < first_new);
    join(solid, (End){from, 1}, (End){step.corner, 2});
}

/* Fills each gap with the last corner. Going from the back, that is never a lost one. */
static void remove_lost_corners(Solid *solid) {
    while (solid->numbers.count > 0) {
        uint32_t gap = solid->numbers.items[--solid->numbers.count], last = --solid->corners.count;
        if (gap == last) continue;
        solid->corners.items[gap] = solid->corners.items[last];
        for (End end = {gap, 0}; end.edge < 3; end.edge++) {
            End other = far_end(solid, end);
            join(solid, end, other.corner == last ? (End){gap, other.edge} : other);
        }
    }
}

static bool cut(Solid *solid, const BrushPlane *planes, uint32_t plane) {
    if (!measure(solid, &planes[plane])) return false;
    uint32_t first_new = solid->corners.count;
    for (size_t i = 0; i < solid->numbers.count; i++)
        for (End end = {solid->numbers.items[i], 0}; end.edge < 3; end.edge++) {
            bool crosses = !is_cut_off(&solid->corners.items[far_end(solid, end).corner]);
            if (crosses && !split_edge(solid, end, plane)) return false;
        }
    for (uint32_t i = first_new; i < solid->corners.count; i++)
        join_across_face(solid, i, first_new);
    remove_lost_corners(solid);
    return true;
}

static bool carve(Solid *solid, Box box, const BrushPlane *planes, size_t count) {
    if (!start_from_box(solid, box)) return false;
    for (uint32_t plane = 0; plane < count && solid->corners.count; plane++)
        if (!cut(solid, planes, plane)) return false;
    return true;
}

static BrushOutcome outcome_of(const Solid *solid) {
    for (size_t i = 0; i < solid->corners.count; i++)
        for (int side = 0; side < 3; side++)
            if (solid->corners.items[i].planes[side] == NO_PLANE) return BRUSH_IS_OPEN;
    return solid->corners.count ? BRUSH_ADDED : BRUSH_HAS_NO_VOLUME;
}

/* The second time starts from a snug box, and so is free of the large one's rounding errors. */
static bool carve_twice(Solid *solid, const BrushPlane *planes, size_t count) {
    Vec3 center = count ? planes[0].point : vec3_splat(0);
    if (!carve(solid, box_padded((Box){center, center}, vec3_splat(REACH)), planes, count))
        return false;
    if (outcome_of(solid) != BRUSH_ADDED) return true;
    Box bounds = box_empty();
    for (size_t i = 0; i < solid->corners.count; i++)
        bounds = box_including(bounds, solid->corners.items[i].position);
    return carve(solid, box_padded(bounds, vec3_splat(1)), planes, count);
}

static bool add_vertices(Mesh *mesh, const Solid *solid, Error *error) {
    for (size_t i = 0; i < solid->corners.count; i++) {
        Vec3 position = solid->corners.items[i].position;
        for (int axis = 0; axis < 3; axis++)
            position.axis[axis] = round(position.axis[axis] / GRID_STEP) * GRID_STEP + 0.0;
        if (!mesh_add_vertex(mesh, vec3_scale(position, METRES_PER_UNIT), error)) return false;
    }
    return true;
}

/* Lists a face's vertices, which are the mesh's last, without those that repeat a place. */
static bool trace_face(const Mesh *mesh, Solid *solid, End step) {
    size_t first = mesh->vertices.count - solid->corners.count;
    const Vec3 *places = mesh->vertices.items + first;
    solid->numbers.count = 0;
    while (!solid->corners.items[step.corner].is_traced[step.edge]) {
        solid->corners.items[step.corner].is_traced[step.edge] = true;
        End next = next_around_face(solid, step);
        bool repeats = vec3_equal(places[step.corner], places[next.corner]);
        if (!repeats && !ARRAY_PUSH(&solid->numbers, first + step.corner)) return false;
        step = next;
    }
    return true;
}

static bool add_faces(Mesh *mesh, Solid *solid, const BrushPlane *planes, Error *error) {
    for (uint32_t corner = 0; corner < solid->corners.count; corner++)
        for (End end = {corner, 0}; end.edge < 3; end.edge++) {
            if (!trace_face(mesh, solid, end)) return fail_memory(error);
            uint32_t surface = planes[solid->corners.items[corner].planes[end.edge]].surface;
            if (solid->numbers.count >= 3 &&
                !mesh_add_polygon(mesh, solid->numbers.items, solid->numbers.count, surface, error))
                return false;
        }
    return true;
}

bool mesh_add_brush(Mesh *mesh, const BrushPlane *planes, size_t count, BrushOutcome *outcome,
                    Error *error) {
    Solid solid = {0};
    bool done = carve_twice(&solid, planes, count) || fail_memory(error);
    *outcome = outcome_of(&solid);
    if (done && *outcome == BRUSH_ADDED)
        done = add_vertices(mesh, &solid, error) && add_faces(mesh, &solid, planes, error);
    ARRAY_FREE(&solid.corners);
    ARRAY_FREE(&solid.numbers);
    return done;
}
