/* Quake 3's compiled .bsp. The game collides with the brushes and patches that the compiler kept in
 * it, so those are read, and give the same model as the .map did. Of the triangles that the game
 * draws, only those are taken that no brush or patch stands for: they came from placed models. */
#include "base/table.h"
#include "import/formats.h"
#include "import/quake/quake.h"

typedef enum {
    LUMP_ENTITIES = 0,
    LUMP_SHADERS = 1,
    LUMP_PLANES = 2,
    LUMP_MODELS = 7,
    LUMP_BRUSHES = 8,
    LUMP_SIDES = 9,
    LUMP_VERTICES = 10,
    LUMP_INDICES = 11,
    LUMP_SURFACES = 13,
    LUMP_COUNT = 17
} Lump;

/* The lumps that are read, and the bytes in one of their records. */
static const struct {
    const char *name;
    size_t size;
} RECORDS[LUMP_COUNT] = {
    [LUMP_ENTITIES] = {"entities", 1},   [LUMP_SHADERS] = {"shaders", 72},
    [LUMP_PLANES] = {"planes", 16},      [LUMP_MODELS] = {"models", 40},
    [LUMP_BRUSHES] = {"brushes", 12},    [LUMP_SIDES] = {"brush sides", 8},
    [LUMP_VERTICES] = {"vertices", 44},  [LUMP_INDICES] = {"indices", 4},
    [LUMP_SURFACES] = {"surfaces", 104},
};

/* Where the fields of each record lie, in words of four bytes. A count follows each `FIRST`. */
enum { SHADER_NAME_BYTES = 64, SHADER_SURFACE_FLAGS = 16, SHADER_CONTENTS };
enum { PLANE_DISTANCE = 3 };
enum { MODEL_FIRST_SURFACE = 6, MODEL_FIRST_BRUSH = 8 };
enum { BRUSH_FIRST_SIDE = 0, BRUSH_SHADER = 2 };
enum { SIDE_PLANE, SIDE_SHADER };
enum { DRAWN_SHADER, DRAWN_KIND = 2, DRAWN_FIRST_VERTEX, DRAWN_FIRST_INDEX = 5, DRAWN_WIDTH = 24 };

enum { KIND_PLANAR = 1, KIND_PATCH, KIND_TRIANGLES };
enum { HEADER_BYTES = 8 + 8 * LUMP_COUNT };

/* Entities may share a model, and surfaces their indices. This keeps the work in proportion. */
enum { REUSE_LIMIT = 16 };

/* Consecutive records of one lump. */
typedef struct {
    const char *start;
    size_t count, size;
} Records;

typedef struct {
    Model *model;
    Records lumps[LUMP_COUNT];
    size_t bytes_left;        /* Of REUSE_LIMIT times the file. */
    HashTable solid_textures; /* Those on a brush or a patch. */
    uint32_t entity;          /* The one being read. */
    Vec3 origin;              /* Its own, from which its shapes are measured. */
    ARRAY(BrushPlane) planes;
    ARRAY(Vec3) points;
} Bsp;

static const char *record_at(Records records, size_t number) {
    return records.start + number * records.size;
}

static uint32_t word_at(const char *record, size_t field) {
    return little_endian(record + 4 * field, 4);
}

static Vec3 vector_at(const char *record) {
    return from_quake_axes(vec3(little_endian_float(record), little_endian_float(record + 4),
                                little_endian_float(record + 8)));
}

static bool fail_reference(Lump lump, Error *error) {
    return fail(error, "the file is damaged: it refers to %s that it does not hold",
                RECORDS[lump].name);
}

static const char *find_record(const Bsp *bsp, Lump lump, uint32_t number, Error *error) {
    if (number < bsp->lumps[lump].count) return record_at(bsp->lumps[lump], number);
    fail_reference(lump, error);
    return NULL;
}

static bool find_run(Bsp *bsp, Lump lump, const char *record, size_t field, Records *run,
                     Error *error) {
    Records all = bsp->lumps[lump];
    size_t count = word_at(record, field + 1), first = count ? word_at(record, field) : 0;
    if (first > all.count || count > all.count - first) return fail_reference(lump, error);
    if (count * all.size > bsp->bytes_left)
        return fail(error, "its shapes are used again past the limit of %d times the file's size",
                    REUSE_LIMIT);
    bsp->bytes_left -= count * all.size;
    *run = (Records){record_at(all, first), count, all.size};
    return true;
}

static Slice texture_of(const char *shader) {
    return texture_of_shader((Slice){shader, strnlen(shader, SHADER_NAME_BYTES)});
}

