#include "geometry/precise.h"

#include "math/twofold.h"

typedef struct {
    Twofold x, y, z;
} PreciseVec3;

static PreciseVec3 difference(Vec3 a, Vec3 b) {
    return (PreciseVec3){twofold_sum(a.x, -b.x), twofold_sum(a.y, -b.y), twofold_sum(a.z, -b.z)};
}

static PreciseVec3 cross(PreciseVec3 a, PreciseVec3 b) {
    return (PreciseVec3){twofold_sub(twofold_mul(a.y, b.z), twofold_mul(a.z, b.y)),
                         twofold_sub(twofold_mul(a.z, b.x), twofold_mul(a.x, b.z)),
                         twofold_sub(twofold_mul(a.x, b.y), twofold_mul(a.y, b.x))};
}

static double dot(PreciseVec3 a, PreciseVec3 b) {
    Twofold partial = twofold_add(twofold_mul(a.x, b.x), twofold_mul(a.y, b.y));
    return twofold_add(partial, twofold_mul(a.z, b.z)).high;
}

static PreciseVec3 cross_of(const Triangle *triangle) {
    return cross(difference(triangle->b, triangle->a), difference(triangle->c, triangle->a));
}

Vec3 precise_cross(const Triangle *triangle) {
    PreciseVec3 product = cross_of(triangle);
    return vec3(product.x.high, product.y.high, product.z.high);
}

double precise_height(const Triangle *triangle, Vec3 point) {
    return dot(cross_of(triangle), difference(point, triangle->a));
}

Vec3 precise_weights(const Triangle *triangle, Vec3 from, Vec3 to) {
    Vec3 a = triangle->a, b = triangle->b, c = triangle->c;
    PreciseVec3 move = difference(to, from);
    PreciseVec3 about_a = cross(move, difference(a, from));
    PreciseVec3 about_b = cross(move, difference(b, from));
    return vec3(dot(difference(c, b), about_b), dot(difference(a, c), about_a),
                dot(difference(b, a), about_a));
}
