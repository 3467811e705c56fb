/* Snapshots. Restoring takes all the memory that it needs first, so it is whole or not at all. */
#include "api/api.h"
#include "bullets/events.h"
#include "world/saved.h"

/* The state that is a few plain values. */
typedef struct {
    int64_t tick;
    Random random;
    uint64_t next_number, history;
    Vec3 wind, next_wind;
    bool rules_changed;
} Clockwork;

typedef struct {
    Clockwork clockwork;
    SavedColliders colliders;
    Projectiles projectiles;
    Materials *materials;
    Presences presences;
    ARRAY(Bullet) bullets; /* Each holds its references. */
    ARRAY(unsigned char) alarms;
    ARRAY(char) extras; /* Those of all the bullets, frozen. */
    size_t extras_count;
} Snapshot;

static void hold_projectiles(const Projectiles *projectiles) {
    for (size_t i = 0; i < projectiles->count; i++) retain(projectiles->items[i].rules);
}

static void drop_projectiles(Projectiles *projectiles) {
    while (projectiles->count > 0) release(projectiles->items[--projectiles->count].rules);
}

static void snapshot_free(Snapshot *snapshot) {
    for (size_t i = 0; i < snapshot->bullets.count; i++) {
        release(snapshot->bullets.items[i].owner);
        release(snapshot->bullets.items[i].rules);
    }
    drop_projectiles(&snapshot->projectiles);
    release(snapshot->materials);
    saved_colliders_free(&snapshot->colliders);
    ARRAY_FREE(&snapshot->projectiles);
    ARRAY_FREE(&snapshot->presences);
    ARRAY_FREE(&snapshot->bullets);
    ARRAY_FREE(&snapshot->alarms);
    ARRAY_FREE(&snapshot->extras);
    free(snapshot);
}

static size_t size_of_extras(const BulletPool *pool) {
    size_t size = 0, slot = 0;
    for (const Bullet *bullet; (bullet = pool_next(pool, MARK_LIVING, &slot));)
        if (bullet->extras) size += extras_frozen_size(bullet->extras);
    return size;
}

static bool save_bullets(Snapshot *snapshot, const BulletPool *pool) {
    size_t extras_size = size_of_extras(pool);
    if (!ARRAY_RESERVE(&snapshot->bullets, pool->living) ||
        !ARRAY_RESERVE(&snapshot->alarms, pool->living) ||
        !ARRAY_RESERVE(&snapshot->extras, extras_size))
        return false;
    char *room = snapshot->extras.items;
    size_t slot = 0;
    for (const Bullet *bullet; (bullet = pool_next(pool, MARK_LIVING, &slot));) {
        Bullet *copy = &snapshot->bullets.items[snapshot->bullets.count++];
        *copy = *bullet;
        if (bullet->extras) copy->extras = extras_freeze(bullet->extras, &room);
        retain(copy->rules);
        retain(copy->owner);
        snapshot->alarms.items[snapshot->alarms.count++] = *alarm_of(pool, bullet);
        snapshot->extras_count += bullet->extras != NULL;
    }
    return true;
}

static bool save(Snapshot *snapshot, CaromWorld *world) {
    const Bullets *bullets = &world->bullets;
    /* With no bullet to hear of them, the edits of a whole map need not be saved. */
    if (bullets->pool.living == 0) colliders_forget_edits(&world->world);
    if (!ARRAY_RESERVE(&snapshot->projectiles, bullets->projectiles.count) ||
        !ARRAY_RESERVE(&snapshot->presences, world->presences.count))
        return false;
    snapshot->clockwork =
        (Clockwork){world->world.tick, world->world.random, bullets->next_number,  bullets->history,
                    bullets->air.wind, bullets->next_wind,  bullets->rules_changed};
    ARRAY_ASSIGN(&snapshot->presences, &world->presences);
    ARRAY_ASSIGN(&snapshot->projectiles, &bullets->projectiles);
    hold_projectiles(&snapshot->projectiles);
    snapshot->materials = retain(bullets->materials);
    return save_bullets(snapshot, &bullets->pool) &&
           colliders_save(&world->world, &snapshot->colliders);
}

CaromSnapshotId carom_snapshot(CaromWorld *world, CaromError *error) {
    if (!valid_between_ticks(error, world, "save")) return 0;
    Snapshot *snapshot = calloc(1, sizeof *snapshot);
    if (!snapshot) return fail_memory(error);
    CaromSnapshotId id =
        save(snapshot, world) ? ids_add(&world->world.ids, CAROM_SNAPSHOT, snapshot) : 0;
    if (!id) snapshot_free(snapshot);
    return id ? id : fail_memory(error);
}

typedef ARRAY(Extras *) ExtrasList;

