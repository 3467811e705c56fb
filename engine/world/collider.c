#include "world/collider.h"

#include <string.h>

#include "base/text_block.h"
#include "world/saved.h"
#include "world/world.h"

Collider *collider_by_id(const World *world, CaromId id) {
    Collider *collider = id_type(id) <= CAROM_VOLUME ? ids_find(&world->ids, id) : NULL;
    return collider && collider->alive ? collider : NULL;
}

/* Where the serial is in a list that is in order of serials, or else where it belongs. */
static size_t place_of_serial(const ColliderList *list, uint64_t serial) {
    size_t low = 0, high = list->count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (list->items[middle]->serial < serial)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

Collider *collider_by_serial(const World *world, uint64_t serial) {
    for (int kind = 0; kind < COLLIDER_KINDS && serial; kind++) {
        const ColliderList *living = &world->colliders.living[kind];
        size_t at = place_of_serial(living, serial);
        if (at < living->count && living->items[at]->serial == serial) return living->items[at];
    }
    return NULL;
}

uint64_t collider_rank(const Collider *collider) {
    if (!collider || !collider->alive) return 0;
    const ColliderList *living = &collider->world->colliders.living[collider->kind];
    return (place_of_serial(living, collider->serial) + 1) * COLLIDER_KINDS + collider->kind;
}

static void insert_in_order(ColliderList *list, Collider *collider) {
    ASSERT(list->count < list->capacity);
    size_t at = place_of_serial(list, collider->serial);
    memmove(&list->items[at + 1], &list->items[at], (list->count++ - at) * sizeof *list->items);
    list->items[at] = collider;
}

static void remove_in_order(ColliderList *list, const Collider *collider) {
    size_t at = place_of_serial(list, collider->serial);
    ASSERT(at < list->count && list->items[at] == collider);
    memmove(&list->items[at], &list->items[at + 1], (--list->count - at) * sizeof *list->items);
}

Box collider_stance_box(const Collider *collider) {
    const Stance *stance = &collider->stance;
    return box_swept(shape_box(stance->shape, &stance->pose), &stance->pose, &stance->movement,
                     1 / collider->world->tick_rate);
}

static void update_entry(Collider *collider) {
    /* A mover's box is given room for this many ticks, so that the tree is seldom touched. */
    enum { TICKS_OF_ROOM = 8 };
    World *world = collider->world;
    Box needed = box_union(collider_box(collider), collider_stance_box(collider));
    if (collider->kind == COLLIDER_BODY) {
        if (collider->moving != collider->entry.moving) groups_note_change(collider);
        groups_update(collider);
    }
    world->colliders.lowest = lesser(needed.min.y, world->colliders.lowest);
    bool fits = box_holds(collider->entry.box, needed) &&
                (collider->moving || box_holds(needed, collider->entry.box));
    if (fits && collider->moving == collider->entry.moving) return;
    collider->entry.moving = collider->moving;
    Vec3 room = vec3_scale(collider->stance.movement.velocity, TICKS_OF_ROOM / world->tick_rate);
    box_tree_move(&world->colliders.trees[collider->kind], &collider->entry,
                  box_union(needed, box_shifted(needed, room)));
}

static void start_moving(Collider *collider) {
    if (!collider->moving) insert_in_order(&collider->world->colliders.moving, collider);
    collider->moving = true;
}

/* Lets bullets see the collider as it is now. */
static void show_edit(Collider *collider) {
    Stance *stance = &collider->stance;
    stance->pose = collider->pose;
    stance->present = collider->alive;
    collider->edit_number = ++collider->world->colliders.edit_count;
    if (!collider->alive) return;
    retain(collider->shape);
    release(stance->shape);
    stance->shape = collider->shape;
    if (collider->stirred) start_moving(collider);
}

static void note_edit(Collider *collider) {
    World *world = collider->world;
    ColliderList *edited = &world->colliders.edited;
    collider_mark_unsaved(collider);
    ASSERT(collider->edited || edited->count < edited->capacity);
    if (!collider->edited) edited->items[edited->count++] = retain(collider);
    collider->edited = true;
    if (!world->handling_events || !collider->alive) show_edit(collider);
    if (collider->alive) update_entry(collider);
}

bool colliders_reserve(Colliders *all, ColliderKind kind, size_t more) {
    size_t total = more;
    for (int other = 0; other < COLLIDER_KINDS; other++) total += all->living[other].count;
    return ARRAY_RESERVE(&all->living[kind], all->living[kind].count + more) &&
           ARRAY_RESERVE(&all->moving, total) &&
           ARRAY_RESERVE(&all->edited, all->edited.count + total) &&
           ARRAY_RESERVE(&all->unsaved, all->unsaved.count + total) &&
           box_tree_reserve(&all->trees[kind], more);
}

static void enter(Collider *collider, bool is_new) {
    Colliders *all = &collider->world->colliders;
    collider->entry.box = collider_box(collider);
    collider->entry.moving = false;
    box_tree_insert(&all->trees[collider->kind], &collider->entry);
    insert_in_order(&all->living[collider->kind], retain(collider));
    if (collider->moving) insert_in_order(&all->moving, collider);
    if (collider->kind == COLLIDER_BODY) groups_note_entry(collider, is_new);
}

void collider_leave(Collider *collider) {
    Colliders *all = &collider->world->colliders;
    if (collider->kind == COLLIDER_BODY) groups_note_exit(collider);
    box_tree_remove(&all->trees[collider->kind], &collider->entry);
    remove_in_order(&all->living[collider->kind], collider);
    if (collider->moving) remove_in_order(&all->moving, collider);
    collider->alive = collider->moving = false;
    release(collider);
}

void collider_revert(Collider *collider, const Collider *copy) {
    Colliders *all = &collider->world->colliders;
    bool was_alive = collider->alive;
    ASSERT(!collider->edited && (copy->alive || !was_alive));
    if (was_alive && collider->moving && !copy->moving) remove_in_order(&all->moving, collider);
    if (was_alive && !collider->moving && copy->moving) insert_in_order(&all->moving, collider);
    memcpy(&collider->serial, &copy->serial, collider->size - offsetof(Collider, serial));
    if (collider->alive && !was_alive) enter(collider, false);
    if (collider->alive) update_entry(collider);
    if (collider->edited) all->edited.items[all->edited.count++] = retain(collider);
}

static void destroy(void *thing) {
    Collider *collider = thing;
    ASSERT(!collider->alive);
    groups_forget(collider);
    world_release_user(collider->world, collider->id, collider->user);
    ids_remove(&collider->world->ids, collider->id);
    release(collider->shape);
    release(collider->stance.shape);
    release(collider->attachment);
    free(collider);
}

/* With no references yet. Its name follows it in the same block. */
static Collider *collider_new(World *world, const ColliderDef *def) {
    Collider *collider = calloc(1, def->size + text_size(def->name));
    CaromId id = collider ? ids_add(&world->ids, CAROM_BODY + def->kind, collider) : 0;
    if (!id) {
        free(collider);
        return NULL;
    }
    char *room = (char *)collider + def->size;
    *collider = (Collider){.shared.destroy = destroy,
                           .world = world,
                           .id = id,
                           .kind = def->kind,
                           .size = (uint32_t)def->size,
                           .name = (char *)text_place(&room, def->name),
                           .user = def->user,
                           .entry.layers = def->layers,
                           .serial = ++world->colliders.last_serial,
                           .pose = def->pose,
                           .shape = def->shape,
                           .stance = {.pose = def->pose, .shape = retain(def->shape)},
                           .alive = true};
    return collider;
}

void *collider_add(World *world, const ColliderDef *def, Error *error) {
    if (!def->shape) return NULL;
    bool is_full = world->colliders.living[def->kind].count >= def->limit;
    Collider *collider = !is_full && colliders_reserve(&world->colliders, def->kind, 1)
                             ? collider_new(world, def)
                             : NULL;
    if (!collider) {
        release(def->shape);
        if (is_full)
            fail(error, "a world holds at most %zu %s", def->limit, def->plural);
        else
            fail_memory(error);
        return NULL;
    }
    enter(collider, true);
    note_edit(collider);
    return collider;
}

void collider_remove(Collider *collider) {
    ASSERT(collider->alive);
    collider_leave(retain(collider));
    note_edit(collider);
    release(collider);
}

void collider_stir(Collider *collider) {
    ASSERT(collider->alive);
    collider->stirred = collider->kind < SOLID_KINDS;
    note_edit(collider);
}

/* What is placed once is often placed again. As a mover it costs bullets far less than as an
 * obstacle that is new on every tick. */
void collider_place(Collider *collider, Pose pose) {
    collider->pose = pose;
    collider_stir(collider);
}

void collider_reshape(Collider *collider, Shape *shape) {
    release(collider->shape);
    collider->shape = shape;
    collider_stir(collider);
}

void colliders_begin_moves(World *world) {
    const ColliderList *moving = &world->colliders.moving;
    for (size_t i = 0; i < moving->count; i++) {
        collider_mark_unsaved(moving->items[i]);
        moving->items[i]->stance.pose = moving->items[i]->pose;
        moving->items[i]->stance.movement = (Movement){0};
    }
}

void collider_glide(Collider *collider, Pose end, Movement movement) {
    bool goes_nowhere =
        vec3_equal(end.position, collider->pose.position) && !is_spinning(&movement);
    if (goes_nowhere || !vec3_within_limit(end.position)) return;
    collider_mark_unsaved(collider);
    start_moving(collider);
    collider->pose = end;
    collider->stance.movement = movement;
    update_entry(collider);
}

static bool is_active(const Collider *collider) {
    return collider->stirred || !is_still(&collider->stance.movement);
}

/* A mover that stops is a new obstacle to every bullet. While others move on, it is cheaper to
 * count it among them for some ticks, and let all that have stopped settle together. */
static bool is_time_to_settle(const World *world) {
    enum { TICKS_BETWEEN_SETTLING = 32 };
    const ColliderList *moving = &world->colliders.moving;
    for (size_t i = 0; i < moving->count; i++)
        if (is_active(moving->items[i])) return world->tick % TICKS_BETWEEN_SETTLING == 0;
    return true;
}

void colliders_end_moves(World *world) {
    enum { SLICES_PER_TICK = 2 };
    bool settles = is_time_to_settle(world);
    ColliderList *moving = &world->colliders.moving;
    size_t kept = 0;
    for (size_t i = 0; i < moving->count; i++) {
        Collider *collider = moving->items[i];
        collider->moving = !settles || is_active(collider);
        collider->stirred = false;
        if (collider->moving)
            moving->items[kept++] = collider;
        else
            note_edit(collider);
    }
    moving->count = kept;
    groups_advance(world, SLICES_PER_TICK);
}

void colliders_forget_edits(World *world) {
    ColliderList *edited = &world->colliders.edited;
    while (edited->count > 0) {
        Collider *collider = edited->items[--edited->count];
        collider_mark_unsaved(collider);
        collider->edited = false;
        release(collider);
    }
}

void colliders_show_edits(World *world) {
    const ColliderList *edited = &world->colliders.edited;
    for (size_t i = 0; i < edited->count; i++) {
        show_edit(edited->items[i]);
        if (edited->items[i]->alive) update_entry(edited->items[i]);
    }
}

void colliders_refresh(World *world) {
    groups_advance(world, 0);
    for (int kind = 0; kind < COLLIDER_KINDS; kind++)
        box_tree_refresh(&world->colliders.trees[kind]);
}

uint64_t hash_collider(uint64_t hash, const Collider *collider) {
    Rotation rotation = pose_rotation(&collider->pose);
    hash = hash_integer(hash_integer(hash, collider->kind), collider->entry.layers);
    hash = hash_vec3(hash_vec3(hash, rotation.x), rotation.y);
    return hash_shape(hash_vec3(hash, collider->pose.position), collider->shape);
}

void colliders_free(Colliders *all) {
    groups_free(&all->groups);
    colliders_drop_baseline(all);
    for (size_t i = 0; i < all->edited.count; i++) release(all->edited.items[i]);
    for (int kind = 0; kind < COLLIDER_KINDS; kind++) {
        ColliderList *living = &all->living[kind];
        for (size_t i = 0; i < living->count; i++) {
            living->items[i]->alive = false;
            release(living->items[i]);
        }
        ARRAY_FREE(living);
        box_tree_free(&all->trees[kind]);
    }
    ARRAY_FREE(&all->edited);
    ARRAY_FREE(&all->moving);
    ARRAY_FREE(&all->unsaved);
}
