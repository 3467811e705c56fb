/* Turns Assimp's scene into a model. */
#include <assimp/material.h>

#include "base/table.h"
#include "geometry/triangulate.h"
#include "import/assimp/dialect.h"
#include "import/assimp/present/library.h"
#include "import/assimp/present/metadata.h"
#include "import/assimp/serialize.h"
#include "import/child.h"
#include "import/scene.h"

enum { PREPARATION_COPIES = 8, BYTES_ALLOWED_PER_ITEM = 100, ITEMS_PER_SECOND_ALLOWED = 200000 };

/* In metres. Assimp holds single precision, whatever the file does. */
enum { FLOAT_RANGE = 100000 };

typedef struct {
    const Dialect *dialect;
    Source *source;
    const struct aiScene *scene;
    Model *model;
    Preparation preparation;
    Mentions lines, skins, morphs, far_away;
    HashTable fixtures; /* The names of cameras, lights and bones, which are no empties. */
    ARRAY(uint32_t) corners;
    double triangle_count, vertex_count;
    Error *error;
} Walk;

/* `copy` holds the result. */
static Slice real_name(const Walk *walk, Slice name, struct aiString *copy) {
    *copy = (struct aiString){0};
    memcpy(copy->data, name.start,
           name.length < sizeof copy->data ? name.length : sizeof copy->data - 1);
    return walk->dialect->real_name ? walk->dialect->real_name(copy->data) : slice_of(copy->data);
}

static Slice material_value(const struct aiMaterial *material, const char *key) {
    for (unsigned i = 0; i < material->mNumProperties; i++) {
        const struct aiMaterialProperty *property = material->mProperties[i];
        if (!strcmp(property->mKey.data, key))
            return (Slice){property->mData, property->mDataLength};
    }
    return slice_of("");
}

static void set_color(const Walk *walk, Slice diffuse) {
    float rgb[3];
    if (diffuse.length < sizeof rgb) return;
    memcpy(rgb, diffuse.start, sizeof rgb);
    Vec3 color = vec3(rgb[0], rgb[1], rgb[2]);
    if (walk->dialect->has_linear_colors) color = srgb_from_linear(color);
    surface_set_color(&walk->model->mesh->surfaces.items[model_last_surface(walk->model)], color);
}

/* A stored string is its length, its characters and a zero. */
static Slice material_name(const struct aiMaterial *material) {
    Slice stored = material_value(material, "?mat.name");
    if (stored.length <= sizeof(uint32_t)) return slice_of("");
    return (Slice){stored.start + sizeof(uint32_t), stored.length - sizeof(uint32_t) - 1};
}

/* Where the file gives no material Assimp appends one, which is nameless or has its default name.
 */
static bool add_surface(Walk *walk, unsigned number) {
    Model *model = walk->model;
    bool exists = number < walk->scene->mNumMaterials;
    const struct aiMaterial *material = exists ? walk->scene->mMaterials[number] : NULL;
    Slice name = material ? material_name(material) : slice_of("");
    bool is_default = !material || slice_is(name, "defaultmaterial") ||
                      (!name.length && number + 1 == walk->scene->mNumMaterials);
    struct aiString copy;
    name = is_default ? slice_of("") : real_name(walk, name, &copy);
    if (!model_add_surface(model, model_last_node(model), name, walk->error)) return false;
    if (!is_default) set_color(walk, material_value(material, "$clr.diffuse"));
    return true;
}

static bool add_face(Walk *walk, const struct aiFace *face, size_t first_vertex, bool is_mirrored) {
    Mesh *mesh = walk->model->mesh;
    if (face->mNumIndices < 3) return true;
    if (!ARRAY_RESERVE(&walk->corners, face->mNumIndices)) return fail_memory(walk->error);
    for (unsigned i = 0; i < face->mNumIndices; i++) {
        if (face->mIndices[i] >= mesh->vertices.count - first_vertex)
            return fail(walk->error, "a face uses vertex %u of a mesh that has only %zu",
                        face->mIndices[i], mesh->vertices.count - first_vertex);
        walk->corners.items[i] = first_vertex + face->mIndices[i];
    }
    if (is_mirrored) reverse_polygon(walk->corners.items, face->mNumIndices);
    return mesh_add_polygon(mesh, walk->corners.items, face->mNumIndices,
                            model_last_surface(walk->model), walk->error);
}

