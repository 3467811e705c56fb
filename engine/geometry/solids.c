#include "geometry/solids.h"

typedef struct {
    Vec3 position;
    uint32_t number;
} Vertex;

/* One face's use of an edge. */
typedef struct {
    uint64_t edge; /* Both ends, the lower in the upper half. */
    uint32_t face; /* Later, its patch. */
    int32_t direction;
} Side;

typedef struct {
    Side *items;
    size_t count;
} Sides;

static int compare_vertices(const void *left, const void *right) {
    const Vec3 *a = &((const Vertex *)left)->position, *b = &((const Vertex *)right)->position;
    for (int axis = 0; axis < 3; axis++)
        if (a->axis[axis] != b->axis[axis]) return a->axis[axis] < b->axis[axis] ? -1 : 1;
    return 0;
}

static int compare_sides(const void *left, const void *right) {
    const Side *a = left, *b = right;
    if (a->edge != b->edge) return a->edge < b->edge ? -1 : 1;
    return (a->face > b->face) - (a->face < b->face);
}

/* A number for each vertex, shared by those at one position. */
static uint32_t *weld(const Mesh *mesh) {
    size_t count = mesh->vertices.count;
    Vertex *sorted = malloc((count + 1) * sizeof *sorted);
    uint32_t *welded = sorted ? malloc((count + 1) * sizeof *welded) : NULL;
    if (welded) {
        for (uint32_t i = 0; i < count; i++) sorted[i] = (Vertex){mesh->vertices.items[i], i};
        qsort(sorted, count, sizeof *sorted, compare_vertices);
        for (uint32_t i = 0, first = 0; i < count; i++) {
            if (compare_vertices(&sorted[first], &sorted[i]) != 0) first = i;
            welded[sorted[i].number] = first;
        }
    }
    free(sorted);
    return welded;
}

static bool list_sides(const Mesh *mesh, Sides *sides) {
    uint32_t *welded = weld(mesh);
    sides->items = malloc((3 * mesh->faces.count + 1) * sizeof *sides->items);
    bool has_room = welded && sides->items;
    for (uint32_t face = 0; has_room && face < mesh->faces.count; face++) {
        const uint32_t *corners = mesh->faces.items[face].corners;
        for (int i = 0; i < 3; i++) {
            uint64_t from = welded[corners[i]], to = welded[corners[(i + 1) % 3]];
            if (from < to) sides->items[sides->count++] = (Side){from << 32 | to, face, 1};
            if (to < from) sides->items[sides->count++] = (Side){to << 32 | from, face, -1};
        }
    }
    free(welded);
    if (has_room) qsort(sides->items, sides->count, sizeof *sides->items, compare_sides);
    return has_room;
}

static uint32_t patch_of(uint32_t *parents, uint32_t face) {
    while (parents[face] != face) face = parents[face] = parents[parents[face]];
    return face;
}

/* The sides from `first` on that share its edge and, if asked, its face. */
typedef struct {
    size_t count;
    int balance;
} SideRun;

static SideRun run_from(const Sides *sides, size_t first, bool same_face) {
    SideRun run = {0, 0};
    for (const Side *side = &sides->items[first]; first + run.count < sides->count; run.count++) {
        const Side *other = side + run.count;
        if (other->edge != side->edge || (same_face && other->face != side->face)) break;
        run.balance += other->direction;
    }
    return run;
}

/* Joins faces into patches, and keeps only the sides of edges that do not balance. */
static void join_patches(Sides *sides, uint32_t *parents) {
    size_t kept = 0;
    for (size_t i = 0; i < sides->count;) {
        SideRun run = run_from(sides, i, false);
        if (run.count == 2 && run.balance == 0) {
            uint32_t patch = patch_of(parents, sides->items[i].face);
            parents[patch_of(parents, sides->items[i + 1].face)] = patch;
        }
        for (size_t end = i + run.count; i < end; i++)
            if (run.balance != 0) sides->items[kept++] = sides->items[i];
    }
    sides->count = kept;
}

static void flag_closed(size_t faces, Sides *sides, uint32_t *parents, bool *closed) {
    for (uint32_t face = 0; face < faces; face++) {
        parents[face] = face;
        closed[face] = true;
    }
    join_patches(sides, parents);
    for (size_t i = 0; i < sides->count; i++)
        sides->items[i].face = patch_of(parents, sides->items[i].face);
    qsort(sides->items, sides->count, sizeof *sides->items, compare_sides);
    for (size_t i = 0; i < sides->count;) {
        SideRun run = run_from(sides, i, true);
        if (run.balance != 0) closed[sides->items[i].face] = false;
        i += run.count;
    }
    for (uint32_t face = 0; face < faces; face++) closed[face] = closed[patch_of(parents, face)];
}

bool *mesh_closed_faces(const Mesh *mesh) {
    size_t faces = mesh->faces.count;
    Sides sides = {0};
    uint32_t *parents = calloc(faces + 1, sizeof *parents);
    bool *closed = parents && list_sides(mesh, &sides) ? calloc(faces + 1, sizeof *closed) : NULL;
    if (closed) flag_closed(faces, &sides, parents, closed);
    free(sides.items);
    free(parents);
    return closed;
}
