#include "import/formats.h"

#include "import/encoding.h"
#include "import/names.h"

const Format FORMATS[] = {
    {"obj", "obj", read_obj, true},
    {"map", "quake", read_quake_map, true},
    {"bsp", "quake", read_quake_bsp, false},
    {"md3", "md3", read_md3, false},
    {"ase", "ase", read_ase, true},
    {"mqo", "mqo", read_mqo, true},
    {"x", "directx", read_directx, false},
    {"gltf", "gltf", read_gltf, false},
    {"glb", "gltf", read_gltf, false},
    {"blend", "gltf", read_blend, false},
    {"fbx", "fbx", read_fbx, false},
    {"dae", "collada", read_collada, false},
    {"stl", "stl", read_stl, false},
    {"ply", "ply", read_ply, false},
    {"png", "image", read_heightmap, false},
    {"pgm", "image", read_heightmap, false},
    {"ppm", "image", read_heightmap, false},
    {"pnm", "image", read_heightmap, false},
    {"bmp", "image", read_heightmap, false},
    {"tga", "image", read_heightmap, false},
    {"psd", "image", read_heightmap, false},
    {"gif", "image", read_heightmap, false},
    {"jpg", "image", read_heightmap, false},
    {"jpeg", "image", read_heightmap, false},
    {"raw", "image", read_raw_heightmap, false},
    {"r16", "image", read_raw_heightmap, false},
    {0},
};

const Format *format_of_path(const char *path) {
    const char *dot = strrchr(path, '.');
    for (const Format *format = FORMATS; dot && format->extension; format++)
        if (slice_is(slice_of(dot + 1), format->extension)) return format;
    return NULL;
}

/* ZBrush ends its text with a zero byte, and programs for DOS with Ctrl-Z. A longer run of zeros is
 * what a crash leaves in place of the rest of a file, and stays to be refused. */
static void drop_end_mark(Bytes *text) {
    char *last = text->items + text->count - 1;
    if (*last == 0 || *last == '\x1a') text->items[--text->count] = 0;
}

bool format_read(const Format *format, Source *source, Model *model, Error *error) {
    if (format->is_scanned && !undo_byte_order_mark(&source->bytes, error)) return false;
    if (!source->bytes.count) return fail(error, "the file is empty");
    if (slice_starts_with(bytes_slice(&source->bytes), "version https://git-lfs"))
        return fail(error,
                    "this is only a Git LFS pointer: 'git lfs pull' fetches the file itself");
    if (!model_init(model, error)) return false;
    if (format->is_scanned) drop_end_mark(&source->bytes);
    if (format->is_scanned) source->text = scanner_of(&source->bytes);
    if (format->read(source, model, error)) return true;
    make_printable(error->message);
    return false;
}
