/* A mesh as a viewer shows it before any animation: morphed, skinned and instanced. */
#include "import/gltf/parts.h"

enum { MODE_TRIANGLES = 4, MODE_STRIP, MODE_FAN };
enum { JOINTS_PER_SET = 4, JOINT_SET_LIMIT = 8, MORPH_LIMIT = 256 };

typedef struct {
    GltfAccessor offsets;
    double weight;
} Morph;

typedef struct {
    Gltf *gltf;
    size_t mode;
    GltfAccessor positions, indices; /* The indices have no data where the file gives none. */
    Morph *morphs;
    size_t morph_count, joint_set_count;
    GltfAccessor joints[JOINT_SET_LIMIT], weights[JOINT_SET_LIMIT], inverse_binds;
    const json_t *skin_joints;
    const Affine *node_placements;
    /* Many primitives can share one long list of positions, so only those in use are added. This
     * gives one more than the vertex that each became. */
    HashTable sparse_copies;
    uint32_t *copies; /* In place of the table, where there are corners enough to pay for it. */
} Primitive;

Affine gltf_placement(Vec3 translation, const double rotation[4], Vec3 scale) {
    double x = rotation[0], y = rotation[1], z = rotation[2], w = rotation[3];
    double norm = x * x + y * y + z * z + w * w, s = norm > 0 ? 2 / norm : 0;
    return (Affine){
        vec3_scale(vec3(1 - s * (y * y + z * z), s * (x * y + z * w), s * (x * z - y * w)),
                   scale.x),
        vec3_scale(vec3(s * (x * y - z * w), 1 - s * (x * x + z * z), s * (y * z + x * w)),
                   scale.y),
        vec3_scale(vec3(s * (x * z + y * w), s * (y * z - x * w), 1 - s * (x * x + y * y)),
                   scale.z),
        translation};
}

static const json_t *attribute(const json_t *holder, const char *name) {
    return json_object_get(json_object_get(holder, "attributes"), name);
}

/* An accessor has no data where the instances leave that part of their placement alone. */
typedef struct {
    GltfAccessor translations, rotations, scales;
    size_t count;
} Instances;

static bool open_instances(Gltf *gltf, const json_t *node, Instances *instances) {
    static const char *const names[] = {"TRANSLATION", "ROTATION", "SCALE"};
    const json_t *extension = gltf_extension(node, "EXT_mesh_gpu_instancing");
    *instances = (Instances){.count = 1};
    GltfAccessor *accessors[] = {&instances->translations, &instances->rotations,
                                 &instances->scales};
    for (size_t i = 0, least = 0; i < COUNT_OF(names); i++) {
        const json_t *index = attribute(extension, names[i]);
        if (!index) continue;
        if (!gltf_open_accessor(gltf, index, i == 1 ? 4 : 3, least, accessors[i])) return false;
        if (!least) instances->count = least = accessors[i]->count;
        if (!least) break;
    }
    return true;
}

static Affine instance_placement(const Instances *instances, size_t number) {
    Vec3 translation = vec3_splat(0), scale = vec3_splat(1);
    double rotation[] = {0, 0, 0, 1};
    if (instances->translations.data) gltf_read(&instances->translations, number, translation.axis);
    if (instances->rotations.data) gltf_read(&instances->rotations, number, rotation);
    if (instances->scales.data) gltf_read(&instances->scales, number, scale.axis);
    return gltf_placement(translation, rotation, scale);
}

/* Points, lines and a primitive without positions are left with no corners. */
static bool open_geometry(Primitive *primitive, const json_t *json) {
    Gltf *gltf = primitive->gltf;
    const json_t *positions = attribute(json, "POSITION"),
                 *indices = json_object_get(json, "indices");
    primitive->mode = MODE_TRIANGLES;
    if (!gltf_size(gltf, json, "mode", &primitive->mode)) return false;
    if (primitive->mode > MODE_FAN)
        return fail(gltf->error, "a primitive has the unknown mode %zu", primitive->mode);
    if (!positions || primitive->mode < MODE_TRIANGLES) return true;
    return gltf_open_accessor(gltf, positions, 3, 0, &primitive->positions) &&
           (!indices || gltf_open_accessor(gltf, indices, 1, 0, &primitive->indices));
}

