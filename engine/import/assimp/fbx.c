/* FBX. Assimp does not tell which objects are hidden, are lower levels of detail or are NURBS, so
 * the file's outline is read here first. An object is kept from Assimp by changing the kind of its
 * connection from "OO" to "PP", which Assimp passes over. */
#include "import/assimp/dialect.h"
#include "import/encoding.h"
#include "import/scene.h"

enum { VALUES_KEPT = 7, DEEPEST_RECORD = 3, OLDEST_VERSION = 7100, WIDE_VERSION = 7500 };

/* Assimp places every object as if it inherited in the usual way. */
enum { INHERITS_UNTURNED_SCALE, INHERITS_USUALLY, INHERITS_NO_SCALE };

typedef struct {
    Slice text;
    uint64_t id;
    double number;
} FbxValue;

/* `Key: values { records }` */
typedef struct {
    int depth;
    Slice key;
    FbxValue values[VALUES_KEPT];
    int count;
} FbxRecord;

typedef struct {
    Slice name, kind;
    uint32_t parent;
    bool is_hidden, ignores_parent, has_child, is_lower_detail;
    bool is_scaled, is_stretched, is_turned;
    double inheritance; /* How it takes its parent's scale. */
    bool is_needed;     /* It is shown, or holds an object that is. */
} FbxModel;

typedef struct {
    char *kind;
    uint64_t child, parent;
} FbxConnection;

typedef struct {
    double version;
    FbxRecord object;       /* The last record of depth 1. */
    ARRAY(FbxModel) models; /* Number 0 stands for the scene, and for whatever is no model. */
    HashTable model_numbers, hidden_layers;
    ARRAY(FbxConnection) connections;
    Mentions morphs, holes;
    bool is_out_of_memory;
} FbxOutline;

/* Text has "Model::name", and binary has "name\0\1Model". */
static Slice name_of(const FbxRecord *object) {
    Slice name = object->values[1].text;
    for (size_t i = 0; i + 1 < name.length; i++)
        if (!name.start[i]) return (Slice){name.start, i};
    for (size_t i = 0; i + 1 < name.length; i++)
        if (name.start[i] == ':' && name.start[i + 1] == ':') return slice_after(name, i + 2);
    return name;
}

static bool note_object(FbxOutline *outline, const FbxRecord *record) {
    const FbxValue *values = record->values;
    outline->object = *record;
    if (slice_is(record->key, "fbxversion")) outline->version = values[0].number;
    if (slice_is(record->key, "c") && slice_is(values[0].text, "oo"))
        return ARRAY_PUSH(&outline->connections, (FbxConnection){(char *)values[0].text.start,
                                                                 values[1].id, values[2].id});
    if (!slice_is(record->key, "model")) return true;
    uint32_t *number = table_number(&outline->model_numbers, values[0].id);
    if (number) *number = outline->models.count;
    return number && ARRAY_PUSH(&outline->models,
                                (FbxModel){.name = name_of(record), .kind = values[2].text});
}

/* `P: "name", "type", "label", "flags", numbers` */
static void note_property(FbxModel *model, const FbxRecord *record) {
    Slice name = record->values[0].text;
    Vec3 value = vec3(record->values[4].number, record->values[5].number, record->values[6].number);
    if (slice_is(name, "visibility") || slice_is(name, "show")) model->is_hidden |= value.x == 0;
    if (slice_is(name, "visibility inheritance")) model->ignores_parent = value.x == 0;
    if (slice_is(name, "inherittype")) model->inheritance = value.x;
    if (slice_is(name, "lcl rotation")) model->is_turned = vec3_magnitude(value) > 0.01;
    if (!slice_is(name, "lcl scaling")) return;
    model->is_scaled = vec3_distance(value, vec3_splat(1)) > 0.001;
    model->is_stretched = vec3_distance(value, vec3_splat(value.x)) > 0.001 * fabs(value.x);
}

/* A display layer of Maya's or 3ds Max's hides all the objects that are connected to it. */
static void note_layer_property(FbxOutline *outline, const FbxRecord *record) {
    if (!slice_is(record->values[0].text, "show") || record->values[4].number != 0) return;
    uint32_t *is_hidden = table_number(&outline->hidden_layers, outline->object.values[0].id);
    if (is_hidden) *is_hidden = true;
    outline->is_out_of_memory = !is_hidden;
}

static void note_record(FbxOutline *outline, const FbxRecord *record) {
    if (outline->is_out_of_memory) return;
    if (record->depth == 1) outline->is_out_of_memory = !note_object(outline, record);
    if (slice_is(record->key, "deformpercent") && record->values[0].number != 0)
        mention(&outline->morphs, name_of(&outline->object));
    if (slice_is(record->key, "layerelementhole"))
        mention(&outline->holes, name_of(&outline->object));
    if (record->depth != DEEPEST_RECORD || !slice_is(record->key, "p") || record->count < 5) return;
    if (slice_is(outline->object.key, "model"))
        note_property(&outline->models.items[outline->models.count - 1], record);
    if (slice_is(outline->object.key, "collectionexclusive")) note_layer_property(outline, record);
}

