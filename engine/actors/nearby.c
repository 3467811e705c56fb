#include "actors/nearby.h"

#include "geometry/plumb.h"

/* More than a touch can lie outside a box by rounding. */
#define BOX_SLACK 1e-6

/* Less than the overlap that a sweep still takes for a touch. */
#define GRAZE 1e-10

/* Surfaces this close are the same one, saved twice. */
#define SAME_SURFACE 0.005

static Vec3 push_of(const Obstacle *obstacle) {
    return obstacle->kind == OBSTACLE_WALKER ? vec3_splat(0) : obstacle->shift;
}

static void gather(Nearby *nearby, Box box) {
    nearby->covered = box_padded(box, vec3_splat(2 * BOX_SLACK));
    nearby->obstacles.count = 0;
    nearby->failed |=
        !nearby->surroundings->gather(nearby->source, nearby->covered, &nearby->obstacles);
    nearby->has_movers = false;
    for (size_t i = 0; i < nearby->obstacles.count; i++)
        nearby->has_movers |= !vec3_is_zero(push_of(&nearby->obstacles.items[i]));
}

void nearby_begin(Nearby *nearby, const Physique *physique, Box expected) {
    nearby->physique = physique;
    nearby->overlapped = nearby->failed = false;
    gather(nearby, expected);
}

void nearby_cover(Nearby *nearby, Box box) {
    if (box_holds(nearby->covered, box)) return;
    gather(nearby, box_padded(box, vec3_splat(nearby->physique->radius)));
}

void nearby_free(Nearby *nearby) {
    ARRAY_FREE(&nearby->obstacles);
}

/* The point of `to` that lies in it as the given one does in `from`. They are congruent. */
static Vec3 matching_point(const Triangle *from, const Triangle *to, Vec3 point) {
    Vec3 cross = triangle_cross(from), offset = vec3_sub(point, from->a);
    double area = vec3_dot(cross, cross);
    double b = vec3_dot(vec3_cross(offset, vec3_sub(from->c, from->a)), cross) / area;
    double c = vec3_dot(vec3_cross(vec3_sub(from->b, from->a), offset), cross) / area;
    return vec3_add_scaled(vec3_lerp(to->a, to->b, b), vec3_sub(to->c, to->a), c);
}

Vec3 shift_for_turn(const Triangle *before, const Triangle *after, const Capsule *capsule) {
    Vec3 normal = triangle_normal(before), turned_normal = triangle_normal(after);
    if (vec3_is_zero(normal) || vec3_is_zero(turned_normal)) return vec3_splat(0);
    Gap gap = gap_to_triangle(capsule, before, normal);
    Vec3 shift = vec3_sub(matching_point(before, after, gap.point), gap.point);
    Capsule carried = *capsule;
    carried.center = vec3_add(capsule->center, shift);
    Gap turned = gap_to_triangle(&carried, after, turned_normal);
    return vec3_add_scaled(shift, turned.normal, gap.width - turned.width);
}

Gap obstacle_gap(const Obstacle *obstacle, const Capsule *capsule) {
    return obstacle->kind == OBSTACLE_TRIANGLE
               ? gap_to_triangle(capsule, &obstacle->triangle, obstacle->normal)
               : gap_to_capsule(capsule, &obstacle->capsule);
}

Bump bump_into(const Obstacle *obstacle, Hit hit) {
    hit.triangle = obstacle->number;
    bool is_actor = obstacle->kind != OBSTACLE_TRIANGLE;
    return (Bump){.hit = hit,
                  .serial = obstacle->serial,
                  .shift = push_of(obstacle),
                  .is_actor = is_actor,
                  .is_ground = !is_actor && (obstacle->layers & LAYER_GROUND),
                  .on_face = fabs(vec3_dot(hit.normal, obstacle->normal)) > 1 - 1e-12};
}

static bool has_passed_into(const Gait *gait, const Obstacle *obstacle, const Hit *hit) {
    for (int i = 0; i < gait->crusher_count; i++)
        if (gait->crushers[i].serial == obstacle->serial)
            return hit->depth > HARMLESS_OVERLAP || hit->front != gait->crushers[i].front;
    return false;
}

/* The sweep is made in the obstacle's frame, in which it stands still. */
static bool meets(Nearby *nearby, Sweep sweep, Vec3 motion, const Obstacle *obstacle, double lag,
                  Hit *hit) {
    Vec3 push = push_of(obstacle);
    sweep.shape.center = vec3_add_scaled(sweep.shape.center, push, lag);
    bool is_triangle = obstacle->kind == OBSTACLE_TRIANGLE;
    nearby->triangle_tests += is_triangle;
    if (is_triangle ? !sweep_hits_triangle(&sweep, &obstacle->triangle, hit)
                    : !sweep_hits_capsule(&sweep, &obstacle->capsule, hit))
        return false;
    if (!hit->start_solid) return true;
    nearby->overlapped |= hit->depth > HARMLESS_OVERLAP;
    Vec3 relative = vec3_add_scaled(motion, push, -lag);
    return vec3_dot(relative, hit->normal) < -1e-11 * vec3_magnitude(motion);
}

