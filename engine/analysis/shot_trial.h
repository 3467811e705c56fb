/* One search for a shot: trying a candidate, and what is remembered of those tried. */
#pragma once

#include "analysis/find_shot.h"
#include "analysis/survey.h"
#include "bullets/predict.h"

enum { START_COUNT = 256, OBSTACLE_COUNT = 64 };

typedef struct {
    Vec3 position, direction;
    Collider *owner;

    /* Lower is better. A miss scores its distance; a shot that arrives, less than 0 and down to -1
     * for one through the middle. Infinite for one that was not tried. */
    double score;
} Trial;

typedef struct {
    const ShotRequest *request;
    Survey survey;
    Random random;
    Prediction prediction;
    int64_t tried;
    Trial best;

    Vec3 starts[START_COUNT]; /* All are outside solids. */
    size_t start_count;
    Triangle obstacles[OBSTACLE_COUNT]; /* The latest that shots ran into. */
    size_t obstacles_met;
} ShotSearch;

bool start_is_free(ShotSearch *search, Vec3 position);

/* Does nothing once the shots are used up, or if `direction` is zero. */
Trial try_shot(ShotSearch *search, Vec3 position, Vec3 direction);

static inline bool shots_remain(const ShotSearch *search) {
    return search->tried < search->request->shot_limit && !search->survey.out_of_memory;
}
