/* Quake 3's .md3 models, in their first frame. Each surface is a header and then its own lists. */
#include "import/formats.h"
#include "import/quake/quake.h"

enum { HEADER_SIZE = 108, NAME_SIZE = 64, SHADER_SIZE = 68, TRIANGLE_SIZE = 12, VERTEX_SIZE = 8 };
enum { VERSION = 15, STEPS_PER_UNIT = 64 };

/* Where the fields lie in the file's header, and in a surface's. */
enum { FILE_VERSION = 4, FILE_SURFACE_COUNT = 84, FILE_SURFACES = 100 };
enum {
    SURFACE_NAME = 4,
    SURFACE_SHADER_COUNT = 76,
    SURFACE_VERTEX_COUNT = 80,
    SURFACE_TRIANGLE_COUNT = 84,
    SURFACE_TRIANGLES = 88,
    SURFACE_SHADERS = 92,
    SURFACE_VERTICES = 100,
    SURFACE_END = 104
};

static uint32_t field(Slice header, int place) {
    return little_endian(header.start + place, 4);
}

static Slice name_at(const char *name) {
    return (Slice){name, strnlen(name, NAME_SIZE)};
}

static bool find_list(Slice surface, int place, int count, size_t size, Slice *list, Error *error) {
    uint64_t length = (uint64_t)field(surface, count) * size;
    uint64_t start = length ? field(surface, place) : 0;
    if (start + length > surface.length)
        return fail(error, "a list of the surface '%.*s' runs past its end",
                    EXCERPT(name_at(surface.start + SURFACE_NAME)));
    *list = (Slice){surface.start + start, length};
    return true;
}

static bool add_vertices(Mesh *mesh, Slice vertices, Error *error) {
    for (; vertices.length; vertices = slice_after(vertices, VERTEX_SIZE)) {
        Vec3 steps;
        for (size_t axis = 0; axis < 3; axis++)
            steps.axis[axis] = (int16_t)little_endian(vertices.start + 2 * axis, 2);
        if (!mesh_add_vertex(mesh, from_quake_axes(vec3_divide(steps, STEPS_PER_UNIT)), error))
            return false;
    }
    return true;
}

/* The game's fronts are clockwise. */
static bool add_triangles(Model *model, Slice triangles, size_t first_vertex, Error *error) {
    size_t count = model->mesh->vertices.count - first_vertex;
    for (; triangles.length; triangles = slice_after(triangles, TRIANGLE_SIZE)) {
        Face face = {.surface = model_last_surface(model)};
        for (int k = 0; k < 3; k++) {
            uint32_t vertex = field(triangles, 4 * k);
            if (vertex >= count)
                return fail(error, "a face uses vertex %u of a surface that has only %zu", vertex,
                            count);
            face.corners[2 - k] = first_vertex + vertex;
        }
        if (!mesh_add_face(model->mesh, face, error)) return false;
    }
    return true;
}

static bool add_surface(Model *model, Slice surface, Error *error) {
    Slice shaders = {0}, vertices = {0}, triangles = {0};
    size_t first_vertex = model->mesh->vertices.count;
    return find_list(surface, SURFACE_SHADERS, SURFACE_SHADER_COUNT, SHADER_SIZE, &shaders,
                     error) &&
           find_list(surface, SURFACE_VERTICES, SURFACE_VERTEX_COUNT, VERTEX_SIZE, &vertices,
                     error) &&
           find_list(surface, SURFACE_TRIANGLES, SURFACE_TRIANGLE_COUNT, TRIANGLE_SIZE, &triangles,
                     error) &&
           model_add_node(model, name_at(surface.start + SURFACE_NAME), (ModelNode){0}, error) &&
           model_add_surface(model, model_last_node(model),
                             shaders.length ? texture_of_shader(name_at(shaders.start)) : shaders,
                             error) &&
           add_vertices(model->mesh, vertices, error) &&
           add_triangles(model, triangles, first_vertex, error);
}

bool read_md3(Source *source, Model *model, Error *error) {
    Slice file = bytes_slice(&source->bytes);
    if (file.length < HEADER_SIZE)
        return fail(error, "the file ends in its header: it has been cut short");
    if (!slice_starts_with(file, "IDP3") || field(file, FILE_VERSION) != VERSION)
        return fail(error, "this is no Quake 3 model: it does not begin with IDP3, version 15");
    model->editor_is_z_up = true;
    uint64_t at = field(file, FILE_SURFACES);
    for (uint32_t i = 0; i < field(file, FILE_SURFACE_COUNT); i++) {
        bool has_header = at + HEADER_SIZE <= file.length;
        size_t size = has_header ? field(slice_after(file, at), SURFACE_END) : HEADER_SIZE;
        if (at + size > file.length)
            return fail(error, "the file ends within surface %u: it has been cut short", i + 1);
        if (size < HEADER_SIZE) return fail(error, "surface %u ends within its header", i + 1);
        if (!add_surface(model, (Slice){file.start + at, size}, error)) return false;
        at += size;
    }
    return true;
}
