#include "world/groups.h"

#include <string.h>

#include "world/world.h"

/* A larger body is not worth copying. A larger group is never built all at once. */
enum { MERGED_TRIANGLE_LIMIT = 1 << 17 };

/* So many triangles are copied, or indexed, in about the time of one slice. */
enum { COPIES_PER_SLICE = 8192, BUILT_PER_SLICE = 1024 };

/* Groups leave the layer of what is drawn to the tree. It is seldom asked about, and would split
 * them. */
#define GROUPED_LAYERS (~(Layers)LAYER_RENDER)

static const Mesh *mesh_of(const Collider *body) {
    return index_mesh(body->shape->index);
}

static size_t triangles_of(const Collider *body) {
    return mesh_of(body)->faces.count;
}

/* A script's index may itself ask the world, so it must not run while the groups are gone through.
 */
static bool can_be_grouped(const Collider *body) {
    return body->alive && !body->moving && body->stance.present &&
           body->entry.layers & GROUPED_LAYERS && triangles_of(body) > 0 &&
           index_allows_threads(body->shape->index);
}

static bool is_same_pose(const Pose *a, const Pose *b) {
    return vec3_equal(a->position, b->position) && a->turned == b->turned &&
           (!a->turned ||
            (vec3_equal(a->rotation.x, b->rotation.x) && vec3_equal(a->rotation.y, b->rotation.y) &&
             vec3_equal(a->rotation.z, b->rotation.z)));
}

/* Copies of a mesh that many bodies or worlds use would outgrow the memory that they take now. A
 * strategy other than the BVH was chosen in order to be seen at work, so it is not replaced. */
static bool can_be_merged(const Collider *body) {
    enum { MOST_USERS = 16 };
    const Index *index = body->shape->index;
    const Mesh *mesh = mesh_of(body);
    return index_strategy(index) == &BVH_STRATEGY && index_references(index) <= MOST_USERS &&
           mesh->faces.count <= MERGED_TRIANGLE_LIMIT &&
           mesh->vertices.count <= 16 * mesh->faces.count;
}

static GroupKey key_of(const Collider *body) {
    return (GroupKey){body->pose, body->entry.layers & GROUPED_LAYERS,
                      shape_slack(collider_shape(body)), can_be_merged(body) ? 0 : body->id};
}

static bool is_same_key(const GroupKey *a, const GroupKey *b) {
    return a->layers == b->layers && a->alone == b->alone && a->slack == b->slack &&
           is_same_pose(&a->pose, &b->pose);
}

static bool belongs(const Collider *body, const GroupKey *key) {
    if (!can_be_grouped(body)) return false;
    GroupKey own = key_of(body);
    return is_same_key(&own, key) && is_same_pose(&body->stance.pose, &key->pose);
}

/* ---- Showing and hiding members ---- */

static void set_shown(Collider *body, bool shown) {
    if (shown == (body->entry.grouped != 0)) return;
    Colliders *all = &body->world->colliders;
    BodyGroup *group = body->group;
    const GroupMember *member = &group->members[body->member];
    ASSERT(member->body == body);
    if (group->faces) index_hide(group->stance.shape->index, member->first, member->count, !shown);
    size_t step = shown ? 1 : SIZE_MAX;
    group->shown_triangles += step * member->count;
    group->shown_members += step;
    all->groups.shown_members += step;
    box_tree_set_grouped(&all->trees[COLLIDER_BODY], &body->entry, shown ? group->key.layers : 0);
}

void groups_update(Collider *body) {
    if (body->group) set_shown(body, belongs(body, &body->group->key));
}

void groups_forget(Collider *body) {
    if (!body->group) return;
    set_shown(body, false);
    body->group->members[body->member].body = NULL;
    body->group = NULL;
}

/* A review looks at every body, so it waits until a sixteenth of the world has changed. */
void groups_note_change(Collider *body) {
    BodyGroups *all = &body->world->colliders.groups;
    all->changed.bodies++;
    all->changed.triangles += triangles_of(body);
    all->is_due |= 16 * all->changed.bodies >= all->living.bodies ||
                   16 * all->changed.triangles > all->living.triangles;
}

