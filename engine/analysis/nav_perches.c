#include "analysis/nav_perches.h"

#include "geometry/plumb.h"

/* In cells of the lattice: the side of a tile, and of the square that one perch stands for. */
enum { TILE_CELLS = 16, PERCH_CELLS = 2 };

/* Of the spots that are best placed for a perch, so many are looked from and so many jumped from.
 * A perch is given up after so many misses in all. */
enum { LOOK_LIMIT = 8, JUMP_LIMIT = 2, FAILURE_LIMIT = 8 };

/* In actor heights: takeoffs are looked for as far off as a jump goes that falls so far. */
#define DEEPEST_JUMP 6

static double tile_side(const NavGraph *graph) {
    return TILE_CELLS * graph->pitch;
}

/* How far off, seen from above, a perch may be that lies so much higher. NaN if it is too high. */
static double jump_range(const NavGraph *graph, double height) {
    const NavLevel *level = &graph->level;
    double radius = level->physique.radius;
    double seconds = flight_seconds(level, level->jump_speed, height - radius / 3);
    return level->speed * seconds + 2 * radius + PERCH_CELLS * graph->pitch;
}

static int64_t tiles_in_range(const NavGraph *graph) {
    double depth =
        lesser(DEEPEST_JUMP * graph->level.physique.height, box_size(graph->level.bounds).y);
    return (int64_t)lesser(ceil(jump_range(graph, -depth) / tile_side(graph)), 4);
}

static PerchTile *make_tile(Perches *perches, Cell cell) {
    uint32_t *number = table_number(&perches->numbers, cell_key(cell));
    if (!number) return NULL;
    if (*number == 0) {
        if (!ARRAY_PUSH(&perches->tiles, (PerchTile){.cell = cell})) return NULL;
        *number = (uint32_t)perches->tiles.count;
    }
    return &perches->tiles.items[*number - 1];
}

static bool make_due(Perches *perches, PerchTile *tile) {
    if (!tile || tile->is_due) return tile;
    tile->is_due = true;
    return ARRAY_PUSH(&perches->due, (uint32_t)(tile - perches->tiles.items));
}

/* A platform overhead stops nobody, so some spots in the open are takeoffs too. */
static bool is_takeoff(const NavGraph *graph, const Spot *spot) {
    Cell cell = cell_at(spot->hold.feet, graph->pitch);
    return !spot->needs_mover && (spot->is_rim || (cell.x % 3 == 0 && cell.z % 3 == 0));
}

bool perches_file_spots(Perches *perches, const NavGraph *graph) {
    int64_t range = tiles_in_range(graph);
    uint32_t first = perches->spots_filed;
    for (; perches->spots_filed < graph->spots.count; perches->spots_filed++) {
        const Spot *spot = &graph->spots.items[perches->spots_filed];
        if (!is_takeoff(graph, spot)) continue;
        Cell home = cell_at(spot->hold.feet, tile_side(graph));
        PerchTile *tile = make_tile(perches, home);
        if (!tile) return false;
        TriangleList *takeoffs = &tile->takeoffs;
        bool is_known = takeoffs->count > 0 && takeoffs->items[takeoffs->count - 1] >= first;
        if (!ARRAY_PUSH(takeoffs, perches->spots_filed)) return false;
        for (int64_t x = -range; x <= range && !is_known; x++)
            for (int64_t z = -range; z <= range; z++)
                if (!make_due(perches, make_tile(perches, (Cell){home.x + x, home.z + z})))
                    return false;
    }
    return true;
}

bool perches_take_times(Perches *perches, const NavGraph *graph, const NavTimes *times) {
    if (!ARRAY_RESERVE(&perches->standings, graph->spots.count)) return false;
    perches->standings.count = graph->spots.count;
    for (size_t i = 0; i < graph->spots.count; i++)
        perches->standings.items[i] = times->returns[i]               ? STANDING_RETURNS
                                      : times->soonest[i] != NO_INDEX ? STANDING_ONE_WAY
                                                                      : STANDING_CUT_OFF;
    for (size_t i = 0; i < perches->tiles.count; i++)
        if (!make_due(perches, &perches->tiles.items[i])) return false;
    return true;
}

/* A point of one triangle that may become a perch. */
typedef struct {
    Vec3 point;
    uint64_t square;
    double offset; /* From the middle of its square. */
    bool faces_down;
} GroundSample;

typedef ARRAY(GroundSample) GroundSamples;

