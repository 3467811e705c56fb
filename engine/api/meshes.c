/* Meshes from arrays. What carom.h calls a mesh is an index, which holds its triangles. */
#include "api/api.h"
#include "geometry/shapes.h"
#include "index/strategies.h"

CaromMeshDef carom_default_mesh_def(void) {
    return (CaromMeshDef){0};
}

/* Takes over the mesh's reference. */
static CaromMesh *indexed(Mesh *mesh, const Strategy *strategy, Error *error) {
    Index *index = mesh ? index_new(strategy, mesh, &(IndexOptions){0}, error) : NULL;
    if (mesh) mesh_release(mesh);
    return (CaromMesh *)index;
}

static bool valid_mesh_def(Error *error, const CaromMeshDef *def) {
    return valid_pointer(error, "def", def) &&
           valid_range(error, "vertex_count", (double)def->vertex_count, 0, MESH_VERTEX_LIMIT) &&
           valid_range(error, "triangle_count", (double)def->triangle_count, 0,
                       MESH_TRIANGLE_LIMIT) &&
           valid_range(error, "material_count", (double)def->material_count, 0,
                       MESH_TRIANGLE_LIMIT) &&
           (def->vertex_count == 0 || valid_pointer(error, "vertices", def->vertices)) &&
           (def->triangle_count == 0 || valid_pointer(error, "corners", def->corners)) &&
           (!def->materials || valid_pointer(error, "triangle_materials", def->triangle_materials));
}

static bool add_triangle(Mesh *mesh, const CaromMeshDef *def, size_t number, Error *error) {
    Face face = {0};
    for (size_t i = 0; i < 3; i++) {
        face.corners[i] = def->corners[3 * number + i];
        if (face.corners[i] >= def->vertex_count)
            return fail(error, "triangle %zu names vertex %u, but there are %zu", number,
                        face.corners[i], def->vertex_count);
    }
    if (def->materials && def->triangle_materials[number] >= def->material_count)
        return fail(error, "triangle %zu names material %u, but there are %zu", number,
                    def->triangle_materials[number], def->material_count);
    if (def->materials) face.surface = 1 + def->triangle_materials[number];
    return mesh_add_face(mesh, face, error);
}

static bool fill(Mesh *mesh, const CaromMeshDef *def, Error *error) {
    for (size_t i = 0; i < def->vertex_count; i++) {
        if (!valid_point(NULL, "", def->vertices[i]))
            return fail(error, "vertex %zu must be finite, and within %g of zero", i,
                        COORDINATE_LIMIT);
        if (!mesh_add_vertex(mesh, vec3_in(def->vertices[i]), error)) return false;
    }
    for (size_t i = 0; def->materials && i < def->material_count; i++)
        if (!mesh_add_surface(mesh, &(Surface){.material = (char *)def->materials[i]}, error))
            return false;
    for (size_t i = 0; i < def->triangle_count; i++)
        if (!add_triangle(mesh, def, i, error)) return false;
    return true;
}

CaromMesh *carom_mesh_create(const CaromMeshDef *def, CaromError *error) {
    const Strategy *strategy =
        valid_mesh_def(error, def) ? strategy_named(def->index, error) : NULL;
    Mesh *mesh = strategy ? mesh_new(error) : NULL;
    if (!mesh || fill(mesh, def, error)) return indexed(mesh, strategy, error);
    mesh_release(mesh);
    return NULL;
}

CaromMesh *carom_mesh_box(CaromVec3 min, CaromVec3 max, CaromError *error) {
    if (!valid_box(error, min, max)) return NULL;
    return indexed(mesh_box((Box){vec3_in(min), vec3_in(max)}, error), &BVH_STRATEGY, error);
}

void carom_mesh_release(CaromMesh *mesh) {
    if (mesh) index_release((Index *)mesh);
}
