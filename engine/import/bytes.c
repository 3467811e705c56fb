#include "import/bytes.h"

#include <errno.h>

#include "os/files.h"

bool bytes_append(Bytes *bytes, Slice slice, Error *error) {
    if (!ARRAY_RESERVE(bytes, bytes->count + slice.length + 1)) return fail_memory(error);
    if (slice.length) memcpy(bytes->items + bytes->count, slice.start, slice.length);
    bytes->count += slice.length;
    bytes->items[bytes->count] = 0;
    return true;
}

static bool fail_system(Error *error) {
    return fail(error, "%s", strerror(errno));
}

static bool read_open_file(Bytes *bytes, FILE *file, size_t size_limit, Error *error) {
    FileInfo info;
    if (!stream_describe(file, &info)) return fail_system(error);
    if (info.kind == FILE_IS_FOLDER) return fail(error, "this is a folder, not a file");
    if (info.kind != FILE_IS_ORDINARY) return fail(error, "this is not an ordinary file");
    if (info.size > size_limit)
        return fail(error, "the file is larger than the limit of %zu MB", size_limit >> 20);
    if (!ARRAY_RESERVE(bytes, info.size + 1)) return fail_memory(error);
    /* There may be fewer by now, if an editor is rewriting the file. */
    bytes->count = fread(bytes->items, 1, info.size, file);
    bytes->items[bytes->count] = 0;
    return !ferror(file) || fail_system(error);
}

bool bytes_read_file(Bytes *bytes, const char *path, size_t size_limit, Error *error) {
    FILE *file = file_open_at_once(path);
    if (!file) return fail_system(error);
    bool done = read_open_file(bytes, file, size_limit, error);
    fclose(file);
    return done;
}
