/* Going through things: what a pierce costs, and the passage that follows it or an "ignore".
 *
 * While a bullet passes through a body it makes no contacts with it. It counts the surfaces that
 * its centre crosses instead, and the passage ends once it is outside and no longer touching. */
#pragma once

#include "bullets/context.h"

/* What it would take to go through what a bullet has met. Zeroed, it is empty. */
typedef struct {
    bool is_made;
    Exit exit;
    Vec3 exit_point; /* In the world's coordinates. */
    double damage_share;
    ARRAY(Stretch) stretches;
    ARRAY(CaromPierced) layers;
} Quote;

/* For a bullet that stands at the contact. It replaces what the quote held, and changes no more of
 * the bullet than its count of queries. */
void quote_pierce(const StepContext *step, Bullet *bullet, const Contact *contact, Quote *quote);
bool can_pay(const Bullet *bullet, const Quote *quote);
void quote_free(Quote *quote);

/* From where the bullet stands. With a quote it pierces, and pays what it has; without one it
 * ignores the collider. False when memory runs out. */
bool passage_begin(const StepContext *step, Bullet *bullet, const Collider *collider,
                   const Quote *quote);

/* NULL if the bullet has none through that collider. */
static inline Passage *passage_through(const Bullet *bullet, const Collider *collider) {
    for (size_t i = 0; bullet->extras && i < bullet->extras->passages.count; i++)
        if (bullet->extras->passages.items[i].collider == collider->id)
            return &bullet->extras->passages.items[i];
    return NULL;
}

bool is_inside_a_body(const StepContext *step, const Bullet *bullet, bool moving_only);

/* Ends the passages that are over, and sets when the others need their next look. */
void passages_review(const StepContext *step, Bullet *bullet, const FlightState *state,
                     const Forces *forces);

/* The passage whose exit the bullet has reached and has yet to take, or NULL. */
Passage *bullet_is_leaving(const Bullet *bullet);
