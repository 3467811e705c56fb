#include "analysis/audit.h"

#include "analysis/leaks.h"
#include "analysis/surfaces.h"
#include "world/groups.h"

#define LEVEL 0.7 /* The least upward part of a floor's normal. */
#define LEAST_AREA_OF_POINT 0.25

enum { FLOOR_POINTS = 8000 };

static double floor_area(const WorldTriangle *face) {
    Vec3 cross = triangle_cross(&face->corners);
    double length = vec3_length(cross);
    return triangle_is_on(face, LAYER_GROUND) && cross.y > LEVEL * length ? length / 2 : 0;
}

static double spread_over_floors(Survey *survey, PointList *points) {
    double total = 0;
    for (size_t i = 0; i < survey->triangles.count; i++)
        total += floor_area(&survey->triangles.items[i]);
    double share = greater(total / FLOOR_POINTS, lesser(LEAST_AREA_OF_POINT, total / 16));
    double owed = share / 2;
    Random random = random_seeded(1);
    for (size_t i = 0; i < survey->triangles.count && share > 0; i++) {
        const Triangle *corners = &survey->triangles.items[i].corners;
        owed += floor_area(&survey->triangles.items[i]);
        while (owed >= share) {
            Vec3 on_side = vec3_lerp(corners->b, corners->c, random_between(&random, 0, 1));
            SURVEY_PUSH(survey, points,
                        vec3_lerp(corners->a, on_side, sqrt(random_between(&random, 0, 1))));
            owed -= share;
        }
    }
    return total;
}

bool audit_floors(World *world, PointList *points, double *area, Error *error) {
    groups_advance(world, SIZE_MAX);
    Survey survey = survey_of(world);
    survey_gather(&survey);
    *area = spread_over_floors(&survey, points);
    ARRAY_FREE(&survey.triangles);
    return !survey.out_of_memory || fail_memory(error);
}

static void list_unsearched(Survey *survey, const Searched *searched, PointList *points) {
    spread_over_floors(survey, points);
    size_t count = points->count;
    Vec3 to_waist = vec3(0, survey->request->player_height / 2, 0);
    points->count = 0;
    for (size_t i = 0; i < count; i++)
        if (!searched_holds(searched, vec3_add(points->items[i], to_waist)))
            points->items[points->count++] = points->items[i];
}

static void mark_places_beyond_openings(const Survey *survey) {
    Place *places = survey->request->places;
    Vec3 to_waist = vec3(0, survey->request->player_height / 2, 0);
    for (size_t i = 0; i < survey->request->place_count; i++) {
        const Place *parent = places[i].parent ? &places[places[i].parent - 1] : NULL;
        places[i].is_beyond_opening =
            parent && (parent->is_beyond_opening ||
                       survey_crosses_opening(survey, vec3_add(parent->position, to_waist),
                                              vec3_add(places[i].position, to_waist)));
    }
}

typedef struct {
    LeakSearch roofed;
    OpenGround *roofless;
} BothSearches;

static void consider_in_both(void *context, const RimLine *line) {
    BothSearches *searches = context;
    leaks_consider(&searches->roofed, line);
    open_ground_consider(searches->roofless, line);
}

bool audit_world(const AuditRequest *request, const AuditResult *result, Error *error) {
    Survey survey = survey_of(request->world);
    survey.request = request;
    survey.findings = result->findings;
    survey_gather(&survey);
    mark_places_beyond_openings(&survey);

    survey.ignoring = (Filter){
        .ignored = request->doors.items, .ignored_count = request->doors.count, .is_sorted = true};
    Searched searched = {interior_explore(&survey), open_ground_new(&survey)};
    BothSearches searches = {{.interior = &searched.interior}, &searched.open_ground};
    if (request->place_count > 0) probe_cracks(&searched, consider_in_both, &searches);
    leaks_report(&searches.roofed, result->way_out);
    survey.ignoring = (Filter){0};
    open_ground_report(&searched.open_ground);

    list_unsearched(&survey, &searched, result->unsearched);
    find_ground_holes(&survey, &searched);
    find_odd_surfaces(&survey);
    interior_free(&searched.interior);
    open_ground_free(&searched.open_ground);
    ARRAY_FREE(&survey.triangles);
    return !survey.out_of_memory || fail_memory(error);
}
