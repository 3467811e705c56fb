#include "analysis/nav_capture.h"

#include "math/elementary.h"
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

/* The angle is taken to lie within half a turn of the middle of the body's swing. */
static double share_of_turn(const Collider *body, const MoverWay *way) {
    Pose known = pose_from_degrees(way->rest, way->known_rotation_deg);
    Vec3 axis = vec3_normalized(way->turn_deg), before = vec3_perpendicular(axis);
    Vec3 now = direction_to_world(&body->pose, direction_to_local(&known, before));
    double whole = vec3_length(way->turn_deg), middle = way->turns_away ? 0 : whole / 2;
    double angle = atan2_deg(vec3_dot(axis, vec3_cross(before, now)), vec3_dot(before, now));
    return (middle + remainder(angle + (way->is_known_away ? whole : 0) - middle, 360)) / whole;
}

double share_of_way(const Collider *body, const MoverWay *way) {
    Vec3 travel = vec3_sub(way->away, way->rest), gone = vec3_sub(body->pose.position, way->rest);
    double share = !vec3_is_zero(way->turn_deg) ? share_of_turn(body, way)
                   : vec3_is_zero(travel)
                       ? 0
                       : greater(vec3_dot(gone, travel) / vec3_dot(travel, travel), 0);
    if (fabs(share) < HARMLESS_OVERLAP) return 0;
    return fabs(share) > 1 - HARMLESS_OVERLAP ? copysign(1, share) : share;
}

/* Takes the faces of a mover that has turned back to where they are at rest. */
static void turn_back(NavMover *mover) {
    NavShape *shape = &mover->shape;
    shape->bounds = box_empty();
    for (size_t i = 0; i < shape->faces.count; i++) {
        Obstacle *face = &shape->faces.items[i];
        face->triangle = mover_triangle(mover, &face->triangle, -mover->first_share);
        face->bounds = triangle_bounds(&face->triangle);
        face->normal = triangle_normal(&face->triangle);
        shape->bounds = box_union(shape->bounds, face->bounds);
    }
    mover->pivot = vec3_add_scaled(mover->pivot, mover->travel, -mover->first_share);
}

NavMover *capture_mover(NavLevel *level, const Collider *body, const MoverWay *way) {
    bool turns = !vec3_is_zero(way->turn_deg);
    Pose pose = body->pose;
    if (!turns) pose.position = way->rest;
    NavMover added = {.serial = body->serial,
                      .travel = vec3_sub(way->away, way->rest),
                      .turn_deg = way->turn_deg,
                      .pivot = point_to_world(&pose, as_body(body)->movement.pivot),
                      .turns_away = way->turns_away,
                      .first_share = share_of_way(body, way)};
    const Movement *movement = &as_body(body)->movement;
    double outwards = turns ? vec3_dot(movement->spin, added.turn_deg) * added.first_share
                            : vec3_dot(movement->velocity, added.travel);
    added.is_returning = outwards < 0;
    if (!ARRAY_PUSH(&level->movers, added)) return NULL;
    NavMover *mover = &level->movers.items[level->movers.count - 1];
    if ((body->entry.layers & SOLID_LAYERS) && !capture_shape(&mover->shape, body, &pose))
        return NULL;
    if (turns) turn_back(mover);
    return mover;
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
