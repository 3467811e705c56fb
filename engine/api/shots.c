/* Projectiles, firing, bullets in flight, and the questions about a shot that is not fired. */
#include "actors/actor.h"
#include "api/api.h"
#include "bullets/predict.h"
#include "bullets/step.h"
#include "index/batch.h"

CaromRules carom_default_rules(void) {
    return default_rules();
}

CaromMaterial carom_default_material(void) {
    return default_material();
}

CaromShot carom_default_shot(void) {
    return (CaromShot){0};
}

const CaromRuleInfo *carom_rule_list(void) {
    return RULE_INFO;
}

bool carom_rules_check(const CaromRules *rules, CaromError *error) {
    return valid_rules(error, rules);
}

/* Rules that are refused are done with at once, so a host can count on one release for each call.
 */
static Rules *refuse_rules(CaromWorld *world, const CaromRules *values) {
    if (world && values) world_release_user(&world->world, 0, values->user);
    return NULL;
}

static Rules *take_rules(CaromWorld *world, const CaromRules *values, Rules *base, Error *error) {
    Rules *rules = valid_world(error, world) ? rules_new(&world->world, values, base, error) : NULL;
    return rules ? rules : refuse_rules(world, values);
}

Rules *rules_for_shot(CaromWorld *world, CaromProjectileId projectile, const CaromRules *values,
                      Error *error) {
    if (!projectile && values) return take_rules(world, values, NULL, error);
    Rules *base = find_living(world, projectile, CAROM_PROJECTILE, error);
    if (!base) return refuse_rules(world, values);
    return values ? take_rules(world, values, base, error) : retain(base);
}

CaromProjectileId carom_projectile_create(CaromWorld *world, const CaromRules *values,
                                          CaromError *error) {
    Rules *rules = take_rules(world, values, NULL, error);
    if (!rules) return 0;
    Projectiles *all = &world->bullets.projectiles;
    rules->projectile = id_make(&world->world.ids, CAROM_PROJECTILE, all->count);
    if (!(all->count >> ID_SLOT_BITS) && ARRAY_PUSH(all, (Projectile){rules->projectile, rules}))
        return rules->projectile;
    release(rules);
    return fail_memory(error);
}

bool carom_projectile_change(CaromWorld *world, CaromProjectileId projectile,
                             const CaromRules *values, CaromError *error) {
    Rules *old = find_living(world, projectile, CAROM_PROJECTILE, error);
    Rules *rules = old ? take_rules(world, values, NULL, error) : refuse_rules(world, values);
    if (!rules) return false;
    rules->projectile = projectile;
    world->bullets.projectiles.items[id_slot(projectile)].rules = rules;
    world->bullets.rules_changed = true;
    world->bullets.may_call_back |= rules->values.events != 0;
    release(old);
    return true;
}

bool carom_projectile_rules(const CaromWorld *world, CaromProjectileId projectile,
                            CaromRules *values, CaromError *error) {
    const Rules *rules = find_living(world, projectile, CAROM_PROJECTILE, error);
    if (!rules || !valid_pointer(error, "rules", values)) return false;
    *values = rules->values;
    return true;
}

static bool valid_target(Error *error, const CaromWorld *world, CaromId target) {
    return find_held(world, target, id_type(target) == CAROM_BODY ? CAROM_BODY : CAROM_ACTOR,
                     error);
}

/* All of a shot but where it starts and which way it goes. */
static bool valid_circumstances(Error *error, const CaromWorld *world, const CaromShot *shot) {
    return (!shot->owner || find_held(world, shot->owner, CAROM_ACTOR, error)) &&
           (!shot->has_eye || valid_point(error, "eye", shot->eye)) &&
           (!shot->has_target ||
            (shot->target ? valid_target(error, world, shot->target)
                          : valid_point(error, "target", shot->target_point))) &&
           valid_ignore_list(error, shot->ignore, shot->ignore_count);
}

bool valid_shot(Error *error, const CaromWorld *world, const CaromShot *shot) {
    if (!valid_point(error, "position", shot->position) || !valid_circumstances(error, world, shot))
        return false;
    if (shot->has_velocity) return valid_velocity(error, "velocity", shot->velocity);
    return valid_point(error, "direction", shot->direction) &&
           (!vec3_is_zero(vec3_in(shot->direction)) || fail(error, "'direction' must not be zero"));
}