static bool add_mesh(Walk *walk, const struct aiMesh *part, const Affine *placement) {
    Mesh *mesh = walk->model->mesh;
    size_t first_vertex = mesh->vertices.count;
    if (!add_surface(walk, part->mMaterialIndex)) return false;
    for (unsigned i = 0; i < part->mNumVertices; i++) {
        struct aiVector3D local = part->mVertices[i];
        if (!mesh_add_vertex(mesh, affine_point(placement, vec3(local.x, local.y, local.z)),
                             walk->error))
            return false;
    }
    for (unsigned i = 0; i < part->mNumFaces; i++)
        if (!add_face(walk, &part->mFaces[i], first_vertex, affine_mirrors(placement)))
            return false;
    return true;
}

static Affine placement_of(const struct aiNode *node, const Affine *parent) {
    struct aiMatrix4x4 m = node->mTransformation;
    Affine own = {vec3(m.a1, m.b1, m.c1), vec3(m.a2, m.b2, m.c2), vec3(m.a3, m.b3, m.c3),
                  vec3(m.a4, m.b4, m.c4)};
    return placement_within(parent, &own);
}

/* Assimp's weights for the blend shapes of an FBX are not those of the file. */
static void note_deformers(Walk *walk, const struct aiMesh *mesh, Slice name) {
    if (mesh->mNumBones) mention(&walk->skins, name);
    for (unsigned i = 0; !walk->dialect->is_fbx && i < mesh->mNumAnimMeshes; i++)
        if (mesh->mAnimMeshes[i]->mWeight != 0) mention(&walk->morphs, name);
}

static bool has_lines_or_points(const struct aiMesh *mesh) {
    for (unsigned i = 0; i < mesh->mNumFaces; i++)
        if (mesh->mFaces[i].mNumIndices < 3) return true;
    return mesh->mNumVertices && !mesh->mNumFaces;
}

static bool add_meshes(Walk *walk, const struct aiNode *from, const Affine *placement) {
    Slice name = slice_of_assimp(&from->mName);
    const Mesh *mesh = walk->model->mesh;
    size_t first_vertex = mesh->vertices.count;
    bool has_lines = false;
    for (unsigned i = 0; i < from->mNumMeshes; i++) {
        const struct aiMesh *part = walk->scene->mMeshes[from->mMeshes[i]];
        if (!add_mesh(walk, part, placement)) return false;
        note_deformers(walk, part, name);
        has_lines |= has_lines_or_points(part);
    }
    if (has_lines) mention(&walk->lines, name);
    if (mesh->vertices.count > first_vertex &&
        vec3_magnitude(mesh->vertices.items[first_vertex]) > FLOAT_RANGE)
        mention(&walk->far_away, name);
    return true;
}

static bool add_properties(Walk *walk, const struct aiNode *from) {
    const Preparation *found = &walk->preparation;
    uint32_t text = table_find_name(&found->nodes, 0, metadata_text(from->mMetaData, "Collada_id"));
    return add_custom_properties(walk->model, from->mMetaData, walk->dialect->is_fbx,
                                 walk->error) &&
           (!text ||
            add_max_properties(walk->model, found->property_texts.items[text - 1], walk->error));
}

/* Above an FBX object stands a chain of nodes, one for each step of its placement. The object turns
 * about the step for its pivot, or else about the point before the steps that only move its
 * geometry. Returns the pivot that is known at this node, or NULL. */
static const Vec3 *pivot_at(const struct aiNode *node, const Affine *above, const Affine *own,
                            const Vec3 *pivot) {
    const char *step = strstr(node->mName.data, "$AssimpFbx$_");
    if (!step) return pivot;
    step += strlen("$AssimpFbx$_");
    if (!strcmp(step, "RotationPivot")) return &own->offset;
    return !pivot && !strcmp(step, "GeometricTranslation") ? &above->offset : pivot;
}

static bool add_node(Walk *walk, const struct aiNode *from, const Affine *placement,
                     uint32_t parent, const Vec3 *pivot) {
    struct aiString copy;
    Slice own_name = slice_of_assimp(&from->mName);
    bool is_designers = from != walk->scene->mRootNode || walk->dialect->root_is_designers;
    Slice name = is_designers ? real_name(walk, own_name, &copy) : slice_of("");
    ModelNode node = node_at(placement, parent,
                             !from->mNumMeshes && !table_find_name(&walk->fixtures, 0, own_name));
    if (pivot && !node.is_empty) node.position = *pivot;
    if (!model_add_node(walk->model, name, node, walk->error) || !add_properties(walk, from))
        return false;
    uint32_t number = model_last_node(walk->model);
    if (!add_meshes(walk, from, placement)) return fail_in_object(name, walk->error);
    for (unsigned i = 0; i < from->mNumChildren; i++) {
        const struct aiNode *child = from->mChildren[i];
        Affine inner = placement_of(child, placement);
        const Vec3 *known = name.length ? NULL : pivot;
        if (!add_node(walk, child, &inner, number, pivot_at(child, placement, &inner, known)))
            return false;
    }
    return true;
}