static bool sample_face(const Obstacle *face, Box tile, double side, GroundSamples *samples) {
    Cell low = cell_at(vec3_max(face->bounds.min, tile.min), side);
    Cell high = cell_at(vec3_min(face->bounds.max, tile.max), side);
    for (Cell cell = low; cell.x <= high.x; cell.x++)
        for (cell.z = low.z; cell.z <= high.z; cell.z++) {
            Vec3 middle = vec3((double)cell.x * side, 0, (double)cell.z * side);
            middle.y = vec3_dot(face->normal, vec3_sub(face->triangle.a, middle)) / face->normal.y;
            Vec3 point = triangle_closest_point(&face->triangle, middle);
            GroundSample sample = {point, cell_key(cell), level_distance(point, middle),
                                   face->normal.y < 0};
            if (sample.offset <= 0.75 * side && !ARRAY_PUSH(samples, sample)) return false;
        }
    return true;
}

static int compare_samples(const void *first, const void *second) {
    const GroundSample *a = first, *b = second;
    if (a->square != b->square) return a->square < b->square ? -1 : 1;
    for (int turn = 1; turn <= 3; turn++)
        if (a->point.axis[turn % 3] != b->point.axis[turn % 3])
            return a->point.axis[turn % 3] < b->point.axis[turn % 3] ? -1 : 1;
    return a->faces_down - b->faces_down;
}

/* The upper side of a ceiling is inside a solid, which shows in the back of the next face up. */
static bool has_room_above(const NavLevel *level, Vec3 point, bool faces_down) {
    Vec3 from = vec3_add(point, vec3(0, 0.01, 0));
    double sight = faces_down ? box_size(level->bounds).y : level->physique.height;
    Segment up = {.from = from, .to = vec3_add(from, vec3(0, sight, 0))};
    Hit hit;
    return !index_raycast(level->index, &up, &(Tally){0}, &hit) ||
           (hit.distance > level->physique.height - 0.02 && (hit.front || !faces_down));
}

/* Of the samples in one square at one height, the nearest its middle stands for all. */
static bool choose_perches(const NavLevel *level, GroundSamples *samples, PerchTile *tile) {
    if (samples->count > 0)
        qsort(samples->items, samples->count, sizeof *samples->items, compare_samples);
    for (size_t i = 0; i < samples->count;) {
        GroundSample first = samples->items[i], best = first;
        bool faces_down = false;
        for (; i < samples->count && samples->items[i].square == first.square &&
               samples->items[i].point.y <= first.point.y + level->physique.radius / 4;
             i++) {
            if (samples->items[i].offset <= best.offset) best = samples->items[i];
            faces_down |= samples->items[i].faces_down;
        }
        if (has_room_above(level, best.point, faces_down) &&
            !ARRAY_PUSH(&tile->perches, (Perch){.point = best.point, .spot = NO_INDEX}))
            return false;
    }
    return true;
}

/* A pad or a teleporter may hang in the air, where only an aimed jump enters it. Touching its
 * underside with the head is enough. */
static bool sample_zones(const NavGraph *graph, PerchTile *tile) {
    for (size_t i = 0; i < graph->level.zones.count; i++) {
        const NavZone *zone = &graph->level.zones.items[i];
        Perch perch = {box_center(zone->shape.bounds), .spot = NO_INDEX, .is_zone = true};
        perch.point.y = zone->shape.bounds.min.y;
        if ((zone->kind == ZONE_PAD || zone->kind == ZONE_TELEPORTER) &&
            cell_key(cell_at(perch.point, tile_side(graph))) == cell_key(tile->cell) &&
            !ARRAY_PUSH(&tile->perches, perch))
            return false;
    }
    return true;
}

static bool sample_tile(const NavGraph *graph, PerchTile *tile) {
    const NavLevel *level = &graph->level;
    double side = tile_side(graph), square = PERCH_CELLS * graph->pitch;
    Vec3 middle = vec3((double)tile->cell.x * side, 0, (double)tile->cell.z * side);
    Box box = {
        vec3(middle.x - side / 2, level->bounds.min.y, middle.z - side / 2),
        vec3(middle.x + side / 2 - square, level->bounds.max.y, middle.z + side / 2 - square)};
    TriangleList numbers = {0};
    ObstacleList faces = {0};
    GroundSamples samples = {0};
    bool is_whole =
        nav_level_gather(level, box_padded(box, vec3_splat(square / 2)), &numbers, &faces);
    for (size_t i = 0; i < faces.count && is_whole; i++)
        if ((faces.items[i].layers & LAYER_GROUND) &&
            is_gentle(&level->physique, vec3_abs(faces.items[i].normal)))
            is_whole = sample_face(&faces.items[i], box, square, &samples);
    is_whole = is_whole && choose_perches(level, &samples, tile) && sample_zones(graph, tile);
    ARRAY_FREE(&numbers);
    ARRAY_FREE(&faces);
    ARRAY_FREE(&samples);
    tile->is_sampled = true;
    return is_whole;
}