static size_t corner_count(const Primitive *primitive) {
    return primitive->indices.data ? primitive->indices.count : primitive->positions.count;
}

static size_t triangle_count(const Primitive *primitive) {
    size_t corners = corner_count(primitive);
    return primitive->mode == MODE_TRIANGLES ? corners / 3 : corners < 3 ? 0 : corners - 2;
}

static const json_t *primitives_of(const GltfPart *part) {
    return json_object_get(part->mesh, "primitives");
}

bool gltf_has_lines(const GltfPart *part) {
    const json_t *primitives = primitives_of(part);
    for (size_t i = 0; i < json_array_size(primitives); i++) {
        const json_t *mode = json_object_get(json_array_get(primitives, i), "mode");
        if (mode && json_number_value(mode) < MODE_TRIANGLES) return true;
    }
    return false;
}

bool gltf_measure_mesh(Gltf *gltf, const GltfPart *part, double *triangles, double *surfaces) {
    const json_t *primitives = primitives_of(part);
    Instances instances;
    if (!json_is_array(primitives)) return fail(gltf->error, "a mesh has no list of 'primitives'");
    if (!open_instances(gltf, part->node, &instances)) return false;
    for (size_t i = 0; i < json_array_size(primitives); i++) {
        Primitive primitive = {.gltf = gltf};
        if (!open_geometry(&primitive, json_array_get(primitives, i))) return false;
        *triangles += (double)triangle_count(&primitive) * (double)instances.count;
        *surfaces += 1;
    }
    return true;
}

/* A node's weights win over those of its mesh. */
static bool open_morphs(Primitive *primitive, const json_t *json, const GltfPart *part) {
    Gltf *gltf = primitive->gltf;
    const json_t *targets = json_object_get(json, "targets");
    const json_t *weights = json_object_get(part->node, "weights");
    if (!weights) weights = json_object_get(part->mesh, "weights");
    for (size_t i = 0; i < json_array_size(targets); i++) {
        const json_t *offsets = json_object_get(json_array_get(targets, i), "POSITION");
        double weight = json_number_value(json_array_get(weights, i));
        if (!offsets || weight == 0) continue;
        if (primitive->morph_count == MORPH_LIMIT)
            return fail(gltf->error, "more than the limit of %d morph targets have a weight",
                        MORPH_LIMIT);
        Morph *morph = &primitive->morphs[primitive->morph_count++];
        morph->weight = weight;
        if (!gltf_open_accessor(gltf, offsets, 3, primitive->positions.count, &morph->offsets))
            return false;
    }
    return true;
}

static bool open_skin(Primitive *primitive, const json_t *json, const json_t *index) {
    Gltf *gltf = primitive->gltf;
    const json_t *skin = gltf_item(gltf, "skins", index);
    if (!skin) return false;
    primitive->skin_joints = json_object_get(skin, "joints");
    for (size_t set = 0, count = primitive->positions.count;; primitive->joint_set_count = ++set) {
        char joints[] = "JOINTS_#", weights[] = "WEIGHTS_#";
        *strchr(joints, '#') = *strchr(weights, '#') = (char)('0' + set);
        if (!attribute(json, joints) || !attribute(json, weights)) break;
        if (set == JOINT_SET_LIMIT)
            return fail(gltf->error, "a vertex has more than the limit of %d joints",
                        JOINTS_PER_SET * JOINT_SET_LIMIT);
        if (!gltf_open_accessor(gltf, attribute(json, joints), 4, count, &primitive->joints[set]) ||
            !gltf_open_accessor(gltf, attribute(json, weights), 4, count, &primitive->weights[set]))
            return false;
    }
    const json_t *inverse_binds = json_object_get(skin, "inverseBindMatrices");
    return !inverse_binds ||
           gltf_open_accessor(gltf, inverse_binds, 16, json_array_size(primitive->skin_joints),
                              &primitive->inverse_binds);
}

