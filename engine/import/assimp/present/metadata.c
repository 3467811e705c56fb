#include "import/assimp/present/metadata.h"

#include "import/scanner.h"

/* Later versions of Assimp have these too. */
enum { METADATA_INT64 = 8, METADATA_UINT32 };

/* False for what is no number. A glTF's integers come as unsigned even where they are negative. */
static bool read_number(const struct aiMetadataEntry *entry, Property *property) {
    const void *data = entry->mData;
    property->kind = VALUE_INTEGER;
    switch (data ? (int)entry->mType : -1) {
    case AI_INT32:
        property->number = *(const int32_t *)data;
        break;
    case METADATA_UINT32:
        property->number = *(const uint32_t *)data;
        break;
    case AI_UINT64:
    case METADATA_INT64:
        property->number = (double)*(const int64_t *)data;
        break;
    case AI_BOOL:
        *property = (Property){.kind = VALUE_BOOLEAN, .number = *(const bool *)data};
        break;
    case AI_FLOAT:
        *property = (Property){.kind = VALUE_REAL, .number = *(const float *)data};
        break;
    case AI_DOUBLE:
        *property = (Property){.kind = VALUE_REAL, .number = *(const double *)data};
        break;
    default:
        return false;
    }
    return true;
}

static bool add(Model *model, Slice key, Slice text, Property property, uint32_t depth,
                Error *error) {
    property.node = model_last_node(model);
    property.depth = depth;
    return model_add_property(model, key, text, property, error);
}

static bool add_entry(Model *model, Slice key, const struct aiMetadataEntry *entry, uint32_t depth,
                      Error *error);

/* The members of a list come without keys, or all with that of the list. */
static bool add_table(Model *model, Slice key, const struct aiMetadata *table, uint32_t depth,
                      Error *error) {
    if (!add(model, key, slice_of(""), (Property){.kind = VALUE_TABLE}, depth, error)) return false;
    for (unsigned i = 0; i < table->mNumProperties; i++) {
        Slice inner = slice_of_assimp(&table->mKeys[i]);
        if (!strcmp(inner.start, key.start)) inner.length = 0;
        if (!add_entry(model, inner, &table->mValues[i], depth + 1, error)) return false;
    }
    return true;
}

static bool add_vector(Model *model, Slice key, const struct aiVector3D *vector, uint32_t depth,
                       Error *error) {
    const double parts[] = {vector->x, vector->y, vector->z};
    bool done = add(model, key, slice_of(""), (Property){.kind = VALUE_TABLE}, depth, error);
    for (size_t i = 0; done && i < COUNT_OF(parts); i++)
        done = add(model, slice_of(""), slice_of(""),
                   (Property){.kind = VALUE_REAL, .number = parts[i]}, depth + 1, error);
    return done;
}

static bool add_entry(Model *model, Slice key, const struct aiMetadataEntry *entry, uint32_t depth,
                      Error *error) {
    if (depth + 1 >= NESTING_LIMIT)
        return fail(error, "properties nest deeper than the limit of %d", NESTING_LIMIT);
    Property number = {0};
    if (read_number(entry, &number)) return add(model, key, slice_of(""), number, depth, error);
    if (!entry->mData) return true;
    if (entry->mType == AI_AIMETADATA) return add_table(model, key, entry->mData, depth, error);
    if (entry->mType == AI_AIVECTOR3D) return add_vector(model, key, entry->mData, depth, error);
    return entry->mType != AI_AISTRING || add(model, key, slice_of_assimp(entry->mData),
                                              (Property){.kind = VALUE_TEXT}, depth, error);
}

/* A text FBX spells the ends of lines out. */
bool add_max_properties(Model *model, Slice lines, Error *error) {
    Bytes copy = {0};
    if (!bytes_append(&copy, lines, error)) return false;
    for (char *at = copy.items; (at = strstr(at, "&cr;"));) memset(at, '\n', 4);
    for (char *at = copy.items; (at = strstr(at, "&lf;"));) memset(at, '\n', 4);
    bool done = true;
    for (Scanner text = scanner_of(&copy); done && !scan_is_done(&text); scan_next_line(&text)) {
        Slice key = scan_word(&text, "=");
        if (key.length && scan_character(&text, '='))
            done =
                add(model, key, scan_rest_of_line(&text), (Property){.kind = VALUE_TEXT}, 0, error);
    }
    ARRAY_FREE(&copy);
    return done;
}

Slice metadata_text(const struct aiMetadata *metadata, const char *key) {
    for (unsigned i = 0; metadata && i < metadata->mNumProperties; i++)
        if (!strcmp(metadata->mKeys[i].data, key) && metadata->mValues[i].mType == AI_AISTRING)
            return slice_of_assimp(metadata->mValues[i].mData);
    return slice_of("");
}

static bool is_fbx_bookkeeping(Slice key) {
    static const char *const keys[] = {
        "isnull",       "defaultattributeindex", "inherittype", "rotationactive",      "scalingmax",
        "currentuvset", "filmboxtypeid",         "maxhandle",   "lockinfluenceweights"};
    for (size_t i = 0; i < COUNT_OF(keys); i++)
        if (slice_is(key, keys[i])) return true;
    return false;
}

bool add_custom_properties(Model *model, const struct aiMetadata *metadata, bool is_fbx,
                           Error *error) {
    bool done = true;
    for (unsigned i = 0; done && metadata && i < metadata->mNumProperties; i++) {
        Slice key = slice_of_assimp(&metadata->mKeys[i]);
        const struct aiMetadataEntry *entry = &metadata->mValues[i];
        if (is_fbx && slice_is(key, "userproperties") && entry->mType == AI_AISTRING)
            done = add_max_properties(model, slice_of_assimp(entry->mData), error);
        else if (key.length && !slice_starts_with(key, "Collada_") &&
                 !(is_fbx && is_fbx_bookkeeping(key)))
            done = add_entry(model, key, entry, 0, error);
    }
    return done;
}

static double setting(const struct aiMetadata *metadata, const char *key, double fallback) {
    Property found;
    for (unsigned i = 0; metadata && i < metadata->mNumProperties; i++)
        if (!strcmp(metadata->mKeys[i].data, key) && read_number(&metadata->mValues[i], &found))
            return found.number;
    return fallback;
}

/* The front axis is left alone: editors disagree about what it means, and it only turns the map. */
Affine fbx_conversion(const struct aiScene *scene) {
    enum { CENTIMETRES_PER_METRE = 100 };
    double up = setting(scene->mMetaData, "UpAxis", 1);
    double sign = setting(scene->mMetaData, "UpAxisSign", 1) < 0 ? -1 : 1;
    Vec3 angles = up == 2   ? vec3(-90 * sign, 0, 0)
                  : up == 0 ? vec3(0, 0, 90 * sign)
                            : vec3(90 - 90 * sign, 0, 0);
    double unit = setting(scene->mMetaData, "UnitScaleFactor", 1) / CENTIMETRES_PER_METRE;
    return affine_from_parts(vec3_splat(unit), angles, vec3_splat(0));
}
