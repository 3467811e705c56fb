#include "fuzz/fuzz.h"
#include "import/zip.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    FILE *archive = size ? fmemopen((void *)data, size, "rb") : NULL;
    if (!archive) return 0;
    ZipDirectory directory = {0};
    Error error = {""};
    require(zip_list(archive, &directory, &error) || error.message[0]);
    for (size_t i = 0; i < directory.members.count; i++) {
        const ZipMember *member = &directory.members.items[i];
        Bytes contents = {0};
        bool is_unpacked = zip_unpack(archive, member, &contents, &error);
        require(is_unpacked ? contents.count == member->size : error.message[0]);
        ARRAY_FREE(&contents);
    }
    zip_directory_free(&directory);
    fclose(archive);
    return 0;
}
