/* Each array is its count and then its items as they lie in memory, each followed by its strings.
 */
#include "import/assimp/parcel.h"

typedef struct {
    Bytes *bytes;
    Error *error;
    bool has_failed;
} Packer;

#define PUT(packer, value) put(packer, &(value), sizeof(value))

static void put(Packer *packer, const void *data, size_t size) {
    packer->has_failed =
        packer->has_failed || !bytes_append(packer->bytes, (Span){data, size}, packer->error);
}

static void put_text(Packer *packer, const char *text) {
    put(packer, text ? text : "", text ? strlen(text) + 1 : 1);
}

static void put_strings(Packer *packer, const Strings *strings) {
    PUT(packer, strings->count);
    for (size_t i = 0; i < strings->count; i++) put_text(packer, strings->items[i]);
}

bool model_pack(const Model *model, Bytes *parcel, Error *error) {
    Packer packer = {parcel, error, false};
    const Mesh *mesh = model->mesh;
    PUT(&packer, model->nodes.count);
    for (size_t i = 1; i < model->nodes.count; i++) {
        PUT(&packer, model->nodes.items[i]);
        put_text(&packer, model->nodes.items[i].name);
    }
    PUT(&packer, model->properties.count);
    for (size_t i = 0; i < model->properties.count; i++) {
        PUT(&packer, model->properties.items[i]);
        put_text(&packer, model->properties.items[i].key);
        put_text(&packer, model->properties.items[i].text);
    }
    PUT(&packer, mesh->surfaces.count);
    for (size_t i = 1; i < mesh->surfaces.count; i++) {
        PUT(&packer, model->owners.items[i]);
        PUT(&packer, mesh->surfaces.items[i]);
        put_text(&packer, mesh->surfaces.items[i].material);
    }
    put_strings(&packer, &model->files);
    PUT(&packer, mesh->vertices.count);
    put(&packer, mesh->vertices.items, mesh->vertices.count * sizeof(Vec3));
    PUT(&packer, mesh->faces.count);
    put(&packer, mesh->faces.items, mesh->faces.count * sizeof(Face));
    return !packer.has_failed;
}

typedef struct {
    Span rest;
    Model *model;
    Error *error;
} Unpacker;

#define TAKE(unpacker, value) take(unpacker, &(value), sizeof(value))

static bool is_sound(Unpacker *unpacker, bool condition) {
    return condition || fail(unpacker->error, "Assimp made nonsense of this file: it is damaged");
}

static bool take(Unpacker *unpacker, void *data, size_t size) {
    memset(data, 0, size);
    if (!is_sound(unpacker, size <= unpacker->rest.length)) return false;
    memcpy(data, unpacker->rest.start, size);
    unpacker->rest = span_after(unpacker->rest, size);
    return true;
}

static bool take_text(Unpacker *unpacker, Span *text) {
    *text = (Span){unpacker->rest.start, strnlen(unpacker->rest.start, unpacker->rest.length)};
    if (!is_sound(unpacker, text->length < unpacker->rest.length)) return false;
    unpacker->rest = span_after(unpacker->rest, text->length + 1);
    return true;
}

static bool take_node(Unpacker *from) {
    Node node;
    Span name;
    return TAKE(from, node) && take_text(from, &name) &&
           is_sound(from, node.parent < from->model->nodes.count) &&
           model_add_node(from->model, name, node, from->error);
}

static bool take_property(Unpacker *from) {
    Property property;
    Span key, text;
    return TAKE(from, property) && take_text(from, &key) && take_text(from, &text) &&
           is_sound(from,
                    property.node < from->model->nodes.count && property.depth < NESTING_LIMIT) &&
           model_add_property(from->model, key, text, property, from->error);
}

static bool take_surface(Unpacker *from) {
    Model *model = from->model;
    uint32_t owner;
    Surface sent;
    Span material;
    if (!TAKE(from, owner) || !TAKE(from, sent) || !take_text(from, &material) ||
        !is_sound(from, owner < model->nodes.count) ||
        !model_add_surface(model, owner, material, from->error))
        return false;
    if (sent.has_color)
        surface_set_color(&model->mesh->surfaces.items[model_last_surface(model)],
                          vec3(sent.color[0], sent.color[1], sent.color[2]));
    return true;
}

static bool take_file(Unpacker *from) {
    Span path;
    return take_text(from, &path) && model_add_file(from->model, path.start, from->error);
}

static bool take_vertex(Unpacker *from) {
    Vec3 position;
    return TAKE(from, position) && mesh_add_vertex(from->model->mesh, position, from->error);
}

static bool take_face(Unpacker *from) {
    Mesh *mesh = from->model->mesh;
    Face face;
    if (!TAKE(from, face)) return false;
    bool exists = face.surface < mesh->surfaces.count;
    for (int i = 0; i < 3; i++) exists &= face.corners[i] < mesh->vertices.count;
    return is_sound(from, exists) && mesh_add_face(mesh, face, from->error);
}

/* A new model has the first of some arrays already. */
static bool take_array(Unpacker *from, size_t first, bool (*take_item)(Unpacker *from)) {
    size_t count;
    if (!TAKE(from, count)) return false;
    for (size_t i = first; i < count; i++)
        if (!take_item(from)) return false;
    return true;
}

bool model_unpack(Span parcel, Model *model, Error *error) {
    Unpacker from = {parcel, model, error};
    return take_array(&from, 1, take_node) && take_array(&from, 0, take_property) &&
           take_array(&from, 1, take_surface) && take_array(&from, 0, take_file) &&
           take_array(&from, 0, take_vertex) && take_array(&from, 0, take_face);
}
