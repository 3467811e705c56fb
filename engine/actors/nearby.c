#include "actors/nearby.h"

#include "geometry/plumb.h"
#include "world/body.h"
#include "world/collider_query.h"
#include "world/query.h"
#include "world/world.h"

/* More than a touch can lie outside a box by rounding. */
#define BOX_SLACK 1e-6

/* Surfaces this close are the same one, saved twice. */
#define SAME_SURFACE 0.005

Vec3 collider_shift(const Collider *collider) {
    const Actor *actor = as_actor(collider);
    if (!collider->moving || (actor && !actor->def.kinematic)) return vec3_splat(0);
    return vec3_sub(collider->placement.position, collider->stance.placement.position);
}

static void add_obstacle(Nearby *nearby, const Obstacle *obstacle) {
    nearby->has_movers |= !vec3_is_zero(obstacle->shift);
    nearby->failed |= !ARRAY_PUSH(&nearby->obstacles, *obstacle);
}

static Triangle placed_triangle(const Body *body, uint32_t number) {
    const Placement *placement = &body->collider.placement;
    Triangle local = mesh_triangle(index_mesh(body->index), number);
    return (Triangle){point_to_world(placement, local.a), point_to_world(placement, local.b),
                      point_to_world(placement, local.c)};
}

static void gather_body(Nearby *nearby, const Body *body) {
    const Collider *collider = &body->collider;
    Vec3 shift = collider_shift(collider);
    Box box = box_union(nearby->covered, box_shifted(nearby->covered, shift));
    Tally work = {0};
    nearby->numbers.count = 0;
    nearby->failed |= !collider_overlap_box(collider, box, &work, &nearby->numbers);
    book_work(&nearby->world->tally, body->index, work);
    for (size_t i = 0; i < nearby->numbers.count; i++) {
        uint32_t number = nearby->numbers.items[i];
        Triangle triangle = placed_triangle(body, number);
        Obstacle obstacle = {triangle_bounds(&triangle), collider, number, triangle,
                             triangle_normal(&triangle), shift};
        if (!vec3_is_zero(obstacle.normal)) add_obstacle(nearby, &obstacle);
    }
}

static void gather_actor(Nearby *nearby, const Collider *other) {
    if (other == &nearby->actor->collider || !(other->entry.layers & LAYER_WALL)) return;
    add_obstacle(nearby, &(Obstacle){.bounds = collider_box(other),
                                     .collider = other,
                                     .shift = collider_shift(other)});
}

static void gather(Nearby *nearby, Box box) {
    nearby->covered = box_padded(box, vec3_splat(2 * BOX_SLACK));
    nearby->obstacles.count = nearby->colliders.count = 0;
    nearby->has_movers = false;
    nearby->world->tally.queries++;
    Filter filter = {.layers = LAYER_GROUND | LAYER_WALL};
    nearby->failed |=
        !world_colliders_near(nearby->world, &filter, nearby->covered, &nearby->colliders);
    for (size_t i = 0; i < nearby->colliders.count; i++) {
        const Collider *collider = nearby->colliders.items[i];
        if (as_body(collider))
            gather_body(nearby, as_body(collider));
        else
            gather_actor(nearby, collider);
    }
}

void nearby_begin(Nearby *nearby, const Actor *actor, Box expected) {
    nearby->actor = actor;
    nearby->overlapped = nearby->failed = false;
    gather(nearby, expected);
}

void nearby_cover(Nearby *nearby, Box box) {
    if (box_holds(nearby->covered, box)) return;
    gather(nearby, box_padded(box, vec3_splat(nearby->actor->def.radius)));
}

void nearby_free(Nearby *nearby) {
    ARRAY_FREE(&nearby->obstacles);
    ARRAY_FREE(&nearby->colliders);
    ARRAY_FREE(&nearby->numbers);
}

static Capsule capsule_of(const Obstacle *obstacle) {
    return actor_capsule(as_actor(obstacle->collider), obstacle->collider->placement.position);
}

Gap obstacle_gap(const Obstacle *obstacle, const Capsule *capsule) {
    if (as_body(obstacle->collider))
        return gap_to_triangle(capsule, &obstacle->triangle, obstacle->normal);
    Capsule other = capsule_of(obstacle);
    return gap_to_capsule(capsule, &other);
}

static bool sweep_hits_obstacle(const Sweep *sweep, const Obstacle *obstacle, Hit *hit) {
    if (as_body(obstacle->collider)) return sweep_hits_triangle(sweep, &obstacle->triangle, hit);
    Capsule other = capsule_of(obstacle);
    return sweep_hits_capsule(sweep, &other, hit);
}

