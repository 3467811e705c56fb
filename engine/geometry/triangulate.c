/* Ear clipping. Two things keep it from being quadratic: a cut re-examines only its two
 * neighbours, and a tree of boxes finds the corners that may lie in an ear. */
#include "geometry/triangulate.h"

#include "base/order.h"

enum { FAN_LIMIT = 12 };

/* A triangle thinner than this share of its length is usually a straight side, bent by the
 * rounding of a file's digits. Its normal would be noise. */
#define SLIVER 1e-5

/* What may be cut off. When no corner meets one standard, the next applies. */
typedef enum { WELL_SHAPED_EAR, EAR, EAR_TOUCHED_ON_A_SIDE, CONVEX_CORNER, ANY_CORNER } Standard;

typedef struct {
    Vec3 point; /* Flattened to z = 0, where the ring runs counter-clockwise. */
    uint32_t vertex, previous, next, leaf;
    bool is_cut;
} Corner;

typedef struct {
    Corner *corners;
    uint32_t count, remaining, start;
    Box *tree; /* Node i bounds nodes 2i and 2i + 1. Those from `count` on are single corners. */
    ARRAY(uint32_t) queue;
    Standard standard;
    Mesh *mesh;
    uint32_t surface;
} Ring;

static Vec3 fan_cross(const Mesh *mesh, const uint32_t *corners, size_t i) {
    const Vec3 *points = mesh->vertices.items;
    return triangle_cross(
        &(Triangle){points[corners[0]], points[corners[i]], points[corners[i + 1]]});
}

static Vec3 polygon_cross(const Mesh *mesh, const uint32_t *corners, size_t count) {
    Vec3 sum = vec3_splat(0);
    for (size_t i = 1; i + 1 < count; i++) sum = vec3_add(sum, fan_cross(mesh, corners, i));
    return sum;
}

static bool fan_covers(const Mesh *mesh, const uint32_t *corners, size_t count, Vec3 cross) {
    for (size_t i = 1; i + 1 < count; i++)
        if (vec3_dot(fan_cross(mesh, corners, i), cross) <= SLIVER * vec3_dot(cross, cross))
            return false;
    return true;
}

static bool add_fan(Mesh *mesh, const uint32_t *corners, size_t count, uint32_t surface,
                    Error *error) {
    for (size_t i = 1; i + 1 < count; i++)
        if (!mesh_add_face(mesh, (Face){{corners[0], corners[i], corners[i + 1]}, surface}, error))
            return false;
    return true;
}

/* Drops the axis that the polygon faces most, which keeps straight sides exactly straight. */
static Vec3 flatten(Vec3 point, Vec3 cross) {
    int axis = 0;
    while (fabs(cross.axis[axis]) < vec3_magnitude(cross)) axis++;
    double u = point.axis[(axis + 1) % 3], v = point.axis[(axis + 2) % 3];
    return cross.axis[axis] > 0 ? vec3(u, v, 0) : vec3(v, u, 0);
}

static void link_corners(Ring *ring, const uint32_t *vertices, Vec3 cross) {
    for (uint32_t i = 0; i < ring->count; i++)
        ring->corners[i] = (Corner){
            .point = flatten(ring->mesh->vertices.items[vertices[i]], cross),
            .vertex = vertices[i],
            .previous = (i + ring->count - 1) % ring->count,
            .next = (i + 1) % ring->count,
        };
}

/* A place along a Z-shaped curve through `bounds`, on which neighbours tend to stay together. */
static uint64_t curve_position(Vec3 point, Box bounds) {
    Vec3 size = box_size(bounds), offset = vec3_sub(point, bounds.min);
    uint64_t position = 0;
    for (int axis = 0; axis < 2; axis++) {
        uint64_t step = size.axis[axis] > 0 ? offset.axis[axis] / size.axis[axis] * 0xffff : 0;
        for (int bit = 0; bit < 16; bit++) position |= (step >> bit & 1) << (2 * bit + axis);
    }
    return position;
}

