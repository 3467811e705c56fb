/* Files and folders. Paths that come from here are separated by '/' on every system. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

enum { PATH_LIMIT = 4096 };

/* The characters that part a path's folders. */
extern const char PATH_SEPARATORS[];

/* The length of the folder that a path begins with, its last separator included. */
static inline size_t path_folder_length(const char *path) {
    size_t length = 0;
    for (size_t i = 0; path[i]; i++)
        for (const char *separator = PATH_SEPARATORS; *separator; separator++)
            if (path[i] == *separator) length = i + 1;
    return length;
}

/* Absolute, with links followed. The file must exist. */
bool path_resolve(const char *path, char resolved[PATH_LIMIT]);

typedef enum { FILE_IS_ORDINARY, FILE_IS_FOLDER, FILE_IS_OTHER } FileKind;

typedef struct {
    FileKind kind;
    uint64_t size;
    double modified;         /* In seconds since 1970. */
    uint64_t device, number; /* Together, the same for every path and link to the file. */
    bool is_writable;
} FileInfo;

bool file_describe(const char *path, FileInfo *info);
bool stream_describe(FILE *stream, FileInfo *info);
bool stream_is_terminal(FILE *stream);

/* Waits until what was flushed is on the disk. */
bool stream_sync(FILE *stream);

/* Opens anything for reading, a folder too, and never waits as fopen does for a pipe's writer. */
FILE *file_open_at_once(const char *path);

/* Makes an empty file, unless anything has that name. */
bool file_create(const char *path);

/* Makes an empty file with a new name in the folder for temporary files. */
bool file_create_temporary(char path[PATH_LIMIT]);

/* Renames `draft` to `path` in one step. A file that it replaces hands on its permissions. */
bool file_replace(const char *draft, const char *path);

/* Maps the whole of a file for reading, or returns NULL. */
void *file_map(const char *path, size_t *size);
void file_unmap(void *memory, size_t size);

/* Makes one level. It may exist already. */
bool folder_make(const char *path);

typedef struct Listing Listing;

Listing *listing_open(const char *folder);
void listing_close(Listing *listing);

/* The next name, "." and ".." among them, or NULL. It lasts until the next call. */
const char *listing_next(Listing *listing);

/* One of the folders where the system keeps fonts, from number 0 on. False after the last. */
bool font_folder(size_t number, char path[PATH_LIMIT]);
