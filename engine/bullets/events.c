#include "bullets/events.h"

#include "world/world.h"

bool run_hook(World *world, Hook hook, Bullet *bullet) {
    if (!rules_have_hook(bullet->rules, hook)) return true;
    BulletRef ref = bullet_ref(bullet);
    const Hooks *hooks = &world->bullets.hooks;
    hooks->call(hooks->context, &(HookCall){.hook = hook, .bullet = bullet});
    return ref_is_alive(ref);
}

void report(World *world, NewsKind kind, News *news) {
    const Observer *observer = &world->bullets.observer;
    news->kind = kind;
    if (observer->notify) observer->notify(observer->context, news);
}

void report_bullet(World *world, NewsKind kind, const Bullet *bullet, EndReason reason) {
    if (world->bullets.observer.notify)
        report(world, kind, &(News){.bullet = bullet, .reason = reason});
}