static bool pose_of_joint(const Primitive *primitive, double joint, Affine *pose) {
    size_t count = json_array_size(primitive->skin_joints);
    if (!(joint >= 0 && joint < (double)count))
        return fail(primitive->gltf->error, "a vertex uses joint %.0f of a skin that has only %zu",
                    joint, count);
    const json_t *node = json_array_get(primitive->skin_joints, (size_t)joint);
    if (!gltf_item(primitive->gltf, "nodes", node)) return false;
    *pose = primitive->node_placements[gltf_index(node)];
    if (!primitive->inverse_binds.data) return true;
    double matrix[16];
    gltf_read(&primitive->inverse_binds, (size_t)joint, matrix);
    Affine inverse_bind = placement_from_matrix(matrix);
    *pose = placement_within(pose, &inverse_bind);
    return true;
}

static Affine add_weighted(const Affine *sum, const Affine *term, double weight) {
    return (Affine){vec3_add_scaled(sum->x, term->x, weight),
                    vec3_add_scaled(sum->y, term->y, weight),
                    vec3_add_scaled(sum->z, term->z, weight),
                    vec3_add_scaled(sum->offset, term->offset, weight)};
}

/* Joints place a skinned vertex, whatever its node's placement. One that no joint holds keeps that.
 */
static bool apply_skin(const Primitive *primitive, size_t vertex, Affine *placement) {
    Affine sum = {0}, pose;
    double total = 0, joints[JOINTS_PER_SET], weights[JOINTS_PER_SET];
    for (size_t set = 0; set < primitive->joint_set_count; set++) {
        gltf_read(&primitive->joints[set], vertex, joints);
        gltf_read(&primitive->weights[set], vertex, weights);
        for (int i = 0; i < JOINTS_PER_SET; i++) {
            if (weights[i] == 0) continue;
            if (!pose_of_joint(primitive, joints[i], &pose)) return false;
            sum = add_weighted(&sum, &pose, weights[i]);
            total += weights[i];
        }
    }
    if (total != 0) *placement = add_weighted(&(Affine){0}, &sum, 1 / total);
    return true;
}

static bool add_vertex(const Primitive *primitive, size_t vertex, Affine placement) {
    Vec3 position, offset;
    gltf_read(&primitive->positions, vertex, position.axis);
    for (size_t i = 0; i < primitive->morph_count; i++) {
        gltf_read(&primitive->morphs[i].offsets, vertex, offset.axis);
        position = vec3_add_scaled(position, offset, primitive->morphs[i].weight);
    }
    return (!primitive->joint_set_count || apply_skin(primitive, vertex, &placement)) &&
           mesh_add_vertex(primitive->gltf->model->mesh, affine_point(&placement, position),
                           primitive->gltf->error);
}

static bool vertex_at(const Primitive *primitive, size_t corner, size_t *vertex) {
    double index = (double)corner;
    if (primitive->indices.data) gltf_read(&primitive->indices, corner, &index);
    if (!(index >= 0 && index < (double)primitive->positions.count))
        return fail(primitive->gltf->error, "a face uses vertex %.0f of a mesh that has only %zu",
                    index, primitive->positions.count);
    *vertex = (size_t)index;
    return true;
}

/* Copies from before `first_vertex` belong to an earlier instance. */
static bool add_corner(Primitive *primitive, size_t corner, const Affine *placement,
                       size_t first_vertex, uint32_t *added) {
    size_t vertex = 0;
    if (!vertex_at(primitive, corner, &vertex)) return false;
    uint32_t *copy = primitive->copies ? &primitive->copies[vertex]
                                       : table_number(&primitive->sparse_copies, vertex);
    if (!copy) return fail_memory(primitive->gltf->error);
    if (*copy <= first_vertex) {
        if (!add_vertex(primitive, vertex, *placement)) return false;
        *copy = primitive->gltf->model->mesh->vertices.count;
    }
    *added = *copy - 1;
    return true;
}

