#include "ballistics/curve.h"

#include <string.h>

#include "base/array.h"
#include "math/vec3.h"

/* The drag functions of the US Army Ballistic Research Laboratory: G1 for a flat base, and G7 for
 * a boat tail. */
static const CaromRow G1_ROWS[] = {
    {0, 0.2629},     {0.05, 0.2558},  {0.1, 0.2487},   {0.15, 0.2413},  {0.2, 0.2344},
    {0.25, 0.2278},  {0.3, 0.2214},   {0.35, 0.2155},  {0.4, 0.2104},   {0.45, 0.2061},
    {0.5, 0.2032},   {0.55, 0.2020},  {0.6, 0.2034},   {0.7, 0.2165},   {0.725, 0.2230},
    {0.75, 0.2313},  {0.775, 0.2417}, {0.8, 0.2546},   {0.825, 0.2706}, {0.85, 0.2901},
    {0.875, 0.3136}, {0.9, 0.3415},   {0.925, 0.3734}, {0.95, 0.4084},  {0.975, 0.4448},
    {1, 0.4805},     {1.025, 0.5136}, {1.05, 0.5427},  {1.075, 0.5677}, {1.1, 0.5883},
    {1.125, 0.6053}, {1.15, 0.6191},  {1.2, 0.6393},   {1.25, 0.6518},  {1.3, 0.6589},
    {1.35, 0.6621},  {1.4, 0.6625},   {1.45, 0.6607},  {1.5, 0.6573},   {1.55, 0.6528},
    {1.6, 0.6474},   {1.65, 0.6413},  {1.7, 0.6347},   {1.75, 0.6280},  {1.8, 0.6210},
    {1.85, 0.6141},  {1.9, 0.6072},   {1.95, 0.6003},  {2, 0.5934},     {2.05, 0.5867},
    {2.1, 0.5804},   {2.15, 0.5743},  {2.2, 0.5685},   {2.25, 0.5630},  {2.3, 0.5577},
    {2.35, 0.5527},  {2.4, 0.5481},   {2.45, 0.5438},  {2.5, 0.5397},   {2.6, 0.5325},
    {2.7, 0.5264},   {2.8, 0.5211},   {2.9, 0.5168},   {3, 0.5133},     {3.1, 0.5105},
    {3.2, 0.5084},   {3.3, 0.5067},   {3.4, 0.5054},   {3.5, 0.5040},   {3.6, 0.5030},
    {3.7, 0.5022},   {3.8, 0.5016},   {3.9, 0.5010},   {4, 0.5006},     {4.2, 0.4998},
    {4.4, 0.4995},   {4.6, 0.4992},   {4.8, 0.4990},   {5, 0.4988},
};

