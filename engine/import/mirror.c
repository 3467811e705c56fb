#include "import/mirror.h"

#include "base/order.h"

typedef struct {
    Mesh *mesh;
    const Mirror *mirror;
    size_t vertex_count, face_count; /* Of the original. */
    ARRAY(uint64_t) edges;           /* Sorted. An edge is there once for each face that has it. */
} Image;

/* A vertex in the plane is its own image, which keeps the two halves joined for the next axis. */
static uint32_t image_of(const Image *image, uint32_t vertex) {
    bool is_in_plane = image->mesh->vertices.items[vertex].axis[image->mirror->axis] == 0;
    return is_in_plane ? vertex : vertex + image->vertex_count;
}

static Face original_face(const Image *image, size_t number) {
    return image->mesh->faces.items[image->mirror->first_face + number];
}

static bool add_copy(const Image *image, Error *error) {
    for (size_t i = 0; i < image->vertex_count; i++) {
        Vec3 position = image->mesh->vertices.items[image->mirror->first_vertex + i];
        position.axis[image->mirror->axis] = 0 - position.axis[image->mirror->axis];
        if (!mesh_add_vertex(image->mesh, position, error)) return false;
    }
    for (size_t i = 0; i < image->face_count; i++) {
        Face face = original_face(image, i), reversed = face;
        for (int k = 0; k < 3; k++)
            reversed.corners[(3 - k) % 3] = image_of(image, face.corners[k]);
        if (!mesh_add_face(image->mesh, reversed, error)) return false;
    }
    return true;
}

static uint64_t edge_key(Face face, int side) {
    uint64_t from = face.corners[side], to = face.corners[(side + 1) % 3];
    return from < to ? from << 32 | to : to << 32 | from;
}

static bool list_edges(Image *image, Error *error) {
    for (size_t i = 0; i < image->face_count; i++)
        for (int side = 0; side < 3; side++)
            if (!ARRAY_PUSH(&image->edges, edge_key(original_face(image, i), side)))
                return fail_memory(error);
    qsort(image->edges.items, image->edges.count, sizeof(uint64_t), compare_uint64);
    return true;
}

static bool is_open(const Image *image, uint64_t key) {
    const uint64_t *first = image->edges.items, *last = first + image->edges.count - 1;
    const uint64_t *found = bsearch(&key, first, image->edges.count, sizeof key, compare_uint64);
    return (found == first || found[-1] != key) && (found == last || found[1] != key);
}

static bool is_within_reach(const Image *image, uint32_t vertex) {
    double distance = fabs(image->mesh->vertices.items[vertex].axis[image->mirror->axis]);
    return distance <= image->mirror->bridge_reach;
}

static bool add_bridge(const Image *image, Face face, int side, Error *error) {
    uint32_t from = face.corners[side], to = face.corners[(side + 1) % 3];
    if (!is_within_reach(image, from) || !is_within_reach(image, to) ||
        !is_open(image, edge_key(face, side)))
        return true;
    uint32_t far_from = image_of(image, from), far_to = image_of(image, to);
    Face at_start = {{to, from, far_from}, face.surface};
    Face at_end = {{to, far_from, far_to}, face.surface};
    return (far_from == from || mesh_add_face(image->mesh, at_start, error)) &&
           (far_to == to || mesh_add_face(image->mesh, at_end, error));
}

static bool add_bridges(Image *image, Error *error) {
    if (image->mirror->bridge_reach < 0 || !image->face_count) return true;
    if (!list_edges(image, error)) return false;
    for (size_t i = 0; i < image->face_count; i++)
        for (int side = 0; side < 3; side++)
            if (!add_bridge(image, original_face(image, i), side, error)) return false;
    return true;
}

bool mesh_add_mirror_image(Mesh *mesh, const Mirror *mirror, Error *error) {
    Image image = {.mesh = mesh,
                   .mirror = mirror,
                   .vertex_count = mesh->vertices.count - mirror->first_vertex,
                   .face_count = mesh->faces.count - mirror->first_face};
    bool done = add_copy(&image, error) && add_bridges(&image, error);
    ARRAY_FREE(&image.edges);
    return done;
}
