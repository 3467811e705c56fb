#include "analysis/interior.h"

#include "math/elementary.h"

#define SMALLEST_PATCH 0.5
#define STAND_OFF 0.1
#define MOST_CHANCE_INSIDE 0.6

/* Of the shots from an eye, the share that may leave the map at once or after one bounce. */
#define GLARE_OF_CLOSED_ROOM 0.02
#define GLARE_NEAR_A_HOLE 0.2
#define GLARE_OF_THE_VOID 0.6

enum { PATCH_BUDGET = 100000, SWEEPS = 40, EYES_OF_A_SPAWN = 4, WAVE_SIZE = 2048 };

/* Keeps the patches' borders off the round coordinates that walls tend to have. */
static const Vec3 GRID_ORIGIN = {{0.2137, 0.2291, 0.2719}};

static int main_axis(Vec3 v) {
    Vec3 size = vec3_abs(v);
    return size.x > size.y && size.x > size.z ? 0 : size.y > size.z ? 1 : 2;
}

/* A patch is thin and faces one way, so that the two sides of a wall never share one. */
static uint64_t patch_key(const Interior *interior, Vec3 point, Vec3 normal) {
    int facing = main_axis(normal);
    uint64_t key = 2 * (uint64_t)facing + (normal.axis[facing] > 0);
    for (int axis = 0; axis < 3; axis++) {
        double size = interior->patch_size / (axis == facing ? 2 : 1);
        double cell = floor((point.axis[axis] - GRID_ORIGIN.axis[axis]) / size);
        key = hash_integer(key, (uint64_t)(int64_t)cell);
    }
    return key;
}

const Viewpoint *interior_view_at(const Interior *interior, Vec3 point, Vec3 normal) {
    uint32_t number = table_find(&interior->patches, patch_key(interior, point, normal));
    return number ? &interior->views.items[number - 1] : NULL;
}

/* The `number`th of `count` directions that lie evenly on a spiral round the sphere. */
static Vec3 spiral_direction(int number, int count, double turn_deg) {
    double rise = 1 - (2 * number + 1.0) / count, level = sqrt(1 - rise * rise);
    double yaw = turn_deg + 137.5 * number;
    return vec3(level * cos_deg(yaw), rise, level * sin_deg(yaw));
}

/* A unit normal plus a random unit vector leaves a surface as light leaves a matt one. */
Vec3 interior_ray(const Interior *interior, size_t view, int ray) {
    Random random = random_seeded(view * VIEW_RAYS + (size_t)ray);
    Vec3 normal = vec3_scale(interior->views.items[view].normal, 1.001);
    return vec3_normalized(vec3_add(normal, random_direction(&random)));
}

/* Where a ray ends. */
typedef struct {
    uint32_t target; /* RAY_ESCAPED, RAY_IGNORED, or 0 if it landed. */
    uint64_t patch;
    Vec3 position, normal; /* For a viewpoint there. */
} Landing;

/* What lies beyond an opening is no part of the map. A viewpoint lies on the ray that found it, so
 * it cannot be on the wrong side of anything. */
static Landing trace(const Interior *interior, Survey *survey, Vec3 from, Vec3 direction) {
    Vec3 end = survey_beyond(survey, from, direction);
    WorldHit first;
    bool is_stopped = survey_raycast(survey, LAYER_SHOT, from, end, &first);
    if (survey_crosses_opening(survey, from, is_stopped ? first.hit.point : end))
        return (Landing){.target = RAY_IGNORED};
    if (!is_stopped) return (Landing){.target = RAY_ESCAPED};
    const Hit *hit = &first.hit;
    return (Landing){0, patch_key(interior, hit->point, hit->normal),
                     vec3_add_scaled(hit->point, direction, -lesser(STAND_OFF, hit->distance / 2)),
                     hit->normal};
}

/* The viewpoint of the patch that a ray landed on. A patch that is new gets one. */
static uint32_t discover(Interior *interior, Landing landing) {
    if (landing.target) return landing.target;
    Survey *survey = interior->survey;
    uint32_t *number = table_number(&interior->patches, landing.patch);
    survey->out_of_memory |= !number;
    Viewpoint view = {.position = landing.position, .normal = landing.normal};
    if (number && !*number && !SURVEY_PUSH(survey, &interior->views, view))
        *number = (uint32_t)interior->views.count;
    return survey->out_of_memory ? RAY_IGNORED : *number - 1;
}