static const CaromRow G7_ROWS[] = {
    {0, 0.1198},     {0.05, 0.1197},  {0.1, 0.1196},   {0.15, 0.1194},  {0.2, 0.1193},
    {0.25, 0.1194},  {0.3, 0.1194},   {0.35, 0.1194},  {0.4, 0.1193},   {0.45, 0.1193},
    {0.5, 0.1194},   {0.55, 0.1193},  {0.6, 0.1194},   {0.65, 0.1197},  {0.7, 0.1202},
    {0.725, 0.1207}, {0.75, 0.1215},  {0.775, 0.1226}, {0.8, 0.1242},   {0.825, 0.1266},
    {0.85, 0.1306},  {0.875, 0.1368}, {0.9, 0.1464},   {0.925, 0.1660}, {0.95, 0.2054},
    {0.975, 0.2993}, {1, 0.3803},     {1.025, 0.4015}, {1.05, 0.4043},  {1.075, 0.4034},
    {1.1, 0.4014},   {1.125, 0.3987}, {1.15, 0.3955},  {1.2, 0.3884},   {1.25, 0.3810},
    {1.3, 0.3732},   {1.35, 0.3657},  {1.4, 0.3580},   {1.5, 0.3440},   {1.55, 0.3376},
    {1.6, 0.3315},   {1.65, 0.3260},  {1.7, 0.3209},   {1.75, 0.3160},  {1.8, 0.3117},
    {1.85, 0.3078},  {1.9, 0.3042},   {1.95, 0.3010},  {2, 0.2980},     {2.05, 0.2951},
    {2.1, 0.2922},   {2.15, 0.2892},  {2.2, 0.2864},   {2.25, 0.2835},  {2.3, 0.2807},
    {2.35, 0.2779},  {2.4, 0.2752},   {2.45, 0.2725},  {2.5, 0.2697},   {2.55, 0.2670},
    {2.6, 0.2643},   {2.65, 0.2615},  {2.7, 0.2588},   {2.75, 0.2561},  {2.8, 0.2533},
    {2.85, 0.2506},  {2.9, 0.2479},   {2.95, 0.2451},  {3, 0.2424},     {3.1, 0.2368},
    {3.2, 0.2313},   {3.3, 0.2258},   {3.4, 0.2205},   {3.5, 0.2154},   {3.6, 0.2106},
    {3.7, 0.2060},   {3.8, 0.2017},   {3.9, 0.1975},   {4, 0.1935},     {4.2, 0.1861},
    {4.4, 0.1793},   {4.6, 0.1730},   {4.8, 0.1672},   {5, 0.1618},
};

const CaromTable G1_DRAG = {G1_ROWS, COUNT_OF(G1_ROWS)}, G7_DRAG = {G7_ROWS, COUNT_OF(G7_ROWS)};

bool valid_table(Error *error, const char *name, CaromTable table, const char *x, const char *y,
                 double y_max) {
    if (!table.rows || table.count == 0 || table.count > CURVE_ROW_LIMIT)
        return fail(error, "'%s' must have from 1 to %d rows", name, CURVE_ROW_LIMIT);
    for (size_t i = 0; i < table.count; i++) {
        CaromRow row = table.rows[i];
        if (!(row.x >= 0 && row.x <= COORDINATE_LIMIT))
            return fail(error, "'%s', row %zu: the %s must be from 0 to %g, not %.12g", name, i + 1,
                        x, COORDINATE_LIMIT, row.x);
        if (!(row.y >= 0 && row.y <= y_max))
            return fail(error, "'%s', row %zu: the %s must be from 0 to %g, not %.12g", name, i + 1,
                        y, y_max, row.y);
        if (i > 0 && row.x - table.rows[i - 1].x < 1e-12)
            return fail(error, "'%s', row %zu: the %s must rise, but %.12g follows %.12g", name,
                        i + 1, x, row.x, table.rows[i - 1].x);
    }
    return true;
}

Curve *curve_new(CaromTable table, double least_gap) {
    size_t count = table.count;
    Curve *curve = calloc(1, sizeof *curve + count * (sizeof(CaromRow) + sizeof(double)));
    if (!curve) return NULL;
    CaromRow *rows = memcpy(curve->rows, table.rows, count * sizeof *rows);
    for (size_t row = 1; row < count; row++)
        rows[row].x = greater(rows[row].x, rows[row - 1].x + 0.999 * least_gap);
    double *slopes = (double *)&curve->rows[count];
    curve->count = count;
    curve->slopes = slopes;
    if (count > 1) curve->buckets_per_unit = CURVE_BUCKETS / (rows[count - 1].x - rows[0].x);
    for (size_t row = 0; row < count; row++) curve->highest = greater(curve->highest, rows[row].y);
    for (size_t row = 0; row + 1 < count; row++)
        slopes[row] = (rows[row + 1].y - rows[row].y) / (rows[row + 1].x - rows[row].x);
    for (size_t bucket = 0, row = 0; bucket <= CURVE_BUCKETS; bucket++) {
        while (row + 2 < count &&
               (rows[row + 1].x - rows[0].x) * curve->buckets_per_unit < (double)bucket)
            row++;
        curve->first_rows[bucket] = (uint16_t)row;
    }
    return curve;
}