/* Whether a gap that a whole sweep would narrow by `closing` lasts for that share of it. A shape
 * that only slides along something keeps its gap. */
static bool gap_lasts(double gap, double closing, double share) {
    return gap >= -GRAZE && (closing <= GRAZE || share == 0 || gap - BOX_SLACK > closing * share);
}

/* An actor has no normal, so for one this is false. */
static bool clears_plane(const Capsule *shape, Vec3 motion, const Obstacle *obstacle,
                         double share) {
    double height = vec3_dot(vec3_sub(shape->center, obstacle->triangle.a), obstacle->normal);
    double gap = fabs(height) - fabs(shape->half_axis.y * obstacle->normal.y) - shape->radius;
    return gap_lasts(gap, vec3_dot(motion, obstacle->normal) * copysign(1, -height), share);
}

/* The gap to a convex thing never narrows faster than it does at first. */
static bool clears_bounds(const Capsule *shape, Vec3 motion, Box bounds, double share) {
    bounds = box_padded(bounds, vec3_abs(shape->half_axis));
    Vec3 away = vec3_sub(shape->center, vec3_max(bounds.min, vec3_min(bounds.max, shape->center)));
    double distance = vec3_length(away);
    return distance > 0 &&
           gap_lasts(distance - shape->radius, -vec3_dot(motion, away) / distance, share);
}

bool nearby_sweep(Nearby *nearby, const Gait *gait, Vec3 feet, Vec3 motion, double lag,
                  Bump *first) {
    Sweep sweep = {.shape = physique_capsule(nearby->physique, feet)};
    sweep.to = vec3_add(sweep.shape.center, motion);
    Vec3 reach = vec3_add(capsule_reach(&sweep.shape), vec3_splat(BOX_SLACK));
    Box path = box_padded(box_between(sweep.shape.center, sweep.to), reach);
    nearby_cover(nearby, path);
    bool found = false;
    for (size_t i = 0; i < nearby->obstacles.count; i++) {
        const Obstacle *obstacle = &nearby->obstacles.items[i];
        double share = found ? first->hit.fraction : 1;
        bool is_out_of_reach = !box_touches(path, obstacle->bounds) ||
                               clears_plane(&sweep.shape, motion, obstacle, share) ||
                               clears_bounds(&sweep.shape, motion, obstacle->bounds, share);
        if (is_out_of_reach && lag == 0) continue;
        if (nearby->passes_walkers && obstacle->kind == OBSTACLE_WALKER) continue;
        if (nearby->passes_movers && !vec3_is_zero(push_of(obstacle))) continue;
        Hit hit;
        if (!meets(nearby, sweep, motion, obstacle, lag, &hit) ||
            has_passed_into(gait, obstacle, &hit))
            continue;
        if (!found || hit.fraction < first->hit.fraction) *first = bump_into(obstacle, hit);
        found = true;
    }
    return found;
}

static bool crosses_column(const Obstacle *obstacle, const Column *column, Hit *hit) {
    Plumb plumb = {.from = vec3(column->x, column->high, column->z)};
    return (obstacle->layers & column->layers) && obstacle->normal.y != 0 &&
           plumb_hits_triangle(&plumb, &obstacle->triangle, hit) && hit->point.y >= column->low;
}

/* `sign` is 1 for the highest and -1 for the lowest. */
static bool search_column(Nearby *nearby, Column column, double sign, Bump *found) {
    Box line = {vec3(column.x, column.low, column.z), vec3(column.x, column.high, column.z)};
    nearby_cover(nearby, line);
    double best = -INFINITY;
    for (size_t i = 0; i < nearby->obstacles.count; i++) {
        const Obstacle *obstacle = &nearby->obstacles.items[i];
        Hit hit;
        if (!box_touches(line, obstacle->bounds) || !crosses_column(obstacle, &column, &hit))
            continue;
        double score = sign * hit.point.y + (obstacle->layers & LAYER_GROUND ? SAME_SURFACE : 0);
        if (score <= best) continue;
        best = score;
        *found = bump_into(obstacle, hit);
    }
    return best > -INFINITY;
}

bool nearby_highest(Nearby *nearby, Column column, Bump *found) {
    return search_column(nearby, column, 1, found);
}

bool nearby_lowest(Nearby *nearby, Column column, Bump *found) {
    return search_column(nearby, column, -1, found);
}
