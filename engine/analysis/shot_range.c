#include "analysis/shot_range.h"

#include <string.h>

#include "actors/actor.h"
#include "world/body.h"

static bool copy_collider(ShotRange *range, const Collider *original, Error *error) {
    bool is_volume = original->kind == COLLIDER_VOLUME;
    ColliderDef def = {.kind = original->kind,
                       .size = original->size,
                       .limit = SIZE_MAX,
                       .shape = retain(original->shape),
                       .pose = original->pose,
                       .layers = is_volume ? NOTICED_BY_BULLETS : RANGE_LAYER};
    Collider *copy = collider_add(&range->copy->world, &def, error);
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
    return rules_new(&range->copy->world, &values, NULL, error);
}

/* The stand-in's box in the tree is all of space, so that moving it leaves the tree alone. */
static bool open_lane(ShotRange *range, int number, const Rules *rules, Error *error) {
    World *world = &range->copy->world;
    RangeLane *lane = &range->lanes[number];
    CaromActorDef def = carom_default_actor_def();
    def.height = 1.8;
    def.layers = RANGE_LAYER << (1 + number);
    Actor *actor = actor_add(world, &def, error);
    if (!actor) return false;
    lane->stand_in = &actor->collider;
    box_tree_move(&world->colliders.trees[COLLIDER_ACTOR], &actor->collider.entry,
                  (Box){vec3_splat(-2 * COORDINATE_LIMIT), vec3_splat(2 * COORDINATE_LIMIT)});
    lane->rules = rules_meeting(range, rules, RANGE_LAYER | def.layers, error);
    return lane->rules;
}

bool range_open(ShotRange *range, const Bullets *source, const Rules *rules, const Filter *ignoring,
                int lane_count, Error *error) {
    CaromWorldDef def = carom_default_world_def();
    def.tick_rate = source->world->tick_rate;
    range->copy = carom_world_create(&def, error);
    if (!range->copy) return false;
    World *world = &range->copy->world;
    world->gravity = source->world->gravity;
    world->tick = source->world->tick;
    world->now = source->world->now;
    Bullets *bullets = &range->copy->bullets;
    bullets->air = source->air;
    bullets->next_wind = source->next_wind;
    bullets->materials = retain(source->materials);

    Filter filter = *ignoring;
    filter.layers = rules->values.layers;
    if (!copy_colliders(range, source->world, &filter, error)) return false;
    for (int i = 0; i < lane_count; i++)
        if (!open_lane(range, i, rules, error)) return false;
    colliders_forget_edits(world);
    groups_advance(world, SIZE_MAX);
    range->rules = rules_meeting(range, rules, RANGE_LAYER, error);
    return range->rules;
}

void range_close(ShotRange *range) {
    for (int i = 0; i < LANE_LIMIT; i++) release(range->lanes[i].rules);
    release(range->rules);
    if (range->copy) carom_world_destroy(range->copy);
    ARRAY_FREE(&range->originals);
    *range = (ShotRange){0};
}

void lane_place_stand_in(const RangeLane *lane, Vec3 feet) {
    lane->stand_in->pose.position = lane->stand_in->stance.pose.position = feet;
}
