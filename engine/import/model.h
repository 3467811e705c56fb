/* What one file holds, in Carom's axes and units. A reader reports what is there; what names and
 * properties mean is decided in scripts/carom/maps/. */
#pragma once

#include "geometry/mesh.h"
#include "import/bytes.h"

enum {
    NODE_LIMIT = 1000000,
    SURFACE_LIMIT = 2000000,
    PROPERTY_LIMIT = 4000000,
    NESTING_LIMIT = 256
};

/* What a file itself says that a shape is for, as glTF's physics colliders do. */
typedef enum { ROLE_BY_NAME, ROLE_COLLISION, ROLE_SCENERY, ROLE_REGION } NodeRole;

/* An object, an empty, an entity or a brush. */
typedef struct {
    char *name;      /* May be NULL. */
    uint32_t parent; /* An earlier node, or 0. */
    uint32_t line;   /* 0 where unknown. */
    bool is_empty;   /* It stands for a place, and has no shape. */
    NodeRole role;
    Vec3 position; /* Of an empty, or else the pivot of its shape. */
    Vec3 right;    /* Its own X axis, which tells its yaw whichever axis its editor took for up. */
} ModelNode;

typedef enum { VALUE_TEXT, VALUE_REAL, VALUE_INTEGER, VALUE_BOOLEAN, VALUE_TABLE } ValueKind;

/* A table's members follow it, one level deeper. Those of a list have no key. */
typedef struct {
    uint32_t node, depth;
    ValueKind kind;
    char *key, *text;
    double number;
} Property;

typedef ARRAY(char *) Strings;

typedef struct {
    Mesh *mesh;             /* Every triangle. Its surfaces have materials, and no object names. */
    ARRAY(uint32_t) owners; /* The node of each surface. */
    ARRAY(ModelNode) nodes; /* Number 0 is the file itself, and owns surface 0. */
    ARRAY(Property) properties;
    Strings warnings;
    Strings files;        /* Other files that were read, or looked for. */
    const char *encoding; /* Of the names still to be added: see encoding.h. */

    /* The editor shows a point as (x, -z, y) if its Z is up, and then multiplied by the scale. */
    bool editor_is_z_up;
    Vec3 editor_scale;
} Model;

/* Starts from a zeroed model. After this or anything below fails, a model is only fit to free. */
bool model_init(Model *model, Error *error);
void model_free(Model *model);

/* Each appends. The slices are decoded into the item's strings, and an empty name becomes NULL. */
bool model_add_node(Model *model, Slice name, ModelNode node, Error *error);
bool model_add_property(Model *model, Slice key, Slice text, Property property, Error *error);
bool model_add_surface(Model *model, uint32_t node, Slice material, Error *error);
bool model_add_file(Model *model, const char *path, Error *error);

bool model_has_file(const Model *model, const char *path);

/* Only the first few are kept. */
bool model_warn(Model *model, Error *error, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

static inline uint32_t model_last_node(const Model *model) {
    return (uint32_t)model->nodes.count - 1;
}

static inline uint32_t model_last_surface(const Model *model) {
    return (uint32_t)model->owners.count - 1;
}

/* `color` is sRGB, and is clamped. */
void surface_set_color(Surface *surface, Vec3 color);
