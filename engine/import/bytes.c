#include "import/bytes.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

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

static bool read_open_file(Bytes *bytes, int file, size_t size_limit, Error *error) {
    struct stat facts;
    if (fstat(file, &facts)) return fail_system(error);
    if (S_ISDIR(facts.st_mode)) return fail(error, "this is a folder, not a file");
    if (!S_ISREG(facts.st_mode)) return fail(error, "this is not an ordinary file");
    size_t size = facts.st_size;
    if (size > size_limit)
        return fail(error, "the file is larger than the limit of %zu MB", size_limit >> 20);
    if (!ARRAY_RESERVE(bytes, size + 1)) return fail_memory(error);
    for (bytes->count = 0; bytes->count < size;) {
        ssize_t count = read(file, bytes->items + bytes->count, size - bytes->count);
        if (count == 0) break; /* An editor is rewriting it. */
        if (count < 0 && errno != EINTR) return fail_system(error);
        if (count > 0) bytes->count += count;
    }
    bytes->items[bytes->count] = 0;
    return true;
}

bool bytes_read_file(Bytes *bytes, const char *path, size_t size_limit, Error *error) {
    int file = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    if (file < 0) return fail_system(error);
    bool done = read_open_file(bytes, file, size_limit, error);
    close(file);
    return done;
}
