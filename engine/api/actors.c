/* Actors. */
#include "actors/actor.h"
#include "api/api.h"

#define SIZE_LIMIT 1e5

CaromPart carom_default_part(void) {
    return (CaromPart){.damage_scale = 1};
}

CaromActorDef carom_default_actor_def(void) {
    return (CaromActorDef){.radius = 0.4,
                           .height = CAROM_NONE,
                           .step_height = 0.3,
                           .max_slope_deg = 45,
                           .gravity_scale = 1,
                           .speed = 5,
                           .jump_speed = 5,
                           .reports_hits = true,
                           .layers = LAYER_SHOT};
}

static bool valid_part(Error *error, const CaromPart *part) {
    return valid_length(error, part->is_box ? "min" : "from", part->from, SIZE_LIMIT, "m") &&
           valid_length(error, part->is_box ? "max" : "to", part->to, SIZE_LIMIT, "m") &&
           (part->is_box ? valid_box(error, part->from, part->to)
                         : valid_range(error, "radius", part->radius, 1e-4, SIZE_LIMIT)) &&
           valid_range(error, "damage_scale", part->damage_scale, 0, 1e6);
}

static bool valid_parts(Error *error, const CaromPart *parts, size_t count) {
    if (count > PART_LIMIT) return fail(error, "an actor has at most %d parts", PART_LIMIT);
    if (count > 0 && !valid_pointer(error, "parts", parts)) return false;
    Error cause;
    for (size_t i = 0; i < count; i++) {
        if (valid_part(&cause, &parts[i])) continue;
        return parts[i].name ? fail(error, "part '%.80s': %.400s", parts[i].name, cause.message)
                             : fail(error, "part %zu: %.400s", i, cause.message);
    }
    return true;
}

static bool valid_height(Error *error, double height, double radius) {
    return valid_range(error, "height", height, 2 * radius, SIZE_LIMIT);
}

static bool valid_yaw(Error *error, double yaw_deg) {
    return valid_range(error, "yaw_deg", yaw_deg, -COORDINATE_LIMIT, COORDINATE_LIMIT);
}

static bool valid_actor_def(Error *error, const CaromActorDef *def) {
    return valid_point(error, "position", def->position) && valid_yaw(error, def->yaw_deg) &&
           valid_range(error, "radius", def->radius, 1e-3, 1e4) &&
           valid_height(error, def->height, def->radius) &&
           valid_range(error, "step_height", def->step_height, 0, SIZE_LIMIT) &&
           valid_range(error, "max_slope_deg", def->max_slope_deg, 0, 90) &&
           valid_range(error, "gravity_scale", def->gravity_scale, -1e3, 1e3) &&
           valid_range(error, "speed", def->speed, 0, SPEED_LIMIT) &&
           valid_range(error, "jump_speed", def->jump_speed, 0, SPEED_LIMIT) &&
           valid_parts(error, def->parts, def->part_count);
}

CaromActorId carom_actor_create(CaromWorld *world, const CaromActorDef *def, CaromError *error) {
    if (!valid_world(error, world) || !valid_pointer(error, "def", def)) return 0;
    CaromActorDef whole = *def;
    if (whole.height == CAROM_NONE) whole.height = greater(1.8, 2 * whole.radius);
    const Actor *actor =
        valid_actor_def(error, &whole) ? actor_add(&world->world, &whole, error) : NULL;
    world->bullets.may_call_back |= actor && def->reports_hits;
    return actor ? actor->collider.id : 0;
}

bool carom_actor_info(const CaromWorld *world, CaromActorId id, CaromActorInfo *info,
                      CaromError *error) {
    const Actor *actor = find_held(world, id, CAROM_ACTOR, error);
    if (!actor || !valid_pointer(error, "info", info)) return false;
    const Collider *collider = &actor->collider;
    *info = (CaromActorInfo){actor->def, vec3_out(actor->gait.velocity), actor->gait.grounded,
                             actor->gait.swimming, actor->arrived};
    info->def.position = vec3_out(collider->pose.position);
    info->def.name = collider->name;
    info->def.material = collider->shape->material;
    info->def.user = collider->user;
    return true;
}

/* A walker meets other actors by their capsules, and not by any part. */
static const Collider *describe_touch(const World *world, const GaitHit *touch, CaromHit *hit) {
    const Collider *collider = collider_by_serial(world, touch->serial);
    Hit found = touch->hit;
    if (collider && as_actor(collider)) found.triangle = PART_LIMIT;
    if (collider) hit_to_caller(&found, collider, hit);
    return collider;
}