static bool add_triangles(Primitive *primitive, const Affine *placement) {
    Model *model = primitive->gltf->model;
    size_t first_vertex = model->mesh->vertices.count, mode = primitive->mode, vertex = 0;
    Affine posed = *placement;
    if (!vertex_at(primitive, 0, &vertex) || !apply_skin(primitive, vertex, &posed)) return false;
    bool is_mirrored = affine_mirrors(&posed);
    for (size_t i = 0, count = triangle_count(primitive); i < count; i++) {
        size_t first = mode == MODE_TRIANGLES ? 3 * i : i;
        bool is_turned = is_mirrored != (mode == MODE_STRIP && i % 2);
        size_t corners[] = {mode == MODE_FAN ? 0 : first, first + 1 + is_turned,
                            first + 2 - is_turned};
        Face face = {.surface = model_last_surface(model)};
        uint32_t *added = face.corners;
        for (int k = 0; k < 3; k++)
            if (!add_corner(primitive, corners[k], placement, first_vertex, &added[k]))
                return false;
        /* Strips are joined into one by naming a vertex twice. */
        bool is_joint = mode == MODE_STRIP &&
                        (added[0] == added[1] || added[1] == added[2] || added[2] == added[0]);
        if (!is_joint && !mesh_add_face(model->mesh, face, primitive->gltf->error)) return false;
    }
    return true;
}

static bool add_surface(Gltf *gltf, const json_t *index, uint32_t owner) {
    Model *model = gltf->model;
    const json_t *material = index ? gltf_item(gltf, "materials", index) : NULL;
    if ((index && !material) || !model_add_surface(model, owner, gltf_name(material), gltf->error))
        return false;
    if (!material) return true;
    const json_t *factor = json_object_get(
        gltf_extension(material, "KHR_materials_pbrSpecularGlossiness"), "diffuseFactor");
    if (!factor)
        factor =
            json_object_get(json_object_get(material, "pbrMetallicRoughness"), "baseColorFactor");
    Vec3 color = vec3_splat(1);
    for (int i = 0; i < 3 && json_array_size(factor) >= 3; i++)
        color.axis[i] = json_number_value(json_array_get(factor, i));
    surface_set_color(&model->mesh->surfaces.items[model_last_surface(model)],
                      srgb_from_linear(color));
    return true;
}

static bool add_primitive(Primitive *primitive, const json_t *json, const GltfPart *part,
                          const Instances *instances) {
    Gltf *gltf = primitive->gltf;
    const json_t *skin = json_object_get(part->node, "skin");
    if (!open_geometry(primitive, json)) return false;
    if (!triangle_count(primitive) || !instances->count) return true;
    if (!open_morphs(primitive, json, part) || (skin && !open_skin(primitive, json, skin)) ||
        !add_surface(gltf, json_object_get(json, "material"), part->owner))
        return false;
    if (primitive->positions.count / 16 <= corner_count(primitive)) {
        primitive->copies = calloc(primitive->positions.count + 1, sizeof *primitive->copies);
        if (!primitive->copies) return fail_memory(gltf->error);
    }
    for (size_t i = 0; i < instances->count; i++) {
        Affine instance = instance_placement(instances, i);
        Affine placement = placement_within(&part->placement, &instance);
        if (!add_triangles(primitive, &placement)) return false;
    }
    return true;
}

bool gltf_add_mesh(Gltf *gltf, const GltfPart *part, const Affine *joints) {
    const json_t *primitives = primitives_of(part);
    Instances instances;
    Morph morphs[MORPH_LIMIT];
    bool done = open_instances(gltf, part->node, &instances);
    for (size_t i = 0; done && i < json_array_size(primitives); i++) {
        Primitive primitive = {.gltf = gltf, .morphs = morphs, .node_placements = joints};
        done = add_primitive(&primitive, json_array_get(primitives, i), part, &instances);
        table_free(&primitive.sparse_copies);
        free(primitive.copies);
    }
    return done;
}
