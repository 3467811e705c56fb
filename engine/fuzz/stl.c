#include "fuzz/prepare.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    return fuzz_preparer(prepare_stl, data, size);
}
