/* Building a BVH a slice at a time, so that no tick waits for the whole of it. The longest slice is
 * about a tenth of the build, and most are far shorter. */
#pragma once

#include "index/index.h"

typedef struct GradualBuild GradualBuild;

/* The mesh has triangles. NULL when memory runs out. */
GradualBuild *gradual_build_new(Mesh *mesh, const IndexOptions *options);

/* Does one slice, and tells whether the build is over. */
bool gradual_build_advance(GradualBuild *job);

/* Frees the job, which may be NULL. Returns the index, with one reference, or NULL if the build was
 * not over or ran out of memory. */
Index *gradual_build_end(GradualBuild *job);
