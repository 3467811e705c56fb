#pragma once

#include "lua/geometry/queries.h"

/* The batch lives as long as the value does, and never changes its size. */
Batch *check_batch(Call call, int index, const char *what);

/* Has the target fill the batch at `index`, and returns how many hit. */
size_t answer_batch(const QueryTarget *target, const Query *query, int index,
                    const BatchQuery *request);
