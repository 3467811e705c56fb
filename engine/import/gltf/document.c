#include "import/gltf/document.h"

#include "import/formats.h"
#include "import/names.h"
#include "os/files.h"

enum { TYPE_INT8 = 5120, TYPE_UINT8, TYPE_INT16, TYPE_UINT16, TYPE_UINT32 = 5125, TYPE_FLOAT32 };

/* A sparse accessor may be nearly all zeros that the file does not hold. Together they may take
 * this many bytes for each byte that was read. */
enum { FILLED_BYTES_PER_BYTE = 1000 };

void gltf_free(Gltf *gltf) {
    json_decref(gltf->root);
    for (size_t i = 0; i < gltf->blocks.count; i++) ARRAY_FREE(&gltf->blocks.items[i]);
    ARRAY_FREE(&gltf->blocks);
    table_free(&gltf->block_numbers);
}

static bool is_size(const json_t *value) {
    double number = json_number_value(value);
    return json_is_number(value) && number >= 0 && number <= UINT32_MAX && number == floor(number);
}

json_t *gltf_item_of(Gltf *gltf, const json_t *holder, const char *list, const json_t *index) {
    if (!is_size(index)) {
        fail(gltf->error, "a reference to one of the '%s' is missing, or is no index", list);
        return NULL;
    }
    json_t *item = json_array_get(json_object_get(holder, list), gltf_index(index));
    if (json_is_object(item)) return item;
    fail(gltf->error, "it refers to %s[%zu], which it does not define", list, gltf_index(index));
    return NULL;
}

bool gltf_size(Gltf *gltf, const json_t *object, const char *key, size_t *value) {
    const json_t *given = json_object_get(object, key);
    if (given && !is_size(given))
        return fail(gltf->error, "'%s' must be a whole number from 0 to %u", key, UINT32_MAX);
    if (given) *value = gltf_index(given);
    return true;
}

bool gltf_numbers(Gltf *gltf, const json_t *object, const char *key, double *values, size_t count) {
    const json_t *given = json_object_get(object, key);
    for (size_t i = 0; given && i < count; i++) {
        const json_t *number = count == 1 ? given : json_array_get(given, i);
        if (!json_is_number(number))
            return fail(gltf->error, "'%s' must hold %zu number%s", key, count,
                        count > 1 ? "s" : "");
        values[i] = json_number_value(number);
    }
    return true;
}

/* The block with that key, which is new if it has no items yet. NULL on failure. */
static Bytes *block_for(Gltf *gltf, uint64_t key, Slice name) {
    uint32_t *number = table_number_of_name(&gltf->block_numbers, key, name, gltf->error);
    if (!number) return NULL;
    if (!*number && !ARRAY_PUSH(&gltf->blocks, (Bytes){0})) {
        fail_memory(gltf->error);
        return NULL;
    }
    if (!*number) *number = gltf->blocks.count;
    return &gltf->blocks.items[*number - 1];
}

static int base64_value(char c) {
    return c >= 'A' && c <= 'Z'   ? c - 'A'
           : c >= 'a' && c <= 'z' ? c - 'a' + 26
           : is_digit(c)          ? c - '0' + 52
           : c == '+' || c == '-' ? 62
           : c == '/' || c == '_' ? 63
                                  : -1;
}

static bool decode_data_uri(Slice uri, Bytes *bytes, Error *error) {
    const char *start = strstr(uri.start, ";base64,");
    if (!start) return fail(error, "the 'data:' URI of a buffer is not in base64");
    if (!ARRAY_RESERVE(bytes, uri.length)) return fail_memory(error);
    unsigned bits = 0, bit_count = 0;
    for (const char *at = start + strlen(";base64,"); *at && *at != '='; at++) {
        int value = base64_value(*at);
        if (value < 0 && (is_blank(*at) || ends_line(*at))) continue;
        if (value < 0) return fail(error, "the 'data:' URI of a buffer holds '%c'", *at);
        bits = (bits << 6 | value) & 0xffff;
        bit_count += 6;
        if (bit_count >= 8) bytes->items[bytes->count++] = (char)(bits >> (bit_count -= 8));
    }
    return true;
}

