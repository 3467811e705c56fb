/* What the targets for mesh formats share. */
#pragma once

#include "import/formats.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static inline void require(bool promise) {
    if (!promise) abort();
}

static inline void check_references(const Model *model) {
    const Mesh *mesh = model->mesh;
    require(model->owners.count == mesh->surfaces.count);
    for (size_t i = 0; i < model->owners.count; i++)
        require(model->owners.items[i] < model->nodes.count);
    for (size_t i = 0; i < mesh->faces.count; i++) {
        require(mesh->faces.items[i].surface < mesh->surfaces.count);
        for (int k = 0; k < 3; k++) require(mesh->faces.items[i].corners[k] < mesh->vertices.count);
    }
}

/* Reads the bytes as a file with that path, which is in no real folder. `check` may be NULL. */
static inline int fuzz_format(const char *path, const uint8_t *data, size_t size,
                              void (*check)(const Model *model)) {
    Source source = {.path = path};
    Model model = {0};
    Error error = {""};
    require(bytes_append(&source.bytes, (Slice){(const char *)data, size}, &error));
    if (format_read(format_of_path(path), &source, &model, &error)) {
        check_references(&model);
        if (check) check(&model);
    } else {
        require(error.message[0]);
    }
    model_free(&model);
    ARRAY_FREE(&source.bytes);
    return 0;
}
