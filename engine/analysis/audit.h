/* Finding what is wrong with a map. docs/checking.md explains the method. */
#pragma once

#include "world/query.h"

typedef enum {
    FINDING_LEAK,
    FINDING_SPAWN_IN_SOLID,
    FINDING_SPAWN_WITHOUT_GROUND,
    FINDING_GROUND_FACES_DOWN,
    FINDING_GROUND_HOLE,
    FINDING_DEGENERATE,
    FINDING_DOUBLED,
    FINDING_INVISIBLE_WALL,
    FINDING_SHOOT_THROUGH_WALL,
    FINDING_KINDS,
} FindingKind;

typedef struct {
    FindingKind kind;
    Vec3 position;
    const Collider *body; /* The one to blame, or NULL. */
    uint32_t triangle;
    uint32_t spawn; /* Which one, for the faults of spawns. */
    Segment escape; /* A leak's: from within reach to beyond the bounds. */
    uint32_t count; /* How many triangles a warning stands for. */
} Finding;

typedef ARRAY(Finding) Findings;

typedef struct {
    World *world;
    const Vec3 *spawns; /* At the feet. */
    size_t spawn_count;
    const Box *openings;
    size_t opening_count;

    /* Told of each stage as it begins. It must return. May be NULL. */
    void (*progress)(void *context, const char *stage);
    void *context;
} AuditRequest;

/* Appends to `findings`, in an order that depends on the map alone. */
bool audit_world(const AuditRequest *request, Findings *findings, Error *error);
