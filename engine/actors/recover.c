/* Getting out of geometry. A shallow overlap is undone by the least nudge. Where faces disagree on
 * the way out, or the walker is buried in a solid, it goes to the nearest free place around it. */
#include "actors/planes.h"
#include "actors/walker.h"
#include "geometry/segment.h"
#include "math/elementary.h"

enum { RING_COUNT = 24, COMPASS_POINTS = 16, DIRECTION_COUNT = 2 * COMPASS_POINTS + 2 };

/* Ticks between searches for a walker that has no way out, since each costs a hundred strides. */
enum { SEARCH_PAUSE = 10 };

/* In actor heights: how far it may go sideways, and up or down. A room that was made as one box
 * looks like a solid, so a walker must not be taken as far as a roof. */
#define SIDEWAYS_LIMIT 3.0
#define VERTICAL_LIMIT 1.25

/* In actor heights: how far to look for the faces of a solid, and for ground. */
#define SIGHT 20
#define GROUND_SIGHT 1e4

/* Stands for every collider where a serial is asked for. */
enum { ANY_BODY = 0 };

typedef struct {
    Walker *walker;
    Nearby far; /* For lines of sight, so that they do not displace what the walker has gathered. */
    Vec3 start;
    bool overlaps, buried;
} Recovery;

static Recovery begin_recovery(Walker *walker) {
    Nearby far = {.surroundings = walker->nearby->surroundings, .source = walker->nearby->source};
    return (Recovery){.walker = walker, .far = far, .start = walker->feet};
}

static void end_recovery(Recovery *recovery) {
    nearby_free(&recovery->far);
}

static const ObstacleList *obstacles_between(Recovery *recovery, Vec3 from, Vec3 to) {
    nearby_begin(&recovery->far, recovery->walker->physique, box_between(from, to));
    recovery->walker->nearby->failed |= recovery->far.failed;
    return &recovery->far.obstacles;
}

static bool crosses(const Obstacle *obstacle, Vec3 from, Vec3 to, Hit *hit) {
    return obstacle->kind == OBSTACLE_TRIANGLE &&
           segment_hits_triangle(&(Segment){.from = from, .to = to}, &obstacle->triangle, hit);
}

/* The deepest overlap with one collider, or with any body. */
static bool find_overlap(const Walker *walker, Vec3 feet, uint64_t serial, Bump *deepest) {
    Nearby *nearby = walker->nearby;
    Capsule capsule = physique_capsule(walker->physique, feet);
    Box box = capsule_bounds(&capsule);
    nearby_cover(nearby, box);
    deepest->hit.depth = 0;
    for (size_t i = 0; i < nearby->obstacles.count; i++) {
        const Obstacle *obstacle = &nearby->obstacles.items[i];
        bool counts =
            serial == ANY_BODY ? obstacle->kind == OBSTACLE_TRIANGLE : obstacle->serial == serial;
        if (!counts || !box_touches(box, obstacle->bounds)) continue;
        Gap gap = obstacle_gap(obstacle, &capsule);
        if (-gap.width <= deepest->hit.depth) continue;
        *deepest = bump_into(obstacle, (Hit){.point = gap.point,
                                             .normal = gap.normal,
                                             .front = vec3_dot(gap.normal, obstacle->normal) >= 0,
                                             .depth = -gap.width});
    }
    return deepest->hit.depth > HARMLESS_OVERLAP;
}

static Vec3 center_at(const Recovery *recovery, Vec3 feet) {
    return physique_capsule(recovery->walker->physique, feet).center;
}

/* Whether the nearest face that way is seen from inside. Where solids abut, a front and a back lie
 * in one place, and that counts. */
static bool sees_inside(Recovery *recovery, Vec3 from, Vec3 direction, const Crusher *solid) {
    Vec3 to = vec3_add_scaled(from, direction, SIGHT * recovery->walker->physique->height);
    const ObstacleList *obstacles = obstacles_between(recovery, from, to);
    double inside = INFINITY, outside = INFINITY;
    for (size_t i = 0; i < obstacles->count; i++) {
        Hit hit;
        if (solid->serial != ANY_BODY && obstacles->items[i].serial != solid->serial) continue;
        if (!crosses(&obstacles->items[i], from, to, &hit)) continue;
        double *nearest = hit.front == solid->front ? &outside : &inside;
        *nearest = lesser(*nearest, hit.distance);
    }
    return inside < INFINITY && inside <= outside + HARMLESS_OVERLAP;
}

