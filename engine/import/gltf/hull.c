/* The hull grows from a tetrahedron, a point at a time. Its tests are made on a grid so coarse that
 * doubles hold every product exactly, so it is always closed, whatever points share a plane. */
#include "import/gltf/hull.h"

#include "base/table.h"

/* Each point is tested against every face, so the limit on faces keeps the time linear. */
enum { GRID_STEPS = 1 << 16, FACE_LIMIT = 4096 };

typedef struct {
    uint32_t corners[3];
    Vec3 normal;
} HullFace;

typedef struct {
    Vec3 *points; /* On the grid. */
    size_t count;
    ARRAY(HullFace) faces, removed;
    HashTable edges; /* One more than the last point that removed a face with that edge. */
} Hull;

static HullFace face_of(const Hull *hull, uint32_t a, uint32_t b, uint32_t c) {
    const Vec3 *points = hull->points;
    return (HullFace){{a, b, c},
                      vec3_cross(vec3_sub(points[b], points[a]), vec3_sub(points[c], points[a]))};
}

static double height_above(const Hull *hull, const HullFace *face, uint32_t point) {
    return vec3_dot(face->normal, vec3_sub(hull->points[point], hull->points[face->corners[0]]));
}

static void snap_to_grid(Hull *hull, const Vec3 *vertices) {
    Box bounds = box_empty();
    for (size_t i = 0; i < hull->count; i++) bounds = box_including(bounds, vertices[i]);
    for (size_t i = 0; i < hull->count; i++)
        for (int axis = 0; axis < 3; axis++) {
            double low = bounds.min.axis[axis], size = bounds.max.axis[axis] - low;
            hull->points[i].axis[axis] =
                size > 0 ? round((vertices[i].axis[axis] - low) / size * GRID_STEPS) : 0;
        }
}

/* Starts from a triangle and its back, and returns a point off their plane, or 0 if there is none.
 */
static uint32_t find_start(Hull *hull) {
    uint32_t b = 0, c = 0, d = 0;
    while (b < hull->count && vec3_equal(hull->points[b], hull->points[0])) b++;
    if (b == hull->count) return 0;
    while (c < hull->count && vec3_is_zero(face_of(hull, 0, b, c).normal)) c++;
    if (c == hull->count) return 0;
    hull->faces.items[hull->faces.count++] = face_of(hull, 0, b, c);
    hull->faces.items[hull->faces.count++] = face_of(hull, 0, c, b);
    while (d < hull->count && height_above(hull, hull->faces.items, d) == 0) d++;
    return d < hull->count ? d : 0;
}

static uint64_t edge_key(uint32_t from, uint32_t to) {
    return (uint64_t)from << 32 | to;
}

/* Removes the faces that see the point, and joins it to the rim of the hole. */
static bool add_point(Hull *hull, uint32_t point) {
    size_t kept = hull->removed.count = 0;
    for (size_t i = 0; i < hull->faces.count; i++) {
        HullFace face = hull->faces.items[i];
        if (height_above(hull, &face, point) <= 0)
            hull->faces.items[kept++] = face;
        else if (!ARRAY_PUSH(&hull->removed, face))
            return false;
    }
    hull->faces.count = kept;
    for (size_t i = 0; i < 3 * hull->removed.count; i++) {
        const uint32_t *corners = hull->removed.items[i / 3].corners;
        uint32_t *remover =
            table_number(&hull->edges, edge_key(corners[i % 3], corners[(i + 1) % 3]));
        if (!remover) return false;
        *remover = point + 1;
    }
    for (size_t i = 0; i < 3 * hull->removed.count; i++) {
        const uint32_t *corners = hull->removed.items[i / 3].corners;
        uint32_t from = corners[i % 3], to = corners[(i + 1) % 3];
        bool is_on_rim = table_find(&hull->edges, edge_key(to, from)) != point + 1;
        if (is_on_rim && !ARRAY_PUSH(&hull->faces, face_of(hull, from, to, point))) return false;
    }
    return true;
}

/* Leaves no faces where it gives up. Strides of a large prime visit each point once, in an order
 * that is far from the mesh's own, so that most of them are already inside. */
static bool grow(Hull *hull) {
    uint32_t apex = find_start(hull);
    if (apex && !add_point(hull, apex)) return false;
    for (uint64_t i = 0; apex && i < hull->count && hull->faces.count <= FACE_LIMIT; i++)
        if (!add_point(hull, i * 2147483647 % hull->count)) return false;
    if (!apex || hull->faces.count > FACE_LIMIT) hull->faces.count = 0;
    return true;
}

bool replace_with_hull(Mesh *mesh, size_t first_vertex, size_t first_face, bool *is_replaced,
                       Error *error) {
    Hull hull = {.count = mesh->vertices.count - first_vertex};
    hull.points = calloc(hull.count + 1, sizeof *hull.points);
    bool done = hull.points && ARRAY_RESERVE(&hull.faces, 2);
    if (done) snap_to_grid(&hull, mesh->vertices.items + first_vertex);
    done = (done && grow(&hull)) || fail_memory(error);
    *is_replaced = done && hull.faces.count;
    Face face = mesh->faces.items[first_face];
    if (*is_replaced) mesh->faces.count = first_face;
    for (size_t i = 0; done && i < hull.faces.count; i++) {
        for (int k = 0; k < 3; k++) face.corners[k] = first_vertex + hull.faces.items[i].corners[k];
        done = mesh_add_face(mesh, face, error);
    }
    free(hull.points);
    ARRAY_FREE(&hull.faces);
    ARRAY_FREE(&hull.removed);
    table_free(&hull.edges);
    return done;
}
