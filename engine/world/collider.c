#include "world/collider.h"

#include <string.h>

#include "world/world.h"

Collider *collider_retain(Collider *collider) {
    if (collider) collider->references++;
    return collider;
}

void collider_release(Collider *collider) {
    if (!collider || --collider->references > 0) return;
    if (collider->free_parts) collider->free_parts(collider);
    free(collider->name);
    free(collider);
}

Box collider_stance_box(const World *world, const Collider *collider) {
    Box start = box_to_world(&collider->stance.placement, collider->bounds);
    Vec3 move = vec3_divide(collider->stance.velocity, world->tick_rate);
    return box_union(start, box_shifted(start, move));
}

/* A mover's box is given room for this many ticks, so that the tree is seldom touched. */
enum { TICKS_OF_ROOM = 8 };

static void update_entry(World *world, Collider *collider) {
    Box needed = box_union(collider_box(collider), collider_stance_box(world, collider));
    world->colliders.lowest = lesser(needed.min.y, world->colliders.lowest);
    if (collider->moving && collider->entry.moving && box_holds(collider->entry.box, needed))
        return;
    collider->entry.moving = collider->moving;
    Vec3 room = vec3_scale(collider->stance.velocity, TICKS_OF_ROOM / world->tick_rate);
    box_tree_move(&world->colliders.trees[collider->kind], &collider->entry,
                  box_union(needed, box_shifted(needed, room)));
}

static void show_edit(World *world, Collider *collider) {
    collider->stance.placement = collider->placement;
    collider->stance.present = collider->alive;
    collider->first_informed_bullet = world->bullets.next_id;
    world->colliders.edit_count++;
}

static void note_edit(World *world, Collider *collider) {
    Colliders *all = &world->colliders;
    if (!collider->edited) all->edited.items[all->edited.count++] = collider_retain(collider);
    collider->edited = true;
    if (!world->handling_contacts || !collider->alive) show_edit(world, collider);
}

static bool make_room(Colliders *all, ColliderKind kind) {
    size_t total = all->living[COLLIDER_BODY].count + all->living[COLLIDER_ACTOR].count + 1;
    return ARRAY_RESERVE(&all->living[kind], all->living[kind].count + 1) &&
           ARRAY_RESERVE(&all->moving, total) &&
           ARRAY_RESERVE(&all->edited, all->edited.count + total);
}

bool collider_add(World *world, Collider *collider, const char *name, Error *error) {
    Colliders *all = &world->colliders;
    collider->references = 1;
    collider->name = name ? strdup(name) : NULL;
    collider->entry.box = collider_box(collider);
    if ((name && !collider->name) || !make_room(all, collider->kind) ||
        !box_tree_insert(&all->trees[collider->kind], &collider->entry)) {
        collider_release(collider);
        return fail_memory(error);
    }
    ColliderList *living = &all->living[collider->kind];
    living->items[living->count++] = collider;
    collider->serial = ++world->last_serial;
    collider->alive = true;
    all->lowest = lesser(collider->entry.box.min.y, all->lowest);
    collider->stance.placement = collider->placement;
    note_edit(world, collider);
    return true;
}

static void remove_from(ColliderList *list, const Collider *collider) {
    size_t at = list->count - 1;
    while (list->items[at] != collider) at--;
    memmove(&list->items[at], &list->items[at + 1], (--list->count - at) * sizeof *list->items);
}

void collider_remove(World *world, Collider *collider) {
    if (!collider->alive) return;
    Colliders *all = &world->colliders;
    box_tree_remove(&all->trees[collider->kind], &collider->entry);
    remove_from(&all->living[collider->kind], collider);
    if (collider->moving) remove_from(&all->moving, collider);
    collider->alive = collider->moving = false;
    note_edit(world, collider);
    collider_release(collider);
}

void collider_place(World *world, Collider *collider, Placement placement) {
    if (!collider->alive) return;
    collider->placement = placement;
    note_edit(world, collider);
    update_entry(world, collider);
}

void colliders_begin_moves(World *world) {
    const ColliderList *moving = &world->colliders.moving;
    for (size_t i = 0; i < moving->count; i++) {
        moving->items[i]->stance.placement = moving->items[i]->placement;
        moving->items[i]->stance.velocity = vec3_splat(0);
    }
}

void collider_glide(World *world, Collider *collider, Vec3 position, Vec3 velocity) {
    if (vec3_equal(position, collider->placement.position) || !vec3_within_limit(position)) return;
    Colliders *all = &world->colliders;
    if (!collider->moving) {
        all->moving.items[all->moving.count++] = collider;
        all->edit_count++;
    }
    collider->moving = true;
    collider->placement.position = position;
    collider->stance.velocity = velocity;
    update_entry(world, collider);
}

/* A mover that stops makes every bullet look ahead again. While others move on, it is cheaper to
 * count it among them for some ticks, and let all that have stopped settle together. */
static bool is_time_to_settle(const World *world) {
    enum { TICKS_BETWEEN_SETTLING = 32 };
    const ColliderList *moving = &world->colliders.moving;
    for (size_t i = 0; i < moving->count; i++)
        if (!vec3_is_zero(moving->items[i]->stance.velocity))
            return world->tick % TICKS_BETWEEN_SETTLING == 0;
    return true;
}

void colliders_end_moves(World *world) {
    if (!is_time_to_settle(world)) return;
    ColliderList *moving = &world->colliders.moving;
    size_t kept = 0;
    for (size_t i = 0; i < moving->count; i++) {
        Collider *collider = moving->items[i];
        collider->moving = !vec3_is_zero(collider->stance.velocity);
        if (collider->moving)
            moving->items[kept++] = collider;
        else
            collider_place(world, collider, collider->placement);
    }
    moving->count = kept;
}

static void release_all(ColliderList *list) {
    for (size_t i = 0; i < list->count; i++) {
        list->items[i]->edited = false;
        collider_release(list->items[i]);
    }
    list->count = 0;
}

void colliders_forget_edits(World *world) {
    release_all(&world->colliders.edited);
}

void colliders_show_edits(World *world) {
    const ColliderList *edited = &world->colliders.edited;
    for (size_t i = 0; i < edited->count; i++) {
        show_edit(world, edited->items[i]);
        if (edited->items[i]->alive) update_entry(world, edited->items[i]);
    }
}

void colliders_free(Colliders *colliders) {
    release_all(&colliders->edited);
    ARRAY_FREE(&colliders->edited);
    ARRAY_FREE(&colliders->moving);
    for (int kind = 0; kind < COLLIDER_KINDS; kind++) {
        ColliderList *living = &colliders->living[kind];
        for (size_t i = 0; i < living->count; i++) living->items[i]->alive = false;
        release_all(living);
        ARRAY_FREE(living);
        box_tree_free(&colliders->trees[kind]);
    }
}
