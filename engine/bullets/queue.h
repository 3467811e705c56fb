/* The incidents of this tick, which come off in order of time and then of bullet id. */
#pragma once

#include "bullets/incident.h"

typedef struct {
    BulletRef ref;
    uint32_t plan;
    int earlier_incidents; /* In this tick, of this bullet and of those whose hooks fired it. */
    Incident incident;     /* Here its collider is retained. */
} Queued;

typedef struct {
    uint64_t rank, id;
    size_t place;
} QueueKey;

typedef struct {
    ARRAY(QueueKey) heap;
    ARRAY(Queued) places;
} Queue;

/* False when memory runs out. */
bool queue_push(Queue *queue, const Queued *queued);

/* False when it is empty. */
bool queue_pop(Queue *queue, Queued *queued);

void queue_free(Queue *queue);
