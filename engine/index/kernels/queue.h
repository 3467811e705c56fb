/* The queries of a batch that wait for one kind of step. */
#pragma once

#include "math/wide.h"

/* They join at `end`. To spare a branch, one may be written there without being counted. */
typedef struct {
    void **first, **end;
} Queue;

WIDE_INLINE bool is_waiting(Queue queue) {
    return queue.end > queue.first;
}

WIDE_INLINE void join_if(Queue *queue, void *query, size_t joins) {
    *queue->end = query;
    queue->end += joins;
}

/* Returns all who wait. Each of them may join again while they are being served. */
WIDE_INLINE Queue call_up(Queue *queue) {
    Queue waiting = *queue;
    queue->end = queue->first;
    return waiting;
}
