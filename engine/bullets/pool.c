#include "bullets/pool.h"

_Static_assert(BULLET_LIMIT / BULLETS_PER_PAGE < UINT16_MAX, "a bullet must fit its page's number");

static bool add_page(BulletPool *pool) {
    if (!ARRAY_RESERVE(&pool->pages, pool->pages.count + 1)) return false;
    Bullet *bullets = aligned_alloc(CACHE_LINE, BULLETS_PER_PAGE * sizeof *bullets);
    if (!bullets) return false;
    for (int i = BULLETS_PER_PAGE - 1; i >= 0; i--) {
        bullets[i] = (Bullet){.page = (uint16_t)pool->pages.count, .next = pool->spare};
        pool->spare = &bullets[i];
    }
    pool->pages.items[pool->pages.count++] = (BulletPage){bullets, 0};
    return true;
}

Bullet *pool_take(BulletPool *pool, Error *error) {
    if (pool->living == BULLET_LIMIT) {
        fail(error, "a world holds at most %d bullets", BULLET_LIMIT);
        return NULL;
    }
    if (!pool->spare && !add_page(pool)) {
        fail_memory(error);
        return NULL;
    }
    Bullet *bullet = pool->spare;
    pool->spare = bullet->next;
    bullet_prefetch(pool->spare, 0);
    pool->pages.items[bullet->page].living++;
    pool->living++;
    return bullet;
}

void pool_return(BulletPool *pool, Bullet *bullet) {
    bullet->id = 0;
    bullet->next = pool->spare;
    pool->spare = bullet;
    pool->pages.items[bullet->page].living--;
    pool->living--;
}

void pool_free(BulletPool *pool) {
    BulletCursor cursor = {0};
    for (Bullet *bullet; (bullet = pool_next(pool, &cursor));) bullet_release_parts(bullet);
    for (size_t i = 0; i < pool->pages.count; i++) free(pool->pages.items[i].bullets);
    ARRAY_FREE(&pool->pages);
}
