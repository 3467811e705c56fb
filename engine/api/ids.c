/* What can be done with an id of any type. */
#include <inttypes.h>

#include "api/api.h"
#include "bullets/step.h"

static const char *const TYPE_NAMES[] = {"nothing",  "a body",       "an actor",   "a volume",
                                         "a bullet", "a projectile", "a snapshot", "nothing"};

static bool is_collider(CaromId id) {
    return id_type(id) >= CAROM_BODY && id_type(id) <= CAROM_VOLUME;
}

static void *look_up(const CaromWorld *world, CaromId id) {
    if (!world) return NULL;
    if (id_type(id) == CAROM_BULLET) return pool_find(&world->bullets.pool, id);
    if (id_type(id) == CAROM_PROJECTILE) return projectile_rules(&world->bullets.projectiles, id);
    return ids_find(&world->world.ids, id);
}

static void *refuse(CaromId id, CaromType type, Error *error) {
    if (carom_type_of(id) == type)
        fail(error, "id %#" PRIx64 " is of %s that is gone, or of another world", id,
             TYPE_NAMES[type]);
    else
        fail(error, "id %#" PRIx64 " is of %s, not %s", id, TYPE_NAMES[id_type(id)],
             TYPE_NAMES[type]);
    return NULL;
}

void *find_held(const CaromWorld *world, CaromId id, CaromType type, Error *error) {
    if (!valid_world(error, world)) return NULL;
    void *found = id_type(id) == type ? look_up(world, id) : NULL;
    return found ? found : refuse(id, type, error);
}

void *find_living(const CaromWorld *world, CaromId id, CaromType type, Error *error) {
    void *found = find_held(world, id, type, error);
    return found && is_collider(id) && !((Collider *)found)->alive ? refuse(id, type, error)
                                                                   : found;
}

bool valid_ignore_list(Error *error, const CaromId *ids, size_t count) {
    if (count > 0 && !valid_pointer(error, "ignore", ids)) return false;
    for (size_t i = 0; i < count; i++)
        if (id_type(ids[i]) != CAROM_BODY && id_type(ids[i]) != CAROM_ACTOR)
            return fail(error, "'ignore' holds the id of %s, not of a body or an actor",
                        TYPE_NAMES[id_type(ids[i])]);
    return true;
}

CaromType carom_type_of(CaromId id) {
    return id_type(id) <= CAROM_SNAPSHOT ? id_type(id) : CAROM_NOTHING;
}

bool carom_is_alive(const CaromWorld *world, CaromId id) {
    const void *found = look_up(world, id);
    return found && (!is_collider(id) || ((const Collider *)found)->alive);
}

uint64_t carom_number(const CaromWorld *world, CaromId id) {
    const void *found = look_up(world, id);
    if (found && is_collider(id)) return ((const Collider *)found)->serial;
    return found && id_type(id) == CAROM_BULLET ? ((const Bullet *)found)->number : 0;
}

static bool valid_thing(Error *error, CaromId id) {
    return is_collider(id) || id_type(id) == CAROM_BULLET ||
           fail(error, "id %#" PRIx64 " is of %s, not a body, an actor, a volume or a bullet", id,
                TYPE_NAMES[id_type(id)]);
}

bool carom_remove(CaromWorld *world, CaromId id, CaromError *error) {
    void *found = valid_thing(error, id) ? find_living(world, id, id_type(id), error) : NULL;
    if (found && is_collider(id)) collider_remove(found);
    if (found && !is_collider(id)) bullet_destroy(&world->bullets, found);
    return found;
}

void *carom_user(const CaromWorld *world, CaromId id) {
    const void *found = look_up(world, id);
    if (found && is_collider(id)) return ((const Collider *)found)->user;
    return found && id_type(id) == CAROM_BULLET ? ((const Bullet *)found)->user : NULL;
}

bool carom_set_user(CaromWorld *world, CaromId id, void *user, CaromError *error) {
    void *found = valid_thing(error, id) ? find_held(world, id, id_type(id), error) : NULL;
    if (found) *(is_collider(id) ? &((Collider *)found)->user : &((Bullet *)found)->user) = user;
    return found;
}

static int compare_numbers(const void *left, const void *right) {
    const Bullet *const *a = left, *const *b = right;
    return ((*a)->number > (*b)->number) - ((*a)->number < (*b)->number);
}

static bool list_bullets(CaromWorld *world) {
    const BulletPool *pool = &world->bullets.pool;
    Bullet **sorted = malloc((pool->living + 1) * sizeof *sorted);
    bool fits = sorted && ARRAY_RESERVE(&world->ids, pool->living);
    size_t count = 0, slot = 0;
    for (Bullet *bullet; fits && (bullet = pool_next(pool, MARK_LIVING, &slot));)
        sorted[count++] = bullet;
    if (fits) qsort(sorted, count, sizeof *sorted, compare_numbers);
    for (size_t i = 0; i < count; i++) world->ids.items[i] = sorted[i]->id;
    world->ids.count = count;
    free(sorted);
    return fits;
}

static bool list_colliders(CaromWorld *world, ColliderKind kind) {
    const ColliderList *living = &world->world.colliders.living[kind];
    if (!ARRAY_RESERVE(&world->ids, living->count)) return false;
    for (size_t i = 0; i < living->count; i++) world->ids.items[i] = living->items[i]->id;
    world->ids.count = living->count;
    return true;
}

bool carom_list(CaromWorld *world, CaromType type, CaromIds *ids, CaromError *error) {
    if (!valid_world(error, world) || !valid_pointer(error, "ids", ids) ||
        !valid_range(error, "type", type, CAROM_BODY, CAROM_BULLET))
        return false;
    if (!(type == CAROM_BULLET ? list_bullets(world)
                               : list_colliders(world, (ColliderKind)(type - CAROM_BODY))))
        return fail_memory(error);
    *ids = (CaromIds){world->ids.items, world->ids.count};
    return true;
}