static bool read_beside(Gltf *gltf, Slice uri, bool is_escaped, Bytes *bytes) {
    Slice folder = {gltf->path, path_folder_length(gltf->path)};
    Bytes path = {0};
    Error cause;
    bool done = bytes_append(&path, folder, &cause) && bytes_append(&path, uri, &cause);
    if (done && is_escaped) unescape_uri(path.items + folder.length);
    done = done && bytes_read_file(bytes, path.items, MESH_FILE_SIZE_LIMIT, &cause) &&
           model_add_file(gltf->model, path.items, &cause);
    ARRAY_FREE(&path);
    gltf->bytes_read += bytes->count;
    return done ||
           fail(gltf->error, "cannot read its buffer '%.200s': %s", uri.start, cause.message);
}

/* Some exporters do not escape a file's name, so "100%25.bin" can mean two things. */
static bool load_buffer(Gltf *gltf, const json_t *index, Slice *contents) {
    const json_t *buffer = gltf_item(gltf, "buffers", index);
    size_t declared = 0;
    if (!buffer || !gltf_size(gltf, buffer, "byteLength", &declared)) return false;
    Slice uri = gltf_text(json_object_get(buffer, "uri"));
    *contents = gltf->binary_chunk;
    if (uri.length) {
        bool is_data = slice_starts_with(uri, "data:");
        Bytes *block = is_data ? block_for(gltf, gltf_index(index), slice_of("buffer"))
                               : block_for(gltf, UINT64_MAX, uri);
        if (!block) return false;
        if (!block->items && !(is_data ? decode_data_uri(uri, block, gltf->error)
                                       : read_beside(gltf, uri, true, block) ||
                                             read_beside(gltf, uri, false, block)))
            return false;
        *contents = bytes_slice(block);
    }
    return contents->length >= declared ||
           fail(gltf->error,
                "buffers[%zu] ('%.*s') has %zu of its %zu bytes: it may have been cut short",
                gltf_index(index), EXCERPT(uri), contents->length, declared);
}

static size_t component_size(int type) {
    return type == TYPE_INT8 || type == TYPE_UINT8       ? 1
           : type == TYPE_INT16 || type == TYPE_UINT16   ? 2
           : type == TYPE_UINT32 || type == TYPE_FLOAT32 ? 4
                                                         : 0;
}

static size_t element_size(const GltfAccessor *accessor) {
    return accessor->width * component_size(accessor->component_type);
}

static bool read_component_type(Gltf *gltf, const json_t *object, GltfAccessor *accessor) {
    size_t type = 0;
    if (!gltf_size(gltf, object, "componentType", &type)) return false;
    accessor->component_type = type <= TYPE_FLOAT32 ? (int)type : 0;
    return component_size(accessor->component_type) ||
           fail(gltf->error, "an accessor has the unknown componentType %zu", type);
}

/* Finds the data and the stride of an accessor, by the `bufferView` and `byteOffset` of `object`.
 */
static bool locate(Gltf *gltf, const json_t *object, GltfAccessor *accessor) {
    const json_t *index = json_object_get(object, "bufferView");
    const json_t *view = gltf_item(gltf, "bufferViews", index);
    size_t start = 0, length = 0, offset = 0, stride = 0, size = element_size(accessor);
    Slice buffer;
    if (!view || !gltf_size(gltf, view, "byteOffset", &start) ||
        !gltf_size(gltf, view, "byteLength", &length) ||
        !gltf_size(gltf, view, "byteStride", &stride) ||
        !gltf_size(gltf, object, "byteOffset", &offset) ||
        !load_buffer(gltf, json_object_get(view, "buffer"), &buffer))
        return false;
    if ((uint64_t)start + length > buffer.length)
        return fail(gltf->error, "bufferViews[%zu] reaches past the end of its buffer",
                    gltf_index(index));
    accessor->stride = stride ? stride : size;
    if (accessor->count &&
        offset + (uint64_t)accessor->stride * (accessor->count - 1) + size > length)
        return fail(gltf->error,
                    "an accessor declares %zu elements, more than bufferViews[%zu] holds",
                    accessor->count, gltf_index(index));
    accessor->data = accessor->count ? buffer.start + start + offset : "";
    return true;
}

