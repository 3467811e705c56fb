/* A world under examination: its triangles, and the probes that the searches share. */
#pragma once

#include "analysis/audit.h"
#include "math/random.h"

/* What stands in the way of someone moving about. */
#define SOLID_LAYERS (LAYER_GROUND | LAYER_WALL | LAYER_SHOT)

/* A body's triangle, in the world's coordinates. */
typedef struct {
    Triangle corners;
    const Collider *body;
    uint32_t number;
} WorldTriangle;

typedef struct {
    World *world;
    Box bounds;
    Filter ignoring;    /* Only its list of ignored colliders counts. */
    bool out_of_memory; /* Once it is set, the findings do not count. */

    /* A search for a shot has none of these. */
    const AuditRequest *request;
    ARRAY(WorldTriangle) triangles;
    Findings *findings;
    int threads;
} Survey;

#define SURVEY_PUSH(survey, array, ...) ((survey)->out_of_memory |= !ARRAY_PUSH(array, __VA_ARGS__))

Survey survey_of(World *world);

/* Fills `triangles` and `threads`. */
void survey_gather(Survey *survey);

/* Does the items from `begin` up to `end` with a survey of its own. */
typedef void SurveyTask(Survey *survey, void *context, size_t begin, size_t end);

enum { SURVEY_GRAIN = 64 };

/* Spreads the items over the cores. Each `begin` is a multiple of SURVEY_GRAIN. */
void survey_in_parallel(Survey *survey, size_t count, SurveyTask *task, void *context);

Triangle body_triangle(const Collider *body, uint32_t number);

static inline bool triangle_is_on(const WorldTriangle *triangle, Layers layers) {
    return triangle->body->entry.layers & layers;
}

/* For the bodies on those layers that the survey does not ignore. */
Filter survey_filter(const Survey *survey, Layers layers);

bool survey_raycast(Survey *survey, Layers layers, Vec3 from, Vec3 to, WorldHit *hit);
bool survey_blocked(Survey *survey, Layers layers, Vec3 from, Vec3 to);
bool survey_ball_blocked(Survey *survey, Layers layers, Vec3 from, Vec3 to, double radius);
bool survey_touches(Survey *survey, Layers layers, Vec3 center, double radius);
bool survey_ground(Survey *survey, Layers layers, Vec3 point, WorldHit *hit);

/* Whether a ray from the point leaves the bounds without meeting anything on the shot layer. */
bool survey_escapes(Survey *survey, Vec3 from, Vec3 direction);

void survey_progress(const Survey *survey, const char *stage, size_t done, size_t total);

bool survey_crosses_opening(const Survey *survey, Vec3 from, Vec3 to);

/* Where a ray is clear of the bounds. `direction` is a unit vector. */
Vec3 survey_beyond(const Survey *survey, Vec3 from, Vec3 direction);

/* Solids may abut and overlap, and may lack the face that they stand on. `inner` gets a hit on the
 * inside of the solid. */
bool survey_in_solid(Survey *survey, Layers layers, Vec3 point, WorldHit *inner);

/* A unit vector. Every one is as likely. */
Vec3 random_direction(Random *random);