/* As discover, but a ray that lands on a new patch is ignored. */
static uint32_t recognize(const Interior *interior, Vec3 from, Vec3 direction) {
    Landing landing = trace(interior, interior->survey, from, direction);
    if (landing.target) return landing.target;
    uint32_t number = table_find(&interior->patches, landing.patch);
    return number ? number - 1 : RAY_IGNORED;
}

/* Viewpoints whose rays are traced together. */
typedef struct {
    const Interior *interior;
    size_t first;
    Landing *landings;
} Wave;

static void trace_wave(Survey *survey, void *context, size_t begin, size_t end) {
    const Wave *wave = context;
    for (size_t i = begin * VIEW_RAYS; i < end * VIEW_RAYS; i++) {
        size_t view = wave->first + i / VIEW_RAYS;
        Vec3 direction = interior_ray(wave->interior, view, (int)(i % VIEW_RAYS));
        wave->landings[i] =
            trace(wave->interior, survey, wave->interior->views.items[view].position, direction);
    }
}

/* Traces every viewpoint's rays, those of the viewpoints that they add included. */
static void flood(Interior *interior) {
    Survey *survey = interior->survey;
    Wave wave = {interior, 0, malloc(sizeof *wave.landings * WAVE_SIZE * VIEW_RAYS)};
    survey->out_of_memory |= !wave.landings;
    while (wave.landings && wave.first < interior->views.count && !survey->out_of_memory) {
        survey_progress(survey, "following shots", wave.first, interior->views.count);
        size_t count = interior->views.count - wave.first;
        if (count > WAVE_SIZE) count = WAVE_SIZE;
        survey_in_parallel(survey, count, trace_wave, &wave);
        for (size_t i = 0; i < count * VIEW_RAYS; i++) {
            uint32_t target = discover(interior, wave.landings[i]);
            interior->views.items[wave.first + i / VIEW_RAYS].targets[i % VIEW_RAYS] = target;
        }
        wave.first += count;
    }
    free(wave.landings);
}

/* What is known of a place. */
typedef struct {
    uint32_t eye;         /* RAY_IGNORED if it has none. */
    double glare_allowed; /* At the places that it leads to. 0 if it may be outside. */
} Visit;

static uint32_t add_eye(Interior *interior, Vec3 position) {
    if (SURVEY_PUSH(interior->survey, &interior->views, (Viewpoint){.position = position}))
        return RAY_IGNORED;
    return (uint32_t)interior->views.count - 1;
}

/* Above the feet, but under any low ceiling. */
static Vec3 eye_above(Survey *survey, Vec3 feet) {
    double height = survey->request->player_height;
    Vec3 ankle = vec3_add(feet, vec3(0, 0.2 * height, 0));
    Vec3 eye = vec3_add(feet, vec3(0, 0.75 * height, 0));
    WorldHit hit;
    bool is_low = survey_raycast(survey, SOLID_LAYERS, ankle, eye, &hit) && hit.hit.front;
    return is_low ? vec3_lerp(ankle, hit.hit.point, 0.5) : eye;
}

/* Spots on one patch of floor share an eye. */
static Visit enter_place(Interior *interior, const Place *place, HashTable *eyes) {
    Survey *survey = interior->survey;
    Visit visit = {RAY_IGNORED, 0};
    if (place->is_roofless || place->is_beyond_opening || place->role == PLACE_LANDMARK)
        return visit;
    Vec3 eye = place->role == PLACE_ITEM ? place->position : eye_above(survey, place->position);
    uint32_t *shared = table_number(eyes, patch_key(interior, eye, vec3(0, 1, 0)));
    survey->out_of_memory |= !shared;
    if (!shared) return visit;
    if (!*shared || place->role == PLACE_SPAWN || place->role == PLACE_ITEM)
        *shared = add_eye(interior, eye) + 1;
    visit.eye = *shared - 1;
    return visit;
}

static double mean_of_targets(const Viewpoint *view, const Viewpoint *views) {
    double sum = 0;
    for (int ray = 0; ray < VIEW_RAYS; ray++) {
        uint32_t target = view->targets[ray];
        if (target == RAY_ESCAPED)
            sum += 1;
        else if (target != RAY_IGNORED && !views[target].is_anchor)
            sum += views[target].escape_chance;
    }
    return sum / VIEW_RAYS;
}

/* The share of the shots from an eye that leave the map at once or after one bounce. */
static double glare_at(const Interior *interior, uint32_t eye) {
    int escapes = 0;
    for (int ray = 0; ray < VIEW_RAYS; ray++) {
        uint32_t target = interior->views.items[eye].targets[ray];
        if (target == RAY_IGNORED) continue;
        for (int next = 0; next < VIEW_RAYS; next++)
            escapes +=
                target == RAY_ESCAPED || interior->views.items[target].targets[next] == RAY_ESCAPED;
    }
    return (double)escapes / (VIEW_RAYS * VIEW_RAYS);
}

