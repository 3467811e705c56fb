/* One audit under way: the map's triangles, and the probes that all of its stages use. */
#pragma once

#include "analysis/audit.h"
#include "math/random.h"

/* What stands in the way of someone moving about. */
#define SOLID_LAYERS (LAYER_GROUND | LAYER_WALL | LAYER_SHOT)

/* A body's triangle, in the world's coordinates. */
typedef struct {
    Triangle triangle;
    const Collider *body;
    uint32_t number;
} Facet;

typedef struct {
    World *world;
    Box bounds;
    Filter ignoring;    /* Only its list of ignored colliders counts. */
    bool out_of_memory; /* Once it is set, the findings do not count. */

    /* A search for a shot has none of these. */
    const AuditRequest *request;
    ARRAY(Facet) facets;
    Findings *findings;
} Survey;

#define SURVEY_PUSH(survey, array, ...) ((survey)->out_of_memory |= !ARRAY_PUSH(array, __VA_ARGS__))

Survey survey_of(World *world);

/* Fills `facets`. */
void survey_gather(Survey *survey);

Triangle body_triangle(const Collider *body, uint32_t number);

static inline bool facet_is_on(const Facet *facet, Layers layers) {
    return facet->body->entry.layers & layers;
}

bool survey_raycast(Survey *survey, Layers layers, Vec3 from, Vec3 to, WorldHit *hit);
bool survey_blocked(Survey *survey, Layers layers, Vec3 from, Vec3 to);
bool survey_ball_blocked(Survey *survey, Layers layers, Vec3 from, Vec3 to, double radius);
bool survey_touches(Survey *survey, Layers layers, Vec3 center, double radius);
bool survey_ground(Survey *survey, Layers layers, Vec3 point, WorldHit *hit);

bool survey_crosses_opening(const Survey *survey, Vec3 from, Vec3 to);

/* Where a ray is clear of the bounds. `direction` is a unit vector. */
Vec3 survey_beyond(const Survey *survey, Vec3 from, Vec3 direction);

/* Solids may abut and overlap, and may lack the face that they stand on. `inner` gets a hit on the
 * inside of the solid. */
bool survey_in_solid(Survey *survey, Layers layers, Vec3 point, WorldHit *inner);

/* A unit vector. Every one is as likely. */
Vec3 random_direction(Random *random);
