/* One index over many still bodies.
 *
 * Still bodies that share a pose and a set of layers, as those of a loaded level do, make a group:
 * their meshes are joined, oldest first, in that pose's frame. The exact tests see the very same
 * numbers there, and ties fall the same way, so no answer depends on what is grouped. A member that
 * moves or is removed is hidden in its group, and the tree of boxes answers for it as for any body.
 * It is shown again if it comes back to rest where it was.
 *
 * A query asks each group in turn, so only groups that hold a good share of the world are made. A
 * group of one body needs no copy, and uses that body's index. */
#pragma once

#include "index/gradual.h"
#include "world/stance.h"

typedef struct World World;
typedef struct Collider Collider;

enum { GROUP_LIMIT = 16 };

/* What the members of a group have in common. */
typedef struct {
    Pose pose;
    Layers layers;
    double slack;
    CaromId alone; /* The id of a body that shares a group with no other, or else 0. */
} GroupKey;

typedef struct {
    CaromId id;
    Collider *body;        /* NULL if it can no longer be shown. */
    uint32_t first, count; /* Its triangles in the group's mesh. */
} GroupMember;

typedef struct {
    GroupKey key;
    Stance stance;
    Box box;                /* In the world. */
    const Face *faces;      /* NULL in a group of one. A face's `surface` is its member's number. */
    size_t shown_triangles; /* A group that shows none is not asked. */
    size_t shown_members, member_count;
    GroupMember members[];
} BodyGroup;

typedef struct {
    size_t bodies, triangles;
} BodyCount;

/* Zeroed, it has no groups. */
typedef struct {
    BodyGroup *groups[GROUP_LIMIT]; /* The largest first. */
    size_t count;
    size_t shown_members; /* Of all groups. */

    BodyCount living;
    BodyCount changed;      /* Since the groups were last reviewed. */
    size_t added_triangles; /* The same. */
    bool is_due;            /* For a review. */

    /* A group that is being made, a slice at a time: first its mesh, and then its index. */
    BodyGroup *next;
    Mesh *next_mesh;
    size_t members_copied;
    GradualBuild *next_index;
} BodyGroups;

/* collider.c tells of every body that enters or leaves the world, starts or stops moving, or is
 * freed. The last of these follows any other edit of a living one. */
void groups_note_entry(Collider *body, bool is_new);
void groups_note_exit(Collider *body);
void groups_note_change(Collider *body);
void groups_forget(Collider *body);
void groups_update(Collider *body);

/* Reviews the groups if that is due, and does so many slices of the work on the next. It must not
 * be called while a query is under way. Where memory runs out, bodies merely stay ungrouped. */
void groups_advance(World *world, size_t slices);

void groups_free(BodyGroups *all);

/* Takes the number of a triangle in the group, and makes it the number in the member it returns. */
static inline const GroupMember *group_member(const BodyGroup *group, uint32_t *triangle) {
    const GroupMember *member = &group->members[group->faces ? group->faces[*triangle].surface : 0];
    *triangle -= member->first;
    return member;
}

static inline Collider *group_owner(const BodyGroup *group, uint32_t *triangle) {
    return group_member(group, triangle)->body;
}

static inline bool group_is_on(const BodyGroup *group, Layers layers) {
    return group->key.layers & layers && group->shown_members;
}

static inline PosedShape group_shape(const BodyGroup *group) {
    return (PosedShape){group->stance.shape, &group->stance.pose};
}
