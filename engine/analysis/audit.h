/* Finding what is wrong with a map's geometry. docs/checking.md explains the method. */
#pragma once

#include "world/query.h"

typedef enum {
    FINDING_LEAK,
    FINDING_INDIRECT_LEAK,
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
    Segment escape; /* A leak's: from inside the map to beyond its bounds. */
    uint32_t count; /* How many triangles a warning stands for. */
} Finding;

typedef ARRAY(Finding) Findings;
typedef ARRAY(Vec3) PointList;

typedef enum {
    PLACE_SPAWN,    /* Inside the map by definition. */
    PLACE_ON_ROUTE, /* A spot on the way from a spawn to a marker, so it is meant to be walked. */
    PLACE_SPOT,     /* A player gets there, but perhaps by way of a hole. */
    PLACE_ITEM,     /* Something that a player is meant to get to. */
    PLACE_LANDMARK, /* Any other entity, such as a light. */
} PlaceRole;

/* What is known of where the map is played. */
typedef struct {
    Vec3 position; /* The feet, except for an item or a landmark. */
    PlaceRole role;
    uint32_t parent;  /* From 1: the earlier place that a player comes from. 0 if there is none. */
    bool is_roofless; /* It belongs to an area that is mostly under the sky. */
    bool is_beyond_opening; /* The audit works this out. Such a place is no part of the map. */
} Place;

typedef struct {
    const CaromId *items; /* In rising order. */
    size_t count;
} BodySet;

typedef struct {
    World *world;
    Place *places;
    size_t place_count;
    double spacing;       /* Of the spots. */
    double player_height; /* So much room is known to be free above a spot. */
    const Box *openings;
    size_t opening_count;
    BodySet doors;    /* They open or break, so they seal nothing. */
    BodySet declared; /* Their designer chose their layers. */

    /* Told how much of a stage is done, from 0 to 1. It must return. */
    void (*progress)(void *context, const char *stage, double share);
    void *context;
} AuditRequest;

/* The caller owns the lists, which start empty. Their order depends on the map alone. */
typedef struct {
    Findings *findings;
    PointList *way_out; /* Of the indirect leak, of which there is at most one. */
    PointList
        *unsearched; /* Those of `audit_floors` that the search for leaks did not come near. */
} AuditResult;

bool audit_world(const AuditRequest *request, const AuditResult *result, Error *error);

/* Spreads points evenly over the floors on the ground layer, buried ones included, and gives the
 * area of them all. */
bool audit_floors(World *world, PointList *points, double *area, Error *error);