static ShapeFlags flags_of(const char *shader) {
    return (ShapeFlags){word_at(shader, SHADER_CONTENTS), word_at(shader, SHADER_SURFACE_FLAGS)};
}

static bool add_shape_node(Bsp *bsp, NodeRole role, Error *error) {
    ModelNode node = {.parent = bsp->entity, .role = role};
    return model_add_node(bsp->model, slice_of(""), node, error);
}

/* The compiler adds bevels, which are sides with no shader that only touch an edge or a corner.
 * Once rounded they would shave the brush, and open cracks between it and its neighbours. */
static bool is_bevel(const char *shader) {
    return slice_is(texture_of(shader), "noshader");
}

static bool add_plane(Bsp *bsp, const char *side, Slice texture, HashTable *surfaces,
                      Error *error) {
    Model *model = bsp->model;
    const char *plane = find_record(bsp, LUMP_PLANES, word_at(side, SIDE_PLANE), error);
    uint32_t *surface = plane ? table_number_of_name(surfaces, 0, texture, error) : NULL;
    if (!surface ||
        (!*surface && !model_add_surface(model, model_last_node(model), texture, error)))
        return false;
    if (!*surface) *surface = model_last_surface(model);
    Vec3 normal = vector_at(plane);
    double length = vec3_length(normal);
    double distance = little_endian_float(plane + sizeof(float) * PLANE_DISTANCE) / length;
    normal = vec3_scale(normal, 1 / length);
    Vec3 point = vec3_add_scaled(bsp->origin, normal, distance);
    if (!vec3_within_limit(point))
        return fail(error, "the file is damaged: a plane has no direction, or is not finite");
    return ARRAY_PUSH(&bsp->planes, (BrushPlane){normal, point, *surface}) || fail_memory(error);
}

static bool list_planes(Bsp *bsp, Records sides, const char *own_shader, bool with_bevels,
                        Error *error) {
    HashTable surfaces = {0};
    bool done = true;
    bsp->planes.count = 0;
    for (size_t i = 0; done && i < sides.count; i++) {
        const char *side = record_at(sides, i);
        const char *shader = find_record(bsp, LUMP_SHADERS, word_at(side, SIDE_SHADER), error);
        done = shader && ((is_bevel(shader) && !with_bevels) ||
                          add_plane(bsp, side, texture_of(is_bevel(shader) ? own_shader : shader),
                                    &surfaces, error));
    }
    table_free(&surfaces);
    return done;
}

/* Every side's shader exists. The brushes that make a placed model solid have a shader on one side
 * only, and are not drawn: the model's own triangles are. */
static bool is_drawn(const Bsp *bsp, Records sides) {
    size_t textured = 0, drawn = 0;
    for (size_t i = 0; i < sides.count; i++) {
        uint32_t number = word_at(record_at(sides, i), SIDE_SHADER);
        const char *shader = record_at(bsp->lumps[LUMP_SHADERS], number);
        textured += !is_bevel(shader);
        drawn += !is_bevel(shader) && !(flags_of(shader).surface & SURFACE_NOT_DRAWN);
    }
    return drawn > 0 && textured >= 4;
}

static bool note_solid_texture(Bsp *bsp, const char *shader, Error *error) {
    uint32_t *is_solid = table_number_of_name(&bsp->solid_textures, 0, texture_of(shader), error);
    if (is_solid) *is_solid = true;
    return is_solid;
}

static bool add_brush_flags(Bsp *bsp, Records sides, const char *own_shader, Error *error) {
    ShapeFlags flags = {flags_of(own_shader).contents,
                        is_drawn(bsp, sides) ? 0 : SURFACE_NOT_DRAWN};
    for (size_t i = 0; !flags.surface && i < sides.count; i++) {
        uint32_t shader = word_at(record_at(sides, i), SIDE_SHADER);
        if (!note_solid_texture(bsp, record_at(bsp->lumps[LUMP_SHADERS], shader), error))
            return false;
    }
    return model_add_flags(bsp->model, flags, error);
}

static bool add_brush(Bsp *bsp, const char *brush, Error *error) {
    Records sides = {0};
    const char *shader = find_record(bsp, LUMP_SHADERS, word_at(brush, BRUSH_SHADER), error);
    if (!shader || !find_run(bsp, LUMP_SIDES, brush, BRUSH_FIRST_SIDE, &sides, error) ||
        !add_shape_node(bsp, ROLE_BY_NAME, error))
        return false;
    if (sides.count > BRUSH_PLANE_LIMIT)
        return fail(error, "a brush has more than the limit of %d faces", BRUSH_PLANE_LIMIT);
    BrushOutcome outcome = BRUSH_IS_OPEN;
    for (int with_bevels = 0; with_bevels < 2 && outcome == BRUSH_IS_OPEN; with_bevels++)
        if (!list_planes(bsp, sides, shader, with_bevels, error) ||
            !mesh_add_brush(bsp->model->mesh, bsp->planes.items, bsp->planes.count, &outcome,
                            error))
            return false;
    if (outcome == BRUSH_ADDED) return add_brush_flags(bsp, sides, shader, error);
    size_t number = (brush - bsp->lumps[LUMP_BRUSHES].start) / RECORDS[LUMP_BRUSHES].size;
    return model_warn(bsp->model, error, "skipped brush %zu, which %s", number,
                      outcome == BRUSH_IS_OPEN ? "is not closed" : "has no volume");
}

