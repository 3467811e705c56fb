/* DirectX .x: follows the references between a file's objects, and places their meshes. */
#include "geometry/triangulate.h"
#include "import/directx/objects.h"
#include "import/formats.h"

/* The format is left-handed. */
static const Affine Z_NEGATED = {{{1, 0, 0}}, {{0, 1, 0}}, {{0, 0, -1}}, {{0, 0, 0}}};

typedef struct {
    uint32_t target;  /* The object itself, or the one that it refers to, or 0 for neither. */
    bool is_pattern;  /* A mesh at the top that frames refer to stands only where they do. */
    Affine placement; /* Where it is written. Bones are posed by this. */
} XLink;

typedef struct {
    Vec3 sum;
    double weight;
} XBlend;

typedef struct {
    XFile file;
    XLink *links; /* One for each object. */
    Model *model;
    Scanner *input;
    double visits, triangles, vertices;
    ARRAY(uint32_t) corners;
    ARRAY(uint32_t) surfaces; /* For each material of the mesh in hand, and then for none. */
    ARRAY(XBlend) blends;
    Mentions lines;
    bool is_mirrored; /* Whether the vertices of the mesh in hand were. */
    Error *error;
} XScene;

static uint32_t find(const XScene *scene, int key, Slice name, Slice guid) {
    uint32_t by_guid = table_find_name(&scene->file.names, key, guid);
    return by_guid ? by_guid : table_find_name(&scene->file.names, key, name);
}

static bool link_objects(XScene *scene) {
    const XObject *objects = scene->file.objects.items;
    XLink *links = scene->links = calloc(scene->file.objects.count, sizeof *links);
    if (!links) return fail_memory(scene->error);
    links[0].placement = Z_NEGATED;
    for (uint32_t i = 1; i < scene->file.objects.count; i++) {
        const XObject *object = &objects[i];
        links[i].placement = placement_within(&links[object->parent].placement, &object->matrix);
        links[i].target = i;
        if (object->kind != X_PLACEMENT) continue;
        uint32_t target = find(scene, X_NAMES_PLACEABLE, object->name, object->guid);
        links[i].target = target;
        links[target].is_pattern = objects[target].kind == X_MESH && !objects[target].parent;
        if (target || find(scene, X_NAMES_ANY, object->name, object->guid)) continue;
        scene->input->line = object->line;
        return fail(scene->error, "a frame refers to '%.*s', which the file does not define",
                    EXCERPT(object->name.length ? object->name : slice_of("")));
    }
    return true;
}

/* What stands in a frame where that object is written, or 0. */
static uint32_t placed_at(const XScene *scene, uint32_t object) {
    return scene->links[object].is_pattern ? 0 : scene->links[object].target;
}

static bool measure(XScene *scene, uint32_t number, int depth) {
    const XObject *objects = scene->file.objects.items, *object = &objects[number];
    if (depth > NESTING_LIMIT)
        return fail(scene->error, "frames hold themselves, or nest deeper than the limit of %d",
                    NESTING_LIMIT);
    scene->triangles += (double)object->cost;
    scene->vertices += (double)(object->vertices.count + object->materials.count);
    for (uint32_t inner = number + 1; inner < object->next; inner = objects[inner].next) {
        if (++scene->visits > 2 * NODE_LIMIT)
            return fail(scene->error, "there are more than the limit of %d objects", NODE_LIMIT);
        uint32_t placed = placed_at(scene, inner);
        if (placed && !measure(scene, placed, depth + 1)) return false;
    }
    return check_scene_size(scene->triangles, scene->vertices, scene->error);
}

/* A bone whose frame is missing moves nothing. */
static void blend_bone(XScene *scene, const XObject *mesh, const XBone *bone) {
    const XFile *file = &scene->file;
    uint32_t frame = table_find_name(&file->names, X_NAMES_FRAME, bone->frame);
    Affine pose = placement_within(&scene->links[frame].placement, &bone->offset);
    if (frame && bone->weights.count) scene->is_mirrored = affine_mirrors(&pose);
    for (size_t i = 0; frame && i < bone->weights.count; i++) {
        XWeight weight = file->weights.items[bone->weights.first + i];
        if (weight.vertex >= mesh->vertices.count) continue;
        Vec3 posed =
            affine_point(&pose, file->vertices.items[mesh->vertices.first + weight.vertex]);
        XBlend *blend = &scene->blends.items[weight.vertex];
        blend->sum = vec3_add_scaled(blend->sum, posed, weight.weight);
        blend->weight += weight.weight;
    }
}

/* Bones place the vertices that they hold, and the mesh's frame places the others. */
static bool add_vertices(XScene *scene, const XObject *mesh, const Affine *placement) {
    const XFile *file = &scene->file;
    scene->is_mirrored = affine_mirrors(placement);
    size_t skinned = mesh->bones.count ? mesh->vertices.count : 0;
    if (!ARRAY_RESERVE(&scene->blends, skinned)) return fail_memory(scene->error);
    for (size_t i = 0; i < skinned; i++) scene->blends.items[i] = (XBlend){0};
    for (size_t i = 0; i < mesh->bones.count; i++)
        blend_bone(scene, mesh, &file->bones.items[mesh->bones.first + i]);
    for (size_t i = 0; i < mesh->vertices.count; i++) {
        XBlend blend = skinned ? scene->blends.items[i] : (XBlend){0};
        Vec3 position =
            blend.weight > 0
                ? vec3_divide(blend.sum, blend.weight)
                : affine_point(placement, file->vertices.items[mesh->vertices.first + i]);
        if (!mesh_add_vertex(scene->model->mesh, position, scene->error)) return false;
    }
    return true;
}

