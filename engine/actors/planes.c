/* If the best move for some planes breaks one more, the best move for all lies on that one. So the
 * search recurses into that plane, then into a line, then into a point. Unlike clipping against
 * each plane in turn, this does not stick between planes that are almost the same. */
#include "actors/planes.h"

/* A share of the move's length by which it may break a plane. */
#define TOLERANCE 1e-13

/* Space, a plane, a line or a point, with its point that is nearest the wanted move. */
typedef struct {
    Vec3 nearest;
    Vec3 normals[3]; /* At right angles to it and to each other. */
    int count;
} Flat;

/* A second round removes what rounding left of the first, which matters when little remains. */
static Vec3 part_within(const Flat *flat, Vec3 v) {
    for (int round = 0; round < 2; round++)
        for (int i = 0; i < flat->count; i++) v = vec3_reject(v, flat->normals[i]);
    return v;
}

static double shortfall(const Plane *plane, Vec3 move) {
    return plane->offset - vec3_dot(plane->normal, move);
}

static bool narrow_to(Flat *flat, const Plane *plane) {
    Vec3 way = part_within(flat, plane->normal);
    double length = vec3_length(way);
    if (flat->count == 3 || length < TOLERANCE / 10) return false;
    way = vec3_divide(way, length);
    flat->nearest = vec3_add_scaled(flat->nearest, way, shortfall(plane, flat->nearest) / length);
    flat->normals[flat->count++] = way;
    return true;
}

static bool solve(const Plane *planes, int count, const Flat *flat, double slack, Vec3 *move) {
    *move = flat->nearest;
    for (int i = 0; i < count; i++) {
        if (shortfall(&planes[i], *move) <= slack) continue;
        Flat narrower = *flat;
        if (!narrow_to(&narrower, &planes[i]) || !solve(planes, i, &narrower, slack, move))
            return false;
    }
    return true;
}

bool planes_allow(const Planes *planes, Vec3 wanted, Vec3 *move) {
    double size = vec3_magnitude(wanted);
    for (int i = 0; i < planes->count; i++) size = greater(size, fabs(planes->items[i].offset));
    Flat space = {.nearest = wanted};
    if (solve(planes->items, planes->count, &space, TOLERANCE * size, move)) return true;
    *move = vec3_splat(0);
    return false;
}
