#include "world/bullets/events.h"

#include "world/world.h"

bool run_hook(World *world, Hook hook, Bullet *bullet) {
    if (!rules_have_hook(bullet->rules, hook)) return true;
    BulletRef ref = bullet_ref(bullet);
    const Hooks *hooks = &world->bullets.hooks;
    hooks->call(hooks->context, &(HookCall){.hook = hook, .bullet = bullet});
    return ref_is_alive(ref);
}

void report(World *world, News news) {
    const Observer *observer = &world->bullets.observer;
    if (observer->notify) observer->notify(observer->context, &news);
}

void report_launch(World *world, const Bullet *bullet) {
    if (world->bullets.observer.notify)
        report(world, (News){.kind = NEWS_LAUNCH, .bullet = bullet});
}
