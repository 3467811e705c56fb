/* Getting out of geometry. A shallow overlap is undone by the least nudge. Where faces disagree on
 * the way out, or the actor is buried in a solid, it goes to the nearest free place around it. */
#include "actors/planes.h"
#include "actors/walker.h"
#include "geometry/segment.h"
#include "math/elementary.h"
#include "world/query.h"
#include "world/world.h"

enum { RING_COUNT = 24, COMPASS_POINTS = 16, DIRECTION_COUNT = 2 * COMPASS_POINTS + 2 };

/* Ticks between searches for an actor that has no way out, since each costs a hundred strides. */
enum { SEARCH_PAUSE = 10 };

/* In actor heights: how far it may go sideways, and up or down. A room that was made as one box
 * looks like a solid, so an actor must not be taken as far as a roof. */
#define SIDEWAYS_LIMIT 3.0
#define VERTICAL_LIMIT 1.25

/* In actor heights: how far to look for the faces of a solid. */
#define SIGHT 20

typedef struct {
    Walker *walker;
    Vec3 start;
    bool overlaps, buried;
} Predicament;

/* The deepest overlap with one body, or with any if `only` is NULL. */
static bool find_overlap(const Walker *walker, Vec3 feet, const Collider *only, Gap *deepest) {
    Nearby *nearby = walker->nearby;
    Capsule capsule = actor_capsule(walker->actor, feet);
    Box box = box_shifted(walker->actor->collider.bounds, feet);
    nearby_cover(nearby, box);
    deepest->width = 0;
    for (size_t i = 0; i < nearby->obstacles.count; i++) {
        const Obstacle *obstacle = &nearby->obstacles.items[i];
        if (as_actor(obstacle->collider) || (only && obstacle->collider != only) ||
            !box_touches(box, obstacle->bounds))
            continue;
        Gap gap = obstacle_gap(obstacle, &capsule);
        if (gap.width < deepest->width) *deepest = gap;
    }
    return deepest->width < -HARMLESS_OVERLAP;
}

static Vec3 center_at(const Walker *walker, Vec3 feet) {
    return actor_capsule(walker->actor, feet).center;
}

/* Fills an empty list. */
static void find_crossings(const Walker *walker, Vec3 from, Vec3 to, WorldHitList *hits) {
    Filter solids = {.layers = LAYER_GROUND | LAYER_WALL, .skips_actors = true};
    Segment segment = {.from = from, .to = to};
    walker->nearby->failed |= !world_raycast_all(walker->nearby->world, &solids, &segment, hits);
}

/* Where solids abut, a front and a back lie in one place. */
static bool sees_a_back(const Walker *walker, Vec3 from, Vec3 direction) {
    WorldHitList hits = {0};
    Vec3 to = vec3_add_scaled(from, direction, SIGHT * walker->actor->def.height);
    find_crossings(walker, from, to, &hits);
    bool sees = false;
    for (size_t i = 0; i < hits.count; i++)
        sees |= !hits.items[i].hit.front &&
                hits.items[i].hit.distance <= hits.items[0].hit.distance + HARMLESS_OVERLAP;
    ARRAY_FREE(&hits);
    return sees;
}

/* A solid may lack a bottom or be cut by another, so four of the six directions decide. */
static bool is_buried(const Walker *walker, Vec3 feet) {
    int open = 0;
    for (int side = 0; side < 6 && open <= 2; side++) {
        Vec3 direction = vec3_splat(0);
        direction.axis[side % 3] = side < 3 ? 1 : -1;
        open += !sees_a_back(walker, center_at(walker, feet), direction);
    }
    return open <= 2;
}

static bool has_ground(const Walker *walker, Vec3 feet) {
    Filter ground = {.layers = LAYER_GROUND, .skips_actors = true};
    WorldHit unused;
    return world_ground(walker->nearby->world, &ground, center_at(walker, feet), false, &unused);
}

/* The way out leaves solids and enters none. An actor that something moved into leaves only that,
 * so a door never presses it through a wall. */
static bool can_reach(const Predicament *predicament, Vec3 feet) {
    const Walker *walker = predicament->walker;
    bool was_placed = walker->gait.just_placed, reaches = true;
    if (was_placed && predicament->buried) return true;
    WorldHitList hits = {0};
    find_crossings(walker, center_at(walker, predicament->start), center_at(walker, feet), &hits);
    for (size_t i = 0; i < hits.count && reaches; i++) {
        Gap unused;
        reaches = !hits.items[i].hit.front &&
                  (was_placed ||
                   find_overlap(walker, predicament->start, hits.items[i].collider, &unused));
    }
    ARRAY_FREE(&hits);
    return reaches;
}

/* Ground that can be stood on lifts it straight up, so that it stays where it was put. */
static bool find_nudge(const Predicament *predicament, Vec3 *feet) {
    const Walker *walker = predicament->walker;
    Planes planes;
    planes.count = 0;
    Vec3 nudge = vec3_splat(0);
    Gap gap;
    while (find_overlap(walker, vec3_add(predicament->start, nudge), NULL, &gap)) {
        Vec3 way = is_gentle(walker->actor, gap.normal) ? vec3(0, 1, 0) : gap.normal;
        if (planes.count == PLANE_LIMIT) return false;
        planes_add(&planes, way, vec3_dot(way, nudge) - gap.width / vec3_dot(way, gap.normal));
        if (!planes_allow(&planes, vec3_splat(0), &nudge) ||
            vec3_length(nudge) > walker->actor->def.height)
            return false;
    }
    *feet = vec3_add(predicament->start, nudge);
    return can_reach(predicament, *feet);
}

