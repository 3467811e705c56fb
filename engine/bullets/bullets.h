/* A world's bullets, and what can be done to them. Everything here is safe from any hook. */
#pragma once

#include "bullets/events.h"
#include "bullets/pool.h"
#include "bullets/queue.h"
#include "bullets/wheel.h"

typedef enum { WRITE_POSITION, WRITE_VELOCITY } WriteKind;

typedef struct {
    BulletRef ref;
    WriteKind kind;
    Vec3 value;
} Write;

/* A bullet that has hooks or a countdown coming at the end of the tick. */
typedef struct {
    BulletRef ref;
    uint32_t plan;
} Closing;

typedef struct {
    BulletPool pool;
    Wheel wheel;
    uint64_t next_id;
    uint64_t history; /* A hash of how and where the ended bullets ended. */
    bool rules_changed;
    bool have_had_hooks;

    Queue queue;
    int earlier_incidents; /* Of the incident being handled. */
    ARRAY(Write) postponed;
    ARRAY(Closing) closing;

    Hooks hooks;
    Observer observer;
} Bullets;

typedef struct {
    Vec3 position, velocity;
    Collider *owner; /* May be NULL. */
    bool has_eye, has_target;
    Vec3 eye, target_point;
    Collider *target; /* NULL to home on the point. */
} Shot;

/* Fires every pellet of the shot. Those before a failure stay fired. */
bool world_fire(World *world, Rules *rules, const Shot *shot, Error *error);

/* The two halves of firing one pellet, for a caller that has something to attach in between. */
Bullet *bullet_create(World *world, Rules *rules, const Shot *shot, Error *error);
void bullet_spawn(World *world, Bullet *bullet);

/* Fills in a bullet that is in no pool, with no spread. It must be released even on failure. */
bool bullet_init(const Stage *stage, Bullet *bullet, Rules *rules, const Shot *shot);

void bullet_end(World *world, Bullet *bullet, EndReason reason);

/* During a contact's hooks, this reaches other bullets than that one only as the tick ends. False
 * when memory runs out. */
bool bullet_write(World *world, Bullet *bullet, WriteKind kind, Vec3 value);

/* Bullets that follow `rules`, which have no successor yet, will follow `successor` instead. */
void bullets_redefine(World *world, Rules *rules, Rules *successor);

/* For the step: every incident of the tick, and then, once it is counted as done, its close. */
void bullets_fly(World *world);
void bullets_close_tick(World *world);

void bullets_free(Bullets *bullets);
