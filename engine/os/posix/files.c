#define _GNU_SOURCE /* NOLINT: realpath needs this reserved name. */
#include "os/files.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#ifdef __APPLE__
#define st_mtim st_mtimespec
#endif

const char PATH_SEPARATORS[] = "/";

_Static_assert(PATH_LIMIT >= PATH_MAX, "realpath writes up to PATH_MAX bytes");

bool path_resolve(const char *path, char resolved[PATH_LIMIT]) {
    return realpath(path, resolved);
}

static bool translate(const struct stat *facts, FileInfo *info) {
    *info = (FileInfo){
        .kind = S_ISDIR(facts->st_mode)   ? FILE_IS_FOLDER
                : S_ISREG(facts->st_mode) ? FILE_IS_ORDINARY
                                          : FILE_IS_OTHER,
        .size = facts->st_size,
        .modified = (double)facts->st_mtim.tv_sec + 1e-9 * (double)facts->st_mtim.tv_nsec,
        .device = facts->st_dev,
        .number = facts->st_ino,
        .is_writable = facts->st_mode & (S_IWUSR | S_IWGRP | S_IWOTH),
    };
    return true;
}

bool file_describe(const char *path, FileInfo *info) {
    struct stat facts;
    return !stat(path, &facts) && translate(&facts, info);
}

bool stream_describe(FILE *stream, FileInfo *info) {
    struct stat facts;
    return !fstat(fileno(stream), &facts) && translate(&facts, info);
}

bool stream_is_terminal(FILE *stream) {
    return isatty(fileno(stream));
}

bool stream_sync(FILE *stream) {
    return !fsync(fileno(stream));
}

FILE *file_open_at_once(const char *path) {
    int descriptor = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    FILE *stream = descriptor < 0 ? NULL : fdopen(descriptor, "rb");
    if (descriptor >= 0 && !stream) close(descriptor);
    return stream;
}

bool file_create(const char *path) {
    int descriptor = open(path, O_WRONLY | O_CREAT | O_EXCL, 0666);
    return descriptor >= 0 && !close(descriptor);
}

bool file_create_temporary(char path[PATH_LIMIT]) {
    const char *folder = getenv("TMPDIR");
    snprintf(path, PATH_LIMIT, "%s/carom_XXXXXX", folder && *folder ? folder : "/tmp");
    int descriptor = mkstemp(path);
    return descriptor >= 0 && !close(descriptor);
}

bool file_replace(const char *draft, const char *path) {
    struct stat old;
    /* A file system that has no permissions refuses this, and loses nothing by it. */
    if (!stat(path, &old)) chmod(draft, old.st_mode & 0777);
    return !rename(draft, path);
}

void *file_map(const char *path, size_t *size) {
    FILE *stream = file_open_at_once(path);
    if (!stream) return NULL;
    FileInfo info;
    *size = stream_describe(stream, &info) ? info.size : 0;
    void *memory = mmap(NULL, *size, PROT_READ, MAP_PRIVATE, fileno(stream), 0);
    fclose(stream);
    return memory == MAP_FAILED ? NULL : memory;
}

void file_unmap(void *memory, size_t size) {
    munmap(memory, size);
}

bool folder_make(const char *path) {
    return !mkdir(path, 0777) || errno == EEXIST;
}

Listing *listing_open(const char *folder) {
    return (Listing *)opendir(folder);
}

void listing_close(Listing *listing) {
    closedir((DIR *)listing);
}

const char *listing_next(Listing *listing) {
    const struct dirent *entry = readdir((DIR *)listing);
    return entry ? entry->d_name : NULL;
}

bool font_folder(size_t number, char path[PATH_LIMIT]) {
    static const char *const folders[] = {
        /* Debian */
        "/usr/share/fonts/truetype/dejavu", "/usr/share/fonts/truetype/liberation",
        "/usr/share/fonts/truetype/droid", "/usr/share/fonts/opentype/noto",
        "/usr/share/fonts/truetype",
        /* Fedora */
        "/usr/share/fonts/dejavu-sans-fonts", "/usr/share/fonts/dejavu-sans-mono-fonts",
        /* Arch */
        "/usr/share/fonts/TTF", "/usr/share/fonts/noto-cjk",
        /* FreeBSD */
        "/usr/local/share/fonts/dejavu",
        /* macOS */
        "/System/Library/Fonts", "/System/Library/Fonts/Supplemental"};
    return number < sizeof folders / sizeof *folders &&
           snprintf(path, PATH_LIMIT, "%s", folders[number]) > 0;
}
