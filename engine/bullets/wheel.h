/* A timing wheel: a list of bullets for each coming tick, so that a tick touches only its own.
 * A bullet that is wanted more than a turn from now comes up early, and is put back. */
#pragma once

#include "bullets/bullet.h"

enum { WHEEL_TICKS = 1024 };

typedef struct {
    Bullet *lists[WHEEL_TICKS];
} Wheel;

static inline Bullet **wheel_list(Wheel *wheel, int64_t tick) {
    return &wheel->lists[(uint64_t)tick % WHEEL_TICKS];
}

/* Does nothing to a bullet that is not on the wheel. */
static inline void wheel_remove(Bullet *bullet) {
    if (!bullet->link) return;
    *bullet->link = bullet->next;
    if (bullet->next) bullet->next->link = bullet->link;
    bullet->link = NULL;
}

/* Also has the processor fetch what the next two calls will need. */
static inline void wheel_take_first(Bullet **list) {
    wheel_remove(*list);
    if (*list) bullet_prefetch((*list)->next, 0);
}

static inline void wheel_move(Wheel *wheel, Bullet *bullet, int64_t tick) {
    wheel_remove(bullet);
    bullet->link = wheel_list(wheel, tick);
    bullet->next = *bullet->link;
    if (bullet->next) bullet->next->link = &bullet->next;
    *bullet->link = bullet;
}