static bool read_points(Bsp *bsp, const char *drawn, Error *error) {
    Records vertices = {0};
    if (!find_run(bsp, LUMP_VERTICES, drawn, DRAWN_FIRST_VERTEX, &vertices, error)) return false;
    bsp->points.count = 0;
    for (size_t i = 0; i < vertices.count; i++) {
        Vec3 point = vec3_add(bsp->origin, vector_at(record_at(vertices, i)));
        if (!vec3_within_limit(point))
            return fail(error, "a vertex is not finite, or lies beyond %g", COORDINATE_LIMIT);
        if (!ARRAY_PUSH(&bsp->points, point)) return fail_memory(error);
    }
    return true;
}

static bool add_patch(Bsp *bsp, const char *drawn, const char *shader, Error *error) {
    if (!read_points(bsp, drawn, error)) return false;
    uint32_t width = word_at(drawn, DRAWN_WIDTH), height = word_at(drawn, DRAWN_WIDTH + 1);
    Patch patch = {bsp->points.items, {width, height}, {1, width}};
    if (!patch_is_valid(&patch) || (size_t)width * height > bsp->points.count)
        return fail(error, "the file is damaged: a patch is %u by %u points", width, height);
    bool is_drawn = !(flags_of(shader).surface & SURFACE_NOT_DRAWN);
    return (!is_drawn || note_solid_texture(bsp, shader, error)) &&
           add_shape_node(bsp, ROLE_BY_NAME, error) &&
           model_add_flags(bsp->model, flags_of(shader), error) &&
           model_add_patch(bsp->model, &patch, texture_of(shader), error);
}

/* The game's fronts are clockwise. */
static bool add_triangles(Bsp *bsp, const char *drawn, const char *shader, Error *error) {
    Mesh *mesh = bsp->model->mesh;
    Records indices = {0};
    if (!read_points(bsp, drawn, error) || !add_shape_node(bsp, ROLE_SCENERY, error) ||
        !model_add_surface(bsp->model, model_last_node(bsp->model), texture_of(shader), error) ||
        !find_run(bsp, LUMP_INDICES, drawn, DRAWN_FIRST_INDEX, &indices, error))
        return false;
    uint32_t first = mesh->vertices.count;
    for (size_t i = 0; i < bsp->points.count; i++)
        if (!mesh_add_vertex(mesh, vec3_scale(bsp->points.items[i], METRES_PER_UNIT), error))
            return false;
    for (size_t i = 0; i + 3 <= indices.count; i += 3) {
        Face face = {.surface = model_last_surface(bsp->model)};
        for (size_t k = 0; k < 3; k++) {
            uint32_t index = word_at(record_at(indices, i), k);
            if (index >= bsp->points.count) return fail_reference(LUMP_VERTICES, error);
            face.corners[2 - k] = first + index;
        }
        if (!mesh_add_face_with_area(mesh, face, error)) return false;
    }
    return true;
}

static bool add_drawn(Bsp *bsp, Records surfaces, bool wants_patches, Error *error) {
    for (size_t i = 0; i < surfaces.count; i++) {
        const char *drawn = record_at(surfaces, i);
        const char *shader = find_record(bsp, LUMP_SHADERS, word_at(drawn, DRAWN_SHADER), error);
        if (!shader) return false;
        uint32_t kind = word_at(drawn, DRAWN_KIND);
        if (wants_patches) {
            if (kind == KIND_PATCH && !add_patch(bsp, drawn, shader, error)) return false;
        } else if (kind == KIND_PLANAR || kind == KIND_TRIANGLES) {
            bool has_shape = table_find_name(&bsp->solid_textures, 0, texture_of(shader));
            if (!has_shape && !add_triangles(bsp, drawn, shader, error)) return false;
        }
    }
    return true;
}

