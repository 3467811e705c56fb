#include "analysis/reach.h"

#define FINEST_SPACING 0.5
#define BALL_RADIUS 0.12
#define EYE_HEIGHT 0.9
#define JUMP_HEIGHT 1.5
#define STEEPEST_GROUND 0.5 /* The upward part of its normal. */
#define ROOFLESS_SHARE 0.55 /* Of the ground, with sky above. */

enum { STATIONS_PER_LEVEL = 200000, LEVEL_LIMIT = 12, REFUSED = -1 };

/* Keeps the lattice off the round coordinates that walls and cracks tend to have. */
static const Vec3 LATTICE_ORIGIN = {{0.2137, 0.2291, 0.2719}};

/* Down comes first, as the only way for one who falls. The diagonals get through a narrow passage
 * that runs across the lattice; a walker takes only the level ones. */
static const Vec3 STEPS[] = {
    {{0, -1, 0}}, {{1, 0, 0}},   {{-1, 0, 0}}, {{0, 0, 1}},   {{0, 0, -1}}, {{0, 1, 0}},
    {{1, 0, 1}},  {{1, 0, -1}},  {{-1, 0, 1}}, {{-1, 0, -1}}, {{1, 1, 0}},  {{1, -1, 0}},
    {{-1, 1, 0}}, {{-1, -1, 0}}, {{0, 1, 1}},  {{0, 1, -1}},  {{0, -1, 1}}, {{0, -1, -1}},
};

enum { STRAIGHT_STEPS = 6, WALKING_STEPS = 10 };

double lattice_spacing(int level) {
    return FINEST_SPACING * (1 << level);
}

/* A cell is three whole numbers. */
static Vec3 nearest_cell(Vec3 point, int level) {
    Vec3 cell = vec3_divide(vec3_sub(point, LATTICE_ORIGIN), lattice_spacing(level));
    return vec3(floor(cell.x + 0.5), floor(cell.y + 0.5), floor(cell.z + 0.5));
}

static Vec3 cell_position(Vec3 cell, int level) {
    return vec3_add_scaled(LATTICE_ORIGIN, cell, lattice_spacing(level));
}

/* Keys repeat only after a million cells, which is further than one level's flood can go. */
static uint64_t key_part(double coordinate) {
    return (uint64_t)(int64_t)coordinate & 0xfffff;
}

static uint64_t column_key(Vec3 cell, int level) {
    return (uint64_t)level << 60 | key_part(cell.x) << 40 | key_part(cell.z) << 20;
}

static uint64_t cell_key(Vec3 cell, int level) {
    return column_key(cell, level) | key_part(cell.y);
}

/* The `number`th cell of the cube that reaches `range` cells from `center`. The first
 * (2 range + 1)^2 are level with the centre. */
static Vec3 cell_around(Vec3 center, int range, int number) {
    int side = 2 * range + 1, row = number / side, tier = row / side;
    int rise = tier <= range ? tier : tier - side;
    return vec3_add(center, vec3(number % side - range, rise, row % side - range));
}

static const Station *station_in(const Reach *reach, const KeyTable *table, uint64_t key) {
    uint32_t number = key_table_find(table, key);
    return number && number != (uint32_t)REFUSED ? &reach->stations.items[number - 1] : NULL;
}

/* What lies beyond an opening is outside the map. */
static bool is_clear(Survey *survey, Vec3 from, Vec3 to) {
    return !survey_blocked(survey, SOLID_LAYERS, from, to) &&
           !survey_crosses_opening(survey, from, to);
}

static bool sees(Survey *survey, const Station *station, Vec3 point) {
    return station && is_clear(survey, station->position, point);
}

bool reach_holds(Survey *survey, const Reach *reach, Vec3 point, int range) {
    if (!box_holds(reach->bounds, (Box){point, point})) return false;
    int side = 2 * range + 1;
    for (int level = 0; level < reach->levels; level++) {
        Vec3 center = nearest_cell(point, level);
        for (int i = 0; i < side * side * side; i++) {
            Vec3 cell = cell_around(center, range, i);
            if (sees(survey, station_in(reach, &reach->cells, cell_key(cell, level)), point))
                return true;
            if (!reach->is_roofless || i >= side * side) continue;
            const Station *below = station_in(reach, &reach->columns, column_key(cell, level));
            if (below && below->floor < point.y && sees(survey, below, point)) return true;
        }
    }
    return false;
}

