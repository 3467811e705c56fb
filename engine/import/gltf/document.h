/* A glTF 2.0 file: its JSON, and the arrays of numbers that this describes. */
#pragma once

#include <jansson.h>

#include "base/table.h"
#include "import/scene.h"

typedef struct {
    json_t *root;
    const char *path;
    Slice binary_chunk; /* Of a .glb. */
    /* Buffers and sparse accessors are built when they are first used, and kept here. */
    ARRAY(Bytes) blocks;
    HashTable block_numbers; /* From 1. */
    size_t bytes_read, bytes_filled;
    Model *model;
    Error *error;
} Gltf;

/* Frees the JSON too. */
void gltf_free(Gltf *gltf);

static inline json_t *gltf_extension(const json_t *object, const char *name) {
    return json_object_get(json_object_get(object, "extensions"), name);
}

/* Empty for what is no string. */
static inline Slice gltf_text(const json_t *string) {
    return json_is_string(string) ? (Slice){json_string_value(string), json_string_length(string)}
                                  : slice_of("");
}

static inline Slice gltf_name(const json_t *object) {
    return gltf_text(json_object_get(object, "name"));
}

/* The object at `index` in the list that `holder` has under `list`. NULL on failure. */
json_t *gltf_item_of(Gltf *gltf, const json_t *holder, const char *list, const json_t *index);

static inline json_t *gltf_item(Gltf *gltf, const char *list, const json_t *index) {
    return gltf_item_of(gltf, gltf->root, list, index);
}

/* The value of an index for which gltf_item has succeeded. */
static inline size_t gltf_index(const json_t *index) {
    return (size_t)json_number_value(index);
}

/* Both leave the values as they are where the object lacks the key. A count of 1 is a plain number,
 * and any other is a list. */
bool gltf_size(Gltf *gltf, const json_t *object, const char *key, size_t *value);
bool gltf_numbers(Gltf *gltf, const json_t *object, const char *key, double *values, size_t count);

/* `count` elements of `width` numbers each, all of which lie within their buffer. */
typedef struct {
    const char *data;
    size_t count, stride;
    int component_type, width;
    bool is_normalized;
} GltfAccessor;

/* Refuses an accessor of another width, or with fewer than `least_count` elements. */
bool gltf_open_accessor(Gltf *gltf, const json_t *index, int width, size_t least_count,
                        GltfAccessor *accessor);

void gltf_read(const GltfAccessor *accessor, size_t element, double *values);
