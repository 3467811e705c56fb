#include "world/saved.h"

#include <string.h>

#include "world/world.h"

struct Baseline {
    Shared shared;
    ColliderCopies copies;
    size_t *offsets; /* Of each copy in `states`. */
    size_t spent;    /* How many changes snapshots have copied on top of it. */
};

/* A copy is the whole struct, though only its state is ever put back. */
static const Collider *copy_at(const ColliderCopies *copies, size_t offset) {
    return (const Collider *)(copies->states + offset);
}

static void hold_state(const Collider *state, void (*hold)(void *thing)) {
    hold(state->shape);
    hold(state->stance.shape);
    hold(state->attachment);
}

static void keep(void *thing) {
    retain(thing);
}

static void copies_free(ColliderCopies *copies) {
    for (size_t i = 0, offset = 0; i < copies->originals.count; i++) {
        const Collider *copy = copy_at(copies, offset);
        offset += copy->size;
        hold_state(copy, release);
        release(copies->originals.items[i]);
    }
    ARRAY_FREE(&copies->originals);
    free(copies->states);
    *copies = (ColliderCopies){0};
}

static bool copy_lists(ColliderCopies *copies, const ColliderList *lists, int list_count) {
    size_t count = 0, bytes = 0;
    for (const ColliderList *list = lists; list < lists + list_count; list++)
        for (size_t i = 0; i < list->count; i++, count++) bytes += list->items[i]->size;
    *copies = (ColliderCopies){.states = malloc(bytes + 1)};
    if (!copies->states || !ARRAY_RESERVE(&copies->originals, count)) {
        copies_free(copies);
        return false;
    }
    for (const ColliderList *list = lists; list < lists + list_count; list++)
        for (size_t i = 0; i < list->count; i++) {
            Collider *collider = list->items[i];
            copies->originals.items[copies->originals.count++] = retain(collider);
            hold_state(memcpy(copies->states + copies->bytes, collider, collider->size), keep);
            copies->bytes += collider->size;
        }
    return true;
}

static size_t living_count(const Colliders *all) {
    size_t count = 0;
    for (int kind = 0; kind < COLLIDER_KINDS; kind++) count += all->living[kind].count;
    return count;
}

static void clear_unsaved(Colliders *all) {
    while (all->unsaved.count > 0) {
        Collider *collider = all->unsaved.items[--all->unsaved.count];
        collider->is_unsaved = false;
        release(collider);
    }
}

void colliders_drop_baseline(Colliders *all) {
    clear_unsaved(all);
    release(all->baseline);
    all->baseline = NULL;
}

static void list_as_unsaved(Colliders *all, Collider *collider) {
    if (collider->is_unsaved) return;
    ASSERT(all->unsaved.count < all->unsaved.capacity);
    all->unsaved.items[all->unsaved.count++] = retain(collider);
    collider->is_unsaved = true;
}

/* A world that goes on adding and removing must not keep all that it ever removed. */
void collider_mark_unsaved(Collider *collider) {
    Colliders *all = &collider->world->colliders;
    if (!all->baseline || collider->is_unsaved) return;
    if (all->unsaved.count == all->unsaved.capacity ||
        all->unsaved.count > 2 * living_count(all) + 64)
        colliders_drop_baseline(all);
    else
        list_as_unsaved(all, collider);
}

static void destroy_baseline(void *thing) {
    Baseline *baseline = thing;
    copies_free(&baseline->copies);
    free(baseline->offsets);
    free(baseline);
}

static void adopt_baseline(Colliders *all, Baseline *baseline) {
    const ColliderList *originals = &baseline->copies.originals;
    for (size_t i = 0; i < originals->count; i++) originals->items[i]->baseline_place = (uint32_t)i;
    retain(baseline);
    release(all->baseline);
    all->baseline = baseline;
}

static bool make_baseline(Colliders *all) {
    Baseline *baseline = calloc(1, sizeof *baseline);
    if (!baseline) return false;
    baseline->shared = (Shared){1, destroy_baseline};
    baseline->offsets = malloc((living_count(all) + 1) * sizeof *baseline->offsets);
    bool made = baseline->offsets && copy_lists(&baseline->copies, all->living, COLLIDER_KINDS);
    for (size_t i = 0, offset = 0; made && i < baseline->copies.originals.count; i++) {
        baseline->offsets[i] = offset;
        offset += baseline->copies.originals.items[i]->size;
    }
    if (made) clear_unsaved(all);
    if (made) adopt_baseline(all, baseline);
    release(baseline);
    return made;
}

