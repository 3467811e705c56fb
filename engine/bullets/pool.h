/* Storage for bullets. A bullet never moves, and its memory lasts as long as the pool, so a
 * BulletRef can always be checked. Zeroed, a pool is empty. */
#pragma once

#include "bullets/bullet.h"

enum { BULLET_LIMIT = 10000000, BULLETS_PER_PAGE = 256 };

typedef struct {
    Bullet *bullets;
    uint32_t living;
} BulletPage;

typedef struct {
    ARRAY(BulletPage) pages;
    Bullet *spare; /* A list, by `next`. */
    size_t living;
} BulletPool;

/* Everything but `page` is the caller's to fill. */
Bullet *pool_take(BulletPool *pool, Error *error);
void pool_return(BulletPool *pool, Bullet *bullet);

/* Releases what the living bullets hold, too. */
void pool_free(BulletPool *pool);

/* Starts zeroed. */
typedef struct {
    size_t page, place;
} BulletCursor;

/* The next living bullet, in no useful order, or NULL. */
static inline Bullet *pool_next(const BulletPool *pool, BulletCursor *cursor) {
    for (; cursor->page < pool->pages.count; cursor->page++, cursor->place = 0) {
        const BulletPage *page = &pool->pages.items[cursor->page];
        while (page->living && cursor->place < BULLETS_PER_PAGE) {
            Bullet *bullet = &page->bullets[cursor->place++];
            bullet_prefetch(bullet, 16);
            if (bullet->id) return bullet;
        }
    }
    return NULL;
}
