#include "math/orientation.h"

#include "math/twofold.h"

enum { PRODUCT_COUNT = 6 };

/* An exact sum, kept as parts that rise in size and share no bits. */
typedef struct {
    double parts[2 * PRODUCT_COUNT];
    int count;
} Expansion;

static void add_term(Expansion *sum, double term) {
    for (int i = 0; i < sum->count; i++) {
        Twofold pair = twofold_sum(term, sum->parts[i]);
        sum->parts[i] = pair.low;
        term = pair.high;
    }
    sum->parts[sum->count++] = term;
}

static void add_product(Expansion *sum, double a, double b) {
    Twofold product = twofold_mul((Twofold){a, 0}, (Twofold){b, 0});
    add_term(sum, product.low);
    add_term(sum, product.high);
}

static void add_cross(Expansion *sum, Vec3 a, Vec3 b) {
    add_product(sum, a.z, b.x);
    add_product(sum, -a.x, b.z);
}

static int sign_of(double value) {
    return (value > 0) - (value < 0);
}

static int exact_orientation(Vec3 a, Vec3 b, Vec3 c) {
    Expansion sum = {0};
    add_cross(&sum, a, b);
    add_cross(&sum, b, c);
    add_cross(&sum, c, a);
    while (sum.count > 1 && sum.parts[sum.count - 1] == 0) sum.count--;
    return sign_of(sum.parts[sum.count - 1]);
}

int orientation_xz(Vec3 a, Vec3 b, Vec3 c) {
    double left = (b.z - a.z) * (c.x - a.x), right = (b.x - a.x) * (c.z - a.z);
    bool is_certain = fabs(left - right) > 0x1p-50 * (fabs(left) + fabs(right));
    return is_certain ? sign_of(left - right) : exact_orientation(a, b, c);
}