/* A player may have walked out through a hole, and nothing that is seen from there counts. Such a
 * walk shows as more glare than there was at the last place that is certain to be inside. */
static void judge_place(const Interior *interior, const Place *place, Visit *all, size_t i) {
    double glare = glare_at(interior, all[i].eye);
    if (place->role == PLACE_SPAWN || place->role == PLACE_ON_ROUTE) {
        all[i].glare_allowed = glare + GLARE_NEAR_A_HOLE;
    } else {
        double allowed =
            place->parent ? all[place->parent - 1].glare_allowed : GLARE_OF_CLOSED_ROOM;
        all[i].glare_allowed = glare < allowed ? allowed : 0;
    }
}

static void anchor(Interior *interior, uint32_t view) {
    if (view < RAY_IGNORED) interior->views.items[view].is_anchor = true;
}

/* Anchors what a marker sees close by. */
static void anchor_around(Interior *interior, Vec3 position, double range) {
    uint32_t eye = add_eye(interior, position);
    if (eye == RAY_IGNORED) return;
    Viewpoint *views = interior->views.items;
    for (int ray = 0; ray < VIEW_RAYS; ray++)
        views[eye].targets[ray] = recognize(interior, position, interior_ray(interior, eye, ray));
    if (glare_at(interior, eye) >= GLARE_OF_THE_VOID) return;
    for (int ray = 0; ray < VIEW_RAYS; ray++) {
        uint32_t target = views[eye].targets[ray];
        if (target < RAY_IGNORED && vec3_distance(views[target].position, position) < range)
            anchor(interior, target);
    }
}

static void set_anchors(Interior *interior, Visit *all) {
    const AuditRequest *request = interior->survey->request;
    double range = 2 * request->player_height;
    for (size_t i = 0; i < request->place_count; i++) {
        const Place *place = &request->places[i];
        if (place->role == PLACE_LANDMARK) anchor_around(interior, place->position, range);
        if (all[i].eye >= interior->views.count) continue;
        judge_place(interior, place, all, i);
        if (all[i].glare_allowed == 0) continue;
        anchor(interior, all[i].eye);
        Vec3 above = interior->views.items[all[i].eye].position;
        anchor(interior, recognize(interior, above, vec3(0, -1, 0)));
        for (int eye = 0; place->role == PLACE_SPAWN && eye < EYES_OF_A_SPAWN; eye++)
            anchor_around(interior, interior->views.items[all[i].eye].position, range);
    }
}

/* Under a wide hole, most shots from a wall escape. It is inside all the same if it faces the
 * floor. */
static bool may_be_inside(const Viewpoint *view, const Viewpoint *views) {
    int anchors = 0;
    for (int ray = 0; ray < VIEW_RAYS; ray++)
        anchors += view->targets[ray] < RAY_IGNORED && views[view->targets[ray]].is_anchor;
    return !view_is_eye(view) && (view->escape_chance < MOST_CHANCE_INSIDE || anchors > 0);
}

/* A pocket of the outside may have a low chance too, so the inside must also hang together. */
static bool spread_inside(Interior *interior) {
    Viewpoint *views = interior->views.items;
    bool has_spread = false;
    for (size_t i = 0; i < interior->views.count; i++) {
        for (int ray = 0; ray < VIEW_RAYS; ray++) {
            uint32_t target = views[i].targets[ray];
            if (target >= RAY_IGNORED || views[target].is_inside == views[i].is_inside) continue;
            Viewpoint *other = views[i].is_inside ? &views[target] : &views[i];
            if (may_be_inside(other, views)) other->is_inside = has_spread = true;
        }
    }
    return has_spread;
}

/* Beside a wide hole the chance of escape is high on both sides of a wall, and in a cleft of the
 * outside it is low. But each side still sees mostly its own kind. */
static bool side_with_the_majority(Interior *interior) {
    enum { LEAD_NEEDED = 3 };
    Viewpoint *views = interior->views.items;
    bool has_changed = false;
    for (size_t i = 0; i < interior->views.count; i++) {
        if (views[i].is_anchor || view_is_eye(&views[i])) continue;
        int against = 0;
        for (int ray = 0; ray < VIEW_RAYS; ray++) {
            uint32_t target = views[i].targets[ray];
            if (target < RAY_IGNORED)
                against += views[target].is_inside != views[i].is_inside ? 1 : -1;
        }
        if (against < LEAD_NEEDED) continue;
        views[i].is_inside = !views[i].is_inside;
        has_changed = true;
    }
    return has_changed;
}

