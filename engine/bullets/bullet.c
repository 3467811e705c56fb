#include "bullets/bullet.h"

#include <string.h>

#include "base/pages.h"

_Static_assert(sizeof(Bullet) <= 3 * CACHE_LINE, "a plain bullet fills three cache lines");
_Static_assert(BULLET_LIMIT < 1 << ID_SLOT_BITS, "an id must hold a bullet's slot");

Extras *extras_new(void) {
    Extras *extras = malloc(sizeof *extras);
    if (!extras) return NULL;
    *extras = (Extras){
        .rest_time = INFINITY, .review_time = INFINITY, .damage_share = 1, .medium = OPEN_AIR};
    return extras;
}

/* All else in the extras is plain data. */
#define FOR_EACH_LIST(DO) DO(passages) DO(paid) DO(volumes) DO(ignored)

void extras_free(Extras *extras) {
    if (!extras) return;
#define FREE(list) ARRAY_FREE(&extras->list);
    FOR_EACH_LIST(FREE)
    free(extras);
}

bool extras_make_room(Extras *to, const Extras *from) {
    bool fits = true;
#define RESERVE(list) fits = fits && ARRAY_RESERVE(&to->list, from->list.count);
    FOR_EACH_LIST(RESERVE)
    return fits;
}

void extras_assign(Extras *to, const Extras *from) {
#define KEEP(list) __auto_type own_##list = to->list;
    FOR_EACH_LIST(KEEP)
    *to = *from;
#define REFILL(list) (to->list = own_##list, ARRAY_ASSIGN(&to->list, &from->list));
    FOR_EACH_LIST(REFILL)
}

#define ITEMS_SIZE(array) ((array).count * sizeof *(array).items)

size_t extras_frozen_size(const Extras *extras) {
    size_t size = sizeof *extras;
#define MEASURE(list) size += ITEMS_SIZE(extras->list);
    FOR_EACH_LIST(MEASURE)
    return size;
}

/* All the pieces have one alignment, so they need no padding. */
static void *place(char **room, const void *from, size_t size) {
    if (size == 0) return NULL;
    void *placed = memcpy(*room, from, size);
    *room += size;
    return placed;
}

Extras *extras_freeze(const Extras *extras, char **room) {
    Extras *copy = place(room, extras, sizeof *extras);
#define PLACE(list) copy->list.items = place(room, extras->list.items, ITEMS_SIZE(extras->list));
    FOR_EACH_LIST(PLACE)
    return copy;
}

void bullet_release_parts(Bullet *bullet) {
    extras_free(bullet->extras);
    release(bullet->owner);
    release(bullet->rules);
}

static bool add_page(BulletPool *pool) {
    if (!ARRAY_RESERVE(&pool->pages, pool->pages.count + 1)) return false;
    Bullet *bullets = allocate_table(BULLETS_PER_PAGE * sizeof *bullets);
    if (!bullets) return false;
    for (int i = 0; i < BULLETS_PER_PAGE; i++) bullets[i].id = 0;
    pool->pages.items[pool->pages.count++] = (BulletPage){.bullets = bullets};
    return true;
}

/* The count of all slots if none is free. */
static size_t lowest_free_slot(BulletPool *pool) {
    for (; pool->first_with_room < pool->pages.count; pool->first_with_room++) {
        const uint64_t *living = pool->pages.items[pool->first_with_room].marks[MARK_LIVING];
        for (size_t word = 0; word < PAGE_WORDS; word++)
            if (~living[word])
                return pool->first_with_room * BULLETS_PER_PAGE + 64 * word +
                       (size_t)__builtin_ctzll(~living[word]);
    }
    return pool->pages.count * BULLETS_PER_PAGE;
}

Bullet *pool_take(BulletPool *pool, Ids *ids, Error *error) {
    if (pool->living == BULLET_LIMIT) {
        fail(error, "a world holds at most %d bullets", BULLET_LIMIT);
        return NULL;
    }
    size_t slot = lowest_free_slot(pool);
    if (slot / BULLETS_PER_PAGE == pool->pages.count && !add_page(pool)) {
        fail_memory(error);
        return NULL;
    }
    Bullet *bullet = pool_at(pool, slot);
    /* Free places tend to lie in runs, and shots to come in bursts. */
    prefetch(address_after(bullet, 4 * sizeof *bullet), sizeof *bullet);
    bullet->id = id_make(ids, CAROM_BULLET, slot);
    pool_mark(pool, bullet, MARK_LIVING, true);
    pool->living++;
    return bullet;
}

void pool_return(BulletPool *pool, Bullet *bullet) {
    size_t page = id_slot(bullet->id) / BULLETS_PER_PAGE;
    if (page < pool->first_with_room) pool->first_with_room = page;
    for (int mark = 0; mark < MARK_KINDS; mark++) pool_mark(pool, bullet, mark, false);
    *alarm_of(pool, bullet) = 0;
    bullet->id = 0;
    pool->living--;
}

void pool_clear(BulletPool *pool) {
    size_t slot = 0;
    for (Bullet *bullet; (bullet = pool_next(pool, MARK_LIVING, &slot));) {
        bullet_release_parts(bullet);
        bullet->id = 0;
    }
    for (size_t i = 0; i < pool->pages.count; i++)
        pool->pages.items[i] = (BulletPage){.bullets = pool->pages.items[i].bullets};
    pool->living = pool->first_with_room = 0;
}

void pool_free(BulletPool *pool) {
    pool_clear(pool);
    for (size_t i = 0; i < pool->pages.count; i++) free(pool->pages.items[i].bullets);
    ARRAY_FREE(&pool->pages);
}