static bool add_model(Bsp *bsp, uint32_t number, Error *error) {
    const char *record = find_record(bsp, LUMP_MODELS, number, error);
    Records brushes = {0}, surfaces = {0};
    if (!record || !find_run(bsp, LUMP_BRUSHES, record, MODEL_FIRST_BRUSH, &brushes, error) ||
        !find_run(bsp, LUMP_SURFACES, record, MODEL_FIRST_SURFACE, &surfaces, error))
        return false;
    for (size_t i = 0; i < brushes.count; i++)
        if (!add_brush(bsp, record_at(brushes, i), error)) return false;
    return add_drawn(bsp, surfaces, true, error) && add_drawn(bsp, surfaces, false, error);
}

static Vec3 origin_in(const char *value) {
    Scanner text = {.at = value, .end = value + strlen(value)};
    Vec3 written = vec3_splat(0);
    for (int axis = 0; axis < 3; axis++) scan_number(&text, &written.axis[axis]);
    return from_quake_axes(written);
}

/* The first entity is the world, which is model 0. Another names its own with "model" "*3". */
static bool add_models(Bsp *bsp, Error *error) {
    const Model *model = bsp->model;
    size_t next = 0, property_count = model->properties.count, node_count = model->nodes.count;
    for (bsp->entity = 1; bsp->entity < node_count; bsp->entity++) {
        unsigned long number = 0;
        bsp->origin = vec3_splat(0);
        for (; next < property_count && model->properties.items[next].node <= bsp->entity; next++) {
            const Property *property = &model->properties.items[next];
            if (!property->key || !property->text || bsp->entity == 1) continue;
            if (!strcmp(property->key, "origin")) bsp->origin = origin_in(property->text);
            if (!strcmp(property->key, "model") && property->text[0] == '*')
                number = strtoul(property->text + 1, NULL, 10);
        }
        if ((number || bsp->entity == 1) && !add_model(bsp, (uint32_t)number, error)) return false;
    }
    return true;
}

static bool add_entities(Bsp *bsp, Error *error) {
    Records lump = bsp->lumps[LUMP_ENTITIES];
    Bytes copy = {0};
    if (!bytes_append(&copy, (Slice){lump.start, lump.count}, error)) return false;
    copy.count = strlen(copy.items);
    Scanner text = scanner_of(&copy);
    Error cause;
    bool done = read_entities(&text, bsp->model, &cause) ||
                fail(error, "on line %zu of its entities: %s", text.line, cause.message);
    ARRAY_FREE(&copy);
    return done;
}

/* Quake Live's and Wolfenstein's version 47 differs only in lumps that are not read. */
static bool check_version(Slice file, Error *error) {
    if (file.length < 8) return fail(error, "the file ends in its header: it has been cut short");
    uint32_t first = word_at(file.start, 0), version = word_at(file.start, 1);
    bool is_ibsp = slice_starts_with(file, "IBSP");
    if (is_ibsp && (version == 46 || version == 47)) return true;
    const char *game = first == 29 || slice_starts_with(file, "BSP2") ? "Quake"
                       : first == 30                                  ? "Half-Life"
                       : is_ibsp && version == 38                     ? "Quake 2"
                       : slice_starts_with(file, "VBSP")              ? "the Source engine"
                                                                      : "another game, if for any";
    return fail(error,
                "only Quake 3's .bsp (IBSP 46) is read, and this is for %s: open the .map that it "
                "was compiled from",
                game);
}

static bool find_lumps(Bsp *bsp, Slice file, Error *error) {
    if (file.length < HEADER_BYTES)
        return fail(error, "the file ends in its header: it has been cut short");
    for (size_t i = 0; i < LUMP_COUNT; i++) {
        size_t length = word_at(file.start, 3 + 2 * i), size = RECORDS[i].size;
        size_t start = length ? word_at(file.start, 2 + 2 * i) : 0;
        if (start > file.length || length > file.length - start)
            return fail(error, "the file ends at byte %zu, within lump %zu: it has been cut short",
                        file.length, i);
        if (!size) continue;
        if (length % size)
            return fail(error, "the file is damaged: its %s are not whole", RECORDS[i].name);
        bsp->lumps[i] = (Records){file.start + start, length / size, size};
    }
    return true;
}

bool read_quake_bsp(Source *source, Model *model, Error *error) {
    Slice file = bytes_slice(&source->bytes);
    Bsp bsp = {.model = model, .bytes_left = REUSE_LIMIT * file.length};
    bool done = check_version(file, error) && find_lumps(&bsp, file, error) &&
                add_entities(&bsp, error) && add_models(&bsp, error) &&
                model_add_note(model, "syntax", slice_of("compiled"), error);
    table_free(&bsp.solid_textures);
    ARRAY_FREE(&bsp.planes);
    ARRAY_FREE(&bsp.points);
    return done;
}
