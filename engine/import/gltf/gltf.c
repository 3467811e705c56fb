/* glTF, as text or as .glb: finds the JSON, and decides whether Carom can read what it describes.
 */
#include "import/assimp/dialect.h"
#include "import/encoding.h"
#include "import/gltf/parts.h"

enum { GLB_HEADER_SIZE = 12, CHUNK_HEADER_SIZE = 8, JSON_SIZE_LIMIT = 1000 << 20 };

static const char DRACO[] = "KHR_draco_mesh_compression";

/* Extensions that change the geometry, and that only this reader applies. */
static const char *const APPLIED[] = {"KHR_mesh_quantization",    "EXT_mesh_gpu_instancing",
                                      "KHR_node_visibility",      "MSFT_lod",
                                      "KHR_physics_rigid_bodies", "KHR_implicit_shapes",
                                      "OMI_physics_body",         "OMI_physics_shape"};

/* How the names begin of those that only change how a scene looks, sounds or moves. */
static const char *const HARMLESS[] = {
    "KHR_materials_", "EXT_materials_", "KHR_texture_",          "EXT_texture_",    "MSFT_texture_",
    "MSFT_packing_",  "KHR_lights_",    "EXT_lights_",           "KHR_technique",   "KHR_blend",
    "KHR_audio",      "KHR_xmp",        "KHR_animation_pointer", "ADOBE_materials_"};

static bool is_applied(Slice extension) {
    for (size_t i = 0; i < COUNT_OF(APPLIED); i++)
        if (slice_equal(extension, slice_of(APPLIED[i]))) return true;
    return false;
}

static bool is_harmless(Slice extension) {
    for (size_t i = 0; i < COUNT_OF(HARMLESS); i++)
        if (slice_starts_with(extension, HARMLESS[i])) return true;
    return false;
}

/* A file that uses Draco may hold plain data too, and then each accessor has its own. */
static bool needs_draco(const json_t *root) {
    const json_t *meshes = json_object_get(root, "meshes"),
                 *accessors = json_object_get(root, "accessors");
    for (size_t i = 0; i < json_array_size(meshes); i++) {
        const json_t *primitives = json_object_get(json_array_get(meshes, i), "primitives");
        for (size_t k = 0; k < json_array_size(primitives); k++) {
            const json_t *primitive = json_array_get(primitives, k);
            const json_t *index =
                json_object_get(json_object_get(primitive, "attributes"), "POSITION");
            const json_t *positions = json_array_get(accessors, json_integer_value(index));
            if (gltf_extension(primitive, DRACO) && !json_object_get(positions, "bufferView"))
                return true;
        }
    }
    return false;
}

static bool check_required(const json_t *root, Error *error) {
    const json_t *required = json_object_get(root, "extensionsRequired");
    for (size_t i = 0; i < json_array_size(required); i++) {
        Slice name = gltf_text(json_array_get(required, i));
        if (strcmp(name.start, DRACO) != 0 && !is_applied(name) && !is_harmless(name))
            return fail(error, "it requires the extension %.100s, which Carom does not support%s",
                        name.start,
                        strstr(name.start, "meshopt")
                            ? ": export it without compression (gltfpack without -c)"
                            : "");
    }
    return true;
}

static bool split_glb(Slice file, Slice *json, Slice *binary, Error *error) {
    size_t declared =
        file.length < GLB_HEADER_SIZE ? GLB_HEADER_SIZE : little_endian(file.start + 8, 4);
    *json = slice_of("");
    for (size_t at = GLB_HEADER_SIZE; at + CHUNK_HEADER_SIZE <= file.length && !binary->start;) {
        Slice type = {file.start + at + 4, 4};
        Slice chunk = {type.start + 4, little_endian(file.start + at, 4)};
        at += CHUNK_HEADER_SIZE;
        if (chunk.length > file.length - at)
            return fail(error,
                        "the file ends within a chunk of %zu bytes: it may have been cut short",
                        chunk.length);
        if (slice_starts_with(type, "JSON") && !json->length) *json = chunk;
        if (slice_starts_with(type, "BIN")) *binary = chunk;
        /* Some exporters leave a chunk's padding out of its length. */
        at += chunk.length;
        while (at % 4 && at < file.length && strchr(" ", file.start[at])) at++;
        if (at >= declared) break;
    }
    return binary->start || declared <= file.length ||
           fail(error, "the file has %zu of its %zu bytes: it may have been cut short", file.length,
                declared);
}