static void add_text_value(FbxRecord *record, Slice text) {
    if (record->count == VALUES_KEPT) return;
    FbxValue *value = &record->values[record->count++];
    *value = (FbxValue){.text = text, .id = strtoull(text.start, NULL, 10)};
    scan_decimal(&(Scanner){text.start, text.start + text.length, 0}, false, &value->number);
}

static void read_text(FbxOutline *outline, const Bytes *file) {
    FbxRecord record = {0};
    int depth = 0;
    for (Scanner text = scanner_of(file); !scan_is_done(&text);) {
        char next = scan_blanks(&text);
        if (ends_line(next) || next == ';') {
            scan_next_line(&text);
        } else if (scan_character(&text, '"')) {
            Slice string = {text.at, strcspn(text.at, "\"")};
            add_text_value(&record, string);
            text.at += string.length + (string.start[string.length] == '"');
        } else if (strchr("{},:", next)) {
            depth += (next == '{') - (next == '}');
            text.at++;
        } else {
            Slice word = scan_word(&text, "{},:;\"");
            if (*text.at != ':') {
                add_text_value(&record, word);
                continue;
            }
            note_record(outline, &record);
            record = (FbxRecord){.depth = depth, .key = word};
        }
    }
    note_record(outline, &record);
}

/* False at an array, which nothing here needs, and at the end. */
static bool take_binary_value(Slice *rest, FbxValue *value) {
    char type = rest->length ? rest->start[0] : 0;
    const char *at = rest->start + 1;
    size_t size = type == 'C' ? 1 : type == 'Y' ? 2 : type == 'L' || type == 'D' ? 8 : 4;
    if (!type || !strchr("CYIFLDS", type) || size >= rest->length) return false;
    value->id = size == 8 ? little_endian_64(at) : little_endian(at, (int)size);
    value->number = type == 'F'   ? little_endian_float(at)
                    : type == 'D' ? little_endian_double(at)
                                  : (double)value->id;
    *rest = slice_after(*rest, 1 + size);
    if (type != 'S') return true;
    if (value->id > rest->length) return false;
    value->text = (Slice){rest->start, value->id};
    *rest = slice_after(*rest, value->id);
    return true;
}

/* A record is its end, the count and the size of its values, its key, those values, and the records
 * within it. Whatever is malformed is left for Assimp to report. */
static void read_binary(FbxOutline *outline, const char *file, size_t at, size_t end, int depth,
                        size_t word) {
    while (depth <= DEEPEST_RECORD && at + 3 * word < end) {
        size_t record_end = little_endian(file + at, 4),
               size = little_endian(file + at + 2 * word, 4);
        FbxRecord record = {.depth = depth,
                            .key = {file + at + 3 * word + 1, (unsigned char)file[at + 3 * word]}};
        size_t values_start = at + 3 * word + 1 + record.key.length;
        if (record_end > end || values_start + size > record_end) return;
        Slice values = {file + values_start, size};
        while (record.count < VALUES_KEPT &&
               take_binary_value(&values, &record.values[record.count]))
            record.count++;
        note_record(outline, &record);
        read_binary(outline, file, values_start + size, record_end, depth + 1, word);
        at = record_end;
    }
}

static void read_outline(FbxOutline *outline, const Bytes *file) {
    enum { VERSION_OFFSET = 23, HEADER_SIZE = 27 };
    if (file->count < HEADER_SIZE || !slice_starts_with(bytes_slice(file), "Kaydara FBX Binary")) {
        read_text(outline, file);
        return;
    }
    outline->version = little_endian(file->items + VERSION_OFFSET, 4);
    read_binary(outline, file->items, HEADER_SIZE, file->count, 0,
                outline->version < WIDE_VERSION ? 4 : 8);
}

static FbxModel *model_with(const FbxOutline *outline, uint64_t id) {
    return &outline->models.items[table_find(&outline->model_numbers, id)];
}

/* The first child of an LOD group is its finest level, and is hidden only by the camera's distance.
 */
static void link_models(FbxOutline *outline) {
    for (size_t i = 0; i < outline->connections.count; i++) {
        FbxModel *child = model_with(outline, outline->connections.items[i].child);
        FbxModel *parent = model_with(outline, outline->connections.items[i].parent);
        if (child == outline->models.items) continue;
        if (table_find(&outline->hidden_layers, outline->connections.items[i].parent))
            child->is_hidden = true;
        if (parent == outline->models.items) continue;
        child->parent = parent - outline->models.items;
        if (slice_is(parent->kind, "lodgroup")) {
            child->is_lower_detail = parent->has_child;
            child->is_hidden = false;
        }
        parent->has_child = true;
    }
}

