#include "import/mtl.h"

#include "base/table.h"
#include "import/encoding.h"
#include "import/names.h"
#include "import/scanner.h"
#include "os/files.h"

enum { LIBRARY_SIZE_LIMIT = 64 << 20, LIBRARIES_PER_STATEMENT = 16 };

typedef struct {
    Model *model;
    Slice folder;     /* The OBJ file's, with its last slash. */
    HashTable firsts; /* From a material to the first surface that has it. */
    Bytes path, text;
} Palette;

static bool read_color(Palette *palette, Slice material, Scanner *text, Error *error) {
    Vec3 color;
    if (!scan_number(text, &color.x)) return true;
    if (!scan_number(text, &color.y) || !scan_number(text, &color.z)) color = vec3_splat(color.x);
    char *name = decode_name(material, NULL, error);
    if (!name) return false;
    uint32_t surface = table_find_name(&palette->firsts, 0, slice_of(name));
    if (surface) surface_set_color(&palette->model->mesh->surfaces.items[surface], color);
    free(name);
    return true;
}

static bool read_colors(Palette *palette, Error *error) {
    if (!undo_byte_order_mark(&palette->text, error)) return false;
    Slice material = slice_of("");
    for (Scanner text = scanner_of(&palette->text); !scan_is_done(&text); scan_next_line(&text)) {
        Slice keyword = scan_word(&text, "");
        if (slice_is(keyword, "newmtl")) material = scan_rest_of_line(&text);
        if (slice_is(keyword, "kd") && !read_color(palette, material, &text, error)) return false;
    }
    return true;
}

static bool set_path(Palette *palette, const char *name, Error *error) {
    palette->path.count = 0;
    return bytes_append(&palette->path, palette->folder, error) &&
           bytes_append(&palette->path, slice_of(name), error);
}

static bool path_exists(const Palette *palette) {
    return file_describe(palette->path.items, &(FileInfo){0});
}

/* Exporters write paths of the machine that they ran on, so the bare name is tried too. */
static bool locate(Palette *palette, Slice written, Error *error) {
    if (written.length > 2 && written.start[0] == '"' && written.start[written.length - 1] == '"')
        written = (Slice){written.start + 1, written.length - 2};
    char *name = decode_name(written, NULL, error);
    if (!name) return false;
    for (char *at = name; (at = strchr(at, '\\'));) *at = '/';
    const char *slash = strrchr(name, '/');
    bool done = set_path(palette, name, error);
    if (done && slash && !path_exists(palette)) done = set_path(palette, slash + 1, error);
    free(name);
    return done;
}

static bool read_located(Palette *palette, Error *error) {
    const char *path = palette->path.items;
    if (model_has_file(palette->model, path)) return true;
    if (!model_add_file(palette->model, path, error)) return false;
    Error cause;
    if (bytes_read_file(&palette->text, path, LIBRARY_SIZE_LIMIT, &cause))
        return read_colors(palette, error);
    return model_warn(palette->model, error, "its materials have no colours without %s (%s)",
                      path + palette->folder.length, cause.message);
}

/* The length of the first name in a list of them, or of the whole if it is one name. Names may hold
 * spaces, so only the extension can end one. */
static size_t first_name_length(Slice names) {
    for (size_t end = 4; end < names.length; end++)
        if (is_blank(names.start[end]) && slice_is((Slice){names.start + end - 4, 4}, ".mtl"))
            return end;
    return names.length;
}

static bool read_statement(Palette *palette, Slice names, Error *error) {
    for (int i = 0; i < LIBRARIES_PER_STATEMENT && names.length; i++) {
        size_t length = first_name_length(names);
        if (!locate(palette, (Slice){names.start, length}, error) || !read_located(palette, error))
            return false;
        while (length < names.length && is_blank(names.start[length])) length++;
        names = slice_after(names, length);
    }
    return true;
}

/* Makes each surface the first with its material, or gives it the colour of that one. */
static bool follow_first_surfaces(Palette *palette, Error *error) {
    Mesh *mesh = palette->model->mesh;
    for (uint32_t i = 1; i < mesh->surfaces.count; i++) {
        Surface *surface = &mesh->surfaces.items[i];
        if (!surface->material) continue;
        uint32_t *first =
            table_number_of_name(&palette->firsts, 0, slice_of(surface->material), error);
        if (!first) return false;
        if (!*first) *first = i;
        Surface colored = mesh->surfaces.items[*first];
        colored.material = surface->material;
        *surface = colored;
    }
    return true;
}

bool mtl_color_surfaces(Model *model, const char *obj_path, const Slice *libraries, size_t count,
                        Error *error) {
    Palette palette = {.model = model, .folder = {obj_path, path_folder_length(obj_path)}};
    bool done = follow_first_surfaces(&palette, error);
    for (size_t i = 0; done && palette.firsts.count && i < count; i++)
        done = read_statement(&palette, libraries[i], error);
    done = done && follow_first_surfaces(&palette, error);
    table_free(&palette.firsts);
    ARRAY_FREE(&palette.path);
    ARRAY_FREE(&palette.text);
    return done;
}
