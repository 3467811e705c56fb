#include "bullets/incident.h"

#include "bullets/contact_search.h"
#include "world/world.h"

/* A lifetime of one second should end on a tick, not a rounding error into the next. */
static double snapped_to_tick(const World *world, double time) {
    double ticks = time * world->tick_rate;
    if (ticks > 0x1p52) return time;
    double edge = world_time_at(world, (int64_t)(ticks + 0.5));
    return fabs(time - edge) <= 0x1p-46 * time ? edge : time;
}

static void keep_earlier(Deadline *first, IncidentKind kind, double time) {
    if (time < first->time) *first = (Deadline){kind, time};
}

/* When the flight has come `distance`, or INFINITY. The answer must not depend on the horizon,
 * which differs between detection modes, so that only spares the work. */
static double time_at_distance(const World *world, const Flight *flight, double distance,
                               double horizon, double last) {
    const Arc *arc = &flight->arc;
    double left = distance - flight->distance, soon = greater(horizon - flight->start, 0) + 1e-6;
    double top_speed = vec3_length(arc->velocity) + vec3_length(arc->acceleration) * soon;
    if (left > top_speed * soon) return INFINITY;
    double duration = greater(lesser(flight->end, last) - flight->start, 0);
    if (arc_length(arc, duration) < left) return INFINITY;
    double time = flight->start + arc_time_at_length(arc, left, duration);
    return lesser(snapped_to_tick(world, time), flight->end);
}

Deadline first_deadline(const World *world, const Bullet *bullet, const Flight *flight,
                        double horizon) {
    const Rules *rules = bullet->rules;
    double last = snapped_to_tick(world, bullet->birth + rules->lifetime);
    Deadline first = {INCIDENT_LIFETIME, last};
    if (bullet_is_at_rest(bullet)) return first;
    horizon = lesser(horizon, last);
    if (rules->max_distance != RULE_NONE)
        keep_earlier(&first, INCIDENT_DISTANCE,
                     time_at_distance(world, flight, rules->max_distance, horizon, last));
    if (!bullet->decayed)
        keep_earlier(&first, INCIDENT_DECAY,
                     time_at_distance(world, flight, rules->decay_distance, horizon, last));
    if (bullet->extras) {
        keep_earlier(&first, INCIDENT_REST, bullet->extras->rest_time);
        keep_earlier(&first, INCIDENT_REVIEW, bullet->extras->review_time);
    }
    return first;
}

static bool is_motionless(const Arc *arc) {
    return vec3_is_zero(arc->velocity) && vec3_is_zero(arc->acceleration);
}

static Contact first_contact(const Stage *stage, Bullet *bullet, const Flight *flight, Span span) {
    if (bullet->motion == MOTION_STUCK) return (Contact){0};
    const Colliders *colliders = &stage->world->colliders;
    bool is_due =
        bullet->due <= stage->tick && !(bullet_is_at_rest(bullet) && is_motionless(&flight->arc));
    bool has_foresight = bullet->has_foresight && bullet->foreseen_at_edit == colliders->edit_count;
    ContactSearch search = {
        .stage = stage,
        .bullet = bullet,
        .query = {flight->arc, span.begin - flight->start, span.end - flight->start,
                  bullet->rules->radius, false},
        .start = flight->start,
        .still = is_due && !has_foresight,
        .moving = colliders->moving.count > 0 && !stage->frozen,
    };
    search_world(&search);
    if (is_due && has_foresight) search_foreseen(&search);
    return search.first;
}

static bool take_contact_before_muzzle(Bullet *bullet, const Forces *forces, Incident *incident) {
    const Contact *contact = bullet->extras ? &bullet->extras->before_muzzle : NULL;
    if (!contact || !contact->collider || !contact->collider->alive) return false;
    *incident = (Incident){INCIDENT_CONTACT, flight_state(&bullet->flight, forces, 0), *contact};
    return true;
}

bool next_incident(const Stage *stage, Bullet *bullet, Incident *incident) {
    Forces forces = bullet_forces(stage->world, bullet);
    if (take_contact_before_muzzle(bullet, &forces, incident)) return true;
    flight_catch_up(&bullet->flight, &forces, stage->begin);
    for (Flight flight = bullet->flight;; flight_catch_up(&flight, &forces, flight.end)) {
        Span span = {greater(stage->begin, flight.start), lesser(stage->end, flight.end)};
        Deadline deadline = first_deadline(stage->world, bullet, &flight, span.end);
        if (deadline.time <= span.end) span.end = greater(deadline.time, span.begin);

        /* What is left of its velocity as it comes to rest is rounding, and makes no contact. */
        bool is_resting = deadline.kind == INCIDENT_REST && deadline.time <= span.begin;
        incident->contact = is_resting ? (Contact){0} : first_contact(stage, bullet, &flight, span);
        if (incident->contact.collider) {
            incident->kind = INCIDENT_CONTACT;
            incident->state = flight_state(&flight, &forces, incident->contact.at.time);
            incident->state.time = clamp(incident->state.time, span.begin, span.end);
            return true;
        }
        if (deadline.time <= span.end) {
            incident->kind = deadline.kind;
            incident->state = flight_state(&flight, &forces, span.end - flight.start);
            incident->state.time = span.end;
            return true;
        }
        if (flight.end > stage->end) return false;
    }
}
