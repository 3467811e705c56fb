/* A function given by a table: linear between its rows, and level beyond its ends. Drag
 * coefficients and damage falloff are both curves. */
#pragma once

#include "base/error.h"

enum { CURVE_ROW_LIMIT = 1000, CURVE_BUCKETS = 256 };

typedef struct {
    size_t count;
    /* The row at or before the start of each equal share of the table, where a search begins. */
    uint16_t first_rows[CURVE_BUCKETS + 1];
    double buckets_per_unit;
    const double *slopes;
    CaromRow rows[];
} Curve;

/* The standard drag functions, as drag coefficients by Mach number. */
extern const CaromTable G1_DRAG, G7_DRAG;

/* `name` is the rule's, and `x` and `y` those of its columns. Neither column may be negative. */
bool valid_table(Error *error, const char *name, CaromTable table, const char *x, const char *y,
                 double y_max);

/* From a valid table. The caller frees it. NULL when memory runs out. */
Curve *curve_new(CaromTable table);

static inline double curve_at(const Curve *curve, double x) {
    const CaromRow *rows = curve->rows, *last = &rows[curve->count - 1];
    if (!(x > rows[0].x)) return rows[0].y;
    if (x >= last->x) return last->y;
    size_t row = curve->first_rows[(size_t)((x - rows[0].x) * curve->buckets_per_unit)];
    while (rows[row + 1].x <= x) row++;
    return rows[row].y + (x - rows[row].x) * curve->slopes[row];
}
