/* Two walks over a whole world: its hash, and the check of its invariants. */
#include "actors/actor.h"
#include "api/api.h"
#include "world/body.h"

static uint64_t hash_colliders(uint64_t hash, const Colliders *all) {
    for (int kind = 0; kind < COLLIDER_KINDS; kind++)
        for (size_t i = 0; i < all->living[kind].count; i++) {
            const Collider *collider = all->living[kind].items[i];
            hash = hash_collider(hash, collider);
            if (as_body(collider)) hash = hash_body(hash, as_body(collider));
            if (as_actor(collider)) hash = hash_actor(hash, as_actor(collider));
            if (as_volume(collider)) hash = hash_volume(hash, as_volume(collider));
        }
    return hash;
}

static uint64_t hash_id(const World *world, uint64_t hash, CaromId id) {
    return hash_integer(hash, collider_rank(collider_by_id(world, id)));
}

static uint64_t hash_ids(const World *world, uint64_t hash, const IdList *ids) {
    for (size_t i = 0; i < ids->count; i++) hash = hash_id(world, hash, ids->items[i]);
    return hash_integer(hash, ids->count);
}

static uint64_t hash_extras(const World *world, uint64_t hash, const Extras *extras) {
    const Homing *homing = &extras->homing;
    hash =
        hash_vec3(hash, vec3(extras->penetration_spent, extras->damage_share, extras->is_stopped));
    hash = hash_vec3(hash, vec3(homing->has_target, homing->is_drawn_in, homing->is_extending));
    hash = hash_id(world, hash_vec3(hash, homing->point), homing->target);
    for (int i = 0; i < extras->support_count; i++)
        hash = hash_id(world, hash_vec3(hash, extras->supports[i].normal),
                       extras->supports[i].collider);
    for (size_t i = 0; i < extras->passages.count; i++) {
        const Passage *passage = &extras->passages.items[i];
        hash = hash_vec3(hash, vec3(passage->pierced, passage->depth, passage->exit.speed_share));
        hash = hash_id(world, hash, passage->collider);
    }
    for (size_t i = 0; i < extras->paid.count; i++) {
        const Stretch *paid = &extras->paid.items[i];
        hash = hash_vec3(hash, vec3(paid->begin, paid->end, paid->hardness));
    }
    hash = hash_id(world, hash_id(world, hash, extras->before_muzzle), extras->hops_on);
    return hash_ids(world, hash_ids(world, hash, &extras->volumes), &extras->ignored);
}

static uint64_t hash_bullet(const StepContext *step, Bullet *bullet) {
    static const Extras NONE = {.damage_share = 1};
    FlightState state = bullet_state(step, bullet, step->now);
    uint64_t hash = hash_integer(bullet->number, bullet->rules->digest);
    hash =
        hash_integer(hash, (uint64_t)bullet->bounces << 3 | bullet->motion << 1 | bullet->decayed);
    hash = hash_integer(hash, collider_rank(bullet->owner));
    hash = hash_double(hash_double(hash, bullet->birth), state.distance);
    hash = hash_vec3(hash_vec3(hash, state.position), state.velocity);
    /* Extras that hold nothing of note hash as none do. */
    if (!bullet->extras) return hash;
    return hash + hash_extras(step->world, hash, bullet->extras) -
           hash_extras(step->world, hash, &NONE);
}

/* Sums, so that neither the order of the pool nor that of the projectiles' making matters. */
static uint64_t hash_bullets(uint64_t hash, Bullets *all) {
    StepContext step = step_context(all);
    uint64_t bullets = all->next_number, projectiles = 0;
    size_t slot = 0;
    for (Bullet *bullet; (bullet = pool_next(&all->pool, MARK_LIVING, &slot));)
        bullets += hash_bullet(&step, bullet);
    for (size_t i = 0; i < all->projectiles.count; i++)
        projectiles += all->projectiles.items[i].rules->digest;
    hash = hash_integer(hash_integer(hash_integer(hash, bullets), projectiles), all->history);
    hash = hash_double(hash_double(hash, all->air.density), all->air.sound_speed);
    return hash_integer(hash_vec3(hash, all->next_wind),
                        all->materials ? all->materials->digest : 0);
}

uint64_t carom_hash(CaromWorld *world) {
    if (!world) return 0;
    const World *own = &world->world;
    uint64_t hash = hash_integer(hash_integer(0, (uint64_t)own->tick), own->random.state);
    hash = hash_vec3(hash_double(hash, own->tick_rate), own->gravity);
    for (size_t i = 0; i < world->presences.count; i++) {
        Presence presence = world->presences.items[i];
        hash = hash_integer(hash, collider_rank(collider_by_serial(own, presence.actor)));
        hash = hash_integer(hash, collider_rank(collider_by_serial(own, presence.volume)));
    }
    return hash_bullets(hash_colliders(hash, &own->colliders), &world->bullets);
}

