#include "bullets/predict.h"

#include "bullets/countdown.h"
#include "bullets/launch.h"
#include "world/world.h"

typedef struct {
    Stage stage;
    Bullet bullet;
    Prediction *prediction;
} Rehearsal;

static void add_point(Rehearsal *rehearsal, Vec3 point) {
    rehearsal->stage.world->out_of_memory |= !ARRAY_PUSH(&rehearsal->prediction->points, point);
}

static EndReason meet(Rehearsal *rehearsal, const Incident *incident) {
    const Stage *stage = &rehearsal->stage;
    Bullet *bullet = &rehearsal->bullet;
    bullet_arrive(bullet, incident->state);
    if (incident->kind != INCIDENT_CONTACT) {
        EndReason reason = respond_to_deadline(stage, bullet, incident->kind);
        if (reason != END_NOT_YET) add_point(rehearsal, incident->state.position);
        return reason;
    }
    add_point(rehearsal, incident->state.position);
    PredictedContact contact = {incident->contact, incident->state};
    if (ARRAY_PUSH(&rehearsal->prediction->contacts, contact))
        collider_retain(incident->contact.collider);
    else
        stage->world->out_of_memory = true;
    Outcome outcome = respond_to_contact(stage, bullet, &incident->contact, RESPONSE_BY_RULES);
    return outcome.response == RESPONSE_STOP ? END_HIT : END_NOT_YET;
}

static void look_ahead(Rehearsal *rehearsal, double now) {
    Bullet *bullet = &rehearsal->bullet;
    if (bullet->due < rehearsal->stage.tick && !bullet_is_restless(bullet))
        countdown_set(&rehearsal->stage, bullet, now);
}

static EndReason fly_through_tick(Rehearsal *rehearsal) {
    const Stage *stage = &rehearsal->stage;
    Bullet *bullet = &rehearsal->bullet;
    bullet_begin_tick(stage, bullet);
    look_ahead(rehearsal, stage->begin);
    Incident incident;
    for (int count = 1; bullet->due <= stage->tick && next_incident(stage, bullet, &incident);
         count++) {
        EndReason reason = meet(rehearsal, &incident);
        if (reason != END_NOT_YET) return reason;
        if (count < INCIDENTS_PER_TICK) continue;
        bullet_stall(stage, bullet);
        break;
    }

    Forces forces = bullet_forces(stage->world, bullet);
    Flight *flight = &bullet->flight;
    flight_catch_up(flight, &forces, stage->end);
    add_point(rehearsal, arc_position(&flight->arc, stage->end - flight->start));
    return END_NOT_YET;
}

static void rehearse(Rehearsal *rehearsal) {
    Prediction *prediction = rehearsal->prediction;
    const World *world = rehearsal->stage.world;
    add_point(rehearsal, rehearsal->bullet.flight.arc.origin);
    for (int ticks = 0; ticks < PREDICTION_TICK_LIMIT && !world->out_of_memory; ticks++) {
        prediction->reason = fly_through_tick(rehearsal);
        if (prediction->reason != END_NOT_YET) break;
        stage_next_tick(&rehearsal->stage);
    }
    if (prediction->reason == END_NOT_YET) bullet_relaunch(&rehearsal->stage, &rehearsal->bullet);
    prediction->end = bullet_origin(&rehearsal->bullet);
}

static void clear(Prediction *prediction) {
    for (size_t i = 0; i < prediction->contacts.count; i++)
        collider_release(prediction->contacts.items[i].contact.collider);
    prediction->contacts.count = prediction->points.count = 0;
    prediction->reason = END_NOT_YET;
}

bool world_predict(World *world, Rules *rules, const Shot *shot, const Filter *ignoring,
                   Prediction *prediction, Error *error) {
    clear(prediction);
    bool step_ran_out = world->out_of_memory;
    world->out_of_memory = false;

    Rehearsal rehearsal = {.stage = stage_of(world), .prediction = prediction};
    rehearsal.stage.frozen = true;
    rehearsal.stage.ignoring = ignoring;
    if (bullet_init(&rehearsal.stage, &rehearsal.bullet, rules, shot)) rehearse(&rehearsal);
    bullet_release_parts(&rehearsal.bullet);

    bool ran_out = world->out_of_memory;
    world->out_of_memory = step_ran_out;
    return !ran_out || fail_memory(error);
}

void prediction_free(Prediction *prediction) {
    clear(prediction);
    ARRAY_FREE(&prediction->points);
    ARRAY_FREE(&prediction->contacts);
}
