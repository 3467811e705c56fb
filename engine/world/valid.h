/* Checks of what a caller passes in. Each fails with a message that names the argument. */
#pragma once

#include "base/error.h"
#include "math/vec3.h"

#define SPEED_LIMIT 1e6

bool valid_range(Error *error, const char *name, double value, double min, double max);
bool valid_length(Error *error, const char *name, CaromVec3 vector, double max, const char *unit);

static inline bool valid_pointer(Error *error, const char *name, const void *pointer) {
    if (!pointer) fail(error, "'%s' must not be NULL", name);
    return pointer != NULL;
}

static inline bool valid_point(Error *error, const char *name, CaromVec3 point) {
    return vec3_within_limit(vec3_in(point)) ||
           fail(error, "'%s' must be finite, and within %g of zero", name, COORDINATE_LIMIT);
}

static inline bool valid_velocity(Error *error, const char *name, CaromVec3 velocity) {
    return valid_length(error, name, velocity, SPEED_LIMIT, "m/s");
}

static inline bool valid_box(Error *error, CaromVec3 min, CaromVec3 max) {
    if (!valid_point(error, "min", min) || !valid_point(error, "max", max)) return false;
    return (min.x <= max.x && min.y <= max.y && min.z <= max.z) ||
           fail(error, "'min' must not exceed 'max' on any axis");
}
