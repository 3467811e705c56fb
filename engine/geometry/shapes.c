#include "geometry/shapes.h"

#include "geometry/box_surface.h"

static Mesh *keep_if(bool filled, Mesh *mesh) {
    if (filled) return mesh;
    mesh_release(mesh);
    return NULL;
}

static bool reserve(Mesh *mesh, size_t vertices, size_t faces, Error *error) {
    bool reserved = ARRAY_RESERVE(&mesh->vertices, vertices) && ARRAY_RESERVE(&mesh->faces, faces);
    return reserved || fail_memory(error);
}

static bool fill_box(Mesh *mesh, Box box, Error *error) {
    for (uint32_t corner = 0; corner < BOX_CORNER_COUNT; corner++)
        if (!mesh_add_vertex(mesh, box_vertex(box, corner), error)) return false;
    for (int face = 0; face < BOX_FACE_COUNT; face++)
        if (!mesh_add_face(mesh, BOX_FACES[face], error)) return false;
    return true;
}

Mesh *mesh_box(Box box, Error *error) {
    Mesh *mesh = mesh_new(error);
    return keep_if(mesh && fill_box(mesh, box, error), mesh);
}

static bool add_samples(Mesh *mesh, const Heightfield *field, Error *error) {
    for (uint32_t row = 0; row < field->rows; row++)
        for (uint32_t column = 0; column < field->columns; column++) {
            double height = field->height_at(field->samples, column, row);
            Vec3 offset = vec3(column * field->spacing, height, row * field->spacing);
            if (!mesh_add_vertex(mesh, vec3_add(field->origin, offset), error)) return false;
        }
    return true;
}

/* The corners run counter-clockwise, and the cut joins the second to the fourth. */
static bool add_quad(Mesh *mesh, const uint32_t corners[4], Error *error) {
    return mesh_add_face(mesh, (Face){.corners = {corners[0], corners[1], corners[3]}}, error) &&
           mesh_add_face(mesh, (Face){.corners = {corners[3], corners[1], corners[2]}}, error);
}

static bool add_cells(Mesh *mesh, const Heightfield *field, Error *error) {
    for (uint32_t row = 0; row + 1 < field->rows; row++)
        for (uint32_t column = 0; column + 1 < field->columns; column++) {
            uint32_t near = row * field->columns + column, far = near + field->columns;
            if (!add_quad(mesh, (uint32_t[]){near, far, far + 1, near + 1}, error)) return false;
        }
    return true;
}

static bool fill_heightfield(Mesh *mesh, const Heightfield *field, Error *error) {
    uint64_t cells = (uint64_t)(field->columns - 1) * (field->rows - 1);
    if (cells > MESH_TRIANGLE_LIMIT / 2)
        return fail(error, "%u by %u samples would pass the limit of %d triangles in a mesh",
                    field->columns, field->rows, MESH_TRIANGLE_LIMIT);
    return reserve(mesh, (size_t)field->columns * field->rows, 2 * cells, error) &&
           add_samples(mesh, field, error) && add_cells(mesh, field, error);
}

Mesh *mesh_heightfield(const Heightfield *field, Error *error) {
    Mesh *mesh = mesh_new(error);
    return keep_if(mesh && fill_heightfield(mesh, field, error), mesh);
}

static bool copy_surfaces(Mesh *mesh, const Mesh *source, Error *error) {
    for (size_t i = 1; i < source->surfaces.count; i++)
        if (!mesh_add_surface(mesh, &source->surfaces.items[i], error)) return false;
    return true;
}

static bool copy_vertices(Mesh *mesh, const Mesh *source, const Affine *map, Error *error) {
    for (size_t i = 0; i < source->vertices.count; i++)
        if (!mesh_add_vertex(mesh, affine_point(map, source->vertices.items[i]), error))
            return false;
    return true;
}

static bool copy_faces(Mesh *mesh, const Mesh *source, bool reversed, Error *error) {
    for (size_t i = 0; i < source->faces.count; i++) {
        Face face = source->faces.items[i];
        Face reverse = {{face.corners[0], face.corners[2], face.corners[1]}, face.surface};
        if (!mesh_add_face(mesh, reversed ? reverse : face, error)) return false;
    }
    return true;
}

Mesh *mesh_transformed(const Mesh *source, const Affine *map, Error *error) {
    Mesh *mesh = mesh_new(error);
    bool filled = mesh && reserve(mesh, source->vertices.count, source->faces.count, error) &&
                  copy_surfaces(mesh, source, error) && copy_vertices(mesh, source, map, error) &&
                  copy_faces(mesh, source, affine_mirrors(map), error);
    return keep_if(filled, mesh);
}
