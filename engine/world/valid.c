#include "world/valid.h"

bool valid_range(Error *error, const char *name, double value, double min, double max) {
    if (isnan(value)) return fail(error, "'%s' must be a number, not NaN", name);
    if (value < min) return fail(error, "'%s' must be at least %.12g, not %.12g", name, min, value);
    if (value > max) return fail(error, "'%s' must be at most %.12g, not %.12g", name, max, value);
    return true;
}

bool valid_length(Error *error, const char *name, CaromVec3 vector, double max, const char *unit) {
    if (!valid_point(error, name, vector)) return false;
    return vec3_length(vec3_in(vector)) <= max ||
           fail(error, "'%s' must be at most %.0f %s", name, max, unit);
}