/* A solid may lack a bottom or be cut by another, so four of the six directions decide. */
static bool is_inside(Recovery *recovery, Vec3 feet, const Crusher *solid) {
    int open = 0;
    for (int side = 0; side < 6 && open <= 2; side++) {
        Vec3 direction = vec3_splat(0);
        direction.axis[side % 3] = side < 3 ? 1 : -1;
        open += !sees_inside(recovery, center_at(recovery, feet), direction, solid);
    }
    return open <= 2;
}

static bool is_buried(Recovery *recovery, Vec3 feet) {
    return is_inside(recovery, feet, &(Crusher){.serial = ANY_BODY, .front = true});
}

/* The sides of a crusher may be out of sight, but the face that came in and the one behind it say
 * as much. */
static bool is_within_crusher(Recovery *recovery, Vec3 feet, const Crusher *crusher) {
    Vec3 center = center_at(recovery, feet);
    return sees_inside(recovery, center, crusher->normal, crusher) &&
           (sees_inside(recovery, center, vec3_negate(crusher->normal), crusher) ||
            is_inside(recovery, feet, crusher));
}

void walker_add_crusher(Walker *walker, const Bump *bump) {
    Gait *gait = &walker->gait;
    for (int i = 0; i < gait->crusher_count; i++)
        if (gait->crushers[i].serial == bump->serial) return;
    if (gait->crusher_count == CRUSHER_LIMIT) return;
    const Hit *hit = &bump->hit;
    gait->crushers[gait->crusher_count++] =
        (Crusher){bump->serial, hit->point, hit->normal, hit->triangle, hit->front};
}

void walker_update_crushers(Walker *walker) {
    Gait *gait = &walker->gait;
    Recovery recovery = begin_recovery(walker);
    int kept = 0;
    for (int i = 0; i < gait->crusher_count; i++) {
        Bump unused;
        if (find_overlap(walker, walker->feet, gait->crushers[i].serial, &unused) ||
            is_within_crusher(&recovery, walker->feet, &gait->crushers[i]))
            gait->crushers[kept++] = gait->crushers[i];
    }
    gait->crusher_count = kept;
    end_recovery(&recovery);
}

static bool has_ground(Recovery *recovery, Vec3 feet) {
    Vec3 from = center_at(recovery, feet);
    Vec3 to = vec3_sub(from, vec3(0, GROUND_SIGHT * recovery->walker->physique->height, 0));
    obstacles_between(recovery, from, to);
    Bump unused;
    return nearby_highest(&recovery->far, (Column){from.x, from.z, to.y, from.y, LAYER_GROUND},
                          &unused);
}

/* A crushed walker gets out to the side. It never gets into its crusher, or through it. */
static bool escapes_crushers(Recovery *recovery, Vec3 feet) {
    const Gait *gait = &recovery->walker->gait;
    Vec3 way = vec3_sub(feet, recovery->start);
    for (int i = 0; i < gait->crusher_count; i++)
        if (vec3_dot(way, gait->crushers[i].normal) < -vec3_length(way) / 4 ||
            is_within_crusher(recovery, feet, &gait->crushers[i]))
            return false;
    return true;
}

/* The way out leaves solids and enters none. A walker that something moved into leaves only that,
 * so a door never presses it through a wall. */
static bool can_reach(Recovery *recovery, Vec3 feet) {
    const Walker *walker = recovery->walker;
    bool was_placed = walker->gait.just_placed;
    if (was_placed && recovery->buried) return true;
    Vec3 from = center_at(recovery, recovery->start), to = center_at(recovery, feet);
    const ObstacleList *obstacles = obstacles_between(recovery, from, to);
    for (size_t i = 0; i < obstacles->count; i++) {
        Hit hit;
        Bump unused;
        if (!crosses(&obstacles->items[i], from, to, &hit)) continue;
        if (hit.front || !(was_placed || find_overlap(walker, recovery->start,
                                                      obstacles->items[i].serial, &unused)))
            return false;
    }
    return escapes_crushers(recovery, feet);
}

