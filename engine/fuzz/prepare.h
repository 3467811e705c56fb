/* What the targets share that try what Carom does to a file before Assimp reads it. */
#pragma once

#include "fuzz/fuzz.h"
#include "import/assimp/dialect.h"

static inline int fuzz_preparer(Preparer *prepare, const uint8_t *data, size_t size) {
    Bytes file = {0};
    Model model = {0};
    Preparation preparation = {.file = &file, .model = &model};
    Error error = {""};
    require(bytes_append(&file, (Slice){(const char *)data, size}, &error));
    require(model_init(&model, &error));
    require(prepare(&preparation, &error) || error.message[0]);
    table_free(&preparation.nodes);
    ARRAY_FREE(&preparation.property_texts);
    model_free(&model);
    ARRAY_FREE(&file);
    return 0;
}
