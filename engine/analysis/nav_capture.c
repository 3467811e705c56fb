#include "analysis/nav_capture.h"

#include "world/body.h"
#include "world/volume.h"
#include "world/world.h"

static bool capture_shape(NavShape *shape, const Collider *collider, const Pose *pose) {
    const Mesh *mesh = index_mesh(collider->shape->index);
    shape->bounds = box_empty();
    shape->faces.count = 0;
    for (uint32_t number = 0; number < mesh->faces.count; number++) {
        Obstacle face = {
            .serial = collider->serial, .number = number, .layers = collider->entry.layers};
        face.triangle = shape_triangle(collider->shape, pose, number);
        face.bounds = triangle_bounds(&face.triangle);
        face.normal = triangle_normal(&face.triangle);
        if (vec3_is_zero(face.normal)) continue;
        if (!ARRAY_PUSH(&shape->faces, face)) return false;
        shape->bounds = box_union(shape->bounds, face.bounds);
    }
    return true;
}

NavZone *capture_zone(NavLevel *level, const Collider *volume, NavZoneKind kind) {
    for (size_t i = 0; i < level->zones.count; i++)
        if (level->zones.items[i].serial == volume->serial && level->zones.items[i].kind == kind)
            return &level->zones.items[i];
    if (!ARRAY_PUSH(&level->zones, (NavZone){.kind = kind, .serial = volume->serial})) return NULL;
    NavZone *zone = &level->zones.items[level->zones.count - 1];
    return capture_shape(&zone->shape, volume, &volume->pose) ? zone : NULL;
}

NavMover *capture_mover(NavLevel *level, const Collider *body, Vec3 rest, Vec3 away) {
    if (!ARRAY_PUSH(&level->movers, (NavMover){.serial = body->serial})) return NULL;
    NavMover *mover = &level->movers.items[level->movers.count - 1];
    Pose pose = body->pose;
    mover->travel = vec3_sub(away, rest);
    double size = vec3_dot(mover->travel, mover->travel);
    double share = size > 0 ? vec3_dot(vec3_sub(pose.position, rest), mover->travel) / size : 0;
    mover->first_share = share < HARMLESS_OVERLAP ? 0 : share > 1 - HARMLESS_OVERLAP ? 1 : share;
    pose.position = rest;
    mover->pivot = point_to_world(&pose, as_body(body)->movement.pivot);
    return !(body->entry.layers & SOLID_LAYERS) || capture_shape(&mover->shape, body, &pose) ? mover
                                                                                             : NULL;
}

/* One that is on its way somewhere will be gone, and one that overlaps the actor will step aside.
 */
static bool capture_bystander(NavLevel *level, const Actor *other, const Actor *actor) {
    Capsule capsule = actor_capsule(other, other->collider.pose.position);
    Capsule own = actor_capsule(actor, actor->collider.pose.position);
    if (!(other->collider.entry.layers & LAYER_WALL) || !vec3_is_zero(other->wanted_velocity) ||
        gap_to_capsule(&own, &capsule).width < -HARMLESS_OVERLAP)
        return true;
    return ARRAY_PUSH(&level->bystanders, (Obstacle){.bounds = capsule_bounds(&capsule),
                                                     .capsule = capsule,
                                                     .serial = other->collider.serial,
                                                     .kind = OBSTACLE_KINEMATIC});
}

static bool capture_ambience(NavLevel *level, const Volume *volume) {
    const Medium *medium = &volume->medium;
    if (!(volume->collider.entry.layers & NOTICED_BY_ACTORS) ||
        (!medium->liquid && medium->gravity_scale == 1))
        return true;
    NavZone *zone = capture_zone(level, &volume->collider, ZONE_AMBIENCE);
    if (zone) zone->ambience = (Ambience){medium->gravity_scale, medium->liquid};
    return zone;
}

bool capture_world(NavLevel *level, const World *world, const Actor *actor) {
    level->physique = actor->physique;
    level->speed = actor->def.speed;
    level->jump_speed = actor->def.jump_speed;
    level->tick_rate = world->tick_rate;
    level->gravity = world->gravity.y * actor->def.gravity_scale;
    const ColliderList *living = world->colliders.living;
    NavShape shape = {0};
    bool is_whole = true;
    for (size_t i = 0; i < living[COLLIDER_BODY].count && is_whole; i++) {
        const Collider *body = living[COLLIDER_BODY].items[i];
        if ((body->entry.layers & SOLID_LAYERS) && !nav_level_mover(level, body->serial))
            is_whole =
                capture_shape(&shape, body, &body->pose) && nav_level_add_fixed(level, &shape);
    }
    ARRAY_FREE(&shape.faces);
    for (size_t i = 0; i < living[COLLIDER_ACTOR].count && is_whole; i++)
        is_whole = capture_bystander(level, as_actor(living[COLLIDER_ACTOR].items[i]), actor);
    for (size_t i = 0; i < living[COLLIDER_VOLUME].count && is_whole; i++)
        is_whole = capture_ambience(level, as_volume(living[COLLIDER_VOLUME].items[i]));
    return is_whole;
}
