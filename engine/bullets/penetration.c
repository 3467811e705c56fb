#include "bullets/penetration.h"

#include "actors/actor.h"
#include "bullets/crossings.h"
#include "bullets/launch.h"
#include "world/world.h"

#define SHEET_THICKNESS 0.01

/* How many solids of each hardness a line is inside. Past this many kinds, the last stands in. */
enum { MAX_KINDS = 16 };

typedef struct {
    double hardness[MAX_KINDS];
    int open[MAX_KINDS], kinds;
} Inside;

static void cross(Inside *inside, double hardness, int step) {
    int kind = 0;
    while (kind < inside->kinds && inside->hardness[kind] != hardness) kind++;
    if (kind == MAX_KINDS) kind--;
    if (kind == inside->kinds) inside->hardness[inside->kinds++] = hardness;
    inside->open[kind] += step;
}

static double hardest(const Inside *inside) {
    double hardness = 0;
    for (int kind = 0; kind < inside->kinds; kind++)
        if (inside->open[kind] > 0) hardness = greater(hardness, inside->hardness[kind]);
    return hardness;
}

typedef struct {
    const Stage *stage;
    Bullet *bullet;
    const Contact *contact;
    double cost;
    size_t paid_before; /* How many of the bullet's stretches are from earlier contacts. */
} Bill;

/* Where solids overlap, only the excess over the hardest that is paid for already is owed. */
static void charge_stretch(Bill *bill, Stretch stretch) {
    Extras *extras = bill->bullet->extras;
    for (double at = stretch.begin; at < stretch.end;) {
        double until = stretch.end, paid = 0;
        for (size_t i = 0; i < bill->paid_before; i++) {
            const Stretch *old = &extras->paid.items[i];
            if (old->end <= at) continue;
            until = lesser(until, old->begin > at ? old->begin : old->end);
            if (old->begin <= at) paid = greater(paid, old->hardness);
        }
        bill->cost += (until - at) * greater(stretch.hardness - paid, 0);
        at = until;
    }
    bill->stage->world->out_of_memory |= !ARRAY_PUSH(&extras->paid, stretch);
}

static double hardness_at(const Bill *bill, uint32_t triangle) {
    return stage_hardness(bill->stage, bill->contact->collider, triangle);
}

/* Charges for the solid that the first crossings lead into. False if they lead into none. */
static bool charge_solid(Bill *bill, const Crossings *line, double flown) {
    const Hit *hits = line->hits.items;
    size_t out = crossing_out(line, 0);
    if (out == line->hits.count || hits[out].distance - hits[0].distance <= CROSSING_GAP)
        return false;
    Inside inside = {0};
    for (size_t i = 0; i < out; i++) {
        cross(&inside, hardness_at(bill, hits[i].triangle), crossing_step(line, i));
        charge_stretch(bill, (Stretch){flown + hits[i].distance, flown + hits[i + 1].distance,
                                       hardest(&inside)});
    }
    return true;
}

/* The line is the centre's if that enters the surface that was touched. A ball that only clips a
 * rim is measured along the line through the point of contact, sunk just into the body. */
static Crossings line_of_passage(const Bill *bill, Body *body) {
    const Contact *contact = bill->contact;
    FlightState state = bullet_origin(bill->bullet);
    LocalLine line = line_through(bill->stage, body, &state);
    Crossings ahead = crossings_ahead(bill->stage, bill->bullet, body, line);
    double reach = bill->bullet->rules->radius + CROSSING_GAP;
    if (ahead.hits.count > 0 && distance_past(&ahead, 0, -reach) <= 0) return ahead;

    ARRAY_FREE(&ahead.hits);
    state.position = vec3_add_scaled(contact->at.point, contact->at.normal, -CROSSING_GAP);
    line = line_through(bill->stage, body, &state);
    line.origin = vec3_add_scaled(line.origin, line.direction, -reach);
    ahead = crossings_ahead(bill->stage, bill->bullet, body, line);
    if (ahead.hits.count > 0 && ahead.hits.items[0].distance > 2 * reach) ahead.hits.count = 0;
    return ahead;
}

static void charge_body(Bill *bill, Body *body) {
    Crossings line = line_of_passage(bill, body);
    if (!charge_solid(bill, &line, bill->bullet->flight.distance))
        bill->cost = SHEET_THICKNESS * hardness_at(bill, bill->contact->at.triangle);
    ARRAY_FREE(&line.hits);
}

static void forget_stretches_behind(Extras *extras, double flown) {
    size_t kept = 0;
    for (size_t i = 0; i < extras->paid.count; i++)
        if (extras->paid.items[i].end > flown) extras->paid.items[kept++] = extras->paid.items[i];
    extras->paid.count = kept;
}

bool penetration_pay(const Stage *stage, Bullet *bullet, const Contact *contact, bool forced) {
    double budget = bullet->rules->penetration;
    if (budget == 0) return forced;
    Extras *extras = bullet_extras(stage->world, bullet);
    if (!extras) return false;

    forget_stretches_behind(extras, bullet->flight.distance);
    Bill bill = {stage, bullet, contact, 0, extras->paid.count};
    if (as_body(contact->collider))
        charge_body(&bill, as_body(contact->collider));
    else
        bill.cost = as_actor(contact->collider)->def.radius;

    /* A budget of exactly the thickness is enough, whatever the rounding. */
    double spent = extras->penetration_spent + bill.cost;
    bool pays = forced || spent <= budget * (1 + 1e-7) + 1e-9;
    if (pays)
        extras->penetration_spent = lesser(spent, budget);
    else
        extras->paid.count = bill.paid_before;
    return pays;
}
