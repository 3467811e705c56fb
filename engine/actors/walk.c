#include "actors/walk.h"

#include "actors/walker.h"
#include "world/body.h"
#include "world/query.h"
#include "world/shape_query.h"
#include "world/world.h"

/* A shove is handed on between walkers that are no further apart. */
#define SHOVING_GAP 1e-4

/* The source of obstacles for one actor after another. */
typedef struct {
    World *world;
    const Actor *actor;
    Nearby nearby;
    ColliderList colliders;
    TriangleList numbers;
} Walk;

/* How far it has come in this tick. */
static Vec3 collider_shift(const Collider *collider) {
    if (!collider->moving) return vec3_splat(0);
    return vec3_sub(collider->pose.position, collider->stance.pose.position);
}

static bool gather_body(Walk *walk, const Body *body, Box box, ObstacleList *found) {
    const Collider *collider = &body->collider;
    Obstacle obstacle = {.shift = collider_shift(collider),
                         .serial = collider->serial,
                         .layers = collider->entry.layers};
    Tally work = {0};
    walk->numbers.count = 0;
    bool is_whole =
        shape_overlap_box(collider_shape(collider),
                          box_union(box, box_shifted(box, obstacle.shift)), &work, &walk->numbers);
    book_work(&walk->world->tally, collider->shape->index, work);
    for (size_t i = 0; i < walk->numbers.count; i++) {
        obstacle.number = walk->numbers.items[i];
        obstacle.triangle = shape_triangle(collider->shape, &collider->pose, obstacle.number);
        obstacle.bounds = triangle_bounds(&obstacle.triangle);
        obstacle.normal = triangle_normal(&obstacle.triangle);
        if (!vec3_is_zero(obstacle.normal)) is_whole &= ARRAY_PUSH(found, obstacle);
    }
    return is_whole;
}

static Capsule capsule_of(const Actor *actor) {
    return actor_capsule(actor, actor->collider.pose.position);
}

static bool gather_actor(const Walk *walk, const Actor *other, ObstacleList *found) {
    const Collider *collider = &other->collider;
    if (other == walk->actor || !(collider->entry.layers & LAYER_WALL)) return true;
    bool is_driven = other->def.kinematic || other->gait.pushed;
    Obstacle obstacle = {.bounds = physique_box(&other->physique, collider->pose.position),
                         .capsule = capsule_of(other),
                         .shift = is_driven ? collider_shift(collider) : vec3_splat(0),
                         .serial = collider->serial,
                         .kind = other->def.kinematic ? OBSTACLE_KINEMATIC : OBSTACLE_WALKER};
    return ARRAY_PUSH(found, obstacle);
}

static bool gather(void *source, Box box, ObstacleList *found) {
    Walk *walk = source;
    walk->world->tally.queries++;
    walk->colliders.count = 0;
    Filter solids = {.layers = SOLID_LAYERS};
    bool is_whole = world_colliders_near(walk->world, &solids, box, &walk->colliders);
    for (size_t i = 0; i < walk->colliders.count; i++) {
        const Collider *collider = walk->colliders.items[i];
        is_whole &= as_body(collider) ? gather_body(walk, as_body(collider), box, found)
                                      : gather_actor(walk, as_actor(collider), found);
    }
    return is_whole;
}

static Walker walker_of(Walk *walk, const Actor *actor) {
    walk->actor = actor;
    return (Walker){.nearby = &walk->nearby,
                    .physique = &actor->physique,
                    .serial = actor->collider.serial,
                    .feet = actor->collider.pose.position,
                    .gait = actor->gait};
}

/* A walker that missed some obstacles may have passed through one, so its move is dropped. */
static void take_move(Walk *walk, Actor *actor, const Walker *walker) {
    World *world = walk->world;
    world->out_of_memory |= walk->nearby.failed;
    if (walk->nearby.failed) return;
    Collider *collider = &actor->collider;
    Vec3 move = vec3_add(collider_shift(collider), vec3_sub(walker->feet, collider->pose.position));
    actor->gait = walker->gait;
    Pose end = collider->pose;
    end.position = walker->feet;
    collider_glide(collider, end, (Movement){.velocity = vec3_scale(move, world->tick_rate)});
}

/* Adds those that give way to `shovers`. */
static bool shove_neighbours(Walk *walk, const Actor *shover, ColliderList *shovers) {
    Capsule capsule = capsule_of(shover);
    Box around = box_padded(capsule_bounds(&capsule), vec3_splat(SHOVING_GAP));
    ColliderList near = {0};
    bool is_whole =
        world_colliders_near(walk->world, &(Filter){.layers = LAYER_WALL}, around, &near);
    for (size_t i = 0; i < near.count; i++) {
        Actor *other = as_actor(near.items[i]);
        if (!other || other->def.kinematic || other->gait.pushed) continue;
        Capsule other_capsule = capsule_of(other);
        if (gap_to_capsule(&other_capsule, &capsule).width > SHOVING_GAP) continue;
        Walker walker = walker_of(walk, other);
        walker_give_way(&walker, &capsule, walk->world->tick_rate);
        take_move(walk, other, &walker);
        is_whole &= !walk->nearby.failed && ARRAY_PUSH(shovers, &other->collider);
    }
    ARRAY_FREE(&near);
    return is_whole;
}

/* Once all have moved, a push is handed on through a crowd from the mover outwards, so the order in
 * which the actors were made does not matter. */
void actors_walk(World *world) {
    Walk walk = {.world = world, .nearby = {.gather = gather, .source = &walk}};
    ColliderList shovers = {0};
    const ColliderList *actors = &world->colliders.living[COLLIDER_ACTOR];
    for (size_t i = 0; i < actors->count; i++) {
        Actor *actor = as_actor(actors->items[i]);
        if (actor->def.kinematic) continue;
        Walker walker = walker_of(&walk, actor);
        double gravity = world->gravity.y * actor->def.gravity_scale;
        walker_tick(&walker, &(WalkerInput){world->tick_rate, gravity, actor->wanted_velocity});
        take_move(&walk, actor, &walker);
        if (actor->gait.pushed) world->out_of_memory |= !ARRAY_PUSH(&shovers, &actor->collider);
    }
    for (size_t i = 0; i < shovers.count; i++)
        world->out_of_memory |= !shove_neighbours(&walk, as_actor(shovers.items[i]), &shovers);
    world->tally.triangle_tests += walk.nearby.triangle_tests;
    nearby_free(&walk.nearby);
    ARRAY_FREE(&walk.colliders);
    ARRAY_FREE(&walk.numbers);
    ARRAY_FREE(&shovers);
}