static void classify(Interior *interior) {
    Viewpoint *views = interior->views.items;
    for (int sweep = 0; sweep < SWEEPS; sweep++) {
        double total = 0;
        for (size_t i = interior->views.count; i-- > 0;) {
            views[i].escape_chance = (float)mean_of_targets(&views[i], views);
            total += views[i].escape_chance;
        }
        if (total == 0) break;
    }
    for (size_t i = 0; i < interior->views.count; i++) views[i].is_inside = views[i].is_anchor;
    for (int sweep = 0; sweep < SWEEPS && spread_inside(interior);) sweep++;
    for (int sweep = 0; sweep < SWEEPS && side_with_the_majority(interior);) sweep++;
    for (size_t i = interior->eye_count; i < interior->views.count; i++)
        interior->has_outside |= !views[i].is_inside && !view_is_eye(&views[i]);
    size_t escapes = 0;
    for (size_t i = 0; i < interior->eye_count * VIEW_RAYS; i++)
        escapes += views[i / VIEW_RAYS].targets[i % VIEW_RAYS] == RAY_ESCAPED;
    interior->is_wide_open = escapes > interior->eye_count;
}

static double patch_size_for(const Survey *survey) {
    double area = 0;
    for (size_t i = 0; i < survey->triangles.count; i++)
        if (triangle_is_on(&survey->triangles.items[i], LAYER_SHOT))
            area += vec3_length(triangle_cross(&survey->triangles.items[i].corners)) / 2;
    return greater(SMALLEST_PATCH, sqrt(area / PATCH_BUDGET));
}

Interior interior_explore(Survey *survey) {
    const AuditRequest *request = survey->request;
    Interior interior = {.survey = survey, .patch_size = patch_size_for(survey)};
    Visit *all = calloc(request->place_count + 1, sizeof *all);
    survey->out_of_memory |= !all;
    HashTable eyes = {0};
    for (size_t i = 0; i < request->place_count && !survey->out_of_memory; i++)
        all[i] = enter_place(&interior, &request->places[i], &eyes);
    interior.eye_count = interior.views.count;
    for (size_t i = 0; i < interior.eye_count; i++)
        discover(&interior,
                 trace(&interior, survey, interior.views.items[i].position, vec3(0, -1, 0)));
    flood(&interior);
    if (all && !survey->out_of_memory) {
        set_anchors(&interior, all);
        classify(&interior);
    }
    table_free(&eyes);
    free(all);
    return interior;
}

void interior_free(Interior *interior) {
    ARRAY_FREE(&interior->views);
    table_free(&interior->patches);
}

const Viewpoint *interior_witness(const Interior *interior, Vec3 patch, Vec3 normal, Vec3 point) {
    Vec3 across = vec3_perpendicular(normal), along = vec3_cross(normal, across);
    static const double STEPS[][2] = {{0, 0}, {1, 0}, {-1, 0}, {0, 1}, {0, -1}};
    for (size_t i = 0; i < COUNT_OF(STEPS); i++) {
        Vec3 aside = vec3_add_scaled(vec3_scale(across, STEPS[i][0]), along, STEPS[i][1]);
        Vec3 next = vec3_add_scaled(patch, aside, interior->patch_size);
        const Viewpoint *view = interior_view_at(interior, next, normal);
        if (view && view->is_inside &&
            !survey_blocked(interior->survey, LAYER_SHOT, view->position, point) &&
            !survey_crosses_opening(interior->survey, view->position, point))
            return view;
    }
    return NULL;
}

Surroundings interior_look_around(const Interior *interior, Vec3 point, int rays) {
    const double most_chance = 0.35;
    Survey *survey = interior->survey;
    Surroundings seen = {.nearest.hit.distance = INFINITY};
    for (int ray = 0; ray < rays; ray++) {
        Vec3 end = survey_beyond(survey, point, spiral_direction(ray, rays, 7));
        WorldHit first;
        if (!survey_raycast(survey, LAYER_SHOT, point, end, &first)) continue;
        const Viewpoint *view = interior_view_at(interior, first.hit.point, first.hit.normal);
        seen.solid_share += 1.0 / rays;
        if (view && view->is_inside) seen.inside_share += 1.0 / rays;
        if (view && view->is_inside && view->escape_chance < most_chance)
            seen.sure_share += 1.0 / rays;
        if (first.hit.distance < seen.nearest.hit.distance) seen.nearest = first;
    }
    return seen;
}