/* Up, a level ring, a raised ring, and down. */
static Vec3 search_direction(int number) {
    if (number == 0 || number == DIRECTION_COUNT - 1) return vec3(0, number == 0 ? 1 : -1, 0);
    return direction_from_angles(number * 360.0 / COMPASS_POINTS,
                                 number <= COMPASS_POINTS ? 0 : 30);
}

/* The nearest place found so far. */
typedef struct {
    Vec3 feet;
    double distance;
} Exit;

/* If the place is free, slides back from it until it touches. */
static bool find_exit(const Predicament *predicament, Vec3 offset, Exit *exit) {
    Walker probe = *predicament->walker;
    probe.feet = vec3_add(predicament->start, offset);
    Gap gap;
    if (fabs(offset.y) > VERTICAL_LIMIT * probe.actor->def.height ||
        find_overlap(&probe, probe.feet, NULL, &gap))
        return false;
    Bump unused;
    walker_advance(&probe, vec3_negate(offset), &unused);
    *exit = (Exit){probe.feet, vec3_distance(probe.feet, predicament->start)};
    return can_reach(predicament, probe.feet);
}

static bool is_in_the_open(const Predicament *predicament, Vec3 feet) {
    return has_ground(predicament->walker, feet) && !is_buried(predicament->walker, feet);
}

/* Looks in ever wider rings for an exit in the open, and notes the nearest of any kind. */
static void search(const Predicament *predicament, Exit *open, Exit *any) {
    const Walker *walker = predicament->walker;
    double range = walker->actor->def.height * (walker->gait.just_placed ? SIDEWAYS_LIMIT : 1);
    Box around = box_shifted(walker->actor->collider.bounds, predicament->start);
    nearby_cover(walker->nearby, box_padded(around, vec3_splat(range)));
    for (int ring = 1; ring <= RING_COUNT && open->distance == INFINITY; ring++)
        for (int number = 0; number < DIRECTION_COUNT; number++) {
            Vec3 offset = vec3_scale(search_direction(number), range * ring / RING_COUNT);
            Exit exit;
            if (!find_exit(predicament, offset, &exit)) continue;
            if (exit.distance < any->distance) *any = exit;
            if (exit.distance < open->distance && is_in_the_open(predicament, exit.feet))
                *open = exit;
        }
}

static Exit choose_exit(const Predicament *predicament) {
    Exit open = {.distance = INFINITY}, any = open;
    if (predicament->overlaps && find_nudge(predicament, &any.feet)) {
        any.distance = 0;
        bool sinks = any.feet.y < predicament->start.y - HARMLESS_OVERLAP;
        if (!predicament->buried && (!sinks || has_ground(predicament->walker, any.feet)))
            return any;
    }
    search(predicament, &open, &any);
    return open.distance < INFINITY || !predicament->overlaps ? open : any;
}

bool walker_recover(Walker *walker) {
    if (walker->nearby->world->tick < walker->gait.next_search) return false;
    Gap gap;
    Predicament predicament = {walker, walker->feet, find_overlap(walker, walker->feet, NULL, &gap),
                               false};
    if (!predicament.overlaps && !walker->gait.just_placed) return false;
    predicament.buried = is_buried(walker, walker->feet);
    if (!predicament.overlaps && !predicament.buried) return false;
    Exit exit = choose_exit(&predicament);
    if (exit.distance < INFINITY)
        walker->feet = exit.feet;
    else if (predicament.overlaps)
        walker->gait.next_search = walker->nearby->world->tick + SEARCH_PAUSE;
    return exit.distance < INFINITY;
}

/* Actors in one place each go their own way, spread by the golden angle. */
static Vec3 away_from(const Walker *walker, const Collider *other) {
    Vec3 away = vec3_normalized(horizontal(vec3_sub(walker->feet, other->placement.position)));
    return vec3_is_zero(away) ? direction_from_angles(137.5 * walker->actor->collider.serial, 0)
                              : away;
}

Vec3 walker_elbow_room(Walker *walker) {
    Nearby *nearby = walker->nearby;
    Capsule capsule = actor_capsule(walker->actor, walker->feet);
    nearby_cover(nearby, box_shifted(walker->actor->collider.bounds, walker->feet));
    Vec3 way = vec3_splat(0);
    double deepest = 0;
    for (size_t i = 0; i < nearby->obstacles.count; i++) {
        const Obstacle *obstacle = &nearby->obstacles.items[i];
        double depth = as_actor(obstacle->collider) ? -obstacle_gap(obstacle, &capsule).width : 0;
        if (depth <= HARMLESS_OVERLAP) continue;
        way = vec3_add_scaled(way, away_from(walker, obstacle->collider), depth);
        deepest = greater(deepest, depth);
    }
    return vec3_scale(vec3_normalized(way), deepest);
}
