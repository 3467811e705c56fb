#include "bullets/response.h"

#include "bullets/blast.h"
#include "bullets/contact.h"
#include "bullets/events.h"
#include "bullets/immersion.h"
#include "bullets/launch.h"
#include "bullets/piercing.h"
#include "bullets/sliding.h"
#include "math/elementary.h"

/* A surface whose normal has more Y than this is ground to `stop_speed`. */
#define LEAST_GROUND_Y 0.2

/* On a surface that tilts, a bullet keeps making hops that last about this long. */
#define HOP_SECONDS (1.0 / 60)

/* One bullet at one contact. */
typedef struct {
    const StepContext *step;
    Bullet *bullet;
    const Contact *contact;
    Stance surface;
    Vec3 surface_velocity;
    const CaromMaterial *material; /* May be NULL. */
    Vec3 velocity;                 /* Relative to the surface. */
    double speed_into;             /* Negative if a callback has turned the bullet away already. */

    CaromResponse response;
    const char *decided_by;
    bool is_last_bounce;
    Quote quote;
} Collision;

#define RULE(c, name) RULE_ON((c)->material, (c)->bullet->rules, name)

/* A callback may have changed the bullet's velocity, or the material. */
static void take_stock(Collision *c) {
    const Arc *arc = &c->bullet->flight.arc;
    const Materials *materials = c->step->bullets->materials;
    if (materials)
        c->material =
            materials_find(materials, shape_material(c->surface.shape, c->contact->at.triangle));
    c->surface_velocity = velocity_at(&c->surface.pose, &c->surface.movement, arc->origin);
    c->velocity = vec3_sub(arc->velocity, c->surface_velocity);
    c->speed_into = -vec3_dot(c->velocity, c->contact->at.normal);
}

/* The rule that forbids a bounce, or NULL. */
static const char *rule_against_bouncing(const Collision *c) {
    double most = RULE(c, max_bounces), steepest = RULE(c, ricochet_deg);
    if (RULE(c, bounciness) == CAROM_NONE) return "bounciness";
    if (most != CAROM_NONE && c->bullet->bounces >= most) return "max_bounces";
    if (steepest == 90) return NULL;
    double speed_along = vec3_length(vec3_reject(c->velocity, c->contact->at.normal));
    return atan2_deg(c->speed_into, speed_along) <= steepest + 1e-9 ? NULL : "ricochet_deg";
}

/* Relative to the surface. */
static Vec3 rebound_of(const Collision *c) {
    if (c->speed_into < 0) return c->velocity;
    Vec3 normal = c->contact->at.normal;
    double bounciness = RULE(c, bounciness) == CAROM_NONE ? 1 : RULE(c, bounciness);
    Vec3 along = vec3_scale(vec3_reject(c->velocity, normal), greater(1 - RULE(c, friction), 0));
    return vec3_add_scaled(along, normal, bounciness * c->speed_into);
}

/* How the bullet accelerates as a spinning surface sees it, along whatever else it lies on. */
static Vec3 apparent_pull(const Collision *c) {
    const Movement *movement = &c->surface.movement;
    const Flight *flight = &c->bullet->flight;
    Forces forces;
    bullet_forces(c->step, c->bullet, &forces);
    Vec3 pull = vec3_sub(forces_acceleration(&forces, flight->arc.velocity, flight->start),
                         acceleration_at(&c->surface.pose, movement, flight->arc.origin));
    pull = vec3_add_scaled(pull, vec3_cross(movement_angular_velocity(movement), c->velocity), -2);
    const Extras *extras = c->bullet->extras;
    for (int i = 0; extras && i < extras->support_count; i++)
        pull = vec3_reject(pull, extras->supports[i].normal);
    return pull;
}

/* The rebound that keeps the bullet off a tilting surface for one hop. 0 for any other surface. */
static double hop_speed(const Collision *c) {
    if (!surface_tilts(&c->surface, c->contact->at.normal)) return 0;
    return greater(-vec3_dot(apparent_pull(c), c->contact->at.normal) * HOP_SECONDS / 2, 0.01);
}

/* Friction takes its share of each hop's impulse. Where it can hold the bullet, it starts the hop
 * backwards by as much as the pull will add, so that the bullet lands where it left. */
