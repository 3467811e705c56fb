/* The order of a tick's events, and how they reach the host: through its callback, which may change
 * anything, or as records that it reads after the step. Neither happens within a query. */
#pragma once

#include "bullets/context.h"

/* False when memory runs out. */
bool queue_push(EventQueue *queue, const QueuedEvent *queued);

/* False when it is empty. It sends for the memory of the next event, and of its bullet. */
bool queue_pop(EventQueue *queue, const BulletPool *pool, QueuedEvent *queued);

/* An event of a bullet as it stands at the context's present time. */
CaromEvent event_of(const StepContext *step, Bullet *bullet, CaromEventKind kind);

/* Hands the event to the host, and returns the callback's answer. A rehearsal tells no host. */
CaromResponse tell_host(const StepContext *step, const CaromEvent *event);

static inline void tell_observer(const StepContext *step, const Bullet *bullet,
                                 const CaromEvent *event) {
    if (step->observer) step->observer->event(step->observer, bullet, event);
}

/* Tells the observer, and the host if the bullet's rules ask for it. `impact` may be NULL. False if
 * the bullet did not outlive that. */
bool tell(const StepContext *step, Bullet *bullet, CaromEventKind kind, const CaromImpact *impact);

/* Fills in what was hit, for a collider that has the given shape. */
void describe_hit(const Collider *collider, const Shape *shape, CaromHit *hit);

/* The impact of a bullet that stands at a contact, before any response. */
CaromImpact impact_of(const StepContext *step, const Bullet *bullet, const Contact *contact,
                      const Stance *surface);

/* A copy in one block with all that it points to, for the caller to free. NULL when memory runs
 * out. */
CaromImpact *impact_copy(const CaromImpact *impact);

/* Puts the records from `first` on in the order in which a callback would have had them. */
void records_sort(EventRecords *records, size_t first);
void records_clear(EventRecords *records);
