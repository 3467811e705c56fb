/* The query methods, bound once for indexes and worlds. This reads the arguments that both share,
 * and a target does the rest. */
#pragma once

#include "index/batch.h"
#include "lua/support/object.h"

typedef enum {
    QUERY_RAYCAST,
    QUERY_RAYCAST_ALL,
    QUERY_BLOCKED,
    QUERY_SWEEP,
    QUERY_GROUND,
    QUERY_OVERLAP_BOX,
    QUERY_OVERLAP_SPHERE,
    QUERY_RAYCAST_BATCH,
    QUERY_GROUND_BATCH,
    QUERY_KINDS
} QueryKind;

/* For QueryTarget's `names`: QUERY_NAMES("world"). */
#define QUERY_NAMES(self)                                                                          \
    {                                                                                              \
        self ":raycast", self ":raycast_all", self ":blocked", self ":sweep", self ":ground",      \
            self ":overlap_box", self ":overlap_sphere", self ":raycast_batch",                    \
            self ":ground_batch"                                                                   \
    }

typedef struct {
    void *self;      /* The object at stack index 1. */
    Options options; /* Its keys have been checked. It also holds the Call. */
} Query;

typedef struct {
    const ObjectType *type;
    const char *names[QUERY_KINDS];
    const char *own_options[4]; /* Ends in NULL. */

    /* Each leaves its answer on top of the stack. */
    void (*raycast)(const Query *query, const Segment *segment);
    void (*raycast_all)(const Query *query, const Segment *segment);
    void (*blocked)(const Query *query, const Segment *segment);
    void (*sweep)(const Query *query, const Sweep *sweep);
    void (*ground)(const Query *query, const Plumb *plumb);
    void (*overlap_box)(const Query *query, Box box);
    void (*overlap_sphere)(const Query *query, const Capsule *sphere);

    /* Fills the batch and returns how many hit. The batch keeps the value that this leaves on top
     * of the stack, and has it on top again when it calls `push_batch_hit`, perhaps much later. */
    size_t (*batch)(const Query *query, Batch *batch, const BatchQuery *request);
    void (*push_batch_hit)(lua_State *L, const Hit *hit, uint64_t owner);
} QueryTarget;

/* Adds the methods to the target's type, which is defined. The native table is on top. */
void define_queries(lua_State *L, const QueryTarget *target);