static bool apply_sparse(Gltf *gltf, const json_t *sparse, const GltfAccessor *whole, char *data) {
    GltfAccessor places = {.width = 1}, values = *whole;
    const json_t *indices = json_object_get(sparse, "indices");
    if (!gltf_size(gltf, sparse, "count", &places.count)) return false;
    values.count = places.count;
    if (places.count > whole->count)
        return fail(gltf->error, "a sparse accessor replaces more elements than it has");
    if (!read_component_type(gltf, indices, &places) || !locate(gltf, indices, &places) ||
        !locate(gltf, json_object_get(sparse, "values"), &values))
        return false;
    size_t size = element_size(whole);
    for (size_t i = 0; i < places.count; i++) {
        double place = 0;
        gltf_read(&places, i, &place);
        if (!(place >= 0 && place < (double)whole->count))
            return fail(gltf->error, "a sparse accessor replaces element %.0f, but has only %zu",
                        place, whole->count);
        memcpy(data + (size_t)place * size, values.data + i * values.stride, size);
    }
    return true;
}

/* Gives an accessor data of its own: zeros or a copy of what it had, with any sparse changes. */
static bool fill(Gltf *gltf, size_t index, const json_t *sparse, GltfAccessor *accessor) {
    Bytes *block = block_for(gltf, index, slice_of("accessor"));
    if (!block) return false;
    size_t size = element_size(accessor);
    char *data = block->items;
    if (!data) {
        gltf->bytes_filled += size * accessor->count;
        if (gltf->bytes_filled > FILLED_BYTES_PER_BYTE * gltf->bytes_read)
            return fail(gltf->error, "its sparse accessors pass the limit of %d times its size",
                        FILLED_BYTES_PER_BYTE);
        data = block->items = calloc(accessor->count * size + 1, 1);
        if (!data) return fail_memory(gltf->error);
        for (size_t i = 0; accessor->data && i < accessor->count; i++)
            memcpy(data + i * size, accessor->data + i * accessor->stride, size);
        if (sparse && !apply_sparse(gltf, sparse, accessor, data)) return false;
    }
    accessor->data = data;
    accessor->stride = size;
    return true;
}

bool gltf_open_accessor(Gltf *gltf, const json_t *index, int width, size_t least_count,
                        GltfAccessor *accessor) {
    static const char *const types[] = {[1] = "SCALAR", [3] = "VEC3", [4] = "VEC4", [16] = "MAT4"};
    const json_t *object = gltf_item(gltf, "accessors", index);
    *accessor = (GltfAccessor){
        .width = width, .is_normalized = json_is_true(json_object_get(object, "normalized"))};
    if (!object || !read_component_type(gltf, object, accessor) ||
        !gltf_size(gltf, object, "count", &accessor->count))
        return false;
    if (!slice_equal(gltf_text(json_object_get(object, "type")), slice_of(types[width])))
        return fail(gltf->error, "accessors[%zu] must have the type %s", gltf_index(index),
                    types[width]);
    if (accessor->count < least_count)
        return fail(gltf->error, "accessors[%zu] has %zu elements, where %zu are needed",
                    gltf_index(index), accessor->count, least_count);
    if (json_object_get(object, "bufferView") && !locate(gltf, object, accessor)) return false;
    const json_t *sparse = json_object_get(object, "sparse");
    return (accessor->data && !sparse) || fill(gltf, gltf_index(index), sparse, accessor);
}

static double read_integer(const GltfAccessor *accessor, const char *at, int size) {
    bool is_signed =
        accessor->component_type == TYPE_INT8 || accessor->component_type == TYPE_INT16;
    double value = little_endian(at, size), range = (double)((uint64_t)1 << 8 * size);
    if (is_signed && value >= range / 2) value -= range;
    if (!accessor->is_normalized) return value;
    return greater(value / ((is_signed ? range / 2 : range) - 1), -1);
}

void gltf_read(const GltfAccessor *accessor, size_t element, double *values) {
    const char *at = accessor->data + element * accessor->stride;
    int size = (int)component_size(accessor->component_type);
    for (int i = 0; i < accessor->width; i++, at += size)
        values[i] = accessor->component_type == TYPE_FLOAT32 ? little_endian_float(at)
                                                             : read_integer(accessor, at, size);
}