static Rules *begin_shot(CaromWorld *world, CaromProjectileId projectile, const CaromShot *shot,
                         Error *error) {
    if (!valid_pointer(error, "shot", shot)) return NULL;
    return rules_for_shot(world, projectile, shot->rules, error);
}

/* A callback may remove the owner between two pellets. */
static Collider *hold_owner(CaromWorld *world, const CaromShot *shot) {
    return shot->owner ? retain(ids_find(&world->world.ids, shot->owner)) : NULL;
}

CaromBulletId carom_fire(CaromWorld *world, CaromProjectileId projectile, const CaromShot *shot,
                         CaromError *error) {
    Rules *rules = begin_shot(world, projectile, shot, error);
    CaromBulletId first = 0;
    if (rules && valid_shot(error, world, shot)) {
        Collider *owner = hold_owner(world, shot);
        StepContext step = step_context(&world->bullets);
        first = bullets_fire(&step, rules, shot, error);
        release(owner);
    }
    release(rules);
    return first;
}

static bool valid_directions(Error *error, const Batch *batch, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (vec3_equal(batch->ends[i].from, batch->ends[i].to))
            return fail(error, "entry %zu of the batch has no direction: 'from' equals 'to'",
                        i + 1);
    return true;
}

static bool fire_each(CaromWorld *world, Rules *rules, CaromShot shot, const Batch *batch,
                      size_t count, Error *error) {
    Collider *owner = hold_owner(world, &shot);
    StepContext step = step_context(&world->bullets);
    bool fired = true;
    shot.has_velocity = false;
    for (size_t i = 0; fired && i < count; i++) {
        Vec3 direction = vec3_sub(batch->ends[i].to, batch->ends[i].from);
        shot.position = vec3_out(batch->ends[i].from);
        shot.direction = vec3_out(direction);
        /* A callback may have changed the batch since it was checked. */
        fired = vec3_is_zero(direction) || bullets_fire(&step, rules, &shot, error);
    }
    release(owner);
    return fired;
}

bool carom_fire_batch(CaromWorld *world, CaromProjectileId projectile, const CaromShot *shot,
                      const CaromBatch *batch, size_t count, CaromError *error) {
    Rules *rules = begin_shot(world, projectile, shot, error);
    bool fired = rules && valid_circumstances(error, world, shot) &&
                 valid_batch(error, batch, 0, count) &&
                 valid_directions(error, (const Batch *)batch, count) &&
                 fire_each(world, rules, *shot, (const Batch *)batch, count, error);
    release(rules);
    return fired;
}

bool carom_bullet_info(CaromWorld *world, CaromBulletId id, CaromBulletInfo *info,
                       CaromError *error) {
    Bullet *bullet = find_living(world, id, CAROM_BULLET, error);
    if (!bullet || !valid_pointer(error, "info", info)) return false;
    StepContext step = step_context(&world->bullets);
    FlightState state = bullet_state(&step, bullet, step.now);
    state.time = step.now;
    *info = bullet_info(bullet, &state);
    return true;
}

int64_t carom_bullet_countdown(CaromWorld *world, CaromBulletId id) {
    Bullet *bullet = find_living(world, id, CAROM_BULLET, NULL);
    return bullet ? bullet_countdown(&world->bullets, bullet) : 0;
}

static bool write_to(CaromWorld *world, Write write, Error *error) {
    Bullet *bullet = find_living(world, write.bullet, CAROM_BULLET, error);
    return bullet && (bullet_write(&world->bullets, bullet, &write) || fail_memory(error));
}

bool carom_bullet_set_position(CaromWorld *world, CaromBulletId id, CaromVec3 position,
                               CaromError *error) {
    return valid_point(error, "position", position) &&
           write_to(world,
                    (Write){.bullet = id, .kind = WRITE_POSITION, .vector = vec3_in(position)},
                    error);
}

bool carom_bullet_set_velocity(CaromWorld *world, CaromBulletId id, CaromVec3 velocity,
                               CaromError *error) {
    return valid_velocity(error, "velocity", velocity) &&
           write_to(world,
                    (Write){.bullet = id, .kind = WRITE_VELOCITY, .vector = vec3_in(velocity)},
                    error);
}

