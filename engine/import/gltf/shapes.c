/* The shapes of KHR_implicit_shapes and OMI_physics_shape, as triangles. */
#include "geometry/shapes.h"
#include "import/gltf/parts.h"
#include "math/elementary.h"

enum { SIDES = 32, STEPS_PER_CAP = 8, PROFILE_LIMIT = 2 * (STEPS_PER_CAP + 1) };

/* The outline of a round shape from bottom to top: x is the distance from its axis. It begins and
 * ends on the axis. */
typedef struct {
    Vec3 points[PROFILE_LIMIT];
    int count;
} Profile;

static Slice type_of(const json_t *shape) {
    return gltf_text(json_object_get(shape, "type"));
}

static const json_t *sizes_of(const json_t *shape) {
    return json_object_get(shape, type_of(shape).start);
}

static bool is_round(const json_t *shape) {
    Slice type = type_of(shape);
    return slice_is(type, "sphere") || slice_is(type, "capsule") || slice_is(type, "cylinder");
}

/* A plane that lacks a size is endless. */
bool gltf_knows_shape(const json_t *shape) {
    if (slice_is(type_of(shape), "plane"))
        return json_object_get(sizes_of(shape), "sizeX") &&
               json_object_get(sizes_of(shape), "sizeZ");
    return slice_is(type_of(shape), "box") || is_round(shape);
}

double gltf_measure_shape(const json_t *shape) {
    return is_round(shape) ? 2 * SIDES * PROFILE_LIMIT : 12;
}

static void add_point(Profile *profile, double radius, double height) {
    Vec3 point = vec3(radius, height, 0);
    if (!profile->count || !vec3_equal(point, profile->points[profile->count - 1]))
        profile->points[profile->count++] = point;
}

static void add_cap(Profile *profile, double radius, double height, double from_deg,
                    double to_deg) {
    for (int step = 0; step <= STEPS_PER_CAP; step++) {
        double angle =
            step < STEPS_PER_CAP ? from_deg + (to_deg - from_deg) * step / STEPS_PER_CAP : to_deg;
        add_point(profile, radius * cos_deg(angle), height + radius * sin_deg(angle));
    }
}

/* The hull of two spheres, whose side touches both at the same latitude. */
static void outline_capsule(Profile *profile, double bottom, double top, double height) {
    double slope = height > 0 ? clamp((bottom - top) / height, -1, 1) : 0;
    double latitude = atan2_deg(slope, sqrt(1 - slope * slope));
    if (slope > -1) add_cap(profile, bottom, -height / 2, -90, latitude);
    if (slope < 1) add_cap(profile, top, height / 2, latitude, 90);
}

static bool outline(Gltf *gltf, const GltfPart *part, Profile *profile) {
    const json_t *sizes = sizes_of(part->shape);
    bool is_sphere = slice_is(type_of(part->shape), "sphere");
    bool is_cylinder = slice_is(type_of(part->shape), "cylinder");
    double radius = part->is_omi || is_sphere ? 0.5 : 0.25;
    double height = !part->is_omi ? 0.5 : is_cylinder ? 2 : 1;
    if (!gltf_numbers(gltf, sizes, "radius", &radius, 1) ||
        !gltf_numbers(gltf, sizes, "height", &height, 1))
        return false;
    double bottom = radius, top = radius;
    if (!gltf_numbers(gltf, sizes, "radiusBottom", &bottom, 1) ||
        !gltf_numbers(gltf, sizes, "radiusTop", &top, 1))
        return false;
    if (lesser(lesser(bottom, top), height) < 0)
        return fail(gltf->error, "a collider has a negative size");
    if (is_cylinder) {
        add_point(profile, 0, -height / 2);
        add_point(profile, bottom, -height / 2);
        add_point(profile, top, height / 2);
        add_point(profile, 0, height / 2);
        return true;
    }
    /* The draft that Godot follows gives a capsule one radius, and its height from end to end. */
    if (json_object_get(sizes, "radius"))
        height = greater((json_object_get(sizes, "height") ? height : 2) - 2 * radius, 0);
    outline_capsule(profile, bottom, top, is_sphere ? 0 : height);
    return true;
}

/* Neighbours are given the very same corners, so the shape is closed. */
static bool add_triangle(Gltf *gltf, const GltfPart *part, Triangle triangle) {
    Mesh *mesh = gltf->model->mesh;
    Vec3 corners[] = {triangle.a, triangle.b, triangle.c};
    uint32_t first = mesh->vertices.count, turn = affine_mirrors(&part->placement);
    for (int i = 0; i < 3; i++)
        if (!mesh_add_vertex(mesh, affine_point(&part->placement, corners[i]), gltf->error))
            return false;
    Face face = {{first, first + 1 + turn, first + 2 - turn}, model_last_surface(gltf->model)};
    return mesh_add_face(mesh, face, gltf->error);
}

static Vec3 turned(Vec3 point, int side) {
    return vec3_add_scaled(vec3(0, point.y, 0),
                           direction_from_angles(360.0 * (side % SIDES) / SIDES, 0), point.x);
}

static bool add_round(Gltf *gltf, const GltfPart *part) {
    Profile profile = {0};
    if (!outline(gltf, part, &profile)) return false;
    for (int step = 0; step + 1 < profile.count; step++)
        for (int side = 0; side < SIDES; side++) {
            Vec3 low = profile.points[step], high = profile.points[step + 1];
            Vec3 a = turned(low, side), b = turned(low, side + 1);
            Vec3 c = turned(high, side + 1), d = turned(high, side);
            if ((low.x > 0 && !add_triangle(gltf, part, (Triangle){a, b, c})) ||
                (high.x > 0 && !add_triangle(gltf, part, (Triangle){a, c, d})))
                return false;
        }
    return true;
}

static bool add_box(Gltf *gltf, const GltfPart *part) {
    Vec3 size = vec3_splat(1);
    if (!gltf_numbers(gltf, sizes_of(part->shape), "size", size.axis, 3)) return false;
    Vec3 half = vec3_scale(vec3_abs(size), 0.5);
    Mesh *box = mesh_box((Box){vec3_negate(half), half}, gltf->error);
    bool done = box;
    for (uint32_t i = 0; done && i < box->faces.count; i++)
        done = add_triangle(gltf, part, mesh_triangle(box, i));
    mesh_release(box);
    return done;
}

static bool add_plane(Gltf *gltf, const GltfPart *part) {
    double width = 0, depth = 0;
    if (!gltf_numbers(gltf, sizes_of(part->shape), "sizeX", &width, 1) ||
        !gltf_numbers(gltf, sizes_of(part->shape), "sizeZ", &depth, 1))
        return false;
    Vec3 a = vec3(-width / 2, 0, -depth / 2), b = vec3(-width / 2, 0, depth / 2);
    return add_triangle(gltf, part, (Triangle){a, b, vec3_negate(a)}) &&
           add_triangle(gltf, part, (Triangle){a, vec3_negate(a), vec3_negate(b)});
}

bool gltf_add_shape(Gltf *gltf, const GltfPart *part) {
    if (!model_add_surface(gltf->model, part->owner, slice_of(""), gltf->error)) return false;
    if (is_round(part->shape)) return add_round(gltf, part);
    return slice_is(type_of(part->shape), "box") ? add_box(gltf, part) : add_plane(gltf, part);
}
