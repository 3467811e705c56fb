#include "analysis/shot_range.h"

#include <string.h>

#include "actors/actor.h"

static bool copy_collider(ShotRange *range, const Collider *original, Error *error) {
    bool is_volume = original->kind == COLLIDER_VOLUME;
    ColliderDef def = {.kind = original->kind,
                       .size = original->size,
                       .limit = SIZE_MAX,
                       .shape = retain(original->shape),
                       .pose = original->pose,
                       .layers = is_volume ? NOTICED_BY_BULLETS : RANGE_LAYER};
    Collider *copy = collider_add(&range->world, &def, error);
    if (!copy) return false;
    /* What follows the collider in a body, an actor or a volume is plain data. */
    memcpy(copy + 1, original + 1, original->size - sizeof *original);
    return ARRAY_PUSH(&range->originals, original->id) || fail_memory(error);
}

static bool copy_colliders(ShotRange *range, const World *source, const Filter *filter,
                           Error *error) {
    for (int kind = 0; kind < COLLIDER_KINDS; kind++) {
        const ColliderList *living = &source->colliders.living[kind];
        Layers layers = kind == COLLIDER_VOLUME ? NOTICED_BY_BULLETS : filter->layers;
        for (size_t i = 0; i < living->count; i++) {
            const Collider *original = living->items[i];
            if (!(original->entry.layers & layers) || filter_ignores(filter, original)) continue;
            if (!copy_collider(range, original, error)) return false;
        }
    }
    return true;
}

static Rules *rules_meeting(ShotRange *range, const Rules *rules, Layers layers, Error *error) {
    CaromRules values = rules->values;
    values.layers = layers;
    return rules_new(&range->world, &values, NULL, error);
}

bool range_open(ShotRange *range, const Bullets *source, const Rules *rules, const Filter *ignoring,
                Error *error) {
    const World *world = source->world;
    range->world = (World){.tick_rate = world->tick_rate,
                           .gravity = world->gravity,
                           .tick = world->tick,
                           .now = world->now};
    range->bullets = (Bullets){.world = &range->world,
                               .materials = retain(source->materials),
                               .air = source->air,
                               .next_wind = source->next_wind};
    Filter filter = *ignoring;
    filter.layers = rules->values.layers;
    if (!copy_colliders(range, world, &filter, error)) return false;
    colliders_forget_edits(&range->world);
    groups_advance(&range->world, SIZE_MAX);
    range->rules = rules_meeting(range, rules, RANGE_LAYER, error);
    return range->rules;
}

/* The stand-in's box in the tree is all of space, so that moving it leaves the tree alone. */
bool range_open_lane(ShotRange *range, int number, Stature stature, Error *error) {
    RangeLane *lane = &range->lanes[number];
    CaromActorDef def = {.radius = stature.radius,
                         .height = stature.height,
                         .kinematic = true,
                         .layers = RANGE_LAYER << (1 + number)};
    Actor *actor = actor_add(&range->world, &def, error);
    if (!actor) return false;
    lane->stand_in = &actor->collider;
    box_tree_move(&range->world.colliders.trees[COLLIDER_ACTOR], &actor->collider.entry,
                  (Box){vec3_splat(-2 * COORDINATE_LIMIT), vec3_splat(2 * COORDINATE_LIMIT)});
    lane->rules = rules_meeting(range, range->rules, RANGE_LAYER | def.layers, error);
    return lane->rules;
}

void range_close(ShotRange *range) {
    for (int i = 0; i < LANE_LIMIT; i++) release(range->lanes[i].rules);
    release(range->rules);
    bullets_free(&range->bullets);
    colliders_free(&range->world.colliders);
    ARRAY_FREE(&range->world.ids.slots);
    ARRAY_FREE(&range->originals);
    *range = (ShotRange){0};
}

void lane_place_stand_in(const RangeLane *lane, Vec3 feet) {
    lane->stand_in->pose.position = lane->stand_in->stance.pose.position = feet;
}