static void hop(const Collision *c) {
    Vec3 normal = c->contact->at.normal;
    double rebound = greater(hop_speed(c), -c->speed_into);
    Vec3 held = vec3_scale(vec3_reject(apparent_pull(c), normal), -HOP_SECONDS / 2);
    Vec3 slip = vec3_sub(vec3_reject(c->velocity, normal), held);
    double grip = RULE(c, friction) * (rebound + c->speed_into), speed = vec3_length(slip);
    Vec3 along = speed > grip ? vec3_add_scaled(held, slip, 1 - grip / speed) : held;
    Vec3 *velocity = &c->bullet->flight.arc.velocity;
    *velocity = vec3_add(vec3_add_scaled(along, normal, rebound), c->surface_velocity);
    supports_shake(c->bullet, *velocity);
    c->bullet->extras->hops_on = c->contact->collider->id;
}

/* Hops stand for a slide, so they are no contacts that anyone hears of. */
static bool is_another_hop(const Collision *c) {
    const Extras *extras = c->bullet->extras;
    if (!extras || extras->hops_on != c->contact->collider->id) return false;
    double speed = hop_speed(c);
    return speed > 0 && c->speed_into <= 3 * speed + rest_speed_on(c->step, c->bullet, c->material);
}

static void choose(Collision *c, CaromResponse response, const char *decided_by) {
    c->response = response;
    c->decided_by = decided_by;
}

static void decide_by_rules(Collision *c) {
    const char *against_bouncing = rule_against_bouncing(c);
    if (RULE(c, sticky) != 0) {
        choose(c, CAROM_STICK, "sticky");
    } else if (!against_bouncing) {
        choose(c, CAROM_BOUNCE, "bounciness");
    } else if (c->bullet->rules->values.penetration == 0 && bullet_penetration(c->bullet) == 0) {
        choose(c, CAROM_STOP, against_bouncing);
    } else {
        quote_pierce(c->step, c->bullet, c->contact, &c->quote);
        choose(c, can_pay(c->bullet, &c->quote) ? CAROM_PIERCE : CAROM_STOP, "penetration");
    }
}

/* Changes nothing, so it can be done again after a callback. */
static void decide(Collision *c, CaromResponse asked) {
    c->quote.is_made = c->is_last_bounce = false;
    if (asked == CAROM_PIERCE) quote_pierce(c->step, c->bullet, c->contact, &c->quote);
    if (asked == CAROM_UNDECIDED)
        decide_by_rules(c);
    else
        choose(c, asked, "on_hit");
    if (c->response != CAROM_BOUNCE) return;
    Vec3 rebound = rebound_of(c), normal = c->contact->at.normal;
    double hop = hop_speed(c);
    c->is_last_bounce =
        hop == 0 && normal.y > LEAST_GROUND_Y && vec3_length(rebound) < RULE(c, stop_speed);
    if (c->is_last_bounce)
        choose(c, CAROM_BOUNCE, "stop_speed");
    else if (vec3_dot(rebound, normal) <
             greater(rest_speed_on(c->step, c->bullet, c->material), hop))
        choose(c, CAROM_SLIDE, "rest_speed");
}

static void add_decision(const Collision *c, CaromImpact *impact) {
    const Quote *quote = c->quote.is_made ? &c->quote : &(Quote){0};
    impact->response = c->response;
    impact->decided_by = c->decided_by;
    impact->has_cost = quote->is_made;
    impact->thickness = quote->exit.thickness;
    impact->cost = quote->exit.cost;
    impact->exit = vec3_out(quote->exit_point);
    impact->pierced = quote->layers.items;
    impact->pierced_count = quote->layers.count;
    double spent = c->response == CAROM_PIERCE ? impact->cost : 0;
    impact->penetration = greater(bullet_penetration(c->bullet) - spent, 0);
}

static bool is_inside_actor(const Collision *c) {
    const Shape *shape = c->surface.shape;
    if (shape->index) return false;
    Vec3 center = point_to_local(&c->surface.pose, c->bullet->flight.arc.origin);
    const Primitive *solid = &shape->parts[c->contact->at.triangle].solid;
    return primitive_clearance(solid, center, bullet_radius(c->bullet)) < 0;
}

static void bounce(const Collision *c) {
    Bullet *bullet = c->bullet;
    if (c->speed_into >= 0)
        bullet->flight.arc.velocity = vec3_add(rebound_of(c), c->surface_velocity);
    bullet->bounces++;
    supports_shake(bullet, bullet->flight.arc.velocity);
    if (bullet->extras) bullet->extras->paid.count = bullet->extras->hops_on = 0;
}

