/* Short cuts into a tree. Each XZ square has a node of its own, made of the deepest boxes that
 * cover it and a margin around it, so that a short query skips most of the way down. */
#pragma once

#include "math/float4.h"

/* Zeroed means that there are none. All is in the frame. */
typedef struct {
    Float4 origin, per_step, last; /* As an Occupancy's, with one height. */
    Float4 margin;
    uint32_t first_node, width;
} Entries;

/* The node at which to start for a box of this centre and half size: an entry, or the root. */
static inline uint32_t entry_for(const Entries *entries, Float4 center, Float4 half_size) {
    if (int4_bits(half_size > entries->margin)) return 0;
    Float4 place = float4_max((center - entries->origin) * entries->per_step, float4_splat(0));
    Int4 square = float4_truncated(float4_min(place, entries->last));
    return entries->first_node + (uint32_t)square[2] * entries->width + (uint32_t)square[0];
}
