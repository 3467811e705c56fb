#include "bullets/queue.h"

static bool comes_first(QueueKey a, QueueKey b) {
    return a.rank != b.rank ? a.rank < b.rank : a.id < b.id;
}

/* Keys past the end of the heap name the places that are free, so a tick of a million bounces
 * needs no more room than it has bullets. */
bool queue_push(Queue *queue, const Queued *queued) {
    size_t hole = queue->heap.count;
    if (hole == queue->places.count) {
        if (!ARRAY_RESERVE(&queue->heap, hole + 1) || !ARRAY_RESERVE(&queue->places, hole + 1))
            return false;
        queue->heap.items[hole].place = queue->places.count++;
    }
    QueueKey *keys = queue->heap.items;
    QueueKey key = {hit_rank(queued->incident.state.time), queued->ref.id, keys[hole].place};
    queue->places.items[key.place] = *queued;
    for (; hole > 0 && comes_first(key, keys[(hole - 1) / 2]); hole = (hole - 1) / 2)
        keys[hole] = keys[(hole - 1) / 2];
    keys[hole] = key;
    queue->heap.count++;
    return true;
}

bool queue_pop(Queue *queue, Queued *queued) {
    if (queue->heap.count == 0) return false;
    QueueKey *keys = queue->heap.items;
    size_t count = --queue->heap.count, hole = 0;
    QueueKey first = keys[0], last = keys[count];
    for (size_t child; (child = 2 * hole + 1) < count; hole = child) {
        child += child + 1 < count && comes_first(keys[child + 1], keys[child]);
        if (!comes_first(keys[child], last)) break;
        keys[hole] = keys[child];
    }
    keys[hole] = last;
    keys[count] = first;
    *queued = queue->places.items[first.place];
    return true;
}

void queue_free(Queue *queue) {
    ARRAY_FREE(&queue->heap);
    ARRAY_FREE(&queue->places);
}
