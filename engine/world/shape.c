#include "world/shape.h"

#include "base/text_block.h"
#include "geometry/solids.h"

static void destroy(void *thing) {
    Shape *shape = thing;
    if (shape->index) index_release(shape->index);
    free(shape->closed);
    free(shape);
}

/* One block holds the shape, its parts and all of their names. */
static Shape *shape_new(const Part *parts, size_t count, const char *material, Error *error) {
    size_t size = sizeof(Shape) + count * sizeof *parts, text = text_size(material);
    for (size_t i = 0; i < count; i++)
        text += text_size(parts[i].name) + text_size(parts[i].material);
    Shape *shape = calloc(1, size + text);
    if (!shape) {
        fail_memory(error);
        return NULL;
    }
    char *room = (char *)shape + size;
    shape->shared = (Shared){1, destroy};
    shape->material = text_place(&room, material);
    shape->part_count = count;
    for (size_t i = 0; i < count; i++) {
        shape->parts[i] = parts[i];
        shape->parts[i].name = text_place(&room, parts[i].name);
        shape->parts[i].material = text_place(&room, parts[i].material);
    }
    return shape;
}

Shape *shape_of_mesh(Index *index, const char *material, Error *error) {
    Shape *shape = shape_new(NULL, 0, material, error);
    if (!shape) return NULL;
    shape->index = index_retain(index);
    shape->bounds = index_mesh(index)->bounds;
    return shape;
}

static Box bounds_at_any_yaw(const Primitive *solid) {
    const Capsule *capsule = &solid->capsule;
    Vec3 corner = solid->is_box ? vec3_max(vec3_abs(solid->bounds.min), vec3_abs(solid->bounds.max))
                                : vec3_add(vec3_abs(capsule->center), vec3_abs(capsule->half_axis));
    double reach = vec3_length(vec3(corner.x, 0, corner.z)) + (solid->is_box ? 0 : capsule->radius);
    return (Box){vec3(-reach, solid->bounds.min.y, -reach),
                 vec3(reach, solid->bounds.max.y, reach)};
}

Shape *shape_of_parts(const Part *parts, size_t count, Capsule hull, const char *material,
                      Error *error) {
    Part whole = {.solid = primitive_of_capsule(hull), .damage_scale = 1};
    Shape *shape = shape_new(count ? parts : &whole, count ? count : 1, material, error);
    if (!shape) return NULL;
    shape->bounds = whole.solid.bounds;
    for (size_t i = 0; i < count; i++)
        shape->bounds = box_union(shape->bounds, bounds_at_any_yaw(&parts[i].solid));
    return shape;
}

const bool *shape_closed_faces(Shape *shape) {
    bool *known = atomic_load(&shape->closed);
    if (known) return known;
    bool *found = mesh_closed_faces(index_mesh(shape->index));
    if (atomic_compare_exchange_strong(&shape->closed, &known, found)) return found;
    free(found);
    return known;
}

const char *shape_material(const Shape *shape, uint32_t piece) {
    if (!shape->index)
        return shape->parts[piece].material ? shape->parts[piece].material : shape->material;
    if (shape->material) return shape->material;
    return mesh_surface(index_mesh(shape->index), piece)->material;
}

/* A sum, since the order of parts follows from how a script happened to list them. */
static uint64_t hash_parts(const Shape *shape) {
    uint64_t sum = 0;
    for (const Part *part = shape->parts; part < shape->parts + shape->part_count; part++) {
        const Primitive *solid = &part->solid;
        uint64_t hash = hash_vec3(hash_vec3(solid->is_box, solid->bounds.min), solid->bounds.max);
        hash = hash_double(hash_vec3(hash, solid->capsule.half_axis), part->damage_scale);
        sum += hash_text(hash, part->material ? part->material : "");
    }
    return sum;
}

uint64_t hash_shape(uint64_t hash, const Shape *shape) {
    hash = hash_text(hash, shape->material ? shape->material : "");
    return hash_integer(hash,
                        shape->index ? mesh_digest(index_mesh(shape->index)) : hash_parts(shape));
}
