#include "analysis/nav_level.h"

#include "geometry/segment.h"
#include "math/elementary.h"

/* A turning mover's bounds are taken at so many places along its way. */
enum { TURN_SAMPLES = 16 };

bool nav_level_add_fixed(NavLevel *level, const NavShape *shape) {
    Error unused;
    if (!level->mesh && !(level->mesh = mesh_new(&unused))) return false;
    Mesh *mesh = level->mesh;
    for (size_t i = 0; i < shape->faces.count; i++) {
        const Obstacle *face = &shape->faces.items[i];
        uint32_t first = (uint32_t)mesh->vertices.count;
        if (!mesh_add_vertex(mesh, face->triangle.a, &unused) ||
            !mesh_add_vertex(mesh, face->triangle.b, &unused) ||
            !mesh_add_vertex(mesh, face->triangle.c, &unused) ||
            !mesh_add_face(mesh, (Face){{first, first + 1, first + 2}, 0}, &unused) ||
            !ARRAY_PUSH(&level->owners,
                        (NavOwner){face->normal, face->serial, face->number, face->layers}))
            return false;
    }
    return true;
}

Vec3 mover_point(const NavMover *mover, Vec3 at_rest, double share) {
    Vec3 point = at_rest;
    if (!vec3_is_zero(mover->turn_deg)) {
        Vec3 axis = vec3_normalized(mover->turn_deg), arm = vec3_sub(point, mover->pivot);
        double angle = vec3_length(mover->turn_deg) * share;
        point = vec3_add_scaled(point, vec3_reject(arm, axis), cos_deg(angle) - 1);
        point = vec3_add_scaled(point, vec3_cross(axis, arm), sin_deg(angle));
    }
    return vec3_add_scaled(point, mover->travel, share);
}

Triangle mover_triangle(const NavMover *mover, const Triangle *at_rest, double share) {
    return (Triangle){mover_point(mover, at_rest->a, share), mover_point(mover, at_rest->b, share),
                      mover_point(mover, at_rest->c, share)};
}

static Box mover_bounds(const NavMover *mover, double share) {
    Box bounds = box_empty();
    for (size_t i = 0; i < mover->shape.faces.count; i++) {
        Triangle moved = mover_triangle(mover, &mover->shape.faces.items[i].triangle, share);
        bounds = box_union(bounds, triangle_bounds(&moved));
    }
    return bounds;
}

static bool have_same_triggers(const NavMover *a, const NavMover *b) {
    if (a->triggers.count != b->triggers.count) return false;
    for (size_t i = 0; i < a->triggers.count; i++)
        if (a->triggers.items[i].zone != b->triggers.items[i].zone) return false;
    return true;
}

static void finish_mover(NavLevel *level, NavMover *mover) {
    mover->away_bounds = mover_bounds(mover, 1);
    mover->swept_bounds = box_union(mover->shape.bounds, mover->away_bounds);
    for (int i = mover->turns_away ? -TURN_SAMPLES : 1;
         i < TURN_SAMPLES && !vec3_is_zero(mover->turn_deg); i++)
        mover->swept_bounds =
            box_union(mover->swept_bounds, mover_bounds(mover, (double)i / TURN_SAMPLES));
    while (!have_same_triggers(&level->movers.items[mover->group], mover)) mover->group++;
    level->bounds = box_union(level->bounds, mover->swept_bounds);
}

bool nav_level_finish(NavLevel *level) {
    Error unused;
    if (!nav_level_add_fixed(level, &(NavShape){0})) return false;
    level->index = index_new(&BVH_STRATEGY, level->mesh, &(IndexOptions){0}, &unused);
    level->bounds = level->owners.count > 0 ? level->mesh->bounds : box_empty();
    for (size_t i = 0; i < level->movers.count; i++) finish_mover(level, &level->movers.items[i]);
    for (size_t i = 0; i < level->zones.count; i++) {
        level->has_ambience |= level->zones.items[i].kind == ZONE_AMBIENCE;
        level->bounds = box_union(level->bounds, level->zones.items[i].shape.bounds);
    }
    return level->index;
}

void nav_level_free(NavLevel *level) {
    index_release(level->index);
    mesh_release(level->mesh);
    for (size_t i = 0; i < level->movers.count; i++) {
        ARRAY_FREE(&level->movers.items[i].shape.faces);
        ARRAY_FREE(&level->movers.items[i].triggers);
    }
    for (size_t i = 0; i < level->zones.count; i++) ARRAY_FREE(&level->zones.items[i].shape.faces);
    ARRAY_FREE(&level->owners);
    ARRAY_FREE(&level->bystanders);
    ARRAY_FREE(&level->movers);
    ARRAY_FREE(&level->zones);
}

bool nav_level_gather(const NavLevel *level, Box box, TriangleList *numbers, ObstacleList *found) {
    numbers->count = 0;
    if (!index_overlap_box(level->index, box, &(Tally){0}, numbers) ||
        !ARRAY_RESERVE(found, found->count + numbers->count))
        return false;
    for (size_t i = 0; i < numbers->count; i++) {
        const NavOwner *owner = &level->owners.items[numbers->items[i]];
        Triangle triangle = mesh_triangle(level->mesh, numbers->items[i]);
        found->items[found->count++] = (Obstacle){.bounds = triangle_bounds(&triangle),
                                                  .triangle = triangle,
                                                  .normal = owner->normal,
                                                  .serial = owner->serial,
                                                  .number = owner->number,
                                                  .layers = owner->layers};
    }
    return true;
}

bool nav_level_is_clear(const NavLevel *level, Vec3 from, Vec3 to) {
    Hit unused;
    return !index_blocked(level->index, &(Segment){.from = from, .to = to}, &(Tally){0}, &unused);
}

const NavMover *nav_level_mover(const NavLevel *level, uint64_t serial) {
    for (size_t i = 0; i < level->movers.count; i++)
        if (level->movers.items[i].serial == serial) return &level->movers.items[i];
    return NULL;
}

/* A line out of the shape leaves it more often than it enters, also where solids overlap. The line
 * leans a little, so that it does not run along the faces and edges that designers draw. */
bool nav_shape_holds(const NavShape *shape, Vec3 point) {
    if (!box_touches(shape->bounds, (Box){point, point})) return false;
    double length = shape->bounds.max.y - point.y + 1;
    Segment up = {.from = point, .to = vec3_add_scaled(point, vec3(0.00731, 1, 0.00419), length)};
    Box line = box_between(up.from, up.to);
    int winding = 0;
    for (size_t i = 0; i < shape->faces.count; i++) {
        const Obstacle *face = &shape->faces.items[i];
        Hit hit;
        if (box_touches(line, face->bounds) && segment_hits_triangle(&up, &face->triangle, &hit))
            winding += hit.front ? -1 : 1;
    }
    return winding != 0;
}

bool nav_shape_touches(const NavShape *shape, const Capsule *capsule) {
    Box box = capsule_bounds(capsule);
    if (!box_touches(shape->bounds, box)) return false;
    for (size_t i = 0; i < shape->faces.count; i++) {
        const Obstacle *face = &shape->faces.items[i];
        if (box_touches(box, face->bounds) && obstacle_gap(face, capsule).width <= 0) return true;
    }
    return nav_shape_holds(shape, capsule->center);
}
