/* How the world tells of its bullets: hooks, which may change anything, and an observer, which
 * only looks. Neither is ever called from within a query. */
#pragma once

#include "bullets/response.h"

typedef struct {
    Hook hook;
    Bullet *bullet;

    /* For HOOK_HIT, HOOK_BOUNCE and HOOK_PIERCE. */
    const Contact *contact;
    const FlightState *arrival;

    /* For HOOK_END, where `bullet` is a copy: the bullet itself is gone. */
    EndReason reason;
    const Bullet *address;
} HookCall;

/* Called where the rules have the hook. HOOK_HIT is also called for a collider that watches its
 * hits, and HOOK_END for a bullet that is watched. Only HOOK_HIT's result counts. */
typedef struct {
    Response (*call)(void *context, const HookCall *call);
    void *context;
} Hooks;

typedef enum { NEWS_LAUNCH, NEWS_ARRIVAL, NEWS_CONTACT, NEWS_END } NewsKind;

/* A launch is any change of course, the first included: the bullet's `flight` is the new one. A
 * contact is told twice: as an arrival, before on_hit, and unless that destroys the bullet again
 * with its outcome, after the launch that it caused or before the end that it caused. */
typedef struct {
    NewsKind kind;
    const Bullet *bullet;

    const Contact *contact;
    FlightState arrival;
    Outcome outcome;

    EndReason reason;
} News;

typedef struct {
    void (*notify)(void *context, const News *news);
    void (*release)(void *context); /* May be NULL. Called as the world is freed. */
    void *context;
} Observer;

/* False if the bullet did not outlive the hook. */
bool run_hook(World *world, Hook hook, Bullet *bullet);

void report(World *world, NewsKind kind, News *news);

/* Of a launch or an end. */
void report_bullet(World *world, NewsKind kind, const Bullet *bullet, EndReason reason);