static void refit(Ring *ring, size_t node) {
    ring->tree[node] = box_union(ring->tree[2 * node], ring->tree[2 * node + 1]);
}

static bool build_tree(Ring *ring) {
    uint64_t *keys = malloc(ring->count * sizeof *keys);
    if (!keys) return false;
    Box bounds = box_empty();
    for (uint32_t i = 0; i < ring->count; i++)
        bounds = box_including(bounds, ring->corners[i].point);
    for (uint32_t i = 0; i < ring->count; i++)
        keys[i] = curve_position(ring->corners[i].point, bounds) << 32 | i;
    qsort(keys, ring->count, sizeof *keys, compare_uint64);
    for (uint32_t i = 0; i < ring->count; i++) {
        Corner *corner = &ring->corners[(uint32_t)keys[i]];
        corner->leaf = ring->count + i;
        ring->tree[corner->leaf] = (Box){corner->point, corner->point};
    }
    for (size_t node = ring->count - 1; node > 0; node--) refit(ring, node);
    free(keys);
    return true;
}

/* Positive when `point` is left of the line from `from` to `to`. */
static double side(Vec3 from, Vec3 to, Vec3 point) {
    return triangle_cross(&(Triangle){from, to, point}).z;
}

static double leftmost_side(Vec3 from, Vec3 to, Box box) {
    return side(
        from, to,
        vec3(to.y > from.y ? box.min.x : box.max.x, to.x > from.x ? box.max.y : box.min.y, 0));
}

/* The triangle a, b, c, to be cut off along c, a. */
typedef struct {
    Vec3 a, b, c;
    Box bounds;
    double slack; /* A corner this near the cut, as `side` measures, counts as inside. */
    bool sides_count;
} Ear;

static bool ear_touches(const Ear *ear, Box box) {
    if (!box_touches(ear->bounds, box) || leftmost_side(ear->c, ear->a, box) < -ear->slack)
        return false;
    double within = lesser(leftmost_side(ear->a, ear->b, box), leftmost_side(ear->b, ear->c, box));
    return ear->sides_count ? within >= 0 : within > 0;
}

static bool ear_holds_corner(const Ring *ring, const Ear *ear, size_t node) {
    Box box = ring->tree[node];
    if (!ear_touches(ear, box)) return false;
    if (!vec3_equal(box.min, box.max))
        return ear_holds_corner(ring, ear, 2 * node) || ear_holds_corner(ring, ear, 2 * node + 1);
    return !vec3_equal(box.min, ear->a) && !vec3_equal(box.min, ear->b) &&
           !vec3_equal(box.min, ear->c);
}

static Ear ear_at(const Ring *ring, const Corner *tip) {
    Vec3 a = ring->corners[tip->previous].point, c = ring->corners[tip->next].point;
    double cut_length = vec3_distance(a, c);
    double margin = ring->standard == WELL_SHAPED_EAR ? SLIVER * cut_length : 0;
    Box bounds = box_padded(triangle_bounds(&(Triangle){a, tip->point, c}), vec3_splat(margin));
    return (Ear){a, tip->point, c, bounds, margin * cut_length, ring->standard <= EAR};
}

/* A repeated point, or the end of a spike with no width. */
static bool is_redundant(const Ear *ear) {
    return side(ear->a, ear->b, ear->c) == 0 &&
           vec3_dot(vec3_sub(ear->b, ear->a), vec3_sub(ear->c, ear->b)) <= 0;
}

static bool meets_standard(const Ring *ring, const Ear *ear) {
    if (ring->standard == ANY_CORNER) return true;
    if (side(ear->a, ear->b, ear->c) <= ear->slack) return false;
    return ring->standard == CONVEX_CORNER || !ear_holds_corner(ring, ear, 1);
}

