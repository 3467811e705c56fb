/* How the formats that Assimp reads differ. */
#pragma once

#include "base/table.h"
#include "import/formats.h"

/* A file on its way to Assimp, and what has been learnt from it that Assimp would not report. */
typedef struct {
    Bytes *file;
    Model *model; /* For warnings. */
    /* A COLLADA node's id gives a number, from 1, among these texts of `key = value` lines. */
    HashTable nodes;
    ARRAY(Slice) property_texts;
} Preparation;

typedef bool Preparer(Preparation *preparation, Error *error);

Preparer prepare_fbx, prepare_collada, prepare_stl, prepare_ply;

typedef struct {
    Preparer *prepare; /* Refuses or mends what Assimp would misread. It runs in the child. */
    /* Gives the designer's name for one of Assimp's, or nothing for one that Assimp made up. It may
     * change the text in place. May be NULL. */
    Slice (*real_name)(char *name);
    bool root_is_designers; /* Otherwise the root node stands for the whole scene. */
    bool has_linear_colors;
    bool is_fbx; /* Assimp only reports its axes and units, and makes nodes of its pivots. */
} Dialect;

/* Everything of Assimp's happens in a child process, including its loading. */
bool read_with_assimp(const Dialect *dialect, Source *source, Model *model, Error *error);

/* For the glTF files that Carom's own reader leaves: version 1, and those compressed with Draco. */
Reader read_gltf_with_assimp;

#define UNAPPLIED_MORPHS "these blend shapes are not applied (glTF would keep them)"