/* Ground that can be stood on lifts it straight up, so that it stays where it was put. */
static bool find_nudge(Recovery *recovery, Vec3 *feet) {
    const Walker *walker = recovery->walker;
    Planes planes;
    planes.count = 0;
    Vec3 nudge = vec3_splat(0);
    Bump overlap;
    while (find_overlap(walker, vec3_add(recovery->start, nudge), ANY_BODY, &overlap)) {
        Vec3 normal = overlap.hit.normal;
        Vec3 way = is_gentle(walker->physique, normal) ? vec3(0, 1, 0) : normal;
        if (planes.count == PLANE_LIMIT) return false;
        planes_add(&planes, way, vec3_dot(way, nudge) + overlap.hit.depth / vec3_dot(way, normal));
        if (!planes_allow(&planes, vec3_splat(0), &nudge) ||
            vec3_length(nudge) > walker->physique->height)
            return false;
    }
    *feet = vec3_add(recovery->start, nudge);
    return can_reach(recovery, *feet);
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
} WayOut;

/* If the place is free, slides back from it until it touches. */
static bool try_way_out(Recovery *recovery, Vec3 offset, WayOut *way) {
    Walker probe = *recovery->walker;
    probe.feet = vec3_add(recovery->start, offset);
    probe.gait.crusher_count = 0;
    Bump unused;
    if (fabs(offset.y) > VERTICAL_LIMIT * probe.physique->height ||
        find_overlap(&probe, probe.feet, ANY_BODY, &unused))
        return false;
    walker_advance(&probe, vec3_negate(offset), &unused);
    *way = (WayOut){probe.feet, vec3_distance(probe.feet, recovery->start)};
    return can_reach(recovery, probe.feet);
}

/* Looks in ever wider rings for a way into the open, and notes the nearest of any kind. */
static void search(Recovery *recovery, WayOut *open, WayOut *any) {
    const Walker *walker = recovery->walker;
    double range = walker->physique->height * (walker->gait.just_placed ? SIDEWAYS_LIMIT : 1);
    Box around = physique_box(walker->physique, recovery->start);
    nearby_cover(walker->nearby, box_padded(around, vec3_splat(range)));
    for (int ring = 1; ring <= RING_COUNT && open->distance == INFINITY; ring++)
        for (int number = 0; number < DIRECTION_COUNT; number++) {
            Vec3 offset = vec3_scale(search_direction(number), range * ring / RING_COUNT);
            WayOut way;
            if (!try_way_out(recovery, offset, &way)) continue;
            if (way.distance < any->distance) *any = way;
            if (way.distance < open->distance && has_ground(recovery, way.feet) &&
                !is_buried(recovery, way.feet))
                *open = way;
        }
}

static WayOut choose_way_out(Recovery *recovery) {
    WayOut open = {.distance = INFINITY}, any = open;
    if (!recovery->overlaps && !recovery->walker->gait.just_placed) return any;
    recovery->buried = is_buried(recovery, recovery->start);
    if (!recovery->overlaps && !recovery->buried) return any;
    if (recovery->overlaps && find_nudge(recovery, &any.feet)) {
        any.distance = 0;
        bool sinks = any.feet.y < recovery->start.y - HARMLESS_OVERLAP;
        if (!recovery->buried && (!sinks || has_ground(recovery, any.feet))) return any;
    }
    search(recovery, &open, &any);
    return open.distance < INFINITY || !recovery->overlaps ? open : any;
}

bool walker_recover(Walker *walker) {
    Gait *gait = &walker->gait;
    if (gait->search_pause > 0) return false;
    Recovery recovery = begin_recovery(walker);
    Bump overlap = {0};
    recovery.overlaps = find_overlap(walker, walker->feet, ANY_BODY, &overlap);
    WayOut way = choose_way_out(&recovery);
    end_recovery(&recovery);
    bool is_stuck = recovery.overlaps && way.distance == INFINITY;

    /* A body that is put on a walker crushes it as one that moved there does. */
    if (is_stuck && !gait->stuck && !gait->just_placed) walker_add_crusher(walker, &overlap);
    gait->stuck = is_stuck;
    if (is_stuck) gait->search_pause = SEARCH_PAUSE;
    if (way.distance == INFINITY) return false;
    walker->feet = way.feet;
    walker_update_crushers(walker);
    return true;
}
