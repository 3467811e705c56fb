/* The formats that Carom reads. A new one is a reader here and a row in formats.c. */
#pragma once

#include "import/model.h"
#include "import/scanner.h"

#define MESH_FILE_SIZE_LIMIT ((size_t)4000 << 20)

typedef struct {
    const char *path;
    Bytes bytes;
    Scanner text;        /* Over `bytes`, for a text format. A failure is reported at its line. */
    double cell, height; /* For a heightmap. */
    void (*show_progress)(void *context, double fraction); /* May be NULL. */
    void *context;
} Source;

typedef bool Reader(Source *source, Model *model, Error *error);

typedef struct {
    const char *extension;
    const char *family; /* Formats of one family follow the same conventions. */
    Reader *read;
    bool is_scanned; /* Whether the reader uses `text`. */
} Format;

/* Ends in a zeroed row. */
extern const Format FORMATS[];

/* By the extension, in any letter case. NULL if it is none of them. */
const Format *format_of_path(const char *path);

/* Fills a zeroed model from the source's `bytes`, which may be changed. The error omits the path.
 */
bool format_read(const Format *format, Source *source, Model *model, Error *error);

Reader read_obj, read_heightmap, read_raw_heightmap, read_quake_map, read_quake_bsp, read_mqo;
Reader read_directx, read_gltf, read_blend, read_fbx, read_collada, read_stl, read_ply;
Reader read_md3, read_ase;