/* The nearest spot at its height, if one is within a cell or so. */
static uint32_t spot_at_perch(const NavGraph *graph, Vec3 point) {
    Cell home = cell_at(point, graph->pitch);
    uint32_t best = NO_INDEX;
    double least = INFINITY;
    for (int i = 0; i < 9 && least > graph->pitch / 2; i++) {
        int place = (i + 4) % 9;
        Cell cell = {home.x + place % 3 - 1, home.z + place / 3 - 1};
        for (uint32_t at = first_in_cell(graph, cell); at != NO_INDEX;
             at = graph->spots.items[at].next_in_cell) {
            Vec3 feet = graph->spots.items[at].hold.feet;
            double distance = vec3_distance(feet, point);
            if (fabs(feet.y - point.y) > graph->level.physique.radius || distance >= least)
                continue;
            best = at;
            least = distance;
        }
    }
    return best;
}

static Standing standing_of(const Perches *perches, uint32_t spot) {
    if (spot == NO_INDEX) return STANDING_UNFOUND;
    return spot < perches->standings.count ? perches->standings.items[spot] : STANDING_RETURNS;
}

/* A jump is wanted if it leads somewhere new, or back. */
static bool is_wanted(Standing from, Standing to) {
    return from >= STANDING_ONE_WAY && (to <= STANDING_CUT_OFF || to > from);
}

typedef struct {
    Vec3 feet;
    uint32_t spot;
    Standing standing;
    double margin; /* By how much the perch is within its range. */
} Takeoff;

typedef struct {
    ARRAY(Takeoff) all; /* Within range of the tile, with those that are one-way first. */
    size_t one_way_count;
    double highest;
} Takeoffs;

static bool list_takeoffs(const Perches *perches, const NavGraph *graph, Cell home,
                          Takeoffs *list) {
    int64_t range = tiles_in_range(graph), side = 2 * range + 1;
    for (Standing standing = STANDING_ONE_WAY; standing <= STANDING_RETURNS; standing++) {
        list->one_way_count = list->all.count;
        for (int64_t i = 0; i < side * side; i++) {
            Cell cell = {home.x + i % side - range, home.z + i / side - range};
            uint32_t number = table_find(&perches->numbers, cell_key(cell));
            const TriangleList *spots = number ? &perches->tiles.items[number - 1].takeoffs : NULL;
            for (size_t k = 0; spots && k < spots->count; k++) {
                uint32_t spot = spots->items[k];
                Vec3 feet = graph->spots.items[spot].hold.feet;
                list->highest = greater(list->highest, feet.y);
                if (standing_of(perches, spot) == standing &&
                    !ARRAY_PUSH(&list->all, (Takeoff){feet, spot, standing, 0}))
                    return false;
            }
        }
    }
    return true;
}

/* From right under a perch there is no way up onto it. */
static double margin_of(const NavGraph *graph, Vec3 feet, Vec3 perch) {
    double height = perch.y - feet.y, distance = level_distance(feet, perch);
    double margin = jump_range(graph, height) - distance;
    bool is_under = height > graph->level.physique.height && distance < 4 * graph->pitch;
    return is_under ? margin / 100 : margin / (1 + greater(-height, 0));
}

/* Fills `best`, which has room for LOOK_LIMIT, with the greatest margin first. */
static int best_takeoffs(const NavGraph *graph, const Takeoffs *list, const Perch *perch,
                         Takeoff *best) {
    size_t count = perch->standing == STANDING_RETURNS ? list->one_way_count : list->all.count;
    Vec3 point = perch->point;
    if (perch->is_zone) point.y -= graph->level.physique.height;
    double lowest = point.y - jump_height(&graph->level) - graph->level.physique.radius / 3;
    double furthest = jump_range(graph, point.y - list->highest);
    int found = 0;
    for (size_t i = 0; i < count; i++) {
        Takeoff takeoff = list->all.items[i];
        if (fabs(takeoff.feet.x - point.x) > furthest ||
            fabs(takeoff.feet.z - point.z) > furthest || takeoff.feet.y < lowest ||
            takeoff.spot < perch->tried_before)
            continue;
        takeoff.margin = margin_of(graph, takeoff.feet, point);
        if (!(takeoff.margin > (found == LOOK_LIMIT ? best[found - 1].margin : 0))) continue;
        int at = found < LOOK_LIMIT ? found++ : found - 1;
        for (; at > 0 && best[at - 1].margin < takeoff.margin; at--) best[at] = best[at - 1];
        best[at] = takeoff;
    }
    return found;
}