/* The sweep is made in the obstacle's frame, in which it stands still. */
static bool meets(Nearby *nearby, Sweep sweep, Vec3 motion, const Obstacle *obstacle, double lag,
                  Hit *hit) {
    sweep.shape.center = vec3_add_scaled(sweep.shape.center, obstacle->shift, lag);
    if (!sweep_hits_obstacle(&sweep, obstacle, hit)) return false;
    if (!hit->start_solid) return true;
    nearby->overlapped |= hit->depth > HARMLESS_OVERLAP;
    Vec3 relative = vec3_add_scaled(motion, obstacle->shift, -lag);
    return vec3_dot(relative, hit->normal) < -1e-11 * vec3_magnitude(motion);
}

static Bump bump_into(const Obstacle *obstacle, Hit hit) {
    hit.triangle = obstacle->number;
    bool on_face = fabs(vec3_dot(hit.normal, obstacle->normal)) > 1 - 1e-12;
    return (Bump){hit, obstacle->collider, obstacle->shift, on_face};
}

/* The least share of the sweep that passes before it can touch the obstacle's plane. An actor has
 * no normal, so for one this is 0. */
static double share_before_plane(const Capsule *shape, Vec3 motion, const Obstacle *obstacle) {
    double height = vec3_dot(vec3_sub(shape->center, obstacle->triangle.a), obstacle->normal);
    double gap =
        fabs(height) - fabs(shape->half_axis.y * obstacle->normal.y) - shape->radius - BOX_SLACK;
    double closing = vec3_dot(motion, obstacle->normal) * copysign(1, -height);
    return gap <= 0 ? 0 : closing > 0 ? gap / closing : INFINITY;
}

bool nearby_sweep(Nearby *nearby, Vec3 feet, Vec3 motion, double lag, Bump *first) {
    Sweep sweep = {.shape = actor_capsule(nearby->actor, feet)};
    sweep.to = vec3_add(sweep.shape.center, motion);
    Vec3 reach = vec3_add(capsule_reach(&sweep.shape), vec3_splat(BOX_SLACK));
    Box path = box_padded(box_between(sweep.shape.center, sweep.to), reach);
    nearby_cover(nearby, path);
    bool found = false;
    for (size_t i = 0; i < nearby->obstacles.count; i++) {
        const Obstacle *obstacle = &nearby->obstacles.items[i];
        if (nearby->passes_actors && as_actor(obstacle->collider)) continue;
        bool is_out_of_reach =
            !box_touches(path, obstacle->bounds) ||
            share_before_plane(&sweep.shape, motion, obstacle) > (found ? first->hit.fraction : 1);
        if (is_out_of_reach && lag == 0) continue;
        Hit hit;
        nearby->world->tally.triangle_tests += obstacle->collider->kind == COLLIDER_BODY;
        if (!meets(nearby, sweep, motion, obstacle, lag, &hit)) continue;
        if (!found || hit.fraction < first->hit.fraction) *first = bump_into(obstacle, hit);
        found = true;
    }
    return found;
}

static bool crosses_column(const Obstacle *obstacle, const Column *column, Hit *hit) {
    Plumb plumb = {.from = vec3(column->x, column->high, column->z)};
    return (obstacle->collider->entry.layers & column->layers) && obstacle->normal.y != 0 &&
           plumb_hits_triangle(&plumb, &obstacle->triangle, hit) && hit->point.y >= column->low;
}

/* `sign` is 1 for the highest and -1 for the lowest. */
static bool search_column(Nearby *nearby, Column column, double sign, Bump *found) {
    Box line = {vec3(column.x, column.low, column.z), vec3(column.x, column.high, column.z)};
    nearby_cover(nearby, line);
    double best = -INFINITY;
    for (size_t i = 0; i < nearby->obstacles.count; i++) {
        const Obstacle *obstacle = &nearby->obstacles.items[i];
        Hit hit;
        if (!box_touches(line, obstacle->bounds) || !crosses_column(obstacle, &column, &hit))
            continue;
        double score = sign * hit.point.y + (is_ground(obstacle->collider) ? SAME_SURFACE : 0);
        if (score <= best) continue;
        best = score;
        *found = bump_into(obstacle, hit);
    }
    return best > -INFINITY;
}

bool nearby_highest(Nearby *nearby, Column column, Bump *found) {
    return search_column(nearby, column, 1, found);
}

bool nearby_lowest(Nearby *nearby, Column column, Bump *found) {
    return search_column(nearby, column, -1, found);
}
