#include "actors/walk.h"

#include "actors/walker.h"
#include "world/body.h"
#include "world/query.h"
#include "world/shape_query.h"
#include "world/volume.h"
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

static Capsule capsule_of(const Actor *actor) {
    return actor_capsule(actor, actor->collider.pose.position);
}

static bool has_turned(const Collider *collider) {
    return collider->moving && is_spinning(&collider->stance.movement);
}

/* Holds, where the body is now, whatever part of it has been in the box during this tick. */
static Box box_carried(const Collider *body, Box box, double seconds) {
    if (!has_turned(body)) return box_union(box, box_shifted(box, collider_shift(body)));
    return box_swept(box, &body->stance.pose, &body->stance.movement, seconds);
}

static bool gather_body(Walk *walk, const Collider *body, Box box, ObstacleList *found) {
    Obstacle obstacle = {
        .shift = collider_shift(body), .serial = body->serial, .layers = body->entry.layers};
    Capsule capsule = capsule_of(walk->actor);
    Tally work = {0};
    walk->numbers.count = 0;
    box = box_carried(body, box, 1 / walk->world->tick_rate);
    bool is_whole = shape_overlap_box(collider_shape(body), box, &work, &walk->numbers);
    book_work(&walk->world->tally, body->shape->index, work);
    for (size_t i = 0; i < walk->numbers.count; i++) {
        obstacle.number = walk->numbers.items[i];
        obstacle.triangle = shape_triangle(body->shape, &body->pose, obstacle.number);
        obstacle.bounds = triangle_bounds(&obstacle.triangle);
        obstacle.normal = triangle_normal(&obstacle.triangle);
        if (has_turned(body)) {
            Triangle before = shape_triangle(body->shape, &body->stance.pose, obstacle.number);
            obstacle.shift = shift_for_turn(&before, &obstacle.triangle, &capsule);
        }
        if (!vec3_is_zero(obstacle.normal)) is_whole &= ARRAY_PUSH(found, obstacle);
    }
    return is_whole;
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
        is_whole &= as_body(collider) ? gather_body(walk, collider, box, found)
                                      : gather_actor(walk, as_actor(collider), found);
    }
    return is_whole;
}

static Vec3 carry(void *source, uint64_t serial, Vec3 point) {
    const Collider *collider = collider_by_serial(((const Walk *)source)->world, serial);
    if (!collider) return vec3_splat(0);
    if (!has_turned(collider)) return collider_shift(collider);
    Vec3 own = point_to_local(&collider->stance.pose, point);
    return vec3_sub(point_to_world(&collider->pose, own), point);
}

static Ambience ambience(void *source, Vec3 point) {
    World *world = ((Walk *)source)->world;
    if (world->colliders.living[COLLIDER_VOLUME].count == 0) return (Ambience){.gravity_scale = 1};
    VolumeQuery query = {.world = world, .noticed_by = NOTICED_BY_ACTORS};
    Medium medium = medium_at(&query, point);
    world->out_of_memory |= query.out_of_memory;
    return (Ambience){medium.gravity_scale, medium.liquid};
}

static const Surroundings WORLD_SURROUNDINGS = {gather, carry, ambience};

/* In degrees a second about Y: how fast what it stands on turns it. */
static double spin_underfoot(const World *world, const Gait *gait) {
    const Collider *support = gait->grounded ? collider_by_serial(world, gait->support) : NULL;
    return support && has_turned(support) ? support->stance.movement.spin.y : 0;
}

static Walker walker_of(Walk *walk, const Actor *actor) {
    walk->actor = actor;
    return (Walker){.nearby = &walk->nearby,
                    .physique = &actor->physique,
                    .serial = actor->collider.serial,
                    .feet = actor->collider.pose.position,
                    .gait = actor->gait};
}

/* How a tick's move is shown to bullets, besides its straight line. */
typedef struct {
    double spin;    /* About Y, in degrees a second. */
    double gravity; /* Along Y, if it flew freely all through the tick. */
} Curve;

/* A walker that missed some obstacles may have passed through one, so its move is dropped. */
static void take_move(Walk *walk, Actor *actor, const Walker *walker, Curve curve) {
    World *world = walk->world;
    world->out_of_memory |= walk->nearby.failed;
    if (walk->nearby.failed) return;
    Collider *collider = &actor->collider;
    Vec3 move = vec3_add(collider_shift(collider), vec3_sub(walker->feet, collider->pose.position));
    actor->gait = walker->gait;
    Movement movement = {.velocity = vec3_scale(move, world->tick_rate)};
    movement.acceleration.y = curve.gravity;
    movement.velocity.y -= curve.gravity / world->tick_rate / 2;
    movement.spin.y = has_turned(collider) ? collider->stance.movement.spin.y : curve.spin;
    Pose end = collider->pose;
    if (curve.spin != 0) {
        actor->def.yaw_deg = fmod(actor->def.yaw_deg + curve.spin / world->tick_rate, 360);
        end = pose_from_degrees(walker->feet, vec3(0, actor->def.yaw_deg, 0));
    }
    end.position = walker->feet;
    collider_glide(collider, end, movement);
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
        take_move(walk, other, &walker, (Curve){0});
        is_whole &= !walk->nearby.failed && ARRAY_PUSH(shovers, &other->collider);
    }
    ARRAY_FREE(&near);
    return is_whole;
}

static void walk_actor(Walk *walk, Actor *actor) {
    const World *world = walk->world;
    actor_steer(actor);
    Walker walker = walker_of(walk, actor);
    double gravity = world->gravity.y * actor->def.gravity_scale;
    Curve curve = {.spin = spin_underfoot(world, &actor->gait)};
    walker_tick(&walker, &(WalkerInput){world->tick_rate, gravity, actor->wanted_velocity});
    double rise = walker.feet.y - actor->collider.pose.position.y;
    double mean_speed = (actor->gait.rise + walker.gait.rise) / 2;
    if (!is_supported(&walker.gait) &&
        fabs(rise - mean_speed / world->tick_rate) < HARMLESS_OVERLAP)
        curve.gravity = (walker.gait.rise - actor->gait.rise) * world->tick_rate;
    take_move(walk, actor, &walker, curve);
    actor_check_progress(actor);
}

/* Once all have moved, a push is handed on through a crowd from the mover outwards, so the order in
 * which the actors were made does not matter. */
void actors_walk(World *world) {
    Walk walk = {.world = world, .nearby = {&WORLD_SURROUNDINGS, .source = &walk}};
    ColliderList shovers = {0};
    const ColliderList *actors = &world->colliders.living[COLLIDER_ACTOR];
    for (size_t i = 0; i < actors->count; i++) {
        Actor *actor = as_actor(actors->items[i]);
        if (actor->def.kinematic) continue;
        walk_actor(&walk, actor);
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