#define REQUIRE(condition)                                                                         \
    if (!(condition)) return fail(error, "%s: not so: %s", __func__, #condition)

typedef struct {
    BoxProbe probe;
    const BoxEntry *wanted;
    bool is_found;
} EntrySearch;

static void note_entry(BoxProbe *probe, BoxEntry *entry) {
    EntrySearch *search = (EntrySearch *)probe;
    search->is_found |= entry == search->wanted;
}

static bool tree_finds(BoxTree *tree, const BoxEntry *entry, bool moving) {
    if (box_is_empty(entry->box) || !entry->layers) return true;
    EntrySearch search = {
        .probe = {.from = entry->box.min, .to = entry->box.min, .limit = 1, .visit = note_entry},
        .wanted = entry};
    search.probe.layers[moving] = entry->layers;
    box_tree_walk(tree, &search.probe);
    return search.is_found;
}

static bool lists(const ColliderList *list, const Collider *collider) {
    for (size_t i = 0; i < list->count; i++)
        if (list->items[i] == collider) return true;
    return false;
}

static bool check_collider(World *world, const Collider *collider, Error *error) {
    Colliders *all = &world->colliders;
    Rotation rotation = pose_rotation(&collider->pose);
    REQUIRE(collider->alive && collider->stance.present && collider->shared.references > 0);
    REQUIRE(collider_by_id(world, collider->id) == collider);
    REQUIRE(collider_by_serial(world, collider->serial) == collider);
    REQUIRE(collider->serial <= all->last_serial);
    REQUIRE(collider->stance.shape == collider->shape);
    REQUIRE(vec3_distance(vec3_cross(rotation.x, rotation.y), rotation.z) < 1e-12);
    REQUIRE(box_is_empty(collider_box(collider)) ||
            box_holds(collider->entry.box, collider_box(collider)));
    REQUIRE(tree_finds(&all->trees[collider->kind], &collider->entry, collider->moving));
    REQUIRE(!collider->moving || lists(&all->moving, collider));
    REQUIRE(!collider->edited || lists(&all->edited, collider));
    REQUIRE(collider->moving ||
            (is_still(&collider->stance.movement) &&
             vec3_equal(collider->stance.pose.position, collider->pose.position)));
    return true;
}

static bool check_colliders(World *world, Error *error) {
    const Colliders *all = &world->colliders;
    for (int kind = 0; kind < COLLIDER_KINDS; kind++) {
        const ColliderList *living = &all->living[kind];
        REQUIRE(all->trees[kind].count == living->count);
        for (size_t i = 0; i < living->count; i++) {
            REQUIRE((int)living->items[i]->kind == kind);
            if (!check_collider(world, living->items[i], error)) return false;
        }
    }
    for (size_t i = 0; i < all->moving.count; i++)
        REQUIRE(all->moving.items[i]->alive && all->moving.items[i]->moving);
    for (size_t i = 0; i < all->edited.count; i++) REQUIRE(all->edited.items[i]->edited);
    for (size_t i = 0; i < all->unsaved.count; i++) REQUIRE(all->unsaved.items[i]->is_unsaved);
    return true;
}

/* An alarm goes off within 255 ticks, and must not do so after the bullet is due. */
static bool wakes_in_time(const StepContext *step, const Bullet *bullet) {
    unsigned char alarm = *alarm_of(&step->bullets->pool, bullet);
    int64_t wakes = step->tick + (alarm - alarm_for(step->tick) + 255) % 255;
    return alarm != 0 && (wakes == step->tick || wakes <= bullet->due);
}

static bool check_bullet(const StepContext *step, Bullet *bullet, Error *error) {
    const Extras *extras = bullet->extras;
    FlightState state = bullet_state(step, bullet, step->now);
    REQUIRE(pool_find(&step->bullets->pool, bullet->id) == bullet);
    REQUIRE(bullet->number > 0 && bullet->number < step->bullets->next_number);
    REQUIRE(bullet->end_reason == CAROM_END_NOT_YET && !bullet->held);
    REQUIRE(wakes_in_time(step, bullet));
    REQUIRE(bullet->birth <= bullet->flight.start && bullet->flight.start <= step->now);
    REQUIRE(isfinite(vec3_length(state.position) + vec3_length(state.velocity) + state.distance));
    REQUIRE(step->bullets->rules_changed ||
            !newer_rules(&step->bullets->projectiles, bullet->rules));
    REQUIRE(!bullet->owner || ids_find(&step->world->ids, bullet->owner->id) == bullet->owner);
    REQUIRE((bullet->motion != MOTION_FLYING) == (extras && extras->support_count > 0));
    REQUIRE(!extras || (extras->support_count <= MAX_SUPPORTS && extras->damage_share <= 1));
    return true;
}

static bool check_bullets(Bullets *all, Error *error) {
    StepContext step = step_context(all);
    size_t count = 0, slot = 0, ending = 0, closing = 0;
    for (Bullet *bullet; (bullet = pool_next(&all->pool, MARK_LIVING, &slot)); count++)
        if (!check_bullet(&step, bullet, error)) return false;
    REQUIRE(count == all->pool.living);
    REQUIRE(!pool_next(&all->pool, MARK_ENDING, &ending) &&
            !pool_next(&all->pool, MARK_CLOSING, &closing));
    REQUIRE(all->queue.heap.count == 0 && all->postponed.count == 0 && all->unreported.count == 0);
    return true;
}

bool carom_validate(CaromWorld *world, CaromError *error) {
    return valid_between_ticks(error, world, "validate") && check_colliders(&world->world, error) &&
           check_bullets(&world->bullets, error);
}
