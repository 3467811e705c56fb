#include "import/assimp/present/library.h"

#include <assimp/cfileio.h>
#include <assimp/cimport.h>
#include <assimp/config.h>

#include "import/child.h"
#include "import/names.h"
#include "os/program.h"

/* Generous enough for compressed FBX, the densest of the formats. */
enum { BYTES_ALLOWED_PER_BYTE = 100, BYTES_PER_SECOND_ALLOWED = 1 << 20 };

typedef struct {
    __typeof__(aiCreatePropertyStore) *new_settings;
    __typeof__(aiSetImportPropertyInteger) *set;
    __typeof__(aiImportFileExWithProperties) *import;
    __typeof__(aiGetErrorString) *last_error;
    __typeof__(aiAttachLogStream) *listen;
} Library;

typedef struct {
    const Source *source;
    Model *model;
} Folder;

/* Assimp is handed the first member. */
typedef struct {
    struct aiFile callbacks;
    Bytes own_bytes;
    Slice bytes;
    size_t position;
} OpenFile;

static size_t read_items(struct aiFile *handle, char *buffer, size_t size, size_t count) {
    OpenFile *file = (OpenFile *)handle;
    size_t available = size ? (file->bytes.length - file->position) / size : 0;
    if (count > available) count = available;
    memcpy(buffer, file->bytes.start + file->position, size * count);
    file->position += size * count;
    return count;
}

static size_t tell(struct aiFile *handle) {
    return ((OpenFile *)handle)->position;
}

static size_t size_of(struct aiFile *handle) {
    return ((OpenFile *)handle)->bytes.length;
}

static enum aiReturn seek(struct aiFile *handle, size_t offset, enum aiOrigin origin) {
    if (origin != aiOrigin_SET) offset += origin == aiOrigin_CUR ? tell(handle) : size_of(handle);
    if (offset > size_of(handle)) return aiReturn_FAILURE;
    ((OpenFile *)handle)->position = offset;
    return aiReturn_SUCCESS;
}

static void close_file(struct aiFileIO *system, struct aiFile *handle) {
    (void)system;
    if (handle) ARRAY_FREE(&((OpenFile *)handle)->own_bytes);
    free(handle);
}

static void allow_for(size_t file_size) {
    child_allow(file_size * BYTES_ALLOWED_PER_BYTE, file_size / BYTES_PER_SECOND_ALLOWED);
}

static bool read_other_file(Model *model, const char *path, Bytes *bytes) {
    Error ignored; /* Assimp reports what it cannot open. */
    FileInfo info;
    if (!file_describe(path, &info) || info.size > MESH_FILE_SIZE_LIMIT) return false;
    if (!model_has_file(model, path)) {
        allow_for(info.size);
        if (!model_add_file(model, path, &ignored)) return false;
    }
    return bytes_read_file(bytes, path, MESH_FILE_SIZE_LIMIT, &ignored);
}

/* A glTF names its buffers by URI. The folder's own name is not escaped. */
static bool read_escaped_file(const Folder *folder, const char *path, Bytes *bytes) {
    size_t plain = 0;
    for (size_t i = 0; path[i] && path[i] == folder->source->path[i]; i++)
        if (path[i] == '/') plain = i + 1;
    char *decoded = strdup(path);
    if (!decoded) return false;
    unescape_uri(decoded + plain);
    bool done = read_other_file(folder->model, decoded, bytes);
    free(decoded);
    return done;
}

static struct aiFile *open_file(struct aiFileIO *system, const char *path, const char *mode) {
    Folder *folder = (Folder *)system->UserData;
    OpenFile *file = mode[0] == 'r' ? calloc(1, sizeof *file) : NULL;
    if (!file) return NULL;
    bool is_main = !strcmp(path, folder->source->path);
    if (!is_main && !read_other_file(folder->model, path, &file->own_bytes) &&
        !read_escaped_file(folder, path, &file->own_bytes)) {
        close_file(system, &file->callbacks);
        return NULL;
    }
    file->bytes = bytes_slice(is_main ? &folder->source->bytes : &file->own_bytes);
    file->callbacks = (struct aiFile){
        .ReadProc = read_items, .TellProc = tell, .FileSizeProc = size_of, .SeekProc = seek};
    return &file->callbacks;
}

static bool find(const char *name, void *function_pointer, Error *error) {
    const char *problem = program_find_function(ASSIMP_LIBRARY, name, function_pointer);
    if (problem) fail(error, "this format needs Assimp (the package libassimp-dev): %s", problem);
    return !problem;
}

static bool load(Library *library, Error *error) {
    return find("aiCreatePropertyStore", &library->new_settings, error) &&
           find("aiSetImportPropertyInteger", &library->set, error) &&
           find("aiImportFileExWithProperties", &library->import, error) &&
           find("aiGetErrorString", &library->last_error, error) &&
           find("aiAttachLogStream", &library->listen, error);
}

static struct aiPropertyStore *settings_for(const Library *library) {
    struct aiPropertyStore *settings = library->new_settings();
    library->set(settings, AI_CONFIG_IMPORT_NO_SKELETON_MESHES, true);
    library->set(settings, AI_CONFIG_IMPORT_COLLADA_USE_COLLADA_NAMES, true);
    library->set(settings, AI_CONFIG_IMPORT_FBX_READ_ANIMATIONS, false);
    library->set(settings, AI_CONFIG_IMPORT_FBX_READ_TEXTURES, false);
    return settings;
}

static void explain(const char *message, Error *error) {
    if (strstr(message, "bad_alloc") || strstr(message, "bad_array_new_length"))
        fail(error, "Assimp passed its memory limit: a count in the file is probably false");
    else
        fail(error, "Assimp cannot read this file, which may be cut short: %s", message);
}

typedef struct {
    Model *model;
    bool has_lost_faces;
} Listener;

/* Assimp only mentions these faults in its log, and then leaves holes in the map. */
static void note_losses(const char *line, char *context) {
    static const char *const losses[] = {"Unable to find geometry",
                                         "a facet with more than 3 vertices",
                                         "Unable to resolve reference to instanced node",
                                         "failed to read source object for incoming Model link"};
    Listener *listener = (Listener *)context;
    Error ignored;
    if (strstr(line, "out-of-range indices")) listener->has_lost_faces = true;
    for (size_t i = 0; i < COUNT_OF(losses); i++) {
        const char *loss = strstr(line, losses[i]);
        if (loss && !strchr(loss, '#')) /* Addresses of other files have a warning already. */
            model_warn(listener->model, &ignored, "Assimp left something out: %.*s",
                       (int)strcspn(loss, "\n"), loss);
    }
}

/* No post-processing: Assimp's loses names and empties, and gets concave polygons wrong. */
const struct aiScene *assimp_import(const Source *source, Model *model, Error *error) {
    Library library = {0};
    if (!load(&library, error)) return NULL;
    allow_for(source->bytes.count);
    Folder folder = {source, model};
    struct aiFileIO system = {open_file, close_file, (char *)&folder};
    Listener listener = {model, false};
    library.listen(&(struct aiLogStream){note_losses, (char *)&listener});
    const struct aiScene *scene = library.import(source->path, 0, &system, settings_for(&library));
    if (!scene) explain(library.last_error(), error);
    if (listener.has_lost_faces) fail(error, "a face uses a vertex that its mesh does not have");
    return listener.has_lost_faces ? NULL : scene;
}