/* False if the bullet stops, as it also does if there is no memory to go on with. */
static bool carry_out(const Collision *c) {
    const StepContext *step = c->step;
    Bullet *bullet = c->bullet;
    const Collider *collider = c->contact->collider;
    if (c->response == CAROM_STOP) return false;
    if (c->response == CAROM_PIERCE || c->response == CAROM_IGNORE)
        return passage_begin(step, bullet, collider,
                             c->response == CAROM_PIERCE ? &c->quote : NULL);
    /* Fired from inside an actor, it would meet that again at once. */
    if (is_inside_actor(c) && !passage_begin(step, bullet, collider, NULL)) return false;
    if (c->response == CAROM_BOUNCE) bounce(c);
    if (c->response == CAROM_BOUNCE && !c->is_last_bounce) return true;
    if (!bullet_extras(step, bullet)) return false;
    if (c->is_last_bounce)
        supports_stop(step, bullet, c->contact);
    else if (c->response == CAROM_STICK)
        supports_stick(step, bullet, c->contact);
    else if (surface_tilts(&c->surface, c->contact->at.normal))
        hop(c);
    else
        supports_add(step, bullet, c->contact);
    return true;
}

static void launch_from_here(const StepContext *step, Bullet *bullet) {
    bullet_launch(step, bullet, flight_origin(&bullet->flight));
}

/* The bullet's own host hears first, and may choose the response. The actor's hears next, even if
 * the bullet is gone by then. False if it is. */
static bool consult(Collision *c, CaromImpact *impact) {
    const StepContext *step = c->step;
    Bullet *bullet = c->bullet;
    const Collider *collider = c->contact->collider;
    CaromEvent event = event_of(step, bullet, CAROM_EVENT_CONTACT);
    event.impact = impact;
    tell_observer(step, bullet, &event);
    CaromResponse asked = CAROM_UNDECIDED;
    for (int turn = 0; turn < 2; turn++) {
        bool is_wanted = turn == 0 ? rules_report(bullet->rules, CAROM_EVENT_CONTACT)
                                   : collider->reports && collider->alive && asked != CAROM_IGNORE;
        if (!is_wanted) continue;
        uint32_t plan = bullet->plan;
        const Materials *materials = step->bullets->materials;
        uint64_t digest = materials ? materials->digest : 0;
        event.kind = turn == 0 ? CAROM_EVENT_CONTACT : CAROM_EVENT_ACTOR_HIT;
        if (turn == 0) impact->response = CAROM_UNDECIDED;
        CaromResponse answer = tell_host(step, &event);
        if (turn == 0) asked = answer;
        if (bullet->id != event.bullet.id) continue;
        materials = step->bullets->materials;
        take_stock(c);
        if (answer || plan != bullet->plan || (materials && digest != materials->digest))
            decide(c, asked);
        add_decision(c, impact);
    }
    return bullet->id == event.bullet.id;
}

static bool is_heard(const Collision *c) {
    const uint32_t of_contacts = 1U << CAROM_EVENT_CONTACT | 1U << CAROM_EVENT_HIT;
    return c->step->observer || c->bullet->rules->values.events & of_contacts ||
           c->contact->collider->reports;
}

static bool respond(StepContext *step, Collision *c) {
    Bullet *bullet = c->bullet;
    ++*step->hits;
    decide(c, CAROM_UNDECIDED);
    bool heard = is_heard(c);
    CaromImpact impact;
    if (heard) {
        impact = impact_of(step, bullet, c->contact, &c->surface);
        add_decision(c, &impact);
        if (!consult(c, &impact)) return false;
    }
    bool goes_on = carry_out(c);
    if (goes_on)
        launch_from_here(step, bullet);
    else
        impact.response = CAROM_STOP;
    if (heard && !tell(step, bullet, CAROM_EVENT_HIT, &impact)) return false;
    if (!goes_on) bullet_end(step, bullet, CAROM_END_HIT, c->contact->collider->id);
    return goes_on && (c->response != CAROM_STICK || tell(step, bullet, CAROM_EVENT_REST, NULL));
}