static bool is_shown(const FbxOutline *outline, const FbxModel *model) {
    bool inherits = true;
    for (int depth = 0; model != outline->models.items && depth <= NESTING_LIMIT; depth++) {
        if (model->is_lower_detail || (inherits && model->is_hidden)) return false;
        inherits &= !model->ignores_parent;
        model = &outline->models.items[model->parent];
    }
    return true;
}

/* A hidden object that holds a shown one loses only its geometry and its materials. An LOD group
 * loses its distances, which Assimp would report as something that it cannot read. */
static void disconnect_unwanted(FbxOutline *outline) {
    FbxModel *models = outline->models.items;
    for (size_t i = 1; i < outline->models.count; i++) {
        if (!is_shown(outline, &models[i])) continue;
        for (size_t up = i; up && !models[up].is_needed; up = models[up].parent)
            models[up].is_needed = true;
    }
    for (size_t i = 0; i < outline->connections.count; i++) {
        const FbxConnection *connection = &outline->connections.items[i];
        const FbxModel *child = model_with(outline, connection->child);
        const FbxModel *parent = model_with(outline, connection->parent);
        bool is_taken = is_shown(outline, parent) && !slice_is(parent->kind, "lodgroup");
        if (child == models ? !is_taken : !child->is_needed) memset(connection->kind, 'P', 2);
    }
}

static bool inherits_oddly(const FbxOutline *outline, const FbxModel *model) {
    const FbxModel *parent = &outline->models.items[model->parent];
    if (!model->is_needed || slice_is(model->kind, "limbnode")) return false;
    if (model->inheritance == INHERITS_NO_SCALE) return parent->is_scaled;
    return model->inheritance == INHERITS_UNTURNED_SCALE && parent->is_stretched &&
           model->is_turned;
}

static bool give_warnings(const FbxOutline *outline, Model *result, Error *error) {
    Mentions hidden = {0}, lower_detail = {0}, surfaces = {0}, curves = {0}, misplaced = {0};
    for (size_t i = 1; i < outline->models.count; i++) {
        const FbxModel *model = &outline->models.items[i];
        if (inherits_oddly(outline, model)) mention(&misplaced, model->name);
        if (model->is_lower_detail)
            mention(&lower_detail, outline->models.items[model->parent].name);
        else if (model->is_hidden && !slice_is(model->kind, "limbnode"))
            mention(&hidden, model->name);
        else if (model->is_needed && slice_is(model->kind, "nurbscurve"))
            mention(&curves, model->name);
        else if (model->is_needed &&
                 (slice_is(model->kind, "nurbssurface") || slice_is(model->kind, "nurbs") ||
                  slice_is(model->kind, "trimnurbssurface") || slice_is(model->kind, "patch")))
            mention(&surfaces, model->name);
    }
    return warn_of(result, &hidden, HIDDEN_OBJECTS, error) &&
           warn_of(result, &lower_detail, LOWER_DETAIL, error) &&
           warn_of(result, &surfaces,
                   "left out the NURBS and patches, which must be converted to polygons", error) &&
           warn_of(result, &curves, "left out the NURBS curves", error) &&
           warn_of(result, &misplaced,
                   "these may have the wrong size until the scale of their parents is frozen",
                   error) &&
           warn_of(result, &outline->holes, "the invisible faces of these are read as solid",
                   error) &&
           warn_of(result, &outline->morphs, UNAPPLIED_MORPHS, error);
}

static bool mend(FbxOutline *outline, Preparation *preparation, Error *error) {
    if (!undo_byte_order_mark(preparation->file, error)) return false;
    if (!ARRAY_PUSH(&outline->models, (FbxModel){0})) return fail_memory(error);
    read_outline(outline, preparation->file);
    if (outline->is_out_of_memory) return fail_memory(error);
    if (outline->version >= 1000 && outline->version < OLDEST_VERSION)
        return fail(error, "this is FBX %.1f, which is too old: export it as FBX 2011 or later",
                    outline->version / 1000);
    link_models(outline);
    disconnect_unwanted(outline);
    return give_warnings(outline, preparation->model, error);
}

bool prepare_fbx(Preparation *preparation, Error *error) {
    FbxOutline outline = {0};
    bool done = mend(&outline, preparation, error);
    ARRAY_FREE(&outline.models);
    ARRAY_FREE(&outline.connections);
    table_free(&outline.model_numbers);
    table_free(&outline.hidden_layers);
    return done;
}

/* Assimp adds a chain of nodes above each one that has pivots. */
static Slice fbx_name(char *name) {
    return slice_of(strstr(name, "$AssimpFbx$") ? "" : name);
}

bool read_fbx(Source *source, Model *model, Error *error) {
    static const Dialect fbx = {prepare_fbx, fbx_name, .is_fbx = true};
    return read_with_assimp(&fbx, source, model, error);
}
