/* Bodies and volumes. */
#include "api/api.h"
#include "world/body.h"

/* A hundred turns a second. */
#define SPIN_LIMIT 36000

CaromBodyDef carom_default_body_def(void) {
    return (CaromBodyDef){.layers = BUILT_IN_LAYERS};
}

static bool valid_pose(Error *error, CaromVec3 position, CaromVec3 rotation_deg) {
    return valid_point(error, "position", position) &&
           valid_point(error, "rotation_deg", rotation_deg);
}

CaromBodyId carom_body_create(CaromWorld *world, const CaromBodyDef *def, CaromError *error) {
    if (!valid_world(error, world) || !valid_pointer(error, "def", def) ||
        !valid_pointer(error, "mesh", def->mesh) ||
        !valid_pose(error, def->position, def->rotation_deg) ||
        !valid_point(error, "pivot", def->pivot))
        return 0;
    const Body *body = body_add(&world->world, def, error);
    return body ? body->collider.id : 0;
}

bool carom_body_info(const CaromWorld *world, CaromBodyId id, CaromBodyInfo *info,
                     CaromError *error) {
    const Body *body = find_held(world, id, CAROM_BODY, error);
    if (!body || !valid_pointer(error, "info", info)) return false;
    *info = (CaromBodyInfo){.position = vec3_out(body->collider.pose.position),
                            .rotation_deg = vec3_out(body_rotation_deg(body)),
                            .pivot = vec3_out(body->movement.pivot),
                            .velocity = vec3_out(body->movement.velocity),
                            .spin_rate = vec3_out(body->movement.spin),
                            .layers = body->collider.entry.layers};
    return true;
}

bool carom_body_move(CaromWorld *world, CaromBodyId id, CaromVec3 velocity, CaromError *error) {
    Body *body = find_living(world, id, CAROM_BODY, error);
    if (!body || !valid_velocity(error, "velocity", velocity)) return false;
    body_drive(body, vec3_in(velocity), body->movement.spin);
    return true;
}

bool carom_body_spin(CaromWorld *world, CaromBodyId id, CaromVec3 deg_per_second,
                     CaromError *error) {
    Body *body = find_living(world, id, CAROM_BODY, error);
    if (!body || !valid_length(error, "deg_per_second", deg_per_second, SPIN_LIMIT, "deg/s"))
        return false;
    /* A spin whose square underflows would have no axis. */
    bool has_axis = vec3_length(vec3_in(deg_per_second)) > 1e-100;
    body_drive(body, body->movement.velocity, has_axis ? vec3_in(deg_per_second) : vec3_splat(0));
    return true;
}

bool carom_body_place(CaromWorld *world, CaromBodyId id, CaromVec3 position,
                      const CaromVec3 *rotation_deg, CaromError *error) {
    Body *body = find_living(world, id, CAROM_BODY, error);
    CaromVec3 angles = rotation_deg ? *rotation_deg : (CaromVec3){0};
    if (!body || !valid_pose(error, position, angles)) return false;
    Vec3 rotation = vec3_in(angles);
    body_place(body, vec3_in(position), rotation_deg ? &rotation : NULL);
    return true;
}

bool carom_body_reindex(CaromWorld *world, CaromBodyId id, CaromMesh *mesh, CaromError *error) {
    Body *body = find_living(world, id, CAROM_BODY, error);
    if (!body || !valid_pointer(error, "mesh", mesh)) return false;
    Mesh *own = index_mesh(body->collider.shape->index), *other = index_mesh((Index *)mesh);
    if (own != other && mesh_digest(own) != mesh_digest(other))
        return fail(error, "the new index is not over the body's mesh");
    body_set_index(body, (Index *)mesh);
    return true;
}

CaromVolumeDef carom_default_volume_def(void) {
    return (CaromVolumeDef){.gravity_scale = 1, .bullets = true, .reports = true};
}

CaromVolumeId carom_volume_create(CaromWorld *world, const CaromVolumeDef *def, CaromError *error) {
    if (!valid_world(error, world) || !valid_pointer(error, "def", def) ||
        !valid_pointer(error, "mesh", def->mesh) ||
        !valid_pose(error, def->position, def->rotation_deg) ||
        !valid_range(error, "drag", def->drag, 0, 100) ||
        !valid_range(error, "gravity_scale", def->gravity_scale, -1e3, 1e3))
        return 0;
    const Volume *volume = volume_add(&world->world, def, error);
    world->bullets.may_call_back |= volume && def->reports && def->bullets;
    return volume ? volume->collider.id : 0;
}

bool carom_volume_place(CaromWorld *world, CaromVolumeId id, CaromVec3 position,
                        CaromVec3 rotation_deg, CaromError *error) {
    Volume *volume = find_living(world, id, CAROM_VOLUME, error);
    if (!volume || !valid_pose(error, position, rotation_deg)) return false;
    volume_place(volume, vec3_in(position), vec3_in(rotation_deg));
    return true;
}

bool carom_volume_info(const CaromWorld *world, CaromVolumeId id, CaromVolumeDef *info,
                       CaromError *error) {
    const Volume *volume = find_held(world, id, CAROM_VOLUME, error);
    if (!volume || !valid_pointer(error, "info", info)) return false;
    const Collider *collider = &volume->collider;
    *info = (CaromVolumeDef){.mesh = (CaromMesh *)collider->shape->index,
                             .position = vec3_out(collider->pose.position),
                             .rotation_deg = vec3_out(volume->rotation_deg),
                             .drag = volume->medium.drag,
                             .gravity_scale = volume->medium.gravity_scale,
                             .liquid = volume->medium.liquid,
                             .bullets = collider->entry.layers & NOTICED_BY_BULLETS,
                             .reports = collider->reports,
                             .name = collider->name,
                             .user = collider->user};
    return true;
}

bool carom_volume_contains(CaromWorld *world, CaromVolumeId id, CaromVec3 point,
                           CaromError *error) {
    const Collider *volume = find_living(world, id, CAROM_VOLUME, error);
    if (!volume || !valid_point(error, "point", point)) return false;
    VolumeQuery query = {.world = &world->world, .noticed_by = NOTICED_BY_ACTORS};
    bool holds = volume_holds(&query, volume, &(Capsule){.center = vec3_in(point)});
    return query.out_of_memory ? fail_memory(error) : holds;
}
