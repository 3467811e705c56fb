/* The timed loops of `make bench`, which compare.lua reaches as `require "loops"`. */
#pragma once

#include "lua/geometry/batch.h"

/* A peer works in floats, and its answer is a whole hit, as Carom's is. */
typedef struct {
    float from[3], move[3];
} PeerRay;

typedef struct {
    float distance; /* Negative for a miss. */
    float normal[3];
    uint32_t triangle;
} PeerHit;

/* A batch's segments, turned into floats before any clock starts, and room for the answers. */
typedef struct {
    size_t count;
    PeerRay *rays;
    PeerHit *hits;
} PeerBatch;

PeerBatch *check_peer_batch(Call call, int index);

/* Each adds to the table on top of the stack. */
void open_carom_loops(lua_State *L);
void open_peer_batch(lua_State *L);
void open_embree(lua_State *L);
void open_bullet_physics(lua_State *L);