/* Whether the middle of the actor has a clear line to the perch from the top of a jump, or over
 * and then down. */
static bool has_sight(const NavLevel *level, Vec3 feet, Vec3 perch) {
    Vec3 middle = vec3(0, level->physique.height / 2, 0);
    Vec3 from = vec3_add(feet, middle), to = vec3_add(perch, middle);
    Vec3 top = vec3_add(from, vec3(0, jump_height(level), 0));
    Vec3 over = vec3(to.x, greater(to.y, from.y), to.z);
    if (nav_level_is_clear(level, top, to) && nav_level_is_clear(level, from, top)) return true;
    return nav_level_is_clear(level, from, over) && nav_level_is_clear(level, over, to);
}

static bool jump_at(Scout *scout, const Takeoffs *list, Perch *perch) {
    Takeoff best[LOOK_LIMIT];
    int count = best_takeoffs(scout->graph, list, perch, best), jumps = 0;
    for (int i = 0; i < count && jumps < JUMP_LIMIT; i++) {
        if (!is_wanted(best[i].standing, perch->standing) ||
            !has_sight(&scout->graph->level, best[i].feet, perch->point))
            continue;
        scout->from = best[i].spot;
        if (scout_towards(scout, perch->point)) return true;
        jumps++;
        perch->failures++;
    }
    return false;
}

/* Whether a jump of this round has already ended near it. The flood from there may well take it. */
static bool is_near_landing(const Scout *scout, Vec3 point) {
    double side = tile_side(scout->graph);
    for (size_t i = 0; i < scout->findings->moves.count; i++) {
        Vec3 feet = scout->findings->moves.items[i].end.feet;
        if (fabs(feet.y - point.y) < side / 8 && level_distance(feet, point) < side / 2)
            return true;
    }
    return false;
}

static void update_standing(const Perches *perches, const NavGraph *graph, Perch *perch) {
    if (perch->spot == NO_INDEX && !perch->is_zone)
        perch->spot = spot_at_perch(graph, perch->point);
    Standing standing = standing_of(perches, perch->spot);
    if (standing != perch->standing) perch->tried_before = perch->failures = 0;
    perch->standing = (uint8_t)standing;
}

bool perches_scout(const Perches *perches, PerchTile *tile, Scout *scout) {
    const NavGraph *graph = scout->graph;
    tile->is_due = false;
    Takeoffs list = {.highest = -INFINITY};
    bool is_whole = (tile->is_sampled || sample_tile(graph, tile)) &&
                    (tile->perches.count == 0 || list_takeoffs(perches, graph, tile->cell, &list));
    for (size_t i = 0; i < tile->perches.count && is_whole; i++) {
        Perch *perch = &tile->perches.items[i];
        update_standing(perches, graph, perch);
        bool is_untimed = perch->spot != NO_INDEX && perch->spot >= perches->standings.count;
        if (is_untimed || perch->standing == STANDING_ONE_WAY || perch->failures >= FAILURE_LIMIT ||
            perch->tried_before == perches->spots_filed)
            continue;
        if (is_near_landing(scout, perch->point)) {
            tile->is_due = true;
            continue;
        }
        if (jump_at(scout, &list, perch)) perch->failures = FAILURE_LIMIT;
        perch->tried_before = perches->spots_filed;
    }
    ARRAY_FREE(&list.all);
    return is_whole;
}

void perches_free(Perches *perches) {
    for (size_t i = 0; i < perches->tiles.count; i++) {
        ARRAY_FREE(&perches->tiles.items[i].perches);
        ARRAY_FREE(&perches->tiles.items[i].takeoffs);
    }
    ARRAY_FREE(&perches->tiles);
    ARRAY_FREE(&perches->due);
    ARRAY_FREE(&perches->standings);
    table_free(&perches->numbers);
}