bool carom_bullet_set_penetration(CaromWorld *world, CaromBulletId id, double left,
                                  CaromError *error) {
    return valid_range(error, "penetration", left, 0, 1e12) &&
           write_to(world, (Write){.bullet = id, .kind = WRITE_PENETRATION, .penetration = left},
                    error);
}

bool carom_bullet_set_target(CaromWorld *world, CaromBulletId id, CaromId target,
                             const CaromVec3 *point, CaromError *error) {
    Write write = {
        .bullet = id, .kind = WRITE_TARGET, .has_target = target || point, .target = target};
    if (target && !valid_target(error, world, target)) return false;
    if (!target && point && !valid_point(error, "target", *point)) return false;
    if (!target && point) write.vector = vec3_in(*point);
    return write_to(world, write, error);
}

/* The caller's part comes first, so that it leads back to the whole. */
typedef struct {
    CaromPrediction shown;
    Prediction own;
} HeldPrediction;

static void show_prediction(HeldPrediction *held, double birth) {
    _Static_assert(sizeof(Vec3) == sizeof(CaromVec3), "the points are shown where they lie");
    const Prediction *own = &held->own;
    held->shown = (CaromPrediction){
        .points = (const CaromVec3 *)own->points.items,
        .point_count = own->points.count,
        .hits = (const CaromImpact *const *)own->hits.items,
        .hit_count = own->hits.count,
        .position = vec3_out(own->end.position),
        .velocity = vec3_out(own->end.velocity),
        .time = own->end.time - birth,
        .rest_time = own->rest_time < INFINITY ? own->rest_time - birth : CAROM_NONE,
        .reason = own->reason,
    };
}

static CaromPrediction *predict(CaromWorld *world, Rules *rules, const CaromShot *shot,
                                Error *error) {
    HeldPrediction *held = calloc(1, sizeof *held);
    if (!held) {
        fail_memory(error);
        return NULL;
    }
    held->own.wants_points = true;
    groups_advance(&world->world, 0);
    if (!bullets_predict(&world->bullets, rules, shot, &held->own, error)) {
        carom_prediction_destroy(&held->shown);
        return NULL;
    }
    show_prediction(held, world->world.now);
    return &held->shown;
}

CaromPrediction *carom_predict(CaromWorld *world, CaromProjectileId projectile,
                               const CaromShot *shot, CaromError *error) {
    Rules *rules = begin_shot(world, projectile, shot, error);
    CaromPrediction *prediction =
        rules && valid_shot(error, world, shot) ? predict(world, rules, shot, error) : NULL;
    release(rules);
    return prediction;
}

void carom_prediction_destroy(CaromPrediction *prediction) {
    if (prediction) prediction_free(&((HeldPrediction *)prediction)->own);
    free(prediction);
}

static bool aim_at(CaromWorld *world, Rules *rules, CaromVec3 from, CaromTarget target,
                   CaromAim *aim, Error *error) {
    if (target.actor) {
        const Actor *actor = find_held(world, target.actor, CAROM_ACTOR, error);
        if (!actor) return false;
        target.position = vec3_out(actor_capsule(actor, actor->collider.pose.position).center);
        target.velocity = vec3_out(actor->gait.velocity);
    }
    if (!valid_point(error, "from", from) || !valid_point(error, "target", target.position) ||
        !valid_velocity(error, "velocity", target.velocity))
        return false;
    if (vec3_distance(vec3_in(from), vec3_in(target.position)) == 0)
        return fail(error, "'from' and 'target' must differ");
    return bullets_aim(&world->bullets, rules, vec3_in(from), vec3_in(target.position),
                       vec3_in(target.velocity), aim);
}

bool carom_aim(CaromWorld *world, CaromProjectileId projectile, const CaromRules *values,
               CaromVec3 from, const CaromTarget *target, CaromAim *aim, CaromError *error) {
    Rules *rules = rules_for_shot(world, projectile, values, error);
    bool arrives = rules && valid_pointer(error, "target", target) &&
                   valid_pointer(error, "aim", aim) &&
                   aim_at(world, rules, from, *target, aim, error);
    release(rules);
    return arrives;
}
