/* The objects of a .x file that make up its geometry, as they are written: in left-handed axes, and
 * with references not yet followed. */
#pragma once

#include "base/table.h"
#include "import/directx/syntax.h"
#include "import/scene.h"

/* A run of items in one of the arrays below. */
typedef struct {
    size_t first, count;
} XRange;

/* A frame, a mesh, or a frame's reference to either. */
typedef struct {
    enum { X_FRAME, X_MESH, X_PLACEMENT } kind;
    Slice name, guid;
    uint32_t parent; /* Object 0 is the file. */
    uint32_t next;   /* The first object that is not within this one. */
    size_t line;
    Affine matrix;                            /* Of a frame. */
    XRange vertices, faces, materials, bones; /* Of a mesh. */
    size_t cost;                              /* Its triangles and the weights of its bones. */
} XObject;

typedef struct {
    uint32_t corner_count;
    uint32_t material; /* Among its mesh's, though there may be no such material. */
    size_t first_corner;
} XFace;

typedef struct {
    Slice name, guid;
    bool is_reference, has_color;
    Vec3 color;
} XMaterial;

typedef struct {
    uint32_t vertex;
    double weight;
} XWeight;

typedef struct {
    Slice frame;
    Affine offset; /* From the mesh's coordinates to the frame's. */
    XRange weights;
} XBone;

/* The keys of `names`. An object or a material is listed by its name and by its GUID. */
enum { X_NAMES_PLACEABLE, X_NAMES_FRAME, X_NAMES_MATERIAL, X_NAMES_ANY, X_NAMES_BONE };

typedef struct {
    ARRAY(XObject) objects; /* Each comes before those within it. */
    ARRAY(Vec3) vertices;
    ARRAY(XFace) faces;
    ARRAY(uint32_t) corners;
    ARRAY(XMaterial) materials; /* Number 0 stands for none. */
    ARRAY(XBone) bones;
    ARRAY(XWeight) weights;
    HashTable names;
    Mentions patches, progressive_meshes;
} XFile;

/* Fills a zeroed file, which the caller frees in any case. */
bool x_read_objects(XCursor *cursor, XFile *file, Error *error);
void x_file_free(XFile *file);