static bool handle_contact(StepContext *step, Bullet *bullet, const Contact *contact) {
    Collision c;
    c.step = step;
    c.bullet = bullet;
    c.contact = contact;
    c.surface = *step_sight(step, contact->collider, step->now, &c.surface);
    c.material = NULL;
    c.quote = (Quote){0};
    take_stock(&c);
    if (is_another_hop(&c)) {
        hop(&c);
        launch_from_here(step, bullet);
        return true;
    }
    /* A callback may remove the collider or end the bullet. Only one thread has callbacks. */
    Collider *collider = step->keeps_order ? retain(contact->collider) : NULL;
    Rules *rules = step->keeps_order ? retain(bullet->rules) : NULL;
    bool goes_on = respond(step, &c);
    quote_free(&c.quote);
    release(rules);
    release(collider);
    return goes_on;
}

static bool handle_exit(const StepContext *step, Bullet *bullet) {
    Passage *passage = bullet_is_leaving(bullet);
    Exit exit = passage->exit;
    passage->exit.state = EXIT_NONE;
    Collider *collider = collider_by_id(step->world, passage->collider);
    Stance room;
    const Stance *stance = collider ? step_sight(step, collider, step->now, &room) : NULL;
    bool is_told = stance && (stance->shape->index || exit.piece < stance->shape->part_count);
    CaromImpact impact;
    if (is_told) {
        Contact contact = {collider,
                           {.point = point_to_world(&stance->pose, exit.point),
                            .normal = direction_to_world(&stance->pose, exit.normal),
                            .triangle = exit.piece}};
        impact = impact_of(step, bullet, &contact, stance);
        impact.response = CAROM_PIERCE;
        impact.has_cost = true;
        impact.thickness = exit.thickness;
        impact.cost = exit.cost;
        impact.exit = impact.hit.point;
    }
    bullet->flight.arc.velocity = vec3_scale(bullet->flight.arc.velocity, exit.speed_share);
    launch_from_here(step, bullet);
    if (!is_told) return true;
    if (step->keeps_order) retain(collider);
    bool goes_on = tell(step, bullet, CAROM_EVENT_EXIT, &impact);
    if (step->keeps_order) release(collider);
    return goes_on;
}

static bool handle_volume(const StepContext *step, Bullet *bullet) {
    bool enters;
    const Collider *volume = change_volume(step, bullet, &enters);
    launch_from_here(step, bullet);
    if (!volume || !volume->reports) return true;
    CaromEvent event = event_of(step, bullet, enters ? CAROM_EVENT_ENTER : CAROM_EVENT_LEAVE);
    event.volume = volume->id;
    tell_host(step, &event);
    return bullet->id == event.bullet.id;
}

static bool end_for(StepContext *step, Bullet *bullet, CaromEndReason reason) {
    bullet_end(step, bullet, reason, 0);
    return false;
}

static bool is_end_wanted(const Bullet *bullet) {
    return bullet->user || rules_report(bullet->rules, CAROM_EVENT_END);
}

/* Whether anybody can tell where the bullet ends, or in what order with others. */
static bool is_end_seen(const StepContext *step, const Bullet *bullet) {
    return step->observer || is_end_wanted(bullet) || bullet_explodes(bullet);
}

/* Most of a miss's flight is never worked out, unless its end is seen. */
static bool expire(StepContext *step, Bullet *bullet) {
    if (is_end_seen(step, bullet)) bullet_arrive(bullet, bullet_state(step, bullet, step->now));
    bullet->flight.start = step->now;
    return end_for(step, bullet, CAROM_END_LIFETIME);
}

bool handle_event(StepContext *step, Bullet *bullet, const BulletEvent *event) {
    step->now = event->state.time;
    if (event->kind != EVENT_LIFETIME) bullet_arrive(bullet, event->state);
    switch (event->kind) {
    case EVENT_CONTACT:
        return handle_contact(step, bullet, &event->contact);
    case EVENT_FUSE:
        return end_for(step, bullet, CAROM_END_PROXIMITY);
    case EVENT_LIFETIME:
        return expire(step, bullet);
    case EVENT_DISTANCE:
        return end_for(step, bullet, CAROM_END_DISTANCE);
    case EVENT_EXIT:
        return handle_exit(step, bullet);
    case EVENT_VOLUME:
        return handle_volume(step, bullet);
    case EVENT_DECAY:
        bullet->decayed = true;
        launch_from_here(step, bullet);
        return tell(step, bullet, CAROM_EVENT_DECAY, NULL);
    case EVENT_REST:
        bullet->motion = MOTION_RESTING;
        launch_from_here(step, bullet);
        return !bullet_is_at_rest(bullet) || tell(step, bullet, CAROM_EVENT_REST, NULL);
    case EVENT_REVIEW:
        launch_from_here(step, bullet);
        return true;
    case EVENT_END:
        bullet_finish(step, bullet);
        return false;
    }
    return false;
}