const Station *reach_ground_below(const Reach *reach, Vec3 point) {
    Vec3 lowered = vec3(point.x, lesser(point.y, reach->bounds.max.y), point.z);
    if (!box_holds(reach->bounds, (Box){lowered, lowered})) return NULL;
    for (int level = 0; level < reach->levels; level++) {
        Vec3 center = nearest_cell(point, level);
        for (int i = 0; i < 9; i++) {
            uint64_t key = column_key(cell_around(center, 1, i), level);
            const Station *station = station_in(reach, &reach->columns, key);
            if (station && station->floor <= point.y) return station;
        }
    }
    return NULL;
}

/* Outside a building, every line through a point escapes at one end at least. */
static bool is_outdoors(Survey *survey, Vec3 point) {
    static const Vec3 LINES[] = {
        {{0.61, 0.55, 0.57}}, {{-0.53, 0.63, 0.56}}, {{0.59, 0.52, -0.62}}, {{-0.6, 0.57, -0.56}},
        {{0.99, 0.04, 0.11}}, {{0.07, 0.99, 0.05}},  {{-0.13, 0.03, 0.99}}};
    for (size_t i = 0; i < COUNT_OF(LINES); i++) {
        Vec3 ahead = survey_beyond(survey, point, vec3_normalized(LINES[i]));
        Vec3 behind = survey_beyond(survey, point, vec3_normalized(vec3_negate(LINES[i])));
        if (survey_blocked(survey, SOLID_LAYERS, point, ahead) &&
            survey_blocked(survey, SOLID_LAYERS, point, behind))
            return false;
    }
    return true;
}

/* Fills in `floor`, and returns whether the station belongs to the reach. */
static bool settle(Survey *survey, const Reach *reach, Station *station) {
    station->floor = NAN;
    if (!reach->is_roofless) return !is_outdoors(survey, station->position);
    WorldHit ground;
    if (!survey_ground(survey, SOLID_LAYERS, station->position, &ground)) return false;
    double limit = greater(JUMP_HEIGHT, 2 * lattice_spacing(station->level));
    if (ground.hit.distance <= limit && ground.hit.normal.y >= STEEPEST_GROUND)
        station->floor = ground.hit.point.y;
    return true;
}

static void note_column(Survey *survey, Reach *reach, Vec3 cell, const Station *station) {
    uint32_t *lowest = key_table_number(&reach->columns, column_key(cell, station->level));
    if (!lowest)
        survey->out_of_memory = true;
    else if (!*lowest || station->floor < reach->stations.items[*lowest - 1].floor)
        *lowest = (uint32_t)reach->stations.count;
}

static void visit(Survey *survey, Reach *reach, Vec3 cell, int level) {
    Station station = {.position = cell_position(cell, level), .level = level};
    uint32_t *number = key_table_number(&reach->cells, cell_key(cell, level));
    survey->out_of_memory |= !number;
    if (!number || *number) return;
    *number = (uint32_t)REFUSED;
    if (!settle(survey, reach, &station) || SURVEY_PUSH(survey, &reach->stations, station)) return;
    *number = (uint32_t)reach->stations.count;
    Vec3 margin = vec3_splat(2 * lattice_spacing(level));
    reach->bounds =
        box_union(reach->bounds, box_padded((Box){station.position, station.position}, margin));
    if (!isnan(station.floor)) note_column(survey, reach, cell, &station);
}

/* Visits the lattice points around a point that can be got to from there. */
static void enter_lattice(Survey *survey, Reach *reach, Vec3 point, int level) {
    for (int i = 0; i < 27; i++) {
        Vec3 cell = cell_around(nearest_cell(point, level), 1, i);
        if (key_table_find(&reach->cells, cell_key(cell, level))) continue;
        Vec3 position = cell_position(cell, level);
        if (is_clear(survey, point, position) &&
            !survey_touches(survey, SOLID_LAYERS, position, BALL_RADIUS))
            visit(survey, reach, cell, level);
    }
}

/* How many of STEPS lead on from a station. */
static size_t ways_on(Survey *survey, const Reach *reach, const Station *station) {
    if (reach->is_roofless) return isnan(station->floor) ? 1 : WALKING_STEPS;
    double near = 1.8 * lattice_spacing(station->level);
    return survey_touches(survey, SOLID_LAYERS, station->position, near) ? COUNT_OF(STEPS) : 0;
}