void groups_note_entry(Collider *body, bool is_new) {
    BodyGroups *all = &body->world->colliders.groups;
    all->living.bodies++;
    all->living.triangles += triangles_of(body);
    if (is_new) all->added_triangles += triangles_of(body);
    groups_note_change(body);
}

void groups_note_exit(Collider *body) {
    BodyGroups *all = &body->world->colliders.groups;
    if (body->group) set_shown(body, false);
    all->living.bodies--;
    all->living.triangles -= triangles_of(body);
    groups_note_change(body);
}

/* ---- Making and dropping groups ---- */

static void group_free(BodyGroup *group) {
    if (group) release(group->stance.shape);
    free(group);
}

static void drop_group(BodyGroups *all, size_t place) {
    BodyGroup *group = all->groups[place];
    for (size_t i = 0; i < group->member_count; i++)
        if (group->members[i].body) groups_forget(group->members[i].body);
    group_free(group);
    memmove(&all->groups[place], &all->groups[place + 1],
            (--all->count - place) * sizeof(BodyGroup *));
}

/* `all->count` if there is no such group. */
static size_t place_of_group(const BodyGroups *all, const GroupKey *key) {
    size_t place = 0;
    while (place < all->count && !is_same_key(&all->groups[place]->key, key)) place++;
    return place;
}

static size_t size_of_group(const BodyGroup *group) {
    return index_mesh(group->stance.shape->index)->faces.count;
}

/* Puts a group that has its shape, and hides all of it, in the place of any with the same key. Its
 * members may have been edited or freed since they were listed. */
static void adopt_group(World *world, BodyGroup *group) {
    BodyGroups *all = &world->colliders.groups;
    size_t place = place_of_group(all, &group->key);
    if (place < all->count) drop_group(all, place);
    ASSERT(all->count < GROUP_LIMIT);
    for (place = all->count++;
         place > 0 && size_of_group(all->groups[place - 1]) < size_of_group(group); place--)
        all->groups[place] = all->groups[place - 1];
    all->groups[place] = group;
    group->box = shape_box(group->stance.shape, &group->stance.pose);
    for (uint32_t i = 0; i < group->member_count; i++) {
        Collider *body =
            group->members[i].count ? ids_find(&world->ids, group->members[i].id) : NULL;
        if (!body) continue;
        groups_forget(body);
        group->members[i].body = body;
        body->group = group;
        body->member = i;
        groups_update(body);
    }
}

/* The still bodies of one key. */
typedef struct {
    GroupKey key;
    BodyCount count;
    double weight;
} Candidate;

/* It lists its members, and has no shape yet. NULL when memory runs out. */
static BodyGroup *group_new(const World *world, const Candidate *candidate) {
    BodyGroup *group = calloc(1, sizeof *group + candidate->count.bodies * sizeof *group->members);
    if (!group) return NULL;
    group->key = candidate->key;
    group->stance = (Stance){.pose = candidate->key.pose, .present = true};
    const ColliderList *bodies = &world->colliders.living[COLLIDER_BODY];
    for (size_t i = 0; i < bodies->count; i++)
        if (belongs(bodies->items[i], &group->key))
            group->members[group->member_count++].id = bodies->items[i]->id;
    ASSERT(group->member_count == candidate->count.bodies);
    return group;
}

static void adopt_lone_body(World *world, BodyGroup *group) {
    const Collider *body = collider_by_id(world, group->members[0].id);
    group->members[0].count = (uint32_t)triangles_of(body);
    group->stance.shape = retain(body->shape);
    adopt_group(world, group);
}

static bool append_member(Mesh *joined, const Mesh *mesh, uint32_t member) {
    size_t vertices = joined->vertices.count, faces = joined->faces.count;
    if (faces + mesh->faces.count > MESH_TRIANGLE_LIMIT ||
        vertices + mesh->vertices.count > MESH_VERTEX_LIMIT ||
        !ARRAY_RESERVE(&joined->vertices, vertices + mesh->vertices.count) ||
        !ARRAY_RESERVE(&joined->faces, faces + mesh->faces.count))
        return false;
    memcpy(joined->vertices.items + vertices, mesh->vertices.items,
           mesh->vertices.count * sizeof(Vec3));
    for (size_t i = 0; i < mesh->faces.count; i++) {
        Face face = {.surface = member};
        for (int corner = 0; corner < 3; corner++)
            face.corners[corner] = mesh->faces.items[i].corners[corner] + (uint32_t)vertices;
        joined->faces.items[faces + i] = face;
    }
    joined->vertices.count += mesh->vertices.count;
    joined->faces.count += mesh->faces.count;
    joined->bounds = box_union(joined->bounds, mesh->bounds);
    return true;
}

