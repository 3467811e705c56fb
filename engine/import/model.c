#include "import/model.h"

#include <stdarg.h>
#include <stdio.h>

#include "import/names.h"

enum { WARNING_LIMIT = 20 };

bool model_init(Model *model, Error *error) {
    model->editor_scale = vec3_splat(1);
    model->mesh = mesh_new(error);
    if (!model->mesh || !ARRAY_PUSH(&model->owners, 0)) return fail_memory(error);
    return model_add_node(model, slice_of(""), (ModelNode){0}, error);
}

static void free_strings(Strings *strings) {
    for (size_t i = 0; i < strings->count; i++) free(strings->items[i]);
    ARRAY_FREE(strings);
}

void model_free(Model *model) {
    mesh_release(model->mesh);
    for (size_t i = 0; i < model->nodes.count; i++) free(model->nodes.items[i].name);
    for (size_t i = 0; i < model->properties.count; i++) {
        free(model->properties.items[i].key);
        free(model->properties.items[i].text);
    }
    ARRAY_FREE(&model->owners);
    ARRAY_FREE(&model->nodes);
    ARRAY_FREE(&model->properties);
    free_strings(&model->warnings);
    free_strings(&model->files);
    *model = (Model){0};
}

static bool decode(const Model *model, Slice name, char **decoded, Error *error) {
    if (name.length) *decoded = decode_name(name, model->encoding, error);
    return !name.length || *decoded;
}

bool model_add_node(Model *model, Slice name, ModelNode node, Error *error) {
    if (model->nodes.count > NODE_LIMIT)
        return fail(error, "there are more than the limit of %d objects", NODE_LIMIT);
    if (!vec3_within_limit(node.position) || !vec3_within_limit(node.right))
        return fail(error, "the place of '%.*s' is not finite, or lies beyond %g m", EXCERPT(name),
                    COORDINATE_LIMIT);
    node.name = NULL;
    if (!ARRAY_PUSH(&model->nodes, node)) return fail_memory(error);
    return decode(model, name, &model->nodes.items[model_last_node(model)].name, error);
}

bool model_add_property(Model *model, Slice key, Slice text, Property property, Error *error) {
    if (model->properties.count == PROPERTY_LIMIT)
        return fail(error, "there are more than the limit of %d properties", PROPERTY_LIMIT);
    property.key = property.text = NULL;
    if (!ARRAY_PUSH(&model->properties, property)) return fail_memory(error);
    Property *added = &model->properties.items[model->properties.count - 1];
    return decode(model, key, &added->key, error) && decode(model, text, &added->text, error);
}

bool model_add_surface(Model *model, uint32_t node, Slice material, Error *error) {
    if (model->owners.count > SURFACE_LIMIT)
        return fail(error, "there are more than the limit of %d pairs of object and material",
                    SURFACE_LIMIT);
    if (!ARRAY_PUSH(&model->owners, node)) return fail_memory(error);
    return mesh_add_surface(model->mesh, &(Surface){0}, error) &&
           decode(model, material, &model->mesh->surfaces.items[model_last_surface(model)].material,
                  error);
}

static bool add_string(Strings *strings, const char *text, Error *error) {
    char *copy = strdup(text);
    if (copy && ARRAY_PUSH(strings, copy)) return true;
    free(copy);
    return fail_memory(error);
}

bool model_add_file(Model *model, const char *path, Error *error) {
    return add_string(&model->files, path, error);
}

bool model_has_file(const Model *model, const char *path) {
    for (size_t i = 0; i < model->files.count; i++)
        if (!strcmp(model->files.items[i], path)) return true;
    return false;
}

bool model_warn(Model *model, Error *error, const char *format, ...) {
    if (model->warnings.count > WARNING_LIMIT) return true;
    if (model->warnings.count == WARNING_LIMIT)
        return add_string(&model->warnings, "further warnings are left out", error);
    char message[sizeof error->message];
    va_list values;
    va_start(values, format);
    vsnprintf(message, sizeof message, format, values);
    va_end(values);
    make_printable(message);
    return add_string(&model->warnings, message, error);
}

void surface_set_color(Surface *surface, Vec3 color) {
    surface->has_color = true;
    for (int i = 0; i < 3; i++) surface->color[i] = (float)clamp(color.axis[i], 0, 1);
}