static bool measure(Walk *walk, const struct aiNode *node, int depth) {
    if (depth > NESTING_LIMIT)
        return fail(walk->error, "objects nest deeper than the limit of %d", NESTING_LIMIT);
    for (unsigned i = 0; i < node->mNumMeshes; i++) {
        const struct aiMesh *mesh = node->mMeshes[i] < walk->scene->mNumMeshes
                                        ? walk->scene->mMeshes[node->mMeshes[i]]
                                        : NULL;
        if (!mesh || (mesh->mNumVertices && !mesh->mVertices) || (mesh->mNumFaces && !mesh->mFaces))
            return fail(walk->error, "a mesh lacks its data: the file may be cut short");
        walk->triangle_count += mesh->mNumFaces;
        walk->vertex_count += mesh->mNumVertices;
    }
    if (!check_scene_size(walk->triangle_count, walk->vertex_count, walk->error)) return false;
    for (unsigned i = 0; i < node->mNumChildren; i++)
        if (!measure(walk, node->mChildren[i], depth + 1)) return false;
    return true;
}

static bool note_fixture(Walk *walk, const struct aiString *name) {
    uint32_t *is_fixture =
        table_number_of_name(&walk->fixtures, 0, slice_of_assimp(name), walk->error);
    if (is_fixture) *is_fixture = true;
    return is_fixture;
}

static bool note_fixtures(Walk *walk) {
    const struct aiScene *scene = walk->scene;
    bool done = true;
    for (unsigned i = 0; done && i < scene->mNumCameras; i++)
        done = note_fixture(walk, &scene->mCameras[i]->mName);
    for (unsigned i = 0; done && i < scene->mNumLights; i++)
        done = note_fixture(walk, &scene->mLights[i]->mName);
    for (unsigned i = 0; i < scene->mNumMeshes; i++)
        for (unsigned k = 0; done && k < scene->mMeshes[i]->mNumBones; k++)
            done = note_fixture(walk, &scene->mMeshes[i]->mBones[k]->mName);
    return done;
}

/* Newer versions of Assimp put their own idea of an FBX file's axes on the root. */
static Affine placement_of_root(const Walk *walk) {
    return walk->dialect->is_fbx ? fbx_conversion(walk->scene)
                                 : placement_of(walk->scene->mRootNode, &UNMOVED);
}

/* The root's placement is what takes the editor's axes and unit to Carom's. */
static void note_editor_axes(Model *model, const Affine *root) {
    double unit = vec3_length(root->x);
    if (!(unit > 0)) return;
    model->editor_is_z_up = root->z.y > unit / 2;
    model->editor_scale = vec3_splat(1 / unit);
}

static bool convert(void *context, Bytes *bytes, Error *error) {
    Walk *walk = context;
    walk->error = error;
    child_allow(PREPARATION_COPIES * walk->source->bytes.count, 0);
    walk->preparation = (Preparation){.file = &walk->source->bytes, .model = walk->model};
    if (!walk->dialect->prepare(&walk->preparation, error)) return false;
    walk->scene = assimp_import(walk->source, walk->model, error);
    if (!walk->scene) return false;
    if (!walk->scene->mRootNode) return fail(error, "the file holds no scene");
    if (!measure(walk, walk->scene->mRootNode, 0)) return false;
    size_t items = (size_t)(walk->triangle_count + walk->vertex_count);
    child_allow(items * BYTES_ALLOWED_PER_ITEM, items / ITEMS_PER_SECOND_ALLOWED);
    Affine placement = placement_of_root(walk);
    if (!walk->dialect->root_is_designers) note_editor_axes(walk->model, &placement);
    return note_fixtures(walk) && add_node(walk, walk->scene->mRootNode, &placement, 0, NULL) &&
           warn_of(walk->model, &walk->lines, LINES_AND_POINTS, error) &&
           warn_of(walk->model, &walk->far_away,
                   "these lie over 100 km from the origin, where Assimp rounds to a centimetre or "
                   "more (OBJ would keep them exact)",
                   error) &&
           warn_of(walk->model, &walk->skins,
                   "these skinned meshes are not posed (glTF would keep their pose)", error) &&
           warn_of(walk->model, &walk->morphs, UNAPPLIED_MORPHS, error) &&
           model_serialize(walk->model, bytes, error);
}

bool read_with_assimp(const Dialect *dialect, Source *source, Model *model, Error *error) {
    Walk walk = {.dialect = dialect, .source = source, .model = model};
    Bytes bytes = {0};
    bool done = run_in_child(&(ChildJob){"Assimp", convert, &walk}, &bytes, error) &&
                model_deserialize(bytes_slice(&bytes), model, error);
    ARRAY_FREE(&bytes);
    return done;
}