/* Most bullets outlive a rollback, and keep the memory of their extras. Those get NULL here. */
static bool make_room_for_extras(const BulletPool *pool, const Snapshot *snapshot,
                                 ExtrasList *made) {
    if (!ARRAY_RESERVE(made, snapshot->extras_count)) return false;
    for (size_t i = 0; made->count < snapshot->extras_count; i++) {
        const Bullet *saved = &snapshot->bullets.items[i];
        if (!saved->extras) continue;
        const Bullet *living = pool_find(pool, saved->id);
        Extras *kept = living ? living->extras : NULL, *room = kept ? kept : extras_new();
        made->items[made->count++] = kept ? NULL : room;
        if (!room || !extras_make_room(room, saved->extras)) return false;
    }
    return true;
}

static void fill_extras(BulletPool *pool, const Snapshot *snapshot, ExtrasList *all) {
    for (size_t i = 0, done = 0; done < all->count; i++) {
        const Bullet *saved = &snapshot->bullets.items[i];
        if (!saved->extras) continue;
        if (!all->items[done]) {
            Bullet *living = pool_at(pool, id_slot(saved->id));
            all->items[done] = living->extras;
            living->extras = NULL;
        }
        extras_assign(all->items[done++], saved->extras);
    }
}

/* The pool never gives a page back, so each bullet's slot is still there. */
static void restore_bullets(BulletPool *pool, const Snapshot *snapshot, Extras *const *extras) {
    pool_clear(pool);
    for (size_t i = 0; i < snapshot->bullets.count; i++) {
        Bullet *bullet = pool_at(pool, id_slot(snapshot->bullets.items[i].id));
        *bullet = snapshot->bullets.items[i];
        if (bullet->extras) bullet->extras = *extras++;
        retain(bullet->rules);
        retain(bullet->owner);
        pool_mark(pool, bullet, MARK_LIVING, true);
        pool_mark(pool, bullet, MARK_WATCHED, true);
        *alarm_of(pool, bullet) = snapshot->alarms.items[i];
    }
    pool->living = snapshot->bullets.count;
}

static void restore_the_rest(CaromWorld *world, const Snapshot *snapshot) {
    const Clockwork *saved = &snapshot->clockwork;
    Bullets *bullets = &world->bullets;
    world->world.tick = saved->tick;
    world->world.now = world_time_at(&world->world, saved->tick);
    world->world.random = saved->random;
    bullets->next_number = saved->next_number;
    bullets->history = saved->history;
    bullets->air.wind = saved->wind;
    bullets->next_wind = saved->next_wind;
    bullets->rules_changed = saved->rules_changed;
    drop_projectiles(&bullets->projectiles);
    ARRAY_ASSIGN(&bullets->projectiles, &snapshot->projectiles);
    hold_projectiles(&bullets->projectiles);
    release(bullets->materials);
    bullets->materials = retain(snapshot->materials);
    ARRAY_ASSIGN(&world->presences, &snapshot->presences);
    records_clear(&bullets->records);
    events_forget(world);
}

bool carom_restore(CaromWorld *world, CaromSnapshotId id, CaromError *error) {
    if (!valid_between_ticks(error, world, "restore")) return false;
    const Snapshot *snapshot = find_living(world, id, CAROM_SNAPSHOT, error);
    if (!snapshot) return false;
    ExtrasList extras = {0};
    bool restored = make_room_for_extras(&world->bullets.pool, snapshot, &extras) &&
                    ARRAY_RESERVE(&world->bullets.projectiles, snapshot->projectiles.count) &&
                    ARRAY_RESERVE(&world->presences, snapshot->presences.count) &&
                    colliders_restore(&world->world, &snapshot->colliders);
    if (restored) {
        double time_before = world->world.now;
        fill_extras(&world->bullets.pool, snapshot, &extras);
        restore_bullets(&world->bullets.pool, snapshot, extras.items);
        restore_the_rest(world, snapshot);
        Observer *observer = world->bullets.observer;
        if (observer) observer->restored(observer, time_before);
    }
    while (!restored && extras.count > 0) extras_free(extras.items[--extras.count]);
    ARRAY_FREE(&extras);
    return restored || fail_memory(error);
}

size_t carom_snapshot_bytes(const CaromWorld *world, CaromSnapshotId id) {
    const Snapshot *snapshot = find_living(world, id, CAROM_SNAPSHOT, NULL);
    if (!snapshot) return 0;
    return sizeof *snapshot + snapshot->colliders.changes.bytes +
           snapshot->bullets.capacity * (sizeof(Bullet) + 1) + snapshot->extras.capacity;
}

void carom_snapshot_destroy(CaromWorld *world, CaromSnapshotId id) {
    Snapshot *snapshot = find_living(world, id, CAROM_SNAPSHOT, NULL);
    if (!snapshot) return;
    ids_remove(&world->world.ids, id);
    snapshot_free(snapshot);
}

void snapshots_free(CaromWorld *world) {
    const Ids *ids = &world->world.ids;
    for (size_t i = 0; i < ids->slots.count; i++)
        if (ids->slots.items[i].thing) carom_snapshot_destroy(world, ids->slots.items[i].id);
}