/* Copies members of the next group until it has done so many triangles. False if they do not fit.
 */
static bool copy_members(World *world, size_t triangles) {
    BodyGroups *all = &world->colliders.groups;
    for (size_t done = 0; done < triangles && all->members_copied < all->next->member_count;) {
        GroupMember *member = &all->next->members[all->members_copied++];
        const Collider *body = collider_by_id(world, member->id);
        if (!body) continue;
        member->first = (uint32_t)all->next_mesh->faces.count;
        member->count = (uint32_t)triangles_of(body);
        if (!append_member(all->next_mesh, mesh_of(body), (uint32_t)all->members_copied - 1))
            return false;
        done += member->count;
    }
    return true;
}

static void abandon_next(BodyGroups *all) {
    index_release(gradual_build_end(all->next_index));
    mesh_release(all->next_mesh);
    group_free(all->next);
    all->next_index = NULL;
    all->next_mesh = NULL;
    all->next = NULL;
}

/* Takes over the reference to the next group's index, which is NULL after a failure. */
static void finish_next(World *world, Index *index) {
    BodyGroups *all = &world->colliders.groups;
    BodyGroup *group = all->next;
    group->stance.shape = index ? shape_of_mesh(index, NULL, &(Error){0}) : NULL;
    if (group->stance.shape) {
        group->faces = all->next_mesh->faces.items;
        index_hide(index, 0, (uint32_t)all->next_mesh->faces.count, true);
        adopt_group(world, group);
        all->next = NULL;
    }
    index_release(index);
    abandon_next(all);
}

static const IndexOptions MERGED = {.is_merged = true};

static void do_slice(World *world) {
    BodyGroups *all = &world->colliders.groups;
    if (all->members_copied < all->next->member_count) {
        if (!copy_members(world, COPIES_PER_SLICE)) abandon_next(all);
    } else if (!all->next_index) {
        if (all->next_mesh->faces.count > 0)
            all->next_index = gradual_build_new(all->next_mesh, &MERGED);
        if (!all->next_index) abandon_next(all);
    } else if (gradual_build_advance(all->next_index)) {
        Index *index = gradual_build_end(all->next_index);
        all->next_index = NULL;
        all->is_due |= index != NULL; /* Another group may have been waiting for its turn. */
        finish_next(world, index);
    }
}

static void make_group(World *world, const Candidate *candidate, bool at_once) {
    BodyGroups *all = &world->colliders.groups;
    BodyGroup *group = group_new(world, candidate);
    if (group && group->member_count == 1) {
        adopt_lone_body(world, group);
        return;
    }
    all->next = group;
    all->next_mesh = mesh_new(&(Error){0});
    all->members_copied = 0;
    if (!group || !all->next_mesh || (at_once && !copy_members(world, SIZE_MAX)))
        abandon_next(all);
    else if (at_once)
        finish_next(world, index_new(&BVH_STRATEGY, all->next_mesh, &MERGED, &(Error){0}));
}

/* ---- Choosing the groups ---- */

/* Its share of the bodies and of the triangles, averaged. So all the weights add up to 1. */
static double weight_of(BodyCount count, BodyCount total) {
    return ((double)count.bodies / (double)total.bodies +
            (double)count.triangles / (double)total.triangles) /
           2;
}

static BodyCount count_still_bodies(const ColliderList *bodies) {
    BodyCount total = {0};
    for (size_t i = 0; i < bodies->count; i++)
        if (can_be_grouped(bodies->items[i]))
            total = (BodyCount){total.bodies + 1, total.triangles + triangles_of(bodies->items[i])};
    return total;
}

/* The frequent-items method of Misra and Gries: a key that finds no place cancels out against all
 * that have one. Any key with over a sixteenth of the weight is among those that are left. */
