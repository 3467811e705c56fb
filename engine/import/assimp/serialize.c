/* Each array is its count and then its items as they lie in memory, each followed by its strings.
 */
#include "import/assimp/serialize.h"

typedef struct {
    Bytes *bytes;
    Error *error;
    bool has_failed;
} Serializer;

#define PUT(to, value) put(to, &(value), sizeof(value))

static void put(Serializer *to, const void *data, size_t size) {
    to->has_failed = to->has_failed || !bytes_append(to->bytes, (Slice){data, size}, to->error);
}

static void put_text(Serializer *to, const char *text) {
    put(to, text ? text : "", text ? strlen(text) + 1 : 1);
}

static void put_strings(Serializer *to, const Strings *strings) {
    PUT(to, strings->count);
    for (size_t i = 0; i < strings->count; i++) put_text(to, strings->items[i]);
}

bool model_serialize(const Model *model, Bytes *bytes, Error *error) {
    Serializer to = {bytes, error, false};
    const Mesh *mesh = model->mesh;
    PUT(&to, model->nodes.count);
    for (size_t i = 1; i < model->nodes.count; i++) {
        PUT(&to, model->nodes.items[i]);
        put_text(&to, model->nodes.items[i].name);
    }
    PUT(&to, model->properties.count);
    for (size_t i = 0; i < model->properties.count; i++) {
        PUT(&to, model->properties.items[i]);
        put_text(&to, model->properties.items[i].key);
        put_text(&to, model->properties.items[i].text);
    }
    PUT(&to, mesh->surfaces.count);
    for (size_t i = 1; i < mesh->surfaces.count; i++) {
        PUT(&to, model->owners.items[i]);
        PUT(&to, mesh->surfaces.items[i]);
        put_text(&to, mesh->surfaces.items[i].material);
    }
    put_strings(&to, &model->files);
    put_strings(&to, &model->warnings);
    PUT(&to, model->editor_is_z_up);
    PUT(&to, model->editor_scale);
    PUT(&to, mesh->vertices.count);
    put(&to, mesh->vertices.items, mesh->vertices.count * sizeof(Vec3));
    PUT(&to, mesh->faces.count);
    put(&to, mesh->faces.items, mesh->faces.count * sizeof(Face));
    return !to.has_failed;
}

typedef struct {
    Slice rest;
    Model *model;
    Error *error;
} Deserializer;

#define TAKE(from, value) take(from, &(value), sizeof(value))

static bool is_sound(Deserializer *from, bool condition) {
    return condition || fail(from->error, "Assimp made nonsense of this file");
}

static bool take(Deserializer *from, void *data, size_t size) {
    memset(data, 0, size);
    if (!is_sound(from, size <= from->rest.length)) return false;
    memcpy(data, from->rest.start, size);
    from->rest = slice_after(from->rest, size);
    return true;
}

static bool take_text(Deserializer *from, Slice *text) {
    *text = (Slice){from->rest.start, strnlen(from->rest.start, from->rest.length)};
    if (!is_sound(from, text->length < from->rest.length)) return false;
    from->rest = slice_after(from->rest, text->length + 1);
    return true;
}

static bool take_node(Deserializer *from) {
    ModelNode node;
    Slice name;
    return TAKE(from, node) && take_text(from, &name) &&
           is_sound(from, node.parent < from->model->nodes.count) &&
           model_add_node(from->model, name, node, from->error);
}

static bool take_property(Deserializer *from) {
    Property property;
    Slice key, text;
    return TAKE(from, property) && take_text(from, &key) && take_text(from, &text) &&
           is_sound(from,
                    property.node < from->model->nodes.count && property.depth < NESTING_LIMIT) &&
           model_add_property(from->model, key, text, property, from->error);
}

static bool take_surface(Deserializer *from) {
    Model *model = from->model;
    uint32_t owner;
    Surface sent;
    Slice material;
    if (!TAKE(from, owner) || !TAKE(from, sent) || !take_text(from, &material) ||
        !is_sound(from, owner < model->nodes.count) ||
        !model_add_surface(model, owner, material, from->error))
        return false;
    if (sent.has_color)
        surface_set_color(&model->mesh->surfaces.items[model_last_surface(model)],
                          vec3(sent.color[0], sent.color[1], sent.color[2]));
    return true;
}

static bool take_file(Deserializer *from) {
    Slice path;
    return take_text(from, &path) && model_add_file(from->model, path.start, from->error);
}

static bool take_warning(Deserializer *from) {
    Slice text;
    return take_text(from, &text) && model_warn(from->model, from->error, "%s", text.start);
}

static bool take_editor_axes(Deserializer *from) {
    char is_z_up[sizeof(bool)];
    if (!TAKE(from, is_z_up)) return false;
    from->model->editor_is_z_up = is_z_up[0];
    return TAKE(from, from->model->editor_scale);
}

static bool take_vertex(Deserializer *from) {
    Vec3 position;
    return TAKE(from, position) && mesh_add_vertex(from->model->mesh, position, from->error);
}

static bool take_face(Deserializer *from) {
    Mesh *mesh = from->model->mesh;
    Face face;
    if (!TAKE(from, face)) return false;
    bool exists = face.surface < mesh->surfaces.count;
    for (int i = 0; i < 3; i++) exists &= face.corners[i] < mesh->vertices.count;
    return is_sound(from, exists) && mesh_add_face(mesh, face, from->error);
}

/* A new model has the first of some arrays already. */
static bool take_array(Deserializer *from, size_t first, bool (*take_item)(Deserializer *from)) {
    size_t count;
    if (!TAKE(from, count)) return false;
    for (size_t i = first; i < count; i++)
        if (!take_item(from)) return false;
    return true;
}

bool model_deserialize(Slice bytes, Model *model, Error *error) {
    Deserializer from = {bytes, model, error};
    return take_array(&from, 1, take_node) && take_array(&from, 0, take_property) &&
           take_array(&from, 1, take_surface) && take_array(&from, 0, take_file) &&
           take_array(&from, 0, take_warning) && take_editor_axes(&from) &&
           take_array(&from, 0, take_vertex) && take_array(&from, 0, take_face);
}
