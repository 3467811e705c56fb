#include "bullets/response.h"

#include "actors/actor.h"
#include "bullets/contact_search.h"
#include "bullets/launch.h"
#include "bullets/passage.h"
#include "bullets/penetration.h"
#include "bullets/support.h"
#include "math/elementary.h"

typedef struct {
    const Stage *stage;
    Bullet *bullet;
    const Contact *contact;
    ContactRules rules;
    Sighting surface;
    Vec3 velocity;     /* Relative to the surface. */
    double speed_into; /* Negative if a hook has turned the bullet away already. */
} Impact;

static Impact impact_of(const Stage *stage, Bullet *bullet, const Contact *contact) {
    Impact impact = {.stage = stage,
                     .bullet = bullet,
                     .contact = contact,
                     .rules = stage_contact_rules(stage, bullet, contact),
                     .surface = stage_sight(stage, contact->collider, bullet->flight.start)};
    impact.velocity = vec3_sub(bullet->flight.arc.velocity, impact.surface.velocity);
    impact.speed_into = -vec3_dot(impact.velocity, contact->at.normal);
    return impact;
}

/* The rule that forbids a bounce, or NULL. */
static const char *rule_against_bouncing(const Impact *impact) {
    const ContactRules *rules = &impact->rules;
    if (rules->bounciness == RULE_NONE) return "bounciness";
    if (rules->max_bounces != RULE_NONE && impact->bullet->bounces >= rules->max_bounces)
        return "max_bounces";
    if (rules->ricochet_deg == 90) return NULL;
    double speed_along = vec3_length(vec3_reject(impact->velocity, impact->contact->at.normal));
    bool is_shallow = atan2_deg(impact->speed_into, speed_along) <= rules->ricochet_deg + 1e-9;
    return is_shallow ? NULL : "ricochet_deg";
}

static Outcome decide(const Impact *impact, Response asked) {
    if (asked == RESPONSE_PIERCE)
        penetration_pay(impact->stage, impact->bullet, impact->contact, true);
    if (asked != RESPONSE_BY_RULES) return (Outcome){asked, "on_hit"};
    if (impact->rules.sticky) return (Outcome){RESPONSE_STICK, "sticky"};
    const char *against_bouncing = rule_against_bouncing(impact);
    if (!against_bouncing) return (Outcome){RESPONSE_BOUNCE, "bounciness"};
    if (impact->bullet->rules->penetration == 0) return (Outcome){RESPONSE_STOP, against_bouncing};
    bool paid = penetration_pay(impact->stage, impact->bullet, impact->contact, false);
    return (Outcome){paid ? RESPONSE_PIERCE : RESPONSE_STOP, "penetration"};
}

static double rebound_speed(const Impact *impact) {
    if (impact->speed_into < 0) return -impact->speed_into;
    double bounciness = impact->rules.bounciness == RULE_NONE ? 1 : impact->rules.bounciness;
    return bounciness * impact->speed_into;
}

static void bounce(const Impact *impact) {
    Bullet *bullet = impact->bullet;
    if (impact->speed_into >= 0) {
        Vec3 normal = impact->contact->at.normal;
        double kept = greater(1 - impact->rules.friction, 0);
        Vec3 along = vec3_scale(vec3_reject(impact->velocity, normal), kept);
        Vec3 leaving = vec3_add_scaled(along, normal, rebound_speed(impact));
        bullet->flight.arc.velocity = vec3_add(leaving, impact->surface.velocity);
    }
    bullet->bounces++;
    supports_shake(bullet, bullet->flight.arc.velocity);
    if (bullet->extras) bullet->extras->paid.count = 0;
}

static bool is_inside_actor(const Impact *impact) {
    const Actor *actor = as_actor(impact->contact->collider);
    if (!actor) return false;
    Capsule capsule = actor_capsule(actor, impact->surface.placement.position);
    const Bullet *bullet = impact->bullet;
    return capsule_clearance(&capsule, bullet->flight.arc.origin, bullet->rules->radius) < 0;
}

/* False if there was no memory to go on with. */
static bool carry_out(const Impact *impact, Response response) {
    const Stage *stage = impact->stage;
    Bullet *bullet = impact->bullet;
    Collider *collider = impact->contact->collider;
    if (response == RESPONSE_PIERCE || response == RESPONSE_IGNORE)
        return passage_begin(stage, bullet, collider, response == RESPONSE_PIERCE);

    /* Fired from inside an actor, it would meet that again at once. */
    if (is_inside_actor(impact) && !passage_begin(stage, bullet, collider, false)) return false;
    if (response == RESPONSE_BOUNCE) {
        bounce(impact);
        return true;
    }
    if (!bullet_extras(stage->world, bullet)) return false;
    (response == RESPONSE_STICK ? supports_stick : supports_add)(stage, bullet, impact->contact);
    return true;
}

Outcome respond_to_contact(const Stage *stage, Bullet *bullet, const Contact *contact,
                           Response asked) {
    Impact impact = impact_of(stage, bullet, contact);
    Outcome outcome = decide(&impact, asked);
    if (outcome.response == RESPONSE_BOUNCE &&
        rebound_speed(&impact) < rest_speed_of(stage, bullet, &impact.rules))
        outcome = (Outcome){RESPONSE_SLIDE, "rest_speed"};
    if (outcome.response == RESPONSE_STOP || !carry_out(&impact, outcome.response))
        return (Outcome){RESPONSE_STOP, outcome.decided_by};
    bullet_launch(stage, bullet, bullet_origin(bullet));
    return outcome;
}

EndReason respond_to_deadline(const Stage *stage, Bullet *bullet, IncidentKind kind) {
    if (kind == INCIDENT_LIFETIME) return END_LIFETIME;
    if (kind == INCIDENT_DISTANCE) return END_DISTANCE;
    if (kind == INCIDENT_DECAY) bullet->decayed = true;
    if (kind == INCIDENT_REST) bullet->motion = MOTION_RESTING;
    bullet_launch(stage, bullet, bullet_origin(bullet));
    return END_NOT_YET;
}

/* The velocity of a mover that the bullet touches, or zero. */
static Vec3 drift_of(const Stage *stage, Bullet *bullet, const FlightState *state) {
    ArcQuery here = {
        {.origin = state->position}, 0, 0, bullet->rules->radius + 100 * ARC_SKIN, true};
    ContactSearch search = {
        .stage = stage, .bullet = bullet, .query = here, .start = state->time, .moving = true};
    search_world(&search);
    const Collider *mover = search.first.collider;
    return mover ? stage_sight(stage, mover, state->time).velocity : vec3_splat(0);
}

/* Wedged in a mover, it goes along with that as far as what stands still allows. */
void bullet_stall(const Stage *stage, Bullet *bullet) {
    FlightState state = bullet_origin(bullet);
    Arc drift = {state.position, drift_of(stage, bullet, &state), vec3_splat(0)};
    ArcQuery ride = {drift, 0, stage->end - state.time, bullet->rules->radius, false};
    ContactSearch search = {.stage = stage,
                            .bullet = bullet,
                            .query = ride,
                            .start = state.time,
                            .still = !vec3_is_zero(drift.velocity)};
    search_world(&search);
    state.position = arc_position(&drift, search.first.collider ? search.first.at.time : ride.end);
    state.time = stage->end;
    bullet_launch(stage, bullet, state);
}
