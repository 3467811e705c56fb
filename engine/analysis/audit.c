#include "analysis/audit.h"

#include "analysis/leaks.h"
#include "analysis/surfaces.h"

/* A marker may be sunk a little into the floor, so it is tried at the ankle, and at the waist. */
static void check_spawn(Survey *survey, uint32_t spawn) {
    Vec3 feet = survey->request->spawns[spawn];
    Vec3 ankle = vec3_add(feet, vec3(0, 0.1, 0)), waist = vec3_add(feet, vec3(0, 0.9, 0));
    Finding fault = {.kind = FINDING_SPAWN_IN_SOLID, .position = feet, .spawn = spawn};
    WorldHit hit;
    if (survey_in_solid(survey, LAYER_GROUND | LAYER_WALL, ankle, &hit) ||
        survey_in_solid(survey, LAYER_GROUND | LAYER_WALL, waist, &hit)) {
        fault.body = hit.collider;
        fault.triangle = hit.hit.triangle;
    } else {
        if (survey_ground(survey, LAYER_GROUND, ankle, &hit)) return;
        fault.kind = FINDING_SPAWN_WITHOUT_GROUND;
    }
    SURVEY_PUSH(survey, survey->findings, fault);
}

static void announce(const AuditRequest *request, const char *stage) {
    if (request->progress) request->progress(request->context, stage);
}

bool audit_world(const AuditRequest *request, Findings *findings, Error *error) {
    Survey survey = survey_of(request->world);
    survey.request = request;
    survey.findings = findings;
    Reaches reaches = {0};
    survey_gather(&survey);
    announce(request, "exploring from the spawns");
    for (uint32_t spawn = 0; spawn < request->spawn_count; spawn++) {
        check_spawn(&survey, spawn);
        reaches_add(&survey, &reaches, request->spawns[spawn]);
    }
    announce(request, "looking for leaks");
    find_leaks(&survey, &reaches);
    announce(request, "inspecting the surfaces");
    find_ground_holes(&survey, &reaches);
    find_odd_surfaces(&survey);
    reaches_free(&reaches);
    ARRAY_FREE(&survey.facets);
    return !survey.out_of_memory || fail_memory(error);
}
