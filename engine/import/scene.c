#include "import/scene.h"

#include <stdio.h>

#include "import/names.h"

Affine placement_within(const Affine *outer, const Affine *inner) {
    return (Affine){affine_direction(outer, inner->x), affine_direction(outer, inner->y),
                    affine_direction(outer, inner->z), affine_point(outer, inner->offset)};
}

Affine placement_from_matrix(const double matrix[16]) {
    const double *m = matrix;
    return (Affine){vec3(m[0], m[1], m[2]), vec3(m[4], m[5], m[6]), vec3(m[8], m[9], m[10]),
                    vec3(m[12], m[13], m[14])};
}

ModelNode node_at(const Affine *placement, uint32_t parent, bool is_empty) {
    Vec3 right = vec3_normalized(placement->x);
    return (ModelNode){.parent = parent,
                       .is_empty = is_empty,
                       .position = placement->offset,
                       .right = affine_mirrors(placement) ? vec3_negate(right) : right};
}

Vec3 srgb_from_linear(Vec3 color) {
    for (int i = 0; i < 3; i++) {
        double value = color.axis[i];
        color.axis[i] = value <= 0.0031308 ? 12.92 * value : 1.055 * pow(value, 1 / 2.4) - 0.055;
    }
    return color;
}

bool check_scene_size(double triangles, double vertices, Error *error) {
    return (triangles <= MESH_TRIANGLE_LIMIT && vertices <= MESH_VERTEX_LIMIT) ||
           fail(error, "its objects pass the limit of %d triangles or %d vertices",
                MESH_TRIANGLE_LIMIT, MESH_VERTEX_LIMIT);
}

bool fail_in_object(Slice name, Error *error) {
    Error cause = *error;
    return name.length && fail(error, "in the object '%.*s': %s", EXCERPT(name), cause.message);
}

/* Only the beginnings are compared, since one long name may come up a great many times. */
static bool look_alike(Slice a, Slice b) {
    enum { COMPARED = 256 };
    if (a.length == b.length && a.length > COMPARED) a.length = b.length = COMPARED;
    return slice_equal(a, b);
}

void mention(Mentions *mentions, Slice name) {
    if (mentions->count && look_alike(mentions->last, name)) return;
    mentions->last = name;
    for (size_t i = 0; i < mentions->count && i < COUNT_OF(mentions->names); i++)
        if (look_alike(mentions->names[i], name)) return;
    if (mentions->count < COUNT_OF(mentions->names)) mentions->names[mentions->count] = name;
    mentions->count++;
}

bool warn_of(Model *model, const Mentions *mentions, const char *what, Error *error) {
    enum { NAME_SIZE = 48 };
    char list[COUNT_OF(mentions->names) * NAME_SIZE] = "", *end = list;
    size_t listed = 0;
    for (; listed < mentions->count && listed < COUNT_OF(mentions->names); listed++) {
        Slice written = mentions->names[listed];
        char *name = decode_name(written.length ? written : slice_of(""), model->encoding, error);
        if (!name) return false;
        const char *comma = listed ? ", " : "";
        end += *name ? snprintf(end, NAME_SIZE, "%s'%.40s'", comma, name)
                     : snprintf(end, NAME_SIZE, "%sone without a name", comma);
        free(name);
    }
    if (listed < mentions->count)
        return model_warn(model, error, "%s: %s and %zu more", what, list,
                          mentions->count - listed);
    return !listed || model_warn(model, error, "%s: %s", what, list);
}
