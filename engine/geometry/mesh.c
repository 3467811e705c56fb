#include "geometry/mesh.h"

#include <string.h>

Mesh *mesh_new(Error *error) {
    Mesh *mesh = calloc(1, sizeof *mesh);
    if (!mesh || !ARRAY_PUSH(&mesh->surfaces, (Surface){0})) {
        free(mesh);
        fail_memory(error);
        return NULL;
    }
    mesh->bounds = box_empty();
    return mesh_retain(mesh);
}

Mesh *mesh_retain(Mesh *mesh) {
    mesh->references++;
    return mesh;
}

static void free_names(Surface *surface) {
    free(surface->object);
    free(surface->material);
}

void mesh_release(Mesh *mesh) {
    if (!mesh || --mesh->references > 0) return;
    for (size_t i = 0; i < mesh->surfaces.count; i++) free_names(&mesh->surfaces.items[i]);
    ARRAY_FREE(&mesh->surfaces);
    ARRAY_FREE(&mesh->faces);
    ARRAY_FREE(&mesh->vertices);
    free(mesh);
}

bool mesh_add_vertex(Mesh *mesh, Vec3 position, Error *error) {
    if (!vec3_within_limit(position))
        return fail(error, "a vertex is not finite, or lies beyond %g m", COORDINATE_LIMIT);
    if (mesh->vertices.count == MESH_VERTEX_LIMIT)
        return fail(error, "a mesh holds at most %d vertices", MESH_VERTEX_LIMIT);
    return ARRAY_PUSH(&mesh->vertices, position) || fail_memory(error);
}

bool mesh_add_surface(Mesh *mesh, const Surface *surface, Error *error) {
    Surface copy = *surface;
    copy.object = surface->object ? strdup(surface->object) : NULL;
    copy.material = surface->material ? strdup(surface->material) : NULL;
    bool copied = (copy.object || !surface->object) && (copy.material || !surface->material);
    if (copied && ARRAY_PUSH(&mesh->surfaces, copy)) return true;
    free_names(&copy);
    return fail_memory(error);
}

bool mesh_add_face(Mesh *mesh, Face face, Error *error) {
    if (mesh->faces.count == MESH_TRIANGLE_LIMIT)
        return fail(error, "a mesh holds at most %d triangles", MESH_TRIANGLE_LIMIT);
    if (!ARRAY_PUSH(&mesh->faces, face)) return fail_memory(error);
    for (int i = 0; i < 3; i++)
        mesh->bounds = box_including(mesh->bounds, mesh->vertices.items[face.corners[i]]);
    return true;
}

uint64_t mesh_digest(Mesh *mesh) {
    if (mesh->digest) return mesh->digest;
    uint64_t hash = 1;
    for (size_t i = 0; i < mesh->vertices.count; i++)
        hash = hash_vec3(hash, mesh->vertices.items[i]);
    for (uint32_t i = 0; i < mesh->faces.count; i++) {
        const Face *face = &mesh->faces.items[i];
        hash = hash_integer(hash, (uint64_t)face->corners[0] << 32 | face->corners[1]);
        hash = hash_integer(hash, face->corners[2]);
        const char *material = mesh_surface(mesh, i)->material;
        if (material && (i == 0 || face->surface != face[-1].surface))
            hash = hash_text(hash, material);
    }
    return mesh->digest = hash;
}
