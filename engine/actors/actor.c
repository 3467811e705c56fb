#include "actors/actor.h"

#include "actors/walk.h"
#include "world/query.h"
#include "world/world.h"

static Part part_of(const CaromPart *def) {
    Vec3 from = vec3_in(def->from), to = vec3_in(def->to);
    Capsule capsule = {vec3_lerp(from, to, 0.5), vec3_scale(vec3_sub(to, from), 0.5), def->radius};
    Primitive box = {.is_box = true, .bounds = {from, to}};
    return (Part){def->is_box ? box : primitive_of_capsule(capsule), def->name, def->material,
                  def->damage_scale};
}

static Shape *shape_for(const Physique *physique, const CaromPart *defs, size_t count,
                        const char *material, Error *error) {
    Part *parts = count ? malloc(count * sizeof *parts) : NULL;
    if (count && !parts) {
        fail_memory(error);
        return NULL;
    }
    for (size_t i = 0; i < count; i++) parts[i] = part_of(&defs[i]);
    Shape *shape =
        shape_of_parts(parts, count, physique_capsule(physique, vec3_splat(0)), material, error);
    free(parts);
    return shape;
}

Actor *actor_add(World *world, const CaromActorDef *def, Error *error) {
    Physique physique = physique_of(def->radius, def->height, def->step_height, def->max_slope_deg);
    ColliderDef collider = {
        .kind = COLLIDER_ACTOR,
        .size = sizeof(Actor),
        .limit = ACTOR_LIMIT,
        .plural = "actors",
        .shape = shape_for(&physique, def->parts, def->part_count, def->material, error),
        .pose = pose_from_degrees(vec3_in(def->position), vec3(0, def->yaw_deg, 0)),
        .layers = def->layers,
        .name = def->name,
        .user = def->user,
    };
    Actor *actor = collider_add(world, &collider, error);
    if (!actor) return NULL;
    actor->collider.reports = def->reports_hits;
    actor->def = *def;
    actor->def.name = actor->def.material = actor->def.user = NULL;
    actor->def.parts = NULL;
    actor->physique = physique;
    actor->gait.just_placed = true;
    return actor;
}

bool actor_pose(Actor *actor, const CaromPart *parts, size_t count, Error *error) {
    Shape *shape =
        shape_for(&actor->physique, parts, count, actor->collider.shape->material, error);
    if (!shape) return false;
    actor->def.part_count = count;
    collider_reshape(&actor->collider, shape);
    return true;
}

/* Only the room that its head rises through is asked about, and what it merely touches is not in
 * the way. */
static bool has_room_for(const Actor *actor, double height) {
    const double clearance = 1e-6;
    const Collider *collider = &actor->collider;
    double radius = actor->def.radius, growth = height - actor->def.height;
    if (growth <= 0) return true;
    Vec3 head = vec3_add(collider->pose.position, vec3(0, actor->def.height - radius, 0));
    Sweep rise = {.shape = {.center = head, .radius = radius - clearance},
                  .to = vec3_add(head, vec3(0, growth, 0))};
    Filter bodies = {.layers = LAYER_GROUND | LAYER_WALL, .skips_actors = true};
    Filter others = {.layers = LAYER_WALL, .ignored = &collider->id, .ignored_count = 1};
    WorldHit hit;
    return !world_sweep(collider->world, &bodies, &rise, &hit) &&
           !(world_sweep(collider->world, &others, &rise, &hit) && !hit.hit.start_solid);
}

bool actor_resize(Actor *actor, double height, Error *error) {
    if (!has_room_for(actor, height)) return false;
    const CaromActorDef *def = &actor->def;
    const Shape *old = actor->collider.shape;
    Physique physique = physique_of(def->radius, height, def->step_height, def->max_slope_deg);
    Shape *shape = shape_of_parts(old->parts, def->part_count,
                                  physique_capsule(&physique, vec3_splat(0)), old->material, error);
    if (!shape) return false;
    actor->def.height = height;
    actor->physique = physique;
    collider_reshape(&actor->collider, shape);
    return true;
}

static const Route *route_of(const Actor *actor) {
    return (const Route *)actor->collider.attachment;
}