void bullet_end(StepContext *step, Bullet *bullet, CaromEndReason reason, CaromId struck) {
    ASSERT(bullet->end_reason == CAROM_END_NOT_YET);
    bullet->end_reason = reason;
    bullet->struck = struck;
    if (step->keeps_order || (!step->found && !is_end_seen(step, bullet)))
        bullet_finish(step, bullet);
    else if (!step->is_rehearsal)
        pool_mark(&step->bullets->pool, bullet, MARK_ENDING, true);
}

static CaromEvent end_of(const Bullet *bullet) {
    FlightState state = flight_origin(&bullet->flight);
    return (CaromEvent){.kind = CAROM_EVENT_END,
                        .time = state.time,
                        .bullet = bullet_info(bullet, &state),
                        .reason = bullet->end_reason};
}

static void report_end(const StepContext *step, Bullet ended) {
    CaromEvent event = end_of(&ended);
    tell_host(step, &event);
    bullet_release_parts(&ended);
}

/* A callback that destroys other bullets hears of their ends after it has returned. A chain
 * reaction of any length then runs through, where nesting would overflow the stack. */
static void report_end_in_turn(const StepContext *step, const Bullet *ended) {
    Bullets *all = step->bullets;
    if (all->is_reporting_end && ARRAY_PUSH(&all->unreported, *ended)) return;
    bool is_outermost = !all->is_reporting_end;
    all->is_reporting_end = true;
    report_end(step, *ended);
    if (!is_outermost) return;
    for (size_t i = 0; i < all->unreported.count; i++) report_end(step, all->unreported.items[i]);
    all->unreported.count = 0;
    all->is_reporting_end = false;
}

static uint64_t hash_of_end(const Bullet *bullet) {
    Vec3 place = bullet->flight.arc.origin;
    if (bullet->end_reason == CAROM_END_LIFETIME) place = vec3_splat(bullet->launch_digest);
    /* Folded into one number first, since this runs for every bullet. */
    double digest = place.x + 3 * place.y + 7 * place.z + 13 * bullet->flight.start;
    return hash_double((bullet->number << 3 | bullet->end_reason) ^ bullet->rules->digest, digest);
}

void bullet_finish(StepContext *step, Bullet *bullet) {
    Bullets *all = step->bullets;
    if (bullet_explodes(bullet)) bullet_explode(step, bullet);
    all->history += hash_of_end(bullet);
    if (step->observer) {
        CaromEvent event = end_of(bullet);
        tell_observer(step, bullet, &event);
    }
    if (is_end_wanted(bullet)) {
        Bullet ended = *bullet;
        pool_return(&all->pool, bullet);
        report_end_in_turn(step, &ended);
    } else {
        pool_return(&all->pool, bullet);
        bullet_release_parts(bullet);
    }
}

/* Where a mover that the bullet touches would take it by the end of the tick. */
static Vec3 drift_of(const StepContext *step, Bullet *bullet, const FlightState *state) {
    ArcQuery here = {
        {.origin = state->position}, 0, 0, bullet_radius(bullet) + 100 * ARC_SKIN, true};
    ContactSearch search = {.step = step,
                            .bullet = bullet,
                            .query = here,
                            .start = state->time,
                            .moving = !step->is_rehearsal};
    search_world(&search);
    if (!search.first.collider) return vec3_splat(0);
    Stance room;
    const Stance *mover = step_sight(step, search.first.collider, state->time, &room);
    Pose last = pose_after(&mover->pose, &mover->movement, step->end - state->time);
    return vec3_sub(point_to_world(&last, point_to_local(&mover->pose, state->position)),
                    state->position);
}

/* Wedged in a mover, it goes along with that as far as what stands still allows. */
void bullet_stall(const StepContext *step, Bullet *bullet) {
    FlightState state = flight_origin(&bullet->flight);
    Arc drift = {state.position, drift_of(step, bullet, &state), vec3_splat(0)};
    ContactSearch search = {.step = step,
                            .bullet = bullet,
                            .query = {drift, 0, 1, bullet_radius(bullet), false},
                            .start = state.time,
                            .still = !vec3_is_zero(drift.velocity)};
    search_world(&search);
    state.position = arc_position(&drift, search.first.collider ? search.first.at.time : 1);
    state.time = step->end;
    bullet_launch(step, bullet, state);
}