static bool list_all_as_unsaved(Colliders *all, const ColliderList *list) {
    if (!ARRAY_RESERVE(&all->unsaved, all->unsaved.count + list->count)) return false;
    for (size_t i = 0; i < list->count; i++) list_as_unsaved(all, list->items[i]);
    return true;
}

/* Once the changes have been copied many times over, a new baseline is the cheaper way. */
static bool is_worn(const Colliders *all) {
    enum { COPIES_PER_BASELINE = 16 };
    size_t actors = all->living[COLLIDER_ACTOR].count;
    if (all->unsaved.count <= actors + all->moving.count + 16) return false;
    all->baseline->spent += all->unsaved.count;
    return all->baseline->spent > COPIES_PER_BASELINE * all->baseline->copies.originals.count;
}

bool colliders_save(World *world, SavedColliders *saved) {
    Colliders *all = &world->colliders;
    if ((!all->baseline || is_worn(all)) && !make_baseline(all)) return false;
    *saved = (SavedColliders){
        .last_serial = all->last_serial, .edit_count = all->edit_count, .lowest = all->lowest};
    if (!list_all_as_unsaved(all, &all->living[COLLIDER_ACTOR]) ||
        !list_all_as_unsaved(all, &all->edited) || !copy_lists(&saved->changes, &all->unsaved, 1))
        return false;
    saved->baseline = retain(all->baseline);
    return true;
}

void saved_colliders_free(SavedColliders *saved) {
    copies_free(&saved->changes);
    release(saved->baseline);
}

/* NULL if the collider was not alive at the baseline. */
static const Collider *baseline_copy(const Baseline *baseline, const Collider *collider) {
    const ColliderList *originals = &baseline->copies.originals;
    size_t place = collider->baseline_place;
    bool is_there = place < originals->count && originals->items[place] == collider;
    return is_there ? copy_at(&baseline->copies, baseline->offsets[place]) : NULL;
}

/* Lists every collider that the restoring may change, and makes all the room that it needs. */
static bool prepare(Colliders *all, const SavedColliders *saved) {
    bool fits = list_all_as_unsaved(all, &all->living[COLLIDER_ACTOR]) &&
                list_all_as_unsaved(all, &all->edited) &&
                list_all_as_unsaved(all, &saved->changes.originals);
    if (all->baseline != saved->baseline) {
        for (int kind = 0; kind < COLLIDER_KINDS; kind++)
            fits = fits && list_all_as_unsaved(all, &all->living[kind]);
        fits = fits && list_all_as_unsaved(all, &saved->baseline->copies.originals);
    }
    for (int kind = 0; kind < COLLIDER_KINDS; kind++)
        fits = fits && colliders_reserve(all, kind, all->unsaved.count);
    return fits;
}

/* Takes out what was not alive, before anything that was comes back under the same serial. */
static void revert_unsaved(const ColliderList *unsaved) {
    for (size_t i = 0; i < unsaved->count; i++) {
        Collider *collider = unsaved->items[i];
        const Collider *copy = collider->saved_copy;
        if (collider->alive && !(copy && copy->alive)) collider_leave(collider);
    }
    for (size_t i = 0; i < unsaved->count; i++) {
        Collider *collider = unsaved->items[i];
        if (!collider->saved_copy) continue;
        hold_state(collider->saved_copy, keep);
        hold_state(collider, release);
        collider_revert(collider, collider->saved_copy);
    }
}

bool colliders_restore(World *world, const SavedColliders *saved) {
    Colliders *all = &world->colliders;
    const ColliderList *changed = &saved->changes.originals;
    if (!prepare(all, saved)) return false;
    colliders_forget_edits(world);
    if (all->baseline != saved->baseline) adopt_baseline(all, saved->baseline);
    for (size_t i = 0; i < all->unsaved.count; i++)
        all->unsaved.items[i]->saved_copy = baseline_copy(all->baseline, all->unsaved.items[i]);
    for (size_t i = 0, offset = 0; i < changed->count; offset += changed->items[i++]->size)
        changed->items[i]->saved_copy = copy_at(&saved->changes, offset);
    all->last_serial = saved->last_serial;
    all->edit_count = saved->edit_count;
    revert_unsaved(&all->unsaved);
    all->lowest = saved->lowest;
    clear_unsaved(all);
    for (size_t i = 0; i < changed->count; i++) list_as_unsaved(all, changed->items[i]);
    return true;
}