static bool unlink_corner(Ring *ring, Corner *corner) {
    corner->is_cut = true;
    ring->corners[corner->previous].next = corner->next;
    ring->corners[corner->next].previous = corner->previous;
    ring->start = corner->next;
    ring->remaining--;
    ring->tree[corner->leaf] = box_empty();
    for (size_t node = corner->leaf / 2; node > 0; node /= 2) refit(ring, node);
    return ARRAY_PUSH(&ring->queue, corner->previous) && ARRAY_PUSH(&ring->queue, corner->next);
}

static bool try_to_cut(Ring *ring, Corner *tip, Error *error) {
    Ear ear = ear_at(ring, tip);
    if (!is_redundant(&ear)) {
        if (!meets_standard(ring, &ear)) return true;
        const Corner *before = &ring->corners[tip->previous], *after = &ring->corners[tip->next];
        Face face = {{before->vertex, tip->vertex, after->vertex}, ring->surface};
        if (!mesh_add_face(ring->mesh, face, error)) return false;
    }
    return unlink_corner(ring, tip) || fail_memory(error);
}

/* Even corners go before odd ones, so that a round outline is halved again and again instead of
 * becoming a fan of needles. */
static bool queue_all_corners(Ring *ring) {
    ring->queue.count = 0;
    if (!ARRAY_RESERVE(&ring->queue, ring->remaining)) return false;
    ring->queue.count = ring->remaining;
    uint32_t corner = ring->start;
    for (uint32_t i = 0; i < ring->remaining; i++, corner = ring->corners[corner].next)
        ring->queue.items[i % 2 * ((ring->remaining + 1) / 2) + i / 2] = corner;
    return true;
}

/* Cuts until no corner meets the standard. */
static bool cut_all(Ring *ring, Error *error) {
    if (!queue_all_corners(ring)) return fail_memory(error);
    for (size_t i = 0; i < ring->queue.count && ring->remaining > 2; i++) {
        Corner *corner = &ring->corners[ring->queue.items[i]];
        if (!corner->is_cut && !try_to_cut(ring, corner, error)) return false;
    }
    return true;
}

static bool cut_ring(Ring *ring, Error *error) {
    /* Where a ring touches itself, a cut can free an ear far away, so a standard that got
     * somewhere is tried again, but not for ever. */
    int repeats_left = 32;
    while (ring->remaining > 2) {
        uint32_t before = ring->remaining;
        if (!cut_all(ring, error)) return false;
        if (ring->remaining == before || repeats_left-- <= 0) ring->standard++;
    }
    return true;
}

bool mesh_add_polygon(Mesh *mesh, const uint32_t *corners, size_t count, uint32_t surface,
                      Error *error) {
    if (count <= 3) return add_fan(mesh, corners, count, surface, error);
    if (count > MESH_TRIANGLE_LIMIT)
        return fail(error, "a polygon has at most %d corners", MESH_TRIANGLE_LIMIT);
    Vec3 cross = polygon_cross(mesh, corners, count);
    if (vec3_is_zero(cross) || (count <= FAN_LIMIT && fan_covers(mesh, corners, count, cross)))
        return add_fan(mesh, corners, count, surface, error);

    Ring ring = {.count = count, .remaining = count, .mesh = mesh, .surface = surface};
    ring.corners = malloc(count * sizeof *ring.corners);
    ring.tree = malloc(2 * count * sizeof *ring.tree);
    bool allocated = ring.corners && ring.tree;
    if (allocated) link_corners(&ring, corners, cross);
    bool done = allocated && build_tree(&ring) ? cut_ring(&ring, error) : fail_memory(error);
    ARRAY_FREE(&ring.queue);
    free(ring.tree);
    free(ring.corners);
    return done;
}

void reverse_polygon(uint32_t *corners, size_t count) {
    for (size_t low = 1, high = count - 1; low < high; low++, high--) {
        uint32_t corner = corners[low];
        corners[low] = corners[high];
        corners[high] = corner;
    }
}
