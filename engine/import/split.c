#include "import/split.h"

#include "geometry/surface.h"

static bool is_degenerate(const Mesh *mesh, uint32_t face, Degenerates *degenerates) {
    Triangle triangle = mesh_triangle(mesh, face);
    if (!vec3_is_zero(surface_cross(&triangle))) return false;
    if (degenerates->count < COUNT_OF(degenerates->first)) {
        degenerates->first[degenerates->count].position = box_center(triangle_bounds(&triangle));
        degenerates->first[degenerates->count].surface = mesh->faces.items[face].surface;
    }
    degenerates->count++;
    return true;
}

static void drop_unwanted(Mesh *mesh, Destination *destinations, Degenerates *degenerates) {
    size_t kept = 0;
    for (uint32_t i = 0; i < mesh->faces.count; i++) {
        Face face = mesh->faces.items[i];
        Destination *destination = &destinations[face.surface];
        if (destination->part == NO_PART || is_degenerate(mesh, i, degenerates)) continue;
        mesh->faces.items[kept++] = face;
        destination->triangle_count++;
    }
    mesh->faces.count = kept;
}

/* The largest files are all one part, and are not copied. */
static void move_whole(Mesh *source, const Destination *destinations, Mesh *part) {
    Mesh empty = *part;
    part->vertices = source->vertices;
    part->faces = source->faces;
    source->vertices = empty.vertices;
    source->faces = empty.faces;
    for (uint32_t i = 0; i < part->faces.count; i++) {
        Triangle triangle = mesh_triangle(part, i);
        part->faces.items[i].surface = destinations[part->faces.items[i].surface].surface;
        part->bounds = box_union(part->bounds, triangle_bounds(&triangle));
    }
}

/* The faces still refer to the source's vertices. */
static bool deal_faces(const Mesh *source, const Destination *destinations, Mesh **parts) {
    for (size_t i = 0; i < source->faces.count; i++) {
        Face face = source->faces.items[i];
        Destination destination = destinations[face.surface];
        face.surface = destination.surface;
        if (!ARRAY_PUSH(&parts[destination.part]->faces, face)) return false;
    }
    return true;
}

/* The last part that took a vertex, counted from 1, and the vertex's number there. */
typedef struct {
    uint32_t part, vertex;
} Copy;

static bool take_vertices(const Mesh *source, Mesh *part, uint32_t part_number, Copy *copies) {
    for (size_t i = 0; i < part->faces.count; i++)
        for (int k = 0; k < 3; k++) {
            uint32_t *corner = &part->faces.items[i].corners[k];
            Copy *copy = &copies[*corner];
            if (copy->part != part_number) {
                Vec3 position = source->vertices.items[*corner];
                *copy = (Copy){part_number, part->vertices.count};
                part->bounds = box_including(part->bounds, position);
                if (!ARRAY_PUSH(&part->vertices, position)) return false;
            }
            *corner = copy->vertex;
        }
    return true;
}

bool mesh_split(Mesh *source, Destination *destinations, Mesh **parts, size_t part_count,
                Degenerates *degenerates, Error *error) {
    drop_unwanted(source, destinations, degenerates);
    if (part_count == 1) {
        move_whole(source, destinations, parts[0]);
        return true;
    }
    Copy *copies = calloc(source->vertices.count + 1, sizeof *copies);
    bool done = copies && deal_faces(source, destinations, parts);
    ARRAY_FREE(&source->faces);
    for (uint32_t i = 0; done && i < part_count; i++)
        done = take_vertices(source, parts[i], i + 1, copies);
    ARRAY_FREE(&source->vertices);
    free(copies);
    return done || fail_memory(error);
}

bool mesh_append(Mesh *mesh, const Mesh *other, Error *error) {
    uint32_t first_vertex = mesh->vertices.count, first_surface = mesh->surfaces.count;
    for (size_t i = 0; i < other->surfaces.count; i++)
        if (!mesh_add_surface(mesh, &(Surface){0}, error)) return false;
    for (size_t i = 0; i < other->vertices.count; i++)
        if (!mesh_add_vertex(mesh, other->vertices.items[i], error)) return false;
    for (size_t i = 0; i < other->faces.count; i++) {
        Face face = other->faces.items[i];
        face.surface += first_surface;
        for (int k = 0; k < 3; k++) face.corners[k] += first_vertex;
        if (!mesh_add_face(mesh, face, error)) return false;
    }
    return true;
}