/* 0 on failure. A material that is referred to and never defined still has its name. */
static uint32_t surface_for(XScene *scene, const XObject *mesh, uint32_t node, size_t number) {
    bool exists = number < mesh->materials.count;
    uint32_t *surface = &scene->surfaces.items[exists ? number : mesh->materials.count];
    if (*surface) return *surface;
    const XMaterial *materials = scene->file.materials.items;
    const XMaterial *material = &materials[exists ? mesh->materials.first + number : 0];
    uint32_t defined =
        material->is_reference ? find(scene, X_NAMES_MATERIAL, material->name, material->guid) : 0;
    if (defined) material = &materials[defined];
    if (!model_add_surface(scene->model, node, material->name, scene->error)) return 0;
    *surface = model_last_surface(scene->model);
    if (material->has_color)
        surface_set_color(&scene->model->mesh->surfaces.items[*surface], material->color);
    return *surface;
}

static bool add_mesh(XScene *scene, const XObject *mesh, const Affine *placement, uint32_t node) {
    const XFile *file = &scene->file;
    size_t first_vertex = scene->model->mesh->vertices.count;
    if (!add_vertices(scene, mesh, placement)) return false;
    if (!ARRAY_RESERVE(&scene->surfaces, mesh->materials.count + 1))
        return fail_memory(scene->error);
    memset(scene->surfaces.items, 0, (mesh->materials.count + 1) * sizeof(uint32_t));
    bool has_lines = mesh->vertices.count && !mesh->faces.count;
    for (size_t i = 0; i < mesh->faces.count; i++) {
        XFace face = file->faces.items[mesh->faces.first + i];
        has_lines |= face.corner_count < 3;
        if (face.corner_count < 3) continue;
        if (!ARRAY_RESERVE(&scene->corners, face.corner_count)) return fail_memory(scene->error);
        uint32_t *corners = scene->corners.items;
        for (size_t k = 0; k < face.corner_count; k++)
            corners[k] = first_vertex + file->corners.items[face.first_corner + k];
        if (scene->is_mirrored) reverse_polygon(corners, face.corner_count);
        uint32_t surface = surface_for(scene, mesh, node, face.material);
        if (!surface || !mesh_add_polygon(scene->model->mesh, corners, face.corner_count, surface,
                                          scene->error))
            return false;
    }
    const char *name = scene->model->nodes.items[node].name;
    if (has_lines) mention(&scene->lines, slice_of(name ? name : ""));
    return true;
}

static bool add_node(XScene *scene, Slice name, const Affine *placement, uint32_t parent,
                     bool is_empty) {
    Affine right_handed = placement_within(placement, &Z_NEGATED);
    return model_add_node(scene->model, name, node_at(&right_handed, parent, is_empty),
                          scene->error);
}

/* A frame with a name is an object, and owns its meshes. Any other mesh is an object itself. */
static bool add_contents(XScene *scene, uint32_t frame, const Affine *placement, uint32_t node) {
    Model *model = scene->model;
    const XObject *objects = scene->file.objects.items;
    for (uint32_t at = frame + 1; at < objects[frame].next; at = objects[at].next) {
        uint32_t placed = placed_at(scene, at);
        if (!placed) continue;
        const XObject *object = &objects[placed];
        Affine inner = placement_within(placement, &object->matrix);
        bool is_mesh = object->kind == X_MESH, is_owned = is_mesh && objects[frame].name.length;
        bool is_empty =
            !is_mesh && !table_find_name(&scene->file.names, X_NAMES_BONE, object->name);
        if (!is_owned && !add_node(scene, object->name, &inner, node, is_empty)) return false;
        uint32_t owner = is_owned ? node : model_last_node(model);
        if (is_mesh) model->nodes.items[node].is_empty = false;
        if (is_mesh && !add_mesh(scene, object, &inner, owner))
            return fail_in_object(objects[is_owned ? frame : placed].name, scene->error);
        if (!is_mesh && !add_contents(scene, placed, &inner, owner)) return false;
    }
    return true;
}

bool read_directx(Source *source, Model *model, Error *error) {
    XScene scene = {.model = model, .input = &source->text, .error = error};
    XCursor cursor;
    model->editor_scale = vec3(1, 1, -1);
    bool done = x_open(&cursor, &source->bytes, &source->text, error) &&
                x_read_objects(&cursor, &scene.file, error);
    if (done) source->text.line = 0;
    done = done && link_objects(&scene) && measure(&scene, 0, 0) &&
           add_contents(&scene, 0, &Z_NEGATED, 0) &&
           warn_of(model, &scene.lines, LINES_AND_POINTS, error) &&
           warn_of(model, &scene.file.patches,
                   "left out the patch meshes, which must be exported as polygons", error) &&
           warn_of(model, &scene.file.progressive_meshes,
                   "read only the coarsest level of the progressive meshes", error);
    x_file_free(&scene.file);
    free(scene.links);
    ARRAY_FREE(&scene.corners);
    ARRAY_FREE(&scene.surfaces);
    ARRAY_FREE(&scene.blends);
    return done;
}