static void nominate(Candidate candidates[GROUP_LIMIT], const GroupKey *key, double weight) {
    Candidate *lightest = candidates;
    for (Candidate *other = candidates; other < candidates + GROUP_LIMIT; other++) {
        if (is_same_key(&other->key, key)) {
            other->weight += weight;
            return;
        }
        if (other->weight < lightest->weight) lightest = other;
    }
    double cancelled = lesser(weight, lightest->weight);
    for (int i = 0; i < GROUP_LIMIT; i++) candidates[i].weight -= cancelled;
    if (weight > cancelled) *lightest = (Candidate){.key = *key, .weight = weight - cancelled};
}

/* Returns how many keys deserve a group. */
static size_t find_candidates(const ColliderList *bodies, Candidate candidates[GROUP_LIMIT]) {
    BodyCount total = count_still_bodies(bodies);
    for (size_t i = 0; i < bodies->count; i++) {
        if (!can_be_grouped(bodies->items[i])) continue;
        GroupKey key = key_of(bodies->items[i]);
        nominate(candidates, &key,
                 weight_of((BodyCount){1, triangles_of(bodies->items[i])}, total));
    }
    for (size_t i = 0; i < bodies->count; i++) {
        if (!can_be_grouped(bodies->items[i])) continue;
        GroupKey key = key_of(bodies->items[i]);
        for (Candidate *same = candidates; same < candidates + GROUP_LIMIT; same++)
            if (is_same_key(&same->key, &key))
                same->count = (BodyCount){same->count.bodies + 1,
                                          same->count.triangles + triangles_of(bodies->items[i])};
    }
    size_t kept = 0;
    for (size_t i = 0; i < GROUP_LIMIT; i++)
        if (candidates[i].count.bodies > 0 &&
            weight_of(candidates[i].count, total) > 1.0 / GROUP_LIMIT)
            candidates[kept++] = candidates[i];
    return kept;
}

/* A group is kept until an eighth of it is missing or hidden. A few stragglers never count. */
static bool is_up_to_date(const BodyGroups *all, const Candidate *candidate) {
    size_t place = place_of_group(all, &candidate->key);
    if (place == all->count) return false;
    const BodyGroup *group = all->groups[place];
    size_t wrong = candidate->count.triangles + size_of_group(group) - 2 * group->shown_triangles;
    size_t stragglers = candidate->count.bodies - group->shown_members;
    return 8 * wrong <= candidate->count.triangles && stragglers <= 8 + candidate->count.bodies / 8;
}

static void drop_unwanted_groups(BodyGroups *all, const Candidate candidates[], size_t count) {
    for (size_t place = all->count; place-- > 0;) {
        bool is_wanted = false;
        for (size_t i = 0; i < count; i++)
            is_wanted |= is_same_key(&candidates[i].key, &all->groups[place]->key);
        if (!is_wanted) drop_group(all, place);
    }
}

/* Whoever has just added some triangles has waited for their indexes, and can wait as long again.
 * So a level is merged when it is first used, and everything else a slice at a time. */
static void review_groups(World *world) {
    BodyGroups *all = &world->colliders.groups;
    size_t allowance =
        BUILT_PER_SLICE + (all->added_triangles < MERGED_TRIANGLE_LIMIT ? all->added_triangles
                                                                        : MERGED_TRIANGLE_LIMIT);
    all->changed = (BodyCount){0};
    all->added_triangles = 0;
    all->is_due = false;

    Candidate candidates[GROUP_LIMIT] = {0};
    size_t count = find_candidates(&world->colliders.living[COLLIDER_BODY], candidates);
    drop_unwanted_groups(all, candidates, count);
    const Candidate *later = NULL;
    for (const Candidate *candidate = candidates; candidate < candidates + count; candidate++) {
        if (is_up_to_date(all, candidate)) continue;
        size_t cost = candidate->count.bodies > 1 ? candidate->count.triangles : 0;
        if (cost <= allowance) {
            allowance -= cost;
            make_group(world, candidate, true);
        } else {
            later = candidate;
        }
    }
    if (later) make_group(world, later, false);
}

void groups_advance(World *world, size_t slices) {
    BodyGroups *all = &world->colliders.groups;
    if (world->handling_events) return;
    if (all->is_due && !all->next) review_groups(world);
    for (; slices > 0 && all->next; slices--) do_slice(world);
}

void groups_free(BodyGroups *all) {
    abandon_next(all);
    while (all->count > 0) drop_group(all, all->count - 1);
}