static void expand(Survey *survey, Reach *reach, Station station) {
    Vec3 here = nearest_cell(station.position, station.level);
    size_t ways = ways_on(survey, reach, &station);
    Layers blocking = reach->is_roofless ? LAYER_GROUND | LAYER_WALL : SOLID_LAYERS;
    bool is_hemmed_in = false;
    for (size_t i = 0; i < ways && (i < STRAIGHT_STEPS || is_hemmed_in); i++) {
        Vec3 cell = vec3_add(here, STEPS[i]), next = cell_position(cell, station.level);
        if (key_table_find(&reach->cells, cell_key(cell, station.level)) ||
            survey_crosses_opening(survey, station.position, next))
            continue;
        if (!survey_ball_blocked(survey, blocking, station.position, next, BALL_RADIUS))
            visit(survey, reach, cell, station.level);
        else if (i > 0 || !reach->is_roofless)
            is_hemmed_in = true;
    }
}

/* Walks if `walked` is NULL. Otherwise flies, from there too: a walker passes what stops only
 * shots. */
static Reach flood(Survey *survey, Vec3 eye, const Reach *walked) {
    bool is_roofless = !walked;
    Reach reach = {.is_roofless = is_roofless, .levels = 1, .bounds = box_empty()};
    enter_lattice(survey, &reach, eye, 0);
    WorldHit ground;
    if (survey_ground(survey, SOLID_LAYERS, eye, &ground))
        enter_lattice(survey, &reach, vec3_add_scaled(ground.hit.point, ground.hit.normal, 1e-3),
                      0);
    for (size_t i = 0; walked && i < walked->stations.count; i++) {
        const Station *station = &walked->stations.items[i];
        if (station->level == 0) visit(survey, &reach, nearest_cell(station->position, 0), 0);
    }

    size_t next = 0;
    for (int level = 0; level < LEVEL_LIMIT && next < reach.stations.count; level++) {
        reach.levels = level + 1;
        for (size_t frontier_end = level ? reach.stations.count : 0; next < frontier_end; next++)
            enter_lattice(survey, &reach, reach.stations.items[next].position, level);
        size_t limit = next + STATIONS_PER_LEVEL;
        for (; next < reach.stations.count && next < limit; next++)
            expand(survey, &reach, reach.stations.items[next]);
    }
    if (is_roofless) reach.bounds.max.y = greater(reach.bounds.max.y, survey->bounds.max.y);
    return reach;
}

static bool is_mostly_under_sky(Survey *survey, const Reach *walked) {
    size_t grounded = 0, open = 0;
    for (size_t i = 0; i < walked->stations.count; i++) {
        const Station *station = &walked->stations.items[i];
        if (isnan(station->floor)) continue;
        grounded++;
        Vec3 sky = survey_beyond(survey, station->position, vec3(0, 1, 0));
        open += !survey_blocked(survey, LAYER_SHOT, station->position, sky);
    }
    return (double)open > ROOFLESS_SHARE * (double)grounded;
}

static void reach_free(Reach *reach) {
    ARRAY_FREE(&reach->stations);
    key_table_free(&reach->cells);
    key_table_free(&reach->columns);
}

/* Above the feet, but under any low ceiling. */
static Vec3 eye_above(Survey *survey, Vec3 feet) {
    Vec3 ankle = vec3_add(feet, vec3(0, 0.1, 0)), eye = vec3_add(feet, vec3(0, EYE_HEIGHT, 0));
    WorldHit hit;
    bool is_low = survey_raycast(survey, SOLID_LAYERS, ankle, eye, &hit) && hit.hit.front;
    return is_low ? vec3_lerp(ankle, hit.hit.point, 0.5) : eye;
}

void reaches_add(Survey *survey, Reaches *reaches, Vec3 feet) {
    Vec3 eye = eye_above(survey, feet);
    for (size_t i = 0; i < reaches->count; i++)
        if (reach_holds(survey, &reaches->items[i], eye, 1)) return;
    Reach reach = flood(survey, eye, NULL);
    if (!is_mostly_under_sky(survey, &reach)) {
        Reach walked = reach;
        reach = flood(survey, eye, &walked);
        reach_free(&walked);
    }
    if (ARRAY_PUSH(reaches, reach)) return;
    reach_free(&reach);
    survey->out_of_memory = true;
}

void reaches_free(Reaches *reaches) {
    for (size_t i = 0; i < reaches->count; i++) reach_free(&reaches->items[i]);
    ARRAY_FREE(reaches);
}
