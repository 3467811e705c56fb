/* The tick that a bullet is flown through, and how the world looks to it then. A prediction flies
 * its bullet on a stage of its own, where nothing moves and nothing is counted. */
#pragma once

#include "bullets/bullet.h"
#include "index/index.h"
#include "world/query.h"

typedef struct {
    World *world;
    int64_t tick; /* Its number: one more than the ticks done. */
    double begin, end;
    bool frozen;
    const Filter *ignoring; /* A frozen stage lacks what this ignores. May be NULL. */
} Stage;

/* The tick under way, or between ticks the next. */
Stage stage_of(World *world);

void stage_next_tick(Stage *stage);

/* A collider at one moment. */
typedef struct {
    Placement placement;
    Vec3 velocity;
} Sighting;

Sighting stage_sight(const Stage *stage, const Collider *collider, double time);

/* The rules, and the hardness, of the bullet's contact with the material there. */
ContactRules stage_contact_rules(const Stage *stage, const Bullet *bullet, const Contact *contact);
double stage_hardness(const Stage *stage, const Collider *collider, uint32_t triangle);

/* Books one map query for the bullet. */
void stage_count_query(const Stage *stage, Bullet *bullet);

/* Books the work of a query on one body. */
void stage_count_work(const Stage *stage, Index *index, Tally work);
