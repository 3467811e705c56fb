/* A function given by a table: linear between its rows, and level beyond its ends. Drag
 * coefficients and damage falloff are both curves. */
#pragma once

#include "base/error.h"

enum { CURVE_ROW_LIMIT = 1000, CURVE_BUCKETS = 256 };

typedef struct {
    size_t count;
    /* The row at or before the start of each equal share of the table, where a search begins. */
    uint16_t first_rows[CURVE_BUCKETS + 1];
    double buckets_per_unit, highest;
    const double *slopes;
    CaromRow rows[];
} Curve;

/* The standard drag functions, as drag coefficients by Mach number. */
extern const CaromTable G1_DRAG, G7_DRAG;

/* `name` is the rule's, and `x` and `y` those of its columns. Neither column may be negative. */
bool valid_table(Error *error, const char *name, CaromTable table, const char *x, const char *y,
                 double y_max);

/* A bullet that falls at just the speed of a sheer step in a drag table would need strides without
 * end, so the rows of one are kept this far apart. */
#define LEAST_MACH_GAP 1e-4

/* From a valid table. A row that follows another by less than `least_gap` is moved on. The caller
 * frees it. NULL when memory runs out. */
Curve *curve_new(CaromTable table, double least_gap);

/* How many rows are at or before `x`. */
static inline size_t curve_rows_until(const Curve *curve, double x) {
    const CaromRow *rows = curve->rows;
    if (!(x > rows[0].x)) return 0;
    if (x >= rows[curve->count - 1].x) return curve->count;
    size_t row = curve->first_rows[(size_t)((x - rows[0].x) * curve->buckets_per_unit)];
    while (rows[row + 1].x <= x) row++;
    return row + 1;
}

static inline double curve_at(const Curve *curve, double x) {
    size_t count = curve_rows_until(curve, x);
    if (count == 0) return curve->rows[0].y;
    const CaromRow *row = &curve->rows[count - 1];
    return row->y + (x - row->x) * curve->slopes[count - 1];
}

/* By how much the slope changes at that row. */
static inline double curve_corner(const Curve *curve, size_t row) {
    return curve->slopes[row] - (row > 0 ? curve->slopes[row - 1] : 0);
}
