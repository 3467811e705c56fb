#include "import/bytes.h"

#include <errno.h>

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

static bool is_ordinary(FILE *file, FileInfo *info, Error *error) {
    if (!file || !stream_describe(file, info)) return fail_system(error);
    if (info->kind == FILE_IS_FOLDER) return fail(error, "this is a folder, not a file");
    return info->kind == FILE_IS_ORDINARY || fail(error, "this is not an ordinary file");
}

FILE *open_ordinary_file(const char *path, FileInfo *info, Error *error) {
    FILE *file = file_open_at_once(path);
    if (is_ordinary(file, info, error)) return file;
    if (file) fclose(file);
    return NULL;
}

static bool read_open_file(Bytes *bytes, FILE *file, uint64_t size, size_t size_limit,
                           Error *error) {
    if (size > size_limit)
        return fail(error, "the file is larger than the limit of %zu MB", size_limit >> 20);
    if (!ARRAY_RESERVE(bytes, size + 1)) return fail_memory(error);
    /* There may be fewer by now, if an editor is rewriting the file. */
    bytes->count = fread(bytes->items, 1, size, file);
    bytes->items[bytes->count] = 0;
    return !ferror(file) || fail_system(error);
}

bool bytes_read_file(Bytes *bytes, const char *path, size_t size_limit, Error *error) {
    FileInfo info = {0};
    FILE *file = open_ordinary_file(path, &info, error);
    if (!file) return false;
    bool done = read_open_file(bytes, file, info.size, size_limit, error);
    fclose(file);
    return done;
}