static void leave_route(Actor *actor, bool has_arrived) {
    if (route_of(actor)) actor->wanted_velocity = vec3_splat(0);
    release(actor->collider.attachment);
    actor->collider.attachment = NULL;
    actor->cursor = (RouteCursor){0};
    actor->arrived = has_arrived;
}

static void take_next_leg(Actor *actor) {
    cursor_next_leg(&actor->cursor);
    if (actor->cursor.leg >= route_of(actor)->count) leave_route(actor, true);
}

void actor_follow(Actor *actor, Route *route) {
    leave_route(actor, false);
    actor->collider.attachment = &route->shared;
    if (route->count == 0) leave_route(actor, true);
}

static Follower follower_of(const Actor *actor) {
    return (Follower){&actor->physique, actor->def.speed, actor->def.jump_speed,
                      actor->collider.world->tick_rate};
}

void actor_check_progress(Actor *actor) {
    if (!route_of(actor)) return;
    Follower follower = follower_of(actor);
    if (leg_is_over(&route_of(actor)->legs[actor->cursor.leg], &follower, &actor->cursor,
                    actor->collider.pose.position, &actor->gait))
        take_next_leg(actor);
}

/* A jump pad may have ended the leg since the last move. */
void actor_steer(Actor *actor) {
    actor_check_progress(actor);
    if (!route_of(actor)) return;
    Follower follower = follower_of(actor);
    actor->wanted_velocity =
        steer_along_leg(&route_of(actor)->legs[actor->cursor.leg], &follower, &actor->cursor,
                        actor->collider.pose.position, &actor->gait);
}

void actor_move(Actor *actor, Vec3 velocity) {
    leave_route(actor, false);
    actor->wanted_velocity = velocity;
    if (actor->def.kinematic) actor->gait.velocity = velocity;
}

void actor_place(Actor *actor, Vec3 feet) {
    if (route_of(actor) && leg_expects_place(&route_of(actor)->legs[actor->cursor.leg], feet))
        take_next_leg(actor);
    else
        leave_route(actor, false);
    if (!actor->def.kinematic) actor->gait = (Gait){.just_placed = true};
    Pose pose = actor->collider.pose;
    pose.position = feet;
    collider_place(&actor->collider, pose);
}

void actor_turn(Actor *actor, double yaw_deg) {
    if (yaw_deg == actor->def.yaw_deg) return;
    actor->def.yaw_deg = yaw_deg;
    collider_place(&actor->collider,
                   pose_from_degrees(actor->collider.pose.position, vec3(0, yaw_deg, 0)));
}

void actor_jump(Actor *actor, double speed) {
    if (!actor->def.kinematic) gait_jump(&actor->gait, speed);
}

void actor_push(Actor *actor, Vec3 velocity) {
    if (!actor->def.kinematic) gait_push(&actor->gait, velocity);
}

void actor_launch(Actor *actor, Vec3 velocity) {
    if (!actor->def.kinematic) gait_launch(&actor->gait, velocity);
}

uint64_t hash_actor(uint64_t hash, const Actor *actor) {
    const CaromActorDef *def = &actor->def;
    hash = hash_vec3(hash, vec3(def->radius, def->height, def->step_height));
    hash = hash_vec3(hash, vec3(def->max_slope_deg, def->gravity_scale, def->kinematic));
    hash = hash_vec3(hash, vec3(def->speed, def->jump_speed, def->yaw_deg));
    if (route_of(actor)) {
        hash = hash_integer(hash, route_of(actor)->hash);
        hash = hash_double(hash_integer(hash, actor->cursor.leg), actor->cursor.clock);
    }
    return hash_gait(hash_vec3(hash, actor->wanted_velocity), &actor->gait);
}

static void glide(Actor *actor, double tick_rate) {
    Pose end = actor->collider.pose;
    end.position = vec3_add(end.position, vec3_divide(actor->wanted_velocity, tick_rate));
    collider_glide(&actor->collider, end, (Movement){.velocity = actor->wanted_velocity});
}

/* Kinematic actors go first, since they push the others as bodies do. */
void actors_advance(World *world) {
    const ColliderList *actors = &world->colliders.living[COLLIDER_ACTOR];
    for (size_t i = 0; i < actors->count; i++) {
        Actor *actor = as_actor(actors->items[i]);
        if (actor->def.kinematic) glide(actor, world->tick_rate);
    }
    actors_walk(world);
}