/* An integer beyond 64 bits is valid JSON, which jansson takes only if all are read as reals. */
static json_t *parse(Slice text, size_t *line, Error *error) {
    size_t flags = JSON_ALLOW_NUL | JSON_DISABLE_EOF_CHECK;
    json_error_t problem;
    json_t *root = json_loadb(text.start, text.length, flags, &problem);
    if (!root && json_error_code(&problem) == json_error_numeric_overflow)
        root = json_loadb(text.start, text.length, flags | JSON_DECODE_INT_AS_REAL, &problem);
    if (root) return root;
    *line = problem.line > 0 ? problem.line : 0;
    if (json_error_code(&problem) == json_error_premature_end_of_input)
        fail(error, "the file ends within its JSON: it may have been cut short");
    else
        fail(error, "its JSON is not valid: %s", problem.text);
    return NULL;
}

static bool open_json(Source *source, Gltf *gltf) {
    Error *error = gltf->error;
    Slice text = bytes_slice(&source->bytes);
    bool is_glb = slice_starts_with(text, "glTF");
    if (is_glb && !split_glb(text, &text, &gltf->binary_chunk, error)) return false;
    if (text.length > JSON_SIZE_LIMIT)
        return fail(error, "its JSON is larger than the limit of %d MB", JSON_SIZE_LIMIT >> 20);
    Bytes utf8 = {0};
    size_t line = 0;
    if (bytes_append(&utf8, text, error) && convert_to_utf8(&utf8, error))
        gltf->root = parse(bytes_slice(&utf8), &line, error);
    ARRAY_FREE(&utf8);
    source->text.line = is_glb ? 0 : line;
    return gltf->root;
}

static bool hand_to_assimp(const char *reason, const json_t *root, Source *source, Model *model,
                           Error *error) {
    if (!read_gltf_with_assimp(source, model, error)) {
        Error cause = *error;
        return fail(error, "it uses %s: %s", reason, cause.message);
    }
    const json_t *used = json_object_get(root, "extensionsUsed");
    Mentions ignored = {0};
    for (size_t i = 0; i < json_array_size(used); i++) {
        Slice name = gltf_text(json_array_get(used, i));
        if (is_applied(name)) mention(&ignored, name);
    }
    return warn_of(model, &ignored, "export it without Draco for these to be applied", error);
}

static bool read_document(Source *source, Gltf *gltf) {
    const json_t *asset = json_object_get(gltf->root, "asset"),
                 *version = json_object_get(asset, "version");
    /* Version 1 keeps its meshes by name, and need not say that it is version 1. */
    if (json_is_object(json_object_get(gltf->root, "meshes")))
        return hand_to_assimp("glTF 1.0", NULL, source, gltf->model, gltf->error);
    if (!version) return fail(gltf->error, "this is JSON, but not glTF: it has no 'asset.version'");
    if (json_is_string(version) && json_string_value(version)[0] != '2')
        return fail(gltf->error, "this is glTF %.10s, and Carom reads 2",
                    json_string_value(version));
    if (!check_required(gltf->root, gltf->error)) return false;
    gltf->model->editor_is_z_up =
        strstr(gltf_text(json_object_get(asset, "generator")).start, "Blender");
    return needs_draco(gltf->root)
               ? hand_to_assimp(DRACO, gltf->root, source, gltf->model, gltf->error)
               : gltf_add_scene(gltf);
}

bool read_gltf(Source *source, Model *model, Error *error) {
    if (source->bytes.count >= GLB_HEADER_SIZE && !memcmp(source->bytes.items, "glTF\1", 5))
        return hand_to_assimp("glTF 1.0", NULL, source, model, error);
    Gltf gltf = {
        .path = source->path, .bytes_read = source->bytes.count, .model = model, .error = error};
    bool done = open_json(source, &gltf) && read_document(source, &gltf);
    gltf_free(&gltf);
    return done;
}