bool carom_actor_contacts(const CaromWorld *world, CaromActorId id, CaromActorContacts *contacts,
                          CaromError *error) {
    _Static_assert(sizeof contacts->reason == REASON_SIZE, "a reason must fit");
    const Actor *actor = find_held(world, id, CAROM_ACTOR, error);
    if (!actor || !valid_pointer(error, "contacts", contacts)) return false;
    const Gait *gait = &actor->gait;
    *contacts = (CaromActorContacts){0};
    if (gait->grounded) describe_touch(&world->world, &gait->ground, &contacts->ground);
    const Collider *blocker =
        describe_touch(&world->world, &gait->blocked_by, &contacts->blocked_by);
    if (blocker) describe_refusal(gait->refusal, &actor->physique, blocker->name, contacts->reason);
    return true;
}

bool carom_actor_part(const CaromWorld *world, CaromActorId id, size_t number, CaromPart *part,
                      CaromError *error) {
    const Actor *actor = find_held(world, id, CAROM_ACTOR, error);
    if (!actor || !valid_pointer(error, "part", part)) return false;
    if (number >= actor->def.part_count)
        return fail(error, "there is no part %zu: the actor has %zu", number,
                    actor->def.part_count);
    const Part *own = &actor->collider.shape->parts[number];
    const Capsule *capsule = &own->solid.capsule;
    Box ends = own->solid.is_box ? own->solid.bounds
                                 : (Box){vec3_sub(capsule->center, capsule->half_axis),
                                         vec3_add(capsule->center, capsule->half_axis)};
    *part = (CaromPart){own->name,          own->material,   own->solid.is_box, vec3_out(ends.min),
                        vec3_out(ends.max), capsule->radius, own->damage_scale};
    return true;
}

static bool give_velocity(CaromWorld *world, CaromActorId id, CaromVec3 velocity,
                          void (*give)(Actor *actor, Vec3 velocity), Error *error) {
    Actor *actor = find_living(world, id, CAROM_ACTOR, error);
    if (!actor || !valid_velocity(error, "velocity", velocity)) return false;
    give(actor, vec3_in(velocity));
    return true;
}

bool carom_actor_move(CaromWorld *world, CaromActorId id, CaromVec3 velocity, CaromError *error) {
    return give_velocity(world, id, velocity, actor_move, error);
}

bool carom_actor_push(CaromWorld *world, CaromActorId id, CaromVec3 velocity, CaromError *error) {
    return give_velocity(world, id, velocity, actor_push, error);
}

bool carom_actor_launch(CaromWorld *world, CaromActorId id, CaromVec3 velocity, CaromError *error) {
    return give_velocity(world, id, velocity, actor_launch, error);
}

bool carom_actor_jump(CaromWorld *world, CaromActorId id, double speed, CaromError *error) {
    Actor *actor = find_living(world, id, CAROM_ACTOR, error);
    if (!actor || !valid_range(error, "speed", speed, -SPEED_LIMIT, SPEED_LIMIT)) return false;
    actor_jump(actor, speed);
    return true;
}

bool carom_actor_place(CaromWorld *world, CaromActorId id, CaromVec3 feet, CaromError *error) {
    Actor *actor = find_living(world, id, CAROM_ACTOR, error);
    if (!actor || !valid_point(error, "feet", feet)) return false;
    actor_place(actor, vec3_in(feet));
    return true;
}

bool carom_actor_turn(CaromWorld *world, CaromActorId id, double yaw_deg, CaromError *error) {
    Actor *actor = find_living(world, id, CAROM_ACTOR, error);
    if (!actor || !valid_yaw(error, yaw_deg)) return false;
    actor_turn(actor, yaw_deg);
    return true;
}

bool carom_actor_pose(CaromWorld *world, CaromActorId id, const CaromPart *parts, size_t count,
                      CaromError *error) {
    Actor *actor = find_living(world, id, CAROM_ACTOR, error);
    return actor && valid_parts(error, parts, count) && actor_pose(actor, parts, count, error);
}

bool carom_actor_resize(CaromWorld *world, CaromActorId id, double height, CaromError *error) {
    Actor *actor = find_living(world, id, CAROM_ACTOR, error);
    return actor && valid_height(error, height, actor->def.radius) &&
           actor_resize(actor, height, error);
}
