/* Assimp reads six of Carom's formats. This is how they differ. */
#pragma once

#include "import/formats.h"

typedef struct {
    /* Refuses or mends what Assimp would misread. It runs in the child. May be NULL. */
    bool (*prepare)(Bytes *file, Error *error);
    /* Gives the designer's name for one of Assimp's, or nothing for one that Assimp made up. It may
     * change the text in place. May be NULL. */
    Slice (*real_name)(char *name);
    bool root_is_designers; /* Otherwise the root node stands for the whole scene. */
    bool has_linear_colors;
    bool has_fbx_settings; /* Axes and units that Assimp only reports, and 3ds Max's properties. */
} Dialect;

/* Everything of Assimp's happens in a child process, including its loading. */
bool read_with_assimp(const Dialect *dialect, Source *source, Model *model, Error *error);
