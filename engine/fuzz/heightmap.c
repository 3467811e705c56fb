/* Only the images that Carom decodes itself. The others go to a child process. */
#include "fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    Slice file = {(const char *)data, size};
    bool is_pnm = size > 1 && file.start[0] == 'P' && is_digit(file.start[1]);
    bool has_header = is_pnm || slice_starts_with(file, "8BPS");
    return fuzz_format(has_header ? "/dev/null/fuzz.pgm" : "/dev/null/fuzz.raw", data, size, NULL);
}
