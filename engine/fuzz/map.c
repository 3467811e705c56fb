#include "base/hash.h"
#include "fuzz/fuzz.h"

static uint64_t hash_edge(Vec3 from, Vec3 to) {
    uint64_t hash = 0;
    for (int axis = 0; axis < 3; axis++)
        hash = hash_double(hash_double(hash, from.axis[axis]), to.axis[axis]);
    return hash;
}

/* Brushes are closed: each edge is run as often one way as the other. Patches are not. */
static void check_closed(const Model *model) {
    for (size_t i = 0; i < model->properties.count; i++) {
        const char *key = model->properties.items[i].key;
        if (key && !strcmp(key, "is_patch")) return;
    }
    uint64_t balance = 0;
    for (uint32_t i = 0; i < model->mesh->faces.count; i++) {
        Triangle triangle = mesh_triangle(model->mesh, i);
        const Vec3 ring[] = {triangle.a, triangle.b, triangle.c, triangle.a};
        for (int k = 0; k < 3; k++)
            balance += hash_edge(ring[k], ring[k + 1]) - hash_edge(ring[k + 1], ring[k]);
    }
    require(balance == 0);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    return fuzz_format("/dev/null/fuzz.map", data, size, check_closed);
}
